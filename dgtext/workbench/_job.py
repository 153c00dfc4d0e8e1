"""Long work in a thread of its own, which the user can watch and cancel."""

import logging
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from dgtext._core.working._progress import listening

USERS_ERRORS = ValueError, OSError, ImportError, MemoryError  # Their messages are for the user.
_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)


class Cancelled(BaseException):
    """The user has stopped the work. No handler of errors is to catch it."""


class Job:
    """It stops at its next sign of progress once it is cancelled."""

    def __init__(
        self, work: Callable[["Job"], None], end: Callable[["Job", BaseException | None], None]
    ) -> None:
        self.stage, self.done, self.total = "Starting", 0, 0
        self.draft: dict[str, Any] | None = None
        self.notices: list[str] = []
        self.is_cancelled = False
        self.thread = threading.Thread(target=self._run, args=(work, end), daemon=True)

    def hear_stage(self, name: str) -> None:
        """Note that a stage has begun."""
        self.hear_count(0, 0)
        self.stage = name

    def hear_count(self, done: int, total: int) -> None:
        """Note how many items are done."""
        if self.is_cancelled:
            raise Cancelled
        self.done, self.total = done, total

    def _run(
        self, work: Callable[["Job"], None], end: Callable[["Job", BaseException | None], None]
    ) -> None:
        try:
            with listening(self), noticing(self.notices):
                work(self)
        except (Cancelled, Exception) as error:
            if not isinstance(error, (Cancelled, *USERS_ERRORS)):
                logging.getLogger(__name__).exception("The workbench has a fault.")
            end(self, error)
        else:
            end(self, None)


@contextmanager
def noticing(notices: list[str]) -> Iterator[None]:
    """Gather the warnings of this thread, once ``warnings_as_notices`` holds."""
    token = _notices.set(notices)
    try:
        yield
    finally:
        _notices.reset(token)


@contextmanager
def warnings_as_notices() -> Iterator[None]:
    """Send each warning for the user to the thread that has caused it, and drop any other."""

    def show(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        notices = _notices.get()
        if notices is not None and category is UserWarning and str(message) not in notices:
            notices.append(str(message))

    with warnings.catch_warnings():
        warnings.simplefilter("always", UserWarning)
        warnings.showwarning = show
        yield
