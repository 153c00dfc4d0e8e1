"""What costs most in a score, or where one of a column's categories stands out."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dgtext.coding.themes._list import is_general
from dgtext.findings._effects import driver_table, scored_texts
from dgtext.findings._results import MapResults, Subjects, opinion_number
from dgtext.findings._scores import level_gap
from dgtext.findings._shares import has_failed
from dgtext.findings.answers._quotes import Quoter
from dgtext.findings.answers._report import (
    CATEGORY,
    COSTS,
    VERBS,
    Answer,
    Finding,
    ScoreStyle,
    Selection,
    Subset,
    group_name,
    in_texts,
    percent,
    texts_behind,
)
from dgtext.findings.statistics._lengths import LengthGap
from dgtext.io.values._typed_columns import TypedColumn
from dgtext.key_points._privacy import Privacy

_MOST_COSTS, _MOST_KEY_POINTS, _MOST_GAINS, _MOST_CATEGORIES = 3, 2, 2, 3


class Effects(NamedTuple):
    """The ``effect_table`` of the themes, and the ``key_point_effects``."""

    of_themes: pd.DataFrame
    of_key_points: pd.DataFrame
    style: ScoreStyle

    @property
    def of_clear_themes(self) -> pd.DataFrame:
        """The complaints that clearly cost something, the costliest first."""
        return self._clear(costly_rows(self.of_themes, self.style))

    @property
    def of_clear_key_points(self) -> pd.DataFrame:
        """The problems that do."""
        return self._clear(self.of_key_points.query("kind == 'problem'"))

    def _clear(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows[rows["significant"] & (self.style.better_way * rows["total"] < 0)]
        return rows.sort_values("total", key=abs, ascending=False, kind="stable")


def _can_lead(names: pd.Series) -> list[bool]:
    return [not is_general(name) and not has_failed(name) for name in names]


def costly_rows(effects: pd.DataFrame, style: ScoreStyle) -> pd.DataFrame:
    """Return the rows of complaints, or else of mentions, from the worst ``total`` to the best.

    The general remarks and the failed themes are left out.
    """
    rows = effects[(effects["opinion"] != "praise") & effects["effect"].notna()]
    rows = rows.loc[_can_lead(rows["name"])]
    return rows.iloc[np.argsort(style.better_way * rows["total"].to_numpy(), kind="stable")]


def cost_answer(
    results: MapResults, effects: Effects, score: TypedColumn, is_dated: bool, quoter: Quoter
) -> Answer:
    """List the complaints and the key points that cost most, and the praise that gains most."""
    scored, style = scored_texts(score, results.has_answer), effects.style
    is_partial = len(scored) < int(results.has_answer.sum())
    subset = Subset("scored", "With a score", scored) if is_partial else None
    all_wrote = len(scored) == np.count_nonzero(~np.isnan(score.values))
    clear = effects.of_themes[effects.of_themes["significant"]]
    gains = clear[(clear["opinion"] != "complaint") & (style.better_way * clear["total"] > 0)]
    gains = gains.loc[_can_lead(gains["name"])].sort_values("total", key=abs, ascending=False)
    costs = effects.of_clear_themes.head(_MOST_COSTS)
    key_points = effects.of_clear_key_points.head(_MOST_KEY_POINTS)
    key_points = key_points.assign(wording=key_points.index.map(results.key_point_label))
    rows = (costs, key_points, gains.head(_MOST_GAINS))
    findings = [
        quoter.quoted(_effect_finding(row, style, subset, all_wrote))
        for table in rows
        for row in table.itertuples()
    ]
    headline = f"No complaint clearly goes with a worse {_score_noun(style)}"
    if len(costs):
        verb = "cost" if costs["opinion"].iloc[0] == "complaint" else "costs"
        headline = f"{findings[0].name} {verb} most: {_size_of(costs['total'].iloc[0], style)}"
    lines = [] if findings else [f"No theme goes with {style.name} by more than chance."]
    is_named = style.column.replace("_", " ") in style.name
    lines += [f"The score is “{style.column}”."] * (not is_named)
    lines += [f"By these texts, more {style.name} is worse."] * (style.better_way < 0)
    lines += [f"The shares are of the {len(scored):,} who gave a score."] * is_partial
    fixed = "their other themes and their dates" if is_dated else "their other themes"
    lines += [
        _level_lines(score, results.has_answer, style, all_wrote),
        f"People are compared with others who are alike in {fixed}. That shows what goes "
        "together, and not what causes what.",
    ]
    return Answer(COSTS, "What costs most", headline, findings, " ".join(lines), subset)


def _score_noun(style: ScoreStyle) -> str:
    return "score" if style.noun else style.name


def _size_of(total: float, style: ScoreStyle) -> str:
    """Spell a cost as in "0.16 stars", or "0.16 in rating"."""
    return style.size(total) + f" in {style.name}" * (not style.noun)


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


def _effect_finding(row: Any, style: ScoreStyle, subset: Subset | None, all_wrote: bool) -> Finding:
    """Word a row of a theme or of a key point."""
    if hasattr(row, "wording"):
        name, verb, is_corrected = row.wording, "say this", False
        selection = Selection(subset=subset, key_point=row.Index)
    else:
        selection = Selection(row.Index, opinion_number(row.opinion), subset=subset)
        name, verb = group_name(row.name, selection.opinion), VERBS[selection.opinion]
        is_corrected = row.corrected
    whole = "the average" if all_wrote else "the writers' average"
    detail = (
        f"{percent(row.share)} {verb} ({texts_behind(row.size, is_corrected)}). "
        f"{style.gap(row.effect)} That {'lowers' if row.total < 0 else 'raises'} {whole} by "
        f"{style.size(row.total)}."
    )
    doubt = f"95% interval of their gap: {style.interval(row.low, row.high)}."
    finding = Finding(name, detail, "", "", doubt, selection, row.size)
    unit = f" in {style.name}" * (not style.noun)
    return finding._replace(brief=f"{finding.name}: {style.amount(row.total)}{unit}")


def category_answer(
    results: MapResults, column: TypedColumn, privacy: Privacy, quoter: Quoter
) -> Answer:
    """List the themes in which one value is commoner than elsewhere; or else such topics."""
    findings, gaps = list[Finding](), dict[str, LengthGap]()
    for by in ("theme", "topic"):
        table = driver_table(subjects := Subjects.of(results, by), column)
        clear = table[table["significant"] & (table["lift"] > 1)]
        clear = clear.loc[[not has_failed(name) for name in clear["name"]]]
        remains = np.ones(len(clear), bool)
        for value in clear["value"].unique():
            is_own = (clear["value"] == value).to_numpy()
            if found := _at_equal_length(results, subjects, column, value, clear.index[is_own]):
                gaps[value], remains[is_own] = found
        clear = clear[remains]
        clear = clear[~clear.index.duplicated()].head(_MOST_CATEGORIES)
        names = clear["name"].map(privacy.masked) if by == "topic" else clear["name"]
        rows = clear.assign(name=names).itertuples()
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
    headline = findings[0].brief if findings else f"No theme differs by {column.name}"
    return Answer(CATEGORY, f"Where {column.name} stands out", headline, findings, " ".join(lines))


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
    detail = (
        f"{percent(row.share)} of this {by}'s texts have {label} ({in_texts(row.size)}), against "
        f"{percent(row.overall)} of all."
    )
    brief = f"{row.name}: {percent(row.share)} are {row.value}"
    return quoter.quoted(Finding(row.name, detail, brief, "Stands out", "", selection, row.size))
