"""PersistenceSignature: the topological vector of Michel et al. 2017."""

import math
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Self, TypeVar

import numpy as np
from sklearn.utils.validation import check_is_fitted

from dgtext._core import _limits
from dgtext._core._base import VectorStep
from dgtext._core._parallel import map_chunks
from dgtext._core._types import Clouds, Labels, Table
from dgtext._core._validation import check_clouds, check_integer, check_n_jobs, check_option
from dgtext.topology._carriere import signatures
from dgtext.topology._distances import NOT_FINITE, THINNED, distance_matrices
from dgtext.topology._rips import NO_GUDHI, Bars, has_gudhi, rips_bars

R = TypeVar("R")
_AUTO_POINTS, _AUTO_SIMPLICES = 1000, 500_000  # About a second for the largest cloud.


class PersistenceSignature(VectorStep):
    """Describe each cloud's shape by its persistent homology (Michel et al. 2017, section 2.3).

    The signature does not depend on the cloud's pose, on the order of its points or on their
    repeats. On the paper's tasks it is little better than chance: measure before you rely on it.

    Parameters
    ----------
    homology_dimensions : int or sequence of int, default=(0, 1)
        0 counts clusters, 1 loops, 2 voids.
    n_components : int, default=50
        Values per homology dimension.
    metric : {"euclidean", "angular"}, default="euclidean"
        ``"angular"`` is the angle in radians. It leaves out a point at the origin.
    max_points : int, "auto" or None, default="auto"
        A cloud with more distinct points is thinned by farthest-point sampling, with one
        warning per call. ``"auto"`` is 1,000 up to H1, 145 for H2 and 60 for H3. None never
        thins. A cloud that is then too large to finish is refused before any work.
    n_jobs : int or None, default=None
        Threads. The output does not depend on it.
    verbose : bool, default=False
        Whether to show a progress bar.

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
    ) -> None:
        self.homology_dimensions = homology_dimensions
        self.n_components = n_components
        self.metric = metric
        self.max_points = max_points
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Clouds, y: Labels = None) -> Self:
        """Check the parameters and the clouds ``X``. ``y`` is ignored."""
        clouds = check_clouds(X, self._name)
        self._check_not_empty(clouds)
        self._kept_points(clouds)
        self.homology_dimensions_ = self._dimensions()
        return self

    def fit_transform(self, X: Clouds, y: Labels = None) -> Table:
        """Fit on ``X``, then transform it. The clouds are checked once."""
        clouds = check_clouds(X, self._name, finite=False)
        self._check_not_empty(clouds)
        table = self._table(clouds)
        self.homology_dimensions_ = self._dimensions()
        return self._wrap(table, X)

    def transform(self, X: Clouds) -> Table:
        """Return an array with ``n_components`` columns for each homology dimension."""
        check_is_fitted(self)
        return self._wrap(self._table(check_clouds(X, self._name, finite=False)), X)

    def diagrams(self, X: Clouds) -> list[np.ndarray | list[np.ndarray]]:
        """Return the finite bars of each cloud, in the form that gudhi's vectorizers take.

        Each diagram is an array of rows (birth, death). A cloud gives a list with one diagram
        per dimension, or the diagram alone if ``homology_dimensions`` is an integer. This needs
        no ``fit``.
        """
        diagrams = self._run(check_clouds(X, self._name, finite=False), _split)
        alone = np.ndim(self.homology_dimensions) == 0
        return [own[0] if alone else list(own) for own in diagrams]

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return ``h0_0``, ``h0_1``, and so on."""
        check_is_fitted(self)
        places = range(self.n_components)
        return np.array([f"h{d}_{i}" for d in self.homology_dimensions_ for i in places], object)

    def _dimensions(self) -> tuple[int, ...]:
        given: Any = self.homology_dimensions
        dimensions = list(given) if np.iterable(given) else [given]
        for dimension in dimensions:
            check_integer(dimension, "Each of homology_dimensions", 0, 100)
        if not dimensions or len(set(dimensions)) < len(dimensions):
            raise ValueError(f"homology_dimensions must name dimensions, each once; got {given!r}.")
        return tuple(map(int, dimensions))

    def _kept_points(self, clouds: list[np.ndarray]) -> int:
        """Check the parameters, and that each cloud can finish. Return the size to thin to."""
        top = max(self._dimensions())
        check_integer(self.n_components, "n_components", 1, 1_000_000)
        check_option(self.metric, "metric", ("euclidean", "angular"))
        check_n_jobs(self.n_jobs)
        if top and not has_gudhi():
            raise ImportError(NO_GUDHI)
        limit, kept = _most_points(top, _limits.SIMPLICES, _limits.CLOUD_POINTS), self.max_points
        if isinstance(kept, str) and kept == "auto":
            return _most_points(top, _AUTO_SIMPLICES, _AUTO_POINTS)
        if kept is not None:
            check_integer(kept, "max_points, unless 'auto' or None,", 2)
            if int(kept) <= limit:
                return int(kept)
        for i, cloud in enumerate(clouds):
            if len(cloud) > limit:
                what = f"Sample {i} has {{}} distinct points, too many for H{top}"
                way_out = "Lower max_points or homology_dimensions."
                _limits.check_limit(len(np.unique(cloud, axis=0)), limit, what, way_out)
        return limit

    def _table(self, clouds: list[np.ndarray]) -> np.ndarray:
        check_integer(self.n_components, "n_components", 1)
        width = self.n_components * len(self._dimensions())
        _limits.check_dense(len(clouds), width, "Lower n_components, or transform in batches.")
        read = partial(_vectors, width=self.n_components)
        return np.array(self._run(clouds, read)).reshape(-1, width)

    def _run(self, clouds: list[np.ndarray], read: Callable[[list[Bars]], Iterable[R]]) -> list[R]:
        kept, dimensions = self._kept_points(clouds), self._dimensions()
        lengths = np.array([len(cloud) for cloud in clouds])
        numbers = lengths * (clouds[0].shape[1] if clouds else 0)
        results = map_chunks(
            _chunk,
            clouds,
            *(self.metric == "angular", kept, dimensions, read),
            costs=np.minimum(lengths, kept) ** 2 + numbers / 4 + 1,
            chunk_cost=50_000 if max(dimensions) else 400_000,  # H0 is far cheaper per pair.
            n_jobs=self.n_jobs,
            progress="Persistence" if self.verbose else None,
        )
        status = [state for state, _ in results]
        if NOT_FINITE in status:
            i = status.index(NOT_FINITE)
            raise ValueError(f"{self._name}: sample {i} holds NaN or infinity, or is too large.")
        if THINNED in status:
            warnings.warn(
                f"PersistenceSignature thinned {status.count(THINNED):,} of {len(clouds):,} "
                f"clouds to {kept:,} points. Raise max_points to keep them whole.",
                stacklevel=4,
            )
        return [result for _, result in results]


def _most_points(dimension: int, simplices: int, cap: int) -> int:
    """Find the largest cloud with no more than ``simplices`` of any dimension up to this one."""
    sizes = range(1, cap + 1)
    return bisect_right(sizes, simplices, key=lambda n: math.comb(n, min(dimension + 1, n // 2)))


def _chunk(
    clouds: Sequence[np.ndarray],
    angular: bool,
    max_points: int,
    dimensions: Sequence[int],
    read: Callable[[list[Bars]], Iterable[R]],
) -> list[tuple[int, R]]:
    matrices = distance_matrices(clouds, angular, max_points)
    results = read(rips_bars(matrices, dimensions))
    return list(zip(matrices.status.tolist(), results, strict=True))


def _vectors(bars: list[Bars], width: int) -> np.ndarray:
    return np.hstack([signatures(*own, int(width)) for own in bars])


def _split(bars: list[Bars]) -> Iterable[tuple[np.ndarray, ...]]:
    return zip(*(np.split(own.intervals, own.ends[1:-1]) for own in bars), strict=True)
