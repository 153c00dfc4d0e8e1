"""A project: the user's texts, columns, themes and judgements, with what was worked out of them."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from dgtext._core._validation import draw_seed
from dgtext.coding._coding import Coding, Mentions
from dgtext.coding.drafting._draft import MOST_THEMES, draft_themes
from dgtext.coding.themes._frame import FrameEntry
from dgtext.coding.themes._list import GENERAL
from dgtext.findings._results import MapResults, count_themes
from dgtext.findings._tables import theme_table, topic_table
from dgtext.passages._passages import Passages, VectorCache
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import AUTO, MapSettings, Running
from dgtext.passages.preparing._asides import COMPLAINT, NO_ANSWER, PRAISE
from dgtext.passages.preparing._preparer import Answers, PreparedUnits
from dgtext.project._codebook import Codebook, TopicEntry
from dgtext.project._coded_texts import agreement_lines, mention_opinions, model_lines
from dgtext.project._coder import (
    Coder,
    read_ahead,
    reading_words,
    shown_mentions,
    theme_lessons,
    theme_meanings,
)
from dgtext.project._columns import UserColumns
from dgtext.project._history import History, ProjectState
from dgtext.project._key_points import KeyPoints, key_point_entries, with_key_points
from dgtext.project._later import LaterTexts
from dgtext.project._reporting import Reported, Reporter
from dgtext.project._starting import for_topics, spare_the_model, with_usable_model
from dgtext.project.edits._edit import Edit
from dgtext.project.storage._writing import write_project
from dgtext.topics._fitting import Prepared, fit_topic_map
from dgtext.topics._map import TopicMap
from dgtext.topics._sheet import Heading
from dgtext.topics.growing._emerging import updated
from dgtext.topics.naming._namer import distinct_names

_CODED_ANEW = (
    "This project's coder was an earlier release's, or is gone. All of its texts are now coded "
    "anew, so some counts may move. Every judgement and check is kept."
)
_NO_KEY_POINTS = (
    "An earlier release made this project, so it has no key points. They are found when its texts "
    "are next coded: at an edit of a theme, or with a later file."
)


@dataclass(frozen=True, eq=False, repr=False)
class Project:
    """Each change makes a new one, so a failure leaves the old one whole.

    One that was opened without a ``coder`` keeps its coding until something needs a new one.
    """

    parameters: Mapping[str, Any]  # Those of ``CorpusMap``, and the "output" of its ``set_output``.
    passages: Passages
    topic_map: TopicMap
    columns: UserColumns
    codebook: Codebook
    coding: Coding  # With the themes as they are listed.
    coder: Coder | None
    found: Mentions  # What the coder has found, before any topic or judgement overrules it.
    notes: tuple[str, ...] = ()  # What a reader must know of how it was made.
    history: History = field(default_factory=History)
    is_edited: bool = False  # Whether it holds work that a person has done in the workbench.

    @classmethod
    def fit(
        cls,
        answers: Answers,
        vectors: ArrayLike | None,
        codebook: Codebook,
        columns: UserColumns,
        parameters: Mapping[str, Any],
        begin: Callable[[str], None],
    ) -> "Project":
        """Code some texts by a codebook or a draft, and map them. ``begin`` announces a stage."""
        settings, running = MapSettings.of(parameters, vectors is not None), running_by(parameters)
        settings, notes = with_usable_model(settings, answers.parts, parameters["pretrained"])
        prepared = Prepared.of(answers, settings, vectors is not None)
        reader = PassageReader(settings.languages or ("en",), settings.coding_model)
        cache = VectorCache(reader, running)
        passages = Passages.of(answers.texts, prepared.units, prepared.preparer, cache)
        notes += spare_the_model(passages) if parameters["pretrained"] == AUTO else []

        read_ahead(passages, drafts=not codebook.themes)
        with reading_words(passages):
            coder = Coder.untaught().with_survey(passages)
        with coder.reading_again(passages):
            codebook = replace(_drafted(codebook, passages, settings), n_learned=len(answers.texts))
            coder = coder.with_themes(codebook, passages, keeps_meanings=False)
            begin("Finding topics")
            seed = draw_seed(parameters["random_state"])
            themes_of_topics = partial(coder.themes_of_topics, passages)
            topic_map, headings = fit_topic_map(
                for_topics(prepared, passages), vectors, themes_of_topics, running, seed, begin
            )
            begin("Finding key points, and coding the texts")

        coder = coder.with_answers(passages)
        key_points = KeyPoints((), []).with_those_in(passages, coder.opinions_in_sample(passages))
        coder = coder._replace(key_point_rules=key_points.rules)
        coding = coder.code(passages)
        codebook = replace(codebook, key_points=key_points.entries)
        codebook = _with_topics(codebook, topic_map, headings, settings.n_themes or MOST_THEMES)
        parts = replace(passages), topic_map, columns, codebook, coding, coder, coding.mentions
        return cls(parameters, *parts, tuple(notes))._as_shown()._with_themes_by_size()

    def place(self, answers: Answers, vectors: ArrayLike | None = None) -> LaterTexts:
        """Put other texts on the map, and code them. The project does not change."""
        return LaterTexts(self, answers, vectors)

    def add(self, later: LaterTexts, columns: UserColumns) -> "Project":
        """Take in those of some placed texts that are new, with their ``columns``.

        Each new subject among them gets a topic and a theme, and what is newly said a key point.
        """
        if not len(later.new_rows):
            return self
        before, project, new = self.recoded(), later.extended, later.new_part
        codebook, n_topics = project.codebook, len(project.codebook.topics)
        topic_map = updated(
            project.topic_map, new.answers.texts, new.units, new.placed, new.emerging, self.running
        )
        taken = [*(topic.name for topic in codebook.topics), *codebook.groups]
        topics = map(TopicEntry, distinct_names(new.emerging.names, "Topic", taken))
        codebook = replace(codebook, topics=(*codebook.topics, *topics))
        coding = project.coding._replace(mentions=project.found).followed_by(later.coding_of(new))
        grown = replace(
            project,
            passages=project.passages.followed_by(new.passages),
            topic_map=topic_map,
            columns=project.columns.followed_by(columns.of_rows(later.new_rows.tolist())),
            codebook=codebook.with_a_theme_for_each(range(n_topics, len(codebook.topics))),
            coding=coding,
            found=coding.mentions,
        )
        return grown._as_shown()._noting(f"adding {columns.files[0].name}", before)

    def apply(self, *edits: Edit) -> "Project":
        """Make some edits, each of which can be undone, and code the texts by the result."""
        draft = self
        for edit in edits:
            changed = edit.made(draft)
            if theme_meanings(changed.codebook) != theme_meanings(draft.codebook):
                # A theme may be about what only a later file speaks of.
                relearned = replace(changed.codebook, n_learned=len(self.texts))
                changed = changed.with_codebook(relearned)
            draft = changed._noting(edit.label(draft.codebook), draft)
        return self.changed_to(draft)

    def undo(self) -> "Project":
        """Take back the latest edit, or the latest file."""
        *steps, step = self.history.steps
        codebook, roles, n_texts = step.before(self.state)
        project = self._of_first(n_texts, len(codebook.topics))
        project = project._with_first_key_points(len(codebook.key_points))
        columns = replace(project.columns, roles=roles)
        history = replace(self.history, steps=(*steps,))
        draft = replace(project, codebook=codebook, columns=columns, history=history)
        return project.changed_to(draft)

    def report(self) -> Reported:
        """Report on the project's own texts, by the roles of its columns."""
        return Reporter(self, self.columns.kept()).report(self)

    def save(self, draft: Path) -> None:
        """Write the project's file."""
        write_project(self, draft)

    @property
    def texts(self) -> list[str]:
        """Each row's whole text."""
        return self.passages.texts

    @property
    def running(self) -> Running:
        """How many threads work on it, and whether they show their progress."""
        return running_by(self.parameters)

    @property
    def state(self) -> ProjectState:
        """All that an edit can change."""
        return ProjectState(self.codebook, self.columns.roles, len(self.texts))

    @property
    def unit_topics(self) -> np.ndarray:
        """The number under which each unit's topic is shown."""
        return self.codebook.topic_numbers[self.topic_map.sheet.topics]

    @property
    def lacks_key_points(self) -> bool:
        """Whether an earlier release coded the texts, before there were key points."""
        return not self.coder and not self.codebook.key_points and self.coding.has_opinions

    @property
    def key_points(self) -> KeyPoints:
        """The key points' entries, and the coder's rules for them."""
        return KeyPoints(self.codebook.key_points, self.coder.key_point_rules if self.coder else [])

    @cached_property
    def results(self) -> MapResults:
        """What the tables, the findings and the page are made from."""
        topic_map, codebook, coding = self.topic_map, self.codebook, self.coding
        sheet, names = topic_map.sheet._replace(topics=self.unit_topics), [*codebook.groups]
        themes = coding.mentions.of_topics(sheet.topics, len(codebook.topics))
        for number, topic in enumerate(codebook.topics):
            if topic.theme in codebook.numbers or (topic.is_aside and topic.theme is not None):
                themes[number] = codebook.numbers.get(topic.theme or "", -1)
        headings = [Heading(topic.name, topic.is_aside) for topic in codebook.topics]
        topics = topic_table(sheet, topic_map.found_topics, headings, themes)
        opinions = mention_opinions(coding, codebook, self.passages)
        counts = count_themes(coding, opinions, sheet.rows, len(names))
        return MapResults(
            passages=self.passages,
            coding=coding,
            mention_opinions=opinions,
            sheet=sheet,
            topics=topics,
            themes=theme_table(names, topics, counts, codebook.parents),
            n_topics=len(headings),
            unmerged=topic_map.sheet.topics,
            detail_names=topic_map.detail_names,
            duplicate_threshold=self.running.duplicate_threshold,
            is_cut=topic_map.preparer.cuts,
            no_answer=topic_map.asides.get(NO_ANSWER, -1),
            is_later=topic_map.is_later,
            remaining_bias=topic_map.remaining_bias,
            theme_ids=codebook.listed,
            theme_meanings=[*map(codebook.meaning_of, codebook.shown)],
            theme_parents=codebook.parents,
            key_point_entries=key_point_entries(codebook),
            key_point_numbers=codebook.key_point_numbers,
            unquoted=frozenset(codebook.unquoted),
            notes=self.notes_on(self.texts),
            left_out=topic_map.left_out,
        )

    def notes_on(self, texts: list[str]) -> list[str]:
        """Return what the reader of a report on its own texts, or on later ones, must know."""
        of_coders = *agreement_lines(self.codebook), *model_lines(self.codebook, texts)
        return [*self.notes, *of_coders, *[_NO_KEY_POINTS] * self.lacks_key_points]

    @cached_property
    def with_coder(self) -> "Project":
        """The project itself, if it has a coder. Otherwise one is learned, and codes all anew."""
        if self.coder:
            return self
        preparer, sheet, codebook = self.topic_map.preparer, self.topic_map.sheet, self.codebook
        units = PreparedUnits(
            sheet.rows, sheet.texts, preparer.contents(sheet.texts), [], sheet.questions
        )
        passages = Passages.of(self.texts, units, preparer, replace(self.passages.vectors))
        if self.parameters["pretrained"] == AUTO and not len(passages.vectors.known.digests):
            spare_the_model(passages)
        passages.keeps_blocks = self.passages.keeps_blocks
        n_fitted = [*(file.start for file in self.columns.files), len(self.texts)][1]
        coder = Coder.untaught().with_opinions(passages.first(n_fitted))
        coder = coder.with_corrected_opinions(codebook, passages) if codebook.opinions else coder
        coder = coder.with_themes(codebook, passages, keeps_meanings=False)
        coding = coder.code(passages)
        parts = {"passages": passages, "coder": coder, "coding": coding, "found": coding.mentions}
        project = replace(self, **parts)._as_shown()  # type: ignore[arg-type]
        if not codebook.key_points:
            return project.with_key_points(project.key_points.with_those_in(passages, coding))
        known = dict(zip(self.passages.wordings, self.coding.key_points.tolist(), strict=True))
        return project.with_key_points(project.key_points.with_rules_from(passages, coding, known))

    def with_key_points(self, key_points: KeyPoints) -> Self:
        """Take more key points than it has."""
        assert self.coder
        added = key_points.rules[len(self.coder.key_point_rules) :]
        return replace(
            self,
            codebook=replace(self.codebook, key_points=key_points.entries),
            coder=self.coder._replace(key_point_rules=key_points.rules),
            coding=with_key_points(self.coding, added, self.passages),
        )

    def recoded(self) -> "Project":
        """Return ``with_coder``, and tell the user if that has coded the texts anew."""
        if not self.coder:
            warnings.warn(_CODED_ANEW, stacklevel=4)
        return self.with_coder

    def with_codebook(self, codebook: Codebook) -> Self:
        """Return a draft, whose coding is out of date until ``changed_to`` has taken it."""
        return replace(self, codebook=codebook)

    def with_parameters(self, **parameters: Any) -> Self:
        """Change some parameters, such as ``n_jobs``, that a fit does not depend on."""
        changed = replace(self, parameters={**self.parameters, **parameters})
        cache = replace(self.passages.vectors, running=changed.running)
        return replace(changed, passages=replace(self.passages, vectors=cache))

    def changed_to(self, draft: "Project") -> "Project":
        """Code the texts by a draft's codebook. Only what that has changed is learned again."""
        old, new, passages = self.codebook, draft.codebook, self.passages
        if not self.coder:
            return draft if _coding_basis(old) == _coding_basis(new) else draft.recoded()
        coder, has_same_opinions = self.coder, new.opinions == old.opinions
        if not has_same_opinions:
            coder = coder.with_corrected_opinions(new, passages)
        if theme_lessons(new) != theme_lessons(old):
            coder = coder.with_themes(new, passages, theme_meanings(new) == theme_meanings(old))
        if coder is self.coder:
            return draft._as_shown()
        coding = coder.code(passages, self.coding if has_same_opinions else None)
        return replace(draft, coder=coder, coding=coding, found=coding.mentions)._as_shown()

    def _as_shown(self) -> Self:
        mentions = shown_mentions(self.found, self.codebook, self.passages, self.unit_topics)
        return replace(self, coding=self.coding._replace(mentions=mentions))

    def _noting(self, label: str, before: "Project") -> Self:
        return replace(self, history=self.history.with_step(label, before.state, self.state))

    def _of_first(self, n_texts: int, n_topics: int) -> Self:
        """Take back the latest files and splits, but leave the codebook as it is."""
        if (n_texts, n_topics) == (len(self.texts), len(self.codebook.topics)):
            return self
        passages = self.passages.first(n_texts)
        return replace(
            self,
            passages=passages,
            topic_map=self.topic_map.as_before(n_texts, n_topics),
            columns=self.columns.of_rows(range(n_texts)),
            coding=self.coding.of_first(passages),
            found=self.found.where(self.found.passages < len(passages.units)),
        )

    def _with_first_key_points(self, count: int) -> Self:
        """Take back the key points of the latest files, but leave the codebook as it is."""
        if count == len(self.codebook.key_points):
            return self
        rules = [rule.below(count) for rule in self.key_points.rules if rule.numbers.min() < count]
        numbers, closeness = self.coding.key_points, self.coding.closeness
        coding = self.coding._replace(
            key_points=np.where(numbers < count, numbers, -1),
            closeness=closeness * (numbers < count),
        )
        coder = self.coder and self.coder._replace(key_point_rules=rules)
        return replace(self, coding=coding, coder=coder)

    def _with_themes_by_size(self) -> Self:
        rows, groups = self.topic_map.sheet.rows, [*self.codebook.groups.items()]
        sizes = self.coding.mentions.of_texts(rows, len(groups)).sum(axis=1)
        by_size = dict(groups[i] for i in np.argsort(-sizes, kind="stable"))
        return self.with_codebook(self.codebook.with_groups(by_size))._as_shown()


