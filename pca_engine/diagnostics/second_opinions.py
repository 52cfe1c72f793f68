"""Outlier tests that don't rest on T² and Q: local density, and one variable at a time."""

import numpy as np

from pca_engine.language import N_
from pca_engine.problems import UserError
from pca_engine.progress import report

LOF_NEIGHBOURS = 20
LOF_COMPONENTS = 10
ROSNER_MOST = 10
ROSNER_ALPHA = 0.05
_QUERY_ROWS = 10_000
_TESTED_CELLS = 2_000_000


def local_outlier_factor(scores: np.ndarray) -> np.ndarray:
    """About 1 for a row as crowded as its neighbours (Breunig and others, 2000)."""
    from scipy.spatial import KDTree

    # Repeated rows would have infinite density, so each place counts once.
    order = np.lexsort(scores.T)
    fresh = np.r_[True, np.any(np.diff(scores[order], axis=0) != 0, axis=1)]
    points, place = scores[order[fresh]], np.empty(len(scores), int)
    place[order] = np.cumsum(fresh) - 1
    if len(points) < 4:
        raise UserError("The local outlier factor needs at least four different rows.")
    count = min(LOF_NEIGHBOURS, len(points) // 2)
    tree = KDTree(points, leafsize=32, balanced_tree=False)
    apart, index = np.empty((len(points), count)), np.empty((len(points), count), np.int32)
    for start in range(0, len(points), _QUERY_ROWS):
        report(N_("Finding neighbours"), start / len(points))
        rows = tree.indices[start : start + _QUERY_ROWS]
        found = tree.query(points[rows], count + 1, workers=2)
        apart[rows], index[rows] = found[0][:, 1:], found[1][:, 1:]
    density = 1 / np.maximum(apart, apart[:, -1][index]).mean(axis=1)
    return (density[index].mean(axis=1) / density)[place]


def unusual_cells(values: np.ndarray) -> list[tuple[int, int, float, float]]:
    found, step = [], max(_TESTED_CELLS // len(values), 1)
    for first in range(0, values.shape[1], step):
        report(N_("Testing each variable"), first / values.shape[1])
        for row, at, statistic, critical in _rosner(values[:, first : first + step]):
            found.append((row, first + at, statistic, critical))
    return found


def _rosner(values: np.ndarray) -> list[tuple[int, int, float, float]]:
    """Generalised ESD test of each column: (row, column, statistic, critical value) per outlier.

    Its first step is Grubbs's test.
    """
    from scipy.special import stdtrit

    rows, columns = values.shape
    if rows < 7:
        raise UserError("Grubbs's and Rosner's tests need at least seven rows.")
    most, each = min(ROSNER_MOST, (rows - 1) // 4), np.arange(columns)
    by_column = np.ascontiguousarray(values.T)
    order = np.argpartition(by_column, [most, rows - most - 1], axis=1)
    ends = np.c_[order[:, :most], order[:, -most:]]
    middle = np.take_along_axis(by_column, order[:, most:-most], 1)
    centre = middle.mean(axis=1)
    squares = middle.var(axis=1) * middle.shape[1]
    extremes = np.take_along_axis(by_column, ends, 1) - centre[:, None]
    alive = np.ones(extremes.shape, bool)
    removed, statistics = np.empty((most, columns), int), np.empty((most, columns))
    for step in range(most):
        mean = (extremes * alive).sum(axis=1) / (rows - step)
        away = np.abs(extremes - mean[:, None]) * alive
        total = squares + middle.shape[1] * mean**2 + np.sum(away**2, axis=1)
        worst = away.argmax(axis=1)
        statistics[step] = away[each, worst] / np.sqrt(
            np.maximum(total, 1e-300) / (rows - step - 1)
        )
        removed[step], alive[each, worst] = ends[each, worst], False
    left = rows - np.arange(most)
    t = stdtrit(left - 2, 1 - ROSNER_ALPHA / (2 * left))
    critical = (left - 1) * t / np.sqrt((left - 2 + t**2) * left)
    outlying = np.logical_or.accumulate((statistics > critical[:, None])[::-1])[::-1]
    return [
        (int(removed[step, at]), int(at), float(statistics[step, at]), float(critical[step]))
        for at, step in zip(*np.nonzero(outlying.T), strict=True)
    ]
