"""The queue of embeddings. Identical requests share a job, and results outlive the page.

t-SNE and UMAP each have a lane with its own worker, so that UMAP's first compilation never
holds up t-SNE.
"""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from pca_engine.cache import RESULTS, Key, digest
from pca_engine.embeddings.request import Call, Layout, Request
from pca_engine.embeddings.worker import Worker, WorkerDied, is_compiled, warm
from pca_engine.language import N_
from pca_engine.limits import limit
from pca_engine.problems import Message, UserError
from pca_engine.progress import listening

log = logging.getLogger(__name__)
Task = Literal["graph", "tsne", "umap"]


@dataclass(eq=False)
class Job:
    key: Key
    work: Callable[[Call], Any]
    lane: Lane
    owners: set[str] = field(default_factory=set)
    step: str = N_("Starting")
    done: float = 0.0
    preview: np.ndarray | None = None
    result: Any = None
    failure: Message | None = None
    cancelled: bool = False
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def status(self) -> Message:
        if self.lane.warming and self.lane.method == "umap" and not is_compiled():
            return Message(
                "UMAP is being compiled for this machine. That happens once and takes a few "
                "minutes; everything else works meanwhile."
            )
        if self in (waiting := list(self.lane.waiting)) and (
            self.lane.running or waiting[0] is not self
        ):
            return Message("Waiting: number {place} in the queue", place=waiting.index(self) + 1)
        return Message(self.step)

    def listen(self, step: str, done: float, preview: np.ndarray | None) -> None:
        self.step, self.done = step, done
        self.preview = self.preview if preview is None else preview


class Lane:
    def __init__(self, method: Layout, changed: threading.Condition) -> None:
        self.method, self.changed = method, changed
        self.waiting: list[Job] = []
        self.running: Job | None = None
        self.worker: Worker | None = None
        self.warming, self.stopped = True, False
        threading.Thread(target=self._serve, name=f"{method} lane", daemon=True).start()

    def _serve(self) -> None:
        while self._ready():
            with self.changed:
                if not self.changed.wait_for(lambda: self.waiting or self.stopped, timeout=2):
                    continue
                if self.stopped or not self._alive():
                    continue
                self.running = self.waiting.pop(0)
            self._run(self.running)

    def _alive(self) -> bool:
        return self.worker is not None and self.worker.process.poll() is None

    def _ready(self) -> bool:
        """Replaces a worker that has died or was cancelled."""
        with self.changed:
            if self._alive() and not self.stopped:
                return True
            if self.worker:
                self.worker.close()
            if self.stopped:
                return False
            self.warming, self.worker = True, Worker()
        try:
            self.worker.call(warm, self.method)
        except WorkerDied, RuntimeError:
            if not self.stopped:
                log.exception("The %s worker could not warm up", self.method)
                self._fail_waiting()
                threading.Event().wait(2)
        self.warming = False
        return True

    def _fail_waiting(self) -> None:
        with self.changed:
            for job in self.waiting:
                job.failure = _DIED
                job.ended.set()
            self.waiting.clear()

    def _run(self, job: Job) -> None:
        assert self.worker
        try:
            with listening(job.listen):
                job.result = job.work(self.worker.call)
        except UserError as error:
            job.failure = error.message
        except Exception as error:
            if not job.cancelled and not self.stopped:
                log.exception("A %s job failed", self.method)
                job.failure = _DIED
            if isinstance(error, WorkerDied):
                self.worker.close()
        with self.changed:
            self.running, job.preview, job.work = None, None, _nothing
            job.ended.set()


_DIED = Message(
    "The computation stopped unexpectedly, perhaps for lack of memory. "
    "Nothing else was lost. Try again, or use fewer rows."
)


def _nothing(_: Call) -> None:
    """Stands in for a finished job's work, which would keep the user's table alive."""


class Queue:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._lanes: dict[str, Lane] = {}
        self.started_jobs = 0

    def lane(self, method: Layout) -> Lane:
        """Starts the lane's worker, if it is not yet running."""
        with self._changed:
            if method not in self._lanes:
                self._lanes[method] = Lane(method, self._changed)
            return self._lanes[method]

    def stop(self) -> None:
        with self._changed:
            for lane in self._lanes.values():
                lane.stopped = True
                if lane.worker:
                    lane.worker.process.kill()
                    lane.worker.process.wait()
            self._lanes.clear()
            self._changed.notify_all()

    def _jobs(self) -> list[Job]:
        lanes = self._lanes.values()
        return [job for lane in lanes for job in (lane.running, *lane.waiting) if job]

    def submit(self, request: Request, task: Task, owner: str) -> Job:
        request.check()
        if task == "graph":
            return self._add(request.key(task), request.graph, "tsne", owner)
        return self._add(request.key(task), lambda call: request.embedding(task, call), task, owner)

    def submit_placement(self, request: Request, prepared: np.ndarray, owner: str) -> Job:
        key = placement_key(request, prepared)
        return self._add(
            key,
            lambda call: RESULTS.get(key, lambda: request.placed(prepared, call)),
            "umap",
            owner,
        )

    def _add(self, key: Key, work: Callable[[Call], Any], method: Layout, owner: str) -> Job:
        with self._changed:
            job = next((job for job in self._jobs() if job.key == key and not job.cancelled), None)
            if job is None:
                job = Job(key, work, self.lane(method), result=RESULTS.peek(key))
                if job.result is not None:
                    job.work = _nothing
                    job.ended.set()
                    return job
                if len(job.lane.waiting) >= limit("PCA_QUEUE_LENGTH"):
                    raise UserError("The server's queue is full. Try again in a minute.")
                job.lane.waiting.append(job)
                self.started_jobs += 1
                log.info("Queued a %s job", method)
                self._changed.notify_all()
            job.owners.add(owner)
            return job

    def cancel(self, owner: str) -> None:
        """Withdraws one user's interest. A job stops when nobody wants it."""
        with self._changed:
            for job in self._jobs():
                job.owners.discard(owner)
                if job.owners:
                    continue
                job.cancelled = True
                if job is not job.lane.running:
                    job.lane.waiting.remove(job)
                    job.ended.set()
                elif job.lane.worker:
                    job.lane.worker.process.kill()


def placement_key(request: Request, prepared: np.ndarray) -> Key:
    return (*request.key("umap"), digest(np.ascontiguousarray(prepared)))


QUEUE = Queue()
