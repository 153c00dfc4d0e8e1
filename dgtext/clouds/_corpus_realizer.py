"""CorpusRealizer: word vectors learned by distance geometry."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from dgtext._core import _limits
from dgtext._core._interrupts import interruptibly
from dgtext._core._validation import (
    check_integer,
    check_labels,
    check_option,
    check_tokens,
    draw_seed,
)
from dgtext.clouds._corpus_graph import class_problem, word_problem
from dgtext.clouds._counts import Corpus, document_frequency, inverse_frequency, read_corpus
from dgtext.clouds._profiles import class_profiles, word_profiles
from dgtext.clouds._table import WordTable
from dgtext.geometry._axes import unit
from dgtext.geometry._bounds import realize_bounded

_PROFILE_WIDTH = 100


class CorpusRealizer(WordTable):
    """Learn word vectors by realizing one graph-of-words of the whole corpus.

    Co-occurrence gives each word exact distances to the words most like it, and lower bounds
    on its distances to others. A word's direction comes from a realization of that graph.
    Its length holds its weight, so that a text's vector is the plain mean of its cloud.

    Parameters
    ----------
    n_components : int, default=10
        The dimension K.
    supervised : bool, default=False
        Whether ``fit`` uses the class labels ``y``. The classes then become vertices of the
        graph. If False, ``y`` is never read.
    random_state : int, RandomState or None, default=None
    min_df : int or None, default=None
        Keep a word that this many passages hold. A passage is a text, or a part of a text
        that has over 256 tokens. None means 2, or 1 in a corpus so small that no more than
        2,000 words recur.
    max_iter : int, default=30
        Steps of the realization. 0 gives its starting point.

    Attributes
    ----------
    vocabulary_ : dict
        Each word's row of ``embedding_``. The most widespread words come first.
    embedding_ : ndarray of shape (n_words, n_components)

    Examples
    --------
    >>> tokens = [["ice", "snow"], ["snow", "ice", "frost"], ["bean", "hoe"], ["hoe", "weed"]]
    >>> words = CorpusRealizer(n_components=2, random_state=0).fit(tokens)
    >>> sorted(word for word, cosine in words.nearest_words("ice", 2))
    ['frost', 'snow']
    >>> words.transform([["snow", "unseen", "bean"]])[0].shape
    (2, 2)
    """

    def __init__(
        self,
        n_components: int = 10,
        supervised: bool = False,
        random_state: Any = None,
        *,
        min_df: int | None = None,
        max_iter: int = 30,
    ) -> None:
        self.n_components = n_components
        self.supervised = supervised
        self.random_state = random_state
        self.min_df = min_df
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn a vector for each word of the token lists ``X``."""
        check_integer(self.n_components, "n_components", 1, _limits.WORD_COMPONENTS)
        check_option(self.supervised, "supervised", (True, False))
        check_integer(self.max_iter, "max_iter", 0)
        if self.min_df is not None:
            check_integer(self.min_df, "min_df", 1)
        rng = np.random.default_rng(draw_seed(self.random_state))
        samples = check_tokens(X, self._name)
        self._check_not_empty(samples)
        labels = check_labels(y, len(samples), "supervised=True")[1] if self.supervised else None

        corpus = read_corpus(samples, self.min_df)
        if corpus.words:
            self.embedding_ = interruptibly(self._embed, corpus, labels, rng)
        else:
            warnings.warn("The texts have no word to learn; every vector is zero.", stacklevel=2)
            self.embedding_ = np.empty((0, self.n_components))
        self.vocabulary_ = {word: row for row, word in enumerate(corpus.words)}
        self._note_settings()
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = bool(self.supervised)
        return tags

    def _embed(
        self, corpus: Corpus, labels: np.ndarray | None, rng: np.random.Generator
    ) -> np.ndarray:
        width, n_words = max(_PROFILE_WIDTH, self.n_components), len(corpus.words)
        n_classes = 0 if labels is None else labels.max() + 1
        _limits.check_limit(n_classes, _limits.CLASSES, "y has {} classes", "Merge the rare ones.")
        _limits.check_dense(n_words, width + n_classes, "Raise min_df, or lower n_components.")
        profiles = word_profiles(corpus, width, rng)
        counts = corpus.counts(corpus.passage_of_token)
        if labels is None:
            problem = word_problem(profiles, document_frequency(counts), self.n_components, rng)
        else:
            profiles = class_profiles(corpus, labels, profiles, rng)
            problem = class_problem(profiles, document_frequency(counts), self.n_components)
        points = realize_bounded(problem.graph, problem.start, self.max_iter)[:n_words]
        if labels is None:  # Here only the direction of a point has proved to be worth keeping.
            points = unit(points)
        weights = problem.weights * np.sqrt(inverse_frequency(counts))
        embedding = points.astype(float) * weights[:, None]
        return embedding / np.sqrt(np.sum(embedding**2) / n_words)
