"""Whether a crowd of new units is on a new subject, or on one that the earlier texts cover.

Texts also crowd because they share a style or a person's name, or say an old thing in one way. A
new subject has a word, or a pair of words, that the earlier texts have hardly used.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext.passages.preparing._own_words import word_marks
from dgtext.text._words import normalize

_LEAST_TEXTS, _LEAST_SHARE = 6, 0.25  # Of a crowd, that must hold the word or the pair.
# It must be so many times as common in the batch as before, and in the crowd as in any old topic.
_LEAST_LIFT = 3
_PRIOR = 10  # Units without it that each old topic is given. A few strays cover nothing.
_EVERYWHERE = 0.4  # A word in this share of the earlier units tells nothing, even in a pair.
_MOST_WORDS = 200
_NOUNS_ARE_CAPITAL = 0.2  # As in German, if this share of the words within sentences is.
_WORD, _WITHIN_SENTENCE = re.compile(r"\w+"), re.compile(r"(?<=[\w,] )\w+")
_SELDOM = 0.1
_SAMPLE = 500


class GroupedUnits(NamedTuple):
    """Some units, each with its topic or its crowd. -1 is none."""

    contents: list[str]
    groups: np.ndarray


def are_new_subjects(
    old: GroupedUnits, new: GroupedUnits, rows: np.ndarray, stop_words: frozenset[str]
) -> np.ndarray:
    """Judge each crowd of the ``new`` units. ``rows`` has the position of each one's text."""
    n_old, names = len(old.contents), _names(old.contents, new.contents)
    words, marks = word_marks([*old.contents, *new.contents], stop_words)
    is_telling = marks[:n_old].sum(axis=0) < _EVERYWHERE * n_old
    is_telling[: len(words)] &= np.array([word not in names for word in words], bool)
    before, now = marks[:n_old, is_telling], marks[n_old:, is_telling]
    crowds = (np.flatnonzero(new.groups == crowd) for crowd in range(new.groups.max() + 1))
    return np.array(
        [_has_new_words(_by_text(now[at], rows[at]), now, before, old.groups) for at in crowds]
    )


def _has_new_words(
    crowd: sp.csr_array, now: sp.csr_array, before: sp.csr_array, topics: np.ndarray
) -> bool:
    """Each table marks the words of its rows, and each row ``before`` has one of the ``topics``."""
    size, counts = crowd.shape[0], crowd.sum(axis=0)
    least = max(_LEAST_TEXTS, _LEAST_SHARE * size)
    shared = np.argsort(-counts, kind="stable")[: min(np.sum(counts >= least), _MOST_WORDS)]
    crowd, now, before = (table[:, shared] for table in (crowd, now, before))
    in_crowd = _pair_counts(crowd)
    has_grown = _rates(now) >= _LEAST_LIFT * _rates(before)
    has_grown &= has_grown.T
    is_new = (in_crowd >= least) & (_pair_counts(before) < size) & has_grown
    for topic in np.unique(topics):
        within = before[np.flatnonzero(topics == topic)]
        is_new &= in_crowd / size >= _LEAST_LIFT * _pair_counts(within) / (within.shape[0] + _PRIOR)
    return bool(is_new.any())


def _rates(marks: sp.csr_array) -> np.ndarray:
    """Return each word's share of the rows, and off the diagonal its share of another word's rows.

    So a pair does not grow just because its subject does.
    """
    counts = _pair_counts(marks)
    rates = (counts + 1) / (counts.diagonal() + 2)
    np.fill_diagonal(rates, counts.diagonal() / marks.shape[0])
    return rates


def _pair_counts(marks: sp.csr_array) -> np.ndarray:
    """Count the rows that have both of two words. A single word is a pair with itself."""
    return (marks.T @ marks).toarray()


def _by_text(marks: sp.csr_array, rows: np.ndarray) -> sp.csr_array:
    """Join the units of each text, so that one long text makes no subject."""
    texts = np.unique(rows, return_inverse=True)[1]
    return (sp.csr_array((np.ones(len(rows)), (texts, np.arange(len(rows))))) @ marks).sign()


def _names(old: list[str], new: list[str]) -> set[str]:
    """Return the words that the units seldom spell without a capital."""
    within = _WITHIN_SENTENCE.findall("\n".join(old[:: 1 + len(old) // _SAMPLE]))
    if sum(map(str.istitle, within)) > _NOUNS_ARE_CAPITAL * len(within):
        return set()
    spellings = Counter(word for unit in (*old, *new) for word in _WORD.findall(unit))
    return {
        normalize(word)
        for word, count in spellings.items()
        if word.istitle() and spellings[word.lower()] < _SELDOM * count
    }
