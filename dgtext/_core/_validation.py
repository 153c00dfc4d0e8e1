"""Checks of parameters, and of the ragged input that flows between steps."""

import math
import numbers
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.utils import check_array, check_random_state

from dgtext._core import _limits
from dgtext._core._types import Matrix, Seed

# The steps that lead from one kind of data to another.
_ROUTES = {
    ("text", "tokens"): "TextCleaner",
    ("text", "graphs"): "TextCleaner and GraphOfWords",
    ("text", "clouds"): "TextCleaner, GraphOfWords and DGRealizer",
    ("tokens", "graphs"): "GraphOfWords",
    ("tokens", "clouds"): "GraphOfWords and DGRealizer",
    ("graphs", "clouds"): "DGRealizer",
}
_DESCRIPTIONS = {
    "text": "a string",
    "tokens": "a list of strings",
    "graphs": "a WordGraph",
    "clouds": "an array of shape (n_points, K)",
}


def check_integer(value: object, name: str, low: int, high: int | None = None) -> None:
    """Require a whole number from ``low`` to ``high``."""
    whole = (
        int(value) if isinstance(value, numbers.Integral) and not isinstance(value, bool) else None
    )
    if whole is None or whole < low or (high is not None and whole > high):
        span = f"of at least {low}" if high is None else f"from {low} to {high}"
        raise ValueError(f"{name} must be an integer {span}; got {value!r}.")


def check_positive(value: object, name: str) -> None:
    """Require a finite number above zero."""
    if not (isinstance(value, numbers.Real) and 0 < float(value) < np.inf):
        raise ValueError(f"{name} must be a positive number; got {value!r}.")


def check_option(value: object, name: str, options: Collection[object]) -> None:
    """Require one of ``options``."""
    if not isinstance(value, str | bool | np.bool_ | None) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}; got {value!r}.")


def check_n_jobs(value: object) -> None:
    """Require a value of ``n_jobs`` that joblib takes."""
    if value is not None and (not isinstance(value, numbers.Integral) or value == 0):
        raise ValueError(f"n_jobs must be None or an integer other than 0; got {value!r}.")


def draw_seed(random_state: Seed) -> int:
    """Turn a ``random_state`` into the integer that a fitted estimator keeps."""
    try:
        return int(check_random_state(random_state).randint(2**31 - 1))
    except ValueError as error:
        raise ValueError(f"random_state is not valid: {error}") from None


def as_samples(X: object, owner: str) -> list[Any]:
    """List the samples of ``X``: any iterable, or a table of one column."""
    return list(_samples(X, owner))


def _samples(X: Any, owner: str) -> Iterable[Any]:
    if type(X) is list:
        return X
    if isinstance(X, str | bytes | os.PathLike):
        raise ValueError(
            f"{owner} takes a list of samples; got a bare string. "
            "Pass [text], or split_sentences(text)."
        )
    if hasattr(X, "columns"):
        if len(X.columns) != 1:
            raise ValueError(f"{owner} takes one column; got {len(X.columns)}. Select one.")
        # Arrow lists its columns; pandas and polars list their names.
        first = X.columns[0]
        X = X.iloc[:, 0] if hasattr(X, "iloc") else X[first] if isinstance(first, str) else first
    if sp.issparse(X) or isinstance(X, Mapping | Set) or not isinstance(X, Iterable):
        raise ValueError(f"{owner} takes a list of samples; got {type(X).__name__}.")
    if hasattr(X, "to_pylist") or hasattr(X, "to_arrow"):  # Arrow and polars.
        samples = getattr(X, "to_pylist" if hasattr(X, "to_pylist") else "to_list")()
        if any(isinstance(sample, list) for sample in samples):  # A null is an empty text's list.
            return [sample or [] for sample in samples]
        return samples
    return X


def check_texts(X: object, owner: str) -> list[str]:
    """List the texts of ``X``."""
    return list(iter_texts(X, owner))


def iter_texts(X: object, owner: str) -> Iterator[str]:
    """Yield the texts of ``X``, in one pass. None and NaN are empty texts."""
    if isinstance(X, np.ndarray) and X.ndim == 2 and X.shape[1] == 1:
        X = X[:, 0]
    limit = _limits.TEXT_CHARACTERS
    for i, text in enumerate(_samples(X, owner)):
        if not isinstance(text, str):
            if _kind(text) != "missing":
                raise wrong_kind(text, i, "text", owner)
            text = ""
        elif len(text) > limit:
            what = f"Sample {i} has {{}} characters"
            _limits.check_limit(len(text), limit, what, "Split it into parts.")
        yield text


def iter_tokens(X: object, owner: str) -> Iterator[list[str]]:
    """Yield the token lists of ``X``, in one pass."""
    for i, tokens in enumerate(_samples(X, owner)):
        try:
            if not isinstance(tokens, list | tuple) and _kind(tokens) != "tokens":
                raise TypeError
            "".join(tokens)  # The quickest test that all are strings.
        except TypeError:
            raise wrong_kind(tokens, i, "tokens", owner) from None
        yield tokens if type(tokens) is list else [str(token) for token in tokens]


