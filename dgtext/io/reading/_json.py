"""JSON: an object a line, an array, or an array under one key."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from dgtext._core._limits import TEXT_CHARACTERS
from dgtext.io._decoding import Lines
from dgtext.io.reading._cells import plain
from dgtext.io.reading._columns import Columns, find_columns, find_texts
from dgtext.io.reading._header import Header
from dgtext.io.reading._source import Record, Source

_MARK = re.compile(r"\s*([\[,])\s*")
_Items = Iterator[tuple[str, Any]]  # Each with its place.


def read_json(lines: Lines, source: Source) -> Iterator[Record]:
    """Read objects or strings. The first names the keys; a later one may lack a kept key."""
    kept, keys, columns = list[str](), list[str](), None
    named = *source.text, source.label, *source.keep, *source.keep_if_there
    paths = [name for name in named if name and "." in name]
    for place, item in _items(lines, source):
        item = item if isinstance(item, dict) else {(source.text or ["text"])[0]: item}
        item = _with_nested_keys(item, paths, source.keeps_all)
        item |= {name: None for name in kept if plain(name) not in map(plain, item)}
        if columns is None or [*item] != keys:
            keys, columns = [*item], _columns(item, source, place)
            texts = [keys[i] for i in columns.texts]
            # Someone may skip one of several questions, or all that is under one key.
            kept = [keys[i] for i in columns.kept] + texts * (len(texts) > 1 or bool(paths))
            source = source._replace(text=texts)
        yield columns.record(dict(enumerate(item.values())), place)


def _with_nested_keys(item: dict[str, Any], paths: list[str], takes_all: bool) -> dict[str, Any]:
    """Add keys such as "rating.score": all that the object has, or else those of some ``paths``.

    A path is empty in an object that has its first key, and lacks the rest.
    """
    if not (paths or takes_all):
        return item
    nested, names = dict(_nested_values(item, "")), {*map(plain, item)}
    by_name = {plain(name): name for name in nested}
    added = nested if takes_all else {}
    for path in paths:
        if name := by_name.get(plain(path)):
            added[name] = nested[name]
        elif plain(path) not in names and plain(path.partition(".")[0]) in names:
            added[path] = None
    return item | {name: value for name, value in added.items() if name not in item}


def _nested_values(item: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in item.items():
        if isinstance(value, dict):
            yield from _nested_values(value, f"{prefix}{key}.")
        elif prefix:
            yield prefix + key, value


def _columns(item: dict[str, Any], source: Source, place: str) -> Columns:
    try:
        return find_columns(Header.of_row(item), source, sure=True)
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def _items(lines: Lines, source: Source) -> _Items:
    if next(filter(str.strip, lines.pieces(2**16)), "").lstrip().startswith("["):
        return _array_items(lines)
    return _wrapped_items(lines, source) or _line_items(lines)


def _line_items(lines: Lines) -> _Items:
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                yield f"line {number}", json.loads(line)
        except (json.JSONDecodeError, RecursionError):
            raise ValueError(f"line {number} is not JSON. Write one whole object a line.") from None


def _wrapped_items(lines: Lines, source: Source) -> _Items | None:
    """Return the items of a file such as ``{"count": 2, "tickets": [...]}``. It is read whole."""
    with suppress(ValueError):
        if len([*islice(_line_items(lines), 2)]) > 1:
            return None
    try:
        whole = json.loads("".join(lines.pieces(TEXT_CHARACTERS)))
    except (json.JSONDecodeError, RecursionError):
        return None
    if not isinstance(whole, dict):
        return None
    with suppress(ValueError):  # It may be a table's only row.
        texts = find_texts(Header.of_row(whole), source)
        if not isinstance([*whole.values()][texts[0]], list) or not _arrays(whole, dict):
            return iter([("line 1", whole)])
    arrays = _arrays(whole, dict) or _arrays(whole, str)
    if len(arrays) > 1:
        raise ValueError(f"it has arrays under the keys {arrays!r:.200}. Save one of them alone.")
    if not arrays:
        return None
    return ((f"item {number}", item) for number, item in enumerate(whole[arrays[0]], start=1))


def _arrays(whole: dict[str, Any], kind: type) -> list[str]:
    """List the keys of the arrays that begin with an item of some ``kind``."""
    arrays = {key: value for key, value in whole.items() if isinstance(value, list) and value}
    return [key for key, items in arrays.items() if isinstance(items[0], kind)]


def _array_items(lines: Lines) -> _Items:
    pieces, decode, text, at, number = lines.pieces(2**16), json.JSONDecoder().raw_decode, "", 0, 1
    while True:
        try:
            if not (mark := _MARK.match(text, at)) or (mark[1] == "[") != (number == 1):
                raise ValueError
            item, at = decode(text, mark.end())
            yield f"item {number}", item
            number += 1
        except (ValueError, RecursionError):  # Read as much again, and try once more.
            more = "".join(islice(pieces, 8 + text.count("\n", at) + (len(text) - at) // 2**16))
            text, at = text[at:] + more, 0
            if not more and "".join(text.split()) == ("]" if number > 1 else "[]"):
                return
            if not more or len(text) > 2 * TEXT_CHARACTERS:
                raise ValueError(f"the array is cut, or is not JSON, at item {number}.") from None
