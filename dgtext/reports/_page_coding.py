"""What the page's script is told of the themes and the report. It works out none of this itself."""

from typing import Any

import numpy as np

from dgtext.coding._coding import COUNTED
from dgtext.coding._seeds import OPINIONS
from dgtext.findings._key_points import named_key_points
from dgtext.findings._parents import parent_id
from dgtext.findings._results import ANY, NO_THEME, OPINION_NAMES, MapResults
from dgtext.findings._shares import FAILED, failed_themes
from dgtext.findings.answers._quotes import selected_passages
from dgtext.findings.answers._report import (
    Finding,
    Report,
    RolledUp,
    Selection,
    Subset,
    Timeline,
    percent,
    signed,
)
from dgtext.findings.answers._trust import audit_figures
from dgtext.reports._page_texts import OnPage, PageData, page_numbers, page_places
from dgtext.reports._spots import PALETTE, theme_colours, theme_spots, topic_colours
from dgtext.reports.charts._charts import (
    BarChart,
    CostChart,
    change_bars,
    cost_chart,
    opinion_bars,
    time_axis,
)
from dgtext.reports.charts._heat import HeatTable, group_table, period_tables

_NO_THEME_ID = "none"
_MOST_GROUPS, _MOST_THEMES = 25, 15  # In a breakdown.


def coding_data(results: MapResults, report: Report, on_page: OnPage) -> PageData:
    """Describe the themes, the topics and the report."""
    hues, writer = theme_colours(results), _ReportWriter(results, on_page)
    has_opinions = results.coding.has_opinions
    return {
        "themes": _themes(results, report, on_page, hues),
        "parents": _parents(report, on_page),
        "topics": _topics(results, report, hues),
        "strongest": results.unit_themes[on_page.units].tolist(),
        "opinionNames": OPINIONS if has_opinions else [],
        "opinions": results.coding.opinions[on_page.passages].tolist(),
        "unitOpinions": results.coding.unit_opinions[on_page.units].tolist(),
        "report": writer.report(report),
        "keyPoints": writer.key_points(report),
        "subsets": writer.subsets,
    }


def findings_data(results: MapResults, report: Report) -> PageData:
    """Describe the report and the themes' figures, for a page that has no texts to choose."""
    levels = [(results, report), *filter(None, [report.parents])]
    themes = [
        theme for level in levels for theme in _described(*level) if "share" in theme["figures"]
    ]
    return {"report": _ReportWriter(results, None).report(report), "themes": themes}


def _described(results: MapResults, report: Report) -> list[PageData]:
    """Give each theme's id, name and figures, and the id of its parent."""
    parts = results.theme_ids, results.theme_names, results.theme_parents
    return [
        {"id": key, "name": name, "parent": parent_id(path), "figures": figures}
        for key, name, path, figures in zip(*parts, _theme_figures(results, report), strict=False)
    ]


def _with_passages(results: MapResults, report: Report, on_page: OnPage) -> list[PageData]:
    """Add each theme's passages, with its opinions wherever those are not the passage's own."""
    mentions, opinions = results.coding.mentions, results.mention_opinions
    is_own = results.coding.opinions[mentions.passages, None] == np.arange(len(OPINIONS))
    said = np.flatnonzero(
        (opinions != is_own).any(axis=1) & np.isin(mentions.passages, on_page.passages)
    )
    places = np.searchsorted(on_page.passages, mentions.passages)
    return [
        theme
        | {
            "meaning": results.theme_meanings[number],
            "isAside": bool(results.theme_is_aside[number]),
            "passages": page_places(on_page.passages, mentions.passages[mentions.themes == number]),
            "said": {
                int(places[i]): np.flatnonzero(opinions[i]).tolist()
                for i in said[mentions.themes[said] == number]
            },
        }
        for number, theme in enumerate(_described(results, report))
    ]


def _parents(report: Report, on_page: OnPage) -> list[PageData]:
    return _with_passages(*report.parents, on_page) if report.parents else []


