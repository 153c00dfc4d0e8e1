"""A text or a word as one number, and rows of numbers that are looked up by it."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np


def digests_of(strings: Iterable[str]) -> np.ndarray:
    """Return a number for each string, which is the same in every process. Spaces do not count."""
    spelled = (" ".join(string.split()).encode(errors="replace") for string in strings)
    parts = (hashlib.blake2b(data, digest_size=8).digest() for data in spelled)
    return np.frombuffer(b"".join(parts), "<u8")


def places_among(known: np.ndarray, digests: np.ndarray) -> np.ndarray:
    """Return the position of each digest among the sorted ``known`` ones, or -1."""
    if not len(known):
        return np.full(len(digests), -1)
    order, places = np.argsort(digests), np.empty(len(digests), int)  # In order, it is quicker.
    places[order] = np.searchsorted(known, digests[order]).clip(max=len(known) - 1)
    return np.where(known[places] == digests, places, -1)


class Lookup(NamedTuple):
    """A row of numbers for each of some strings, which are known by their sorted digests."""

    digests: np.ndarray
    rows: np.ndarray

    def rows_of(self, digests: np.ndarray, missing: float) -> np.ndarray:
        """Return each digest's row. An unknown one's row is full of ``missing``."""
        places = places_among(self.digests, digests)
        rows = np.full((len(digests), self.rows.shape[1]), missing, self.rows.dtype)
        rows[places >= 0] = self.rows[places[places >= 0]]
        return rows
