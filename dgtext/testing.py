"""scikit-learn's checks, for transformers that take texts, token lists, graphs or clouds.

``check_estimator`` makes tables of numbers, so on such a transformer it runs one check and stops.
Here each row of its tables is read as a text, and the transformer's output as numbers again.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Self
from unittest import SkipTest

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, TransformerMixin, clone, is_classifier
from sklearn.utils import Tags, estimator_checks, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from dgtext._core._types import Labels, Table
from dgtext.graphs._graph_of_words import GraphOfWords
from dgtext.graphs._word_graph import WordGraph

__all__ = ["check_text_estimator", "parametrize_with_text_checks"]

_WORDS = (  # noqa: SIM905
    "bean soil hoe weed field seed corn farm tide sail boat wave shore fish salt wind "
    "moon star night orbit comet planet cloud light"
).split()
_KINDS = "text", "tokens", "graphs", "clouds"
_WIDTH = 60  # Of each sample's output, so many numbers are compared.
# These read no data, so they run on the transformer itself.
_CHECKS_OF_PARAMETERS = (
    estimator_checks.check_no_attributes_set_in_init,
    estimator_checks.check_get_params_invariance,
    estimator_checks.check_set_params,
)


def check_text_estimator(
    estimator: BaseEstimator, *, words: Sequence[str] | None = None
) -> list[dict[str, Any]]:
    """Run scikit-learn's checks on a transformer, or on a pipeline of transformers.

    Parameters
    ----------
    estimator : transformer
        It takes texts, token lists, graphs or clouds. The first of these that it fits is used.
    words : list of str or None, default=None
        The words of which the texts are made. Give some that your word vectors know. None is two
        dozen English nouns.

    Returns
    -------
    list of dict
        For each check, its ``check_name``, its ``status`` (``"passed"``, ``"failed"`` or
        ``"skipped"``) and its ``exception``, as from ``check_estimator(on_fail=None)``.

    Examples
    --------
    >>> from dgtext import StackPad
    >>> [row for row in check_text_estimator(StackPad(20)) if row["status"] == "failed"]
    []
    """
    return [_result(subject, check) for subject, check in _checks(estimator, words)]


def parametrize_with_text_checks(
    estimators: Iterable[BaseEstimator], *, words: Sequence[str] | None = None
) -> Callable[..., Any]:
    """Return a pytest decorator, which gives a test each ``estimator`` and ``check`` in turn.

    The test calls ``check(estimator)``. ``words`` is as in :func:`check_text_estimator`.
    """
    import pytest

    cases = [
        pytest.param(subject, check, id=f"{type(estimator).__name__}-{check.func.__name__}")
        for estimator in estimators
        for subject, check in _checks(estimator, words)
    ]
    return pytest.mark.parametrize(("estimator", "check"), cases)


class _Adapter(TransformerMixin, BaseEstimator):
    """Turns rows of numbers into a transformer's input, and its output into rows of numbers."""

    def __init__(self, step: Any = None, kind: str = "text", words: tuple[str, ...] = ()) -> None:
        self.step = step
        self.kind = kind
        self.words = words

    def fit(self, X: Table, y: Labels = None) -> Self:
        y = None if is_classifier(self.step) else y  # The checks' y is no judgement of the texts.
        self.step_ = clone(self.step).fit(self._samples(validate_data(self, X)), y)
        return self

    def transform(self, X: Table) -> np.ndarray:
        check_is_fitted(self)
        output = self.step_.transform(self._samples(validate_data(self, X, reset=False)))
        output = output.toarray() if sp.issparse(output) else output
        samples = output.to_numpy() if hasattr(output, "to_numpy") else output
        return np.array([np.pad(_numbers(sample), (0, _WIDTH))[:_WIDTH] for sample in samples])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.non_deterministic = self.step is not None and get_tags(self.step).non_deterministic
        return tags

    def _samples(self, X: np.ndarray) -> list[Any]:
        codes = np.floor(X.astype(float) * 5 + 0.01).astype(int) % len(self.words)
        return _as_kind(codes, self.kind, self.words)


def _checks(estimator: Any, words: Sequence[str] | None) -> Iterator[tuple[Any, partial[Any]]]:
    """Yield each check, after the estimator on which it is to be called."""
    if isinstance(estimator, type) or not hasattr(estimator, "transform"):
        raise ValueError(f"Pass an instance of a transformer; got {estimator!r:.60}.")
    vocabulary = tuple(_WORDS if words is None else words)
    if isinstance(words, str) or len(set(vocabulary)) < 2:
        raise ValueError("words must be a list of two words or more.")
    adapter = _Adapter(estimator, _kind_taken(estimator, vocabulary), vocabulary)
    for check in _CHECKS_OF_PARAMETERS:
        yield estimator, partial(check, type(estimator).__name__)
    for subject, check in estimator_checks.estimator_checks_generator(adapter):
        if check.func not in _CHECKS_OF_PARAMETERS:
            yield subject, check


def _result(subject: BaseEstimator, check: partial[Any]) -> dict[str, Any]:
    name = check.func.__name__
    try:
        check(subject)
    except Exception as error:
        status = "skipped" if isinstance(error, SkipTest) else "failed"
        return {"check_name": name, "status": status, "exception": error}
    return {"check_name": name, "status": "passed", "exception": None}


def _kind_taken(estimator: BaseEstimator, words: tuple[str, ...]) -> str:
    """Find the kind of input that a transformer takes, by trying each."""
    codes, errors = np.random.default_rng(0).integers(len(words), size=(30, 6)), []
    for kind in _KINDS:
        samples = _as_kind(codes, kind, words)
        try:
            clone(estimator).fit(samples).transform(samples)
            return kind
        except (ValueError, TypeError, AttributeError) as error:
            errors.append(f"With {kind}: {error}")
    raise ValueError("\n".join([f"{type(estimator).__name__} takes no kind of input.", *errors]))


def _as_kind(codes: np.ndarray, kind: str, words: tuple[str, ...]) -> list[Any]:
    """Read each row of ``codes`` as the numbers of a text's words."""
    if kind == "clouds":
        return list(np.random.default_rng(0).normal(size=(len(words), 5))[codes])
    tokens = [[words[i] for i in row] for row in codes]
    if kind == "graphs":
        return list(GraphOfWords().transform(tokens))
    return tokens if kind == "tokens" else [" ".join(row) for row in tokens]


def _numbers(item: Any) -> np.ndarray:
    """Flatten one sample's output. A word becomes a checksum."""
    if isinstance(item, WordGraph):
        item = item.words, item.edges, item.weights
    if isinstance(item, str):
        return np.array([zlib.crc32(item.encode()) % 1000], float)
    if isinstance(item, list | tuple) or getattr(item, "dtype", None) == np.dtype(object):
        return np.concatenate([np.empty(0), *map(_numbers, item)])
    return np.asarray(item, float).ravel()
