"""The passages of some texts: their one spelling, their words, and their vectors."""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import regex
import scipy.sparse as sp

from dgtext.passages._digests import Lookup, digests_of, places_among
from dgtext.text._cleaning import Cleaning
from dgtext.text._corpus import Corpus, span_numbers
from dgtext.text._words import mend, normalize

T = TypeVar("T")
SlowReading = Callable[[list[str], int | None], np.ndarray]
_BLOCK = 512  # Rows that are multiplied at one time. So many stay in the processor's cache.
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2011\u2013\u2014", "-")
    | {"\u2026": "...", "\u200b": ""}
)
_NEGATED = "do does did is are was were has have had could would should must need ca wo ai"
# Without its apostrophe, each of these is no other word. "Its" and "were" are.
_OTHERS = (
    "i'm i've you're you've you'll you'd they're they've they'll they'd we've that's there's "
    "what's he's she's would've could've should've"
)
_CONTRACTIONS = {
    word.replace("'", ""): word
    for word in (*(f"{verb}n't" for verb in _NEGATED.split()), *_OTHERS.split())
}
_BARE_CONTRACTION = regex.compile(rf"\b(?:{'|'.join(_CONTRACTIONS)})\b(?!')", regex.I)
_BARE_WORDS = frozenset(map(str.encode, _CONTRACTIONS))
_SMALL_LETTERS = b"".join(
    byte.lower() if byte.isalpha() else b" " for byte in (bytes([code]) for code in range(256))
)


class Bags(NamedTuple):
    """Which passage holds which term."""

    terms: list[str]
    digests: np.ndarray  # Of the terms.
    presence: sp.csr_array  # Passages by terms. A row's terms are in the passage's own order.

    @classmethod
    def of(cls, samples: Iterable[Sequence[str]]) -> Self:
        """Take a list of terms for each passage."""
        corpus = Corpus.of([*dict.fromkeys(terms)] for terms in samples)
        ones, shape = np.ones(len(corpus.tokens), np.float32), (corpus.n_texts, len(corpus.words))
        presence = sp.csr_array((ones, corpus.tokens, corpus.ends), shape)
        return cls(corpus.words, digests_of(corpus.words), presence)

    def held_by(self, passages: np.ndarray) -> np.ndarray:
        """Return the sorted digests of the terms that some passages hold."""
        return np.unique(self.digests[self.presence[passages].indices])

    def features(self, passages: np.ndarray, known: np.ndarray) -> sp.csr_array:
        """Return a row for each of some passages, with a column for each ``known`` digest."""
        places = places_among(known, self.digests)
        terms = np.flatnonzero(places >= 0)
        ones, shape = np.ones(len(terms), np.float32), (len(self.terms), len(known))
        renumbering = sp.csr_array((ones, (terms, places[terms])), shape)
        return sp.diags_array(self._scales()[passages]) @ self.presence[passages] @ renumbering

    def weighed(self, weights: Lookup) -> np.ndarray:
        """Multiply every passage's ``features`` by the terms' weights."""
        return self._scales()[:, None] * (self.presence @ weights.rows_of(self.digests, 0))

    def highest(self, values: np.ndarray) -> np.ndarray:
        """Take a row for each term. Give each passage the highest among its terms, or else 0."""
        starts, has_terms = self.presence.indptr[:-1], np.diff(self.presence.indptr) > 0
        highest = np.zeros((values.shape[1], len(starts)), values.dtype)
        for column, found in zip(values.T.clip(0), highest, strict=True):
            found[has_terms] = np.maximum.reduceat(column[self.presence.indices], starts[has_terms])
        return highest.T

    def _scales(self) -> np.ndarray:
        """A passage's row has length 1, however many terms it has."""
        return 1 / np.sqrt(np.diff(self.presence.indptr).clip(1), dtype=np.float32)


