"""The groups in a later batch that a map has no topic for, and the map with that batch added.

Nothing that was on the map moves.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from dgtext.passages._settings import MapSettings, Running
from dgtext.passages.preparing._preparer import PreparedUnits
from dgtext.passages.vectors._joined import JoinedEncoder
from dgtext.passages.vectors._space import JOINED, OWN, USERS, Space
from dgtext.topics._discs import free_discs
from dgtext.topics._map import AddedTopics, Placed, TopicMap, move_to_discs
from dgtext.topics._sheet import FoundTopic, Sheet, batch_sheet, examples_of
from dgtext.topics._topic_model import Reading
from dgtext.topics.finding._membership import Region, holding_regions
from dgtext.topics.growing._crowds import GroupedUnits, are_new_subjects, new_crowds
from dgtext.topics.naming._namer import Grouped, name_groups

_MOST_NEW = 10_000  # Crowds are sought in a sample of a larger batch.
_OLD_FOR_EACH_NEW, _LEAST_OLD = 5, 3000
_MOST_COPIES = 12  # Of one unit that take part.
_TYPICAL = 3
Means = Callable[[np.ndarray], np.ndarray]  # It gives ``Batch.means`` for units at some positions.


class Emerging(NamedTuple):
    """The new groups of a batch. ``groups`` and ``cosines`` have an entry for each unit."""

    groups: np.ndarray  # -1 for none.
    cosines: np.ndarray  # With its group's centre.
    names: list[str]
    phrases: list[list[str]]
    space: Space | None  # That of the regions, if it is not the map's.
    regions: list[Region]

    def table(self, shown: list[str], rows: np.ndarray) -> pd.DataFrame:
        """Return a row for each group, given each unit as typed and the position of its text."""
        order = np.argsort(-self.cosines, kind="stable")
        units = [order[self.groups[order] == group] for group in range(len(self.names))]
        members = [np.unique(rows[positions]).tolist() for positions in units]
        columns = {
            "name": pd.Series(self.names, dtype=object),
            "size": np.array([*map(len, members)], int),
            "members": pd.Series(members, dtype=object),
            "typical": pd.Series(
                [[*dict.fromkeys(shown[i] for i in positions)][:_TYPICAL] for positions in units],
                dtype=object,
            ),
        }
        return pd.DataFrame(columns).rename_axis("group")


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
    return _find_emerging(topic_map, means, earlier, batch, is_open, running)


def emerging_among(
    topic_map: TopicMap, means: Means, is_late: np.ndarray, is_early: np.ndarray, running: Running
) -> pd.DataFrame:
    """Return the groups of a map's late texts that its early ones lack."""
    sheet, is_heard = topic_map.sheet, ~_say_nothing(topic_map, topic_map.sheet.topics)
    late = np.flatnonzero(is_late[sheet.rows] & is_heard)
    contents, vectors = topic_map.contents_of(late), topic_map.vectors_of(late)
    batch = Batch(contents, vectors, sheet.rows[late], partial(means, late))
    earlier = np.flatnonzero(is_early[sheet.rows] & is_heard)
    found = _find_emerging(topic_map, means, earlier, batch, np.ones(len(late), bool), running)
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


class Batch(NamedTuple):
    """Some units without their boilerplate, and their vectors in the map's space."""

    contents: list[str]
    vectors: np.ndarray
    rows: np.ndarray  # The position of each one's text.
    means: Callable[[], np.ndarray]  # The mean of the pretrained model's vectors within each.


