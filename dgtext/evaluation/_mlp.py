"""The network of Liberti 2020, section 4.3, and its softmax twin."""

from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from scipy.special import expit, softmax
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.extmath import row_norms
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from dgtext._core._saved import Saved
from dgtext._core._types import Labels, Matrix, Seed, Table
from dgtext._core._validation import check_integer, check_positive, draw_seed

_INPUT: dict[str, Any] = {"accept_sparse": "csr", "dtype": np.float64}
_ROW_LENGTH = 2.0


class _MLP(ClassifierMixin, Saved):
    """One hidden layer, trained by skorch and then kept as plain arrays."""

    def __init__(
        self,
        n_hidden: int = 20,
        *,
        learning_rate: float = 0.01,
        max_epochs: int = 200,
        batch_size: int = 128,
        patience: int = 10,
        random_state: Seed = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.learning_rate = learning_rate
        self.max_epochs = max_epochs
        self.batch_size = batch_size
        self.patience = patience
        self.random_state = random_state

    def fit(
        self,
        X: Table,
        y: ArrayLike,
        X_val: "Table | None" = None,
        y_val: Labels = None,
        *,
        classes: Labels = None,
    ) -> Self:
        """Train on ``X`` and the labels ``y``.

        The epoch that is kept has the least loss on ``X_val`` and ``y_val``, if they are given,
        or else on the training data. ``classes`` adds classes that these labels lack.
        """
        from dgtext.evaluation._network import train

        for name in ("n_hidden", "max_epochs", "batch_size", "patience"):
            check_integer(getattr(self, name), name, 1)
        check_positive(self.learning_rate, "learning_rate")
        if (X_val is None) != (y_val is None):
            raise ValueError("Pass both X_val and y_val, or neither.")
        X, y = validate_data(self, X, y, **_INPUT)
        check_classification_targets(y)
        if X_val is not None:
            X_val, y_val = validate_data(self, X_val, y_val, reset=False, **_INPUT)
        self.classes_ = np.unique(np.concatenate([v for v in (y, y_val, classes) if v is not None]))

        # One shift and one scale change no shape, and let a learning rate suit any unit.
        centre = np.zeros(X.shape[1]) if sp.issparse(X) else X.mean(axis=0)

        def centred(rows: Matrix) -> Matrix:
            return rows - centre if centre.any() else rows

        scale = _ROW_LENGTH / (np.sqrt(row_norms(centred(X), squared=True).mean()) or 1)

        def prepared(rows: Matrix, labels: Labels) -> tuple[Matrix, np.ndarray]:
            return (centred(rows) * scale).astype(np.float32), self._targets(np.asarray(labels))

        weights, biases, self.loss_curve_ = train(
            prepared(X, y),
            None if X_val is None else prepared(X_val, y_val),
            self._n_outputs(),
            self.get_params(),
            draw_seed(self.random_state),
        )
        self.coefs_ = [weights[0] * scale, weights[1]]
        self.intercepts_ = [biases[0] - centre @ self.coefs_[0], biases[1]]
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _scores(self, X: Table) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, **_INPUT)
        hidden = np.maximum(X @ self.coefs_[0] + self.intercepts_[0], 0)
        return hidden @ self.coefs_[1] + self.intercepts_[1]

    def _n_outputs(self) -> int:
        return len(self.classes_)

    def _targets(self, y: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.classes_, y)


class IntervalMLP(_MLP):
    """The paper's network: 20 ReLU units, one sigmoid output, Adam, mean squared error.

    Class i of r is coded as the i-th of r equal parts of [0, 1], and the target is that part's
    middle. Fitting needs the ``nn`` extra, and touches no global seed.

    Parameters
    ----------
    n_hidden : int, default=20
    learning_rate : float, default=0.01
    max_epochs : int, default=200
    batch_size : int, default=128
    patience : int, default=10
        Stop after this many epochs without a gain.
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    classes_ : ndarray
    coefs_, intercepts_ : list of ndarray
        The weights and biases of the two layers.
    loss_curve_ : list of float
        Each epoch's loss: on the validation data, if there was any.
    """

    def predict(self, X: Table) -> np.ndarray:
        """Return the class in whose part of [0, 1] each output lies."""
        parts = (self.predict_output(X) * len(self.classes_)).astype(int)
        return self.classes_[parts.clip(max=len(self.classes_) - 1)]

    def predict_output(self, X: Table) -> np.ndarray:
        """Return the sigmoid's output for each row."""
        return expit(self._scores(X)[:, 0])

    def loss(self, X: Table, y: ArrayLike) -> float:
        """Return the paper's loss: the mean squared error from the codes of the labels ``y``."""
        outputs, y = self.predict_output(X), np.ravel(y)
        if len(y) != len(outputs) or not np.isin(y, self.classes_).all():
            raise ValueError("y must hold one label per row of X, each one seen in fit.")
        return float(np.mean((outputs - self._targets(y)[:, 0]) ** 2))

    def _n_outputs(self) -> int:
        return 1

    def _targets(self, y: np.ndarray) -> np.ndarray:
        return interval_codes(super()._targets(y), len(self.classes_))[:, None].astype(np.float32)


class SoftmaxMLP(_MLP):
    """The same network with one output per class, and cross-entropy as its loss.

    The order of cluster numbers means nothing, and this network does not depend on it. Its
    parameters and attributes are those of :class:`IntervalMLP`.
    """

    def predict(self, X: Table) -> np.ndarray:
        """Return the most probable class of each row."""
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Table) -> np.ndarray:
        """Return each class's probability, in the order of ``classes_``."""
        return softmax(self._scores(X), axis=1)


def interval_codes(numbers: np.ndarray, n_classes: int) -> np.ndarray:
    """Return the middle of each class's part of [0, 1]."""
    return (numbers + 0.5) / n_classes
