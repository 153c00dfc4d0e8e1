"""The finite bars of the Vietoris-Rips filtration, over Z/2. Edge length is the filtration value.

H0 is the minimum spanning tree, and H1 has a kernel of its own. Higher dimensions come from gudhi.
"""

import importlib.util
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from joblib import parallel_config
from sklearn import config_context

from dgtext._core.working._interrupts import check_stop
from dgtext.topology._distances import Matrices
from dgtext.topology._loops import loop_bars
from dgtext.topology._spanning import spanning_bars

NO_GUDHI = (
    "H2 and above need gudhi: `pip install gudhi`, or where it has no wheel, "
    "`conda install -c conda-forge gudhi`. H0 and H1 work without it."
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
