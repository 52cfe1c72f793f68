"""A first guess at what each column is for. A number is left out only on evidence."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from pca_engine.problems import Message, Notice
from pca_engine.tables import names as naming
from pca_engine.tables.quantities import look_like_numbers
from pca_engine.tables.table import Categories, Role, Table

_GLANCE = 64
Guess = tuple[Role, Message]
_NEARLY_NUMERIC: Guess = "grouping", Message("its numbers are mixed with text, or stored as text")


class LeftOut(Notice):
    """A guess about columns, which no longer holds for any that is used after all."""

    __slots__ = ()


def standing_notices(table: Table, used: Collection[str]) -> list[Notice]:
    notices = []
    for notice in table.notices:
        if not isinstance(notice, LeftOut):
            notices.append(notice)
        elif names := [name for name in notice.values["names"] if name not in used]:
            notices.append(Notice(notice.template, why=notice.values["why"], names=names))
    return notices


def with_roles(table: Table, unnamed: Collection[str], has_header: bool = True) -> Table:
    guesses = {name: _of_text(c) for name, c in table.texts.items() if name not in table.position}
    glance = table.numbers[:_GLANCE]
    steady = ~(np.fmax.reduce(glance) > np.fmin.reduce(glance))
    stepping = np.mean(np.diff(glance, axis=0) == 1, axis=0) > 0.5 if len(glance) > 2 else steady
    identifiers = []
    for at, name in enumerate(table.numeric):
        bare = has_header and name in unnamed
        if steady[at] or stepping[at] or bare or naming.may_be_special(name):
            guess = _of_numbers(table, name, bare, unnamed)
            if guess and guess[0] == "label":
                identifiers.append(name)
                guess = "ignored", guess[1]
            if guess:
                guesses[name] = guess
    if label := _label(table, guesses, identifiers):
        guesses[label] = "label", Message("it names the rows")
    reasons = {name: guesses[name][1] for name in table.names if name in guesses}
    left_out: dict[str, list[str]] = {}
    for name, why in reasons.items():
        if (
            name in table.position
            or guesses[name][0] == "ignored"
            or guesses[name] is _NEARLY_NUMERIC
        ):
            left_out.setdefault(why.template, []).append(name)
    notices = [
        LeftOut("Left out of the fit ({why}): {names}.", why=reasons[group[0]], names=group)
        for group in left_out.values()
    ]
    roles: dict[str, Role] = dict.fromkeys(table.names, "variable")
    roles |= {name: guess[0] for name, guess in guesses.items()}
    return replace(table, roles=roles, reasons=reasons, notices=(*table.notices, *notices))


def _of_text(column: Categories) -> Guess:
    if not column.levels:
        return "ignored", Message("it is empty")
    sample = column.levels[:50]
    if sum(bool(naming.DATE.match(level)) for level in sample) > 0.8 * len(sample):
        return "grouping", Message("it holds dates or times")
    return _NEARLY_NUMERIC if look_like_numbers(sample) else ("grouping", Message("it holds text"))


def _of_numbers(table: Table, name: str, bare: bool, unnamed: Collection[str]) -> Guess | None:
    column = table.column(name)
    if table.damaged:
        column = column.copy()
        column[list(table.damaged)] = np.nan
    present = ~np.isnan(column)
    values = column[present]
    if not len(values):
        return "ignored", Message("it is empty")
    low, high = values.min(), values.max()
    if low == high and table.rows > 1:
        return "ignored", Message("it is constant")
    if np.all(values % 1 == 0):
        span = naming.date_range(name)
        if span and span[0] <= low and high <= span[1]:
            return "grouping", Message("it is part of a date")
        counts = np.array_equal(np.diff(values), np.diff(np.flatnonzero(present)))
        if counts and len(values) >= (3 if low <= 1 and name == table.names[0] else 6):
            return "label", Message("it counts the rows")
        first = bare and name == table.names[0]
        if naming.names_an_identifier(name) or (
            (first or naming.names_a_counter(name)) and len(np.unique(values)) == len(values)
        ):
            return "label", Message("it is an identifier")
    if bare and len(unnamed) < 10 and _sums_others(table, name, unnamed):
        return "ignored", Message("it has no name and sums other columns")
    return None


def _sums_others(table: Table, name: str, unnamed: Collection[str]) -> bool:
    """Whether it is the sum of two or more neighbouring named columns, up to the last one."""
    at = table.position[name]
    named = [i for i, other in enumerate(table.numeric) if other not in unnamed]
    block = np.nan_to_num(table.numbers[:1000])
    for side in ([i for i in named if i < at][::-1], [i for i in named if i > at]):
        sums = np.cumsum(block[:, side], axis=1)[:, 1:]
        if np.any(np.isclose(sums, block[:, [at]], rtol=1e-3, atol=0).mean(axis=0) > 0.9):
            return True
    return False


def _label(table: Table, guesses: dict[str, Guess], identifiers: list[str]) -> str | None:
    """The first column that tells all rows apart: text before numbers, unless far to the right."""
    texts = [
        name
        for name, guess in guesses.items()
        if name not in table.position
        and (guess is not _NEARLY_NUMERIC or name == table.names[0] or naming.names_the_rows(name))
    ]
    early = [n for n in texts if n in table.names[:3] or naming.names_the_rows(n)]
    for name in dict.fromkeys([*early, *identifiers, *texts]):
        column = table.texts.get(name)
        if (len(column.levels) if column else len(np.unique(table.column(name)))) == table.rows:
            return name
    return None
