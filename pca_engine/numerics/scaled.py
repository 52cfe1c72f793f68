"""The prepared matrix Z = (X - center) / scale, which is only ever built a block at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

BLOCK_CELLS = 250_000
FEWEST_BLOCK_ROWS = 1_024


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Small enough for the processor's cache, yet tall enough for fast matrix products."""
    step = max(BLOCK_CELLS // max(columns, 1), FEWEST_BLOCK_ROWS)
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def moments(values: np.ndarray, weights: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Each column's weighted mean and sum of squares about it, exact under a large offset."""
    total = len(values) if weights is None else weights.sum()
    rough = (np.ones(len(values)) if weights is None else weights) @ values / total
    excess, squares = np.zeros((2, values.shape[1]))
    for rows in row_blocks(*values.shape):
        block = values[rows] - rough
        weighted = block if weights is None else block * weights[rows, None]
        excess += np.ones(len(block)) @ weighted
        squares += np.einsum("ij,ij->j", weighted, block)
    return rough + excess / total, np.maximum(squares - excess**2 / total, 0)


@dataclass(frozen=True)
class Scaled:
    """The covariance of Z is ZᵀWZ / divisor. Weights count as repeats of a row."""

    values: np.ndarray
    center: np.ndarray
    scale: np.ndarray
    variances: np.ndarray  # of the columns of Z
    divisor: float
    weights: np.ndarray | None = None

    @classmethod
    def of(
        cls, values: np.ndarray, standardise: bool = False, weights: np.ndarray | None = None
    ) -> Scaled:
        """Centred, and standardised if asked, with R's divisor of n - 1."""
        center, squares = moments(values, weights)
        divisor = float(len(values) if weights is None else weights.sum()) - 1
        variances = squares / divisor
        scale = np.sqrt(np.where(standardise & (variances > 0), variances, 1.0))
        return cls(values, center, scale, variances / scale**2, divisor, weights)

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape[0], self.values.shape[1]

    @property
    def count(self) -> float:
        """The number of observations: rows, or the sum of their weights."""
        return float(len(self.values) if self.weights is None else self.weights.sum())

    def apply(self, values: np.ndarray) -> np.ndarray:
        block = values - self.center
        block /= self.scale
        return block

    def rows(self, index: Any = slice(None)) -> np.ndarray:
        return self.apply(self.values[index])

    def blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        return ((rows, self.rows(rows)) for rows in row_blocks(*self.shape))

    def root_blocks(self) -> Iterator[np.ndarray]:
        """Blocks of √W·Z, whose cross product is the covariance times the divisor."""
        for rows, block in self.blocks():
            yield block if self.weights is None else block * np.sqrt(self.weights[rows, None])

    def times(self, matrix: np.ndarray) -> np.ndarray:
        product = np.empty((self.shape[0], matrix.shape[1]))
        scaled = matrix / self.scale[:, None]
        for rows in row_blocks(*self.shape):
            np.matmul(self.values[rows] - self.center, scaled, out=product[rows])
        return product

    def covariance(self) -> np.ndarray:
        total = np.zeros((self.shape[1],) * 2)
        for block in self.root_blocks():
            total += block.T @ block
        total /= self.divisor
        return total

    def covariance_with(self, centred: np.ndarray) -> np.ndarray:
        """Covariances of the columns of Z with the columns of `centred`."""
        weighted = centred if self.weights is None else centred * self.weights[:, None]
        total = np.zeros((self.shape[1], centred.shape[1]))
        for rows, block in self.blocks():
            total += block.T @ weighted[rows]
        return total / self.divisor
