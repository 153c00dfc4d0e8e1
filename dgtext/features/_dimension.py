"""PersistenceDimension: one number a cloud."""

import warnings
from typing import Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from dgtext._core import _limits
from dgtext._core._base import VectorStep
from dgtext._core._types import Clouds, Labels, OutputType, Seed, Table
from dgtext._core._validation import (
    check_clouds,
    check_dtype,
    check_integer,
    check_n_jobs,
    draw_seed,
)
from dgtext._core.working._parallel import map_chunks
from dgtext.topology._dimension import LEAST_POINTS, dimensions


class PersistenceDimension(VectorStep):
    """Estimate each cloud's dimension from how its spanning tree grows (Tulchinskii et al. 2023).

    Repeated points count once, and a cloud of under 8 distinct points gives 0. The estimate is
    noisy under a few hundred points, and moves with their number. A sentence is too short: it often
    gets the cap of n - 1, with a warning. So compare texts only at one length, and never judge one
    person's text by it.

    Parameters
    ----------
    max_points : int, default=2000
        A larger cloud is estimated from this many of its points, drawn at random.
    random_state : int, RandomState or None, default=None
    n_jobs : int or None, default=None
        Threads. The output does not depend on it.
    verbose : bool, default=False
        Whether to show a progress bar.
    dtype : float32, float64 or None, default=None
        The type of the output. None is float64. A PyTorch network needs float32.

    Attributes
    ----------
    seed_ : int
        The seed of every cloud's draws.

    Examples
    --------
    >>> square = np.random.default_rng(0).random((1000, 2))
    >>> PersistenceDimension(random_state=0).fit_transform([square]).round()
    array([[2.]])
    """

    def __init__(
        self,
        *,
        max_points: int = 2000,
        random_state: Seed = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        dtype: OutputType = None,
    ) -> None:
        self.max_points = max_points
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.dtype = dtype

    def fit(self, X: Clouds, y: Labels = None) -> Self:
        """Fix the seed, and check the clouds ``X``. ``y`` is ignored."""
        check_dtype(self.dtype)
        self._check_not_empty(self._clouds(X))
        self.seed_ = draw_seed(self.random_state)
        return self

    def transform(self, X: Clouds) -> Table:
        """Return an array of shape (n_samples, 1)."""
        check_is_fitted(self)
        clouds = self._clouds(X)
        results = map_chunks(
            dimensions,
            clouds,
            *(self.max_points, self.seed_),
            costs=[min(len(cloud), self.max_points) ** 2 + 1000 for cloud in clouds],
            chunk_cost=200_000,
            n_jobs=self.n_jobs,
            progress="Dimension" if self.verbose else None,
        )
        found, sizes = np.reshape(results, (-1, 2)).T
        if capped := np.isclose(found, sizes - 1).sum():
            warnings.warn(
                f"{capped:,} of {len(found):,} clouds have too few points for their dimension. "
                "Each gets its number of points less one, which measures only its length.",
                stacklevel=2,
            )
        if np.isnan(found).any():
            raise ValueError(f"{self._name}: sample {np.isnan(found).argmax()} is too large.")
        return self._wrap(np.reshape(found, (-1, 1)), X)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return ``dimension``."""
        return np.array(["dimension"], object)

    def _clouds(self, X: Clouds) -> list[np.ndarray]:
        check_integer(self.max_points, "max_points", LEAST_POINTS, _limits.CLOUD_POINTS)
        check_n_jobs(self.n_jobs)
        return check_clouds(X, self._name)
