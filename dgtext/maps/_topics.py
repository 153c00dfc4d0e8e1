"""From peaks of density to topics. A topic is a direction, and holds the texts nearest to it.

ToMATo finds where topics are, but draws ragged borders, and splits a large one along its ridge.
So its clusters are settled by steps of k-means, and those of like direction are merged.
"""

import math
import warnings

import numpy as np
import scipy.sparse as sp
from sklearn.exceptions import ConvergenceWarning

from dgtext.geometry._axes import unit_rows
from dgtext.geometry.neighbours._exact import nearest_rows
from dgtext.manifold._clusterer import PersistenceClusterer
from dgtext.topology._density import log_density
from dgtext.topology._tomato import merge_tree

# Chosen on the training parts of 20 Newsgroups, Banking77 and R8.
_NEIGHBOUR = 0.3  # The weight of each neighbour beside a text's own vector.
_SMOOTHING_NEIGHBOURS = 10
_LENIENCY = 0.4  # Of the clusterer's threshold. A false peak is merged again below.
_ALIKE = 0.6  # The cosine, about the corpus's mean, above which two topics are one.
_SMALL, _FEW = 0.7, 16  # A small corpus starts from this part of its square root, up to so many.
_STEPS = 4
_LEAST_SHARE = 0.002
_MOST_PEAKS = 150  # A reader takes in no more topics.
_DETAIL_NEIGHBOURS, _MOST_DETAILS, _LEAST_DETAIL = 8, 500, 8
_LARGEST_DETAIL = 0.8  # Of its topic. A larger part says nothing new.
_BLOCK = 2**13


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


def find_topics(
    rows: np.ndarray, smooth: np.ndarray, n_topics: int | None, n_jobs: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the topics' centres, and the persistence of each one's peak.

    ``rows`` are the texts' vectors, and ``smooth`` the same vectors after :func:`smoothed`.
    """
    labels, persistence = _peaks(rows, n_topics, n_jobs)
    labels = _merged(smooth, _settled(smooth, labels), n_topics)
    if not n_topics:
        labels = _without_tiny_clusters(labels)
    peaks, labels = np.unique(labels, return_inverse=True)
    labels = _settled(smooth, labels, keep_all=True)
    return _centres(smooth, labels), persistence[peaks]


def find_details(found: np.ndarray, distances: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """Split the topics into finer ones, and return each row's. A row in none gets -1.

    ``found`` and ``distances`` give each row's neighbours. A finer topic is the part of a topic
    that lies on one small hill of the density. They are numbered by size.
    """
    hills = _small_hills(found, distances)
    pair_codes = topics * len(found) + hills
    _, first_rows, parts, sizes = np.unique(
        pair_codes, return_index=True, return_inverse=True, return_counts=True
    )
    topic_sizes = np.bincount(topics)[topics[first_rows]]
    is_detail = (sizes >= _LEAST_DETAIL) & (sizes < _LARGEST_DETAIL * topic_sizes)
    by_size = np.argsort(-sizes, kind="stable")
    details = by_size[is_detail[by_size]][:_MOST_DETAILS]
    numbers = np.full(len(sizes), -1)
    numbers[details] = np.arange(len(details))
    return numbers[parts]


def _peaks(
    rows: np.ndarray, n_topics: int | None, n_jobs: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Cluster the rows generously. Return their labels, and the persistence of each peak."""
    root = math.isqrt(len(rows))
    fewest = max(root // 3, min(int(_SMALL * root), _FEW), 1)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        clusterer = PersistenceClusterer(min(n_topics or fewest, len(rows)), n_jobs=n_jobs).fit(
            rows
        )
    births, deaths = clusterer.diagram_.T
    n_persistent = int((births - deaths >= _LENIENCY * clusterer.threshold_).sum())
    count = min(max(n_persistent, fewest), _MOST_PEAKS)
    count = min(max(count, n_topics or 1), len(births))
    # The highest peak never dies, so its persistence is measured down to the lowest density.
    return clusterer.cut(count), births - deaths.clip(clusterer.density_.min())


def _small_hills(found: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """Return each row's hill, in a density that is rough enough to have many."""
    density = log_density(found, distances, np.ones(len(found), int), found.shape[1])
    tree = merge_tree(found[:, :_DETAIL_NEIGHBOURS], density)
    most_persistent = np.argsort(-tree.persistence, kind="stable")[: 2 * _MOST_DETAILS]
    return tree.cut(most_persistent)[tree.hills]


def _settled(vectors: np.ndarray, labels: np.ndarray, keep_all: bool = False) -> np.ndarray:
    """Take a few steps of k-means, and return the new labels.

    A cluster that would become empty keeps its rows. With ``keep_all``, the steps also stop before
    any centre would be nearest to no row.
    """
    count = labels.max() + 1
    nearest_centres = assign(vectors, _centres(vectors, labels))
    for _ in range(_STEPS):
        would_empty = _is_empty(nearest_centres, count)
        moved = np.where(would_empty[labels], labels, nearest_centres)
        if _is_empty(moved, count).any():
            break
        nearest_centres = assign(vectors, _centres(vectors, moved))
        if keep_all and _is_empty(nearest_centres, count).any():
            break
        labels = moved
    return labels


def _merged(vectors: np.ndarray, labels: np.ndarray, n_topics: int | None) -> np.ndarray:
    """Merge the two most alike clusters, until ``n_topics`` are left or no two are alike.

    Two merged clusters take the lower of their numbers, which is that of the more persistent peak.
    """
    sums = _sums(vectors - vectors.mean(axis=0), labels).astype(float)
    remaining, merged_into = list(range(len(sums))), np.arange(len(sums))
    while len(remaining) > (n_topics or 1):
        first, second, cosine = _most_alike(sums[remaining])
        if not n_topics and cosine < _ALIKE:
            break
        kept, absorbed = remaining[first], remaining.pop(second)
        sums[kept] += sums[absorbed]
        merged_into[merged_into == absorbed] = kept
    return merged_into[labels]


def _most_alike(vectors: np.ndarray) -> tuple[int, int, float]:
    """Return the positions, in order, of the two vectors of highest cosine, and that cosine."""
    directions = unit_rows(vectors)
    cosines = np.einsum("ik,jk->ij", directions, directions)
    cosines[np.tril_indices(len(vectors))] = -np.inf
    first, second = divmod(int(cosines.argmax()), len(vectors))
    return first, second, cosines[first, second]


def _without_tiny_clusters(labels: np.ndarray) -> np.ndarray:
    """Give the rows of tiny clusters to the largest. The next step of k-means sorts them out."""
    sizes = np.bincount(labels)
    is_tiny = sizes < _LEAST_SHARE * len(labels)
    return np.where(is_tiny[labels], sizes.argmax(), labels)


def _is_empty(labels: np.ndarray, count: int) -> np.ndarray:
    return np.bincount(labels, minlength=count) == 0


def _centres(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return unit_rows(_sums(vectors, labels))


def _sums(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Add up the vectors of each cluster."""
    ones, rows = np.ones(len(labels), np.float32), np.arange(len(labels))
    return sp.csr_array((ones, (labels, rows))) @ vectors
