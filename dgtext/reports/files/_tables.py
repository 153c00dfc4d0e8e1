"""A report as tables: the rows of its texts, its workbook, its codebook, and a sample to check."""

from collections.abc import Collection
from datetime import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dgtext.coding._coding import COUNTED, Mentions
from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.findings._breakdowns import named_breakdown
from dgtext.findings._effects import driver_table, scored_texts
from dgtext.findings._key_points import named_key_points
from dgtext.findings._parents import parents_of, rolled_up
from dgtext.findings._results import ANY, OPINION_NAMES, MapResults, Subjects
from dgtext.findings._shares import SAMPLE_SIZE, ShareFactors, sample_order, with_failures_marked
from dgtext.findings._tables import free_names, opinion_column, text_table, theme_headings
from dgtext.findings._trends import inflation_of, trend_table
from dgtext.findings.answers._report import Report
from dgtext.io._output import batches_of, write_table
from dgtext.io._workbook import WRAPPED, write_workbook
from dgtext.io.values._typed_columns import CATEGORIES, NUMBERS, YES_NO, TypedColumn, cell_key
from dgtext.reports._columns import KeptColumns
from dgtext.topics._sheet import typical_units

Columns = dict[str, Any]
_SHARE, _AMOUNT = "0.0%", "0.000"
_SHARES = dict.fromkeys(["share", "low", "high", "precision", "recall"], _SHARE)
_AMOUNTS = dict.fromkeys(["mean", "effect", "low", "high", "total", "impact", "lift"], _AMOUNT)
_OF_AUDIT = ["precision", "recall", "sample", "n_right", "n_predicted", "n_true", "corrected"]
_SHEET_FORMATS = {
    "themes": _SHARES,
    "topics": _SHARES,
    "opinions": _SHARES,
    "key points": _AMOUNTS | _SHARES,
    "trends": _SHARES | {"period": "yyyy-mm-dd"},
    "drivers": _AMOUNTS | {"share": _SHARE, "overall": _SHARE},
    "effects": _AMOUNTS | {"share": _SHARE},
    "changes": dict.fromkeys(["before", "after", "low", "high", "change", "accounts_for"], _AMOUNT)
    | dict.fromkeys(["before_at_equal_length", "after_at_equal_length"], _AMOUNT),
    "findings": dict.fromkeys(["finding", "most often", "quote"], WRAPPED),
    "breakdown": _SHARES | {"elsewhere": _SHARE},
    "breakdown over time": _SHARES,
    "parents": _SHARES,
}
_BY_PARENT = ", by parent"
_ROLLED_UP = (
    "opinions",
    "effects",
    "changes",
    "drivers",
    "trends",
    "breakdown",
    "breakdown over time",
)
_SHEET_FORMATS |= {name + _BY_PARENT: _SHEET_FORMATS[name] for name in _ROLLED_UP}
SAMPLE_COLUMNS = "row", "text"


def write_rows(path: Path, results: MapResults, columns: Columns, numbers: np.ndarray) -> None:
    """Write a row for each text or unit, as CSV or Parquet. ``numbers`` count the texts."""
    write_table(path, batches_of(_result_rows(results, columns, numbers)))


def write_report_workbook(
    path: Path, results: MapResults, kept: KeptColumns, report: Report, numbers: np.ndarray
) -> None:
    """Write those rows and the report's tables. A text's marks are always on one row."""
    typed = {name: _as_typed(kept.typed[name], cells) for name, cells in kept.cells.items()}
    rows = _result_rows(results, typed, numbers)
    sheets = {"texts": rows, **_report_sheets(results, kept, report, ["theme", "topic"])}
    if results.is_cut:
        own = dict(zip(free_names(typed), typed.values(), strict=True))
        rows = sheets["whole texts"] = {"row": numbers} | own | {"text": results.texts}
    rows |= _mark_columns(results, rows)
    rows |= _mark_columns(report.parents.results, rows) if report.parents else {}
    write_workbook(path, sheets, _SHEET_FORMATS)


def write_findings_workbook(
    path: Path, results: MapResults, kept: KeptColumns, report: Report
) -> None:
    """Write the report's tables alone. Topics are left out, since their names are unscreened."""
    write_workbook(path, _report_sheets(results, kept, report, ["theme"]), _SHEET_FORMATS)


