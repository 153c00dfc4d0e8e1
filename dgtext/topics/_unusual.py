"""How unusual a unit is: how far it lies from all others, and how rare its words are."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dgtext.text._cleaning import Cleaning
from dgtext.text._corpus import Corpus

_OPENING = 600  # Characters that are read.
_DOUBT = 1.0  # Words of usual rarity that are added to each unit. One rare word shows little.
_WORDS = 3.0  # How much the words' rarity counts, beside the remoteness of the vector.
_FULL_LENGTH = 3  # A unit of fewer content words says too little to be very unusual.
_MOST_SCORES = 20_000


@dataclass(eq=False, repr=False)
class Oddness:
    """Knows in how many units of the fit each word stood, and the scores of those units."""

    stop_words: frozenset[str]
    counts: dict[str, int]
    n_passages: int
    mean: float = 0.0  # Of the fitted units' rarity, with the next.
    spread: float = 1.0
    scores: np.ndarray | None = None

    @classmethod
    def fitted(
        cls, texts: list[str], remoteness: np.ndarray, stop_words: frozenset[str]
    ) -> tuple[Self, np.ndarray]:
        """Learn from distinct units, and return how unusual each of them is too."""
        corpus = _corpus(texts, stop_words)
        counts = np.bincount(corpus.distinct_words()[1], minlength=len(corpus.words))
        recurring = {
            word: n for word, n in zip(corpus.words, counts.tolist(), strict=True) if n > 1
        }
        self = cls(stop_words, recurring, len(texts))
        rarity = self._rarity(corpus, counts - 1)  # A unit is no witness for its own words.
        self.mean, self.spread = float(rarity.mean()), float(rarity.std()) or 1.0
        scores = self._scores(corpus, rarity, remoteness)
        self.scores = np.sort(scores)[:: 1 + len(scores) // _MOST_SCORES]
        return self, self._ranks(scores)

    def __call__(self, texts: list[str], remoteness: np.ndarray) -> np.ndarray:
        """Return, for each new unit, the share of the fitted ones that are less unusual.

        ``remoteness`` is the share of the fitted vectors that lie in denser places, or NaN.
        """
        corpus = _corpus(texts, self.stop_words)
        counts = np.array([self.counts.get(word, 0) for word in corpus.words], int)
        return self._ranks(self._scores(corpus, self._rarity(corpus, counts), remoteness))

    def _rarity(self, corpus: Corpus, counts: np.ndarray) -> np.ndarray:
        """Return the mean surprise of each unit's words, given the ``counts`` of the words."""
        surprise = np.log((self.n_passages + 1) / (counts.clip(0) + 1))[corpus.tokens]
        sums = np.bincount(corpus.text_numbers(), surprise, corpus.n_texts)
        return (sums + _DOUBT * 0.5 * np.log(self.n_passages + 1)) / (corpus.lengths + _DOUBT)

    def _scores(self, corpus: Corpus, rarity: np.ndarray, remoteness: np.ndarray) -> np.ndarray:
        """A unit with words but no vector is as remote as can be. One with neither is NaN."""
        remoteness = np.where(np.isnan(remoteness) & (corpus.lengths > 0), 1, remoteness)
        scores = -np.log(1.002 - remoteness) - 1 + _WORDS * (rarity - self.mean) / self.spread / 2
        brevity = np.sqrt(corpus.lengths.clip(0.2, _FULL_LENGTH) / _FULL_LENGTH)
        return np.where(scores > 0, scores * brevity, scores)

    def _ranks(self, scores: np.ndarray) -> np.ndarray:
        assert self.scores is not None
        known = self.scores[~np.isnan(self.scores)]
        return np.where(np.isnan(scores), np.nan, np.searchsorted(known, scores) / len(known))


def _corpus(texts: list[str], stop_words: frozenset[str]) -> Corpus:
    return Cleaning(stop_words).corpus([text[:_OPENING] for text in texts], "CorpusMap")
