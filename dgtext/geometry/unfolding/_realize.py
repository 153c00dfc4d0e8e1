"""realize: distance geometry for any weighted graph."""

from collections.abc import Mapping

from numpy.typing import ArrayLike

from dgtext._core._types import Seed
from dgtext._core._validation import check_n_jobs, check_option, draw_seed
from dgtext.geometry.liberti._solve import Method
from dgtext.geometry.unfolding._any_graph import solve_problem
from dgtext.geometry.unfolding._problem import check_problem
from dgtext.geometry.unfolding._solution import Solution


def realize(
    edges: ArrayLike,
    distances: ArrayLike,
    n_components: int,
    method: str = "sdp",
    n_init: int = 1,
    random_state: Seed = None,
    *,
    solver: str = "auto",
    n_vertices: int | None = None,
    unfold: bool = True,
    weights: ArrayLike | None = None,
    fixed: Mapping[int, ArrayLike] | None = None,
    init: ArrayLike | None = None,
    n_jobs: int | None = None,
) -> Solution:
    """Find points whose distances along the edges of a graph are the given ones.

    A pair with no edge is free: its distance is unknown, not zero. The parts of a disconnected
    graph are solved separately. Those that neither ``fixed`` nor ``init`` places are set side by
    side along the first axis. A graph with no exact realization gets its best fit.

    Parameters
    ----------
    edges : array-like of shape (n_edges, 2)
        Pairs of vertices, numbered from 0.
    distances : array-like of shape (n_edges,) or (n_edges, 2)
        Distances, or lower and upper bounds. None is negative, and only an upper bound may be
        infinite.
    n_components : int
        The dimension K.
    method : {"sdp", "qrt"}, default="sdp"
        With unfolding, both minimise the stress: the weighted squares of the errors in distance,
        and not the paper's quartic. Only a part of up to 32 vertices tries the quartic first.
        ``"sdp"`` also tries the relaxation's projection as a start, if unfolding has found no
        exact fit without it. That is slow on a large graph, so prefer ``"qrt"`` for noisy
        distances. The relaxation serves only unweighted distances, with no bounds, ``fixed`` or
        ``init``.
    n_init, random_state, solver
        As in :class:`DGRealizer`: ``solver="auto"`` is always the low-rank solver. Unfolding stops
        at the first start that ends exact.
    n_vertices : int or None, default=None
        By default, one more than the largest vertex that is named.
    unfold : bool, default=True
        Whether to search for an unfolded fit. False is the paper to the letter; for input that
        the paper does not take, it is one descent from ``init`` or from each random start.
    weights : array-like of shape (n_edges,), default=None
        What each edge's squared error counts, such as 1 / variance. Zero leaves an edge out of
        the fit, but not out of ``errors`` or ``exact``.
    fixed : mapping of vertex to point, default=None
        Vertices that stay exactly at known points.
    init : array-like of shape (n_vertices, n_components), default=None
        The start. The result keeps its frame.
    n_jobs : int or None, default=None
        Threads, which pay from 100,000 edges. The result does not depend on it.

    Returns
    -------
    result : named tuple
        Its five fields are ``points``, of shape (n_vertices, n_components); ``mde`` and ``lde``,
        the mean and the largest error; ``converged``, whether the solvers met their stopping
        rules, which they do at a wrong fit too; and ``trace``, that of the relaxation, or None.
        If the fit did not need the relaxation, it is solved when ``trace`` is first read, which
        unpacking or saving the result does too.

        It has two more attributes. ``errors`` gives each edge's distance from its value or
        interval. ``exact`` is true only if each error is within 1e-4 of that edge's distance, or
        within 1e-5 of the median distance in its part of the graph. An exact fit need not be
        the only one.

    Examples
    --------
    >>> result = realize([(0, 1), (1, 2), (0, 2)], [3, 4, 5], n_components=2, random_state=0)
    >>> result.points.shape, result.exact
    ((3, 2), True)
    >>> beacons = {0: (0, 0), 1: (6, 0), 2: (0, 8)}
    >>> realize([(0, 3), (1, 3), (2, 3)], [5, 5, 5], 2, fixed=beacons).points[3].round(3)
    array([3., 4.])
    """
    settings = Method(n_components, method, solver, n_init).checked()
    check_option(unfold, "unfold", (True, False))
    check_n_jobs(n_jobs)
    problem = check_problem(edges, distances, n_components, n_vertices, weights, fixed, init)
    return solve_problem(problem, settings, draw_seed(random_state), unfold, n_jobs)
