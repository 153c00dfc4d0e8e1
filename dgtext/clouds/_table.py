"""What learned and pretrained word vectors share: a table from word to vector."""

import copy
import warnings
from collections.abc import Sequence
from itertools import compress, pairwise, repeat
from numbers import Real
from os import PathLike
from typing import Self

import numpy as np

from dgtext._core import _limits
from dgtext._core._base import RaggedStep
from dgtext._core._types import Labels, Ragged, TokenLists
from dgtext._core._validation import check_integer, iter_tokens
from dgtext.io._drafts import FilePath
from dgtext.io._vector_files import write_vectors
from dgtext.text import _old_rules
from dgtext.text._corpus import Corpus
from dgtext.text._words import normalize


class WordTable(RaggedStep):
    """A step that looks tokens up in ``vocabulary_`` and ``embedding_``."""

    _gives = "cloud"
    _old_rules = False
    vocabulary_: dict[str, int]
    embedding_: np.ndarray

    def transform(self, X: TokenLists) -> Ragged:
        """Return an object array of clouds, with one point per known token, in order."""
        return self._wrap(self._clouds(self._encoded(X)), X)

    def point_names(self, X: TokenLists) -> list[list[str]]:
        """Return, for each token list, the token behind each row of its cloud."""
        corpus = self._encoded(X)
        known, ends = self._known(corpus).tolist(), pairwise(corpus.ends.tolist())
        pairs = zip(corpus.lists(), ends, strict=True)
        return [[*compress(tokens, known[start:stop])] for tokens, (start, stop) in pairs]

    def unknown_share(self, X: TokenLists) -> float:
        """Return the share of the tokens of ``X`` that have no vector."""
        return self._unknown_share(self._encoded(X))

    def nearest_words(self, word: str, n: int = 10) -> list[tuple[str, float]]:
        """Return the ``n`` other words of highest cosine similarity to ``word``, with it."""
        check_integer(n, "n", 1)
        rows = [row for row in self._rows([word, self._spelling(word)]) if row >= 0]
        if not rows:
            raise ValueError(f"{word!r} is not in the vocabulary, which holds cleaned tokens.")
        lengths = np.sqrt(np.einsum("ij,ij->i", self.embedding_, self.embedding_)).clip(1e-30)
        cosines = self.embedding_ @ (self.embedding_[rows[0]] / lengths[rows[0]]) / lengths
        order = np.argsort(-cosines, kind="stable")
        words = list(self.vocabulary_)
        return [(words[i], float(cosines[i])) for i in order[order != rows[0]][:n]]

    def save_word2vec(self, path: FilePath, binary: bool | None = None) -> None:
        """Write the vectors in word2vec format, for gensim or :class:`WordVectors`.

        The file is gzipped if its name ends in ``.gz``. By default it is binary if the name
        holds ``.bin``, and text otherwise. White space in a word becomes ``_``.
        """
        self._check_fitted("embedding_")
        write_vectors(path, list(self.vocabulary_), self.embedding_, binary)

    def _check_settings(self) -> None:
        raise NotImplementedError

    def _fit(self, corpus: Corpus, y: Labels) -> Self:
        raise NotImplementedError

    def _note_fit(self) -> None:
        self._old_rules = False
        self._fitted_with = {name: getattr(self, name) for name in self.get_params(deep=False)}

    def _warn_of_unknown(self, share: float) -> None:
        if share > 0.5:
            warnings.warn(
                f"{share:.0%} of the tokens are unknown to {self._name}. Check the language, "
                "max_words, and that the tokens are not stemmed.",
                stacklevel=3,
            )

    def _rows(self, words: Sequence[str]) -> np.ndarray:
        """Return each word's row of ``embedding_``, or -1."""
        self._check_fitted("embedding_")
        return np.fromiter(map(self.vocabulary_.get, words, repeat(-1)), np.int32, len(words))

    def _spelling(self, word: str) -> str:
        return (_old_rules.spelling if self._old_rules else normalize)(str(word))

    def _encoded(self, X: TokenLists) -> Corpus:
        return Corpus.of(iter_tokens(X, self._name))

    def _unknown_share(self, corpus: Corpus) -> float:
        return float(
            corpus.counts()[self._rows(corpus.words) < 0].sum() / (len(corpus.tokens) or 1)
        )

    def _known(self, corpus: Corpus) -> np.ndarray:
        """Tell which tokens get a point."""
        return (self._rows(corpus.words) >= 0)[corpus.tokens]

    def _clouds(self, corpus: Corpus) -> list[np.ndarray]:
        rows, ends = corpus.renumbered(self._rows(corpus.words))
        width = self.embedding_.shape[1] * self.embedding_.itemsize // 8
        _limits.check_dense(len(rows), width, "Transform in batches.")
        return [self.embedding_[rows[start:stop]] for start, stop in pairwise(ends.tolist())]


def fit_on_corpus(table: WordTable, corpus: Corpus, y: Labels) -> WordTable:
    """Do what ``table.fit`` does, on token lists that are encoded already."""
    table._check_settings()
    return table._fit(corpus, y)


def rows_of(table: WordTable, words: Sequence[str]) -> np.ndarray:
    """Return each word's row of a fitted table's ``embedding_``, or -1."""
    return table._rows(words)


def warn_of_unknown_words(table: WordTable, corpus: Corpus) -> None:
    """Warn if a fitted table knows less than half of a corpus's tokens."""
    table._warn_of_unknown(table._unknown_share(corpus))


def changed_settings(table: WordTable) -> list[str]:
    """Name the parameters of ``fit`` that have been set to another value since it ran."""

    def is_same(a: object, b: object) -> bool:
        return a is b or (isinstance(a, str | Real | PathLike) and a == b)

    fitted_with = getattr(table, "_fitted_with", {})  # A user may have set the table by hand.
    changed = [name for name, was in fitted_with.items() if not is_same(was, getattr(table, name))]
    return [name for name in changed if name != "spelling"]  # Only transform reads that.


def independent_copy(table: WordTable) -> WordTable:
    """Return a fitted twin that shares nothing with ``table`` that could be changed."""
    twin = copy.copy(table)
    for name, value in vars(table).items():
        is_frozen = isinstance(value, np.ndarray) and not value.flags.writeable
        if name.endswith("_") and not is_frozen:
            setattr(twin, name, copy.copy(value))
    return twin
