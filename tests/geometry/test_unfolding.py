import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import least_squares
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from dgtext import DGRealizer, GraphOfWords, WordGraph, realize
from dgtext.geometry.unfolding import _stress
from dgtext.metrics import edge_errors

TRIANGLE = [(0, 1), (1, 2), (0, 2)]


def lengths(points, edges):
    return np.linalg.norm(np.subtract(*points[np.transpose(edges)]), axis=1)


def network(n, k, reach, seed=0):
    points = np.random.default_rng(seed).random((n, k))
    edges = KDTree(points).query_pairs(reach, output_type="ndarray")
    return points, edges, lengths(points, edges)


@pytest.fixture
def protein(data_dir):
    def read(name):
        table = pd.read_csv(data_dir / "proteins" / f"{name}.csv")
        return table[["u", "v"]].to_numpy() - 1, table["distance"].to_numpy()

    return read


@pytest.mark.parametrize("name", ["1PPT", "100d", "1hpv", "il2"])
def test_proteins_unfold(protein, name):
    edges, distances = protein(name)
    for seed in range(3):
        result = realize(edges, distances, 3, "qrt", random_state=seed)
        assert np.abs(lengths(result.points, edges) - distances).mean() < 1e-4
        assert result.exact


def test_the_paper_converges_to_a_fold_and_does_not_call_it_exact(protein):
    paper = realize(*protein("1PPT"), 3, "qrt", random_state=0, unfold=False)
    assert paper.converged
    assert not paper.exact
    assert paper.mde > 0.01
    result = realize(*protein("1PPT"), 3, random_state=0)
    assert result.exact
    assert 0 < result.trace < np.sum(result.points**2)


def test_a_sparse_protein(protein):
    assert realize(*protein("1guu"), 3, "qrt", random_state=0).mde < 5e-3


def test_intervals_of_a_protein(protein):
    edges, distances = protein("1hpv")
    shifts = np.random.default_rng(0).uniform(-0.1, 0, (len(edges), 1))
    bounds = distances[:, None] * (1 + shifts + [0, 0.1])
    result = realize(edges, bounds, 3, random_state=0)
    found = lengths(result.points, edges)
    assert np.maximum(bounds[:, 0] - found, found - bounds[:, 1]).clip(0).mean() < 1e-3
    assert result.trace is None


def test_noisy_sensors_are_located_far_from_the_origin():
    points, edges, distances = network(2000, 2, 0.05)
    noisy, points = distances * np.random.default_rng(1).normal(1, 0.05, len(edges)), points + 5e6
    result = realize(edges, noisy, 2, random_state=0, fixed=dict(enumerate(points[:20])))
    assert np.sqrt(np.mean(np.sum((result.points - points) ** 2, axis=1))) < 0.005
    assert_array_equal(result.points[:20], points[:20])
    assert not result.exact


@pytest.mark.parametrize("unfold", [True, False])
@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_weights_and_bounds_reach_scipys_minimum(k, unfold):
    rng = np.random.default_rng(k)
    points, edges, distances = network(15, k, 9)
    lower = distances * rng.uniform(0.9, 1.05, len(edges))
    upper = np.where(rng.random(len(edges)) < 0.2, np.inf, lower * 1.02)
    weights = rng.uniform(0.1, 5, len(edges))

    def residuals(x):
        found = lengths(x.reshape(15, k), edges)
        return weights**0.5 * (found - found.clip(lower, upper))

    result = realize(edges, np.c_[lower, upper], k, weights=weights, init=points, unfold=unfold)
    best = least_squares(residuals, points.ravel()).cost
    assert 0.5 * np.sum(residuals(result.points) ** 2) == pytest.approx(best, rel=0.01)
    assert_allclose(result.errors, np.abs(residuals(result.points)) / weights**0.5, atol=1e-12)
    assert_allclose(result.errors, edge_errors(result.points, edges, np.c_[lower, upper]))
    assert np.abs(result.points - points).max() < 0.15  # The start's frame is kept.


def test_a_weighted_mean_of_repeated_measurements():
    result = realize([(0, 1), (1, 0)], [1, 2], 2, weights=[3, 1], random_state=0)
    assert_allclose(result.errors, [0.25, 0.75], atol=1e-4)


def test_an_edge_of_weight_zero_is_reported_but_not_fitted():
    result = realize([*TRIANGLE, (0, 1)], [3, 4, 5, 9], 2, weights=[1, 1, 1, 0], random_state=0)
    assert_allclose(result.errors, [0, 0, 0, 6], atol=1e-4)
    assert not result.exact


def test_a_short_edge_is_not_called_exact_beside_a_long_one():
    edges, fixed = [(0, 1), (1, 2)], {0: [0], 1: [1.05], 2: [1001.05]}
    assert not realize(edges, [1, 1000], 1, fixed=fixed).exact
    assert realize(edges, [1.05, 1000], 1, fixed=fixed).exact


