"""Panels whose pictures come from the job queue, each drawn as soon as it is ready."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from pca_engine.cache import Key
from pca_engine.embeddings.jobs import QUEUE, Job, Task
from pca_engine.embeddings.quality import linear_view
from pca_engine.embeddings.request import LAYOUTS, Embedding, Request
from pca_engine.figures.panels import as_drawn, panel
from pca_engine.figures.view import View
from pca_engine.language import _
from pca_engine.problems import UserError
from pca_workbench import display
from pca_workbench.charts import chart
from pca_workbench.selecting import selectable
from pca_workbench.workspace import workspace

KEPT_JOBS = 24
POLL_SECONDS, FRAME_SECONDS = 0.1, 0.8
PREVIEW_POINTS = 1_500


def remember(job: Job) -> None:
    space = workspace()
    space.jobs = dict([*space.jobs.items(), (job.key, job)][-KEPT_JOBS:])


def start(request: Request, *tasks: Task) -> None:
    space = workspace()
    try:
        for task in tasks:
            remember(QUEUE.submit(request, task, space.owner))
    except UserError as error:
        space.problem = error.message


def _cancel() -> None:
    space = workspace()
    QUEUE.cancel(space.owner)
    space.jobs = {key: job for key, job in space.jobs.items() if job.result is not None}


class Board:
    """Draws what is ready; `wait`, at the end of the page, follows the rest."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._pending: list[tuple[Job, Any, Callable[[np.ndarray], None] | None]] = []

    def found(self, request: Request, method: str) -> Embedding | None:
        if method in LAYOUTS:
            return workspace().embedding(request, method)
        return linear_view(request, method)

    def panel(
        self, request: Request, method: str, name: str, linked: bool = False, **look: Any
    ) -> Embedding | None:
        found = self.found(request, method)
        if found is None:
            self.follow(
                request.key(method), self._previewer(request, method, look.get("height", 420))
            )
            return None
        selected = workspace().selected if linked else None
        figure = panel(request, found, self.view, selected=selected, **look)
        if linked and found.coordinates.shape[1] == 2:
            selectable(figure, name, lambda: (found.rows, as_drawn(found, self.view)))
        else:
            chart(figure, name)
        display.note(*found.notices)
        return found

    def _previewer(
        self, request: Request, method: str, height: int
    ) -> Callable[[np.ndarray], None]:
        def draw(points: np.ndarray) -> None:
            frame = Embedding(method, request.rows, points[:, :2], 0, {})
            figure = panel(
                request, frame, self.view, most=PREVIEW_POINTS, height=height - 100, legend=False
            )
            chart(figure, "preview", key=f"preview-{time.monotonic_ns()}")

        return draw

    def follow(self, key: Key, preview: Callable[[np.ndarray], None] | None = None) -> None:
        job = workspace().jobs.get(key)
        if job and job.failure:
            st.error(display.markdown(job.failure))
        elif job and not job.cancelled:
            bar = st.empty()
            st.button(_("Cancel"), f"cancel-{len(self._pending)}", on_click=_cancel)
            self._pending.append((job, (bar, st.empty()), preview))
        elif preview:
            st.container(border=True, height=120, vertical_alignment="center").caption(
                _("Not computed yet."), text_alignment="center"
            )

    def wait(self) -> None:
        drawn: dict[int, Any] = {}
        next_frame = 0.0
        while self._pending:
            if any(job.ended.is_set() for job, *_rest in self._pending):
                st.rerun()
            for at, (job, (bar, picture), preview) in enumerate(self._pending):
                bar.progress(job.done, display.markdown(job.status))
                points = job.preview
                if (
                    preview
                    and points is not None
                    and points is not drawn.get(at)
                    and time.monotonic() > next_frame
                ):
                    drawn[at], next_frame = points, time.monotonic() + FRAME_SECONDS
                    with picture:
                        preview(points)
            self._pending[0][0].ended.wait(POLL_SECONDS)
