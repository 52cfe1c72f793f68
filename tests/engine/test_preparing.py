import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import signal, stats

from pca_engine import RowFilter, UserError, account, analyze
from pca_engine.prepare.selection import giving_role, matching
from tests.tables import factors, said


def with_gaps(frame, share, seed=1):
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < share)


def test_auto_drops_a_few_incomplete_rows_and_mostly_empty_columns():
    frame = factors(100)
    frame.loc[:4, "m0"] = frame.loc[:60, "m5"] = np.nan
    result = analyze(frame)
    assert result.rows.tolist() == list(range(5, 100))
    assert account(result).loc["m5", "reason"] == "more than half empty"
    frame.loc[5, "m1"] = np.nan
    assert len(analyze(frame).rows) == 100
    assert "iterative" in said(analyze(frame).notices)


def test_iterative_filling_beats_the_mean_and_keeps_what_was_seen():
    whole = factors(300, 8, noise=0.2)
    holed = with_gaps(whole, 0.15)
    iterative, mean = (analyze(holed, missing=way).z.values for way in ("iterative", "mean"))
    assert_allclose(mean, holed.fillna(holed.mean()))
    assert np.array_equal(iterative[holed.notna()], whole.to_numpy()[holed.notna()])
    assert np.linalg.norm(iterative - whole) < 0.4 * np.linalg.norm(mean - whole)


def test_noise_with_imputed_gaps_has_no_component():
    noise = (with_gaps(factors(200, 10, rank=0, seed=seed), 0.2, seed) for seed in range(40))
    found = [
        analyze(table, missing="iterative", impute_components=2).parallel.count for table in noise
    ]
    assert np.count_nonzero(found) <= 5


@pytest.mark.parametrize(
    ("scale", "divisor"),
    [
        ("pareto", lambda frame: np.sqrt(frame.std())),
        ("range", lambda frame: frame.max() - frame.min()),
        ("mad", lambda frame: stats.median_abs_deviation(frame, scale="normal")),
    ],
)
def test_scalings(scale, divisor):
    frame = factors()
    assert_allclose(analyze(frame, scale=scale).z.scale, divisor(frame), rtol=1e-5)


@pytest.mark.parametrize(
    ("transform", "expected"),
    [
        ("log", np.log),
        ("snv", lambda values: stats.zscore(values, axis=1, ddof=1)),
        ("derivative1", lambda values: signal.savgol_filter(values, 11, 2, deriv=1)),
    ],
)
def test_transforms(transform, expected):
    frame = factors(20, 30) + 20
    assert_allclose(analyze(frame, transform=transform).z.values, expected(frame.to_numpy()))


def test_the_most_variable_columns():
    frame = factors(rank=0) * [1, 9, 1, 5, 1, 1]
    assert analyze(frame, top_variables=2).variables == ("m1", "m3")


@given(
    st.lists(st.integers(1, 4), min_size=12, max_size=30),
    st.sampled_from(["standard", "center", "mad"]),
)
def test_whole_weights_equal_repeated_rows(weights, scale):
    frame = factors(len(weights), 4)
    weighted = analyze(frame.assign(w=weights), weights="w", scale=scale, components=2)
    repeated = analyze(frame.loc[frame.index.repeat(weights)], scale=scale, components=2)
    assert_allclose(weighted.fit.eigenvalues, repeated.fit.eigenvalues)
    assert_allclose(np.repeat(weighted.score_matrix, weights, axis=0), repeated.scores, atol=1e-9)
    assert weighted.row_distances.limits.t2 == pytest.approx(repeated.row_distances.limits.t2)


def test_filters_combine(iris):
    filters = [
        RowFilter("species", ("setosa", "virginica")),
        RowFilter("sepal_width", low=3),
        RowFilter(high=120),
    ]
    frame = iris.table.frame().query("species != 'versicolor' and sepal_width >= 3").loc[:120]
    assert list(iris.changed(filters=filters).scores.index) == list(frame.index)


def test_supplementary_rows_and_variables_leave_the_fit_alone(iris):
    result = iris.changed(supplementary=["petal_width"], supplementary_rows=[1, 2])
    alone = analyze(iris.table.frame().iloc[2:, :3])
    assert_allclose(result.fit.eigenvalues, alone.fit.eigenvalues)
    assert_allclose(result.supplementary.scores, alone.project(iris.table).scores[:2])
    expected = np.corrcoef(iris.table.column("petal_width")[2:], result.score(0))[0, 1]
    assert result.supplementary_correlations.iloc[0, 0] == pytest.approx(expected)


@given(
    st.sampled_from(["none", "log", "snv", "derivative1"]),
    st.sampled_from(["standard", "center", "pareto", "range", "mad"]),
    st.sampled_from(["drop", "mean", "iterative"]),
)
def test_projecting_the_fitted_table_gives_its_own_scores(transform, scale, missing):
    frame = with_gaps(factors(60, 14) + 20, 0.02)
    result = analyze(frame, transform=transform, scale=scale, missing=missing, top_variables=10)
    new = result.project(frame[frame.columns[::-1]])
    assert_allclose(new.scores[np.isin(new.rows, result.rows)], result.scores, atol=1e-8)


def test_missing_columns_are_named(iris):
    with pytest.raises(UserError) as refusal:
        iris.project(iris.table.frame().drop(columns="petal_width"))
    assert "petal_width" in str(refusal.value)


def test_a_role_can_be_given_and_taken_back(iris):
    table, plain = iris.table, iris.settings.columns
    given_away = giving_role(table, plain, "supplementary", ["petal_width"])
    assert len(iris.changed(**vars(given_away)).variables) == 3
    assert giving_role(table, given_away, "supplementary", []) == plain
    assert (
        matching(table.names, "PETAL")
        == matching(table.names, "p*")
        == ["petal_length", "petal_width"]
    )
