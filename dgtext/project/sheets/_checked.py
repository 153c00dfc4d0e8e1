"""A sample that a person has coded, read back to check a map. docs/findings.md has the rules.

A blank cell is a no only in a row that was read, and a sheet may have been sorted since it was
drawn. Marks are a table of themes by rows, with 1, 0 or NaN.
"""

import os
import warnings
from collections import defaultdict
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.stats import hypergeom

from dgtext.coding._seeds import OPINIONS
from dgtext.coding.themes._judgements import judged_cells
from dgtext.findings._results import MapResults
from dgtext.findings._shares import LEAST_CHECKED, CheckedSample, sample_keys
from dgtext.io._output import cell_as_text
from dgtext.io._safe_text import as_typed
from dgtext.io.reading._spreadsheets import check_one_sheet
from dgtext.project._codebook import Codebook, judgement_of
from dgtext.project.edits._edit import Edit
from dgtext.project.edits._judgements import AddJudgements
from dgtext.project.sheets._marks import (
    CodedSheet,
    Marks,
    ThemeLookup,
    has_marks,
    marks_in,
    read_coded_sheets,
)

_COMPARED = 2000  # Characters. A spreadsheet cuts a very long text.
_MOST_ROWS = 10**8  # A larger number is an id of the user's own.
_BY_CHANCE = 1e-3
_LEAST_UNREAD = 0.15  # The share of a sheet's rows that shows that its coder has stopped.


def checked_sample(
    checked: Any,
    codebook: Codebook,
    results: MapResults,
    X: Any = None,
    numbers: np.ndarray | None = None,
) -> CheckedSample:
    """Return what a person has said of each text, with NaN for what was not checked.

    ``checked`` is a file's path or its sheets, or what ``ThemeCoder.audit`` takes beside the texts
    ``X``. ``numbers`` has each text's row in the input, if some rows were left out.
    """
    if isinstance(checked, str | os.PathLike):
        checked = read_coded_sheets(os.fspath(checked))
    if isinstance(checked, list) and checked and isinstance(checked[0], CodedSheet):
        lookup = ThemeLookup(codebook)
        sheets = [sheet for sheet in checked if has_marks(sheet, lookup)] or checked[:1]
        check_one_sheet([sheet.name for sheet in sheets])
        numbers = np.arange(len(results.texts)) if numbers is None else numbers
        sample = _sample_in_sheet(marks_in(sheets[0], lookup), results, numbers)
    else:
        cells = judged_cells(checked, results.theme_names[:-1], X, len(results.texts))
        sample = CheckedSample.of_themes(cells)
    _check_later_texts_are_sampled(sample.themes, results)
    if (count := np.sum(~np.isnan(sample.themes), axis=0).max(initial=0)) < LEAST_CHECKED:
        raise ValueError(
            f"Only {count} texts are checked. It takes {LEAST_CHECKED} to correct a share."
        )
    return sample


def checks_edit(codebook: Codebook, sample: CheckedSample, rows: np.ndarray, n_texts: int) -> Edit:
    """Record a sample. ``rows`` has its texts' positions among a project's ``n_texts``."""
    drawn_from, ids = n_texts if len(rows) == n_texts else 0, codebook.listed
    checks = []
    for i in np.flatnonzero(~np.isnan(sample.themes).all(axis=1)):
        said = np.argwhere(sample.opinions[:, i].T == 1)
        opinions = tuple((ids[theme], OPINIONS[opinion]) for theme, opinion in said)
        about = {"row": int(rows[i]), "drawn_from": drawn_from, "opinions": opinions}
        checks.append(judgement_of("check", ids, sample.themes[i], **about))
    latest = {one.row: one for one in codebook.judgements if one.kind == "check"}
    return AddJudgements(tuple(check for check in checks if check != latest.get(check.row)))


def _check_later_texts_are_sampled(cells: np.ndarray, results: MapResults) -> None:
    """Refuse a sample that was drawn before a map took more texts in."""
    if not results.are_the_maps_own:
        return
    is_first = results.has_answer & ~results.is_later[results.main_units]
    is_sampled = results.has_answer & ~np.isnan(cells).all(axis=1)
    if is_sampled.any() and is_first[is_sampled].all():
        check_drawn_from_all(is_sampled.sum(), is_first.sum(), results.has_answer.sum())


def _sample_in_sheet(marks: Marks, results: MapResults, numbers: np.ndarray) -> CheckedSample:
    """Put each row of a sheet in the place of its text."""
    sheet, rows = marks.sheet, _row_numbers(marks.sheet)
    positions = _positions(sheet, results.texts, rows, numbers)
    if rows is not None:
        written = numbers[results.has_answer]
        n_sampled = int(results.has_answer[positions[positions >= 0]].sum())
        n_reached = max(int(np.sum(written <= rows.max())), n_sampled)
        check_drawn_from_all(n_sampled, n_reached, len(written))
    # A text with no theme has an empty cell of names, as one that was not read has.
    typed = np.where(marks.cells == 1, 1, np.nan) if marks.is_by_names else marks.cells
    titles = [results.theme_names[theme] for theme in marks.themes]
    settled = with_blanks_settled(typed.T, titles, rows, sheet.texts).T
    said = np.where(marks.opinions.any(axis=0), marks.opinions, np.nan)
    tables = np.full((1 + len(OPINIONS), len(results.texts), len(results.themes)), np.nan, "f4")
    places = np.ix_(np.arange(len(tables)), positions[positions >= 0], np.array(marks.themes))
    tables[places] = np.r_[settled[None], said][:, positions >= 0]
    return CheckedSample(tables[0], tables[1:])


