"""The two sides that a report compares, and how the score, themes and opinions differ by side."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dgtext.findings._key_points import MOST_TESTED
from dgtext.findings._results import ANY, OPINION_NAMES, MapResults, Subjects, scoring_opinions
from dgtext.findings._scores import WriterGap, change_gap, has_two_scales
from dgtext.findings._trends import Periods, changes_between, inflation_of
from dgtext.findings.statistics._chance import LEAST_TEXTS, beyond_chance, mean_chances
from dgtext.findings.statistics._estimates import newcombe_interval, regression_of, welch_interval
from dgtext.findings.statistics._lengths import LengthGap
from dgtext.io.values._typed_columns import CATEGORIES, IDS, TypedColumn, cell_key

SCORE, NEW = "score", "new"  # As the ``kind`` of a row, beside "theme", "topic" and "key_point".
_COLUMNS = (
    *("name", "opinion", "before", "after", "low", "high", "significant"),
    *("change", "size", "accounts_for", "kind", "number", "same_theme"),
    *("remains", "before_at_equal_length", "after_at_equal_length"),
)
_TABLES = 2  # Each kind of row gets half of a table's chance of an alarm.
FILES, PERIODS, GROUPS = "files", "periods", "groups"


class EarlierTexts(NamedTuple):
    """The texts that a map had before a report's own, and their scores and dates if it has any."""

    results: MapResults
    scores: np.ndarray | None
    days: np.ndarray | None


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
    # Where each file begins, with the earlier texts counted first.
    file_starts: tuple[int, ...] = ()
    recoded: MapResults | None = (
        None  # The report's texts, if they are compared as coded otherwise.
    )

    def compared(self, results: MapResults) -> MapResults:
        """Return a report's own results as they are compared, with the names that they have."""
        return replace(self.recoded, themes=results.themes) if self.recoded else results

    @classmethod
    def of_files(cls, earlier: EarlierTexts, is_known: np.ndarray, new: pd.DataFrame) -> Self:
        """Compare a later file with a map's texts. ``is_known`` marks its rows among those."""
        after = "in the new rows" if is_known.any() else "in this file"
        return cls(FILES, "before", after, np.zeros_like(is_known), ~is_known, earlier, new)

    @classmethod
    def of_periods(cls, periods: Periods, has_answer: np.ndarray) -> list[Self]:
        """List the ways to part some dated texts: before the latest, and then in halves.

        Those who wrote something decide where. A blank text has its side too, for its score. A user
        who has chosen the periods gets the latest alone.
        """
        written, times = periods.only(has_answer), periods.of_text
        if not written.latest:
            return []
        firsts = [written.latest] if periods.is_chosen else [written.latest, written.middle]
        return [
            cls(
                PERIODS,
                periods.until(first),
                periods.when(first),
                (times >= 0) & (times < first),
                times >= first,
                n_tried=len(firsts),
            )
            for first in dict.fromkeys(firsts)
        ]

    @classmethod
    def since(cls, periods: Periods, day: np.datetime64) -> Self:
        """Compare the texts from a day on with those before it."""
        is_dated, is_late = (
            periods.of_text >= 0,
            periods.days >= day.astype("datetime64[D]").astype(int),
        )
        if not ((is_dated & is_late).any() and (is_dated & ~is_late).any()):
            first, last = (
                np.sort(periods.days[is_dated])[[0, -1]].astype(int).astype("datetime64[D]")
            )
            raise ValueError(
                f"`since` needs some texts before {day}, and some from then on. The dates run from "
                f"{first} to {last}."
            )
        return cls(PERIODS, "before", f"since {day}", is_dated & ~is_late, is_dated & is_late)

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


class _Sides(NamedTuple):
    """The texts that are compared. Those of an earlier file come before the report's own."""

    results: MapResults
    baseline: Baseline
    taken: np.ndarray  # Their positions among all.
    is_after: np.ndarray

    @classmethod
    def of(cls, results: MapResults, baseline: Baseline) -> Self:
        """Take all the texts of both sides, blank or not."""
        earlier = np.ones(len(baseline.earlier.results.texts) if baseline.earlier else 0, bool)
        taken = np.flatnonzero(np.r_[earlier, baseline.is_before | baseline.is_after])
        return cls(results, baseline, taken, np.r_[~earlier, baseline.is_after][taken])

    def only(self, is_kept: np.ndarray) -> Self:
        """Compare only some of these texts."""
        return self._replace(taken=self.taken[is_kept], is_after=self.is_after[is_kept])

    @property
    def has_answer(self) -> np.ndarray:
        """Whether each text that is compared says something."""
        return np.concatenate([part.has_answer for part in self._parts])[self.taken]

    @property
    def lengths(self) -> np.ndarray:
        """The number of words in each text that is compared."""
        return np.concatenate([part.lengths for part in self._parts])[self.taken]

    def subjects(self, of: Callable[[MapResults], Subjects]) -> Subjects:
        """Gather the groups that both sides can have."""
        own = of(self.results)
        if self.baseline.earlier:
            earlier = of(self.baseline.earlier.results)
            own = own.some(np.isin(own.numbers, earlier.numbers))
            earlier = earlier.some(np.isin(earlier.numbers, own.numbers))
            own = own._replace(mentions=sp.hstack([earlier.mentions, own.mentions], "csr"))
        return own._replace(mentions=own.mentions[:, self.taken])

    def themes(self, opinions: Sequence[int]) -> Subjects:
        """Gather each theme once for each of some opinions."""
        return self.subjects(lambda results: Subjects.of_themes(results, opinions))

    def column(self, own: np.ndarray, earlier: np.ndarray | float | None) -> np.ndarray:
        """Return a value for each text that is compared."""
        n_earlier = len(self.baseline.earlier.results.texts) if self.baseline.earlier else 0
        values = np.broadcast_to(np.nan if earlier is None else earlier, n_earlier)
        return np.r_[values, own][self.taken]

    @property
    def inflation(self) -> float:
        return inflation_of(*self._parts)

    @property
    def _parts(self) -> list[MapResults]:
        earlier = [self.baseline.earlier.results] if self.baseline.earlier else []
        return [*earlier, self.results]


