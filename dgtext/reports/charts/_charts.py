"""What each of a report's charts shows, for the page, the slides and matplotlib alike."""

import textwrap
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.findings._changes import NEW
from dgtext.findings._key_points import leading_key_points
from dgtext.findings._results import ANY, OPINION_NAMES, opinion_number
from dgtext.findings._shares import FAILED, failed_themes
from dgtext.findings.answers._changed import name_of_change, selection_of_change, telling_rows
from dgtext.findings.answers._costs import costly_rows
from dgtext.findings.answers._report import (
    COSTS,
    KEY_POINTS,
    Report,
    Selection,
    Timeline,
    in_texts,
    percent,
    signed,
)
from dgtext.findings.answers._said import largest_rows
from dgtext.findings.answers._trust import audit_figures

# Told apart by most readers, and dark enough for text on white.
WORSE, BETTER, _PLAIN, FAINT = "#c2410c", "#1f6fb2", "#55637a", "#aab2be"
_OPINION_COLOURS = {COMPLAINT: WORSE, PRAISE: BETTER, REQUEST: "#7c4dbd", ANY: _PLAIN}
_MOST_ROWS, _MOST_CHANGES = 10, 6
_MOST_IN_NOTE, _LONGEST_IN_NOTE = 6, 30
_MOST_DOTS, _LENGTHS = 10, (20, 9)
# The smallest plot that any view has, and the sizes of a dot and a letter, in heights of a line.
_PLOT, _RADIUS, _LETTER = np.array([23.0, 17.0]), 0.5, 0.48
_SIDES = {"right": (1, 0), "left": (-1, 0), "above": (0, 1), "below": (0, -1)}
_ROOM = 0.08  # Above and below the mean scores, as a share of them.
_STEPS, _MOST_TICKS, _MARGIN = np.array([1, 2, 5, 10]), 5, 0.08


class Bar(NamedTuple):
    """One share or count. It has no selection if its texts are not the report's."""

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
    note: str = ""  # It says what is not drawn.
    is_of_shares: bool = True  # Otherwise the bars count texts.


def key_point_bars(report: Report) -> BarChart | None:
    """Chart the commonest problems."""
    if not (answer := report.answer(KEY_POINTS)):
        return None
    rows = [[Bar(one.size, f"{one.size:,}", one.selection)] for one in answer.findings]
    title, names = (
        f"Texts that say it, of {report.n_texts:,}",
        [one.name.strip("“”") for one in answer.findings],
    )
    n_more = len(leading_key_points(report.key_points, "problem")) - len(rows)
    note = f"Not shown: {n_more:,} that fewer people say." * (n_more > 0)
    return BarChart(title, ["Texts"], [WORSE], names, rows, note=note, is_of_shares=False)


def _left_out(report: Report, drawn: Iterable[int], opinions: Iterable[int]) -> str:
    """Name the themes that have one of some opinions, and are not drawn."""
    table = report.shares[report.shares["opinion"].isin(OPINION_NAMES[[*opinions]])]
    table = table[(table["size"] > 0) & ~table.index.isin([*drawn])]
    names = [*dict.fromkeys(table.sort_values("share", ascending=False, kind="stable")["name"])]
    return not_shown(names)


def not_shown(names: list[str], lead: str = "Not shown") -> str:
    listed = ", ".join(short_name(name, _LONGEST_IN_NOTE) for name in names[:_MOST_IN_NOTE])
    more = f", and {len(names) - _MOST_IN_NOTE} more" * (len(names) > _MOST_IN_NOTE)
    return listed and f"{lead}: {listed}{more}."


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
    note = _left_out(report, themes, tables)
    return BarChart(title, ["Complaints", "Praise"], [WORSE, BETTER], names, rows, True, note)


