"""The fit, against R's printed values, scikit-learn and exact arithmetic."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pca_engine import UserError, analyze, load_sample
from pca_engine.numerics import decomposition
from tests.tables import factors


def test_iris_matches_prcomp(iris):
    expected = [2.918497816532, 0.9140304714681, 0.1467568755713, 0.02071483642862]
    assert_allclose(iris.eigenvalues["eigenvalue"], expected, rtol=1e-10)
    assert_allclose(iris.eigenvectors.loc["sepal_width"], [-0.2693474425059, 0.9232956595407])
    assert_allclose(iris.loadings.loc["petal_length"], [0.9915551834194, 0.02341518837917])


def test_us_arrests_match_prcomp():
    arrests = analyze(load_sample("usarrests"), components=4)
    alabama = [0.975660448334, -1.122001210433, -0.439803661285, -0.154696580989]
    assert_allclose(arrests.scores.loc["Alabama"], alabama)
    unscaled = [7011.11485102360, 201.99236632261, 42.11265075534, 6.16424618416]
    assert_allclose(arrests.changed(scale="center").fit.eigenvalues, unscaled)


def test_conventions(iris):
    values = iris.z.values
    reference = PCA().fit(standard := StandardScaler().fit_transform(values))
    sklearn = iris.changed(convention="sklearn", components=4)
    assert_allclose(sklearn.fit.eigenvalues, reference.explained_variance_)
    assert_allclose(sklearn.scores, reference.transform(standard), atol=1e-10)
    factominer = iris.changed(convention="factominer")
    assert_allclose(factominer.fit.eigenvalues, iris.fit.eigenvalues)
    assert_allclose(factominer.scores, iris.scores * np.sqrt(150 / 149))
    assert sklearn.rules["kaiser"].components == iris.rules["kaiser"].components == 1


@given(
    st.integers(3, 40),
    st.integers(2, 40),
    st.sampled_from(["standard", "center"]),
    st.integers(0, 99),
)
def test_any_shape_matches_scikit_learn_and_rebuilds(rows, columns, scale, seed):
    frame = factors(rows, columns, seed=seed)
    result = analyze(frame, scale=scale, components=40)
    z = (frame - frame.mean()) / (frame.std() if scale == "standard" else 1)
    reference, rank = PCA(svd_solver="full").fit(z), min(rows - 1, columns)
    assert_allclose(result.fit.eigenvalues, reference.explained_variance_[:rank], rtol=1e-7)
    assert_allclose(abs(result.scores), abs(reference.transform(z)[:, :rank]), atol=1e-6)
    assert_allclose(result.reconstructed, frame, atol=1e-8)
    vectors = result.eigenvectors.to_numpy()
    assert_allclose(vectors.T @ vectors, np.eye(rank), atol=1e-8)
    assert np.all(vectors.max(axis=0) >= abs(vectors).max(axis=0) - 1e-9)
    correlations = np.corrcoef(frame.T, result.scores.T)[:columns, columns:]
    assert_allclose(result.correlations, correlations, atol=1e-7)


def test_a_large_offset_changes_nothing():
    frame = (factors() * 64).round() / 64
    far, near = (analyze(table, scale="center") for table in (frame + 2.0**30, frame))
    assert_allclose(far.fit.eigenvalues, near.fit.eigenvalues, rtol=1e-10)


def test_mixed_scales_keep_the_smallest_eigenvalue():
    frame = factors(30, 3) * [1e8, 1, 1e-8]
    exact = np.array([[Fraction(value) for value in row] for row in frame.to_numpy()])
    exact -= exact.sum(axis=0) / 30
    (a, b, c), (_, d, e), (_, _, f) = exact.T @ exact / 29
    determinant = a * (d * f - e * e) - b * (b * f - e * c) + c * (b * e - d * c)
    assert analyze(frame, scale="center").fit.eigenvalues.prod() == pytest.approx(
        float(determinant), rel=1e-9
    )


@pytest.mark.parametrize("units", [1, 1e-12, 1e9])
@pytest.mark.parametrize("scale", ["standard", "center"])
def test_null_components_are_left_out_in_any_units(units, scale):
    frame = factors(50, 4).assign(total=lambda f: f.sum(axis=1), twin=lambda f: f.m0 * units)
    assert len(analyze(frame, scale=scale).eigenvalues) == 4


def test_the_route_for_large_matrices_agrees(monkeypatch):
    monkeypatch.setattr(decomposition, "LARGE", 50)
    z = analyze(factors(200, 80, seed=3)).z
    values, vectors = decomposition.decompose(z, leading=5)
    reference = PCA(svd_solver="full").fit(z.rows())
    assert vectors.shape[1] == 5
    assert_allclose(values, reference.explained_variance_)
    assert_allclose(vectors, reference.components_[:5].T, atol=1e-9)


def test_contributions_and_cos2_add_up(wine):
    whole = wine.changed(components=13)
    assert_allclose(whole.variable_contributions.sum(), 100)
    assert_allclose(whole.row_contributions.sum(), 100)
    assert_allclose(whole.variable_cos2.sum(axis=1), 1)
    assert_allclose(whole.row_cos2.sum(axis=1), 1)
    error = np.linalg.norm((wine.z.values - wine.reconstructed) / wine.z.scale)
    assert error / np.linalg.norm(wine.z.rows()) == pytest.approx(wine.reconstruction_errors()[3])


def test_a_frame_keeps_its_labels():
    frame = factors(10).set_axis(pd.Index(list("abcdefghij"), name="site"))
    assert list(analyze(frame).scores.index) == list("abcdefghij")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scale": "loud"}, "Choose one of"),
        ({"components": 0}, "must lie between"),
        ({"variables": ["nowhere", "m0"]}, "no column called “nowhere”"),
        ({"variables": ["m0"]}, "at least two numeric columns"),
        ({"transform": "log"}, "log offset"),
        ({"exclude_rows": [999]}, "no row 999"),
        ({"colour": "m0"}, "no setting called"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(UserError) as refusal:
        analyze(factors(), **options)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("rows", [1_200, 1_210])
def test_a_large_square_table_keeps_tiny_eigenvalues_and_drops_null_ones(rows):
    values = factors(rows, 1_205, rank=3, noise=0.3).to_numpy(copy=True)
    values[:, :8] = values[:, 8:16]
    result = analyze(values)
    exact = np.linalg.svdvals(result.z.rows()) ** 2 / (rows - 1)
    assert result.available == decomposition.LEADING
    assert_allclose(result.fit.eigenvalues, exact[:1_197], rtol=1e-8)
