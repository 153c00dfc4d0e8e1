"""Bytes to lines of text."""

import warnings
from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path

from bs4 import UnicodeDammit

from dgtext import _limits


def read_lines(path: Path, encoding: str | None) -> Iterator[str]:
    """Yield a file's lines, each ending in a plain line feed."""
    encoding = encoding or _encoding(path)
    try:
        with path.open(encoding=encoding) as file:
            limit = _limits.TEXT_CHARACTERS
            for number, line in enumerate(iter(lambda: file.readline(limit + 1), ""), start=1):
                if len(line) > limit:
                    raise ValueError(f"line {number} has over {limit:,} characters. Split it.")
                if "\0" in line:
                    raise ValueError(
                        f"line {number} holds a zero byte, so this is not {encoding} text. "
                        "If it is UTF-16, pass --encoding utf-16-le."
                    )
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise ValueError(f"it is not {encoding} text. Pass --encoding. ({error})") from None
    except LookupError:
        raise ValueError(f"--encoding {encoding} is not a known text encoding.") from None


def _encoding(path: Path) -> str:
    # Only a line that is not ASCII can tell, and a file may be too large to hand over whole.
    with path.open("rb") as file:
        lines = iter(lambda: file.readline(_limits.TEXT_CHARACTERS), b"")
        line = next(filterfalse(bytes.isascii, lines), b" ")
    found = UnicodeDammit(line, user_encodings=["utf-8", "cp1252"])
    encoding = found.detector.sniffed_encoding or str(found.original_encoding)
    if not encoding.startswith("utf"):
        warnings.warn(f"Reading as {encoding}. If that is wrong, pass --encoding.", stacklevel=1)
    return encoding
