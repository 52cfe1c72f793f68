"""Sparse PCA by block soft thresholding, with Zou, Hastie and Tibshirani's adjusted variance."""

import numpy as np

from pca_engine.methods.fit import Fit
from pca_engine.numerics.scaled import Scaled
from pca_engine.numerics.signs import oriented
from pca_engine.problems import Notice


def sparse(z: Scaled, classical: Fit, components: int, sparsity: float) -> Fit:
    """A loading below `sparsity` times its component's largest becomes exactly zero."""
    factor = classical.vectors * np.sqrt(classical.eigenvalues[: classical.vectors.shape[1]])
    turn = np.eye(factor.shape[1], components)
    # Distinct weights keep the components from turning freely when the penalty is small.
    priority = 1 / np.arange(1, components + 1)
    for _ in range(500):
        loadings = factor @ turn
        cut = sparsity * np.abs(loadings).max(axis=0)
        vectors = loadings - np.clip(loadings, -cut, cut)
        left, _, right = np.linalg.svd(factor.T @ vectors * priority, full_matrices=False)
        turn, before = left @ right, turn
        if np.abs(turn - before).max() < 1e-8:
            break
    vectors = oriented(vectors / np.linalg.norm(vectors, axis=0)) + 0.0
    order, variances = _adjusted(vectors.T @ z.covariance_with(z.times(vectors)))
    notice = Notice(
        "Sparse PCA set {share:.0%} of the weights to zero. Each component is credited only with "
        "variance that the earlier ones don't explain.",
        share=float(np.mean(vectors == 0)),
    )
    return Fit(variances, vectors[:, order], classical.total_variance, notices=(notice,))


def _adjusted(covariance: np.ndarray) -> tuple[list[int], np.ndarray]:
    """Takes the component with the most variance left, regresses it out, and repeats."""
    order, variances = [], []
    floor = 1e-12 * covariance.diagonal().max()
    while (left := covariance.diagonal().max()) > floor:
        best = int(covariance.diagonal().argmax())
        order.append(best)
        variances.append(left)
        covariance = covariance - np.outer(covariance[best], covariance[best]) / left
    return order, np.array(variances)
