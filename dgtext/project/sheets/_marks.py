"""What a coded sheet says of each row and theme. docs/code-frames.md states the layouts.

A sheet to learn from and a sample to check by are both read here.
"""

import re
import warnings
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from dgtext.coding._seeds import COMPLAINT, NEUTRAL, OPINIONS, PRAISE, REQUEST
from dgtext.coding.themes._parents import ThemePath, code_key, path_in, spelled_path
from dgtext.io._output import cell_as_text
from dgtext.io._safe_text import as_typed
from dgtext.io.reading._cells import plain
from dgtext.io.reading._source import Source
from dgtext.io.reading._spreadsheets import Spreadsheet, read_spreadsheets
from dgtext.io.values._typed_columns import YES_OR_NO
from dgtext.project._codebook import Codebook

_MARKS = dict.fromkeys("x✓✔☑✅1", 1.0) | {"0": 0.0} | YES_OR_NO
# "n" is a no, and so a mere mention is "m".
_OPINION_WORDS = {
    COMPLAINT: "c complaint complaints negative neg",
    PRAISE: "p praise positive pos",
    REQUEST: "r request requests suggestion",
    NEUTRAL: "m mention neutral",
}
_OPINIONS = {word: {i} for i, words in _OPINION_WORDS.items() for word in words.split()}
_OPINIONS |= {"mixed": {COMPLAINT, PRAISE}}
_SIGNS = {"-1": {COMPLAINT}, "1": {PRAISE}, "0": {NEUTRAL}}
_NUMBERED = r"s?[ _.]?#?\(?\d*\)?"
_TITLE_OF_NAMES = re.compile(f"(theme|code|category|categorie|label|tag|topic){_NUMBERED}")
_TITLE_OF_OPINIONS = re.compile(f"(opinion|sentiment|polarity|tone){_NUMBERED}")
_TITLES_OF_CODERS = "coder", "coded by", "rater"
_NO_THEME = "none", "no theme", "-"
_MOSTLY = 0.75  # A column with that share of marks is a theme's, and any other cell is a slip.
_PARENT = -1  # In the place of a theme's number.


class CodedSheet(NamedTuple):
    """A spreadsheet's texts, and its other columns by their titles."""

    name: str
    texts: list[str]
    columns: dict[str, list[str]]
    places: list[str]  # How an error names each row.

    @classmethod
    def of(cls, sheet: Spreadsheet, ignored: Collection[str]) -> Self:
        """Take a spreadsheet, without its columns that are ``ignored``."""
        records, rows = sheet.records, sheet.rows
        skipped = {*map(plain, ignored), *(plain(name) for name, _ in records[0].answers)}
        columns = {
            title: [cell_as_text(cells.get(title)).strip() for _, cells in rows]
            for title in rows[0][1]
            if plain(title) not in skipped
        }
        places = [f"{sheet.name}, {place}" for place, _ in rows]
        return cls(sheet.name, [record.text for record in records], columns, places)

    def column(self, *titles: str) -> list[str]:
        """Return the column that has one of some titles, or else empty cells."""
        found = (cells for title, cells in self.columns.items() if plain(title) in titles)
        return next(found, [""] * len(self.texts))

    @property
    def coders(self) -> list[str]:
        """Who coded each row, if a column says so."""
        return self.column(*_TITLES_OF_CODERS)

    def of_rows(self, rows: Sequence[int]) -> Self:
        """Return some of the rows."""
        columns = {title: [cells[i] for i in rows] for title, cells in self.columns.items()}
        texts, places = ([cells[i] for i in rows] for cells in (self.texts, self.places))
        return self._replace(texts=texts, columns=columns, places=places)


def read_coded_sheets(
    name: str, text: Sequence[str] = (), ignored: Collection[str] = ()
) -> list[CodedSheet]:
    """Read each sheet of a file that has texts: in the columns ``text``, or under a usual title."""
    ways = [Source("", titles, keeps_all=True) for titles in dict.fromkeys([(*text,), ()])]
    try:
        return [CodedSheet.of(sheet, ignored) for sheet in read_spreadsheets(name, *ways)]
    except ValueError as error:
        problem, asks_for_text, rest = str(error).partition("choose a column with `text`. ")
        if not asks_for_text:
            raise
        titles = " or ".join(map(repr, dict.fromkeys([*text, "text"])))
        columns = rest.partition(" Pass a position")[0]
        raise ValueError(f"{problem}coded texts need a column {titles}. {columns}") from None


