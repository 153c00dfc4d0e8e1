import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, make_blobs
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.utils.estimator_checks import check_estimator

from dgtext import DGReducer
from dgtext.geometry.neighbours._search import EXACT_ROWS, Neighbours

DIGITS, NUMERALS = load_digits(return_X_y=True)


def vote(reducer, X, y, n_train):
    points = reducer.fit_transform(X[:n_train])
    judge = KNeighborsClassifier(10).fit(points, y[:n_train])
    return judge.score(reducer.transform(X[n_train:]), y[n_train:])


def test_check_estimator():
    results = check_estimator(DGReducer(random_state=0), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) >= 45


@pytest.mark.parametrize(("k", "metric"), [(2, "euclidean"), (2, "cosine"), (5, "euclidean")])
def test_digits_keep_their_neighbours(k, metric):
    reducer = DGReducer(k, metric=metric, random_state=0)
    assert vote(reducer, DIGITS, NUMERALS, 1400) > max(0.93, vote(PCA(k), DIGITS, NUMERALS, 1400))
    assert trustworthiness(DIGITS[:1400], reducer.embedding_, metric=metric) > 0.985


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("form", [np.array, sp.csr_array, sp.coo_matrix])
@pytest.mark.parametrize("width", [7, 300])
def test_neighbours_are_those_of_brute_force(metric, form, width):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(203, width)) * (rng.random((203, width)) < 0.9)
    rows = sp.csr_array(form(X)) if form is not np.array else X
    expected = np.argsort(cdist(X, X, metric), axis=1)[:, 1:6]
    assert_array_equal(Neighbours(rows, metric, 0).within(5)[0], expected)
    reducer = DGReducer(metric=metric, random_state=0).fit(form(X))
    assert_array_equal(reducer.transform(form(X[::-7])), reducer.embedding_[::-7])


def test_a_row_is_placed_alike_in_any_batch():
    reducer = DGReducer(random_state=0).fit(DIGITS[:500])
    whole = reducer.transform(DIGITS[500:560])
    assert_array_equal([reducer.transform(row[None])[0] for row in DIGITS[500:560]], whole)


def test_units_and_origin_do_not_matter():
    expected = DGReducer(random_state=0).fit_transform(DIGITS[:300])
    for X in (DIGITS[:300] * 2.0**-200, DIGITS[:300] * 2.0**400):
        assert_array_equal(DGReducer(random_state=0).fit_transform(X), expected)
    far = DGReducer(random_state=0).fit_transform(DIGITS[:300] + 1e9)
    assert trustworthiness(DIGITS[:300], far) > 0.98


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_zero_rows_and_copies_share_a_point_and_harm_no_other(metric):
    X = np.r_[DIGITS[:600], np.zeros((50, 64)), DIGITS[[0] * 5000]]
    points = DGReducer(metric=metric, random_state=0).fit_transform(X)
    assert len(np.unique(points[600:], axis=0)) == 2
    assert_array_equal(points[0], points[-1])
    assert trustworthiness(DIGITS[:600], points[:600], metric=metric) > 0.98


@pytest.mark.parametrize("n", [1, 2, 3, 9])
@pytest.mark.parametrize("X", [DIGITS, np.zeros((9, 1)), sp.csr_array((9, 500))])
def test_fewer_rows_than_neighbours(X, n):
    reducer = DGReducer(3, metric="cosine", random_state=0).fit(X[:n])
    assert reducer.embedding_.shape == (n, 3)
    assert np.isfinite([*reducer.embedding_, *reducer.transform(X[:9])]).all()


def test_disconnected_groups_stay_apart():
    X, y = make_blobs(900, 20, centers=30, center_box=(-100, 100), random_state=0)
    assert vote(DGReducer(random_state=0), X, y, 750) == 1


def test_a_large_input_with_threads_and_after_saving():
    X, y = make_blobs(EXACT_ROWS + 1500, 6, centers=12, random_state=0)
    one, two = (DGReducer(random_state=0, n_jobs=n).fit(X[:-500]) for n in (1, 2))
    assert one._neighbours.cells
    assert_array_equal(one.embedding_, two.embedding_)
    saved, new = pickle.dumps(two), one.transform(X[-500:])
    assert_array_equal(pickle.loads(saved).transform(X[-500:]), new)
    assert_array_equal(one.transform(X[-1:]), new[-1:])
    assert_array_equal(one.transform(X[:300]), one.embedding_[:300])
    assert KNeighborsClassifier().fit(one.embedding_, y[:-500]).score(new, y[-500:]) > 0.97
    exact = NearestNeighbors(n_neighbors=5).fit(X[:-500]).kneighbors(X[-500:])
    found, distances = one._neighbours.around(X[-500:], 5)
    same = found == exact[1]
    assert same.mean() > 0.98
    assert_allclose(distances[same] * one._neighbours.unit, exact[0][same], rtol=1e-4)


@pytest.mark.parametrize("name", ["n_components", "n_neighbors", "metric", "n_jobs"])
def test_a_bad_parameter_is_named(name):
    with pytest.raises(ValueError, match=name):
        DGReducer(**{name: 0}).fit(DIGITS[:20])
