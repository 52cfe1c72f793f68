"""Results by content digest and settings: bounded in bytes, one computation per key."""

import hashlib
import sys
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import is_dataclass
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

from pca_engine.limits import MEGABYTE, limit

T = TypeVar("T")
Key = tuple[Hashable, ...]
_PIECE = 16 * MEGABYTE
_ENTRY_OVERHEAD = 2_000


def digest(*parts: Any) -> str:
    """SHA-256 over every byte of the buffers; pieces are hashed on two cores."""
    views = [memoryview(part).cast("B") for part in parts if memoryview(part).nbytes]
    pieces = [view[at : at + _PIECE] for view in views for at in range(0, len(view), _PIECE)]
    with ThreadPoolExecutor(2) as pool:
        apply = pool.map if sum(map(len, pieces)) > _PIECE else map
        hashes = list(apply(lambda piece: hashlib.sha256(piece).digest(), pieces))
    return hashlib.sha256(b"".join(hashes)).hexdigest()


def size_of(value: Any) -> int:
    """Bytes that `value` keeps alive, near enough to bound a cache."""
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if hasattr(value, "memory_usage"):
        return int(np.sum(value.memory_usage()))
    if hasattr(value, "to_plotly_json"):
        return size_of(value.to_plotly_json())
    if is_dataclass(value):
        return size_of(vars(value))
    if isinstance(value, dict):
        return size_of(list(value.values()))
    if isinstance(value, list | tuple) and value:
        sample = value[:: 1 + len(value) // 50]
        return sys.getsizeof(value) + sum(map(size_of, sample)) * len(value) // len(sample)
    return sys.getsizeof(value)


class Cache:
    """Each key starts with the digest of the data that it came from."""

    def __init__(self, size: int | None = None) -> None:
        self._size = size
        self._store: LRUCache[Key, Any] | None = None
        self._lock = threading.Lock()
        self._running: dict[Key, threading.Event] = {}

    @property
    def _results(self) -> "LRUCache[Key, Any]":
        if self._store is None:
            size = self._size or limit("PCA_CACHE_MB") * MEGABYTE
            self._store = LRUCache(size, lambda value: size_of(value) + _ENTRY_OVERHEAD)
        return self._store

    @property
    def used(self) -> int:
        return int(self._results.currsize)

    def get(self, key: Key, compute: Callable[[], T]) -> T:
        while True:
            with self._lock:
                if key in self._results:
                    return self._results[key]
                running = self._running.get(key)
                if running is None:
                    self._running[key] = threading.Event()
                    break
            running.wait()
        try:
            value = compute()
            if size_of(value) + _ENTRY_OVERHEAD <= self._results.maxsize:
                with self._lock:
                    self._results[key] = value
            return value
        finally:
            with self._lock:
                self._running.pop(key).set()

    def forget(self, data_digest: str | None = None) -> None:
        """Drop what came from one file, or everything."""
        with self._lock:
            for key in [key for key in self._results if data_digest in (None, key[0])]:
                del self._results[key]


RESULTS = Cache()
