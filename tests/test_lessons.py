import numpy as np
import pytest
from numpy.testing import assert_allclose
from plotly.graph_objects import Figure

from pca_engine import analyze, lessons, load_sample
from pca_engine.language import Wording
from pca_engine.lessons import compression, conventions, dimensions, failures, units
from pca_engine.lessons.parts import example
from tests.tables import factors, said


@pytest.mark.parametrize("name", lessons.LESSONS)
def test_a_lesson_has_all_that_its_text_names(name):
    parts, passages = lessons.parts(name), lessons.passages(lessons.texts("en")[name][1])
    assert ["answer"] in passages and any("$$" in passage for passage in passages)
    for passage in passages:
        if isinstance(passage, str):
            assert "«" not in lessons.filled(passage, parts, Wording())
        elif passage != ["answer"]:
            assert set(passage) <= parts.keys()
    for part in parts.values():
        if isinstance(part, Figure):
            assert Figure(part.to_plotly_json()).data


@pytest.mark.parametrize("name", ["steps", "properties", "units"])
def test_a_wide_table_is_shown_by_a_corner(name):
    assert "of your 500 variables" in str(lessons.parts(name, analyze(factors(20, 500)))["corner"])
    assert lessons.parts(name)["corner"] is None


def test_dimensions():
    assert_allclose([dimensions.ball_share(d) for d in (1, 2, 3)], [1, np.pi / 4, np.pi / 6])
    assert dimensions.relative_distances(300).std() < dimensions.relative_distances(2).std() / 10
    assert lessons.parts("dimensions")["pairs"] == 78


def test_the_cloud():
    parts, cloud = lessons.parts("rotation"), load_sample("cloud").numbers
    assert [round(parts[f"lambda_{n}"], 3) for n in (1, 2, 3)] == [28.004, 9.261, 1.735]
    assert_allclose(cloud.mean(axis=0), [0, 5, 2], atol=1e-8)
    assert parts["best_angle"] == pytest.approx(np.degrees(np.arctan2(2 * 7, 25 - 10) / 2))


def test_the_steps_and_the_identities_hold_on_any_table(wine):
    assert lessons.parts("steps", wine)["difference"] < 1e-12
    for table in (wine, wine.changed(scale="pareto"), analyze(factors(5, 9))):
        checked = lessons.parts("properties", table)["checked"].frame
        assert len(checked) == 8 and checked["Largest difference"].max() < 1e-9


def test_a_change_of_units_equals_a_changed_table():
    centred = example("usarrests").changed(scale="center")
    changed = analyze(centred.z.values * [100, 1, 1, 1], scale="center")
    assert_allclose(units.in_other_units(centred, 0, 100).eigenvalues, changed.fit.eigenvalues)
    assert (lessons.parts("units")["above_one"], lessons.parts("units")["above_one_rescaled"]) == (
        4,
        0,
    )


def test_the_claims_about_examples_are_true():
    how_many, fails = lessons.parts("how_many"), lessons.parts("failures")
    assert (how_many["buried_count"], how_many["noise_count"], how_many["noise_kaiser"]) == (
        2,
        0,
        5,
    )
    assert lessons.parts("biplots")["zeros"] == 2
    assert fails["pc1_eta"] < 0.01 and fails["accuracy"] > 0.97
    assert failures.tilt(failures.with_outlier(30, "classical")) > 40
    assert failures.tilt(failures.with_outlier(30, "robust")) < 3
    digits = example("digits")
    assert_allclose(compression.images(digits, 61), digits.table.numbers[:10], atol=1e-8)


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        (
            "2.9381, 0.9202, 0.1477, 0.0209",
            "eigenvalues with the variables standardised, as scikit-learn",
        ),
        ("2,918; 0,914", "standardised, as R (prcomp), FactoMineR"),
        ("[1] 1.7083611 0.9560494", "standard deviations"),
        ("PC1 4.2001 PC2 0.2411", "centred only, as FactoMineR"),
        ("72.96% 22.85%", "percentages"),
        ("3.1 0.7", "No scaling or convention"),
    ],
)
def test_pasted_eigenvalues_are_traced(iris, typed, verdict):
    assert verdict in said(conventions.identify(iris, typed))
