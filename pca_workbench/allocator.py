"""Allocators keep freed memory, where it would still count against the server's budget."""

import ctypes
import sys
from contextlib import suppress

_M_ARENA_MAX = -8


def use_one_arena() -> None:
    """Before threads start: each would get an arena of its own, whose end can't be trimmed."""
    _glibc("mallopt", _M_ARENA_MAX, 1)


def return_memory() -> None:
    import pyarrow

    pyarrow.default_memory_pool().release_unused()
    _glibc("malloc_trim", 0)


def _glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            getattr(ctypes.CDLL(None), function)(*arguments)
