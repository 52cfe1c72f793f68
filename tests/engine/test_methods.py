import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import subspace_angles
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from pca_engine import UserError, analyze
from tests.tables import factors


@pytest.mark.parametrize("shape", [(200, 8), (50, 300)])
def test_robust_pca_ignores_a_cluster_of_outliers(shape):
    clean = factors(*shape, noise=0.1)
    spoilt, bad = clean.copy(), shape[0] // 6
    spoilt[:bad] += 10 * np.random.default_rng(5).normal(size=shape[1])
    options = {"scale": "center", "components": 2}
    truth, robust = analyze(clean, **options), analyze(spoilt, method="robust", **options)
    assert subspace_angles(truth.eigenvectors, robust.eigenvectors).max() < 0.05
    assert subspace_angles(truth.eigenvectors, analyze(spoilt, **options).eigenvectors).max() > 0.8
    assert robust.row_distances.beyond[:bad].all()
    assert robust.row_distances.beyond[bad:].mean() < 0.15


def test_pursuit_recovers_a_planted_low_rank_matrix():
    low, random = factors(120, 80, rank=3, noise=0).to_numpy(), np.random.default_rng(1)
    planted = (random.random(low.shape) < 0.05) * random.choice([-20, 20], low.shape)
    result = analyze(low + planted, method="pcp", scale="center", components=3)
    assert_allclose(result.reconstructed, low, atol=0.01)
    cells = result.sparse_cells
    found = {
        (int(row) - 1, int(name[1:]) - 1)
        for row, name in zip(cells.index, cells.variable, strict=True)
    }
    assert found == set(zip(*np.nonzero(planted), strict=True))


def test_sparse_pca_finds_blocks_and_adjusts_the_variance():
    random = np.random.default_rng(0)
    values = np.repeat(random.normal(size=(300, 2)), [5, 3], axis=1) + 0.4 * random.normal(
        size=(300, 8)
    )
    result = analyze(values, method="sparse", components=2)
    assert (result.eigenvectors != 0).to_numpy().T.tolist() == [
        [True] * 5 + [False] * 3,
        [False] * 5 + [True] * 3,
    ]
    adjusted = np.diag(np.linalg.qr(result.score_matrix)[1]) ** 2 / 299
    assert_allclose(result.fit.eigenvalues, adjusted)


def test_lda_matches_scikit_learn(iris):
    result = iris.changed(method="lda")
    reference = LinearDiscriminantAnalysis().fit(iris.z.values, iris.grouping("species").codes)
    assert_allclose(result.shares, reference.explained_variance_ratio_, rtol=1e-6)
    assert (
        abs(np.corrcoef(result.score(0), reference.transform(iris.z.values)[:, 0])[0, 1]) > 1 - 1e-9
    )
    assert result.fit.details["accuracy"] > 0.95
    with pytest.raises(UserError, match="undefined"):
        _ = result.distances


def test_lda_on_wide_noise_scores_about_chance():
    frame = factors(80, 300, rank=0).assign(kind=list("ab") * 40)
    assert analyze(frame, method="lda").fit.details["accuracy"] < 0.68
