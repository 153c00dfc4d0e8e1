"""The finite bars of the Vietoris-Rips filtration, over Z/2. Edge length is the filtration value.

H0 is the minimum spanning tree. Higher dimensions come from gudhi.
"""

import importlib.util
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from joblib import parallel_config
from sklearn import config_context

from dgtext._core._jit import kernel
from dgtext._core.working._interrupts import check_stop
from dgtext.topology._distances import Matrices
from dgtext.topology._spanning import spanning_bars

_SMALL = 24  # Up to this many points, calling gudhi costs more than what it computes.
_LARGE = 48  # From this many points, it pays to cut the filtration short.
_JOINT_EDGES = 2**23  # Edge numbers stay exact even in float32.
NO_GUDHI = (
    "H1 and above need gudhi: `pip install gudhi`, or where it has no wheel, "
    "`conda install -c conda-forge gudhi`. homology_dimensions=0 works without it."
)


class Bars(NamedTuple):
    """One dimension's bars for many clouds: cloud ``c`` has the rows ``ends[c]:ends[c + 1]``."""

    intervals: np.ndarray
    ends: np.ndarray


def has_gudhi() -> bool:
    """Tell whether gudhi is installed, without loading it."""
    try:
        return importlib.util.find_spec("gudhi") is not None
    except ImportError:
        return False


def rips_bars(matrices: Matrices, dimensions: Sequence[int]) -> list[Bars]:
    """Return the bars of each dimension."""
    found: dict[int, list[tuple[np.ndarray, np.ndarray]]] = {
        dimension: [(np.empty((0, 2)), np.empty(0, int))] for dimension in dimensions
    }
    if 0 in found:
        found[0].append(spanning_bars(*matrices[:3]))
    if higher := [dimension for dimension in dimensions if dimension]:
        alone = matrices.sizes > (_SMALL if higher == [1] else 3)
        for c in np.flatnonzero(alone).tolist():
            diagrams = (_collapsed if matrices.sequence else _diagrams)(matrices.matrix(c), higher)
            for dimension, diagram in zip(higher, diagrams, strict=True):
                found[dimension].append((diagram, np.full(len(diagram), c)))
        small = np.flatnonzero(~alone & (matrices.sizes > 3))
        for start in range(0, len(small), step := _JOINT_EDGES // _SMALL**2):
            found[1].append(_joint_h1(matrices, small[start : start + step]))
    return [_by_cloud(found[dimension], len(matrices.sizes)) for dimension in dimensions]


def _diagrams(matrix: np.ndarray, dimensions: list[int]) -> list[np.ndarray]:
    """Try first to stop a little after the last loop is born, which leaves out most edges.

    If every loop has died by then, the diagram is complete.
    """
    if dimensions == [1] and len(matrix) >= _LARGE:
        last_birth = _last_birth(matrix)
        sample = np.sort(matrix.ravel()[:: matrix.size // 2000 + 1])
        rank = int(1.25 * np.searchsorted(sample, last_birth) + 0.06 * len(sample))
        if rank < 0.75 * len(sample):
            diagrams = _gudhi(matrix, dimensions, np.nextafter(sample[rank], np.inf))
            if np.isfinite(diagrams[0]).all():
                return diagrams
    return _gudhi(matrix, dimensions)


def _collapsed(matrix: np.ndarray, dimensions: list[int]) -> list[np.ndarray]:
    """A sequence's many long loops are Ripser's worst case. Edge collapse is 30 times as fast."""
    from gudhi import SimplexTree

    check_stop()
    radius = min(matrix.max(axis=1).min(), matrix.max(initial=0, where=matrix < np.inf))
    tree = SimplexTree.create_from_array(matrix, max_filtration=radius)
    tree.collapse_edges(3)
    tree.expansion(max(dimensions) + 1)
    tree.compute_persistence(homology_coeff_field=2)
    return [
        tree.persistence_intervals_in_dimension(dimension).reshape(-1, 2)
        for dimension in dimensions
    ]


def _gudhi(
    distances: np.ndarray | sp.coo_matrix, dimensions: list[int], threshold: float = np.inf
) -> list[np.ndarray]:
    from gudhi.sklearn.rips_persistence import RipsPersistence

    check_stop()
    form = "distance coo_matrix" if sp.issparse(distances) else "full distance matrix"
    rips = RipsPersistence(dimensions, threshold, form, homology_coeff_field=2, n_jobs=1)
    # gudhi's own call of joblib must stay in this process: its task cannot be pickled.
    with config_context(transform_output="default"), parallel_config(backend="sequential"):
        diagrams = rips.fit([distances]).transform([distances])[0]
    return [np.asarray(diagram, float).reshape(-1, 2) for diagram in diagrams]


def _joint_h1(matrices: Matrices, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give gudhi many clouds as one disconnected graph.

    An edge's value is its number, cloud after cloud and shortest first. That is the same
    filtration within each cloud, and it tells whose each bar is.
    """
    edges, lengths, owners = _number_edges(*matrices[:3], members)
    shape = (edges.max() + 1,) * 2
    graph = sp.coo_matrix((np.arange(1.0, len(edges) + 1), tuple(edges.T)), shape)
    numbers = _gudhi(graph, [1])[0].astype(int) - 1
    return lengths[numbers], owners[numbers[:, 0]]


def _by_cloud(parts: list[tuple[np.ndarray, np.ndarray]], n_clouds: int) -> Bars:
    intervals, owners = map(np.concatenate, zip(*parts, strict=True))
    kept = np.flatnonzero((intervals[:, 0] < intervals[:, 1]) & (intervals[:, 1] < np.inf))
    kept = kept[np.argsort(owners[kept], kind="stable")]
    return Bars(intervals[kept], np.searchsorted(owners[kept], np.arange(n_clouds + 1)))


@kernel
def _last_birth(matrix: np.ndarray) -> float:
    """Return the longest edge that may give birth to a loop.

    An edge cannot if some point is nearer to both its ends: that triangle is filled at once.
    """
    longest = 0.0
    for i in range(len(matrix)):
        for j in range(i):
            if matrix[i, j] > longest:
                k = 0
                while k < len(matrix) and max(matrix[i, k], matrix[j, k]) >= matrix[i, j]:
                    k += 1
                if k == len(matrix):
                    longest = matrix[i, j]
    return longest


@kernel
def _number_edges(
    values: np.ndarray, starts: np.ndarray, sizes: np.ndarray, members: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    most = len(members) * _SMALL * _SMALL // 2
    edges, lengths, owners = np.empty((most, 2), np.int32), np.empty(most), np.empty(most, np.int64)
    count, first_vertex = 0, 0
    for c in members:
        n, first_edge = sizes[c], count
        matrix = values[starts[c] : starts[c] + n * n].reshape(n, n)
        radius = np.inf  # Once one point reaches all others the complex is a cone, with no hole.
        for i in range(n):
            radius = min(radius, matrix[i].max())
        for i in range(n):
            for j in range(i):
                if matrix[i, j] <= radius:
                    at = count  # An insertion sort, as there are few edges.
                    while at > first_edge and lengths[at - 1] > matrix[i, j]:
                        lengths[at] = lengths[at - 1]
                        edges[at, 0], edges[at, 1] = edges[at - 1, 0], edges[at - 1, 1]
                        at -= 1
                    lengths[at], owners[count], count = matrix[i, j], c, count + 1
                    edges[at, 0], edges[at, 1] = first_vertex + i, first_vertex + j
        first_vertex += n
    return edges[:count], lengths[:count], owners[:count]
