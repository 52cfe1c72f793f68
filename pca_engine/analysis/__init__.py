"""`analyze`: the one way from data to results, for every interface."""

from typing import Any

from pca_engine.analysis.labelled import Analysis
from pca_engine.settings import Settings
from pca_engine.tables.joining import annotate
from pca_engine.tables.reader import read_table


def analyze(
    data: Any, settings: Settings | None = None, *, annotations: Any = None, **options: Any
) -> Analysis:
    """PCA of a path, bytes, DataFrame, array or Table. Options are any field of `Settings`."""
    settings = (settings or Settings()).changed(**options)
    table = read_table(data, settings.reading)
    if annotations is not None:
        table = annotate(table, read_table(annotations))
    analysis = Analysis(table, settings)
    _ = analysis.fit  # so that unusable input is refused here, not at some later use
    return analysis
