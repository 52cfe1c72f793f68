"""What every method returns: directions in the space of the prepared variables."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pca_engine.problems import Notice


@dataclass(frozen=True)
class Fit:
    """A prepared row z has the scores (z - offset) @ vectors."""

    eigenvalues: np.ndarray  # the variance that each component accounts for
    vectors: np.ndarray  # variables × components, of unit length; may hold only the leading ones
    total_variance: float  # what the eigenvalues are shares of
    offset: np.ndarray | float = 0.0  # the method's own centre, where that isn't the mean
    scores: np.ndarray | None = None  # only where the fitted rows' scores aren't that projection
    details: dict[str, Any] = field(default_factory=dict)  # what is particular to the method
    notices: tuple[Notice, ...] = ()
    seconds: float = 0.0

    def project(self, prepared: np.ndarray, kept: int) -> tuple[np.ndarray, np.ndarray]:
        """The scores of prepared rows on the kept components, and what those leave of each cell."""
        centred, vectors = prepared - self.offset, self.vectors[:, :kept]
        scores = centred @ vectors
        return scores, centred - scores @ vectors.T