def write_codebook(path: Path, codebook: pd.DataFrame) -> None:
    """Write a codebook, as a CSV file or a workbook."""
    columns = {name: codebook[name].to_numpy(object, na_value="") for name in codebook}
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, {"codebook": columns})
    else:
        write_table(path, batches_of(columns))


def _result_rows(results: MapResults, columns: Columns, numbers: np.ndarray) -> Columns:
    """Return the user's ``columns``, and then what the map says of each text or cut unit."""
    owners = results.sheet.rows if results.is_cut else None
    return beside_kept(coded_rows(results), owners, columns, numbers)


def coded_rows(results: MapResults) -> Columns:
    """Return what the map says of each text, or of each unit if the texts are cut."""
    units = np.arange(len(results.sheet.rows))
    frame = text_table(results, None, units if results.is_cut else None)
    ours = {name: frame[name].to_numpy() for name in frame}
    ours["themes"] = _listed_themes(results, results.coding.mentions)
    of_parents = {}
    if parents := parents_of(results):
        rolled = rolled_up(results, parents)
        of_parents["themes: parents"] = _listed_themes(rolled, rolled.coding.mentions)
    if results.is_cut:
        return ours | opinion_column(results) | of_parents
    counted = COUNTED if results.coding.has_opinions else {}
    mentions = {title: results.mentions_with(i) for title, i in counted.items()}
    of_opinions = {
        f"themes: {title}": _listed_themes(results, own) for title, own in mentions.items()
    }
    return ours | _by_question(results) | of_opinions | of_parents


def beside_kept(
    ours: Columns, owners: np.ndarray | None, columns: Columns, numbers: np.ndarray
) -> Columns:
    """Put the user's ``columns`` before ours. Rows of units have ``owners``, which are texts."""
    kept = dict(zip(free_names(columns), columns.values(), strict=True))
    if owners is None:
        return kept | ours
    repeated = {name: [cells[i] for i in owners] for name, cells in kept.items()}
    return {"row": numbers[owners]} | repeated | ours


def _listed_themes(results: MapResults, mentions: Mentions) -> np.ndarray:
    """List the themes of each row of the table, with semicolons between."""
    rows, names = results.sheet.rows, results.theme_names
    marks = mentions.of_texts(
        np.arange(len(rows)) if results.is_cut else rows, len(names)
    ).T.tocsr()
    listed = [names[theme] for theme in marks.indices]
    return np.array(["; ".join(listed[a:b]) for a, b in pairwise(marks.indptr.tolist())], object)


def _by_question(results: MapResults) -> Columns:
    """Return the topic and the theme of each respondent's answer to each of several questions."""
    sheet, columns = results.sheet, {}
    groups = {
        "topic_name": np.array(results.topic_names, object)[sheet.topics],
        "theme_name": np.array(results.theme_names, object)[results.unit_themes],
    }
    for question in filter(None, dict.fromkeys(() if sheet.questions is None else sheet.questions)):
        answers = np.flatnonzero(sheet.questions == question)
        for heading, names in groups.items():
            columns[f"{heading}: {question}"] = cells = np.full(len(results.texts), "", object)
            cells[sheet.rows[answers]] = names[answers]
    return columns


def _as_typed(column: TypedColumn, cells: list[str]) -> list[object]:
    """Give a pivot table numbers and dates. Codes for no answer go, and odd cells stay."""
    is_known = ~np.isnan(column.values)
    if column.moments is not None:
        typed = [at and (at.date() if at.time() == time() else at) for at in column.moments]
        is_known &= column.values > np.datetime64("1900-03-01").astype(int)  # Excel's first day.
    elif column.kind == NUMBERS or (column.kind == YES_NO and any(map(str.isdecimal, cells))):
        typed = column.values.tolist()
    else:
        return [*cells]
    codes = {*map(cell_key, column.missing)}
    return [
        value if known else cell * (cell_key(cell) not in codes)
        for value, known, cell in zip(typed, is_known, cells, strict=True)
    ]


def _report_sheets(
    results: MapResults, kept: KeptColumns, report: Report, levels: list[str]
) -> dict[str, Columns]:
    """Return the sheets by their names. The parents' come last, and are laid out as the themes'."""
    sheets = _sheets_of_themes(results, kept, report, levels)
    if report.parents and report.main_themes:
        every, topmost = (
            _sheets_of_themes(own.results, kept, own.report, ["theme"])
            for own in (report.parents, report.main_themes)
        )
        sheets["parents"] = every["themes"]
        sheets |= {f"{name}{_BY_PARENT}": topmost[name] for name in _ROLLED_UP if name in topmost}
    return sheets


