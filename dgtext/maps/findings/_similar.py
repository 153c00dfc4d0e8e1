"""Each text's most similar texts."""

import numpy as np

from dgtext.geometry.neighbours._graph import NeighbourGraph

_SIMILAR = 8


def similar_texts(graph: NeighbourGraph, known: np.ndarray, n_texts: int) -> np.ndarray:
    """Return the positions of each text's most similar texts, filled up with -1.

    ``known`` holds the positions of the texts whose vectors the ``graph`` was made of.
    """
    owner, first = graph.neighbours.owner, graph.neighbours.first
    similar = np.full((n_texts, _SIMILAR), -1, np.int32)
    neighbour_texts = known[first[graph.found[:, :_SIMILAR]]]
    similar[known, : neighbour_texts.shape[1]] = neighbour_texts[owner]

    # The graph holds a vector once, so a text's copies are put in front here.
    copies, next_copies = (known[rows] for rows in _rings_of_copies(owner))
    similar[copies] = np.column_stack([next_copies, similar[copies, :-1]])
    return similar


def _rings_of_copies(owner: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows that share their vector, and for each the next row that has that vector."""
    order, sizes = np.argsort(owner, kind="stable"), np.bincount(owner)
    following = np.arange(1, len(order) + 1)
    following[sizes.cumsum() - 1] -= sizes  # The last copy leads back to the first.
    is_shared = sizes[owner[order]] > 1
    return order[is_shared], order[following[is_shared]]
