"""Cells → numbers. Each cell also gets a form: what it shows about the decimal mark."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_engine.tables.cells import (
    Block,
    bytes_of,
    flags,
    from_parts,
    offsets_of,
    strings,
    taken,
    values_of,
)


class Form(IntEnum):
    PLAIN = 0  # 12
    POINT = 1  # 12.5, 1,234.5
    COMMA = 2  # 12,5, 1.234.567
    POINT_OR_THOUSAND = 3  # 1.234: read as a decimal until its column is settled
    COMMA_OR_THOUSAND = 4  # 1,234
    BLANK = 5
    MARKER = 6  # NA, ?, inf
    WORD = 7


GAP_MARKERS = (
    *("na", "n/a", "n.a.", "n.a", "nan", "null", "none", "<na>", "nd", "n.d.", "n.d", "n/d", "s/d"),
    *("?", "-", "--", "–", "—", "−", ".", "..", "...", "…", "inf", "-inf", "+inf", "∞", "-∞"),
    *("infinity", "-infinity", "#n/a", "#n/d", "#div/0!", "#¡div/0!", "#value!", "#¡valor!"),
    *("#num!", "#¡num!", "#ref!", "#¡ref!", "#name?", "#null!"),
)
_SIGNS = r"(?:US\$|R\$|S/\.?|[$€£¥₹%‰]|EUR|USD)"
_SPACE = r"[\s\x{a0}\x{202f}\x{2009}]"
_EXPONENT = r"(?:[eE][+-]?\d+)?"
_ORDINARY = rf"^[+-]?(?:\d+\.?\d*|\.\d+){_EXPONENT}$"
Parsed = tuple[np.ndarray, np.ndarray]


def parse(block: Block, gap_codes: Sequence[str] = ()) -> Parsed:
    """A value (NaN for a gap) and a form for each cell."""
    cells = block.cells
    if not len(cells):
        return np.empty(0), np.empty(0, np.int8)
    values, forms = _ordinary(cells) or _mixed(cells)
    if block.typed is not None:
        stored = ~np.isnan(block.typed)
        values[stored], forms[stored] = block.typed[stored], Form.PLAIN
    if not np.isfinite(values).all():
        gaps = ~np.isfinite(values) & (forms < Form.BLANK)
        values[gaps], forms[gaps] = np.nan, Form.MARKER
    if gap_codes:
        coded = flags(pc.is_in(pc.utf8_trim_whitespace(cells), strings(gap_codes)))
        coded |= np.isin(values, code_values(gap_codes))
        values[coded], forms[coded] = np.nan, Form.MARKER
    return values, forms


def code_values(gap_codes: Sequence[str]) -> np.ndarray:
    """99 also stands for 99.0 and 99,00."""
    return parse(Block.of_rows([gap_codes], [1]))[0]


def _ordinary(cells: pa.Array) -> Parsed | None:
    """The fast route: blanks, and bare numbers that all have the same decimal mark."""
    offsets = offsets_of(cells)
    data = bytes_of(cells)[offsets[0] : offsets[-1]]
    offsets = offsets - offsets[0]
    commas = data == ord(",")
    comma = bool(commas.any())
    if comma:
        if (data == ord(".")).any():
            return None
        data = data + 2 * commas.view(np.uint8)  # "," + 2 is "."
    filled = offsets[1:] > offsets[:-1]
    complete = filled.all()
    cells = from_parts(offsets, data, None if complete else filled)
    try:
        # A failed cast is slow, so try a few cells first.
        pc.cast(cells[:512], pa.float64())
        values = values_of(pc.cast(cells, pa.float64()), np.float64)
    except pa.ArrowInvalid:
        return None
    forms = _forms(cells, values, comma)
    if not complete:
        values[~filled], forms[~filled] = np.nan, Form.BLANK
    return values, forms


def _forms(cells: pa.Array, values: np.ndarray, comma: bool) -> np.ndarray:
    offsets, data = offsets_of(cells), bytes_of(cells)
    mark = values_of(pc.find_substring(cells, "."), np.int32)
    forms = (mark >= 0) * np.int8(Form.COMMA if comma else Form.POINT)
    three = np.flatnonzero((np.diff(offsets) - mark == 4) & (mark > 0) & (mark <= 4))
    size, ends = np.abs(values[three]), offsets[three + 1]
    exponent = (data[ends - 2] > ord("9")) | (data[ends - 3] > ord("9"))
    forms[three[(size >= 1) & (size < 1000) & ~exponent]] += 2
    return forms


def _mixed(cells: pa.Array) -> Parsed:
    """Peels off one kind of cell after another, the commonest and cheapest first."""
    values, forms = np.full(len(cells), np.nan), np.full(len(cells), Form.WORD, np.int8)
    left = np.arange(len(cells))
    cells = pc.utf8_trim_whitespace(cells)

    def peel(chosen: np.ndarray) -> tuple[np.ndarray, pa.Array]:
        nonlocal left, cells
        result = left[chosen], taken(cells, np.flatnonzero(chosen))
        left, cells = left[~chosen], taken(cells, np.flatnonzero(~chosen))
        return result

    def matching(pattern: str) -> tuple[np.ndarray, pa.Array]:
        return peel(flags(pc.match_substring_regex(cells, pattern)))

    def bare_numbers() -> None:
        for pattern in (_ORDINARY, _ORDINARY.replace(r"\.", ",")):
            at, found = matching(pattern)
            if len(at) and (parsed := _ordinary(found)):
                values[at], forms[at] = parsed

    forms[peel(np.diff(offsets_of(cells)) == 0)[0]] = Form.BLANK
    bare_numbers()
    forms[peel(flags(pc.is_in(pc.utf8_lower(cells), strings(GAP_MARKERS))))[0]] = Form.MARKER
    peel(~flags(pc.match_substring_regex(cells, r"\d")))
    if not len(left):
        return values, forms
    for pattern, replacement in (
        (r"[−–]", "-"),
        (r"^\((.*[$€£.,].*)\)$", r"-\1"),  # an accountant's negative
        (r"^([\d.,]+)-$", r"-\1"),  # and a ledger's
        (rf"^([+-]?){_SPACE}*{_SIGNS}{_SPACE}*", r"\1"),
        (rf"{_SPACE}*{_SIGNS}$", ""),
    ):
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    bare_numbers()
    for thousands, decimal, form in (
        (",", r"\.", Form.POINT),
        (r"\.", ",", Form.COMMA),
        (rf"(?:{_SPACE}|['’])", r"\.", None),
        (rf"(?:{_SPACE}|['’])", ",", None),
    ):
        at, found = matching(rf"^[+-]?\d{{1,3}}(?:{thousands}\d{{3}})+(?:{decimal}\d*)?$")
        if len(at) and (parsed := _ordinary(pc.replace_substring_regex(found, thousands, ""))):
            values[at], forms[at] = parsed[0], parsed[1] if form is None else form
    return values, forms
