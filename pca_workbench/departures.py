"""Frees what a user uploaded once they have left, or moved on to another file."""

import ctypes
import gc
import sys
import time
from contextlib import suppress

import pyarrow
from streamlit import runtime

from pca_engine.cache import RESULTS
from pca_engine.embeddings.jobs import QUEUE
from pca_engine.limits import limit
from pca_workbench.workspace import OPEN, UPLOADED


def release_departed() -> None:
    """Runs on the event loop, where alone Streamlit lets a session be closed."""
    server, now, freed = runtime.get_instance(), time.monotonic(), False
    for session, space in list(OPEN.items()):
        if server.is_active_session(session):
            space.last_seen = now
        elif now - space.last_seen > limit("PCA_LEAVE_SECONDS"):
            del OPEN[session]
            QUEUE.cancel(session)
            server.close_session(session)
            freed = True
    held = {digest for space in list(OPEN.values()) for digest in space.digests()}
    for digest, since in list(UPLOADED.items()):
        # A file that has only just arrived may not be in its workspace yet.
        if digest not in held and now - since > 2:
            del UPLOADED[digest]
            RESULTS.forget(digest)
            freed = True
    if freed:
        gc.collect()
        return_memory()


def return_memory() -> None:
    """Allocators keep freed memory, where it would still count against the budget."""
    pyarrow.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with suppress(AttributeError):  # glibc only
            ctypes.CDLL(None).malloc_trim(0)
