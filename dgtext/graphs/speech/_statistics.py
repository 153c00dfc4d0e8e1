"""GraphStatistics: tokens to the measures of their speech graph."""

from typing import NamedTuple, Self

import numpy as np

from dgtext._core import _limits
from dgtext._core._base import VectorStep
from dgtext._core._jit import helper, kernel
from dgtext._core._types import Labels, OutputType, Seed, Table, TokenLists
from dgtext._core._validation import (
    check_dtype,
    check_integer,
    check_n_jobs,
    check_tokens,
    draw_seed,
)
from dgtext._core.working._interrupts import stop_flag
from dgtext._core.working._parallel import map_chunks
from dgtext.graphs.speech._measures import MEASURES, N_MEASURES, measure_graph
from dgtext.text._corpus import Corpus

_CHUNK_GRAPHS = 5000  # About so many graphs are measured in one call of a thread.
_ROUNDING = 1e-9  # Shuffles whose deviation is below this do not differ.


class GraphStatistics(VectorStep):
    """Measure each token list's speech graph (Mota et al. 2012, 2014).

    Each distinct word is a node, and an edge leads from each word to the next. Fourteen measures
    of that graph are averaged over a moving window, so that texts of different lengths compare.
    A text with no word gives zeros. The measures describe a text, and diagnose nothing.

    Keep the function words, as the papers do: ``TextCleaner(stop_words=None)``.

    Parameters
    ----------
    window : int or None, default=30
        The words of one graph. A shorter text is one graph. None makes one graph of each text.
    step : int, default=1
        The words by which the window moves.
    n_shuffles : int, default=0
        How often the words of each window are shuffled. If this is not 0, each measure gets two
        more columns. ``_shuffled`` is its mean over the shuffles. ``_z`` is the mean over the
        windows of its distance from that, in the shuffles' standard deviations.
    break_token : str or None, default=None
        A token that marks a break, such as a change of speaker. It is no node, and no edge
        crosses it. With no breaks, every graph is connected.
    random_state : int, RandomState or None, default=None
    n_jobs : int or None, default=None
        Threads. The output does not depend on it.
    dtype : float32, float64 or None, default=None
        The type of the output. None is float64.

    Attributes
    ----------
    seed_ : int
        The seed of the shuffles.

    Examples
    --------
    >>> step = GraphStatistics().set_output(transform="pandas")
    >>> step.fit_transform(["to be or not to be".split()])[["nodes", "edges", "repeated_edges"]]
       nodes  edges  repeated_edges
    0    4.0    5.0             1.0
    """

    def __init__(
        self,
        window: int | None = 30,
        *,
        step: int = 1,
        n_shuffles: int = 0,
        break_token: str | None = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
        dtype: OutputType = None,
    ) -> None:
        self.window = window
        self.step = step
        self.n_shuffles = n_shuffles
        self.break_token = break_token
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.dtype = dtype

    def fit(self, X: TokenLists, y: Labels = None) -> Self:
        """Check the token lists ``X``, and fix the seed of the shuffles. ``y`` is ignored."""
        self._check_not_empty(self._checked(X))
        self.seed_ = draw_seed(self.random_state)
        return self

    def transform(self, X: TokenLists) -> Table:
        """Return an array with a row for each token list, and 14 columns, or 42 with shuffles."""
        self._check_fitted("seed_")
        texts, names = self._checked(X), self.get_feature_names_out()
        windowing = Windowing(self.window, self.step, self.n_shuffles, self.break_token, self.seed_)
        costs = [(1 + len(tokens) / self.step) * (1 + self.n_shuffles) for tokens in texts]
        rows = map_chunks(
            _measure, texts, windowing, costs=costs, chunk_cost=_CHUNK_GRAPHS, n_jobs=self.n_jobs
        )
        table = np.reshape(rows, (len(texts), 3 * len(MEASURES)))
        return self._wrap(np.ascontiguousarray(table[:, : len(names)]), X)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return the names of the measures, and then any for the shuffles."""
        endings = ("", "_shuffled", "_z") if self.n_shuffles else ("",)
        return np.array([name + ending for ending in endings for name in MEASURES], dtype=object)

    def _checked(self, X: TokenLists) -> list[list[str]]:
        if self.window is not None:
            check_integer(self.window, "window", 2)
        check_integer(self.step, "step", 1)
        check_integer(self.n_shuffles, "n_shuffles", 0, _limits.SHUFFLES)
        if not isinstance(self.break_token, str | None) or self.break_token == "":
            raise ValueError(f"break_token must be a token or None; got {self.break_token!r:.40}.")
        check_n_jobs(self.n_jobs)
        check_dtype(self.dtype)
        texts = check_tokens(X, self._name)
        for i, tokens in enumerate(texts):
            self._check_size(tokens, i)
        return texts

    def _check_size(self, tokens: list[str], position: int) -> None:
        """Every pair of a graph's nodes has a path, so the time grows with their square."""
        length, way_out = min(self.window or len(tokens), len(tokens)), "Use a smaller window."
        _limits.check_dense(self.n_shuffles, length, way_out)
        if length > _limits.SPEECH_WORDS:
            what = f"Sample {position} has {{}} different words"
            _limits.check_limit(len(set(tokens)), _limits.SPEECH_WORDS, what, way_out)


class Windowing(NamedTuple):
    """The checked settings of a fitted ``GraphStatistics``."""

    window: int | None
    step: int
    n_shuffles: int
    break_token: str | None
    seed: int


def _measure(texts: list[list[str]], windowing: Windowing) -> list[np.ndarray]:
    return [_text_measures(tokens, windowing) for tokens in texts]


def _text_measures(tokens: list[str], windowing: Windowing) -> np.ndarray:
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
