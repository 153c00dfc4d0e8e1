"""What ``y`` may be: a class, several labels or a number for each text, or nothing for some."""

import math
import numbers
from collections.abc import Set
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike

from dgtext._core import _limits
from dgtext._core._types import Labels
from dgtext._core._validation import as_samples

TARGET_TYPES = ("auto", "binary", "multiclass", "multilabel", "continuous")
_SEVERAL = list | tuple | Set | np.ndarray
_TAKEN = "a class, a number or a list of labels for each text, or a matrix of 0 and 1"


class Target(NamedTuple):
    """The labels of a corpus. A text of weight 0 is unlabelled."""

    kind: str  # "multiclass", "multilabel" or "continuous".
    classes: list[Any]  # Sorted, or a matrix's columns. Numbers have none.
    members: sp.csr_array  # 1 where a text, a row, has a class.
    numbers: np.ndarray  # Each text's number, or that of its one class.
    weights: np.ndarray


def read_target(
    y: Labels, n_texts: int, target_type: str, sample_weight: ArrayLike | None, owner: str
) -> Target:
    """Check ``y``, and tell its kind if ``target_type`` is "auto". None and NaN are no label."""
    if y is None:
        raise ValueError(f"{owner} requires y to be passed, but the target y is None: no labels.")
    weights, labels = _weights(sample_weight, n_texts), _rows(y, owner)
    if labels.shape[0] != n_texts:
        raise ValueError(
            f"{owner} needs one label for each of {n_texts} samples; got shape {labels.shape}."
        )
    if labels.ndim == 2:
        names = getattr(y, "column_names", getattr(y, "columns", range(labels.shape[1])))
        target = _from_matrix(labels, list(names), weights, owner)
    else:
        target = _from_column(labels, target_type, weights, owner)
    if target_type not in ("auto", target.kind) and (target_type, target.kind) != _BINARY:
        raise ValueError(f"{owner}: target_type is {target_type!r}, but y is {target.kind}.")
    _check_variety(target, target_type, owner)
    return target


_BINARY = "binary", "multiclass"


def _weights(sample_weight: ArrayLike | None, n_texts: int) -> np.ndarray:
    try:
        weights = np.ones(n_texts) * np.asarray(
            1 if sample_weight is None else sample_weight, float
        )
    except (TypeError, ValueError):
        weights = np.empty(0)
    right = weights.shape == (n_texts,) and np.shape(sample_weight) in ((), (n_texts,))  # type: ignore[arg-type]
    if not (right and np.isfinite(weights).all() and weights.min() >= 0):
        raise ValueError(
            f"sample_weight must hold a finite number, 0 or more, for each of {n_texts} samples."
        )
    return weights / (weights.max() or 1)


def _rows(y: Any, owner: str) -> Any:
    """Return a matrix of several columns, or an object array with an item for each text."""
    shape: tuple[int, ...] = getattr(y, "shape", (0,))
    if len(shape) > 2 or not shape:
        raise ValueError(f"{owner}: y must be {_TAKEN}; got shape {shape}.")
    if len(shape) == 2:
        if shape[1] != 1:
            return y if sp.issparse(y) else np.asarray(y)
        y = y if hasattr(y, "columns") else np.ravel(y.toarray() if sp.issparse(y) else y)
    items = as_samples(y, f"{owner}: y")
    if {*map(type, items)} <= {list, tuple, np.ndarray} and len({*map(len, items)}) == 1:
        cells = list(chain.from_iterable(items))
        if len(items[0]) == 1:
            items = cells
        elif cells and all(_is_number(c) and (c in (0, 1) or c != c) for c in cells):
            return np.array(items, float)
    return np.fromiter(items, object, len(items))


