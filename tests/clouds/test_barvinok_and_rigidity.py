"""Section 3.4's quantities, and the degrees of freedom in a report."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from dgtext import DGRealizer, GraphOfWords, WordGraph


def graph(n, edges, weight=1.0):
    return WordGraph([*map(str, range(n))], edges, np.full(len(edges), weight))


def freedom(own, n_components):
    realizer = DGRealizer(n_components, "qrt", anchors=None, random_state=0).fit([own])
    return realizer.report([own])["degrees_of_freedom"]


def test_a_triangles_gram_matrix_and_bound():
    triangle = graph(3, [(0, 1), (0, 2), (1, 2)], 6.0)
    [found] = DGRealizer(2, anchors=None, random_state=0).fit([triangle]).barvinok([triangle])
    assert_allclose(found.gram, 18 * (np.eye(3) - 1 / 3), atol=1e-2)
    assert found.bound == pytest.approx(np.sqrt(18 * np.log(3)), 1e-3)


def test_a_gap_is_the_distance_to_the_nearest_points_that_meet_the_edge():
    graphs = GraphOfWords().transform([list("abcde"), [], ["a"]])
    found, *_ = DGRealizer(3, random_state=0).fit(graphs).barvinok(graphs)
    start = found.points.ravel()
    for (u, v), weight, gap in zip(graphs[0].edges, graphs[0].weights, found.gaps, strict=True):

        def error(x, u=u, v=v, weight=weight):
            return np.linalg.norm(x.reshape(-1, 3)[u] - x.reshape(-1, 3)[v]) - weight

        meets = {"type": "eq", "fun": error}
        nearest = minimize(lambda x: np.sum((x - start) ** 2), start, constraints=meets, tol=1e-12)
        assert gap == pytest.approx(np.sqrt(nearest.fun), abs=1e-5)


def test_many_dimensions_give_the_gram_matrix_back():
    graphs = GraphOfWords().transform([list("abcdefg")])
    [found] = DGRealizer(4000, anchors=None, random_state=0).fit(graphs).barvinok(graphs)
    assert_allclose(found.points @ found.points.T, found.gram, atol=0.1 * found.gram.max())


SQUARE = [(0, 1), (1, 2), (2, 3), (0, 3)]
# Two bodies joined at two points turn about that line, though they have edges enough to be rigid.
BANANAS = [e for body in ([0, 1, 2, 3, 4], [0, 1, 5, 6, 7]) for e in [*combinations(body, 2)][1:]]


@pytest.mark.parametrize(
    ("n", "edges", "n_components", "expected"),
    [
        (0, [], 2, 0),
        (1, [], 2, 0),
        (2, [], 10, 1),
        (4, SQUARE, 1, 0),
        (4, SQUARE, 2, 1),
        (4, SQUARE, 10, 2),
        (4, [*SQUARE, (0, 2)], 2, 0),
        (4, [*SQUARE, (0, 2)], 3, 1),
        (7, [*combinations(range(6), 2), (0, 6)], 3, 2),
        (8, BANANAS, 3, 1),
    ],
)
def test_known_degrees_of_freedom(n, edges, n_components, expected):
    assert freedom(graph(n, edges), n_components).tolist() == [expected]


def test_a_long_text_is_counted_unless_its_core_is_too_large():
    [strip] = GraphOfWords().transform([[*map(str, range(3000))]])
    assert freedom(strip, 3).tolist() == [2997]
    ring = graph(1500, [(i, (i + step) % 1500) for i in range(1500) for step in (1, 2)])
    assert freedom(ring, 2).isna().all()
