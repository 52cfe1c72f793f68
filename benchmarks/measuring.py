"""Servers to measure, peak memory, and Markdown tables."""

import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.browser.driver import Server


def tutorial_server(script="tutorial_app.py"):
    """Streamlit's defaults, except for those that would reach or listen beyond this machine."""
    flags = {
        "server.address": "127.0.0.1",
        "server.headless": "true",
        "server.maxUploadSize": "500",
        "server.maxMessageSize": "1000",
        "browser.gatherUsageStats": "false",
        "logger.hideWelcomeMessage": "true",
    }
    command = [sys.executable, "-m", "streamlit", "run", script]
    command += [f"--{name}={value}" for name, value in flags.items()]
    return Server([*command, "--server.port"], folder=Path(__file__).parent)


def wait_until_idle(server):
    """Until the workers have started and warmed up."""
    process = psutil.Process(server.process.pid)
    time.sleep(4)
    while any(child.cpu_percent(0.5) > 5 for child in process.children()):
        pass


class PeakMemory:
    """Resident megabytes of a server by itself, and with its workers, sampled every 20 ms."""

    def __init__(self, server):
        self.process, self.alone, self.with_workers = psutil.Process(server.process.pid), 0, 0
        self._stop = threading.Event()

    def _watch(self):
        workers = self.process.children()
        while not self._stop.wait(0.02):
            with suppress(psutil.Error):
                own = self.process.memory_info().rss / 1e6
                self.alone = max(self.alone, own)
                self.with_workers = max(
                    self.with_workers, own + sum(w.memory_info().rss for w in workers) / 1e6
                )

    def __enter__(self):
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stop.set()


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def row(*cells):
    print(
        "|",
        " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def heading(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")
