"""Themes and opinions, from a project's passages and its codebook.

The models are those that ``ThemeCoder`` and ``OpinionClassifier`` fit. They follow from the
passages and the codebook alone, so the order in which edits were made does not matter.
"""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import NamedTuple, Self

import numpy as np

from dgtext._core.working._parallel import meanwhile_in_python
from dgtext._core.working._progress import tell_count
from dgtext.coding._base import standing_judgements
from dgtext.coding._coding import Coding, Mentions
from dgtext.coding._seeds import OPINIONS, seed_sentences
from dgtext.coding.drafting._subjects import uses_by_word
from dgtext.coding.opinions._features import wording_features
from dgtext.coding.opinions._model import OpinionModel, joint_opinions, knows_opinions
from dgtext.coding.themes._judgements import judged_singly
from dgtext.coding.themes._model import CodedTexts, ThemeModel, fit_themes, keyword_hits
from dgtext.key_points._rule import KeyPointRule
from dgtext.passages._digests import digests_of
from dgtext.passages._passages import Block, Passages
from dgtext.passages._table import PassageTable
from dgtext.project._codebook import Codebook, Family, ThemeEntry
from dgtext.project._coded_texts import CodedTextCells
from dgtext.project._key_points import fill_key_points

_MOST_LESSONS = 300  # Passages with one answer that a theme learns from. All of them stand.
# A mention's strength is the coder's probability, or else one of these. A text's other themes tell
# more than its general remarks.
_GENERAL, _JUDGED, _WHOLE_TOPIC, _TOPIC_ASIDE = 0.5, 1.0, 2.0, 0.25


class LearnedFamily(NamedTuple):
    """A model of some themes, by their ids, and the ids of those whose passages they divide."""

    model: ThemeModel
    ids: list[str]
    wholes: list[str]


