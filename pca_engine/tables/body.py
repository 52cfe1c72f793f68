"""The rows below the header → numbers and text, with every line accounted for."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_engine.language import N_
from pca_engine.problems import Message
from pca_engine.progress import report
from pca_engine.settings import Reading
from pca_engine.tables.cells import Block, Grid, offsets_of, taken, values_of
from pca_engine.tables.layout import Layout, excerpt, starts_with_note
from pca_engine.tables.numbers import Form, parse
from pca_engine.tables.quantities import without_unit
from pca_engine.tables.table import Categories

STRAYS_KEPT = 200  # in each block; the rest are counted by their forms


@dataclass
class Body:
    numbers: np.ndarray
    forms: np.ndarray
    texts: list[pa.Array]  # one for each field that is kept as text
    lines: np.ndarray
    surplus: np.ndarray  # fields beyond the header's, or short of them
    ends_blank: bool  # some full row ends in a blank cell
    strays: list[tuple[int, int, str]] = field(default_factory=list)  # line, column, word
    skipped: dict[int, Message] = field(default_factory=dict)


def read_body(grid: Grid, layout: Layout, text_fields: np.ndarray, reading: Reading) -> Body:
    shape = grid.most_rows, int(layout.numeric.sum())
    numbers, forms = np.empty(shape), np.empty(shape, np.int8)
    header = parse(Block.of_rows([layout.given], [0]))[0][layout.numeric]
    parts, rows = [], 0
    pool = ThreadPoolExecutor(2)
    try:
        work = pool.map(
            lambda make: _part(make(), layout, text_fields, header, reading), grid.blocks
        )
        for part in work:
            span = slice(rows, rows := rows + len(part.lines))
            numbers[span], forms[span] = part.numbers, part.forms
            part.numbers = part.forms = np.empty(0)
            parts.append(part)
            report(N_("Reading the file"), rows / grid.most_rows)
    finally:
        pool.shutdown(cancel_futures=True)
    return Body(
        numbers[:rows],
        forms[:rows],
        [pa.concat_arrays(pieces) for pieces in zip(*(part.texts for part in parts), strict=True)],
        np.concatenate([part.lines for part in parts]),
        np.concatenate([part.surplus for part in parts]),
        any(part.ends_blank for part in parts),
        [stray for part in parts for stray in part.strays],
        {line: why for part in parts for line, why in part.skipped.items()},
    )


def _part(
    block: Block, layout: Layout, text_fields: np.ndarray, header: np.ndarray, reading: Reading
) -> Body:
    block = block.part(int(np.searchsorted(block.lines, layout.first_line)), len(block.lines))
    width, fields = len(layout.given), np.flatnonzero(layout.numeric)
    block, surplus = _evened(block, width, reading)
    numeric = block.fields(fields)
    values, forms = (
        flat.reshape(len(block.lines), len(fields)) for flat in parse(numeric, reading.gap_codes)
    )
    for at, unit in layout.units.items():
        column = np.searchsorted(fields, at)
        values[:, column], forms[:, column] = parse(
            without_unit(block, at, unit), reading.gap_codes
        )
    texts = [pc.utf8_trim_whitespace(block.fields(at).cells) for at in text_fields[:, None]]
    keep, skipped = np.ones(len(block.lines), bool), {}
    gappy = forms.max(initial=0) >= Form.BLANK
    if gappy or surplus.any() or not len(fields):
        words = sum(np.diff(offsets_of(cells)) > 0 for cells in texts) + np.zeros(len(keep), int)
        blank = (forms == Form.BLANK).all(axis=1) & (words == 0) & (surplus <= 0)
        keep = ~blank & (_is_data(block, forms, words, surplus) if len(fields) else True)
        for row in np.flatnonzero(~keep & ~blank).tolist():
            why = Message("text, not data: {text}", text=excerpt(block, row))
            skipped[int(block.lines[row])] = why
    if np.isfinite(header).any():
        at = int(np.argmax(np.isfinite(header)))
        for row in np.flatnonzero(keep & (values[:, at] == header[at])).tolist():
            if [cell.strip() for cell in block.row(row, width)] == layout.given:
                keep[row] = False
                skipped[int(block.lines[row])] = Message("the header again")
    strays = []
    if gappy:
        rows, columns = (
            at[:STRAYS_KEPT] for at in np.nonzero((forms == Form.WORD) & keep[:, None])
        )
        found = taken(numeric.cells, rows * len(fields) + columns).to_pylist()
        strays = list(zip(block.lines[rows].tolist(), columns.tolist(), found, strict=True))
    last = taken(block.cells, block.starts[1:][keep & (surplus == 0)] - 1)
    ends_blank = bool((np.diff(offsets_of(last)) == 0).any())
    if keep.all():
        return Body(values, forms, texts, block.lines, surplus, ends_blank, strays)
    texts = [taken(cells, np.flatnonzero(keep)) for cells in texts]
    kept = values[keep], forms[keep], texts, block.lines[keep], surplus[keep]
    return Body(*kept, ends_blank, strays, skipped)


def _evened(block: Block, width: int, reading: Reading) -> tuple[Block, np.ndarray]:
    """Forgives trailing separators, and tabs that were doubled to line up the columns."""
    surplus = block.counts - width
    if not (surplus > 0).any():
        return block, surplus
    filled = block.filled()
    place = np.arange(len(filled)) - np.repeat(block.starts[:-1], block.counts)
    surplus[(surplus > 0) & (block.per_row(filled & (place >= width)) == 0)] = 0
    padded = (surplus > 0) & (block.per_row(filled) == width)
    if reading.separator == "tab" and padded.any():
        kept = np.flatnonzero(filled | ~np.repeat(padded, block.counts))
        counts = np.where(padded, width, block.counts)
        block = replace(block, cells=taken(block.cells, kept), counts=counts)
        surplus[padded] = 0
    return block, surplus


def _is_data(block: Block, forms: np.ndarray, words: np.ndarray, surplus: np.ndarray) -> np.ndarray:
    """A row without numbers is data only where it is plainly a row whose values are missing."""
    numbers = (forms < Form.BLANK).sum(axis=1)
    marked, worded = (forms == Form.MARKER).any(axis=1), (forms == Form.WORD).any(axis=1)
    all_missing = ~worded & (surplus == 0) & (marked | (words >= 2))
    remark = starts_with_note(block) & ((surplus != 0) | (2 * numbers < forms.shape[1]))
    return ((numbers > 0) & ~remark) | all_missing


def categories_of(cells: pa.Array) -> Categories:
    encoded = cells.dictionary_encode()
    codes = values_of(encoded.indices, np.int32)
    levels: Sequence[str] = encoded.dictionary.to_pylist()
    if "" in levels or not "".join(levels).isascii():
        merged: dict[str, int] = {}
        recode = [
            merged.setdefault(normalize("NFC", level), len(merged)) if level else -1
            for level in levels
        ]
        codes, levels = np.array(recode, np.int32)[codes], list(merged)
    return Categories(codes, levels)
