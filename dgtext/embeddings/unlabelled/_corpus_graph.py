"""The corpus graph: exact distances to what is near a word, lower bounds to what is far."""

from typing import NamedTuple

import numpy as np

from dgtext.embeddings.unlabelled._bounded_descent import BoundedGraph
from dgtext.embeddings.unlabelled._profiles import Profiles
from dgtext.geometry._axes import main_axes, unit_rows

_LANDMARKS = 1000  # Edges end at these words only, so cost is linear in the vocabulary.
_NEAR, _FAR = 15, 15  # Exact edges and lower bounds for each word. More gained nothing.
_NEAR_SHARE = 4  # In a tiny vocabulary, at most one landmark in this many is near.
_FADING = 2  # An axis past the K-th is scaled by its share of that one's variance, to this power.
_FADED = 0.1  # An axis that is scaled by less adds next to nothing, and is left out.
# Few dimensions have little room for neighbours, so near squared distances shrink: by
# K / (K + _ROOM), and at most to _SHRUNK.
_ROOM, _SHRUNK = 10, 0.5
_ROWS = 128  # Of cosines at one time, which then stay in a core's cache.


class CorpusGraph(NamedTuple):
    """The graph, the points to start from, and the weight of each word's point."""

    graph: BoundedGraph
    start: np.ndarray
    weights: np.ndarray


def corpus_graph(
    profiles: Profiles, frequency: np.ndarray, n_components: int, rng: np.random.Generator
) -> CorpusGraph:
    """Join each word to its nearest landmarks, and keep it away from random ones."""
    mass = _mass(profiles, frequency)
    axes = main_axes(profiles.moments, len(profiles.moments))
    variances = np.diag(axes.T @ profiles.moments @ axes).clip(1e-12)
    # Axes past the K-th fade, so the distances ask for little more than K dimensions can give.
    fading = np.minimum(variances / variances[n_components - 1], 1) ** _FADING
    vectors = profiles.vectors @ (axes * fading)[:, fading >= _FADED].astype(np.float32)
    directions = unit_rows(vectors)

    landmarks = np.argsort(-mass, kind="stable")[:_LANDMARKS]
    n_near = min(_NEAR, len(landmarks) // _NEAR_SHARE) + 1  # A landmark's nearest is itself.
    far = rng.integers(len(landmarks), size=(len(directions), _FAR))
    ends, squared = _edges(directions, directions[landmarks], n_near, far)
    squared[:, :n_near] *= max(_SHRUNK, n_components / (n_components + _ROOM))
    graph = BoundedGraph(landmarks[ends], squared, np.sqrt(mass), n_near)
    start = directions[:, :n_components]
    start = start / np.sqrt(np.sum(start[landmarks] ** 2) / len(landmarks))
    return CorpusGraph(graph, start, np.linalg.norm(vectors[:, :n_components], axis=1))


def _mass(profiles: Profiles, frequency: np.ndarray) -> np.ndarray:
    """Say how much of the texts' vectors each word makes up."""
    squared = np.einsum("ij,ij->i", profiles.vectors, profiles.vectors)
    return frequency * squared / squared.max()


def _edges(
    directions: np.ndarray, targets: np.ndarray, n_near: int, others: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's nearest targets, then its ``others``, and the squared distances."""
    ends, cosines, columns = [], [], np.ascontiguousarray(targets.T)
    for start in range(0, len(directions), _ROWS):
        similar = directions[start : start + _ROWS] @ columns
        ends.append(np.hstack([_largest(similar, n_near), others[start : start + _ROWS]]))
        cosines.append(np.take_along_axis(similar, ends[-1], axis=1))
    return np.vstack(ends), (2 - 2 * np.vstack(cosines)).clip(0)


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """List the columns of each row's largest values, in falling order."""
    # The column goes in the lowest bits of each value, as NumPy selects values fastest.
    low = np.int32((1 << values.shape[1].bit_length()) - 1)
    keys = (values + np.float32(2)).view(np.int32)  # Cosines become positive, so order holds.
    keys &= ~low
    keys |= np.arange(values.shape[1], dtype=np.int32)
    keys.partition(-count)
    return np.sort(keys[:, -count:])[:, ::-1] & low
