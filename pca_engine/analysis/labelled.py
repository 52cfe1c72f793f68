"""`Analysis`: every result as a labelled pandas table."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pca_engine.analysis.diagnosed import Diagnosed
from pca_engine.analysis.projection import Projection
from pca_engine.cache import RESULTS
from pca_engine.diagnostics import groups
from pca_engine.diagnostics.second_opinions import unusual_cells
from pca_engine.problems import UserError

if TYPE_CHECKING:
    from pandas import DataFrame


def labelled(values: Any, labels: Any, label_name: str, columns: Sequence[str] | None) -> DataFrame:
    import pandas as pd  # not needed, and so not loaded, for the command's text summary

    return pd.DataFrame(values, pd.Index(labels, name=label_name), columns)


class Analysis(Diagnosed):
    """Tables have one column for each component that is kept."""

    def __repr__(self) -> str:
        size = f"{len(self.rows)} rows × {len(self.variables)} variables"
        return f"<Analysis of {size}. {self.headline}>"

    @cached_property
    def _row_labels(self) -> Any:
        return self.labels(self.rows) if self.label_column else self.rows + 1

    def by_variable(self, values: Any, columns: Sequence[str] | None = None) -> DataFrame:
        return labelled(values, self.variables, "variable", columns or self.names)

    def by_row(self, values: Any, columns: Sequence[str] | None = None) -> DataFrame:
        return labelled(values, self._row_labels, self.label_column or "row", columns or self.names)

    @property
    def eigenvalues(self) -> DataFrame:
        """Every non-null component."""
        values = np.c_[self.fit.eigenvalues, self.shares, np.cumsum(self.shares)]
        names = [self.name(at) for at in range(len(values))]
        return labelled(values, names, "component", ["eigenvalue", "explained_ratio", "cumulative"])

    @property
    def eigenvectors(self) -> DataFrame:
        return self.by_variable(self.fit.vectors[:, : self.kept])

    @property
    def loadings(self) -> DataFrame:
        """Eigenvector × √λ."""
        return self.by_variable(self.loading_matrix(range(self.kept)))

    @property
    def correlations(self) -> DataFrame:
        return self.by_variable(self.correlation_matrix(range(self.kept)))

    @property
    def variable_cos2(self) -> DataFrame:
        return self.correlations**2

    @property
    def variable_contributions(self) -> DataFrame:
        return 100 * self.eigenvectors**2

    @property
    def communalities(self) -> DataFrame:
        """The share of each variable's variance that the kept components hold."""
        self.require_orthogonal()
        return self.variable_cos2.sum(axis=1).to_frame("communality")

    @property
    def scores(self) -> DataFrame:
        return self.by_row(self.score_matrix)

    @property
    def row_cos2(self) -> DataFrame:
        squares = self.score_matrix**2
        lengths = squares.sum(axis=1) + self.row_distances.q
        return self.by_row(squares / np.where(lengths > 0, lengths, np.nan)[:, None])

    @property
    def row_contributions(self) -> DataFrame:
        squares = self.score_matrix**2 * (1 if self.z.weights is None else self.z.weights[:, None])
        return self.by_row(100 * squares / squares.sum(axis=0))

    @property
    def distances(self) -> DataFrame:
        return self.by_row(np.c_[self.row_distances.t2, self.row_distances.q], ["t2", "q"])

    @property
    def outliers(self) -> list[str]:
        return self.labels(self.rows[self.row_distances.beyond])

    @property
    def _rotated_names(self) -> list[str]:
        return [f"RC{at + 1}" for at in range(self.kept)]

    def _rotation(self) -> Any:
        if self.rotated is None:
            raise UserError("There is no rotation. Choose varimax or promax.")
        return self.rotated

    @property
    def rotated_loadings(self) -> DataFrame:
        return self.by_variable(self._rotation().loadings, self._rotated_names)

    @property
    def rotated_scores(self) -> DataFrame:
        """Of unit variance."""
        unit = self.score_matrix / np.sqrt(self.fit.eigenvalues[: self.kept])
        return self.by_row(unit @ np.linalg.inv(self._rotation().turn).T, self._rotated_names)

    @property
    def supplementary_correlations(self) -> DataFrame:
        names = self.with_role("supplementary")

        def compute() -> np.ndarray:
            columns = (self.table.column(name)[self.rows] for name in names)
            found = [groups.correlations(self.score_matrix, c, self.z.weights) for c in columns]
            return np.reshape(found, (len(names), self.kept))

        return labelled(self.derived("supplementary", compute), names, "variable", self.names)

    @property
    def category_v_tests(self) -> DataFrame:
        labels, values = [], [np.empty((0, self.kept))]
        for name in self.usable_groupings:
            found, levels = self.separation(name), self.grouping(name).levels
            labels += [f"{name}={levels[code]}" for code in found.present]
            values.append(found.v_tests)
        return labelled(np.vstack(values), labels, "category", self.names)

    @property
    def eta_squared(self) -> DataFrame:
        names = self.usable_groupings
        values = np.reshape([self.separation(name).eta2 for name in names], (len(names), self.kept))
        return labelled(values, names, "grouping", self.names)

    @property
    def kmo(self) -> DataFrame:
        return self.by_variable(self.adequacy.kmo_by_variable, ["kmo"])

    @property
    def eigenvalue_intervals(self) -> DataFrame:
        low, high = self.intervals.eigenvalues
        values = np.c_[self.fit.eigenvalues[: len(low)], low, high]
        return labelled(values, self.names[: len(low)], "component", ["eigenvalue", "low", "high"])

    @property
    def loading_intervals(self) -> DataFrame:
        bounds = self.intervals.loadings
        names = [
            f"{name}_{end}" for name in self.names[: bounds.shape[2]] for end in ("low", "high")
        ]
        return self.by_variable(bounds.transpose(1, 2, 0).reshape(len(self.variables), -1), names)

    @property
    def unusual_values(self) -> DataFrame:
        """Cells that Grubbs's or Rosner's test rejects within their own variable."""
        found = RESULTS.get((*self.cleaned_key, "rosner"), lambda: unusual_cells(self.z.values))
        rows = self.rows[[row for row, *_ in found]]
        values = [(self.variables[at], self.z.values[row, at], *test) for row, at, *test in found]
        columns = ["variable", "value", "statistic", "critical"]
        return labelled(values, self.labels(rows), self.label_column or "row", columns)

    @property
    def sparse_cells(self) -> DataFrame:
        """The cells that pursuit put in S, largest first, with S in the variable's units."""
        if self.method != "pcp":
            raise UserError("Only principal component pursuit has a sparse part.")
        rows, columns = np.nonzero(self.fit.details["notable"])
        part = self.fit.details["sparse"][rows, columns]
        order = np.argsort(-np.abs(part) / np.sqrt(self.z.variances[columns]))
        rows, columns, part = rows[order], columns[order], part[order]
        values = {
            "variable": [self.variables[at] for at in columns],
            "value": self.z.values[rows, columns],
            "sparse_part": part * self.z.scale[columns],
        }
        return labelled(values, self.labels(self.rows[rows]), self.label_column or "row", None)

    def reconstruction_errors(self) -> np.ndarray:
        """‖Z − Ẑ‖ / ‖Z‖ of classical PCA with 0, 1, 2… components."""
        left = np.r_[np.cumsum(self.classical.eigenvalues[::-1])[::-1], 0]
        return np.sqrt(left / left[0])

    def reconstruction(self, most_rows: int | None = None) -> DataFrame:
        """Rebuilt from the kept components, in original units (spectral transforms stay)."""
        self.require_orthogonal()
        rebuilt = self.score_matrix[:most_rows] @ self.fit.vectors[:, : self.kept].T
        values = (rebuilt + self.fit.offset) * self.z.scale + self.z.center
        if self.settings.cleaning.transform == "log":
            values = np.exp(values) - self.settings.cleaning.log_offset
        labels = self.labels(self.rows[:most_rows])
        return labelled(values, labels, self.label_column or "row", self.variables)

    @property
    def reconstructed(self) -> DataFrame:
        return self.reconstruction()

    @property
    def lof(self) -> DataFrame:
        return self.by_row(self.local_outlier_factor, ["lof"])

    def contrast(self, rows: Sequence[int] | np.ndarray) -> DataFrame:
        """What sets these 0-based rows of the table apart, the largest effect first."""
        found = groups.effect_sizes(self.z, np.flatnonzero(np.isin(self.rows, rows)))
        frame = self.by_variable(np.column_stack(found), ["effect", "selected_mean", "other_mean"])
        return frame.iloc[np.argsort(-np.abs(found[0]), kind="stable")]

    def project(self, data: Any) -> Projection:
        return self.model.project(data, self.table.reading)
