"""Tables whose columns already have types: Parquet files, DataFrames and arrays."""

import io
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_engine.cache import Key, digest
from pca_engine.limits import check_bytes, check_shape
from pca_engine.problems import Notice, UserError
from pca_engine.settings import Reading
from pca_engine.tables.body import categories_of
from pca_engine.tables.cells import Block, Grid, strings, tidy
from pca_engine.tables.names import unique_names
from pca_engine.tables.numbers import code_values
from pca_engine.tables.roles import with_roles
from pca_engine.tables.table import Origin, Table


def parquet_frame(data: bytes) -> Any:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(io.BytesIO(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_shape(file.metadata.num_rows, file.metadata.num_columns)
        check_bytes(sum(group.total_byte_size for group in groups))
        text = [field.name for field in file.schema_arrow if pa.types.is_string(field.type)]
        arrow = pq.ParquetFile(io.BytesIO(data), read_dictionary=text).read()
        for at, field in enumerate(arrow.schema):
            if pa.types.is_decimal(field.type):
                arrow = arrow.set_column(at, field.name, arrow[at].cast(pa.float64()))
        return arrow.to_pandas()
    except pa.ArrowException, OSError:
        raise UserError("The Parquet file is damaged or cut short. Write it again.") from None


def _flat(data: Any) -> tuple[Any, list[str]]:
    """The frame with its index as a column, and the name of each column."""
    import pandas as pd

    frame = pd.DataFrame(data, copy=False).infer_objects()
    counted = isinstance(frame.columns, pd.RangeIndex)
    names = ["" if counted else tidy(str(name)) for name in frame.columns]
    if frame.index.name is None and frame.index.dtype.kind in "iu":
        return frame, names
    index = [tidy(str(name or "")) for name in frame.index.names]
    return frame.reset_index(allow_duplicates=True), index + names


def _cells(column: Any) -> pa.Array:
    cells = pa.array(column.astype("string").fillna("").to_numpy(object), pa.string())
    return pc.utf8_trim_whitespace(cells)


def frame_grid(data: Any) -> Grid:
    """The same table as cells, for transposing."""
    frame, names = _flat(data)
    rows, columns = frame.shape
    cells = [
        pa.concat_arrays([strings([n]), _cells(frame.iloc[:, i])]) for i, n in enumerate(names)
    ]
    whole = Block(pa.concat_arrays(cells), np.full(columns, rows + 1), np.arange(columns))
    block = whole.rearranged(whole.positions(np.arange(rows + 1)).T, np.arange(1, rows + 2))
    return Grid([lambda: block], rows + 1)


def frame_digest(table: Table) -> str:
    texts = [repr((name, list(c.levels))).encode() for name, c in table.texts.items()]
    codes = [c.codes for c in table.texts.values()]
    return digest(repr(table.names).encode(), table.numbers, *texts, *codes)


def frame_table(data: Any, key: Key, reading: Reading, origin: Origin) -> Table:
    frame, given = _flat(data)
    check_shape(*frame.shape)
    if not len(frame):
        raise UserError("The table has no data rows. Add rows below the header.")
    names = unique_names(given)
    numeric = [at for at, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf"]
    numbers = np.array(frame.iloc[:, numeric].to_numpy(float, na_value=np.nan), order="C")
    gaps = np.isinf(numbers)
    if reading.gap_codes:
        gaps |= np.isin(numbers, code_values(reading.gap_codes))
    numbers[gaps] = np.nan
    marked = [names[numeric[at]] for at in np.flatnonzero(gaps.any(axis=0))]
    notices = (marker_notice(marked),) if marked else ()
    others = sorted(set(range(len(names))) - set(numeric))
    texts = {names[at]: categories_of(_cells(frame.iloc[:, at])) for at in others}
    kept = tuple(names[at] for at in numeric)
    table = Table(key, names, kept, numbers, texts, {}, {}, {}, {}, notices, reading, origin)
    unnamed = {name for name, wanted in zip(names, given, strict=True) if not wanted}
    return with_roles(table, unnamed, has_header=len(unnamed) < len(names))


def marker_notice(names: list[str]) -> Notice:
    return Notice("Gap markers or infinite values were read as gaps in {names}.", names=names)
