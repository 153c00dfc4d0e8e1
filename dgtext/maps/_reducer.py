"""DGReducer: any matrix to K dimensions, by realizing its neighbour graph."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import threadpool_limits

from dgtext._core import _limits
from dgtext._core._saved import Saved
from dgtext._core._types import Matrix, Seed
from dgtext._core._validation import check_integer, check_n_jobs, check_option, draw_seed
from dgtext.geometry._axes import main_axes
from dgtext.geometry._extremes import tamed
from dgtext.geometry._layout import lay_out
from dgtext.geometry._nearest import Found
from dgtext.geometry._neighbours import METRICS, Neighbours
from dgtext.geometry._placing import CANDIDATES, place, surroundings

MATRIX = {"accept_sparse": "csr", "dtype": (np.float64, np.float32)}
_AXES_ROWS = 20_000  # Enough to find the main axes.
_NARROW = 256  # Up to this many columns, the covariance is quicker than a randomized SVD.


class DGReducer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Saved):
    """Reduce a dense or sparse matrix to K dimensions. This can stand where UMAP or PCA does.

    Each row is joined to its nearest rows, and that graph is realized with a lower bound on the
    distance between all other pairs. Nearness is kept; the sizes of groups, and the gaps between
    them, mean little. Identical rows share one point.

    Parameters
    ----------
    n_components : int, default=2
    n_neighbors : int, default=10
        More gives tighter groups, with less detail inside them. Neighbours are exact for up to
        20,000 distinct rows, and come from an index beyond that.
    metric : "euclidean" or "cosine", default="euclidean"
    random_state : int, RandomState or None, default=None
    n_jobs : int or None, default=None
        Threads. The result does not depend on it.
    verbose : bool, default=False
        Whether to show progress.

    Attributes
    ----------
    embedding_ : ndarray of shape (n_samples, n_components)
        The training rows' points.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X = load_iris().data
    >>> reducer = DGReducer(random_state=0).fit(X)
    >>> reducer.embedding_.shape, bool((reducer.transform(X[:3]) == reducer.embedding_[:3]).all())
    ((150, 2), True)
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        n_neighbors: int = 10,
        metric: str = "euclidean",
        random_state: Seed = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find a point for each row of ``X``. ``y`` is ignored."""
        self._fit(X)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> np.ndarray:
        """Fit on ``X``, and return its points."""
        return self.fit(X).embedding_.copy()

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Place each row among its nearest training rows. A training row gets its own point."""
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False, **MATRIX)
        return np.concatenate([*self._neighbours.visit(rows, CANDIDATES, self._place, self.n_jobs)])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _fit(self, X: ArrayLike) -> Found:
        """Fit, and return each distinct row's neighbours."""
        check_integer(self.n_components, "n_components", 1, _limits.WORD_COMPONENTS)
        check_integer(self.n_neighbors, "n_neighbors", 1, _limits.NEIGHBOURS)
        check_option(self.metric, "metric", METRICS)
        check_n_jobs(self.n_jobs)
        seed, rows = draw_seed(self.random_state), validate_data(self, X, **MATRIX)
        _limits.check_dense(rows.shape[0], 3 * self.n_components, "Lower n_components.")
        _limits.check_dense(rows.shape[0], 4 * self.n_neighbors, "Lower n_neighbors.")
        neighbours = Neighbours(rows, self.metric, seed)
        found, distances = neighbours.within(self.n_neighbors, self.n_jobs)
        start = _principal_components(tamed(neighbours.rows), self.n_components)
        self._points = lay_out(
            found, start, neighbours.order(), seed, self.n_jobs, bool(self.verbose)
        )
        self._neighbours, self._around = neighbours, surroundings(self._points, self.n_jobs)
        self.embedding_ = self._points[neighbours.owner]
        self._n_features_out = self.n_components
        return found, distances

    def _place(self, queries: Matrix, near: Found) -> np.ndarray:
        return place(queries, near, self._neighbours.rows, self._points, self._around)


def _principal_components(rows: Matrix, count: int) -> np.ndarray:
    """Return the rows along their main axes, with zeros where they have too few."""
    sample = rows[:: -(-rows.shape[0] // _AXES_ROWS)]
    with threadpool_limits(1):
        if isinstance(sample, np.ndarray) and sample.shape[1] <= _NARROW:
            centred = sample - sample.mean(axis=0, dtype=float)
            wanted = min(count, sample.shape[1])
            points = rows @ main_axes(centred.T @ centred, wanted).astype(np.float32)
        else:
            if not isinstance(rows, np.ndarray):  # It may have millions of empty columns.
                rows = sample = rows[:, np.unique(np.r_[0, rows.indices])]
            axes = randomized_svd(sample, min(count + 5, *sample.shape), random_state=0)[2]
            points = rows @ axes.T
            points -= points.mean(axis=0)
            points = points @ main_axes(points.T @ points, min(count, len(axes)))
    return np.pad(points - points.mean(axis=0), [(0, 0), (0, count - points.shape[1])])
