"""Which texts a person should judge next."""

from typing import NamedTuple, Self

import numpy as np

_CHANCE = 0.15  # Texts that lie right on a boundary are alike, so some further ones get a turn.
_RARE_POWER = 0.7
_BOUNDARY_ANSWERS = 6  # So many answers near a theme's boundary fix its count.
_SURPRISE = 0.2  # An answer is near it if the first probability was off by so much.


class Doubts(NamedTuple):
    """The fitted texts that are still open, and how sure the coder is of each theme in each."""

    positions: np.ndarray
    sureness: np.ndarray  # It is low for even odds, and infinite for a cell that was judged.
    waits: np.ndarray  # How long each theme waits between its turns.
    n_urgent: np.ndarray | int = 0  # Each theme's first turns that come before all others.

    @classmethod
    def of(
        cls,
        digests: np.ndarray,
        has_words: np.ndarray,
        probabilities: np.ndarray,
        seed: int,
        n_answers: np.ndarray,
    ) -> Self:
        """Take the first copy of each text. A judged cell's probability is given as NaN.

        ``n_answers`` counts, for each theme, the judgements that were near its boundary.
        """
        _, firsts = np.unique(digests, return_index=True)
        is_open = has_words & ~np.isnan(probabilities).all(axis=1)
        positions = firsts[is_open[firsts]]
        probabilities = probabilities[positions]
        sizes = (probabilities > 0.5).sum(axis=0).clip(len(positions) / 50 + 1)
        chance = _CHANCE * np.random.default_rng(seed).random(probabilities.shape)
        n_urgent = (_BOUNDARY_ANSWERS - n_answers).clip(0)
        sureness = np.nan_to_num(np.abs(probabilities - 0.5) + chance, nan=np.inf)
        return cls(positions, sureness.astype(np.float32), sizes**_RARE_POWER, n_urgent)

    def most_doubtful(self, count: int) -> np.ndarray:
        """Let the themes take turns at the text nearest to their boundary. Rare ones get more."""
        places = self.sureness.argsort(axis=0).argsort(axis=0)
        turns = (places + 0.5) * self.waits
        turns = np.where(places < self.n_urgent, places - self.n_urgent, turns)
        turns[np.isinf(self.sureness)] = np.inf
        return self.positions[np.argsort(turns.min(axis=1), kind="stable")[:count]]


def count_near(first_probabilities: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Count each theme's judged ``cells`` that its own words had left in doubt, or had wrong."""
    return np.sum(np.abs(first_probabilities - cells) > _SURPRISE, axis=0)