def _sheets_of_themes(
    results: MapResults, kept: KeptColumns, report: Report, levels: list[str]
) -> dict[str, Columns]:
    """Return the sheets by their names. One that needs a score or dates may be missing."""
    results = with_failures_marked(results, report.audit)
    share_factors = ShareFactors.of(report.shares, report.n_texts)
    sheets = {"themes": _themes(results, report)}
    if "topic" in levels:
        sheets["topics"] = _topics(results)
    else:
        del sheets["themes"]["topics"]
    subjects = [Subjects.of(results, by) for by in levels]
    if kept.score and len(scored_texts(kept.score, results.has_answer)):
        tables = {s.kind: driver_table(s, kept.score).reset_index() for s in subjects}
        # With categories, a share is one within the theme, which no check can correct.
        sheets["drivers"] = _stacked(
            tables, None if kept.score.kind == CATEGORIES else share_factors
        )
    if kept.periods:
        over_time = kept.periods, inflation_of(results)
        tables = {s.kind: trend_table(s, *over_time) for s in subjects}
        sheets["trends"] = _stacked(tables, share_factors)
    sheets["findings"] = _findings(report)
    if report.opinions:
        sheets["opinions"] = _as_columns(report.shares.reset_index())
    if report.effects is not None:
        sheets["effects"] = _as_columns(report.effects.reset_index())
    if report.changes is not None:
        sheets["changes"] = _as_columns(report.changes)
    if len(report.key_points):
        sheets["key points"] = _key_points(results, report)
    if breakdown := report.breakdown:
        sheets["breakdown"] = _as_columns(named_breakdown(breakdown.table))
        if breakdown.over_time is not None:
            sheets["breakdown over time"] = _as_columns(named_breakdown(breakdown.over_time))
    return sheets


def _mark_columns(results: MapResults, taken: Collection[str]) -> Columns:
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
    columns |= _as_columns(checked) if len(report.audit) else {}
    return columns | _as_columns(themes[["parent"]]) if any(results.theme_parents) else columns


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


def _key_points(results: MapResults, report: Report) -> Columns:
    table = named_key_points(report.key_points, results)
    if (effects := report.key_point_effects) is not None:
        table = table.join(effects[["effect", "total", "significant"]])
    return _as_columns(table)


def _findings(report: Report) -> Columns:
    listed = [("Fix first", report.priority)] if report.priority else []
    rows = [(title, f.line, f.key_points_line, f.quote) for title, f in listed]
    for answer in report.answers:
        rows += [(answer.title, f.line, f.key_points_line, f.quote) for f in answer.findings]
        rows += [(answer.title, answer.note, "", "")] * bool(answer.note)
    rows += [("Note", note, "", "") for note in report.notes]
    titles = "question", "finding", "most often", "quote"
    return dict(zip(titles, zip(*rows, strict=True), strict=True))


def _as_columns(table: pd.DataFrame) -> Columns:
    return {name: table[name].tolist() for name in table}


def _stacked(tables: dict[str, pd.DataFrame], share_factors: ShareFactors | None) -> Columns:
    """Put the table of the themes over that of the topics. The column ``level`` tells which."""
    if share_factors:
        of_themes = share_factors.applied(tables["theme"], tables["theme"]["theme"], "share")
        tables = tables | {"theme": of_themes.drop(columns="corrected")}
    parts = (
        table.rename(columns={kind: "number"}).assign(level=kind) for kind, table in tables.items()
    )
    whole = pd.concat(parts)
    return _as_columns(whole[["level", *whole.columns.drop("level")]])


def write_sample(path: Path, results: MapResults, numbers: np.ndarray) -> None:
    """Write the texts, with an empty column for each theme. What the coder said is left out."""
    rows = sample_order(results.has_answer, numbers)[:SAMPLE_SIZE]
    columns = dict(
        zip(SAMPLE_COLUMNS, (numbers[rows], [results.texts[i] for i in rows]), strict=True)
    )
    columns |= dict.fromkeys(theme_headings(results, SAMPLE_COLUMNS).values(), [""] * len(rows))
    write_workbook(path, {"sample": columns}, {"sample": {"text": WRAPPED}})
