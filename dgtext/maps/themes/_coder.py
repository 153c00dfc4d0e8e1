"""The models that give a map's passages their themes and opinions, now and in every later file."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from dgtext._core._saved import SavedPart
from dgtext._core.working._parallel import meanwhile_in_python
from dgtext._core.working._progress import tell_count
from dgtext.coding._mentions import Mentions, Sentences
from dgtext.coding._seeds import seed_sentences
from dgtext.coding._standing import standing_judgements
from dgtext.coding.drafting._subjects import uses_by_word
from dgtext.coding.opinions._features import wording_features
from dgtext.coding.opinions._model import OpinionModel, joint_opinions, knows_opinions
from dgtext.coding.themes._judgements import judged_singly
from dgtext.coding.themes._list import Theme
from dgtext.coding.themes._meanings import Meanings
from dgtext.coding.themes._model import CodedTexts, ThemeModel, fit_themes
from dgtext.maps.themes._coded import Judgements
from dgtext.maps.themes._reading import Block, MapPassages, ReadTexts
from dgtext.maps.themes._reviews import Reviews
from dgtext.passages._digests import Lookup, digests_of
from dgtext.passages._reader import PassageReader
from dgtext.passages._remembering import NO_VECTORS, RememberingEncoder
from dgtext.passages._settings import Running
from dgtext.passages._table import PassageTable

_GENERAL_STRENGTH = 0.5  # A text's other themes tell more than its general remarks.


class Coded(NamedTuple):
    """What a coder says of some passages."""

    sentences: Sentences
    mentions: Mentions
    opinions: np.ndarray  # The number of each passage's opinion, or -1 if the coder knows none.

    @classmethod
    def nothing(cls, passages: list[str]) -> Self:
        """Take each passage for one sentence, with no theme and no opinion."""
        sentences = Sentences.with_no_opinion(passages, np.arange(len(passages)))
        return cls(sentences, Mentions.none(), sentences.opinions)

    def followed_by(self, later: "Coded") -> "Coded":
        """Return these passages and then some more."""
        own, n_passages = self.sentences, len(self.opinions)
        more = later.sentences._replace(passages=later.sentences.passages + n_passages)
        arrays = map(np.concatenate, zip(own[1:], more[1:], strict=True))
        shifted = later.mentions._replace(
            sentences=later.mentions.sentences + len(own.texts),
            passages=later.mentions.passages + n_passages,
        )
        return Coded(
            Sentences(own.texts + more.texts, *arrays),
            Mentions.joined([self.mentions, shifted]),
            np.r_[self.opinions, later.opinions],
        )


@dataclass(eq=False, repr=False)
class MapCoder(SavedPart):
    """A map that 0.3.0 or an earlier release fitted has neither model, until it is given themes."""

    reader: PassageReader
    judgements: Judgements
    vectors: Lookup = NO_VECTORS  # Of the map's own sentences and words.
    theme_model: ThemeModel | None = None
    opinion_model: OpinionModel | None = None
    reviews: Reviews = field(default_factory=Reviews)

    @property
    def themes(self) -> list[Theme]:
        """The themes that it codes by."""
        return self.theme_model.themes if self.theme_model else []

    @property
    def has_a_model(self) -> bool:
        """Whether it codes anything."""
        return bool(self.theme_model or self.opinion_model)

    def encoder(self, running: Running) -> RememberingEncoder:
        """Return an encoder that knows the vectors which the coder has kept."""
        return RememberingEncoder(self.reader, self.vectors, running.n_jobs, running.verbose)

    def read(self, passages: MapPassages, running: Running) -> ReadTexts:
        """Prepare some passages to be coded."""
        sentences = passages.sentences(self.reader)
        return ReadTexts.of(passages.texts, passages.rows, sentences, self.encoder(running))

    def read_ahead(self, sample: PassageTable, running: Running, drafts: bool) -> None:
        """Let the model read all that a fit needs, while Python works on the words."""

        def work_on_words() -> None:
            sample.derived(wording_features)
            if drafts:
                sample.derived(uses_by_word, self.reader.languages)

        if self.reader.model:
            words = sample.content.terms
            with meanwhile_in_python(work_on_words, running.n_jobs):
                seeds = self.reader.read_whole(seed_sentences()[0], running.n_jobs)
                _ = sample.vectors, sample.encode(words), seeds.vectors

    def with_opinions(self, sample: PassageTable) -> Self:
        """Learn the opinions of a corpus. They see no score, so they may explain any."""
        if not knows_opinions(self.reader):
            return self
        unknown = np.full(len(sample.texts), -1)
        return replace(
            self, opinion_model=OpinionModel.of(sample, unknown, unknown * np.nan, self.reader)
        )

    def with_reviewed_opinions(self, read: ReadTexts) -> Self:
        """Learn from the opinions that a person has corrected."""
        if not self.opinion_model:
            return self
        said = self.reviews.opinions
        table, known = read.whole([*said]), np.array([*said.values()], int)
        return replace(self, opinion_model=self.opinion_model.corrected(table, known, self.reader))

    def with_themes(
        self, themes: list[Theme], read: ReadTexts, meanings: Meanings | None = None
    ) -> Self:
        """Learn some themes in a corpus. ``meanings`` are theirs, if those are known already."""
        if not themes:
            return replace(self, theme_model=None)
        corpus, others = self._judged(read.sample)
        corpus = corpus._replace(presumed=self.reviews.presumed(themes, read.sample))
        sentences, cells = judged_singly(themes, self.reviews.lessons(themes))
        singles = CodedTexts(read.whole(sentences), cells)
        model = fit_themes(themes, corpus, [others, singles], self.reader, meanings)
        return replace(self, theme_model=model)

    def remembering(self, read: ReadTexts) -> Self:
        """Keep the vectors that have been read for some texts."""
        return replace(self, vectors=read.encoder.known)

    def code(self, read: ReadTexts, opinions_of: Coded | None = None) -> Coded:
        """Give each sentence its themes, and its opinion unless that is known already."""
        sentences = Sentences.with_no_opinion(read.table.passages, read.passages)
        opinions = np.full(read.passages.max(initial=-1) + 1, -1, np.int8)
        coded, parts = opinions_of or Coded(sentences, Mentions.none(), opinions), []
        for block in read.blocks():
            tell_count(0, 0)
            if not opinions_of:
                self._fill_opinions(block, coded)
            parts.append(self._mentions(block, read.passages))
        return coded._replace(mentions=Mentions.joined(parts))

    def _mentions(self, block: Block, passages: np.ndarray) -> Mentions:
        if not self.theme_model:
            return Mentions.none()
        probabilities = self.theme_model.of_passages(block.table)
        at, themes = np.nonzero(probabilities > 0.5)
        is_general = np.array([theme.is_general for theme in self.themes])[themes]
        strengths = np.where(is_general, _GENERAL_STRENGTH, probabilities[at, themes])
        sentences = block.positions[at]
        return Mentions(sentences, passages[sentences], themes, strengths.astype(np.float32))

    def _fill_opinions(self, block: Block, coded: Coded) -> None:
        """Write in the opinions of a block's sentences, and of their passages."""
        if not self.opinion_model:
            return
        probabilities = self.opinion_model.of_passages(block.table)
        coded.sentences.opinions[block.positions] = probabilities.argmax(axis=1)
        coded.sentences.sureness[block.positions] = probabilities.max(axis=1)
        passages, starts = np.unique(coded.sentences.passages[block.positions], return_index=True)
        coded.opinions[passages] = joint_opinions(probabilities, starts).argmax(axis=1)

    def _judged(self, sample: PassageTable) -> tuple[CodedTexts, CodedTexts]:
        """Part the judged texts into those of the sample, each counted once, and the others."""
        judgements = self.judgements
        digests = digests_of(judgements.texts)
        cells = standing_judgements(digests, judgements.cells).rows_of(sample.text_digests, np.nan)
        _, firsts = np.unique(sample.text_digests, return_index=True)
        cells[np.setdiff1d(np.arange(len(cells)), firsts)] = np.nan
        outside = np.flatnonzero(~np.isin(digests, sample.text_digests))
        texts = [judgements.texts[i] for i in outside]
        table = PassageTable(texts, *self.reader.cut(texts), sample.stop_words, sample.encode)
        return CodedTexts(sample, cells), CodedTexts(table, judgements.cells[outside])
