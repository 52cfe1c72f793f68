"""How long computations report progress, and are cancelled: the listener raises."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

Listener = Callable[[str, float, Any], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(step: str, done: float, preview: Any = None) -> None:
    """`step` is an untranslated template, `done` a fraction, `preview` the result so far."""
    if listener := _listener.get():
        listener(step, min(max(done, 0.0), 1.0), preview)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
