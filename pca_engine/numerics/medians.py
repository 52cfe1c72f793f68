"""The median, and the spread about it."""

import numpy as np

MAD_TO_DEVIATION = 1.4826


def median(values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Of each column. Whole weights give the median of the repeated rows."""
    if weights is None:
        return np.median(np.ascontiguousarray(values.T), axis=-1)
    order = np.argsort(values, axis=0)
    reached, half = np.cumsum(weights[order], axis=0), weights.sum() / 2
    middle = np.array([np.argmax(reached >= half, axis=0), np.argmax(reached > half, axis=0)])
    return np.take_along_axis(values, np.take_along_axis(order, middle, 0), 0).mean(axis=0)


def median_and_mad(
    values: np.ndarray, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The MAD is scaled, as R's is, to estimate a normal deviation."""
    centre = median(values, weights)
    return centre, MAD_TO_DEVIATION * median(np.abs(values - centre), weights)
