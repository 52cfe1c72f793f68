"""Delimited text → blocks of cells."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow.compute as pc

from pca_engine.limits import check_shape
from pca_engine.problems import UserError
from pca_engine.settings import Separator
from pca_engine.tables.cells import Block, Grid, bytes_of, offsets_of, strings
from pca_engine.tables.separators import CHARACTERS, WIDE_GAP, csv_reader

BLOCK_BYTES = 1 << 20
HEAD_BYTES = 1 << 16
HEAD_LINES = 200
_LONGEST_QUOTED = 1 << 20
_QUOTE = ord('"')


def line_end(text: bytes) -> bytes:
    return b"\n" if text.find(b"\n", 0, len(text) - 1) >= 0 or b"\r" not in text else b"\r"


def head_lines(text: bytes) -> list[str]:
    """The first lines; at least a few of them, however long they are."""
    end, stop = line_end(text), 0
    for count in range(HEAD_LINES):
        stop = text.find(end, stop) + 1 or len(text)
        if stop == len(text) or (stop > HEAD_BYTES and count >= 5):
            break
    return [line[: 4 * HEAD_BYTES].decode(errors="ignore") for line in text[:stop].splitlines()]


def text_grid(text: bytes, separator: Separator) -> Grid:
    blocks, line = [], 1
    for start, stop in _spans(text):
        blocks.append(partial(_block, text, start, stop, line, separator))
        piece = np.frombuffer(text, np.uint8, stop - start, start)
        line += int(np.count_nonzero(piece == 10))
        if text.find(b"\r", start, stop) >= 0:
            line += int(np.count_nonzero(piece[np.flatnonzero(piece[:-1] == 13) + 1] != 10))
            line += int(piece[-1] == 13)
        if stop - start > 4 * BLOCK_BYTES and separator in CHARACTERS:
            lines = text.count(b"\n", start, stop) + text.count(b"\r", start, stop) + 1
            check_shape(1, text.count(CHARACTERS[separator].encode(), start, stop) // lines)
    return Grid(blocks, line)


def _spans(text: bytes) -> Iterator[tuple[int, int]]:
    """Pieces of about a megabyte, which end at a line end that is outside quotes."""
    end, start = line_end(text), 0
    while start < len(text):
        size = BLOCK_BYTES if start else HEAD_BYTES
        stop = later = text.find(end, start + size) + 1 or len(text)
        quotes = text.count(b'"', start, stop) if text.find(b'"', start, stop) >= 0 else 0
        while quotes % 2 and later < min(stop + _LONGEST_QUOTED, len(text)):
            before, later = later, text.find(end, later) + 1 or len(text)
            quotes += text.count(b'"', before, later)
        # A quote that nothing closes is an inch sign, or an error that `_quoted` will name.
        stop = stop if quotes % 2 else later
        yield start, stop
        start = stop


def _block(text: bytes, start: int, stop: int, line: int, separator: Separator) -> Block:
    piece = text[start:stop]
    if b"\r" in piece:
        piece = piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lines = pc.split_pattern(strings([piece]), "\n").values
    if piece.endswith(b"\n"):
        lines = lines[:-1]
    if separator in CHARACTERS:
        rows = pc.split_pattern(lines, CHARACTERS[separator])
    elif separator == "spaces":
        rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    else:
        rows = pc.split_pattern_regex(pc.ascii_trim_whitespace(lines), WIDE_GAP)
    cells = rows.values
    if b'"' in piece:
        offsets, data = offsets_of(cells), bytes_of(cells)
        long = np.flatnonzero(np.diff(offsets) > 1)
        wrapped = (data[offsets[long]] == _QUOTE) & (data[offsets[long + 1] - 1] == _QUOTE)
        if 2 * np.count_nonzero(wrapped) != piece.count(b'"') and separator != "aligned":
            return _quoted(piece.decode(), line, separator)
        cells = pc.ascii_trim(cells, '"')
    return Block(cells, np.diff(offsets_of(rows)), np.arange(line, line + len(lines)))


def _quoted(text: str, first: int, separator: Separator) -> Block:
    """The slower route, for quotes that hide separators or line ends."""
    lines = [line + "\n" for line in text.removesuffix("\n").split("\n")]
    # The quotes of a comment mean nothing.
    lines = [line.replace('"', "") if line.startswith("# ") else line for line in lines]
    reader = csv_reader([*lines, "\n"], separator)
    mark = CHARACTERS.get(separator, " ")
    rows: list[list[str]] = []
    starts, done = [], 0
    for row in reader:
        if done < len(lines):
            if reader.line_num > done + 1:
                usual = len(rows[-1]) - 1 if rows else 0
                spanned = lines[done : reader.line_num]
                swallowed = usual > 0 and all(line.count(mark) == usual for line in spanned)
                if swallowed or reader.line_num > len(lines):
                    raise UserError(
                        "Line {line:d} opens a quotation mark that it never closes. "
                        "Close it or remove it.",
                        line=first + done,
                    )
            rows.append(row or [""])
            starts.append(first + done)
        done = reader.line_num
    return Block.of_rows(rows, starts)
