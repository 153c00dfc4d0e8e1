"""TokenVectors: a text as the cloud of its contextual token vectors."""

import os
from typing import Self

import numpy as np
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from dgtext._core import _limits
from dgtext._core._base import RaggedStep
from dgtext._core._types import Labels, Ragged, Texts
from dgtext._core._validation import check_integer, check_texts
from dgtext.encoders._calling import model_address
from dgtext.encoders._token_model import TokenModel, token_model
from dgtext.io._drafts import FilePath


class TokenVectors(RaggedStep):
    """Turn each text into the cloud of its tokens' vectors in a pretrained language model.

    There is one point for each of the tokenizer's pieces, and none for marks such as ``[CLS]``.
    A text too long for the model is read in equal windows that do not overlap, so no token is
    lost. This needs the ``encoder`` extra.

    A saved estimator holds the model's name, not its weights. It gives the same output only where
    that name finds the same model, so keep a folder if that matters.

    Parameters
    ----------
    model : str or path
        A Hugging Face model's name or folder. It is downloaded if need be.
    layer : int, default=-1
        0 is the input embeddings, and -1 the last layer.
    device : str, default="cpu"
        As in torch, such as ``"cuda"`` or ``"mps"``.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    n_dimensions_ : int
        Coordinates per point.
    """

    _takes_text = True
    _gives = "cloud"
    _address: str | None = None  # Where fit found the model.

    def __init__(
        self, model: FilePath, *, layer: int = -1, device: str = "cpu", verbose: bool = False
    ) -> None:
        self.model = model
        self.layer = layer
        self.device = device
        self.verbose = verbose

    def fit(self, X: Texts, y: Labels = None) -> Self:
        """Load the model, and check the parameters. Nothing is learned from ``X`` or ``y``."""
        self._check_not_empty(check_texts(X, self._name))
        self._address = self._given_address()
        model = self._model()
        layers = model.states(model.windows("a")[0])
        check_integer(self.layer, "layer", -len(layers), len(layers) - 1)
        self.n_dimensions_ = layers[self.layer].shape[-1]
        return self

    def transform(self, X: Texts) -> Ragged:
        """Return an object array of float32 clouds, with one point per token, in order."""
        check_is_fitted(self)
        model, empty = self._model(), np.empty((0, self.n_dimensions_), np.float32)
        texts, size = [], 0
        for text in check_texts(X, self._name):
            texts.append(model.windows(text))
            size += sum(len(window.positions) for window in texts[-1])
            _limits.check_dense(size, self.n_dimensions_ // 2, "Transform in batches.")
        clouds = [
            np.concatenate([empty, *(model.vectors(window, self.layer) for window in windows)])
            for windows in tqdm(texts, "Encoding", disable=not self.verbose)
        ]
        return self._wrap(clouds, X)

    def point_names(self, X: Texts) -> list[list[str]]:
        """Return, for each text, the token behind each row of its cloud."""
        model = self._model()
        texts = map(model.windows, check_texts(X, self._name))
        return [[name for window in windows for name in model.names(window)] for windows in texts]

    def _model(self) -> TokenModel:
        return token_model(self._address or self._given_address(), str(self.device), self.verbose)

    def _given_address(self) -> str:
        if not isinstance(self.model, str | os.PathLike):
            raise ValueError(f"model must be a name or a folder; got {type(self.model).__name__}.")
        return model_address(self.model)
