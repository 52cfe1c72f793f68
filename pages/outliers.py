"""Which rows are odd, why, and what changes without them."""

from dataclasses import replace

import numpy as np
import streamlit as st

from pca_engine.figures import outliers
from pca_engine.figures.biplot import biplot, flips_to_match
from pca_engine.figures.panels import METHOD_NAMES
from pca_engine.figures.points import sample_note
from pca_engine.language import _
from pca_engine.problems import Message
from pca_workbench import controls, display, odd_rows
from pca_workbench.charts import chart
from pca_workbench.row_controls import exclude
from pca_workbench.workspace import workspace

space = workspace()
analysis, view = space.analysis, space.view
excluded = list(space.get("exclude_rows"))


def labels(at: np.ndarray) -> list[str]:
    return analysis.labels(analysis.rows[at])


def in_order() -> None:
    table, wanted = analysis.table, space.get("order_by")
    name = controls.column(
        "order_by",
        _("Against"),
        table.names,
        wanted if wanted in table.roles else "",
        lambda new: space.change(order_by=new),
        _("row number"),
    )
    order = outliers.order_by(analysis, name)
    figure = outliers.control_chart(
        analysis.row_distances, order, name or _("Row"), analysis.rows, labels
    )
    odd_rows.clickable(figure, "control_chart", "odd_row")
    display.note(*sample_note(len(analysis.rows), outliers.MOST_IN_ORDER))


def second_opinions() -> None:
    left, right = st.columns(2, gap="large")
    with right, display.explained():
        unusual = analysis.unusual_values
        if unusual.empty:
            st.markdown(_("Grubbs's and Rosner's tests reject no value of any variable."))
        else:
            display.table(
                unusual, _("Values that Grubbs's or Rosner's test rejects, at 5% for each variable")
            )
    with left, display.explained():
        display.table(
            analysis.lof.nlargest(15, "lof"),
            _("Local outlier factor: well above 1, a row is more isolated than its neighbours"),
        )


def before_and_after() -> None:
    before = analysis.changed(exclude_rows=())
    earlier = replace(view, flipped=flips_to_match(analysis, view, before))
    pairs = (_("With every row"), before, earlier), (_("Without the excluded rows"), analysis, view)
    for at, (place, (title, shown, look)) in enumerate(zip(st.columns(2), pairs, strict=True)):
        with place:
            st.markdown(f"**{title}**")
            chart(biplot(shown, look, most=2_000, height=420), ("before", "after")[at])


def exclusion_buttons(row: int) -> None:
    beyond = (analysis.rows[analysis.row_distances.beyond] + 1).tolist()
    ways = {_("Exclude this row"): [*excluded, row + 1]}
    if len(beyond) > 1:
        ways[_("Exclude all {count} beyond a limit", count=len(beyond))] = excluded + beyond
    if excluded:
        ways[_("Bring back all {count}", count=len(excluded))] = []
    with st.container(horizontal=True):
        for label, numbers in ways.items():
            if st.button(label):
                exclude(numbers)
                st.rerun()
        if excluded:
            display.undo_button("undo-exclusion")


def distances() -> None:
    found = analysis.row_distances
    display.lead(found.verdict)
    picture, side = st.columns([3, 2], gap="large")
    with picture:
        odd_rows.clickable(outliers.distance_plot(analysis, view), "outliers", "odd_row")
        limits = Message(
            "Dashed lines: the limits, T² = {t2} and Q = {q}.",
            t2=found.limits.t2 or Message("none"),
            q=found.limits.q or Message("none"),
        )
        whole = (
            [] if found.limits.q else [Message("Q has no limit, because every component is kept.")]
        )
        display.note(limits, *whole, *sample_note(len(analysis.rows), outliers.MOST_POINTS))
    with side:
        at = odd_rows.pick_row("odd_row", analysis.rows, found.excess, labels)
        odd_rows.causes(analysis.z.rows(at), labels(np.array([at]))[0], found.limits, "causes")
        exclusion_buttons(int(analysis.rows[at]))


if analysis.classical:  # a table that can't be fitted at all is a dead end, not a remark
    with st.container(), display.explained():
        distances()
methods = {name: _(METHOD_NAMES[name]) for name in ("classical", "robust", analysis.method)}
controls.segments(
    "method",
    _("Several outliers can hide each other from classical PCA; robust PCA resists them."),
    methods,
)
if excluded:
    display.fold(_("Before and after excluding"), before_and_after, expanded=True)
display.fold(_("In row order or time"), in_order)
display.fold(_("Second opinions"), second_opinions)
display.fold(_("New rows"), odd_rows.new_rows, expanded=space.new_rows is not None)
