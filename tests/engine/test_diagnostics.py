import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import LocalOutlierFactor

from pca_engine import UserError, analyze, load_sample
from pca_engine.diagnostics import groups
from pca_engine.diagnostics.distances import causes
from pca_engine.figures.points import inside
from tests.tables import factors, said


def test_rules_and_adequacy_match_psych(wine):
    suggested = {name: rule.components for name, rule in wine.rules.items()}
    assert suggested == {"parallel": 3, "kaiser": 3, "cumulative": 5, "elbow": 3, "broken_stick": 2}
    assert wine.adequacy.kmo == pytest.approx(0.7786821205607)
    assert (wine.adequacy.chi2, wine.adequacy.freedom) == (pytest.approx(1317.18080947244), 78)
    assert wine.changed(scale="center").rules["kaiser"].components is None


@pytest.mark.parametrize("shape", [(100, 10), (40, 400), (600, 150)])
def test_parallel_analysis_tells_signal_from_noise(shape):
    false_alarms = sum(
        analyze(factors(*shape, rank=0, seed=seed)).parallel.count > 0 for seed in range(40)
    )
    assert false_alarms <= 5
    assert analyze(factors(*shape, rank=2, noise=1)).parallel.count == 2


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (factors(5, 9), "more rows"),
        (factors().assign(s=lambda f: f.m0 + f.m1), "exact combinations"),
    ],
)
def test_undefined_adequacy_says_why(frame, cause):
    with pytest.raises(UserError, match=cause):
        _ = analyze(frame).adequacy


def test_rotations_match_r():
    arrests = analyze(load_sample("usarrests"), components=2)
    varimax = arrests.changed(rotation="varimax")
    assert_allclose(
        varimax.rotated_loadings.loc["Rape"], [0.7266197895772, 0.4818648630697], atol=1e-6
    )
    assert_allclose(np.cov(varimax.rotated_scores.T), np.eye(2), atol=1e-9)
    promax = arrests.changed(rotation="promax").rotated_loadings
    assert_allclose(promax.loc["UrbanPop"], [-0.123026752463, 1.009819502241], atol=1e-6)


def test_readings_tell_size_from_contrast():
    marks = analyze(load_sample("exam_marks"))
    assert "size factor" in str(marks.reading(0))
    assert "contrasts “history”, “literature” with" in str(marks.reading(1))
    assert "with “history”, “literature”" in str(marks.reading(1, flipped=True))


def test_eta_squared_and_v_tests(iris):
    assert iris.eta_squared.loc["species", "PC1"] == pytest.approx(0.934616184564)
    setosa, spread = iris.score(0)[:50].mean(), iris.score(0).std()
    expected = setosa / (spread * np.sqrt(100 / 149 / 50))
    assert iris.category_v_tests.loc["species=setosa", "PC1"] == pytest.approx(expected)


def test_a_grouping_with_nearly_a_level_for_each_row_explains_nothing():
    frame = factors(120).assign(pairs=[f"p{at // 2}" for at in range(120)], kind=list("ab") * 60)
    assert list(analyze(frame).eta_squared.index) == ["kind"]


@pytest.mark.parametrize("rows", [400, 5_000])
def test_bootstrap_intervals_have_the_width_of_normal_theory(rows):
    frame = factors(rows, 4, rank=0, noise=1) * [4, 2, 1, 0.5]
    result = analyze(frame, scale="center", components=2)
    found = result.eigenvalue_intervals
    assert_allclose(found.high - found.low, 3.92 * found.eigenvalue * np.sqrt(2 / rows), rtol=0.25)
    low, high = result.intervals.loadings
    assert np.all((low <= result.loadings) & (result.loadings <= high))
    assert not result.close_components
    assert "too close" in said(analyze(frame * [1, 2, 1, 1], scale="center").close_components)


