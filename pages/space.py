"""Three components at once."""

import streamlit as st

from pca_engine.figures import space as figures
from pca_engine.figures.points import sample_note
from pca_engine.language import _
from pca_engine.problems import Message
from pca_workbench import controls, display, looks
from pca_workbench.charts import chart
from pca_workbench.workspace import workspace

space = workspace()
analysis, view = space.analysis, space.view
MOST_IN_PAIRS = 5


def pairs() -> None:
    most = min(analysis.available, MOST_IN_PAIRS)
    counts = {count: str(count) for count in range(min(most, 3), most + 1)}
    count = controls.segments("pair_count", _("Components"), counts)
    chart(figures.pair_matrix(analysis, view, count), "pairs")
    display.note(*sample_note(len(analysis.rows), figures.MOST_IN_MATRIX))


if analysis.available < 3:
    st.info(
        _(
            "A 3D view needs three components, and this analysis has {count}. The biplot shows "
            "all there is.",
            count=analysis.available,
        )
    )
else:
    picture, side = st.columns([3, 1], gap="medium")
    with side:
        looks.axes(3)
        looks.colour()
        looks.shape()
        looks.arrows()
        looks.flips(3)
    with picture:
        shown = view.axes(analysis.available, 3)
        display.lead(
            Message(
                "This map ({names:plain}) shows {share:.1%} of the variance.",
                names=[analysis.name(at) for at in shown],
                share=float(analysis.shares[shown].sum()),
            )
        )
        chart(figures.space_plot(analysis, view), "3d")
        display.note(
            Message("Drag to turn it. Point at the tip of an arrow for its name."),
            *sample_note(len(analysis.rows), figures.MOST_POINTS),
        )
    display.fold(_("Every pair of components"), pairs)
