"""`read_table`: anything that holds a table → a Table, cached by its bytes."""

import os
from dataclasses import replace
from typing import Any

from pca_engine.cache import RESULTS, Key
from pca_engine.problems import Notice, UserError
from pca_engine.settings import Reading
from pca_engine.tables import frames
from pca_engine.tables.assembly import assemble, line_notices
from pca_engine.tables.cells import Grid
from pca_engine.tables.separators import choose_separator
from pca_engine.tables.source import Source, as_utf8, format_of, unpacked
from pca_engine.tables.table import Origin, Table
from pca_engine.tables.text import head_lines, text_grid
from pca_engine.tables.transposing import transposed
from pca_engine.tables.workbooks import workbook_grid

SHOWN_LINES, SHOWN_CHARACTERS = 12, 300


def read_table(data: Any, reading: Reading | None = None, **options: Any) -> Table:
    """Reads a path, bytes, a DataFrame or an array. Options are the fields of `Reading`."""
    reading = replace(reading or Reading(), **options)
    if isinstance(data, Table):
        return data
    if isinstance(data, Source | bytes | str | os.PathLike):
        source = Source.of(data)
        key = (source.digest, reading)
        return RESULTS.get(key, lambda: _from_bytes(unpacked(source.data), key, reading))
    table = _from_frame(data, (), reading, Origin("frame"))
    return replace(table, key=(frames.frame_digest(table), reading))


def _from_bytes(data: bytes, key: Key, reading: Reading) -> Table:
    origin = Origin(format_of(data))
    if origin.format == "parquet":
        return _from_frame(frames.parquet_frame(data), key, reading, origin)
    notices = []
    if origin.format == "workbook":
        grid, sheet, sheets = workbook_grid(data, reading.sheet)
        if len(sheets) > 1 and reading.sheet is None:
            notices.append(Notice("The sheet {sheet} was read, of {all}.", sheet=sheet, all=sheets))
        first = grid.blocks[0]()
        head = ["\t".join(first.row(row, 40)) for row in range(len(first.lines))[:SHOWN_LINES]]
        reading, origin = replace(reading, sheet=sheet), replace(origin, sheets=sheets)
    else:
        if not data or data.isspace():
            raise UserError("The file is empty: it has no data rows. Choose another file.")
        text, encoding = as_utf8(data, reading.encoding)
        head = head_lines(text) or [""]
        separator = reading.separator or choose_separator(head)
        grid = text_grid(text or b"\n", separator)
        reading = replace(reading, encoding=encoding, separator=separator)
    origin = replace(origin, head=tuple(line[:SHOWN_CHARACTERS] for line in head[:SHOWN_LINES]))
    table = _from_grid(grid, key, reading, origin)
    if origin.format == "text" and _unusual(table.reading):
        notices.append(Notice("Read as {how}.", how=table.how_read()))
    return replace(table, notices=(*notices, *table.notices))


def _unusual(reading: Reading) -> bool:
    return (reading.encoding, reading.separator, reading.decimal) != ("utf_8", "comma", "point")


def _from_frame(frame: Any, key: Key, reading: Reading, origin: Origin) -> Table:
    if reading.transpose:
        return _from_grid(frames.frame_grid(frame), key, replace(reading, decimal="point"), origin)
    return frames.frame_table(frame, key, reading, origin)


def _from_grid(grid: Grid, key: Key, reading: Reading, origin: Origin) -> Table:
    if not reading.transpose:
        return assemble(grid, key, reading, origin)
    grid, skipped = transposed(grid, reading)
    table = assemble(grid, key, replace(reading, header_row=None), origin)
    turned = Notice("The table was transposed: below, a line means a column of the file.")
    return replace(
        table,
        notices=(*line_notices(skipped), turned, *table.notices),
        reading=replace(table.reading, header_row=reading.header_row),
    )
