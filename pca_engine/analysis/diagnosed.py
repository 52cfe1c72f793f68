"""What can be said about a fit. Nothing here is computed until it is asked for."""

import numpy as np

from pca_engine.analysis.core import Core
from pca_engine.analysis.projection import FrozenModel, Projection, place
from pca_engine.cache import RESULTS
from pca_engine.diagnostics import checks, groups, second_opinions, stability
from pca_engine.diagnostics.adequacy import Adequacy, adequacy
from pca_engine.diagnostics.distances import Distances, Limits, distances
from pca_engine.diagnostics.readings import reading
from pca_engine.methods.fit import Fit
from pca_engine.methods.rotation import Rotated, rotate
from pca_engine.prepare.scaling import Recipe
from pca_engine.problems import Message, UserError
from pca_engine.tables.table import Categories

FEW_LEVELS, MOST_LEVELS = 12, 200


class Diagnosed(Core):
    @property
    def orthogonal(self) -> bool:
        return self.method not in ("sparse", "lda")

    def require_orthogonal(self) -> None:
        if not self.orthogonal:
            raise UserError(
                "This is undefined for sparse PCA and LDA, whose axes are not at right angles. "
                "Choose classical or robust PCA."
            )

    @property
    def adequacy(self) -> Adequacy:
        rank = len(self.classical.eigenvalues)
        return RESULTS.get((*self.prepared_key, "adequacy"), lambda: adequacy(self.z, rank))

    @property
    def _distances(self) -> tuple[Distances, Limits]:
        self.require_orthogonal()
        classical = self.method == "classical"
        return self.derived("distances", lambda: distances(self.z, self.fit, self.kept, classical))

    @property
    def row_distances(self) -> Distances:
        return self._distances[0]

    @property
    def rotated(self) -> Rotated | None:
        rotation = self.settings.retention.rotation
        if rotation == "none":
            return None
        self.require_orthogonal()
        return self.derived(
            rotation, lambda: rotate(self.loading_matrix(range(self.kept)), rotation)
        )

    @property
    def intervals(self) -> stability.Intervals:
        if self.method != "classical":
            raise UserError("Bootstrap intervals are computed for classical PCA only.")
        standardised = self.scaling.scale == "standard"
        return self.derived(
            "bootstrap", lambda: stability.bootstrap(self.z, self.fit, self.kept, standardised)
        )

    @property
    def close_components(self) -> list[Message]:
        return [
            Message(
                "{first:plain} and {second:plain} are too close to tell apart: another sample "
                "could swap or mix them, so read them together.",
                first=self.name(at),
                second=self.name(at + 1),
            )
            for at in stability.too_close(self.fit.eigenvalues, self.z.count, self.kept)
            if self.orthogonal
        ]

    def reading(self, component: int, flipped: bool = False) -> Message:
        correlations = self.correlation_matrix([component])[:, 0]
        return reading(
            self.name(component), -correlations if flipped else correlations, self.variables
        )

    @property
    def rotated_readings(self) -> list[Message]:
        if self.rotated is None:
            return []
        pattern = self.rotated.loadings / np.sqrt(self.z.variances)[:, None]
        return [reading(f"RC{at + 1}", pattern[:, at], self.variables) for at in range(self.kept)]

    @property
    def headline(self) -> Message:
        share = float(self.shares[: self.kept].sum())
        if self.method == "lda":
            return Message("These axes hold {share:.1%} of the separation of groups.", share=share)
        if self.kept == 1:
            return Message("One component holds {share:.1%} of the variance.", share=share)
        return Message(
            "{kept} components hold {share:.1%} of the variance.", kept=self.kept, share=share
        )

    @property
    def usable_groupings(self) -> list[str]:
        """Groupings with several rows to a level: with fewer, any grouping explains much."""

        def usable(name: str) -> bool:
            levels = int(np.count_nonzero(np.bincount(self.grouping(name).codes + 1)[1:]))
            rows = len(self.rows)
            return 2 <= levels <= min(MOST_LEVELS, max(rows / 4, min(0.7 * rows, FEW_LEVELS)))

        key = (*self.cleaned_key, "groupings")
        return RESULTS.get(key, lambda: list(filter(usable, self.with_role("grouping"))))

    def separation(self, name: str) -> groups.Separation:
        return self.derived(
            ("separation", name),
            lambda: groups.separation(self.score_matrix, self.grouping(name).codes, self.z.weights),
        )

    def clusters(self, count: int, method: groups.Clustering = "kmeans") -> Categories:
        codes = self.derived(
            (method, count), lambda: groups.clusters(self.score_matrix, count, method)
        )
        return Categories(codes, [str(code + 1) for code in range(int(codes.max()) + 1)])

    @property
    def local_outlier_factor(self) -> np.ndarray:
        scores = self.score_matrix[:, : second_opinions.LOF_COMPONENTS]
        return self.derived("lof", lambda: second_opinions.local_outlier_factor(scores))

    @property
    def gap_code_suspects(self) -> dict[int, list[str]]:
        inputs = self.cleaned.inputs
        return RESULTS.get(
            (*self.cleaned_key, "codes"),
            lambda: checks.suspected_gap_codes(self.table.block(self.rows, inputs), inputs),
        )

    @property
    def checks(self) -> list[Message]:
        """Things in this table that deserve a second look."""
        return RESULTS.get((*self.fit_key, "checks"), self._checks)

    def _checks(self) -> list[Message]:
        found = [
            Message(
                "The value {code:d} in {names} looks like a code for a gap. If it is, add it to "
                "the gap codes.",
                code=code,
                names=names,
            )
            for code, names in self.gap_code_suspects.items()
        ]
        if checks.looks_transposed(self.table):
            found.append(Message("The samples seem to be in columns. If they are, transpose."))
        found += checks.code_like(self.z.values, self.variables)
        variable, row = checks.dominance(self.fit, self.score(0), self.variables)
        if variable and self.scaling.scale != "standard" and self.orthogonal:
            found.append(
                Message(
                    "{name} makes PC1 by itself, because it varies most. Standardise, unless "
                    "that is what you want.",
                    name=variable,
                )
            )
        if row >= 0 and self.method == "classical":
            found.append(
                Message(
                    "Row {label} makes PC1 by itself. Check it for a typing error, exclude it, "
                    "or use robust PCA.",
                    label=self.labels(self.rows[[row]])[0],
                )
            )
        found += checks.redundancies(self.z, len(self.classical.eigenvalues), self.variables)
        return found

    @property
    def model(self) -> FrozenModel:
        """All that is needed to place new rows, and nothing of the fitted ones."""
        cleaned, z, fit, kept = self.cleaned, self.z, self.fit, self.kept
        cleaning = self.settings.cleaning
        return FrozenModel(
            Recipe(cleaned.inputs, cleaned.variables, cleaning, cleaned.imputer, z.center, z.scale),
            Fit(fit.eigenvalues, fit.vectors[:, :kept], fit.total_variance, fit.offset),
            tuple(self.names),
            self._distances[1] if self.orthogonal else None,
        )

    @property
    def supplementary(self) -> Projection | None:
        """The supplementary rows, placed in the model."""
        if not (numbers := self.settings.rows.supplementary_rows):
            return None
        rows = np.unique(numbers) - 1
        return self.derived(
            "others", lambda: place(self.model, self.table, rows, self.label_column)
        )
