import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.spatial.distance import pdist

from dgtext import GraphOfWords, realize
from dgtext.embeddings.unlabelled._bounded_descent import BoundedGraph, realize_bounded
from dgtext.geometry.liberti import _sdp
from dgtext.geometry.liberti._graph import Graph, PackedGraphs, Relaxation
from dgtext.geometry.liberti._starts import project
from dgtext.metrics import edge_errors

both_methods = pytest.mark.parametrize("method", ["sdp", "qrt"])
TRIANGLE = [(0, 1), (1, 2), (0, 2)]


def complete(n):
    return np.column_stack(np.triu_indices(n, 1))


@both_methods
@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_known_points_are_recovered_at_any_scale(method, scale):
    distances = pdist(np.random.default_rng(0).normal(size=(12, 3))) * scale
    result = realize(complete(12), distances, 3, method, n_init=3, random_state=0)
    assert_allclose(pdist(result.points), distances, rtol=1e-3)
    assert result.converged


@both_methods
def test_an_infeasible_graph_gets_the_best_fit(method):
    distances = np.array([3.0, 1, 1])
    result = realize(TRIANGLE, distances, 2, method, random_state=0, unfold=False)

    def quartic(x):
        return np.sum((pdist(x.reshape(3, 2))[[0, 2, 1]] ** 2 - distances**2) ** 2)

    best = minimize(quartic, np.random.default_rng(0).normal(size=6)).fun
    assert quartic(result.points) == pytest.approx(best, rel=1e-4)
    errors = edge_errors(result.points, TRIANGLE, distances)
    assert (result.mde, result.lde) == pytest.approx((errors.mean(), errors.max()))
    assert result.converged


@both_methods
def test_a_missing_distance_is_not_zero(method):
    result = realize([(0, 1), (2, 3), (3, 5)], [1, 2, 0], 2, method, random_state=0, n_vertices=7)
    assert result.points.shape == (7, 2)
    assert result.lde < 0.01
    assert pdist(result.points[[0, 1, 2, 3, 4, 6]]).min() > 0.9


@pytest.mark.parametrize("solver", ["auto", "lowrank", "clarabel", "scs"])
def test_trace_of_a_rigid_graph(solver):
    points = np.random.default_rng(1).normal(size=(6, 3))
    result = realize(complete(6), pdist(points), 3, solver=solver, random_state=0)
    assert result.trace == pytest.approx(np.sum((points - points.mean(axis=0)) ** 2), rel=1e-3)


def trace_of_equation_3(graph):
    import cvxpy as cp

    u, v = graph.edges.T
    X = cp.Variable((len(graph.words),) * 2, PSD=True)
    fits = X[u, u] + X[v, v] - 2 * X[u, v] == graph.weights**2
    return cp.Problem(cp.Minimize(cp.trace(X)), [fits]).solve(solver=cp.SCS)


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
@pytest.mark.parametrize("text", ["abcd", "abcdefgh", "abcdefghijklmn", "abcdefcgh"])
def test_fast_solvers_agree_with_scs(text):
    graph = GraphOfWords().transform([list(text)])[0]
    expected = trace_of_equation_3(graph)
    for solver in ("lowrank", "clarabel", "scs"):
        found = realize(graph.edges, graph.weights, 10, solver=solver, random_state=0)
        assert found.trace == pytest.approx(expected, rel=0.02)


def test_barvinok_projection_keeps_squared_distances_on_average():
    factor = np.random.default_rng(0).normal(size=(3, 5))
    batch = PackedGraphs.pack([Graph(3, np.array(TRIANGLE), np.ones(3))] * 4000)
    points = project(
        batch, [Relaxation(factor, True)] * 4000, 4, np.arange(4000, dtype=np.uint64) * 7919
    )
    mean = np.mean([pdist(cloud) ** 2 for cloud in batch.split(points)], axis=0)
    assert_allclose(mean, pdist(factor) ** 2, rtol=0.05)


def test_more_starts_fit_better():
    rng = np.random.default_rng(2)
    edges = complete(25)[kept := rng.random(300) < 0.25]
    distances = pdist(rng.normal(size=(25, 2)))[kept]
    errors = [
        np.mean(
            [realize(edges, distances, 2, "qrt", n, seed, unfold=False).mde for seed in range(5)]
        )
        for n in (1, 20)
    ]
    assert errors[1] < errors[0] / 2


def test_the_cache_changes_nothing():
    _sdp.clear_cache()
    first, second = (realize(TRIANGLE, [3, 4, 5], 2, random_state=0) for _ in range(2))
    assert_array_equal(first.points, second.points)


def test_lower_bounds_push_but_do_not_pull():
    # Each vertex has one exact edge of length 1, and a lower bound of 2 on another.
    graph = BoundedGraph(
        np.array([[1, 2], [0, 2], [3, 0], [2, 0]]), np.tile([1, 4], (4, 1)), np.ones(4), 1
    )
    near = realize_bounded(graph, np.random.default_rng(0).normal(size=(4, 2)) / 5, 500)
    assert_allclose(pdist(near)[[0, 5]], 1, atol=1e-3)
    assert pdist(near)[1:4].min() > 1.999
    far = np.array([[0.0, 0], [1, 0], [9, 0], [10, 0]])
    assert_array_equal(realize_bounded(graph, far, 50), far)


@pytest.mark.parametrize(
    ("edges", "distances", "message"),
    [
        ([(0, 1), (1, 2)], [1, -1], "Edge 1 .* negative"),
        ([(0, 1)], [np.nan], "Edge 0 .* not finite"),
        ([(1, 1)], [1], "itself"),
        ([(0, 1.5)], [1], "not an integer"),
        ([(0, 1)], [1, 2], "1 edges"),
    ],
)
def test_bad_graphs_are_named(edges, distances, message):
    with pytest.raises(ValueError, match=message):
        realize(edges, distances, 2)


@pytest.mark.parametrize(
    ("name", "bound"),
    [("C0020pdb", 0.001), ("C0150alter.1", 0.001), ("C0700odd.1", 0.001), ("1guu", 0.03)],
)
def test_the_paper_on_small_proteins(data_dir, name, bound):
    table = pd.read_csv(data_dir / "proteins" / f"{name}.csv")
    edges = table[["u", "v"]].to_numpy() - 1
    result = realize(edges, table["distance"], 3, "sdp", n_init=10, random_state=0, unfold=False)
    assert edge_errors(result.points, edges, table["distance"]).mean() < bound


@both_methods
def test_a_short_edge_beside_a_long_one(method):
    assert realize([(0, 1), (1, 2)], [1, 10_000], 2, method, random_state=0).lde < 0.01


def test_clarabel_in_its_own_process_agrees_with_the_low_rank_solver():
    graph = GraphOfWords().transform([[*map(str, range(210))]])[0]
    far, near = (realize(graph.edges, graph.weights, 3, solver=own) for own in ("clarabel", "auto"))
    assert far.trace == pytest.approx(near.trace, rel=0.02)
