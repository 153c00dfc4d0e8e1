"""From peaks of density to topics. A topic is a direction, and holds the texts nearest to it.

ToMATo finds where topics are, but draws ragged borders, and splits a large one along its ridge.
So its clusters are settled by steps of k-means, and those of like direction are merged.
"""

import math
import warnings

import numpy as np
import scipy.sparse as sp
from sklearn.exceptions import ConvergenceWarning

from dgtext.geometry._axes import unit
from dgtext.geometry._nearest import nearest
from dgtext.maps._clusterer import PersistenceClusterer
from dgtext.topology._density import log_density
from dgtext.topology._tomato import merge_tree

# Chosen on the training parts of 20 Newsgroups, Banking77 and R8.
_NEIGHBOUR = 0.3  # The weight of each neighbour beside a text's own vector.
_LENIENCY = 0.4  # Of the clusterer's threshold. A false peak is merged again below.
_ALIKE = 0.6  # The cosine, about the corpus's mean, above which two topics are one.
_SMALL, _FEW = 0.7, 16  # A small corpus starts from this part of its square root, up to so many.
_STEPS = 4
_LEAST_SHARE = 0.002
_MOST_PEAKS = 150  # A reader takes in no more topics.
_DETAIL_NEIGHBOURS, _MOST_DETAILS, _LEAST_DETAIL = 8, 500, 8
_BLOCK = 2**13


def smoothed(own: np.ndarray, found: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Add its neighbours to each vector. Few rows get few neighbours, or none."""
    result = own.astype(np.float32)
    for i in range(0, len(own), _BLOCK):
        near = found[i : i + _BLOCK, : min(10, math.isqrt(len(rows)) // 2)]
        result[i : i + _BLOCK] += np.float32(_NEIGHBOUR) * rows[near].sum(axis=1)
    return unit(result)


def assign(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return the number of each vector's nearest centre."""
    return nearest(vectors, centres, 1)[0][:, 0].astype(np.int64)


def find_topics(
    rows: np.ndarray, smooth: np.ndarray, n_topics: int | None, n_jobs: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the topics' centres, and the persistence of each one's peak."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        root = math.isqrt(len(rows))
        least = max(root // 3, min(int(_SMALL * root), _FEW), 1)
        wanted = min(n_topics or least, len(rows))
        clusterer = PersistenceClusterer(wanted, n_jobs=n_jobs).fit(rows)
    births, deaths = clusterer.diagram_.T
    count = int((births - deaths >= _LENIENCY * clusterer.threshold_).sum())
    count = max(min(max(count, least), _MOST_PEAKS), n_topics or 1)
    labels = _settled(smooth, clusterer.cut(min(count, len(births))))
    labels = _merged(smooth, labels, n_topics)
    if not n_topics:
        sizes = np.bincount(labels)
        labels = np.where(sizes[labels] >= _LEAST_SHARE * len(labels), labels, sizes.argmax())
    peaks, labels = np.unique(labels, return_inverse=True)
    persistence = births - deaths.clip(clusterer.density_.min())
    return unit(_sums(smooth, _settled(smooth, labels, keep=True))), persistence[peaks]


def find_details(found: np.ndarray, distances: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """Split the topics at the peaks of a finer density. Give -1 to a row in no such part."""
    density = log_density(found, distances, np.ones(len(found), int), found.shape[1])
    tree = merge_tree(found[:, :_DETAIL_NEIGHBOURS], density)
    hills = tree.cut(np.argsort(-tree.persistence, kind="stable")[: 2 * _MOST_DETAILS])[tree.hills]
    codes = topics * len(found) + hills
    _, first, parts, sizes = np.unique(codes, True, True, True)
    kept = (sizes >= _LEAST_DETAIL) & (sizes < 0.8 * np.bincount(topics)[topics[first]])
    kept = np.argsort(-sizes * kept, kind="stable")[: min(kept.sum(), _MOST_DETAILS)]
    numbers = np.full(len(sizes), -1)
    numbers[kept] = np.arange(len(kept))
    return numbers[parts]


def _sums(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return sp.csr_array((np.ones(len(labels), np.float32), (labels, range(len(labels))))) @ vectors


def _settled(vectors: np.ndarray, labels: np.ndarray, keep: bool = False) -> np.ndarray:
    """Take steps of k-means. A cluster that would empty keeps its rows; with ``keep``, all stop."""
    count, moved = labels.max() + 1, assign(vectors, unit(_sums(vectors, labels)))
    for _ in range(_STEPS):
        lost = np.bincount(moved, minlength=count) == 0
        new = np.where(lost[labels], labels, moved)
        if not np.bincount(new, minlength=count).all():
            break
        moved = assign(vectors, unit(_sums(vectors, new)))
        if keep and not np.bincount(moved, minlength=count).all():
            break
        labels = new
    return labels


def _merged(vectors: np.ndarray, labels: np.ndarray, n_topics: int | None) -> np.ndarray:
    """Merge the most alike clusters in turn. The one with the lower number lends it to both."""
    sums = _sums(vectors - vectors.mean(axis=0), labels).astype(float)
    alive, numbers = list(range(len(sums))), np.arange(len(sums))
    while len(alive) > (n_topics or 1):
        cosines = np.einsum("ik,jk->ij", *[unit(sums[alive])] * 2)
        cosines[np.tril_indices(len(alive))] = -2
        a, b = np.unravel_index(cosines.argmax(), cosines.shape)
        if not n_topics and cosines[a, b] < _ALIKE:
            break
        sums[alive[a]] += sums[alive[b]]
        numbers[numbers == alive.pop(b)] = alive[a]
    return numbers[labels]
