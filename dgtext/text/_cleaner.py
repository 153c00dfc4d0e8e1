"""TextCleaner: text to tokens."""

import functools
import heapq
from collections.abc import Callable, Iterable, Iterator
from typing import Self
from weakref import WeakKeyDictionary

from dgtext._core._base import RaggedStep
from dgtext._core._types import Labels, Ragged, Stemmer, StopWords, Texts, Tokenizer
from dgtext._core._validation import check_integer, check_option, iter_texts
from dgtext.text import _old_rules
from dgtext.text._corpus import Corpus
from dgtext.text._encoding import KnownWords, chunks, encode
from dgtext.text._languages import stop_list
from dgtext.text._stop_entries import plain_entries
from dgtext.text._words import fold, normalize

_KNOWN_WORDS = 200_000  # More take longer to scan than a chunk of texts does.
# Each cleaner's, kept outside it so that transform changes no estimator, and no saved file grows.
_latest: WeakKeyDictionary[object, KnownWords] = WeakKeyDictionary()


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
        self._prepare()
        if self.drop_most_common:
            self._learn(X)
        else:
            self._check_not_empty(sum(1 for _ in iter_texts(X, self._name)))
        return self

    def fit_transform(self, X: Texts, y: Labels = None) -> Ragged:
        """Fit on ``X``, then transform it. The texts are read once."""
        return self._wrap(self._prepare()._learn(X).lists(), X)

    def transform(self, X: Texts) -> Ragged:
        """Return an object array that holds one list of words per text."""
        self._check_fitted("stop_words_")
        return self._wrap(self._corpus(X).lists(), X)

    def _prepare(self) -> Self:
        """Do all of ``fit`` that needs no text."""
        check_option(self.lowercase, "lowercase", (True, False))
        check_integer(self.drop_most_common, "drop_most_common", 0)
        if self.tokenizer is not None and not callable(self.tokenizer):
            raise ValueError(f"tokenizer must be a function or None; got {self.tokenizer!r}.")
        _stem_function(self.stemmer)
        self.stop_words_, self.common_words_ = stop_list(self.stop_words), frozenset[str]()
        self._old_rules = self._released_lists = False
        return self

    @property
    def _stop_list(self) -> frozenset[str]:
        """The stop entries in force. A fit by 0.2.0 knew no elisions and no stop phrases."""
        return plain_entries(self.stop_words_) if self._released_lists else self.stop_words_

    def _learn(self, X: Texts) -> Corpus:
        corpus = self._corpus(X)
        self._check_not_empty(corpus.n_texts)
        if not self.drop_most_common:
            return corpus
        # Ties go by spelling, so that the order of the texts does not matter.
        ranked = zip((-corpus.counts()).tolist(), corpus.words, strict=True)
        common = heapq.nsmallest(self.drop_most_common, ranked)
        self.common_words_ = frozenset(word for count, word in common if count)
        return self._without_common(corpus)

    def _corpus(self, X: Texts) -> Corpus:
        return Corpus.join(self._encode(*own) for own in numbered_chunks(X, self._name))

    def _encode(self, first: int, texts: list[str]) -> Corpus:
        """Clean some checked texts, of which the first is sample number ``first``."""
        stop, lowercase = self.stop_words_, bool(self.lowercase)
        if self.tokenizer is None and not self._old_rules:
            corpus = encode(texts, self._stop_list, lowercase)
        else:
            lower = str if lowercase else str.lower if self._old_rules else fold
            corpus = Corpus.of(self._tokenize(text, i) for i, text in enumerate(texts, first))
            corpus = corpus.rewritten(lambda word: None if lower(word) in stop else word)
        if stem := _stem_function(self.stemmer):
            corpus = corpus.rewritten(stem)
        return self._without_common(corpus)

    def _known_words(self, vocabulary: dict[str, int], n_rows: int) -> KnownWords | None:
        """Return the quicker way to many texts' numbers in a vocabulary, if it applies."""
        special = self.tokenizer or self.stemmer or self.common_words_ or self._old_rules
        if special or not self.lowercase or len(vocabulary) > _KNOWN_WORDS:
            return None
        known, now = _latest.get(self), (vocabulary, n_rows, self._stop_list)
        if known is None or (known.vocabulary, known.n_rows, known.stop_words) != now:
            known = _latest[self] = KnownWords(dict(vocabulary), n_rows, self._stop_list)
        return known

    def _without_common(self, corpus: Corpus) -> Corpus:
        common = self.common_words_
        return corpus.rewritten(lambda word: None if word in common else word) if common else corpus

    def _tokenize(self, text: str, position: int) -> list[str]:
        if self.tokenizer is None:
            return _old_rules.words(text, self.lowercase)
        spelling = _old_rules.spelling if self._old_rules else normalize
        found = self.tokenizer(spelling(text, self.lowercase))
        if isinstance(found, Iterable) and not isinstance(found, str):
            tokens = list(found)
            if all(isinstance(token, str) for token in tokens):
                return [token for token in tokens if token]
        raise ValueError(
            f"tokenizer must return a list of strings; on sample {position} it did not."
        )


def numbered_chunks(X: Texts, owner: str, most: int = 2**16) -> Iterator[tuple[int, list[str]]]:
    """Check the texts as they come. Yield lists of them, each with the number of its first."""
    first = 0
    for chunk in chunks(iter_texts(X, owner), most):
        yield first, chunk
        first += len(chunk)


def _stem_function(stemmer: Stemmer) -> Callable[[str], str] | None:
    if stemmer is None:
        return None
    if callable(stemmer):
        return lambda word: str(stemmer(word))
    from nltk.stem import SnowballStemmer

    check_option(stemmer, "stemmer", ("lancaster", *SnowballStemmer.languages))
    return _named_stemmer(stemmer)


@functools.lru_cache(maxsize=1)
def _named_stemmer(name: str) -> Callable[[str], str]:
    """The latest stems are kept, as each chunk of a corpus has mostly the same words."""
    from nltk.stem import LancasterStemmer, SnowballStemmer

    remembered = functools.lru_cache(maxsize=2**16)
    if name == "lancaster":
        (stemmer := LancasterStemmer()).parseRules()
        return remembered(stemmer.stem)
    # A new stemmer for each word, as the Arabic one remembers the words before.
    return remembered(lambda word: SnowballStemmer(name).stem(word))
