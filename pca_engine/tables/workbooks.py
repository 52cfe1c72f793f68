"""XLSX, XLS and ODS → blocks of cells."""

import io
import re
import zipfile
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pca_engine.limits import check_bytes, check_shape
from pca_engine.problems import UserError
from pca_engine.tables.cells import Block, Grid

_BLOCK_CELLS = 100_000
_LOOKED_AT_ROWS = 200
_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')


def workbook_grid(data: bytes, sheet: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The chosen sheet, or else the first that holds a table; its name; every sheet's name."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(b"PK"):
            _check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = tuple(book.sheet_names)
        if sheet is not None and sheet not in names:
            raise UserError(
                "The workbook has no sheet called {sheet}. Its sheets are {names}.",
                sheet=sheet,
                names=names,
            )
        best: tuple[int, str, Any] | None = None
        for name in names if sheet is None else [sheet]:
            found = book.get_sheet_by_name(name, load_merged_cells=False)
            check_shape(found.total_height + 1, found.total_width + 1)
            rows = found.to_python(skip_empty_area=False)
            numeric = sum(sum(map(_looks_numeric, row)) > 1 for row in rows[:_LOOKED_AT_ROWS])
            if best is None or numeric > best[0]:
                best = numeric, name, rows
            if numeric >= 3:
                break
    except CalamineError, zipfile.BadZipFile, OSError, RuntimeError:
        raise UserError(
            "The workbook can't be opened: it is damaged, protected by a password, or an "
            "archive of something else. Save the sheet again as XLSX or CSV."
        ) from None
    if best is None or not best[2]:
        raise UserError("The sheet is empty: it has no data rows. Choose another sheet or file.")
    _, name, rows = best
    step = max(_BLOCK_CELLS // len(rows[0]), 1)
    blocks = [partial(_block, rows[at : at + step], at + 1) for at in range(0, len(rows), step)]
    return Grid(blocks, len(rows)), name, names


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(sum(entry.file_size for entry in archive.infolist()))
        # A sheet is opened as a full rectangle, so one far cell could take all the memory.
        for name in archive.namelist():
            with archive.open(name) as part:
                if extent := _EXTENT.search(part.read(4096)):
                    letters = enumerate(reversed(extent[1]))
                    check_shape(int(extent[2]), sum((c - 64) * 26**at for at, c in letters))


def _is_number(cell: Any) -> bool:
    return type(cell) in (int, float)


def _looks_numeric(cell: Any) -> bool:
    return _is_number(cell) or (isinstance(cell, str) and cell[-1:].isdigit() and cell[0] < "A")


def _block(rows: list[list[Any]], line: int) -> Block:
    texts = [
        [repr(cell).removesuffix(".0") if _is_number(cell) else str(cell) for cell in row]
        for row in rows
    ]
    typed = np.array([cell if _is_number(cell) else np.nan for row in rows for cell in row], float)
    return replace(Block.of_rows(texts, range(line, line + len(rows))), typed=typed)