def _find_emerging(
    topic_map: TopicMap,
    means: Means,
    earlier: np.ndarray,
    batch: Batch,
    is_open: np.ndarray,
    running: Running,
) -> Emerging:
    """Compare a batch with the units at the positions ``earlier`` on the map's sheet.

    ``is_open`` tells which of the batch's units may join a new group.
    """
    candidates = np.flatnonzero(is_open)
    new = candidates[_sample([batch.contents[i] for i in candidates], min(_MOST_NEW, len(earlier)))]
    n_old = max(_OLD_FOR_EACH_NEW * len(new), _LEAST_OLD)
    old = np.random.default_rng(0).permutation(earlier)[: 2 * n_old]
    old = old[_sample([topic_map.sheet.texts[i] for i in old], n_old)]
    space, old_vectors, vectors = _common_space(topic_map, means, old, batch, new, running)
    has_vector, new = old_vectors.any(axis=1), new[vectors[new].any(axis=1)]
    old_vectors = old_vectors[has_vector]

    texts = np.r_[-1 - topic_map.sheet.rows[old[has_vector]], batch.rows[new]]
    crowds = new_crowds(old_vectors, vectors[new], running.n_jobs, texts)
    # If the user gives the vectors, the texts' words may say nothing of their subjects.
    if crowds.max(initial=-1) >= 0 and topic_map.space.encoder is not None:
        crowds = _on_new_subjects(crowds, topic_map, old, batch, new)
    regions = [
        Region.of(
            vectors[new[crowds == crowd]], np.vstack([old_vectors, vectors[new[crowds != crowd]]])
        )
        for crowd in range(crowds.max(initial=-1) + 1)
    ]
    groups, cosines = holding_regions(regions, vectors)
    groups[new] = crowds
    groups[~is_open] = -1
    for group, region in enumerate(regions):
        cosines[groups == group] = vectors[groups == group] @ region.centre
    names, phrases = _names(topic_map, old, batch, groups, cosines) if regions else ([], [])
    return Emerging(groups, cosines, names, phrases, space, regions)


def _on_new_subjects(
    crowds: np.ndarray, topic_map: TopicMap, old: np.ndarray, batch: Batch, new: np.ndarray
) -> np.ndarray:
    """Drop the crowds whose subjects the ``old`` units cover, and number the rest again."""
    before = GroupedUnits(topic_map.contents_of(old), topic_map.sheet.topics[old])
    now = GroupedUnits([batch.contents[i] for i in new], crowds)
    is_new = are_new_subjects(before, now, batch.rows[new], topic_map.left_out.stop_words)
    return np.r_[np.where(is_new, is_new.cumsum() - 1, -1), -1][crowds]


def _sample(texts: list[str], most: int) -> np.ndarray:
    """Choose up to ``most`` texts at random, with only a few copies of any one."""
    seen, kept = Counter[str](), []
    for i in np.random.default_rng(0).permutation(len(texts)).tolist():
        seen[texts[i]] += 1
        if seen[texts[i]] <= _MOST_COPIES:
            kept.append(i)
    return np.sort(np.array(kept[:most], int))


def _common_space(
    topic_map: TopicMap,
    means: Means,
    old: np.ndarray,
    batch: Batch,
    new: np.ndarray,
    running: Running,
) -> tuple[Space | None, np.ndarray, np.ndarray]:
    """Return a space that favours neither side, and in it the ``old`` units and the whole batch.

    What the map has learned from its own words is learned again, as it lacks the new ones. A
    user's encoder is used as it is.
    """
    space, left_out = topic_map.space, topic_map.left_out
    if not len(new) or space.kind == USERS:
        return None, topic_map.vectors_of(old), batch.vectors
    texts = [*topic_map.contents_of(old), *(batch.contents[i] for i in new)]
    if space.kind == OWN:
        settings = MapSettings(None, None, None, None, (), left_out, "text", True)
        space, rows = Space.fitted(texts, None, settings, running)
        return space, rows[: len(old)], space.rows(batch.contents, None, running)
    encoder, of_batch = JoinedEncoder(space.encoder.model_name), batch.means()
    rows = encoder.fit_encode(
        texts,
        left_out if space.encoder.weights else None,
        running.n_jobs,
        running.verbose,
        topic_map.preparer.languages,
        np.vstack([means(old), of_batch[new]]),
    )
    vectors = encoder.encode_with(batch.contents, of_batch)
    return Space(encoder, None, rows.shape[1], JOINED), rows[: len(old)], vectors


def _names(
    topic_map: TopicMap, old: np.ndarray, batch: Batch, groups: np.ndarray, cosines: np.ndarray
) -> tuple[list[str], list[list[str]]]:
    """Name the groups by what sets them apart from the old topics, and list their key phrases."""
    members, n_groups = np.flatnonzero(groups >= 0), groups.max() + 1
    old_topics = np.unique(topic_map.sheet.topics[old], return_inverse=True)[1]
    texts = [batch.contents[i] for i in members]
    texts += topic_map.contents_of(old)
    topics = np.r_[groups[members], n_groups + old_topics]
    typical = np.r_[cosines[members], topic_map.sheet.typical[old]]
    names = name_groups(
        Grouped(texts, topics, np.full(len(texts), -1), typical), topic_map.left_out
    )
    return names.topics[:n_groups], names.phrases[:n_groups]
