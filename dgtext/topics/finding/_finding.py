"""Topics as the peaks of density in five dimensions.

In the vectors' own space, density is nearly flat. A realization of their neighbour graph draws each
group together, so its peaks are sharp. It also splits large groups, whose parts are merged again.
"""

import math
import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import silhouette_score

from dgtext.geometry._point_sets import unit_rows
from dgtext.geometry.layout._forces import Effort, lay_out
from dgtext.geometry.layout._layout import principal_components
from dgtext.geometry.neighbours._search import EXACT_ROWS, NeighbourGraph
from dgtext.manifold._clusterer import PersistenceClusterer
from dgtext.topics.finding._membership import (
    assign,
    centres_of,
    group_sums,
    settled,
    smoothed,
    with_neighbours_votes,
    without_gaps,
)
from dgtext.topology._tomato import log_density

# Chosen on the training parts of 20 Newsgroups, Banking77, R8 and TREC, and on SIB-200.
_DIMENSIONS, _EFFORT = 5, Effort(n_steps=60, n_partners=32)
_LENIENCY = 0.5  # Of the clusterer's threshold. A false peak is merged again.
# The cosine above which two peaks are one topic. Short texts' subjects lie closer together.
_ALIKE_IF_SHORT, _ALIKE_IF_LONG = 0.73, 0.6
_FEW, _ALIKE_IF_FEW = 500, 0.5  # The centres of small peaks are noisy, and so less alike.
_COARSE = 4  # Groups of more peaks than this have ragged borders, which k-means mends.
_LEAST_TEXTS = 3
_AS_GOOD = 0.08  # Of two silhouettes this close, that of more topics wins.
_TINY = 25  # Fewer rows have no peaks, as each is a neighbour of so many of the others.
# Given the groups' sums and sizes, it returns the cost of merging one group with each.
_Costs = Callable[[np.ndarray, np.ndarray, int], np.ndarray]


class Topics(NamedTuple):
    """Each distinct row's topic, and the persistence of each topic's highest peak."""

    labels: np.ndarray
    persistence: np.ndarray

    def relabelled(self, labels: np.ndarray) -> "Topics":
        """Give the rows other labels of the same topics, and drop the topics that become empty."""
        return Topics(without_gaps(labels), self.persistence[np.unique(labels)])


def find_topics(
    graph: NeighbourGraph, n_topics: int | None, are_short: bool, n_texts: int, n_jobs: int | None
) -> Topics:
    """Group the rows of a neighbour graph into ``n_topics``, or as many as they have.

    The rows stand for ``n_texts`` texts, copies included.
    """
    rows = graph.neighbours.rows
    if len(rows) < _TINY:
        return _tiny_corpus_topics(graph, n_topics, n_texts)
    topics = density_peaks(graph, n_topics, n_jobs)
    if n_topics:
        return _to_count(topics, graph, n_topics)
    alike = _ALIKE_IF_SHORT if are_short else _ALIKE_IF_LONG
    alike = _ALIKE_IF_FEW if len(rows) < _FEW else alike
    topics = topics.relabelled(_merged_while_alike(rows, topics.labels, alike))
    return after_votes(topics, graph, 1)


