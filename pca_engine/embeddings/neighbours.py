"""The neighbour graph that t-SNE, UMAP and the scoreboard share."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import isqrt

import numpy as np

from pca_engine.language import N_
from pca_engine.progress import listening, report
from pca_engine.settings import Metric

EXACT_UP_TO = 5_000
TREE_UP_TO_COLUMNS = 8
RECALL = 0.99
_PROBES = 300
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
    exact = rows <= EXACT_UP_TO or columns <= TREE_UP_TO_COLUMNS
    if exact:
        index, apart = nearest(matrix, matrix, count + 1, metric)
    else:
        index, apart = _by_regions(matrix, count + 1, metric)
    # Among repeated rows, a row need not be its own first neighbour.
    order = np.argsort(index == np.arange(rows)[:, None], axis=1, kind="stable")[:, :count]
    apart = in_metric(np.take_along_axis(apart, order, 1), metric)
    return Graph(np.take_along_axis(index, order, 1), apart, exact)


def _by_regions(matrix: np.ndarray, count: int, metric: Metric) -> tuple[np.ndarray, np.ndarray]:
    """Rows that share a nearest centre are searched together, among the rows around that centre.

    pynndescent would compile itself for a minute first, and finds fewer neighbours in noisy tables.
    """
    from threadpoolctl import threadpool_limits

    with listening(lambda *_: None):
        home, around = _regions(matrix, count, metric)
    index, apart = np.empty((len(matrix), count), np.int32), np.empty((len(matrix), count), "f")

    def search(region: int) -> int:
        members, others = home == region, np.flatnonzero(around[region])
        found, apart[members] = nearest(matrix[others], matrix[members], count, metric)
        index[members] = others[found]
        return region

    # Half the work is sorting and copying, which BLAS's own threads would leave to one core.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(2) as pool:
        for region in pool.map(search, np.unique(home), buffersize=4):
            report(N_("Finding neighbours"), region / len(around))
    return index, apart


def _regions(matrix: np.ndarray, count: int, metric: Metric) -> tuple[np.ndarray, np.ndarray]:
    """Each row's region, and for each region a mask of the rows around it.

    A row is around as many of its nearest centres as it takes to reach `RECALL` on some rows whose
    neighbours are found exactly.
    """
    from scipy.cluster.vq import kmeans2

    shuffled, wanted = np.random.default_rng(0).permutation(len(matrix)), isqrt(len(matrix))
    sample, probes = matrix[shuffled[: 30 * wanted]], shuffled[-_PROBES:]
    with warnings.catch_warnings(action="ignore"):  # repeated rows leave some centres empty
        centres = np.unique(kmeans2(sample, sample[:wanted], iter=4, minit="matrix")[0], axis=0)
    keys = (-2 * centres) @ matrix.T
    keys += np.einsum("ij,ij->i", centres, centres)[:, None]
    home = keys.argmin(axis=0)
    true = nearest(matrix, matrix[probes], count, metric)[0]
    ranks = (keys[:, true] < keys[home[probes, None], true]).sum(axis=0)
    width = int(np.quantile(ranks, RECALL, method="higher"))
    around = keys <= np.partition(keys, width, axis=0)[width]
    # A remote region is near no other row, so each also takes the rows closest to its centre.
    closest = nearest(matrix, centres, min(10 * count, len(matrix)), "euclidean")[0]
    np.put_along_axis(around, closest, True, axis=1)
    return home, around
