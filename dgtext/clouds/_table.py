"""What learned and pretrained word vectors share: a table from word to vector."""

import warnings
from collections.abc import Sequence
from itertools import chain, pairwise, repeat
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from dgtext._core import _limits
from dgtext._core._base import RaggedStep
from dgtext._core._validation import check_integer, check_tokens
from dgtext.io._drafts import FilePath
from dgtext.io._vector_files import write_vectors
from dgtext.text._words import normalize


class WordTable(RaggedStep):
    """A step that looks tokens up in ``vocabulary_`` and ``embedding_``."""

    _gives = "cloud"
    vocabulary_: dict[str, int]
    embedding_: np.ndarray

    def transform(self, X: Any) -> Any:
        """Return an object array of clouds, with one point per known token, in order."""
        rows, ends = self._look_up(check_tokens(X, self._name))
        width = self.embedding_.shape[1] * self.embedding_.itemsize // 8
        _limits.check_dense(len(rows), width, "Transform in batches.")
        clouds = [self.embedding_[rows[start:stop]] for start, stop in pairwise(ends.tolist())]
        return self._wrap(clouds, X)

    def unknown_share(self, X: Any) -> float:
        """Return the share of the tokens of ``X`` that have no vector."""
        rows = self._rows(list(chain.from_iterable(check_tokens(X, self._name))))
        return float(np.mean(rows < 0)) if len(rows) else 0.0

    def nearest_words(self, word: str, n: int = 10) -> list[tuple[str, float]]:
        """Return the ``n`` other words of highest cosine similarity to ``word``, with it."""
        check_integer(n, "n", 1)
        rows = [row for row in self._rows([word, normalize(str(word))]) if row >= 0]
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
        check_is_fitted(self)
        write_vectors(path, list(self.vocabulary_), self.embedding_, binary)

    def _note_settings(self) -> None:
        self._fitted_with = {name: getattr(self, name) for name in self.get_params(deep=False)}

    def _changed_settings(self) -> list[str]:
        """Name the parameters that have been set to another value since ``fit``."""

        def same(a: object, b: object) -> bool:
            return a is b or (isinstance(a, str | Real | PathLike) and a == b)

        return [k for k, v in self._fitted_with.items() if not same(v, getattr(self, k))]

    def _warn_of_unknown(self, share: float) -> None:
        if share > 0.5:
            warnings.warn(
                f"{share:.0%} of the tokens are unknown to {self._name}. Check the language, "
                "max_words, and that the tokens are not stemmed.",
                stacklevel=3,
            )

    def _rows(self, words: Sequence[str]) -> np.ndarray:
        """Return each word's row of ``embedding_``, or -1."""
        check_is_fitted(self)
        return np.fromiter(map(self.vocabulary_.get, words, repeat(-1)), np.int64, len(words))

    def _look_up(self, samples: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows of all known tokens, and where each sample's begin and end."""
        rows = self._rows(list(chain.from_iterable(samples)))
        ends = np.cumsum([0, *map(len, samples)])
        return rows[rows >= 0], np.concatenate([[0], np.cumsum(rows >= 0)])[ends]