def running_by(parameters: Mapping[str, Any]) -> Running:
    """Return the parameters that a user may change after the fit."""
    threshold = float(parameters["duplicate_threshold"])
    return Running(parameters["n_jobs"], parameters["verbose"], threshold)


def _drafted(codebook: Codebook, passages: Passages, settings: MapSettings) -> Codebook:
    """Draft the themes of a codebook that has none."""
    if codebook.themes:
        return codebook
    banned = settings.left_out.banned
    drafted = draft_themes(passages.sample, passages.reader, settings.n_themes, banned)
    return codebook.with_frame(map(FrameEntry, drafted), is_drafted=True)


def _with_topics(
    codebook: Codebook, topic_map: TopicMap, headings: Iterable[Heading], most_themes: int
) -> Codebook:
    """Enter a fit's topics. Bare praise and complaints are general remarks; other asides are none.

    If no subject recurs, as in a script without spaces, each of the largest topics is a theme.
    """
    topics = [TopicEntry(*heading) for heading in headings]
    [general] = codebook.groups.get(GENERAL, [""])
    for name, topic in topic_map.asides.items():
        topics[topic] = replace(topics[topic], theme=general if name in (PRAISE, COMPLAINT) else "")
    heard = [] if codebook.themes else [i for i, topic in enumerate(topics) if not topic.is_aside]
    return replace(codebook, topics=tuple(topics)).with_a_theme_for_each(heard[:most_themes])


def _coding_basis(codebook: Codebook) -> tuple[object, ...]:
    """Return all of a codebook that the coding depends on. Names and checks are no part of it."""
    topics = [replace(topic, name="") for topic in codebook.topics], [*codebook.topic_numbers]
    judgements = [judgement for judgement in codebook.valid if judgement.kind != "check"]
    return theme_lessons(codebook), codebook.listed, topics, judgements
