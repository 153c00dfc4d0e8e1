"""What has changed between two files or periods, or differs between two groups; and a timeline."""

from typing import Any

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT
from dgtext.coding.themes._list import is_general
from dgtext.findings._changes import FILES, GROUPS, NEW, PERIODS, SCORE, Baseline, Contrast
from dgtext.findings._results import ANY, MapResults, opinion_number
from dgtext.findings._trends import Periods
from dgtext.findings.answers._report import (
    CHANGES,
    Answer,
    Finding,
    ScoreStyle,
    Selection,
    Series,
    Subset,
    Timeline,
    group_name,
    in_points,
    in_texts,
    percent,
)
from dgtext.findings.answers._said import Quoter, largest_rows

_MOST_SHARES, _MOST_NEW, _MOST_ACCOUNTS, _MOST_GONE = 5, 5, 2, 3
_NO_TEXT = "One side has no text."
_HEADINGS = {FILES: ("Grew", "Shrank"), PERIODS: ("Rising", "Falling"), GROUPS: ("More", "Less")}
_SCORE_HEADINGS = {FILES: ("Rose", "Fell"), PERIODS: ("Rose", "Fell"), GROUPS: ("Higher", "Lower")}
_MOST_SERIES = 4
_LEAST_TEXTS = 15  # A period with fewer has no share worth drawing.


def telling_rows(changes: pd.DataFrame, remaining: bool = True) -> pd.DataFrame:
    """Return the clear changes in shares, largest first. A theme has one row, its most telling.

    That is its complaints if they have changed, and else its largest change. A theme that is a new
    subject has none, as that subject has its own row. The changes are those ``remaining`` at equal
    length, or else those that do not.
    """
    is_new = (changes["kind"] == "theme") & changes["number"].isin(changes["same_theme"])
    is_clear = changes["significant"] & (changes["remains"] == remaining)
    rows = changes[is_clear & changes["kind"].isin(["theme", "topic"]) & ~is_new]
    rows = rows.loc[[not is_general(name) for name in rows["name"]]] if len(rows) > 1 else rows
    rows = rows.iloc[
        np.lexsort((-np.abs(rows["change"].to_numpy()), rows["opinion"] != "complaint"))
    ]
    rows = rows.drop_duplicates(["kind", "number"])
    return rows.sort_values("change", key=abs, ascending=False, kind="stable")


def selection_of_change(row: Any, baseline: Baseline, is_after: bool = True) -> Selection:
    """Return the texts that a row of the table of changes counts, on one side."""
    if row.kind == NEW and baseline.new is not None:
        members = np.array(baseline.new["members"][row.number], int)
        return Selection(subset=Subset(f"new {row.name}", f"New: {row.name}", members))
    key, label = ("after", baseline.after) if is_after else ("before", baseline.before)
    rows = np.flatnonzero(baseline.is_after if is_after else baseline.is_before)
    subset = Subset(key, label[0].upper() + label[1:], rows)
    return Selection(**{row.kind: row.number}, opinion=opinion_number(row.opinion), subset=subset)


def change_answer(contrast: Contrast, style: ScoreStyle | None, quoter: Quoter) -> Answer:
    """Say how the score has moved, which shares have, and what is new."""
    baseline, changes, writer_gap, median_words = contrast
    title = "What differs" if baseline.kind == GROUPS else "What has changed"
    if not len(changes):
        is_known = baseline.kind == FILES and not baseline.is_after.any()
        note = "The map has all of these texts already." if is_known else _NO_TEXT
        return Answer(CHANGES, title, [], note)
    scores, new = (changes[changes["kind"] == kind] for kind in (SCORE, NEW))
    shares = telling_rows(changes).head(_MOST_SHARES)
    findings = [
        _score_finding(row, changes, baseline, style) for row in scores.itertuples() if style
    ]
    findings += [_new_finding(row, baseline, quoter) for row in new.head(_MOST_NEW).itertuples()]
    findings += [_share_finding(row, baseline, style, quoter) for row in shares.itertuples()]
    lines = [baseline.note, f"The texts {baseline.after} are set against those {baseline.before}."]
    if writer_gap and style:
        lines.append(
            "The score is that of all who gave one. Among those who wrote something it differs by "
            f"{style.amount(writer_gap.writers)}, and among the rest by "
            f"{style.amount(writer_gap.others)}."
        )
    if len(scores) == len(changes):
        return Answer(CHANGES, title, findings, " ".join([*filter(None, lines), _NO_TEXT]))
    lines += [_length_lines(contrast)] if median_words else []
    if not (len(shares) or len(telling_rows(changes, remaining=False))):
        lines.append("No theme or topic differs by more than chance.")
    lines += ["No subject is new."] * (baseline.new is not None and not len(new))
    return Answer(CHANGES, title, findings, " ".join(filter(None, lines)))


def _length_lines(contrast: Contrast) -> str:
    """Say that one side writes more, and which differences are gone at equal length."""
    baseline, changes, _, median_words = contrast
    before, after = median_words or (0, 0)
    gap = (
        f"The texts differ in length: the median is {after:g} words {baseline.after}, against "
        f"{before:g} {baseline.before}. Longer texts have more of every theme."
    )
    if changes["after_at_equal_length"].isna().all():
        return f"{gap} Too few are equally long to tell which differences would remain."
    remaining, others = telling_rows(changes), telling_rows(changes, remaining=False)
    listed = {(row.kind, row.number) for row in remaining.itertuples()}
    gone = [
        f"{group_name(row.name, opinion_number(row.opinion))} ({percent(row.after)} against "
        f"{percent(row.before)}; {_at_equal_length(row)})"
        for row in others.itertuples()
        if (row.kind, row.number) not in listed
    ]
    lines = [gap, *["The differences listed remain at equal length."] * bool(listed)]
    if gone:
        more = f", and {len(gone) - _MOST_GONE} more" * (len(gone) > _MOST_GONE)
        lines.append(
            f"At equal length, these are no longer clear: {', '.join(gone[:_MOST_GONE])}{more}."
        )
    return " ".join(lines)


