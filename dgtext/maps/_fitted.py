"""A fitted map as one value. Each change makes a new one, so a failure leaves the old one whole."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from dgtext.coding._mentions import Mentions
from dgtext.coding.drafting._draft import MOST_THEMES
from dgtext.coding.themes._list import GENERAL, Theme
from dgtext.findings._results import MapResults
from dgtext.findings._tables import theme_counts, theme_table, topic_table
from dgtext.maps.themes._coded import Judgements
from dgtext.maps.themes._coder import Coded, MapCoder
from dgtext.maps.themes._reading import MapPassages, ReadTexts
from dgtext.maps.themes._theming import Pin, Theming
from dgtext.passages._settings import MapSettings, Running
from dgtext.passages.preparing._answers import Answers
from dgtext.passages.preparing._non_answers import COMPLAINT, NO_ANSWER, PRAISE
from dgtext.passages.preparing._preparer import PreparedPassages, Preparer
from dgtext.topics._fitting import Prepared, fit_topic_map
from dgtext.topics._records import Heading
from dgtext.topics._topic_map import TopicMap
from dgtext.topics.growing._updating import updated
from dgtext.topics.naming._namer import distinct_names

if TYPE_CHECKING:
    import pandas as pd


class FittedMap(NamedTuple):
    """A map's topics and themes, and what each is called."""

    topic_map: TopicMap
    theming: Theming
    headings: Sequence[Heading | None]  # For each found topic. One that is not in use has None.
    theme_names: list[str]

    @classmethod
    def of(
        cls,
        answers: Answers,
        vectors: ArrayLike | None,
        given_themes: tuple[list[Theme], Judgements],
        settings: MapSettings,
        running: Running,
        seed: int,
        begin: Callable[[str], None],
    ) -> "FittedMap":
        """Map some texts, and code them. ``begin`` announces each stage."""
        prepared = Prepared.of(answers, settings, vectors is not None)
        passages = _for_coder(answers.texts, prepared.passages, prepared.preparer)
        theming = Theming.fitted(passages, given_themes, prepared.settings, running)
        begin("Finding topics")
        topic_map, headings = fit_topic_map(
            prepared, vectors, theming.coded.mentions, running, seed, begin
        )
        names = [theme.name for theme in theming.coder.themes]
        fitted = cls(
            topic_map, theming._replace(pins=_pins_of_asides(topic_map, names)), headings, names
        )
        if not names:  # No subject recurs, as among a few texts, or in a script without spaces.
            topics = [topic for topic, heading in enumerate(headings) if not heading.is_aside]
            fitted = fitted.with_a_theme_for_each(topics[: settings.n_themes or MOST_THEMES])
        return fitted.with_themes_by_size()

    @property
    def is_aside(self) -> np.ndarray:
        """Whether each topic is left out of the findings. The last entry is for -1."""
        return np.array([*(not heading or heading.is_aside for heading in self.headings), True])

    def mentions(self, coded: Coded | None = None, topics: np.ndarray | None = None) -> Mentions:
        """Return the themes of the map's own passages, or of some with these shown ``topics``."""
        if coded is None or topics is None:
            coded, topics = self.theming.coded, self.topic_map.shown_topics
        return self.theming.mentions(coded, topics, self.is_aside)

    def code(
        self, texts: list[str], passages: PreparedPassages, running: Running
    ) -> tuple[Coded, MapCoder]:
        """Code the passages of later texts, as ``Theming.code`` does."""
        return self.theming.code(_for_coder(texts, passages, self.topic_map.preparer), running)

    def read_again(self, running: Running) -> tuple[ReadTexts, Coded | None]:
        """Prepare the map's own texts to be coded anew. Return their opinions too, if they hold."""
        topic_map, (coder, coded, _, _) = self.topic_map, self.theming
        texts, rows = topic_map.texts, topic_map.sheet.rows
        if coder.has_a_model:
            return ReadTexts.of(texts, rows, coded.sentences, coder.encoder(running)), coded
        contents = topic_map.preparer.contents(topic_map.sheet.texts)
        return coder.read(
            MapPassages(texts, contents, rows, topic_map.preparer.cuts), running
        ), None

    def tables(self) -> "tuple[pd.DataFrame, pd.DataFrame]":
        """Return the table of topics, and that of themes."""
        topic_map, mentions = self.topic_map, self.mentions()
        sheet = topic_map.sheet._replace(topics=topic_map.shown_topics)
        themes = mentions.of_topics(sheet.topics, len(self.headings))
        for topic, pin in self.theming.pins.items():
            themes[topic] = pin.theme
        topics = topic_table(sheet, topic_map.found_topics, self.headings, themes)
        sentences = self.theming.coded.sentences
        counts = theme_counts(mentions, sentences, sheet.rows, len(self.theme_names))
        return topics, theme_table(self.theme_names, topics, counts)

    def results(
        self, topics: "pd.DataFrame", themes: "pd.DataFrame", running: Running
    ) -> MapResults:
        """Return what is known of the map's own texts, given its two tables."""
        topic_map = self.topic_map
        return MapResults(
            texts=topic_map.texts,
            sheet=topic_map.sheet._replace(topics=topic_map.shown_topics),
            topics=topics,
            themes=themes,
            found_topics=topic_map.found_topics,
            unmerged=topic_map.unmerged_topics,
            detail_names=topic_map.detail_names,
            duplicate_threshold=running.duplicate_threshold,
            is_cut=topic_map.preparer.cuts,
            no_answer=topic_map.asides.get(NO_ANSWER, -1),
            is_later=topic_map.is_later,
            remaining_bias=topic_map.remaining_bias,
            sentences=self.theming.coded.sentences,
            mentions=self.mentions(),
            theme_ids=self.theming.ids,
            theme_meanings=self.theming.meanings,
            opinions=self.theming.coded.opinions,
            notes=[*topic_map.notes],
            left_out=topic_map.left_out,
            languages=self.theming.coder.reader.languages,
        )

    def with_texts(
        self, answers: Answers, vectors: ArrayLike | None, running: Running
    ) -> "FittedMap":
        """Add later texts, with a topic for each new subject."""
        topic_map, names, passages = updated(self.topic_map, answers, vectors, running)
        coded, coder = self.code(answers.texts, passages, running)
        taken = [*(heading.name for heading in self.headings if heading), *self.theme_names]
        new = [Heading(name, False) for name in distinct_names(names, "Topic", taken)]
        theming = self.theming._replace(coder=coder, coded=self.theming.coded.followed_by(coded))
        return FittedMap(topic_map, theming, [*self.headings, *new], self.theme_names)

    def with_a_theme_for_each(self, topics: Sequence[int]) -> Self:
        """Make each of some topics a theme of its own name."""
        names = [heading.name for topic in topics if (heading := self.headings[topic])]
        pins = {topic: Pin(i) for i, topic in enumerate(topics, len(self.theme_names))}
        theming = self.theming._replace(pins=self.theming.pins | pins)
        return self._replace(theming=theming, theme_names=[*self.theme_names, *names])

    def with_themes_by_size(self) -> Self:
        """Number the themes from the largest to the smallest."""
        sizes = (
            self.mentions().of_texts(self.topic_map.sheet.rows, len(self.theme_names)).sum(axis=1)
        )
        order = np.argsort(-sizes, kind="stable")
        theming = self.theming.renumbered(np.argsort(order))
        return self._replace(theming=theming, theme_names=[self.theme_names[i] for i in order])

    def with_notes(self, notes: list[str]) -> Self:
        """Record what a reader must know of how the map was made."""
        return self._replace(topic_map=replace(self.topic_map, notes=tuple(notes)))


def _for_coder(texts: list[str], passages: PreparedPassages, preparer: Preparer) -> MapPassages:
    return MapPassages(texts, passages.contents, passages.rows, preparer.cuts)


def _pins_of_asides(topic_map: TopicMap, theme_names: list[str]) -> dict[int, Pin]:
    """Bare praise and bare complaints are general remarks. Other groups set aside have no theme."""
    general = theme_names.index(GENERAL) if GENERAL in theme_names else -1
    return {
        topic: Pin(general if name in (PRAISE, COMPLAINT) else -1)
        for name, topic in topic_map.asides.items()
    }
