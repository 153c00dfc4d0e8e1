"""The distinct rows of a matrix, ready to be searched under a metric."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from dgtext._core._interrupts import interruptibly
from dgtext._core._parallel import map_stream
from dgtext._core._types import Matrix
from dgtext.geometry._cells import Cells
from dgtext.geometry._nearest import Found, nearest

METRICS = ("euclidean", "cosine")
EXACT_ROWS = 20_000  # Up to here, trying every pair is no slower than an index.
_SKETCH = (
    128  # Columns to which a sparse matrix is cut for the index. A narrower one is made dense.
)
_SAMPLE = 20_000  # Rows that choose the centre, or the sketch.
_BLOCK_NUMBERS, _BLOCK_ROWS = 2**22, 2048


class Neighbours:
    """Searches the distinct rows of ``X``. Row ``i`` of ``X`` is ``rows[owner[i]]``.

    The rows are held so that Euclidean distance ranks them. Under the cosine they have length 1,
    and a zero row is at right angles to all others. ``unit`` is the length of 1 in ``X``'s terms.
    """

    def __init__(self, X: Matrix, metric: str, seed: int) -> None:
        self.cosine, self.unit = metric == "cosine", 1.0
        self.centre: np.ndarray | None = None
        self.sketch: sp.csr_array | None = None
        self.sparse = sp.issparse(X) and X.shape[1] > _SKETCH
        rng = np.random.default_rng(seed)
        self._choose_frame(X, np.sort(rng.permutation(X.shape[0])[:_SAMPLE]))
        rows = self._prepared(X)
        _, first, owner = np.unique(_hashes(rows), return_index=True, return_inverse=True)
        self.first = np.sort(first).astype(np.int32)
        self.owner = np.searchsorted(self.first, first).astype(np.int32)[owner]
        self.rows = rows if len(first) == len(owner) else rows[self.first]
        self.cells = Cells(self.rows, rng) if len(first) > EXACT_ROWS else None

    def __len__(self) -> int:
        return self.rows.shape[0]

    def around(self, X: Matrix, count: int, n_jobs: int | None = None) -> Found:
        """Return the nearest rows to each row of ``X``: ``count``, or all that there are."""
        return self._search(X, np.arange(X.shape[0]), min(count, len(self)), n_jobs, True)

    def within(self, count: int, n_jobs: int | None = None) -> Found:
        """Return each row's nearest other rows: ``count``, or all that there are."""
        own = np.arange(len(self))
        order = np.argsort(self.cells.homes, kind="stable") if self.cells else own
        found, distances = self._search(self.rows, order, min(count + 1, len(self)), n_jobs, False)
        # A row comes first among its own neighbours, unless rounding makes a tie.
        others = found != own[:, None]
        others[others.all(axis=1), -1] = False
        return found[others].reshape(len(own), -1), distances[others].reshape(len(own), -1)

    def _search(
        self, X: Matrix, order: np.ndarray, count: int, n_jobs: int | None, raw: bool
    ) -> Found:
        size = max(1, _BLOCK_NUMBERS // len(self)) if self.sparse else _BLOCK_ROWS
        blocks = [order[i : i + size] for i in range(0, len(order), size)]
        shape = len(order), count
        found, distances = np.empty(shape, np.int32), np.empty(shape, np.float32)
        queries = (X[block] for block in blocks)
        parts = map_stream(self._nearest, queries, count, raw, n_jobs=n_jobs)
        for block, part in zip(blocks, parts, strict=True):
            found[block], distances[block] = part
        return found, distances

    def _nearest(self, queries: Matrix, count: int, raw: bool) -> Found:
        queries = self._prepared(queries) if raw else queries
        if self.cells:
            return self.cells.nearest(queries, self.rows, count)
        return nearest(queries, self.rows, count)

    def _choose_frame(self, X: Matrix, sample: np.ndarray) -> None:
        """Centre and scale, so that float32 keeps the differences between rows."""
        if not self.cosine:
            if not self.sparse:
                rows = X[sample]
                self.centre = np.median(rows.toarray() if sp.issparse(X) else rows, axis=0)
            largest = max(abs(float(X.max())), abs(float(X.min())))
            self.unit = float(np.ldexp(1.0, np.frexp(largest)[1] - 1))
        if self.sparse and X.shape[0] > EXACT_ROWS:
            self.sketch, self.sparse = interruptibly(_sketch, self._scaled(X[sample])), False

    def _prepared(self, X: Matrix) -> Matrix:
        if self.sparse:
            rows = sp.csr_array(self._scaled(sp.csr_array(X)))
            if self.cosine:
                zero = sp.csr_array((np.diff(rows.indptr) == 0).astype(float)[:, None])
                rows = sp.hstack([rows, zero], format="csr")
            return rows
        width = X.shape[1] if self.sketch is None else self.sketch.shape[1]
        rows, size = np.empty((X.shape[0], width + self.cosine), np.float32), _BLOCK_ROWS
        for i in range(0, len(rows), size):
            block = X[i : i + size]
            if self.sketch is not None:
                block = (self._scaled(sp.csr_array(block)) @ self.sketch).toarray()
                block = normalize(block) if self.cosine else block
            else:
                block = self._scaled(block.toarray() if sp.issparse(block) else block)
            rows[i : i + size, :width] = block.clip(-1e15, 1e15) + 0.0  # This turns -0 into 0.
            if self.cosine:
                rows[i : i + size, width] = ~block.any(axis=1)
        return rows

    def _scaled(self, X: Matrix) -> Any:
        """Return a float64 copy in the rows' frame. A sparse one stores each entry once."""
        if sp.issparse(X):
            rows = sp.csr_array(X, dtype=float, copy=True)
            rows.sum_duplicates()
            rows.eliminate_zeros()
            rows.data /= self.unit
            if self.cosine and rows.nnz:  # By the largest entry first, lest a square overflow.
                largest = abs(rows).max(axis=1).toarray().ravel()
                rows.data /= largest.repeat(np.diff(rows.indptr))
                rows = normalize(rows)
            return rows
        rows = np.array(X, float, order="C")
        if not self.cosine:
            return rows / self.unit - np.asarray(self.centre, float) / self.unit
        rows /= np.abs(rows).max(axis=1, keepdims=True).clip(1e-300)
        return rows / np.sqrt((rows * rows).sum(axis=1, keepdims=True)).clip(1)


def _sketch(sample: sp.csr_array) -> sp.csr_array:
    """Return the leading right singular vectors, stored for the columns in use alone."""
    used = np.unique(sample.indices) if sample.nnz else np.zeros(1, int)
    with threadpool_limits(1):
        axes = randomized_svd(sample[:, used], min(_SKETCH, len(used)), n_iter=3, random_state=0)[2]
    choice = sp.csr_array(
        (np.ones(len(used)), (used, range(len(used)))), (sample.shape[1], len(used))
    )
    return choice @ sp.csr_array(axes.T)


def _hashes(rows: Matrix) -> np.ndarray:
    """Give each row 64 bits. Two of a million rows share them by chance once in 30 million fits."""

    def mixed(values: np.ndarray, columns: np.ndarray) -> np.ndarray:  # SplitMix64's last step.
        z = values.astype(np.float32).view(np.uint32) + (columns.astype(np.uint64) + 1 << 32)
        z = (z ^ z >> 30) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ z >> 27) * np.uint64(0x94D049BB133111EB)
        return z ^ z >> 31

    if not isinstance(rows, np.ndarray):
        sums = np.r_[np.uint64(0), mixed(rows.data, rows.indices).cumsum()]
        return np.diff(sums[rows.indptr])
    blocks = (rows[i : i + _BLOCK_ROWS] for i in range(0, len(rows), _BLOCK_ROWS))
    return np.concatenate([mixed(own, np.arange(rows.shape[1])).sum(axis=1) for own in blocks])
