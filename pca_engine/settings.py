"""Every choice that changes a number: the one definition behind widgets, flags and saved files."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from pca_engine.problems import UserError
from pca_engine.records import Record, option

Separator = Literal["comma", "semicolon", "tab", "pipe", "spaces", "aligned"]
Missing = Literal["auto", "drop", "mean", "iterative"]
Transform = Literal["none", "log", "snv", "derivative1", "derivative2"]
Scale = Literal["standard", "center", "pareto", "range", "mad"]
Convention = Literal["r", "factominer", "sklearn"]
Method = Literal["classical", "robust", "pcp", "sparse", "lda"]
Rotation = Literal["none", "varimax", "promax"]
Metric = Literal["euclidean", "cosine", "correlation", "manhattan"]


@dataclass(frozen=True)
class Reading(Record):
    """How bytes become a table. None means: work it out from the file."""

    encoding: str | None = option(None, "text encoding, such as cp1251")
    separator: Separator | None = option(None, "what separates the cells")
    decimal: Literal["point", "comma"] | None = option(None, "the decimal mark")
    point_columns: tuple[str, ...] = option((), "columns whose decimal mark is a point")
    comma_columns: tuple[str, ...] = option((), "columns whose decimal mark is a comma")
    header_row: int | None = option(None, "line that holds the names; 0 for none", low=0)
    sheet: str | None = option(None, "name of the workbook's sheet")
    gap_codes: tuple[str, ...] = option((), "more values that mean a gap, such as 99")
    transpose: bool = option(False, "the file has samples in columns")


@dataclass(frozen=True)
class Columns(Record):
    variables: tuple[str, ...] | None = option(None, "the active variables")
    supplementary: tuple[str, ...] = option((), "columns described but not fitted")
    groupings: tuple[str, ...] = option((), "numeric columns to treat as categories")
    ignored: tuple[str, ...] = option((), "columns to leave out altogether")
    label: str | None = option(None, "the column that names the rows")
    weights: str | None = option(None, "the column that holds row weights")


@dataclass(frozen=True)
class RowFilter(Record):
    """Keeps rows whose `column` is one of `levels`, or lies between `low` and `high`.

    Without a column, the bounds apply to the row's 1-based number.
    """

    column: str | None = None
    levels: tuple[str, ...] | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Rows(Record):
    filters: tuple[RowFilter, ...] = ()
    exclude_rows: tuple[int, ...] = option((), "1-based numbers of rows to leave out")
    supplementary_rows: tuple[int, ...] = option((), "1-based numbers of rows to project, not fit")


@dataclass(frozen=True)
class Cleaning(Record):
    missing: Missing = option("auto", "what to do with gaps")
    impute_components: int | None = option(None, "rank of the imputation model", low=1)
    transform: Transform = option("none", "applied before scaling")
    log_offset: float = option(0.0, "added to every value before the logarithm")
    window: int = option(11, "points in the Savitzky-Golay window", low=3)
    top_variables: int | None = option(None, "keep only the N most variable columns", low=2)


@dataclass(frozen=True)
class Scaling(Record):
    scale: Scale = option("standard", "standard is correlation PCA, center covariance PCA")
    convention: Convention = option("r", "whose divisors (n or n - 1) to match")


@dataclass(frozen=True)
class Model(Record):
    method: Method = option("classical", "how the components are found")
    classes: str | None = option(None, "the grouping that LDA separates")
    sparsity: float = option(0.3, "strength of sparse PCA's penalty, 0 to 0.95", low=0, high=0.95)


@dataclass(frozen=True)
class Retention(Record):
    components: int | None = option(None, "components kept", low=1)
    threshold: float = option(0.8, "share of variance for the cumulative rule", low=0.01, high=1)
    rotation: Rotation = option("none", "rotation of the kept loadings")


@dataclass(frozen=True)
class EmbeddingSettings(Record):
    dimensions: int = option(2, "dimensions of t-SNE and UMAP", low=2, high=3)
    perplexity: float = option(30.0, "t-SNE's perplexity", low=1, high=500)
    neighbours: int = option(15, "UMAP's number of neighbours", low=2, high=500)
    min_distance: float = option(0.1, "UMAP's minimum distance", low=0, high=1)
    metric: Metric = option("euclidean", "distance between rows for t-SNE and UMAP")
    seed: int = option(0, "seed of t-SNE and UMAP", low=0, high=2**31 - 1)


@dataclass(frozen=True)
class Settings(Record):
    """The stages in order. A result depends on its own stage and those before it."""

    reading: Reading = field(default_factory=Reading)
    columns: Columns = field(default_factory=Columns)
    rows: Rows = field(default_factory=Rows)
    cleaning: Cleaning = field(default_factory=Cleaning)
    scaling: Scaling = field(default_factory=Scaling)
    model: Model = field(default_factory=Model)
    retention: Retention = field(default_factory=Retention)
    embedding: EmbeddingSettings = field(default_factory=EmbeddingSettings)

    def get(self, name: str) -> Any:
        return getattr(getattr(self, STAGE_OF[name]), name)

    def changed(self, **options: Any) -> Settings:
        """A copy with options given by their own names: `changed(scale="center")`."""
        if unknown := sorted(options.keys() - STAGE_OF.keys()):
            raise UserError("There is no setting called {names}.", names=unknown)
        stages: dict[str, dict[str, Any]] = {}
        for name, value in options.items():
            stages.setdefault(STAGE_OF[name], {})[name] = value
        return replace(self, **{s: replace(getattr(self, s), **new) for s, new in stages.items()})

    def differences(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        return {name: self.get(name) for name in STAGE_OF if self.get(name) != DEFAULTS.get(name)}


DEFAULTS = Settings()
STAGE_OF = {
    entry.name: stage.name
    for stage in fields(DEFAULTS)
    for entry in fields(getattr(DEFAULTS, stage.name))
}
