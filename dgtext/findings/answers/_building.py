"""From a map's results and the user's columns to a report."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.findings._breakdowns import TextGroups
from dgtext.findings._changes import GROUPS, NEW, Baseline, Contrast, contrast_of
from dgtext.findings._effects import better_way, effect_table, scored_texts
from dgtext.findings._key_points import key_point_effects, key_point_table
from dgtext.findings._parents import Parent, main_themes, parents_of, rolled_checks, rolled_up
from dgtext.findings._results import (
    ANY,
    KEY_POINT,
    MapResults,
    Subjects,
    counted_opinions,
    scoring_opinions,
)
from dgtext.findings._scores import levels_like_codes
from dgtext.findings._shares import (
    Checks,
    ShareFactors,
    audit_table,
    failed_themes,
    opinion_audit_table,
    share_table,
    with_failures_marked,
)
from dgtext.findings._trends import Periods
from dgtext.findings.answers._changed import change_answer
from dgtext.findings.answers._costs import Effects, category_answer, cost_answer
from dgtext.findings.answers._groups import breakdown_answer, breakdown_of
from dgtext.findings.answers._priority import priority_of
from dgtext.findings.answers._quotes import Quoter
from dgtext.findings.answers._report import Report, RolledUp, ScoreStyle
from dgtext.findings.answers._said import key_point_answer, said_answer
from dgtext.findings.answers._timelines import score_timeline, share_timeline
from dgtext.findings.answers._trust import trust_answer
from dgtext.io.values._typed_columns import CATEGORIES, TypedColumn
from dgtext.key_points._privacy import Privacy

_SHARES_OF_CHANGES = (
    *("before", "after", "low", "high", "change"),
    *("before_at_equal_length", "after_at_equal_length"),
)
_FEW_OPINIONS = "These texts give few clear opinions, so the report is of their themes alone."


class Context(NamedTuple):
    """What a report knows beside the texts. A part that needs what is missing is left out."""

    score: TypedColumn | None = None
    periods: Periods | None = None
    baselines: Sequence[Baseline] = ()  # The first in which anything has changed is taken.
    checks: Checks | None = None
    notes: Sequence[str] = ()
    grouping: TextGroups | None = None

    def rolled_up(self, parents: list[Parent]) -> Self:
        """Return the context of the results in which some parents are the themes."""
        baselines = [
            one._replace(
                earlier=one.earlier
                and one.earlier._replace(results=rolled_up(one.earlier.results, parents)),
                recoded=one.recoded and rolled_up(one.recoded, parents),
            )
            for one in self.baselines
        ]
        checks = self.checks and rolled_checks(self.checks, parents)
        return self._replace(baselines=baselines, checks=checks)


def report_on(results: MapResults, context: Context, privacy: Privacy | None = None) -> Report:
    """Answer each question that the context allows. What is private in the texts may be known."""
    privacy = privacy or Privacy(results.texts, results.passages.reader)
    report = _report_on_themes(results, context, privacy)
    if not (parents := parents_of(results)):
        return report
    # Both levels are of the same two sides.
    context = context._replace(baselines=[report.baseline] if report.baseline else [])

    def report_by(some: list[Parent]) -> RolledUp:
        rolled = rolled_up(results, some)
        return RolledUp(rolled, _report_on_themes(rolled, context.rolled_up(some), privacy))

    by_main = report_by(main := main_themes(results))
    by_parents = by_main if main == parents else report_by(parents)
    return report._replace(main_themes=by_main, parents=by_parents)


def _report_on_themes(results: MapResults, context: Context, privacy: Privacy) -> Report:
    score, periods = context.score, context.periods
    score = score if score and not np.isnan(score.values).all() else None
    audit = audit_table(results, context.checks)
    of_opinions = opinion_audit_table(results, context.checks, audit)
    results = with_failures_marked(results, audit)
    opinions, quoter = counted_opinions(results), Quoter(results, privacy)
    shares = share_table(results, opinions, audit, of_opinions)
    share_factors = ShareFactors.of(shares, results.has_answer.sum())
    key_points = key_point_table(results, failed_themes(audit)).head(None if opinions else 0)

    asked = [COMPLAINT, REQUEST, PRAISE] if opinions else [ANY]
    answers = [*filter(None, [key_point_answer(results, key_points, quoter)])]
    answers += [said_answer(results, shares, opinion, key_points, quoter) for opinion in asked]
    style = effects = None
    has_writers = score and len(scored_texts(score, results.has_answer))
    if score and score.kind != CATEGORIES:
        subjects = Subjects.of_themes(results, scoring_opinions(opinions))
        style = ScoreStyle.of(score, better_way(subjects, score))
        if has_writers:
            of_themes = _corrected_effects(effect_table(subjects, score, periods), share_factors)
            of_key_points = key_point_effects(results, score, periods).head(None if opinions else 0)
            effects = Effects(of_themes, of_key_points, style)
            answers.append(cost_answer(results, effects, score, bool(periods), quoter))
    elif score and has_writers:
        answers.append(category_answer(results, score, privacy, quoter))
    if contrast := _contrast(results, context._replace(score=score), opinions):
        contrast = contrast._replace(
            table=_shown_changes(contrast.table, share_factors, privacy, results)
        )
        answers.append(change_answer(contrast, style, quoter))
    baseline, changes = contrast[:2] if contrast else (None, None)
    over_time = baseline.compared(results) if baseline and baseline.kind != GROUPS else results
    breakdown = None
    if context.grouping:
        breakdown = breakdown_of(results, context.grouping, periods, opinions, share_factors)
        answers.append(breakdown_answer(results, breakdown, quoter))
    answers.append(trust_answer(results, audit, of_opinions))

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
        effects=effects and effects.of_themes,
        baseline=baseline,
        changes=changes,
        span=periods.span if periods else "",
        timeline=share_timeline(over_time, periods, shares, changes) if periods else None,
        score_timeline=score_timeline(score, periods, style)
        if score and periods and style and not (contrast and contrast.is_rescaled)
        else None,
        key_points=key_points,
        key_point_effects=effects and effects.of_key_points,
        answers=answers,
        priority=priority_of(results, shares, key_points, effects) if opinions else None,
        breakdown=breakdown,
    )


def _corrected_effects(table: pd.DataFrame, share_factors: ShareFactors) -> pd.DataFrame:
    """A cost is an effect times a share, and so it is corrected with that."""
    table = share_factors.applied(table, table.index, "share")
    return table.assign(total=table["effect"] * table["share"]).sort_values("total", kind="stable")


def _shown_changes(
    table: pd.DataFrame, share_factors: ShareFactors, privacy: Privacy, results: MapResults
) -> pd.DataFrame:
    """Correct the themes' shares, take people's names out of the topics', and quote key points."""
    themes = table["number"].where(table["kind"] == "theme", -1)
    is_topic = table["kind"].isin(["topic", NEW]) & table["same_theme"].isna()
    names = table["name"].mask(is_topic, table["name"][is_topic].map(privacy.masked))
    is_key_point = table["kind"] == KEY_POINT
    names = names.mask(is_key_point, table["number"][is_key_point].map(results.key_point_label))
    return share_factors.applied(table.assign(name=names), themes, *_SHARES_OF_CHANGES)


def _contrast(results: MapResults, context: Context, opinions: list[int]) -> Contrast | None:
    """Compare by the first baseline that shows a change, or else by the very first."""
    first = None
    for baseline in context.baselines:
        contrast = contrast_of(results, baseline, opinions, context.score, context.periods)
        if contrast.table["significant"].any():
            return contrast
        first = first or contrast
    return first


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
