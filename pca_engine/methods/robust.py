"""PCA that outlying rows can't pull, after ROBPCA (Hubert, Rousseeuw and Vanden Branden, 2005)."""

from dataclasses import replace

import numpy as np

from pca_engine.language import N_
from pca_engine.methods.fit import Fit
from pca_engine.numerics.control_limits import LEVEL, chi2_point, robust_q_limit
from pca_engine.numerics.decomposition import decompose
from pca_engine.numerics.medians import median_and_mad
from pca_engine.numerics.scaled import Scaled, row_blocks
from pca_engine.problems import Notice, UserError
from pca_engine.progress import report

COVERAGE = 0.75
DIRECTIONS = 250
FEWEST_ROWS = 8
_GAUGE_ROWS = 4_000


def robust(z: Scaled, components: int) -> Fit:
    rows = z.shape[0]
    if rows < FEWEST_ROWS:
        raise UserError(
            "Robust PCA needs at least {fewest} rows to tell outliers from the rest. "
            "Use classical PCA.",
            fewest=FEWEST_ROWS,
        )
    core = _smallest(
        _outlyingness(z), min(max(int(COVERAGE * rows), (rows + components + 1) // 2), rows)
    )
    fit, near = _fit_of(z, core), np.ones(rows, bool)
    for step in range(2):
        report(N_("Fitting robust PCA"), (step + 1) / 3)
        if components < len(fit.eigenvalues):
            q = _projected(z, fit, components)[1]
            near = q <= robust_q_limit(q)
            fit = _fit_of(z, near)
    kept = min(components, len(fit.eigenvalues))
    regular = near & _central(_projected(z, fit, kept)[0], core)
    fit = _fit_of(z, regular)
    eigenvalues = fit.eigenvalues.copy()
    eigenvalues[:kept] *= _consistency(kept, LEVEL)
    notice = Notice(
        "Robust PCA gave no weight to {left} of {rows} rows, which lie far from the rest.",
        left=int(np.sum(~regular)),
        rows=rows,
    )
    total = float(eigenvalues.sum())
    details = {"regular": regular}
    return replace(
        fit, eigenvalues=eigenvalues, total_variance=total, details=details, notices=(notice,)
    )


def _smallest(values: np.ndarray, count: int) -> np.ndarray:
    chosen = np.zeros(len(values), bool)
    chosen[np.argpartition(values, count - 1)[:count]] = True
    return chosen


def _outlyingness(z: Scaled) -> np.ndarray:
    """Stahel and Donoho's: the largest robust z-score along lines through pairs of rows."""
    random, rows = np.random.default_rng(0), z.shape[0]
    ends = random.integers(rows, size=(2, DIRECTIONS))
    directions = (z.rows(ends[0]) - z.rows(ends[1])).T
    centre, spread = median_and_mad(z.rows(random.permutation(rows)[:_GAUGE_ROWS]) @ directions)
    spread = np.where(spread > 0, spread, np.inf)
    blocks = (z.rows(at) @ directions for at in row_blocks(rows, DIRECTIONS))
    return np.concatenate([np.abs((block - centre) / spread).max(axis=1) for block in blocks])


def _fit_of(z: Scaled, chosen: np.ndarray) -> Fit:
    part = Scaled.of(z.rows(chosen), weights=None if z.weights is None else z.weights[chosen])
    if not part.variances.any():
        raise UserError("Most rows are identical, so robust PCA has nothing to fit.")
    return Fit(*decompose(part), float(part.variances.sum()), offset=part.center)


def _projected(z: Scaled, fit: Fit, kept: int) -> tuple[np.ndarray, np.ndarray]:
    parts = [fit.project(block, kept) for _, block in z.blocks()]
    return np.vstack([p[0] for p in parts]), np.concatenate([np.sum(p[1] ** 2, 1) for p in parts])


def _consistency(dimensions: int, share: float) -> float:
    """By how much the covariance of the central share of a normal cloud falls short."""
    from scipy.special import chdtr

    return share / float(chdtr(dimensions + 2, chi2_point(dimensions, share)))


def _central(scores: np.ndarray, core: np.ndarray) -> np.ndarray:
    """Concentration steps towards the minimum covariance determinant, then reweighting."""

    def distances(chosen: np.ndarray) -> np.ndarray:
        centred = scores - scores[chosen].mean(axis=0)
        centred /= np.maximum(centred[chosen].std(axis=0), 1e-300)
        inverse = np.linalg.pinv(np.atleast_2d(np.cov(centred[chosen].T)))
        return np.einsum("ij,ij->i", centred @ inverse, centred)

    dimensions, limit = scores.shape[1], chi2_point(scores.shape[1])
    for _ in range(20):
        core, before = _smallest(distances(core), int(core.sum())), core
        if np.array_equal(core, before):
            break
    inside = distances(core) <= limit * _consistency(dimensions, float(core.mean()))
    return distances(inside) <= limit * _consistency(dimensions, LEVEL)
