"""The neighbour graph that t-SNE, UMAP and the scoreboard share."""

from dataclasses import dataclass

import numpy as np

from pca_engine.language import N_
from pca_engine.progress import report
from pca_engine.settings import Metric

EXACT_UP_TO = 20_000
TREE_UP_TO_COLUMNS = 8
_BLOCK_CELLS = 4_000_000


@dataclass(frozen=True)
class Graph:
    """Each row's nearest other rows, nearest first."""

    indices: np.ndarray
    distances: np.ndarray
    exact: bool
    seconds: float = 0.0


def for_metric(matrix: np.ndarray, metric: Metric) -> np.ndarray:
    """In place. Between unit rows, the Euclidean order is that of cosine or correlation."""
    if metric == "correlation":
        matrix -= matrix.mean(axis=1, keepdims=True)
    if metric in ("cosine", "correlation"):
        matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-30)
    return matrix


def in_metric(distances: np.ndarray, metric: Metric) -> np.ndarray:
    return distances**2 / 2 if metric in ("cosine", "correlation") else distances


def nearest(
    matrix: np.ndarray, queries: np.ndarray, count: int, metric: Metric
) -> tuple[np.ndarray, np.ndarray]:
    """Exact: indices and distances of the rows of `matrix` nearest to each query."""
    if matrix.shape[1] <= TREE_UP_TO_COLUMNS:
        from scipy.spatial import KDTree

        apart, index = KDTree(matrix).query(
            queries, count, p=1 if metric == "manhattan" else 2, workers=2
        )
        return index.astype(np.int32), apart.astype(np.float32)
    index, apart = np.empty((len(queries), count), np.int32), np.empty((len(queries), count), "f")
    lengths = np.einsum("ij,ij->i", matrix, matrix)
    step = max(_BLOCK_CELLS // len(matrix), 64)
    for start in range(0, len(queries), step):
        report(N_("Finding neighbours"), start / len(queries))
        block = queries[start : start + step]
        if metric == "manhattan":
            from scipy.spatial.distance import cdist

            keys = cdist(block, matrix, "cityblock")
        else:
            keys = (-2 * block) @ matrix.T
            keys += lengths
        best = np.argpartition(keys, count - 1, axis=1)[:, :count]
        found = np.take_along_axis(keys, best, 1)
        if metric != "manhattan":
            found = np.sqrt(np.maximum(found + np.einsum("ij,ij->i", block, block)[:, None], 0))
        order = np.argsort(found, axis=1, kind="stable")
        index[start : start + step] = np.take_along_axis(best, order, 1)
        apart[start : start + step] = np.take_along_axis(found, order, 1)
    return index, apart


def neighbour_graph(matrix: np.ndarray, count: int, metric: Metric) -> Graph:
    rows, columns = matrix.shape
    most = EXACT_UP_TO // 5 if metric == "manhattan" else EXACT_UP_TO
    exact = rows <= most or columns <= TREE_UP_TO_COLUMNS
    if exact:
        index, apart = nearest(matrix, matrix, count + 1, metric)
    else:
        index, apart = _by_descent(matrix, count + 1, metric)
    # Among repeated rows, a row need not be its own first neighbour.
    order = np.argsort(index == np.arange(rows)[:, None], axis=1, kind="stable")[:, :count]
    apart = in_metric(np.take_along_axis(apart, order, 1), metric)
    return Graph(np.take_along_axis(index, order, 1), apart, exact)


def _by_descent(matrix: np.ndarray, count: int, metric: Metric) -> tuple[np.ndarray, np.ndarray]:
    report(N_("Finding neighbours"), 0.1)
    kind = "manhattan" if metric == "manhattan" else "euclidean"
    options = {"n_neighbors": count, "random_state": 0, "max_candidates": 20, "delta": 0.01}
    from pynndescent import NNDescent

    return NNDescent(matrix, metric=kind, **options).neighbor_graph
