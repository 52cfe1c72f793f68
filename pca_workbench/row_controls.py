"""Which rows are fitted."""

import re

import numpy as np
import streamlit as st

from pca_engine.figures.biplot import flips_to_match
from pca_engine.language import _
from pca_engine.problems import Message, UserError
from pca_engine.settings import RowFilter
from pca_workbench import controls, display
from pca_workbench.workspace import workspace


def exclude(numbers: list[int]) -> None:
    """Sets the excluded rows, and keeps the axes the way up that they were."""
    space = workspace()
    before = space.analysis
    after = before.changed(exclude_rows=sorted(set(numbers)))
    flipped = flips_to_match(before, space.view, after)
    space.change(exclude_rows=after.settings.rows.exclude_rows, flipped=flipped)


def row_numbers(typed: str, last: int) -> list[int]:
    """From text such as "3, 7-9"."""
    numbers: list[int] = []
    for part in re.findall(r"[^\s,;]+", re.sub(r"\s*[-–]\s*", "-", typed)):
        ends = (
            [int(end) for end in part.split("-")]
            if re.fullmatch(r"\d{1,9}(-\d{1,9})?", part)
            else [0]
        )
        if not 1 <= ends[0] <= ends[-1] <= last:
            raise UserError(
                "{text} names no rows. Write numbers from 1 to {last}, such as 3, 7-9.",
                text=part,
                last=last,
            )
        numbers += range(ends[0], ends[-1] + 1)
    return sorted(set(numbers))


def as_ranges(numbers: tuple[int, ...]) -> str:
    ordered = np.unique(numbers)
    runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1) if numbers else []
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _described(row_filter: RowFilter) -> Message:
    name = row_filter.column or Message("row number")
    if row_filter.levels is not None:
        return Message("{name} is one of {levels}", name=name, levels=row_filter.levels)
    low, high = (
        (-np.inf if row_filter.low is None else row_filter.low),
        (np.inf if row_filter.high is None else row_filter.high),
    )
    return Message("{name} is from {low:.10g} to {high:.10g}", name=name, low=low, high=high)


def _new_filter() -> RowFilter | None:
    space = workspace()
    table, wanted = space.table, space.get("filter_column")
    name = controls.column(
        "filter_column",
        _("Keep rows by"),
        table.names,
        wanted if wanted in table.roles else "",
        lambda new: space.change(filter_column=new),
        _("row number"),
    )
    if name and (name in table.texts or space.analysis.roles[name] == "grouping"):
        levels = table.categories(name).levels[: controls.MOST_OPTIONS]
        chosen = st.multiselect(
            _("Values to keep"),
            levels,
            key="filter-levels",
            placeholder=_("None"),
            select_all=False,
        )
        return RowFilter(name, tuple(chosen)) if chosen else None
    left, right = st.columns(2)
    low = left.number_input(_("From"), value=None, key="filter-low", format="%g")
    high = right.number_input(_("To"), value=None, key="filter-high", format="%g")
    return None if low is None and high is None else RowFilter(name or None, None, low, high)


def row_controls() -> None:
    space = workspace()
    filters = space.get("filters")
    left, right = st.columns(2, gap="large")
    with left:
        new = _new_filter()
        st.button(
            _("Add the filter"),
            disabled=new is None,
            on_click=space.change,
            kwargs={"filters": (*filters, new)},
        )
    with right:
        for name, label in (
            ("exclude_rows", _("Excluded rows")),
            ("supplementary_rows", _("Supplementary rows: shown, but not fitted")),
        ):
            controls.bound(
                st.text_input,
                name,
                label,
                value=as_ranges(space.get(name)),
                store=lambda typed, name=name: space.change(
                    **{name: row_numbers(typed, space.table.rows)}
                ),  # type: ignore[misc]
                placeholder="3, 7-9",
            )
    for at, row_filter in enumerate(filters):
        with st.container(horizontal=True, vertical_alignment="center"):
            display.say(_described(row_filter))
            st.button(
                _("Remove"),
                f"unfilter-{at}",
                on_click=space.change,
                kwargs={"filters": filters[:at] + filters[at + 1 :]},
            )
