"""CorpusRealizer: word vectors learned by distance geometry."""

import warnings
from typing import Self

import numpy as np
from sklearn.utils import Tags

from dgtext._core import _limits
from dgtext._core._interrupts import interruptibly
from dgtext._core._types import Labels, Seed, TokenLists
from dgtext._core._validation import check_integer, check_labels, check_option, draw_seed
from dgtext.clouds._table import WordTable
from dgtext.embeddings._learning import learn_words
from dgtext.text._corpus import Corpus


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
        random_state: Seed = None,
        *,
        min_df: int | None = None,
        max_iter: int = 30,
    ) -> None:
        self.n_components = n_components
        self.supervised = supervised
        self.random_state = random_state
        self.min_df = min_df
        self.max_iter = max_iter

    def fit(self, X: TokenLists, y: Labels = None) -> Self:
        """Learn a vector for each word of the token lists ``X``."""
        self._check_settings()
        return self._fit(self._encoded(X), y)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = bool(self.supervised)
        return tags

    def _check_settings(self) -> None:
        check_integer(self.n_components, "n_components", 1, _limits.WORD_COMPONENTS)
        check_option(self.supervised, "supervised", (True, False))
        check_integer(self.max_iter, "max_iter", 0)
        if self.min_df is not None:
            check_integer(self.min_df, "min_df", 1)

    def _fit(self, corpus: Corpus, y: Labels) -> Self:
        rng = np.random.default_rng(draw_seed(self.random_state))
        self._check_not_empty(corpus.n_texts)
        labels = check_labels(y, corpus.n_texts, "supervised=True")[1] if self.supervised else None
        settings = self.n_components, self.min_df, self.max_iter
        words, self.embedding_ = interruptibly(learn_words, corpus, labels, *settings, rng)
        if not words:
            warnings.warn("The texts have no word to learn; every vector is zero.", stacklevel=3)
        self.vocabulary_ = dict(zip(words, range(len(words)), strict=True))
        return self._note_fit()
