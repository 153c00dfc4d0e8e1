"""A codebook as a table, written and read: a row for each topic, theme and judged passage."""

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import pandas as pd

from dgtext.coding._seeds import OPINIONS
from dgtext.coding.themes._list import Theme, theme_in
from dgtext.coding.themes._parents import ThemePath, path_in, spelled_path
from dgtext.io._output import cell_as_text
from dgtext.io.reading._cells import plain
from dgtext.io.reading._spreadsheets import read_spreadsheet
from dgtext.project._codebook import Codebook, Judgement
from dgtext.topics._discs import text_code
from dgtext.topics._sheet import as_example

if TYPE_CHECKING:
    from dgtext.project._project import Project

NOISE, SPLIT, WAS_SPLIT, CHOSEN = "noise", "split", "was split", "chosen"
_MOST_ROWS = 200_000
_EXAMPLE_GAP = re.compile(r"[\r\n]+|\s\|\s")
_CODE = re.compile("c[0-9a-f]{8}")  # The letter keeps a spreadsheet from reading a number.
_STAMP = re.compile("m([0-9a-f]{8})(?:-([0-9a-f]{8}))?")
_MEANING = Theme._fields[1:]
_Cells = dict[str, str]
_COLUMNS = (
    *("topic", "name", "theme", "examples", "action", "size", "phrases", "texts"),
    *("description", "keywords", "counter_examples", "map", "parent", "code"),
)
_Row = dict[str, Any]


class Stamp(NamedTuple):
    """The cell ``map``: which map wrote a row, and which theme it wrote there."""

    identity: str
    # In a theme's row, its id. In a topic's, the mark of the theme's name, so that an edit shows. A
    # topic that the user has put in its theme has none.
    mark: str | None = None

    def __str__(self) -> str:
        return f"m{self.identity}" + (f"-{self.mark}" if self.mark else "")

    @classmethod
    def read(cls, cell: str) -> Self | None:
        """Read a cell. Any other text than a stamp is none."""
        match = _STAMP.fullmatch(cell.lower())
        return cls(*match.groups()) if match else None

    @staticmethod
    def mark_of(theme: str) -> str:
        """Return the mark of a theme's name."""
        return f"{text_code(plain(theme)):08x}"


class Entry(NamedTuple):
    """One row of a codebook. One with no ``topic`` is a theme."""

    place: str  # How an error names it.
    topic: int | None
    name: str
    theme: str | None  # It is None if there is no such column.
    examples: list[str]
    action: str | None  # It is None if there is no such column.
    codes: frozenset[int]  # Of the units that were chosen for it on a page.
    meaning: _Cells  # Those of a theme's fields that have a column.
    stamp: Stamp | None
    parent: ThemePath | None = None  # These two are None if there is no such column.
    code: str | None = None

    def has_mark_of(self, theme: str) -> bool:
        """Tell whether the map wrote this row with a certain theme."""
        return self.stamp is not None and self.stamp.mark == Stamp.mark_of(theme)

    def as_theme(self, before: Theme) -> Theme:
        """Read a theme's row. What has no column stays as it was ``before``."""
        cells = before._asdict() | self.meaning | {"name": self.theme}
        if "examples" in self.meaning:
            cells["examples"] = self.examples
        return theme_in(f"the codebook's {self.place}", cells)

    def error(self, problem: str) -> ValueError:
        """Return the error for a mistake in this row."""
        return _error(self.place, problem)


class CodebookRows(NamedTuple):
    """A codebook's topics and themes, and its judged passages, which name themes by stamp."""

    entries: list[Entry]
    review: list[Judgement]


