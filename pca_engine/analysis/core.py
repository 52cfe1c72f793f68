"""The chain from a table to scores. Each link is computed on first use and cached by itself."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from pca_engine.cache import RESULTS, Key
from pca_engine.diagnostics import retention
from pca_engine.methods.classical import classical
from pca_engine.methods.discriminant import discriminant
from pca_engine.methods.fit import Fit
from pca_engine.methods.pursuit import pursuit
from pca_engine.methods.robust import robust
from pca_engine.methods.sparse import sparse
from pca_engine.numerics.decomposition import LEADING
from pca_engine.numerics.noise import Parallel
from pca_engine.numerics.scaled import Scaled
from pca_engine.prepare.cleaning import Cleaned, clean
from pca_engine.prepare.scaling import scaled
from pca_engine.prepare.selection import column_roles
from pca_engine.problems import Notice, UserError
from pca_engine.settings import Scaling, Settings
from pca_engine.tables.roles import standing_notices
from pca_engine.tables.table import Categories, Role, Table

_SCORED_TOGETHER = 4


def _timed(make: Callable[[], Fit]) -> Fit:
    started = time.perf_counter()
    return replace(make(), seconds=time.perf_counter() - started)


class Core:
    """Arrays without labels. Components are numbered from 0 here."""

    def __init__(self, table: Table, settings: Settings) -> None:
        self.table, self.settings = table, settings

    def changed(self, **options: Any) -> Self:
        """The same table under other settings: `analysis.changed(scale="center")`."""
        settings = self.settings.changed(**options)
        if settings.reading != self.settings.reading:
            raise UserError("Reading options need the file: call analyze again.")
        return type(self)(self.table, settings)

    # ---- Columns and rows

    @cached_property
    def roles(self) -> dict[str, Role]:
        return column_roles(self.table, self.settings.columns)

    def with_role(self, role: Role) -> list[str]:
        return [name for name, own in self.roles.items() if own == role]

    @cached_property
    def label_column(self) -> str | None:
        return next(iter(self.with_role("label")), None)

    def labels(self, rows: np.ndarray) -> list[str]:
        """Of rows of the table: the identifier, or else the 1-based number."""
        return self.table.labels(rows, self.label_column)

    def grouping(self, name: str) -> Categories:
        """A column's levels, and the code of each fitted row."""
        whole = self.table.categories(name)
        return whole if len(self.rows) == self.table.rows else whole.take(self.rows)

    # ---- Preparation

    @cached_property
    def cleaned_key(self) -> Key:
        settings = self.settings
        return (*self.table.key, settings.columns, settings.rows, settings.cleaning)

    @cached_property
    def cleaned(self) -> Cleaned:
        return RESULTS.get(self.cleaned_key, lambda: clean(self.table, self.settings))

    @property
    def rows(self) -> np.ndarray:
        """The 0-based positions in the table of the rows that were fitted."""
        return self.cleaned.rows

    @property
    def variables(self) -> tuple[str, ...]:
        return self.cleaned.variables

    @property
    def method(self) -> str:
        return self.settings.model.method

    @cached_property
    def scaling(self) -> Scaling:
        """Outliers inflate a standard deviation, so robust PCA standardises by the MAD."""
        asked = self.settings.scaling
        swap = self.method == "robust" and asked.scale == "standard"
        return Scaling("mad", asked.convention) if swap else asked

    @cached_property
    def prepared_key(self) -> Key:
        return (*self.cleaned_key, self.scaling)

    @cached_property
    def _scaled(self) -> tuple[Scaled, tuple[Notice, ...]]:
        return RESULTS.get(self.prepared_key, lambda: scaled(self.cleaned, self.scaling))

    @property
    def z(self) -> Scaled:
        return self._scaled[0]

    # ---- The fit

    @cached_property
    def classical(self) -> Fit:
        leading = max(LEADING, self.settings.retention.components or 0)
        return RESULTS.get(
            (*self.prepared_key, leading), lambda: _timed(lambda: classical(self.z, leading))
        )

    @cached_property
    def parallel(self) -> Parallel:
        return RESULTS.get(
            (*self.prepared_key, "parallel"),
            lambda: retention.above_noise(self.z, self.classical, self.cleaned.gaps),
        )

    @cached_property
    def rules(self) -> dict[str, retention.Rule]:
        standardised, threshold = (
            self.scaling.scale == "standard",
            self.settings.retention.threshold,
        )
        variables = len(self.variables)
        return retention.rules(self.classical, variables, standardised, threshold, self.parallel)

    @cached_property
    def _wanted(self) -> int:
        return self.settings.retention.components or max(self.parallel.count, 2)

    @cached_property
    def fit_key(self) -> Key:
        depends = self.method in ("robust", "sparse")
        given = self.settings.retention.components or 0
        size = self._wanted if depends else max(given, LEADING)
        return (*self.prepared_key, self.settings.model, size)

    @cached_property
    def fit(self) -> Fit:
        return (
            self.classical
            if self.method == "classical"
            else RESULTS.get(self.fit_key, lambda: _timed(self._fit))
        )

    def _fit(self) -> Fit:
        model, components = self.settings.model, min(self._wanted, self.classical.vectors.shape[1])
        if model.method == "robust":
            return robust(self.z, components)
        if model.method == "pcp":
            return pursuit(self.z)
        if model.method == "sparse":
            return sparse(self.z, self.classical, components, model.sparsity)
        groupings = self.with_role("grouping")
        if not (model.classes or groupings):
            raise UserError("LDA needs a grouping. Mark a column as one, or choose the classes.")
        name = model.classes or groupings[0]
        self.table.require([name])
        if name in self.variables:
            raise UserError("{name} can't be both a variable and the groups of LDA.", name=name)
        return discriminant(self.z, self.classical, self.grouping(name).codes, name)

    @property
    def available(self) -> int:
        """How many components can be shown."""
        return self.fit.vectors.shape[1]

    @property
    def kept(self) -> int:
        return min(self._wanted, self.available)

    @property
    def shares(self) -> np.ndarray:
        return self.fit.eigenvalues / self.fit.total_variance

    def name(self, component: int) -> str:
        return f"{'LD' if self.method == 'lda' else 'PC'}{component + 1}"

    @property
    def names(self) -> list[str]:
        return [self.name(component) for component in range(self.kept)]

    def derived[T](self, what: Hashable, compute: Callable[[], T]) -> T:
        """Caches something that depends on the fit and on the number kept."""
        return RESULTS.get((*self.fit_key, self.kept, what), compute)

    # ---- Scores and their relation to the variables

    def _scores(self, first: int, stop: int) -> np.ndarray:
        if self.fit.scores is not None:
            return self.fit.scores[:, first:stop]

        def compute() -> np.ndarray:
            vectors = self.fit.vectors[:, first:stop]
            scores = self.z.times(vectors)
            if isinstance(self.fit.offset, np.ndarray):
                scores -= self.fit.offset @ vectors
            return scores

        return RESULTS.get((*self.fit_key, "scores", first, stop), compute)

    def score(self, component: int) -> np.ndarray:
        block, at = divmod(component, _SCORED_TOGETHER)
        return self._scores(block * _SCORED_TOGETHER, (block + 1) * _SCORED_TOGETHER)[:, at]

    @property
    def score_matrix(self) -> np.ndarray:
        return self._scores(0, max(self.kept, _SCORED_TOGETHER))[:, : self.kept]

    def spread(self, component: int) -> float:
        """The standard deviation of a component's scores."""
        if self.method in ("sparse", "lda"):
            scores = self.score(component)
            return float(np.sqrt(np.average(scores**2, weights=self.z.weights) * self._inflation))
        return float(np.sqrt(self.fit.eigenvalues[component]))

    @property
    def _inflation(self) -> float:
        return self.z.count / self.z.divisor

    def correlation_matrix(self, components: Sequence[int]) -> np.ndarray:
        """Variables × components: their correlations, over the rows that the method trusted."""
        at, fit = list(components), self.fit
        if self.method == "classical":
            return fit.vectors[:, at] * np.sqrt(fit.eigenvalues[at] / self.z.variances[:, None])

        def compute() -> np.ndarray:
            rows = fit.details.get("regular", slice(None))
            weights = None if self.z.weights is None else self.z.weights[rows]
            scores = np.column_stack([self.score(component)[rows] for component in at])
            unit = Scaled.of(scores, True, weights).rows()
            return Scaled.of(self.z.values[rows], True, weights).covariance_with(unit)

        return RESULTS.get((*self.fit_key, "correlations", *at), compute)

    def loading_matrix(self, components: Sequence[int]) -> np.ndarray:
        at = list(components)
        return self.fit.vectors[:, at] * np.array([self.spread(component) for component in at])

    @property
    def notices(self) -> list[Notice]:
        """Everything guessed, skipped, dropped or imputed."""
        notices = standing_notices(self.table, set(self.with_role("variable")))
        notices += [*self.cleaned.notices, *self._scaled[1], *self.fit.notices]
        if self.scaling != self.settings.scaling:
            notices.append(
                Notice("Robust PCA standardises by the MAD, which outliers can't inflate.")
            )
        if (self.settings.retention.components or 0) > self.kept:
            notices.append(Notice("Only {kept} components exist, so all are kept.", kept=self.kept))
        return notices
