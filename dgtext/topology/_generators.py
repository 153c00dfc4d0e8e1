"""Which points start and end each bar.

With every distance replaced by its rank, the filtration is the same, but each value names one edge.
"""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from dgtext.topology._distances import Matrices
from dgtext.topology._rips import rips_bars

COLUMNS = "dimension", "birth", "death", "birth_i", "birth_j", "death_i", "death_j"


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
