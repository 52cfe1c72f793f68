"""Samples in columns → samples in rows, before anything else is worked out."""

from functools import partial

import numpy as np

from pca_engine.limits import check_shape
from pca_engine.problems import Message, UserError
from pca_engine.settings import Reading
from pca_engine.tables.cells import Block, Grid
from pca_engine.tables.layout import excerpt, starts_with_note
from pca_engine.tables.names import TOTAL

_BLOCK_CELLS = 100_000


def transposed(grid: Grid, reading: Reading) -> tuple[Grid, dict[int, Message]]:
    """The turned cells, and the lines of the file that were no part of the table."""
    first = grid.blocks[0]()
    check_shape(int(np.median(first.counts)), grid.most_rows - 1)
    whole = Block.joined([first, *(make() for make in grid.blocks[1:])])
    filled = whole.per_row(whole.filled())
    keep = (filled > 1) & ~(starts_with_note(whole) & (2 * filled < filled.max()))
    keep &= whole.lines >= (reading.header_row or 0)
    if not keep.any():
        raise UserError("The file is empty: it has no data rows. Choose another file.")
    rows = np.flatnonzero(keep)
    width = int(np.bincount(whole.counts[rows])[::-1].argmax())
    width = int(whole.counts[rows].max()) - width
    if TOTAL.fullmatch(whole.row(rows[-1], 1)[0].strip()):
        keep[rows[-1]] = False
    keep[: int(np.argmax(keep & (2 * filled > np.median(filled[rows]))))] = False
    skipped = {
        int(whole.lines[row]): Message("text, not data: {text}", text=excerpt(whole, row))
        for row in np.flatnonzero(~keep & (filled > 0)).tolist()
    }
    positions = whole.positions(np.arange(width))
    top = int(np.argmax(keep))
    if whole.counts[top] == width - 1:
        positions[top] = np.roll(positions[top], 1)
    for row in np.flatnonzero(keep & (whole.counts != width) & (filled != width)):
        if row != top:
            keep[row] = False
            skipped[int(whole.lines[row])] = Message(
                "{fields} fields instead of {width}, so its values may have shifted",
                fields=int(whole.counts[row]),
                width=width,
            )
    if np.count_nonzero(keep) < 2:
        raise UserError("The table has no data rows. Add rows below the header.")
    turned, step = positions[keep].T, max(_BLOCK_CELLS // max(int(keep.sum()), 1), 1)
    lines = np.arange(1, width + 1)
    spans = [slice(at, at + step) for at in range(0, width, step)]
    return Grid([partial(whole.rearranged, turned[s], lines[s]) for s in spans], width), skipped
