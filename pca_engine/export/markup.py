"""Tables as HTML, for the pages and the report."""

from html import escape

import pandas as pd

from pca_engine.export.headings import cell_format, cell_text, heading
from pca_engine.language import _

LONGEST_TEXT = 400
_NUMBER_CELL = '<td class="number{}">{}</td>'


def table_html(
    frame: pd.DataFrame,
    caption: str = "",
    *,
    rows: int = 25,
    columns: int = 8,
    data: bool = False,
    spec: str = "",
    dim_below: float = 0,
) -> str:
    """`data` marks the user's own columns, whose names and digits are shown as they are."""
    part = frame.iloc[:rows, :columns]
    if part.shape != frame.shape:
        shown = {"rows": len(part), "all_rows": len(frame), "columns": part.shape[1]}
        caption += " " + _(
            "(shown: {rows} of {all_rows} rows, {columns} of {all_columns} columns)",
            all_columns=frame.shape[1],
            **shown,
        )
    head = [f"<th>{escape(heading(part.index.name or ''))}</th>"]
    cells = [[f"<td>{_text(label)}</td>" for label in part.index]]
    for key, column in part.items():
        name = _text(key if data else heading(key))
        if column.dtype.kind not in "fiu":
            head.append(f"<th>{name}</th>")
            cells.append([f"<td>{_text(value)}</td>" for value in column.tolist()])
            continue
        values = column.to_numpy(float)
        digits = spec or (".9g" if data else cell_format(key, values))
        head.append(f'<th class="number">{name}</th>')
        cells.append(
            [
                _NUMBER_CELL.format(" dim" if abs(v) < dim_below else "", cell_text(v, digits))
                for v in values.tolist()
            ]
        )
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*cells, strict=True))
    title = f"<caption>{escape(caption)}</caption>" if caption else ""
    return f"<table>{title}<thead><tr>{''.join(head)}</tr></thead><tbody>{body}</tbody></table>"


def _text(value: object) -> str:
    text = str(value)
    return escape(text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…")
