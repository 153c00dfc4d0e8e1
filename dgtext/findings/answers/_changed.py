"""What has changed between two files or periods, or differs between two groups."""

from typing import Any

import numpy as np
import pandas as pd

from dgtext.coding.themes._list import is_general
from dgtext.findings._changes import FILES, GROUPS, NEW, PERIODS, SCORE, Baseline, Contrast
from dgtext.findings._results import KEY_POINT, opinion_number
from dgtext.findings._shares import has_failed
from dgtext.findings.answers._quotes import Quoter
from dgtext.findings.answers._report import (
    CHANGES,
    Answer,
    Finding,
    ScoreStyle,
    Selection,
    Subset,
    change_interval,
    group_name,
    in_texts,
    percent,
    texts_behind,
)

_MOST_SHARES, _MOST_NEW, _MOST_ACCOUNTS, _MOST_GONE = 5, 5, 2, 3
_NO_TEXT = "One side has no text."
_HEADINGS = {FILES: ("Grew", "Shrank"), PERIODS: ("Rising", "Falling"), GROUPS: ("More", "Less")}
_SCORE_HEADINGS = {FILES: ("Rose", "Fell"), PERIODS: ("Rose", "Fell"), GROUPS: ("Higher", "Lower")}


def telling_rows(changes: pd.DataFrame, remaining: bool = True) -> pd.DataFrame:
    """Return the clear changes in shares, largest first. A theme has one row, its most telling.

    That is its complaints if they have changed, and else its largest change. A theme that is a new
    subject has none, as that subject has its own row. The changes are those ``remaining`` at equal
    length, or else those that do not. Those of failed themes come last.
    """
    is_new = (changes["kind"] == "theme") & changes["number"].isin(changes["same_theme"])
    is_clear = changes["significant"] & (changes["remains"] == remaining)
    rows = changes[is_clear & changes["kind"].isin(["theme", "topic", KEY_POINT]) & ~is_new]
    rows = rows.loc[[not is_general(name) for name in rows["name"]]] if len(rows) > 1 else rows
    rows = rows.iloc[
        np.lexsort((-np.abs(rows["change"].to_numpy()), rows["opinion"] != "complaint"))
    ]
    rows = rows.drop_duplicates(["kind", "number"])
    return rows.iloc[np.lexsort((-rows["change"].abs(), [*map(has_failed, rows["name"])]))]


def name_of_change(row: Any) -> str:
    """Name the texts that a row of the table of changes counts."""
    return group_name(row.name, opinion_number(row.opinion))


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
    baseline, changes, writer_gap, median_words, is_rescaled = contrast
    title = "What differs" if baseline.kind == GROUPS else "What has changed"
    if not len(changes):
        is_known = baseline.kind == FILES and not baseline.is_after.any()
        note = "The map has all of these texts already." if is_known else _NO_TEXT
        return Answer(CHANGES, title, "There is nothing to compare", [], note)
    scores, new = (changes[changes["kind"] == kind] for kind in (SCORE, NEW))
    shares = telling_rows(changes).head(_MOST_SHARES)
    findings = [
        _rescaled_finding(style) if is_rescaled else _score_finding(row, changes, baseline, style)
        for row in scores.itertuples()
        if style
    ]
    findings += [_new_finding(row, baseline, quoter) for row in new.head(_MOST_NEW).itertuples()]
    findings += [_share_finding(row, baseline, style, quoter) for row in shares.itertuples()]
    headline = _headline(changes, baseline, style)
    lines = [baseline.note, f"The texts {baseline.after} are set against those {baseline.before}."]
    if writer_gap and style and not is_rescaled:
        lines.append(
            "The score is that of all who gave one. Among those who wrote something it differs by "
            f"{style.amount(writer_gap.writers)}, and among the rest by "
            f"{style.amount(writer_gap.others)}."
        )
    if len(scores) == len(changes):
        return Answer(
            CHANGES, title, headline, findings, " ".join([*filter(None, lines), _NO_TEXT])
        )
    lines += [_length_lines(contrast)] if median_words else []
    if not (len(shares) or len(telling_rows(changes, remaining=False))):
        lines.append("No theme, topic or key point differs by more than chance.")
    lines += ["No subject is new."] * (baseline.new is not None and not len(new))
    return Answer(CHANGES, title, headline, findings, " ".join(filter(None, lines)))


def _headline(changes: pd.DataFrame, baseline: Baseline, style: ScoreStyle | None) -> str:
    """Give the largest clear change of a share, or else a new subject, or else the score's."""
    for row in telling_rows(changes).head(1).itertuples():
        if not has_failed(row.name):
            sides = _both_sides(f"{percent(row.after)} of texts", percent(row.before), baseline)
            return f"{name_of_change(row)}: {sides}"
    for row in changes[changes["kind"] == NEW].head(1).itertuples():
        return f"A subject is found only {baseline.after}: {row.name}"
    for row in changes[(changes["kind"] == SCORE) & changes["significant"]].itertuples():
        assert style
        sides = _both_sides(style.level(row.after), style.level(row.before), baseline)
        return f"{style.subject} is {sides}"
    return "Nothing clearly differs" if baseline.kind == GROUPS else "Nothing has clearly changed"