def _at_equal_length(row: Any) -> str:
    after, before = row.after_at_equal_length, row.before_at_equal_length
    return f"at equal length {percent(after)} against {percent(before)}"


def _score_finding(
    row: Any, changes: pd.DataFrame, baseline: Baseline, style: ScoreStyle
) -> Finding:
    after, before = style.level(row.after), style.level(row.before)
    detail = (
        f"{after} {baseline.after}, against {before} {baseline.before}: "
        f"{style.amount(row.change)}, {style.between(row.low, row.high)}"
    )
    brief = f"{style.name}: {after} {baseline.after}, against {before}"
    if not row.significant:
        detail += "; but chance or a few extreme scores could explain it" * (row.low * row.high > 0)
        return Finding("No clear change", style.name, detail, f"{brief} (no clear change)")
    heading = _SCORE_HEADINGS[baseline.kind][int(row.change < 0)]
    detail += "" if np.isnan(row.accounts_for) else f"; {_accounts(row, changes, style)}"
    return Finding(heading, style.name, detail, brief)


def _accounts(score: Any, changes: pd.DataFrame, style: ScoreStyle) -> str:
    """Say how much of the score's change the themes account for, and which of them most."""
    themes = changes[changes["kind"] == "theme"]
    parts = themes[themes["opinion"] != "any"] if themes["opinion"].nunique() > 1 else themes
    parts = parts.loc[[not is_general(name) for name in parts["name"]]]
    parts = parts[parts["accounts_for"] / score.change > 0.05]
    most = parts.sort_values("accounts_for", key=abs, ascending=False).head(_MOST_ACCOUNTS)
    names = (group_name(row.name, opinion_number(row.opinion)) for row in most.itertuples())
    listed = " and ".join(
        f"{name} at {style.figure(amount)}"
        for name, amount in zip(names, most["accounts_for"], strict=True)
    )
    return (
        f"the themes account for {style.figure(score.accounts_for)}{listed and ', led by '}{listed}"
    )


def _share_finding(
    row: Any, baseline: Baseline, style: ScoreStyle | None, quoter: Quoter
) -> Finding:
    selection, after, before = selection_of_change(row, baseline), row.after, row.before
    name = group_name(row.name, selection.opinion)
    detail = (
        f"{'a topic; ' * (row.kind == 'topic')}{in_texts(row.size)}, {percent(after)} "
        f"{baseline.after}, against {percent(before)} {baseline.before}: "
        f"{in_points(row.change, row.low, row.high)}"
    )
    if not np.isnan(row.after_at_equal_length):
        detail += f"; {_at_equal_length(row)}"
    if style and abs(round(style.factor * row.accounts_for, style.digits)) > 0:
        detail += f"; it accounts for {style.amount(row.accounts_for)}"
    heading = _HEADINGS[baseline.kind][int(row.change < 0)]
    brief = f"{name}: {percent(after)} {baseline.after}, against {percent(before)}"
    return Finding(heading, name, detail, brief, selection, row.size, quoter.quote(selection))


def _new_finding(row: Any, baseline: Baseline, quoter: Quoter) -> Finding:
    selection = selection_of_change(row, baseline)
    detail = f"{in_texts(row.size)} {baseline.after}"
    heading, quote = "Only there" if baseline.kind == GROUPS else "New", quoter.quote(selection)
    brief = f"{heading}: {row.name}, {in_texts(row.size)}"
    return Finding(heading, row.name, detail, brief, selection, row.size, quote)


def timeline_of(
    results: MapResults, periods: Periods, shares: pd.DataFrame, changes: pd.DataFrame | None
) -> Timeline | None:
    """Follow the themes that have changed, and then the commonest complaints."""
    periods = periods.only(results.has_answer)
    totals = np.bincount(periods.of_text + 1, minlength=len(periods.starts) + 1)[1:]
    if len(full := np.flatnonzero(totals >= _LEAST_TEXTS)) < 2:
        return None
    shown, series = slice(full[0], full[-1] + 1), []
    for theme, opinion in [*_followed(shares, changes).items()][:_MOST_SERIES]:
        texts = results.texts_of_opinions[opinion][[theme]].indices
        counts = np.bincount(periods.of_text[texts] + 1, minlength=len(totals) + 1)[1:]
        own = counts / np.where(totals >= _LEAST_TEXTS, totals, np.nan)
        name = group_name(results.theme_names[theme], opinion)
        series.append(Series(name, Selection(theme, opinion), own[shown]))
    title = f"Shares of each {periods.unit}'s texts"
    return Timeline(periods.names[shown], series, title) if series else None


def _followed(shares: pd.DataFrame, changes: pd.DataFrame | None) -> dict[int, int]:
    """Return the opinion that is followed in each theme, by the themes' order."""
    changed = () if changes is None else telling_rows(changes).itertuples()
    followed = {row.number: opinion_number(row.opinion) for row in changed if row.kind == "theme"}
    opinion = COMPLAINT if shares["opinion"].nunique() > 1 else ANY
    for theme in largest_rows(shares, opinion).index:
        followed.setdefault(theme, opinion)
    return followed
