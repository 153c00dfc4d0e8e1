"""DGVectorizer: text to a small vector in one step."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from dgtext._core import _limits
from dgtext._core._base import VectorStep
from dgtext._core._parallel import map_chunks
from dgtext._core._validation import check_n_jobs, check_option, check_texts
from dgtext.clouds._corpus_realizer import CorpusRealizer
from dgtext.geometry._axes import unit
from dgtext.text._cleaner import TextCleaner


class DGVectorizer(VectorStep):
    """Turn each text into K numbers. This can stand where ``TfidfVectorizer`` does.

    It is :class:`TextCleaner`, :class:`CorpusRealizer` and :class:`MeanPool` in one step,
    without the clouds in between. A text with no known word gives zeros.

    Parameters
    ----------
    n_components, supervised, random_state, min_df, max_iter
        As in :class:`CorpusRealizer`.
    stop_words, tokenizer, stemmer
        As in :class:`TextCleaner`.
    norm : "l2" or None, default="l2"
        ``"l2"`` scales each row to length 1, as ``TfidfVectorizer`` does. None keeps the mean,
        which is better for a picture at K = 2.
    n_jobs : int or None, default=None
        Workers for ``transform``. Cleaning holds Python's lock, so this pays with a backend
        of processes, such as Dask.

    Attributes
    ----------
    cleaner_ : TextCleaner
    realizer_ : CorpusRealizer
        It offers ``nearest_words`` and ``save_word2vec``.
    vocabulary_, embedding_
        Those of ``realizer_``.

    Examples
    --------
    >>> texts = ["Ice and snow.", "Snow, ice and frost.", "Beans to hoe.", "Hoe the weeds."]
    >>> vectors = DGVectorizer(n_components=2, random_state=0).fit_transform(texts)
    >>> vectors.shape, bool(vectors[0] @ vectors[1] > vectors[0] @ vectors[2])
    ((4, 2), True)
    """

    _takes_text = True

    def __init__(
        self,
        n_components: int = 10,
        supervised: bool = False,
        random_state: Any = None,
        *,
        stop_words: str | Collection[str] | None = "english",
        tokenizer: Callable[[str], Iterable[str]] | None = None,
        stemmer: str | Callable[[str], str] | None = None,
        min_df: int | None = None,
        max_iter: int = 30,
        norm: str | None = "l2",
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.supervised = supervised
        self.random_state = random_state
        self.stop_words = stop_words
        self.tokenizer = tokenizer
        self.stemmer = stemmer
        self.min_df = min_df
        self.max_iter = max_iter
        self.norm = norm
        self.n_jobs = n_jobs

    @property
    def vocabulary_(self) -> dict[str, int]:
        """Each word's row of ``embedding_``."""
        return self.realizer_.vocabulary_

    @property
    def embedding_(self) -> np.ndarray:
        """The word vectors, of shape (n_words, n_components)."""
        return self.realizer_.embedding_

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn word vectors from the texts ``X``. ``y`` is read only if ``supervised``."""
        self._fit(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit on ``X``, then transform it. The texts are cleaned once."""
        tokens = self._fit(X, y)
        return self._finish(_pool(tokens, self.realizer_), X)

    def transform(self, X: Any) -> Any:
        """Return an array of shape (n_samples, n_components)."""
        check_is_fitted(self)
        texts, width = check_texts(X, self._name), self.embedding_.shape[1]
        _limits.check_dense(len(texts), width, "Transform in batches.")
        costs = [len(text) + 1 for text in texts]
        shared = self.cleaner_, self.realizer_
        rows = map_chunks(
            _embed, texts, *shared, costs=costs, chunk_cost=2e5, n_jobs=self.n_jobs, native=False
        )
        return self._finish(np.array(rows).reshape(len(texts), width), X)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return ``dgvectorizer0``, ``dgvectorizer1``, and so on."""
        check_is_fitted(self)
        return self._numbered(self.embedding_.shape[1])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = bool(self.supervised)
        return tags

    def _fit(self, X: Any, y: Any) -> Any:
        check_option(self.norm, "norm", ("l2", None))
        check_n_jobs(self.n_jobs)
        texts = check_texts(X, self._name)
        self._check_not_empty(texts)
        cleaner = TextCleaner(self.stop_words, tokenizer=self.tokenizer, stemmer=self.stemmer)
        settings = {name: getattr(self, name) for name in CorpusRealizer().get_params()}
        tokens = cleaner.fit_transform(texts)
        self.realizer_, self.cleaner_ = CorpusRealizer(**settings).fit(tokens, y), cleaner
        return tokens

    def _finish(self, means: np.ndarray, X: Any) -> Any:
        return self._wrap(unit(means) if self.norm else means, X)


def _embed(texts: Sequence[str], cleaner: TextCleaner, realizer: CorpusRealizer) -> Any:
    return _pool(cleaner.transform(texts), realizer)


def _pool(samples: Sequence[Sequence[str]], realizer: CorpusRealizer) -> np.ndarray:
    rows, ends = realizer._look_up(samples)
    shape = (len(samples), len(realizer.embedding_))
    sums = sp.csr_array((np.ones(len(rows)), rows, ends), shape) @ realizer.embedding_
    return sums / np.diff(ends).clip(1)[:, None]