def read_codebook(codebook: Any) -> CodebookRows:
    """Read a DataFrame, or the path of a CSV file or a workbook."""
    entries, review = dict[object, Entry](), list[Judgement]()
    for place, cells in _rows(codebook):
        if len(entries) + len(review) == _MOST_ROWS:
            raise ValueError(f"The codebook has over {_MOST_ROWS:,} rows. Is it the right file?")
        if cells.get("passage"):
            review.append(_judgement(place, cells))
        if not any(cells.get(name) for name in ("topic", "name", "theme", "examples", "action")):
            continue
        entry = _entry(place, cells)
        key = entry.topic if entry.topic is not None else entry.theme if entry.codes else place
        if earlier := entries.get(key):
            if not (entry.codes and earlier.codes):  # A long list of texts takes several rows.
                raise entry.error(f"topic {entry.topic} is in {earlier.place} too")
            entry = earlier._replace(codes=earlier.codes | entry.codes)
        entries[key] = entry
    if not entries:
        raise ValueError("The codebook has no rows.")
    return CodebookRows([*entries.values()], review)


def _rows(codebook: Any) -> Iterator[tuple[str, _Cells]]:
    """Yield the place of each row, and its cells by their columns' names in lower case."""
    if isinstance(codebook, str | os.PathLike):
        for place, cells in read_spreadsheet(os.fspath(codebook), ("name", "theme")).rows:
            yield place, {plain(name): _text(cell) for name, cell in cells.items()}
        return
    if not hasattr(codebook, "iterrows"):
        kind = type(codebook).__name__
        raise ValueError(f"A codebook is a pandas DataFrame, or the path of a file; got {kind}.")
    table = codebook.reset_index() if plain(codebook.index.name or "") == "topic" else codebook
    if {"name", "theme"}.isdisjoint(map(plain, table.columns)):
        raise ValueError(f"A codebook needs a column 'name'; this has {[*table.columns]!r:.200}.")
    for label, cells in table.astype(object).iterrows():
        yield f"row {label}", {plain(name): _text(cell) for name, cell in cells.items()}


def _text(cell: object) -> str:
    if isinstance(cell, list | tuple | np.ndarray):
        return "\n".join(as_example(str(example)) for example in cell)
    return cell_as_text(cell).strip()


def _entry(place: str, cells: _Cells) -> Entry:
    name, theme = cells.get("name", ""), cells.get("theme")
    examples = [*filter(None, map(as_example, _EXAMPLE_GAP.split(cells.get("examples", ""))))]
    topic, action = _topic(place, cells.get("topic", "")), plain(cells.get("action", ""))
    codes, stamp = cells.get("texts", "").lower().split(), Stamp.read(cells.get("map", ""))
    if action not in ("", NOISE, SPLIT, WAS_SPLIT, CHOSEN):
        raise _error(place, f"the action is {action!r:.40}. It can be {NOISE}, {SPLIT} or empty")
    if not all(map(_CODE.fullmatch, codes)):
        raise _error(place, "the column 'texts' is the page's. Put texts of yours in 'examples'")
    if topic is None:
        name = theme = theme or name
        if action in (SPLIT, WAS_SPLIT):
            raise _error(place, "only a topic that has a number can be split")
    if not name and (topic is None or "name" in cells):
        raise _error(place, "it has no name")
    meaning = {field: cells[field] for field in _MEANING if field in cells}
    numbers = frozenset(int(code[1:], 16) for code in codes)
    given_action = action if "action" in cells else None
    in_frame = path_in(cells["parent"]) if "parent" in cells else None, cells.get("code")
    return Entry(
        place, topic, name, theme, examples, given_action, numbers, meaning, stamp, *in_frame
    )


def _judgement(place: str, cells: _Cells) -> Judgement:
    yes, no = (
        tuple(key[1:] for key in cells.get(name, "").lower().split()) for name in ("yes", "no")
    )
    opinion: Any = plain(cells.get("opinion", ""))
    if opinion not in ("", *OPINIONS):
        raise _error(
            place, f"the opinion is {opinion!r:.40}. It can be {', '.join(OPINIONS)} or empty"
        )
    return Judgement("passage", cells["passage"], yes=yes, no=no, opinion=opinion or None)


