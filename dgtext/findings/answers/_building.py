"""From a map's results and the user's columns to a report."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.findings._changes import Baseline, Contrast, contrast_of
from dgtext.findings._effects import better_way, effect_table, scored_texts
from dgtext.findings._points import PhraseIndex, Point, main_points
from dgtext.findings._results import ANY, MapResults, Subjects, counted_opinions, scoring_opinions
from dgtext.findings._scores import levels_like_codes
from dgtext.findings._shares import Checks, audit_table, share_table
from dgtext.findings._trends import Periods
from dgtext.findings.answers._changed import change_answer, timeline_of
from dgtext.findings.answers._costs import category_answer, cost_answer
from dgtext.findings.answers._report import COMPLAINTS, COSTS, Answer, Finding, Report, ScoreStyle
from dgtext.findings.answers._said import Quoter, remarks_of, said_answer
from dgtext.findings.answers._trust import trust_answer
from dgtext.io.values._typed_columns import CATEGORIES, TypedColumn

_FEW_OPINIONS = "These texts give few clear opinions, so the report is of their themes alone."


class Context(NamedTuple):
    """What a report knows beside the texts. A part that needs what is missing is left out."""

    score: TypedColumn | None = None
    periods: Periods | None = None
    baselines: Sequence[Baseline] = ()  # The first in which anything has changed is taken.
    checks: Checks | None = None
    notes: Sequence[str] = ()


def report_on(
    results: MapResults, context: Context, known_phrases: Callable[[], PhraseIndex] | None = None
) -> Report:
    """Answer each question that the context allows. The texts' phrases may be known."""
    opinions, quoter = counted_opinions(results), Quoter(results)
    score, periods = context.score, context.periods
    score = score if score and not np.isnan(score.values).all() else None
    audit = audit_table(results, context.checks)
    shares = share_table(results, opinions, audit)
    phrases = (known_phrases or partial(PhraseIndex.of, results))() if opinions else None
    points = {opinion: main_points(results, phrases, opinion) for opinion in opinions if phrases}
    asked = [COMPLAINT, REQUEST, PRAISE] if opinions else [ANY]
    answers = [said_answer(results, shares, i, points.get(i, ()), quoter) for i in asked]

    style = effects = None
    has_writers = score and len(scored_texts(score, results.has_answer))
    if score and score.kind != CATEGORIES:
        subjects = Subjects.of_themes(results, scoring_opinions(opinions))
        style = ScoreStyle.of(score, better_way(subjects, score))
        if has_writers:
            effects = effect_table(subjects, score, periods)
            answers.append(cost_answer(results, effects, score, style, bool(periods), quoter))
    elif score and has_writers:
        answers.append(category_answer(results, score, quoter))
    contrast = _contrast(results, context._replace(score=score), opinions)
    baseline, changes = contrast[:2] if contrast else (None, None)
    if contrast:
        answers.append(change_answer(contrast, style, quoter))
    answers.append(trust_answer(results, audit))

    notes = [_answers_line(results), *results.notes, *context.notes]
    notes += [
        _codes_line(results, score) if score and style else "",
        _FEW_OPINIONS * (not opinions),
    ]
    return Report(
        n_texts=int(results.has_answer.sum()),
        notes=[*filter(None, notes)],
        opinions=opinions,
        shares=shares,
        audit=audit,
        style=style,
        effects=effects,
        baseline=baseline,
        changes=changes,
        timeline=timeline_of(results, periods, shares, changes) if periods else None,
        answers=answers,
        priority=_priority(results, answers, points.get(COMPLAINT, ())),
    )


def _contrast(results: MapResults, context: Context, opinions: list[int]) -> Contrast | None:
    """Compare by the first baseline that shows a change, or else by the very first."""
    first = None
    for baseline in context.baselines:
        contrast = contrast_of(results, baseline, opinions, context.score, context.periods)
        if contrast.table["significant"].any():
            return contrast
        first = first or contrast
    return first


def _priority(
    results: MapResults, answers: list[Answer], points: Sequence[list[Point]]
) -> Finding | None:
    """Choose the complaint that costs most. If none clearly costs anything, take the commonest."""
    by_key = {answer.key: answer.findings for answer in answers}
    reasons = {COSTS: "Its complaints cost most", COMPLAINTS: "It has the most complaints"}
    for key, reason in reasons.items():
        for finding in by_key.get(key, ()):
            if (selection := finding.selection) and selection.opinion == COMPLAINT:
                remarks = remarks_of(results, selection, points[selection.theme])
                name, detail = results.theme_names[selection.theme], f"{reason}: {finding.detail}."
                return finding._replace(name=name, detail=detail, quote="", remarks=remarks)
    return None


def _codes_line(results: MapResults, score: TypedColumn) -> str:
    """Point out the levels of a score that its texts show to be out of line."""
    if not (codes := [f"{level:g}" for level in levels_like_codes(results, score)]):
        return ""
    looks = "looks like a code" if len(codes) == 1 else "look like codes"
    return (
        f'In {score.name!r}, {" and ".join(codes)} {looks} for "don\'t know", since those texts '
        f"are not in line with the rest of the scale. If so, pass --missing {','.join(codes)}."
    )


def _answers_line(results: MapResults) -> str:
    """Say how many texts the shares are of, if that is not all of them."""
    n_answers, n_texts = results.has_answer.sum(), len(results.texts)
    if n_answers == n_texts:
        return ""
    return (
        f"{n_answers:,} of {n_texts:,} wrote something, and every share is of those. "
        'The rest are blank, or gave no answer, as in "N/A".'
    )