def test_pinned_parts_stay_and_free_ones_stand_beside_them():
    result = realize([(0, 1), (2, 3)], [1, 2], 2, fixed={0: (7, 7), 5: (9, 0)}, random_state=0)
    assert_array_equal(result.points[[0, 5]], [(7, 7), (9, 0)])
    assert result.points[2:5, 0].min() > 9
    assert result.exact


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_lower_bounds_alone_at_any_scale(scale):
    edges = np.column_stack(np.triu_indices(40, 1))
    result = realize(edges, np.tile([scale, np.inf], (len(edges), 1)), 2, random_state=0)
    assert pdist(result.points / scale).min() > 0.9999
    assert result.exact


def test_odd_problems():
    assert realize([], [], 2).exact
    assert realize([(0, 1)], [[0, np.inf]], 2, fixed={0: (1, 1)}).exact
    assert realize([(i, i + 1) for i in range(50)], np.zeros(50), 3).exact
    assert realize([(i, i + 1) for i in range(50)], np.ones(50), 200, "qrt").exact
    assert realize(TRIANGLE, [3, 4, 5], 2, init=np.zeros((3, 2)), random_state=0).exact


def test_the_result_unpacks_and_pickles():
    result = pickle.loads(pickle.dumps(realize(TRIANGLE, [3, 4, 5], 2, random_state=0)))
    points, mde, lde, _, _ = result
    assert (mde, lde) == (result.errors.mean(), result.errors.max())
    assert result.exact
    assert points is result.points


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(_stress, "_PART_EDGES", 3000)
    _, edges, distances = network(1500, 3, 0.17)
    one, two = (realize(edges, distances, 3, "qrt", 1, 0, n_jobs=n) for n in (1, 2))
    assert_array_equal(one.points, two.points)
    assert one.mde < 1e-3 * distances.mean()


def test_the_realizer_unfolds_when_asked():
    _, edges, distances = network(200, 2, 0.2)
    words = [*map(str, range(200))]
    graphs = [WordGraph(words, edges, distances, words), *GraphOfWords().transform([[], ["a"]])]
    settings = {"n_components": 2, "method": "qrt", "anchors": None, "random_state": 0}
    paper, unfolding = (DGRealizer(**settings, unfold=own).fit(graphs) for own in (False, True))
    assert paper.report(graphs)["mde"][0] > 1e-3
    clouds = unfolding.transform(graphs)
    assert_allclose(lengths(clouds[0], edges), distances, atol=1e-4)
    assert [own.shape for own in clouds[1:]] == [(0, 2), (1, 2)]
    assert_array_equal(unfolding.transform(graphs[::-1])[2], clouds[0])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"distances": [[1, 2], [3, 2], [1, 2]]}, r"Edge 1 \(1, 2\) has the bounds 3 and 2"),
        ({"distances": [[1, 2], [1, 2], [1, np.nan]]}, "Edge 2 .* NaN"),
        ({"distances": [[np.inf] * 2] * 3}, "Edge 0 .* not finite"),
        ({"distances": np.ones((3, 3))}, "shape"),
        ({"weights": [1, -1, 1]}, "Edge 1 .* weight -1"),
        ({"weights": [1, 1]}, "weights of shape"),
        ({"fixed": {0: (0, 0), 2: (50, 0)}}, r"Edge 2 \(0, 2\) joins fixed vertices that are 50"),
        ({"distances": [[1, 2]] * 3, "fixed": {0: (0, 0), 1: (2.1, 0)}}, "Edge 0 .* fixed"),
        ({"edges": [(0, 1), (1, 0)], "distances": [[3, 4], [1, 2]]}, "Edge 1 .* at least 3"),
        ({"fixed": {0: (0, 0, 0)}}, r"fixed\[0\] must be 2 finite"),
        ({"fixed": {-1: (0, 0)}}, "vertex -1"),
        ({"fixed": {5: (0, 0)}, "n_vertices": 3}, "vertex 5"),
        ({"fixed": {10**9: (0, 0)}}, "limit"),
        ({"fixed": [(0, 0)]}, "must map"),
        ({"init": np.zeros((2, 2))}, r"shape \(3, 2\)"),
        ({"init": np.full((3, 2), np.nan)}, "vertex 0"),
    ],
)
def test_bad_measurements_are_named(given, message):
    with pytest.raises(ValueError, match=message):
        realize(**{"edges": TRIANGLE, "distances": [3, 4, 5], "n_components": 2} | given)


@pytest.mark.parametrize("huge", [9999, 1e9, 1e300])
def test_a_huge_upper_bound_is_as_good_as_none(huge):
    assert realize(TRIANGLE, [[3, 3], [4, 4], [1, huge]], 2, random_state=0).lde < 1e-4
    _, edges, distances = network(300, 2, 0.16)
    bounds = np.c_[distances, distances]
    bounds[::7, 1] = huge
    assert realize(edges, bounds, 2, random_state=0).lde < 1e-4


def test_one_long_edge_hides_no_error():
    edges = [*TRIANGLE, (2, 3)]
    assert not realize(edges, [1, 1, 5, 1e6], 2, random_state=0).exact
    assert realize(edges, [3, 4, 5, 1e6], 2, random_state=0).errors[:3].max() < 1e-3
