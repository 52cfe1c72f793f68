"""PCA is a rotation."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from pca_engine import examples
from pca_engine.analysis import Analysis, analyze
from pca_engine.figures import theme
from pca_engine.figures.space import scene
from pca_engine.figures.theme import axis, figure, line, literal
from pca_engine.language import _, number
from pca_engine.lessons.parts import Parts, corner, dots, example, slider, square

DRAWN = 150


def variance_along(covariance: np.ndarray, degrees: np.ndarray) -> np.ndarray:
    """The Rayleigh quotient aᵀΣa of the unit vector at each angle."""
    ways = np.c_[np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]
    return np.einsum("ij,jk,ik->i", ways, covariance, ways)


def _turning_line(pair: Analysis) -> Figure:
    points, covariance = (
        pair.z.rows(slice(None, None, 1 + len(pair.rows) // DRAWN)),
        pair.z.covariance(),
    )
    angles, total, reach = np.arange(0, 181, 5), np.trace(covariance), 1.1 * np.abs(points).max()
    variances, right = variance_along(covariance, angles), {"xaxis": "x2", "yaxis": "y2"}
    stops = []
    for angle, variance in zip(angles, variances, strict=True):
        way = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        drops = (
            np.stack([points, np.outer(points @ way, way), np.full_like(points, np.nan)], axis=1)
            .reshape(-1, 2)
            .astype("f")
        )
        traces = [
            line(
                drops[:, 0], drops[:, 1], line={"color": theme.ORANGE, "width": 1}, hoverinfo="skip"
            ),
            line(
                [-2 * reach * way[0], 2 * reach * way[0]], [-2 * reach * way[1], 2 * reach * way[1]]
            ),
            dots(
                np.array([[angle, variance], [angle, total - variance]]),
                [theme.BLUE, theme.ORANGE],
                16,
                **right,
            ),
        ]
        sentence = _(
            "Variance {variance:.2f} + residual {residual:.2f} = {total:.2f}",
            variance=variance,
            residual=total - variance,
            total=total,
        )
        stops.append((f"{angle}°", traces, sentence))
    still = [
        dots(points, theme.GREY),
        line(angles, variances, _("variance"), **right),
        line(angles, total - variances, _("residual"), theme.ORANGE, **right),
    ]
    layout = square(reach, *map(literal, pair.variables), domain=[0, 0.48])
    curves = {
        "xaxis2": axis(_("Angle"), domain=[0.56, 1], anchor="y2", range=[-5, 185]),
        "yaxis2": axis(anchor="x2", range=[0, 1.05 * total]),
    }
    return slider(_("Angle"), stops, 24, still, 520, **layout, **curves)


def _redundancy() -> Figure:
    stops = []
    for correlation in (0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99):
        pair = analyze(pd.DataFrame(examples.correlated_pair(correlation)))
        stops.append(
            (
                number(correlation, ".2f"),
                [dots(pair.z.rows())],
                _("PC1 holds {share:.1%} of the variance.", share=pair.shares[0]),
            )
        )
    return slider(_("Correlation"), stops, 1, **square(3.5))


def _turning_shape() -> Figure:
    """A shadow on the wall, as the shape turns from its own axes to its components."""
    shape = example("hidden_shape")
    points, target = shape.z.rows(), shape.fit.vectors[:, :2]
    target = target * [1, -np.sign(np.sum((points @ target[:, 1]) ** 3)) or 1]
    stops = []
    for step in np.linspace(0, 1, 21):
        left, _singular, right = np.linalg.svd(
            (1 - step) * np.eye(3)[:, [2, 0]] + step * target, full_matrices=False
        )
        shadow = points @ left @ right
        share = shadow.var(axis=0).sum() / points.var(axis=0).sum()
        stops.append(
            (
                number(step, ".0%"),
                [dots(shadow, size=6)],
                _("This shadow keeps {share:.0%} of the variance", share=share),
            )
        )
    return slider(_("Turned towards PC1 and PC2"), stops, **square(4.6))


def _solid(analysis: Analysis) -> Figure:
    return figure(
        [dots(analysis.z.values)],
        400,
        scene=scene(list(analysis.variables), camera={"eye": {"x": 1.6, "y": 1.6, "z": 1.2}}),
    )


def _flat(points: np.ndarray, x: str, y: str, height: int) -> Figure:
    return figure([dots(points, size=5)], height, **theme.equal_axes(x, y))


def build(analysis: Analysis, _entered: str) -> Parts:
    cloud, pancake = example("cloud"), example("pancake")
    if analysis.table.key == cloud.table.key:
        analysis = analysis.changed(variables=("x1", "x3"))
    pair = corner(analysis, 2)[0]
    x, y = pair.fit.vectors[:, 0]
    shadows = {
        f"cloud_{a + 1}{b + 1}": _flat(cloud.z.values[:, [a, b]], f"x{a + 1}", f"x{b + 1}", 280)
        for a, b in ((0, 1), (0, 2), (1, 2))
    }
    return shadows | {
        "line": _turning_line(pair),
        "names": pair.variables,
        "best_angle": float(np.degrees(np.arctan2(y, x)) % 180),
        "best_variance": pair.fit.eigenvalues[0],
        "redundancy": _redundancy(),
        "shape": _turning_shape(),
        "pancake": _solid(pancake),
        "flattened": _flat(pancake.score_matrix[:, :2], "PC1", "PC2", 400),
        "pancake_share": pancake.shares[:2].sum(),
        "cloud": _solid(cloud),
        "cloud_total": cloud.fit.total_variance,
        **{f"lambda_{at + 1}": value for at, value in enumerate(cloud.fit.eigenvalues)},
    }
