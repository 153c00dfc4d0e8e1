"""WordVectors: pretrained vectors, from a file or a mapping."""

import codecs
import os
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import ArrayLike

from dgtext._core._types import Labels, TokenLists
from dgtext._core._validation import check_integer
from dgtext.clouds._table import WordTable
from dgtext.io._drafts import FilePath
from dgtext.io._vector_files import read_vectors
from dgtext.text._corpus import Corpus
from dgtext.text._words import normalize

if TYPE_CHECKING:
    import pandas as pd

_TELLING = 20  # Fewer tokens than this may well be unknown by chance.


class _Loaded(NamedTuple):
    vocabulary: dict[str, int]
    embedding: np.ndarray
    aliases: dict[str, int]


@dataclass(repr=False, eq=False)
class _Unprinted(Mapping[str, ArrayLike]):
    """scikit-learn prints every entry of a dict parameter, which takes minutes."""

    table: dict[str, ArrayLike]

    def __getitem__(self, word: str) -> ArrayLike:
        return self.table[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self.table)

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"<{len(self):,} words>"


def unprinted(source: object) -> object:
    """Return a parameter as it is, or a large dict as a view that prints only its size."""
    return _Unprinted(source) if isinstance(source, dict) and len(source) > 100 else source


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

    Attributes
    ----------
    vocabulary_ : dict
        Each word's row of ``embedding_``.
    embedding_ : ndarray of shape (n_words, n_dimensions)
        Read-only. It is float32 if it comes from a file.
    aliases_ : dict
        The rows found by lower-cased spellings that have no entry of their own.
    unknown_share_ : float
        The share of the training tokens that have no vector. Above one half, there is a warning.

    Examples
    --------
    >>> vectors = WordVectors({"Paris": [1.0, 0.0], "river": [0.0, 1.0]})
    >>> vectors.fit_transform([["paris", "has", "river"]])[0]
    array([[1., 0.],
           [0., 1.]])
    """

    def __init__(
        self,
        source: "FilePath | Mapping[str, ArrayLike] | pd.DataFrame",
        *,
        max_words: int | None = None,
        encoding: str | None = None,
    ) -> None:
        self.source = source
        self.max_words = max_words
        self.encoding = encoding

    def fit(self, X: TokenLists | None = None, y: Labels = None) -> Self:
        """Load the vectors, and count the unknown tokens of ``X``, if given. ``y`` is ignored."""
        self._check_settings()
        return self._fit(self._encoded([[]] if X is None else X), y)

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """Return the parameters. A large dict comes as a view that prints only its size."""
        return super().get_params(deep) | {"source": unprinted(self.source)}

    def _check_settings(self) -> None:
        if self.max_words is not None:
            check_integer(self.max_words, "max_words", 1)
        if self.encoding is not None:
            try:
                codecs.lookup(self.encoding)
            except (LookupError, TypeError):
                raise ValueError(f"encoding is not known: {self.encoding!r}.") from None

    def _fit(self, corpus: Corpus, y: Labels) -> Self:
        self._check_not_empty(corpus.n_texts)
        # The loaded tables may be the cache's. The vectors are read-only, and the rest is copied.
        vocabulary, self.embedding_, aliases = self._load()
        self.vocabulary_, self.aliases_ = dict(vocabulary), dict(aliases)
        self.unknown_share_ = self._note_fit()._unknown_share(corpus)
        self._warn_of_unknown(self.unknown_share_)
        return self

    def _clouds(self, corpus: Corpus) -> list[np.ndarray]:
        clouds = super()._clouds(corpus)
        if self.unknown_share_ <= 0.5 and len(corpus.tokens) >= _TELLING:
            self._warn_of_unknown(1 - sum(map(len, clouds)) / len(corpus.tokens))
        return clouds

    def _load(self) -> _Loaded:
        if not isinstance(self.source, str | os.PathLike):
            return _from_mapping(self.source, self.max_words)
        path = Path(self.source).expanduser().resolve()
        if not path.exists() and hasattr(self, "embedding_") and not self._changed_settings():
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
