"""The topics of a corpus, from start to end: prepare, encode, group, lay out, and name."""

import textwrap
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from dgtext._core._validation import as_table
from dgtext._core.working._parallel import meanwhile
from dgtext.coding._notices import opinion_chances
from dgtext.encoders._model_names import knows_only_english
from dgtext.geometry.layout._layout import Layout, surroundings
from dgtext.geometry.neighbours._search import NeighbourGraph
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import MapSettings, Running
from dgtext.passages.preparing._asides import known_languages
from dgtext.passages.preparing._copies import originals_of
from dgtext.passages.preparing._preparer import Answers, PreparedUnits, Preparer
from dgtext.passages.vectors._space import JOINED, OWN, Space
from dgtext.topics._discs import Disc, free_discs
from dgtext.topics._map import TopicMap, move_to_discs
from dgtext.topics._sheet import UNRELATED, FoundTopic, Heading, Sheet, examples_of, sheet_of
from dgtext.topics._topic_model import Oddness, Reading, TopicModel, neighbour_graph
from dgtext.topics.finding._grouping import Grouping, group_texts, texts_apart
from dgtext.topics.finding._links import map_layout
from dgtext.topics.finding._membership import cosines_and_leads
from dgtext.topics.naming._namer import Grouped, Judge, Names, distinct_names, name_groups

_SLOW = 50_000  # With more units, the layout gets a progress bar of its own.
_ALIKE_DISTANCE = 1.0  # Between two vectors of length 1 whose cosine is 0.5.
_NOTHING_TO_MAP = "There is nothing to map: the texts are empty, or their vectors zero."
_LEAST_ASIDE = 3  # Fewer units make no group, and are mapped as any others.
_NAME_CHARACTERS = 50


class Prepared(NamedTuple):
    """Some texts as units, and the settings that their languages call for."""

    texts: list[str]
    preparer: Preparer
    units: PreparedUnits
    settings: MapSettings

    @classmethod
    def of(cls, answers: Answers, settings: MapSettings, has_vectors: bool) -> Self:
        """Find the boilerplate and the languages, and cut the texts."""
        is_multilingual = settings.model is not None and not knows_only_english(settings.model)
        reads_any = has_vectors or settings.encoder is not None or is_multilingual
        reader = PassageReader(settings.languages or ("en",), settings.coding_model)
        chances = partial(opinion_chances, reader=reader)
        preparer = Preparer.of(answers, settings, reads_any, chances)
        if is_multilingual:
            left_out = settings.left_out.with_languages(known_languages(preparer.foreign))
            settings = settings._replace(left_out=left_out)
        return cls(answers.texts, preparer, preparer.units(answers), settings)


def fit_topic_map(
    prepared: Prepared,
    vectors: ArrayLike | None,
    themes_of_topics: Callable[[np.ndarray, int], np.ndarray],
    running: Running,
    seed: int,
    begin: Callable[[str], None],
) -> tuple[TopicMap, list[Heading]]:
    """Find, lay out and name the topics. Those of one theme lie together.

    ``themes_of_topics`` takes each unit's topic and the number of topics, and gives each a theme.
    """
    texts, preparer, units, settings = prepared
    stop_words = settings.left_out.stop_words
    table = FitTable.of(units, settings.n_topics, stop_words, vectors is not None)
    given = None if vectors is None else as_table(vectors, len(texts), "vectors", single=True)
    table, space, graph = _encoded(table, given, settings, preparer, running)
    grouping, repeated = _grouped(table, graph, settings, space.kind, running)

    begin("Laying out, and naming the topics")
    model = TopicModel(graph, grouping.topics)
    shows_steps = running.verbose and len(graph.neighbours.owner) > _SLOW
    themes = themes_of_topics(table.from_model(model.topics, -1), len(model.centres))
    lay_out = partial(map_layout, graph, grouping.topics, themes, seed, running.n_jobs, shows_steps)
    with meanwhile(lay_out, running.n_jobs) as layout:
        judge = _judge(space, model, running) if space.kind == JOINED else None
        names = name_groups(_heard(table, model, repeated), settings.left_out, judge)
        model.take_layout(layout())

    reading = model.read_fitted(table.model_rows)
    oddness = _with_oddness(reading, table, stop_words) if vectors is None else None
    outside = OutsideTopics.of(table, repeated, len(names.topics))
    discs = outside.place(reading, table.contents, model.points)
    sheet = sheet_of(texts, units, reading, graph.found, table.model_rows, running)
    headings = _headings(names, grouping) + outside.headings(names.topics)
    topic_map = TopicMap(
        preparer,
        settings.left_out,
        sheet,
        _found_topics(names, grouping, examples_of(sheet, sheet.topics, len(headings))),
        len(headings),
        names.details,
        space,
        model,
        np.arange(len(names.topics)),
        table.model_rows,
        oddness,
        outside.asides,
        outside.repeats,
        discs,
    )
    return _numbered_by_size(topic_map, headings)


