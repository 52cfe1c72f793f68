"""Filling gaps: with the mean, or by regularised iterative PCA (Josse and Husson, 2012)."""

from dataclasses import dataclass

import numpy as np

from pca_engine.language import N_
from pca_engine.numerics.decomposition import decompose
from pca_engine.numerics.noise import parallel_analysis
from pca_engine.numerics.scaled import Scaled, row_blocks
from pca_engine.progress import report

MOST_CHOSEN_COMPONENTS = 10
MOST_ROUNDS = 200
TOLERANCE = 1e-4  # root mean square change of the filled cells, in deviations
_EXACT_UP_TO = 400


@dataclass(frozen=True)
class Imputer:
    """A standardised row z is modelled as z·V·diag(shrinkage)·Vᵀ. With no component: the mean."""

    mean: np.ndarray
    deviation: np.ndarray
    vectors: np.ndarray
    shrinkage: np.ndarray

    def fill(self, values: np.ndarray, gaps: np.ndarray) -> None:
        """In place. Solves for the values that the model would leave unchanged."""
        rank = len(self.shrinkage)
        outer = np.einsum("ja,jb->jab", self.vectors, self.vectors).reshape(len(self.mean), -1)
        for rows in row_blocks(len(values), max(values.shape[1], rank * rank)):
            block, missing = values[rows], gaps[rows]
            estimate = self.mean
            if rank:
                seen = np.where(missing, 0.0, (block - self.mean) / self.deviation) @ self.vectors
                system = np.diag(1 / self.shrinkage) - (missing @ outer).reshape(-1, rank, rank)
                scores = np.linalg.solve(system, seen[:, :, None])[:, :, 0]
                estimate = self.mean + scores @ self.vectors.T * self.deviation
            np.copyto(block, estimate, where=missing)


def fill_with_means(values: np.ndarray, gaps: np.ndarray, weights: np.ndarray | None) -> Imputer:
    values[gaps] = 0
    each = np.ones(len(values)) if weights is None else weights
    absent = sum(each[rows] @ gaps[rows] for rows in row_blocks(*gaps.shape))
    mean = each @ values / (each.sum() - absent)
    imputer = Imputer(mean, np.ones_like(mean), np.zeros((len(mean), 0)), np.zeros(0))
    imputer.fill(values, gaps)
    return imputer


def impute(
    values: np.ndarray, gaps: np.ndarray, weights: np.ndarray | None, rank: int | None
) -> tuple[Imputer, bool]:
    """Fills in place; also says whether it converged. By default, the rank is that above noise."""
    imputer = fill_with_means(values, gaps, weights)
    z = Scaled.of(values, True, weights)
    eigenvalues, vectors = decompose(z)
    if rank is None:
        rank = min(parallel_analysis(z, eigenvalues, gaps).count, MOST_CHOSEN_COMPONENTS)
    rank = min(rank, len(eigenvalues) - 1, vectors.shape[1] - 1)
    where = np.nonzero(gaps)
    for done in range(MOST_ROUNDS if rank > 0 else 0):
        imputer = _regularised(z, eigenvalues, vectors, rank)
        before = values[where]
        imputer.fill(values, gaps)
        change = np.sqrt(np.mean(((values[where] - before) / z.scale[where[1]]) ** 2))
        if change < TOLERANCE:
            return imputer, True
        report(N_("Filling the gaps"), max(done / MOST_ROUNDS, np.log(change) / np.log(TOLERANCE)))
        z = Scaled.of(values, True, weights)
        eigenvalues, vectors = _leading(z, vectors[:, : rank + 10])
    return imputer, rank <= 0


def _regularised(z: Scaled, eigenvalues: np.ndarray, vectors: np.ndarray, rank: int) -> Imputer:
    n, p = z.count, z.shape[1]
    rest = z.variances.sum() - eigenvalues[:rank].sum()
    noise = n * p / min(p, n - 1) * rest / ((n - 1 - rank) * (p - rank))
    noise = min(noise, eigenvalues[min(rank, len(eigenvalues) - 1)])
    shrinkage = np.clip(1 - noise / eigenvalues[:rank], 1e-12, 1 - 1e-9)
    return Imputer(z.center, z.scale, vectors[:, :rank].copy(), shrinkage)


def _leading(z: Scaled, previous: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """On a large table, one subspace step a round converges together with the filled values."""
    if min(z.shape) <= _EXACT_UP_TO:
        return decompose(z)
    basis = np.linalg.qr(z.covariance_with(z.times(previous)))[0]
    eigenvalues, turn = decompose(Scaled.of(z.times(basis), weights=z.weights))
    return eigenvalues, basis @ turn
