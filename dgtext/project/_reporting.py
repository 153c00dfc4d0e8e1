"""What a report knows beside the texts: the sides that it may compare, and the user's checks."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from cachetools import LRUCache
from scipy.stats import rankdata

from dgtext.coding._coding import Coding, Mentions
from dgtext.coding._seeds import OPINIONS
from dgtext.coding.themes._audit import Retest
from dgtext.findings._changes import FILES, Baseline, EarlierTexts
from dgtext.findings._results import MapResults
from dgtext.findings._shares import LEAST_CHECKED, CheckedSample, Checks, sample_order
from dgtext.findings.answers._building import Context, report_on
from dgtext.findings.answers._report import Report
from dgtext.io.values._typed_columns import CATEGORIES, TypedColumn
from dgtext.key_points._privacy import Privacy
from dgtext.passages._digests import digests_of
from dgtext.passages._passages import Passages
from dgtext.project._codebook import Codebook
from dgtext.project._coded_texts import CodedTextCells
from dgtext.project._coder import (
    judged_passage_cells,
    shown_mentions,
    theme_lessons,
)
from dgtext.project._columns import TakenFile, UserColumns
from dgtext.project._even_coding import evened
from dgtext.project._later import LaterTexts
from dgtext.reports._columns import KeptColumns
from dgtext.topics.growing._emerging import emerging_among

if TYPE_CHECKING:
    from dgtext.project._project import Project

_KEPT_CODINGS = 4
_Codings = LRUCache[object, Mentions]


class Reported(NamedTuple):
    """A report, with the texts and the columns that it is of."""

    results: MapResults
    kept: KeptColumns
    report: Report


class Reporter:
    """Reports on a project's own texts. It keeps what no edit of the themes changes.

    Its notes name the command's flags, unless they are ``worded`` otherwise.
    """

    def __init__(
        self,
        project: "Project",
        kept: KeptColumns,
        compares_files: bool = True,
        worded: Callable[[str], str] = str,
    ) -> None:
        self.kept, self._project, self._worded = kept, project, worded
        self._latest_file = project.columns.latest_file if compares_files else None
        self._codings: _Codings = LRUCache(_KEPT_CODINGS)  # Each check asks for the same again.

    def report(self, project: "Project") -> Reported:
        """Report on the project, or on a later state of it with the same texts and topics."""
        results, kept, checks = project.results, self.kept, None
        if project.codebook.said_in_checks:
            checks = _checks(project, results, _checked_sample(project), None, self._codings)
        baselines = evened(self._baselines, project, results)
        context = Context(kept.score, kept.periods, baselines, checks, kept.notes, kept.grouping)
        report = report_on(results, context, self._privacy)
        return Reported(results, kept, report._replace(notes=[*map(self._worded, report.notes)]))

    @cached_property
    def _privacy(self) -> Privacy:
        return Privacy(self._project.texts, self._project.passages.reader)

    @cached_property
    def _baselines(self) -> list[Baseline]:
        """The user's baseline, or else that of the latest file, or else those of the dates."""
        project = self._project
        if self._latest_file and not (self.kept.compared or self.kept.roles.period):
            return [_of_latest_file(project, self._latest_file)]
        if baselines := self.kept.baselines(project.results.has_answer):
            first, means = baselines[0], project.passages.unit_means
            new = emerging_among(
                project.topic_map, means, first.is_after, first.is_before, project.running
            )
            baselines[0] = first._replace(new=new)
        return baselines


def file_baseline(
    later: LaterTexts, kept: KeptColumns, earlier: UserColumns
) -> tuple[Baseline, KeptColumns]:
    """Set a later file against a project's texts, and against their scores if ``earlier`` has any.

    The file's columns come back too, with its scores numbered as the earlier ones are.
    """
    both, scores, note = _scores_of_both(earlier, kept), None, ""
    if both:
        scores = both.values[: earlier.n_texts]
        kept = kept.with_score_on_scale_of(both.rows(np.arange(earlier.n_texts, len(both.values))))
    elif kept.score:
        note = (
            f"The saved map has no scores like those of {kept.roles.label!r} to compare them with."
        )
    later.project.recoded()  # It tells the user if the earlier texts are coded anew.
    texts = EarlierTexts(later.extended.results, scores, earlier.days() if both else None)
    baseline = Baseline.of_files(texts, later.is_known, later.new_subjects())
    return baseline._replace(note=note, file_starts=(*earlier.file_starts, earlier.n_texts)), kept


def later_report(
    later: LaterTexts,
    results: MapResults,
    kept: KeptColumns,
    baseline: Baseline,
    checked: CheckedSample | None,
) -> Reported:
    """Report on a later file. Its own columns' baseline comes first, if the user has named one."""
    baselines, checks = [baseline], None
    if kept.compared or (not baseline.is_after.any() and kept.periods):
        baselines = kept.baselines(results.has_answer)
    baselines = evened(baselines, later.project, results)
    if checked is not None:
        checks = _checks(later.project, results, checked, later.passages, LRUCache(_KEPT_CODINGS))
    context = Context(kept.score, kept.periods, baselines, checks, kept.notes, kept.grouping)
    return Reported(results, kept, report_on(results, context))


def checked_table(project: "Project") -> np.ndarray:
    """Return every check, as a table of texts by listed themes with 1, 0 or NaN."""
    codebook, said = project.codebook, project.codebook.said_in_checks
    cells = np.full((len(project.texts), len(codebook.listed)), np.nan, np.float32)
    cells[[*said]] = codebook.cells(said.values(), codebook.shown)
    return cells


