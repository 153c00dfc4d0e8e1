"""Vector files: word2vec binary and text, GloVe and fastText .vec, gzipped or not."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from dgtext import _limits
from dgtext._files import FilePath, replacing

_LONGEST_LINE = 2**20
_LONGEST_WORD = 4096
_BLOCK = 4096
_HEADER = re.compile(r"\s*([0-9]{1,18})[ \t]+([0-9]{1,18})\s*")
_NUMBER = re.compile(r"[-+]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|nan|inf)", re.IGNORECASE)
_Block = tuple[list[str], np.ndarray]


def read_vectors(path: Path, max_words: int | None, encoding: str | None) -> _Block:
    """Read the first ``max_words`` words and their float32 vectors."""
    words: list[str] = []
    table = bytearray()  # It grows in place, so the table is never held twice.
    with path.open("rb") as raw:
        file: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        try:
            for new_words, vectors in _blocks(file, max_words, encoding):
                words += new_words
                table += vectors.tobytes()
                _check_size(len(words), vectors.shape[1])
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            cause = f"the gzip data is truncated or damaged near offset {raw.tell():,} ({error})."
            raise ValueError(f"{path}: {cause}") from None
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
    if not words:
        raise ValueError(f"{path}: the file holds no vectors.")
    return words, np.frombuffer(table, np.float32).reshape(len(words), -1)


def write_vectors(
    path: FilePath, words: list[str], vectors: np.ndarray, binary: bool | None
) -> None:
    """Write word2vec format. gensim takes no white space in a word."""
    suffixes = [suffix.lower() for suffix in Path(path).suffixes]
    binary = ".bin" in suffixes if binary is None else binary
    opener: Any = gzip.open if suffixes[-1:] == [".gz"] else open
    with replacing(path) as draft, opener(draft, "wb") as file:
        file.write(b"%d %d\n" % vectors.shape)
        for word, vector in zip(words, vectors.astype("<f4"), strict=True):
            numbers = vector.tobytes() if binary else " ".join(map(str, vector)).encode()
            name = re.sub(r"\s", "_", word or " ").encode(errors="replace")
            file.write(b"%b %b\n" % (name, numbers))


def _check_size(n_words: int, width: int) -> None:
    what = "the vectors have {} dimensions"
    _limits.check_limit(width, _limits.COMPONENTS, what, "Is this a vector file?")
    what = f"{n_words:,} vectors take {{}} bytes"
    _limits.check_limit(4 * n_words * width, _limits.DENSE_BYTES, what, "Set max_words.")


def _blocks(file: Any, max_words: int | None, encoding: str | None) -> Iterator[_Block]:
    head = file.read(2**16)
    file.seek(0)
    first, _, rest = head.partition(b"\n")
    header = _HEADER.fullmatch(first.decode("latin-1"))
    if header and _is_binary(rest, int(header[2])):
        count, width = int(header[1]), int(header[2])
        file.readline()
        yield from _binary_blocks(file, count, width, max_words, encoding or "utf-8")
        return
    from bs4.dammit import EncodingDetector

    encoding = encoding or EncodingDetector.strip_byte_order_mark(head)[1] or "utf-8"
    with io.TextIOWrapper(file, encoding, "surrogateescape") as text:
        yield from _text_blocks(text, max_words)


def _is_binary(body: bytes, width: int) -> bool:
    """Tell by the bytes after the first word: in a text file they spell numbers."""
    if re.search(rb"[\x00-\x08\x0e-\x1f]", body):
        return True
    line = body.lstrip().replace(b"\r", b"\n").partition(b"\n")[0]
    ends_in_number = re.search(rb"\s[-+.,0-9eEnaNifI]+$", line.rstrip()[-60:])
    return not ends_in_number and len(body.partition(b" ")[2]) >= 4 * width > 0


def _binary_blocks(
    file: Any, count: int, width: int, max_words: int | None, encoding: str
) -> Iterator[_Block]:
    wanted, size = min(count, max_words or count), 4 * width
    _check_size(wanted, width)
    buffer, at = b"", 0
    for done in range(0, wanted if width else 0, _BLOCK):
        words, rows = [], []
        for entry in range(done, min(done + _BLOCK, wanted)):
            if len(buffer) - at < _LONGEST_WORD + size + 1:
                buffer, at = buffer[at:] + file.read(2**22), 0
            space = buffer.find(b" ", at, at + _LONGEST_WORD)
            if space < 0 or space + size >= len(buffer):
                raise ValueError(
                    f"the file is truncated or damaged at offset "
                    f"{file.tell() - len(buffer) + at:,}, in vector {entry + 1:,} of {count:,}."
                )
            # The word2vec tool cuts a long word at a byte, even inside a character.
            words.append(buffer[at:space].lstrip(b"\n").decode(encoding, "replace"))
            at = space + 1 + size
            rows.append(buffer[space + 1 : at])
        vectors = np.frombuffer(b"".join(rows), "<f4").reshape(len(rows), width)
        if (bad := ~np.isfinite(vectors).all(axis=1)).any():
            entry = int(bad.argmax())
            raise ValueError(f"vector {done + entry + 1:,}, {words[entry]!r:.40}, is not finite.")
        yield words, vectors
    if wanted == count and (buffer[at:] + file.read(64)).strip():
        offset = file.tell() - len(buffer) + at
        raise ValueError(f"the header promises {count:,} vectors; more follow offset {offset:,}.")


def _text_blocks(file: io.TextIOWrapper, max_words: int | None) -> Iterator[_Block]:
    lines = _lines(file)
    head = list(islice(lines, 20))
    header = _HEADER.fullmatch(head[0][1]) if head else None
    if header:
        count, width, head = int(header[1]), int(header[2]), head[1:]
        _check_size(min(count, max_words or count), width)
    else:  # A word may end in a number, as in "route 66": most lines decide.
        widths = [_count_numbers(line) for _, line in head]
        width = max(widths, key=widths.count, default=1)
    if head and width == 0:
        raise ValueError(
            f"line {head[0][0]} is not a word followed by numbers, with spaces between them "
            "and decimal points."
        )
    entries, total, last = islice(chain(head, lines), max_words), 0, 1
    while block := list(islice(entries, _BLOCK)):
        yield _parse(block, width)
        total, last = total + len(block), block[-1][0]
    if header and total != min(count, max_words or count):
        raise ValueError(
            f"the header promises {count:,} vectors, but there are {total:,} up to line {last}"
            + (": the file is truncated." if total < count else ".")
        )


def _lines(file: io.TextIOWrapper) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), start=1):
        if len(line) == _LONGEST_LINE:
            raise ValueError(f"line {number} is too long to be a word and its vector.")
        if not line.isascii() and re.search("[\udc80-\udcff]", line):
            raise ValueError(f"line {number} is not {file.encoding} text. Set encoding.")
        if line := line.removeprefix("\ufeff").replace("\t", " ").strip(" \n"):
            yield number, re.sub("  +", " ", line) if "  " in line else line


def _parse(block: list[tuple[int, str]], width: int) -> _Block:
    words, numbers = [], []
    for number, line in block:
        word, _, rest = line.partition(" ")
        if rest.count(" ") != width - 1 or not rest:
            # The word holds spaces, unless the line has too few numbers or too many.
            found = _count_numbers(line)
            if found < width or (found > width and not _word_ends_in_number(line, width)):
                raise ValueError(f"line {number} has {found} numbers; expected {width}.")
            word = line.rsplit(" ", width)[0]
            rest = line[len(word) + 1 :]
        words.append(word)
        numbers.append(rest)
    try:
        vectors = np.loadtxt(numbers, np.float32, comments=None, delimiter=" ", ndmin=2)
        if vectors.shape == (len(block), width) and np.isfinite(vectors).all():
            return words, vectors
    except ValueError:
        pass
    if len(block) > 1:  # Find the line.
        for entry in block:
            _parse([entry], width)
    raise ValueError(f"line {block[0][0]} has a value that is not a finite number.")


def _count_numbers(line: str) -> int:
    """Count the numbers that end a line, after its first field."""
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, line.split(" ")[:0:-1]))


def _word_ends_in_number(line: str, width: int) -> bool:
    """Tell "route 66" and its decimals from a line that has too many numbers."""
    whole = [field.isdigit() for field in line.split(" ")[-_count_numbers(line) :]]
    return all(whole[:-width]) and not any(whole[-width:])
