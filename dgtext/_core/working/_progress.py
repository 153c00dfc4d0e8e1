"""How far some long work has got, for a caller that shows it. The caller may stop it by raising."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol


class Listener(Protocol):
    """It hears of the work of its own thread."""

    def hear_stage(self, name: str) -> None:
        """A stage has begun."""

    def hear_count(self, done: int, total: int) -> None:
        """So many of the stage's items are done. A total of 0 only says that the work goes on."""


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Tell a listener of the work that is done within."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tell_stage(name: str) -> None:
    """Announce a stage."""
    if listener := _listener.get():
        listener.hear_stage(name)


def tell_count(done: int, total: int) -> None:
    """Announce how many items are done."""
    if listener := _listener.get():
        listener.hear_count(done, total)
