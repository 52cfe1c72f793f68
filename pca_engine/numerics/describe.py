"""Summary statistics of columns that may have gaps."""

import numpy as np

from pca_engine.numerics.scaled import row_blocks


def describe(values: np.ndarray) -> dict[str, np.ndarray]:
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    first = values[0] if len(values) else low
    origin = np.nan_to_num(np.where(np.isnan(first), low, first))  # keeps a large offset exact
    gaps, sums, squares = np.zeros((3, values.shape[1]))
    with np.errstate(all="ignore"):
        for rows in row_blocks(*values.shape):
            block = values[rows] - origin
            if (missing := np.isnan(block)).any():
                gaps += missing.sum(axis=0)
                block[missing] = 0
            sums += np.ones(len(block)) @ block
            squares += np.einsum("ij,ij->j", block, block)
        count = len(values) - gaps
        deviation = np.sqrt(np.maximum(squares - sums**2 / count, 0) / (count - 1))
        mean = origin + sums / count
    return {"gaps": gaps.astype(int), "mean": mean, "deviation": deviation, "min": low, "max": high}
