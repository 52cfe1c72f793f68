"""Progress and cancel for work that is done while a page is drawn."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from pca_engine.language import _
from pca_engine.problems import Message, UserError
from pca_engine.progress import listening
from pca_workbench.workspace import workspace

SHOWN_AFTER, UPDATED_EVERY = 0.6, 0.3  # seconds


@contextmanager
def showing_progress() -> Iterator[None]:
    """A click stops the running script at its next update of the bar, which is the cancel."""
    space, slot = workspace(), st.container(key="progress")
    due, bar, latest = time.monotonic() + SHOWN_AFTER, None, ""
    box = slot.empty()

    def cancel() -> None:
        space.cancelled = latest

    def listen(step: str, done: float, _preview: Any) -> None:
        nonlocal due, bar, latest
        if step == space.cancelled:
            raise UserError("{step}: cancelled.", step=Message(step))
        if time.monotonic() < due:
            return
        due, latest = time.monotonic() + UPDATED_EVERY, step
        if bar is None:
            row = box.container(horizontal=True, vertical_alignment="bottom", border=True)
            bar = row.empty()
            row.button(_("Cancel"), "cancel-step", on_click=cancel)
        bar.progress(done, _(step))

    if space.cancelled:
        slot.button(_("Resume"), "resume-step", on_click=setattr, args=(space, "cancelled", None))
    with slot.spinner(_("Working…"), show_time=True), listening(listen):
        try:
            yield
        finally:
            if bar is not None:
                box.empty()
