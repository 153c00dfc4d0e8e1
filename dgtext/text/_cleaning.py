"""The rules by which texts become tokens: which words are found, dropped and stemmed."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from joblib import effective_n_jobs

from dgtext._core import _limits
from dgtext._core._types import Stemmer, Texts, Tokenizer
from dgtext._core._validation import check_option, iter_texts
from dgtext._core.working._parallel import map_stream
from dgtext.text import _old_rules
from dgtext.text._corpus import Corpus
from dgtext.text._encoding import chunks, encode, even_chunks
from dgtext.text._words import fold, normalize

NumberedChunk = tuple[int, list[str]]  # The position of the first text, and the texts.
_MANY_TEXTS = 100


class Cleaning(NamedTuple):
    """The settings of a fitted :class:`TextCleaner`, which other steps can apply themselves."""

    stop_words: frozenset[str] = frozenset()
    lowercase: bool = True
    tokenizer: Tokenizer = None
    stemmer: Stemmer = None
    common_words: frozenset[str] = frozenset()
    old_rules: bool = False  # Whether words are found as 0.1.0 found them.

    @property
    def is_plain(self) -> bool:
        """Whether the tokens are just the built-in words in lower case, less the stop words."""
        is_special = self.tokenizer or self.stemmer or self.common_words or self.old_rules
        return self.lowercase and not is_special

    def corpus(self, X: Texts, owner: str, n_jobs: int | None = 1) -> Corpus:
        """Check and clean the texts ``X``. An error names the step ``owner``."""
        return Corpus.join(map_stream(self.encode, numbered_chunks(X, owner), n_jobs=n_jobs))

    def encode(self, chunk: NumberedChunk) -> Corpus:
        """Clean some texts that have been checked."""
        if self.tokenizer is None and not self.old_rules:
            corpus = encode(chunk[1], self.stop_words, self.lowercase)
        else:
            corpus = self._tokenized(chunk)
        if stem := stem_function(self.stemmer):
            corpus = corpus.rewritten(stem)
        return without_words(corpus, self.common_words)

    def _tokenized(self, chunk: NumberedChunk) -> Corpus:
        """Find the words one text at a time, and drop the stop words."""
        first, texts = chunk
        corpus = Corpus.of(self._tokens(text, i) for i, text in enumerate(texts, first))
        if self.lowercase:
            return without_words(corpus, self.stop_words)
        lower = str.lower if self.old_rules else fold
        return corpus.rewritten(lambda word: None if lower(word) in self.stop_words else word)

    def _tokens(self, text: str, position: int) -> list[str]:
        if self.tokenizer is None:
            return _old_rules.words(text, self.lowercase)
        spelling = _old_rules.spelling if self.old_rules else normalize
        found = self.tokenizer(spelling(text, self.lowercase))
        if isinstance(found, Iterable) and not isinstance(found, str):
            tokens = list(found)
            if all(isinstance(token, str) for token in tokens):
                return [token for token in tokens if token]
        raise ValueError(
            f"tokenizer must return a list of strings; on sample {position} it did not."
        )


def without_words(corpus: Corpus, words: frozenset[str]) -> Corpus:
    """Drop every token that is one of ``words``."""
    return corpus.rewritten(lambda word: None if word in words else word) if words else corpus


def numbered_chunks(
    X: Texts, owner: str, most: int = 2**16, n_jobs: int | None = None
) -> Iterator[NumberedChunk]:
    """Check the texts as they come. Yield lists of them, each with the number of its first."""
    if isinstance(X, list) and len(X) > _MANY_TEXTS and _need_no_check(X):
        parts = even_chunks(X, most, effective_n_jobs(n_jobs))
    else:
        parts = chunks(iter_texts(X, owner), most)
    first = 0
    for chunk in parts:
        yield first, chunk
        first += len(chunk)


def _need_no_check(texts: list[str]) -> bool:
    """Pass over a list with no loop in Python, during which no other thread could run."""
    return {*map(type, texts)} == {str} and max(map(len, texts)) <= _limits.TEXT_CHARACTERS


def stem_function(stemmer: Stemmer) -> Callable[[str], str] | None:
    """Check the parameter ``stemmer``, and return the function that it stands for."""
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
