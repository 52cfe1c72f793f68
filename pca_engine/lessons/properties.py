"""The identities of PCA: the engine's results on one side, plain NumPy on the other."""

import numpy as np
import pandas as pd

from pca_engine.analysis import Analysis
from pca_engine.figures.variables import heatmap
from pca_engine.language import _
from pca_engine.lessons.parts import Parts, Sheet, corner

MOST_VARIABLES = 14


def identities(analysis: Analysis) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """The two sides of each. Every component must be kept."""
    vectors, values, p = analysis.fit.vectors, analysis.fit.eigenvalues, len(analysis.variables)
    joint = np.cov(np.c_[analysis.z.rows(), analysis.score_matrix].T)
    sigma, between, of_scores = joint[:p, :p], joint[:p, p:], joint[p:, p:]
    deviations, spreads = np.sqrt(np.diag(sigma))[:, None], np.sqrt(np.diag(of_scores))
    return {
        "AᵀA = I": (vectors.T @ vectors, np.eye(len(values))),
        "Σ = AΛAᵀ": (sigma, vectors * values @ vectors.T),
        "Var(Yⱼ) = λⱼ": (np.diag(of_scores), values),
        "Cov(Yᵢ, Yⱼ) = 0": (of_scores - np.diag(np.diag(of_scores)), 0 * of_scores),
        "∑λⱼ = tr Σ": (np.array([values.sum()]), np.array([np.trace(sigma)])),
        "Cov(Xₖ, Yⱼ) = λⱼaₖⱼ": (between, vectors * values),
        "Corr(Xₖ, Yⱼ) = aₖⱼ√λⱼ/σₖ": (
            between / deviations / spreads,
            vectors * np.sqrt(values) / deviations,
        ),
        _("loadings = a√λ"): (analysis.loadings.to_numpy(), between / spreads),
    }


def build(analysis: Analysis, _entered: str) -> Parts:
    small, note = corner(analysis, MOST_VARIABLES, components=MOST_VARIABLES, convention="r")
    sides, p = identities(small), len(small.variables)
    checked = pd.DataFrame(
        [
            (left.flat[0], right.flat[0], np.abs(left - right).max())
            for left, right in sides.values()
        ],
        list(sides),
        [_("Left side, first entry"), _("Right side, first entry"), _("Largest difference")],
    )
    before, after = (
        np.corrcoef(small.z.values.T),
        np.atleast_2d(np.corrcoef(small.score_matrix.T)).round(12) + 0,
    )
    return {
        "corner": note,
        "checked": Sheet(checked, spec=".5g"),
        "before": heatmap(before, small.variables, small.variables, _("Correlation"), 1, 340),
        "after": heatmap(after, small.names, small.names, _("Correlation"), 1, 340),
        "p": p,
        "total": float(small.fit.eigenvalues.sum()),
        "name": small.variables[0],
        "entry": small.fit.vectors[0, 0],
        "lambda_1": small.fit.eigenvalues[0],
        "sigma": float(np.sqrt(small.z.variances[0])),
        "correlation": small.correlation_matrix([0])[0, 0],
    }
