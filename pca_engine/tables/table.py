"""A table as read: numbers in one matrix, text as codes, and an account of every guess."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from pca_engine.cache import RESULTS, Key
from pca_engine.language import N_
from pca_engine.numerics.describe import describe
from pca_engine.problems import Message, Notice, UserError
from pca_engine.settings import Reading
from pca_engine.tables.source import Format

if TYPE_CHECKING:
    import pandas as pd

Role = Literal["variable", "supplementary", "label", "grouping", "weights", "ignored"]
SEPARATOR_NAMES = {
    "comma": N_("separated by commas"),
    "semicolon": N_("separated by semicolons"),
    "tab": N_("separated by tabs"),
    "pipe": N_("separated by vertical bars"),
    "spaces": N_("separated by spaces"),
    "aligned": N_("separated by two or more spaces"),
}
DECIMAL_NAMES = {"point": N_("decimal point"), "comma": N_("decimal comma")}


@dataclass(frozen=True)
class Categories:
    """Row i holds `levels[codes[i]]`; a code of -1 is a blank. Levels come as they appear."""

    codes: np.ndarray
    levels: Sequence[str]

    @classmethod
    def of_numbers(cls, values: np.ndarray) -> Categories:
        present = ~np.isnan(values)
        distinct, inverse = np.unique(values[present], return_inverse=True)
        codes = np.full(len(values), -1, np.int32)
        codes[present] = inverse
        return cls(codes, [repr(value).removesuffix(".0") for value in distinct.tolist()])

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> Categories:
        levels: dict[str, int] = {}
        codes = [levels.setdefault(text, len(levels)) if text else -1 for text in texts]
        return cls(np.array(codes, np.int32), list(levels))

    def texts(self, rows: Any = slice(None)) -> list[str]:
        return [self.levels[code] if code >= 0 else "" for code in self.codes[rows].tolist()]

    def take(self, rows: Any) -> Categories:
        """The same levels, so that a group keeps its code and its colour."""
        return Categories(self.codes[rows], self.levels)


@dataclass(frozen=True)
class Origin:
    """Where the cells were in the file."""

    format: Format = "frame"
    sheets: tuple[str, ...] = ()
    head: tuple[str, ...] = ()  # the first lines, as they are
    fields: tuple[str, ...] = ()  # the name of every field, blank ones included
    lines: np.ndarray | None = None  # each row's 1-based line
    ambiguous: tuple[str, ...] = ()  # columns where 1.234 could be read the other way


@dataclass(frozen=True)
class Table:
    """A row's identity is its 0-based position here, in every plot, selection and export."""

    key: Key  # the digest of the bytes, then whatever else decided the cells
    names: tuple[str, ...]  # every column, unique, in the file's order
    numeric: tuple[str, ...]  # the columns of `numbers`
    numbers: np.ndarray  # float64, rows × numeric; NaN is a gap, and nothing is infinite
    texts: dict[str, Categories]  # every other column, and numeric identifiers as they were typed
    roles: dict[str, Role]  # the guess for every column; at most one is the label
    reasons: dict[str, Message] = field(default_factory=dict)  # why a column isn't a variable
    damaged: dict[int, Message] = field(default_factory=dict)  # rows read but never fitted
    skipped: dict[int, Message] = field(default_factory=dict)  # 1-based lines that aren't data
    notices: tuple[Notice, ...] = ()
    reading: Reading = field(default_factory=Reading)  # as worked out: no guess is left open
    origin: Origin = field(default_factory=Origin)

    @property
    def rows(self) -> int:
        return len(self.numbers)

    @cached_property
    def position(self) -> dict[str, int]:
        """Where each numeric column is in `numbers`."""
        return {name: at for at, name in enumerate(self.numeric)}

    def with_role(self, role: Role) -> list[str]:
        return [name for name, guess in self.roles.items() if guess == role]

    def how_read(self) -> list[Message]:
        encoding = (self.reading.encoding or "").upper().replace("_", "-")
        return [
            Message("{encoding:plain} text", encoding=encoding),
            Message(SEPARATOR_NAMES[self.reading.separator or "comma"]),
            Message(DECIMAL_NAMES[self.reading.decimal or "point"]),
        ]

    def require(self, names: Sequence[str]) -> None:
        if unknown := [name for name in names if name not in self.roles]:
            raise UserError(
                "The table has no column called {unknown}. Its columns are {names}.",
                unknown=unknown,
                names=self.names,
            )

    def column(self, name: str) -> np.ndarray:
        return self.numbers[:, self.position[name]]

    def block(self, rows: np.ndarray, names: Sequence[str]) -> np.ndarray:
        """Ascending rows of numeric columns; where possible a view, not to be written to."""
        at = np.array([self.position[name] for name in names], int)
        if len(at) and np.all(np.diff(at) == 1):
            columns = self.numbers[:, at[0] : at[-1] + 1]
            return columns if len(rows) == self.rows else columns[rows]
        return (
            self.numbers.take(at, 1) if len(rows) == self.rows else self.numbers[np.ix_(rows, at)]
        )

    def labels(self, rows: np.ndarray, column: str | None) -> list[str]:
        """The rows' entries in `column`, or else their 1-based numbers."""
        if column in self.texts:
            names = self.texts[column].texts(rows)
        else:
            names = Categories.of_numbers(self.column(column)[rows]).texts() if column else []
        pairs = zip_longest(names, rows.tolist())
        return [name or str(row + 1) for name, row in pairs]

    def statistics(self) -> dict[str, np.ndarray]:
        """Of each numeric column as read, gaps ignored."""
        return RESULTS.get((*self.key, "statistics"), lambda: describe(self.numbers))

    def categories(self, name: str) -> Categories:
        if name in self.texts:
            return self.texts[name]
        return RESULTS.get(
            (*self.key, "levels", name), lambda: Categories.of_numbers(self.column(name))
        )

    def frame(self, rows: Any = slice(None), names: Sequence[str] | None = None) -> pd.DataFrame:
        """The chosen rows and columns, indexed by the 1-based row number."""
        import pandas as pd

        names = self.names if names is None else names
        index = np.arange(1, self.rows + 1)[rows]
        numeric = [name for name in names if name not in self.texts]
        block = self.numbers[rows][:, [self.position[name] for name in numeric]]
        texts = {name: self.texts[name].texts(rows) for name in names if name in self.texts}
        parts = [pd.DataFrame(block, index, numeric), pd.DataFrame(texts, index)]
        return pd.concat(parts, axis=1)[list(names)]
