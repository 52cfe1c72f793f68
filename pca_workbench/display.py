"""Text, tables and charts on a page. Users' text reaches Markdown only inside a code span."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from pca_engine.export.markup import table_html
from pca_engine.language import Wording, _, using_language
from pca_engine.problems import Message, UserError
from pca_workbench.workspace import workspace


def code(text: str) -> str:
    text = " ".join(text[:200].split()) or "␣"
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


MARKDOWN = Wording(quote=code)


def markdown(*messages: Message) -> str:
    return " ".join(message.text(MARKDOWN) for message in messages)


def lead(*messages: Message) -> None:
    """The sentence that reads a page's picture."""
    st.markdown(f"##### {markdown(*messages)}", anchors=False)


def say(*messages: Message) -> None:
    if messages:
        st.markdown(markdown(*messages))


def note(*messages: Message) -> None:
    if messages:
        st.caption(markdown(*messages))


def bullets(messages: Iterable[Message], show: Callable[[str], Any] = st.markdown) -> None:
    if lines := [f"- {markdown(message)}" for message in messages]:
        show("\n".join(lines))


def table(
    frame: pd.DataFrame, caption: str = "", rows: int = 100, columns: int = 20, **style: Any
) -> None:
    html = table_html(frame, caption, rows=rows, columns=columns, **style)
    kind = "sheet data" if style.get("data") else "sheet"
    st.html(f'<div class="{kind}" tabindex="0">{html}</div>')


def file_name(what: str) -> str:
    stem = re.sub(r"[^\w-]+", "_", PurePath(workspace().state.name).stem)[:60]
    return f"{stem}_{what}"


def download(label: str, name: str, make: Callable[[], bytes], **options: Any) -> None:
    """The file is built on the click, in another thread."""
    language = workspace().language

    def build() -> bytes:
        with using_language(language):
            return make()

    options.setdefault("key", f"download-{name}")
    st.download_button(label, build, name, on_click="ignore", icon=":material/download:", **options)


@contextmanager
def explained() -> Iterator[None]:
    """What is undefined for this table says why, and the rest of the page carries on."""
    try:
        yield
    except UserError as error:
        st.info(markdown(error.message))


def fold(label: str, draw: Callable[[], None], expanded: bool = False) -> None:
    """Nothing inside is computed until it is opened."""
    section = st.expander(label, expanded, key=f"fold-{draw.__name__}", on_change="rerun")
    if section.open:
        with section, explained():
            draw()


def undo_button(key: str) -> None:
    space = workspace()
    if space.history:
        st.button(_("Undo the last change"), key, on_click=space.undo, icon=":material/undo:")
