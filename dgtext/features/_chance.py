"""Whether a text's signature is more than chance."""

from collections.abc import Callable
from itertools import chain

import numpy as np

from dgtext.text._corpus import numbering

_BLOCK = 2**22  # Numbers in the random clouds that are held at one time.
_LEAST_SHARED = 0.05  # Of a corpus's points, those that two texts share.


def chance_of_signatures(
    clouds: list[np.ndarray],
    corpus: list[np.ndarray],
    signatures: Callable[[list[np.ndarray]], np.ndarray],
    n_draws: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each cloud's number of distinct points, its distance from chance, and its p-value.

    A random cloud is the first so many distinct words of the shuffled corpus. Clouds of one size
    share their random clouds.
    """
    words, tokens = _distinct(np.concatenate(corpus))
    _check_words_recur(np.split(tokens, np.cumsum([*map(len, corpus)])[:-1]))
    sizes = np.array([len(_distinct(cloud)[0]) for cloud in clouds], int)
    if sizes.max(initial=0) > len(words):
        raise ValueError(
            f"Sample {sizes.argmax()} has {sizes.max():,} distinct points, but the corpus has only "
            f"{len(words):,}. Pass the clouds of the whole corpus."
        )
    counts = np.bincount(tokens, minlength=len(words))
    # In a shuffled corpus, the wait for a word is exponential, and shorter for a frequent one.
    waits = (rng.exponential(size=len(words)) / counts for _ in range(n_draws))
    orders = np.array([wait.argsort()[: sizes.max(initial=0)].copy() for wait in waits])
    observed, results = signatures(clouds), np.empty((len(clouds), 2))
    for size in np.unique(sizes):
        n_blocks = min(n_draws * size * words.shape[1] // _BLOCK + 1, n_draws)
        blocks = np.array_split(orders[:, :size], n_blocks)
        drawn = np.vstack([signatures(list(words[block])) for block in blocks])
        for i in np.flatnonzero(sizes == size):
            results[i] = _distance_and_p_value(observed[i], drawn)
    return sizes, results[:, 0], results[:, 1]


def _check_words_recur(texts: list[np.ndarray]) -> None:
    """Refuse clouds whose points belong to their own text, as any draw from them is unlike them."""
    distinct = {frozenset(text.tolist()) for text in texts}
    spread = np.bincount(np.fromiter(chain.from_iterable(distinct), int))
    if spread[spread > 1].sum() <= _LEAST_SHARED * spread.sum():
        raise ValueError(
            "These texts share almost no points. permutation_test needs a word to have one point "
            "in every text: use CorpusRealizer or WordVectors, and not DGRealizer, and pass many "
            "texts as corpus."
        )


def _distinct(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct rows, and which of them each row is. ``np.unique`` is slow here."""
    numbers = numbering()
    found = np.array([numbers[row.tobytes()] for row in points], int)
    return points[np.unique(found, return_index=True)[1]], found


def _distance_and_p_value(observed: np.ndarray, drawn: np.ndarray) -> tuple[float, float]:
    """Rank a signature by its distance from the mean of all, so that none is treated apart."""
    rows = np.vstack([observed, drawn])
    distances = np.linalg.norm(rows - rows.mean(axis=0), axis=1)
    return distances[0], np.mean(distances >= distances[0] * (1 - 1e-9))
