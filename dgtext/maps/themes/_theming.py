"""A map's themes as they are shown: the coder's, and the topics that a user has put in one."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from dgtext.coding._mentions import Mentions
from dgtext.coding._standing import standing_judgements
from dgtext.coding.drafting._draft import draft_themes
from dgtext.coding.themes._list import Theme
from dgtext.maps.themes._coded import Judgements
from dgtext.maps.themes._coder import Coded, MapCoder
from dgtext.maps.themes._reading import MapPassages
from dgtext.maps.themes._reviews import theme_id, topic_id
from dgtext.passages._digests import digests_of
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import MapSettings, Running

_PINNED, _PINNED_ASIDE = 2.0, 0.25  # As strengths: above any of the coder's, and below.
_JUDGED = 1.0


class Pin(NamedTuple):
    """A whole topic's theme, which replaces the one that the coder gave most of its passages.

    A topic that is set aside has no other theme. Either number may be -1.
    """

    theme: int
    instead_of: int = -1


def theme_ids(themes: list[Theme], shown_as: list[int], pins: dict[int, Pin]) -> list[list[str]]:
    """List the ids of each theme's parts: the coder's themes in it, and its whole topics."""
    parts = [*zip(shown_as, map(theme_id, themes), strict=True)]
    parts += [(pin.theme, topic_id(topic)) for topic, pin in sorted(pins.items()) if pin.theme >= 0]
    ids: list[list[str]] = [[] for _ in range(max([-1, *dict(parts)]) + 1)]
    for theme, part in parts:
        ids[theme].append(part)
    return ids


class Theming(NamedTuple):
    """Themes go by their numbers in ``CorpusMap.themes_``, and so do topics in ``topics_``."""

    coder: MapCoder
    coded: Coded  # Of the map's own passages, with the coder's numbers for its themes.
    shown_as: np.ndarray  # The theme that each of the coder's is. Several may be merged in one.
    pins: dict[int, Pin]

    @classmethod
    def fitted(
        cls,
        passages: MapPassages,
        given: tuple[list[Theme], Judgements],
        settings: MapSettings,
        running: Running,
    ) -> Self:
        """Code passages by the ``given`` themes, or else by a draft."""
        (themes, judgements), languages = given, settings.languages or ("en",)
        coder = MapCoder(PassageReader(languages, settings.coding_model), judgements)
        read = coder.read(passages, running)
        coder.read_ahead(read.sample, running, drafts=not themes)
        if not themes:
            banned = settings.left_out.banned
            themes = draft_themes(read.sample, coder.reader, settings.n_themes, banned)
            coder = replace(coder, judgements=Judgements.none(len(themes)))
        coder = coder.with_opinions(read.sample).with_themes(themes, read)
        coded = coder.code(read)
        return cls(coder.remembering(read), coded, np.arange(len(themes)), {})

    @classmethod
    def of_topics(cls, reader: PassageReader, passages: list[str], themes: dict[int, int]) -> Self:
        """Let each theme be some whole topics, as it was in releases up to 0.3.0."""
        pins = {topic: Pin(theme) for topic, theme in themes.items()}
        coder = MapCoder(reader, Judgements.none(0))
        return cls(coder, Coded.nothing(passages), np.empty(0, int), pins)

    def code(self, passages: MapPassages, running: Running) -> tuple[Coded, MapCoder]:
        """Code later passages. Return the coder too, as it would be if it kept their vectors."""
        coder = self.coder
        if not coder.has_a_model:
            return Coded.nothing(passages.contents), coder
        read = coder.read(passages, running)
        return coder.code(read), coder.remembering(read)

    @property
    def ids(self) -> list[list[str]]:
        """The ids of each theme's parts."""
        return theme_ids(self.coder.themes, self.shown_as.tolist(), self.pins)

    def parts(self, theme: int) -> list[Theme]:
        """Return those of the coder's themes that are shown as one theme."""
        return [self.coder.themes[i] for i in np.flatnonzero(self.shown_as == theme)]

    @property
    def meanings(self) -> list[str]:
        """Each theme's descriptions and keywords. Its examples may be texts, and are left out."""
        parts = map(self.parts, range(len(self.ids)))
        words = ([w for one in own for w in (one.description, *one.keywords)] for own in parts)
        return [", ".join(filter(None, dict.fromkeys(own))) for own in words]

    def renumbered(self, new: np.ndarray) -> Self:
        """Give theme ``i`` the number ``new[i]``."""
        numbers = [*new.tolist(), -1]
        pins = {topic: Pin(*(numbers[i] for i in pin)) for topic, pin in self.pins.items()}
        return self._replace(shown_as=new[self.shown_as], pins=pins)

    def by_coder(self, coded: Coded) -> Mentions:
        """Return the coder's mentions, under the themes that they are shown as."""
        return Mentions.joined(
            [coded.mentions._replace(themes=self.shown_as[coded.mentions.themes])]
        )

    def mentions(self, coded: Coded, topics: np.ndarray, is_aside: np.ndarray) -> Mentions:
        """Return all the mentions of some passages. ``is_aside`` has a last entry for topic -1."""
        pins, is_pinned = np.full((len(is_aside), 2), -1), np.zeros(len(is_aside), bool)
        for topic, pin in self.pins.items():
            pins[topic], is_pinned[topic] = pin, True
        found = self.by_coder(coded)
        owners = topics[found.passages]
        is_taken = (is_pinned & is_aside)[owners] | (found.themes == pins[owners, 1])

        of_sentences = topics[coded.sentences.passages]
        pinned = np.flatnonzero(pins[of_sentences, 0] >= 0)
        strengths = np.where(is_aside[of_sentences[pinned]], _PINNED_ASIDE, _PINNED).astype("f4")
        passages = coded.sentences.passages[pinned]
        added = Mentions(pinned, passages, pins[of_sentences[pinned], 0], strengths)
        return self._as_reviewed(Mentions.joined([found.where(~is_taken), added]), coded)

    def learned(
        self, texts: list[str], sentences: list[str], of_sentences: np.ndarray
    ) -> np.ndarray:
        """Say which themes a person has settled for each text, with NaN for those that are open.

        ``of_sentences`` has the text of each sentence. A no for a text takes one for them all.
        """
        ids, judgements = self.ids, self.coder.judgements
        cells = np.full((len(texts), len(ids)), np.nan, np.float32)
        if judgements.texts:
            standing = standing_judgements(digests_of(judgements.texts), judgements.cells)
            of_coder = standing.rows_of(digests_of(texts), np.nan)
            for theme in np.unique(self.shown_as):
                own = of_coder[:, self.shown_as == theme]
                cells[:, theme] = np.where((own == 1).any(axis=1), 1, own.max(axis=1))
        at, themes, answers = self.coder.reviews.of_sentences(ids, sentences).T
        n_noes = np.zeros(cells.shape, int)
        np.add.at(n_noes, (of_sentences[at], themes), 1 - answers)
        cells[n_noes == np.bincount(of_sentences)[:, None]] = 0
        cells[of_sentences[at[answers == 1]], themes[answers == 1]] = 1
        return cells

    def _as_reviewed(self, mentions: Mentions, coded: Coded) -> Mentions:
        """Let what a person has said of a sentence stand, whatever its topic or its text has."""
        ids = self.ids
        judged = self.coder.reviews.of_sentences(ids, coded.sentences.texts)
        if not len(judged):
            return mentions
        pairs = mentions.sentences * len(ids) + mentions.themes
        is_judged = np.isin(pairs, judged[:, 0] * len(ids) + judged[:, 1])
        at, themes, _ = judged[judged[:, 2] == 1].T
        given = Mentions(at, coded.sentences.passages[at], themes, np.full(len(at), _JUDGED, "f4"))
        return Mentions.joined([mentions.where(~is_judged), given])
