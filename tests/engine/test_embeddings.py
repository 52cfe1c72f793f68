import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors

from pca_engine import UserError, analyze, embed, load_sample, place_in_umap
from pca_engine.cache import RESULTS
from pca_engine.embeddings import neighbours, request
from pca_engine.embeddings.jobs import Queue
from pca_engine.embeddings.quality import linear_view, quality
from pca_engine.embeddings.request import Request
from tests.tables import factors, said


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "correlation", "manhattan"])
@pytest.mark.parametrize("columns", [4, 30])
def test_the_graph_matches_scikit_learn(metric, columns):
    matrix = factors(200, columns).to_numpy("f")
    graph = neighbours.neighbour_graph(neighbours.for_metric(matrix.copy(), metric), 10, metric)
    apart, _ = (
        NearestNeighbors(n_neighbors=10, metric=metric, algorithm="brute").fit(matrix).kneighbors()
    )
    assert_allclose(graph.distances, apart, atol=1e-3)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("kind", ["factors", "noise", "heavy tails", "repeated rows"])
def test_the_approximate_graph_is_nearly_exact(monkeypatch, kind, metric):
    random = np.random.default_rng(3)
    matrix = {
        "factors": factors(2_000, 30, rank=6).to_numpy(),
        "noise": random.normal(size=(2_000, 30)),
        "heavy tails": random.standard_t(2, size=(2_000, 30)),
        "repeated rows": random.normal(size=(25, 30)).repeat(80, axis=0),
    }[kind].astype("f", order="C")
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 100)
    found = neighbours.neighbour_graph(matrix, 45, metric)
    truth = NearestNeighbors(n_neighbors=45, metric=metric, algorithm="brute").fit(matrix)
    farthest = truth.kneighbors()[0][:, -1:]
    order = 1 if metric == "manhattan" else 2
    apart = np.linalg.norm(matrix[found.indices] - matrix[:, None], order, axis=2)
    assert not found.exact and np.mean(apart <= farthest + 1e-4) > 0.98
    assert (np.diff(np.sort(np.c_[np.arange(2_000), found.indices]), axis=1) > 0).all()


@pytest.mark.parametrize(("method", "recall"), [("tsne", 0.58), ("umap", 0.49)])
def test_digits_keep_their_neighbours_and_repeat(method, recall):
    digits = analyze(load_sample("digits"), scale="center")
    first = embed(digits, method)
    scores = quality(Request(digits), first, "digit")
    assert scores.recall > recall and scores.separation > 0.95
    RESULTS.forget()
    assert np.array_equal(embed(digits, method).coordinates, first.coordinates)
    assert not np.array_equal(embed(digits, method, seed=1).coordinates, first.coordinates)


def test_trustworthiness_matches_scikit_learn(wine):
    view = linear_view(Request(wine), "classical")
    expected = trustworthiness(wine.z.rows(), view.coordinates, n_neighbors=15)
    assert quality(Request(wine), view).trustworthiness == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("method", ["tsne", "umap"])
def test_settings_are_clamped_with_a_notice(method):
    found = embed(analyze(factors(12)), method, dimensions=3)
    assert found.coordinates.shape == (12, 3) and np.isfinite(found.coordinates).all()
    assert "lowered" in said(found.notices)


@pytest.mark.parametrize(
    ("rows", "cause"), [([0, 1, 2, 3], "at least"), ([0, 1] * 20, "identical")]
)
def test_tiny_and_identical_tables_are_declined(rows, cause):
    with pytest.raises(UserError, match=cause):
        embed(analyze(factors().iloc[rows]), "tsne")


def test_beyond_the_limit_a_stated_sample_is_embedded(monkeypatch):
    monkeypatch.setattr(request, "MOST_ROWS", 50)
    found = embed(analyze(factors(80, seed=9)), "tsne")
    assert len(found.rows) == 50 and "sample of 50 rows" in said(found.notices)


def test_new_rows_land_among_their_kind(wine):
    fitted = wine.changed(exclude_rows=range(1, 179, 10))
    placed = place_in_umap(fitted, wine.table.frame(slice(None, None, 10)))
    nearest = (
        NearestNeighbors()
        .fit(embed(fitted, "umap").coordinates)
        .kneighbors(placed.to_numpy(), 1)[1]
    )
    agree = (
        fitted.grouping("cultivar").codes[nearest[:, 0]] == wine.grouping("cultivar").codes[::10]
    )
    assert agree.mean() > 0.8


@pytest.fixture
def queue():
    yield (queue := Queue())
    queue.stop()


def test_identical_requests_share_a_job_that_outlives_one_cancel(queue):
    wanted = Request(analyze(factors(seed=11)))
    jobs = {queue.submit(wanted, "tsne", owner) for owner in "abc"}
    queue.cancel("a")
    (job,) = jobs
    assert job.ended.wait(60) and job.result.coordinates.shape == (120, 2)
    assert queue.submit(wanted, "tsne", "d").result.coordinates is job.result.coordinates
    assert queue.started_jobs == 1


def test_the_queue_is_bounded_and_gives_a_place(queue, monkeypatch):
    monkeypatch.setenv("PCA_QUEUE_LENGTH", "2")
    wanted = [Request(analyze(factors(seed=seed))) for seed in (21, 22, 23)]
    jobs = [queue.submit(own, "tsne", "a") for own in wanted[:2]]
    assert "number 2" in str(jobs[1].status)
    with pytest.raises(UserError, match="full"):
        queue.submit(wanted[2], "tsne", "a")
