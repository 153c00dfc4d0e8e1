"""A linear model that stands in for the pretrained one, in a corpus too large for that to read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy.sparse as sp
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from dgtext.embeddings._counts import count_table
from dgtext.encoders._model_names import ModelName
from dgtext.encoders._text_model import text_model
from dgtext.passages._digests import digests_of
from dgtext.passages._table import PassageTable
from dgtext.text._cleaning import Cleaning

_TAUGHT_PASSAGES, _READ_WORDS = 2000, 2000
_RIDGE = 100.0


@dataclass(eq=False, repr=False)
class TokenStudent:
    """Gives a string the sum of a vector for each of its tokens. It takes a thousandth of the time.

    A theme is matched by words, so the model itself still reads the corpus's ``common_words``.
    """

    model: ModelName
    weights: np.ndarray  # From the model's first vector of a token to the student's.
    intercept: np.ndarray
    common_words: frozenset[str]

    @classmethod
    def of(
        cls, model: ModelName, table: PassageTable, read: Callable[[list[str]], np.ndarray]
    ) -> Self:
        """Let the model ``read`` some of a table's passages and words, and learn from those."""
        distinct = [*dict.fromkeys(filter(str.strip, table.spelled))]
        passages = [distinct[i] for i in np.argsort(digests_of(distinct))[:_TAUGHT_PASSAGES]]
        words = _commonest_words(table)
        lessons = [*passages, *words]
        token_table = text_model(model, verbose=False).token_table
        sums = _token_weights(lessons, model, len(token_table)) @ token_table
        fit = Ridge(_RIDGE).fit(sums, read(lessons))
        return cls(model, fit.coef_.T, fit.intercept_, frozenset(words))

    def __call__(self, strings: list[str]) -> np.ndarray:
        """Return a row of length 1 for each string, or of zeros for a blank one."""
        sums = _token_weights(strings, self.model, len(self._token_vectors)) @ self._token_vectors
        sums += self.intercept
        sums[[not string.strip() for string in strings]] = 0
        return normalize(sums, copy=False)

    @cached_property
    def _token_vectors(self) -> np.ndarray:
        return text_model(self.model, verbose=False).token_table @ self.weights


def _commonest_words(table: PassageTable) -> list[str]:
    terms, spread = table.content.terms, table.content.presence.sum(axis=0)
    ranked = sorted(zip((-spread).tolist(), terms, strict=True))
    return [term for _, term in ranked if term.isalpha()][:_READ_WORDS]


def _token_weights(strings: list[str], model: ModelName, n_tokens: int) -> sp.csr_array:
    """Count the model's tokens in the words of each string, and scale each row to length 1."""
    corpus = Cleaning().corpus(strings, "The reader of passages")
    of_words = text_model(model, verbose=False).token_counts([*corpus.words, ""], n_tokens)
    counts = count_table(corpus.tokens, corpus.ends, of_words.shape[0]) @ of_words
    counts.sort_indices()  # The order of a row's sum must not depend on the other rows.
    return normalize(counts.astype(np.float32))
