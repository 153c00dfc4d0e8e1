"""What the steps that read a cloud's bars share: their parameters, limits and chunks."""

import math
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Self, TypeVar

import numpy as np

from dgtext._core import _limits
from dgtext._core._base import Step
from dgtext._core._types import Clouds, Labels
from dgtext._core._validation import (
    as_samples,
    check_clouds,
    check_integer,
    check_n_jobs,
    check_option,
)
from dgtext._core.working._parallel import map_chunks
from dgtext.topology._distances import METRICS, NOT_FINITE, THINNED, Matrices, distance_matrices
from dgtext.topology._rips import NO_GUDHI, has_gudhi, rips_bars

R = TypeVar("R")
Diagrams = np.ndarray | list[np.ndarray]
_AUTO_POINTS, _AUTO_SIMPLICES = 1000, 500_000  # About a second for the largest cloud.
_ROUNDING = 1e-6  # Of a matrix's largest distance.


class RipsStep(Step):
    """A step that builds each cloud's Vietoris-Rips filtration."""

    homology_dimensions: int | Sequence[int]
    metric: str
    sequence: bool
    max_points: int | str | None
    n_jobs: int | None
    verbose: bool

    def fit(self, X: Clouds, y: Labels = None) -> Self:
        """Check the parameters and the clouds ``X``. ``y`` is ignored."""
        clouds = self._clouds(X, finite=True)
        self._check_not_empty(clouds)
        self._kept_points(clouds)
        self.homology_dimensions_ = self._dimensions()
        return self

    def _clouds(self, X: Clouds, finite: bool = False) -> list[np.ndarray]:
        check_option(self.metric, "metric", METRICS)
        if self.metric != "precomputed":
            return check_clouds(X, self._name, finite=finite)
        return [
            _check_matrix(matrix, i, self._name)
            for i, matrix in enumerate(as_samples(X, self._name))
        ]

    def _diagrams(self, X: Clouds) -> list[Diagrams]:
        diagrams = self._run(self._clouds(X), _split)
        alone = np.ndim(self.homology_dimensions) == 0
        return [parts[0] if alone else list(parts) for parts in diagrams]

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
        check_option(self.sequence, "sequence", (False, True))
        check_n_jobs(self.n_jobs)
        if top > 1 and not has_gudhi():
            raise ImportError(NO_GUDHI)
        limit, kept = _most_points(top, _limits.SIMPLICES, _limits.CLOUD_POINTS), self.max_points
        auto = _most_points(top, _AUTO_SIMPLICES, _AUTO_POINTS)
        limit = auto if self.sequence and top else limit
        if isinstance(kept, str) and kept == "auto":
            kept = auto
        elif kept is not None:
            check_integer(kept, "max_points, unless 'auto' or None,", 2)
        if kept is not None and int(kept) <= limit and not self.sequence:
            return int(kept)
        repeats = self.sequence or self.metric == "precomputed"
        kind = "points" if repeats else "distinct points"
        way_out = "Split it, or lower" if self.sequence else "Lower max_points or"
        for i, cloud in enumerate(clouds):
            if len(cloud) > limit:
                size = len(cloud if repeats else np.unique(cloud, axis=0))
                what = f"Sample {i} has {{}} {kind}, too many for H{top}"
                _limits.check_limit(size, limit, what, f"{way_out} homology_dimensions.")
        return limit

    def _run(
        self, clouds: list[np.ndarray], read: Callable[[Matrices, Sequence[int]], Iterable[R]]
    ) -> list[R]:
        kept, dimensions = self._kept_points(clouds), self._dimensions()
        lengths = np.array([len(cloud) for cloud in clouds])
        numbers = lengths * (clouds[0].shape[1] if clouds else 0)
        measure = partial(
            distance_matrices, metric=self.metric, max_points=kept, sequence=self.sequence
        )
        results = map_chunks(
            _chunk,
            clouds,
            *(measure, dimensions, read),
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
                f"{self._name} thinned {status.count(THINNED):,} of {len(clouds):,} "
                f"clouds to {kept:,} points. Raise max_points to keep them whole.",
                stacklevel=4,
            )
        return [result for _, result in results]


def _most_points(dimension: int, simplices: int, cap: int) -> int:
    """Find the largest cloud with no more than ``simplices`` of any dimension up to this one."""
    sizes = range(1, cap + 1)
    return bisect_right(sizes, simplices, key=lambda n: math.comb(n, min(dimension + 1, n // 2)))


def _check_matrix(sample: Any, position: int, owner: str) -> np.ndarray:
    start = f"{owner}: with metric='precomputed', sample {position}"
    try:
        matrix = np.asarray(sample, float)
    except (TypeError, ValueError):
        raise ValueError(f"{start} must be a dense square matrix of distances.") from None
    matrix = matrix if len(np.atleast_1d(matrix)) else np.empty((0, 0))
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{start} must be a square matrix; got shape {matrix.shape}.")
    slack = _ROUNDING * matrix.max(initial=0, where=np.isfinite(matrix))
    if not (matrix >= -slack).all():
        raise ValueError(f"{start} holds NaN or a negative distance.")
    if (matrix.diagonal() > slack).any() or (matrix > matrix.T + slack).any():
        raise ValueError(f"{start} must be symmetric, with zeros on its diagonal.")
    return matrix


def _chunk(
    clouds: Sequence[np.ndarray],
    measure: Callable[[Sequence[np.ndarray]], Matrices],
    dimensions: Sequence[int],
    read: Callable[[Matrices, Sequence[int]], Iterable[R]],
) -> list[tuple[int, R]]:
    matrices = measure(clouds)
    return list(zip(matrices.status.tolist(), read(matrices, dimensions), strict=True))


def _split(matrices: Matrices, dimensions: Sequence[int]) -> Iterable[tuple[np.ndarray, ...]]:
    bars = rips_bars(matrices, dimensions)
    return zip(*(np.split(found.intervals, found.ends[1:-1]) for found in bars), strict=True)
