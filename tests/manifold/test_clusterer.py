import numpy as np
import pytest
import scipy.sparse as sp
from gudhi.clustering.tomato import Tomato
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs, make_circles
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.utils.estimator_checks import check_estimator

from dgtext import DGReducer, PersistenceClusterer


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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("huge", [1e9, 1e30, -1e300])
@pytest.mark.parametrize("kind", ["dense", "sparse", "many"])
def test_one_huge_cell_harms_no_other_row(huge, kind):
    X, y = make_blobs(21_000 if kind == "many" else 500, 10, centers=4, random_state=0)
    X[0, 0] = huge
    X = sp.csr_array(np.pad(X, [(0, 0), (0, 200)])) if kind == "sparse" else X
    for count in (None, 4):
        assert adjusted_rand_score(y[1:], PersistenceClusterer(count).fit_predict(X)[1:]) == 1
    if kind != "many":
        points = DGReducer(random_state=0).fit_transform(X)
        assert cross_val_score(KNeighborsClassifier(), points[1:], y[1:]).min() == 1


@pytest.mark.parametrize(("size", "spread"), [(5, 1), (12, 1), (12, 0), (30, 1)])
@pytest.mark.parametrize("width", [2, 20])
def test_a_small_far_group_is_a_cluster(size, spread, width):
    X = np.random.default_rng(0).normal(size=(1500 + size, width))
    X[1500:] *= spread
    X[1500:, 0] += 100
    for count in (None, 2):
        clusterer = PersistenceClusterer(count).fit(X)
        assert adjusted_rand_score(np.arange(len(X)) < 1500, clusterer.labels_) == 1
        assert_array_equal(clusterer.predict(X[-2:] + 0.1), clusterer.labels_[-2:])


@pytest.mark.parametrize("count", [None, 3])
@pytest.mark.parametrize("form", [np.array, sp.csr_array])
def test_with_ties_the_order_of_the_rows_does_not_matter(count, form):
    rng = np.random.default_rng(0)
    X = rng.integers(1, 6, (500, 3)).astype(float)
    expected = PersistenceClusterer(count).fit_predict(form(X))
    assert expected.max() + 1 == (count or 1)
    for order in (rng.permutation(500) for _ in range(4)):
        assert_array_equal(PersistenceClusterer(count).fit_predict(form(X[order])), expected[order])


def test_a_new_row_between_clusters_joins_that_of_its_densest_neighbour():
    X = np.r_[np.linspace(-1, 0, 60), np.linspace(2, 30, 60)][:, None]
    clusterer = PersistenceClusterer(2, n_neighbors=2, density_neighbors=2).fit(X)
    assert clusterer.labels_[0] != clusterer.labels_[60]
    assert clusterer.predict([[1.1]]) == clusterer.labels_[0]
