"""The shares that matter most, and the score, period by period."""

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT
from dgtext.findings._results import ANY, OPINION_NAMES, MapResults, opinion_number
from dgtext.findings._shares import ShareFactors, has_failed
from dgtext.findings._trends import Periods
from dgtext.findings.answers._changed import telling_rows
from dgtext.findings.answers._report import (
    ScoreStyle,
    Selection,
    Series,
    Subset,
    Timeline,
    group_name,
    percent,
)
from dgtext.findings.answers._said import largest_rows
from dgtext.io.values._typed_columns import TypedColumn

_MOST_SERIES = 4
_LEAST_TEXTS = 15  # A period with fewer has no figure worth drawing.
_MOST_UNDRAWN = 0.1  # As a share of the texts.


def share_timeline(
    results: MapResults, periods: Periods, shares: pd.DataFrame, changes: pd.DataFrame | None
) -> Timeline | None:
    """Follow the themes that have changed, and then the commonest complaints."""
    periods, series = _filled(periods.only(results.has_answer)), []
    if not (shown := _drawn_periods(periods)):
        return None
    factors = ShareFactors.of(shares, results.has_answer.sum()).factors
    for theme, opinion in [*(followed := _followed(shares, changes)).items()][:_MOST_SERIES]:
        marks = results.texts_of_opinions[opinion][[theme]].toarray()[0]
        factor = factors.get((theme, OPINION_NAMES[opinion]), 1)
        own = (factor * _means(periods, marks)[shown]).clip(max=1)
        name = group_name(results.theme_names[theme], opinion)
        series.append(Series(name, Selection(theme, opinion), own, [*map(percent, own)]))
    if not series:
        return None
    title = f"Shares of each {periods.unit}'s texts"
    title += f", for {len(series)} of the {len(followed)} themes" * (len(series) < len(followed))
    names = periods.names[shown]
    headline = f"{series[0].name}: {_span(series[0], names)}"
    return Timeline(names, series, title, headline, _subsets(periods, "period", "")[shown])


def score_timeline(score: TypedColumn, periods: Periods, style: ScoreStyle) -> Timeline | None:
    """Follow the mean score of all who gave one."""
    periods = _filled(periods.only(~np.isnan(score.values)))
    if not (shown := _drawn_periods(periods)):
        return None
    means, names = _means(periods, np.nan_to_num(score.values))[shown], periods.names[shown]
    labels = ["" if np.isnan(mean) else style.level(mean) for mean in means]
    series, title = (
        Series(style.subject, None, means, labels),
        f"{style.subject}, by {periods.unit}",
    )
    headline = f"{style.subject}: {_span(series, names)}"
    subsets = _subsets(periods, "scored in", ", with a score")[shown]
    return Timeline(names, [series], title, headline, subsets, is_of_shares=style.factor == 100)


def _subsets(periods: Periods, key: str, ending: str) -> list[Subset]:
    order = np.argsort(periods.of_text, kind="stable")
    _, *rows = np.split(order, np.searchsorted(periods.of_text[order], range(len(periods.starts))))
    return [
        Subset(f"{key} {name}", name[0].upper() + name[1:] + ending, own)
        for name, own in zip(periods.names, rows, strict=True)
    ]


def _span(series: Series, periods: list[str]) -> str:
    first, last = (name.replace("week", "the week") for name in (periods[0], periods[-1]))
    return f"{series.labels[0]} in {first}, and {series.labels[-1]} in {last}"


def _sums(periods: Periods, values: np.ndarray | None = None) -> np.ndarray:
    return np.bincount(periods.of_text + 1, values, len(periods.starts) + 1)[1:]


def _means(periods: Periods, values: np.ndarray) -> np.ndarray:
    totals = _sums(periods)
    return _sums(periods, values) / np.where(totals >= _LEAST_TEXTS, totals, np.nan)


def _filled(periods: Periods) -> Periods:
    """Take longer periods as long as many texts would be in the gaps of the line."""
    sizes = _sums(periods)
    if periods.is_chosen and _drawn_periods(periods):
        return periods
    if periods.unit == "year" or sizes[sizes < _LEAST_TEXTS].sum() <= _MOST_UNDRAWN * sizes.sum():
        return periods
    longer = _filled(periods.longer())
    return longer if _drawn_periods(longer) else periods


def _drawn_periods(periods: Periods) -> slice | None:
    """Span the periods that have enough texts, if those are two or more."""
    full = np.flatnonzero(_sums(periods) >= _LEAST_TEXTS)
    return slice(full[0], full[-1] + 1) if len(full) > 1 else None


def _followed(shares: pd.DataFrame, changes: pd.DataFrame | None) -> dict[int, int]:
    """Return the opinion that is followed in each theme, by the themes' order."""
    changed = () if changes is None else telling_rows(changes).itertuples()
    followed = {
        row.number: opinion_number(row.opinion)
        for row in changed
        if row.kind == "theme" and not has_failed(row.name)
    }
    opinion = COMPLAINT if shares["opinion"].nunique() > 1 else ANY
    for theme in largest_rows(shares, opinion).index:
        followed.setdefault(theme, opinion)
    return followed
