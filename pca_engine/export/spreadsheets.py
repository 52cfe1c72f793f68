"""Tables as CSV and XLSX, in which text stays text."""

import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pca_engine.export.results import Tables
from pca_engine.language import _
from pca_engine.tables.source import UTF8_MARK

SHEET_ROWS, SHEET_COLUMNS, SHEET_CELLS = 1_048_575, 16_383, 10_000_000
_FORMULA = r"^\s*[=+@-]|^[\t\r]"
_NUMBER = r"^[+-]?\d+([.,]\d+)?$"


def _inert(cells: pa.Array) -> pa.Array:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    risky = pc.and_not(
        pc.match_substring_regex(cells, _FORMULA), pc.match_substring_regex(cells, _NUMBER)
    )
    return pc.if_else(risky, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def _column(values: np.ndarray, decimal_comma: bool) -> pa.Array:
    if values.dtype.kind not in "fiu":
        return _inert(pa.array(values, pa.string(), from_pandas=True))
    numbers = pa.array(values, from_pandas=True)
    return pc.replace_substring(numbers.cast(pa.string()), ".", ",") if decimal_comma else numbers


def csv_bytes(frame: pd.DataFrame, decimal_comma: bool = False) -> bytes:
    """At full precision. `decimal_comma` also gives semicolons, and the mark that Excel needs."""
    columns = [frame.index.to_numpy(), *(column.to_numpy() for _name, column in frame.items())]
    names = _inert(pa.array([str(frame.index.name), *map(str, frame.columns)])).to_pylist()
    table = pa.Table.from_arrays([_column(column, decimal_comma) for column in columns], names)
    stream = io.BytesIO()
    stream.write(UTF8_MARK if decimal_comma else b"")
    options = pyarrow.csv.WriteOptions(delimiter=";" if decimal_comma else ",", batch_size=8_192)
    pyarrow.csv.write_csv(table, stream, options)
    return stream.getvalue()


def fits_a_sheet(rows: int, columns: int) -> bool:
    return rows <= SHEET_ROWS and columns <= SHEET_COLUMNS and rows * columns <= SHEET_CELLS


def workbook_bytes(tables: Tables) -> bytes:
    from xlsxwriter import Workbook

    stream = io.BytesIO()
    with Workbook(stream, {"in_memory": True, "use_zip64": True}) as book:
        bold = book.add_format({"bold": True})
        for name, make in tables.items():
            sheet, frame = book.add_worksheet(re.sub(r"\W", "_", name)[:31]), make()
            if not fits_a_sheet(*frame.shape):
                size = {"rows": frame.shape[0], "columns": frame.shape[1]}
                sheet.write_string(
                    0,
                    0,
                    _(
                        "This table ({rows} × {columns}) is too large for a sheet. Download it as "
                        "CSV.",
                        **size,
                    ),
                )
                continue
            sheet.freeze_panes(1, 1)
            sheet.set_column(0, 0, 22)
            for at, (title, column) in enumerate([(frame.index.name, frame.index), *frame.items()]):
                sheet.write_string(0, at, str(title), bold)
                write = sheet.write_number if column.dtype.kind in "fiu" else sheet.write_string
                for row, value in enumerate(column.tolist(), 1):
                    if value == value and value != "":  # NaN differs from itself
                        write(row, at, value)
    return stream.getvalue()
