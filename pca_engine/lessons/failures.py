"""Where PCA fails, and the methods that take over."""

import numpy as np
from plotly.graph_objects import Figure

from pca_engine import examples
from pca_engine.analysis import Analysis, analyze
from pca_engine.figures import theme
from pca_engine.figures.space import scene
from pca_engine.language import _, number
from pca_engine.lessons.parts import Comparison, Parts, dots, example, slider, square

FARTHEST = 30


def _direction(analysis: Analysis, name: str, colour: str, reach: float) -> theme.Spec:
    ends = np.outer([-reach, reach], analysis.fit.vectors[:, 0])
    return theme.line(ends[:, 0], ends[:, 1], name, colour)


def with_outlier(distance: float, method: str) -> Analysis:
    cloud = examples.white(60, 2, 1) * [2.5, 0.6]
    return analyze(
        np.vstack([cloud, distance * np.array([0.5, 0.866])]),
        scale="center",
        method=method,
        components=1,
    )


def tilt(analysis: Analysis) -> float:
    """Degrees between PC1 and the true long axis of the cloud."""
    return float(np.degrees(np.arccos(min(abs(analysis.fit.vectors[0, 0]), 1))))


def _moving_outlier() -> Figure:
    stops = []
    for distance in range(0, FARTHEST + 1, 2):
        plain, robust = with_outlier(distance, "classical"), with_outlier(distance, "robust")
        traces = [
            _direction(plain, _("PCA"), theme.ORANGE, 60),
            _direction(robust, _("Robust PCA"), theme.BLUE, 60),
            dots(plain.z.values[-1:], theme.RED, 15),
        ]
        stops.append(
            (
                number(distance),
                traces,
                _(
                    "Tilt: {plain:.0f}° against {robust:.0f}°",
                    plain=tilt(plain),
                    robust=tilt(robust),
                ),
            )
        )
    axes: theme.Spec = {
        "xaxis": theme.axis(range=[-30, 30], constrain="domain"),
        "yaxis": theme.axis(range=[-5, 28], scaleanchor="x", constrain="domain"),
    }
    return slider(
        _("Distance of the outlier"), stops, 6, [dots(plain.z.values[:-1], theme.GREY)], **axes
    )


def _colours(analysis: Analysis) -> list[str]:
    return [theme.PALETTE[code] for code in analysis.grouping("group").codes]


def build(roll: Analysis, _entered: str) -> Parts:
    thin = example("thin_classes")
    lda = thin.changed(method="lda")
    directions = [_direction(thin, "PC1", theme.GREY, 9), _direction(lda, "LD1", theme.GREEN, 9)]
    camera = {"eye": {"x": 0.6, "y": -2.0, "z": 0.5}}
    return {
        "roll": theme.figure(
            [dots(roll.z.values, _colours(roll))],
            420,
            scene=scene(list(roll.variables), camera=camera),
        ),
        "unrolled": Comparison(roll),
        "outlier": _moving_outlier(),
        "classes": theme.figure(
            [*directions, dots(thin.z.rows(), _colours(thin))], 460, **square(8)
        ),
        "pc1_share": thin.shares[0],
        "pc1_eta": thin.separation("group").eta2[0],
        "accuracy": lda.fit.details["accuracy"],
    }


def embeddings(analysis: Analysis, _entered: str) -> Parts:
    return {"comparison": Comparison(analysis, scored=True)}