def _both_sides(after: str, before: str, baseline: Baseline) -> str:
    return f"{after} {baseline.after}, against {before} {baseline.before}"


def _length_lines(contrast: Contrast) -> str:
    """Say that one side writes more, and which differences are gone at equal length."""
    baseline, changes = contrast[:2]
    before, after = contrast.median_words or (0, 0)
    gap = (
        f"The texts differ in length: the median is {after:g} words {baseline.after}, against "
        f"{before:g} {baseline.before}. Longer texts have more of every theme."
    )
    if changes["after_at_equal_length"].isna().all():
        return f"{gap} Too few are equally long to tell which differences would remain."
    remaining, others = telling_rows(changes), telling_rows(changes, remaining=False)
    listed = {(row.kind, row.number) for row in remaining.itertuples()}
    gone = [
        f"{name_of_change(row)} ({percent(row.after)} against "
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


def _rescaled_finding(style: ScoreStyle) -> Finding:
    brief = f"{style.subject} cannot be compared, as its scale seems to have changed"
    detail = (
        "Its scale seems to have changed: the scores are out of 5 for one part of the time, and "
        "out of 10 for the rest. The average and the costs mix the two. Put all on one scale."
    )
    return Finding(style.name, detail, brief, "Not comparable", "")


def _score_finding(
    row: Any, changes: pd.DataFrame, baseline: Baseline, style: ScoreStyle
) -> Finding:
    sides = _both_sides(style.level(row.after), style.level(row.before), baseline)
    detail, brief = f"{style.subject} is {sides}.", f"{style.subject} is {sides}"
    interval = style.interval(row.low, row.high)
    doubt = f"The difference is {style.amount(row.change)} (95% interval: {interval})."
    if row.significant:
        heading = _SCORE_HEADINGS[baseline.kind][int(row.change < 0)]
        detail += "" if np.isnan(row.accounts_for) else f" {_accounts(row, changes, style)}"
    elif row.low * row.high > 0:  # The test allows for all the comparisons that a report makes.
        heading = f"Perhaps {'lower' if row.change < 0 else 'higher'}"
        detail += " Among so many comparisons, chance or a few extreme scores could explain it."
        brief += ", which may be chance"
    else:
        heading, brief = "No clear change", f"{brief}, which is no clear change"
    return Finding(style.name, detail, brief, heading, doubt)


def _accounts(score: Any, changes: pd.DataFrame, style: ScoreStyle) -> str:
    """Say how much of the score's change the themes account for, and which of them most."""
    themes = changes[changes["kind"] == "theme"]
    parts = themes[themes["opinion"] != "any"] if themes["opinion"].nunique() > 1 else themes
    parts = parts.loc[[not is_general(name) and not has_failed(name) for name in parts["name"]]]
    parts = parts[parts["accounts_for"] / score.change > 0.05]
    most = parts.sort_values("accounts_for", key=abs, ascending=False).head(_MOST_ACCOUNTS)
    listed = " and ".join(
        f"{name_of_change(row)} ({style.figure(row.accounts_for)})" for row in most.itertuples()
    )
    leaders = listed and f", most of all {listed}"
    return f"The themes account for {style.amount(score.accounts_for)}{leaders}."


def _share_finding(
    row: Any, baseline: Baseline, style: ScoreStyle | None, quoter: Quoter
) -> Finding:
    selection = selection_of_change(row, baseline)
    sides = _both_sides(percent(row.after), percent(row.before), baseline)
    after = f"{percent(row.after)} of the texts {baseline.after}"
    detail = (
        f"{'This topic has ' * (row.kind == 'topic')}{after} "
        f"({texts_behind(row.size, row.corrected)}), against {percent(row.before)} "
        f"{baseline.before}."
    )
    if not np.isnan(row.after_at_equal_length):
        detail += f" Longer texts do not explain it: {_at_equal_length(row)}."
    if style and abs(round(style.factor * row.accounts_for, style.digits)) > 0:
        way = "lower" if row.accounts_for < 0 else "higher"
        detail += f" That goes with an average that is {style.size(row.accounts_for)} {way}."
    finding = Finding(
        name=name_of_change(row),
        detail=detail,
        brief=f"{name_of_change(row)}: {sides}",
        heading=_HEADINGS[baseline.kind][int(row.change < 0)],
        doubt=change_interval(row.change, row.low, row.high),
        selection=selection,
        size=row.size,
    )
    return quoter.quoted(finding)


def _new_finding(row: Any, baseline: Baseline, quoter: Quoter) -> Finding:
    heading = "Only there" if baseline.kind == GROUPS else "New"
    detail = f"It has {in_texts(row.size)} {baseline.after}."
    brief, selection = (
        f"{heading}: {row.name}, {in_texts(row.size)}",
        selection_of_change(row, baseline),
    )
    return quoter.quoted(Finding(row.name, detail, brief, heading, "", selection, row.size))
