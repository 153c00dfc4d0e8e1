"""Which group each row belongs to, and how surely: by neighbours, by centres or by regions."""

import math
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp
from scipy.special import expit

from dgtext.geometry._point_sets import unit_rows
from dgtext.geometry.neighbours._exact import nearest_rows

_NEIGHBOUR = 0.3  # The weight of each neighbour beside a text's own vector, in smoothing.
_SMOOTHING_NEIGHBOURS = 10
_STEPS = 4
_SHARPNESS = 10  # A lead of 0.1 in cosine over the next centre gives odds of e to 1.
_BLOCK = 2**13
_VOTERS = 5
# A region keeps up to so many members, and so many outsiders with two more for each member.
_MOST_MEMBERS, _OUTSIDERS = 2000, 300
_SLACK = 0.85  # A new row may be this much less like the centre than the outer members are.


def group_sums(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Add up the vectors of each group."""
    ones, rows = np.ones(len(labels), np.float32), np.arange(len(labels))
    return sp.csr_array((ones, (labels, rows))) @ vectors


def centres_of(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return the direction of each group."""
    return unit_rows(group_sums(vectors, labels))


def without_gaps(labels: np.ndarray) -> np.ndarray:
    """Number the groups that are in use from 0, in their present order."""
    return np.unique(labels, return_inverse=True)[1]


def vote(neighbour_labels: np.ndarray) -> np.ndarray:
    """Return the label that has most support in each row."""
    winners = support_of(neighbour_labels).argmax(axis=1)
    return neighbour_labels[np.arange(len(winners)), winners]


def support_of(neighbour_labels: np.ndarray) -> np.ndarray:
    """Add up, for each entry, the votes in its row for its label. Earlier neighbours weigh more."""
    weights, support = _rank_weights(neighbour_labels.shape[1]), np.empty(neighbour_labels.shape)
    for start in range(0, len(support), _BLOCK):
        block = neighbour_labels[start : start + _BLOCK]
        agree = block[:, :, None] == block[:, None, :]
        support[start : start + _BLOCK] = np.einsum("ijk,k->ij", agree, weights)
    return support


def with_neighbours_votes(labels: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Let each row and its ``found`` neighbours vote on its label, twice over."""
    for _ in range(2):
        labels = vote(np.column_stack([labels, labels[found]]))
    return labels


def confidence_of(
    rows: np.ndarray, labels: np.ndarray, neighbour_labels: np.ndarray, centres: np.ndarray
) -> np.ndarray:
    """Say, from 0 to 1, how surely each row belongs to its group. It is no probability.

    It is the geometric mean of three things: the share of the row's neighbours that are in the
    group, its cosine with the group's centre, and how far that cosine leads any other centre's.
    """
    weights = _rank_weights(neighbour_labels.shape[1])
    agreement = np.einsum("ij,j->i", neighbour_labels == labels[:, None], weights)
    agreement = agreement / weights.sum() if len(weights) else np.ones(len(rows))
    cosines, leads = cosines_and_leads(rows, labels, centres)
    return np.cbrt(agreement * cosines.clip(0, 1) * expit(_SHARPNESS * leads)).clip(max=1)


def cosines_and_leads(
    rows: np.ndarray, labels: np.ndarray, centres: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's cosine with its group's centre, and that cosine's lead over the rest."""
    cosines = np.einsum("ij,ij->i", rows, centres[labels]).astype(float)
    if len(centres) == 1:
        return cosines, np.ones(len(rows))
    closest, _ = nearest_rows(rows, centres, 2)
    rivals = np.where(closest[:, 0] == labels, closest[:, 1], closest[:, 0])
    return cosines, cosines - np.einsum("ij,ij->i", rows, centres[rivals])


def smoothed(vectors: np.ndarray, found: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Add a little of its neighbours to each vector, and scale the result to length 1.

    ``found`` lists each vector's nearest ``rows``. Few rows give few neighbours, or none.
    """
    n_neighbours = min(_SMOOTHING_NEIGHBOURS, math.isqrt(len(rows)) // 2)
    result = vectors.astype(np.float32)
    for start in range(0, len(vectors), _BLOCK):
        block = slice(start, start + _BLOCK)
        neighbour_sums = rows[found[block, :n_neighbours]].sum(axis=1)
        result[block] += np.float32(_NEIGHBOUR) * neighbour_sums
    return unit_rows(result)


def assign(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return the number of each vector's nearest centre."""
    found, _ = nearest_rows(vectors, centres, 1)
    return found[:, 0].astype(np.int64)


def settled(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Take a few steps of k-means, and return the new labels. They stop before a group empties."""
    for _ in range(_STEPS):
        moved = assign(vectors, centres_of(vectors, labels))
        if len(np.unique(moved)) <= labels.max():
            break
        labels = moved
    return labels


def _rank_weights(count: int) -> np.ndarray:
    return np.arange(1, count + 1) ** -0.5


class Region(NamedTuple):
    """Some members, and the rows that lie round them. A new row's nearest ones vote on it."""

    rows: np.ndarray
    is_member: np.ndarray
    centre: np.ndarray
    least_cosine: float

    @classmethod
    def of(cls, members: np.ndarray, others: np.ndarray) -> Self:
        """Mark out the rows ``members`` from the ``others``. All have length 1."""
        centre = unit_rows(members.sum(axis=0, keepdims=True))[0]
        members = members[:: 1 + len(members) // _MOST_MEMBERS]
        nearest = np.argsort(-(others @ centre), kind="stable")[: _OUTSIDERS + 2 * len(members)]
        rows = np.vstack([members, others[nearest]])
        least_cosine = _SLACK * float(np.quantile(members @ centre, 0.05))
        return cls(rows, np.arange(len(rows)) < len(members), centre, least_cosine)

    def cosines(self, queries: np.ndarray) -> np.ndarray:
        """Return the cosine with the centre for each row that the region holds, and else 0."""
        cosines = np.einsum("ij,j->i", queries, self.centre)
        near = np.flatnonzero(cosines >= max(self.least_cosine, 1e-6))
        held = np.zeros(len(queries), np.float32)
        if len(near):
            found, _ = nearest_rows(queries[near], self.rows, min(_VOTERS, len(self.rows)))
            held[near] = cosines[near] * vote(self.is_member[found])
        return held


def holding_regions(regions: list[Region], queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the number of the nearest region that holds each row, or -1; and the cosine."""
    cosines = np.array([np.zeros(len(queries)), *(region.cosines(queries) for region in regions)])
    return cosines.argmax(axis=0) - 1, cosines.max(axis=0)