def _from_matrix(matrix: Any, names: list[Any], weights: np.ndarray, owner: str) -> Target:
    if not sp.issparse(matrix):
        absent = pd.isna(matrix)
        weights = weights * ~absent.all(axis=1)
        if (partly := absent.any(axis=1) & ~absent.all(axis=1)).any():
            raise ValueError(
                f"{owner}: row {partly.argmax()} of y is partly missing. Fill it with 0 and 1, "
                "or leave all of it missing."
            )
        matrix = np.where(absent, 0, matrix) if absent.any() else matrix
        matrix = np.where(matrix == 1, np.int8(1), np.int8(2) * (matrix != 0))
    members = sp.csr_array(matrix, dtype=np.float32)
    if not np.isin(members.data, (0, 1)).all():
        raise ValueError(
            f"{owner}: y must be {_TAKEN}; got {len(names)} columns of other values. "
            "Choose one column, or pass a list of labels for each text."
        )
    return Target("multilabel", names, members, np.empty(0), weights)


def _from_column(labels: np.ndarray, target_type: str, weights: np.ndarray, owner: str) -> Target:
    weights = weights * ~pd.isna(labels)
    rows = np.flatnonzero(weights)
    given = labels[rows]
    if is_several := _are_lists(given, target_type, owner):
        rows = rows.repeat([*map(len, given)])
        given = np.fromiter(chain.from_iterable(given), object, len(rows))
    try:
        codes, distinct = pd.factorize(given, sort=True)
    except TypeError as error:
        raise ValueError(f"{owner}: y must be {_TAKEN}; {error}.") from None
    classes, values = distinct.tolist(), np.zeros(len(labels))
    seems_continuous = target_type == "auto" and any(map(_is_fraction, classes))
    if is_several and ((codes < 0).any() or seems_continuous):
        raise ValueError(f"{owner}: y must be {_TAKEN}; got lists of fractions or missing values.")
    if not is_several and (target_type == "continuous" or seems_continuous):
        _check_finite(classes, owner)
        values[rows] = given
        return Target("continuous", [], sp.csr_array((len(labels), 0)), values, weights)
    members = sp.csr_array((np.ones(len(rows)), (rows, codes)), (len(labels), len(classes)))
    values[rows] = codes
    kind = "multilabel" if is_several or target_type == "multilabel" else "multiclass"
    return Target(kind, classes, (members > 0).astype(np.float32), values, weights)


def _are_lists(labels: np.ndarray, target_type: str, owner: str) -> bool:
    """Tell whether each text has a list of labels, and not one label."""
    kinds = {*map(type, labels)}
    if target_type in _BINARY and kinds <= {tuple, frozenset}:  # These can name a class.
        return False
    is_list = [issubclass(kind, _SEVERAL) for kind in kinds]
    if any(is_list) and not all(is_list):
        raise ValueError(f"{owner}: y mixes lists with single labels. Put each label in a list.")
    return any(is_list)


def _check_finite(values: list[Any], owner: str) -> None:
    for value in values:
        if not (_is_number(value) and math.isfinite(value)):
            raise ValueError(f"{owner}: y is continuous, but holds {value!r}, no finite number.")


def _is_fraction(value: Any) -> bool:
    return _is_number(value) and not float(value).is_integer()


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real | Decimal | np.bool_)


def _check_variety(target: Target, target_type: str, owner: str) -> None:
    labelled, n_classes = target.weights > 0, len(target.classes)
    if not labelled.any():
        raise ValueError(f"{owner} has no labelled text: each label is missing, or has weight 0.")
    way_out = "Merge the rare ones. If they are numbers, set the target type to continuous."
    _limits.check_limit(n_classes, _limits.CLASSES, "y has {} classes", way_out)
    if target.kind == "multiclass" and n_classes < 2:
        raise ValueError(f"{owner} needs two classes or more; the labels hold 1 class.")
    if target_type == "binary" and n_classes > 2:
        raise ValueError(f"{owner}: target_type is 'binary', but y has {n_classes} classes.")
    if target.kind == "continuous":
        varies = np.ptp(target.numbers[labelled]) > 0
    else:
        varies = (target.members[labelled].sum(axis=0) % labelled.sum()).any()
    if not varies:
        raise ValueError(f"{owner} needs labels that differ; every labelled text has the same.")
