"""Liberti's Table 2: train a network from each input to each clustering, and give its loss.

Every network is scored as the paper scores its own, by the squared error from each cluster's code
in [0, 1]. A classifier's answer is the mean of the codes, weighted by its probabilities.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from tqdm import tqdm

from dgtext._core._types import Matrix
from dgtext.evaluation._cross_result import BASELINE
from dgtext.evaluation._mlp import IntervalMLP, SoftmaxMLP, interval_codes
from dgtext.evaluation._representations import seeded

Network: TypeAlias = BaseEstimator | Callable[[int, int], BaseEstimator]


class _Rows(NamedTuple):
    train: np.ndarray
    valid: np.ndarray
    test: np.ndarray


def check_network(network: object) -> None:
    """Require an estimator, or a function that makes one."""
    if isinstance(network, type) or (hasattr(network, "forward") and not hasattr(network, "fit")):
        raise ValueError(
            "Wrap a torch module in skorch's NeuralNetClassifier or NeuralNetRegressor. network "
            "must be such an estimator, or SoftmaxMLP(), and not a bare module or a class."
        )
    if not (hasattr(network, "predict") or callable(network)):
        raise ValueError(
            "network must be a classifier, a regressor, or a function of (n_features, n_clusters) "
            f"that returns one; got {type(network).__name__}."
        )


def loss_table(
    inputs: dict[str, Matrix], labels: dict[str, np.ndarray], network: Network, seed: int, bar: tqdm
) -> pd.DataFrame:
    """Return the test loss from each input (rows) to each clustering (columns)."""
    from dgtext.evaluation._network import torch_seeded

    n_rows = len(next(iter(labels.values())))
    order = np.random.default_rng(seed).permutation(n_rows)
    rows = _Rows(*np.split(order, [round(0.35 * n_rows), round(0.7 * n_rows)]))
    losses = pd.DataFrame(np.nan, [*inputs, BASELINE], list(labels))
    for target, y in labels.items():
        codes = interval_codes(y, n_clusters := int(y.max()) + 1)
        losses.loc[BASELINE, target] = np.mean((codes[rows.test] - codes[rows.train].mean()) ** 2)
        for name, X in inputs.items():
            try:
                with torch_seeded(seed):
                    answers = _answers(
                        seeded(_made(network, X.shape[1], n_clusters), seed), X, y, rows
                    )
            except (RuntimeError, IndexError) as error:  # torch's, for a wrong shape.
                raise ValueError(
                    f"The network failed on {name}, of {X.shape[1]} columns, and {n_clusters} "
                    f"clusters: {error}\nWidths and clusters differ, so pass as network a function "
                    "of (n_features, n_clusters) that returns one."
                ) from error
            losses.loc[name, target] = np.mean((answers - codes[rows.test]) ** 2)
            bar.update()
    return losses


def _made(network: Network, n_features: int, n_clusters: int) -> BaseEstimator:
    model = network if hasattr(network, "predict") else network(n_features, n_clusters)
    if not hasattr(model, "predict"):
        raise ValueError(f"network must return a classifier or a regressor; got {model!r:.60}.")
    return model


def _answers(model: Any, X: Matrix, y: np.ndarray, rows: _Rows) -> np.ndarray:
    """Train ``model``, and return its answer in [0, 1] for each test row."""
    from dgtext.evaluation._network import fit_foreign, is_classifying

    train, valid, test = rows
    n_clusters = int(y.max()) + 1
    if isinstance(model, IntervalMLP | SoftmaxMLP):
        # A tiny cluster may lie wholly in the test rows; it keeps its part of [0, 1].
        model.fit(X[train], y[train], X[valid], y[valid], classes=np.unique(y))
        if isinstance(model, IntervalMLP):
            return model.predict_output(X[test])
        return _expected_codes(model, X[test], n_clusters)
    X = (X if isinstance(X, np.ndarray) else X.toarray()).astype(np.float32)
    classifies = is_classifying(model)
    targets = y.astype(np.int64) if classifies else interval_codes(y, n_clusters).astype(np.float32)
    fit_foreign(model, (X[train], targets[train]), (X[valid], targets[valid]))
    if classifies:
        return _expected_codes(model, X[test], n_clusters)
    answers = np.asarray(model.predict(X[test]))
    if answers.size != len(test):
        raise ValueError(f"A regressor must give one number a row; got shape {answers.shape}.")
    return answers.ravel()


def _expected_codes(classifier: Any, X: Matrix, n_clusters: int) -> np.ndarray:
    """Weigh the clusters' codes by their probabilities. Any further outputs are left out."""
    if not hasattr(classifier, "predict_proba"):
        return interval_codes(classifier.predict(X), n_clusters)
    chances = classifier.predict_proba(X)
    if (chances < 0).any():
        raise ValueError(
            "The classifier's predict_proba gives scores, and not probabilities. In skorch, set "
            "criterion=torch.nn.CrossEntropyLoss, or end the module in a softmax."
        )
    clusters = np.asarray(classifier.classes_)
    if len(clusters) != chances.shape[1]:
        clusters = np.arange(chances.shape[1])
    chances = chances * (clusters < n_clusters)
    return chances @ interval_codes(clusters, n_clusters) / chances.sum(axis=1).clip(1e-30)
