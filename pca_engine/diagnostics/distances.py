"""How far each row is within the model (T²) and from it (Q)."""

from dataclasses import dataclass

import numpy as np

from pca_engine.methods.fit import Fit
from pca_engine.numerics import control_limits
from pca_engine.numerics.scaled import Scaled
from pca_engine.problems import Message


@dataclass(frozen=True)
class Limits:
    t2: float | None
    q: float | None  # None when every component is kept


@dataclass(frozen=True)
class Distances:
    t2: np.ndarray
    q: np.ndarray
    limits: Limits

    @property
    def excess(self) -> np.ndarray:
        """The larger of the two distances, as a multiple of its limit."""
        return np.maximum(self.t2 / (self.limits.t2 or np.inf), self.q / (self.limits.q or np.inf))

    @property
    def beyond(self) -> np.ndarray:
        return self.excess > 1

    def worst(self, most: int) -> np.ndarray:
        """Positions of the rows beyond a limit, the farthest first."""
        excess = self.excess
        beyond = np.flatnonzero(excess > 1)
        return beyond[np.argsort(-excess[beyond], kind="stable")[:most]]

    @property
    def expected(self) -> float:
        """How many clean rows would be beyond a limit by chance."""
        tests = (self.limits.t2 is not None) + (self.limits.q is not None)
        return len(self.t2) * (1 - control_limits.LEVEL**tests)

    @property
    def verdict(self) -> Message:
        return Message(
            "Rows beyond a 97.5% limit: {found} of {rows}. About {expected:,.1f} would be by "
            "chance.",
            found=int(self.beyond.sum()),
            rows=len(self.t2),
            expected=self.expected,
        )


def t2_of(scores: np.ndarray, eigenvalues: np.ndarray) -> np.ndarray:
    return scores**2 @ (1 / eigenvalues[: scores.shape[1]])


def distances(z: Scaled, fit: Fit, kept: int, classical: bool) -> tuple[Distances, Limits]:
    """The distances of the fitted rows, and the limits that hold for new rows."""
    t2, q = np.empty((2, z.shape[0]))
    for rows, block in z.blocks():
        scores, residual = fit.project(block, kept)
        if fit.scores is not None:
            scores = fit.scores[rows, :kept]
            residual = block - fit.offset - scores @ fit.vectors[:, :kept].T
        t2[rows], q[rows] = (
            t2_of(scores, fit.eigenvalues),
            np.einsum("ij,ij->i", residual, residual),
        )
    complete = kept == len(fit.eigenvalues) and (classical or kept == z.shape[1])
    if complete and fit.scores is None:
        q[:] = 0
    if not classical:
        q_limit = None if complete else control_limits.robust_q_limit(q)
        limits = Limits(control_limits.chi2_point(kept), q_limit)
        return Distances(t2, q, limits), limits
    ratio = z.divisor / (z.count - 1)

    def limits_for(new: bool) -> Limits:
        t2_limit = control_limits.t2_limit(z.count, kept, new)
        q_limit = control_limits.q_limit(z.count, kept, fit.eigenvalues[kept:] * ratio, new)
        return Limits(t2_limit and t2_limit * ratio, q_limit)

    return Distances(t2, q, limits_for(new=False)), limits_for(new=True)


def causes(prepared_row: np.ndarray, fit: Fit, kept: int) -> tuple[np.ndarray, np.ndarray]:
    """Each variable's part of one row's T² and of its Q; each set of parts sums to the whole."""
    scores, residual = fit.project(prepared_row, kept)
    whitened = fit.vectors[:, :kept] @ (scores / np.sqrt(fit.eigenvalues[:kept]))
    return whitened**2, residual**2
