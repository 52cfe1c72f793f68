"""What lessons are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from pca_engine.analysis import Analysis, analyze
from pca_engine.figures.theme import BLUE, FONT_SIZE, GREY, Spec, axis, figure
from pca_engine.language import _
from pca_engine.problems import Message
from pca_engine.samples import load_sample

Parts = dict[str, Any]


@dataclass(frozen=True)
class Sheet:
    frame: pd.DataFrame
    caption: str = ""
    spec: str = ".4f"


@dataclass(frozen=True)
class Code:
    source: str


@dataclass(frozen=True)
class Entry:
    """Something that the reader types, or picks from `choices`."""

    label: str
    choices: Sequence[str] = ()


@dataclass(frozen=True)
class Comparison:
    """PCA, t-SNE and UMAP of one table, which the page asks the job queue for."""

    analysis: Analysis
    scored: bool = False


def example(name: str) -> Analysis:
    """Pixels and coordinates share one unit, so those tables are only centred."""
    one_unit = name in ("digits", "cloud", "pancake", "hidden_shape", "swiss_roll", "thin_classes")
    return analyze(load_sample(name), scale="center" if one_unit else "standard")


def corner(analysis: Analysis, most: int, **options: Any) -> tuple[Analysis, Message | None]:
    """The first variables, unweighted, and a sentence if that is not all of them."""
    names = analysis.variables[:most]
    transform = "log" if analysis.settings.cleaning.transform == "log" else "none"
    plain = {"weights": None, "top_variables": None, "transform": transform, "rotation": "none"}
    small = analysis.changed(variables=names, **plain | options)
    note = Message(
        "This lesson needs a small table, so it uses only the first {count} of your {all} "
        "variables.",
        count=len(names),
        all=len(analysis.variables),
    )
    return small, note if len(names) < len(analysis.variables) else None


def dots(points: np.ndarray, colour: Any = BLUE, size: int = 7, **more: Any) -> Spec:
    places = dict(zip("xyz", points.T.astype("f"), strict=False))
    kind = "scatter3d" if len(places) == 3 else "scatter"
    marker = {"color": colour, "size": size / 2.5 if len(places) == 3 else size, "opacity": 0.8}
    return {
        "type": kind,
        "mode": "markers",
        "marker": marker,
        "showlegend": False,
        "hoverinfo": "skip",
        **places,
        **more,
    }


def square(reach: float, x: str = "", y: str = "", **x_options: Any) -> Spec:
    """Fixed, equal axes, so that nothing but the subject moves."""
    limits = [-reach, reach]
    return {
        "xaxis": axis(x, range=limits, constrain="domain", **x_options),
        "yaxis": axis(y, range=limits, scaleanchor="x", constrain="domain"),
    }


def slider(
    title: str,
    stops: Sequence[tuple[str, list[Spec], str]],
    start: int = 0,
    still: Sequence[Spec] = (),
    height: int = 500,
    **layout: Any,
) -> Figure:
    """Each stop is a label, traces and a sentence. All are sent at once, so moving is instant."""

    def caption(text: str) -> list[Spec]:
        place = {
            "x": 0,
            "y": 1,
            "xref": "paper",
            "yref": "paper",
            "xanchor": "left",
            "yanchor": "bottom",
        }
        return [
            {
                **place,
                "text": text,
                "showarrow": False,
                "yshift": 8,
                "font": {"size": FONT_SIZE + 2},
            }
        ]

    frames = [
        {"name": str(at), "data": traces, "layout": {"annotations": caption(text)}}
        for at, (_label, traces, text) in enumerate(stops)
    ]
    at_once = {
        "mode": "immediate",
        "frame": {"duration": 0, "redraw": True},
        "transition": {"duration": 0},
    }
    control = {
        "active": start,
        "steps": [
            {"label": stop[0], "method": "animate", "args": [[str(at)], at_once]}
            for at, stop in enumerate(stops)
        ],
        "currentvalue": {
            "prefix": _("{title:plain}: ", title=title),
            "font": {"size": FONT_SIZE + 1},
        },
        "pad": {"t": 50},
        "bgcolor": BLUE,
        "activebgcolor": BLUE,
        "tickcolor": GREY,
        "minorticklen": 0,
        "transition": {"duration": 0},
    }
    _label, traces, text = stops[start]
    layout = {
        "legend": {"x": 0.97, "xanchor": "right"},
        "margin": {"l": 10, "r": 30, "t": 40, "b": 10},
    } | layout
    return figure(
        [*traces, *still], height, frames, sliders=[control], annotations=caption(text), **layout
    )
