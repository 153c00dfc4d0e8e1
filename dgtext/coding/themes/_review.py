"""Which texts a person should judge next."""

from typing import NamedTuple, Self

import numpy as np

_CHANCE = 0.3  # Texts that lie right on a boundary are alike, so some further ones get a turn.
_RARE_POWER = 0.7


class Doubts(NamedTuple):
    """The fitted texts that are still open, and how sure the coder is of each theme in each."""

    positions: np.ndarray
    sureness: np.ndarray  # It is low for even odds, and infinite for a cell that was judged.
    waits: np.ndarray  # How long each theme waits between its turns.

    @classmethod
    def of(
        cls, digests: np.ndarray, has_words: np.ndarray, probabilities: np.ndarray, seed: int
    ) -> Self:
        """Take the first copy of each text. A judged cell's probability is given as NaN."""
        _, firsts = np.unique(digests, return_index=True)
        is_open = has_words & ~np.isnan(probabilities).all(axis=1)
        positions = firsts[is_open[firsts]]
        probabilities = probabilities[positions]
        chance = _CHANCE * np.random.default_rng(seed).random(probabilities.shape)
        sureness = np.nan_to_num(np.abs(probabilities - 0.5) + chance, nan=np.inf)
        sizes = (probabilities > 0.5).sum(axis=0).clip(len(positions) / 50 + 1)
        return cls(positions, sureness.astype(np.float32), sizes**_RARE_POWER)

    def most_doubtful(self, count: int) -> np.ndarray:
        """Let the themes take turns at the text nearest to their boundary. Rare ones get more."""
        places = self.sureness.argsort(axis=0).argsort(axis=0)
        turns = np.where(np.isinf(self.sureness), np.inf, (places + 0.5) * self.waits)
        return self.positions[np.argsort(turns.min(axis=1), kind="stable")[:count]]
