"""Ctrl-C during native code.

Python handles a signal only in the main thread, and only between its own instructions. So a long
native call runs in another thread while the main one waits. When the wait is interrupted, a flag
tells the abandoned work to stop: our long kernels poll it, and a library finishes its one call.
"""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Self, TypeVar

import numpy as np

R = TypeVar("R")
_flag: contextvars.ContextVar[np.ndarray] = contextvars.ContextVar("stop")
_NEVER = np.zeros(1, np.uint8)


class StoppableWork:
    """Work that is abandoned, in every thread, if its ``with`` block ends early."""

    def __init__(self) -> None:
        self._flag = np.zeros(1, np.uint8)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._flag[0] = 1

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        return type(self), ()  # A flag cannot reach another process.

    def run(self, function: Callable[..., R], *arguments: object) -> R:
        """Return ``function(*arguments)``, computed outside the main thread."""
        context = contextvars.copy_context()
        context.run(_flag.set, self._flag)
        if threading.current_thread() is not threading.main_thread():
            check_stop()
            return context.run(function, *arguments)
        future: Future[R] = Future()

        def work() -> None:
            try:
                future.set_result(context.run(function, *arguments))
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        while not future.done():
            wait([future], 0.2)  # On Windows, a wait with no end is deaf to Ctrl-C.
        return future.result()


def interruptibly(function: Callable[..., R], *arguments: object) -> R:
    """Return ``function(*arguments)``. Ctrl-C does not wait for it."""
    with StoppableWork() as work:
        return work.run(function, *arguments)


def stop_flag() -> np.ndarray:
    """Return an array whose one item becomes 1 when the present job is abandoned."""
    return _flag.get(_NEVER)


def check_stop() -> None:
    """End the present job, if it has been abandoned."""
    if stop_flag()[0]:
        raise KeyboardInterrupt
