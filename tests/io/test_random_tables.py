"""Random tables come back whole or with an error, and damage never passes without a word."""

import csv
import gzip
import io
import random
import warnings

import openpyxl
import pandas as pd
import pytest

from dgtext.io.reading._input import read_records
from dgtext.io.reading._source import Source

PIECES = ["ice", "snow", "text", "café", "007", "NA", " ", " ", ",", ";", "\t", "|", '"', "\n", "€"]
SEPARATORS = {",": "in.csv", ";": "in.csv", "|": "in.csv", "\t": "in.tsv"}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def table(rng):
    header = rng.sample(["id", "note"], rng.randrange(3))
    header.insert(rng.randint(0, len(header)), "text")

    def cell():
        return "".join(rng.choices(PIECES, k=rng.randrange(5))) + rng.choice(["a", "b", '"'])

    rows = [[cell() for _ in header] for _ in range(rng.randint(1, 7))]
    return header, rows, [row[header.index("text")] for row in rows]


def by_csv(header, rows, separator, rng):
    quoting, end = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n"])
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=end).writerows(
        [header, *rows]
    )
    return file.getvalue()


def by_pandas(header, rows, separator, rng):
    return pd.DataFrame(rows, columns=header).to_csv(sep=separator, index=rng.random() < 0.5)


def by_openpyxl(header, rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (header, *rows):
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def read(path, content):
    """Return the texts, or None after an error; and whether there was a warning."""
    path.write_bytes(content)
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            return [record.text for record in read_records(Source(str(path)), None)], bool(caught)
        except ValueError:
            return None, False


def damaged(content, rng):
    at = rng.randrange(len(content))
    return rng.choice([content[:at], content[:at] + rng.randbytes(1) + content[at + 1 :]])


def valid_readings(content):
    """Read the texts in every way in which the bytes are a table with even rows."""
    for encoding in ("utf-8-sig", "utf-16"):
        try:
            text = content.decode(encoding).replace("\r\n", "\n").removesuffix("\r")
        except UnicodeError:
            continue
        for separator in [*SEPARATORS, "\x00"]:
            lines = io.StringIO(text.replace("\r", "\ue000"), newline="\n")
            try:
                rows = [*csv.reader(lines, delimiter=separator, strict=True)]
            except csv.Error:
                continue
            quoted_last = rows[-1:] if text.rstrip("\n").endswith('"') else []  # Never a blank row.
            rows = [row for row in rows if "".join(row).strip() or [row] == quoted_last]
            header, *rows = rows or [[]]
            header = [name.strip().lower() for name in header]
            rows = [
                row if "".join(row[len(header) :]).strip() else row[: len(header)] for row in rows
            ]
            if "text" in header and all(len(row) == len(header) for row in rows):
                yield [row[header.index("text")].replace("\ue000", "\r") for row in rows]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("separator", SEPARATORS)
@pytest.mark.parametrize("write", [by_csv, by_pandas])
def test_delimited(tmp_path, write, separator, encoding):
    rng, path, refused = random.Random(separator + encoding), tmp_path / SEPARATORS[separator], 0
    for _ in range(60):
        header, rows, texts = table(rng)
        content = write(header, rows, separator, rng).encode(encoding)
        found, _ = read(path, content)
        assert found in (texts, None), content
        refused += found is None
        for _ in range(3):
            found, warned = read(path, broken := damaged(content, rng))
            assert warned or found in (None, texts, *valid_readings(broken)), broken
    assert refused <= 4


@pytest.mark.parametrize("name", ["in.xlsx", "in.csv.gz"])
def test_files_with_checksums(tmp_path, name):
    rng = random.Random(0)
    for _ in range(40):
        header, rows, texts = table(rng)
        if name == "in.xlsx":
            content = by_openpyxl(header, rows)
        else:
            content = gzip.compress(by_csv(header, rows, ",", rng).encode(), mtime=0)
        assert read(tmp_path / name, content)[0] == texts
        for _ in range(10):
            assert read(tmp_path / name, damaged(content, rng))[0] in (None, texts)
