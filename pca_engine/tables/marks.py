"""Is 1.234 a thousand? Settled by the user, else by the column, else by the rest of the file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_engine.problems import Notice
from pca_engine.settings import Reading
from pca_engine.tables.numbers import Form


@dataclass(frozen=True)
class Marks:
    decimal: Literal["point", "comma"]
    ambiguous: tuple[str, ...]  # columns whose reading is a guess
    notices: list[Notice]


def settle_marks(
    numbers: np.ndarray, forms: np.ndarray, names: Sequence[str], reading: Reading, seen: np.ndarray
) -> Marks:
    """Multiplies by 1,000, in place, the cells whose mark turns out to separate thousands."""
    point, comma = seen[Form.POINT], seen[Form.COMMA]
    points, commas = int(np.sum(point & ~comma)), int(np.sum(comma & ~point))
    by_file = commas > points if points + commas else reading.separator == "semicolon"
    file_comma = reading.decimal == "comma" if reading.decimal else by_file
    file_agrees = reading.decimal is not None or (points > 0) != (commas > 0)
    thousands, guessed = [], []
    for at in np.flatnonzero(seen[Form.POINT_OR_THOUSAND] | seen[Form.COMMA_OR_THOUSAND]).tolist():
        name, sure = names[at], True
        if name in reading.comma_columns or name in reading.point_columns:
            is_comma = name in reading.comma_columns
        elif point[at] and comma[at]:
            continue
        elif point[at] or comma[at]:
            is_comma = bool(comma[at])
        elif file_agrees:
            is_comma = file_comma
        else:
            is_comma, sure = _likelier_comma(numbers[:, at], forms[:, at], reading), False
        grouping = Form.POINT_OR_THOUSAND if is_comma else Form.COMMA_OR_THOUSAND
        if seen[grouping, at]:
            cells = forms[:, at] == grouping
            numbers[cells, at] = np.round(numbers[cells, at] * 1000)
            thousands.append(name)
        if not sure:
            guessed.append(name)
        if not (points or commas or reading.decimal):
            file_comma = is_comma
    grouped = set(thousands)
    decimals = [name for name in guessed if name not in grouped]
    mixed = [names[at] for at in np.flatnonzero(point & comma).tolist()]
    notices = [
        Notice(
            "In {names}, a mark before three digits was read as a thousands separator. "
            "If it is a decimal mark, set the decimal mark of the column.",
            names=thousands,
        ),
        Notice(
            "In {names}, a mark before three digits is ambiguous and was read as a decimal "
            "mark. If it separates thousands, set the decimal mark of the column.",
            names=decimals,
        ),
        Notice("Decimal points and commas are mixed in {names}; both were read.", names=mixed),
    ]
    return Marks(
        "comma" if file_comma and (commas or guessed or reading.decimal) else "point",
        (*thousands, *decimals),
        [notice for notice in notices if notice.values["names"]],
    )


def forms_seen(forms: np.ndarray) -> np.ndarray:
    """Forms × columns: whether the column has a cell of that form."""
    bits = np.bitwise_or.reduce(np.uint8(1) << forms.view(np.uint8), axis=0)
    return np.unpackbits(bits[None, :], axis=0, bitorder="little").astype(bool)


def _likelier_comma(values: np.ndarray, forms: np.ndarray, reading: Reading) -> bool:
    """With no other evidence: 987 beside 1.234 suggests thousands."""
    whole = np.abs(values[forms == Form.PLAIN])
    hundreds = len(whole) > 0 and 100 <= whole.max() < 1000
    if (forms == Form.POINT_OR_THOUSAND).any():
        return hundreds and reading.separator != "comma"
    return reading.separator == "semicolon" or not (hundreds or reading.separator == "comma")
