"""A map with a later batch added. Nothing that was on the map moves."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from dgtext.passages._settings import Running
from dgtext.passages.preparing._preparer import PreparedUnits
from dgtext.topics._discs import free_discs
from dgtext.topics._map import AddedTopics, Placed, TopicMap, move_to_discs
from dgtext.topics._sheet import FoundTopic, Sheet, batch_sheet, examples_of
from dgtext.topics._topic_model import Reading
from dgtext.topics.growing._emerging import Batch, Emerging, Means, find_emerging


def emerging_in(
    topic_map: TopicMap,
    units: PreparedUnits,
    placed: Placed,
    means: Means,
    of_batch: Means,
    running: Running,
) -> Emerging:
    """Find the new groups among some placed units. A unit that the map has is not new."""
    added_topics = [topic for addition in topic_map.additions for topic in addition.topics]
    is_open = topic_map.positions_of(units.shown) < 0
    is_open &= ~np.isin(placed.reading.topics, [*topic_map.outside_topics, *added_topics])
    is_open &= np.array([not aside for aside in units.asides], bool)
    earlier = np.flatnonzero(~_say_nothing(topic_map, topic_map.sheet.topics))
    batch_means = partial(of_batch, np.arange(len(is_open)))
    batch = Batch(units.contents, placed.vectors, units.rows, batch_means)
    return find_emerging(topic_map, means, earlier, batch, is_open, running)


def emerging_among(
    topic_map: TopicMap, means: Means, is_late: np.ndarray, is_early: np.ndarray, running: Running
) -> pd.DataFrame:
    """Return the groups of a map's late texts that its early ones lack."""
    sheet, is_heard = topic_map.sheet, ~_say_nothing(topic_map, topic_map.sheet.topics)
    late = np.flatnonzero(is_late[sheet.rows] & is_heard)
    contents, vectors = topic_map.contents_of(late), topic_map.vectors_of(late)
    batch = Batch(contents, vectors, sheet.rows[late], partial(means, late))
    earlier = np.flatnonzero(is_early[sheet.rows] & is_heard)
    found = find_emerging(topic_map, means, earlier, batch, np.ones(len(late), bool), running)
    return found.table([sheet.texts[i] for i in late], sheet.rows[late])


def updated(
    topic_map: TopicMap,
    texts: list[str],
    units: PreparedUnits,
    placed: Placed,
    emerging: Emerging,
    running: Running,
) -> TopicMap:
    """Return a map with some placed texts, and with a topic for each of their new groups."""
    n_found, n_new = len(topic_map.found_topics), len(emerging.names)
    numbers = [*range(n_found, n_found + n_new)]
    sizes = np.bincount(emerging.groups + 1, minlength=n_new + 1)[1:].tolist()
    new_discs = free_discs(topic_map.topic_model.points, topic_map.discs.values(), sizes)
    discs = topic_map.discs | dict(zip(numbers, new_discs, strict=True))
    reading = Reading(*map(np.copy, placed.reading))
    new_topics = np.array([*numbers, -1])[emerging.groups]
    move_to_discs(reading, new_topics, emerging.cosines, discs, units.contents)

    sheet, distinct, vector_rows = batch_sheet(texts, units, reading, placed.vectors, running)
    examples = examples_of(sheet, emerging.groups, n_new)
    new_found = map(FoundTopic, emerging.phrases, [0.0] * n_new, examples)
    n_vectors = len(topic_map.topic_model.neighbours) + sum(map(len, topic_map.added_vectors))
    additions = [AddedTopics(emerging.space, emerging.regions, numbers)] if n_new else []
    return replace(
        topic_map,
        sheet=_joined(topic_map.sheet, sheet),
        vector_rows=np.r_[topic_map.vector_rows, _shifted(vector_rows, n_vectors)],
        found_topics=[*topic_map.found_topics, *new_found],
        discs=discs,
        added_vectors=[*topic_map.added_vectors, distinct],
        additions=[*topic_map.additions, *additions],
    )


def _say_nothing(topic_map: TopicMap, topics: np.ndarray) -> np.ndarray:
    """Tell which units are in a group that is set aside, or are copies of an auto-reply."""
    return np.isin(topics, topic_map.outside_topics)


def _joined(first: Sheet, second: Sheet) -> Sheet:
    second = second._replace(
        near=_shifted(second.near, len(first.rows)),
        duplicates=_shifted(second.duplicates, first.duplicates.max() + 1),
        rows=second.rows + first.rows[-1] + 1,
    )
    arrays = map(np.concatenate, zip(first[1:-1], second[1:-1], strict=True))
    joined = Sheet([*first.texts, *second.texts], *arrays)
    if first.questions is None and second.questions is None:
        return joined
    return joined._replace(questions=np.r_[_questions(first), _questions(second)])


def _questions(sheet: Sheet) -> np.ndarray:
    return np.full(len(sheet.rows), "", object) if sheet.questions is None else sheet.questions


def _shifted(numbers: np.ndarray, step: int) -> np.ndarray:
    """Add a step to each number but -1."""
    return np.where(numbers < 0, numbers, numbers + int(step))
