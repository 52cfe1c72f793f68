"""Frees what a user uploaded once they have left, or moved on to another file."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pca_engine.cache import RESULTS
from pca_engine.embeddings.jobs import QUEUE
from pca_engine.limits import limit
from pca_workbench.allocator import return_memory
from pca_workbench.workspace import OPEN, UPLOADED

_STATES: dict[str, Any] = {}  # Streamlit's own state of each session


@contextmanager
def forgetting_old_widgets() -> Iterator[None]:
    """Streamlit keeps the callback of every widget that it ever drew, and so every old table.

    It has no public way to drop them; the tests of memory guard this private one.
    """
    context: Any = get_script_run_ctx()
    state = _STATES[context.session_id] = context.session_state._state
    known = state._new_widget_state.widget_metadata
    before = dict(known)
    yield
    for widget, entry in before.items():
        if known.get(widget) is entry:
            del known[widget]


def release_departed() -> None:
    """Runs on the event loop, where alone Streamlit lets a session be closed."""
    if _close_sessions() + _forget_files():
        gc.collect()
        return_memory()


def _close_sessions() -> int:
    server, now, closed = runtime.get_instance(), time.monotonic(), 0
    for session, space in list(OPEN.items()):
        if server.is_active_session(session):
            space.last_seen = now
        elif now - space.last_seen > limit("PCA_LEAVE_SECONDS"):
            del OPEN[session]
            QUEUE.cancel(session)
            server.close_session(session)
            # Streamlit holds on to the last closed session until another one comes.
            if (state := _STATES.pop(session, None)) is not None:
                state.clear()
                state._new_widget_state.widget_metadata.clear()
            closed += 1
    return closed


def _forget_files() -> int:
    held = {digest for space in list(OPEN.values()) for digest in space.digests()}
    # A file that has only just arrived may not be in its workspace yet.
    settled = {digest for digest, since in list(UPLOADED.items()) if time.monotonic() - since > 2}
    for digest in settled - held:
        del UPLOADED[digest]
        RESULTS.forget(digest)
    return len(settled - held)
