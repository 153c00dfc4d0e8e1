"""The corpus graph: exact distances to what is near a word, lower bounds to what is far."""

from typing import NamedTuple

import numpy as np

from dgtext._core._jit import kernel
from dgtext.clouds._profiles import Profiles
from dgtext.geometry._axes import main_axes, unit
from dgtext.geometry._bounds import BoundedGraph

_LANDMARKS = 2000  # Edges end at these words only, so cost is linear in the vocabulary.
_NEAR, _FAR = 15, 15
_CLASS_EDGES = 32


class Problem(NamedTuple):
    """The graph, the points to start from, and the weight of each word's point."""

    graph: BoundedGraph
    start: np.ndarray
    weights: np.ndarray


def word_problem(
    profiles: Profiles, frequency: np.ndarray, n_components: int, rng: np.random.Generator
) -> Problem:
    """Join each word to its nearest landmarks, and keep it away from random ones."""
    mass = _mass(profiles, frequency)
    axes = main_axes(profiles.moments, len(profiles.moments))
    variances = np.diag(axes.T @ profiles.moments @ axes).clip(1e-12)
    # Axes past the K-th fade, so the distances ask for little more than K dimensions can give.
    fading = np.minimum(variances / variances[n_components - 1], 1) ** 2
    vectors = profiles.vectors @ (axes * fading).astype(np.float32)
    directions = unit(vectors)

    landmarks = np.argsort(-mass, kind="stable")[:_LANDMARKS]
    n_near = min(_NEAR, len(landmarks) // 4) + 1  # A landmark's nearest is itself.
    far = rng.integers(len(landmarks), size=(len(directions), _FAR))
    ends, squared = _edges(directions, directions[landmarks], n_near, far)
    # Few dimensions have little room for neighbours, so near distances shrink.
    squared[:, :n_near] *= max(0.5, n_components / (n_components + 10))
    graph = BoundedGraph(landmarks[ends], squared, np.sqrt(mass), n_near)
    start = directions[:, :n_components]
    start = start / np.sqrt(np.sum(start[landmarks] ** 2) / len(landmarks))
    return Problem(graph, start, np.linalg.norm(vectors[:, :n_components], axis=1))


def class_problem(profiles: Profiles, frequency: np.ndarray, n_components: int) -> Problem:
    """Add the classes as vertices. Join each word to its nearest, and keep it from the others."""
    mass, n_classes = _mass(profiles, frequency), len(profiles.classes)
    directions = np.vstack([unit(profiles.vectors), profiles.classes])
    none = np.empty((len(directions), 0), int)
    ends, squared = _edges(directions, profiles.classes, min(n_classes, _CLASS_EDGES), none)
    # A point in few dimensions can be at exact distances from few classes.
    n_exact = int(np.clip(n_components // 3, 1, 3))
    graph = BoundedGraph(ends + len(mass), squared, np.r_[mass, [mass.mean()] * n_classes], n_exact)
    axes = main_axes(profiles.moments, n_components).astype(np.float32)
    return Problem(graph, directions @ axes, np.linalg.norm(profiles.vectors, axis=1))


def _mass(profiles: Profiles, frequency: np.ndarray) -> np.ndarray:
    """Say how much of the texts' vectors each word makes up."""
    squared = np.einsum("ij,ij->i", profiles.vectors, profiles.vectors)
    return frequency * squared / squared.max()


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
