"""A random sample of the texts, for a person to code in a spreadsheet."""

from pathlib import Path

import numpy as np

from dgtext.findings._results import MapResults
from dgtext.findings._shares import SAMPLE_SIZE, sample_order
from dgtext.findings._tables import theme_headings
from dgtext.io._workbook import WRAPPED, write_workbook

SAMPLE_COLUMNS = "row", "text"


def write_sample(path: Path, results: MapResults, numbers: np.ndarray) -> None:
    """Write the texts, with an empty column for each theme. What the coder said is left out."""
    rows = sample_order(results.has_answer, numbers)[:SAMPLE_SIZE]
    columns = dict(
        zip(SAMPLE_COLUMNS, (numbers[rows], [results.texts[i] for i in rows]), strict=True)
    )
    columns |= dict.fromkeys(theme_headings(results, SAMPLE_COLUMNS).values(), [""] * len(rows))
    write_workbook(path, {"sample": columns}, {"sample": {"text": WRAPPED}})
