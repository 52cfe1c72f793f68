"""A process that runs layouts, so that a crash or a cancel never touches the server.

It is started as a module and spoken to over its standard streams; it ends when they close.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from pca_engine.embeddings import layouts
from pca_engine.embeddings.neighbours import neighbour_graph
from pca_engine.progress import listening, report
from pca_engine.settings import EmbeddingSettings

_SIZES_TO_COMPILE = ((60, 2), (600, 2), (600, 3), (2_000, 2), (2_000, 3), (40_000, 2))


class WorkerDied(Exception):
    pass


class Worker:
    def __init__(self) -> None:
        layouts.compiled_folder()
        home = str(Path(__file__).parents[2])
        path = os.pathsep.join(filter(None, [home, os.environ.get("PYTHONPATH")]))
        # Threads that spin while they wait would take the cores from the pages.
        environment = {**os.environ, "OMP_WAIT_POLICY": "passive", "PYTHONPATH": path}
        self.process = subprocess.Popen(
            [sys.executable, "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
        )

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Runs it there, and relays its progress here."""
        inward, outward = self.process.stdin, self.process.stdout
        assert inward and outward
        try:
            pickle.dump((function, arguments), inward, protocol=5)
            inward.flush()
            while (message := pickle.load(outward))[0] == "progress":
                report(*message[1])
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            raise WorkerDied from error
        if message[0] == "error":
            raise RuntimeError(message[1])
        return message[1]

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError, ValueError):
            self.process.communicate()


def warm(method: str) -> None:
    """Loads a library. UMAP compiles other code for other sizes, so the first time all are run."""
    compiling = method == "umap" and not is_compiled()
    sizes = _SIZES_TO_COMPILE if compiling else ((2_000 if method == "umap" else 60, 2),)
    for rows, dimensions in sizes:
        points = np.random.default_rng(0).normal(size=(rows, 4)).astype("f")
        points[: rows // 3] += 50  # a graph in two pieces takes its own path too
        graph = neighbour_graph(points, 23, "euclidean")
        settings = EmbeddingSettings(dimensions, perplexity=15)
        getattr(layouts, method)(graph, points, settings)
        if compiling and rows < 1_000:
            layouts.place(graph, points, settings, points, points[:20])
    if compiling:
        with suppress(OSError):
            _marker().touch()


def _marker() -> Path:
    return layouts.compiled_folder() / f"ready-{version('umap-learn')}-{version('numba')}"


def is_compiled() -> bool:
    return _marker().exists()


def serve() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends us
    if hasattr(os, "nice"):
        os.nice(10)
    outward = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library's prints must not get into the answers
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()

    def send(kind: str, value: Any) -> None:
        pickle.dump((kind, value), outward, protocol=5)
        outward.flush()

    def answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        try:
            send("done", function(*arguments))
        except Exception:
            send("error", traceback.format_exc())

    with suppress(EOFError, BrokenPipeError), listening(lambda *step: send("progress", step)):
        while True:
            answer(*pickle.load(sys.stdin.buffer))


def _end_with(parent: int) -> None:
    """A server that is killed can't stop a worker in mid-compilation; this does."""
    while os.getppid() == parent:
        threading.Event().wait(1)
    os._exit(0)