def share_bars(report: Report, opinion: int, series: str) -> BarChart:
    """Chart one opinion by theme."""
    table = largest_rows(report.shares, opinion).head(_MOST_ROWS)
    rows = [[_bar(table, theme, opinion)] for theme in table.index]
    title = f"{series}, as shares of {in_texts(report.n_texts)}"
    colours, note = [_OPINION_COLOURS[opinion]], _left_out(report, table.index, [opinion])
    return BarChart(title, [series], colours, table["name"].tolist(), rows, note=note)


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
        names.append(name_of_change(row))
        rows.append(
            [
                Bar(row.before, percent(row.before), before),
                Bar(row.after, percent(row.after), after),
            ]
        )
    series = [side[0].upper() + side[1:] for side in (baseline.before, baseline.after)]
    note = not_shown([*map(name_of_change, shown[_MOST_CHANGES:])])
    return BarChart(title, series, [FAINT, _PLAIN], names, rows, note=note)


def audit_bars(report: Report) -> BarChart | None:
    """Chart the precision and the recall of the themes that failed, and of the largest."""
    themes = largest_rows(report.shares, ANY)
    themes = themes[themes.index.isin(report.audit.index)]
    is_failed = themes.index.isin(failed_themes(report.audit))
    themes = themes.iloc[np.sort(np.argsort(~is_failed, kind="stable")[:_MOST_ROWS])]
    rows = [
        [
            Bar(float(np.nan_to_num(getattr(row, figure))), label)
            for figure, label in audit_figures(row).items()
        ]
        for row in report.audit.loc[themes.index].itertuples()
    ]
    title, series = "How right the coding is, by theme", ["Precision", "Recall"]
    names, note = themes["name"].tolist(), _left_out(report, themes.index, [ANY])
    return BarChart(title, series, [_PLAIN, FAINT], names, rows, note=note) if rows else None


def _of_opinion(shares: pd.DataFrame, opinion: int) -> pd.DataFrame:
    return shares[shares["opinion"] == OPINION_NAMES[opinion]]


def _bar(table: pd.DataFrame, theme: int, opinion: int) -> Bar:
    share = float(table.at[theme, "share"])
    return Bar(share, percent(share), Selection(int(theme), opinion))