class ThemeLookup:
    """Finds a theme by its name, its path or its code. One that ``grows`` takes any new name."""

    def __init__(self, codebook: Codebook, grows: bool = False) -> None:
        self.names, self.grows = [*codebook.groups], grows
        self._numbers = {
            plain(spelled): _PARENT
            for path in codebook.parents
            for end in range(len(path))
            for spelled in (path[end], spelled_path(path[: end + 1]))
        }
        for number, theme in enumerate(codebook.shown):
            for part in codebook.parts_of(theme):
                self._enter(number, part.name, part.parent, part.code)
        for number, name in enumerate(self.names):
            self._numbers |= dict.fromkeys([plain(name), plain(f"{name} (theme)")], number)
        self.has_codes = any(theme.code for theme in codebook.themes)

    def find(self, cell: str) -> int | None:
        """Return the number of the theme that a cell means. A parent has -1."""
        with_code = re.sub(r"^(\d[\d.]*?)[.):]?\s+(?:[-–]\s+)?", r"\1 ", plain(cell))
        keys = plain(cell), code_key(cell), plain(spelled_path(path_in(cell))), with_code
        return next((self._numbers[key] for key in keys if key in self._numbers), None)

    def take(self, cell: str, place: str) -> int:
        """Do as ``find`` does, but require a theme. An error names the cell's ``place``."""
        if (number := self.find(cell)) is not None:
            return number
        if re.fullmatch(r"[\d.,\s]+", cell) and not self.has_codes:
            raise ValueError(
                f"{place} has the code {cell!r:.40}, which is only a number. Give a frame that "
                "has the columns 'code' and 'name', as the themes."
            )
        if not self.grows:
            raise ValueError(
                f"{place} has {cell!r:.60}, which is no theme. The themes are {self.names!r:.300}."
            )
        self._numbers[plain(cell)] = len(self.names)
        self.names.append(cell)
        return len(self.names) - 1

    def _enter(self, number: int, name: str, parent: ThemePath, code: str) -> None:
        keys = name, spelled_path((*parent, name)), code and f"{code} {name}", code_key(code)
        self._numbers |= {plain(key): number for key in keys if key}
        if whole := code_key(code).rpartition(".")[0]:
            self._numbers.setdefault(whole, _PARENT)


class Marks(NamedTuple):
    """A row for each of a sheet's rows, and a column for each of some themes."""

    sheet: CodedSheet  # Rows that were of one text are one.
    themes: list[int]
    cells: np.ndarray  # 1, 0, or NaN for an empty cell.
    opinions: np.ndarray  # Such a table for each opinion, which is true where a cell names it.
    is_by_names: bool


def has_marks(sheet: CodedSheet, lookup: ThemeLookup) -> bool:
    """Tell whether a sheet is in one of the layouts."""
    return bool(_titles_of_names(sheet, lookup) or _titles_of_themes(sheet, lookup))


def marks_in(sheet: CodedSheet, lookup: ThemeLookup) -> Marks:
    """Read a column for each theme, or else columns of names. Ids, dates and notes are left."""
    of_names, of_themes = _titles_of_names(sheet, lookup), _titles_of_themes(sheet, lookup)
    if of_names and (lookup.grows or not of_themes):
        return _marks_by_names(sheet, of_names, lookup)
    if not of_themes:
        themes = f", and the themes are {lookup.names!r:.200}" * bool(lookup.names)
        raise ValueError(
            f"{sheet.name} has no column of a theme, and no column 'themes' of their names. It "
            f"has {[*sheet.columns]!r:.200}{themes}."
        )
    is_left = (lookup.find(title) is None and title not in of_themes for title in sheet.columns)
    left = (title for title, is_one in zip(sheet.columns, is_left, strict=True) if is_one)
    if others := [title for title in left if _is_mostly_marks(sheet.columns[title])]:
        message = f"These columns of {sheet.name} are no themes, and are left out: {others}."
        warnings.warn(message, stacklevel=1)
    return _marks_by_columns(sheet, of_themes, lookup)


def _titles_of_names(sheet: CodedSheet, lookup: ThemeLookup) -> list[str]:
    return [
        title
        for title, cells in sheet.columns.items()
        if _TITLE_OF_NAMES.fullmatch(plain(title)) and any(cells)
        if lookup.has_codes or not _is_mostly_marks(cells)
    ]


def _titles_of_themes(sheet: CodedSheet, lookup: ThemeLookup) -> list[str]:
    """A parent's column follows from those of its themes, and is not read."""
    if not lookup.grows:
        return [
            title for title in sheet.columns if lookup.find(as_typed(title)) not in (None, _PARENT)
        ]
    return [
        title
        for title, cells in sheet.columns.items()
        if _is_mostly_marks(cells) and not _TITLE_OF_OPINIONS.fullmatch(plain(title))
    ]


def _is_mostly_marks(cells: list[str]) -> bool:
    keys = [*map(code_key, filter(None, cells))]
    is_mark = [key in _MARKS or key in _SIGNS or bool(_opinions_in(key)) for key in keys]
    return any(is_mark) and np.mean(is_mark).item() >= _MOSTLY


def _opinions_in(key: str) -> set[int]:
    """Read a cell such as "negative", "cp" or "complaint, request". Any other has none."""
    words = re.findall(r"\w+", key)
    words = [*words[0]] if len(words) == 1 and {*words[0]} <= _OPINIONS.keys() else words
    return {i for word in words for i in _OPINIONS[word]} if {*words} <= _OPINIONS.keys() else set()


def _blank_marks(sheet: CodedSheet, themes: list[int], is_by_names: bool) -> Marks:
    cells = np.full((len(sheet.texts), len(themes)), np.nan, np.float32)
    return Marks(sheet, themes, cells, np.zeros((len(OPINIONS), *cells.shape), bool), is_by_names)


