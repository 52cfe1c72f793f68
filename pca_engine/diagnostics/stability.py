"""How far eigenvalues and loadings would move with another sample."""

from dataclasses import dataclass

import numpy as np

from pca_engine.language import N_
from pca_engine.methods.fit import Fit
from pca_engine.numerics.scaled import Scaled
from pca_engine.problems import UserError
from pca_engine.progress import report

RESAMPLES = 200
MOST_COMPONENTS = 10
MOST_DIMENSIONS = 100
MOST_BATCHES = 500


@dataclass(frozen=True)
class Intervals:
    """The 2.5% and 97.5% points, along the first axis."""

    eigenvalues: np.ndarray
    loadings: np.ndarray


def too_close(eigenvalues: np.ndarray, rows: float, kept: int) -> list[int]:
    """Components whose gap to the next is within two standard errors (each is λ·√(2/n))."""
    upper, lower = eigenvalues[:-1][:kept], eigenvalues[1:][:kept]
    return np.flatnonzero(upper - lower < 2 * np.sqrt(2 / rows) * np.hypot(upper, lower)).tolist()


def bootstrap(z: Scaled, fit: Fit, kept: int, standardised: bool) -> Intervals:
    """Resamples rows; on a tall table, random batches of rows, whose sums are taken once.

    A wide table is resampled in the space of its leading components, with its scaling fixed.
    """
    from scipy.optimize import linear_sum_assignment

    rows, variables = z.shape
    if rows < 8:
        raise UserError("The bootstrap needs at least eight rows.")
    kept, random = min(kept, MOST_COMPONENTS), np.random.default_rng(0)
    reduced = variables > MOST_DIMENSIONS
    basis = fit.vectors[:, :MOST_DIMENSIONS] if reduced else np.eye(variables)
    batches = np.array_split(random.permutation(rows), min(rows, MOST_BATCHES))
    moments = []
    for batch in batches:
        block = np.c_[np.ones(len(batch)), z.rows(batch) @ basis]
        moments.append(block.T @ (block if z.weights is None else block * z.weights[batch, None]))
    draws = random.multinomial(len(batches), np.full(len(batches), 1 / len(batches)), RESAMPLES)
    target = basis.T @ fit.vectors[:, :kept]
    values, loadings = np.empty((RESAMPLES, kept)), np.empty((RESAMPLES, basis.shape[1], kept))
    for run, total in enumerate(np.tensordot(draws.astype(float), np.array(moments), 1)):
        report(N_("Resampling"), run / RESAMPLES)
        mean = total[0, 1:] / total[0, 0]
        covariance = (total[1:, 1:] / total[0, 0] - np.outer(mean, mean)) * z.count / z.divisor
        if standardised and not reduced:
            rescale = np.sqrt(z.variances / np.maximum(covariance.diagonal(), 1e-12))
            covariance *= np.outer(rescale, rescale)
        found, vectors = np.linalg.eigh(covariance)
        agreement = target.T @ vectors
        own, match = linear_sum_assignment(-np.abs(agreement))
        values[run] = found[::-1][:kept]
        lengths = np.sqrt(np.maximum(found[match], 0))
        loadings[run] = vectors[:, match] * np.sign(agreement[own, match]) * lengths
    ends = [int(0.025 * RESAMPLES), int(0.975 * RESAMPLES) - 1]
    bounds = [np.sort(basis @ loadings[:, :, at].T, axis=1)[:, ends].T for at in range(kept)]
    return Intervals(np.sort(values, axis=0)[ends], np.stack(bounds, axis=2))