def _themes(
    results: MapResults, report: Report, on_page: OnPage, hues: list[str]
) -> list[PageData]:
    """Describe each theme by its number, and last the texts that have none."""
    n_bare = int(results.has_no_theme.sum())
    places = page_numbers(theme_spots(results, on_page.units))
    bare = np.flatnonzero(results.has_no_theme[results.passages.rows])
    none = {
        "id": _NO_THEME_ID,
        "name": NO_THEME,
        "parent": "",
        "figures": {"size": n_bare, "share": percent(n_bare / max(report.n_texts, 1))},
        "meaning": "",
        "isAside": True,
        "passages": page_places(on_page.passages, bare),
        "said": {},
    }
    themes = [*_with_passages(results, report, on_page), none]
    return [theme | {"colour": hues[i], "spot": places[i]} for i, theme in enumerate(themes)]


def _theme_figures(results: MapResults, report: Report) -> list[PageData]:
    """Return each theme's cells in the table, as the report has them."""
    figures: list[PageData] = [{"size": int(size)} for size in results.texts_of_themes.sum(axis=1)]
    for row in report.shares.itertuples():
        if row.opinion == OPINION_NAMES[ANY]:
            interval = f"{percent(row.low)} to {percent(row.high)}"
            figures[row.Index] |= {"share": percent(row.share), "interval": interval}
        else:
            figures[row.Index][row.opinion] = row.size
    for row in report.audit.itertuples():
        figures[row.Index] |= audit_figures(row)
    for theme in failed_themes(report.audit):
        figures[theme]["mark"] = FAILED
    for row in () if report.changes is None else report.changes.itertuples():
        if (row.kind, row.opinion) == ("theme", OPINION_NAMES[ANY]):
            figures[row.number]["change"] = signed(100 * row.change, int(abs(row.change) < 0.1))
    return figures


def _topics(results: MapResults, report: Report, hues: list[str]) -> list[PageData]:
    sheet, table = results.sheet, results.topics
    sizes = sheet.sizes(sheet.topics, results.n_topics)
    shades = topic_colours(hues, table["theme"].to_numpy())
    return [
        {
            "number": row.Index,
            "name": row.name,
            "meaning": ", ".join(row.phrases),
            "theme": row.theme,
            "isAside": row.aside,
            "colour": shade,
            "figures": {
                "size": int(sizes[row.Index]),
                "share": "" if row.aside else percent(sizes[row.Index] / max(report.n_texts, 1)),
            },
        }
        for row, shade in zip(table.itertuples(), shades, strict=True)
    ]


