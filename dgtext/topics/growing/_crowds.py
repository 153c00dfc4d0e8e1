"""Groups of new vectors with hardly an old one among them, and whether each is on a new subject.

Distance from the old topics does not find a new subject, as some old texts always lie farther out.
Crowding does: a text on a new subject has other new texts for its neighbours. But texts also crowd
because they share a style or a person's name. So a new subject must have a word, or a pair of
words, that the earlier texts have hardly used.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components
from scipy.stats import hypergeom

from dgtext.geometry._point_sets import unit_rows
from dgtext.geometry._projection import Projection
from dgtext.geometry.neighbours._exact import nearest_rows
from dgtext.geometry.neighbours._search import NeighbourGraph
from dgtext.passages.preparing._boilerplate import word_marks
from dgtext.text._words import normalize

_SCALES = np.array([8, 12, 18, 27, 40, 60, 100])  # Numbers of neighbours.
_NEW_SHARE = 0.7
_ALARM = 0.03  # The chance that a batch like the old texts has a crowd.
_LINKS, _LEAST_SIZE = 15, 8
_STEPS = 3
_SMOOTHING, _NEIGHBOUR = 7, 0.7  # So many neighbours are added to a row, each with this weight.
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


def new_crowds(
    old: np.ndarray, new: np.ndarray, n_jobs: int | None, texts: np.ndarray | None = None
) -> np.ndarray:
    """Number the crowds among the rows ``new``, largest first. Any other row gets -1.

    ``texts`` numbers the text of each old row and then of each new one, if some share a text.
    """
    scales = _SCALES[len(old) + len(new) > _SCALES]
    if not len(scales) or len(new) < _LEAST_SIZE:
        return np.full(len(new), -1)
    rows = _drawn_together(np.vstack([old, new]), n_jobs)
    old, new = rows[: len(old)], rows[len(old) :]
    found = _other_rows(new, rows, len(old), scales[-1])
    if texts is not None:
        found = _one_for_each_text(found, texts, texts[len(old) :])
    found -= len(old)  # An old row is now below 0.
    reach = _crowded_reach(found, scales, len(rows))
    cores = _connected(found, reach)
    crowds = np.full(len(new), -1)
    for core in range(cores.max() + 1):
        members = _grown(np.flatnonzero(cores == core), found, reach, old, new)
        earlier = crowds[members]
        if np.mean(earlier >= 0) > 0.5:  # It is another part of the same crowd.
            crowds[members[earlier < 0]] = np.bincount(earlier[earlier >= 0]).argmax()
        else:
            crowds[members[earlier < 0]] = core
    return _by_size(crowds)


def _drawn_together(rows: np.ndarray, n_jobs: int | None) -> np.ndarray:
    """Add its nearest rows to each, about their centre. Which rows are new plays no part."""
    graph = NeighbourGraph.of(Projection.of(rows)(rows), "cosine", _SMOOTHING, 0, n_jobs)
    distinct = graph.neighbours.rows
    sums = distinct + _NEIGHBOUR * sum(distinct[column] for column in graph.found.T)
    return unit_rows(sums)[graph.neighbours.owner]


def _other_rows(new: np.ndarray, rows: np.ndarray, n_old: int, count: int) -> np.ndarray:
    """Return the ``count`` nearest rows to each new one, but for itself."""
    found, _ = nearest_rows(new, rows, count + 1)
    is_other = found != np.arange(n_old, len(rows))[:, None]
    is_other[is_other.all(axis=1), -1] = False
    return found[is_other].reshape(len(new), count)


def _one_for_each_text(found: np.ndarray, texts: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Keep the nearest row of each other text, and fill up with -1.

    The units of a text are all new or all old, so together they are one witness.
    """
    near = np.column_stack([own, texts[found]])
    by_text = np.argsort(near, axis=1, kind="stable")
    is_repeat = np.zeros(near.shape, bool)
    follows_its_like = np.diff(np.take_along_axis(near, by_text, axis=1), axis=1) == 0
    np.put_along_axis(is_repeat, by_text[:, 1:], follows_its_like, axis=1)
    repeats_last = np.argsort(is_repeat[:, 1:], axis=1, kind="stable")
    return np.take_along_axis(np.where(is_repeat[:, 1:], -1, found), repeats_last, axis=1)


def _crowded_reach(found: np.ndarray, scales: np.ndarray, n_rows: int) -> np.ndarray:
    """Return, for each new row, the number of neighbours of which the most surely too many are new.

    It is 0 if chance explains them all, after Bonferroni's correction.
    """
    n_new = (found >= 0).cumsum(axis=1)[:, scales - 1]
    counts = np.arange(scales[-1] + 1)[:, None]
    tails = hypergeom.sf(counts - 1, n_rows - 1, len(found) - 1, scales)
    chances = np.where(n_new >= _NEW_SHARE * scales, tails[n_new, np.arange(len(scales))], 1)
    # Neighbouring rows and scales share most of their neighbours, so a test a row is enough.
    return np.where(chances.min(axis=1) < _ALARM / len(found), scales[chances.argmin(axis=1)], 0)


def _connected(found: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Group the crowded rows that are near each other, largest group first."""
    near, is_crowded = found[:, :_LINKS], reach > 0
    rows, columns = np.nonzero(is_crowded[:, None] & (near >= 0) & is_crowded[near.clip(0)])
    graph = sp.coo_array((np.ones(len(rows)), (rows, near[rows, columns])), (len(found),) * 2)
    return _by_size(np.where(is_crowded, connected_components(graph, directed=False)[1], -1), 1)


def _grown(
    core: np.ndarray, found: np.ndarray, reach: np.ndarray, old: np.ndarray, new: np.ndarray
) -> np.ndarray:
    """Widen a crowd's core to the ball about its centre in which new rows most outnumber old."""
    members = np.union1d(core, found[core[0], : reach[core[0]]].clip(-1))
    members = members[members >= 0]
    usual_share = len(new) / (len(old) + len(new))
    for _ in range(_STEPS):
        centre = unit_rows(new[members].sum(axis=0, keepdims=True))[0]
        order = np.argsort(-np.r_[old @ centre, new @ centre], kind="stable")
        surplus = ((order >= len(old)) - (1 + usual_share) / 2).cumsum()
        ball = order[: surplus.argmax() + 1]
        members = np.union1d(core, ball[ball >= len(old)] - len(old))
    return members


def _by_size(labels: np.ndarray, least: int = _LEAST_SIZE) -> np.ndarray:
    """Number the groups that are large enough from 0, largest first. -1 stays."""
    sizes = np.bincount(labels + 1, minlength=1)[1:]
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.r_[np.where(sizes >= least, ranks, -1), -1][labels]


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
