"""The values of T² and Q that 2.5% of clean normal rows exceed."""

import numpy as np

from pca_engine.numerics.medians import median_and_mad

LEVEL = 0.975
NORMAL_POINT = 1.959963984540054


def chi2_point(freedom: float, level: float = LEVEL) -> float:
    from scipy.special import chdtri

    return float(chdtri(freedom, 1 - level))


def t2_limit(rows: float, kept: int, new: bool = False) -> float | None:
    """Beta for rows that were fitted, F for new ones; for eigenvalues with divisor n - 1."""
    from scipy.special import betaincinv, fdtri

    if new:
        scale = kept * (rows - 1) * (rows + 1) / (rows * (rows - kept))
        return float(scale * fdtri(kept, rows - kept, LEVEL))
    if rows - kept - 1 <= 0:
        return None
    return float((rows - 1) ** 2 / rows * betaincinv(kept / 2, (rows - kept - 1) / 2, LEVEL))


def q_limit(rows: float, kept: int, residual: np.ndarray, new: bool = False) -> float | None:
    """Matches three moments of Q, given the eigenvalues (divisor n - 1) that were not kept.

    A fitted row is a point on a sphere of n - 1 dimensions. For many rows these are the moments
    that Jackson and Mudholkar use; unlike theirs, they stay right on a wide table.
    """
    if not len(residual):
        return None
    m, unit = rows - 1, float(residual[0])
    mean = residual.sum() / unit / m
    centred, zeros = residual / unit - mean, max(m - len(residual), 0)
    variance = 2 * (np.sum(centred**2) + zeros * mean**2) / (m * (m + 2))
    third = 8 * (np.sum(centred**3) - zeros * mean**3) / (m * (m + 2) * (m + 4))
    skew = float(third / variance**1.5) or 1e-6
    point = 2 / skew * ((1 + skew * NORMAL_POINT / 6 - skew**2 / 36) ** 3 - 1)
    limit = unit * m * m / rows * (mean + point * np.sqrt(variance))
    return float(limit * (rows + 1 + kept) / (rows - 1 - kept) if new else limit)


def robust_q_limit(q: np.ndarray) -> float:
    """The cube root of Q is near normal; its median and MAD ignore the outliers."""
    centre, spread = median_and_mad(np.cbrt(q))
    return float((centre + NORMAL_POINT * spread) ** 3)
