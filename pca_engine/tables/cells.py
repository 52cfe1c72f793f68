"""Rows of cells, laid end to end, so that a wide table costs the same as a tall one.

Arrays cross between NumPy and Arrow as buffers: Arrow's own converters import pandas, which
takes longer than reading most files.
"""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def strings(items: Sequence[bytes] | Sequence[str]) -> pa.Array:
    encoded = [item.encode() if isinstance(item, str) else item for item in items]
    offsets = np.zeros(len(encoded) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, encoded), np.int32, len(encoded)), out=offsets[1:])
    return from_parts(offsets, b"".join(encoded))


def from_parts(offsets: np.ndarray, data: Any, valid: np.ndarray | None = None) -> pa.Array:
    bitmap = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    buffers = [bitmap, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def offsets_of(array: pa.Array) -> np.ndarray:
    return np.frombuffer(array.buffers()[1], np.int32, len(array) + 1, 4 * array.offset)


def bytes_of(cells: pa.Array) -> np.ndarray:
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)


def values_of(array: pa.Array, dtype: Any) -> np.ndarray:
    """The numbers in the array's buffer, whether null or not."""
    size = np.dtype(dtype).itemsize
    return np.frombuffer(array.buffers()[1] or b"", dtype, len(array), size * array.offset)


def flags(booleans: pa.Array) -> np.ndarray:
    return values_of(pc.cast(booleans, pa.uint8()), np.bool_)


def taken(cells: pa.Array, positions: np.ndarray) -> pa.Array:
    """A position of -1 gives an empty cell."""
    index = np.ascontiguousarray(positions, np.int64).ravel()
    if len(index) and index.min() < 0:
        index = np.where(index < 0, len(cells), index)
        cells = pa.concat_arrays([cells, strings([""])])
    return cells.take(pa.Array.from_buffers(pa.int64(), len(index), [None, pa.py_buffer(index)]))


def tidy(text: str) -> str:
    """One spelling for a name: composed accents, on one line, without padding."""
    return " ".join(map(str.strip, unicodedata.normalize("NFC", text).strip().splitlines()))


@dataclass(frozen=True)
class Block:
    cells: pa.Array
    counts: np.ndarray  # cells in each row
    lines: np.ndarray  # each row's 1-based line in the file
    typed: np.ndarray | None = None  # per cell: the number that a workbook stores, else NaN

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[str]], lines: Any) -> Block:
        counts = np.array([len(row) for row in rows], np.int64)
        return cls(strings(list(chain.from_iterable(rows))), counts, np.array(lines, np.int64))

    @classmethod
    def joined(cls, blocks: Sequence[Block]) -> Block:
        typed = [block.typed for block in blocks if block.typed is not None]
        return cls(
            pa.concat_arrays([block.cells for block in blocks]),
            np.concatenate([block.counts for block in blocks]),
            np.concatenate([block.lines for block in blocks]),
            np.concatenate(typed) if typed else None,
        )

    @cached_property
    def starts(self) -> np.ndarray:
        return np.r_[0, np.cumsum(self.counts)]

    def part(self, first: int, stop: int) -> Block:
        first, stop = min(first, len(self.counts)), min(stop, len(self.counts))
        span = slice(int(self.starts[first]), int(self.starts[stop]))
        typed = None if self.typed is None else self.typed[span]
        return Block(self.cells[span], self.counts[first:stop], self.lines[first:stop], typed)

    def row(self, at: int, most: int | None = None) -> list[str]:
        return self.part(at, at + 1).cells[:most].to_pylist()

    def positions(self, fields: np.ndarray) -> np.ndarray:
        """Rows × fields: where each cell is, or -1 where the row stops short."""
        index = self.starts[:-1, None] + fields
        if index.size and self.counts.min() <= fields.max():
            index[fields >= self.counts[:, None]] = -1
        return index

    def rearranged(self, positions: np.ndarray, lines: np.ndarray) -> Block:
        """The rectangle of cells at `positions`."""
        typed = None if self.typed is None else np.r_[self.typed, np.nan][positions.ravel()]
        counts = np.full(len(positions), positions.shape[1])
        return Block(taken(self.cells, positions), counts, lines, typed)

    def fields(self, fields: np.ndarray) -> Block:
        if np.all(self.counts == len(fields)) and np.array_equal(fields, np.arange(len(fields))):
            return self
        return self.rearranged(self.positions(fields), self.lines)

    def filled(self) -> np.ndarray:
        return np.diff(offsets_of(pc.utf8_trim_whitespace(self.cells))) > 0

    def per_row(self, cell_flags: np.ndarray) -> np.ndarray:
        return np.diff(np.r_[0, np.cumsum(cell_flags)][self.starts])


@dataclass(frozen=True)
class Grid:
    """A file's cells, as blocks that are split when they are asked for."""

    blocks: Sequence[Callable[[], Block]]
    most_rows: int