def relearn_topics(
    sheet: Sheet,
    is_outside: np.ndarray,
    preparer: Preparer,
    vectors: np.ndarray | None,
    settings: MapSettings,
    running: Running,
) -> tuple[Space, TopicModel, np.ndarray, np.ndarray, Oddness | None]:
    """Work out again the fields of a ``TopicMap`` from ``space`` to ``oddness``.

    The sheet's units keep their points and topics, and later ones will join them by a vote.
    ``is_outside`` marks the units that lie outside the layout, and ``vectors`` are the user's.
    """
    contents, firsts = np.array(preparer.contents(sheet.texts), object), dict[str, int]()
    originals = np.arange(len(contents))
    if vectors is None:
        originals = np.array([firsts.setdefault(content, i) for i, content in enumerate(contents)])
    originals[is_outside[originals] | (sheet.topics[originals] < 0)] = -1
    table = FitTable(contents, np.full(len(contents), ""), originals, np.full(len(contents), -1))
    table, space, graph = _encoded(table, vectors, settings, preparer, running)
    rows, units = np.unique(table.model_rows, return_index=True)
    units = units[rows >= 0]
    model_topics, topics = np.unique(sheet.topics[units], return_inverse=True)
    model, points = TopicModel(graph, topics), sheet.points[units]
    model.details = sheet.details[units]
    model.take_layout(Layout(graph.neighbours, points, surroundings(points, running.n_jobs)))
    reading, stop_words = model.read_fitted(table.model_rows), settings.left_out.stop_words
    oddness = _with_oddness(reading, table, stop_words) if vectors is None else None
    return space, model, model_topics, table.model_rows, oddness


class FitTable(NamedTuple):
    """Each column has an entry for each unit. Topics are sought among the originals alone."""

    contents: np.ndarray
    asides: np.ndarray  # The name of the group in which it is set aside, or "".
    originals: np.ndarray  # The position of the first of its copies, or -1 if it is set aside.
    model_rows: np.ndarray  # Its row of the topic model, or -1 if it has no vector.

    @classmethod
    def of(
        cls,
        units: PreparedUnits,
        n_topics: int | None,
        stop_words: frozenset[str],
        has_vectors: bool,
    ) -> Self:
        """Find the copies. With the user's vectors, the neighbour graph finds them later."""
        contents, asides = np.array(units.contents, object), _asides(units, n_topics)
        kept, originals = np.flatnonzero(asides == ""), np.full(len(contents), -1)
        originals[kept] = kept if has_vectors else kept[originals_of([*contents[kept]], stop_words)]
        return cls(contents, asides, originals, np.full(len(contents), -1))

    @property
    def copies(self) -> np.ndarray:
        """The number of units that each stands for. That is 0 for all but the originals."""
        return np.bincount(self.originals[self.originals >= 0], minlength=len(self.originals))

    @property
    def aside_names(self) -> list[str]:
        """The names of the groups that are set aside."""
        return [*dict.fromkeys(filter(None, self.asides))]

    def with_model_rows(self, positions: np.ndarray, rows: np.ndarray) -> Self:
        """Give the originals at some positions, and their copies, a row of the topic model."""
        of_originals = np.full(len(self.originals) + 1, -1)
        of_originals[positions] = rows
        return self._replace(model_rows=of_originals[self.originals])

    def from_model(self, values: np.ndarray, blank: object) -> np.ndarray:
        """Turn a value for each row of the topic model into a column."""
        return np.append(values, np.array(blank, values.dtype))[self.model_rows]


