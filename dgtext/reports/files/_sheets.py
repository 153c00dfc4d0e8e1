"""The sheets of a workbook that follow the texts: the groups, the findings and their tables."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.findings._drivers import driver_table
from dgtext.findings._effects import scored_texts
from dgtext.findings._groups import ANY, OPINION_NAMES, Subjects
from dgtext.findings._results import MapResults
from dgtext.findings._tables import theme_headings
from dgtext.findings._trends import inflation_of, trend_table
from dgtext.findings.answers._report import Report
from dgtext.io._workbook import WRAPPED
from dgtext.reports._columns import KeptColumns
from dgtext.topics._sheet import typical_units

Columns = dict[str, Any]
_SHARE, _AMOUNT = "0.0%", "0.000"
_SHARES = dict.fromkeys(["share", "low", "high", "precision", "recall"], _SHARE)
_AMOUNTS = dict.fromkeys(["mean", "effect", "low", "high", "total", "impact", "lift"], _AMOUNT)
_OF_AUDIT = ["precision", "recall", "sample", "n_right", "n_predicted", "n_true", "corrected"]
SHEET_FORMATS = {
    "themes": _SHARES,
    "topics": _SHARES,
    "opinions": _SHARES,
    "trends": _SHARES | {"period": "yyyy-mm-dd"},
    "drivers": _AMOUNTS | {"share": _SHARE, "overall": _SHARE},
    "effects": _AMOUNTS | {"share": _SHARE},
    "changes": dict.fromkeys(["before", "after", "low", "high", "change", "accounts_for"], _AMOUNT)
    | dict.fromkeys(["before_at_equal_length", "after_at_equal_length"], _AMOUNT),
    "findings": dict.fromkeys(["finding", "most often", "quote"], WRAPPED),
}


def report_sheets(results: MapResults, kept: KeptColumns, report: Report) -> dict[str, Columns]:
    """Return the sheets by their names. One that needs a score or dates may be missing."""
    sheets = {"themes": _themes(results, report), "topics": _topics(results)}
    subjects = [Subjects.of(results, by) for by in ("theme", "topic")]
    if kept.score and len(scored_texts(kept.score, results.has_answer)):
        sheets["drivers"] = _stacked(
            {s.kind: driver_table(s, kept.score).reset_index() for s in subjects}
        )
    if kept.periods:
        over_time = kept.periods, inflation_of(results)
        sheets["trends"] = _stacked({s.kind: trend_table(s, *over_time) for s in subjects})
    sheets["findings"] = _findings(report)
    if report.opinions:
        sheets["opinions"] = _as_columns(report.shares.reset_index())
    if report.effects is not None:
        sheets["effects"] = _as_columns(report.effects.reset_index())
    if report.changes is not None:
        sheets["changes"] = _as_columns(report.changes)
    return sheets


def mark_columns(results: MapResults, taken: Collection[str]) -> Columns:
    """Return a column of 1 and 0 for each theme, and for each of its opinions.

    A text that says nothing has empty cells, so a column's mean is its share.
    """
    opinions = [ANY, COMPLAINT, PRAISE, REQUEST] if results.coding.has_opinions else [ANY]
    columns = {}
    for theme, heading in theme_headings(results, taken).items():
        for opinion in opinions:
            name = heading if opinion == ANY else f"{heading}: {OPINION_NAMES[opinion]}"
            marks = results.texts_of_opinions[opinion][[theme]].toarray()[0]
            columns[name] = np.where(results.has_answer, marks, np.array(None))
    return columns


def _themes(results: MapResults, report: Report) -> Columns:
    themes, topics = results.themes, results.topics
    counts = results.theme_counts
    shares = report.shares[report.shares["opinion"] == OPINION_NAMES[ANY]].reindex(themes.index)
    columns = {
        "theme": themes.index.to_numpy(),
        "name": themes["name"].tolist(),
        "size": counts["size"],
        "share": shares["share"].tolist(),
        "topics": ["; ".join(topics["name"][numbers]) for numbers in themes["topics"]],
    }
    columns |= counts | _as_columns(shares[["low", "high"]])
    checked = report.audit[_OF_AUDIT].reindex(themes.index)
    return columns | _as_columns(checked) if len(report.audit) else columns


def _topics(results: MapResults) -> Columns:
    sheet, topics, n_topics = results.sheet, results.topics, results.n_topics
    typical = typical_units(sheet, sheet.topics, n_topics, 1)
    # A share is of those who wrote something. A group that has any of the others has none.
    answers = np.where(results.has_answer, 1 / max(results.has_answer.sum(), 1), np.nan)
    return {
        "topic": topics.index.to_numpy(),
        "name": topics["name"].tolist(),
        "size": sheet.sizes(sheet.topics, n_topics)[topics.index],
        "share": (sheet.mentions(sheet.topics, n_topics) @ answers)[topics.index],
        "theme": topics["theme"].to_numpy(),
        "theme_name": [results.theme_names[theme] for theme in topics["theme"]],
        "phrases": [", ".join(phrases) for phrases in topics["phrases"]],
        "typical": ["".join(typical[topic]) for topic in topics.index],
    }


def _findings(report: Report) -> Columns:
    listed = [("Fix first", report.priority)] if report.priority else []
    rows = [(title, f.line, f.remarks_line, f.quote) for title, f in listed]
    for answer in report.answers:
        rows += [(answer.title, f.line, f.remarks_line, f.quote) for f in answer.findings]
        rows += [(answer.title, answer.note, "", "")] * bool(answer.note)
    rows += [("Note", note, "", "") for note in report.notes]
    titles = "question", "finding", "most often", "quote"
    return dict(zip(titles, zip(*rows, strict=True), strict=True))


def _as_columns(table: pd.DataFrame) -> Columns:
    return {name: table[name].tolist() for name in table}


def _stacked(tables: dict[str, pd.DataFrame]) -> Columns:
    """Put the table of the themes over that of the topics. The column ``level`` tells which."""
    parts = (
        table.rename(columns={kind: "number"}).assign(level=kind) for kind, table in tables.items()
    )
    whole = pd.concat(parts)
    return _as_columns(whole[["level", *whole.columns.drop("level")]])
