"""The solver of the labelled problem: full-batch Adam with dropout, on two sparse layers.

A word is a weighted sum of its *parts*: itself, its grams, and the axes of a prior. A text is a
weighted sum of its words and pairs. Each table has a row for each feature, so one pass in order
gathers a feature's gradient, moves its point, and adds it to the sums of the next step.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from dgtext._core._jit import kernel
from dgtext._core._lanes import aligned_zeros, broadcast, fetch, store, total
from dgtext.geometry._step_rules import MEMORY, adam_step, bias_corrections

_RATE = 0.15
_KEEP = 0.75, 0.8  # At each step, this share of a text's features counts, and of a word's parts.
_MOMENTUM = 0.9
_LANES = 16  # Points are padded with zeros to a multiple of this.
_MASK = 4096  # Entries this far apart are dropped together, so the mask stays in the cache.

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # As ``sparse_rows`` gives them.


class Layers(NamedTuple):
    """Sparse tables of parts by words, of words by texts, and of pairs by texts."""

    parts: Rows
    words: Rows
    pairs: Rows
    n_texts: int


class FeaturePoints(NamedTuple):
    """The weighted points of parts and pairs, and their sums."""

    parts: np.ndarray
    pairs: np.ndarray
    words: np.ndarray
    texts: np.ndarray


def learn_feature_points(
    layers: Layers,
    weights: tuple[np.ndarray, np.ndarray],
    gradient: Callable[[np.ndarray], np.ndarray],
    n_axes: int,
    epsilon: float,
    n_steps: int,
    rng: np.random.Generator,
) -> FeaturePoints:
    """Move the points from zero, down the ``gradient`` of a loss by the texts' sums.

    ``weights`` are those of the parts and of the pairs.
    """
    width = -(-n_axes // _LANES) * _LANES
    wide = width if width > _LANES else None  # None compiles kernels that are a third faster.
    n_words = len(layers.words[2]) - 1
    parts, pairs = (
        (scales.astype("f"), aligned_zeros(len(scales), 2 * width), np.zeros(len(scales), "f"))
        for scales in weights
    )
    words, word_pulls = aligned_zeros(n_words, width), aligned_zeros(n_words, width)
    texts, pulls = aligned_zeros(layers.n_texts, width), aligned_zeros(layers.n_texts, width)
    keep = np.array(_KEEP, np.float32)[:, None]
    masks: np.ndarray = np.ones((2, _MASK), np.float32)
    after = masks
    for step in range(1, n_steps + 1):
        before, after = after, masks
        if step < n_steps:  # The last sums are whole.
            after = (rng.random(masks.shape, np.float32) < keep) / keep
        adam = *bias_corrections(_RATE, step, _MOMENTUM), epsilon
        pulls[:, :n_axes] = gradient(texts[:, :n_axes])
        words[:], texts[:] = 0, 0
        _carry(wide, *layers.words, before[0], word_pulls, pulls, True)
        _advance(wide, *layers.parts, *parts, word_pulls, before[1], words, after[1], *adam)
        _carry(wide, *layers.words, after[0], words, texts, False)
        _advance(wide, *layers.pairs, *pairs, pulls, before[0], texts, after[0], *adam)
    points = (state[:, :n_axes] * scales[:, None] for scales, state, _ in (parts, pairs))
    return FeaturePoints(*points, words[:, :n_axes], texts[:, :n_axes])  # type: ignore[call-arg]


@partial(kernel, fastmath=True)  # Only fit runs these, so rounding changes no saved output.
def _carry(
    wide: int | None,
    values: np.ndarray,
    columns: np.ndarray,
    ends: np.ndarray,
    mask: np.ndarray,
    points: np.ndarray,
    other: np.ndarray,
    gather: bool,
) -> None:
    """Gather each row of ``own`` from the rows of ``other`` that it is in, or add it to them."""
    width, last = _LANES if wide is None else wide, np.uint64(_MASK - 1)
    for row in range(len(points)):
        for k in range(0, width, _LANES):
            if gather:
                pull = broadcast(np.float32(0))
                for e in range(ends[row], ends[row + 1]):
                    share = broadcast(values[e] * mask[e & last])
                    pull = pull + share * fetch(other, columns[e] * width + k)
                store(points, row * width + k, pull)
            else:
                point = fetch(points, row * width + k)
                for e in range(ends[row], ends[row + 1]):
                    at, share = columns[e] * width + k, broadcast(values[e] * mask[e & last])
                    store(other, at, fetch(other, at) + share * point)


@partial(kernel, fastmath=True)
def _advance(
    wide: int | None,
    values: np.ndarray,
    columns: np.ndarray,
    ends: np.ndarray,
    weights: np.ndarray,
    state: np.ndarray,
    variances: np.ndarray,
    pulls: np.ndarray,
    before: np.ndarray,
    sums: np.ndarray,
    after: np.ndarray,
    rate: float,
    correction: float,
    epsilon: float,
) -> None:
    """Take one step. A row of ``state`` is a feature's point, and then its momentum.

    A point has one variance, not one for each axis, so no direction is favoured.
    """
    width, last, f = _LANES if wide is None else wide, np.uint64(_MASK - 1), np.float32
    for row in range(len(weights)):
        start, stop, at_point, squares = ends[row], ends[row + 1], 2 * row * width, broadcast(f(0))
        for k in range(0, width, _LANES):
            pull = broadcast(f(0))
            for e in range(start, stop):
                share = broadcast(values[e] * before[e & last])
                pull = pull + share * fetch(pulls, columns[e] * width + k)
            pull, at = pull * broadcast(weights[row]), at_point + width + k
            store(
                state,
                at,
                broadcast(f(_MOMENTUM)) * fetch(state, at) + broadcast(f(1 - _MOMENTUM)) * pull,
            )
            squares = squares + pull * pull
        variance = variances[row] = f(MEMORY) * variances[row] + f(1 - MEMORY) * total(squares)
        length = broadcast(adam_step(f(1), variance, f(rate), f(correction), f(epsilon)))
        for k in range(0, width, _LANES):
            point = fetch(state, at_point + k) - length * fetch(state, at_point + width + k)
            store(state, at_point + k, point)
            point = point * broadcast(weights[row])
            for e in range(start, stop):
                at, share = columns[e] * width + k, broadcast(values[e] * after[e & last])
                store(sums, at, fetch(sums, at) + share * point)
