"""The SDP relaxation of Liberti 2020, Eq. 3, in its elastic form.

    minimise  tr X + |A(X) - d^2|^2 / (2 eps)  over positive semidefinite X

``A(X)`` lists ``X_uu + X_vv - 2 X_uv`` for each edge. Eq. 3 is the limit as eps goes to 0,
but it has no solution for some graphs, and no interior point for most.
"""

import hashlib
import threading
from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache

from dgtext._core.working._interrupts import check_stop
from dgtext.geometry.liberti import _conic, _quartic
from dgtext.geometry.liberti._graph import Graph, PackedGraphs, Relaxation, graph_key
from dgtext.geometry.liberti._starts import random_start

SOLVERS = ("auto", "lowrank", "clarabel", "scs")
_EPS = 1e-5  # In units of the root-mean-square distance, so that it holds at any scale.


# The SDP depends on neither K nor the seed, so a grid search asks for each many times.
_cache: LRUCache = LRUCache(64 * 2**20, getsizeof=lambda found: found.factor.nbytes + 400)
_lock = threading.Lock()


def clear_cache() -> None:
    """Forget every solution."""
    with _lock:
        _cache.clear()


def relax(graphs: Sequence[Graph], solver: str) -> list[Relaxation]:
    """Solve the SDP of each graph. Equal graphs are solved once."""
    solver = "lowrank" if solver == "auto" else solver
    contents = [graph_key(*graph) for graph in graphs]
    short = {
        content: (solver, hashlib.blake2b(content, digest_size=16).digest())
        for content in set(contents)
    }
    keys = [short[content] for content in contents]
    distinct = dict(zip(keys, graphs, strict=True))
    with _lock:
        found = {key: _cache[key] for key in distinct if key in _cache}
    missing = [key for key in distinct if key not in found]
    solutions = _relax_all([distinct[key] for key in missing], solver)
    with _lock:
        for key, solution in zip(missing, solutions, strict=True):
            found[key] = solution
            if _cache.getsizeof(solution) <= _cache.maxsize:
                _cache[key] = solution
    return [found[key] for key in keys]


def _relax_all(graphs: Sequence[Graph], solver: str) -> list[Relaxation]:
    if solver != "lowrank":
        return [_relax_conic(graph, solver) for graph in graphs]
    ranks = [_rank(graph) for graph in graphs]
    solutions = {
        rank: iter(_relax_lowrank([g for g in graphs if _rank(g) == rank], rank))
        for rank in set(ranks)
    }
    return [next(solutions[rank]) for rank in ranks]


def _rank(graph: Graph) -> int:
    """Some solution has r (r + 1) / 2 <= n_edges (Barvinok, Pataki). Large graphs get less."""
    bound = max(1, min(graph.n_vertices - 1, int((2 * len(graph.edges)) ** 0.5)))
    return min(-(-bound // 8) * 8, 64 if graph.n_vertices <= 200 else 16)


def _relax_lowrank(graphs: Sequence[Graph], rank: int) -> list[Relaxation]:
    """With X = Y Y', the SDP is the quartic plus a ridge. Lower eps by steps, to keep it easy."""
    batch = PackedGraphs.pack(graphs)
    factors = random_start(batch, rank, np.zeros(len(graphs), np.uint64))
    for eps in np.geomspace(0.1, _EPS, 5):
        minimum = _quartic.minimize(batch, factors, ridge=2 * eps)
        factors = minimum.points
    solved = minimum.converged.tolist()
    return [Relaxation(Y.copy(), ok) for Y, ok in zip(batch.split(factors), solved, strict=True)]


def _relax_conic(graph: Graph, solver: str) -> Relaxation:
    check_stop()
    if not graph.distances.any():
        return Relaxation(np.zeros((graph.n_vertices, 1)), True)
    solve = _conic.solve_scs if solver == "scs" else _conic.solve_clarabel
    X, solved = solve(graph._replace(distances=PackedGraphs.pack([graph]).distances), _EPS)
    values, vectors = np.linalg.eigh(X)
    return Relaxation(vectors * np.sqrt(values.clip(0)), solved)