def _encoded(
    table: FitTable,
    given: np.ndarray | None,
    settings: MapSettings,
    preparer: Preparer,
    running: Running,
) -> tuple[FitTable, Space, NeighbourGraph]:
    """Give each original a vector, and find its neighbours."""
    at = np.flatnonzero(table.copies)
    given = None if given is None else given[at]
    is_multilingual = settings.model is not None and not knows_only_english(settings.model)
    is_mixed = is_multilingual and len(preparer.languages) + len(preparer.foreign) > 1
    space, rows = Space.fitted([*table.contents[at]], given, settings, running, is_mixed)
    if not (has_vector := rows.any(axis=1)).any():
        raise ValueError(_NOTHING_TO_MAP)
    graph = neighbour_graph(rows[has_vector], running.n_jobs)
    return table.with_model_rows(at[has_vector], graph.neighbours.owner), space, graph


def _grouped(
    table: FitTable, graph: NeighbourGraph, settings: MapSettings, kind: str, running: Running
) -> tuple[Grouping, np.ndarray]:
    """Group the vectors, and return the originals whose copies get a topic of their own too.

    Such topics, and the groups set aside, are among the user's ``n_topics``.
    """
    at, has_vector = np.flatnonzero(table.copies), table.model_rows >= 0
    texts, n_asides = [*table.contents[at[has_vector[at]]]], len(table.aside_names)
    weights = np.bincount(table.model_rows[has_vector]).astype(float)

    def grouping_beside(n_outside: int) -> tuple[Grouping, np.ndarray]:
        fewer = settings._replace(n_topics=settings.n_topics and settings.n_topics - n_outside)
        grouping = group_texts(texts, graph, weights, fewer, kind, running.n_jobs)
        return grouping, table.from_model(grouping.topics, -1)[at]

    grouping, topics = grouping_beside(n_asides)
    # The corpus's own vectors put a word that it never explains anywhere.
    is_near = (graph.distances.min(axis=1, initial=np.inf) < _ALIKE_DISTANCE) & (kind != OWN)
    has_like, stop_words = table.from_model(is_near, False)[at], settings.left_out.stop_words
    repeats = texts_apart([*table.contents[at]], topics, table.copies[at], has_like, stop_words)
    if settings.n_topics and len(repeats := repeats[: settings.n_topics - n_asides - 1]):
        grouping, topics = grouping_beside(n_asides + len(repeats))
    return grouping, at[_leaving_no_topic_empty(repeats, topics)]


