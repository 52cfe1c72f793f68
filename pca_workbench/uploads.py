"""Files from the browser. The table already loaded stays until the new one proves usable."""

import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pca_engine.limits import ALWAYS_ROOM_FOR
from pca_engine.prepare.cleaning import chosen
from pca_engine.problems import Message, UserError
from pca_engine.tables.source import Source
from pca_workbench.allocator import return_memory
from pca_workbench.workspace import UPLOADED, State, workspace

# Large files are read one at a time, so that each sees the memory that the last one took.
_LARGE_READ = threading.Lock()


def as_source(data: bytes) -> Source:
    source = Source.of(data)
    UPLOADED[source.digest] = time.monotonic()
    return source


def uploader(name: str, label: str, receive: Callable[[Source, str], None], **options: Any) -> None:
    """Hands the file over and empties itself, so that Streamlit keeps no copy."""
    space, count = workspace(), f"{name}_count"
    key = f"{name}-{space.get(count) or 0}"

    def arrived() -> None:
        file, context = st.session_state[key], get_script_run_ctx()
        if file is None or context is None:
            return
        space.choices[count] = (space.get(count) or 0) + 1
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        try:
            receive(as_source(file.getvalue()), file.name)
        except UserError as error:
            space.problem = error.message

    st.file_uploader(label, key=key, on_change=arrived, **options)


def offer(source: Source, name: str) -> None:
    space = workspace()
    space.candidate = space.fresh(State(source, name))


def take_in_candidate() -> Message | None:
    """Adopts the file that waits, or says why not."""
    space = workspace()
    if (saved := space.saved) and saved.digest == (
        state := space.candidate or space.state
    ).source.digest:
        if not saved.annotated or state.annotations:
            space.candidate = replace(
                state, settings=saved.settings, view=saved.view, selections=saved.selections
            )
            space.choices["restored_layouts"], space.saved = saved.embeddings, None
        elif space.candidate:  # the annotations can be joined only to the table as it was read then
            space.candidate = replace(
                state, settings=replace(state.settings, reading=saved.settings.reading)
            )
    if not (candidate := space.candidate):
        return None
    large = len(candidate.source.data) > ALWAYS_ROOM_FOR
    try:
        with _LARGE_READ if large else nullcontext():
            table = candidate.read()
            if large:
                return_memory()
        chosen(table, candidate.settings)
    except UserError as error:
        return Message("{name} was not loaded. {why}", name=candidate.name, why=error.message)
    space.open(candidate, table)
    return None
