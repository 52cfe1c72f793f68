"""Numbers typed with their unit, such as 39.1 mm."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from pca_engine.tables.cells import Block
from pca_engine.tables.names import UNIT
from pca_engine.tables.numbers import GAP_MARKERS

_QUANTITY = re.compile(r"([<>≤≥~≈]?)\s*([-+−]?\d(?:[\d.,]*\d)?)(\s*)((?:[^\W\d]|°)\S*)?")
_FEW_LEVELS = 12


def _quantities(cells: Sequence[str]) -> list[re.Match[str]]:
    """Without a space the unit must be a known one, because 101T is a name."""
    found = filter(None, map(_QUANTITY.fullmatch, cells))
    return [cell for cell in found if not cell[4] or cell[3] or UNIT.fullmatch(cell[4])]


def look_like_numbers(levels: Sequence[str]) -> bool:
    return 4 * len(_quantities(levels)) > len(levels)


def shared_unit(cells: Sequence[str]) -> str | None:
    """The one unit of a column of measurements. A few repeated values, like doses, are groups."""
    cells = [cell for cell in cells if cell and cell.lower() not in GAP_MARKERS]
    found = [cell for cell in _quantities(cells) if not cell[1]]
    units, values = {cell[4] for cell in found if cell[4]}, {cell[2] for cell in found}
    if len(units) != 1 or 2 * len(found) <= len(cells):
        return None
    return units.pop() if len(values) > min(_FEW_LEVELS, len(found) / 2) else None


def without_unit(block: Block, field: int, unit: str) -> Block:
    column = block.fields(np.array([field]))
    cells = pc.utf8_trim_whitespace(column.cells)
    bare = pc.utf8_slice_codeunits(cells, 0, -len(unit))
    return replace(column, cells=pc.if_else(pc.ends_with(cells, unit), bare, cells))
