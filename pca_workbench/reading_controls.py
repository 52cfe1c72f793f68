"""How the file was read: its first lines, each guess, and a way to overrule it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from pca_engine.language import _
from pca_engine.problems import Message, UserError
from pca_engine.tables.table import DECIMAL_NAMES, SEPARATOR_NAMES, Table
from pca_workbench import controls, display
from pca_workbench.workspace import State, workspace

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    **{f"cp{page}": f"Windows-{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257)},
    "mac_roman": "Mac Roman",
    "cp850": "DOS 850",
    "shift_jis": "Shift JIS",
    "gb18030": "GB 18030",
    "big5": "Big5",
    "cp949": "Windows-949",
}


def reread(**options: Any) -> None:
    """Choices that name columns or rows go when the cells are laid out anew."""
    space = workspace()
    state = (space.candidate or space.state).changed(**options)
    if options.keys() & {"separator", "header_row", "sheet", "transpose", "encoding"}:
        bare = State(state.source, state.name, state.sample)
        kept = replace(state.settings, columns=bare.settings.columns, rows=bare.settings.rows)
        state = replace(state, settings=kept.changed(classes=None), selections={})
    if space.candidate:
        space.candidate = state
    else:
        space.move_to(state)


def reading_controls() -> None:
    space = workspace()
    state = space.candidate or space.state
    asked = state.settings.reading
    try:
        table: Table | None = (
            replace(state, annotations=None).read() if space.candidate else space.table
        )
    except UserError:
        table = None

    def guessable(name: str, label: str, choices: dict[Any, str]) -> None:
        guess = getattr(table.reading, name) if table and getattr(asked, name) is None else None
        automatic = _("automatic") + (f": {choices.get(guess, guess)}" if guess is not None else "")
        options = {"value": getattr(asked, name), "store": lambda new: reread(**{name: new})}
        controls.one_of(name, label, {None: automatic} | choices, **options)

    text = table is None or table.origin.format == "text"
    first, second, third = st.columns(3)
    with first:
        if text:
            guessable("encoding", _("Encoding"), ENCODINGS)
        elif table and table.origin.sheets:
            guessable("sheet", _("Sheet"), {name: name for name in table.origin.sheets})
        lines = {0: _("no header")} | {n: _("line {n}", n=n) for n in range(1, 51)}
        guessable("header_row", _("Column names"), lines)
    with second:
        if text:
            guessable("separator", _("Separator"), {k: _(v) for k, v in SEPARATOR_NAMES.items()})
        controls.bound(
            st.text_input,
            "gap_codes",
            _("More codes for a gap"),
            value=" ".join(asked.gap_codes),
            store=lambda typed: reread(
                gap_codes=[c.strip(",") for c in typed.replace(";", " ").split()]
            ),
            placeholder="99 -999",
        )
    with third:
        guessable("decimal", _("Decimal mark"), {k: _(v) for k, v in DECIMAL_NAMES.items()})
        st.space("small")
        controls.bound(
            st.toggle,
            "transpose",
            _("Samples are in columns"),
            value=asked.transpose,
            store=lambda on: reread(transpose=on),
        )
    if table:
        raw, parsed = st.columns(2)
        raw.caption(_("The first lines of the file"))
        raw.code("\n".join(table.origin.head) or "—", None, line_numbers=True)
        with parsed:
            st.caption(_("As read"))
            display.table(table.frame(slice(10), table.names[:20]).rename_axis("row"), data=True)


def ambiguous_columns() -> None:
    """Offers both readings of a column such as 1.234."""
    space = workspace()
    asked = space.state.settings.reading
    names = dict.fromkeys(
        [*space.table.origin.ambiguous, *asked.point_columns, *asked.comma_columns]
    )
    crowded = len(names) > 2
    place = st.expander(_("Decimal marks, column by column")) if crowded else st.container()
    for at, name in enumerate(sorted(names)[:30]):

        def store(mark: str, name: str = name) -> None:
            marks = {
                f"{m}_columns": [n for n in getattr(asked, f"{m}_columns") if n != name]
                for m in DECIMAL_NAMES
            }
            marks[f"{mark}_columns"].append(name)
            reread(**marks)

        chosen = (
            "point"
            if name in asked.point_columns
            else "comma"
            if name in asked.comma_columns
            else space.table.reading.decimal
        )
        with place:
            controls.segments(
                f"mark_{at}",
                display.markdown(Message("How should {name} be read?", name=name)),
                {
                    "point": _("Decimal point: 1,234 is a thousand"),
                    "comma": _("Decimal comma: 1.234 is a thousand"),
                },
                value=chosen,
                store=store,
            )
