"""What a fit takes over from outside its corpus: pretrained vectors, and an earlier fit's axes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext.embeddings.labelled._vertices import Classes
from dgtext.embeddings.unlabelled._realize import Realized

_RIDGE = 0.1  # Of the sources' mean variance.
_LOYALTY = 0.75  # After a warm start, a word is this much its earlier vector.
_LANDMARKS = 1000
_KINDRED, _FEW = 0.25, 0.9  # Kin have at least this cosine, and one above this quantile of all.
_SHARPNESS = 1.5  # The power of the cosine's excess, so that the nearest kin count most.
ROWS = 4096  # Of pretrained vectors at one time.


class Pretrained(NamedTuple):
    """The words to keep for later, and a function to any words' unit vectors, or zeros."""

    words: list[str]
    vectors: Callable[[list[str]], np.ndarray]


class Earlier(NamedTuple):
    """The last fit: a function to words' rows or -1, those rows, and its classes' vertices."""

    rows: Callable[[list[str]], np.ndarray]
    vectors: np.ndarray
    classes: Classes | None


class Kin:
    """Tells which of a corpus's widespread words a word means much the same as.

    A linear map of pretrained vectors learns only broad directions from a few labels. Kin pass
    on what is learned of one word to its near synonyms.
    """

    def __init__(self, prior: np.ndarray) -> None:
        self.landmarks = prior[np.flatnonzero(prior.any(axis=1))[:_LANDMARKS]]
        cosines = (self.landmarks @ self.landmarks.T)[np.triu_indices(len(self.landmarks), 1)]
        self.least = max(_KINDRED, float(np.quantile(cosines, _FEW)) if len(cosines) else 0)

    def __call__(self, vectors: np.ndarray) -> sp.csr_array:
        """Return a row for each vector, and a column for each landmark."""
        starts = range(0, len(vectors), ROWS)
        blocks = (vectors[start : start + ROWS] @ self.landmarks.T - self.least for start in starts)
        table = sp.vstack([sp.csr_array(block.clip(0)) for block in blocks], "csr")
        table.data **= _SHARPNESS
        return table


def on_earlier_axes(
    new: Realized, words: list[str], spread: np.ndarray, earlier: Earlier
) -> np.ndarray:
    """Return vectors that agree with the ``earlier`` fit's last axes, as many as ``new`` has.

    Two fits find subspaces that differ, so no rotation would do. The map is from the profiles.
    """
    vectors, n = new.vectors, len(new.profiles)
    rows = earlier.rows(words)
    old = earlier.vectors[rows, -vectors.shape[1] :]
    if len(shared := np.flatnonzero(rows[:n] >= 0)):
        both = np.hstack([table / np.linalg.norm(table) for table in (vectors[:n], new.profiles)])
        common = both @ linear_map(both[shared], old[shared], spread[shared])
        vectors = np.vstack([common, vectors[n:] @ linear_map(vectors[:n], common, spread[:n])])
    return vectors + _LOYALTY * (old - vectors) * (rows >= 0)[:, None]


def linear_map(sources: np.ndarray, goals: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Fit a matrix from words' ``sources`` to their ``goals``, by ridge regression."""
    weighted = sources.T * np.sqrt(spread)
    moments = (weighted @ sources).astype(float)
    ridge = _RIDGE * moments.trace() / len(moments) + 1e-30
    return np.linalg.solve(moments + ridge * np.eye(len(moments)), weighted @ goals)
