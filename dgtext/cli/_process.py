"""dgtext as a process of its own: however it is asked to stop, it does so within two seconds."""

import gc
import os
import signal
import socket
import sys
import threading
import time
import traceback
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from dgtext.cli._main import INTERRUPTED, STOP_SIGNALS, run_command, say
from dgtext.io._drafts import discard_drafts

_COMPILER = "numba", "llvmlite"
# Imports make many objects that all stay. Looking for garbage among them takes a sixth of a start.
_YOUNG_OBJECTS = 200_000
_GRACE = 0.7  # Seconds that the main thread gets to unwind by itself.


def run() -> NoReturn:
    """Run the command in ``sys.argv``, and exit."""
    # A closed stream's number would go to the next file opened, and so would its messages.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    # Python writes to this socket as a signal arrives, even while native code runs.
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.fileno(), warn_on_full_buffer=False)
    threading.Thread(target=_watch, args=(heard,), daemon=True).start()
    sys.unraisablehook = _unraisable
    gc.set_threshold(_YOUNG_OBJECTS)
    # A process of joblib's tidies up after interrupted workers, and would warn that it does.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    try:
        status = run_command(None, _stop)
    except KeyboardInterrupt:  # A second one.
        status = INTERRUPTED
    if status == INTERRUPTED:
        _leave()
    gc.freeze()  # Nor need Python look for garbage as it exits.
    sys.exit(status)


def _stop(number: int, frame: FrameType | None) -> NoReturn:
    """Unwind, but never through the compiler: an exception there leaves it with freed memory."""
    packages = (
        caller.f_globals.get("__package__") or "" for caller, _ in traceback.walk_stack(frame)
    )
    if any(package.partition(".")[0] in _COMPILER for package in packages):
        say("interrupted")
        _leave()
    raise KeyboardInterrupt


def _watch(heard: socket.socket) -> None:
    while number := heard.recv(1):
        if number[0] in STOP_SIGNALS:
            time.sleep(_GRACE)
            say("interrupted")
            _leave()


def _leave() -> NoReturn:
    """Exit without waiting for abandoned threads and workers."""
    discard_drafts()
    with suppress(KeyError):
        for worker in sys.modules["multiprocessing"].active_children():
            worker.terminate()
    os._exit(INTERRUPTED)


def _unraisable(problem: "sys.UnraisableHookArgs") -> None:
    """The compiler's callbacks swallow Ctrl-C, and would print it."""
    if problem.exc_type is not KeyboardInterrupt:
        sys.__unraisablehook__(problem)
