"""DGReducer: any matrix to K dimensions, by realizing its neighbour graph."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from dgtext._core import _limits
from dgtext._core._saved import Saved
from dgtext._core._types import OutputType, Seed
from dgtext._core._validation import (
    check_dtype,
    check_integer,
    check_n_jobs,
    check_option,
    draw_seed,
)
from dgtext.geometry.layout._layout import Layout
from dgtext.geometry.neighbours._search import METRICS, NeighbourGraph

MATRIX = {"accept_sparse": "csr", "dtype": (np.float64, np.float32)}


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
    dtype : float32, float64 or None, default=None
        The type of the points that ``transform`` returns. None is float64.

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
        dtype: OutputType = None,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.dtype = dtype

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find a point for each row of ``X``. ``y`` is ignored."""
        self._check_settings()
        seed, rows = draw_seed(self.random_state), validate_data(self, X, **MATRIX)
        _limits.check_dense(rows.shape[0], 3 * self.n_components, "Lower n_components.")
        _limits.check_dense(rows.shape[0], 4 * self.n_neighbors, "Lower n_neighbors.")
        graph = NeighbourGraph.of(rows, self.metric, self.n_neighbors, seed, self.n_jobs)
        layout = Layout.of(graph, self.n_components, seed, self.n_jobs, bool(self.verbose))
        self._neighbours, self._points, self._around = layout
        self.embedding_, self._n_features_out = layout.fitted_points(), self.n_components
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> np.ndarray:
        """Fit on ``X``, and return its points."""
        return self.fit(X).embedding_.astype(self.dtype)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Place each row among its nearest training rows. A training row gets its own point."""
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False, **MATRIX)
        layout = Layout(self._neighbours, self._points, self._around)
        return layout.new_points(rows, self.n_jobs).astype(self.dtype, copy=False)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _check_settings(self) -> None:
        check_integer(self.n_components, "n_components", 1, _limits.WORD_COMPONENTS)
        check_integer(self.n_neighbors, "n_neighbors", 1, _limits.NEIGHBOURS)
        check_option(self.metric, "metric", METRICS)
        check_n_jobs(self.n_jobs)
        check_dtype(self.dtype)
