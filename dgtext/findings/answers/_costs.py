"""What costs most in a score, or where one of a column's categories stands out."""

from typing import Any

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT, PRAISE
from dgtext.coding.themes._list import is_general
from dgtext.findings._effects import driver_table, scored_texts
from dgtext.findings._results import ANY, MapResults, Subjects, opinion_number
from dgtext.findings._scores import level_gap
from dgtext.findings.answers._report import (
    CATEGORY,
    COSTS,
    Answer,
    Finding,
    ScoreStyle,
    Selection,
    Subset,
    group_name,
    in_texts,
    percent,
)
from dgtext.findings.answers._said import Quoter
from dgtext.findings.statistics._lengths import LengthGap
from dgtext.io.values._typed_columns import TypedColumn

_MOST_COSTS, _MOST_GAINS, _MOST_CATEGORIES = 3, 2, 3
# For each opinion: what goes with the score, and what a text does that has it.
_WORDS = {
    COMPLAINT: ("one", "make one"),
    PRAISE: ("it", "give it"),
    ANY: ("a mention", "make one"),
}


def costly_rows(effects: pd.DataFrame, style: ScoreStyle) -> pd.DataFrame:
    """Return the rows of complaints, or else of mentions, from the worst ``total`` to the best."""
    rows = effects[(effects["opinion"] != "praise") & effects["effect"].notna()]
    rows = rows.loc[[not is_general(name) for name in rows["name"]]]
    return rows.iloc[np.argsort(style.better_way * rows["total"].to_numpy(), kind="stable")]


def cost_answer(
    results: MapResults,
    effects: pd.DataFrame,
    score: TypedColumn,
    style: ScoreStyle,
    is_dated: bool,
    quoter: Quoter,
) -> Answer:
    """List the complaints that cost most, and then the praise that gains most."""
    scored = scored_texts(score, results.has_answer)
    is_partial = len(scored) < results.has_answer.sum()
    subset = Subset("scored", "With a score", scored) if is_partial else None
    all_wrote = len(scored) == np.count_nonzero(~np.isnan(score.values))
    clear = effects[effects["significant"]]
    costs = costly_rows(clear, style)
    costs = costs[style.better_way * costs["total"] < 0].head(_MOST_COSTS)
    gains = clear[(clear["opinion"] != "complaint") & (style.better_way * clear["total"] > 0)]
    gains = gains.loc[[not is_general(name) for name in gains["name"]]]
    gains = gains.sort_values("total", key=abs, ascending=False).head(_MOST_GAINS)
    findings = [
        _effect_finding(row, style, subset, all_wrote, quoter)
        for row in (*costs.itertuples(), *gains.itertuples())
    ]
    lines = [] if findings else [f"No theme goes with {style.name} by more than chance."]
    lines += [f"The score is “{style.column}”."] * (style.column not in style.name)
    lines += [f"By these texts, more {style.name} is worse."] * (style.better_way < 0)
    fixed = "the other themes and the date" if is_dated else "the other themes"
    lines.append(_level_lines(score, results.has_answer, style, all_wrote))
    lines.append(
        f"Each figure holds {fixed} fixed. It shows what goes together, and not what causes what."
    )
    return Answer(COSTS, "What costs most", findings, " ".join(lines), subset)


def _level_lines(
    score: TypedColumn, has_answer: np.ndarray, style: ScoreStyle, all_wrote: bool
) -> str:
    """Give the mean of all the scores, and say if those who wrote differ from the rest."""
    given = score.values[~np.isnan(score.values)]
    whose = f", among all {len(given):,} who gave a score" * (not all_wrote)
    line = f"The average is {style.level(given.mean())}{whose}."
    if not (gap := level_gap(score.values, has_answer)):
        return line
    return (
        f"{line} Those who wrote something differ from the rest: their average is "
        f"{style.level(gap.writers)}, against {style.level(gap.others)}."
    )


def _effect_finding(
    row: Any, style: ScoreStyle, subset: Subset | None, all_wrote: bool, quoter: Quoter
) -> Finding:
    opinion = opinion_number(row.opinion)
    (one, act), name = _WORDS[opinion], group_name(row.name, opinion)
    who = f"{percent(row.share)}{' of those who gave a score' * bool(subset)}"
    whole = "overall" if all_wrote else "among those who wrote"
    detail = (
        f"{one} goes with {style.in_words(row.effect)} ({style.between(row.low, row.high)}); "
        f"{who} {act} ({in_texts(row.size)}); that is {style.amount(row.total)} {whole}"
    )
    selection = Selection(row.Index, opinion, subset=subset)
    brief = f"{name}: {style.in_words(row.total)} {whole}"
    return Finding("", name, detail, brief, selection, row.size, quoter.quote(selection))


def category_answer(results: MapResults, column: TypedColumn, quoter: Quoter) -> Answer:
    """List the themes in which one value is commoner than elsewhere; or else such topics."""
    findings, gaps = list[Finding](), dict[str, LengthGap]()
    for by in ("theme", "topic"):
        table = driver_table(subjects := Subjects.of(results, by), column)
        clear = table[table["significant"] & (table["lift"] > 1)]
        remains = np.ones(len(clear), bool)
        for value in clear["value"].unique():
            is_own = (clear["value"] == value).to_numpy()
            if found := _at_equal_length(results, subjects, column, value, clear.index[is_own]):
                gaps[value], remains[is_own] = found
        clear = clear[remains]
        rows = clear[~clear.index.duplicated()].head(_MOST_CATEGORIES).itertuples()
        if findings := [_category_finding(row, by, column, quoter) for row in rows]:
            break
    lines = [
        f"Where {column.name} is {value}, the texts differ in length: the median is "
        f"{gap.medians[1]:g} words, against {gap.medians[0]:g} elsewhere."
        for value, gap in [*gaps.items()][:_MOST_CATEGORIES]
    ]
    lines += ["Only what remains at equal length is listed."] * bool(gaps)
    if not findings:
        equally = ", at equal length" * bool(gaps)
        lines.append(f"No theme or topic differs in {column.name} by more than chance{equally}.")
    return Answer(CATEGORY, f"Where {column.name} stands out", findings, " ".join(lines))


def _at_equal_length(
    results: MapResults, subjects: Subjects, column: TypedColumn, value: str, numbers: pd.Index
) -> tuple[LengthGap, np.ndarray] | None:
    """If a category's texts differ in length, tell which of its groups still stand out."""
    filled = scored_texts(column, results.has_answer)
    is_own = column.values[filled] == column.names.index(value)
    if not (gap := LengthGap.of(results.lengths[filled], is_own)):
        return None
    mentions = subjects.mentions[np.searchsorted(subjects.numbers, numbers)][:, filled]
    is_clear = np.ones(len(numbers), bool)
    return gap, gap.at_equal_length(mentions).remains(is_clear, is_clear)


def _category_finding(row: Any, by: str, column: TypedColumn, quoter: Quoter) -> Finding:
    label = f"{column.name}: {row.value}"
    subset = Subset(label, label, np.flatnonzero(column.values == column.names.index(row.value)))
    selection = Selection(**{by: row.Index}, subset=subset)
    shares = f"{percent(row.share)} of it, against {percent(row.overall)} overall"
    detail = f"{'a topic; ' * (by == 'topic')}{in_texts(row.size)} have {label}; {shares}"
    brief = f"{row.name}: {percent(row.share)} are {row.value}"
    quote = quoter.quote(selection)
    return Finding("Stands out", row.name, detail, brief, selection, row.size, quote)
