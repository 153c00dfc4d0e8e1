"""The entry point: it runs a command, and turns a failure into one line."""

import errno
import logging
import os
import pkgutil
import re
import signal
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, suppress
from types import FrameType
from typing import TextIO

from dgtext.cli._arguments import build_parser
from dgtext.io._safe_text import printable
from dgtext.io.reading._source import Source

INTERRUPTED = 130
STOP_SIGNALS = [
    number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")
]
StopHandler = Callable[[int, FrameType | None], object]
_NUMBER_OUTSIDE_QUOTES = re.compile(r"((?<!\w)'[^']*')|\d[\d,.]*")
_SETTINGS = (
    *Source._fields,
    "date",
    "date_format",
    "scale",
    "missing",
    "where",
    "compare",
    "by",
    "period",
    "since",
)
_FIELD = re.compile(f"`({'|'.join(_SETTINGS)})`")


def main(argv: Sequence[str] | None = None) -> int:
    """Run ``dgtext`` with the arguments ``argv``, and return its exit status."""
    return run_command(argv, signal.default_int_handler)


def run_command(argv: Sequence[str] | None, on_stop: StopHandler) -> int:
    """Do what ``main`` does. A signal to stop calls ``on_stop``, which raises or exits."""
    args = build_parser().parse_args(argv)
    with redirect_stderr(_Forgiving(sys.stderr)):  # type: ignore[type-var]
        try:
            with _stop_requests(on_stop), _short_warnings(getattr(args, "quiet", False)):
                if hasattr(sys.stdout, "reconfigure"):
                    sys.stdout.reconfigure(errors="replace")
                pkgutil.resolve_name(args.run)(args)
                print(end="", flush=True)
        except BrokenPipeError:  # As in `dgtext demo | head`.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        except (KeyboardInterrupt, Exception) as error:
            return _report(error)
    return 0


def say(message: str) -> None:
    """Print one line on stderr."""
    line = printable(" ".join(as_flags(message).split()))
    _Forgiving(sys.stderr).write(f"dgtext: {line}\n")


def as_flags(message: str) -> str:
    """Show each of a reader's settings as its flag."""
    return _FIELD.sub(lambda field: "--" + field[1].replace("_", "-"), message)


def explained(problem: BaseException | str) -> str:
    """Word an error, or a warning's message, for the user of a command."""
    if isinstance(problem, OSError) and problem.filename:
        return f"{problem.filename}: {problem.strerror}"
    return as_flags(str(problem)) or "Out of memory."


def _report(error: BaseException) -> int:
    cause: BaseException | None = error
    while cause and not isinstance(cause, KeyboardInterrupt):  # An import may disguise one.
        cause = cause.__cause__ or cause.__context__
    if cause:
        say("interrupted")
        return INTERRUPTED
    if not isinstance(error, ValueError | OSError | ImportError | MemoryError):
        raise error
    if isinstance(error, OSError) and not error.filename and error.errno == errno.ENOSPC:
        say(f"error: standard output: {error.strerror}")  # Every file names itself.
    else:
        say(f"error: {explained(error)}")
    return 1


@contextmanager
def _stop_requests(on_stop: StopHandler) -> Iterator[None]:
    """Let Ctrl-C, SIGTERM and SIGHUP all call ``on_stop``, so that drafts go. nohup holds."""
    with ExitStack() as stack:
        for number in STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                before = signal.signal(number, on_stop)
                stack.callback(signal.signal, number, before)
        yield


@contextmanager
def _short_warnings(quiet: bool) -> Iterator[None]:
    shown: set[str] = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        # Each batch of a stream may raise the same warning with other numbers.
        if (kind := _NUMBER_OUTSIDE_QUOTES.sub(r"\1", str(message))) not in shown:
            shown.add(kind)
            say(f"warning: {message}")

    logger = logging.getLogger("dgtext")
    with warnings.catch_warnings(), ExitStack() as stack:
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = show
        stack.callback(setattr, logger, "disabled", logger.disabled)
        logger.disabled = quiet
        yield


class _Forgiving:
    """A stream for messages, which are not worth the job: it may be closed, broken or full."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        try:
            if self._stream:
                self._stream.write(text)
                self._stream.flush()
        except (OSError, ValueError):
            stream, self._stream = self._stream, None
            with suppress(OSError, ValueError):  # Python flushes it once more at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # type: ignore[union-attr]

    def flush(self) -> None:
        pass

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)