def _leaving_no_topic_empty(repeats: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """Of a topic that has nothing but ``repeats``, the first stays. Each original has a topic."""
    emptied = np.setdiff1d(topics[repeats], np.r_[np.delete(topics, repeats), -1])
    staying = [np.flatnonzero(topics[repeats] == topic)[0] for topic in emptied]
    return np.delete(repeats, np.array(staying, int))


def _judge(space: Space, topic_model: TopicModel, running: Running) -> Judge:
    """Return a function that says how much nearer each name is to its topic than to any other."""

    def leads(names: list[str], topics: np.ndarray) -> np.ndarray:
        rows = space.rows(names, None, running._replace(verbose=False))
        return cosines_and_leads(rows, topics, np.ascontiguousarray(topic_model.centres[:, :-1]))[1]

    return leads


def _heard(table: FitTable, model: TopicModel, repeated: np.ndarray) -> Grouped:
    """Return the units that names are made from. Copies count by the root of their number."""
    voices = np.sqrt(table.copies).astype(int)
    voices[repeated] = 0
    heard = np.repeat(np.arange(len(voices)), voices)
    topics, details = (table.from_model(of, -1)[heard] for of in (model.topics, model.details))
    typical = table.from_model(model.typical, 0)[heard]
    return Grouped([*table.contents[heard]], topics, details, typical)


def _with_oddness(reading: Reading, table: FitTable, stop_words: frozenset[str]) -> Oddness | None:
    """Let a unit's odd words count towards how unusual it is."""
    at, is_mapped = np.flatnonzero(table.copies), table.originals >= 0
    oddness, reading.unusual[at] = Oddness.fitted(
        [*table.contents[at]], reading.unusual[at], stop_words
    )
    reading.unusual[is_mapped] = reading.unusual[table.originals[is_mapped]]
    return oddness


def _headings(names: Names, grouping: Grouping) -> list[Heading]:
    headings = [Heading(name, False) for name in names.topics]
    if grouping.has_unrelated:
        headings[-1] = Heading(UNRELATED, True)
    return headings


def _found_topics(names: Names, grouping: Grouping, examples: list[list[str]]) -> list[FoundTopic]:
    n_outside = len(examples) - len(names.topics)
    phrases = [*names.phrases, *([] for _ in range(n_outside))]
    persistence = [*grouping.persistence.tolist(), *[0.0] * n_outside]
    return [*map(FoundTopic, phrases, persistence, examples)]


def _numbered_by_size(
    topic_map: TopicMap, headings: list[Heading]
) -> tuple[TopicMap, list[Heading]]:
    """Number the topics by the texts that mention them, with those that are set aside last."""
    sheet = topic_map.sheet
    sizes = sheet.sizes(sheet.topics, len(headings))[:-1]
    order = np.lexsort((-sizes, np.array([heading.is_aside for heading in headings])))
    new = [*np.argsort(order).tolist(), -1]
    renumbered = replace(
        topic_map,
        sheet=sheet._replace(topics=np.array(new)[sheet.topics]),
        model_topics=np.array(new)[topic_map.model_topics],
        found_topics=[topic_map.found_topics[old] for old in order],
        asides={name: new[old] for name, old in topic_map.asides.items()},
        repeats={text: new[old] for text, old in topic_map.repeats.items()},
        discs={new[old]: disc for old, disc in topic_map.discs.items()},
    )
    return renumbered, [headings[old] for old in order]


def _asides(units: PreparedUnits, n_topics: int | None) -> np.ndarray:
    """Return each unit's group. None is set aside, if that would leave no topic."""
    sizes = Counter(units.asides)
    names = {name for name, size in sizes.items() if name and size >= _LEAST_ASIDE}
    pairs = zip(units.contents, units.asides, strict=True)
    has_rest = any(content.strip() and aside not in names for content, aside in pairs)
    if not has_rest or len(names) >= (n_topics or np.inf):
        names = set()
    return np.array([aside if aside in names else "" for aside in units.asides], object)


class OutsideTopics(NamedTuple):
    """Their numbers follow those of the layout's topics."""

    repeats: dict[str, int]  # By the text that is repeated.
    asides: dict[str, int]  # By the group's name.
    of_units: np.ndarray  # -1 for a unit within the layout.

    @classmethod
    def of(cls, table: FitTable, repeated: np.ndarray, first: int) -> Self:
        """Number the originals at the positions ``repeated``, and then the groups set aside."""
        repeats = {table.contents[at]: topic for topic, at in enumerate(repeated, first)}
        asides = {name: i for i, name in enumerate(table.aside_names, first + len(repeated))}
        of_units = np.array([asides.get(aside, -1) for aside in table.asides])
        for topic, at in enumerate(repeated, first):
            of_units[table.originals == at] = topic
        return cls(repeats, asides, of_units)

    def headings(self, taken: list[str]) -> list[Heading]:
        """Name each, by a name that is not ``taken``."""
        names = distinct_names([*map(_opening, self.repeats), *self.asides], "Topic", taken)
        return [Heading(name, i >= len(self.repeats)) for i, name in enumerate(names)]

    def place(self, reading: Reading, contents: np.ndarray, layout: np.ndarray) -> dict[int, Disc]:
        """Move each one's units to a disc beside the layout. The commonest are most typical."""
        topics, is_outside = [*self.repeats.values(), *self.asides.values()], self.of_units >= 0
        sizes = [len({*contents[self.of_units == topic]}) for topic in topics]
        discs = dict(zip(topics, free_discs(layout, [], sizes), strict=True))
        move_to_discs(reading, self.of_units, np.ones(len(contents)), discs, [*contents])
        outside = contents[is_outside]
        counts = Counter(outside)
        reading.typical[is_outside] = [counts[content] / len(outside) for content in outside]
        reading.unusual[is_outside] = 0
        return discs


def _opening(text: str) -> str:
    words = textwrap.wrap(text[: 4 * _NAME_CHARACTERS], _NAME_CHARACTERS)
    return words[0].rstrip(".") + "\u2026" * (len(words) > 1) if words else ""
