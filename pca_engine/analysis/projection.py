"""New rows in a frozen model: columns matched by name, preparation replayed, nothing refitted."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pca_engine.diagnostics.distances import Distances, Limits, t2_of
from pca_engine.methods.fit import Fit
from pca_engine.prepare.scaling import Recipe
from pca_engine.prepare.selection import open_ledger
from pca_engine.problems import Notice, UserError
from pca_engine.settings import Reading, Rows
from pca_engine.tables.reader import read_table
from pca_engine.tables.roles import standing_notices
from pca_engine.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class FrozenModel:
    recipe: Recipe
    fit: Fit
    names: tuple[str, ...]
    limits: Limits | None  # for new rows; None where T² and Q are undefined

    def project(self, data: Any, like: Reading | None = None) -> Projection:
        """`like` is how the fitted file was read; it settles what the new one leaves open."""
        like = like or Reading()
        table = read_table(data, gap_codes=like.gap_codes, transpose=like.transpose)
        if table.origin.ambiguous and table.reading.separator == like.separator:
            marks = {"point_columns": like.point_columns, "comma_columns": like.comma_columns}
            table = read_table(data, table.reading, decimal=like.decimal, **marks)
        return place(self, table, None, next(iter(table.with_role("label")), None))


@dataclass(frozen=True)
class Projection:
    model: FrozenModel
    table: Table
    rows: np.ndarray
    label_column: str | None
    prepared: np.ndarray
    scores: np.ndarray
    distances: Distances | None
    notices: tuple[Notice, ...]

    def labels(self, at: Any = slice(None)) -> list[str]:
        return self.table.labels(self.rows[at], self.label_column)

    def frame(self) -> pd.DataFrame:
        import pandas as pd

        index = pd.Index(self.labels(), name=self.label_column or "row")
        frame = pd.DataFrame(self.scores, index, list(self.model.names))
        return frame.assign(t2=self.distances.t2, q=self.distances.q) if self.distances else frame


def place(
    model: FrozenModel, table: Table, rows: np.ndarray | None, label_column: str | None
) -> Projection:
    inputs = list(model.recipe.inputs)
    if missing := [name for name in inputs if name not in table.position]:
        raise UserError(
            "The new file lacks numeric columns that the model needs: {names}. "
            "Add them under the same names, or refit without them.",
            names=missing,
        )
    ledger = open_ledger(table, inputs, Rows())
    if rows is not None:
        ledger.rows = np.intersect1d(ledger.rows, rows)
    prepared = model.recipe.replay(ledger)
    if rows is None and not len(prepared):
        raise UserError("No new row has all the values that the model needs. Fill the gaps first.")
    scores, residual = model.fit.project(prepared, len(model.names))
    t2, q = t2_of(scores, model.fit.eigenvalues), np.sum(residual**2, axis=1)
    distances = Distances(t2, q, model.limits) if model.limits else None
    notices = (*(standing_notices(table, table.roles) if rows is None else []), *ledger.notices)
    return Projection(model, table, ledger.rows, label_column, prepared, scores, distances, notices)
