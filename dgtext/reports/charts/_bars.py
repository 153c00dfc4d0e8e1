"""What a report's bar charts show. Every value is a share."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.findings._changes import NEW
from dgtext.findings._groups import ANY, OPINION_NAMES
from dgtext.findings.answers._changed import selection_of_change, telling_rows
from dgtext.findings.answers._report import Report, Selection
from dgtext.findings.answers._said import largest_rows
from dgtext.findings.answers._trust import audit_figures
from dgtext.findings.answers._wording import group_name, in_texts, percent

# Told apart by most readers, and dark enough for text on white.
WORSE, BETTER, PLAIN, FAINT = "#c2410c", "#1f6fb2", "#55637a", "#aab2be"
OPINION_COLOURS = {COMPLAINT: WORSE, PRAISE: BETTER, REQUEST: "#7c4dbd", ANY: PLAIN}
_MOST_ROWS, _MOST_CHANGES = 10, 6


class Bar(NamedTuple):
    """One share. It has no selection if its texts are not the report's."""

    value: float
    label: str
    selection: Selection | None = None


class BarChart(NamedTuple):
    """A bar of each series for each name. If it diverges, the first series points left."""

    title: str
    series: list[str]
    colours: list[str]
    names: list[str]
    rows: list[list[Bar]]
    diverges: bool = False


def opinion_bars(report: Report) -> BarChart:
    """Chart the complaints and the praise by theme; or the themes alone, if opinions are few."""
    if not report.opinions:
        return share_bars(report, ANY, "Themes")
    of_each = [largest_rows(report.shares, opinion) for opinion in (COMPLAINT, PRAISE)]
    themes = [*dict.fromkeys([*of_each[0].index, *of_each[1].index])][:_MOST_ROWS]
    tables = {i: _of_opinion(report.shares, i) for i in (COMPLAINT, PRAISE)}
    rows = [[_bar(table, theme, i) for i, table in tables.items()] for theme in themes]
    title = f"Complaints and praise, as shares of {in_texts(report.n_texts)}"
    names = tables[COMPLAINT].loc[themes, "name"].tolist()
    return BarChart(title, ["Complaints", "Praise"], [WORSE, BETTER], names, rows, diverges=True)


def share_bars(report: Report, opinion: int, series: str) -> BarChart:
    """Chart one opinion by theme."""
    table = largest_rows(report.shares, opinion).head(_MOST_ROWS)
    rows = [[_bar(table, theme, opinion)] for theme in table.index]
    title = f"{series}, as shares of {in_texts(report.n_texts)}"
    return BarChart(title, [series], [OPINION_COLOURS[opinion]], table["name"].tolist(), rows)


def change_bars(report: Report) -> BarChart | None:
    """Chart both sides of the clear changes. If there is none, chart the commonest complaints."""
    changes, baseline = report.changes, report.baseline
    if changes is None or not baseline or not len(changes):
        return None
    shown = [*changes[changes["kind"] == NEW].itertuples(), *telling_rows(changes).itertuples()]
    title = "Shares of the texts on each side"
    if not shown:
        is_of_length = len(telling_rows(changes, remaining=False)) > 0
        title += ". None differs " + ("at equal length" if is_of_length else "beyond chance")
        usual = COMPLAINT if report.opinions else ANY
        of_themes = changes[
            (changes["kind"] == "theme") & (changes["opinion"] == OPINION_NAMES[usual])
        ]
        order = largest_rows(report.shares, usual).index.intersection(
            of_themes["number"], sort=False
        )
        shown = [*of_themes.set_index(of_themes["number"]).loc[order].itertuples()]
    names, rows = [], []
    for row in shown[:_MOST_CHANGES]:
        after = selection_of_change(row, baseline)
        has_before = not baseline.earlier and row.kind != NEW
        before = selection_of_change(row, baseline, is_after=False) if has_before else None
        names.append(group_name(row.name, after.opinion))
        rows.append(
            [
                Bar(row.before, percent(row.before), before),
                Bar(row.after, percent(row.after), after),
            ]
        )
    series = [side[0].upper() + side[1:] for side in (baseline.before, baseline.after)]
    return BarChart(title, series, [FAINT, PLAIN], names, rows)


def audit_bars(report: Report) -> BarChart | None:
    """Chart the precision and the recall of the largest themes that were checked."""
    themes = largest_rows(report.shares, ANY)
    themes = themes[themes.index.isin(report.audit.index)].head(_MOST_ROWS)
    rows = [
        [
            Bar(float(np.nan_to_num(getattr(row, figure))), label)
            for figure, label in audit_figures(row).items()
        ]
        for row in report.audit.loc[themes.index].itertuples()
    ]
    title, series = "How right the coding is, by theme", ["Precision", "Recall"]
    return BarChart(title, series, [PLAIN, FAINT], themes["name"].tolist(), rows) if rows else None


def _of_opinion(shares: pd.DataFrame, opinion: int) -> pd.DataFrame:
    return shares[shares["opinion"] == OPINION_NAMES[opinion]]


def _bar(table: pd.DataFrame, theme: int, opinion: int) -> Bar:
    share = float(table.at[theme, "share"])
    return Bar(share, percent(share), Selection(int(theme), opinion))
