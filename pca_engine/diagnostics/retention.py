"""How many components to keep: five rules and one recommendation."""

from dataclasses import dataclass, replace

import numpy as np

from pca_engine.methods.fit import Fit
from pca_engine.numerics.decomposition import decompose
from pca_engine.numerics.noise import Parallel, parallel_analysis
from pca_engine.numerics.scaled import Scaled
from pca_engine.problems import Message

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Rule:
    name: Message
    components: int | None  # None where the rule doesn't apply
    reason: Message


def above_noise(z: Scaled, fit: Fit, gaps: np.ndarray | None) -> Parallel:
    """Imputing by a low-rank model invents structure, so the test sees only observed values."""
    if gaps is None:
        return parallel_analysis(z, fit.eigenvalues, None)
    observed = np.where(gaps, np.nan, z.values)
    np.copyto(observed, np.nanmean(observed, axis=0), where=gaps)
    plain = Scaled.of(observed, True, z.weights)
    plain = replace(plain, scale=plain.scale / np.sqrt(z.variances), variances=z.variances)
    return parallel_analysis(plain, decompose(plain)[0][: len(fit.eigenvalues)], gaps)


def cumulative(fit: Fit, threshold: float) -> int:
    reached = np.cumsum(fit.eigenvalues) / fit.total_variance >= threshold - _ROUNDING
    return int(np.argmax(reached)) + 1 if reached.any() else len(reached)


def broken_stick(pieces: int) -> np.ndarray:
    """The expected shares of a stick broken at random, longest first."""
    return np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces


def elbow(eigenvalues: np.ndarray) -> int | None:
    """The components before the point that lies farthest below the scree's chord."""
    if len(eigenvalues) < 3:
        return None
    below = np.linspace(eigenvalues[0], eigenvalues[-1], len(eigenvalues)) - eigenvalues
    return int(np.argmax(below)) if below.max() > _ROUNDING * eigenvalues[0] else None


def rules(
    fit: Fit, variables: int, standardised: bool, threshold: float, parallel: Parallel
) -> dict[str, Rule]:
    shares = fit.eigenvalues / fit.total_variance
    stick = broken_stick(len(shares))
    bend = elbow(fit.eigenvalues)
    return {
        "parallel": Rule(
            Message("Parallel analysis"),
            parallel.count,
            Message("Larger than in 95% of tables of unrelated variables of this size."),
        ),
        "kaiser": Rule(
            Message("Kaiser's rule"),
            int(np.sum(shares * variables > 1 + _ROUNDING)) if standardised else None,
            Message("Explains more than one standardised variable does.")
            if standardised
            else Message("Applies only to standardised variables, whose variances are equal."),
        ),
        "cumulative": Rule(
            Message("Cumulative {threshold:.0%}", threshold=threshold),
            cumulative(fit, threshold),
            Message("The fewest components that reach this share of the variance."),
        ),
        "elbow": Rule(
            Message("Elbow"),
            bend,
            Message("The components before the sharpest bend of the scree plot.")
            if bend
            else Message("The scree plot has no bend."),
        ),
        "broken_stick": Rule(
            Message("Broken stick"),
            int(np.argmin(np.r_[shares > stick, False])),
            Message("Larger than the pieces of a stick broken at random."),
        ),
    }


def recommendation(parallel: Parallel) -> Message:
    if parallel.count == 0:
        return Message(
            "No component stands above noise: unrelated variables give eigenvalues this large. "
            "The plots are still drawn, but read no structure into them."
        )
    if parallel.count == 1:
        return Message(
            "One component stands above noise, by parallel analysis. A second helps to draw a map."
        )
    return Message(
        "Keep {count} components: by parallel analysis, that many stand above what unrelated "
        "variables would give.",
        count=parallel.count,
    )
