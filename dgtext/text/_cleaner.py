"""TextCleaner: text to tokens."""

import functools
import heapq
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import chain, filterfalse
from typing import Any, Self

from sklearn.utils.validation import check_is_fitted

from dgtext._core._base import RaggedStep
from dgtext._core._validation import as_samples, check_integer, check_option, check_texts
from dgtext.text._stop_words import ENGLISH_STOP_WORDS
from dgtext.text._words import find_words, lacks_spaces, normalize


class TextCleaner(RaggedStep):
    """Turn each text into its list of words (Liberti 2020, section 4.1).

    The steps are: normalise Unicode, lower the case, find the words, drop stop words, stem,
    drop the most common words.

    Parameters
    ----------
    stop_words : "english", collection of str or None, default="english"
        ``"english"`` is a list of function words that keeps negations. None keeps every word.
    lowercase : bool, default=True
        Whether to lower the case. Stop words match in any case.
    tokenizer : callable or None, default=None
        Takes a normalised text and returns its tokens. By default a word is a run of letters,
        digits and combining marks, with apostrophes inside it. Chinese, Japanese and Thai,
        which put no space between words, need a tokenizer.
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

    def __init__(
        self,
        stop_words: str | Collection[str] | None = "english",
        *,
        lowercase: bool = True,
        tokenizer: Callable[[str], Iterable[str]] | None = None,
        stemmer: str | Callable[[str], str] | None = None,
        drop_most_common: int = 0,
    ) -> None:
        self.stop_words = stop_words
        self.lowercase = lowercase
        self.tokenizer = tokenizer
        self.stemmer = stemmer
        self.drop_most_common = drop_most_common

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the most common words of the texts ``X``. ``y`` is ignored."""
        check_option(self.lowercase, "lowercase", (True, False))
        check_integer(self.drop_most_common, "drop_most_common", 0)
        if self.tokenizer is not None and not callable(self.tokenizer):
            raise ValueError(f"tokenizer must be a function or None; got {self.tokenizer!r}.")
        _stem_function(self.stemmer)
        texts = check_texts(X, self._name)
        self._check_not_empty(texts)
        if self.tokenizer is None and lacks_spaces(" ".join(text[:200] for text in texts[:200])):
            warnings.warn(
                "These texts put no spaces between words, so each clause becomes one token. "
                "Pass a tokenizer, or split the words beforehand.",
                stacklevel=2,
            )
        self.stop_words_ = _stop_list(self.stop_words)
        self.common_words_: frozenset[str] = frozenset()
        if self.drop_most_common:
            counts = Counter(chain.from_iterable(self._clean(texts)))
            # Ties go by spelling, so that the order of the texts does not matter.
            common = heapq.nsmallest(self.drop_most_common, counts, lambda w: (-counts[w], w))
            self.common_words_ = frozenset(common)
        return self

    def transform(self, X: Any) -> Any:
        """Return an object array that holds one list of words per text."""
        check_is_fitted(self)
        return self._wrap(self._clean(check_texts(X, self._name)), X)

    def _clean(self, texts: list[str]) -> list[list[str]]:
        stem = _stem_function(self.stemmer)
        stop = self.stop_words_
        is_stop = stop.__contains__ if self.lowercase else lambda word: word.lower() in stop
        cleaned = []
        for i, text in enumerate(texts):
            words: Iterable[str] = self._tokenize(normalize(text, self.lowercase), i)
            words = filterfalse(is_stop, words)
            if stem is not None:
                words = map(stem, words)
            if self.common_words_:
                words = filterfalse(self.common_words_.__contains__, words)
            # One string per distinct word: a corpus then costs 8 bytes a token.
            cleaned.append(list(map(sys.intern, words)))
        return cleaned

    def _tokenize(self, text: str, position: int) -> list[str]:
        if self.tokenizer is None:
            return find_words(text)
        found = self.tokenizer(text)
        if isinstance(found, Iterable) and not isinstance(found, str):
            tokens = list(found)
            if all(isinstance(token, str) for token in tokens):
                return [str(token) for token in tokens if token]
        raise ValueError(
            f"tokenizer must return a list of strings; on sample {position} it did not."
        )


def _stop_list(stop_words: Any) -> frozenset[str]:
    if stop_words is None:
        return frozenset()
    if hasattr(stop_words, "columns"):
        stop_words = as_samples(stop_words, "stop_words")
    if isinstance(stop_words, str):
        if stop_words == "english":
            return ENGLISH_STOP_WORDS
    elif isinstance(stop_words, Collection) and all(isinstance(w, str) for w in stop_words):
        return frozenset(map(normalize, stop_words))
    raise ValueError(
        f"stop_words must be 'english', a list of strings or None; got {stop_words!r:.60}."
    )


def _stem_function(stemmer: Any) -> Callable[[str], str] | None:
    if stemmer is None:
        return None
    if not callable(stemmer):
        from nltk import stem

        check_option(stemmer, "stemmer", ("lancaster", *stem.SnowballStemmer.languages))
        if stemmer != "lancaster":
            # A new stemmer for each word, as the Arabic one remembers the words before.
            return functools.cache(lambda word: stem.SnowballStemmer(stemmer).stem(word))
        stemmer = stem.LancasterStemmer().stem
    return functools.cache(lambda word: str(stemmer(word)))
