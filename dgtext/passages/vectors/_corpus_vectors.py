"""The vectors that a map learns from its own texts."""

import math
from itertools import pairwise

import numpy as np
import regex

from dgtext.features._vectorizer import DGVectorizer
from dgtext.geometry._projection import Projection
from dgtext.text._words import find_words

_WIDTHS = 8, 48  # Between these, the width is the square root of the number of texts.
FEW_TEXTS = 500  # In fewer, the function words that texts share are chance.
_TINY = 50
_SHORT = 200  # Characters of the median text.
_KATAKANA, _OTHER = r"[\p{Katakana}\u30fc]", r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\u30fc]]"
_JAPANESE_WORD = regex.compile(
    rf"(?<!{_KATAKANA}){_KATAKANA}++|(?<!{_OTHER}){_OTHER}++"
    r"|\p{Han}{2}|(?<!\p{Han})\p{Han}(?!\p{Han})",
    regex.V1,
)


def are_short(texts: list[str]) -> bool:
    """Tell whether most of the texts are no more than a sentence or two."""
    return bool(np.median([len(text) for text in texts if text] or [0]) <= _SHORT)


def corpus_vectorizer(n_texts: int, stop_words: frozenset[str], n_jobs: int | None) -> DGVectorizer:
    """Return the unfitted encoder of a map. Its seed is fixed, so that the topics are too."""
    width = int(np.clip(math.isqrt(n_texts), *_WIDTHS))
    # The realization of the words' graph adds nothing at this width.
    vectorizer = DGVectorizer(width, random_state=0, stop_words=stop_words, max_iter=0)
    if "これ" in stop_words:
        vectorizer.set_params(tokenizer=japanese_words)
    elif n_texts < _TINY:
        vectorizer.set_params(tokenizer=words_and_numbered_names)
    return vectorizer.set_params(n_jobs=n_jobs)


def words_and_numbered_names(text: str) -> list[str]:
    """Return the words, and each name with its number, such as "windows 10", twice more.

    Among a few short texts, nothing else tells that the number belongs to the name.
    """
    words = find_words(text)
    numbered = [f"{a} {b}" for a, b in pairwise(words) if a.isalpha() and b[0].isdigit()]
    return words + 2 * numbered


def japanese_words(text: str) -> list[str]:
    """Return the words of Japanese that carry its subject. Hiragana mostly spell its grammar.

    A run of katakana is one word. Of a run of kanji, each pair is taken.
    """
    return _JAPANESE_WORD.findall(text, overlapped=True)


# By the names that they have in a project's file.
TOKENIZERS = {"numbered names": words_and_numbered_names, "japanese": japanese_words}


def with_function_words(
    texts: list[str], rows: np.ndarray, banned: frozenset[str], n_jobs: int | None
) -> np.ndarray:
    """Join the texts' ``rows`` with vectors that have read their function words too.

    In a short text, words such as "why", "from" and "still" tell one subject from the next.
    """
    whole = np.asarray(corpus_vectorizer(len(texts), banned, n_jobs).fit_transform(texts))
    joined = np.hstack([Projection.of(part)(part) for part in (rows, whole)])
    return Projection.of(joined, rows.shape[1])(joined)
