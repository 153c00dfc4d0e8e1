"""One topic as several finer ones."""

import math
from dataclasses import replace

import numpy as np

from dgtext.geometry._projection import Projection
from dgtext.passages._settings import Running
from dgtext.topics._map import Split, TopicMap
from dgtext.topics._sheet import FoundTopic, examples_of
from dgtext.topics._topic_model import neighbour_graph
from dgtext.topics.finding._finding import find_topics
from dgtext.topics.finding._membership import assign, centres_of, without_gaps
from dgtext.topics.naming._namer import Grouped, name_groups

_LEAST_PART, _MOST_PARTS = 3, 6
_SAMPLE = 5000


def split_topic(topic_map: TopicMap, topic: int, running: Running) -> tuple[TopicMap, list[str]]:
    """Return a map in which new topics take the place of one, and their names.

    There are no names, and nothing changes, if the topic has too few distinct units.
    """
    sheet, n_found = topic_map.sheet, len(topic_map.found_topics)
    units = np.flatnonzero(sheet.topics == topic)
    rows = topic_map.vector_rows[units]
    distinct = topic_map.vectors[np.unique(rows[rows >= 0])]
    centres = _part_centres(distinct[:: 1 + len(distinct) // _SAMPLE], running)
    if len(centres) < 2:
        return topic_map, []
    vectors = topic_map.vectors_of(units)
    nearest = assign(vectors, centres)
    in_use, sizes = np.unique(nearest, return_counts=True)
    centres = centres[in_use[np.argsort(-sizes, kind="stable")]]
    parts, numbers = assign(vectors, centres), [*range(n_found, n_found + len(centres))]

    topics, typical = sheet.topics.copy(), sheet.typical.copy()
    topics[units] = n_found + parts
    typical[units] = np.einsum("ij,ij->i", vectors, centres[parts])
    sheet = sheet._replace(topics=topics, typical=typical)
    contents = topic_map.contents_of(units)
    grouped = Grouped(contents, parts, np.full(len(parts), -1), typical[units])
    names = name_groups(grouped, topic_map.left_out)
    examples = examples_of(sheet, topics, numbers[-1] + 1)[n_found:]
    found = [
        *topic_map.found_topics,
        *map(FoundTopic, names.phrases, [0.0] * len(numbers), examples),
    ]
    splits = [*topic_map.splits, Split(topic, numbers, centres)]
    return replace(topic_map, sheet=sheet, found_topics=found, splits=splits), names.topics


def _part_centres(vectors: np.ndarray, running: Running) -> np.ndarray:
    """Group a topic's distinct vectors, about their own centre. A larger topic gets more parts."""
    if len(vectors) < 2 * _LEAST_PART:
        return vectors[:0]
    count = int(np.clip(math.isqrt(len(vectors)) // 4, 2, _MOST_PARTS))
    graph = neighbour_graph(Projection.of(vectors)(vectors), running.n_jobs)
    labels = find_topics(graph, count, True, len(vectors), running.n_jobs).labels[
        graph.neighbours.owner
    ]
    return centres_of(vectors, without_gaps(labels))
