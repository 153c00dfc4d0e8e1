"""The corpus graph: exact distances to what is near a word, lower bounds to what is far."""

import numpy as np

from dgtext._jit import kernel
from dgtext.geometry._bounds import BoundedGraph

LANDMARKS = 2000  # Edges end at these words only, so cost is linear in the vocabulary.
_NEAR, _FAR = 15, 15
_SHRINK = 0.5  # Few dimensions have little room for neighbours: near squared distances halve.
_CLASS_EDGES = 32


def word_graph(directions: np.ndarray, mass: np.ndarray, rng: np.random.Generator) -> BoundedGraph:
    """Join each word to its nearest landmarks, and keep it away from random ones."""
    landmarks = np.argsort(-mass, kind="stable")[:LANDMARKS]
    n_near = min(_NEAR, len(landmarks) // 4) + 1  # A landmark's nearest is itself.
    far = rng.integers(len(landmarks), size=(len(directions), _FAR))
    ends, squared = _edges(directions, directions[landmarks], n_near, far)
    squared[:, :n_near] *= _SHRINK
    return BoundedGraph(landmarks[ends], squared, np.sqrt(mass), n_near)


def class_graph(
    directions: np.ndarray, mass: np.ndarray, n_classes: int, n_components: int
) -> BoundedGraph:
    """Join each vertex to its nearest classes, and keep it away from the others.

    The classes are the last rows of ``directions``. A point in few dimensions can be at exact
    distances from few classes.
    """
    none = np.empty((len(directions), 0), int)
    ends, squared = _edges(directions, directions[-n_classes:], min(n_classes, _CLASS_EDGES), none)
    n_exact = int(np.clip(n_components // 3, 1, 3))
    return BoundedGraph(ends + len(directions) - n_classes, squared, mass, n_exact)


def _edges(
    directions: np.ndarray, targets: np.ndarray, n_near: int, others: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's nearest targets, then its ``others``, and the squared distances."""
    ends, cosines = [], []
    for start in range(0, len(directions), 512):
        similar = directions[start : start + 512] @ targets.T
        ends.append(np.hstack([_largest(similar, n_near), others[start : start + 512]]))
        cosines.append(np.take_along_axis(similar, ends[-1], axis=1))
    return np.vstack(ends), (2 - 2 * np.vstack(cosines)).clip(0)


@kernel
def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """List the columns of each row's largest values, in falling order."""
    columns = np.zeros((len(values), count), np.int64)
    for i in range(len(values)):
        best = np.full(count, -np.inf, np.float32)
        for j in range(values.shape[1]):
            if values[i, j] > best[count - 1]:
                place = count - 1
                while place > 0 and values[i, j] > best[place - 1]:
                    best[place], columns[i, place] = best[place - 1], columns[i, place - 1]
                    place -= 1
                best[place], columns[i, place] = values[i, j], j
    return columns
