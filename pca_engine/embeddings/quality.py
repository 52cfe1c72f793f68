"""How faithful a picture is to the table that it came from."""

from dataclasses import dataclass

import numpy as np

from pca_engine.cache import RESULTS, digest
from pca_engine.embeddings.neighbours import neighbour_graph
from pca_engine.embeddings.request import Embedding, Request
from pca_engine.problems import Message

NEIGHBOURS = 15
SAMPLE = 1_000
_PAIRS = 50_000


@dataclass(frozen=True)
class Quality:
    kept_neighbours: np.ndarray  # for each row, the share of its nearest that stay nearest
    trustworthiness: float
    rank_correlation: float
    separation: float | None  # the share of nearest points in the picture that are of one's group

    @property
    def recall(self) -> float:
        return float(self.kept_neighbours.mean())


def linear_view(request: Request, method: str) -> Embedding:
    """The first components of a linear method, on the rows that are embedded."""
    analysis, wanted = request.analysis.changed(method=method), request.settings.dimensions
    if method in ("sparse", "robust"):
        analysis = analysis.changed(components=max(analysis.kept, wanted))
    points = np.zeros((len(request.chosen), wanted), np.float32)
    for at in range(min(wanted, analysis.available)):
        points[:, at] = analysis.score(at)[request.chosen]
    shares = analysis.shares[: min(wanted, analysis.available)].tolist()
    return Embedding(
        method, request.rows, points, analysis.fit.seconds, {"shares": shares}, analysis.fit.notices
    )


def quality(request: Request, embedding: Embedding, grouping: str | None = None) -> Quality:
    key = (*request.key("graph"), digest(np.ascontiguousarray(embedding.coordinates)), grouping)
    return RESULTS.get(key, lambda: _measured(request, embedding.coordinates, grouping))


def _measured(request: Request, points: np.ndarray, grouping: str | None) -> Quality:
    from scipy.spatial.distance import pdist, squareform

    count = min(NEIGHBOURS, (len(points) - 1) // 3)
    true = request.graph().indices[:, :count]
    drawn = neighbour_graph(points, count, "euclidean").indices
    kept = (true[:, :, None] == drawn[:, None, :]).any(axis=2).mean(axis=1)
    sample = np.sort(np.random.default_rng(0).permutation(len(points))[:SAMPLE])
    kind = "cityblock" if request.settings.metric == "manhattan" else "euclidean"
    before = RESULTS.get(request.key("pairs"), lambda: pdist(request.matrix(sample), kind))
    after = pdist(points[sample])
    table = squareform(before)
    np.fill_diagonal(table, np.inf)
    near = np.take_along_axis(table, neighbour_graph(points[sample], count, "euclidean").indices, 1)
    table.sort(axis=1)
    ranks = 1 + np.array([np.searchsorted(row, own) for row, own in zip(table, near, strict=True)])
    n = len(sample)
    trust = 1 - 2 * np.maximum(ranks - count, 0).sum() / (n * count * (2 * n - 3 * count - 1))
    pairs = slice(None, None, 1 + len(before) // _PAIRS)
    first, second = (np.argsort(np.argsort(d[pairs])) for d in (before, after))
    correlation = np.corrcoef(first, second)[0, 1]
    separation = None
    if grouping:
        codes = request.analysis.grouping(grouping).codes[request.chosen]
        separation = float((codes[drawn] == codes[:, None])[codes >= 0].mean())
    return Quality(kept, float(trust), float(correlation), separation)


def verdict(scores: dict[str, Quality]) -> Message:
    """`scores` is keyed by the name that the reader sees."""
    local = max(scores, key=lambda name: scores[name].recall)
    overall = max(scores, key=lambda name: scores[name].rank_correlation)
    return Message(
        "Believe {local:plain} about which rows are neighbours (it keeps {recall:.0%} of them), "
        "and {overall:plain} about how far apart things are (rank correlation {rho:.2f}).",
        local=local,
        recall=scores[local].recall,
        overall=overall,
        rho=scores[overall].rank_correlation,
    )
