"""Parallel analysis: the eigenvalues that independent variables reach by chance."""

from dataclasses import dataclass

import numpy as np

from pca_engine.numerics.scaled import Scaled, row_blocks

SEED = 0
LEVEL = 0.95
TRACY_WIDOM_95 = 0.9793
MOST_SIMULATED = 128


@dataclass(frozen=True)
class Parallel:
    observed: np.ndarray
    limits: np.ndarray
    runs: int  # 0 where the limit is Tracy and Widom's

    @property
    def count(self) -> int:
        return int(np.argmin(np.r_[self.observed > self.limits, False]))


def parallel_analysis(z: Scaled, eigenvalues: np.ndarray, gaps: np.ndarray | None) -> Parallel:
    """`gaps` marks cells of `z` that hold their column's mean in place of a value."""
    weights = z.weights
    fractional = weights is not None and bool(np.any(weights % 1))
    rows = z.count**2 / float(weights @ weights) if weights is not None and fractional else z.count
    columns = z.shape[1]
    if columns > MOST_SIMULATED:
        edge = _edge(z.variances, (rows - 1) / (1 if gaps is None else _mean_inflation(gaps)))
        return Parallel(eigenvalues, np.full(len(eigenvalues), edge), 0)
    runs = 400 if columns <= 16 else 100
    null = _null_correlations(max(round(rows) - 1, 1), columns, runs)
    if gaps is not None:
        null *= np.sqrt(_inflation(gaps))
    null *= np.sqrt(np.outer(z.variances, z.variances))
    limits = np.sort(np.linalg.eigvalsh(null)[:, ::-1], axis=0)[int(LEVEL * runs)]
    return Parallel(eigenvalues, limits[: len(eigenvalues)], runs)


def _null_correlations(freedom: int, columns: int, runs: int) -> np.ndarray:
    """Bartlett's decomposition draws a Wishart matrix at a cost that ignores the rows."""
    random = np.random.default_rng(SEED)
    rank = min(freedom, columns)
    root = np.tril(random.standard_normal((runs, columns, rank)), -1)
    diagonal = np.arange(rank)
    root[:, diagonal, diagonal] = np.sqrt(random.chisquare(freedom - diagonal, (runs, rank)))
    root /= np.linalg.norm(root, axis=2, keepdims=True)
    return root @ root.transpose(0, 2, 1)


def _inflation(gaps: np.ndarray) -> np.ndarray:
    """How much more a chance correlation varies when two columns lack the same rows."""
    both = np.zeros((gaps.shape[1],) * 2)
    for rows in row_blocks(*gaps.shape):
        seen = (~gaps[rows]).astype(np.float32)
        both += seen.T @ seen
    inflation = len(gaps) * both / np.outer(both.diagonal(), both.diagonal())
    np.fill_diagonal(inflation, 1)
    return inflation


def _mean_inflation(gaps: np.ndarray) -> float:
    rows, columns = gaps.shape
    shares = 1 / (rows - gaps.sum(axis=0))
    pairs = sum(float(np.sum((~gaps[at] @ shares) ** 2)) for at in row_blocks(rows, columns))
    return rows * (pairs - float(shares.sum())) / (columns * (columns - 1))


def _edge(variances: np.ndarray, freedom: float) -> float:
    """The 95% point of the largest eigenvalue, with El Karoui's centring for unequal variances."""
    low, high = 0.0, 1 / float(variances.max())
    for _ in range(60):
        c = (low + high) / 2
        ratio = variances * c / (1 - variances * c)
        low, high = (c, high) if ratio @ ratio < freedom else (low, c)
    centre = (1 + ratio.sum() / freedom) / c
    spread = (1 + np.sum(ratio**3) / freedom) ** (1 / 3) / c
    return float(centre + TRACY_WIDOM_95 * spread / freedom ** (2 / 3))
