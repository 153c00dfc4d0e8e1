"""What each group of a breakdown complains of, and where one differs from the rest."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.coding.themes._list import is_general
from dgtext.findings._breakdowns import TextGroups, breakdown_over_time, breakdown_table
from dgtext.findings._results import ANY, OPINION_NAMES, MapResults
from dgtext.findings._shares import ShareFactors, has_failed
from dgtext.findings._trends import Periods
from dgtext.findings.answers._quotes import Quoter
from dgtext.findings.answers._report import (
    BREAKDOWN,
    Answer,
    Breakdown,
    Finding,
    Selection,
    Subset,
    group_name,
    in_texts,
    percent,
    share_interval,
    texts_behind,
)

_MOST_MORE, _MOST_LESS = 5, 2  # Findings.
_MOST_GROUPS, _MOST_LEADING = 20, 3


def breakdown_of(
    results: MapResults,
    grouping: TextGroups,
    periods: Periods | None,
    counted: Sequence[int],
    share_factors: ShareFactors,
) -> Breakdown:
    """Work out a report's breakdown, with the shares that its check has corrected."""
    opinions = [COMPLAINT, PRAISE, REQUEST, ANY] if counted else [ANY]

    def corrected(table: pd.DataFrame) -> pd.DataFrame:
        shares = [name for name in ("share", "low", "high", "elsewhere") if name in table]
        return share_factors.applied(table, table["theme_number"], *shares)

    table, over_time = corrected(breakdown_table(results, grouping, opinions)), None
    if periods and grouping.labels != periods.names:
        over_time = corrected(breakdown_over_time(results, grouping, periods, opinions))
    return Breakdown(grouping, opinions[0], table, periods, over_time)


def shown_rows(table: pd.DataFrame, opinion: int) -> pd.DataFrame:
    """Return the rows of one opinion, without those of the general remarks."""
    rows = table[table["opinion"] == OPINION_NAMES[opinion]]
    return rows[~rows["theme"].isin([name for name in rows["theme"].unique() if is_general(name)])]


def group_subset(grouping: TextGroups, group: int) -> Subset:
    """Return the texts of one group."""
    label = f"{grouping.name}: {grouping.labels[group]}"
    return Subset(f"group {label}", label, grouping.rows_of(group))


def breakdown_answer(results: MapResults, breakdown: Breakdown, quoter: Quoter) -> Answer:
    """List the groups that have more of a complaint than the rest, and then those with less."""
    grouping, rows = breakdown.grouping, shown_rows(breakdown.table, breakdown.opinion)
    clear = rows[rows["remains"] & ~rows["theme"].map(has_failed).astype(bool)]
    clear = clear.assign(excess=(clear["share"] - clear["elsewhere"]) * np.sqrt(clear["texts"]))
    more = clear[clear["excess"] > 0].nlargest(_MOST_MORE, "excess")
    less = clear[(clear["excess"] < 0) & ~clear["theme"].isin(more["theme"])]
    findings = [
        quoter.quoted(_group_finding(row, breakdown))
        for row in pd.concat([more, less.nsmallest(_MOST_LESS, "excess")]).itertuples()
    ]
    what = "complaints" if breakdown.opinion == COMPLAINT else "themes"
    headline = (
        findings[0].brief if findings else f"The {what} do not clearly differ by {grouping.name}"
    )
    lines = [
        f"Each {grouping.name} is set against all the others."
        if findings
        else f"No {grouping.name} differs from the others by more than chance."
    ]
    if n_gone := np.sum(rows["significant"] & ~rows["remains"]):
        differences = "difference is" if n_gone == 1 else "differences are"
        lines.append(
            f"Some write more than others, and so have more of every theme. {n_gone:,} "
            f"{differences} no longer clear among texts of equal length, and left unmarked."
        )
    if n_none := np.sum(results.has_answer & (grouping.of_text < 0)):
        lines.append(f"Left out, with no {grouping.name}: {in_texts(n_none)}.")
    return Answer(BREAKDOWN, f"By {grouping.name}", headline, findings, " ".join(lines))


def _group_finding(row: Any, breakdown: Breakdown) -> Finding:
    grouping, name = breakdown.grouping, group_name(row.theme, breakdown.opinion)
    where = f"{grouping.name} {row.group}" if row.group[0].isdecimal() else row.group
    sides = f"{percent(row.share)} in {where}, against {percent(row.elsewhere)} elsewhere"
    return Finding(
        name=name,
        detail=f"{percent(row.share)} of its texts ({texts_behind(row.size, row.corrected)}), "
        f"against {percent(row.elsewhere)} elsewhere.",
        brief=f"{name}: {sides}",
        heading=f"{'More' if row.share > row.elsewhere else 'Less'} in {where}",
        doubt=share_interval(row.low, row.high),
        selection=Selection(
            row.theme_number, breakdown.opinion, subset=group_subset(grouping, row.group_number)
        ),
        size=row.size,
    )


def leading_lines(breakdown: Breakdown) -> list[str]:
    """Give each of the largest groups a line, with its leading complaints and their intervals."""
    rows, lines = shown_rows(breakdown.table, breakdown.opinion), []
    sizes = rows.groupby("group_number")["texts"].first()
    for group in sizes.nlargest(_MOST_GROUPS).index.sort_values():
        own = rows[(rows["group_number"] == group) & (rows["size"] > 0)]
        listed = [
            f"{row.theme} {percent(row.share)}{mark_of(row)} "
            f"({percent(row.low)} to {percent(row.high)})"
            for row in own.nlargest(_MOST_LEADING, "share").itertuples()
        ]
        label = breakdown.grouping.labels[group]
        lines.append(f"{label}, {in_texts(sizes[group])}: {', '.join(listed) or 'none'}")
    n_more = len(sizes) - len(lines)
    return lines + [f"And {n_more:,} smaller ones, which a workbook has."] * (n_more > 0)


def mark_of(row: Any) -> str:
    """Mark a share that is clearly above or below that of the other groups."""
    if not getattr(row, "remains", False):
        return ""
    return " ▲" if row.share > row.elsewhere else " ▼"
