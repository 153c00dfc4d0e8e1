"""The main things that are said within a theme, such as "no seats" and "dirty tables".

A point is a word, or two words that stand near each other in any order and any inflection. So its
count can be checked by reading: it is of the texts whose passage has those words.
"""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from dgtext.coding._seeds import REQUEST
from dgtext.coding._word_forms import roots_of
from dgtext.findings._results import MapResults
from dgtext.text._cleaning import Cleaning
from dgtext.text._corpus import Corpus
from dgtext.text._words import UNSPACED, find_words, normalize
from dgtext.text.languages._word_lists import GREETINGS, VAGUE, is_negation

_NOTHING, _NEGATION = -1, -2  # As the terms of words.
_REACH = 3  # Words. Two terms that are farther apart make no pair.
_LEAST_FOR_REQUEST = 5  # Requests are the least sure opinion.
_LEAST_TEXTS, _LEAST_SHARE, _MOST_POINTS, _CANDIDATES = 3, 0.02, 3, 25
_MOST_OVERLAP = 0.3  # Of a point's passages with those of the points before it.
_LONE_WEIGHT = 0.4  # Two words say more than one.
_LEAST_LEANING, _LEAST_IF_LONE, _LEANING_POWER = 0.38, 0.46, 3
_UNSEEN = 3  # A phrase's leaning counts so many more passages, which lean nowhere.
_RIVALRY = 0.7  # A phrase is a theme's if that has this share of the leading theme's count.
_LOOKED_AT = 100  # Passages in which a point's usual wording is sought.


class Point(NamedTuple):
    """One thing that several texts say."""

    wording: str
    size: int  # Texts.
    passages: np.ndarray


