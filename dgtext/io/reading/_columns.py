"""Where a table's header is, and the wanted cells of its rows. docs/files.md states the rules."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest
from statistics import multimode
from typing import NamedTuple

from dgtext.io.reading._cells import Row, cell_text, plain, python_value
from dgtext.io.reading._header import ColumnName, Header
from dgtext.io.reading._source import Notes, Record, Source, joined_answers

HEAD_ROWS = 50  # A title may take this many rows above the header.
_TEXTS = {"text", "texts", "sentence", "review", "content", "body", "document", "message"}
_LABELS = {"label", "labels", "class", "category", "target", "sentiment"}
_IMPORT_ID = re.compile(r"""\{\s*["']+ImportId["']+\s*:""", re.I)
# Columns that the services add to every export, without their spaces.
_OF_QUALTRICS = {"startdate", "enddate", "recordeddate", "responseid"}
_OF_SURVEYMONKEY = {"respondentid", "collectorid", "startdate", "enddate"}
_ONLY_ANSWER = (
    "response",
    "open-ended response",
)  # SurveyMonkey's names for a question's one column.


class Columns(NamedTuple):
    """A header, and the positions of the wanted cells."""

    header: Header
    texts: list[int]
    label: int | None
    kept: list[int]
    gives_cells: bool = False

    def record(self, row: Mapping[int, object], place: str) -> Record:
        """Take the wanted cells. A missing one is empty."""
        names = self.header.columns
        label = None if self.label is None else _label(row.get(self.label), place)
        kept = tuple((names[i].name, row.get(i)) for i in self.kept)
        answers = tuple((names[i].name, cell_text(row.get(i), place)) for i in self.texts)
        text = joined_answers([answer for _, answer in answers])
        cells = [*map(row.get, range(len(names)))] if self.gives_cells else ()
        return Record(text, label, place, kept, answers, self.header, cells)


def find_header(rows: Sequence[Row], source: Source) -> tuple[range, Header]:
    """Return the positions of the header among a table's first ``rows``, and the header."""
    names = [[plain(cell) for cell in row] for row in rows]
    reach = [max((i + 1 for i, name in enumerate(row) if name), default=0) for row in names]
    if not any(reach):
        raise ValueError("it holds no rows.")
    if source.text and all(map(str.isdecimal, source.text)):
        width = max(multimode(len(row) for row in rows if row))
        return range(0), Header.of_row(range(1, width + 1))
    if of_survey := _survey_header(rows):
        return of_survey
    position = _header_position(names, reach, source)
    return range(position, position + 1), Header.of_row(rows[position])


def _header_position(names: list[list[str]], reach: list[int], source: Source) -> int:
    """Choose the header among rows of plain ``names``. ``reach`` counts each row's columns."""
    usual_reach = max(multimode([*filter(None, reach)][-10:]))
    first, *later = [i for i, width in enumerate(reach) if width >= usual_reach]
    accepted = (
        {*map(plain, source.text)} or {*source.leads} or {*_TEXTS, *map(plain, source.usual_text)}
    )
    naming = [i for i, row in enumerate(names) if accepted & {*row}]
    if first in naming:
        return first
    is_set_off = later and not all(reach[first : later[0]])  # By a blank row, as a title is.
    if is_set_off and later[0] in naming:
        return later[0]
    # A title or a cell of data may say "review" too, so any other row needs more than that.
    for i in naming:
        if source.text or source.leads or _LABELS & {*names[i]}:
            return i
    return next((i for i in naming if i < first and "text" in names[i] and names[i][-1]), first)


def find_columns(header: Header, source: Source, sure: bool = False) -> Columns:
    """Find the wanted columns. If names are ``sure`` to be no data, a lone one is the text's."""
    named = [i for i, name in enumerate(header.names) if name]
    is_lone = sure and len(header.columns) == 1 and not source.text
    texts, label = [0] if is_lone else find_texts(header, source), None
    if source.label:
        label = header.find_one(source.label, "label")
    elif source.needs_labels:
        [label] = header.find_usual(_LABELS, "label")
    if label in texts:
        raise ValueError("`text` and `label` name the same column.")
    kept = [i for name in source.keep for i in header.find_all(name, "keep")]
    kept += [i for name in source.keep_if_there for i in header.matches(name)]
    kept = named if source.keeps_all else [*dict.fromkeys(kept)]
    return Columns(header, texts, label, kept, source.gives_cells)


def find_texts(header: Header, source: Source) -> list[int]:
    """Find the columns by which a header is known: those of the texts, or a table's lead."""
    if source.leads:
        if twice := next((column.groups[0] for column in header.columns if column.groups), None):
            raise ValueError(f"two columns are called {twice!r}.")
        if found := [i for name in source.leads for i in header.matches(name)]:
            return found[:1]
        wanted = " or ".join(map(repr, source.leads))
        raise ValueError(f"its header needs a column {wanted}. {header.listing()}")
    has_usual = all(map(header.matches, source.usual_text))
    if not (names := source.text or (source.usual_text if has_usual else ())):
        return header.find_usual(_TEXTS, "text") if source.needs_text else []
    return [*dict.fromkeys(i for name in names for i in header.find_all(name, "text"))]


def records(rows: Iterable[tuple[str, Row]], header: range, columns: Columns) -> Iterator[Record]:
    """Take the rows below the ``header``, and tell of each that is left out or looks wrong."""
    notes, width, gap = Notes(), len(columns.header.columns), ""
    for i, (place, row) in enumerate(rows):
        if i < header.start and row:
            notes.add("Skipped a title above the header", place)
        elif i >= header.stop and not row:
            gap = gap or place  # Blank rows at the end move no text, and need no word.
        elif i >= header.stop:
            if any(map(plain, row[width:])):
                raise ValueError(
                    f"{place} has {len(row)} fields, but the table has {width}. Put quotes around "
                    "a text that holds the separator, or pass `separator`. If the cells are in "
                    'single quotes, pass `quote_char` "\'".'
                )
            if gap:
                notes.add("Skipped blank rows", gap)
            if len(row) < width:
                notes.add("Rows lack fields; they may be cut, or broken outside quotes", place)
            gap = ""
            yield columns.record(dict(enumerate(row)), place)
    notes.warn()


def _label(cell: object, place: str) -> str | tuple[str, ...]:
    cell = python_value(cell)
    if isinstance(cell, list):
        return tuple(cell_text(item, place) for item in cell)
    return cell_text(cell, place).strip()


def _survey_header(rows: Sequence[Row]) -> tuple[range, Header] | None:
    """Return the positions of a survey's header rows among a table's first, and its header."""
    filled = [(i, [cell_text(cell).strip() for cell in row]) for i, row in enumerate(rows) if row]
    for at, (i, row) in enumerate(filled):
        if at and any(map(_IMPORT_ID.match, row)):  # Qualtrics's third row is JSON.
            (first, ids), (_, wordings) = filled[max(at - 2, 0)], filled[at - 1]
            return range(first, i + 1), _qualtrics_header(ids, wordings)
    for (i, upper), (j, lower) in pairwise(filled):
        if _are_of_qualtrics(upper, lower):  # Its workbooks lack the third row.
            return range(i, j + 1), _qualtrics_header(upper, lower)
        if _are_of_surveymonkey(upper, lower):
            return range(i, j + 1), _surveymonkey_header(upper, lower)
    return None


def _are_of_qualtrics(ids: list[str], wordings: list[str]) -> bool:
    """Its own columns have the same name in both rows; in its old format, an id such as V1."""
    return any(
        _joined(wording) in _OF_QUALTRICS and re.fullmatch(rf"{_joined(wording)}|v\d", plain(id_))
        for id_, wording in zip(ids, wordings, strict=False)
    )


def _are_of_surveymonkey(questions: list[str], parts: list[str]) -> bool:
    """Its own columns, which every respondent has, are empty in the second row."""
    pairs = [(_joined(upper), plain(lower)) for upper, lower in zip(questions, parts, strict=False)]
    own = {upper: lower for upper, lower in pairs if upper in _OF_SURVEYMONKEY}
    if any(own.values()):
        return False
    markers = _ONLY_ANSWER if own else _ONLY_ANSWER[1:]
    has_marker = any(upper and lower in markers for upper, lower in pairs)
    has_later_column = any(lower and not upper for upper, lower in pairs[1:])
    return has_marker or (bool(own) and has_later_column)


def _qualtrics_header(ids: list[str], wordings: list[str]) -> Header:
    """The columns of one question have ids such as Q5_1, and wordings such as "Rate us - Food"."""
    return Header.of(
        ColumnName(
            _on_one_line(wording or id_),
            (id_,),
            tuple(filter(None, [id_.rpartition("_")[0], wording.rpartition(" - ")[0]])),
        )
        for id_, wording in zip_longest(ids, wordings, fillvalue="")
    )


def _surveymonkey_header(questions: list[str], parts: list[str]) -> Header:
    """A question stands above the first of its columns, and the second row names each part."""
    columns, question = [], ""
    for upper, part in zip_longest(questions, parts, fillvalue=""):
        question = _on_one_line(upper) or question
        if part and plain(part) not in _ONLY_ANSWER:
            name = _on_one_line(f"{question} - {part}" if question else part)
            columns.append(ColumnName(name, (), (question, part)))
        else:
            name = question if upper or part else ""
            columns.append(ColumnName(name, (), (f"{question} - {part}",) * bool(part)))
    return Header.of(columns)


def _joined(cell: str) -> str:
    return re.sub("[ _]", "", plain(cell))


def _on_one_line(wording: str) -> str:
    return " ".join(wording.split())
