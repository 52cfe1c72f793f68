"""Everything that is handed over: an analysis, how it is shown, and what was added to it."""

from dataclasses import dataclass, field

from pca_engine.analysis import Analysis
from pca_engine.analysis.projection import Projection
from pca_engine.embeddings.request import Embedding
from pca_engine.figures.view import View
from pca_engine.tables.source import Source


@dataclass(frozen=True)
class Project:
    analysis: Analysis
    view: View = field(default_factory=View)
    name: str = "table"
    source: Source | None = None  # the file itself, which the scripts are checked against
    new: Projection | None = None
    embeddings: tuple[Embedding, ...] = ()
    selections: dict[str, list[int]] = field(default_factory=dict)  # 1-based rows
    annotated: bool = False
