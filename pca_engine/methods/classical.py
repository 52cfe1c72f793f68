"""Classical PCA: the eigenvectors of the covariance of the prepared matrix."""

from pca_engine.methods.fit import Fit
from pca_engine.numerics.decomposition import LEADING, decompose
from pca_engine.numerics.scaled import Scaled


def classical(z: Scaled, leading: int = LEADING) -> Fit:
    return Fit(*decompose(z, leading), total_variance=float(z.variances.sum()))
