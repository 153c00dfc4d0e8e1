"""From the topics of a sample to the topics and themes of all rows, in their final order."""

from typing import NamedTuple, Self

import numpy as np

from dgtext.geometry.neighbours._graph import NeighbourGraph
from dgtext.geometry.neighbours._search import EXACT_ROWS
from dgtext.maps.topics._finding import Topics, after_votes, find_themes, without_tiny_topics
from dgtext.maps.topics._membership import assign, centres_of, smoothed


class Grouping(NamedTuple):
    """Each distinct row's topic, and each topic's persistence and theme.

    Topics are numbered by size. With ``has_unrelated``, the last topic instead holds the rows whose
    peaks were about nothing, and it has the last theme to itself.
    """

    topics: np.ndarray
    persistence: np.ndarray
    themes: np.ndarray
    has_unrelated: bool

    @classmethod
    def of(
        cls, topics: Topics, is_coherent: np.ndarray, graph: NeighbourGraph, n_themes: int | None
    ) -> Self:
        """Number the topics of the graph's rows, and group the coherent ones into themes."""
        sizes = np.bincount(topics.labels, graph.copies)
        by_size = np.argsort(-sizes, kind="stable")
        kept = by_size[is_coherent[by_size]]
        numbers = np.full(len(sizes), len(kept))
        numbers[kept] = np.arange(len(kept))
        labels, persistence = numbers[topics.labels], topics.persistence[kept]

        themes = np.zeros(0, int)
        if len(kept):
            themes = find_themes(graph.neighbours.rows, labels, sizes[kept], n_themes)
        if is_coherent.all():
            return cls(labels, persistence, themes, False)
        return cls(labels, np.r_[persistence, 0], np.r_[themes, themes.max(initial=-1) + 1], True)


def topic_sample(n_rows: int) -> np.ndarray:
    """Choose the rows in which topics are sought. More rows then make fuller topics, not more."""
    return np.sort(np.random.default_rng(0).permutation(n_rows)[:EXACT_ROWS])


def topics_of_all(
    sampled: Topics,
    sample: np.ndarray,
    graph: NeighbourGraph,
    copies: np.ndarray,
    n_topics: int | None,
) -> Topics:
    """Give a topic to each row of the graph, given the topics of the rows ``sample``."""
    rows, topics = graph.neighbours.rows, sampled
    if len(sample) < len(rows):
        centres = centres_of(rows[sample], sampled.labels)
        labels = assign(smoothed(rows, graph.found, rows), centres)
        labels[sample] = sampled.labels
        topics = after_votes(Topics(labels, sampled.persistence), graph, n_topics or 1)
    return topics if n_topics else without_tiny_topics(topics, graph, copies)