def _row_numbers(sheet: CodedSheet) -> np.ndarray | None:
    """Return the sheet's column "row", unless it is gone or holds something else."""
    cells = sheet.column("row")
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


def with_blanks_settled(
    marks: np.ndarray, titles: list[str], numbers: np.ndarray | None, texts: list[str]
) -> np.ndarray:
    """Put a no into each blank cell that was read. ``numbers`` is the sheet's column "row"."""
    order = _order_of_reading(marks, numbers, texts)
    is_filled = ~np.isnan(marks[:, order])
    is_read = _is_read(is_filled.any(axis=0), ends_at_last_mark=True)
    settled = marks.copy()
    for title, own, filled in zip(titles, settled, is_filled, strict=True):
        if not filled.any():  # Nobody has coded this theme.
            continue
        read = order[is_read][_is_read(filled[is_read], ends_at_last_mark=False)]
        if not (n_noes := np.count_nonzero(own == 0)):
            own[read] = np.nan_to_num(own[read])
        elif np.isnan(own[read]).sum() > n_noes:
            raise ValueError(
                f"The checked column {title!r} has some noes, and more empty cells. Write no in "
                "every cell that is no, or in none."
            )
    return settled


def check_drawn_from_all(n_sampled: int, n_reached: int, n_texts: int) -> None:
    """Refuse a sample that lies within the first ``n_reached`` texts, if that is no chance."""
    if hypergeom.pmf(n_sampled, n_texts, n_reached, n_sampled) < _BY_CHANCE:
        raise ValueError(
            f"The checked texts were drawn from about {n_reached:,} texts, so they are no random "
            f"sample of the {n_texts:,} that there are now. Draw a sample again. The marks that "
            "you have made still hold for the texts that are in both."
        )


def _order_of_reading(
    marks: np.ndarray, numbers: np.ndarray | None, texts: list[str]
) -> np.ndarray:
    """Return the sheet's rows in the order in which they were drawn, if that can be known."""
    rows, is_marked = np.arange(len(texts)), ~np.isnan(marks).all(axis=0)
    drawn = rows if numbers is None else np.argsort(sample_keys(numbers), kind="stable")
    is_by_theme = any(np.count_nonzero(np.diff(np.isnan(own))) == 1 for own in marks)
    if np.array_equal(drawn, rows) and numbers is not None:
        return rows
    if is_by_theme and numbers is not None:
        return drawn
    # Texts that are alike sort together, so a few with no theme may end a sheet that is whole.
    is_read = _is_read(is_marked, ends_at_last_mark=False)
    n_last = len(rows) - np.flatnonzero(is_read).max(initial=-1) - 1
    stops_early = n_last > _LEAST_UNREAD * len(rows)
    is_sorted = _is_sorted([text.casefold() for text in texts], numbers)
    if stops_early and is_sorted:
        raise ValueError(
            "The checked texts were sorted, and then only the first were coded, so those are no "
            "random sample. Code the rest too. If you have, sort the sheet by its column 'row'."
        )
    return rows if stops_early else drawn


def _is_sorted(texts: list[str], numbers: np.ndarray | None) -> bool:
    """Tell whether a sheet is by its rows' numbers or by their texts, up or down."""
    columns = [texts] if numbers is None else [texts, numbers.tolist()]
    rises = (np.mean([a <= b for a, b in pairwise(own)]) for own in columns)
    return any(abs(share - 0.5) > 0.4 for share in rises)  # A spreadsheet has its own alphabet.


def _is_read(is_marked: np.ndarray, ends_at_last_mark: bool) -> np.ndarray:
    """Take each run of blanks for unread if it is far too long for the marks around it."""
    marked, is_read = np.flatnonzero(is_marked), np.ones(len(is_marked), bool)
    edges = np.r_[-1, marked, len(is_marked)]
    gaps, n_rows = np.diff(edges) - 1, len(is_marked)
    for i in np.argsort(-gaps, kind="stable"):
        # The chance that all the marks miss a run of this length, wherever it lies.
        if len(gaps) * hypergeom.pmf(0, n_rows, gaps[i], len(marked)) >= _BY_CHANCE:
            break
        is_read[edges[i] + 1 : edges[i + 1]], n_rows = False, n_rows - gaps[i]
    if ends_at_last_mark:
        is_read[edges[-2] + 1 :] = False
    return is_read
