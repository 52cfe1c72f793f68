"""A grid of cells → a Table: layout, body, decimal marks, totals, roles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pca_engine.cache import Key
from pca_engine.limits import check_shape
from pca_engine.problems import Message, Notice, UserError
from pca_engine.settings import Reading
from pca_engine.tables import names as naming
from pca_engine.tables.body import Body, categories_of, read_body
from pca_engine.tables.cells import Block, Grid, taken
from pca_engine.tables.frames import marker_notice
from pca_engine.tables.layout import Layout, find_layout
from pca_engine.tables.marks import forms_seen, settle_marks
from pca_engine.tables.numbers import Form, parse
from pca_engine.tables.quantities import shared_unit
from pca_engine.tables.roles import with_roles
from pca_engine.tables.table import Origin, Table
from pca_engine.tables.totals import total_rows

HEAD_ROWS, HEAD_CELLS, FEWEST_HEAD_ROWS = 300, 200_000, 12
_NOTICES_OF_A_KIND = 10


def assemble(grid: Grid, key: Key, reading: Reading, origin: Origin) -> Table:
    layout = find_layout(_head(grid), reading)
    check_shape(grid.most_rows - layout.first_line, len(layout.given))
    fields = _text_fields(layout)
    body = read_body(grid, layout, fields, reading)
    if not len(body.lines):
        raise UserError("The table has no data rows. Add rows below the header.")
    seen = forms_seen(body.forms)
    revised = _revised(body, layout, fields, seen)
    if not np.array_equal(revised.numeric, layout.numeric):
        layout = revised
        fields = _text_fields(layout)
        body = read_body(grid, layout, fields, reading)
        seen = forms_seen(body.forms)
    names = naming.unique_names(layout.given)
    numeric = [names[at] for at in np.flatnonzero(layout.numeric)]
    marks = settle_marks(body.numbers, body.forms, numeric, reading, seen)
    totals = total_rows(body)
    skipped = layout.skipped | body.skipped
    for row, label in totals.items():
        skipped[int(body.lines[row])] = Message("it sums up other rows: {text}", text=label)
    if totals:
        body = _without(body, list(totals))
    damaged = _damaged(body, len(names))
    texts = {names[at]: categories_of(cells) for at, cells in zip(fields, body.texts, strict=True)}
    unnamed = {name for name, given in zip(names, layout.given, strict=True) if not given}
    blank = ~np.delete(seen, Form.BLANK, axis=0).any(axis=0)
    nothing = unnamed.intersection(numeric[at] for at in np.flatnonzero(blank))
    marked = [numeric[at] for at in np.flatnonzero(seen[Form.MARKER])]
    renamed = [n for n, given in zip(names, layout.given, strict=True) if given and n != given]
    notices = [
        *layout.notices,
        *line_notices(skipped),
        *_damage_notices(damaged, body.lines),
        *marks.notices,
        *_unit_notices(layout.units, names),
        *_stray_notices(body, numeric),
        *([marker_notice(marked)] if marked else []),
        *([Notice("Repeated names were numbered: {names}.", names=renamed)] if renamed else []),
    ]
    kept = [at for at, name in enumerate(numeric) if name not in nothing]
    table = Table(
        key,
        tuple(name for name in names if name not in nothing),
        tuple(numeric[at] for at in kept),
        np.ascontiguousarray(body.numbers[:, kept]) if nothing else body.numbers,
        {name: column for name, column in texts.items() if name not in nothing},
        {},
        damaged=damaged,
        skipped=dict(sorted(skipped.items())),
        notices=tuple(notices),
        reading=replace(reading, decimal=marks.decimal, header_row=layout.header_line),
        origin=replace(origin, fields=names, lines=body.lines, ambiguous=marks.ambiguous),
    )
    return with_roles(table, unnamed - nothing, has_header=layout.header_line > 0)


def _head(grid: Grid) -> Block:
    blocks = []
    for make in grid.blocks:
        blocks.append(make())
        if sum(np.count_nonzero(block.counts > 1) for block in blocks) >= FEWEST_HEAD_ROWS:
            break
        if len(blocks) >= FEWEST_HEAD_ROWS:
            break
    head = Block.joined(blocks)
    widest = int(head.counts.max())
    check_shape(1, widest - 1)
    blank = int(np.argmax(head.per_row(head.filled()) > 0))
    return head.part(blank, blank + max(min(HEAD_ROWS, HEAD_CELLS // widest), FEWEST_HEAD_ROWS))


def _text_fields(layout: Layout) -> np.ndarray:
    """Identifiers are kept as they were typed too: 007, or more digits than a float holds."""
    typed = [naming.may_be_special(name) and naming.names_the_rows(name) for name in layout.given]
    return np.flatnonzero(~layout.numeric | np.array(typed))


def _revised(body: Body, layout: Layout, text_fields: np.ndarray, seen: np.ndarray) -> Layout:
    """Which fields are numeric, judged on the whole file instead of its head."""
    kinds, fields = layout.numeric.copy(), np.flatnonzero(layout.numeric)
    for at in np.flatnonzero(seen[Form.WORD]):
        kinds[fields[at]] = _mostly_numbers(body.forms[:, at])
    sample, units = np.arange(0, len(body.lines), 1 + len(body.lines) // 2_000), {}
    for field, cells in zip(text_fields, body.texts, strict=True):
        if not layout.numeric[field]:
            block = Block(taken(cells, sample), np.ones(len(sample), int), sample)
            kinds[field] = _mostly_numbers(parse(block)[1])
            if not kinds[field] and (unit := shared_unit(block.cells.to_pylist())):
                kinds[field], units[int(field)] = True, unit
    return replace(layout, numeric=kinds, units=units)


def _mostly_numbers(forms: np.ndarray) -> bool:
    return bool(np.sum(forms < Form.BLANK) >= max(np.sum(forms == Form.WORD), 1))


def _without(body: Body, rows: list[int]) -> Body:
    keep, lines = np.delete(np.arange(len(body.lines)), rows), set(body.lines[rows].tolist())
    return replace(
        body,
        numbers=body.numbers[keep],
        forms=body.forms[keep],
        texts=[taken(cells, keep) for cells in body.texts],
        lines=body.lines[keep],
        surplus=body.surplus[keep],
        strays=[stray for stray in body.strays if stray[0] not in lines],
    )


def _damaged(body: Body, width: int) -> dict[int, Message]:
    short = np.count_nonzero(body.surplus < 0)
    omits_blanks = not body.ends_blank and (short >= 3 or short >= max(2, len(body.lines) / 10))
    return {
        int(row): Message(
            "{fields} fields instead of {width}, so its values may have shifted",
            fields=width + int(body.surplus[row]),
            width=width,
        )
        for row in np.flatnonzero(body.surplus > 0 if omits_blanks else body.surplus)
    }


def line_notices(skipped: dict[int, Message]) -> list[Notice]:
    lines = sorted(skipped)
    notices = [
        Notice("Line {line:d} was skipped ({why}).", line=line, why=skipped[line])
        for line in lines[:_NOTICES_OF_A_KIND]
    ]
    if rest := lines[_NOTICES_OF_A_KIND:]:
        notices.append(Notice("These lines were skipped too: {lines:d}.", lines=rest))
    return notices


def _damage_notices(damaged: dict[int, Message], lines: np.ndarray) -> list[Notice]:
    rows = list(damaged)
    notices = [
        Notice(
            "Line {line:d} is kept out of the fit: {why}.", line=int(lines[row]), why=damaged[row]
        )
        for row in rows[:_NOTICES_OF_A_KIND]
    ]
    if rest := lines[rows[_NOTICES_OF_A_KIND:]].tolist():
        notices.append(Notice("These lines are kept out too: {lines:d}.", lines=rest))
    return notices


def _unit_notices(units: dict[int, str], names: Sequence[str]) -> list[Notice]:
    return [
        Notice(
            "{names} was read as numbers, without the unit {unit}.",
            names=[names[at] for at, own in units.items() if own == unit],
            unit=unit,
        )
        for unit in dict.fromkeys(units.values())
    ]


def _stray_notices(body: Body, names: Sequence[str]) -> list[Notice]:
    if not body.strays:
        return []
    counts = np.count_nonzero(body.forms == Form.WORD, axis=0)
    by_column: dict[int, list[tuple[int, str]]] = {}
    for line, column, word in body.strays:
        by_column.setdefault(column, []).append((line, word.strip()[:40]))
    shown = list(by_column)[: 3 * _NOTICES_OF_A_KIND]
    notices = [
        Notice(
            "Text in the numeric column {name} was read as a gap: {words} "
            "(cells: {count}; the first on line {line:d}).",
            name=names[column],
            words=list(dict.fromkeys(word for _, word in by_column[column]))[:5],
            count=int(counts[column]),
            line=by_column[column][0][0],
        )
        for column in shown
    ]
    if rest := [names[at] for at in np.flatnonzero(counts).tolist() if at not in shown]:
        notices.append(Notice("Text was also read as a gap in {names}.", names=rest))
    return notices