def check_tokens(X: object, owner: str) -> list[list[str]]:
    """List the token lists of ``X``."""
    return list(iter_tokens(X, owner))


def check_clouds(
    X: object, owner: str, width: int | None = None, *, finite: bool = True
) -> list[np.ndarray]:
    """Return the clouds of ``X`` as float arrays, all with ``width`` columns.

    With ``finite=False``, the caller looks for NaN and infinity itself.
    """
    clouds = as_samples(X, owner)
    for i, cloud in enumerate(clouds):
        if not (type(cloud) is np.ndarray and cloud.ndim == 2 and cloud.dtype.char in "fd"):
            cloud = clouds[i] = _as_cloud(cloud, i, owner)
        n_points, n_columns = cloud.shape
        width = width or n_columns
        if n_points and (n_columns != width or not width):
            raise ValueError(
                f"{owner}: sample {i} has points in {n_columns} dimensions; "
                f"expected {width or '1 or more'}."
            )
    if finite and not all(map(_all_finite, clouds)):
        i = [*map(_all_finite, clouds)].index(False)
        raise ValueError(f"{owner}: sample {i} holds NaN or infinity.")
    return [cloud if len(cloud) else np.empty((0, width or 1), cloud.dtype) for cloud in clouds]


def _all_finite(cloud: np.ndarray) -> bool:
    return math.isfinite(np.vdot(cloud, cloud)) or bool(
        np.isfinite(cloud).all()
    )  # vdot is quicker.


def _as_cloud(sample: object, position: int, owner: str) -> np.ndarray:
    try:
        cloud = np.asarray(sample)
    except ValueError:  # Rows of unequal lengths.
        raise wrong_kind(sample, position, "clouds", owner) from None
    if cloud.shape == (0,):
        return np.empty((0, 0))
    if cloud.ndim == 1 and cloud.dtype.kind in "fiu":
        raise ValueError(
            f"{owner} takes clouds of shape (n_points, K), but sample {position} is a flat row of "
            "numbers. Where a list of clouds is wanted, pass one cloud as [cloud]."
        )
    if cloud.ndim != 2 or cloud.dtype.kind not in "fiub":
        raise wrong_kind(sample, position, "clouds", owner)
    return cloud.astype(float)


def as_table(X: object, n_rows: int, name: str, single: bool = False) -> Matrix:
    """Return ``name``'s output as floats. Sparse stays so, as does float32 if ``single``."""
    try:
        table = check_array(X, accept_sparse="csr", dtype=(np.float64, np.float32)[: 1 + single])
    except (TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ValueError(f"{name!r} must give one row of numbers per text. {cause}") from error
    if table.shape[0] != n_rows:
        raise ValueError(f"{name!r} gave {table.shape[0]} rows for {n_rows} texts.")
    return table


def wrong_kind(sample: object, position: int, wanted: str, owner: str) -> ValueError:
    """Build the error for a sample that is not of the kind ``wanted``."""
    got = _kind(sample)
    start = f"{owner} takes {wanted}, but sample {position}"
    if (got, wanted) in _ROUTES:
        route = f"put {_ROUTES[got, wanted]} before {owner}"
        other = ", or WordVectors" if (got, wanted) == ("tokens", "clouds") else ""
        return ValueError(f"{start} is not: got {got}; {route}{other}.")
    if got == "missing":
        return ValueError(
            f"{start} is missing ({sample!r}: None or NaN). Drop it, or use an empty one."
        )
    if got in _DESCRIPTIONS and got != wanted:
        return ValueError(f"{start} is not: got {got}; {owner} belongs earlier in the pipeline.")
    found = type(sample).__name__
    if isinstance(sample, list | tuple):
        found += " of " + ", ".join(sorted({type(item).__name__ for item in sample}))
    return ValueError(f"{start} is not {_DESCRIPTIONS[wanted]}: got {found}.")


def _kind(sample: object) -> str:
    if isinstance(sample, list | tuple) or (isinstance(sample, np.ndarray) and sample.ndim == 1):
        all_strings = all(issubclass(cls, str) for cls in set(map(type, sample)))
        return "tokens" if all_strings else "other"
    if isinstance(sample, str):
        return "text"
    if isinstance(sample, np.ndarray):
        return "clouds" if sample.ndim == 2 else "other"
    if hasattr(sample, "words") and hasattr(sample, "edges"):
        return "graphs"
    return "missing" if pd.isna(sample) is True else "other"


def check_dtype(dtype: Any) -> None:
    """Require a value that the parameter ``dtype`` takes."""
    try:
        is_float = np.dtype(dtype) in (np.float32, np.float64)
    except (TypeError, ValueError):
        is_float = False
    if not is_float:
        raise ValueError(f"dtype must be float32, float64 or None; got {dtype!r:.60}.")


def encodable(text: str) -> str:
    """Replace any half of a surrogate pair. JSON can spell one, and it stops a tokenizer."""
    return text.encode(errors="replace").decode()
