"""The controls of a map's look, which several pages share."""

import streamlit as st

from pca_engine.figures.points import colour_column
from pca_engine.language import _
from pca_workbench import controls
from pca_workbench.workspace import workspace


def axes(count: int) -> None:
    space = workspace()
    available = space.analysis.available
    labels = (
        {"x": _("Horizontal"), "y": _("Vertical")} if count == 2 else {"x": "x", "y": "y", "z": "z"}
    )
    shown = space.view.axes(available, count)
    for place, (name, label), at in zip(st.columns(count), labels.items(), shown, strict=False):
        with place:
            controls.component(name, label, at, available)


def colour() -> None:
    space = workspace()
    analysis = space.analysis
    names = sorted(analysis.roles, key=lambda name: analysis.roles[name] != "grouping")
    shown = "" if space.view.clusters > 1 else colour_column(analysis, space.view)
    controls.column(
        "colour", _("Colour by"), names, shown, lambda name: space.change(colour=name, clusters=0)
    )


def shape() -> None:
    space = workspace()
    names = space.analysis.with_role("grouping")
    shown = space.view.shape if space.view.shape in space.analysis.roles else ""
    controls.column("shape", _("Shape by"), names, shown, lambda name: space.change(shape=name))


def flips(count: int = 2) -> None:
    space = workspace()
    analysis, flipped = space.analysis, set(space.view.flipped)
    shown = [at + 1 for at in space.view.axes(analysis.available, count)]
    controls.bound(
        st.pills,
        "flipped",
        _("Flip an axis"),
        shown,
        value=[at for at in shown if at in flipped],
        store=lambda chosen: space.change(flipped=sorted(flipped.difference(shown).union(chosen))),
        selection_mode="multi",
        format_func=lambda at: analysis.name(at - 1),
    )


def arrows() -> None:
    most = min(len(workspace().analysis.variables), 200)
    controls.bound(
        st.slider, "arrows", _("Arrows"), 0, most, value=min(workspace().view.arrows, most)
    )
