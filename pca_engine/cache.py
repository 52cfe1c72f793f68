"""Results by content digest and settings: bounded in bytes, one computation per key."""

import hashlib
import sys
import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from pca_engine.limits import MEGABYTE, limit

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


def _holdings(value: Any, arrays: dict[int, int]) -> int:
    """Notes the arrays that `value` keeps alive, and returns the bytes of everything else."""
    if isinstance(value, np.ndarray):
        while isinstance(value.base, np.ndarray):
            value = value.base
        arrays[id(value)] = value.nbytes
        return 0
    if hasattr(value, "memory_usage"):
        return int(np.sum(value.memory_usage()))
    if hasattr(value, "to_plotly_json"):
        value = value.to_plotly_json()
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and value:
        sample = value[:: 1 + len(value) // 200]
        held = sum(_holdings(item, arrays) for item in sample)
        return sys.getsizeof(value) + held * len(value) // len(sample)
    return sys.getsizeof(value)


class Cache:
    """Least recently used goes first. An array that several results share counts once.

    Each key starts with the digest of the data that it came from.
    """

    def __init__(self, size: int | None = None) -> None:
        self._size = size
        self._entries: OrderedDict[Key, tuple[Any, int, dict[int, int]]] = OrderedDict()
        self._holders: Counter[int] = Counter()
        self._lock = threading.Lock()
        self._running: dict[Key, threading.Event] = {}
        self.used = 0

    def peek(self, key: Key) -> Any:
        """The result if it is here, else None."""
        return self._entries.get(key, (None,))[0]

    def get[T](self, key: Key, compute: Callable[[], T]) -> T:
        while True:
            with self._lock:
                if key in self._entries:
                    self._entries.move_to_end(key)
                    return self._entries[key][0]
                running = self._running.get(key)
                if running is None:
                    self._running[key] = threading.Event()
                    break
            running.wait()
        try:
            value = compute()
            self._keep(key, value)
            return value
        finally:
            with self._lock:
                self._running.pop(key).set()

    def _keep(self, key: Key, value: Any) -> None:
        arrays: dict[int, int] = {}
        own = _holdings(value, arrays) + _ENTRY_OVERHEAD
        size = self._size or limit("PCA_CACHE_MB") * MEGABYTE
        if own + sum(arrays.values()) > size:
            return
        with self._lock:
            self.used += own + sum(n for array, n in arrays.items() if array not in self._holders)
            self._holders.update(arrays.keys())
            self._entries[key] = value, own, arrays
            while self.used > size:
                self._drop(next(iter(self._entries)))

    def _drop(self, key: Key) -> None:
        _, own, arrays = self._entries.pop(key)
        self.used -= own
        for array, size in arrays.items():
            self._holders[array] -= 1
            if not self._holders[array]:
                del self._holders[array]
                self.used -= size

    def forget(self, data_digest: str | None = None) -> None:
        """Drop what came from one file, or everything."""
        with self._lock:
            for key in [key for key in self._entries if data_digest in (None, key[0])]:
                self._drop(key)


RESULTS = Cache()