class Axis(NamedTuple):
    """An axis runs from its first tick to its last."""

    title: str
    ticks: list[float]
    labels: list[str]

    def place(self, values: np.ndarray) -> np.ndarray:
        """Return how far along it some values lie, from 0 to 1."""
        return (values - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


class Dot(NamedTuple):
    """One theme. Its label has no ``side`` if there is no room for it."""

    label: str
    x: float
    y: float
    colour: str
    side: str
    description: str
    selection: Selection


class CostChart(NamedTuple):
    """How many complain of each theme, against what one complaint goes with."""

    title: str
    x: Axis
    y: Axis
    dots: list[Dot]
    note: str


def cost_chart(report: Report) -> CostChart | None:
    """Chart the effects of complaints, or of mentions. The costliest get their names first."""
    style, answer = report.style, report.answer(COSTS)
    if not (style and answer) or report.effects is None:
        return None
    rows = costly_rows(report.effects, style)
    rows = rows.iloc[np.lexsort((-rows["total"].abs(), ~rows["significant"]))].head(_MOST_DOTS)
    if not len(rows):
        return None
    xs, ys = rows["share"].to_numpy(), style.factor * rows["effect"].to_numpy()
    who = "complain" if report.opinions else "mention it"
    x_ticks, y_ticks = ticks_for(xs), ticks_for(ys)
    digits = max(0, -int(np.floor(np.log10(y_ticks[1] - y_ticks[0]) + 1e-9)))
    x = Axis(f"Share who {who}", x_ticks, [f"{100 * tick:.3g}%" for tick in x_ticks])
    y = Axis(f"Their gap to others in {style.axis}", y_ticks, [signed(t, digits) for t in y_ticks])
    places = np.column_stack([x.place(xs), y.place(ys)]) * _PLOT
    dots = []
    for row, y_value, (label, side) in zip(
        rows.itertuples(), ys, _labels(places, rows["name"]), strict=True
    ):
        colour = (
            (WORSE if style.better_way * row.effect < 0 else BETTER) if row.significant else FAINT
        )
        description = f"{row.name}: {percent(row.share)}, {style.amount(row.effect)} each"
        selection = Selection(row.Index, opinion_number(row.opinion), subset=answer.subset)
        dots += [Dot(label, row.share, y_value, colour, side, description, selection)] * bool(
            side or row.significant
        )
    corner = "lower" if style.better_way > 0 else "upper"
    drawn, usual = [dot.selection.theme for dot in dots], [COMPLAINT if report.opinions else ANY]
    lines = [
        f"What lies to the {corner} right costs most. A grey effect may be chance.",
        not_shown(
            [rows.at[dot.selection.theme, "name"] for dot in dots if not dot.side], "Unnamed"
        ),
        _left_out(report, drawn, usual),
    ]
    return CostChart("How common, and how costly", x, y, dots, " ".join(filter(None, lines)))


def time_axis(timeline: Timeline) -> Axis:
    """Return the upright axis of a timeline. That of a mean score need not begin at 0."""
    values = np.array([series.values for series in timeline.series])
    if timeline.is_of_shares:
        return Axis("", ticks := ticks_for(values), [f"{100 * tick:.3g}%" for tick in ticks])
    # With no room around it, a wobble would look like a slump.
    room = _ROOM * max(np.nanmax(np.abs(values)), 1e-9)
    low, high = np.nanmin(values) - room, np.nanmax(values) + room
    ticks = _round_ticks(low, high, high - low)
    return Axis("", ticks, [f"{tick:,g}".replace("-", "−") for tick in ticks])


def short_name(name: str, longest: int) -> str:
    """Cut a name to so many characters, between two words if that leaves enough.

    The mark of a failed theme is always kept.
    """
    if FAILED in name:
        return short_name(name.replace(FAILED, ""), longest) + FAILED
    name = " ".join(name.split())
    if len(name) <= longest:
        return name
    start = textwrap.wrap(name, longest - 1)[0].removesuffix(" and")
    return (start if 3 * len(start) > longest else name[: longest - 1]) + "…"


def ticks_for(values: np.ndarray) -> list[float]:
    """Return round ticks that span 0 and the values, with a margin."""
    low, high = min(np.nanmin(values), 0), max(np.nanmax(values), 0)
    span = round(high - low, 9) or 1  # An effect of nothing is not quite 0.
    low, high = low - _MARGIN * span * (low < 0), high + _MARGIN * span * (high > 0 or low == 0)
    return _round_ticks(low, high, span)


def _round_ticks(low: float, high: float, span: float) -> list[float]:
    """Return the multiples of a round step that cut a ``span`` into a few parts."""
    steps = _STEPS * 10 ** np.floor(np.log10(span / _MOST_TICKS))
    step = steps[np.argmax(steps >= span / _MOST_TICKS)]
    return (step * np.arange(np.floor(low / step), np.ceil(high / step) + 1)).round(12).tolist()


def _labels(places: np.ndarray, names: Iterable[str]) -> list[tuple[str, str]]:
    """Give each name in turn a side of its dot on which it covers nothing. It is cut if need be."""
    centres, halves, labels = [*places], [np.full(2, _RADIUS / 2)] * len(places), []
    for place, name in zip(places, names, strict=True):
        for longest, (side, direction) in product(_LENGTHS, _SIDES.items()):
            label = short_name(name, longest)
            half = np.array([_LETTER * len(label), 1.0]) / 2
            centre = place + direction * (half + _RADIUS)
            is_inside = (centre >= half).all() and (centre + half <= _PLOT).all()
            if is_inside and not (np.abs(centres - centre) < halves + half).all(axis=1).any():
                centres, halves = [*centres, centre], [*halves, half]
                labels.append((label, side))
                break
        else:
            labels.append(("", ""))
    return labels
