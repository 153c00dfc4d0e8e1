"""The passages of some texts, with all that has been worked out about them."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import scipy.sparse as sp

from dgtext.passages._bags import Bags
from dgtext.passages._digests import digests_of
from dgtext.passages._spelling import respelled
from dgtext.text._cleaning import Cleaning
from dgtext.text._corpus import Corpus, span_numbers

T = TypeVar("T")
_BLOCK = 2048  # Rows that are multiplied at one time.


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
        return PassageTable(
            [self.texts[i] for i in rows], passages, ends, self.stop_words, self.encode
        )

    def by_text(self, values: np.ndarray, combine: np.ufunc = np.maximum) -> np.ndarray:
        """Take a row for each passage, and combine the rows of each text."""
        return combine.reduceat(values, self.ends[:-1])


def inner_products(vectors: np.ndarray | sp.csr_array, directions: np.ndarray) -> np.ndarray:
    """Multiply each vector by each direction.

    How BLAS rounds depends on the other rows. So it works in 64 bits, of which 32 are kept.
    """
    columns = directions.T.astype(float)
    products = np.empty((vectors.shape[0], len(directions)), np.float32)
    for start in range(0, len(products), _BLOCK):
        products[start : start + _BLOCK] = vectors[start : start + _BLOCK] @ columns
    return products
