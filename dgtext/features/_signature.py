"""PersistenceSignature: the topological vector of Michel et al. 2017."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from dgtext._core import _limits
from dgtext._core._base import VectorStep, index_of
from dgtext._core._types import Clouds, Labels, OutputType, Seed, Table
from dgtext._core._validation import check_clouds, check_dtype, check_integer, draw_seed
from dgtext.features._persistence import Diagrams, RipsStep
from dgtext.text._corpus import numbering
from dgtext.topology._carriere import signatures
from dgtext.topology._distances import Matrices
from dgtext.topology._rips import rips_bars

_WIDEST = 1_000_000
_BLOCK = 2**22  # Numbers in the random clouds that are held at one time.
_LEAST_SHARED = 0.05  # Of a corpus's points, those that two texts share.


class PersistenceSignature(RipsStep, VectorStep):
    """Describe each cloud's shape by its persistent homology (Michel et al. 2017, section 2.3).

    The signature does not depend on the cloud's pose, on the order of its points or on their
    repeats, unless ``sequence=True``. On the paper's tasks it is little better than chance: measure
    before you rely on it.

    Parameters
    ----------
    homology_dimensions : int or sequence of int, default=(0, 1)
        0 counts clusters, 1 loops, 2 voids.
    n_components : int, default=50
        Values per homology dimension.
    metric, max_points, n_jobs, verbose, sequence
        As in :class:`PersistenceDiagrams`.
    dtype : float32, float64 or None, default=None
        The type of the output. None is float64. A PyTorch network needs float32.

    Attributes
    ----------
    homology_dimensions_ : tuple of int

    Examples
    --------
    The bars of this cloud are (0, 1), (0, 4) and (0, 10).

    >>> line = [[0], [1], [5], [15]]
    >>> PersistenceSignature(homology_dimensions=0, n_components=4).fit_transform([line])
    array([[2. , 0.5, 0.5, 0. ]])
    """

    def __init__(
        self,
        homology_dimensions: int | Sequence[int] = (0, 1),
        n_components: int = 50,
        metric: str = "euclidean",
        max_points: int | str | None = "auto",
        *,
        n_jobs: int | None = None,
        verbose: bool = False,
        sequence: bool = False,
        dtype: OutputType = None,
    ) -> None:
        self.homology_dimensions = homology_dimensions
        self.n_components = n_components
        self.metric = metric
        self.max_points = max_points
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.sequence = sequence
        self.dtype = dtype

    def fit(self, X: Clouds, y: Labels = None) -> Self:
        """Check the parameters and the clouds ``X``. ``y`` is ignored."""
        check_integer(self.n_components, "n_components", 1, _WIDEST)
        check_dtype(self.dtype)
        return super().fit(X)

    def fit_transform(self, X: Clouds, y: Labels = None) -> Table:
        """Fit on ``X``, then transform it. The clouds are checked once."""
        clouds = self._clouds(X)
        self._check_not_empty(clouds)
        table = self._table(clouds)
        self.homology_dimensions_ = self._dimensions()
        return self._wrap(table, X)

    def transform(self, X: Clouds) -> Table:
        """Return an array with ``n_components`` columns for each homology dimension."""
        check_is_fitted(self)
        return self._wrap(self._table(self._clouds(X)), X)

    def diagrams(self, X: Clouds) -> list[Diagrams]:
        """Return what :meth:`PersistenceDiagrams.transform` does, as a list. It needs no fit."""
        return self._diagrams(X)

    def permutation_test(
        self,
        X: Clouds,
        corpus: Clouds | None = None,
        *,
        n_permutations: int = 199,
        random_state: Seed = None,
    ) -> pd.DataFrame:
        """Test whether each cloud's signature is that of words drawn at random. It needs no fit.

        Each random cloud has as many distinct points as the one that is tested. They are drawn
        from the corpus's own words, each as often as the corpus uses it.

        Parameters
        ----------
        X : list of clouds
            From :class:`CorpusRealizer` or :class:`WordVectors`, by which a word has the same
            point in every text.
        corpus : list of clouds or None, default=None
            The clouds from which words are drawn. None is ``X``.
        n_permutations : int, default=199
            Random clouds of each size. No p-value is below ``1 / (n_permutations + 1)``.
        random_state : int, RandomState or None, default=None

        Returns
        -------
        DataFrame
            One row per cloud: ``n_points`` (distinct ones), ``distance`` (from the mean signature
            of its size) and ``p_value``, which is not corrected for the number of clouds.
        """
        if self.sequence or self.metric == "precomputed":
            raise ValueError("permutation_test takes neither a sequence nor precomputed distances.")
        check_integer(n_permutations, "n_permutations", 1, _limits.SHUFFLES)
        clouds = self._clouds(X, finite=True)
        width = next((cloud.shape[1] for cloud in clouds if len(cloud)), None)
        pool = clouds if corpus is None else check_clouds(corpus, "The parameter corpus", width)
        if len(pool) < 2:
            raise ValueError("permutation_test draws from the words of many texts: pass corpus.")
        rng = np.random.default_rng(draw_seed(random_state))
        found = _chance_of_signatures(clouds, pool, self._table, n_permutations, rng)
        columns = dict(zip(("n_points", "distance", "p_value"), found, strict=True))
        return pd.DataFrame(columns, index_of(X))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return ``h0_0``, ``h0_1``, and so on."""
        check_is_fitted(self)
        ranks = range(self.n_components)
        return np.array([f"h{d}_{i}" for d in self.homology_dimensions_ for i in ranks], object)

    def _table(self, clouds: list[np.ndarray]) -> np.ndarray:
        check_integer(self.n_components, "n_components", 1, _WIDEST)
        width = self.n_components * len(self._dimensions())
        _limits.check_dense(len(clouds), width, "Lower n_components, or transform in batches.")
        read = partial(_vectors, width=self.n_components)
        return np.array(self._run(clouds, read)).reshape(-1, width)


def _vectors(matrices: Matrices, dimensions: Sequence[int], width: int) -> np.ndarray:
    return np.hstack([signatures(*bars, int(width)) for bars in rips_bars(matrices, dimensions)])


def _chance_of_signatures(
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
