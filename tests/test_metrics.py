from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import ortho_group

from dgtext.metrics import bcubed, distance_ratio, gromov_hausdorff_bounds, hausdorff


@pytest.mark.parametrize("seed", range(5))
def test_bcubed_equals_its_definition(seed):
    classes, clusters = np.random.default_rng(seed).integers(4, size=(2, 30))
    same_class, same_cluster = classes[:, None] == classes, clusters[:, None] == clusters
    right = (same_class & same_cluster).sum(axis=1)
    p, r = np.mean(right / same_cluster.sum(axis=1)), np.mean(right / same_class.sum(axis=1))
    assert bcubed(classes.astype(str), clusters) == pytest.approx((p, r, 2 * p * r / (p + r)))


def test_hausdorff_equals_its_definition():
    a, b = np.split(np.random.default_rng(0).normal(size=(30, 4)), [12])
    across = cdist(a, b)
    assert hausdorff(a, b) == pytest.approx(max(across.min(0).max(), across.min(1).max()))


def gromov_hausdorff(a, b):
    """Half the least distortion, over all pairs of maps between the clouds."""
    own_a, own_b, n, m = cdist(a, a), cdist(b, b), len(a), len(b)
    best = np.inf
    for there, back in product(product(range(m), repeat=n), product(range(n), repeat=m)):
        i, j = [*range(n), *back], [*there, *range(m)]
        best = min(best, np.abs(own_a[np.ix_(i, i)] - own_b[np.ix_(j, j)]).max())
    return best / 2


@pytest.mark.parametrize("seed", range(6))
def test_bounds_hold_the_true_distance(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(4, 2)), rng.normal(size=(3, 3))
    lower, upper = gromov_hausdorff_bounds(a, b)
    assert 0 < lower <= gromov_hausdorff(a, b) + 1e-12 <= upper + 2e-12


@pytest.mark.parametrize(
    "cloud", [np.random.default_rng(0).normal(size=(40, 3)), np.array([*product([0, 1], repeat=3)])]
)
def test_bounds_vanish_for_an_isometric_copy(cloud):
    moved = np.random.default_rng(1).permutation(cloud) @ ortho_group.rvs(3, random_state=0) + 7
    assert gromov_hausdorff_bounds(cloud, moved) == pytest.approx((0, 0), abs=1e-9)


def test_distances_concentrate():
    assert distance_ratio([[0], [1], [1], [4]]) == pytest.approx(
        3
    )  # The median of 4, 3, 3 and 4 / 3.
    rng = np.random.default_rng(0)
    assert distance_ratio(rng.random((100, 2))) > 10 > 1.2 > distance_ratio(rng.random((100, 2000)))


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (bcubed, ([1, 2], [1]), "2 labels"),
        (bcubed, ([1, None], [1, 1]), "sample 1"),
        (hausdorff, ([], [[1]]), "empty"),
        (hausdorff, ([[1, 2]], [[1]]), "dimensions"),
        (distance_ratio, ([[1], [1]],), "differs"),
    ],
)
def test_bad_input(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
