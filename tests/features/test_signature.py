from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.stats import ortho_group

from dgtext import PersistenceSignature
from dgtext.metrics import gromov_hausdorff_bounds
from dgtext.topology._carriere import signatures


def bars_by_reduction(distances, dimension):
    """Reduce the boundary matrix over Z/2, as in a textbook."""
    faces = [s for k in range(1, dimension + 3) for s in combinations(range(len(distances)), k)]
    value = {face: distances[np.ix_(face, face)].max() for face in faces}
    faces.sort(key=lambda face: (value[face], len(face)))
    place, columns, bars = {face: i for i, face in enumerate(faces)}, {}, []
    for face in faces:
        column = {place[side] for side in combinations(face, len(face) - 1) if side}
        while column and max(column) in columns:
            column ^= columns[max(column)]
        if column:
            columns[max(column)] = column
            born = faces[max(column)]
            if len(born) == dimension + 1 and value[face] > value[born]:
                bars.append((value[born], value[face]))
    return bars


def signature_by_definition(bars, width):
    values = [
        min(max(abs(p[0] - q[0]), abs(p[1] - q[1])), (p[1] - p[0]) / 2, (q[1] - q[0]) / 2)
        for p, q in combinations(bars, 2)
    ]
    return (sorted(values, reverse=True) + [0] * width)[:width]


def random_clouds(sizes, width, seed=0):
    rng = np.random.default_rng(seed)
    return [rng.normal(size=(size, width)) for size in sizes]


@pytest.mark.parametrize("metric", ["euclidean", "angular"])
@pytest.mark.parametrize(
    ("dimensions", "sizes"), [((0, 1), [4, 9, 16, 23, 27, 5, 50]), ((2, 0, 1), [6, 15, 17])]
)
def test_signatures_equal_brute_force(metric, dimensions, sizes):
    octahedron = np.r_[np.eye(3, 12), -np.eye(3, 12)]  # Each has a void.
    clouds = random_clouds(sizes, 12)
    clouds.append(np.r_[octahedron, 1.2 * octahedron + 9 * np.eye(12)[5]] + clouds[-1][:12] / 50)
    table = PersistenceSignature(dimensions, 30, metric).fit_transform(clouds)
    for cloud, row in zip(clouds, table, strict=True):
        distances = cdist(cloud, cloud)
        if metric == "angular":
            distances = np.arccos(1 - cdist(cloud, cloud, "cosine")) * (distances > 0)
        expected = [
            signature_by_definition(bars_by_reduction(distances, d), 30) for d in dimensions
        ]
        assert_allclose(row, np.ravel(expected), atol=1e-9)
    assert table.reshape(len(clouds), -1, 30).any(axis=(0, 2)).all()


def circle(n):
    angles = np.linspace(0, 2 * np.pi, n, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def test_loops_are_gudhis():
    from gudhi.sklearn.rips_persistence import RipsPersistence

    rng = np.random.default_rng(0)
    lattices = [np.unique(rng.integers(5, size=(n, 3)), axis=0) * 1.0 for n in (12, 22, 70, 200)]
    rings = [circle(90), np.r_[circle(60), circle(60) + 9]]
    for clouds in (lattices, rings, random_clouds([60, 150], 2), random_clouds([60, 400], 50)):
        expected = RipsPersistence(1, homology_coeff_field=2).fit_transform(clouds)
        for ours, theirs in zip(PersistenceSignature(1).diagrams(clouds), expected, strict=True):
            assert_allclose(np.sort(ours, axis=0), np.sort(theirs, axis=0).reshape(-1, 2))


def test_a_circle_has_one_long_loop():
    [[components, loops]] = PersistenceSignature().diagrams([circle(60)])
    assert len(components) == 59
    assert_allclose(loops, [[2 * np.sin(np.pi / 60), np.sqrt(3)]])


def test_the_order_of_bars_does_not_matter():
    bars = np.array([[0.0, 1], [0, 10], [0, 10], [0, 1]])
    assert signatures(bars, np.array([0, 2, 4]), 2).tolist() == [[0.5, 0], [0.5, 0]]


@pytest.mark.filterwarnings("ignore:PersistenceSignature thinned")
@pytest.mark.parametrize("max_points", [None, 15])
@pytest.mark.parametrize("scale", [1, 1e-170, 1e170])
def test_order_repeats_pose_and_unit_do_not_matter(max_points, scale):
    [cloud] = random_clouds([40], 6)
    moved = np.r_[cloud[::-1], cloud[:9]] @ ortho_group.rvs(6, random_state=0) + 5
    moved[40:] = moved[:9]
    table = PersistenceSignature(max_points=max_points).fit_transform([cloud, moved * scale])
    assert_allclose(table[0], table[1] / scale, atol=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_stability(seed):
    cloud, noise = random_clouds([14, 14], 5, seed)
    shift = 0.01 * (seed + 1)
    other = cloud + shift * noise / np.linalg.norm(noise, axis=1, keepdims=True)
    first, second = PersistenceSignature(n_components=100).fit_transform([cloud, other])
    assert 0 < np.abs(first - second).max() <= 4 * shift
    # The paper's bound, for H0. It counts radii, and a filtration by edge length doubles them.
    upper = gromov_hausdorff_bounds(cloud, other)[1]
    assert np.linalg.norm((first - second)[:100]) / 2 <= np.sqrt(2 * 13 * 12) * upper


@pytest.mark.parametrize("metric", ["euclidean", "angular"])
def test_degenerate_clouds_give_zeros(metric):
    clouds = [np.empty((0, 2)), [[1, 2]], [[0, 0], [1, 2]], np.ones((30, 2))]
    assert_array_equal(
        PersistenceSignature(metric=metric).fit_transform(clouds), np.zeros((4, 100))
    )


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_nan_is_an_error(bad):
    with pytest.raises(ValueError, match="sample 1 holds NaN"):
        PersistenceSignature().fit_transform([[[0.0]], [[1], [bad]]])


def test_thinning_keeps_far_points_and_warns_once():
    [blob] = random_clouds([300], 2)
    cloud = np.r_[blob / 1000, [[10, 0], [0, 30]]]
    with pytest.warns(UserWarning, match="thinned 2 of 3 clouds to 3 points") as caught:
        diagrams = PersistenceSignature(0, max_points=3).diagrams([cloud, cloud, cloud[:3]])
    assert len(caught) == 1
    assert_allclose(np.sort(diagrams[0][:, 1]), [10, 30], atol=0.01)


def test_gudhis_vectorizers_take_the_diagrams():
    from gudhi.representations import DimensionSelector, Landscape

    loops = DimensionSelector(1).fit_transform(PersistenceSignature().diagrams([circle(20)] * 2))
    assert Landscape(1, 101).fit_transform(loops).max() > 0.5


def test_threads_change_nothing(capsys):
    clouds = random_clouds([5, 30, 90] * 30, 8)
    threaded = PersistenceSignature(n_jobs=2, verbose=True).fit_transform(clouds)
    assert_array_equal(threaded, PersistenceSignature().fit_transform(clouds))
    assert "100%" in capsys.readouterr().err