def _marks_by_columns(sheet: CodedSheet, titles: list[str], lookup: ThemeLookup) -> Marks:
    """Several columns may be of one theme, if those were merged."""
    numbers = [lookup.take(as_typed(title), f"The header of {sheet.name}") for title in titles]
    marks = _blank_marks(sheet, [*dict.fromkeys(numbers)], is_by_names=False)
    keys = np.array([[*map(code_key, sheet.columns[title])] for title in titles], object)
    signs = _signs_among(keys)
    for title, number, own in zip(titles, numbers, keys, strict=True):
        column = marks.themes.index(number)
        for key in filter(None, dict.fromkeys(own)):
            rows, opinions = np.flatnonzero(own == key), signs.get(key) or _opinions_in(key)
            if not opinions and key not in _MARKS:
                raise ValueError(
                    f"{sheet.places[rows[0]]}: the column {title!r} has "
                    f"{sheet.columns[title][rows[0]]!r:.40}. A coded cell is yes, no, an opinion "
                    "or empty. If the column is no theme, delete it."
                )
            mark = 1 if opinions else _MARKS[key]
            marks.cells[rows, column] = np.fmax(marks.cells[rows, column], mark)
            for opinion in opinions:
                marks.opinions[opinion, rows, column] = True
    return marks


def _signs_among(keys: np.ndarray) -> dict[str, set[int]]:
    """Where a sheet has a -1, its 1 is praise. Its 0 is neutral if empty cells are its noes."""
    if not (keys == "-1").any():
        return {}
    coded = keys[:, (keys != "").any(axis=0)]
    has_neutral = np.sum(coded == "") > np.sum(coded == "0")
    return {key: own for key, own in _SIGNS.items() if has_neutral or key != "0"}


def _marks_by_names(sheet: CodedSheet, titles: list[str], lookup: ThemeLookup) -> Marks:
    """Join the rows of each text. A text that has any code has just those."""
    of_opinions = [title for title in sheet.columns if _TITLE_OF_OPINIONS.fullmatch(plain(title))]
    if len(of_opinions) != len(titles):  # One for a whole row says nothing of each theme.
        of_opinions = []
    said = dict[int, dict[int, set[int]]]()  # The opinions of each theme, by a text's first row.
    firsts, with_parents = _first_rows(sheet), dict[int, str]()
    for i, title in enumerate(titles):
        for row, cell in enumerate(sheet.columns[title]):
            opinion = sheet.columns[of_opinions[i]][row] if of_opinions and cell else ""
            opinions, place = _opinions_beside(opinion, sheet.places[row]), sheet.places[row]
            for name in _names_in(cell, lookup):
                own = said.setdefault(firsts[row], {})
                if plain(name) in _NO_THEME and lookup.find(name) is None:
                    continue
                if (number := lookup.take(name, place)) == _PARENT:
                    with_parents[firsts[row]] = f"{place} has only the parent {name!r}"
                else:
                    own.setdefault(number, set()).update(opinions)
    _check_parents(problem for row, problem in with_parents.items() if not said[row])
    rows = sorted({*firsts})
    marks = _blank_marks(sheet.of_rows(rows), [*range(len(lookup.names))], is_by_names=True)
    for at, row in enumerate(rows):
        marks.cells[at] = 0 if row in said else np.nan
        for number, opinions in said.get(row, {}).items():
            marks.cells[at, number], marks.opinions[[*opinions], at, number] = 1, True
    return marks


def _first_rows(sheet: CodedSheet) -> list[int]:
    """Return, for each row, the first that has its text and its coder."""
    firsts = dict[tuple[str, ...], int]()
    keys = zip(sheet.texts, sheet.coders, sheet.column("row"), strict=True)
    return [
        firsts.setdefault((" ".join(text.split()), plain(coder), number), row)
        for row, (text, coder, number) in enumerate(keys)
    ]


def _names_in(cell: str, lookup: ThemeLookup) -> list[str]:
    """Split a cell at its bars, semicolons or line breaks, or else at its commas."""
    if lookup.find(cell) is not None:
        return [cell]
    gap = r"[|;\r\n]" if re.search(r"[|;\r\n]", cell) else ","
    gap = r"[\s,;|]" if re.fullmatch(r"[\d.\s,;|]+", cell) else gap
    return [*filter(None, map(str.strip, re.split(gap, cell)))]


def _opinions_beside(cell: str, place: str) -> set[int]:
    if not (opinions := _SIGNS.get(code_key(cell)) or _opinions_in(plain(cell))) and cell:
        raise ValueError(
            f"{place} has the opinion {cell!r:.40}. It can be positive, negative, neutral, mixed, "
            "request, 1, 0, -1 or empty."
        )
    return opinions


def _check_parents(problems: Iterable[str]) -> None:
    for problem in problems:
        raise ValueError(
            f"{problem}, which counts the texts of its themes. Give that text one of those, or add "
            "a theme such as 'Other' under it."
        )
