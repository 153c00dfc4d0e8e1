"""The saved state of estimators: its version, and the migrations that bring an old one up."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

import dgtext

State = dict[str, Any]
_STAMP = "_dgtext_version"
_OLD_RULES = "_old_rules"
_UNSTAMPED = ("0.1.0", 0)


def _record_fit_settings(state: State) -> None:
    if "embedding_" in state:
        state["_fitted_with"] = {k: v for k, v in state.items() if "_" not in (k[0], k[-1])}


def _keep_old_rules(state: State) -> None:
    """Words and sentences are found by the rules under which the estimator was fitted."""
    if _is_fitted(state):
        state[_OLD_RULES] = True


def _keep_released_lists(state: State) -> None:
    """Stop lists mean what they did when the estimator was fitted."""
    if _is_fitted(state):
        state["_released_lists"] = True


def _keep_loose_slips(state: State) -> None:
    """Typing slips are corrected by the rule for which the fit made its table."""
    if state.get("_slips") is not None:
        state["_loose_slips"] = True


def _keep_twelve_cells(state: State) -> None:
    """A query tries as many cells as it did when the index was built."""
    state.pop("_index", None)
    state.setdefault("n_tried", 12)


def _pack_ngrams(state: State) -> None:
    """Each n-gram is the bytes of its words' numbers, and no longer a tuple in a dict."""
    if (ngrams := state.pop("vocabulary_", None)) is not None:
        words = sorted({word for ngram in ngrams for word in ngram})
        numbers = state["words_"] = {word: i for i, word in enumerate(words, 1)}
        n = max([state["n"], *map(len, ngrams)])
        rows = [[numbers[word] for word in ngram] + [0] * (n - len(ngram)) for ngram in ngrams]
        state["_keys"] = np.array(rows, ">u4").reshape(-1, n).view(f"S{4 * n}").ravel()


def _keep_old_cuts(state: State) -> None:
    """Texts are cut into the passages that the fit has learned from."""
    if reader := state.get("_reader"):
        state["_reader"] = reader._replace(parts_opinions=False)


def _add_weights_of_free_strength(state: State) -> None:
    """A fifth sign counts for nothing, as the fit did not know it."""
    state["sign_weights"] = np.pad(state["sign_weights"], ((0, 1), (0, 0)))


def _is_fitted(state: State) -> bool:
    return any(name.endswith("_") for name in state)


# The n-th entry turns format n into n + 1, by the name of a class or of a base class.
# Append only. A new parameter needs an entry only if its default changes what a fit has made.
_MIGRATIONS: list[dict[str, Callable[[State], None]]] = [
    {"WordTable": _record_fit_settings},
    dict.fromkeys(["TextCleaner", "SentenceVectors", "WordTable"], _keep_old_rules),
    dict.fromkeys(["TextCleaner", "SentenceVectors", "KeywordExtractor"], _keep_released_lists),
    {"CorpusRealizer": _keep_loose_slips},
    {"Cells": _keep_twelve_cells},
    {},  # These two changed only maps, which dgtext._legacy reads.
    {},
    {"NgramIncidence": _pack_ngrams},
    {"PassageClassifier": _keep_old_cuts, "Corrections": _add_weights_of_free_strength},
]


class NewerRelease(ValueError):
    """A saved estimator is from a later release than the one that is running."""


class Saved(BaseEstimator):
    """An estimator whose pickles later releases open. A new parameter takes its default."""

    def __getstate__(self) -> State:
        return _stamped(super().__getstate__())

    def __setstate__(self, state: State) -> None:
        super().__setstate__(_defaults(type(self).__init__) | _migrated(type(self), state))


class SavedPart:
    """A plain object inside a fitted estimator, whose pickles later releases open."""

    def __getstate__(self) -> State:
        return _stamped(vars(self))

    def __setstate__(self, state: State) -> None:
        vars(self).update(_migrated(type(self), state))


def follows_old_rules(model: BaseEstimator) -> bool:
    """Tell whether a fitted model, or a part of it, finds its words as 0.1.0 did."""
    parts = [part for part in (model, *model.get_params().values()) if isinstance(part, Saved)]
    readers = [part for part in parts if part.__sklearn_tags__().input_tags.string]
    return any(vars(getattr(reader, "cleaner_", reader)).get(_OLD_RULES) for reader in readers)


def _stamped(state: State) -> State:
    return {**state, _STAMP: (dgtext.__version__, len(_MIGRATIONS))}


def _migrated(kind: type, saved: State) -> State:
    """Bring the state of an object of the class ``kind`` up to the present format."""
    state = dict(saved)
    release, form = state.pop(_STAMP, _UNSTAMPED)
    if form > len(_MIGRATIONS) or _series(release) > _series(dgtext.__version__):
        raise NewerRelease(
            f"This {kind.__name__} was saved by a newer dgtext ({release}, format "
            f"{form}) than this one ({dgtext.__version__}). Upgrade dgtext to open it."
        )
    for migrations in _MIGRATIONS[form:]:
        for base in kind.__mro__:
            if migrate := migrations.get(base.__name__):
                migrate(state)
    return state


def _series(release: str) -> tuple[int, ...]:
    """Return the numbers that a version begins with: (0, 3, 0) for "0.3.0rc1"."""
    return tuple(map(int, re.split(r"[^\d.]", release)[0].strip(".").split(".")))


@functools.cache
def _defaults(init: Callable[..., None]) -> State:
    parameters = inspect.signature(init).parameters.values()
    return {
        parameter.name: parameter.default
        for parameter in parameters
        if parameter.default is not parameter.empty
    }
