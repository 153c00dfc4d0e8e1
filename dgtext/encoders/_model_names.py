"""Which pretrained model is meant, and what a saved estimator remembers of it."""

import os
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from dgtext.encoders._calling import model_address
from dgtext.io._drafts import FilePath


class Identity(NamedTuple):
    """All that decides a model's vectors."""

    network: str  # The file that onnxruntime runs, or "" for the weights that torch runs.
    checksum: str  # Of the weights and the tokenizer.
    pooling: str
    prefix: str


class ModelName(NamedTuple):
    """A model on the Hugging Face hub, at a commit if one is known; or a folder's absolute path."""

    address: str
    revision: str | None = None
    identity: Identity | None = None  # It is known once the model has been loaded.
    # Whether its README may give its prefix. A fit by 0.3.0 was made without that prefix.
    reads_card: bool = False
    n_layers: int | None = None  # Only so many of its first layers are run, and with no prefix.


ENGLISH = ModelName("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")
# The model that ENGLISH was exported from. That repository has only ONNX files.
ENGLISH_FOR_TORCH = ModelName(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)
MULTILINGUAL = ModelName(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
# Half of its layers tell an opinion as well as all twelve do.
OF_OPINIONS = ModelName(
    "intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", n_layers=6
)


def check_pretrained(pretrained: object) -> None:
    """Require a value that the parameter ``pretrained`` takes."""
    if not isinstance(pretrained, bool | np.bool_ | str | os.PathLike) or pretrained == "":
        kinds = "True, False, or a model's name or folder"
        raise ValueError(f"pretrained must be {kinds}; got {pretrained!r:.60}.")


def chosen_model(pretrained: bool | FilePath, is_english: bool) -> ModelName:
    """Return the model that the parameter ``pretrained`` asks for. Our own choices are pinned."""
    if isinstance(pretrained, bool | np.bool_):
        address = (ENGLISH if is_english else MULTILINGUAL).address
    else:
        address = model_address(pretrained)
    if address == ENGLISH.address:
        return ENGLISH if has_onnxruntime() else ENGLISH_FOR_TORCH
    return MULTILINGUAL if address == MULTILINGUAL.address else ModelName(address, reads_card=True)


def knows_only_english(name: ModelName) -> bool:
    """Tell whether a model is our English one. Any other may read several languages."""
    return name.address in (ENGLISH.address, ENGLISH_FOR_TORCH.address)


def has_onnxruntime() -> bool:
    """Tell whether ONNX files can be run here, without starting what runs them."""
    return find_spec("onnxruntime") is not None
