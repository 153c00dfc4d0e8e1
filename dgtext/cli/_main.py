"""The entry point: it runs a command, and turns a failure into one line."""

import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from dgtext.cli._arguments import build_parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run ``dgtext`` with the arguments ``argv``, and return its exit status."""
    args = build_parser().parse_args(argv)
    shown: set[str] = set()

    def show(message: Any, *_: Any, **__: Any) -> None:
        # Each batch of a stream may raise the same warning with other numbers.
        if (kind := "".join(filter(str.isalpha, str(message)))) not in shown:
            shown.add(kind)
            _say(f"warning: {message}")

    # A request to terminate then unwinds as Ctrl-C does, and drafts are removed.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = show
            if hasattr(sys.stdout, "reconfigure"):
                sys.stdout.reconfigure(errors="replace")
            args.run(args)
            sys.stdout.flush()
    except KeyboardInterrupt:
        _say("interrupted")
        return 130
    except BrokenPipeError:  # As in `dgtext demo | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError, ImportError, MemoryError) as error:
        if isinstance(error, OSError) and error.filename:
            _say(f"error: {error.filename}: {error.strerror}")
        else:
            _say(f"error: {str(error) or 'Out of memory.'}")
        return 1
    finally:
        signal.signal(signal.SIGTERM, before)
    return 0


def _say(message: str) -> None:
    print("dgtext:", *message.split(), file=sys.stderr)
