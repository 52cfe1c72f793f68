"""Why reduce: what goes wrong as dimensions are added."""

import math

import numpy as np

from pca_engine.analysis import Analysis
from pca_engine.figures.theme import BLUE, axis, figure, line
from pca_engine.language import _, number
from pca_engine.lessons.parts import Parts, slider

STEPS_ALONG_AN_AXIS = 10


def ball_share(dimensions: int) -> float:
    return math.pi ** (dimensions / 2) / math.gamma(dimensions / 2 + 1) / 2**dimensions


def relative_distances(dimensions: int) -> np.ndarray:
    """Between random points of a cube, as multiples of the mean distance."""
    first, second = np.random.default_rng(0).random((2, 2_000, dimensions))
    distances = np.linalg.norm(first - second, axis=1)
    return distances / distances.mean()


def build(analysis: Analysis, _entered: str) -> Parts:
    edges, stops = np.linspace(0, 2.5, 51), []
    for dimensions in (1, 2, 3, 5, 10, 20, 50, 100, 300):
        distances = relative_distances(dimensions)
        shares = np.histogram(distances, edges)[0] / len(distances)
        bars = {"type": "bar", "x": edges[:-1] + 0.025, "y": shares, "marker": {"color": BLUE}}
        stops.append(
            (
                number(dimensions),
                [bars],
                _("Distances vary by {spread:.0%} of their mean", spread=distances.std()),
            )
        )
    sizes = list(range(1, 16))
    ball = line(sizes, [ball_share(size) for size in sizes], mode="lines+markers")
    p = len(analysis.variables)
    return {
        "distances": slider(
            _("Dimensions"),
            stops,
            1,
            height=440,
            xaxis=axis(_("Distance ÷ mean distance")),
            yaxis=axis(_("Share of pairs"), range=[0, 0.5], tickformat=".0%"),
        ),
        "ball": figure(
            [ball],
            440,
            xaxis=axis(_("Dimensions")),
            yaxis=axis(_("The ball's share of the cube"), tickformat=".0%"),
        ),
        "share_2": ball_share(2),
        "share_10": ball_share(10),
        "steps": STEPS_ALONG_AN_AXIS,
        "rows_6": STEPS_ALONG_AN_AXIS**6,
        "p": p,
        "n": len(analysis.rows),
        "pairs": math.comb(p, 2),
        "pairs_doubled": math.comb(2 * p, 2),
    }
