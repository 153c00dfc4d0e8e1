"""Texts whose copies would swamp a topic that is about something else, as an auto-reply's do."""

import numpy as np

from dgtext.text._cleaning import Cleaning

_LEAST_COPIES, _MOST_REPEATS = 10, 20
_SWAMPING = 0.4  # Of its topic's texts.
_SHARING = 0.25  # It belongs there if this share of the others have one of its words.
_OPENING, _MOST_READ = 1000, 200


def swamping_texts(
    texts: list[str], topics: np.ndarray, copies: np.ndarray, stop_words: frozenset[str]
) -> np.ndarray:
    """Return the positions of the distinct texts that need a topic of their own.

    Each has a topic, which is -1 if it has no vector, and a number of ``copies``.
    """
    sizes = np.bincount(topics + 1, copies)[topics + 1]
    is_heavy = (copies >= _LEAST_COPIES) & ((copies >= _SWAMPING * sizes) | (topics < 0))
    heavy = np.flatnonzero(is_heavy)
    swamping = []
    for row in heavy[np.argsort(-copies[heavy], kind="stable")][:_MOST_REPEATS]:
        others = np.setdiff1d(np.flatnonzero(topics == topics[row]), [row])[:_MOST_READ]
        openings = [texts[i][:_OPENING] for i in (row, *others)]
        words, *others_words = map(set, Cleaning(stop_words).corpus(openings, "CorpusMap").lists())
        n_sharing = max((sum(word in other for other in others_words) for word in words), default=0)
        if words and (topics[row] < 0 or n_sharing < _SHARING * len(others)):
            swamping.append(row)
    return np.array(swamping, int)
