"""What is to be embedded: the prepared matrix of an analysis, and settings that suit its size."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from pca_engine.analysis.labelled import Analysis, labelled
from pca_engine.cache import RESULTS, Key
from pca_engine.embeddings import layouts
from pca_engine.embeddings.neighbours import Graph, for_metric, neighbour_graph
from pca_engine.numerics.decomposition import decompose
from pca_engine.numerics.scaled import Scaled, row_blocks
from pca_engine.problems import Notice, UserError
from pca_engine.settings import DEFAULTS, EmbeddingSettings

if TYPE_CHECKING:
    from pandas import DataFrame

Layout = Literal["tsne", "umap"]
LAYOUTS: tuple[Layout, ...] = ("tsne", "umap")
Call = Callable[..., Any]
MOST_ROWS = 100_000
FEWEST_ROWS = 10
_LEADING = 16


def directly(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments)


@dataclass(frozen=True)
class Embedding:
    method: str
    rows: np.ndarray  # positions in the table
    coordinates: np.ndarray
    seconds: float  # without the shared neighbour graph
    parameters: dict[str, Any]
    notices: tuple[Notice, ...] = ()

    def frame(self, analysis: Analysis) -> DataFrame:
        names = [f"D{at + 1}" for at in range(self.coordinates.shape[1])]
        return labelled(
            self.coordinates, analysis.labels(self.rows), analysis.label_column or "row", names
        )


@dataclass(frozen=True)
class Request:
    analysis: Analysis
    shuffled: bool = False  # each column by itself, which leaves no structure

    @cached_property
    def chosen(self) -> np.ndarray:
        """Positions among the fitted rows."""
        count = len(self.analysis.rows)
        if count <= MOST_ROWS:
            return np.arange(count)
        return np.sort(np.random.default_rng(0).choice(count, MOST_ROWS, replace=False))

    @property
    def rows(self) -> np.ndarray:
        return self.analysis.rows[self.chosen]

    @cached_property
    def settings(self) -> EmbeddingSettings:
        asked, others = self.analysis.settings.embedding, len(self.chosen) - 1
        perplexity = min(asked.perplexity, max(round(others / 3, 1), 1))
        return replace(
            asked, perplexity=perplexity, neighbours=max(min(asked.neighbours, others), 2)
        )

    @property
    def graph_size(self) -> int:
        wanted = max(1.5 * self.settings.perplexity, self.settings.neighbours, 45)
        return min(int(wanted), len(self.chosen) - 1)

    def key(self, task: str) -> Key:
        """Only what changes that task's result."""
        settings = self.settings
        matrix = (*self.analysis.prepared_key, self.shuffled, settings.metric)
        own = {
            "graph": (),
            "tsne": (settings.dimensions, settings.seed, settings.perplexity),
            "umap": (
                settings.dimensions,
                settings.seed,
                settings.neighbours,
                settings.min_distance,
            ),
        }
        return (*matrix, task, self.graph_size, *own[task]) if task in own else (*matrix, task)

    def check(self) -> None:
        if len(self.chosen) < FEWEST_ROWS:
            raise UserError(
                "t-SNE and UMAP need at least {fewest} rows to find neighbours; there are {rows}. "
                "Use PCA for a table this small.",
                fewest=FEWEST_ROWS,
                rows=len(self.chosen),
            )
        if len(np.unique(self.leading[:, :3].sum(axis=1).round(5))) < 5:
            raise UserError(
                "Nearly all rows are identical, so t-SNE and UMAP have nothing to arrange. Use PCA."
            )

    def notices(self, method: Layout) -> tuple[Notice, ...]:
        asked, used, found = self.analysis.settings.embedding, self.settings, []
        if method == "tsne" and used.perplexity != asked.perplexity:
            found.append(
                Notice("Perplexity was lowered to {n} to suit the rows.", n=used.perplexity)
            )
        if method == "umap" and used.neighbours != asked.neighbours:
            found.append(
                Notice("Neighbours were lowered to {n} to suit the rows.", n=used.neighbours)
            )
        if len(self.chosen) < len(self.analysis.rows):
            found.append(Notice("A seeded sample of {rows} rows was embedded.", rows=MOST_ROWS))
        if self.analysis.z.weights is not None:
            found.append(Notice("t-SNE and UMAP count each row once, whatever its weight."))
        return tuple(found)

    def as_points(self, prepared: np.ndarray) -> np.ndarray:
        """Prepared rows in single precision, at a size that it can square."""
        unit = np.sqrt(self.analysis.z.variances.sum())
        return for_metric((prepared / unit).astype(np.float32), self.settings.metric)

    def matrix(self, among: np.ndarray | None = None) -> np.ndarray:
        z = self.analysis.z
        if among is not None and not self.shuffled:
            return self.as_points(z.rows(self.chosen[among]))
        matrix = np.empty((len(self.chosen), z.shape[1]), np.float32)
        for rows in row_blocks(*matrix.shape):
            matrix[rows] = self.as_points(z.rows(self.chosen[rows]))
        if self.shuffled:
            np.random.default_rng(0).permuted(matrix, axis=0, out=matrix)
        return matrix if among is None else matrix[among]

    @property
    def leading(self) -> np.ndarray:
        """The first principal components, from which both layouts start."""

        def compute() -> np.ndarray:
            if self.shuffled or self.settings.metric in ("cosine", "correlation"):
                z = Scaled.of(self.matrix().astype(float))
                scores = z.times(decompose(z)[1][:, :_LEADING])
            else:
                vectors = self.analysis.classical.vectors[:, :_LEADING]
                scores = self.analysis.z.times(vectors)[self.chosen]
            return (scores / scores[:, 0].std()).astype(np.float32)

        return RESULTS.get(self.key("leading"), compute)

    def graph(self, call: Call = directly) -> Graph:
        def compute() -> Graph:
            started = time.perf_counter()
            graph = call(neighbour_graph, self.matrix(), self.graph_size, self.settings.metric)
            return replace(graph, seconds=time.perf_counter() - started)

        return RESULTS.get(self.key("graph"), compute)

    def parameters(self, method: Layout) -> dict[str, Any]:
        """The settings, and every argument that differs from the library's default."""
        settings = self.settings
        shared = {"metric": settings.metric, "graph_neighbours": self.graph_size}
        if method == "umap":
            return {**layouts.umap_options(settings), **shared}
        stages = layouts.tsne_stages(len(self.chosen), settings.dimensions)
        return {
            "perplexity": settings.perplexity,
            "random_state": settings.seed,
            **shared,
            "stages": stages,
        }

    def embedding(self, method: Layout, call: Call = directly) -> Embedding:
        def compute() -> Embedding:
            self.check()
            graph, started = self.graph(call), time.perf_counter()
            points = call(getattr(layouts, method), graph, self.leading, self.settings)
            return Embedding(
                method, self.rows, points, time.perf_counter() - started, self.parameters(method)
            )

        return replace(RESULTS.get(self.key(method), compute), notices=self.notices(method))

    def placed(self, prepared: np.ndarray, call: Call = directly) -> np.ndarray:
        """Where new prepared rows fall in the UMAP."""
        self.check()
        fitted = self.graph(call), self.leading, self.settings, self.matrix()
        return call(layouts.place, *fitted, self.as_points(prepared))


def embed(analysis: Analysis, method: Layout, **options: Any) -> Embedding:
    """t-SNE or UMAP of the prepared matrix, in this process."""
    if method not in LAYOUTS:
        raise UserError("The embedding must be tsne or umap, not {method}.", method=str(method))
    return Request(analysis.changed(**options)).embedding(method)


def place_in_umap(analysis: Analysis, data: Any) -> DataFrame:
    """Places the rows of another file or DataFrame in the analysis's UMAP."""
    new = analysis.project(data)
    points = Request(analysis).placed(new.prepared)
    return Embedding("umap", new.rows, points, 0, {}).frame(Analysis(new.table, DEFAULTS))
