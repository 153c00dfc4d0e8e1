"""The numerical tools that several solvers share."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform

from dgtext.geometry._point_sets import farthest_first
from dgtext.geometry._step_rules import MEMORY, adam_step, bias_corrections
from dgtext.geometry.unfolding._stress import Springs
from dgtext.geometry.unfolding._unfold import Crowding


def test_farthest_points_of_a_line():
    distances = squareform(pdist([[0], [1], [4], [9], [10], [10]]))
    assert farthest_first(distances.__getitem__, 0, 6) == [0, 4, 2, 1, 3, 5]


def test_adam_takes_the_steps_of_pytorchs():
    torch = pytest.importorskip("torch")
    theirs = torch.tensor([1.0, -3.0], dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.Adam([theirs], 0.1, (0.8, MEMORY), 1e-3)
    ours, mean, variance = np.array([1.0, -3.0]), 0, 0
    for step in range(1, 20):
        theirs.grad = theirs.detach() ** 3
        optimizer.step()
        mean, variance = 0.8 * mean + 0.2 * ours**3, MEMORY * variance + (1 - MEMORY) * ours**6
        ours -= adam_step(mean, variance, *bias_corrections(0.1, step, 0.8), 1e-3)
    assert_allclose(ours, theirs.detach())


def chain(free):
    """Six vertices in a row, each 1 from the next."""
    edges, ones = np.uint32([(i, i + 1) for i in range(5)]), np.ones(5)
    return Springs(edges, ones, ones, 2 * ones, np.array(free))


FOLDED = np.array([[0, 0], [1, 0], [2, 0], [2, 0.95], [1, 0.85], [0, 0.5]])


def test_crowded_pairs_are_near_and_have_no_edge():
    crowding = Crowding(chain([True] * 6))
    assert sorted(crowding.pairs(FOLDED).tolist()) == [[0, 5], [1, 4]]
    assert not len(crowding.pairs(np.c_[0.8 * np.arange(6), np.zeros(6)]))
    assert crowding.pairs(np.zeros((6, 2))) is None
    assert Crowding(chain([False, *[True] * 4, False])).pairs(FOLDED).tolist() == [[1, 4]]


def test_crowded_pairs_get_a_lower_bound():
    parted = Crowding(chain([True] * 6)).parted(np.uint32([[0, 5]]))
    assert_array_equal(parted.edges[5:], [[0, 5]])
    assert (parted.lower[5], parted.upper[5], parted.weights[5]) == (0.9, np.inf, 2)
