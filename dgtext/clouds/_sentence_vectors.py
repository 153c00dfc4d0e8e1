"""SentenceVectors: a document as the cloud of its sentences."""

from itertools import chain, pairwise
from numbers import Number
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from dgtext._core import _limits
from dgtext._core._base import RaggedStep
from dgtext._core._types import Labels, Ragged, Texts
from dgtext._core._validation import as_samples, check_integer, check_texts
from dgtext._core.working._parallel import map_chunks
from dgtext.encoders._calling import Encoder, encode_rows, is_transformer
from dgtext.text.languages._languages import language_code, released_stop_list
from dgtext.text.sentences._split import long_sentences, split_as_released, split_sentences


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
    _released_lists = False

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
        self._fit(documents, y)
        return self._wrap(self._clouds(documents), X)

    def transform(self, X: Texts) -> Ragged:
        """Return an object array of clouds, with one point per sentence."""
        check_is_fitted(self)
        return self._wrap(self._clouds(self._split_as_fitted(X)), X)

    def point_names(self, X: Texts) -> list[list[str]]:
        """Return, for each document, the sentence behind each row of its cloud."""
        return self._split_as_fitted(X)

    def _shared_params(self) -> dict[str, object]:
        return {} if is_transformer(self.encoder) else {"encoder": self.encoder}

    def _split(self, X: Texts) -> list[list[str]]:
        texts = self._checked_texts(X)
        return [split_sentences(text, self.min_words, language=self.language) for text in texts]

    def _split_as_fitted(self, X: Texts) -> list[list[str]]:
        """Split by the rules and the stop list of the release that fitted this estimator."""
        if self._old_rules:
            return [split_as_released(text, self.min_words) for text in self._checked_texts(X)]
        if not self._released_lists:
            return self._split(X)
        code = language_code(self.language)
        rules = self.min_words, code, released_stop_list(code)
        return [long_sentences(text, *rules) for text in self._checked_texts(X)]

    def _checked_texts(self, X: Texts) -> list[str]:
        check_integer(self.min_words, "min_words", 0)
        return check_texts(X, self._name)

    def _fit(self, documents: list[list[str]], y: Labels) -> Self:
        self._check_not_empty(documents)
        sentences, encoder = list(chain.from_iterable(documents)), self.encoder
        if not sentences:
            raise ValueError("The documents hold no sentence to fit on. Lower min_words.")
        if is_transformer(encoder):
            if y is not None:
                y = _sentence_labels(y, [len(document) for document in documents])
            encoder = clone(encoder).fit(sentences, y)
        self.n_dimensions_, self.encoder_ = encode_rows(sentences[:1], encoder).shape[1], encoder
        self._old_rules = self._released_lists = False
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


def _sentence_labels(y: Any, counts: list[int]) -> Labels:
    """Repeat each document's label, whatever its kind, for each of its ``counts`` sentences."""
    labels = _label_array(y)
    if labels.shape[:1] != (len(counts),):
        raise ValueError(
            f"SentenceVectors needs one label for each of {len(counts)} samples; "
            f"got shape {labels.shape}."
        )
    return labels[np.repeat(np.arange(len(counts)), counts)]


def _label_array(y: Any) -> Any:
    """Return labels as an array. NumPy alone would turn a NaN among strings into "nan"."""
    if sp.issparse(y):
        return sp.csr_array(y)
    if hasattr(y, "shape"):
        return np.asarray(y)
    labels = as_samples(y, "SentenceVectors: y")
    all_numbers = all(isinstance(label, Number) for label in labels)
    if all_numbers or all(isinstance(label, str) for label in labels):
        return np.asarray(labels)
    return np.fromiter(labels, object, len(labels))
