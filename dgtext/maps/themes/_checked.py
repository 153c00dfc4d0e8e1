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
from dgtext.reports.files._sample import SAMPLE_COLUMNS

_COMPARED = 2000  # Characters. A spreadsheet cuts a very long text.


def checked_cells(checked: Any, results: MapResults, X: Any = None) -> np.ndarray:
    """Return a table of texts by themes, with NaN for what was not checked.

    ``checked`` is a sheet, its path, or what ``ThemeCoder.audit`` takes beside the texts ``X``.
    """
    if isinstance(checked, str | os.PathLike):
        checked = CodedSheet.read(os.fspath(checked))
    if isinstance(checked, CodedSheet):
        cells = _cells_of_sheet(checked, results)
    else:
        cells = judged_cells(checked, results.theme_names[:-1], X, len(results.texts))
    if (count := np.sum(~np.isnan(cells), axis=0).max(initial=0)) < LEAST_CHECKED:
        raise ValueError(
            f"Only {count} texts are checked. It takes {LEAST_CHECKED} to correct a share."
        )
    return cells


def _cells_of_sheet(sheet: CodedSheet, results: MapResults) -> np.ndarray:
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
    marks, positions = _with_blanks_settled(marks, [*titles]), _positions(sheet, results.texts)
    cells = np.full((len(results.texts), len(results.themes)), np.nan, np.float32)
    cells[np.ix_(positions[positions >= 0], np.array([*titles.values()]))] = marks.T[positions >= 0]
    return cells


def _with_blanks_settled(marks: np.ndarray, titles: list[str]) -> np.ndarray:
    """Down to the last row with a mark, a blank is a no; but not in a column that spells its noes.

    A theme is a row here. If any noes are spelled, a column with no mark at all was not checked.
    """
    is_blank, has_noes = np.isnan(marks), (marks == 0).any(axis=1)
    for title, own, blanks in zip(titles, marks, is_blank, strict=True):
        if blanks[: np.flatnonzero(~blanks).max(initial=0)].sum() > (own == 0).sum() > 0:
            raise ValueError(
                f"The checked column {title!r} has some noes, and more empty cells. Write no in "
                "every cell that is no, or in none."
            )
    is_read = np.arange(marks.shape[1]) <= np.flatnonzero(~is_blank.all(axis=0)).max(initial=-1)
    means_no = ~has_noes & (~is_blank.all(axis=1) | ~has_noes.any())
    return np.where(is_blank & is_read & means_no[:, None], 0, marks)


def _positions(sheet: CodedSheet, texts: list[str]) -> np.ndarray:
    """Find each checked text among the report's, or give it -1. Each of those is taken once."""
    free = defaultdict[str, list[int]](list)
    for position, text in reversed([*enumerate(texts)]):
        free[_key(text)].append(position)
    positions = np.array([own.pop() if (own := free[_key(text)]) else -1 for text in sheet.texts])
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
