"""Groups of new vectors with hardly an old one among them.

Distance from the old topics does not find a new subject, as some old texts always lie farther out.
Crowding does: a text on a new subject has other new texts for its neighbours.
"""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components
from scipy.stats import hypergeom

from dgtext.geometry._axes import unit_rows
from dgtext.geometry._projection import Projection
from dgtext.geometry.neighbours._exact import nearest_rows
from dgtext.geometry.neighbours._graph import NeighbourGraph

_SCALES = np.array([8, 12, 18, 27, 40, 60, 100])  # Numbers of neighbours.
_NEW_SHARE = 0.7
_ALARM = 0.03  # The chance that a batch like the old texts has a crowd.
_LINKS, _LEAST_SIZE = 15, 8
_STEPS = 3
_SMOOTHING, _NEIGHBOUR = 7, 0.7  # So many neighbours are added to a row, each with this weight.


def new_crowds(
    old: np.ndarray, new: np.ndarray, n_jobs: int | None, texts: np.ndarray | None = None
) -> np.ndarray:
    """Number the crowds among the rows ``new``, largest first. Any other row gets -1.

    ``texts`` numbers the text of each old row and then of each new one, if some share a text.
    """
    scales = _SCALES[len(old) + len(new) > _SCALES]
    if not len(scales) or len(new) < _LEAST_SIZE:
        return np.full(len(new), -1)
    rows = _drawn_together(np.vstack([old, new]), n_jobs)
    old, new = rows[: len(old)], rows[len(old) :]
    found = _other_rows(new, rows, len(old), scales[-1])
    if texts is not None:
        found = _one_for_each_text(found, texts, texts[len(old) :])
    found -= len(old)  # An old row is now below 0.
    reach = _crowded_reach(found, scales, len(rows))
    cores = _connected(found, reach)
    crowds = np.full(len(new), -1)
    for core in range(cores.max() + 1):
        members = _grown(np.flatnonzero(cores == core), found, reach, old, new)
        earlier = crowds[members]
        if np.mean(earlier >= 0) > 0.5:  # It is another part of the same crowd.
            crowds[members[earlier < 0]] = np.bincount(earlier[earlier >= 0]).argmax()
        else:
            crowds[members[earlier < 0]] = core
    return _by_size(crowds)


def _drawn_together(rows: np.ndarray, n_jobs: int | None) -> np.ndarray:
    """Add its nearest rows to each, about their centre. Which rows are new plays no part."""
    graph = NeighbourGraph.of(Projection.of(rows)(rows), "cosine", _SMOOTHING, 0, n_jobs)
    distinct = graph.neighbours.rows
    sums = distinct + _NEIGHBOUR * sum(distinct[column] for column in graph.found.T)
    return unit_rows(sums)[graph.neighbours.owner]


def _other_rows(new: np.ndarray, rows: np.ndarray, n_old: int, count: int) -> np.ndarray:
    """Return the ``count`` nearest rows to each new one, but for itself."""
    found, _ = nearest_rows(new, rows, count + 1)
    is_other = found != np.arange(n_old, len(rows))[:, None]
    is_other[is_other.all(axis=1), -1] = False
    return found[is_other].reshape(len(new), count)


def _one_for_each_text(found: np.ndarray, texts: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Keep the nearest row of each other text, and fill up with -1.

    The units of a text are all new or all old, so together they are one witness.
    """
    near = np.column_stack([own, texts[found]])
    by_text = np.argsort(near, axis=1, kind="stable")
    is_repeat = np.zeros(near.shape, bool)
    follows_its_like = np.diff(np.take_along_axis(near, by_text, axis=1), axis=1) == 0
    np.put_along_axis(is_repeat, by_text[:, 1:], follows_its_like, axis=1)
    repeats_last = np.argsort(is_repeat[:, 1:], axis=1, kind="stable")
    return np.take_along_axis(np.where(is_repeat[:, 1:], -1, found), repeats_last, axis=1)


def _crowded_reach(found: np.ndarray, scales: np.ndarray, n_rows: int) -> np.ndarray:
    """Return, for each new row, the number of neighbours of which the most surely too many are new.

    It is 0 if chance explains them all, after Bonferroni's correction.
    """
    n_new = (found >= 0).cumsum(axis=1)[:, scales - 1]
    counts = np.arange(scales[-1] + 1)[:, None]
    tails = hypergeom.sf(counts - 1, n_rows - 1, len(found) - 1, scales)
    chances = np.where(n_new >= _NEW_SHARE * scales, tails[n_new, np.arange(len(scales))], 1)
    # Neighbouring rows and scales share most of their neighbours, so a test a row is enough.
    return np.where(chances.min(axis=1) < _ALARM / len(found), scales[chances.argmin(axis=1)], 0)


def _connected(found: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Group the crowded rows that are near each other, largest group first."""
    near, is_crowded = found[:, :_LINKS], reach > 0
    rows, columns = np.nonzero(is_crowded[:, None] & (near >= 0) & is_crowded[near.clip(0)])
    graph = sp.coo_array((np.ones(len(rows)), (rows, near[rows, columns])), (len(found),) * 2)
    return _by_size(np.where(is_crowded, connected_components(graph, directed=False)[1], -1), 1)


def _grown(
    core: np.ndarray, found: np.ndarray, reach: np.ndarray, old: np.ndarray, new: np.ndarray
) -> np.ndarray:
    """Widen a crowd's core to the ball about its centre in which new rows most outnumber old."""
    members = np.union1d(core, found[core[0], : reach[core[0]]].clip(-1))
    members = members[members >= 0]
    usual_share = len(new) / (len(old) + len(new))
    for _ in range(_STEPS):
        centre = unit_rows(new[members].sum(axis=0, keepdims=True))[0]
        order = np.argsort(-np.r_[old @ centre, new @ centre], kind="stable")
        surplus = ((order >= len(old)) - (1 + usual_share) / 2).cumsum()
        ball = order[: surplus.argmax() + 1]
        members = np.union1d(core, ball[ball >= len(old)] - len(old))
    return members


def _by_size(labels: np.ndarray, least: int = _LEAST_SIZE) -> np.ndarray:
    """Number the groups that are large enough from 0, largest first. -1 stays."""
    sizes = np.bincount(labels + 1, minlength=1)[1:]
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.r_[np.where(sizes >= least, ranks, -1), -1][labels]
