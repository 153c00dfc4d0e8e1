"""The few groups whose shares a report follows over time."""

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT
from dgtext.findings._groups import ANY, opinion_number
from dgtext.findings._periods import Periods
from dgtext.findings._results import MapResults
from dgtext.findings.answers._changed import telling_rows
from dgtext.findings.answers._report import Selection, Series, Timeline
from dgtext.findings.answers._said import largest_rows
from dgtext.findings.answers._wording import group_name

_MOST_SERIES = 4
_LEAST_TEXTS = 15  # A period with fewer has no share worth drawing.


def timeline_of(
    results: MapResults, periods: Periods, shares: pd.DataFrame, changes: pd.DataFrame | None
) -> Timeline | None:
    """Follow the themes that have changed, and then the commonest complaints."""
    periods = periods.only(results.has_answer)
    totals = np.bincount(periods.of_text + 1, minlength=len(periods.starts) + 1)[1:]
    if len(full := np.flatnonzero(totals >= _LEAST_TEXTS)) < 2:
        return None
    shown, series = slice(full[0], full[-1] + 1), []
    for theme, opinion in [*_followed(shares, changes).items()][:_MOST_SERIES]:
        texts = results.texts_of_opinions[opinion][[theme]].indices
        counts = np.bincount(periods.of_text[texts] + 1, minlength=len(totals) + 1)[1:]
        own = counts / np.where(totals >= _LEAST_TEXTS, totals, np.nan)
        name = group_name(results.theme_names[theme], opinion)
        series.append(Series(name, Selection(theme, opinion), own[shown]))
    title = f"Shares of each {periods.unit}'s texts"
    return Timeline(periods.names[shown], series, title) if series else None


def _followed(shares: pd.DataFrame, changes: pd.DataFrame | None) -> dict[int, int]:
    """Return the opinion that is followed in each theme, by the themes' order."""
    changed = () if changes is None else telling_rows(changes).itertuples()
    followed = {row.number: opinion_number(row.opinion) for row in changed if row.kind == "theme"}
    opinion = COMPLAINT if shares["opinion"].nunique() > 1 else ANY
    for theme in largest_rows(shares, opinion).index:
        followed.setdefault(theme, opinion)
    return followed
