"""t-SNE and UMAP beside their libraries as they come: seconds, and recall of 15 neighbours."""

import time
import warnings
from statistics import median

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, make_blobs, make_swiss_roll
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

from benchmarks.datasets import factor_table, fashion
from benchmarks.measuring import heading, row
from pca_engine import analyze, embed
from pca_engine.cache import RESULTS
from pca_engine.embeddings.layouts import compiled_folder
from pca_engine.progress import listening

SETS = {
    "digits": lambda: load_digits().data,
    "fashion-10000": lambda: fashion(10_000)[0],
    "fashion-70000": lambda: fashion(70_000)[0],
    "swiss-roll-8000x3": lambda: make_swiss_roll(8_000, noise=0.5, random_state=1)[0],
    "factors-4000x30": lambda: factor_table(4_000, 30, seed=7).iloc[:, :30].to_numpy(),
    "breast-cancer-569x30": lambda: scale(load_breast_cancer().data),
    "blobs-6000x5": lambda: make_blobs(6_000, 5, centers=12, cluster_std=2, random_state=4)[0],
}


def recall(matrix, points):
    probes = np.random.default_rng(0).permutation(len(matrix))[:3_000]
    true, drawn = (
        NearestNeighbors().fit(space).kneighbors(space[probes], 16)[1][:, 1:]
        for space in (matrix, points)
    )
    return (true[:, :, None] == drawn[:, None, :]).any(axis=2).mean()


def ours(matrix):
    RESULTS.forget()
    started, frames = time.perf_counter(), []
    analysis = analyze(matrix, scale="center")
    with listening(lambda _, __, frame: frame is not None and frames.append(time.perf_counter())):
        found = [embed(analysis, method) for method in ("tsne", "umap")]
    return (
        time.perf_counter() - started,
        [e.coordinates for e in found],
        frames[0] - started,
    )


def peers(matrix):
    from openTSNE import TSNE
    from umap import UMAP

    started = time.perf_counter()
    found = [
        np.array(TSNE(n_jobs=2, random_state=0).fit(matrix)),
        UMAP(random_state=0, compatibility_layout=False).fit_transform(matrix),
    ]
    return time.perf_counter() - started, found


def main(names):
    compiled_folder()
    warnings.simplefilter("ignore")
    for rows in (500, 5_000):
        warm_up = np.random.default_rng(0).normal(size=(rows, 20)).astype("f")
        ours(warm_up), peers(warm_up)
    columns = "ours (s)", "peers (s)", "faster", "t-SNE recall (peer)", "UMAP recall (peer)"
    heading("t-SNE and UMAP together", "set", *columns, "first frame (s)")
    for name in names or SETS:
        matrix = SETS[name]().astype("f")
        runs = [(*ours(matrix), *peers(matrix)) for _ in range(3)]
        own_times, (found, *_), frames, peer_times, (reference, *_) = zip(*runs, strict=True)
        mine, frame, theirs = map(median, (own_times, frames, peer_times))
        recalls = [
            f"{recall(matrix, a):.3f} ({recall(matrix, b):.3f})"
            for a, b in zip(found, reference, strict=True)
        ]
        row(name, mine, theirs, f"{theirs / mine:.1f}×", *recalls, frame)
