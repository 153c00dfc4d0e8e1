"""Placing clouds in lanes, against SciPy's Procrustes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import pdist

from dgtext.geometry._placing import Anchors, place


def placed(clouds, targets):
    starts = np.cumsum([0, *map(len, targets)])
    anchors = Anchors(np.vstack(targets), np.arange(starts[-1], dtype=np.int32), starts)
    return place(clouds, np.arange(len(clouds)), anchors, None)


@pytest.mark.parametrize("scale", [1, 1e-150, 1e150])
@pytest.mark.parametrize("width", [1, 2, 10, 70])
def test_against_scipy(width, scale):
    rng = np.random.default_rng(0)
    sizes = [1, 2, 3, 10, 11, 40, 300, *[5] * 11]
    clouds, targets = ([rng.normal(size=(n, width)) for n in sizes] for _ in range(2))
    clouds[3][:, 1:] = 0  # Points on a line.
    found = placed([scale * own for own in clouds], [scale * own for own in targets])
    for cloud, target, ours in zip(clouds, targets, found, strict=True):
        cloud, centre = cloud - cloud.mean(axis=0), target.mean(axis=0)
        expected = cloud @ orthogonal_procrustes(cloud, target - centre)[0] + centre
        assert_allclose(ours / scale, expected, atol=1e-10)


def test_a_lane_does_not_depend_on_the_others():
    clouds, targets = np.random.default_rng(0).normal(size=(2, 20, 12, 10))
    alone = [placed([cloud], [target])[0] for cloud, target in zip(clouds, targets, strict=True)]
    assert_array_equal(placed(list(clouds), list(targets)), alone)


@pytest.mark.parametrize("n_distinct", [1, 2])
def test_anchors_that_leave_the_pose_open_change_no_distance(n_distinct):
    rng = np.random.default_rng(0)
    clouds = [rng.normal(size=(n, 6)) for n in (0, 4, 9)]
    targets = [np.eye(6)[np.arange(len(cloud)) % n_distinct] for cloud in clouds]
    for cloud, ours in zip(clouds, placed(clouds, targets), strict=True):
        assert_allclose(pdist(ours), pdist(cloud), atol=1e-10)