class Coder(NamedTuple):
    """What has been learned of a codebook's ``families``, of the opinions and the key points."""

    families: list[LearnedFamily]
    coded_ids: list[str]  # The themes that it gives out.
    opinion_model: OpinionModel | None
    key_point_rules: list[KeyPointRule]

    @classmethod
    def untaught(cls) -> Self:
        """Return a coder that knows no theme and no opinion."""
        return cls([], [], None, [])

    def with_opinions(self, passages: Passages) -> Self:
        """Learn the opinions of a corpus. They see no score, so they may explain any."""
        return self.with_survey(passages).with_answers(passages)

    def with_survey(self, passages: Passages) -> Self:
        """Learn all of the opinions that comes before the doubtful passages are read again."""
        sample, reader = passages.sample, passages.reader
        if not knows_opinions(reader):
            return self
        is_spared = passages.vectors.student is not None
        unknown, questions = np.full(len(sample.texts), -1), passages.sample_questions
        model = OpinionModel.of(sample, unknown, unknown * np.nan, reader)
        model = model.with_survey(sample, questions, unknown * np.nan, reader, is_spared)
        return self._replace(opinion_model=model)

    def reading_again(self, passages: Passages) -> AbstractContextManager[None]:
        """Let the second network read the sample's doubtful passages, while other work goes on."""
        model = self.opinion_model
        if not (model and model.survey and model.survey.reads_again):
            return nullcontext()
        job = model.second_reading(passages.sample, passages.sample_questions)
        return meanwhile_in_python(job, passages.vectors.running.n_jobs)

    def with_answers(self, passages: Passages) -> Self:
        """Learn the rest of the opinions, which is how the answers to each question lean."""
        if not self.opinion_model:
            return self
        model = self.opinion_model.with_answers(passages.sample, passages.sample_questions)
        return self._replace(opinion_model=model)

    def with_corrected_opinions(self, codebook: Codebook, passages: Passages) -> Self:
        """Learn from the opinions that a person has given."""
        if not self.opinion_model:
            return self
        given = codebook.opinions
        known = np.array([*map(OPINIONS.index, given.values())], int)
        model = self.opinion_model.corrected(passages.table_of([*given]), known, passages.reader)
        return self._replace(opinion_model=model)

    def with_themes(self, codebook: Codebook, passages: Passages, keeps_meanings: bool) -> Self:
        """Learn a codebook's themes. It ``keeps_meanings`` if only the judgements are new."""
        known = [family.model for family in self.families] if keeps_meanings else []
        families = [
            _learned(family, codebook, passages, model)
            for family, model in zip_longest(codebook.families, known)
        ]
        return self._replace(families=families, coded_ids=[theme.id for theme in codebook.coded])

    def opinions_in_sample(self, passages: Passages) -> Coding:
        """Give the passages of the sample their opinions, among which key points are sought."""
        coding, block = Coding.blank(passages), next(passages.blocks())
        if self.opinion_model:
            chances = self.opinion_model.of_passages(block.table, block.questions)
            _fill_opinions(chances, block.positions, passages.units, coding)
        return coding

    def themes_of_topics(self, passages: Passages, topics: np.ndarray, n_topics: int) -> np.ndarray:
        """Take each unit's topic. Return each topic's commonest theme in the sample, or -1."""
        table, positions, _ = next(passages.blocks())
        mentions = _placed(_mentions(self, table), positions, passages.units)
        is_sampled = np.isin(np.arange(len(topics)), passages.units[positions])
        return mentions.of_topics(np.where(is_sampled, topics, -1), n_topics)

    def probabilities(self, table: PassageTable) -> np.ndarray:
        """Return a table of passages by coded themes. A split theme's go to its likeliest part."""
        columns = dict[str, np.ndarray]()
        for model, ids, wholes in self.families:
            own = model.of_passages(table)
            if wholes:
                is_likeliest = np.arange(len(ids)) == own.argmax(axis=1)[:, None]
                of_whole = np.max([columns[key] for key in wholes], axis=0)[:, None]
                within = np.where(is_likeliest, of_whole, np.minimum(own, of_whole))
                own = np.where(keyword_hits(table, model.themes, model.languages), own, within)
            columns.update(zip(ids, own.T, strict=True))
        return np.column_stack([columns[key] for key in self.coded_ids])

    def code(self, passages: Passages, opinions_of: Coding | None = None) -> Coding:
        """Give each passage its themes, and its opinion and key point unless those are known."""
        coding, parts = opinions_of or Coding.blank(passages), []
        coder = self._replace(opinion_model=None) if opinions_of else self
        for positions, chances, key_points, mentions in passages.map_blocks(_coded_block, coder):
            tell_count(0, 0)
            if chances is not None:
                _fill_opinions(chances, positions, passages.units, coding)
                coding.key_points[positions], coding.closeness[positions] = key_points
            parts.append(_placed(mentions, positions, passages.units))
        return coding._replace(mentions=Mentions.joined(parts))


class CodedBlock(NamedTuple):
    """What a coder finds in a block. Its ``mentions`` number the passages from 0."""

    positions: np.ndarray
    chances: np.ndarray | None  # Of each passage's opinions.
    key_points: tuple[np.ndarray, np.ndarray]  # Each passage's, and its closeness to that.
    mentions: Mentions


def read_ahead(passages: Passages, drafts: bool) -> None:
    """Let the model read the sample's passages, while Python works on their words."""
    sample, reader, n_jobs = passages.sample, passages.reader, passages.vectors.running.n_jobs

    def work_on_words() -> None:
        sample.derived(wording_features)
        if drafts:
            sample.derived(uses_by_word, reader.languages)

    if reader.model:
        _ = sample.content  # Both threads need the words.
        with meanwhile_in_python(work_on_words, n_jobs):
            _ = sample.vectors, reader.read_examples(seed_sentences()[0], n_jobs).vectors


def reading_words(passages: Passages) -> AbstractContextManager[None]:
    """Let the model read the sample's words, which themes will need, while other work goes on."""
    reader, n_jobs = passages.reader, passages.vectors.running.n_jobs
    if not reader.model or passages.vectors.student:
        return nullcontext()
    # The model remembers them for a while. The project's cache is left to one thread.
    job = partial(reader.encode, passages.sample.content.terms, n_jobs)
    return meanwhile_in_python(job, n_jobs)


def theme_meanings(codebook: Codebook) -> tuple[object, ...]:
    """Return all that decides what a coder's themes mean, to compare it."""
    families = (
        (*family.wholes, *((theme.id, theme.definition) for theme in family.themes))
        for family in codebook.families
    )
    return codebook.n_learned, *families