def test_limits_flag_their_nominal_share_of_gaussian_rows():
    frame = factors(16_000, 10, rank=3)
    result = analyze(frame[:8_000], components=3)
    for found in (result.row_distances, result.project(frame[8_000:]).distances):
        assert np.mean(found.t2 > found.limits.t2) == pytest.approx(0.025, abs=0.007)
        assert np.mean(found.q > found.limits.q) == pytest.approx(0.025, abs=0.007)
    assert result.changed(components=10).row_distances.limits.q is None


def test_q_catches_an_ordinary_row_that_breaks_a_correlation():
    random = np.random.default_rng(0)
    values = random.normal(size=(200, 1)) + 0.1 * random.normal(size=(200, 5))
    values[7] = [1, 1, 1, -1, 1]
    result = analyze(values, components=1)
    found = result.row_distances
    assert found.q.argmax() == 7 and found.t2[7] < found.limits.t2
    t2_parts, q_parts = causes(result.z.rows(7), result.fit, 1)
    assert q_parts.argmax() == 3
    assert_allclose([t2_parts.sum(), q_parts.sum()], [found.t2[7], found.q[7]])


def test_local_outlier_factor_matches_scikit_learn(wine):
    expected = -LocalOutlierFactor(20).fit(wine.score_matrix).negative_outlier_factor_
    assert_allclose(wine.local_outlier_factor, expected, rtol=1e-6)


def test_rosner_finds_outliers_that_mask_each_other():
    frame = factors(40, 3, rank=0, noise=1)
    frame.loc[[3, 4, 5], "m1"] = [9, 8.9, 8.8]
    found = analyze(frame).unusual_values.query("variable == 'm1'")
    assert list(found.index) == ["4", "5", "6"]
    assert found.statistic.iloc[0] == pytest.approx(stats.zscore(frame.m1, ddof=1).max())
    assert found.critical.iloc[0] == pytest.approx(3.036, abs=1e-3)  # Grubbs's table, n = 40


def test_ellipses_hold_what_they_claim():
    points = factors(4_000, 2).to_numpy()
    assert inside(points, groups.outline(points, "spread", None)).mean() == pytest.approx(
        0.95, abs=0.015
    )
    regions = [groups.outline(sample, "mean", None) for sample in np.split(points, 400)]
    covered = [inside(np.zeros((1, 2)), region)[0] for region in regions]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)
    assert groups.outline(points[:2], "hull", None) is None


def test_effect_size_is_cohens_d(iris):
    column, found = iris.table.column("petal_length"), iris.contrast(range(50))
    expected = stats.ttest_ind(column[:50], column[50:]).statistic * np.sqrt(1 / 50 + 1 / 100)
    assert (found.index[0], found.effect.iloc[0]) == ("petal_length", pytest.approx(expected))


@pytest.mark.parametrize("method", ["kmeans", "ward"])
def test_clusters_find_the_cultivars(wine, method):
    assert (
        adjusted_rand_score(wine.clusters(3, method).codes, wine.grouping("cultivar").codes) > 0.7
    )


@pytest.mark.parametrize(
    ("change", "options", "finding"),
    [
        (
            lambda f: f.assign(m0=f.m0.mask(f.index % 9 == 0, -999)),
            {},
            "-999 in “m0” looks like a code",
        ),
        (lambda f: f.assign(twin=f.m0 * 3), {}, "“m0”, “twin” are the same variable"),
        (lambda f: f.assign(both=f.m0 + f.m1), {}, "“both” is an exact sum"),
        (lambda f: f.assign(batch=f.index % 3), {}, "“batch” looks like a code for groups"),
        (lambda f: f.assign(m2=f.m2 * 1e3), {"scale": "center"}, "“m2” makes PC1 by itself"),
        (lambda f: f.mul(np.where(f.index == 4, 500, 1), axis=0), {}, "Row “5” makes PC1"),
        (lambda f: f.set_axis(pd.Index([f"g{n}" for n in f.index], name="gene")), {}, "transpose"),
    ],
)
def test_checks(change, options, finding):
    assert finding in said(analyze(change(factors()), **options).checks)
    assert analyze(factors(), **options).checks == []