class Contrast(NamedTuple):
    """The table of changes between the sides of a baseline, and what qualifies it."""

    baseline: Baseline
    table: pd.DataFrame
    writer_gap: WriterGap | None = None  # If the score moved otherwise among those who wrote.
    median_words: tuple[float, float] | None = None  # Before and after, if one side writes more.
    is_rescaled: bool = False  # Whether the score's scale has changed, so that it is not compared.


def contrast_of(
    results: MapResults,
    baseline: Baseline,
    opinions: Sequence[int],
    score: TypedColumn | None = None,
    periods: Periods | None = None,
) -> Contrast:
    """Give a row to the score, each theme, its ``opinions``, each new subject and key point.

    The score is that of all who gave one, and the shares are of those who wrote something. A topic
    gets a row only if it has grown, and no row of a theme or a new subject says so. If nobody on
    one side wrote, only the score has a row.
    """
    everyone = _Sides.of(baseline.compared(results), baseline)
    writers = everyone.only(everyone.has_answer)
    gap, parts, writer_gap = LengthGap.of(writers.lengths, writers.is_after), [], None
    if writers.is_after.any() and not writers.is_after.all():
        groups = [[ANY], opinions] if opinions else [[ANY]]
        themes = pd.concat([_share_rows(writers, writers.themes(own), gap) for own in groups])
        themes = themes.reset_index(drop=True)
        parts = [themes, _topic_rows(writers, themes, gap), _new_rows(writers)]
        key_points = writers.subjects(Subjects.of_key_points).largest(MOST_TESTED)
        parts += [_share_rows(writers, key_points, gap)] if opinions else []
    is_rescaled = False
    if score and (scored := _scored(everyone, score)):
        sides, scores = scored
        is_rescaled = baseline.kind != GROUPS and _is_rescaled(sides, scores, periods)
        accounted, writer_gap = np.nan, change_gap(scores, sides.has_answer, sides.is_after)
        if parts and not is_rescaled:
            strata = sides.column(periods.strata if periods else np.zeros(len(results.texts)), 0)
            accounts = _accounts(sides, sides.themes(scoring_opinions(opinions)), scores, strata)
            themes["accounts_for"] = _accounts_by_row(themes, accounts)
            accounted = accounts["amount"].sum()
        row = _score_row(sides, score.name, scores, accounted)
        parts.insert(0, row.assign(significant=False, remains=False) if is_rescaled else row)
    table = pd.concat([part for part in parts if len(part)] or [pd.DataFrame()], ignore_index=True)
    kinds = dict.fromkeys(["name", "opinion", "kind"], object)
    kinds |= dict.fromkeys(["significant", "remains"], bool)
    table = table.reindex(columns=_COLUMNS).astype(kinds)
    return Contrast(baseline, table, writer_gap, gap and gap.medians, is_rescaled)


def _is_rescaled(sides: _Sides, scores: np.ndarray, periods: Periods | None) -> bool:
    """Tell whether the scale has changed with some file, or on some day, on either side."""
    earlier, starts = sides.baseline.earlier, sides.baseline.file_starts
    files = np.searchsorted(starts, sides.taken, "right")
    own_days = periods.days if periods else np.full(len(sides.results.texts), np.nan)
    days = sides.column(own_days, earlier.days if earlier else None)
    is_dated = ~np.isnan(days)
    return has_two_scales(scores, files) or has_two_scales(scores[is_dated], days[is_dated])


def _scored(sides: _Sides, score: TypedColumn) -> tuple[_Sides, np.ndarray] | None:
    """Return the texts that have a score, and those scores, if each side has enough."""
    earlier = sides.baseline.earlier
    scores = sides.column(score.values, earlier.scores if earlier else None)
    scored = sides.only(~np.isnan(scores))
    if score.kind == CATEGORIES or np.bincount(scored.is_after, minlength=2).min() < LEAST_TEXTS:
        return None
    return scored, scores[~np.isnan(scores)]


