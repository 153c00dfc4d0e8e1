"""Each theme's share within each of some groups, such as sites, and which differ from the rest."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dgtext._core import _limits
from dgtext.findings._results import OPINION_NAMES, MapResults, Subjects
from dgtext.findings._trends import Periods, periods_of
from dgtext.findings.statistics._chance import beyond_chance, count_chances
from dgtext.findings.statistics._estimates import wilson_interval
from dgtext.findings.statistics._lengths import LengthGap
from dgtext.io.values._typed_columns import DATES, NUMBERS, TypedColumn, cell_key

LEAST_GROUP = 10  # Texts.
_MOST_FOLLOWED, _MOST_PERIODS = 30, 24  # The largest groups, over the latest periods.


class TextGroups(NamedTuple):
    """The groups that a column puts the texts in."""

    name: str
    labels: list[str]  # Numbers and dates have their order. Other groups go by size.
    of_text: np.ndarray  # -1 for a text in none.

    @classmethod
    def of(cls, column: TypedColumn, cells: list[str], period: str | None = None) -> Self:
        """Cells that differ only in letter case or spaces are one group. Dates go by ``period``."""
        name = column.name.replace("_", " ")
        if column.kind == DATES:
            periods = periods_of(column, period)
            return cls(name, periods.names, periods.of_text)
        keys: list[object] = [*map(cell_key, cells)]
        if column.kind == NUMBERS:
            keys = [key if np.isnan(n) else n for key, n in zip(keys, column.values, strict=True)]
        commonest_last = Counter(zip(keys, map(str.strip, cells), strict=True)).most_common()[::-1]
        spellings = dict(pair for pair, _ in commonest_last)
        ranked = [key for key, _ in Counter(keys).most_common() if key != ""]
        ranked.sort(key=lambda key: key if isinstance(key, float) else np.inf)
        if len(ranked) < 2:
            raise ValueError(
                f"A breakdown needs two groups or more, but {column.name!r} has {len(ranked)}."
            )
        numbers = {key: number for number, key in enumerate(ranked)}
        of_text = np.array([numbers.get(key, -1) for key in keys])
        return cls(name, [spellings[key] for key in ranked], of_text)

    def rows_of(self, group: int) -> np.ndarray:
        """Return the positions of a group's texts."""
        return np.flatnonzero(self.of_text == group)


def breakdown_table(
    results: MapResults, grouping: TextGroups, opinions: Sequence[int]
) -> pd.DataFrame:
    """Return a row for each theme, each of some opinions, and each group that wrote anything.

    Each group is set against all the others by Fisher's test. Bonferroni's rule allows for all the
    tests of the first opinion, and apart from those for all the rest.
    """
    subjects = Subjects.of_themes(results, opinions)
    of_text = np.where(results.has_answer, grouping.of_text, -1)
    table = _group_shares(subjects, of_text, grouping.labels)
    totals, n_texts = table.groupby("subject")["size"].transform("sum"), int(np.sum(of_text >= 0))
    sizes, of_group, totals = table["size"].to_numpy(), table["texts"].to_numpy(), totals.to_numpy()
    chances, is_clear = count_chances(sizes, totals, of_group, n_texts), np.zeros(len(table), bool)
    is_first = (table["opinion"] == OPINION_NAMES[opinions[0]]).to_numpy()
    is_tested = of_group >= LEAST_GROUP  # Smaller ones would raise the bar for all.
    for own in (is_tested & is_first, is_tested & ~is_first):
        is_clear[own] = beyond_chance(chances[own], totals[own])
    elsewhere = (totals - sizes) / np.where(n_texts > of_group, n_texts - of_group, np.nan)
    table = table.assign(significant=is_clear, elsewhere=elsewhere)
    remains = _remain_at_equal_length(table, subjects, of_text, results)
    return table.assign(remains=remains).drop(columns="subject")


def breakdown_over_time(
    results: MapResults, grouping: TextGroups, periods: Periods, opinions: Sequence[int]
) -> pd.DataFrame:
    """Return such rows for each of the largest groups in each of the latest periods, untested."""
    n_periods, of_text = len(periods.starts), np.where(results.has_answer, grouping.of_text, -1)
    largest = np.argsort(-np.bincount(of_text + 1)[1:], kind="stable")[:_MOST_FOLLOWED]
    first = max(periods.of_text.max() + 1 - _MOST_PERIODS, 0)
    is_taken = np.isin(of_text, largest) & (periods.of_text >= first)
    pairs = np.where(is_taken, of_text * n_periods + periods.of_text, -1)
    table = _group_shares(Subjects.of_themes(results, opinions), pairs, None)
    groups, times = np.divmod(table["group_number"].to_numpy(), n_periods)
    return table.drop(columns="subject").assign(
        group=np.array(grouping.labels, object)[groups],
        group_number=groups,
        period=np.array(periods.names, object)[times],
        period_number=times,
    )


def named_breakdown(table: pd.DataFrame) -> pd.DataFrame:
    """Return either table as users get it: with names, and without their numbers."""
    last = ["size", "share", "low", "high", "significant", "elsewhere", "remains", "texts"]
    columns = ["theme", "opinion", "group", "period", *last]
    return table[[name for name in columns if name in table]]


def _group_shares(
    subjects: Subjects, of_text: np.ndarray, labels: list[str] | None
) -> pd.DataFrame:
    rows = np.flatnonzero(of_text >= 0)
    groups, places, n_texts = np.unique(of_text[rows], return_inverse=True, return_counts=True)
    what = "The breakdown would have {} figures"
    n_figures = len(groups) * len(subjects.numbers)
    _limits.check_limit(n_figures, _limits.BREAKDOWN_FIGURES, what, "Take fewer groups.")
    members = sp.csr_array((np.ones(len(rows), int), (rows, places)), (len(of_text), len(groups)))
    sizes = (subjects.mentions @ members).toarray()
    subject, group = np.indices(sizes.shape).reshape(2, -1)
    shares = sizes.ravel() / n_texts[group]
    low, high = wilson_interval(shares, n_texts[group])
    columns = {
        "theme": pd.Series(subjects.names[subject], dtype=object),
        "opinion": pd.Series(OPINION_NAMES[subjects.opinions[subject]], dtype=object),
        "group": labels and pd.Series(np.array(labels, object)[groups[group]], dtype=object),
    }
    figures = {
        "size": sizes.ravel(),
        "share": shares,
        "low": low,
        "high": high,
        "texts": n_texts[group],
    }
    numbers = {"theme_number": subjects.numbers[subject], "group_number": groups[group]}
    return pd.DataFrame(columns | figures | numbers | {"subject": subject})


def _remain_at_equal_length(
    table: pd.DataFrame, subjects: Subjects, of_text: np.ndarray, results: MapResults
) -> np.ndarray:
    """A group that writes more has more of every theme. Tell which differences outlast that."""
    remains, rows = table["significant"].to_numpy(copy=True), np.flatnonzero(of_text >= 0)
    for group, clear in table[remains].groupby("group_number"):
        if gap := LengthGap.of(results.lengths[rows], of_text[rows] == group):
            equal = gap.at_equal_length(subjects.mentions[clear["subject"].to_numpy()][:, rows])
            changes = (clear["share"] - clear["elsewhere"]).to_numpy()
            remains[clear.index] = equal.remains(remains[clear.index], changes)
    return remains
