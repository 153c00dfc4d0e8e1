"""A text's speech-graph measures, as means over a moving window, beside those of shuffled words."""

from typing import NamedTuple

import numpy as np

from dgtext._core._jit import helper, kernel
from dgtext._core.working._interrupts import stop_flag
from dgtext.graphs.speech._measures import N_MEASURES, measure_graph
from dgtext.text._corpus import Corpus

_ROUNDING = 1e-9  # Shuffles whose deviation is below this do not differ.


class Windowing(NamedTuple):
    """The checked settings of a fitted ``GraphStatistics``."""

    window: int | None
    step: int
    n_shuffles: int
    break_token: str | None
    seed: int


def text_measures(tokens: list[str], windowing: Windowing) -> np.ndarray:
    """Return three rows: the mean measures, those of shuffled words, and the mean z-scores."""
    words, runs = _words_and_runs(tokens, windowing.break_token)
    if not len(words):
        return np.zeros((3, N_MEASURES))
    length = min(windowing.window or len(words), len(words))
    # Every window is shuffled in the same ways, so a text's row depends on nothing but the text.
    orders = np.tile(np.arange(length), (windowing.n_shuffles, 1))
    if len(orders):
        np.random.default_rng(windowing.seed).permuted(orders, axis=1, out=orders)
    return _over_windows(words, runs, min(windowing.step, len(words)), orders, stop_flag())


def _words_and_runs(tokens: list[str], break_token: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Number the words, and say of each how many breaks come before it."""
    corpus = Corpus.of([tokens])
    words = corpus.tokens
    is_break = np.array([word == break_token for word in corpus.words], bool)[words]
    return words[~is_break], is_break.cumsum(dtype=np.int64)[~is_break]


@kernel
def _over_windows(
    words: np.ndarray, runs: np.ndarray, step: int, orders: np.ndarray, stop: np.ndarray
) -> np.ndarray:
    """``orders`` has a row for each shuffle, and is as wide as a window."""
    length, totals = orders.shape[1], np.zeros((3, N_MEASURES))
    node_of = np.full(words.max() + 1, -1)
    starts = range(0, len(words) - length + 1, step)
    for start in starts:
        nodes, n_nodes = _as_nodes(words[start : start + length], node_of)
        joined = np.flatnonzero(np.diff(runs[start : start + length]) == 0)
        found = measure_graph(n_nodes, nodes[joined], nodes[joined + 1], stop)
        totals[0] += found
        if len(orders):
            mean, deviation = _by_chance(nodes, n_nodes, joined, orders, stop)
            totals[1] += mean
            totals[2] += np.where(deviation > _ROUNDING, (found - mean) / deviation, 0.0)
        if stop[0]:
            break
    return totals / len(starts)


@helper
def _as_nodes(words: np.ndarray, node_of: np.ndarray) -> tuple[np.ndarray, int]:
    """Number a window's words from 0, and count them. ``node_of`` is all -1, before and after."""
    nodes, n_nodes = np.empty(len(words), np.int64), 0
    for position, word in enumerate(words):
        if node_of[word] < 0:
            node_of[word] = n_nodes
            n_nodes += 1
        nodes[position] = node_of[word]
    for word in words:
        node_of[word] = -1
    return nodes, n_nodes


@helper
def _by_chance(
    nodes: np.ndarray, n_nodes: int, joined: np.ndarray, orders: np.ndarray, stop: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean and the standard deviation of the measures over the shuffles, by Welford."""
    mean, squares = np.zeros(N_MEASURES), np.zeros(N_MEASURES)
    for done, order in enumerate(orders):
        shuffled = nodes[order]
        measures = measure_graph(n_nodes, shuffled[joined], shuffled[joined + 1], stop)
        difference = measures - mean
        mean += difference / (done + 1)
        squares += difference * (measures - mean)
    return mean, np.sqrt(squares / len(orders))
