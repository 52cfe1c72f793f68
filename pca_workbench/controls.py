"""Widgets that show the workspace's value and write changes back to it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from pca_engine.language import _
from pca_engine.problems import UserError
from pca_workbench.workspace import workspace

Store = Callable[[Any], None]
MOST_OPTIONS = 2_000  # a longer list slows every click
_FROM_WORKSPACE: Any = object()
_NONE = "\0"  # stands for None, which to Streamlit means that nothing is chosen


def translated(names: Mapping[str, str]) -> dict[str, str]:
    return {value: _(name) for value, name in names.items()}


def bound(
    widget: Callable[..., Any],
    name: str,
    label: str,
    *arguments: Any,
    value: Any = _FROM_WORKSPACE,
    store: Store | None = None,
    **options: Any,
) -> Any:
    space = workspace()
    value = space.get(name) if value is _FROM_WORKSPACE else value
    # A widget loses its choice when its options are translated, so each language has its own.
    key = f"{name}-{space.language}"
    # On another page it is a new widget, which starts at its default whatever the key holds.
    moved = space.drawn_on.get(key) != space.page
    if moved or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key], space.drawn_on[key] = value, space.page

    def changed() -> None:
        try:
            (store or (lambda new: space.change(**{name: new})))(st.session_state[key])
        except UserError as error:
            space.problem = error.message

    widget(label, *arguments, key=key, on_change=changed, **options)
    return value


def one_of(
    name: str,
    label: str,
    choices: Mapping[Any, str],
    widget: Callable[..., Any] = st.selectbox,
    value: Any = _FROM_WORKSPACE,
    store: Store | None = None,
    **options: Any,
) -> Any:
    """`choices` maps values, None among them, to what is shown. The first is the default."""
    space = workspace()
    value = space.get(name) if value is _FROM_WORKSPACE else value
    value = value if value in choices else next(iter(choices))
    shown = [_NONE if choice is None else choice for choice in choices]

    def unwrap(choice: Any) -> Any:
        return None if choice == _NONE else choice

    def keep(choice: Any) -> None:
        (store or (lambda new: space.change(**{name: new})))(unwrap(choice))

    options["format_func"] = lambda choice: choices[unwrap(choice)]
    bound(
        widget, name, label, shown, value=_NONE if value is None else value, store=keep, **options
    )
    return value


def segments(name: str, label: str, choices: Mapping[Any, str], **options: Any) -> Any:
    return one_of(name, label, choices, st.segmented_control, required=True, **options)


def some_of(
    name: str,
    label: str,
    choices: Sequence[Any],
    value: Sequence[Any],
    store: Store | None = None,
    **options: Any,
) -> list[Any]:
    offered = list(dict.fromkeys([*choices[:MOST_OPTIONS], *value]))
    options = {"placeholder": _("None"), "select_all": False, "wrap": True} | options
    return bound(st.multiselect, name, label, offered, value=list(value), store=store, **options)


def column(
    name: str, label: str, names: Sequence[str], value: str | None, store: Store, nothing: str = ""
) -> str:
    """One of the user's columns, or the empty string."""
    offered = [*names[:MOST_OPTIONS], *([value] if value else [])]
    choices = {"": nothing or f"({_('none')})"} | {name: name for name in offered}
    return one_of(name, label, choices, value=value or "", store=store)


def component(name: str, label: str, value: int, available: int) -> None:
    analysis = workspace().analysis
    choices = {at + 1: analysis.name(at) for at in range(min(available, 256))}
    one_of(name, label, choices, value=value + 1, store=lambda new: _set_axis(name, new))


def _set_axis(name: str, new: int) -> None:
    """Choosing what another axis shows swaps the two."""
    space = workspace()
    shown = dict(
        zip("xyz", (at + 1 for at in space.view.axes(space.analysis.available, 3)), strict=False)
    )
    swapped = {other: shown[name] for other, at in shown.items() if at == new}
    space.change(**shown | swapped | {name: new})
