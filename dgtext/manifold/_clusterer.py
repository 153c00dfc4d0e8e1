"""PersistenceClusterer: clusters as the persistent peaks of density."""

import math
import warnings
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from dgtext._core import _limits
from dgtext._core._saved import Saved
from dgtext._core._types import Matrix
from dgtext._core._validation import check_integer, check_n_jobs, check_option, check_positive
from dgtext.geometry.neighbours._exact import is_fitted_row
from dgtext.geometry.neighbours._search import METRICS, NeighbourGraph, Neighbours
from dgtext.manifold._reducer import MATRIX
from dgtext.topology._tomato import (
    MergeTree,
    before_gulf,
    linked_neighbours,
    log_density,
    merge_tree,
    noise_level,
)

_GRAPH, _DENSITY = 15, 50
_CHANCE = 1.4  # Among m neighbourhoods, few stand out by 1.4 ln m standard errors by chance.
_HOSTS = 500  # A component of the graph may join one of this many, the highest.


class PersistenceClusterer(ClusterMixin, Saved):
    """Cluster the rows of a dense or sparse matrix by ToMATo (Chazal et al. 2013).

    Each row climbs its neighbour graph to a peak of density. A peak's persistence is its height
    above the pass to a higher one. Peaks of little persistence merge, and the rest are the
    clusters. Every row gets one, and clusters may have any shape. Five rows or more that lie far
    from all others are a cluster. The order of the rows makes no difference.

    Parameters
    ----------
    n_clusters : int or None, default=None
        How many of the most persistent peaks to keep. If there are too few, both numbers of
        neighbours are lowered. None keeps the peaks above ``threshold``.
    metric : "euclidean" or "cosine", default="euclidean"
    n_neighbors : int or None, default=None
        Neighbours in the graph. None is 15, and fewer below 676 rows.
    density_neighbors : int or None, default=None
        Density is minus the log of the root mean square distance to this many. None is 50, or
        the square root of the number of rows if less.
    threshold : float or None, default=None
        The least persistence of a cluster. None is a level that the noise of the density seldom
        reaches, given the number of rows and their intrinsic dimension.
    n_jobs : int or None, default=None
        Threads. The result does not depend on it.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Cluster 0 has the most persistent peak.
    n_clusters_ : int
    diagram_ : ndarray of shape (n_peaks, 2)
        The density at each peak and at its pass, most persistent first. The top of a component
        of the graph has no pass, and minus infinity there.
    density_ : ndarray of shape (n_samples,)
    threshold_ : float

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> clusterer = PersistenceClusterer().fit(make_moons(400, noise=0.05, random_state=0)[0])
    >>> clusterer.n_clusters_, int(clusterer.cut(5).max())
    (2, 4)
    """

    _radii: np.ndarray | None = None  # Of the neighbourhoods. A fit by 0.2.0 has none.

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        metric: str = "euclidean",
        n_neighbors: int | None = None,
        density_neighbors: int | None = None,
        threshold: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.n_neighbors = n_neighbors
        self.density_neighbors = density_neighbors
        self.threshold = threshold
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find the clusters of the rows of ``X``. ``y`` is ignored."""
        self._check_settings()
        rows = validate_data(self, X, **MATRIX)
        if (self.n_clusters or 0) > rows.shape[0]:
            raise ValueError(f"n_clusters is {self.n_clusters}, but n_samples={rows.shape[0]}.")
        n_linked, n_counted = self._neighbourhood_sizes(rows.shape[0])
        neighbours = Neighbours(rows, self.metric, 0, by_value=True)
        graph = NeighbourGraph(
            neighbours, *neighbours.within(max(n_linked, n_counted), self.n_jobs)
        )
        hills = _Hills.of(graph, n_linked, n_counted)
        while len(hills.tree.peaks) < (self.n_clusters or 0) and hills.can_shrink:
            hills = hills.with_fewer_neighbours(graph)

        tree = hills.tree
        self._order = _rank_peaks(tree, neighbours.rows)
        self._neighbours, self._tree, self._density = neighbours, tuple(tree), hills.density
        self._count, self._radii = hills.n_linked, hills.radii
        self.diagram_ = np.c_[tree.births, tree.deaths][self._order]
        self.density_ = hills.density[neighbours.owner]
        self.threshold_ = self.threshold or _chance_level(graph, hills.n_counted)
        n_persistent = int((tree.persistence >= self.threshold_).sum())
        self.labels_ = self.cut(self.n_clusters or n_persistent)
        self.n_clusters_ = int(self.labels_.max()) + 1
        return self

    def cut(self, n_clusters: int) -> np.ndarray:
        """Return the training rows' labels for another number of clusters, from the merge tree.

        Each cluster of a finer cut lies within one of a coarser cut.
        """
        check_is_fitted(self, "diagram_")
        check_integer(n_clusters, "n_clusters", 1)
        if n_clusters > len(self._order):
            message = f"{n_clusters} clusters were asked for; the density's peaks allow "
            warnings.warn(f"{message}{len(self._order)}.", ConvergenceWarning, stacklevel=2)
        tree = MergeTree(*self._tree)
        return tree.cut(self._order[:n_clusters])[tree.hills][self._neighbours.owner]

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Give each row the cluster of its densest neighbour. A training row keeps its own."""
        check_is_fitted(self, "labels_")
        rows = validate_data(self, X, reset=False, **MATRIX)
        found, distances = self._neighbours.around(rows, self._count + 1, self.n_jobs)
        copies = np.bincount(self._neighbours.owner)[found]
        nearer = copies.cumsum(axis=1) - copies
        near = nearer < self._count
        if self._radii is not None:
            near &= before_gulf(distances, nearer, self._radii[found])
        densest = np.where(near, self._density[found], -np.inf).argmax(axis=1)
        chosen = found[np.arange(len(found)), np.where(is_fitted_row(distances), 0, densest)]
        return self.labels_[self._neighbours.first[chosen]]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _neighbourhood_sizes(self, n_rows: int) -> tuple[int, int]:
        """Return how many neighbours a row is linked to, and how many give its density."""
        root = math.isqrt(n_rows)
        n_linked = self.n_neighbors or min(_GRAPH, 2 + root // 2)
        n_counted = self.density_neighbors or min(_DENSITY, root)
        _limits.check_dense(n_rows, max(n_linked, n_counted), "Take fewer neighbours.")
        return n_linked, n_counted

    def _check_settings(self) -> None:
        for name in ("n_clusters", "n_neighbors", "density_neighbors"):
            if (value := getattr(self, name)) is not None:
                check_integer(value, name, 1, None if name == "n_clusters" else _limits.NEIGHBOURS)
        if self.threshold is not None:
            check_positive(self.threshold, "threshold")
        check_option(self.metric, "metric", METRICS)
        check_n_jobs(self.n_jobs)


class _Hills(NamedTuple):
    """The density of each distinct row, and its merge tree, for one size of neighbourhood."""

    n_linked: int
    n_counted: int
    density: np.ndarray
    radii: np.ndarray
    tree: MergeTree

    @classmethod
    def of(cls, graph: NeighbourGraph, n_linked: int, n_counted: int) -> Self:
        """Link each row to ``n_linked`` neighbours, and take its density from ``n_counted``."""
        (neighbours, found, distances), copies = graph, graph.copies
        density = log_density(found, distances, copies, n_counted) - np.log(neighbours.unit)
        radii = distances[:, :n_linked].max(axis=1, initial=0)
        links = linked_neighbours(found, distances, copies, n_linked, radii)
        return cls(n_linked, n_counted, density, radii, merge_tree(links, density))

    @property
    def can_shrink(self) -> bool:
        """Whether the neighbourhoods can be smaller still."""
        return max(self.n_linked, self.n_counted) > 1

    def with_fewer_neighbours(self, graph: NeighbourGraph) -> Self:
        """Start again with two thirds of the neighbours, which gives more peaks."""
        return self.of(graph, max(1, self.n_linked * 2 // 3), max(1, self.n_counted * 2 // 3))


def _chance_level(graph: NeighbourGraph, n_counted: int) -> float:
    """Return a persistence that the noise of the density seldom reaches."""
    standard_errors = _CHANCE * math.log(1 + len(graph.neighbours) / n_counted)
    return standard_errors * noise_level(graph.distances, n_counted)


def _rank_peaks(tree: MergeTree, rows: Matrix) -> np.ndarray:
    """Order the peaks by persistence, and give the top of each component a pass.

    That pass leads to the nearest higher top. Of the tops, those far from theirs come first.
    """
    tops, gaps = np.flatnonzero(np.isinf(tree.deaths)), np.zeros(len(tree.peaks))
    summits = rows[tree.peaks[tops]].astype(float)
    distances = pairwise_distances(summits, summits[:_HOSTS])
    distances[np.triu_indices(len(tops), 0, distances.shape[1])] = np.inf
    tree.passes[tops] = np.c_[tops, tops[distances.argmin(axis=1)]]
    gaps[tops] = distances.min(axis=1)
    return np.lexsort((-gaps, -tree.persistence))