def theme_lessons(codebook: Codebook) -> tuple[object, ...]:
    """Return all that decides a coder's themes, to compare it."""
    texts = tuple(judgement for judgement in codebook.valid if judgement.kind == "text")
    passages = tuple(tuple(answers.items()) for answers in codebook.lessons.values())
    coded = ((theme.id, theme.is_chosen) for theme in codebook.coded)
    return theme_meanings(codebook), texts, passages, *coded


def shown_mentions(
    found: Mentions, codebook: Codebook, passages: Passages, unit_topics: np.ndarray
) -> Mentions:
    """Turn what the coder has ``found`` into mentions of the listed themes.

    A topic that is put in a theme overrules the coder, but not in a text of a coded sheet. A
    judged passage overrules all of those.
    """
    coded_ids = [theme.id for theme in codebook.coded]
    is_lost = np.zeros((len(codebook.topics) + 1, len(coded_ids)), bool)
    given, strengths = np.full(len(is_lost), -1), np.zeros(len(is_lost), np.float32)
    for number, topic in enumerate(codebook.topics):
        given[number] = codebook.numbers.get(topic.theme or "", -1)
        strengths[number] = _TOPIC_ASIDE if topic.is_aside else _WHOLE_TOPIC
        if topic.is_aside and topic.theme is not None:
            is_lost[number] = True
        elif given[number] >= 0:
            is_lost[number] = [key in topic.instead_of for key in coded_ids]
    numbers = np.array([codebook.numbers[key] for key in coded_ids], int)
    of_sheets = replace(codebook, judgements=tuple(j for j in codebook.judgements if j.coder))
    coded = CodedTextCells.of(of_sheets, codebook.shown).of_texts(passages.texts)
    is_coded = coded[passages.rows[found.passages], numbers[found.themes]] == 1
    kept = found.where(is_coded | ~is_lost[unit_topics[found.units], found.themes])
    topics = unit_topics[passages.units]
    at = np.flatnonzero(given[topics] >= 0)
    at = at[coded[passages.rows[at], given[topics[at]]] != 0]
    of_topics = Mentions(at, passages.units[at], given[topics[at]], strengths[topics[at]])
    mentions = Mentions.joined([kept._replace(themes=numbers[kept.themes]), of_topics])
    return _as_judged(mentions, codebook, passages)


