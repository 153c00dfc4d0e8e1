"""WordVectors: pretrained vectors, from a file or a mapping."""

import codecs
import os
import threading
import warnings
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached
from numpy.typing import ArrayLike

from dgtext._core._base import _Unprinted as _Unprinted  # Saved pipelines may name it here.
from dgtext._core._base import unprinted
from dgtext._core._types import Labels, TokenLists
from dgtext._core._validation import check_integer, check_option
from dgtext.clouds._table import WordTable, changed_settings
from dgtext.io._drafts import FilePath
from dgtext.io._vector_files import read_vectors
from dgtext.text._corpus import Corpus
from dgtext.text._words import normalize

_TELLING = 20  # Fewer tokens than this may well be unknown by chance.
_SIF = 1e-3


class _Loaded(NamedTuple):
    vocabulary: dict[str, int]
    embedding: np.ndarray
    aliases: dict[str, int]


class WordVectors(WordTable):
    """Turn each token list into the cloud of its pretrained word vectors.

    A token with no entry of its own takes that of the first word that it equals when case and
    the encoding of accents are ignored: "paris" finds "Paris". Unknown tokens are skipped.
    A file is read once per process, and a fitted estimator no longer needs it.

    Parameters
    ----------
    source : path or mapping
        A word2vec text or binary, GloVe or fastText ``.vec`` file, compressed or not. Or
        any mapping from word to vector, gensim's ``KeyedVectors`` included, or a DataFrame
        indexed by word.
    max_words : int or None, default=None
        Keep the first entries only. Vector files list the most frequent words first.
    encoding : str or None, default=None
        The file's encoding. None is UTF-8, or UTF-16 if a byte-order mark says so.
    weighting : {None, "sif"}, default=None
        ``"sif"`` scales each point by ``0.001 / (0.001 + p)``, where p is its word's share of the
        training tokens. ``MeanPool(remove_components=1)`` then gives Arora et al.'s vectors.

    Attributes
    ----------
    vocabulary_ : dict
        Each word's row of ``embedding_``.
    embedding_ : ndarray of shape (n_words, n_dimensions)
        Read-only. It is float32 if it comes from a file.
    aliases_ : dict
        The rows found by lower-cased spellings that have no entry of their own.
    weights_ : ndarray of shape (n_words,), or None
        With ``weighting``, each row's factor.
    unknown_share_ : float
        The share of the training tokens that have no vector. Above one half, there is a warning.

    Examples
    --------
    >>> vectors = WordVectors({"Paris": [1.0, 0.0], "river": [0.0, 1.0]})
    >>> vectors.fit_transform([["paris", "has", "river"]])[0]
    array([[1., 0.],
           [0., 1.]])
    """

    weights_: np.ndarray | None = None

    def __init__(
        self,
        source: "FilePath | Mapping[str, ArrayLike] | pd.DataFrame",
        *,
        max_words: int | None = None,
        encoding: str | None = None,
        weighting: str | None = None,
    ) -> None:
        self.source = source
        self.max_words = max_words
        self.encoding = encoding
        self.weighting = weighting

    def fit(self, X: TokenLists | None = None, y: Labels = None) -> Self:
        """Load the vectors, and count the unknown tokens of ``X``, if given. ``y`` is ignored."""
        self._check_settings()
        return self._fit(self._encoded([[]] if X is None else X), y)

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """Return the parameters. A large dict comes as a view that prints only its size."""
        return super().get_params(deep) | {"source": unprinted(self.source)}

    def _check_settings(self) -> None:
        check_option(self.weighting, "weighting", (None, "sif"))
        if self.max_words is not None:
            check_integer(self.max_words, "max_words", 1)
        if self.encoding is not None:
            try:
                codecs.lookup(self.encoding)
            except (LookupError, TypeError):
                raise ValueError(f"encoding is not known: {self.encoding!r}.") from None

    def _fit(self, corpus: Corpus, y: Labels) -> Self:
        self._check_not_empty(corpus.n_texts)
        if self.weighting and not len(corpus.tokens):
            raise ValueError("weighting='sif' counts the training tokens, but fit got none.")
        # The loaded tables may be the cache's. The vectors are read-only, and the rest is copied.
        vocabulary, self.embedding_, aliases = self._load()
        self.vocabulary_, self.aliases_ = dict(vocabulary), dict(aliases)
        self._note_fit()
        self.unknown_share_ = self._unknown_share(corpus)
        self.weights_ = None
        if self.weighting:
            counts = np.bincount(self._rows(corpus.words) + 1, corpus.counts(), len(vocabulary) + 1)
            self.weights_ = _SIF / (_SIF + counts[1:] / len(corpus.tokens))
        self._warn_of_unknown(self.unknown_share_)
        return self

    def _clouds(self, corpus: Corpus) -> list[np.ndarray]:
        clouds = super()._clouds(corpus)
        if self.weights_ is not None:
            rows, ends = corpus.renumbered(self._rows(corpus.words))
            for cloud, start in zip(clouds, ends.tolist(), strict=False):
                cloud *= self.weights_[rows[start : start + len(cloud)], None]
        if self.unknown_share_ <= 0.5 and len(corpus.tokens) >= _TELLING:
            self._warn_of_unknown(1 - sum(map(len, clouds)) / len(corpus.tokens))
        return clouds

    def _load(self) -> _Loaded:
        if not isinstance(self.source, str | os.PathLike):
            return _from_mapping(self.source, self.max_words)
        path = Path(self.source).expanduser().resolve()
        if not path.exists() and hasattr(self, "embedding_") and not changed_settings(self):
            warnings.warn(f"{path} is gone; the vectors read from it are kept.", stacklevel=3)
            return _index(list(self.vocabulary_), self.embedding_)
        stamp = path.stat().st_mtime_ns, path.stat().st_size
        return _from_file(path, stamp, self.max_words, self.encoding)

    def _shared_params(self) -> dict[str, object]:
        return {"source": self.source}

    def _rows(self, words: Sequence[str]) -> np.ndarray:
        rows = super()._rows(words)
        for i in np.flatnonzero(rows < 0).tolist():
            word = self._spelling(words[i])
            rows[i] = self.vocabulary_.get(word, self.aliases_.get(word, -1))
        return rows


