"""A saved analysis that meets a file other than its own."""

from dataclasses import replace

import streamlit as st

from pca_engine.export.saved import Saved, load_saved
from pca_engine.export.spreadsheets import csv_bytes
from pca_engine.figures.outliers import new_rows_chart, new_rows_map
from pca_engine.language import _
from pca_engine.problems import Message
from pca_engine.tables.source import Source
from pca_workbench import controls, display
from pca_workbench.charts import chart
from pca_workbench.workspace import workspace


def receive(source: Source, _name: str) -> None:
    workspace().saved = load_saved(source.data)


def decide(saved: Saved) -> None:
    space = workspace()
    state = space.candidate or space.state
    if saved.digest == state.source.digest:
        display.say(
            Message("This analysis was saved with a file of annotations. Add that file too.")
        )
    else:
        display.say(
            Message(
                "The analysis was saved with {saved}, and {loaded} is another file. Upload the "
                "original to restore it exactly, or choose what to do with this one.",
                saved=saved.name,
                loaded=state.name,
            )
        )
        choices = {"wait": _("Wait for the original"), "frozen": _("Project into the saved model")}
        with st.container(horizontal=True, vertical_alignment="bottom"):
            way = controls.segments("reopening", _("With this file"), choices)
            st.button(_("Refit with the saved settings"), "refit", on_click=_refit, args=(saved,))
        if way == "frozen":
            with display.explained():
                _frozen(saved, state.source)
    st.button(
        _("Close the saved analysis"), "close-saved", on_click=setattr, args=(space, "saved", None)
    )


def _refit(saved: Saved) -> None:
    space = workspace()
    state = space.candidate or space.state
    saved, notices = saved.for_file(state.source.digest)
    space.candidate = replace(
        state, settings=saved.settings, view=saved.view, selections={}, notices=tuple(notices)
    )
    space.saved = None


def _frozen(saved: Saved, source: Source) -> None:
    new = saved.project(source)
    display.bullets(new.notices)
    left, right = st.columns(2)
    with left:
        chart(new_rows_map(new), "projected")
    if new.distances:
        with right:
            chart(new_rows_chart(new), "projected_distances")
        display.say(new.distances.verdict)
    display.table(new.frame())
    display.download(
        _("Download the projected rows"), "projected.csv", lambda: csv_bytes(new.frame())
    )
