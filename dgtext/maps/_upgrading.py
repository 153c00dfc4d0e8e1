"""What a map that an earlier release saved becomes when it is opened."""

import numpy as np

from dgtext._core._saved import State
from dgtext.maps._fitted import FittedMap
from dgtext.maps.themes._theming import Theming
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import LeftOut
from dgtext.passages.preparing._preparer import Preparer
from dgtext.passages.vectors._joined import JoinedEncoder
from dgtext.passages.vectors._space import OWN, USERS, Space
from dgtext.topics._records import FoundTopic, Heading, Sheet
from dgtext.topics._sheets import examples_of
from dgtext.topics._topic_map import TopicMap
from dgtext.topics._topic_model import TopicModel
from dgtext.topics.finding._membership import confidence_of

OLD_PARTS = "_fields", "_atlas", "_sketch", "_width", "_details"


def upgraded(state: State, left_out: LeftOut) -> FittedMap:
    """Read the saved ``state`` of a map of 0.2.0. It had no themes, so each topic becomes one."""
    fields, topic_model, sketch, width, detail_names = (state[name] for name in OLD_PARTS)
    table, encoder = state["topics_"], state["encoder_"]
    sheet, n_topics = _with_confidence(fields, topic_model), len(table["name"])
    vector_rows = np.full(len(sheet.rows), -1)
    vector_rows[sheet.topics >= 0] = topic_model.neighbours.owner
    examples = examples_of(sheet, sheet.topics, n_topics)
    found = [*map(FoundTopic, table["phrases"], table["persistence"], examples, range(n_topics))]
    kind = OWN if state["encoder"] is None and encoder is not None else USERS
    space, topics = Space(encoder, sketch, width, kind), np.arange(n_topics)
    parts = topic_model, topics, sheet.texts, sheet, vector_rows, found, detail_names
    headings = [Heading(name, False) for name in table["name"]]
    topic_map = TopicMap(Preparer(), left_out, space, *parts)
    fitted = FittedMap(topic_map, theming_by_topics(topic_map, {}), headings, [])
    return fitted.with_a_theme_for_each(range(n_topics))


def theming_by_topics(topic_map: TopicMap, themes: dict[int, int]) -> Theming:
    """Return the themes of a map up to 0.3.0, given each topic's. It keeps its model, or none."""
    encoder = topic_map.space.encoder
    model = encoder.model_name if isinstance(encoder, JoinedEncoder) else None
    reader = PassageReader(topic_map.preparer.languages or ("en",), model)
    return Theming.of_topics(reader, topic_map.sheet.texts, themes)


def _with_confidence(fields: tuple, topic_model: TopicModel) -> Sheet:
    """Complete the ``fields`` of an old sheet, and give the topic model its confidences too."""
    n_texts = len(fields[0])
    sheet = Sheet._make([*fields, np.full(n_texts, np.nan), np.arange(n_texts), None])
    known, neighbours = np.flatnonzero(sheet.topics >= 0), topic_model.neighbours
    near = sheet.near[known[neighbours.first], : len(neighbours) - 1]
    voters = sheet.topics[near]
    topic_model.confidence = confidence_of(
        neighbours.rows, topic_model.topics, voters, topic_model.centres
    )
    sheet.confidence[known] = topic_model.confidence[neighbours.owner]
    return sheet
