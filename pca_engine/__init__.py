"""Principal component analysis of the tables that people really have.

>>> result = analyze("measurements.csv")
>>> result.eigenvalues, result.loadings, result.scores
"""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

# Loaded on first use, so that a command pays only for what it needs.
_HOMES = {
    "analyze": "analysis",
    "Analysis": "analysis",
    "account": "analysis.account",
    "summary": "analysis.summary",
    "read_table": "tables.reader",
    "annotate": "tables.joining",
    "Table": "tables.table",
    "Settings": "settings",
    "RowFilter": "settings",
    "UserError": "problems",
    "using_language": "language",
    "embed": "embeddings.request",
    "place_in_umap": "embeddings.request",
    "load_sample": "samples",
    "View": "figures.view",
    "biplot": "figures.biplot",
    "Project": "export.project",
    "write_folder": "export.bundle",
    "load_saved": "export.saved",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
