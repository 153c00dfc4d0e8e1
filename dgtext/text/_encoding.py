"""Texts to an encoded corpus, without their stop words."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import compress, count, repeat

import numpy as np

from dgtext.text._corpus import NO_RUNS, Corpus, expand
from dgtext.text._scan import Pieces, scan
from dgtext.text._words import find_words, fold, in_capitals

# A chunk's tables then fit a core's cache, and few of its words are looked up again in the next.
_CHUNK_CHARACTERS = 2**21
_TEXT_COST = 40  # What a text costs beyond its characters.


def chunks(texts: Iterable[str], most: int = 2**16) -> Iterator[list[str]]:
    """Group a stream into lists of at most ``most`` texts, and of bounded size."""
    chunk, room = list[str](), _CHUNK_CHARACTERS
    cost = max(_TEXT_COST, _CHUNK_CHARACTERS // most)
    for text in texts:
        chunk.append(text)
        room -= len(text) + cost
        if room <= 0:
            yield chunk
            chunk, room = [], _CHUNK_CHARACTERS
    if chunk:
        yield chunk


def encode(texts: list[str], stop_words: frozenset[str], lowercase: bool = True) -> Corpus:
    """Find the words of each text. A stop word stays where it is in capitals that count."""
    pieces = scan(texts, lowercase, _has_hyphen(stop_words))
    words = pieces.spellings()
    new = _targets(np.arange(len(words)), words if lowercase else map(str.lower, words), stop_words)
    if not len(pieces.hard):
        return Corpus(words, *expand(pieces.codes, pieces.ends, new, NO_RUNS))
    numbers = dict(zip(words, count()))

    def number(word: str, folded: str) -> int:
        return numbers.setdefault(folded if lowercase else word, len(numbers))

    runs = _read_hard(pieces, stop_words, number, new)
    return Corpus(list(numbers), *expand(pieces.codes, pieces.ends, new, runs))


class KnownWords:
    """Encodes many chunks straight into a vocabulary's numbers, and drops other words.

    The vocabulary is scanned as each chunk's first text. Its words so get the same numbers every
    time, and no plain piece need become a Python string.
    """

    def __init__(self, vocabulary: Mapping[str, int], stop_words: frozenset[str]) -> None:
        self.vocabulary, self.stop_words = vocabulary, stop_words
        # The scan takes one possessive off each word.
        self._first = " ".join([*filter(str.isascii, vocabulary), ""]).replace("'s ", "'s's ")
        words = scan([self._first], True, _has_hyphen(stop_words)).spellings()
        numbers = np.fromiter(map(vocabulary.get, words, repeat(-1)), np.int32, len(words))
        self._new = _targets(numbers, words, stop_words)

    def encode(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the ``tokens`` and ``ends`` of a corpus, in lower case."""
        pieces = scan([self._first, *texts], True, _has_hyphen(self.stop_words))
        new = np.full(2 * len(pieces.starts), -1, np.int32)
        new[: len(self._new)] = self._new
        runs = _read_hard(
            pieces, self.stop_words, lambda _, word: self.vocabulary.get(word, -1), new
        )
        return expand(pieces.codes, pieces.ends[1:], new, runs)


@functools.lru_cache(maxsize=8)
def _has_hyphen(stop_words: frozenset[str]) -> bool:
    return any("-" in word for word in stop_words)


def _targets(numbers: np.ndarray, folded: Iterable[str], stop_words: frozenset[str]) -> np.ndarray:
    """Lead both codes of each plain piece to its number, but a stop word's first to nothing."""
    new = numbers.astype(np.int32).repeat(2)
    new[[*compress(count(0, 2), map(stop_words.__contains__, folded))]] = -1
    return new


def _read_hard(
    pieces: Pieces, stop_words: frozenset[str], number: Callable[[str, str], int], new: np.ndarray
) -> np.ndarray:
    """Apply the full rules. Return the runs of words, and point the pieces' codes at them."""
    runs, targets = list[int](), list[int]()
    for piece in pieces.hard_spellings():
        plain, with_capitals = [], []
        for word in find_words(piece, stop_words):
            kept = (folded := fold(word)) not in stop_words
            if (kept or in_capitals(word)) and (own := number(word, folded)) >= 0:
                with_capitals.append(own)
                plain += [own] * kept
        targets += -2 - len(runs), -3 - len(runs) - len(plain)
        runs += len(plain), *plain, len(with_capitals), *with_capitals
    new.reshape(-1, 2)[pieces.hard] = np.array(targets, np.int32).reshape(-1, 2)
    return np.array(runs, np.int32)
