"""From a map's results and the user's columns to a report."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.findings._baselines import Baseline
from dgtext.findings._changes import change_table
from dgtext.findings._effects import better_way, effect_table, scored_texts
from dgtext.findings._groups import ANY, Subjects, counted_opinions, scoring_opinions
from dgtext.findings._periods import Periods
from dgtext.findings._points import PhraseIndex, Point, main_points
from dgtext.findings._results import MapResults
from dgtext.findings._shares import Checks, audit_table, share_table
from dgtext.findings.answers._changed import change_answer
from dgtext.findings.answers._costs import category_answer, cost_answer
from dgtext.findings.answers._quotes import Quoter
from dgtext.findings.answers._report import COMPLAINTS, COSTS, Answer, Finding, Report
from dgtext.findings.answers._said import remarks_of, said_answer
from dgtext.findings.answers._timeline import timeline_of
from dgtext.findings.answers._trust import trust_answer
from dgtext.findings.answers._wording import ScoreUnit
from dgtext.io.values._typed_columns import CATEGORIES, TypedColumn

if TYPE_CHECKING:
    import pandas as pd

_FEW_OPINIONS = "These texts give few clear opinions, so the report is of their themes alone."


class Context(NamedTuple):
    """What a report knows beside the texts. A part that needs what is missing is left out."""

    score: TypedColumn | None = None
    periods: Periods | None = None
    baselines: Sequence[Baseline] = ()  # The first in which anything has changed is taken.
    checks: Checks | None = None
    notes: Sequence[str] = ()


def report_on(results: MapResults, context: Context, phrases: PhraseIndex | None = None) -> Report:
    """Answer each question that the context allows. The texts' ``phrases`` may be known."""
    opinions, quoter = counted_opinions(results), Quoter(results)
    score, periods = context.score, context.periods
    score = score if score and len(scored_texts(score, results.has_answer)) else None
    audit = audit_table(results, context.checks)
    shares = share_table(results, opinions, audit)
    phrases = (phrases or PhraseIndex.of(results)) if opinions else None
    points = {opinion: main_points(results, phrases, opinion) for opinion in opinions if phrases}
    asked = [COMPLAINT, REQUEST, PRAISE] if opinions else [ANY]
    answers = [said_answer(results, shares, i, points.get(i, ()), quoter) for i in asked]

    unit = effects = None
    if score and score.kind == CATEGORIES:
        answers.append(category_answer(results, score, quoter))
    elif score:
        subjects = Subjects.of_themes(results, scoring_opinions(opinions))
        unit = ScoreUnit.of(score, better_way(subjects, score))
        effects = effect_table(subjects, score, periods)
        answers.append(cost_answer(results, effects, score, unit, bool(periods), quoter))
    baseline, changes = _comparison(results, context._replace(score=score), opinions)
    if baseline and changes is not None:
        answers.append(change_answer(changes, baseline, unit, quoter))
    answers.append(trust_answer(results, audit))

    notes = [_answers_line(results), *results.notes, *context.notes, _FEW_OPINIONS * (not opinions)]
    return Report(
        n_texts=int(results.has_answer.sum()),
        notes=[*filter(None, notes)],
        opinions=opinions,
        shares=shares,
        audit=audit,
        unit=unit,
        effects=effects,
        baseline=baseline,
        changes=changes,
        timeline=timeline_of(results, periods, shares, changes) if periods else None,
        answers=answers,
        priority=_priority(results, answers, points.get(COMPLAINT, ())),
    )


def _comparison(
    results: MapResults, context: Context, opinions: list[int]
) -> "tuple[Baseline | None, pd.DataFrame | None]":
    """Return the first baseline that shows a change, or else the very first, and its table."""
    tried: list[tuple[Baseline | None, pd.DataFrame | None]] = []
    for baseline in context.baselines:
        changes = change_table(results, baseline, opinions, context.score, context.periods)
        if changes["significant"].any():
            return baseline, changes
        tried.append((baseline, changes))
    return tried[0] if tried else (None, None)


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


def _answers_line(results: MapResults) -> str:
    """Say how many texts the shares are of, if that is not all of them."""
    n_answers, n_texts = results.has_answer.sum(), len(results.texts)
    if n_answers == n_texts:
        return ""
    return (
        f"{n_answers:,} of {n_texts:,} wrote something, and every share is of those. "
        'The rest are blank, or gave no answer, as in "N/A".'
    )
