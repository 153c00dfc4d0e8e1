"""The finite bars of the Vietoris-Rips filtration, over Z/2. Edge length is the filtration value.

H0 is the minimum spanning tree, and H1 has a kernel of its own. Higher dimensions come from gudhi.
"""

import importlib.util
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from joblib import parallel_config
from scipy.cluster.hierarchy import DisjointSet
from sklearn import config_context

from dgtext._core._jit import helper, kernel
from dgtext._core.working._interrupts import check_stop
from dgtext.topology._distances import Matrices
from dgtext.topology._loops import loop_bars

NO_GUDHI = (
    "H2 and above need gudhi: `pip install gudhi`, or where it has no wheel, "
    "`conda install -c conda-forge gudhi`. H0 and H1 work without it."
)
COLUMNS = "dimension", "birth", "death", "birth_i", "birth_j", "death_i", "death_j"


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
        found[0].append(_spanning_bars(*matrices[:3]))
    if 1 in found:
        found[1].append(loop_bars(*matrices[:3]))
    if higher := [dimension for dimension in dimensions if dimension > 1]:
        for c in np.flatnonzero(matrices.sizes > 3).tolist():
            diagrams = (_collapsed if matrices.sequence else _gudhi)(matrices.matrix(c), higher)
            for dimension, diagram in zip(higher, diagrams, strict=True):
                found[dimension].append((diagram, np.full(len(diagram), c)))
    return [_by_cloud(found[dimension], len(matrices.sizes)) for dimension in dimensions]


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


def _gudhi(distances: np.ndarray, dimensions: list[int]) -> list[np.ndarray]:
    from gudhi.sklearn.rips_persistence import RipsPersistence

    check_stop()
    form = "full distance matrix"
    rips = RipsPersistence(dimensions, input_type=form, homology_coeff_field=2, n_jobs=1)
    # gudhi's own call of joblib must stay in this process: its task cannot be pickled.
    with config_context(transform_output="default"), parallel_config(backend="sequential"):
        diagrams = rips.fit([distances]).transform([distances])[0]
    return [np.asarray(diagram, float).reshape(-1, 2) for diagram in diagrams]


def _by_cloud(parts: list[tuple[np.ndarray, np.ndarray]], n_clouds: int) -> Bars:
    intervals, owners = map(np.concatenate, zip(*parts, strict=True))
    kept = np.flatnonzero((intervals[:, 0] < intervals[:, 1]) & (intervals[:, 1] < np.inf))
    kept = kept[np.argsort(owners[kept], kind="stable")]
    return Bars(intervals[kept], np.searchsorted(owners[kept], np.arange(n_clouds + 1)))


@kernel
def _spanning_bars(
    values: np.ndarray, starts: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the bars (0, edge length) of matrices laid end to end, and the cloud of each."""
    bars, owners, count = np.zeros((sizes.sum(), 2)), np.empty(sizes.sum(), np.int64), 0
    for c in range(len(sizes)):
        for length in _prim(values[starts[c] :], sizes[c], np.arange(sizes[c])):
            bars[count, 1], owners[count], count = length, c, count + 1
    return bars[:count], owners[:count]


@kernel
def tree_lengths(matrix: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """Return the total length of the tree on each row of ``samples``."""
    totals = np.empty(len(samples))
    for s in range(len(samples)):
        totals[s] = _prim(matrix.reshape(matrix.size), len(matrix), samples[s]).sum()
    return totals


@helper
def _prim(values: np.ndarray, n: int, members: np.ndarray) -> np.ndarray:
    outside = members[1:].astype(np.uint64)
    lengths, gaps = np.empty(len(outside)), np.full(len(outside), np.inf)
    newest = np.int64(members[0]) if len(members) else 0
    for left in range(len(outside), 0, -1):
        row, best, least = values[newest * n :], 0, np.inf
        for i in range(left):
            gaps[i] = gap = min(gaps[i], row[outside[i]])
            if gap < least:
                best, least = i, gap
        lengths[len(outside) - left], newest = least, np.int64(outside[best])
        outside[best], gaps[best] = outside[left - 1], gaps[left - 1]
    return lengths


def generators(matrices: Matrices, dimensions: Sequence[int]) -> list[np.ndarray]:
    """Return a table of ``COLUMNS`` for each cloud, longest bar first."""
    ranks, edges = _ranked(matrices)
    found, tables = rips_bars(ranks, dimensions), []
    for c, pairs in enumerate(edges):
        parts = []
        for dimension, (intervals, ends) in zip(dimensions, found, strict=True):
            edge_numbers = intervals[ends[c] : ends[c + 1]].astype(int) - 1
            parts.append(
                _bars(dimension, edge_numbers, pairs, matrices.matrix(c), matrices.rows[c])
            )
        table = np.vstack(parts)
        table = table[(table[:, 1] < table[:, 2]) & (table[:, 2] < np.inf)]
        tables.append(table[np.argsort(table[:, 1] - table[:, 2], kind="stable")])
    return tables


def _ranked(matrices: Matrices) -> tuple[Matrices, list[np.ndarray]]:
    """Replace each distance by its rank from 1. Also return each cloud's edges in that order."""
    ranks, edges = matrices._replace(values=np.zeros_like(matrices.values)), []
    for c, n in enumerate(matrices.sizes):
        i, j = np.triu_indices(n, 1)
        # Of equal edges, those between near rows come first: a sequence's return makes the loop.
        order = np.lexsort((j - i, matrices.matrix(c)[i, j]))
        i, j = i[order], j[order]
        ranks.matrix(c)[i, j] = ranks.matrix(c)[j, i] = np.arange(1, len(i) + 1)
        edges.append(np.c_[i, j].astype(np.int32))
    return ranks, edges


def _bars(
    dimension: int,
    edge_numbers: np.ndarray,
    edges: np.ndarray,
    matrix: np.ndarray,
    rows: np.ndarray,
) -> np.ndarray:
    """Return ``COLUMNS`` for one cloud's bars, given the numbers of their first and last edges."""
    edge_numbers = edge_numbers[np.argsort(edge_numbers[:, 1])]
    last = edges[edge_numbers[:, 1]]
    first = edges[edge_numbers[:, 0]] if dimension else _younger(last, rows)
    births, deaths = matrix[*first.T], matrix[*last.T]
    birth_rows, death_rows = np.sort(rows[first], axis=1), np.sort(rows[last], axis=1)
    return np.column_stack([np.full(len(last), dimension), births, deaths, birth_rows, death_rows])


def _younger(merges: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Of two clusters that merge, the one with the later first row dies. Return it, twice."""
    clusters, eldest, dying = DisjointSet(range(len(rows))), [*range(len(rows))], []
    for u, v in merges.tolist():
        elder, younger = sorted((eldest[clusters[u]], eldest[clusters[v]]), key=rows.__getitem__)
        clusters.merge(u, v)
        eldest[clusters[u]] = elder
        dying.append(younger)
    return np.array(dying, int)[:, None].repeat(2, axis=1)
