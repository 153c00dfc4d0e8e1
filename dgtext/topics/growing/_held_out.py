"""Where a map's own texts would land if they came later.

Vectors that are learned from a corpus fit its own texts better than any others, and a later text
drifts towards the largest topics. So the vectors are learned again without each part of the texts
in turn, and that part is read as later texts are.
"""

from typing import NamedTuple

import numpy as np

from dgtext.geometry.neighbours._search import Neighbours
from dgtext.passages._settings import Running
from dgtext.passages.vectors._space import Space

_LEAST_ROWS = 25  # Of fewer, a part that is held out leaves too few neighbours.
_FOLDS, _FOLDS_IF_SMALL, _SMALL = 5, 10, 2500  # A small corpus changes more without a fifth of it.


class HeldOut(NamedTuple):
    """Some distinct rows of a fit, and the nearest rows of each when it was held out."""

    rows: np.ndarray
    found: np.ndarray
    texts: np.ndarray  # The position of each one's text.


class FittedRows(NamedTuple):
    """The distinct rows of a fit. Each field has an entry for each."""

    contents: list[str]
    vectors: np.ndarray
    texts: np.ndarray  # The position of the text that it is a unit of.
    copies: np.ndarray


def hold_out(fitted: FittedRows, space: Space, count: int, running: Running) -> HeldOut:
    """Find ``count`` neighbours for each row that stands for one unit.

    The others are left out, since a later copy of a text gets that text's topic.
    """
    rows, found = [np.empty(0, np.int32)], [np.empty((0, count), np.int32)]
    if len(fitted.texts) < _LEAST_ROWS:
        return HeldOut(rows[0], found[0], rows[0])
    folds, relearn = _folds(fitted.texts), space.relearner(fitted.contents, fitted.vectors, running)
    for fold in np.unique(folds):
        vectors = relearn(folds != fold)
        has_vector = vectors.any(axis=1)
        others = np.flatnonzero((folds != fold) & has_vector)
        held = np.flatnonzero((folds == fold) & has_vector & (fitted.copies == 1))
        if not len(held) or len(others) < count:
            continue
        neighbours = Neighbours(vectors[others], "cosine", 0)
        if len(neighbours) >= count:
            nearest, _ = neighbours.around(vectors[held], count, running.n_jobs)
            rows.append(held.astype(np.int32))
            found.append(others[neighbours.first[nearest]].astype(np.int32))
    held = np.concatenate(rows)
    return HeldOut(held, np.concatenate(found), fitted.texts[held])


def _folds(texts: np.ndarray) -> np.ndarray:
    """Deal the rows out at random. A text's units stay together, unless the texts are few."""
    n_folds = _FOLDS_IF_SMALL if len(texts) < _SMALL else _FOLDS
    distinct, units = np.unique(texts, return_inverse=True)
    if len(distinct) < n_folds:
        units = np.arange(len(texts))
    return np.random.default_rng(0).permutation(units.max() + 1)[units] % n_folds
