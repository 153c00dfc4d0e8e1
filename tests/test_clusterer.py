import numpy as np
import pytest
from gudhi.clustering.tomato import Tomato
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs, make_circles
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.estimator_checks import check_estimator

from dgtext import PersistenceClusterer


def test_check_estimator():
    results = check_estimator(PersistenceClusterer(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) >= 44


@pytest.mark.parametrize("seed", range(4))
def test_the_diagram_and_every_cut_are_gudhis(seed):
    X = make_blobs(700, 2 + seed, centers=6, cluster_std=4, random_state=seed)[0]
    ours = PersistenceClusterer(n_neighbors=8, density_neighbors=12).fit(X)
    distances, found = NearestNeighbors(n_neighbors=12).fit(X).kneighbors()
    density = -0.5 * np.log((distances**2).mean(axis=1))
    assert_allclose(ours.density_, density, atol=1e-5)
    oracle = Tomato("manual", "manual").fit(found[:, :8].tolist(), weights=density)
    finite = ours.diagram_[np.isfinite(ours.diagram_[:, 1])]
    assert len(finite) > 5
    assert_allclose(sorted(finite.tolist()), sorted(oracle.diagram_.tolist()), atol=1e-5)
    for count in range(len(ours.diagram_) - len(finite), len(ours.diagram_) + 1):
        oracle.n_clusters_ = count
        assert adjusted_rand_score(oracle.labels_, ours.cut(count)) == 1


@pytest.mark.parametrize(
    ("X", "y"),
    [
        make_blobs(1500, 10, centers=7, random_state=0),
        make_blobs([1000, 300, 80], 5, random_state=1),
        make_blobs(2000, 3, centers=1, random_state=0),
        make_circles(1200, noise=0.04, factor=0.4, random_state=0),
    ],
)
def test_it_finds_the_number_of_clusters_and_places_new_rows(X, y):
    clusterer = PersistenceClusterer().fit(X[100:])
    assert adjusted_rand_score(y, [*clusterer.predict(X[:100]), *clusterer.labels_]) == 1
    assert_array_equal(clusterer.predict(X[100:]), clusterer.labels_)


def test_any_count_is_met_and_cuts_are_nested():
    X = make_blobs(600, 4, centers=5, center_box=(-50, 50), random_state=0)[0]
    for count in (1, 2, 5, 30):
        clusterer = PersistenceClusterer(count).fit(X)
        assert sorted({*clusterer.labels_}) == [*range(count)]
    for count in range(1, 30):
        assert len({*zip(clusterer.cut(count), clusterer.cut(count + 1), strict=True)}) == count + 1


def test_identical_rows_are_one_cluster():
    with pytest.warns(ConvergenceWarning, match="allow 1"):
        assert not PersistenceClusterer(2).fit_predict(np.ones((3000, 2))).any()
