"""Approximate nearest rows, by an inverted file: a query tries a few cells of rows."""

import functools
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from dgtext._core._saved import SavedPart
from dgtext._core.working._interrupts import interruptibly
from dgtext.geometry.neighbours._exact import (
    Found,
    Groups,
    groups_of,
    nearest_in_groups,
    nearest_rows,
    tamed,
)

_CELL_ROWS = 256
_TRIED = 14  # Cells a query.
_TRAINING_ROWS, _TRAINING_STEPS = 32, 6  # Of k-means: rows a cell, and iterations.


class Cells(SavedPart):
    """The cells' ``centres``, and each row's cell in ``homes``. A query tries ``n_tried``."""

    centres: np.ndarray
    homes: np.ndarray
    n_tried: int

    def __init__(self, rows: np.ndarray, rng: np.random.Generator) -> None:
        self.n_tried, count = _TRIED, len(rows) // _CELL_ROWS
        sample = rows[rng.choice(len(rows), count * _TRAINING_ROWS, replace=False)]
        self.centres = interruptibly(_centres, tamed(sample), count)
        blocks = np.array_split(rows, count)
        self.homes = np.concatenate(
            [nearest_rows(block, self.centres, 1)[0][:, 0] for block in blocks]
        )

    def __getstate__(self) -> dict[str, object]:
        state = super().__getstate__()
        state.pop("_members_twice", None)
        return state

    def search(self, queries: np.ndarray, rows: np.ndarray, count: int) -> Found:
        """Search the ``rows`` that the cells were made for."""
        n_cells = len(self.centres)
        tried = nearest_rows(queries, self.centres, min(self.n_tried, n_cells))[0]
        # Each query's nearest cell goes first, so that few rows of the others get into its list.
        tried[:, 1:] += n_cells
        positions, ends = groups_of(tried.ravel(), 2 * n_cells)
        asking = positions // tried.shape[1], ends
        found, distances = nearest_in_groups(queries, rows, count, asking, self._members_twice)
        if (short := np.isinf(distances[:, -1])).any():  # The cells held too few rows.
            found[short], distances[short] = nearest_rows(queries[short], rows, count)
        return found, distances

    @functools.cached_property
    def _members_twice(self) -> Groups:
        """The rows of each cell, and then those of each cell again."""
        members, ends = groups_of(self.homes, len(self.centres))
        return np.tile(members, 2), np.r_[ends, ends[1:] + len(members)]


def _centres(sample: np.ndarray, count: int) -> np.ndarray:
    """Take steps of k-means from the first rows. One thread keeps the order of the sums."""
    from sklearn.cluster import KMeans

    means = KMeans(count, init=sample[:count], max_iter=_TRAINING_STEPS, tol=0)
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        return means.fit(sample).cluster_centers_
