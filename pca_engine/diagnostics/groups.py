"""Groups of rows on the map: how they relate to components, their outlines, and clusters."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_engine.numerics.scaled import Scaled, moments
from pca_engine.problems import UserError

Outline = Literal["none", "spread", "mean", "hull"]
Clustering = Literal["kmeans", "ward"]
FEWEST_FOR_OUTLINE = 3
MOST_WARD_ROWS = 4_000


@dataclass(frozen=True)
class Separation:
    present: np.ndarray  # the codes that have rows
    v_tests: np.ndarray  # present levels × components
    eta2: np.ndarray


def separation(scores: np.ndarray, codes: np.ndarray, weights: np.ndarray | None) -> Separation:
    """η² is the share of variance between groups; a v-test is a group mean's z-score."""
    known = codes >= 0
    scores, codes = scores[known], codes[known]
    weights = np.ones(len(codes)) if weights is None else weights[known]
    mean, squares = moments(scores, weights)
    sizes, total = np.bincount(codes, weights), weights.sum()
    present = np.flatnonzero(sizes)
    sums = np.column_stack([np.bincount(codes, weights * column) for column in scores.T])
    size = sizes[present, None]
    shift, squares = sums[present] / size - mean, np.maximum(squares, 1e-300)
    error = np.sqrt(squares / total / size * (total - size) / (total - 1))
    return Separation(present, shift / error, np.sum(size * shift**2, axis=0) / squares)


def correlations(scores: np.ndarray, values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Of one column with each score, over the rows that have a value."""
    known = ~np.isnan(values)
    if known.sum() < 3 or np.ptp(values[known]) == 0:
        return np.full(scores.shape[1], np.nan)
    own = None if weights is None else weights[known]
    z = Scaled.of(np.c_[values[known], scores[known]], True, own)
    return z.covariance_with(z.rows()[:, :1])[1:, 0]


def outline(points: np.ndarray, kind: Outline, weights: np.ndarray | None) -> np.ndarray | None:
    """A closed curve: a hull, or a 95% ellipse of the points or of their mean."""
    from scipy.spatial import ConvexHull, QhullError
    from scipy.special import fdtri

    if len(points) < FEWEST_FOR_OUTLINE:
        return None
    if kind == "hull":
        try:
            corners = ConvexHull(points).vertices
        except QhullError:
            return None
        return points[np.r_[corners, corners[0]]]
    z = Scaled.of(points, weights=weights)
    n = max(z.count, FEWEST_FOR_OUTLINE)
    variances, axes = np.linalg.eigh(z.covariance() if z.divisor > 0 else np.cov(points.T))
    mean_region = 2 * (n - 1) / (n * (n - 2)) * fdtri(2, n - 2, 0.95)
    squared = mean_region if kind == "mean" else -2 * np.log(0.05)
    angle = np.linspace(0, 2 * np.pi, 73)
    circle = np.c_[np.cos(angle), np.sin(angle)]
    return z.center + circle * np.sqrt(squared * np.maximum(variances, 0)) @ axes.T


def effect_sizes(z: Scaled, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cohen's d of the chosen rows against the rest, and the two means, for each variable."""
    weights = np.ones(z.shape[0]) if z.weights is None else z.weights
    inside, outside = float(weights[chosen].sum()), float(z.count - weights[chosen].sum())
    if not 0 < len(chosen) < z.shape[0] or z.count < 3:
        raise UserError("Select some rows, but not all, to see what sets them apart.")
    shift = weights[chosen] @ z.rows(chosen) / inside
    other = -shift * inside / outside
    total = z.variances * z.divisor
    within = np.maximum(total - inside * shift**2 - outside * other**2, 1e-12 * total)
    effect = (shift - other) / np.sqrt(within / (z.count - 2))
    return effect, z.center + shift * z.scale, z.center + other * z.scale


def clusters(scores: np.ndarray, count: int, method: Clustering) -> np.ndarray:
    """Codes from 0, the largest cluster first."""
    from scipy.cluster import hierarchy, vq

    sample = scores[np.random.default_rng(0).permutation(len(scores))[:MOST_WARD_ROWS]]
    if len(np.unique(sample, axis=0)) < count:
        raise UserError("There are fewer different rows than {count} clusters.", count=count)
    if method == "ward":
        sample = scores if len(scores) <= MOST_WARD_ROWS else sample
        codes = hierarchy.fcluster(hierarchy.ward(sample), count, "maxclust") - 1
        if sample is not scores:
            centres = np.array([sample[codes == code].mean(axis=0) for code in np.unique(codes)])
            codes = vq.vq(scores, centres)[0]
    else:
        unit = sample.std()  # SciPy's stopping rule is absolute
        start = vq.kmeans(sample / unit, count, iter=10, rng=0)[0]
        codes = vq.vq(scores / unit, vq.kmeans(scores / unit, start, thresh=1e-4)[0])[0]
    return np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes]