def after_votes(topics: Topics, graph: NeighbourGraph, least_count: int) -> Topics:
    """Let neighbours mend the topics' borders, unless that leaves fewer than ``least_count``."""
    # In a tiny corpus, every row is a neighbour of every other.
    n_voters = min(graph.found.shape[1], int(np.median(np.bincount(topics.labels))) // 2)
    voted = topics.relabelled(with_neighbours_votes(topics.labels, graph.found[:, :n_voters]))
    return voted if len(voted.persistence) >= least_count else topics


def without_tiny_topics(topics: Topics, graph: NeighbourGraph, copies: np.ndarray) -> Topics:
    """Give the rows of each tiny topic to the nearest larger one.

    A topic needs 3 texts, or 16 in a corpus of 10,000.
    """
    rows, labels = graph.neighbours.rows, topics.labels.copy()
    sizes = np.bincount(labels, copies)
    least = max(_LEAST_TEXTS, math.isqrt(min(len(rows), EXACT_ROWS)) // 6)
    large = np.flatnonzero(sizes >= least) if sizes.max() >= least else np.array([sizes.argmax()])
    strays = ~np.isin(labels, large)
    labels[strays] = large[assign(rows[strays], centres_of(rows, labels)[large])]
    return topics.relabelled(labels)


def density_peaks(graph: NeighbourGraph, n_topics: int | None, n_jobs: int | None) -> Topics:
    """Cluster the rows generously, the most persistent peak first. No user's seed takes part."""
    start = principal_components(graph.neighbours.rows, _DIMENSIONS)
    points = lay_out(graph.found, start, graph.neighbours.order(), 0, n_jobs, False, _EFFORT)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        least = min(n_topics or 1, len(points))
        clusterer = PersistenceClusterer(least, n_jobs=n_jobs).fit(points)
    births, deaths = clusterer.diagram_.T
    n_persistent = int((births - deaths >= _LENIENCY * clusterer.threshold_).sum())
    labels = clusterer.cut(min(max(n_persistent, 2 * (n_topics or 0), 1), len(births)))
    # The top of a separate part never dies, so it is measured down to the lowest density.
    return Topics(labels, births - deaths.clip(clusterer.density_.min()))


def _tiny_corpus_topics(graph: NeighbourGraph, n_topics: int | None, n_texts: int) -> Topics:
    """Merge single rows by Ward's rule, to ``n_topics`` or to the count of the best silhouette."""
    rows, ones = graph.neighbours.rows, np.ones(len(graph.copies))
    most = min(math.isqrt(len(rows)) + 1, len(rows) - 1, n_texts // _LEAST_TEXTS)
    counts = [n_topics] if n_topics else range(2, most + 1) or [1]
    options = [without_gaps(_merged_to_count(rows, ones, count)) for count in counts]
    labels = options[0]
    if len(options) > 1:
        scores = np.array([silhouette_score(rows, option, metric="cosine") for option in options])
        labels = options[np.flatnonzero(scores >= scores.max() - _AS_GOOD)[-1]]
    density = log_density(graph.found, graph.distances, graph.copies, graph.found.shape[1])
    heights = [density[labels == topic].max() - density.min() for topic in range(labels.max() + 1)]
    return Topics(labels, np.array(heights))


def _to_count(peaks: Topics, graph: NeighbourGraph, n_topics: int) -> Topics:
    rows = graph.neighbours.rows
    peaks = after_votes(peaks, graph, n_topics)
    sums, sizes = group_sums(rows, peaks.labels), np.bincount(peaks.labels)
    topics = peaks.relabelled(_merged_to_count(sums, sizes, n_topics)[peaks.labels])
    if len(sizes) < _COARSE * n_topics:
        return topics
    return topics.relabelled(settled(smoothed(rows, graph.found, rows), topics.labels))


def _merged_while_alike(rows: np.ndarray, labels: np.ndarray, least_cosine: float) -> np.ndarray:
    """Merge the groups whose centres, about the mean of all rows, have at least this cosine."""
    sums = group_sums(rows - rows.mean(axis=0), labels).astype(float)
    return _merged(sums, np.bincount(labels), _minus_cosines, 1, -least_cosine)[labels]


def _merged_to_count(sums: np.ndarray, sizes: np.ndarray, count: int) -> np.ndarray:
    """Return each group's number after Ward's merging, which keeps the merged groups tight."""
    return _merged(sums.astype(float), sizes, _ward_costs, count, np.inf)


def _merged(
    sums: np.ndarray, sizes: np.ndarray, costs_of: _Costs, count: int, dearest: float
) -> np.ndarray:
    """Merge the cheapest pair, until ``count`` groups are left or each pair costs too much."""
    sizes, merged_into = sizes.astype(float), np.arange(len(sums))
    costs = np.array([costs_of(sums, sizes, group) for group in range(len(sums))])
    np.fill_diagonal(costs, np.inf)
    for _ in range(len(sums) - count):
        kept, absorbed = sorted(divmod(int(costs.argmin()), len(sums)))
        if costs[kept, absorbed] > dearest:
            break
        sums[kept] += sums[absorbed]
        sizes[kept] += sizes[absorbed]
        merged_into[merged_into == absorbed] = kept
        is_open = merged_into == np.arange(len(sums))
        is_open[kept] = False
        costs[kept] = costs[:, kept] = np.where(is_open, costs_of(sums, sizes, kept), np.inf)
        costs[absorbed] = costs[:, absorbed] = np.inf
    return merged_into


def _minus_cosines(sums: np.ndarray, sizes: np.ndarray, group: int) -> np.ndarray:
    directions = unit_rows(sums)
    return -np.einsum("ij,j->i", directions, directions[group])


def _ward_costs(sums: np.ndarray, sizes: np.ndarray, group: int) -> np.ndarray:
    """Return how much each merge would add to the squared distances from the groups' means."""
    gaps = sums / sizes[:, None] - sums[group] / sizes[group]
    return np.einsum("ij,ij->i", gaps, gaps) * sizes * sizes[group] / (sizes + sizes[group])
