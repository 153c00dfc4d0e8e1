"""Which of a file's columns look like its texts, its score and its date. The user confirms them."""

import re
from collections.abc import Mapping

import numpy as np

from dgtext.io.reading._cells import plain
from dgtext.io.values._reading import with_years_as_dates
from dgtext.io.values._typed_columns import (
    CATEGORIES,
    DATES,
    IDS,
    NUMBERS,
    YES_NO,
    TypedColumn,
    typed_column,
)
from dgtext.workbench._job import noticing

_LOOKED_AT = 500
_LEAST_WORDS = 3  # On average, in a column of texts beside the wordiest.
_LEAST_DISTINCT = 0.1  # Of its filled cells. A column with fewer has set answers.
_MOST_LEVELS, _HIGHEST_RATING = 101, 10
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|[^\W\d_]\S*")  # Some scripts have no spaces.
_CODE = re.compile(r"[!-~]*[\d@_][!-~]*")  # Such as an id or an address.
_NAME_OF_SCORE = re.compile(r"overall|stars?\b|rating|score|nps|satisf|recommend", re.I)
_RATED_QUESTION = re.compile(r"\?|\d\s*(?:to|[-–])\s*\d|^how\b|\brate\b", re.I)


def proposed_roles(columns: Mapping[str, list[str]]) -> dict[str, str]:
    """Return "texts", "score" or "date" for some of the columns. Several may hold texts."""
    heads = {name: _some(cells) for name, cells in columns.items()}
    with noticing([]):
        typed = {name: typed_column(name, cells) for name, cells in heads.items()}
    worded = [
        name
        for name, column in typed.items()
        if column.kind in (CATEGORIES, IDS) and not column.doubt and has_words(heads[name])
    ]
    worded.sort(key=lambda name: -sum(len(_WORD.findall(cell)) for cell in {*heads[name]}))
    texts = [name for i, name in enumerate(worded) if _is_open(heads[name], is_wordiest=not i)]
    texts = texts or worded * (len(columns) == 1)
    scores = sorted(
        filter(_is_like_a_score, typed.values()), key=_is_named_as_a_score, reverse=True
    )
    dates = [column for column in typed.values() if column.kind == DATES or column.doubt]
    years = (
        with_years_as_dates(typed[name], heads[name]) for name in heads if plain(name) == "year"
    )
    dates += [column for column in years if column.kind == DATES]
    roles = {own[0].name: role for role, own in (("score", scores), ("date", dates)) if own}
    return roles | dict.fromkeys(texts, "texts")


def has_words(cells: list[str]) -> bool:
    """Tell whether a column holds more than numbers, ids and addresses."""
    filled = [cell.strip() for cell in _some(cells)]
    return 2 * sum(bool(_WORD.search(cell)) and not _CODE.fullmatch(cell) for cell in filled) > len(
        filled
    )


def _some(cells: list[str]) -> list[str]:
    filled = [*filter(str.strip, cells)]
    return filled[:: 1 + len(filled) // _LOOKED_AT]


def _is_open(cells: list[str], is_wordiest: bool) -> bool:
    """Tell whether people wrote these cells themselves."""
    lengths = [len(_WORD.findall(cell)) for cell in {*cells}]
    is_varied = len(lengths) >= _LEAST_DISTINCT * len(cells)
    if is_wordiest:
        return max(lengths) >= _LEAST_WORDS
    return is_varied and bool(np.mean(lengths) >= _LEAST_WORDS)


def _is_like_a_score(column: TypedColumn) -> bool:
    """A fraction of 1 is a machine's measure, such as that of a captcha, whatever its name."""
    levels = np.unique(column.values[~np.isnan(column.values)])
    if column.kind not in (NUMBERS, YES_NO) or not 1 < len(levels) <= _MOST_LEVELS:
        return False
    are_whole = bool((levels == levels.round()).all())
    are_ratings = are_whole and len(levels) > 2 and np.abs(levels).max() <= _HIGHEST_RATING
    is_asked = are_ratings and _RATED_QUESTION.search(column.name)
    is_named = _is_named_as_a_score(column) and (are_whole or levels[-1] > 1)
    return bool(column.levels or is_asked or is_named)


def _is_named_as_a_score(column: TypedColumn) -> bool:
    return bool(_NAME_OF_SCORE.search(column.name.replace("_", " ")))
