"""Rows that sum up the others."""

import numpy as np
import pyarrow.compute as pc

from pca_engine.tables.body import Body
from pca_engine.tables.cells import flags
from pca_engine.tables.names import MEAN, TOTAL

_ROUNDING = 5e-3
_MOST_CANDIDATES = 2_000


def total_rows(body: Body) -> dict[int, str]:
    """Row → its label. A label alone isn't enough: a firm may be called Total."""
    labels: dict[int, str] = {}
    pattern = f"(?i)^(?:{TOTAL.pattern}|{MEAN.pattern})"
    for cells in body.texts:
        rows = np.flatnonzero(flags(pc.match_substring_regex(cells, pattern)))
        if len(rows) <= _MOST_CANDIDATES:
            labels |= {int(row): cells[row].as_py() for row in rows}
    for line, _, word in body.strays:
        if TOTAL.match(word) or MEAN.match(word):
            labels[int(np.searchsorted(body.lines, line))] = word
    numbers, last = body.numbers, len(body.lines) - 1
    if not labels:
        unlabelled = last >= 4 and all(not cells[last].as_py() for cells in body.texts[:1])
        large = unlabelled and np.nansum(np.abs(numbers[last])) > np.nansum(np.abs(numbers[0]))
        return (
            {last: ""} if large and _agree(numbers[last], np.nansum(numbers[:last], 0), 1) else {}
        )
    ordinary = np.ones(len(numbers), bool)
    ordinary[list(labels)] = False
    overall = _summaries(numbers[ordinary])
    found, start = {}, 0
    for row, label in sorted(labels.items()):
        summaries = [*overall, *(_summaries(numbers[start:row]) if row - start > 1 else [])]
        closes = not ordinary[row:].any() and list(labels.values()).count(label) == 1
        bare = label.lower().strip(" :") in ("total", "totals", "totales", "total general")
        largest = closes and bare and _is_largest(numbers[row], numbers[ordinary])
        if largest or any(_agree(numbers[row], summary, 0.5) for summary in summaries):
            found[row] = label
        start = row + 1
    return found


def _summaries(numbers: np.ndarray) -> list[np.ndarray]:
    sums = np.nansum(numbers, axis=0)
    return [sums, sums / np.maximum(np.isfinite(numbers).sum(axis=0), 1)]


def _agree(row: np.ndarray, summary: np.ndarray, share: float) -> bool:
    present = np.isfinite(row) & (summary != 0)
    close = np.isclose(row[present], summary[present], rtol=_ROUNDING, atol=0)
    return bool(close.sum() >= max(share * len(close), min(2, len(close)), 1))


def _is_largest(row: np.ndarray, others: np.ndarray) -> bool:
    """A total that includes rows which the file doesn't list still exceeds every row."""
    return len(others) > 0 and bool(np.any(row > 1.5 * np.fmax.reduce(others)))
