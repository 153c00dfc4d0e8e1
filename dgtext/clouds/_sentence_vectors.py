"""SentenceVectors: a document as the cloud of its sentences."""

from collections.abc import Callable
from itertools import chain, pairwise
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from dgtext._core import _limits
from dgtext._core._base import RaggedStep
from dgtext._core._parallel import map_chunks
from dgtext._core._types import Labels, Ragged, Texts
from dgtext._core._validation import check_integer, check_texts
from dgtext.text._sentences import split_as_released, split_sentences


class _Model(Protocol):
    def encode(self, sentences: list[str], /) -> ArrayLike: ...


Encoder: TypeAlias = BaseEstimator | _Model | Callable[[list[str]], ArrayLike]


class SentenceVectors(RaggedStep):
    """Turn each document into the cloud of its sentences' vectors (Michel et al. 2017, on IMDb).

    Parameters
    ----------
    encoder : transformer, object with ``encode``, or callable
        It takes a list of sentences and returns one row for each. A scikit-learn transformer
        is cloned, and fitted on the training documents' sentences, each with its document's
        label; wrap it in ``FrozenEstimator`` to keep it as it is. Any other encoder, such as
        a ``SentenceTransformer``, is used as it is.
    min_words : int, default=1
    language : str, default="english"
        As in :func:`split_sentences`.

    Attributes
    ----------
    encoder_ : object
        The encoder in use.
    n_dimensions_ : int
        Coordinates per point.

    Examples
    --------
    >>> from dgtext import DGVectorizer
    >>> clouds = SentenceVectors(DGVectorizer(n_components=3, random_state=0))
    >>> clouds.fit_transform(["The ice broke. Geese came north."])[0].shape
    (2, 3)
    """

    _takes_text = True
    _gives = "cloud"
    _old_rules = False

    def __init__(self, encoder: Encoder, *, min_words: int = 1, language: str = "english") -> None:
        self.encoder = encoder
        self.min_words = min_words
        self.language = language

    def fit(self, X: Texts, y: Labels = None) -> Self:
        """Fit the encoder, if it is a transformer, on the sentences of the documents ``X``."""
        return self._fit(self._split(X), y)

    def fit_transform(self, X: Texts, y: Labels = None) -> Ragged:
        """Fit on ``X``, then transform it. The documents are split once."""
        documents = self._split(X)
        return self._wrap(self._fit(documents, y)._clouds(documents), X)

    def transform(self, X: Texts) -> Ragged:
        """Return an object array of clouds, with one point per sentence."""
        check_is_fitted(self)
        return self._wrap(self._clouds(self._split(X, self._old_rules)), X)

    def point_names(self, X: Texts) -> list[list[str]]:
        """Return, for each document, the sentence behind each row of its cloud."""
        return self._split(X, self._old_rules)

    def _shared_params(self) -> dict[str, object]:
        return {} if is_transformer(self.encoder) else {"encoder": self.encoder}

    def _split(self, X: Texts, old_rules: bool = False) -> list[list[str]]:
        check_integer(self.min_words, "min_words", 0)
        texts = check_texts(X, self._name)
        if old_rules:
            return [split_as_released(text, self.min_words) for text in texts]
        return [split_sentences(text, self.min_words, language=self.language) for text in texts]

    def _fit(self, documents: list[list[str]], y: Labels) -> Self:
        self._check_not_empty(documents)
        sentences, encoder = list(chain.from_iterable(documents)), self.encoder
        if not sentences:
            raise ValueError("The documents hold no sentence to fit on. Lower min_words.")
        if is_transformer(encoder):
            if y is not None:
                y = np.repeat(np.asarray(y), [len(own) for own in documents], axis=0)
            encoder = clone(encoder).fit(sentences, y)
        self.n_dimensions_, self.encoder_ = encode_rows(sentences[:1], encoder).shape[1], encoder
        self._old_rules = False
        return self

    def _clouds(self, documents: list[list[str]]) -> list[np.ndarray]:
        sentences = list(chain.from_iterable(documents))
        _limits.check_dense(len(sentences), self.n_dimensions_, "Transform in batches.")
        costs = [len(sentence) for sentence in sentences]
        rows = map_chunks(
            encode_rows, sentences, self.encoder_, costs=costs, chunk_cost=1e5, native=False
        )
        ends = np.cumsum([0, *map(len, documents)]).tolist()
        return [np.array(rows[a:b]).reshape(b - a, self.n_dimensions_) for a, b in pairwise(ends)]


def is_transformer(encoder: object) -> bool:
    """Tell an encoder that is fitted here from one that is used as it is."""
    return hasattr(encoder, "get_params") and hasattr(encoder, "fit")


def encode_rows(sentences: list[str], encoder: Encoder) -> np.ndarray:
    """Return a dense row for each sentence."""
    method = "transform" if is_transformer(encoder) else "encode"
    function = getattr(encoder, method, encoder)
    if isinstance(encoder, str) or not callable(function):
        raise ValueError(
            "encoder must be a transformer, an object with encode, or a function; "
            f"got {type(encoder).__name__}."
        )
    rows: Any = function(sentences)
    rows = rows.toarray() if sp.issparse(rows) else np.asarray(rows)
    if rows.ndim != 2 or len(rows) != len(sentences) or rows.dtype.kind not in "fiub":
        raise ValueError(
            "encoder must return one row of numbers per sentence. If it returns clouds, "
            "end it with MeanPool."
        )
    return rows if rows.dtype.kind == "f" else rows.astype(float)
