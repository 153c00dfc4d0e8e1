"""A file to bytes, and bytes to lines of text."""

import bz2
import codecs
import gzip
import lzma
import re
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO

from dgtext._core import _limits

PACKED = (".gz", ".bz2", ".xz")
_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_HEAD_BYTES = 2**25
_MARKED = {  # The little-endian mark of UTF-32 begins with that of UTF-16.
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
_WESTERN = "cp1252"
# What spreadsheets write in place of Unicode, on Windows in each region and on an old Mac.
_CODE_PAGES = (
    *(f"cp{number}" for number in (*range(1250, 1259), 866, 874, 932, 949)),
    *("gb18030", "big5hkscs", "koi8-r", "mac-roman"),
)
# A few accents leave the detector's choice to chance, so another page must beat cp1252 clearly.
_LEAD, _LEAST_CONFIDENCE = 1.05, 0.05
# A byte that does not fit becomes a zero, which no text holds. Its line can then be named.
codecs.register_error("dgtext.zero", lambda error: ("\0", error.end))


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open a file, through gzip, bz2 or xz if its first bytes say so."""
    with path.open("rb") as raw:
        unpack = next((f for mark, f in _UNPACKERS.items() if re.match(mark, raw.peek(10))), None)
        if unpack is None:
            yield raw
            return
        try:
            yield unpack(raw)
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            cause = f"truncated or damaged near offset {raw.tell():,} ({error})"
            raise ValueError(f"the compressed data is {cause}.") from None


def marked_encoding(head: bytes) -> str | None:
    """Return UTF-16 or UTF-32, if a file begins with the byte-order mark of one."""
    return next((name for name, marks in _MARKED.items() if head.startswith(marks)), None)


def _encoding_of(head: bytes) -> str:
    """Return the encoding of a file that has no byte-order mark. docs/files.md states the rules."""
    lines = [line for line in head.splitlines() if not line.isascii()]
    if not lines or b"\0" in head or any(map(_is_utf8, lines)):
        return "utf-8"
    import chardet

    guesses = chardet.detect_all(
        b"\n".join(lines),
        ignore_threshold=True,
        prefer_superset=True,
        include_encodings=_CODE_PAGES,
    )
    ratings = {codecs.lookup(g["encoding"]).name: g["confidence"] for g in guesses if g["encoding"]}
    ratings[_WESTERN] = max(_LEAD * ratings.get(_WESTERN, 0), _LEAST_CONFIDENCE)
    encoding = max(ratings, key=ratings.__getitem__)
    words = lines[0].decode(encoding, "replace").split(" ")
    word = next((word for word in words if not word.isascii()), "")
    warnings.warn(
        f"Reading as {encoding}, which gives {word!r:.40}. If that is wrong, pass `encoding`.",
        stacklevel=1,
    )
    return encoding


def _is_utf8(line: bytes) -> bool:
    return "\0" not in line.decode("utf-8", "dgtext.zero")


class Lines:
    """A text file that can be passed over more than once. Each line end becomes a line feed."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        with open_bytes(path) as file:
            head = file.read(_HEAD_BYTES)
        if len(head) == _HEAD_BYTES:  # Cut at a line's end; in UTF-16, that is an even offset.
            ends = (i for i in range(len(head), 0, -2) if head[i - 1] < 128)
            head = head[: next((i for i in ends if b"\n" in head[i - 2 : i]), None)]
        self.path, self.encoding = path, encoding or marked_encoding(head) or _encoding_of(head)
        # A bare carriage return is part of a text, but in a file from an old Mac.
        bare = re.match(rb"[^\r\n]*\r(?![\0\r]*\n)", head)
        self.newline = None if bare and not head.rstrip(b"\0").endswith(b"\n") else "\n"

    def __iter__(self) -> Iterator[str]:
        for number, line in enumerate(self.pieces(_limits.TEXT_CHARACTERS + 1), start=1):
            if len(line) > _limits.TEXT_CHARACTERS:
                limit = _limits.TEXT_CHARACTERS
                raise ValueError(f"line {number} has over {limit:,} characters. Split it.")
            yield line.rstrip("\r\n") + "\n" if line.endswith(("\r\n", "\r")) else line

    def pieces(self, size: int) -> Iterator[str]:
        """Yield the lines, in pieces of at most ``size`` characters."""
        with open_bytes(self.path) as file:
            try:
                text = TextIOWrapper(file, self.encoding, "dgtext.zero", self.newline)
            except LookupError:
                raise ValueError(
                    f"`encoding` {self.encoding} is not a known text encoding."
                ) from None
            number = 1
            for piece in iter(partial(text.readline, size), ""):
                if "\0" in piece:
                    raise ValueError(
                        f"line {number} is not {self.encoding} text, or holds a zero byte. Pass "
                        "`encoding`; for UTF-16 without a byte-order mark, `encoding` utf-16-le."
                    )
                number += piece[-1] == "\n"
                yield piece.removeprefix("\ufeff")
