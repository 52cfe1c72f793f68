"""A table and settings → a complete matrix, ready to be scaled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_engine.numerics.scaled import moments
from pca_engine.prepare.gaps import drop_for_gaps, fill_gaps
from pca_engine.prepare.imputation import Imputer
from pca_engine.prepare.selection import (
    Ledger,
    column_roles,
    drop_weightless,
    open_ledger,
    row_weights,
)
from pca_engine.prepare.transforms import along_rows, logged
from pca_engine.problems import Message, Notice, UserError
from pca_engine.settings import Settings
from pca_engine.tables.table import Table

_GLANCE = 32
_LARGEST_SPREAD = 1e70  # its fourth power is still a number


@dataclass(frozen=True)
class Cleaned:
    values: np.ndarray
    rows: np.ndarray  # positions in the table
    variables: tuple[str, ...]
    inputs: tuple[str, ...]  # the columns that a new row must have
    weights: np.ndarray | None
    gaps: np.ndarray | None  # flags the cells of `values` that were filled
    imputer: Imputer | None
    mean: np.ndarray
    squares: np.ndarray
    dropped_rows: list[tuple[Message, np.ndarray]]
    dropped_columns: dict[str, Message]
    notices: tuple[Notice, ...]


def chosen(table: Table, settings: Settings) -> Ledger:
    """The rows and variables that the settings ask for, before any is lost to gaps."""
    roles = column_roles(table, settings.columns)
    variables = [name for name in table.names if roles[name] == "variable"]
    if settings.columns.variables is not None:
        variables = [n for n in dict.fromkeys(settings.columns.variables) if roles[n] == "variable"]
    ledger = open_ledger(table, variables, settings.rows)
    if settings.columns.weights:
        drop_weightless(ledger, settings.columns.weights)
    if len(ledger.rows) < 2:
        raise UserError(
            "PCA needs at least two rows, and {left} of {rows} can be used. "
            "Add rows, or loosen the filters.",
            left=len(ledger.rows),
            rows=table.rows,
        )
    _require_two(ledger)
    return ledger


def clean(table: Table, settings: Settings) -> Cleaned:
    cleaning, ledger = settings.cleaning, chosen(table, settings)
    values = ledger.values()
    incomplete = bool(np.isnan(values.min()))
    if incomplete:
        drop_for_gaps(ledger, np.isnan(values), cleaning.missing)
        values = ledger.values()
    spectral = cleaning.transform not in ("none", "log")
    # A flat stretch is part of a spectrum, so there only empty columns leave first.
    if (steady := _steady(values, empty_only=spectral)).any():
        ledger.drop_columns(steady, Message("it is constant in the rows used"))
        _require_two(ledger)
        values = ledger.values()
    values, inputs = logged(values, ledger.variables, cleaning), tuple(ledger.variables)
    weights, imputer, gaps = row_weights(ledger, settings.columns.weights), None, None
    if incomplete and (missing := np.isnan(values)).any():
        gaps, values = missing, np.array(values)
        if not spectral or np.nanmax(np.abs(values)) > _LARGEST_SPREAD:
            _require_squarable(np.fmax.reduce(values) - np.fmin.reduce(values), inputs)
        imputer = fill_gaps(ledger, values, gaps, weights, cleaning)
    values = along_rows(values, cleaning)
    with np.errstate(over="ignore", invalid="ignore", under="ignore"):
        mean, squares = moments(values, weights)
    leaving = squares <= 1e-24 * squares.max() if spectral else np.zeros(len(inputs), bool)
    ledger.drop_columns(leaving, Message("it is constant in the rows used"))
    _require_squarable(np.sqrt(squares[~leaving]), ledger.variables)
    if cleaning.top_variables:
        rank = np.argsort(np.argsort(-squares, kind="stable"))
        why = Message("not among the {top} most variable", top=cleaning.top_variables)
        ledger.drop_columns((rank >= cleaning.top_variables)[~leaving], why)
        leaving |= rank >= cleaning.top_variables
    _require_two(ledger)
    if leaving.any():
        values, mean, squares = values[:, ~leaving], mean[~leaving], squares[~leaving]
        gaps = None if gaps is None else gaps[:, ~leaving]
    return Cleaned(
        values,
        ledger.rows,
        tuple(ledger.variables),
        inputs if spectral or imputer else tuple(ledger.variables),
        weights,
        gaps,
        imputer,
        mean,
        squares,
        ledger.dropped_rows,
        ledger.dropped_columns,
        tuple(ledger.notices),
    )


def _require_squarable(spreads: np.ndarray, names: Sequence[str]) -> None:
    usable = (spreads > 1 / _LARGEST_SPREAD) & (spreads < _LARGEST_SPREAD)
    if not usable.all():
        raise UserError(
            "The values in {names} are too large or too small to square. Change their units.",
            names=[names[at] for at in np.flatnonzero(~usable).tolist()],
        )


def _steady(values: np.ndarray, empty_only: bool) -> np.ndarray:
    steady = ~(np.fmax.reduce(values[:_GLANCE]) > np.fmin.reduce(values[:_GLANCE]))
    suspects = values[:, steady]
    high = np.fmax.reduce(suspects)
    steady[steady] = np.isnan(high) if empty_only else ~(high > np.fmin.reduce(suspects))
    return steady


def _require_two(ledger: Ledger) -> None:
    if len(ledger.variables) >= 2:
        return
    table, reasons = ledger.table, ledger.table.reasons | ledger.dropped_columns
    others = [
        Message("{name} ({why})", name=name, why=reasons.get(name, Message("not selected")))
        for name in table.names[:100]
        if name not in ledger.variables
    ]
    if not others:
        raise UserError(
            "PCA needs at least two numeric columns, and the file has only {names}. "
            "If the cells were not told apart, choose the separator.",
            names=table.names,
        )
    raise UserError(
        "PCA needs at least two numeric columns that vary, and there are {count}. "
        "Left out: {others}. Select more variables, or check how the file was read.",
        count=len(ledger.variables),
        others=others,
    )
