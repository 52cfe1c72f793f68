"""Where the header and the data are, judged on the first rows."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from pca_engine.problems import Message, Notice, UserError
from pca_engine.settings import Reading
from pca_engine.tables.cells import Block, flags, tidy
from pca_engine.tables.names import NOTE, UNIT, names_the_rows
from pca_engine.tables.numbers import Form, parse


@dataclass(frozen=True)
class Layout:
    given: list[str]  # the name over each field; may be empty or repeated
    numeric: np.ndarray  # per field
    header_line: int  # 0 where there is none
    first_line: int  # where data may start
    skipped: dict[int, Message]
    notices: list[Notice]
    units: dict[int, str] = field(default_factory=dict)  # of the fields whose cells end in one


@dataclass(frozen=True)
class Head:
    """The first rows as a rectangle of values and forms."""

    block: Block
    values: np.ndarray
    forms: np.ndarray

    @classmethod
    def of(cls, block: Block, reading: Reading) -> Head:
        shape = len(block.counts), int(block.counts.max())
        values, forms = parse(block.fields(np.arange(shape[1])), reading.gap_codes)
        return cls(block, values.reshape(shape), forms.reshape(shape))

    def names(self, row: int, width: int) -> list[str]:
        cells = [tidy(cell) for cell in self.block.row(row, width)]
        return cells + [""] * (width - len(cells))


def excerpt(block: Block, row: int) -> str:
    return " ".join(" ".join(block.row(row, 12)).split())[:60]


def starts_with_note(block: Block) -> np.ndarray:
    return flags(pc.match_substring_regex(block.fields(np.arange(1)).cells, NOTE))


def find_layout(block: Block, reading: Reading) -> Layout:
    head = Head.of(block, reading)
    number, word = head.forms < Form.BLANK, head.forms == Form.WORD
    filled = head.forms != Form.BLANK
    note = starts_with_note(block)
    if not filled.any():
        raise UserError("The file is empty: it has no data rows. Choose another file.")
    usual = number.any(axis=1) & (block.lines > (reading.header_row or 0))
    if (usual & ~note).any():
        usual &= ~note
    if not usual.any():
        usual = filled.any(axis=1)
    counts = Counter(block.counts[usual].tolist())
    width = max(count for count, rows in counts.items() if 3 * rows > max(counts.values()))
    voters = np.flatnonzero(usual & (block.counts <= width))
    voters = voters[1:] if len(voters) > 2 else voters  # the first may be a header of numbers
    numeric = number[voters].sum(axis=0) >= np.maximum(word[voters].sum(axis=0), 1)
    notices: list[Notice] = []
    if reading.header_row is None:
        run = _header_rows(head, numeric, note, notices)
    else:
        run = np.flatnonzero(block.lines == reading.header_row).tolist()
        if reading.header_row and not run:
            raise UserError(
                "Line {line:d} can't be the header: it is not among the file's first rows.",
                line=reading.header_row,
            )
    if run:
        width = max(width, *(int(np.flatnonzero(filled[row]).max(initial=0)) + 1 for row in run))
        main, given, used = _names(head, run, numeric[:width])
        if block.counts[main] == width - 1 and filled[voters, width - 1].any():
            given = ["", *given[:-1]]  # R gives its row names no heading
        if note[main] and len(given[0]) > 1 and given[0][1] == " ":
            given[0] = given[0][1:].strip()
        first = run[-1] + 1
    else:
        main, given, used = -1, [""] * width, []
        wide = usual & (2 * block.counts > width)
        first = int(np.argmax(wide)) if reading.header_row is None else 0
        notices.append(Notice("The file has no header, so its columns are V1, V2 and so on."))
    skipped = {
        int(block.lines[row]): Message(
            "below the names, and describes the columns: {text}", text=excerpt(block, row)
        )
        if 0 <= main < row
        else Message("above the table: {text}", text=excerpt(block, row))
        for row in range(first)
        if row not in used and filled[row].any()
    }
    if len(used) > 1:
        lines = block.lines[used].tolist()
        notices.append(Notice("The names were put together from lines {lines:d}.", lines=lines))
    undecided = ~word[voters].any(axis=0)
    first_line = int(block.lines[first - 1]) + 1 if first else 1
    header_line = int(block.lines[main]) if run else 0
    return Layout(given, (numeric | undecided)[:width], header_line, first_line, skipped, notices)


def _header_rows(
    head: Head, numeric: np.ndarray, note: np.ndarray, notices: list[Notice]
) -> list[int]:
    """The consecutive rows that name or describe the columns."""
    filled = head.forms != Form.BLANK
    if not numeric.any():
        return [int(np.argmax(filled.sum(axis=1) * ~note))]
    forms = head.forms[:, numeric]
    numbers, words = (forms < Form.BLANK).sum(axis=1), (forms == Form.WORD).sum(axis=1)
    wide = 2 * (forms != Form.BLANK).sum(axis=1) > numeric.sum()
    numbery = (numbers > words) & ~note
    first = int(np.argmax(numbery & wide if (numbery & wide).any() else numbery))
    first = first if numbery.any() else len(forms)
    wordy = (words >= np.maximum(numbers, 1)) & (np.arange(len(forms)) < first)
    # A title is one cell; a header that is one field short, or sparse, has more.
    candidates = np.flatnonzero(wordy & (filled.sum(axis=1) >= min(2, filled.sum(axis=1).max())))
    full = [row for row in candidates if 2 * filled[row].sum() >= numeric.sum()]
    full = [row for row in full if not note[row]] or [
        row
        for row in full
        if head.block.counts[row] == head.block.counts[min(first, len(note) - 1)]
    ]
    if first < len(forms) - 1 and not any(wide[full]) and _is_header(head, first, numeric):
        line = int(head.block.lines[first])
        notices.append(Notice("The numbers on line {line:d} were read as names.", line=line))
        return [first]
    if not full:
        return []
    # Of rows that follow the names, one with a single word among numbers is data.
    last = full[-1]
    while last - 1 in full and numbers[last] and not numbers[last - 1]:
        last -= 1
    run = [int(last)]
    gap = ~filled.any(axis=1)
    while True:
        above = run[0] - 1
        if above > 0 and gap[above] and _units(head, run[0]):
            above -= 1  # a blank line may lie between the names and their units
        if above not in candidates or note[above]:
            return run
        run.insert(0, above)


def _units(head: Head, row: int) -> bool:
    cells = [cell.strip() for cell in head.block.row(row, 50) if cell.strip()]
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in cells) > len(cells)


def _is_header(head: Head, row: int, numeric: np.ndarray) -> bool:
    """Whether a first row of numbers names the columns."""
    forms, below = head.forms[row], head.forms[row + 1 :]
    cells = head.block.row(row, 50)
    if any(names_the_rows(cell) for cell in cells if cell and not cell[-1].isdigit()):
        return True
    if forms[0] == Form.BLANK and np.mean(below[:, 0] != Form.BLANK) > 0.9:
        return True
    present = numeric & (forms < Form.BLANK)
    own, others = head.values[row, present], head.values[row + 1 :, present]
    inside = (own >= np.fmin.reduce(others)) & (own <= np.fmax.reduce(others))
    if (numeric & (forms == Form.WORD)).any() and not inside.all():
        return True
    like_a_scale = inside.all() and np.all(np.nan_to_num(others) % 1 == 0)
    return _is_axis(own) and not like_a_scale and 2 * sum(map(_is_axis, others)) < len(others)


def _is_axis(values: np.ndarray) -> bool:
    """Evenly stepped, or years in order, or a long run in order."""
    steps = np.diff(values)
    if not len(steps) or not (np.all(steps > 0) or np.all(steps < 0)):
        return False
    years = np.all((values % 1 == 0) & (values >= 1900) & (values <= 2100))
    return bool(years or len(steps) >= 9 or (len(steps) >= 2 and np.allclose(steps, steps[0])))


def _names(head: Head, run: list[int], numeric: np.ndarray) -> tuple[int, list[str], list[int]]:
    """The main header row, the names, and the rows that they came from."""
    fields = np.flatnonzero(numeric).tolist()
    rows = {row: head.names(row, len(numeric)) for row in run}
    rows = {row: names for row, names in rows.items() if row == run[0] or not _units(head, row)}

    def distinct(names: list[str]) -> int:
        return len({names[at] for at in fields} - {""})

    main = max(rows, key=lambda row: (distinct(rows[row]), sum(map(bool, rows[row]))))
    if len(rows) == 1 or distinct(rows[main]) == len(fields):
        above = [names for row, names in rows.items() if row < main]
        spare = above[-1] if above else rows[main]
        return main, [own or other for own, other in zip(rows[main], spare, strict=True)], [main]
    *upper, lowest = rows.values()
    for names in upper:  # a merged cell names the columns to its right too
        for at in fields:
            if at and not names[at] and lowest[at] and numeric[at - 1]:
                names[at] = names[at - 1]
    return main, [" ".join(filter(None, p)) for p in zip(*rows.values(), strict=True)], list(rows)