@cached(LRUCache(2), lock=threading.Lock())
def _from_file(
    path: Path, stamp: tuple[int, int], max_words: int | None, encoding: str | None
) -> _Loaded:
    """``stamp`` makes the cache notice a changed file."""
    return _index(*read_vectors(path, max_words, encoding))


def _from_mapping(source: Any, max_words: int | None) -> _Loaded:
    if hasattr(source, "index_to_key"):
        words = source.index_to_key[:max_words]
        vectors = source.vectors[: len(words)].copy()  # Further training changes gensim's.
    elif hasattr(source, "columns") and all(isinstance(word, str) for word in source.index):
        return _from_mapping(dict(zip(source.index, source.to_numpy(), strict=True)), max_words)
    elif hasattr(source, "keys"):
        words = list(islice(source.keys(), max_words))
        vectors = [np.asarray(source[word]) for word in words]
        for word, vector in zip(words, vectors, strict=True):
            right_shape = vector.ndim == 1 and vector.size and vector.shape == vectors[0].shape
            if not right_shape or vector.dtype.kind not in "fiu":
                raise ValueError(
                    f"The vectors of source must be numbers, and of one length; that of {word!r} "
                    f"has shape {vector.shape} and type {vector.dtype}."
                )
    else:
        raise ValueError(f"source must be a path or a mapping; got {type(source).__name__}.")
    if not words or not all(isinstance(word, str) for word in words):
        raise ValueError("source must hold one word or more, and its keys must be strings.")
    table = np.asarray(vectors)
    table = table if table.dtype == np.float32 else table.astype(float, copy=False)
    if not np.isfinite(sums := table.sum(axis=1, dtype=float)).all():
        raise ValueError(f"The vector of {words[np.isfinite(sums).argmin()]!r} is not finite.")
    return _index(words, table)


def _index(words: list[str], table: np.ndarray) -> _Loaded:
    first: dict[str, int] = {}
    for row, word in enumerate(words):
        first.setdefault(word, row)
    if len(first) < len(words):  # Of two entries for one word, the first is kept.
        table = table[list(first.values())]
        first = {word: row for row, word in enumerate(first)}
    aliases: dict[str, int] = {}
    for word, row in first.items():
        if (plain := normalize(word)) not in first:
            aliases.setdefault(plain, row)
    table = np.asarray(table.data.toreadonly())  # Its flag cannot be set back.
    return _Loaded(first, table, aliases)