def judged_passage_cells(codebook: Codebook, wordings: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions of the judged passages, and 1, 0 or NaN for each listed theme."""
    said = codebook.said_of_passages
    at = [i for i, wording in enumerate(wordings) if wording in said] if said else []
    return np.array(at, int), codebook.cells((said[wordings[i]] for i in at), codebook.shown)


def _as_judged(mentions: Mentions, codebook: Codebook, passages: Passages) -> Mentions:
    """Let what a person has said of a passage stand."""
    at, cells = judged_passage_cells(codebook, passages.wordings)
    if not len(at):
        return mentions
    judged, themes = np.nonzero(~np.isnan(cells))
    pairs = mentions.passages * cells.shape[1] + mentions.themes
    is_judged = np.isin(pairs, at[judged] * cells.shape[1] + themes)
    judged, themes = np.nonzero(cells == 1)
    strengths = np.full(len(judged), _JUDGED, np.float32)
    given = Mentions(at[judged], passages.units[at[judged]], themes, strengths)
    return Mentions.joined([mentions.where(~is_judged), given])


def _learned(
    family: Family, codebook: Codebook, passages: Passages, known: ThemeModel | None
) -> LearnedFamily:
    """Learn a family of themes. A ``known`` model has their meanings already."""
    themes = known.themes if known else [theme.definition for theme in family.themes]
    lessons = [codebook.lessons[theme.id] for theme in family.themes]
    passages = passages.first(codebook.n_learned)
    corpus, others = _judged_texts(family.themes, codebook, passages)
    corpus = corpus._replace(presumed=_choices(family.themes, lessons, passages))
    wordings, cells = judged_singly(themes, _some_lessons(lessons))
    singles = CodedTexts(passages.table_of(wordings), cells)
    meanings = known.meanings if known else None
    model = fit_themes(themes, corpus, [others, singles], passages.reader, meanings)
    return LearnedFamily(model, [theme.id for theme in family.themes], family.wholes)


def _judged_texts(
    themes: list[ThemeEntry], codebook: Codebook, passages: Passages
) -> tuple[CodedTexts, CodedTexts]:
    """Return the texts to learn from, with each judged one counted once; and other judged texts."""
    sample = passages.sample
    judged = CodedTextCells.of(codebook, themes)
    texts, digests, cells = (
        [one.wording for one in judged.judgements],
        judged.digests,
        judged.agreed,
    )
    of_sample = standing_judgements(digests, cells).rows_of(sample.text_digests, np.nan)
    _, firsts = np.unique(sample.text_digests, return_index=True)
    of_sample[np.setdiff1d(np.arange(len(of_sample)), firsts)] = np.nan
    outside = np.flatnonzero(~np.isin(digests, sample.text_digests))
    others = passages.table_of([texts[i] for i in outside], cuts=True)
    return CodedTexts(sample, of_sample), CodedTexts(others, cells[outside])


def _choices(
    themes: list[ThemeEntry], lessons: list[dict[str, bool]], passages: Passages
) -> np.ndarray | None:
    """Mark the texts that were chosen for a theme with 1, and those that were passed over with 0.

    With only yeses to learn from, a theme would spread far beyond the choice. Texts that came later
    are left open.
    """
    if not any(theme.is_chosen for theme in themes):
        return None
    table, rows = passages.sample, passages.sample_rows
    cells = np.full((len(table.texts), len(themes)), np.nan, np.float32)
    for column, theme, answers in zip(cells.T, themes, lessons, strict=True):
        chosen = table.rows[[answers.get(passage, False) for passage in table.passages]]
        if theme.is_chosen and len(chosen):
            column[rows < (theme.chosen_among or np.inf)] = 0
            column[chosen] = 1
    return cells


def _some_lessons(lessons: list[dict[str, bool]]) -> list[tuple[str, int, float]]:
    """List what the themes learn from: a passage, a theme's column, and 1 or 0."""
    listed = list[tuple[str, int, float]]()
    for column, answers in enumerate(lessons):
        for answer in (True, False):
            wordings = [wording for wording in answers if answers[wording] == answer]
            chosen = np.argsort(digests_of(wordings))[:_MOST_LESSONS]
            listed += [(wordings[i], column, float(answer)) for i in chosen]
    return listed


def _coded_block(block: Block, coder: Coder) -> CodedBlock:
    table, positions, questions = block
    chances, key_points = None, (np.full(len(positions), -1), np.zeros(len(positions), np.float32))
    if coder.opinion_model:
        chances = coder.opinion_model.of_passages(table, questions)
        opinions, sureness = chances.argmax(axis=1), chances.max(axis=1).astype(np.float32)
        fill_key_points(coder.key_point_rules, table, opinions, sureness, *key_points)
    return CodedBlock(positions, chances, key_points, _mentions(coder, table))


def _mentions(coder: Coder, table: PassageTable) -> Mentions:
    """Find the themes of a table's passages, each of which is a unit of its own."""
    if not coder.families:
        return Mentions.none()
    probabilities = coder.probabilities(table)
    at, themes = np.nonzero(probabilities > 0.5)
    general = [
        key
        for model, ids, _ in coder.families
        for key, theme in zip(ids, model.themes, strict=True)
        if theme.is_general
    ]
    is_general = np.isin(coder.coded_ids, general)[themes]
    strengths = np.where(is_general, _GENERAL, probabilities[at, themes]).astype(np.float32)
    return Mentions(at, at, themes, strengths)


def _placed(mentions: Mentions, positions: np.ndarray, units: np.ndarray) -> Mentions:
    """Number a block's mentions by all the passages, given the ``positions`` of its own."""
    at = positions[mentions.passages]
    return mentions._replace(passages=at, units=units[at])


def _fill_opinions(
    chances: np.ndarray, positions: np.ndarray, units: np.ndarray, coding: Coding
) -> None:
    """Write in the opinions of the passages at some positions, and of their units."""
    coding.opinions[positions] = chances.argmax(axis=1)
    coding.sureness[positions] = chances.max(axis=1)
    of_block, starts = np.unique(units[positions], return_index=True)
    coding.unit_opinions[of_block] = joint_opinions(chances, starts).argmax(axis=1)
