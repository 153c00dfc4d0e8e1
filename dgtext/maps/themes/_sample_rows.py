"""Which rows of a sample's sheet a person has read. docs/findings.md has the rules.

A blank cell is a no only in a row that was read, and a sheet may have been sorted since it was
drawn. Marks are a table of themes by rows, with 1, 0 or NaN.
"""

from itertools import pairwise

import numpy as np
from scipy.stats import hypergeom

from dgtext.findings._shares import sample_keys

_BY_CHANCE = 1e-3
_LEAST_UNREAD = 0.15  # The share of a sheet's rows that shows that its coder has stopped.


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