def counted_checks(project: "Project") -> np.ndarray:
    """Return those checks that are a random sample of the texts as they are now.

    Those are a sheet's that was drawn from all of them, and each theme's up to its first gap in the
    project's random order. A later file makes gaps, and earlier checks count again as those fill.
    """
    cells, order = checked_table(project), sample_order(project.results.has_answer)
    counts = np.zeros(cells.shape, bool)
    counts[order] = np.isnan(cells[order]).cumsum(axis=0) == 0
    for check in project.codebook.judgements:
        if check.drawn_from == len(cells):
            counts[check.row] = True
    return np.where(counts, cells, np.nan)


def _checked_sample(project: "Project") -> CheckedSample:
    """Return the counted checks. A merged theme has the opinions of all its parts."""
    codebook, themes = project.codebook, counted_checks(project)
    opinions = np.full((len(OPINIONS), *themes.shape), np.nan, np.float32)
    for (row, key), said in codebook.opinions_in_checks.items():
        if said and key in codebook.numbers:
            cells = opinions[:, row, codebook.numbers[key]]
            cells[:] = np.fmax(cells, np.isin(OPINIONS, [*said]))
    return CheckedSample(themes, opinions)


def _of_latest_file(project: "Project", file: TakenFile) -> Baseline:
    """The new subjects of a file are the topics that it has added."""
    results, topic_map = project.results, project.topic_map
    sheet, is_after = results.sheet, np.arange(len(results.texts)) >= file.start
    added = [topic for topic in topic_map.discs if topic >= topic_map.n_fitted_topics]
    members = {topic: np.unique(sheet.rows[sheet.topics == topic]) for topic in added}
    groups = [
        (results.topic_names[topic], len(rows), rows.tolist())
        for topic, rows in members.items()
        if len(rows) and rows[0] >= file.start and not results.is_aside[topic]
    ]
    new = pd.DataFrame(groups, columns=["name", "size", "members"])
    after, starts = f"in {file.name}", project.columns.file_starts
    return Baseline(FILES, "before", after, ~is_after, is_after, new=new, file_starts=starts)


def _scores_of_both(earlier: UserColumns, kept: KeptColumns) -> TypedColumn | None:
    """Read both files' scores as one column, so that a word on a scale has one number."""
    label, score = kept.roles.label, kept.score
    if not (label and score) or (cells := earlier.cells.get(earlier.own_name(label))) is None:
        return None
    with suppress(ValueError):
        reading = kept.roles.reading
        both = reading.score(reading.column(label, cells + kept.cells[label], is_score=True))
        # A file that lacks a level may number its words otherwise, but never in another order.
        joint, alone = (
            rankdata(v, nan_policy="omit") for v in (both.values[len(cells) :], score.values)
        )
        is_in_order = np.array_equal(joint, alone, equal_nan=True)
        if both.kind == score.kind and (score.kind == CATEGORIES or is_in_order):
            return both
    return None


def _checks(
    project: "Project",
    results: MapResults,
    checked: CheckedSample,
    later: Passages | None,
    codings: _Codings,
) -> Checks:
    """Add what the coder was told. If that is of the checked texts, it is retested without it."""
    codebook, is_sampled = project.codebook, ~np.isnan(checked.themes).all(axis=1)
    checks = Checks(checked, _settled_cells(codebook, results))
    before = _untold(codebook, results, is_sampled)
    if is_sampled.sum() < LEAST_CHECKED or before.valid == codebook.valid:
        return checks
    project = project.with_coder
    passages = later or project.passages

    def marks(untold: Codebook) -> np.ndarray:
        if (key := theme_lessons(untold)) not in codings:
            assert project.coder
            coder = project.coder.with_themes(untold, project.passages, keeps_meanings=True)
            codings[key] = coder.code(passages, Coding.blank(passages)).mentions
        mentions = shown_mentions(codings[key], untold, passages, results.sheet.topics)
        return mentions.of_texts(results.sheet.rows, len(codebook.listed)).T.toarray().astype("f4")

    untaught = _untold(codebook, results, np.ones_like(is_sampled))
    return checks._replace(retest=Retest(marks(before), marks(untaught)))


def _untold(codebook: Codebook, results: MapResults, is_withheld: np.ndarray) -> Codebook:
    """Take from a codebook what people say of the themes of some texts, and of their passages.

    What a language model says stays, since a check is to measure that too.
    """
    teaching = [one for one in codebook.judgements if one.kind != "check" and (one.yes or one.no)]
    teaching = [one for one in teaching if not one.model]
    if not teaching:
        return codebook
    texts = [results.texts[i] for i in np.flatnonzero(is_withheld)]
    texts += compress(results.passages.wordings, is_withheld[results.passages.rows])
    is_taken = np.isin(digests_of(one.wording for one in teaching), digests_of(texts))
    taken = {one for one, is_one in zip(teaching, is_taken, strict=True) if is_one}
    kept = tuple(one for one in codebook.valid if one not in taken)
    return replace(codebook, judgements=kept, n_withdrawn=0)


def _settled_cells(codebook: Codebook, results: MapResults) -> np.ndarray:
    """Say which themes a person has settled for each text, with NaN for those that are open.

    A text has a theme if one of its passages was judged to. It lacks it if all were judged to.
    """
    of_people = replace(codebook, n_withdrawn=len(codebook.judgements))
    cells = CodedTextCells.of(of_people, codebook.shown).of_texts(results.texts)
    at, of_passages = judged_passage_cells(codebook, results.passages.wordings)
    n_noes, n_yeses = np.zeros((2, *cells.shape), int)
    np.add.at(n_noes, results.passages.rows[at], of_passages == 0)
    np.add.at(n_yeses, results.passages.rows[at], of_passages == 1)
    cells[n_noes == np.bincount(results.passages.rows)[:, None]] = 0
    cells[n_yeses > 0] = 1
    return cells
