"""Whether the variables share enough to be summarised: KMO and Bartlett's test."""

from dataclasses import dataclass

import numpy as np

from pca_engine.numerics.scaled import Scaled
from pca_engine.problems import Message, UserError


@dataclass(frozen=True)
class Adequacy:
    kmo: float
    kmo_by_variable: np.ndarray
    chi2: float
    freedom: int
    p_value: float

    @property
    def verdict(self) -> Message:
        if self.kmo >= 0.8:
            return Message("good: the variables share much")
        if self.kmo >= 0.6:
            return Message("adequate")
        if self.kmo >= 0.5:
            return Message("weak: the variables share little")
        return Message("poor: components will summarise these variables badly")


def correlation_matrix(z: Scaled) -> np.ndarray:
    deviations = np.sqrt(z.variances)
    return z.covariance() / np.outer(deviations, deviations)


def adequacy(z: Scaled, rank: int) -> Adequacy:
    from scipy.special import chdtrc

    rows, variables = z.shape
    if rows <= variables:
        raise UserError(
            "KMO and Bartlett's test are undefined: they need more rows than variables."
        )
    singular = UserError(
        "KMO and Bartlett's test are undefined: some variables are exact combinations of others. "
        "Leave out sums, averages and duplicates."
    )
    if rank < variables:
        raise singular
    correlations = correlation_matrix(z)
    eigenvalues, vectors = np.linalg.eigh(correlations)
    if eigenvalues[0] < 1e-13 * eigenvalues[-1]:
        raise singular
    inverse = (vectors / eigenvalues) @ vectors.T
    shared = np.sum(correlations**2, axis=0) - 1
    partial = np.sum(inverse**2 / np.outer(inverse.diagonal(), inverse.diagonal()), axis=0) - 1
    if shared.sum() < 1e-12:
        raise UserError("KMO is undefined: the variables are exactly uncorrelated.")
    chi2 = float(-(z.count - 1 - (2 * variables + 5) / 6) * np.log(eigenvalues).sum())
    freedom = variables * (variables - 1) // 2
    kmo = float(shared.sum() / (shared.sum() + partial.sum()))
    each = shared / np.where(shared > 1e-12, shared + partial, np.nan)
    return Adequacy(kmo, each, chi2, freedom, float(chdtrc(freedom, chi2)))
