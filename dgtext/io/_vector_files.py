"""Vector files: word2vec binary and text, GloVe and fastText .vec, compressed or not."""

import gzip
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from dgtext._core import _limits
from dgtext.io._decoding import marked_encoding, open_bytes
from dgtext.io._drafts import FilePath, replacing

_LONGEST_LINE = 2**20
_LONGEST_WORD = 4096
_BLOCK = 4096
_HEADER = re.compile(r"\s*([0-9]{1,18})[ \t]+([0-9]{1,18})\s*")
_NUMBER = re.compile(r"[-+]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|nan|inf)", re.IGNORECASE)
_LARGEST = 1e15  # The bytes of a word, read as a float, are mostly far larger.
_STRAY = re.compile("[\udc80-\udcff]")
_CUT = re.compile("([^\udc80-\udcff]*)[\udcc2-\udcf4][\udc80-\udcbf]{0,2}")
_LATIN_1 = re.compile("[\x00-\x7f]{0,40}[\udce0-\udcff]")  # Too short for a cut: "café" in 8 bits.
_OTHER_FILES = {
    b"PK\x03\x04": "it is a zip archive. Unpack it.",
    b"\xba\x16\x4f\x2f": "it is a fastText model. Use the .vec file that goes with it.",
    b"\x80\x04\x95": "it is a pickle. Load it with its own library, and pass the vectors.",
}
_Block = tuple[list[str], np.ndarray]


def read_vectors(path: Path, max_words: int | None, encoding: str | None) -> _Block:
    """Read the first ``max_words`` words and their float32 vectors."""
    words: list[str] = []
    table = bytearray()  # It grows in place, so the table is never held twice.
    try:
        with open_bytes(path) as file:
            for new_words, vectors in _blocks(file, max_words, encoding):
                words += new_words
                table += vectors.tobytes()
                _check_size(len(words), vectors.shape[1])
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if cut := [word for word in words if word.endswith("\ufffd")]:
        warnings.warn(
            f"{path}: {len(cut):,} words, such as {cut[0]!r:.40}, end inside a character. The "
            "word2vec tool cuts long words so. If the file is not UTF-8, set encoding.",
            stacklevel=2,
        )
    if not words:
        raise ValueError(f"{path}: the file holds no vectors.")
    return words, np.frombuffer(table, np.float32).reshape(len(words), -1)


def write_vectors(
    path: FilePath, words: list[str], vectors: np.ndarray, binary: bool | None
) -> None:
    """Write word2vec format. gensim takes no white space in a word."""
    suffixes = [suffix.lower() for suffix in Path(path).suffixes]
    binary = ".bin" in suffixes if binary is None else binary
    with replacing(path) as draft, draft.open("wb") as raw, ExitStack() as stack:
        file: Any = raw
        if suffixes[-1:] == [".gz"]:
            file = stack.enter_context(gzip.GzipFile(Path(path).name, "wb", fileobj=raw))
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


def _blocks(file: BinaryIO, max_words: int | None, encoding: str | None) -> Iterator[_Block]:
    head = file.read(2**16)
    file.seek(0)
    for mark, cause in _OTHER_FILES.items():
        if head.startswith(mark):
            raise ValueError(cause)
    first, _, rest = head.partition(b"\n")
    header = _HEADER.fullmatch(first.decode("latin-1"))
    if header and _is_binary(rest, int(header[2])):
        count, width = int(header[1]), int(header[2])
        file.readline()
        ends_lines = rest.partition(b" ")[2][4 * width :].startswith(b"\n")
        yield from _binary_blocks(file, count, width, ends_lines, max_words, encoding or "utf-8")
        return
    encoding = encoding or marked_encoding(head) or "utf-8"
    yield from _text_blocks(io.TextIOWrapper(file, encoding, "surrogateescape"), max_words)


def _is_binary(body: bytes, width: int) -> bool:
    """Tell by the bytes after the first word: in a text file they spell numbers."""
    line = body.lstrip().replace(b"\r", b"\n").partition(b"\n")[0]
    if _count_numbers(" ".join(line.decode("latin-1").split())) >= width:
        return False
    if re.search(rb"[\x00-\x08\x0e-\x1f]", body):
        return True
    ends_in_number = re.search(rb"\s[-+.,0-9eEnaNifI]+$", line.rstrip()[-60:])
    return not ends_in_number and len(body.partition(b" ")[2]) >= 4 * width > 0


def _mended(word: str, place: str, encoding: str) -> str:
    """Replace the bytes of a character that the word2vec tool cut. Refuse other stray bytes."""
    if word.isascii() or not _STRAY.search(word):
        return word
    if not (cut := _CUT.fullmatch(word)) or _LATIN_1.fullmatch(word):
        raise ValueError(f"{place} is not {encoding} text. Set encoding.")
    return cut[1] + "\ufffd"


def _binary_blocks(
    file: BinaryIO, count: int, width: int, ends_lines: bool, max_words: int | None, encoding: str
) -> Iterator[_Block]:
    """With ``ends_lines`` a line feed follows each vector, and a word may then hold spaces."""
    wanted, size = min(count, max_words or count), 4 * width
    _check_size(wanted, width)
    buffer, at = b"", 0
    for done in range(0, wanted if width else 0, _BLOCK):
        words, rows = [], []
        for entry in range(done + 1, min(done + _BLOCK, wanted) + 1):
            if len(buffer) - at < _LONGEST_WORD + size + 2:
                buffer, at = buffer[at:] + file.read(2**22), 0
            space = buffer.find(b" ", at, at + _LONGEST_WORD)
            while (
                ends_lines
                and space >= 0
                and buffer[space + size + 1 : space + size + 2] not in b"\n"
            ):
                space = buffer.find(b" ", space + 1, at + _LONGEST_WORD)
            word = buffer[at:space].lstrip(b"\n")
            if space < 0 or space + size >= len(buffer) or b"\0" in word or b"\n" in word:
                raise ValueError(
                    f"the file is truncated or damaged at offset "
                    f"{file.tell() - len(buffer) + at:,}, in vector {entry:,} of {count:,}."
                )
            spelled = word.decode(encoding, "surrogateescape")
            words.append(
                spelled if word.isascii() else _mended(spelled, f"word {entry:,}", encoding)
            )
            at = space + 1 + size
            rows.append(buffer[space + 1 : at])
        vectors = np.frombuffer(b"".join(rows), "<f4").reshape(len(rows), width)
        if (bad := ~(np.abs(vectors) < _LARGEST).all(axis=1)).any():
            entry = int(bad.argmax())
            raise ValueError(
                f"vector {done + entry + 1:,}, {words[entry]!r:.40}, is not finite or is vast. "
                "The file is damaged, or that word holds a space."
            )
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
    entries, total, last = islice(chain(head, lines), max_words), 0, (1, "")
    while block := list(islice(entries, _BLOCK)):
        yield _parse(block, width)
        total, last = total + len(block), block[-1]
    uncounted = header and total == count + 1 and last[1].startswith("<unk> ")  # As GloVe writes.
    if header and total != min(count, max_words or count) and not uncounted:
        raise ValueError(
            f"the header promises {count:,} vectors, but there are {total:,} up to line {last[0]}"
            + (": the file is truncated." if total < count else ".")
        )


def _lines(file: io.TextIOWrapper) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), start=1):
        if len(line) == _LONGEST_LINE:
            raise ValueError(f"line {number} is too long to be a word and its vector.")
        if not line.isascii() and _STRAY.search(line):
            fields = re.split("[ \t]", line)
            line = " ".join(_mended(field, f"line {number}", file.encoding) for field in fields)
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
