"""Centring and scaling under each convention, and the recipe that replays all preparation."""

from dataclasses import dataclass

import numpy as np

from pca_engine.numerics.medians import median_and_mad
from pca_engine.numerics.scaled import Scaled
from pca_engine.prepare.cleaning import Cleaned
from pca_engine.prepare.imputation import Imputer
from pca_engine.prepare.selection import Ledger
from pca_engine.prepare.transforms import along_rows, logged
from pca_engine.problems import Message, Notice
from pca_engine.settings import Cleaning, Scaling


def scaled(cleaned: Cleaned, scaling: Scaling) -> tuple[Scaled, tuple[Notice, ...]]:
    values, weights = cleaned.values, cleaned.weights
    count = float(len(values) if weights is None else weights.sum())
    divisor = count if scaling.convention == "factominer" else count - 1
    deviation = np.sqrt(cleaned.squares / (count - 1 if scaling.convention == "r" else count))
    notices: tuple[Notice, ...] = ()
    match scaling.scale:
        case "standard":
            scale = deviation
        case "center":
            scale = np.ones_like(deviation)
        case "pareto":
            scale = np.sqrt(deviation)
        case "range":
            scale = np.ptp(values, axis=0)
        case "mad":
            mad = median_and_mad(values, weights)[1]
            scale = np.where(mad > 0, mad, deviation)
            if tied := [cleaned.variables[at] for at in np.flatnonzero(mad == 0)]:
                notice = Notice(
                    "Most values of {names} are equal, so the standard deviation stands in for "
                    "a MAD of zero.",
                    names=tied,
                )
                notices = (notice,)
    variances = cleaned.squares / divisor / scale**2
    return Scaled(values, cleaned.mean, scale, variances, divisor, weights), notices


@dataclass(frozen=True)
class Recipe:
    """Everything learnt from the fitted rows that is needed to prepare new ones."""

    inputs: tuple[str, ...]
    variables: tuple[str, ...]
    cleaning: Cleaning
    imputer: Imputer | None
    center: np.ndarray
    scale: np.ndarray

    def replay(self, ledger: Ledger) -> np.ndarray:
        """The prepared rows of `ledger`, which records those that can't be prepared."""
        gaps = np.isnan(ledger.values())
        holes = [self.inputs[at] for at in np.flatnonzero(gaps.any(axis=0))]
        if self.imputer is None:
            ledger.drop_rows(gaps.any(axis=1), Message("gaps in {names}", names=holes))
        else:
            ledger.drop_rows(gaps.all(axis=1), Message("no values at all"))
        if not len(ledger.rows):
            return np.empty((0, len(self.variables)))
        values = np.array(logged(ledger.values(), self.inputs, self.cleaning))
        if self.imputer is not None and holes:
            self.imputer.fill(values, np.isnan(values))
            notice = Notice("Gaps in {names} were filled from the fitted model.", names=holes)
            ledger.notices.append(notice)
        position = {name: at for at, name in enumerate(self.inputs)}
        values = along_rows(values, self.cleaning)[:, [position[n] for n in self.variables]]
        return (values - self.center) / self.scale
