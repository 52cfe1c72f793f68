"""Why a row is far from the model: for fitted rows and for new ones."""

from typing import Any

import numpy as np
import streamlit as st
from plotly.graph_objects import Figure

from pca_engine.diagnostics.distances import Limits
from pca_engine.export.spreadsheets import csv_bytes
from pca_engine.figures import outliers
from pca_engine.language import _
from pca_engine.tables.source import Source
from pca_workbench import controls, display, uploads
from pca_workbench.charts import chart
from pca_workbench.workspace import workspace

LISTED = 50


def clickable(figure: Figure, name: str, choice: str) -> None:
    def clicked(picked: dict[str, Any]) -> None:
        workspace().change(**{choice: int(picked["row"])})

    chart(figure, name, picking="point", on_pick=clicked)


def pick_row(choice: str, rows: np.ndarray, excess: np.ndarray, labels: outliers.Labels) -> int:
    """A position among `rows`: the one clicked or chosen, or else the farthest."""
    farthest = np.argpartition(-excess, min(LISTED, len(rows)) - 1)[:LISTED]
    listed = np.r_[
        farthest[np.argsort(-excess[farthest])], np.flatnonzero(rows == workspace().get(choice))
    ]
    names = {
        int(row): label if label == str(row + 1) else f"{label} ({row + 1})"
        for row, label in zip(rows[listed], labels(listed), strict=True)
    }
    return int(
        np.searchsorted(rows, controls.one_of(choice, _("Row: click a point, or choose"), names))
    )


def causes(prepared_row: np.ndarray, label: str, limits: Limits, name: str) -> None:
    analysis = workspace().analysis
    display.say(outliers.main_cause(prepared_row, label, analysis, limits))
    chart(outliers.cause_bars(prepared_row, analysis, limits), name)


def _receive(source: Source, _name: str) -> None:
    space = workspace()
    space.analysis.project(source)
    space.new_rows = source


def new_rows() -> None:
    space = workspace()
    uploads.uploader(
        "new",
        _("A second file with the same columns. It is placed in the model, which is not refitted."),
        _receive,
    )
    if not space.new_rows:
        return
    st.button(_("Remove the new rows"), on_click=setattr, args=(space, "new_rows", None))
    new = space.new
    assert new
    display.bullets(new.notices)
    if new.distances:
        display.say(new.distances.verdict)
        left, right = st.columns([3, 2], gap="large")
        with left:
            clickable(outliers.new_rows_chart(new), "new_rows", "new_row")
        with right:
            at = pick_row("new_row", new.rows, new.distances.excess, new.labels)
            causes(new.prepared[at], new.labels([at])[0], new.distances.limits, "new_causes")
    st.caption(_("The new rows are also on the biplot."))
    display.download(
        _("Download the projected rows"),
        display.file_name("projected.csv"),
        lambda: csv_bytes(new.frame()),
    )