def _topic(place: str, cell: str) -> int | None:
    if not cell:
        return None
    if not (match := re.fullmatch(r"([0-9]{1,9})(?:[.,]0+)?", cell)):
        raise _error(place, f"the topic is {cell!r:.40}. It must be one topic's number, or empty")
    return int(match[1])


def _error(place: str, problem: str) -> ValueError:
    return ValueError(f"The codebook, {place}: {problem}.")


def codebook_table(project: "Project") -> pd.DataFrame:
    """Return a project's codebook. Merged topics have one name, as merged themes do."""
    identity, review = map_identity(project), _review_rows(project.codebook)
    rows = [*_topic_rows(project, identity), *_theme_rows(project, identity), *review]
    blank: _Row = dict.fromkeys([*_COLUMNS, *(review[0] if review else ())], "")
    blank |= {"topic": None, "size": 0}
    table = pd.DataFrame([blank | row for row in rows], dtype=object)
    return table.astype({"topic": int if table["topic"].notna().all() else "Int64", "size": int})


def map_identity(project: "Project") -> str:
    """Return a code that two fits share if they have found the same topics in the same texts."""
    fitted = project.topic_map.found_topics[: project.topic_map.n_fitted_topics]
    examples = "\n".join("\t".join(topic.examples) for topic in fitted)
    return f"{text_code(examples):08x}"


def _topic_rows(project: "Project", identity: str) -> list[_Row]:
    """The rows of split topics come last, in the order in which those were split."""
    topic_map, codebook, results, rows = project.topic_map, project.codebook, project.results, []
    sizes = topic_map.sheet.sizes(topic_map.sheet.topics, len(codebook.topics))
    for number, (found, topic) in enumerate(
        zip(topic_map.found_topics, codebook.topics, strict=True)
    ):
        theme = [*codebook.groups, ""][results.theme_of_topic[codebook.topic_numbers[number]]]
        is_put = topic.theme == "" or topic.theme in codebook.numbers
        row = {
            "topic": number,
            "name": topic.name,
            "theme": theme,
            "examples": "\n".join(found.examples),
            "action": NOISE if topic.is_aside else "",
            "size": sizes[number],
            "phrases": ", ".join(found.phrases),
            "map": str(Stamp(identity, None if is_put else Stamp.mark_of(theme))),
        }
        rows += [row] if topic.name else []
    wholes = dict.fromkeys(t.split_from for t in codebook.topics if t.split_from is not None)
    split = {"action": WAS_SPLIT, "map": str(Stamp(identity))}
    return rows + [{"topic": whole, "name": f"Topic {whole}", **split} for whole in wholes]


def _theme_rows(project: "Project", identity: str) -> list[_Row]:
    codebook, sizes = project.codebook, project.results.themes["size"]
    return [
        {
            "theme": theme.name,
            "examples": "\n".join(part.examples),
            "action": CHOSEN if part.is_chosen else "",
            "size": size,
            "description": part.description,
            "keywords": ", ".join(part.keywords),
            "counter_examples": "\n".join(part.counter_examples),
            "map": str(Stamp(identity, part.id)),
            "parent": spelled_path(part.parent),
            "code": part.code,
        }
        for theme, size in zip(codebook.shown, sizes, strict=True)
        for part in codebook.parts_of(theme)
        if part.coded_as
    ]


def _review_rows(codebook: Codebook) -> list[_Row]:
    """A letter before each id keeps a spreadsheet from reading a number."""
    lessons = [(theme, codebook.lessons[theme.id]) for theme in codebook.coded]

    def ids(wording: str, answer: bool) -> str:
        return " ".join(f"t{theme.id}" for theme, own in lessons if own.get(wording) is answer)

    return [
        {
            "passage": wording,
            "yes": ids(wording, True),
            "no": ids(wording, False),
            "opinion": codebook.opinions.get(wording, ""),
        }
        for wording in codebook.said_of_passages
    ]
