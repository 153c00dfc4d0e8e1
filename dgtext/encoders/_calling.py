"""Calling whatever a user passes as an encoder: a transformer, a model object or a function."""

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator


class _Model(Protocol):
    def encode(self, sentences: list[str], /) -> ArrayLike: ...


Encoder: TypeAlias = BaseEstimator | _Model | Callable[[list[str]], ArrayLike]


def is_transformer(encoder: object) -> bool:
    """Tell an encoder that is fitted here from one that is used as it is."""
    return hasattr(encoder, "get_params") and hasattr(encoder, "fit")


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
