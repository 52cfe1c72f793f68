"""Rows picked on a chart: kept by their identity in the table, and explained."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st
from plotly.graph_objects import Figure

from pca_engine.export.results import beside_data
from pca_engine.export.spreadsheets import csv_bytes
from pca_engine.figures.points import inside
from pca_engine.figures.variables import bars
from pca_engine.language import _
from pca_engine.problems import Message
from pca_workbench import display
from pca_workbench.charts import chart
from pca_workbench.workspace import workspace

Positions = Callable[[], tuple[np.ndarray, np.ndarray]]
SHOWN_ROWS = 100


def selectable(figure: Figure, name: str, positions: Positions) -> None:
    """`positions` gives all rows and their places, so that a lasso also takes those not drawn."""

    def select(picked: dict[str, Any]) -> None:
        if "row" in picked:
            workspace().selected = np.array([int(picked["row"])])
        else:
            rows, places = positions()
            workspace().selected = rows[inside(places, np.c_[picked["x"], picked["y"]])]

    chart(figure, name, picking="area", on_pick=select)


def selection_panel() -> None:
    space = workspace()
    rows = space.selected[np.isin(space.selected, space.analysis.rows)]
    if not len(rows):
        return
    project, analysis = space.project(), space.analysis
    with st.container(border=True, key="selection"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{_('Rows selected: {count}', count=len(rows))}**", width="stretch")
            display.download(
                _("Download these rows"),
                display.file_name("selection.csv"),
                lambda: csv_bytes(beside_data(project, rows)),
            )
            with st.popover(_("Save as a group")), st.form("group", border=False):
                st.text_input(_("Name of the group"), _("selection"), key="group-name")
                st.form_submit_button(_("Save"), on_click=_save_group, args=(rows,))
            st.button(
                _("Clear"), "clear-selection", on_click=setattr, args=(space, "selected", rows[:0])
            )
        left, right = st.columns(2, gap="medium")
        with left, display.explained():
            effects = analysis.contrast(rows)
            name, (effect, inner, outer) = effects.index[0], effects.iloc[0]
            display.say(
                Message(
                    "{name} sets them apart most: its mean is {inner} in them and {outer} in the "
                    "others (d = {effect:.2f}).",
                    name=name,
                    inner=inner,
                    outer=outer,
                    effect=effect,
                )
            )
            strongest = effects["effect"].iloc[:10]
            chart(
                bars(strongest.to_numpy(), list(strongest.index), _("Effect (Cohen's d)")),
                "effects",
            )
        with right:
            caption = (
                _("The first {count} of them", count=SHOWN_ROWS) if len(rows) > SHOWN_ROWS else ""
            )
            display.table(beside_data(project, rows[:SHOWN_ROWS]), caption, data=True)


def _save_group(rows: np.ndarray) -> None:
    space, name = workspace(), st.session_state["group-name"].strip() or "selection"
    state = replace(space.state, selections=space.state.selections | {name: (rows + 1).tolist()})
    space.move_to(state)
    added = space.table.names[-len(state.selections) :]
    space.change(colour=added[list(state.selections).index(name)], clusters=0)
    space.selected = rows[:0]
