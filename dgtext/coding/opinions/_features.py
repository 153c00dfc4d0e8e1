"""What a passage's opinion is read from, and a linear model of that.

A sentence model puts "not crowded" beside "crowded", and no linear model of its vector can undo
that. So the feeling of each reversed word is a feature of its own. The rules are for English.
"""

import re
import string
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from dgtext.passages._digests import Lookup
from dgtext.passages._table import Bags, PassageTable, inner_products, word_leanings
from dgtext.text.languages._feelings import WAYS_TO_ASK, vader
from dgtext.text.languages._word_lists import is_negation

_OPENING = 1000  # Characters. VADER takes quadratic time.
_NEGATED_WORDS = 3
_FILLERS = (
    "a an the any at all very too that so as really particularly overly much bit little lot far "
    "more be been had have get got feel felt seem ever even once single major real big"
)
_GAP = rf"(?:(?:{'|'.join(_FILLERS.split())}) ){{0,4}}"
_COULD_BE = r"(?:be|have been|ask for|have asked for)"
_NOT = "(?:not|no|never|without|nothing to|nothing|hardly|zero|lack of)"
_NEVER_ENOUGH = (
    r"c(?:an|ould)(?:'t|n't| ?not) (?=(?:thank|praise|recommend|do|speak)\b[^.,]{0,40} enough)"
)
_REVERSAL = re.compile(
    rf"\b(?:could(?:n't|nt| not) {_COULD_BE} {_GAP}|{_NEVER_ENOUGH})(?P<unsurpassed>\w+)"
    rf"|(?:n't|\b{_NOT}) {_GAP}(?P<negated>\w+)"
    rf"|\b(?:could {_COULD_BE}|used to be) {_GAP}(?P<missed>\w+)"
    r"|\b(?P<outdone>\w+) than (?:this|here|yours)\b"
)
# Between these lies the direction in which a word's vector tells its feeling.
_LIKED = (
    "good clean quiet friendly fast easy spacious comfortable helpful reliable fresh cheap safe"
)
_DISLIKED = (
    "bad dirty noisy rude slow difficult crowded cramped useless broken stale expensive busy "
    "problems delays queues complaints"
)
_FAINT = 0.3  # A word with less feeling than that has none.
_STRONG_VALENCE = 1.5  # In VADER's lexicon, which goes from -4 to 4.


class Scales(NamedTuple):
    """How much a model may lean on each kind of feature."""

    vector: float
    terms: float
    tone: float = 0.0
    asking: float = 0.0
    reversals: float = 0.0


class Described(NamedTuple):
    """The features of a table's passages."""

    vectors: np.ndarray
    terms: Bags  # Words, and pairs of words.
    tone: np.ndarray  # From VADER's lexicon (Hutto and Gilbert 2014).
    asking: np.ndarray  # Which ways to ask it uses, and last whether it uses any.
    reversals: np.ndarray

    @classmethod
    def of(cls, table: PassageTable) -> Self:
        """Describe each passage."""
        openings, terms, tone, asking = table.derived(wording_features)
        reversals = _reversed_feelings(table, openings, vader().lexicon)
        return cls(table.vectors, terms, tone, asking, reversals)

    @property
    def dense(self) -> tuple[np.ndarray, ...]:
        """All the features but the terms."""
        return self.vectors, self.tone, self.asking, self.reversals

    def features(self, passages: np.ndarray, known_terms: np.ndarray, scales: Scales) -> Any:
        """Return a sparse row for each of some passages. The terms' columns come last."""
        dense = np.hstack([part[passages] for part in self.dense])
        dense *= self.dense_scales(scales)
        terms = self.terms.features(passages, known_terms)
        return sp.hstack([_stored_whole(dense), sp.csr_array(terms * scales.terms)], "csr")

    def dense_scales(self, scales: Scales) -> np.ndarray:
        """Return the scale of each column but the terms'."""
        of_parts = scales.vector, scales.tone, scales.asking, scales.reversals
        return np.array(of_parts, np.float32).repeat([part.shape[1] for part in self.dense])


class LinearModel(NamedTuple):
    """Weights for the features of passages. Each table has a column for each output."""

    dense: np.ndarray
    terms: Lookup
    intercepts: np.ndarray

    @classmethod
    def of(cls, fits: list[Any], like: Described, known_terms: np.ndarray, scales: Scales) -> Self:
        """Take the weights of scikit-learn's models that were fitted on ``Described.features``."""
        dense_scales = like.dense_scales(scales)[:, None]
        weights = np.vstack([fit.coef_ for fit in fits]).T.astype(np.float32)
        dense, terms = np.split(weights, [len(dense_scales)])
        intercepts = np.hstack([fit.intercept_ for fit in fits])
        return cls(dense * dense_scales, Lookup(known_terms, terms * scales.terms), intercepts)

    def outputs(self, described: Described) -> np.ndarray:
        """Return a row for each passage."""
        for_vectors, for_rest = np.split(self.dense, [described.vectors.shape[1]])
        from_vectors = inner_products(described.vectors, for_vectors.T)
        from_rest = inner_products(np.hstack(described.dense[1:]), for_rest.T)
        return from_vectors + from_rest + described.terms.weighed(self.terms) + self.intercepts


