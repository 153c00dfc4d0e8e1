"""read_survey: a file as the command line reads it, for pandas."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from dgtext.io._drafts import FilePath
from dgtext.io._output import cell_as_text, kept_columns
from dgtext.io.reading._header import Header
from dgtext.io.reading._input import read_records
from dgtext.io.reading._source import Source
from dgtext.io.values._reading import ColumnReading, Missing, Scale, reading_lines
from dgtext.io.values._respondents import Respondents
from dgtext.io.values._typed_columns import DATES, NUMBERS, YES_NO, TypedColumn

if TYPE_CHECKING:
    import pandas as pd


def read_survey(
    path: FilePath,
    text: str | Sequence[str] | None = None,
    *,
    keep: str | Sequence[str] | None = None,
    scale: Scale = None,
    date_format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    missing: Missing | Mapping[str, Missing] = None,
) -> "pd.DataFrame":
    """Read a survey's export, or any other table of texts, as ``dgtext map`` does.

    The exports of Qualtrics, SurveyMonkey and Google Forms need no tidying. Scores in words become
    numbers, codes for no answer become NaN, and dates get the time that the clock showed. Ids,
    versions and categories stay as they were typed. A survey's previews and tests are left out, and
    so is a row that repeats an earlier one with its id.

    Parameters
    ----------
    path : str or path
        A CSV, TSV, Excel, JSON or Parquet file. It may be compressed, or alone in a zip archive.
        A folder of such files is read as one table.
    text : str, list of str or None, default=None
        The open questions, each by its id or its wording. A name that covers several columns takes
        them all. None takes the column that has a usual name, such as "text" or "review".
    keep : str, list of str or None, default=None
        The other columns to read, named in the same way. None reads all.
    scale : str, list of str or None, default=None
        The words of a scale that is not a usual one, from worst to best.
    date_format : str or None, default=None
        Such as ``"%d/%m/%Y"``, for dates whose day and month could be either way.
    encoding, separator, sheet : str or None, default=None
        For a file that could be read in several ways. An error names the one that is needed.
    missing : list, dict or None, default=None
        More codes for no answer, such as ``[6, 7]``. A dict gives each of some columns its own.

    Returns
    -------
    DataFrame
        A row for each respondent. The open questions come first, and columns are named by their
        wording. ``attrs["text"]`` lists the open questions, and ``attrs["notes"]`` has the lines
        that say which rows were left out, and how scores were read.
    """
    import pandas as pd

    reading = ColumnReading.of(scale, date_format)
    if reading.scale:
        raise ValueError(f"scale takes a scale's words here. Pass {scale!r} to drivers or to_html.")
    source = Source(os.fspath(path), _listed(text), keep=_listed(keep), keeps_all=keep is None)
    source = source._replace(encoding=encoding, separator=separator, sheet=sheet, gives_cells=True)
    respondents = Respondents(read_records(source, str.splitlines))
    records = [*respondents]
    codes = _codes_by_column(missing, records[0].header)
    texts = {
        name: [r.answers[i][1] for r in records] for i, (name, _) in enumerate(records[0].answers)
    }
    table = pd.DataFrame(texts or {"text": [record.text for record in records]})
    table.attrs = {"text": [*table.columns], "notes": respondents.lines}
    for name, stored in kept_columns(records).items():
        if name not in table:
            own = ColumnReading.of(scale, date_format, codes.get(name))
            column = own.column(name, cells := [*map(cell_as_text, stored)], bool(own.missing))
            table[name] = _as_series(column, cells)
            table.attrs["notes"] += reading_lines(column)
            if column.doubt:
                warnings.warn(column.doubt, stacklevel=2)
    return table


def _codes_by_column(
    missing: Missing | Mapping[str, Missing], header: Header | None
) -> dict[str, Missing]:
    """Give the codes to the columns that a dict names, or else to all."""
    header = header or Header([])
    if not isinstance(missing, Mapping):
        return dict.fromkeys(header.names, missing)
    return {
        header.names[i]: codes
        for name, codes in missing.items()
        for i in header.find_all(name, "missing")
    }


def _listed(names: str | Sequence[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else [*map(str, names or ())]


def _as_series(column: TypedColumn, cells: list[str]) -> "pd.Series":
    import pandas as pd

    is_empty = np.isnan(column.values)
    if column.kind == DATES:
        return pd.Series(column.moments, dtype="datetime64[s]")
    if column.kind in (NUMBERS, YES_NO):
        return pd.Series(column.values)
    return pd.Series(cells, dtype=object).mask(is_empty)
