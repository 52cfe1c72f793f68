"""What is done about gaps, and what each choice would cost."""

from dataclasses import dataclass

import numpy as np

from pca_engine.prepare.imputation import Imputer, fill_with_means, impute
from pca_engine.prepare.selection import Ledger
from pca_engine.problems import Message, Notice, UserError
from pca_engine.settings import Cleaning, Missing

MOSTLY_EMPTY = 0.5
AFFORDABLE_LOSS = 0.05


@dataclass(frozen=True)
class Cost:
    columns: np.ndarray  # flags: left out
    rows: np.ndarray  # flags: left out
    cells: int  # filled in


def cost_of(gaps: np.ndarray, missing: Missing) -> Cost:
    share = gaps.mean(axis=0)
    columns = share > MOSTLY_EMPTY if missing == "auto" else share == 1
    gaps = gaps[:, ~columns]
    incomplete = np.count_nonzero(gaps, axis=1) > 0
    if missing == "drop" or (missing == "auto" and incomplete.mean() <= AFFORDABLE_LOSS):
        return Cost(columns, incomplete, 0)
    empty = np.count_nonzero(gaps, axis=1) == gaps.shape[1]
    return Cost(columns, empty, int(np.count_nonzero(gaps[~empty])))


def drop_for_gaps(ledger: Ledger, gaps: np.ndarray, missing: Missing) -> None:
    cost = cost_of(gaps, missing)
    why = Message("more than half empty") if missing == "auto" else Message("it is empty")
    ledger.drop_columns(cost.columns, why)
    if len(ledger.variables) < 2:
        raise UserError(
            "Fewer than two numeric columns have enough values. Fill the gaps with the mean "
            "or iteratively to use sparse columns too."
        )
    if np.count_nonzero(~cost.rows) < 2:
        raise UserError("Fewer than two rows are complete. Fill the gaps instead of dropping rows.")
    holes = [ledger.variables[at] for at in np.flatnonzero(gaps[:, ~cost.columns].any(axis=0))]
    why = Message("no values at all") if cost.cells else Message("gaps in {names}", names=holes)
    ledger.drop_rows(cost.rows, why)


def fill_gaps(
    ledger: Ledger,
    values: np.ndarray,
    gaps: np.ndarray,
    weights: np.ndarray | None,
    cleaning: Cleaning,
) -> Imputer:
    names = [ledger.variables[at] for at in np.flatnonzero(gaps.any(axis=0))]
    cells = int(np.count_nonzero(gaps))
    if cleaning.missing == "mean":
        imputer, how = fill_with_means(values, gaps, weights), Message("with the column's mean")
    else:
        imputer, converged = impute(values, gaps, weights, cleaning.impute_components)
        how = Message("by regularised iterative PCA of rank {rank}", rank=len(imputer.shrinkage))
        if not len(imputer.shrinkage):
            how = Message("with the column's mean, since no component stands above noise")
        if not converged:
            ledger.notices.append(Notice("The filled values had not settled when iteration ended."))
    ledger.notices.append(
        Notice(
            "Gaps were filled {how} (cells: {cells}, or {share:.1%}) in {names}.",
            how=how,
            cells=cells,
            share=cells / gaps.size,
            names=names,
        )
    )
    return imputer