def _stored_whole(rows: np.ndarray) -> sp.csr_array:
    """Make a table sparse without a search for its few zeros, which takes ten times as long."""
    count, width = rows.shape
    columns = np.tile(np.arange(width, dtype=np.int32), count)
    starts = np.arange(count + 1, dtype=np.int32) * width
    return sp.csr_array((rows.ravel(), columns, starts), rows.shape)


def described_passages(table: PassageTable) -> Described:
    """Return the features of a table's passages, which the table keeps."""
    return table.derived(Described.of)


def wording_features(table: PassageTable) -> tuple[list[str], Bags, np.ndarray, np.ndarray]:
    """Return what needs no vector: each passage's opening, terms, tone and ways to ask."""
    openings, words = [passage[:_OPENING].lower() for passage in table.spelled], table.words.lists()
    tone = np.array([*map(_tone, openings, words)], np.float32).reshape(-1, 5)
    ways = [[bool(way.search(opening)) for way in WAYS_TO_ASK] for opening in openings]
    asking = np.array(ways, np.float32).reshape(-1, len(WAYS_TO_ASK))
    terms = Bags.of(map(_terms, table.spelled, words))
    return openings, terms, tone, np.c_[asking, asking.max(axis=1)]


def _terms(passage: str, words: list[str]) -> list[str]:
    """After a negation, a word is another term: "not crowded" has nothing of "crowded"."""
    words = words + ["?"] * passage.rstrip().endswith("?")
    terms, reach = [], 0
    for word in words:
        terms.append(f"not:{word}" if reach else word)
        if is_negation(word):
            reach = _NEGATED_WORDS
        elif reach:
            reach = 0 if word in ("and", "but") else reach - 1
    return terms + [f"{first} {second}" for first, second in pairwise(["^", *words])]


def _tone(passage: str, words: list[str]) -> list[float]:
    is_negated = any(map(is_negation, words))
    if passage.isascii() and not _has_rated_word(passage):  # VADER is slow to find nothing.
        return [0, 0, 0, 0, is_negated]
    found = vader().polarity_scores(passage)
    overall = found["compound"]
    return [overall, abs(overall), found["pos"], found["neg"], is_negated]


def _has_rated_word(passage: str) -> bool:
    lexicon, parts = vader().lexicon, passage.split()
    return any(part in lexicon or part.strip(string.punctuation) in lexicon for part in parts)


def _reversed_feelings(
    table: PassageTable, openings: list[str], valences: Mapping[str, float]
) -> np.ndarray:
    """Return a row for each passage. It has two columns for each kind of reversal.

    They tell how disliked, and how liked, the reversed words are. "Could be faster" wishes for
    something liked, even if the word alone has no feeling.
    """
    found = [(at, match) for at, text in enumerate(openings) for match in _REVERSAL.finditer(text)]
    passages = np.array([at for at, _ in found], int)
    kinds = np.array([match.lastindex for _, match in found], int) - 1
    words = [match[match.lastindex or 0] for _, match in found]
    feelings = _feelings(words, table, valences)
    is_comparison = np.array([_is_comparison(match) for _, match in found], bool)
    feelings[is_comparison & (feelings >= 0)] = 1
    columns = np.zeros((len(openings), _REVERSAL.groups, 2), np.float32)
    np.maximum.at(columns, (passages, kinds), np.c_[-feelings, feelings])
    return columns.reshape(len(openings), 2 * _REVERSAL.groups)


def _is_comparison(match: re.Match[str]) -> bool:
    return match.lastgroup != "negated" and match[match.lastindex or 0].endswith("er")


def _feelings(words: list[str], table: PassageTable, valences: Mapping[str, float]) -> np.ndarray:
    """Rate words from -1 to 1: by the lexicon if it has them, and else by their vectors."""
    by_vector = word_leanings(words, _LIKED, _DISLIKED, table)
    by_vector = (by_vector - by_vector.clip(-_FAINT, _FAINT)) / (1 - _FAINT)
    by_lexicon = np.array([valences.get(word, np.nan) for word in words]) / _STRONG_VALENCE
    return np.where(np.isnan(by_lexicon), by_vector, by_lexicon).clip(-1, 1)