@dataclass(eq=False, repr=False)
class PassageTable:
    """Text ``i`` has ``passages[ends[i]:ends[i + 1]]``, which is at least one.

    Each property is worked out when it is first needed, and is never changed.
    """

    texts: list[str]
    passages: list[str]
    ends: np.ndarray
    stop_words: frozenset[str]
    encode: Callable[[list[str]], np.ndarray]  # It gives rows of length 1, or of zeros.
    # Given a slow function of strings and n_jobs, it returns the rows of some strings.
    remembered: Callable[[SlowReading, list[str]], np.ndarray]
    _derived: dict[object, Any] = field(default_factory=dict)

    @cached_property
    def rows(self) -> np.ndarray:
        """The position of each passage's text."""
        return span_numbers(self.ends)

    @cached_property
    def spelled(self) -> list[str]:
        """The passages as they are read, whichever way they were typed."""
        return [respelled(passage, self.stop_words) for passage in self.passages]

    @cached_property
    def vectors(self) -> np.ndarray:
        """A row for each passage."""
        return self.encode(self.spelled)

    @cached_property
    def words(self) -> Corpus:
        """All the words of each passage, in lower case."""
        return Cleaning().corpus(self.spelled, "The reader of passages")

    @cached_property
    def has_words(self) -> np.ndarray:
        """Whether each passage has a word."""
        return self.words.lengths > 0

    @cached_property
    def content(self) -> Bags:
        """The words of each passage that are no stop words."""
        lists = self.words.lists()
        return Bags.of([word for word in words if word not in self.stop_words] for words in lists)

    @cached_property
    def word_vectors(self) -> np.ndarray:
        """A row for each word of ``content``."""
        return self.encode(self.content.terms)

    @cached_property
    def text_digests(self) -> np.ndarray:
        """The digest of each text."""
        return digests_of(self.texts)

    @cached_property
    def passage_digests(self) -> np.ndarray:
        """The digest of each passage."""
        return digests_of(self.passages)

    @cached_property
    def is_written(self) -> np.ndarray:
        """Whether each text is more than blank."""
        return np.array([bool(text.strip()) for text in self.texts], bool)

    def derived(self, function: Callable[..., T], *given: object) -> T:
        """Return ``function(self, *given)``. That is kept until other objects are ``given``."""
        before, result = self._derived.get(function, (None, None))
        if before is None or any(map(operator.is_not, before, given)):
            self._derived[function] = given, (result := function(self, *given))
        return result

    def some(self, rows: np.ndarray) -> "PassageTable":
        """Return the table of the texts at some positions, which are in order."""
        if len(rows) == len(self.texts):
            return self
        passages = [self.passages[i] for i in np.flatnonzero(np.isin(self.rows, rows))]
        ends = np.r_[0, np.diff(self.ends)[rows].cumsum()]
        texts = [self.texts[i] for i in rows]
        return PassageTable(texts, passages, ends, self.stop_words, self.encode, self.remembered)

    def by_text(self, values: np.ndarray, combine: np.ufunc = np.maximum) -> np.ndarray:
        """Take a row for each passage, and combine the rows of each text."""
        return combine.reduceat(values, self.ends[:-1])


def word_leanings(words: list[str], high: str, low: str, table: PassageTable) -> np.ndarray:
    """Place words by their vectors: the ``low`` words' mean is -1, and the ``high`` words' 1."""
    top, bottom = (table.encode(side.split()).mean(axis=0) for side in (high, low))
    direction = 2 * (top - bottom) / np.square(top - bottom).sum().clip(1e-9)
    products = inner_products(table.encode(words), direction[None])[:, 0]
    return products - direction @ (top + bottom) / 2


def inner_products(vectors: np.ndarray | sp.csr_array, directions: np.ndarray) -> np.ndarray:
    """Multiply each vector by each direction.

    How BLAS rounds depends on the other rows. So it works in 64 bits, of which 32 are kept.
    """
    columns = directions.T.astype(float)
    products = np.empty((vectors.shape[0], len(directions)), np.float32)
    for start in range(0, len(products), _BLOCK):
        products[start : start + _BLOCK] = vectors[start : start + _BLOCK] @ columns
    return products


def respelled(text: str, stop_words: frozenset[str]) -> str:
    """Give a text plain apostrophes, quotes, dashes and spaces. One that has them stays the same.

    Web pages' entities are spelled out, and a text that is all in capitals loses them. Where the
    ``stop_words`` are English, "dont" gets its apostrophe.
    """
    return plainly_typed(mend(text), text.isupper(), "the" in stop_words)


def plainly_typed(mended: str, lowercase: bool, is_english: bool) -> str:
    """Do all of ``respelled`` that never spans a space."""
    text = normalize(mended, lowercase)
    text = " ".join((text if text.isascii() else text.translate(_PLAIN_MARKS)).split())
    if not is_english or (text.isascii() and _BARE_WORDS.isdisjoint(_runs_of_letters(text))):
        return text  # That test takes a tenth of the pattern's time.
    return _BARE_CONTRACTION.sub(_with_apostrophe, text)


def _runs_of_letters(ascii_text: str) -> list[bytes]:
    return ascii_text.encode().translate(_SMALL_LETTERS).split()


def _with_apostrophe(match: regex.Match[str]) -> str:
    """Keep the first letter as it was typed."""
    return match[0][0] + _CONTRACTIONS.get(match[0].lower(), match[0])[1:]
