"""Training with skorch: the paper's one hidden layer, or a user's own network."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.base import is_classifier

from dgtext._core._optional import install_hint
from dgtext._core._types import Matrix

try:
    import skorch
    import torch
    from skorch.helper import predefined_split
except ImportError as error:
    raise ImportError(f"The network needs {install_hint('nn')}") from error


class _Module(torch.nn.Module):
    """ReLU units, then a sigmoid or class scores. Keras's start: Glorot weights, zero biases."""

    def __init__(self, sizes: tuple[int, int, int], sigmoid: bool, seed: int) -> None:
        super().__init__()
        generator = torch.Generator().manual_seed(seed)  # torch's layers use the global one.
        self.sigmoid = sigmoid
        self.weights = torch.nn.ParameterList(
            torch.nn.init.xavier_uniform_(torch.empty(shape).float(), generator=generator)
            for shape in (sizes[:2], sizes[1:])
        )
        self.biases = torch.nn.ParameterList(torch.zeros(size).float() for size in sizes[1:])

    def forward(self, X: torch.Tensor) -> torch.Tensor:
        hidden = torch.addmm(self.biases[0], X, self.weights[0]).relu()
        output = torch.addmm(self.biases[1], hidden, self.weights[1])
        return output.sigmoid() if self.sigmoid else output


class _Stalled(Exception):
    """The loss has stopped falling."""


class _KeepBest(skorch.callbacks.Callback):
    """Keep the best epoch's weights, and stop when there is no better one.

    skorch's own EarlyStopping stops by KeyboardInterrupt, which its ``fit`` swallows. A user's
    Ctrl-C would then leave a half-trained network and let the experiment run on.
    """

    def __init__(self, watched: str, patience: int) -> None:
        self.watched, self.patience = watched, patience
        self.loss, self.epoch = np.inf, 0

    def on_epoch_end(self, net: skorch.NeuralNet, **_: object) -> None:
        loss = net.history[-1, self.watched]
        if not np.isfinite(loss):
            raise ValueError("Training diverged. Lower learning_rate.")
        if loss < 0.999 * self.loss - 1e-6:
            self.loss, self.epoch = loss, len(net.history)
            self.weights = [w.detach().numpy().astype(float) for w in net.module_.weights]
            self.biases = [b.detach().numpy().astype(float) for b in net.module_.biases]
        elif len(net.history) - self.epoch >= self.patience:
            raise _Stalled


@dataclass
class _Batches:
    """Slices whole batches. torch's DataLoader gathers row by row, which takes most of the time."""

    data: skorch.dataset.Dataset
    batch_size: int
    rng: np.random.Generator | None = None

    def __iter__(self) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        order = self.rng.permutation(len(self.data)) if self.rng else np.arange(len(self.data))
        for start in range(0, len(order), self.batch_size):
            rows = order[start : start + self.batch_size]
            X = self.data.X[rows]
            if sp.issparse(X):
                coordinates = torch.from_numpy(np.array(X.tocoo().coords, np.int64))
                X = torch.sparse_coo_tensor(coordinates, X.data, X.shape, check_invariants=False)
            yield torch.as_tensor(X), torch.from_numpy(self.data.y[rows])


def train(
    training: tuple[Matrix, np.ndarray],
    validation: tuple[Matrix, np.ndarray] | None,
    n_outputs: int,
    settings: dict[str, float],
    seed: int,
) -> tuple[list[np.ndarray], list[np.ndarray], list[float]]:
    """Return the best epoch's weights and biases, and the loss that was watched in each epoch.

    Targets are a float32 column for one sigmoid output, or else class numbers.
    """
    sigmoid = training[1].ndim == 2
    watched, split = "train_loss", None
    if validation is not None:
        watched = "valid_loss"
        split = predefined_split(skorch.dataset.Dataset(*validation))
    best = _KeepBest(watched, int(settings["patience"]))
    net = skorch.NeuralNet(
        _Module,
        module__sizes=(training[0].shape[1], int(settings["n_hidden"]), n_outputs),
        module__sigmoid=sigmoid,
        module__seed=seed,
        criterion=torch.nn.MSELoss if sigmoid else torch.nn.CrossEntropyLoss,
        optimizer=torch.optim.Adam,
        optimizer__fused=True,
        lr=float(settings["learning_rate"]),
        max_epochs=int(settings["max_epochs"]),
        batch_size=int(settings["batch_size"]),
        iterator_train=_Batches,
        iterator_train__rng=np.random.default_rng(seed),
        iterator_valid=_Batches,
        iterator_valid__batch_size=4096,
        train_split=split,
        callbacks=[best],
        callbacks__print_log=None,
    )
    with contextlib.suppress(_Stalled):
        net.initialize().fit_loop(*training)
    return best.weights, best.biases, net.history[:, watched]


def is_classifying(model: Any) -> bool:
    """Tell a classifier from a regressor. skorch's plain ``NeuralNet`` counts as a regressor."""
    return is_classifier(model) if hasattr(model, "__sklearn_tags__") else False


@contextlib.contextmanager
def torch_seeded(seed: int) -> Iterator[None]:
    """Seed torch's global generator, from which users' modules draw, and restore it afterwards."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield


def fit_foreign(
    model: Any, training: tuple[np.ndarray, np.ndarray], validation: tuple[np.ndarray, np.ndarray]
) -> None:
    """Fit a user's model. A skorch network's callbacks see the ``validation`` rows."""
    if not isinstance(model, skorch.NeuralNet):
        model.fit(*training)
        return
    model.set_params(verbose=0).initialize()
    training, validation = (_as_network_takes(model, *own) for own in (training, validation))
    model.train_split = predefined_split(skorch.dataset.Dataset(*validation))
    model.partial_fit(*training)
    # skorch swallows Ctrl-C, and would let the experiment run on with a half-trained network.
    if model.history and "train_loss" not in model.history[-1]:
        raise KeyboardInterrupt


def _as_network_takes(
    net: skorch.NeuralNet, X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give the targets the type and the shape that the network's loss expects."""
    if isinstance(net, skorch.NeuralNetBinaryClassifier):
        if y.max() > 1:
            raise ValueError("A binary classifier needs n_clusters=2.")
        return X, y.astype(np.float32)
    # A column against a flat row would be broadcast to a square.
    return X, y[:, None] if not is_classifying(net) and net.predict(X[:2]).ndim == 2 else y
