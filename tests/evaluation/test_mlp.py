import random

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_circles
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from dgtext.evaluation import IntervalMLP, SoftmaxMLP

torch = pytest.importorskip("torch")
both_networks = pytest.mark.parametrize("network", [IntervalMLP, SoftmaxMLP])
X, Y = make_circles(400, noise=0.05, factor=0.4, random_state=0)


@both_networks
def test_check_estimator(network):
    results = check_estimator(network(max_epochs=60), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) >= 50


@both_networks
@pytest.mark.parametrize("form", [np.asarray, sp.csr_matrix, pd.DataFrame, lambda X: 1e6 * X + 1e9])
def test_a_curved_boundary_is_learned(network, form):
    model = network(random_state=0).fit(form(X[:300]), Y[:300])
    assert model.score(form(X[300:]), Y[300:]) > 0.95


def test_classes_are_coded_as_parts_of_the_unit_interval():
    rows, labels = np.tile(np.eye(4), (30, 1)), np.tile(list("dcba"), 30)
    model = IntervalMLP(random_state=0).fit(rows, labels)
    assert [weights.shape for weights in model.coefs_] == [(4, 20), (20, 1)]
    assert_allclose(model.predict_output(np.eye(4)), [7 / 8, 5 / 8, 3 / 8, 1 / 8], atol=0.02)
    assert model.loss(np.eye(4)[:1], ["a"]) == pytest.approx(0.75**2, abs=0.03)


def test_the_best_epoch_on_validation_is_kept():
    rng = np.random.default_rng(0)
    noise, labels = rng.normal(size=(200, 50)), rng.integers(3, size=200)
    model = IntervalMLP(random_state=0).fit(noise[:100], labels[:100], noise[100:], labels[100:])
    assert model.loss(noise[100:], labels[100:]) == pytest.approx(min(model.loss_curve_), rel=2e-3)
    assert len(model.loss_curve_) < 200


@both_networks
def test_seeded_without_global_state(network):
    def states():
        legacy = np.random.get_state()  # noqa: NPY002
        return torch.get_rng_state().tolist(), legacy[1].tolist(), legacy[2], random.getstate()

    before = states()
    first, second, other = (network(max_epochs=5, random_state=s).fit(X, Y) for s in (0, 0, 1))
    assert states() == before
    assert_array_equal(first.coefs_[0], second.coefs_[0])
    assert not np.allclose(first.coefs_[0], other.coefs_[0])


def test_in_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), SoftmaxMLP(random_state=0))
    search = GridSearchCV(pipeline, {"softmaxmlp__n_hidden": [1, 20]}, cv=2).fit(X, Y)
    assert search.best_params_ == {"softmaxmlp__n_hidden": 20}
