"""How far a theme of several words reaches: "card arrival" is not all that is said of a card.

A passage's score for a term is spread along the graph of the corpus's nearest neighbours, so that a
group of like passages stands or falls together. The theme takes only the passages whose score comes
near to that of its best. A term of one word is broad, and is not narrowed. Neither is one that
names a single thing and an aspect of it, as "food quality" does, unless a tight group of passages
says just that.
"""

from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp
from sklearn.preprocessing import normalize

from dgtext.geometry._point_sets import unit_rows
from dgtext.passages._passages import in_6_bits
from dgtext.passages._table import PassageTable, inner_products

ASPECTS = (
    "quality attitude value ease speed service support experience comfort cleanliness helpfulness "
    "friendliness reliability performance access availability choice satisfaction convenience "
    "comparison size state level time issue problem use good poor customer"
)
_MOST_ANCHORS, _NEIGHBOURS, _BEST = 3000, 12, 10
_ANCHORS_FOR_EACH = 25  # A small corpus has fewer neighbours and best ones: one for so many.
_MATCH_WEIGHT, _POWER = 0.3, 3  # The power lets the best passages outweigh the many middling ones.
_OWN_WEIGHT, _STEPS = 0.15, 12
# The score that a passage needs, by that of the best. A term that nobody speaks of still needs one.
_BEST_SCORES, _NEEDED_SCORES = (0.59, 1.3), (0.45, 1.1)
# If no passage comes near to all of a term's words, the corpus may speak of only a part of it.
_WHOLE_MATCHES, _NEEDED_IF_UNSAID = (0.2, 0.3), (0.6, 0.45)
_TIGHT_SCORES = 0.63, 0.91  # Between these, the best passages come to be a tight group.
_ALL_WORDS_WEIGHT = 0.1
_BLOCK = 2000


class TermScores(NamedTuple):
    """Each part is a table of passages by terms."""

    cosines: np.ndarray
    match: np.ndarray  # How nearly the passage holds the term's words, on average.
    worst_match: np.ndarray

    @property
    def powers(self) -> np.ndarray:
        """The scores that are spread along the graph."""
        return (self.cosines + _MATCH_WEIGHT * self.match).clip(0) ** _POWER


class Narrowing(NamedTuple):
    """A sample of the corpus, the *anchors*, with their spread scores for each term."""

    anchors: np.ndarray  # Their centred vectors, rounded.
    scores: np.ndarray
    needed: np.ndarray  # The score that each term asks for.

    @classmethod
    def of(cls, vectors: np.ndarray, scores: TermScores, has_one_thing: np.ndarray) -> Self:
        """Spread the ``scores`` of the anchors, which have these centred ``vectors``."""
        anchors, own = in_6_bits(vectors), scores.powers
        found = _nearest(vectors, anchors)
        rows = np.arange(len(found)).repeat(found.shape[1])
        links = sp.csr_array(
            (rows != found.ravel(), (rows, found.ravel())), (len(found),) * 2, "f4"
        )
        walk, spread = normalize(links + links.T, "l1"), own
        for _ in range(_STEPS):
            spread = _OWN_WEIGHT * own + (1 - _OWN_WEIGHT) * (walk @ spread)
        fitted = cls(anchors, spread.astype(np.float32), np.empty(0))
        n_best = min(_BEST, 1 + len(anchors) // _ANCHORS_FOR_EACH)
        best = np.sort(fitted._spread(own, found), axis=0)[-n_best:].mean(axis=0) ** (1 / _POWER)
        narrowness = np.where(has_one_thing, np.interp(best, _TIGHT_SCORES, (0, 1)), 1)
        needed = np.interp(best, _BEST_SCORES, _NEEDED_SCORES)
        whole_match = np.sort(scores.worst_match, axis=0)[-n_best:].mean(axis=0)
        needed = np.maximum(needed, np.interp(whole_match, _WHOLE_MATCHES, _NEEDED_IF_UNSAID))
        return fitted._replace(needed=narrowness * needed)

    def margins(self, vectors: np.ndarray, scores: TermScores) -> np.ndarray:
        """Tell how far some passages are within each term's reach. Outside, it is negative."""
        found = _nearest(vectors, self.anchors)
        spread = self._spread(scores.powers, found) ** (1 / _POWER)
        return spread - self.needed + _ALL_WORDS_WEIGHT * scores.worst_match

    def _spread(self, own: np.ndarray, found: np.ndarray) -> np.ndarray:
        of_neighbours = sum(self.scores[column] for column in found.T) / found.shape[1]
        return _OWN_WEIGHT * own + (1 - _OWN_WEIGHT) * of_neighbours


def anchor_passages(table: PassageTable) -> np.ndarray:
    """Choose distinct passages at random, in a way that their order does not change."""
    _, firsts = np.unique(table.passage_digests, return_index=True)
    return firsts[table.has_words[firsts]][:_MOST_ANCHORS]


def _nearest(vectors: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """List the positions of each vector's nearest anchors, in the anchors' own order."""
    count = 1 + min(_NEIGHBOURS, len(anchors) // _ANCHORS_FOR_EACH)  # An anchor finds itself too.
    found, directions = np.empty((len(vectors), count), int), unit_rows(anchors.astype(np.float32))
    for start in range(0, len(vectors), _BLOCK):
        cosines = inner_products(vectors[start : start + _BLOCK], directions)
        found[start : start + _BLOCK] = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
    return np.sort(found)
