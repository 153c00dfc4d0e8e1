"""A breakdown as tables whose cells are shaded by their shares."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT
from dgtext.findings._breakdowns import LEAST_GROUP
from dgtext.findings._shares import has_failed
from dgtext.findings.answers._groups import group_subset, mark_of, shown_rows
from dgtext.findings.answers._report import (
    Breakdown,
    Report,
    Selection,
    Subset,
    group_name,
    percent,
)
from dgtext.findings.answers._said import largest_rows, leaders, small_count
from dgtext.reports.charts._charts import WORSE, not_shown

_DARKEST = 0.55  # Of the full colour, so that dark text can be read on it.
_MOST_PERIODS = 12


class HeatCell(NamedTuple):
    """One share. Its ``label`` has a mark if it differs from the rest."""

    label: str = "·"
    interval: str = ""
    colour: str = "#ffffff"
    is_marked: bool = False
    selection: Selection | None = None


class HeatTable(NamedTuple):
    """A row of cells for each name. A heading is a label and the number of its texts, or None."""

    title: str
    headline: str
    columns: list[tuple[str, int | None]]
    names: list[tuple[str, int | None]]
    rows: list[list[HeatCell]]
    note: str


def group_table(report: Report, most_groups: int, most_themes: int) -> HeatTable | None:
    """Set the groups against the themes. Those with a marked share are the first to be shown."""
    if not (breakdown := report.breakdown):
        return None
    rows = shown_rows(breakdown.table, breakdown.opinion)
    themes, left_out = _shown_themes(report, rows, most_themes)
    rows = rows[rows["theme_number"].isin(themes)]
    groups = rows.groupby("group_number").agg(
        {"remains": "any", "texts": "first", "group": "first"}
    )
    shown = groups.sort_values(["remains", "texts"], ascending=False).head(most_groups).sort_index()
    if not len(shown):
        return None
    rows = rows[rows["group_number"].isin(shown.index)]
    cells = _cells(rows, breakdown, "group_number")
    lines = [
        "▲ and ▼ differ from the rest by more than chance." * bool(rows["remains"].any()),
        f"With under {LEAST_GROUP} texts, a row is neither shaded nor tested."
        * bool(shown["texts"].min() < LEAST_GROUP),
        not_shown([*groups["group"].drop(shown.index)], f"Not shown, of {breakdown.grouping.name}"),
        not_shown(left_out, "Themes not shown"),
    ]
    return HeatTable(
        f"{_subject(breakdown)}, as shares of each {breakdown.grouping.name}'s texts",
        "",
        [(name, None) for name in themes.values()],
        [*zip(shown["group"], shown["texts"].tolist(), strict=True)],
        [[cells[theme, group] for theme in themes] for group in shown.index],
        " ".join(filter(None, lines)),
    )


def period_tables(report: Report, most_groups: int, most_themes: int) -> list[HeatTable]:
    """Set the themes against the latest periods, for each of the largest groups."""
    breakdown = report.breakdown
    if not breakdown or breakdown.over_time is None:
        return []
    rows = shown_rows(breakdown.over_time, breakdown.opinion)
    rows = rows[rows["period_number"] > rows["period_number"].max() - _MOST_PERIODS]
    full = rows[rows["texts"] >= LEAST_GROUP].drop_duplicates(["group_number", "period"])
    sizes = full.groupby("group_number")["texts"].agg(["sum", "size"]).query("size > 1")["sum"]
    groups = sizes.nlargest(most_groups).index.sort_values()
    if not len(groups):
        return []
    rows = rows[rows["group_number"].isin(groups)]
    themes, left_out = _shown_themes(report, rows, most_themes)
    rows = rows[rows["theme_number"].isin(themes)]
    darkest = rows["share"][rows["texts"] >= LEAST_GROUP].max()  # One scale serves every group.
    tables = [
        _period_table(own, breakdown, themes, darkest, not_shown(left_out, "Themes not shown"))
        for _, own in rows.groupby("group_number")
    ]
    others = not_shown([*np.delete(breakdown.grouping.labels, groups)], "With no such table")
    return [
        *tables[:-1],
        *(last._replace(note=f"{last.note} {others}".strip()) for last in tables[-1:]),
    ]


def _period_table(
    rows: pd.DataFrame, breakdown: Breakdown, themes: dict[int, str], darkest: float, note: str
) -> HeatTable:
    assert breakdown.periods
    names, unit = breakdown.periods.names, breakdown.periods.unit
    sizes, group = rows.groupby("period_number")["texts"].first(), rows["group"].iloc[0]
    rows = rows[rows["texts"] >= LEAST_GROUP]
    sizes = sizes.reindex(range(rows["period_number"].min(), sizes.index.max() + 1), fill_value=0)
    cells = _cells(rows, breakdown, "period_number", darkest)
    gaps = f"A {unit} with under {LEAST_GROUP} texts has no figure. " * bool(
        sizes.min() < LEAST_GROUP
    )
    return HeatTable(
        f"{group}: {_subject(breakdown).lower()}, as shares of each {unit}'s texts",
        _period_headline(rows, breakdown),
        [(names[period], size) for period, size in sizes.items()],
        [(name, None) for name in themes.values()],
        [[cells.get((theme, period), HeatCell()) for period in sizes.index] for theme in themes],
        f"{gaps}These shares are not tested, and small ones move by chance. {note}".strip(),
    )


def _period_headline(rows: pd.DataFrame, breakdown: Breakdown) -> str:
    latest = rows[rows["period_number"] == rows["period_number"].max()]
    leading = latest[(latest["size"] > 0) & ~latest["theme"].map(has_failed).astype(bool)]
    group, period = latest["group"].iloc[0], latest["period"].iloc[0].replace("week", "the week")
    if not len(first := leaders(leading)):
        return f"{group}: no {_subject(breakdown).lower()} in {period}"
    figure = percent(first["share"].iloc[0]) + small_count(first)
    if len(first) > 1:
        return f"{group}: {len(first)} themes share the lead in {period}, with {figure}"
    verb = "lead" if breakdown.opinion == COMPLAINT else "leads"
    name = group_name(first["theme"].item(), breakdown.opinion)
    return f"{group}: {name} {verb} in {period}, with {figure}"


def _subject(breakdown: Breakdown) -> str:
    return "Complaints" if breakdown.opinion == COMPLAINT else "Themes"


def _shown_themes(
    report: Report, rows: pd.DataFrame, most: int
) -> tuple[dict[int, str], list[str]]:
    """Return the names of the themes to show, by their numbers, and those of the others."""
    assert report.breakdown
    names = largest_rows(report.shares, report.breakdown.opinion)["name"]
    marked = rows["theme_number"][rows["remains"]] if "remains" in rows else []
    is_shown = np.argsort(np.argsort(~names.index.isin(marked), kind="stable")) < most
    return names[is_shown].to_dict(), [*names[~is_shown]]


def _cells(
    rows: pd.DataFrame, breakdown: Breakdown, across: str, darkest: float = 0
) -> dict[tuple[int, int], HeatCell]:
    """Return each row's cell, by its theme and by its number in the column ``across``."""
    darkest = darkest or rows["share"][rows["texts"] >= LEAST_GROUP].max()
    subsets = {getattr(row, across): row for row in rows.itertuples()}
    subsets = {number: _subset(row, breakdown) for number, row in subsets.items()}
    return {
        (row.theme_number, getattr(row, across)): HeatCell(
            percent(row.share) + mark_of(row),
            f"{percent(row.low)} to {percent(row.high)}",
            _shade(row.share / darkest if darkest > 0 and row.texts >= LEAST_GROUP else 0),
            bool(mark_of(row)),
            Selection(row.theme_number, breakdown.opinion, subset=subsets[getattr(row, across)]),
        )
        for row in rows.itertuples()
    }


def _subset(row: Any, breakdown: Breakdown) -> Subset:
    key, label, rows, _ = subset = group_subset(breakdown.grouping, row.group_number)
    if not (breakdown.periods and hasattr(row, "period")):
        return subset
    within = rows[breakdown.periods.of_text[rows] == row.period_number]
    return Subset(f"{key} {row.period}", f"{label}, {row.period}", within)


def _shade(depth: float) -> str:
    full = np.array([*bytes.fromhex(WORSE[1:])])
    return "#" + bytes((255 - (255 - full) * _DARKEST * min(depth, 1)).round().astype("u1")).hex()
