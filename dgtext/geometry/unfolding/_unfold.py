"""Unfolding one connected graph. With a few more dimensions, a folded part can turn over.

Instruments measure what is near, so in measured data a pair that lies close with no edge marks a
fold. Such crowding only guides the search, and chooses between fits that are about as good.
"""

from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components, dijkstra, reverse_cuthill_mckee
from scipy.spatial import KDTree

from dgtext.geometry._point_sets import main_axes, moved
from dgtext.geometry.unfolding._landmark_mds import landmark_mds
from dgtext.geometry.unfolding._stress import Descent, Fit, Springs

EXTRA = 2  # Dimensions.
# Each stage has the weight of the squeeze, the most steps, and the least progress.
_BRISK = [(squeeze, 150, 0.02) for squeeze in (0.0, 0.003, 0.03, 0.3, 3.0)]
_GENTLE = [(squeeze, 400, 0.005) for squeeze in (0.0003, 0.003, 0.03, 1.0)]
_POLISH = 5000, 0.002
_HOPS, _WIDE_HOPS = (1, 2, 4, 8), (3, 6, 12)  # Around the error, of the part that is tried again.
_KICK = 1.0  # How far that part is thrown into the extra dimensions.
_WHOLE = 1000  # Up to this many vertices, the rest of the graph may move too.
_EFFORT = 8e8  # Edge visits for trying again, or as many as the first fit took.
_FELT, _FEW = 1e-3, 0.02  # Folds are few if under 2% of the edges have such an error.
_FAILURES = 40  # In a row.
_CROWDED, _MOST_CROWDED = 10, 0.05  # Of the objective: a pair costs 10 edges' share, and all 5%.
_RANGE = 0.9  # Of nearly the longest edge. Noise blurs the instrument's range.
_SAMPLE = 500
_WIDEST = 6  # In more dimensions, a k-d tree is slow, and folds are rare.


