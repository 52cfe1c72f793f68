"""Short lessons, each on its example or on the table that is loaded."""

from typing import Any

import streamlit as st
from plotly.graph_objects import Figure

from pca_engine import lessons
from pca_engine.embeddings.request import LAYOUTS, Embedding, Request
from pca_engine.export.results import scoreboard, scored_grouping
from pca_engine.figures.panels import METHOD_NAMES
from pca_engine.figures.view import View
from pca_engine.language import _
from pca_engine.lessons.parts import Code, Comparison, Entry, Sheet
from pca_engine.problems import Message
from pca_engine.samples import TITLES
from pca_workbench import comparing, controls, display
from pca_workbench.charts import chart
from pca_workbench.workspace import workspace

space, board = workspace(), comparing.Board(View())
texts, order = lessons.texts(space.language), list(lessons.LESSONS)


def comparison(block: Comparison) -> None:
    """An example starts by itself; the user's own table, which may be large, on a click."""
    request, started = Request(block.analysis), f"started-{name}"
    ready = all(space.embedding(request, method) for method in LAYOUTS)
    if not ready and (st.button(_("Run"), "run-lesson") or not (own or space.get(started))):
        space.choices[started] = True
        comparing.start(request, "graph", *LAYOUTS)
    shown: list[Embedding] = []
    for place, method in zip(st.columns(3), ("classical", *LAYOUTS), strict=True):
        with place:
            st.markdown(f"**{_(METHOD_NAMES[method])}**")
            shown += filter(None, [board.panel(request, method, method, most=2_000, height=400)])
    if block.scored and ready:
        display.table(
            scoreboard(request, shown, scored_grouping(block.analysis, View()))[0], _("Scoreboard")
        )


def show(key: str, block: Any) -> None:
    entered = space.get(f"entered_{name}")
    match block:
        case Figure():
            chart(block, key)
        case Sheet():
            display.table(block.frame, block.caption, data=True, spec=block.spec)
        case Code():
            st.code(block.source, wrap_lines=True)
        case Entry(choices=()):
            controls.bound(st.text_input, f"entered_{name}", block.label, value=entered or "")
        case Entry():
            controls.one_of(
                f"entered_{name}", block.label, {c: c for c in block.choices}, width=360
            )
        case Comparison():
            comparison(block)
        case Message():
            st.info(display.markdown(block))
        case list():
            display.bullets(block)


with st.container(horizontal=True, vertical_alignment="bottom"):
    name = controls.one_of(
        "lesson", _("Lesson"), {key: f"{at + 1}. {texts[key][0]}" for at, key in enumerate(order)}
    )
    sample = _(TITLES[lessons.LESSONS[name].sample])
    tables = {"example": _("Example: {name:plain}", name=sample), "table": _("The loaded table")}
    own = (
        lessons.LESSONS[name].takes_any_table
        and controls.segments("on", _("Run it on"), tables) == "table"
    )
    at = order.index(name)
    for label, step in ((_("Previous"), at - 1), (_("Next"), at + 1)):
        beyond = not 0 <= step < len(order)
        st.button(
            label,
            disabled=beyond,
            on_click=space.change,
            kwargs={"lesson": order[step % len(order)]},
        )

parts = lessons.parts(name, space.analysis if own else None, space.get(f"entered_{name}") or "")
lesson = place = st.container(key="lesson")
for passage in lessons.passages(texts[name][1]):
    if isinstance(passage, str):
        place.markdown(lessons.filled(passage, parts, display.MARKDOWN))
    elif passage == ["answer"]:
        place = lesson.expander(_("Show the answer"), key=f"answer-{name}")
    else:
        for column, key in zip(place.columns(len(passage), gap="medium"), passage, strict=True):
            with column:
                show(key, parts[key])
board.wait()