class _ReportWriter:
    """Describes a report, and gathers the subsets that its selections name."""

    def __init__(self, results: MapResults, on_page: OnPage | None) -> None:
        self._results, self._on_page = results, on_page
        self.subsets: PageData = {}

    def report(self, report: Report) -> PageData:
        costs, changes, baseline = cost_chart(report), change_bars(report), report.baseline
        timelines = filter(None, [report.score_timeline, report.timeline])
        return {
            "nTexts": report.n_texts,
            "notes": report.notes,
            "counted": {title: OPINIONS[i] for title, i in COUNTED.items() if i in report.opinions},
            "change": baseline and f"the share {baseline.after}, less that {baseline.before}",
            "digits": report.style and report.style.digits,
            "priority": report.priority and self._finding(report.priority),
            "answers": [
                {"key": key, "title": title, "note": note, "findings": [*map(self._finding, own)]}
                for key, title, _, own, note, _ in report.answers
            ],
            "opinionBars": self._bars(opinion_bars(report)),
            "changeBars": changes and self._bars(changes),
            "costs": costs and self._costs(costs),
            "timelines": [*map(self._timeline, timelines)],
            "groups": (groups := group_table(report, _MOST_GROUPS, _MOST_THEMES))
            and self._heat(groups),
            "groupsOverTime": [*map(self._heat, period_tables(report, _MOST_GROUPS, _MOST_THEMES))],
            "byMainTheme": report.main_themes and self._rolled_up(report.main_themes),
        }

    def key_points(self, report: Report) -> list[PageData]:
        """Describe every key point."""
        rows = named_key_points(report.key_points, self._results).itertuples()
        return [
            {name: getattr(row, name) for name in ("wording", "kind", "theme", "size", "verdict")}
            | {
                "number": row.Index,
                "label": self._results.key_point_label(row.Index),
                "choice": self._choice(Selection(key_point=row.Index)),
            }
            for row in rows
        ]

    def _rolled_up(self, rolled: RolledUp) -> PageData:
        writer = _ReportWriter(rolled.results, self._on_page)
        writer.subsets = self.subsets
        return writer.report(rolled.report)

    def _heat(self, table: HeatTable) -> PageData:
        rows = [
            [
                {
                    "label": label,
                    "interval": interval,
                    "colour": colour,
                    "isMarked": is_marked,
                    "choice": self._choice(selection),
                }
                for label, interval, colour, is_marked, selection in row
            ]
            for row in table.rows
        ]
        return table._asdict() | {"rows": rows}

    def _finding(self, finding: Finding) -> PageData:
        key_points = [
            {"label": label, "size": size, "choice": self._choice(selection)}
            for label, size, selection in finding.key_points
        ]
        words = {name: getattr(finding, name) for name in ("heading", "detail", "doubt", "quote")}
        choice = self._choice(finding.selection)
        words |= {"name": finding.name, "isOfTexts": finding.selection is not None}
        return words | {"keyPoints": key_points, "choice": choice}

    def _bars(self, chart: BarChart) -> PageData:
        rows = [
            [{"value": value, "label": label, "choice": self._choice(s)} for value, label, s in row]
            for row in chart.rows
        ]
        return chart._asdict() | {"rows": rows}

    def _costs(self, chart: CostChart) -> PageData:
        dots = [
            {
                name: getattr(dot, name)
                for name in ("label", "x", "y", "colour", "side", "description")
            }
            | {"choice": self._choice(dot.selection)}
            for dot in chart.dots
        ]
        return chart._asdict() | {"x": chart.x._asdict(), "y": chart.y._asdict(), "dots": dots}

    def _timeline(self, timeline: Timeline) -> PageData:
        series = [
            {
                "name": name,
                "colour": colour,
                "values": page_numbers(values, 6),
                "labels": labels,
                "choice": self._choice(selection),
                "choices": [
                    self._choice((selection or Selection())._replace(subset=subset))
                    for subset in timeline.subsets
                ],
            }
            for (name, selection, values, labels), colour in zip(
                timeline.series, PALETTE, strict=False
            )
        ]
        y = time_axis(timeline)._asdict()
        return {"title": timeline.title, "periods": timeline.periods, "series": series, "y": y}

    def _choice(self, selection: Selection | None) -> dict[str, Any] | None:
        """Return the filters of the page that leave just a selection's texts."""
        if selection is None or self._on_page is None:
            return None
        theme, opinion, topic, subset, key_point = selection
        subset = self._of_key_point(selection) if key_point >= 0 else subset
        return {
            "theme": self._results.theme_ids[theme] if theme >= 0 else "",
            "opinion": OPINIONS[opinion] if opinion != ANY else "",
            "topic": str(topic) if topic >= 0 else "",
            "subset": self._key_of(subset, self._on_page) if subset else "",
        }

    def _of_key_point(self, selection: Selection) -> Subset:
        """The page has room for one subset, so a key point's takes in any other."""
        key = f"key point {selection.key_point}"
        label = self._results.key_point_label(selection.key_point)
        if within := selection.subset:
            key, label = (
                f"{key} {within.key}",
                f"{label}, {within.label[0].lower()}{within.label[1:]}",
            )
        return Subset(key, label, selected_passages(self._results, selection), True)

    def _key_of(self, subset: Subset, on_page: OnPage) -> str:
        if subset.key not in self.subsets:
            held = on_page.passages if subset.is_of_passages else on_page.rows
            members = {"members": page_places(held, subset.positions), "label": subset.label}
            self.subsets[subset.key] = members | {"isOfPassages": subset.is_of_passages}
        return subset.key
