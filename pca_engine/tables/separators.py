"""What separates the cells, judged on the first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, get_args

from pca_engine.settings import Separator
from pca_engine.tables.names import UNIT

CHARACTERS: dict[Separator, str] = {"semicolon": ";", "tab": "\t", "pipe": "|", "comma": ","}
WIDE_GAP = r"[ \t]{2,}|\t"
DECLARATION = re.compile(rb'"?sep=([,;\t|])"?[,;\t|]*(?=[\r\n])', re.IGNORECASE)
_NUMBER = re.compile(
    r"[\s$€£+−-]*[.,]?\d[\d.,]*(?:[ \xa0\u202f]\d{3}[\d.,]*)*(?:[eE].?\d+)?"
    rf"(?:[\s%$€£]*|\s?(?=\D+$)(?:{UNIT.pattern}))"
)
_SAMPLED_CELLS = 40
_CLEARLY_MORE_NUMERIC = 0.25

csv.field_size_limit(2**31 - 1)


def csv_reader(lines: Iterable[str], separator: Separator) -> Any:
    if separator in CHARACTERS:
        return csv.reader(lines, delimiter=CHARACTERS[separator], skipinitialspace=True)
    spaced = (line.strip().replace("\t", " ") for line in lines)
    return csv.reader(spaced, delimiter=" ", skipinitialspace=True)


def _split(lines: list[str], separator: Separator) -> Iterator[list[str]]:
    if separator == "aligned":
        return (re.split(WIDE_GAP, line.strip()) for line in lines)
    return csv_reader(lines, separator)


def _evidence(lines: list[str], separator: Separator) -> tuple[float, float]:
    """The share of lines with the usual number of cells, and of cells that are numbers."""
    rows = list(_split(lines, separator))
    counts = Counter(len(row) for row in rows if len(row) > 1)
    if not counts:
        return 0.0, 0.0
    cells = [c for row in rows for c in row[:: 1 + len(row) // _SAMPLED_CELLS] if c.strip()]
    numeric = sum(len(cell) < 60 and bool(_NUMBER.fullmatch(cell)) for cell in cells)
    return max(counts.values()) / len(rows), numeric / max(len(cells), 1)


def choose_separator(head: list[str]) -> Separator:
    if declared := DECLARATION.match(head[0][:200].encode() + b"\n"):
        return next(name for name, mark in CHARACTERS.items() if mark == declared[1].decode())
    lines = [line for line in head if line.strip() and not line.startswith("#")] or head
    text = "".join(lines)
    present = {name for name, mark in CHARACTERS.items() if mark in text}
    if " " in text or "\t" in text:
        present |= {"spaces", "aligned"}
    found = {
        name: _evidence(lines, name) if name in present else (0.0, 0.0)
        for name in get_args(Separator)
    }

    def score(name: Separator) -> float:
        regular, numeric = found[name]
        return (regular > 0) * (0.5 + regular) * (0.1 + numeric)

    marked = max(CHARACTERS, key=score)
    blank: Separator = "aligned" if found["aligned"][0] > found["spaces"][0] else "spaces"
    regular, numeric = found[marked]
    only_rectangle = found[blank][0] > regular and found[blank][1] >= numeric - 0.05
    more_numeric = found[blank][1] > numeric + _CLEARLY_MORE_NUMERIC
    if only_rectangle or more_numeric:
        return blank
    return marked if regular else "comma"
