"""Figures on a page, drawn by `chart.js` with the Plotly that comes with the Python package."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import streamlit as st
from plotly.graph_objects import Figure
from plotly.io import to_json

from pca_engine.figures.theme import PAPER, TOOLBAR
from pca_engine.language import _
from pca_workbench.display import file_name
from pca_workbench.plotly_route import plotly_address
from pca_workbench.workspace import workspace

PNG_SCALE = 3
_SCRIPT = (Path(__file__).parent / "chart.js").read_text()
_HTML = """<div class="chart" aria-busy="true"></div><div class="chart-downloads">
<button value="PNG" hidden></button> <button value="SVG" hidden></button></div>"""


def _words() -> dict[str, str]:
    return {
        "PNG": _("Download as PNG"),
        "SVG": _("Download as SVG"),
        "Fill": _("Full screen"),
        "Pan": _("Pan"),
        "Box Select": _("Select with a box"),
        "Lasso Select": _("Select with a lasso"),
        "Reset axes": _("Reset the view"),
        "Reset camera to default": _("Reset the view"),
        "Orbital rotation": _("Turn freely"),
        "Turntable rotation": _("Turn upright"),
        "Double-click to zoom back out": _("Double-click to zoom out"),
    }


def chart(
    figure: Figure,
    name: str,
    *,
    key: str = "",
    buttons: bool = False,
    picking: Literal["point", "area"] | None = None,
    on_pick: Callable[[dict[str, Any]], None] | None = None,
) -> None:
    """`on_pick` gets the `row` that was clicked, or the `x` and `y` of an outline."""
    view, key, spec = workspace().view, key or f"chart-{name}", figure.to_plotly_json()
    data = {
        "key": key,
        "figure": to_json(spec, validate=False),
        "height": spec["layout"]["height"],
        "library": plotly_address(),
        "image": {
            "filename": file_name(name),
            "width": view.width,
            "height": view.height,
            "scale": PNG_SCALE,
        },
        "paper": PAPER,
        "toolbar": TOOLBAR,
        "words": _words(),
        "buttons": buttons,
        "picking": picking,
    }

    def picked() -> None:
        if on_pick and (what := st.session_state[key].get("picked")):
            on_pick(what)

    draw = st.components.v2.component("chart", html=_HTML, js=_SCRIPT, isolate_styles=False)
    draw(data=data, key=key, on_picked_change=picked)
