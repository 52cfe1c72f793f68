"""Which columns play which role, for 4 columns or 20,000."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pca_engine.language import _
from pca_engine.prepare.selection import giving_role, matching
from pca_engine.tables.table import Role
from pca_workbench import controls
from pca_workbench.workspace import workspace

LISTED_UP_TO = 40


def give(role: Role, names: Sequence[str] | str) -> None:
    space = workspace()
    names = ([names] if names else []) if isinstance(names, str) else names
    space.change(**vars(giving_role(space.table, space.state.settings.columns, role, names)))


def choose_variables() -> None:
    space = workspace()
    table, chosen = space.table, space.analysis.with_role("variable")
    numeric = table.numeric
    if len(chosen) <= LISTED_UP_TO:
        controls.some_of("variables", _("Variables"), numeric, chosen, partial(give, "variable"))
    else:
        st.markdown(
            _(
                "Variables: {chosen} of {numeric} numeric columns",
                chosen=len(chosen),
                numeric=len(numeric),
            )
        )
    with st.container(horizontal=True, gap="xsmall"):
        st.button(_("All"), "all", on_click=give, args=("variable", table.with_role("variable")))
        st.button(_("None"), "none", on_click=give, args=("variable", []))
        with st.popover(_("By name or position")):
            _pick_many(numeric, chosen)


def _pick_many(numeric: Sequence[str], chosen: list[str]) -> None:
    pattern = st.text_input(_("Names that match"), key="pattern", placeholder="gene_*")
    first, last = 1, len(numeric)
    if last > 1:
        first, last = st.slider(
            _("Positions among the numeric columns"), 1, last, (1, last), key=f"positions-{last}"
        )
    found = matching(numeric[first - 1 : last], pattern.strip())
    st.caption(_("Columns found: {count}", count=len(found)))
    with st.container(horizontal=True):
        st.button(_("Use only these"), on_click=give, args=("variable", found))
        st.button(_("Add"), on_click=give, args=("variable", [*chosen, *found]))
        st.button(
            _("Remove"), on_click=give, args=("variable", list(set(chosen).difference(found)))
        )


def other_roles() -> None:
    space = workspace()
    table, analysis = space.table, space.analysis
    left, right = st.columns(2, gap="large")
    with left:
        controls.column(
            "label", _("Row label"), table.names, analysis.label_column, partial(give, "label")
        )
        controls.some_of(
            "groupings",
            _("Groupings: categories that colour and describe"),
            table.names,
            analysis.with_role("grouping"),
            partial(give, "grouping"),
        )
    with right:
        controls.column(
            "weights",
            _("Row weights"),
            table.numeric,
            space.get("weights"),
            partial(give, "weights"),
        )
        controls.some_of(
            "supplementary",
            _("Supplementary variables: described, but not fitted"),
            table.numeric,
            analysis.with_role("supplementary"),
            partial(give, "supplementary"),
        )
    st.caption(_("A column with no role is ignored."))
