"""The distinct rows of a matrix, ready to be searched under a metric."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import scipy.sparse as sp
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from dgtext._core._saved import SavedPart
from dgtext._core._types import Matrix
from dgtext._core.working._interrupts import interruptibly
from dgtext._core.working._parallel import map_threads
from dgtext.geometry.neighbours._exact import Found, extents, nearest_rows, tamed, usual_extent
from dgtext.geometry.neighbours._inverted_file import Cells

R = TypeVar("R")
METRICS = ("euclidean", "cosine")
EXACT_ROWS = 20_000  # Up to here, trying every pair is no slower than an index.
# A sparse matrix is cut to this many columns for the index. A narrower one is made dense.
_SKETCH = 128
SAMPLE = 20_000  # Rows that choose the centre, or the sketch.
_BLOCK_NUMBERS, _BLOCK_ROWS = 2**22, 2048
_RANGE = 2.0**20  # The unit is at most this many times the usual row's extent.
_FARTHEST = 1e15  # In units. A value beyond is cut, so that its square fits in float32.
_PLACING = 10  # A job may average this many rows for each neighbour.


class Neighbours(SavedPart):
    """Searches the distinct rows of ``X``. Row ``i`` of ``X`` is ``rows[owner[i]]``.

    The rows are held so that Euclidean distance ranks them. Under the cosine they have length 1,
    and a zero row is at right angles to all others. ``unit`` is the length of 1 in ``X``'s terms.

    The rows are in the order in which they first appear. With ``by_value``, they are in an order
    that their values fix, so that no result depends on the order of ``X``.
    """

    cosine: bool
    unit: float
    centre: np.ndarray | None
    sketch: sp.csr_array | None
    sparse: bool
    first: np.ndarray
    owner: np.ndarray
    rows: Matrix
    cells: Cells | None

    def __init__(self, X: Matrix, metric: str, seed: int, *, by_value: bool = False) -> None:
        self.cosine, self.unit = metric == "cosine", 1.0
        self.centre = self.sketch = None
        self.sparse = sp.issparse(X) and X.shape[1] > _SKETCH
        rng = np.random.default_rng(seed)
        if by_value:
            sample = np.argsort(row_hashes(X), kind="stable")[:: -(-X.shape[0] // SAMPLE)]
        else:
            sample = np.sort(rng.permutation(X.shape[0])[:SAMPLE])
        self._choose_frame(X, sample)
        rows = self._prepared(X)
        _, first, owner = np.unique(row_hashes(rows), return_index=True, return_inverse=True)
        order = np.arange(len(first)) if by_value else np.argsort(first)
        self.first = first[order].astype(np.int32)
        self.owner = np.argsort(order).astype(np.int32)[owner]
        self.rows = rows if len(first) == len(owner) and not by_value else rows[self.first]
        self.cells = Cells(self.rows, rng) if len(first) > EXACT_ROWS else None

    def __len__(self) -> int:
        return self.rows.shape[0]

    def order(self) -> np.ndarray:
        """List the rows so that, of many, near ones come together."""
        return np.argsort(self.cells.homes, kind="stable") if self.cells else np.arange(len(self))

    def around(self, X: Matrix, count: int, n_jobs: int | None = None) -> Found:
        """Return the nearest rows to each row of ``X``: ``count``, or all that there are."""
        found, distances = zip(*self.visit(X, count, lambda _, near: near, n_jobs), strict=True)
        return np.concatenate(found), np.concatenate(distances)

    def visit(
        self, X: Matrix, count: int, job: Callable[[Matrix, Found], R], n_jobs: int | None
    ) -> Iterator[R]:
        """Yield ``job(queries, their nearest)`` for blocks of ``X``, put in the rows' frame."""

        def work(block: Matrix) -> R:
            queries = self._prepared(block)
            return job(queries, self._nearest(queries, count))

        size = self._block(count * _PLACING)
        return map_threads(work, (X[i : i + size] for i in range(0, X.shape[0], size)), n_jobs)

    def within(self, count: int, n_jobs: int | None = None) -> Found:
        """Return each row's nearest other rows: ``count``, or all that there are."""
        n, count, size = len(self), min(count, len(self) - 1), self._block(1)
        order = self.order()
        found, distances = np.empty((n, count), np.int32), np.empty((n, count), np.float32)

        def work(block: np.ndarray) -> None:
            rows, lengths = self._nearest(self.rows[block], count + 1)
            others = rows != block[:, None]
            others[others.all(axis=1), -1] = False  # Rounding may tie a row with many others.
            shape = len(block), count
            found[block] = rows[others].reshape(shape)
            distances[block] = lengths[others].reshape(shape)

        list(map_threads(work, (order[i : i + size] for i in range(0, n, size)), n_jobs))
        return found, distances

    def _block(self, copies: int) -> int:
        """Return how many queries go together, if each brings the work of so many rows."""
        if self.sparse:
            numbers = max(len(self), copies * self.rows.size // len(self))
        else:
            numbers = copies * self.rows.shape[1] // _PLACING
        return int(np.clip(_BLOCK_NUMBERS // (numbers + 1), 1, _BLOCK_ROWS))

    def _nearest(self, queries: Matrix, count: int) -> Found:
        search = self.cells.search if self.cells else nearest_rows
        return search(queries, self.rows, min(count, len(self)))

    def _choose_frame(self, X: Matrix, sample: np.ndarray) -> None:
        """Centre and scale, so that float32 keeps the differences between rows."""
        if not self.cosine:
            rows = X[sample]
            if not self.sparse:
                rows = rows if isinstance(rows, np.ndarray) else rows.toarray()
                self.centre = np.median(rows, axis=0)
                rows = rows / 2 - self.centre / 2  # Halves cannot overflow.
            largest = max(abs(float(X.max())), abs(float(X.min())))
            # Beside one huge value, the squares of all other differences would round to zero.
            largest = min(largest, _RANGE * usual_extent(extents(rows)) or largest)
            self.unit = float(np.ldexp(1.0, np.frexp(largest)[1] - 1))
        if self.sparse and X.shape[0] > EXACT_ROWS:
            self.sketch = interruptibly(sketch_of, tamed(self._scaled(X[sample])))
            self.sparse = False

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
            block: Any = X[i : i + size]
            if self.sketch is not None:
                block = (self._scaled(sp.csr_array(block)) @ self.sketch).toarray()
                block = normalize(block) if self.cosine else block
            else:
                block = self._scaled(block.toarray() if sp.issparse(block) else block)
            # Adding 0 turns -0 into 0.
            rows[i : i + size, :width] = block.clip(-_FARTHEST, _FARTHEST) + 0.0
            if self.cosine:
                rows[i : i + size, width] = ~block.any(axis=1)
        return rows

    def _scaled(self, X: Matrix) -> Any:
        """Return a float64 copy in the rows' frame. A sparse one stores each entry once."""
        if sp.issparse(X):
            rows = sp.csr_array(X, dtype=float, copy=True)
            rows.sum_duplicates()
            rows.eliminate_zeros()
            with np.errstate(over="ignore"):
                rows.data /= self.unit
            if not self.cosine:
                rows.data = rows.data.clip(-_FARTHEST, _FARTHEST)
            if self.cosine and rows.nnz:  # By the largest entry first, lest a square overflow.
                largest = abs(rows).max(axis=1).toarray().ravel()
                rows.data /= largest.repeat(np.diff(rows.indptr))
                rows = normalize(rows)
            return rows
        rows = np.array(X, float, order="C")
        if not self.cosine:
            with np.errstate(over="ignore"):
                return (rows / 2 - np.asarray(self.centre, float) / 2) / self.unit * 2
        rows /= np.abs(rows).max(axis=1, keepdims=True).clip(1e-300)
        return rows / np.sqrt((rows * rows).sum(axis=1, keepdims=True)).clip(1)


def sketch_of(sample: sp.csr_array) -> sp.csr_array:
    """Return the leading right singular vectors, stored for the columns in use alone."""
    used = np.unique(sample.indices) if sample.nnz else np.zeros(1, int)
    with threadpool_limits(1):
        axes = randomized_svd(sample[:, used], min(_SKETCH, len(used)), n_iter=3, random_state=0)[2]
    choice = sp.csr_array(
        (np.ones(len(used)), (used, range(len(used)))), (sample.shape[1], len(used))
    )
    return choice @ sp.csr_array(axes.T)


def row_hashes(rows: Matrix) -> np.ndarray:
    """Give each row 64 bits. Two of a million rows share them by chance once in 30 million fits."""

    def mixed(values: np.ndarray, columns: np.ndarray) -> np.ndarray:  # SplitMix64's last step.
        with np.errstate(over="ignore"):
            bits = values.astype(np.float32).view(np.uint32)
        z = bits + (columns.astype(np.uint64) + 1 << 32)
        z = (z ^ z >> 30) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ z >> 27) * np.uint64(0x94D049BB133111EB)
        return z ^ z >> 31

    if not isinstance(rows, np.ndarray):
        sums = np.r_[np.uint64(0), mixed(rows.data, rows.indices).cumsum()]
        return np.diff(sums[rows.indptr])
    blocks = (rows[i : i + _BLOCK_ROWS] for i in range(0, len(rows), _BLOCK_ROWS))
    return np.concatenate([mixed(block, np.arange(rows.shape[1])).sum(axis=1) for block in blocks])


class NeighbourGraph(NamedTuple):
    """The distinct rows of a matrix, each joined to its nearest ones.

    Row ``i`` of ``found`` lists the neighbours of ``neighbours.rows[i]``, nearest first, and row
    ``i`` of ``distances`` says how far they are. ``neighbours`` also searches for new rows.
    """

    neighbours: Neighbours
    found: np.ndarray
    distances: np.ndarray

    @classmethod
    def of(cls, X: Matrix, metric: str, count: int, seed: int, n_jobs: int | None) -> Self:
        """Join each distinct row of ``X`` to its ``count`` nearest, or to all that there are."""
        neighbours = Neighbours(X, metric, seed)
        return cls(neighbours, *neighbours.within(count, n_jobs))

    @property
    def copies(self) -> np.ndarray:
        """How many rows of the matrix each distinct row stands for."""
        return np.bincount(self.neighbours.owner)
