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
    varying = z.variances[z.variances > 0]
    similar = bool(varying.max() <= SIMILAR_VARIANCES * varying.min())
    large = len(product) >= LARGE and leading < len(product) // 4
    if large and (found := _by_tridiagonal(z, root, product, leading, similar)):
        values, vectors = found[0][:most], found[1]
    else:
        values, vectors = np.linalg.eigh(product)
        values, vectors = values[::-1][:most], vectors[:, ::-1]
        if values[-1] < SAFE_RATIO * values[0]:
            if not similar:
                return _by_jacobi(z)
            values, vectors = _refined(z, root, values, vectors)
    vectors = vectors[:, : len(values)]
    if root is not None:
        vectors = root.T @ vectors
        vectors /= np.linalg.norm(vectors, axis=0)
    return values, oriented(vectors)


def _by_tridiagonal(
    z: Scaled, root: np.ndarray | None, product: np.ndarray, leading: int, similar: bool
) -> Eigenpairs | None:
    """All eigenvalues but few eigenvectors. None where too many are small for that to pay."""
    from scipy.linalg import eigh_tridiagonal, eigvalsh_tridiagonal, lapack

    size = len(product)
    packed, diagonal, beside, tau, _ = lapack.dsytrd(product.T, lower=1, lwork=64 * size)
    values = eigvalsh_tridiagonal(diagonal, beside, lapack_driver="sterf")[::-1]

    def eigenvectors(first: int, last: int) -> np.ndarray:
        found = eigh_tridiagonal(diagonal, beside, select="i", select_range=(first, last))[1]
        found[1:] = lapack.dormqr("L", "N", packed[1:, :-1], tau, found[1:], 64 * size)[0]
        return found[:, ::-1]

    if values[min(z.shape[0] - 1, size) - 1] < SAFE_RATIO * values[0]:
        # With this margin, the small subspace leans too little to pass for a component.
        small = int(np.sum(values < 30 * SAFE_RATIO * values[0]))
        if not similar or small > size // 4:
            return None
        basis, blocks = eigenvectors(0, small - 1), z.root_blocks() if root is None else [root.T]
        found = np.linalg.svdvals(_triangle(block @ basis for block in blocks)) ** 2 / z.divisor
        values = np.r_[values[:-small], found[found > values[0] * _tolerance(z) ** 2]]
    return values, eigenvectors(size - leading, size - 1)


def _refined(
    z: Scaled, root: np.ndarray | None, values: np.ndarray, vectors: np.ndarray
) -> Eigenpairs:
    """Finds the small eigenpairs again from the data, by an SVD within their own subspace."""
    safe = int(np.sum(values >= SAFE_RATIO * values[0]))
    large, small = vectors[:, :safe], vectors[:, safe:]
    blocks = z.root_blocks if root is None else lambda: [root.T]
    # The subspace leans towards the large components by about ε·λ₁/λ; a regression removes that.
    lean = large.T @ sum(block.T @ (block @ small) for block in blocks())
    small = small - large @ (lean / (values[:safe, None] * z.divisor))
    _, singular, turn = np.linalg.svd(_triangle(block @ small for block in blocks()))
    found = singular**2 / z.divisor
    kept = min(int(np.sum(found > values[0] * _tolerance(z) ** 2)), len(values) - safe)
    return np.r_[values[:safe], found[:kept]], np.c_[large, small @ turn[:kept].T]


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
