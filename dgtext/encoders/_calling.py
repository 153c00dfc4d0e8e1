"""A user's encoder: loading a model by its name, and calling a transformer, object or function."""

import functools
import os
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, Protocol, TypeAlias

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from dgtext._core._optional import install_hint
from dgtext.io._drafts import FilePath


class _Model(Protocol):
    def encode(self, sentences: list[str], /) -> ArrayLike: ...


def is_transformer(encoder: object) -> bool:
    """Tell an encoder that is fitted here from one that is used as it is."""
    return hasattr(encoder, "get_params") and hasattr(encoder, "fit")


Encoder: TypeAlias = BaseEstimator | _Model | Callable[[list[str]], ArrayLike]


def encode_rows(sentences: list[str], encoder: Encoder) -> np.ndarray:
    """Return a dense row for each sentence."""
    method = "transform" if is_transformer(encoder) else "encode"
    function = getattr(encoder, method, encoder)
    if isinstance(encoder, str) or not callable(function):
        raise ValueError(
            "encoder must be a transformer, an object with encode, or a function; "
            f"got {type(encoder).__name__}."
        )
    rows: Any = function(sentences)
    rows = rows.toarray() if sp.issparse(rows) else np.asarray(rows)
    if rows.ndim != 2 or len(rows) != len(sentences) or rows.dtype.kind not in "fiub":
        raise ValueError(
            "encoder must return one row of numbers per sentence. If it returns clouds, "
            "end it with MeanPool."
        )
    return rows if rows.dtype.kind == "f" else rows.astype(float)


@functools.lru_cache(maxsize=1)
def sentence_model(name: str, verbose: bool) -> Encoder:
    """Return the ``encode`` of the sentence-transformers model that has this name or folder."""
    with loading(name, "sentence-transformers", verbose):
        from sentence_transformers import SentenceTransformer

        # In 16 bits, a text's vector depends on its batch.
        model = SentenceTransformer(name, model_kwargs={"dtype": "float32"})
    return functools.partial(model.encode, show_progress_bar=False)


@contextmanager
def loading(name: str, library: str, verbose: bool) -> Iterator[None]:
    """Turn a missing library, or a model that cannot be had, into one line.

    The libraries show their progress bars only if ``verbose``.
    """
    turn_off_telemetry()  # The libraries may import onnxruntime.
    try:
        with nullcontext() if verbose else _no_progress_bars():
            yield
    except ImportError as error:
        hint = f"It comes with {install_hint('encoder')}"
        raise ImportError(f"The model {name!r} needs {library}. {hint}") from error
    except (OSError, ValueError) as error:
        cause = textwrap.shorten(str(error), 300)
        raise ValueError(f"The model {name!r} could not be loaded: {cause}") from None


def turn_off_telemetry() -> None:
    """Keep onnxruntime from reporting to its makers. It reads the variable as it is imported."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


@contextmanager
def _no_progress_bars() -> Iterator[None]:
    from transformers.utils import logging

    were_shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if were_shown:
            logging.enable_progress_bar()


def model_address(model: FilePath) -> str:
    """Return a model's name as it is, or its folder as a path that holds from anywhere."""
    name = os.path.expanduser(model)
    return os.path.abspath(name) if os.path.isdir(name) else name
