"""The server's life: start, warm up, release those who left, stop."""

import asyncio
import gc
import logging
import os
import socket
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path, PurePosixPath
from typing import Any

from pca_engine.limits import MEGABYTE, limit
from pca_workbench.allocator import use_one_arena

_PACKAGE = Path(__file__).parent
# Where app.py and the pages are: inside the package once installed, beside it in a checkout.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
BUDGET_SHARE = 0.8
WORKERS_START_AFTER = 3  # seconds, so that the first page has the cores to itself
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")

_loaded = threading.Event()


def serve(address: str | None, port: int | None) -> int:
    use_one_arena()
    from streamlit.web.cli import main as streamlit

    flags = {"address": address, "port": port, "maxUploadSize": limit("PCA_MAX_FILE_MB")}
    given = [f"--server.{name}={value}" for name, value in flags.items() if value is not None]
    return streamlit(["run", str(SITE / "app.py"), *given], "pca-workbench")


def is_healthy(port: int | None) -> bool:
    from http.client import HTTPConnection, HTTPException

    port = port or int(os.environ.get("STREAMLIT_SERVER_PORT", "8501"))
    path = PurePosixPath(
        "/", os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", ""), "_stcore/health"
    )
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
            connection.request("GET", str(path))
            return connection.getresponse().status == 200
    except OSError, HTTPException:
        return False


def _load() -> None:
    """Imports while the browser fetches its own scripts."""
    try:
        from pca_workbench import shell

        shell.warm_up()
        gc.freeze()
    finally:
        _loaded.set()


def main() -> None:
    _loaded.wait()
    from pca_workbench.shell import show_page

    show_page()


def apologise(_error: Exception) -> bool:
    """Streamlit has logged the cause; the browser gets no part of it."""
    from pca_workbench.shell import show_apology

    show_apology()
    return True


def _memory_available() -> int:
    import psutil

    sizes = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(Path(path).read_text()))
    return min(sizes)


def _send_at_once() -> None:
    """Streamlit leaves Nagle's algorithm on, which holds back the end of each page for 40 ms."""
    import psutil

    for connection in psutil.Process().net_connections("tcp"):
        with suppress(OSError), socket.socket(fileno=os.dup(connection.fd)) as own:
            own.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # later ones inherit it


async def _keep_house() -> None:
    await asyncio.to_thread(_loaded.wait)
    _send_at_once()
    await asyncio.sleep(WORKERS_START_AFTER)
    from pca_engine.embeddings.jobs import QUEUE
    from pca_workbench.departures import release_departed

    QUEUE.lane("tsne")
    QUEUE.lane("umap")
    while True:
        await asyncio.sleep(1)
        release_departed()


@asynccontextmanager
async def lifespan(_app: Any) -> AsyncIterator[None]:
    from streamlit import get_option

    threading.Thread(target=_load, daemon=True).start()
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("pca_engine").setLevel(logging.INFO)
    if not os.environ.get("PCA_MEMORY_MB"):
        os.environ["PCA_MEMORY_MB"] = str(int(BUDGET_SHARE * _memory_available() / MEGABYTE))
    address, port, path = (get_option(f"server.{n}") for n in ("address", "port", "baseUrlPath"))
    print(f"PCA Workbench: http://{address}:{port}/{path.strip('/')}", file=sys.stderr, flush=True)
    housekeeping = asyncio.create_task(_keep_house())
    try:
        yield
    finally:
        housekeeping.cancel()
        _loaded.wait()
        from pca_engine.embeddings.jobs import QUEUE

        QUEUE.stop()