def _share_rows(sides: _Sides, subjects: Subjects, gap: LengthGap | None) -> pd.DataFrame:
    is_after, n_tables = sides.is_after, _TABLES * sides.baseline.n_tried
    directions, before, after = changes_between(
        subjects.mentions, is_after, sides.inflation, n_tables
    )
    low, high = newcombe_interval(before, np.sum(~is_after), after, is_after.sum())
    is_clear, equal = directions != 0, gap and gap.at_equal_length(subjects.mentions)
    return subjects.table(
        before=before,
        after=after,
        low=low,
        high=high,
        significant=is_clear,
        change=after - before,
        size=subjects.mentions @ is_after.astype(int),
        kind=subjects.kind,
        number=subjects.numbers,
        remains=equal.remains(is_clear, directions) if equal else is_clear,
        before_at_equal_length=equal.before if equal else np.nan,
        after_at_equal_length=equal.after if equal else np.nan,
    )


def _accounts(
    sides: _Sides, subjects: Subjects, scores: np.ndarray, strata: np.ndarray
) -> pd.DataFrame:
    """Multiply each group's effect among the writers by the change in its share of all scores."""
    marks, is_after, wrote = subjects.mentions, sides.is_after, np.flatnonzero(sides.has_answer)
    effects = np.full(marks.shape[0], np.nan)
    if len(wrote):
        within_sides = (2 * strata + is_after)[wrote]
        effects = regression_of(marks[:, wrote], scores[wrote], within_sides).effects
    changes = marks @ (is_after / is_after.sum() - ~is_after / np.sum(~is_after))
    return subjects.table(amount=effects * changes, number=subjects.numbers)


def _accounts_by_row(themes: pd.DataFrame, accounts: pd.DataFrame) -> list[float]:
    """A whole theme accounts for what its complaints and its praise do together."""
    amounts = accounts.set_index(["number", "opinion"])["amount"].to_dict()
    wholes = accounts.groupby("number")["amount"].sum(min_count=1)
    return [
        wholes[number] if opinion == OPINION_NAMES[ANY] else amounts.get((number, opinion), np.nan)
        for number, opinion in zip(themes["number"], themes["opinion"], strict=True)
    ]


def _score_row(sides: _Sides, name: str, scores: np.ndarray, accounted: float) -> pd.DataFrame:
    before, after = scores[~sides.is_after], scores[sides.is_after]
    chances = mean_chances(sp.csr_array(sides.is_after[None].astype(int)), scores)
    [is_clear] = beyond_chance(chances, np.array([len(after)]), _TABLES * sides.baseline.n_tried)
    figures = before.mean(), after.mean(), *welch_interval(before, after), is_clear
    row = name, "", *figures, after.mean() - before.mean(), len(after), accounted, SCORE, -1, np.nan
    return pd.DataFrame([(*row, is_clear, np.nan, np.nan)], columns=_COLUMNS)


def _topic_rows(sides: _Sides, themes: pd.DataFrame, gap: LengthGap | None) -> pd.DataFrame:
    """A broad theme may hide a topic's growth. Topics share the texts out, so the rest shrink."""
    results = sides.results
    topics = _share_rows(sides, sides.subjects(partial(Subjects.of, by="topic")), gap)
    topics = topics[topics["significant"] & (topics["change"] > 0)]
    listed = themes["number"][themes["significant"]]
    is_told = results.texts_of_themes[listed.unique()].sum(axis=0) > 0
    for members in () if sides.baseline.new is None else sides.baseline.new["members"]:
        is_told[members] = True
    marks = results.sheet.mentions(results.sheet.topics, results.n_topics)[topics.index]
    is_after = sides.baseline.is_after.astype(int)  # A new subject has no texts before.
    is_repeat = 2 * (marks @ (is_told * is_after)) > marks @ is_after
    return topics[~is_repeat & ~np.isin(results.theme_of_topic[topics.index], listed)]


def _new_rows(sides: _Sides) -> pd.DataFrame:
    """A new subject is by its definition one that the texts before do not have."""
    if (new := sides.baseline.new) is None:
        return pd.DataFrame()
    after, n_after = new["size"].to_numpy() / sides.is_after.sum(), sides.is_after.sum()
    low, high = newcombe_interval(0 * after, len(sides.is_after) - n_after, after, n_after)
    themes = [_same_theme(sides, members) for members in new["members"]]
    names = [
        name if np.isnan(i) else sides.results.theme_names[int(i)]
        for name, i in zip(new["name"], themes, strict=True)
    ]
    columns = names, OPINION_NAMES[ANY], 0.0, after, low, high, True, after, new["size"]
    others = np.nan, NEW, new.index, themes, True, np.nan, np.nan
    return pd.DataFrame(dict(zip(_COLUMNS, (*columns, *others), strict=True)))


def _same_theme(sides: _Sides, members: list[int]) -> float:
    """Return the theme that has much the same texts as a new subject, or else NaN."""
    marks = sides.results.texts_of_themes
    shared, after = marks[:, members].sum(axis=1), marks @ sides.baseline.is_after.astype(int)
    overlaps = shared / (after + len(members) - shared)
    return float(overlaps.argmax()) if overlaps.max(initial=0) >= 0.5 else np.nan
