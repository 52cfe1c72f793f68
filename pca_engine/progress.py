"""How long computations report progress, and are cancelled: the listener raises."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(step: str, done: float) -> None:
    """`step` is an untranslated template, `done` a fraction."""
    if listener := _listener.get():
        listener(step, min(done, 1.0))


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
