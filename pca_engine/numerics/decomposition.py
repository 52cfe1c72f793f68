"""Eigenvalues and eigenvectors of a covariance, by the fastest route that stays exact."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from pca_engine.numerics.scaled import Scaled
from pca_engine.numerics.signs import oriented

EPSILON = float(np.finfo(float).eps)
# A cross product holds an eigenvalue to about ε·λ₁, so one this far below λ₁ keeps 9 digits.
SAFE_RATIO = 1e-7
# Below this spread of column variances, the rank is the same standardised or not.
SIMILAR_VARIANCES = 1e4
LARGE = 1_200
LEADING = 256

Eigenpairs = tuple[np.ndarray, np.ndarray]


def decompose(z: Scaled, leading: int = LEADING) -> Eigenpairs:
    """Every non-null eigenvalue, largest first, and at least `leading` eigenvectors of them."""
    rows, columns = z.shape
    most = min(rows - 1, columns)
    root = np.vstack(list(z.root_blocks())) if rows <= columns else None
    product = z.covariance() if root is None else root @ root.T / z.divisor
    values, vectors = _symmetric(product, most, leading)
    if values[-1] < SAFE_RATIO * values[0]:
        varying = z.variances[z.variances > 0]
        if varying.max() > SIMILAR_VARIANCES * varying.min():
            return _by_jacobi(z)
        values, vectors = _refined(z, root, values, vectors)
    vectors = vectors[:, : len(values)]
    if root is not None:
        vectors = root.T @ vectors
        vectors /= np.linalg.norm(vectors, axis=0)
    return values, oriented(vectors)


def _symmetric(product: np.ndarray, most: int, leading: int) -> Eigenpairs:
    size = len(product)
    if size >= LARGE and leading < size // 4:
        from scipy.linalg import eigh_tridiagonal, eigvalsh_tridiagonal, lapack

        # All eigenvalues but few eigenvectors: reduce once, and skip most of the back-transform.
        packed, diagonal, beside, tau, _ = lapack.dsytrd(product.T, lower=1, lwork=64 * size)
        values = eigvalsh_tridiagonal(diagonal, beside, lapack_driver="sterf")[::-1][:most]
        if values[-1] >= SAFE_RATIO * values[0]:
            wanted = (size - leading, size - 1)
            vectors = eigh_tridiagonal(diagonal, beside, select="i", select_range=wanted)[1]
            vectors[1:] = lapack.dormqr("L", "N", packed[1:, :-1], tau, vectors[1:], 64 * size)[0]
            return values, vectors[:, ::-1]
    values, vectors = np.linalg.eigh(product)
    return values[::-1][:most], vectors[:, ::-1]


def _refined(
    z: Scaled, root: np.ndarray | None, values: np.ndarray, vectors: np.ndarray
) -> Eigenpairs:
    """Finds the small eigenpairs again from the data, by an SVD within their own subspace."""
    safe = int(np.sum(values >= SAFE_RATIO * values[0]))
    large, small = vectors[:, :safe], vectors[:, safe:]
    blocks = z.root_blocks() if root is None else [root.T]
    # The subspace leans towards the large components by about ε·λ₁/λ; a regression removes that.
    pieces = [(block @ large, block @ small) for block in blocks]
    lean = sum(a.T @ b for a, b in pieces) / (values[:safe, None] * z.divisor)
    _, singular, turn = np.linalg.svd(_triangle(b - a @ lean for a, b in pieces))
    found = singular**2 / z.divisor
    kept = min(int(np.sum(found > values[0] * _tolerance(z) ** 2)), len(values) - safe)
    return np.r_[values[:safe], found[:kept]], np.c_[large, (small - large @ lean) @ turn[:kept].T]


def _tolerance(z: Scaled) -> float:
    """The singular value, relative to the first, at or below which a component is null."""
    return max(z.shape) * EPSILON


def _triangle(blocks: Iterable[np.ndarray]) -> np.ndarray:
    """R of the QR factorisation of the stacked blocks."""
    triangle: Any = None
    for block in blocks:
        triangle = np.linalg.qr(block if triangle is None else np.r_[triangle, block], mode="r")
    return triangle


def _by_jacobi(z: Scaled) -> Eigenpairs:
    """One-sided Jacobi SVD, which keeps small eigenvalues whatever the scales of the columns."""
    from scipy.linalg import lapack

    deviations = np.sqrt(np.where(z.variances > 0, z.variances, 1.0))
    standardised = replace(z, scale=z.scale * deviations, variances=z.variances / deviations**2)
    values, vectors = decompose(standardised, leading=min(z.shape))
    # These loadings have the covariance's own cross product, and no null column.
    factor = vectors * np.sqrt(values) * deviations[:, None]
    singular, left, _, work, _, _ = lapack.dgejsv(factor, joba=2, jobu=0, jobv=3, jobr=0, jobp=0)
    return (singular * work[0] / work[1]) ** 2, oriented(left)
