"""How many components."""

import numpy as np
import pandas as pd

from pca_engine.analysis import Analysis, analyze
from pca_engine.figures.theme import PALETTE, Spec, axis
from pca_engine.figures.variance import scree
from pca_engine.language import _, number
from pca_engine.lessons.parts import Parts, Sheet, dots, example, slider, square


def _votes(analyses: dict[str, Analysis]) -> Sheet:
    names = [str(rule.name) for rule in next(iter(analyses.values())).rules.values()]
    votes = {
        title: [rule.components for rule in own.rules.values()] for title, own in analyses.items()
    }
    return Sheet(pd.DataFrame(votes, names, dtype=float), _("What each rule suggests"), ".0f")


def build(analysis: Analysis, _entered: str) -> Parts:
    buried, noise = example("buried_signal"), example("noise")
    extra = np.random.default_rng(0).normal(size=buried.z.shape)
    colours, stops = [PALETTE[code] for code in buried.grouping("group").codes], []
    for level in (0, 0.5, 1, 1.5, 2, 3, 4, 6, 10):
        noisy = analyze(buried.z.values + level * extra)
        plane = noisy.score_matrix[:, :2]
        left, _singular, right = np.linalg.svd(plane.T @ buried.score_matrix[:, :2])
        traces = [
            dots(noisy.z.rows()[:, :2], colours),
            dots(plane @ left @ right, colours, xaxis="x2", yaxis="y2"),
        ]
        stops.append(
            (
                number(level),
                traces,
                _("Components above noise: {count}", count=noisy.parallel.count),
            )
        )
    plane_axes: Spec = {
        "xaxis2": axis(
            _("The plane of PC1 and PC2"),
            domain=[0.54, 1],
            anchor="y2",
            range=[-5, 5],
            constrain="domain",
        ),
        "yaxis2": axis(anchor="x2", range=[-5, 5], scaleanchor="x2", constrain="domain"),
    }
    return {
        "scree": scree(analysis),
        "votes": _votes(
            {_("This table"): analysis, _("Buried signal"): buried, _("Pure noise"): noise}
        ),
        "buried": slider(
            _("Added noise"), stops, **square(4, "x1", "x2", domain=[0, 0.46]), **plane_axes
        ),
        "buried_count": buried.parallel.count,
        "buried_share": buried.shares[:2].sum(),
        "noise": scree(noise, 340),
        "noise_first": noise.fit.eigenvalues[0],
        "noise_kaiser": noise.rules["kaiser"].components,
        "noise_count": noise.parallel.count,
    }
