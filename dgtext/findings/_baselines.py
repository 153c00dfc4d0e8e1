"""The two sides that a report compares: two files, two periods or two groups."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from dgtext.findings._periods import Periods
from dgtext.findings._results import MapResults
from dgtext.io.values._typed_columns import CATEGORIES, IDS, TypedColumn, cell_key

FILES, PERIODS, GROUPS = "files", "periods", "groups"


class EarlierTexts(NamedTuple):
    """The texts that a map had before a report's own, and their scores if it has those."""

    results: MapResults
    scores: np.ndarray | None


class Baseline(NamedTuple):
    """Which of a report's texts are on each side. ``before`` and ``after`` end a sentence."""

    kind: str
    before: str  # Such as "before", or "where region is North".
    after: str
    is_before: np.ndarray
    is_after: np.ndarray
    earlier: EarlierTexts | None = None  # If there are such texts, they are the side before.
    new: pd.DataFrame | None = None  # The new subjects, as ``CorpusMap.emerging`` lists them.
    n_tried: int = 1  # The baselines among which this one may have been chosen.
    note: str = ""

    @classmethod
    def of_files(cls, earlier: EarlierTexts, is_known: np.ndarray, new: pd.DataFrame) -> Self:
        """Compare a later file with a map's texts. ``is_known`` marks its rows among those."""
        after = "in the new rows" if is_known.any() else "in this file"
        return cls(FILES, "before", after, np.zeros_like(is_known), ~is_known, earlier, new)

    @classmethod
    def of_periods(cls, periods: Periods, has_answer: np.ndarray) -> list[Self]:
        """List the ways to part some dated texts: before the latest, and then in halves.

        Those who wrote something decide where. A blank text has its side too, for its score.
        """
        written = periods.only(has_answer)
        if not written.latest:
            return []
        times = periods.of_text
        return [
            cls(
                PERIODS,
                "before",
                periods.when(first),
                (times >= 0) & (times < first),
                times >= first,
            )._replace(n_tried=2)
            for first in dict.fromkeys([written.latest, written.middle])
        ]

    @classmethod
    def of_groups(cls, column: TypedColumn, cells: list[str], value: str | None = None) -> Self:
        """Compare the texts that have a ``value`` with the rest, or else a column's two values."""
        values, name = column.values, column.name
        found, firsts, counts = np.unique(values, return_index=True, return_counts=True)
        firsts, counts = firsts[~np.isnan(found)], counts[~np.isnan(found)]
        spelled = [cells[i].strip() for i in firsts[np.argsort(-counts, kind="stable")]]
        if value is not None:
            is_after = np.array([cell_key(cell) == cell_key(value) for cell in cells], bool)
            is_before = ~is_after & ~np.isnan(values)
            if not (is_after.any() and is_before.any()):
                raise ValueError(
                    f"`compare` needs some rows whose {name!r} is {value!r}, and some others. "
                    f"The column has {spelled!r:.200}."
                )
            after = f"where {name} is {cells[is_after.argmax()].strip()}"
            return cls(GROUPS, "elsewhere", after, is_before, is_after)
        if len(firsts) != 2:
            way_out = (
                f' To set one against the rest, pass "{name}={spelled[0]}".' if spelled[1:] else ""
            )
            raise ValueError(
                f"`compare` needs a column with two values, but {name!r} has {len(firsts):,}: "
                f"{spelled[:8]!r:.200}.{way_out}"
            )
        # Numbers and dates have their order. Of two words, the first in the file is the baseline.
        first, second = np.sort(firsts) if column.kind in (CATEGORIES, IDS) else firsts
        before, after = (f"where {name} is {cells[i].strip()}" for i in (first, second))
        return cls(GROUPS, before, after, values == values[first], values == values[second])
