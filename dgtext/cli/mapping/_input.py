"""The texts that ``dgtext map`` is given, with their kept columns."""

from argparse import Namespace
from typing import NamedTuple

import numpy as np

from dgtext.cli._reading import records_of
from dgtext.cli.mapping._where import Condition
from dgtext.io._output import cell_as_text, kept_columns
from dgtext.io.reading._columns import find_column
from dgtext.maps.views._kept import KeptColumns
from dgtext.text.languages._languages import language_codes


class MapInput(NamedTuple):
    """The texts that meet every ``--where``."""

    texts: list[str]
    numbers: np.ndarray  # The position of each among all texts of the input.
    n_read: int
    stored: dict[str, list[object]]  # The kept columns, with the types that a Parquet file gave.
    kept: KeptColumns


def read_input(args: Namespace) -> MapInput:
    """Read the input as the flags say."""
    conditions = [*map(Condition.of, args.where)]
    wanted = [*args.keep, *filter(None, [args.label, args.date])]
    language = args.language and language_codes(args.language, "--language")[0]
    reading = {
        "keep": [*wanted, *(c.column for c in conditions)],
        "label": None,
        "language": language,
    }
    records = list(records_of(Namespace(**vars(args) | reading)))
    columns = kept_columns(records)

    def spelled(name: str) -> str:
        return [*columns][find_column([*columns], name, "keep")]

    holds = np.ones(len(records), bool)
    for condition in conditions:
        holds &= condition.holds([*map(cell_as_text, columns[spelled(condition.column)])])
    if not len(numbers := np.flatnonzero(holds)):
        raise ValueError(f"None of the {len(records):,} texts meets every --where.")
    stored = {name: [columns[name][i] for i in numbers] for name in map(spelled, wanted)}
    label, date = (name and spelled(name) for name in (args.label, args.date))
    kept = KeptColumns.of(stored, len(numbers), label or None, date or None)
    return MapInput([records[i].text for i in numbers], numbers, len(records), stored, kept)