def unfold(
    springs: Springs,
    given: np.ndarray,
    starts: Iterable[np.ndarray],
    rng: np.random.Generator,
    descent: Descent,
    warm: bool = False,
) -> Fit:
    """Return the best fit found. ``given`` holds the pinned points; if ``warm``, the start too.

    The further ``starts`` are drawn only while the fit is inexact, and may have more dimensions.
    """
    order = reverse_cuthill_mckee(_adjacency(springs), True)  # Neighbours share the cache.
    positions = np.argsort(order)
    rows = np.argsort(positions[springs.edges].min(axis=1), kind="stable")
    springs, given = springs.part(rows, positions, springs.free[order]), given[order]
    (n, k), before = given.shape, descent.work

    def fits() -> Iterator[Fit]:
        start = given if warm else posed(springs, given, landmark_mds(springs, k + EXTRA, rng), rng)
        fit = settle(springs, start[:, :k], descent)
        if n > _WHOLE:  # A few folds are far cheaper to mend where they are.
            fit = _mended(springs, fit, rng, descent, _EFFORT, len(_HOPS))
            if np.mean(springs.errors(fit.points) > _FELT) < _FEW:
                fit = _mended(springs, fit, rng, descent, _EFFORT, _FAILURES)
        yield fit
        yield _squeezed(springs, _lifted(springs, start, k, 0.3, rng), k, descent)
        for further in starts:
            start = _lifted(springs, posed(springs, given, further[order], rng), k, 0.3, rng)
            yield _squeezed(springs, start, k, descent)

    best = Fit(given, np.inf, False)
    for fit in fits():
        best = min(best, fit, key=lambda tried: tried.value)
        if springs.are_met(best.points):
            break
    else:
        effort, tries = max(_EFFORT, descent.work - before), min(_FAILURES, 2 + n // 4)
        best = _mended(springs, best, rng, descent, effort, tries)
    return best._replace(points=best.points[positions])


def settle(springs: Springs, start: np.ndarray, descent: Descent) -> Fit:
    """Descend to the nearest minimum."""
    return descent(springs, start, np.zeros(start.shape[1]), *_POLISH)


def posed(
    springs: Springs, given: np.ndarray, start: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Bring a start to the pinned points. Points that coincide would never part, so shake it."""
    start, pinned, k = start + rng.normal(0, 0.01, start.shape), ~springs.free, given.shape[1]
    if pinned.any():
        start[:, :k] = moved(start[:, :k], start[pinned, :k], given[pinned])
        start[pinned, :k], start[pinned, k:] = given[pinned], 0
    return start


def _lifted(
    springs: Springs, points: np.ndarray, k: int, kick: float | np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    lifted = np.pad(points, [(0, 0), (0, k + EXTRA - points.shape[1])])
    lifted[:, k:] += (kick * springs.free)[:, None] * rng.normal(size=(len(points), EXTRA))
    return lifted


def _squeezed(
    springs: Springs,
    points: np.ndarray,
    k: int,
    descent: Descent,
    stages: list[tuple[float, int, float]] = _BRISK,
) -> Fit:
    """Solve in all the dimensions of ``points``, then press them flat, and polish."""
    extra = np.arange(points.shape[1]) >= k
    for squeeze, steps, progress in stages:
        points = descent(springs, points, squeeze * extra, steps, progress).points
        if not squeeze and springs.free.all():
            points = points - points.mean(axis=0)
            axes = main_axes(np.einsum("ni,nj->ij", points, points), len(extra))
            points = np.einsum("ni,ij->nj", points, axes)
    return settle(springs, points[:, :k], descent)


def _mended(
    springs: Springs,
    best: Fit,
    rng: np.random.Generator,
    descent: Descent,
    effort: float,
    tries: int,
) -> Fit:
    """Lift the parts where the error is, and keep each change that helps, till ``tries`` fail."""
    if springs.are_met(best.points):
        return best
    n, graph, crowding = len(best.points), _adjacency(springs), Crowding(springs)

    def judged(fit: Fit) -> tuple[float, np.ndarray | None]:
        pairs = crowding.pairs(fit.points)
        share = 1 if pairs is None else _CROWDED * len(pairs) / len(springs.edges)
        return fit.value * (1 + min(share, _MOST_CROWDED)), pairs

    (score, pairs), limit, failures = judged(best), descent.work + effort, 0
    reaches = _WIDE_HOPS if n <= _WHOLE else _HOPS
    for attempt in count():
        if springs.are_met(best.points) or descent.work > limit or failures >= tries:
            break
        close, hops = pairs if attempt % 3 < 2 else None, reaches[attempt % len(reaches)]
        points = _retried(crowding.parted(close), graph, best.points, hops, rng, descent)
        failures += 1
        if points is not best.points:
            fit = settle(springs, points, descent)
            if (verdict := judged(fit))[0] < score:
                failures *= verdict[0] > 0.99 * score
                best, (score, pairs) = fit, verdict
    return best


def _retried(
    springs: Springs,
    graph: sp.csr_array,
    points: np.ndarray,
    hops: int,
    rng: np.random.Generator,
    descent: Descent,
) -> np.ndarray:
    """Unfold again within ``hops`` of the most strained vertices, drawn with some luck."""
    (n, k), terms = points.shape, springs.weights * springs.errors(points) ** 2
    strain = np.add(*(np.bincount(ends, terms, n) for ends in springs.edges.T)) * rng.exponential(
        size=n
    )
    worst = np.argsort(-strain, kind="stable")[: 1 + n // 200]
    worst = worst[strain[worst] >= 0.01 * strain.max()]
    near = np.isfinite(dijkstra(graph, indices=worst, limit=hops, min_only=True))
    if n > _WHOLE:
        return _patched(springs, points, near & springs.free, terms, rng, descent)
    lifted = _lifted(springs, points, k, near * _KICK, rng)
    return _squeezed(springs, lifted, k, descent, _GENTLE).points


def _patched(
    springs: Springs,
    points: np.ndarray,
    loose: np.ndarray,
    terms: np.ndarray,
    rng: np.random.Generator,
    descent: Descent,
) -> np.ndarray:
    """Unfold the ``loose`` vertices among the rest. Keep each separate patch that gains."""
    rows, k = np.flatnonzero(loose[springs.edges].any(axis=1)), points.shape[1]
    if not len(rows):
        return points
    touched = np.zeros(len(points), bool)
    touched[springs.edges[rows]] = True
    part = springs.part(rows, touched.cumsum() - 1, loose[touched])
    new = _squeezed(part, _lifted(part, points[touched], k, _KICK, rng), k, descent).points
    inner = part.part(
        np.flatnonzero(part.free[part.edges].all(axis=1)), np.arange(len(new)), part.free
    )
    patches = connected_components(_adjacency(inner))[1]
    owners = patches[np.where(part.free[part.edges[:, 0]], *part.edges.T)]
    before, after = (
        np.bincount(owners, edge_terms, len(new))
        for edge_terms in (terms[rows], part.weights * part.errors(new) ** 2)
    )
    if not (gains := (after < 0.99 * before)[patches]).any():
        return points
    points = points.copy()
    points[np.flatnonzero(touched)[gains]] = new[gains]
    return points


def _adjacency(springs: Springs) -> sp.csr_array:
    n, (u, v) = len(springs.free), springs.edges.astype(np.int32).T
    graph = sp.csr_array((np.ones(len(u), bool), (u, v)), (n, n))
    return graph + graph.T


class Crowding:
    """Finds the crowded pairs of a problem's fits."""

    def __init__(self, springs: Springs) -> None:
        self._springs, known = springs, springs.lower[springs.tight]
        self._reach = _RANGE * float(np.quantile(known, 0.98)) if len(known) else 0.0
        self._codes = np.sort(self._coded(springs.edges))

    def pairs(self, points: np.ndarray) -> np.ndarray | None:
        """Return them; or None, if they outnumber the edges, and so say nothing."""
        if points.shape[1] > _WIDEST or not self._reach:
            return None
        tree, sample = KDTree(points), points[:: -(-len(points) // _SAMPLE)]
        degree = tree.query_ball_point(sample, self._reach, return_length=True).mean() - 1
        if degree * len(points) > 4 * len(self._codes):
            return None
        pairs = tree.query_pairs(self._reach, output_type="ndarray")
        codes = self._coded(pairs)
        pairs = pairs[self._codes.take(self._codes.searchsorted(codes), mode="clip") != codes]
        return pairs[self._springs.free[pairs].any(axis=1)].astype(np.uint32)

    def parted(self, pairs: np.ndarray | None) -> Springs:
        """Return the problem with a lower bound on these pairs."""
        springs = self._springs
        if pairs is None or not len(pairs):
            return springs
        values = self._reach, np.inf, np.median(springs.weights)
        more = pairs, *(np.full(len(pairs), value) for value in values)
        return Springs._make([*map(np.concatenate, zip(springs, more, strict=False)), springs.free])

    def _coded(self, pairs: np.ndarray) -> np.ndarray:
        u, v = pairs.T
        return np.minimum(u, v).astype(np.int64) * len(self._springs.free) + np.maximum(u, v)