class _Terms(NamedTuple):
    """The words of some passages that say something. A negated word is a term of its own."""

    terms: np.ndarray
    passages: np.ndarray
    starts: np.ndarray  # Among all the tokens. A negated term begins with its negation.
    ends: np.ndarray

    @classmethod
    def of(cls, words: Corpus, term_of_word: np.ndarray, n_terms: int) -> Self:
        at = np.flatnonzero(term_of_word[words.tokens] != _NOTHING)
        found = cls(term_of_word[words.tokens[at]], words.text_numbers()[at], at, at + 1)
        negations = found.near(1)
        negations = negations[found.terms[negations] == _NEGATION]
        is_term = found.terms >= 0
        found.terms[negations + 1] += n_terms
        found.starts[negations + 1] = at[negations]
        return cls(*(values[is_term] for values in found))

    def near(self, step: int, reach: int = _REACH) -> np.ndarray:
        """Return the positions of the terms that have the one ``step`` further on within reach."""
        is_near = self.starts[step:] - self.ends[:-step] < reach
        return np.flatnonzero(is_near & (self.passages[step:] == self.passages[:-step]))

    def phrases(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the positions of the first and the last term of each phrase."""
        is_whole = np.ones(len(self.terms), bool)  # "No hot" is only a part of "no hot food".
        is_whole[self.near(1, reach=1)] = False
        alone = np.flatnonzero(is_whole | (self.ends - self.starts == 1))
        firsts = np.r_[self.near(1), self.near(2)]
        lasts = np.r_[self.near(1) + 1, self.near(2) + 2]
        differ = self.terms[firsts] != self.terms[lasts]
        return np.r_[alone, firsts[differ]], np.r_[alone, lasts[differ]]


class PhraseIndex(NamedTuple):
    """The terms of a map's passages, alone and in pairs. They do not depend on its themes."""

    words: Corpus
    presence: sp.csr_array  # Passages by phrases. An entry is 1 more than a row of ``spans``.
    spans: np.ndarray  # The first token of each use of a phrase, and the one after its last.
    lone_words: np.ndarray  # For each phrase of one word, its root. Any other has "".

    @classmethod
    def of(cls, results: MapResults) -> Self:
        """Find the phrases that recur."""
        words = Cleaning().corpus(results.passages.wordings, "The report")
        roots, term_of_word = _terms_of(words.words, results)
        terms = _Terms.of(words, term_of_word, len(roots))
        firsts, lasts = terms.phrases()
        low, high = np.sort([terms.terms[firsts], terms.terms[lasts]], axis=0)
        _, examples, phrases, counts = np.unique(low * 2 * len(roots) + high, True, True, True)
        _, uses = np.unique(terms.passages[firsts] * len(counts) + phrases, return_index=True)
        places, shape = (terms.passages[firsts[uses]], phrases[uses]), (words.n_texts, len(counts))
        presence = sp.csr_array((np.arange(len(uses)) + 1, places), shape)
        spans = np.column_stack([terms.starts[firsts[uses]], terms.ends[lasts[uses]]])
        recurring = examples[counts >= _LEAST_TEXTS]
        lone = np.where(low == high, low, len(roots))[recurring].clip(max=len(roots))
        lone_words = np.array([*roots, ""], object)[lone]
        return cls(words, presence[:, counts >= _LEAST_TEXTS], spans, lone_words)

    def counts(self, passages: np.ndarray) -> np.ndarray:
        """Count, for each phrase, how many of some passages have it."""
        return np.bincount(self.presence[passages].indices, minlength=len(self.lone_words))

    def wording(self, uses: np.ndarray) -> str:
        """Return the commonest words of some entries of ``presence``. Short ones are favoured."""
        tokens = (self.words.tokens[start:end] for start, end in self.spans[uses[:_LOOKED_AT] - 1])
        spans = Counter(tuple(self.words.words[token] for token in span) for span in tokens)
        return " ".join(max(sorted(spans), key=lambda span: spans[span] / len(span)))


def _terms_of(words: list[str], results: MapResults) -> tuple[list[str], np.ndarray]:
    """Return the roots in their order, and each word's term: its root's position, or a code."""
    empty = results.left_out.stop_words | VAGUE | GREETINGS
    roots = {
        word: _root(word, results)
        for word in words
        if word not in empty and word.isalpha() and len(word) > 1 and not UNSPACED.match(word)
    }
    numbers = {root: i for i, root in enumerate(sorted({*roots.values()}))}
    terms = (
        _NEGATION if is_negation(word) else numbers.get(roots.get(word, ""), _NOTHING)
        for word in words
    )
    return [*numbers], np.fromiter(terms, int, len(words))


def _root(word: str, results: MapResults) -> str:
    return min(sorted(roots_of(word, results.passages.reader.languages)), key=len)


def main_points(results: MapResults, phrases: PhraseIndex, opinion: int) -> list[list[Point]]:
    """Return each theme's points: the commonest phrases that bear an opinion, and belong to it."""
    mentions = results.coding.with_opinion(opinion)
    passages = [mentions.passages[mentions.themes == i] for i in range(len(results.themes))]
    has_opinion = results.coding.opinions == opinion
    totals = phrases.counts(np.flatnonzero(has_opinion))
    weights = _weights(phrases, totals, has_opinion.mean(), opinion)
    counts = [*map(phrases.counts, passages)]
    leading = np.max([totals * 0, *counts], axis=0)
    points, least = [], _LEAST_FOR_REQUEST if opinion == REQUEST else _LEAST_TEXTS
    for name, own, count in zip(results.theme_names, passages, counts, strict=False):
        is_apt = count >= np.maximum(_RIVALRY * leading, max(least, _LEAST_SHARE * len(own)))
        for word in find_words(normalize(name)):
            is_apt[is_apt] = phrases.lone_words[is_apt] != _root(word, results)
        merits = is_apt * weights * count * np.sqrt(count / totals.clip(1))
        best = np.argsort(-merits, kind="stable")[: min(_CANDIDATES, np.count_nonzero(merits))]
        points.append(_distinct_points(phrases, best, own, results.passages.rows))
    return points


def _weights(phrases: PhraseIndex, totals: np.ndarray, usual: float, opinion: int) -> np.ndarray:
    """Weigh each phrase by how far its passages lean to an opinion, which ``totals`` counts."""
    n_passages = np.bincount(phrases.presence.indices, minlength=len(totals))
    shares = (totals + _UNSEEN * usual) / (n_passages + _UNSEEN)
    leanings = (shares - usual).clip(0) / np.sqrt((shares * (1 - usual)).clip(1e-9))
    is_lone = phrases.lone_words != ""
    if usual > 0.5:  # Where nearly all complain, no phrase can lean far.
        leanings = np.maximum(leanings, shares - _LEAST_LEANING)
    is_enough = leanings >= np.where(is_lone, _LEAST_IF_LONE, _LEAST_LEANING)
    lone_weight = 0 if opinion == REQUEST else _LONE_WEIGHT  # "Hope" does not say for what.
    return is_enough * leanings**_LEANING_POWER * np.where(is_lone, lone_weight, 1)


def _distinct_points(
    phrases: PhraseIndex, candidates: np.ndarray, own: np.ndarray, rows: np.ndarray
) -> list[Point]:
    """Take the first phrases that do not repeat each other in a theme's ``own`` passages."""
    holders = phrases.presence[own][:, candidates].tocsc()
    points, is_taken = list[Point](), np.zeros(len(own), bool)
    for start, end in pairwise(holders.indptr):
        at = holders.indices[start:end]
        size = len(np.unique(rows[own[at]]))
        if size >= _LEAST_TEXTS and is_taken[at].mean() <= _MOST_OVERLAP:
            points.append(Point(phrases.wording(holders.data[start:end]), size, own[at]))
            is_taken[at] = True
        if len(points) == _MOST_POINTS:
            break
    return sorted(points, key=lambda point: -point.size)
