"""t-SNE and UMAP of a neighbour graph, by their own libraries' optimisers."""

import io
import os
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from pca_engine.embeddings.neighbours import Graph, in_metric, nearest
from pca_engine.language import N_
from pca_engine.progress import report
from pca_engine.settings import EmbeddingSettings

FFT_FROM_ROWS = 5_000


def compiled_folder() -> Path:
    """Where numba keeps UMAP's machine code between runs."""
    default = (
        Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pca-workbench/numba"
    )
    return Path(os.environ.setdefault("NUMBA_CACHE_DIR", str(default)))


def tsne_stages(rows: int, dimensions: int) -> list[dict[str, Any]]:
    """The arguments of each call to openTSNE's `optimize`."""
    if rows < FFT_FROM_ROWS or dimensions == 3:
        tree = {"negative_gradient_method": "bh", "theta": 0.8}
        return [
            {"n_iter": 50, "exaggeration": 12, **tree},
            {"n_iter": 200 if rows > 1_000 else 450, **tree},
        ]
    grid = {"negative_gradient_method": "fft", "min_num_intervals": 10}
    return [
        {"n_iter": 60, "exaggeration": 12, **grid},
        {"n_iter": 200 if rows < 30_000 else 400, "ints_in_interval": 1.5, "momentum": 0.9, **grid},
        {"n_iter": 40, "negative_gradient_method": "fft"},
    ]


def umap_options(settings: EmbeddingSettings) -> dict[str, Any]:
    return {
        "n_neighbors": settings.neighbours,
        "min_dist": settings.min_distance,
        "n_components": settings.dimensions,
        "random_state": settings.seed,
        "n_epochs": 200,
        "repulsion_strength": 1.5,
        "compatibility_layout": False,
    }


def tsne(graph: Graph, leading: np.ndarray, settings: EmbeddingSettings) -> np.ndarray:
    """`leading` holds the first principal components, from which the layout starts."""
    from openTSNE import TSNEEmbedding
    from openTSNE.affinity import PerplexityBasedNN
    from openTSNE.nearest_neighbors import PrecomputedNeighbors

    index = PrecomputedNeighbors(graph.indices, graph.distances.astype(float))
    affinities = PerplexityBasedNN(knn_index=index, perplexity=settings.perplexity, n_jobs=2)
    start = np.random.default_rng(settings.seed).normal(
        0, 1e-6, (len(leading), settings.dimensions)
    )
    given = leading[:, : settings.dimensions]
    start[:, : given.shape[1]] += 1e-4 * given / given[:, 0].std()
    stages = tsne_stages(len(leading), settings.dimensions)
    total, done = sum(stage["n_iter"] for stage in stages), 0

    def watch(iteration: int, _error: float, points: np.ndarray) -> None:
        report(N_("Arranging the points"), (done + iteration) / total, np.array(points, np.float32))

    embedding = TSNEEmbedding(start, affinities, n_jobs=2, random_state=settings.seed)
    for stage in stages:
        embedding.optimize(inplace=True, callbacks=watch, callbacks_every_iters=25, **stage)
        done += stage["n_iter"]
    return np.array(embedding, np.float32)


class _Epochs(io.StringIO):
    """Turns UMAP's progress bar into progress reports."""

    def write(self, text: str) -> int:
        if found := re.search(r"(\d+)%", text):
            report(N_("Arranging the points"), int(found[1]) / 100)
        return len(text)


def _fitted_umap(graph: Graph, leading: np.ndarray, settings: EmbeddingSettings) -> Any:
    compiled_folder()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from umap import UMAP

        others = slice(settings.neighbours - 1)
        indices = np.c_[np.arange(len(leading), dtype=np.int32), graph.indices[:, others]]
        distances = np.c_[np.zeros(len(leading), np.float32), graph.distances[:, others]]
        bar = {"file": _Epochs(), "disable": False}
        model = UMAP(precomputed_knn=(indices, distances), tqdm_kwds=bar, **umap_options(settings))
        return model.fit(leading)


def umap(graph: Graph, leading: np.ndarray, settings: EmbeddingSettings) -> np.ndarray:
    return _fitted_umap(graph, leading, settings).embedding_


def place(
    graph: Graph,
    leading: np.ndarray,
    settings: EmbeddingSettings,
    matrix: np.ndarray,
    new: np.ndarray,
) -> np.ndarray:
    """New rows in the same UMAP, which the seed makes repeatable."""
    index, apart = nearest(matrix, new, settings.neighbours, settings.metric)

    class Found:
        _angular_trees = False

        def query(self, *_: Any, **__: Any) -> tuple[np.ndarray, np.ndarray]:
            return index, in_metric(apart, settings.metric)

    model = _fitted_umap(graph, leading, settings)
    model._knn_search_index = Found()  # UMAP has no public way to be given these neighbours
    return model.transform(leading[index[:, 0]] + np.float32(1e-3))
