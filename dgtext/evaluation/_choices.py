"""The cross-evaluation's width and number of clusters, as steps of a pipeline."""

import math
import warnings
from typing import Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import silhouette_score
from sklearn.random_projection import GaussianRandomProjection
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from dgtext._core import _limits
from dgtext._core._saved import Saved
from dgtext._core._types import Labels, Matrix, Seed, Table
from dgtext._core._validation import check_integer, check_option, draw_seed

ROWS_PER_CLUSTER = 5  # A small corpus gets no more clusters than this allows.
_FLOATS = np.float64, np.float32
_KMEANS_STARTS = 10  # scikit-learn's default when the paper was written.
_SILHOUETTE_ROWS = 4000


class LibertiReducer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Saved):
    """Reduce sentence vectors to the width that Liberti 2020 chooses (section 4.4).

    Where the data has too few rows or columns for that width, the width shrinks to fit.

    Parameters
    ----------
    method : {"rp", "pca"}, default="rp"
        ``"rp"`` is a Gaussian random projection to ceil(1.8 ln n / 0.2^2) columns, for n rows.
    pca_components : int, default=400
        The width for ``"pca"``. The paper keeps 400 for realizations, and 3 for n-grams.
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    n_components_ : int
        The width.
    reducer_ : GaussianRandomProjection or PCA

    Examples
    --------
    >>> LibertiReducer().fit(np.ones((3940, 1460))).n_components_
    373
    """

    def __init__(
        self, method: str = "rp", *, pca_components: int = 400, random_state: Seed = None
    ) -> None:
        self.method = method
        self.pca_components = pca_components
        self.random_state = random_state

    def fit(self, X: Table, y: Labels = None) -> Self:
        """Choose the width, and fit the reducer. ``y`` is ignored."""
        check_option(self.method, "method", ("rp", "pca"))
        check_integer(self.pca_components, "pca_components", 1)
        X = validate_data(self, X, accept_sparse="csr", dtype=_FLOATS, ensure_min_samples=2)
        reducer = _projection(X) if self.method == "rp" else _pca(X, self.pca_components)
        reducer.set_params(random_state=self.random_state).set_output(transform="default")
        self.reducer_ = reducer.fit(X)
        self.n_components_ = self._n_features_out = reducer.n_components
        return self

    def transform(self, X: Table) -> np.ndarray:
        """Return a dense array of ``n_components_`` columns."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=_FLOATS, reset=False)
        return self.reducer_.transform(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class SilhouetteKMeans(ClusterMixin, Saved):
    """k-means, with the number of clusters that has the best silhouette.

    Liberti 2020 has from 3 to 16 clusters, and gives no rule for them. This is the rule by which
    :func:`cross_evaluate` chooses, where the paper's Table 1 has no count.

    Parameters
    ----------
    max_clusters : int, default=16
        Each count from 2 to this is tried, up to one cluster for every 5 rows.
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    n_clusters_ : int
    labels_ : ndarray of shape (n_samples,)
    kmeans_ : KMeans
        The chosen fit.
    silhouettes_ : ndarray
        The silhouette of each count from 2 on, from at most 4,000 rows.
    """

    def __init__(self, max_clusters: int = 16, *, random_state: Seed = None) -> None:
        self.max_clusters = max_clusters
        self.random_state = random_state

    def fit(self, X: Table, y: Labels = None) -> Self:
        """Cluster the rows of ``X``. ``y`` is ignored."""
        check_integer(self.max_clusters, "max_clusters", 2)
        X = validate_data(self, X, accept_sparse="csr", dtype=_FLOATS, ensure_min_samples=3)
        seed, most = draw_seed(self.random_state), max(X.shape[0] // ROWS_PER_CLUSTER, 2)
        fits = [fit_kmeans(X, count, seed) for count in range(2, min(self.max_clusters, most) + 1)]
        rows = np.random.default_rng(seed).permutation(X.shape[0])[:_SILHOUETTE_ROWS]
        self.silhouettes_ = np.array([_silhouette(X[rows], fit.labels_[rows]) for fit in fits])
        self.kmeans_ = fits[self.silhouettes_.argmax()]
        self.n_clusters_, self.labels_ = self.kmeans_.n_clusters, self.kmeans_.labels_
        return self

    def predict(self, X: Table) -> np.ndarray:
        """Return the nearest cluster of each row."""
        check_is_fitted(self)
        dtype = self.kmeans_.cluster_centers_.dtype
        X = validate_data(self, X, accept_sparse="csr", dtype=dtype, reset=False)
        return self.kmeans_.predict(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def fit_kmeans(X: Matrix, n_clusters: int, seed: int) -> KMeans:
    """Fit k-means as the paper does. Repeated rows may leave some of the clusters empty."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return KMeans(n_clusters, n_init=_KMEANS_STARTS, random_state=seed).fit(X)


def _silhouette(X: Matrix, labels: np.ndarray) -> float:
    return silhouette_score(X, labels) if np.ptp(labels) else -1.0


def _projection(X: Matrix) -> GaussianRandomProjection:
    n_rows, n_columns = X.shape
    width = min(math.ceil(1.8 * math.log(n_rows) / 0.2**2), n_columns)
    _limits.check_dense(width, n_columns, "Use SparseRandomProjection, or fewer sentences.")
    return GaussianRandomProjection(width)


def _pca(X: Matrix, most: int) -> PCA:
    n_rows, n_columns = X.shape
    width = min(most, n_rows - 1, n_columns)
    # Both solvers centre a sparse matrix without making it dense.
    small = n_columns <= 2000 and (n_rows > n_columns or (width == n_columns))
    solver = "covariance_eigh" if small else "arpack" if sp.issparse(X) else "auto"
    return PCA(width, svd_solver=solver)
