"""Approximate nearest rows, by faiss's inverted file: a query tries a few cells of rows."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from dgtext._core._interrupts import interruptibly
from dgtext.geometry._nearest import Found, nearest

_CELL_ROWS = 256
_TRIED = 12  # Cells a query.
_TRAINING_ROWS, _TRAINING_STEPS = 32, 6  # Of k-means: rows a cell, and iterations.
_lock = threading.Lock()


class Cells:
    """The cells' ``centres``, and each row's cell in ``homes``. Only these arrays are saved.

    faiss would choose a query's cells by a matrix product, whose rounding depends on the batch.
    So they are chosen here, and a row is always found in its own.
    """

    def __init__(self, rows: np.ndarray, rng: np.random.Generator) -> None:
        count = len(rows) // _CELL_ROWS
        sample = rows[rng.choice(len(rows), count * _TRAINING_ROWS, replace=False)]
        self.centres = interruptibly(_centres, sample, count)
        blocks = np.array_split(rows, count)
        self.homes = np.concatenate([nearest(own, self.centres, 1)[0][:, 0] for own in blocks])
        self._index: Any = None

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_index": None}

    def nearest(self, queries: np.ndarray, rows: np.ndarray, count: int) -> Found:
        """Search the ``rows`` that the cells were made for."""
        from faiss.contrib.ivf_tools import search_preassigned

        cells, lengths = nearest(queries, self.centres, _TRIED)
        with _one_thread():
            squared, found = search_preassigned(
                self._built(rows), queries, count, cells.astype(np.int64), lengths**2
            )
        found, distances = found.astype(np.int32), np.sqrt(squared)
        if (short := found[:, -1] < 0).any():  # The cells held too few rows.
            found[short], distances[short] = nearest(queries[short], rows, count)
        return found, distances

    def _built(self, rows: np.ndarray) -> Any:
        import faiss
        from faiss.contrib.ivf_tools import add_preassigned

        with _lock:
            if self._index is None:
                count, width = self.centres.shape
                centres = faiss.IndexFlatL2(width)
                centres.add(self.centres)
                index = faiss.IndexIVFFlat(centres, width, count)
                index.nprobe = _TRIED
                add_preassigned(index, rows, self.homes.astype(np.int64))
                self._index = index
            return self._index


def _centres(sample: np.ndarray, count: int) -> np.ndarray:
    import faiss

    means = faiss.Kmeans(sample.shape[1], count, niter=_TRAINING_STEPS, min_points_per_centroid=1)
    with _one_thread():
        means.train(sample)
    return np.asarray(means.centroids)


@contextmanager
def _one_thread() -> Iterator[None]:
    """Hold faiss to the calling thread, so that its sums keep one order."""
    import faiss

    before = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(before)
