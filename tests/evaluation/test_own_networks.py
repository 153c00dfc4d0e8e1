"""The cross-evaluation with a user's own network, and its choices as steps."""

import numpy as np
import pytest
import torch
from corpus import TEXTS
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.datasets import make_blobs
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator
from skorch import NeuralNet, NeuralNetClassifier, NeuralNetRegressor
from skorch.callbacks import Callback, EarlyStopping
from torch import nn

from dgtext.evaluation import LibertiReducer, SilhouetteKMeans, SoftmaxMLP, cross_evaluate

BLOBS, BLOB_OF = make_blobs(300, centers=4 * np.eye(3, 6), cluster_std=0.3, random_state=0)
ADAM = {"optimizer": torch.optim.Adam, "lr": 0.05, "max_epochs": 60}


class Blobs(TransformerMixin, BaseEstimator):
    def fit_transform(self, X, y=None):
        return BLOBS


def run(network):
    steps = {"representations": {"blobs": Blobs()}, "reducers": {"all": FunctionTransformer()}}
    return cross_evaluate(["a"] * 300, n_clusters=3, network=network, verbose=False, **steps)


def classifier(n_features, n_clusters, **more):
    module = nn.Sequential(nn.Linear(n_features, 8), nn.ReLU(), nn.Linear(8, n_clusters))
    return NeuralNetClassifier(module, criterion=nn.CrossEntropyLoss, **ADAM, **more)


@pytest.mark.parametrize(
    "network",
    [
        SoftmaxMLP(),
        RidgeClassifier(),
        classifier,
        classifier(6, 16, callbacks=[EarlyStopping(load_best=True)]),
        NeuralNetClassifier(nn.Sequential(nn.LazyLinear(3), nn.Softmax(1)), **ADAM),
        NeuralNetRegressor(nn.Linear, module__in_features=6, module__out_features=1, **ADAM),
        NeuralNet(nn.Sequential(nn.LazyLinear(1), nn.Flatten(0)), nn.MSELoss, **ADAM),
    ],
)
def test_any_network_learns_plain_clusters_alike_each_time(network):
    first = run(network)
    assert first.losses.iloc[0, 0] < 0.1 * first.baseline.iloc[0]
    torch.rand(1)
    state = torch.get_rng_state()
    assert_array_equal(run(network).table, first.table)
    assert torch.equal(torch.get_rng_state(), state)


def test_a_classifier_with_no_skill_scores_the_baseline():
    result = run(DummyClassifier())
    assert_allclose(result.losses.iloc[0], result.baseline)
    assert_array_equal(result.inputs["blobs-all"], BLOBS)
    assert adjusted_rand_score(result.clusterings["blobs-all"], BLOB_OF) == 1


def test_networks_that_do_not_fit_are_explained():
    with pytest.raises(ValueError, match=r"6 columns, and 3 clusters(.|\n)*a function"):
        run(classifier(5, 3))
    with pytest.raises(ValueError, match="Wrap a torch module"):
        run(nn.Linear(6, 3))


def test_ctrl_c_ends_the_experiment():
    class Interrupt(Callback):
        def on_batch_end(self, net, **_):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(classifier(6, 3, callbacks=[Interrupt()]))


def test_the_choices_in_a_pipeline():
    pipeline = make_pipeline(LibertiReducer("pca", pca_components=3), SilhouetteKMeans()).fit(BLOBS)
    assert (pipeline[0].n_components_, pipeline[1].n_clusters_) == (3, 3)
    assert adjusted_rand_score(pipeline.predict(BLOBS), BLOB_OF) == 1


def test_the_results_inputs_have_its_dimensions():
    result = cross_evaluate(TEXTS, representations=["qrt"], network=DummyClassifier())
    assert result.inputs["qrt-rp"].shape == (len(TEXTS), result.dimensions.loc["rp", "qrt"])


@pytest.mark.parametrize("step", [LibertiReducer(), LibertiReducer("pca"), SilhouetteKMeans(4)])
def test_conformance(step):
    assert sum(row["status"] == "passed" for row in check_estimator(step, on_skip=None)) >= 40
