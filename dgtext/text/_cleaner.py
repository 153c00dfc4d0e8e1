"""TextCleaner: text to tokens."""

import heapq
from typing import Self

from dgtext._core._base import RaggedStep
from dgtext._core._types import Labels, Ragged, Stemmer, StopWords, Texts, Tokenizer
from dgtext._core._validation import check_integer, check_option, iter_texts
from dgtext.text._cleaning import Cleaning, stem_function, without_words
from dgtext.text._corpus import Corpus
from dgtext.text.languages._languages import stop_list
from dgtext.text.languages._stop_entries import plain_entries


class TextCleaner(RaggedStep):
    """Turn each text into its list of words (Liberti 2020, section 4.1).

    The steps are: mend markup and broken words, find the words, lower the case, drop stop words,
    stem, drop the most common words. The manual's page on words states each rule.

    Parameters
    ----------
    stop_words : str, collection of str or None, default="english"
        A language's English name or two-letter code, or your own words. ``"english"`` is a list
        of function words that keeps negations. None keeps every word. Without a ``tokenizer``,
        an entry may be several words, or an elision such as ``"l'"``.
    lowercase : bool, default=True
        Whether to lower the case. Stop words match in any case but capitals: "US" stays, in a
        text that also has lower case.
    tokenizer : callable or None, default=None
        Takes a normalised text and returns its tokens, in place of the mending and the word
        rules. Without one, Chinese, Japanese and Thai give pairs of characters.
    stemmer : str, callable or None, default=None
        ``"porter"``, ``"lancaster"``, a language of NLTK's Snowball stemmer such as
        ``"english"``, or a function from word to stem.
    drop_most_common : int, default=0
        How many of the training texts' most frequent words to drop as well.

    Attributes
    ----------
    stop_words_ : frozenset of str
        The stop words in use.
    common_words_ : frozenset of str
        The most frequent words, learned in ``fit``.

    Examples
    --------
    >>> TextCleaner().fit_transform(["The pond was not frozen."])[0]
    ['pond', 'not', 'frozen']
    """

    _takes_text = True
    _gives = "tokens"
    _old_rules = False
    _released_lists = False

    def __init__(
        self,
        stop_words: StopWords = "english",
        *,
        lowercase: bool = True,
        tokenizer: Tokenizer = None,
        stemmer: Stemmer = None,
        drop_most_common: int = 0,
    ) -> None:
        self.stop_words = stop_words
        self.lowercase = lowercase
        self.tokenizer = tokenizer
        self.stemmer = stemmer
        self.drop_most_common = drop_most_common

    def fit(self, X: Texts, y: Labels = None) -> Self:
        """Learn the most common words of the texts ``X``. ``y`` is ignored."""
        self._set_stop_words()
        if self.drop_most_common:
            self._learn(X)
        else:
            self._check_not_empty(sum(1 for _ in iter_texts(X, self._name)))
        return self

    def fit_transform(self, X: Texts, y: Labels = None) -> Ragged:
        """Fit on ``X``, then transform it. The texts are read once."""
        self._set_stop_words()
        return self._wrap(self._learn(X).lists(), X)

    def transform(self, X: Texts) -> Ragged:
        """Return an object array that holds one list of words per text."""
        self._check_fitted("stop_words_")
        return self._wrap(cleaning_of(self).corpus(X, self._name).lists(), X)

    def _set_stop_words(self) -> None:
        """Check the parameters, and do all of ``fit`` that needs no text."""
        check_option(self.lowercase, "lowercase", (True, False))
        check_integer(self.drop_most_common, "drop_most_common", 0)
        if self.tokenizer is not None and not callable(self.tokenizer):
            raise ValueError(f"tokenizer must be a function or None; got {self.tokenizer!r}.")
        stem_function(self.stemmer)
        self.stop_words_, self.common_words_ = stop_list(self.stop_words), frozenset[str]()
        self._old_rules = self._released_lists = False

    def _learn(self, X: Texts) -> Corpus:
        """Find the most common words of ``X``, and return the texts without them."""
        corpus = cleaning_of(self).corpus(X, self._name)
        self._check_not_empty(corpus.n_texts)
        if self.drop_most_common:
            # Ties go by spelling, so that the order of the texts does not matter.
            ranked = zip((-corpus.counts()).tolist(), corpus.words, strict=True)
            common = heapq.nsmallest(self.drop_most_common, ranked)
            self.common_words_ = frozenset(word for count, word in common if count)
        return without_words(corpus, self.common_words_)


def cleaning_of(cleaner: TextCleaner) -> Cleaning:
    """Return the rules that a fitted cleaner applies."""
    stop_words = cleaner.stop_words_
    if cleaner._released_lists and cleaner.tokenizer is None and not cleaner._old_rules:
        stop_words = plain_entries(stop_words)  # 0.2.0 knew no elisions and no stop phrases.
    return Cleaning(
        stop_words,
        bool(cleaner.lowercase),
        cleaner.tokenizer,
        cleaner.stemmer,
        cleaner.common_words_,
        cleaner._old_rules,
    )
