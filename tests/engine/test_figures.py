import numpy as np
import pytest
from numpy.testing import assert_allclose
from plotly.graph_objects import Figure

from pca_engine import Project, View, analyze, biplot
from pca_engine.export.gallery import gallery
from pca_engine.figures import points
from pca_engine.figures.biplot import Plane, biplot_notes, flips_to_match
from pca_engine.figures.variables import axis_positions
from tests.tables import HOSTILE, factors, hostile, said


def test_every_figure_is_valid_plotly_and_holds_no_markup():
    view = View(colour="@group<b>", shape="@group<b>", outline="hull", row_labels=True)
    for _title, draw in gallery(Project(analyze(hostile()), view)).values():
        text = str(Figure(draw().to_plotly_json()).to_plotly_json())
        assert not any(markup in text for markup in ("<img", "<b>", "$x$")), text


@pytest.mark.parametrize("kind", ["distance", "correlation"])
def test_points_times_arrows_rebuild_the_table(kind):
    result = analyze(factors(30, 2))
    plane = Plane(result, View(biplot=kind, flipped=(2,)))
    tips, names, factor = plane.arrows(3)
    order = [result.variables.index(name) for name in names]
    assert_allclose(
        np.column_stack(plane.scores) @ tips.T / factor, result.z.rows()[:, order], atol=1e-9
    )


def test_a_sample_keeps_small_groups_and_extremes_and_says_so():
    frame = factors(50_000).assign(kind=["rare"] * 4 + ["common"] * 49_996)
    frame.iloc[777, :6] = 30
    result = analyze(frame)
    drawn = set(biplot(result).data[0].customdata)
    assert len(drawn) == points.MOST_POINTS and drawn >= {0, 1, 2, 3, 777}
    assert "10,000 of 50,000 rows are drawn" in said(biplot_notes(result, View()))


def test_a_group_keeps_its_colour_when_another_is_filtered_out(iris):
    def colours(analysis):
        return {
            trace.name: trace.marker.color for trace in biplot(analysis).data if trace.showlegend
        }

    assert colours(iris.changed(exclude_rows=range(1, 51))).items() < colours(iris).items()


def test_a_group_of_one_gets_a_note():
    frame = factors(20).assign(kind=["alone"] + ["many"] * 19)
    assert "outline: “alone”" in said(biplot_notes(analyze(frame), View(outline="spread")))


def test_a_refit_keeps_the_axes_the_same_way_up():
    flipped = 0
    for seed in range(20):
        before = analyze(factors(30, 3, seed=seed))
        after = before.changed(exclude_rows=[1, 2, 3])
        view = View(flipped=flips_to_match(before, View(), after))
        assert before.score(0)[3:] @ after.score(0) * view.sign(0) > 0
        flipped += bool(view.flipped)
    assert flipped


def test_wavelengths_form_an_axis():
    spectra = factors(10, 20).set_axis([f"{900 + 2 * at} nm" for at in range(20)], axis=1)
    assert axis_positions(analyze(spectra))[-1] == 938
    assert axis_positions(analyze(hostile()[HOSTILE])) is None
