"""Which columns and rows the settings ask for."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np

from pca_engine.problems import Message, Notice, UserError
from pca_engine.settings import Columns, RowFilter, Rows
from pca_engine.tables.table import Role, Table


def column_roles(table: Table, columns: Columns) -> dict[str, Role]:
    """The table's guesses, overruled by the user's choices."""
    single = [name for name in (columns.label, columns.weights) if name]
    chosen = columns.variables or ()
    table.require([*chosen, *columns.supplementary, *columns.groupings, *columns.ignored, *single])
    needed = [*chosen, *([columns.weights] if columns.weights else [])]
    if text := [name for name in needed if name not in table.position]:
        raise UserError(
            "{names} must be numeric, but holds text. Choose other columns.", names=text
        )
    roles = dict(table.roles)
    if columns.variables is not None:
        roles |= dict.fromkeys(table.with_role("variable"), "ignored")
        roles |= dict.fromkeys(columns.variables, "variable")
    for name in columns.supplementary:
        roles[name] = "supplementary" if name in table.position else "grouping"
    roles |= dict.fromkeys(columns.groupings, "grouping")
    roles |= dict.fromkeys(columns.ignored, "ignored")
    if columns.label:
        roles |= {name: "ignored" for name, role in roles.items() if role == "label"}
        roles[columns.label] = "label"
    if columns.weights:
        roles[columns.weights] = "weights"
    return roles


def giving_role(table: Table, columns: Columns, role: Role, names: Sequence[str]) -> Columns:
    """Exactly `names` get the role. A column that loses it returns to its guess, or to none."""
    guesses, roles = table.roles, column_roles(table, columns)
    for name in [name for name, own in roles.items() if own == role]:
        roles[name] = guesses[name] if guesses[name] not in (role, "label") else "ignored"
    roles |= dict.fromkeys(names, role)

    def moved_to(wanted: Role) -> tuple[str, ...]:
        return tuple(name for name, own in roles.items() if own == wanted != guesses[name])

    variables = tuple(name for name, own in roles.items() if own == "variable")
    return Columns(
        None if list(variables) == table.with_role("variable") else variables,
        moved_to("supplementary"),
        moved_to("grouping"),
        tuple(name for name in moved_to("ignored") if guesses[name] != "variable"),
        next(iter(moved_to("label")), None),
        next(iter(moved_to("weights")), None),
    )


def matching(names: Sequence[str], pattern: str) -> list[str]:
    """Case is ignored; * and ? are wildcards, and without them any part of a name may match."""
    pattern = pattern.casefold().replace("[", "[[]")
    wanted = pattern if {"*", "?"} & set(pattern) else f"*{pattern}*"
    return [name for name in names if fnmatchcase(name.casefold(), wanted)]


@dataclass
class Ledger:
    """The rows and variables still in the fit, and why each of the others left."""

    table: Table
    variables: list[str]
    rows: np.ndarray
    dropped_rows: list[tuple[Message, np.ndarray]]
    dropped_columns: dict[str, Message]
    notices: list[Notice]

    def drop_rows(self, leaving: np.ndarray, why: Message, notify: bool = True) -> None:
        """`leaving` has a flag for each row that is still in."""
        if leaving.any():
            gone, self.rows = self.rows[leaving], self.rows[~leaving]
            self.dropped_rows.append((why, gone))
            if notify:
                self.notices.append(
                    Notice("Left out ({why}): row no. {rows:d}.", why=why, rows=(gone + 1).tolist())
                )

    def drop_columns(self, leaving: np.ndarray, why: Message) -> None:
        if leaving.any():
            gone = [self.variables[at] for at in np.flatnonzero(leaving)]
            self.variables = [self.variables[at] for at in np.flatnonzero(~leaving)]
            self.dropped_columns |= dict.fromkeys(gone, why)
            self.notices.append(
                Notice("Left out of the fit ({why}): {names}.", why=why, names=gone)
            )

    def values(self) -> np.ndarray:
        return self.table.block(self.rows, self.variables)


def open_ledger(table: Table, variables: list[str], rows: Rows) -> Ledger:
    ledger = Ledger(table, variables, np.arange(table.rows), [], {}, [])
    if table.damaged:
        damaged = np.isin(ledger.rows, list(table.damaged))
        ledger.drop_rows(damaged, Message("too few or too many fields"), notify=False)
    for row_filter in rows.filters:
        outside = ~_passes(table, row_filter)[ledger.rows]
        ledger.drop_rows(outside, Message("outside a filter"))
    for numbers, why in (
        (rows.exclude_rows, Message("excluded by choice")),
        (rows.supplementary_rows, Message("supplementary: shown, but not fitted")),
    ):
        if unknown := [number for number in numbers if not 1 <= number <= table.rows]:
            raise UserError(
                "There is no row {rows:d}: rows are numbered from 1 to {last}.",
                rows=unknown,
                last=table.rows,
            )
        if numbers:
            ledger.drop_rows(np.isin(ledger.rows + 1, numbers), why)
    return ledger


def _passes(table: Table, row_filter: RowFilter) -> np.ndarray:
    name = row_filter.column
    if name is not None:
        table.require([name])
    if name is not None and row_filter.levels is not None:
        column, wanted = table.categories(name), set(row_filter.levels)
        if unknown := sorted(wanted.difference(column.levels)):
            raise UserError(
                "{name} has no value {unknown}. Its values are {levels}.",
                name=name,
                unknown=unknown,
                levels=column.levels,
            )
        return np.array([*(level in wanted for level in column.levels), False])[column.codes]
    if name is not None and name not in table.position:
        raise UserError(
            "{names} must be numeric, but holds text. Choose other columns.", names=name
        )
    values = np.arange(1, table.rows + 1) if name is None else table.column(name)
    low = -np.inf if row_filter.low is None else row_filter.low
    high = np.inf if row_filter.high is None else row_filter.high
    return (values >= low) & (values <= high)


def drop_weightless(ledger: Ledger, name: str) -> None:
    weights = ledger.table.column(name)[ledger.rows]
    if (weights < 0).any():
        raise UserError(
            "The weights in {name} can't be negative. Choose another column.", name=name
        )
    ledger.drop_rows(~(weights > 0), Message("its weight is zero or missing"))


def row_weights(ledger: Ledger, name: str | None) -> np.ndarray | None:
    """Whole numbers count repeats; other weights are scaled to a mean of 1."""
    if not name:
        return None
    weights = ledger.table.column(name)[ledger.rows]
    return weights / weights.mean() if np.any(weights % 1) else weights
