"""The pipelines that the two experiments start from, and the handling of users' own."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline, make_pipeline

from dgtext.clouds._dg_realizer import DGRealizer
from dgtext.features._stack_pad import StackPad
from dgtext.graphs._graph_of_words import GraphOfWords
from dgtext.text._cleaner import TextCleaner

Step: TypeAlias = str | BaseEstimator  # A transformer, or the name of a built-in one.
Steps: TypeAlias = Sequence[str] | Mapping[str, Step]


def liberti_pipeline(
    cleaner: TextCleaner, max_words: int | None = None, **realizer: Any
) -> Pipeline:
    """Return steps 1 to 4 of Liberti's section 4: text to a stacked realization."""
    return make_pipeline(cleaner, GraphOfWords(), DGRealizer(**realizer), StackPad(max_words))


def named(given: Steps, built_in: Mapping[str, Step], what: str) -> dict[str, Step]:
    """Read a list of names, or a mapping from name to transformer or built-in name."""
    if isinstance(given, str):
        given = [given]
    if isinstance(given, list | tuple) and all(isinstance(name, str) for name in given):
        given = dict(zip(given, given, strict=True))
    if not isinstance(given, Mapping):
        raise ValueError(f"{what} must be a list of names, or a dict from name to transformer.")
    for name, step in given.items():
        if not (step in built_in if isinstance(step, str) else hasattr(step, "fit_transform")):
            options = "".join(f", or {option!r}" for option in built_in)
            raise ValueError(f"{what}[{name!r}] must be a transformer{options}; got {step!r:.60}.")
    return {
        str(name): built_in[step] if isinstance(step, str) else step for name, step in given.items()
    }


def unset_seeds(estimator: BaseEstimator) -> list[str]:
    """Name each ``random_state`` of an estimator, or of its parts, that is None."""
    params = estimator.get_params() if hasattr(estimator, "get_params") else {}
    return [name for name in params if name.endswith("random_state") and params[name] is None]


def seeded(estimator: BaseEstimator, seed: int) -> BaseEstimator:
    """Return a clone in which each ``random_state`` that was None is ``seed``."""
    copy = clone(estimator, safe=False)
    names = unset_seeds(copy)
    return copy.set_params(**dict.fromkeys(names, seed)) if names else copy
