"""Three components at once: in 3D, and as a matrix of pairs."""

from itertools import combinations

import numpy as np
from plotly.graph_objects import Figure

from pca_engine.analysis import Analysis
from pca_engine.figures import points
from pca_engine.figures.biplot import Plane, axis_title, reach_of
from pca_engine.figures.labels import Placer
from pca_engine.figures.theme import FAINT, GREY, Spec, axis, figure, literal
from pca_engine.figures.view import View

_EYE = 0.9, -2.0, 1.2
_ARROW_PIXELS = 150  # about the length of the longest on screen
MOST_POINTS = 3_000
MOST_IN_MATRIX = 1_000


def scene(titles: list[str], **more: object) -> Spec:
    style = {
        "gridcolor": FAINT,
        "zerolinecolor": GREY,
        "showbackground": False,
        "tickfont": {"size": 11},
    }
    axes = {
        f"{name}axis": {"title": {"text": title}, **style}
        for name, title in zip("xyz", titles, strict=True)
    }
    return {**axes, "aspectmode": "data", **more}


def space_plot(analysis: Analysis, view: View) -> Figure:
    plane, colours = Plane(analysis, view, 3), points.colouring(analysis, view)
    at = points.drawn(scores := plane.scores, colours, MOST_POINTS)
    shown = [column[at] for column in scores]
    traces = points.point_traces(analysis, at, shown, colours, shape=view.shape)
    tips, names, _factor = plane.arrows(1.4 * reach_of(shown))
    shafts = np.stack([0 * tips, tips, np.full_like(tips, np.nan)], axis=1).reshape(-1, 3)
    common = {"type": "scatter3d", "showlegend": False, "hoverinfo": "skip"}
    traces.append(
        {
            **common,
            **dict(zip("xyz", shafts.T, strict=True)),
            "mode": "lines",
            "line": {"color": GREY, "width": 4},
        }
    )
    heads = {"mode": "markers+text", "marker": {"color": GREY, "size": 3, "symbol": "diamond"}}
    traces.append(
        {
            **common,
            **dict(zip("xyz", tips.T, strict=True)),
            **heads,
            "text": _readable(tips, names),
            "hovertext": [literal(name) for name in names],
            "hoverinfo": "text",
        }
    )
    camera = {"eye": dict(zip("xyz", _EYE, strict=True))}
    return figure(
        traces, 560, scene=scene(plane.titles, camera=camera), legend=points.key_layout(colours)
    )


def _readable(tips: np.ndarray, names: list[str]) -> list[str]:
    """Blank for a name that a stronger one would cover, as first seen."""
    across = np.cross([0, 0, 1], _EYE)
    screen = np.array([across, np.cross(_EYE, across)])
    places = tips @ (screen.T / np.linalg.norm(screen, axis=1))
    placer = Placer([np.linalg.norm(tips, axis=1).max(initial=0)] * 2, (_ARROW_PIXELS,) * 2)
    return [
        literal(name, 24) if placer.claim(place, name, 14) else ""
        for place, name in zip(places, names, strict=True)
    ]


def pair_matrix(analysis: Analysis, view: View, count: int) -> Figure:
    """The lower triangle of all pairs of the first components."""
    colours, side = points.colouring(analysis, view), count - 1
    scores = [analysis.score(component) * view.sign(component) for component in range(count)]
    at = points.drawn(scores, colours, MOST_IN_MATRIX)
    traces, layout = [], {}
    for cell, (across, down) in enumerate(combinations(range(count), 2)):
        number, pair = str(cell + 1) if cell else "", [scores[across][at], scores[down][at]]
        own = points.point_traces(analysis, at, pair, colours, legend=cell == 0)
        own[0]["marker"]["size"] = 5
        traces += [trace | {"xaxis": f"x{number}", "yaxis": f"y{number}"} for trace in own]
        layout[f"xaxis{number}"] = axis(
            axis_title(analysis, across) if down == side else "",
            domain=[across / side, (across + 0.92) / side],
            anchor=f"y{number}",
        )
        layout[f"yaxis{number}"] = axis(
            "" if across else axis_title(analysis, down),
            domain=[(side - down) / side, (side - down + 0.88) / side],
            anchor=f"x{number}",
            scaleanchor=f"x{number}",
        )
    return figure(traces, 200 + 170 * side, legend=points.key_layout(colours), **layout)
