"""A sample that a person has coded, read back to check a map. docs/findings.md has the rules."""

import os
import warnings
from collections import defaultdict
from typing import Any

import numpy as np

from dgtext.coding.themes._judgements import judged_cells
from dgtext.findings._results import MapResults
from dgtext.findings._shares import LEAST_CHECKED
from dgtext.findings._tables import theme_headings
from dgtext.io._output import cell_as_text
from dgtext.io._safe_text import as_typed
from dgtext.io.reading._cells import plain
from dgtext.maps.themes._coded import CodedSheet, is_mostly_marks, marks_in
from dgtext.maps.themes._sample_rows import check_drawn_from_all, with_blanks_settled
from dgtext.reports.files._sample import SAMPLE_COLUMNS

_COMPARED = 2000  # Characters. A spreadsheet cuts a very long text.
_MOST_ROWS = 10**8  # A larger number is an id of the user's own.


def checked_cells(
    checked: Any, results: MapResults, X: Any = None, numbers: np.ndarray | None = None
) -> np.ndarray:
    """Return a table of texts by themes, with NaN for what was not checked.

    ``checked`` is a sheet, its path, or what ``ThemeCoder.audit`` takes beside the texts ``X``.
    ``numbers`` has each text's row in the input, if some rows were left out.
    """
    if isinstance(checked, str | os.PathLike):
        checked = CodedSheet.read(os.fspath(checked))
    if isinstance(checked, CodedSheet):
        numbers = np.arange(len(results.texts)) if numbers is None else numbers
        cells = _cells_of_sheet(checked, results, numbers)
    else:
        cells = judged_cells(checked, results.theme_names[:-1], X, len(results.texts))
    _check_later_texts_are_sampled(cells, results)
    if (count := np.sum(~np.isnan(cells), axis=0).max(initial=0)) < LEAST_CHECKED:
        raise ValueError(
            f"Only {count} texts are checked. It takes {LEAST_CHECKED} to correct a share."
        )
    return cells


def _check_later_texts_are_sampled(cells: np.ndarray, results: MapResults) -> None:
    """Refuse a sample that was drawn before a map took more texts in."""
    if not results.are_the_maps_own:
        return
    is_first = results.has_answer & ~results.is_later[results.main_passages]
    is_sampled = results.has_answer & ~np.isnan(cells).all(axis=1)
    if is_sampled.any() and is_first[is_sampled].all():
        check_drawn_from_all(is_sampled.sum(), is_first.sum(), results.has_answer.sum())


def _cells_of_sheet(sheet: CodedSheet, results: MapResults, numbers: np.ndarray) -> np.ndarray:
    themes = {
        plain(title): theme for theme, title in theme_headings(results, SAMPLE_COLUMNS).items()
    }
    titles = {
        title: themes[key] for title in sheet.columns if (key := plain(as_typed(title))) in themes
    }
    if not titles:
        raise ValueError(
            f"The checked texts have no column of a theme. They have {[*sheet.columns]!r:.200}, "
            f"and the themes are {results.theme_names[:-1]!r:.200}."
        )
    if others := [
        t for t, own in sheet.columns.items() if t not in titles and is_mostly_marks(own)
    ]:
        warnings.warn(
            f"These checked columns are no themes, and are left out: {others}.", stacklevel=1
        )
    marks = np.array([marks_in(title, sheet.columns[title], sheet.places) for title in titles])
    rows = _row_numbers(sheet)
    positions = _positions(sheet, results.texts, rows, numbers)
    if rows is not None:
        written = numbers[results.has_answer]
        n_sampled = int(results.has_answer[positions[positions >= 0]].sum())
        n_reached = max(int(np.sum(written <= rows.max())), n_sampled)
        check_drawn_from_all(n_sampled, n_reached, len(written))
    marks = with_blanks_settled(marks, [*titles], rows, sheet.texts)
    cells = np.full((len(results.texts), len(results.themes)), np.nan, np.float32)
    cells[np.ix_(positions[positions >= 0], np.array([*titles.values()]))] = marks.T[positions >= 0]
    return cells


def _row_numbers(sheet: CodedSheet) -> np.ndarray | None:
    """Return the sheet's column "row", unless it is gone or holds something else."""
    cells = next((own for title, own in sheet.columns.items() if plain(title) == "row"), [""])
    are_numbers = all(cell.isdecimal() and int(cell) < _MOST_ROWS for cell in cells)
    return np.array([*map(int, cells)]) if are_numbers else None


def _positions(
    sheet: CodedSheet, texts: list[str], rows: np.ndarray | None, numbers: np.ndarray
) -> np.ndarray:
    """Find each checked text among the report's, or give it -1. Each of those is taken once.

    Of several copies, that with the sheet's own row is meant.
    """
    free = defaultdict[str, dict[int, int]](dict)  # The position of each row that has a text.
    for position, text in enumerate(texts):
        free[_key(text)][numbers[position]] = position
    copies = [free[_key(text)] for text in sheet.texts]
    wanted = [-1] * len(copies) if rows is None else rows.tolist()
    positions = np.array([own.pop(row, -1) for own, row in zip(copies, wanted, strict=True)])
    for i in np.flatnonzero(positions < 0):
        positions[i] = copies[i].pop(next(iter(copies[i]), -1), -1)
    if len(lost := np.flatnonzero(positions < 0)):
        problem = (
            f"{len(lost):,} of the {len(positions):,} checked texts are not in the input, as in "
            f"{sheet.places[lost[0]]}."
        )
        if 2 * len(lost) > len(positions):
            raise ValueError(f"{problem} A sample can check only the texts that it was drawn from.")
        warnings.warn(f"{problem} They are left out.", stacklevel=1)
    return positions


def _key(text: str) -> str:
    return " ".join(as_typed(cell_as_text(text)).split())[:_COMPARED]
