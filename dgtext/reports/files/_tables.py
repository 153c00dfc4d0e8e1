"""The table of a report's texts, and a codebook, as files."""

from datetime import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from dgtext.coding._mentions import COUNTED, Mentions
from dgtext.findings._results import MapResults
from dgtext.findings._tables import free_names, opinion_column, text_table
from dgtext.findings.answers._report import Report
from dgtext.io._output import batches_of, write_table
from dgtext.io._workbook import write_workbook
from dgtext.io.values._typed_columns import NUMBERS, YES_NO, TypedColumn, cell_key
from dgtext.reports._columns import KeptColumns
from dgtext.reports.files._sheets import SHEET_FORMATS, Columns, mark_columns, report_sheets


def write_rows(path: Path, results: MapResults, columns: Columns, numbers: np.ndarray) -> None:
    """Write a row for each text or unit, as CSV or Parquet. ``numbers`` count the texts."""
    write_table(path, batches_of(result_rows(results, columns, numbers)))


def write_report_workbook(
    path: Path, results: MapResults, kept: KeptColumns, report: Report, numbers: np.ndarray
) -> None:
    """Write those rows and the report's tables. A text's marks are always on one row."""
    typed = {name: _as_typed(kept.typed[name], cells) for name, cells in kept.cells.items()}
    rows = result_rows(results, typed, numbers)
    sheets = {"texts": rows, **report_sheets(results, kept, report)}
    if results.is_cut:
        own = dict(zip(free_names(typed), typed.values(), strict=True))
        rows = sheets["whole texts"] = {"row": numbers} | own | {"text": results.texts}
    rows |= mark_columns(results, rows)
    write_workbook(path, sheets, SHEET_FORMATS)


def write_codebook(path: Path, codebook: pd.DataFrame) -> None:
    """Write a codebook, as a CSV file or a workbook."""
    columns = {name: codebook[name].to_numpy(object, na_value="") for name in codebook}
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, {"codebook": columns})
    else:
        write_table(path, batches_of(columns))


def result_rows(results: MapResults, columns: Columns, numbers: np.ndarray) -> Columns:
    """Return the user's ``columns``, and then what the map says of each text or cut unit."""
    owners = results.sheet.rows if results.is_cut else None
    return beside_kept(coded_rows(results), owners, columns, numbers)


def coded_rows(results: MapResults) -> Columns:
    """Return what the map says of each text, or of each unit if the texts are cut."""
    units = np.arange(len(results.sheet.rows))
    frame = text_table(results, None, units if results.is_cut else None)
    ours = {name: frame[name].to_numpy() for name in frame}
    ours["themes"] = _listed_themes(results, results.coding.mentions)
    if results.is_cut:
        return ours | opinion_column(results)
    counted = COUNTED if results.coding.has_opinions else {}
    mentions = {title: results.coding.with_opinion(i) for title, i in counted.items()}
    of_opinions = {
        f"themes: {title}": _listed_themes(results, own) for title, own in mentions.items()
    }
    return ours | _by_question(results) | of_opinions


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
