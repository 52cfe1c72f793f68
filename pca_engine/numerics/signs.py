"""The sign rule: the entry of largest magnitude is positive; among ties, the first."""

import numpy as np

TIE = 1e-9


def rule_signs(vectors: np.ndarray) -> np.ndarray:
    size = np.abs(vectors)
    first_largest = np.argmax(size >= size.max(axis=0) - TIE, axis=0)
    return np.where(vectors[first_largest, np.arange(vectors.shape[1])] < 0, -1.0, 1.0)


def oriented(vectors: np.ndarray) -> np.ndarray:
    return vectors * rule_signs(vectors)
