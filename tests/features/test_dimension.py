import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

from dgtext import PersistenceDimension
from dgtext.topology._rips import tree_lengths


@pytest.mark.parametrize("d", range(2, 9))
def test_cubes_and_spheres(d):
    rng = np.random.default_rng(d)
    cube, sphere = rng.random((1000, d)), rng.normal(size=(1000, d + 1))
    sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)
    turn = np.linalg.qr(rng.normal(size=(20, 20)))[0]
    clouds = [cube @ turn[:d], sphere @ turn[: d + 1]]
    assert_allclose(PersistenceDimension(random_state=0).fit_transform(clouds), d, rtol=0.15)


def test_tree_lengths_are_scipys():
    cloud = np.random.default_rng(0).normal(size=(50, 3))
    samples = np.random.default_rng(1).permutation(50).reshape(2, 25)
    expected = [minimum_spanning_tree(cdist(cloud[own], cloud[own])).sum() for own in samples]
    assert_allclose(tree_lengths(cdist(cloud, cloud), samples), expected)


def test_repeats_scale_and_threads_change_nothing():
    cloud = np.random.default_rng(0).random((500, 3))
    clouds = [cloud, np.r_[cloud, cloud[:99]], cloud * 1e-100, [], cloud[:1], cloud[[0, 1] * 50]]
    found = PersistenceDimension(random_state=0).fit_transform(clouds)
    assert_allclose(found[:, 0], [found[0, 0]] * 3 + [0] * 3)
    assert_array_equal(PersistenceDimension(random_state=0, n_jobs=2).fit_transform(clouds), found)


def test_a_large_cloud_is_sampled_at_random():
    square = np.sort(np.random.default_rng(0).random((50_000, 2)).view(complex), 0).view(float)
    found = PersistenceDimension(max_points=800, random_state=0).fit_transform([square])
    assert_allclose(found, 2, rtol=0.15)


def test_points_equally_far_apart_have_a_finite_dimension():
    with pytest.warns(UserWarning, match="1 of 1 clouds have too few points"):
        assert_allclose(PersistenceDimension().fit_transform([np.eye(30)]), 29)
