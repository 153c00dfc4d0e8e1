"""The public corpora's files, each in its publisher's layout."""

import gzip
import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

Rows = list[tuple[str, str, str]]  # Subset, label, text.


def read_walden(path: Path) -> str:
    parts = re.split(r"\*\*\* ?(?:START|END) OF.*\*\*\*", path.read_text(encoding="utf-8-sig"))
    if len(parts) != 3:
        raise ValueError("it lacks Project Gutenberg's START and END lines")
    return parts[1].strip()


def read_csp(path: Path) -> Rows:
    lines = [
        (match[1], line.strip())
        for match, text in _members(path, r"rt-polarity\.(neg|pos)$", "cp1252")
        for line in text.rstrip("\n").split("\n")
    ]
    is_test = np.random.RandomState(0).permutation(len(lines)) < len(lines) / 5
    return [
        ("test" if test else "train", *line)
        for test, line in zip(is_test, sorted(lines), strict=True)
    ]


def read_imdb(path: Path) -> Rows:
    members = _members(path, r"/(train|test)/(neg|pos)/[^/]+\.txt$", "utf-8")
    return [(match[1], match[2], text.replace("<br />", "\n")) for match, text in members]


def read_newsgroups(path: Path) -> Rows:
    members = _members(path, r"20news-bydate-(train|test)/([^/]+)/\d+$", "latin-1")
    return [(match[1], match[2], text.partition("\n\n")[2]) for match, text in members]


def read_r8(path: Path) -> list[tuple[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8-sig") as file:
        fields = (line.rstrip("\n").split("\t", 1) for line in file if line.strip())
        return [(label, text) for label, text in fields]


def read_wordnet(path: Path) -> list[str]:
    with zipfile.ZipFile(path) as archive:
        return [name for name in archive.namelist() if name.startswith("wordnet/")]


def _members(path: Path, pattern: str, encoding: str) -> Iterator[tuple[re.Match[str], str]]:
    """Read the matching files of an archive in place. Nothing is unpacked to disk."""
    with tarfile.open(path, "r:gz") as archive:
        for member in archive:
            match = re.search(pattern, member.name)
            if match and member.isfile() and (file := archive.extractfile(member)):
                yield match, file.read().decode(encoding)
