"""Centring and narrowing vectors. A row's result does not depend on the rows beside it."""

from typing import NamedTuple, Self

import numpy as np
from threadpoolctl import threadpool_limits

from dgtext.geometry._point_sets import main_axes, unit_rows


class Projection(NamedTuple):
    """Takes directions about their ``centre``, along their main ``axes``."""

    centre: np.ndarray
    axes: np.ndarray | None  # None keeps every column.

    @classmethod
    def of(cls, vectors: np.ndarray, width: int | None = None) -> Self:
        """Find the centre of the vectors' directions and, for a ``width``, so many axes."""
        directions = unit_rows(vectors[vectors.any(axis=1)].astype(np.float32))
        # One more vector, of zeros, keeps a corpus of copies from vanishing into its own centre.
        centre = directions.sum(axis=0) / np.float32(len(directions) + 1)
        if width is None or width >= vectors.shape[1]:
            return cls(centre, None)
        centred = unit_rows(directions - centre)
        with threadpool_limits(1):
            axes = main_axes((centred.T @ centred).astype(float), width)
        return cls(centre, np.ascontiguousarray(axes.T, np.float32))

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        """Return float32 rows of length 1. A row of zeros stays so."""
        rows = unit_rows(vectors.astype(np.float32))
        rows -= self.centre * rows.any(axis=1, keepdims=True)
        # Unlike a BLAS product, einsum gives a row the same bits in any batch.
        return unit_rows(rows if self.axes is None else np.einsum("ij,kj->ik", rows, self.axes))
