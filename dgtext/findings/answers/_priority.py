"""What to fix first: a theme, or the key point that stands out within it."""

import pandas as pd

from dgtext.coding._seeds import COMPLAINT
from dgtext.findings._key_points import leading_key_points
from dgtext.findings._results import MapResults
from dgtext.findings.answers._costs import Effects
from dgtext.findings.answers._report import Finding, ScoreStyle
from dgtext.findings.answers._said import (
    key_point_finding,
    largest_rows,
    leaders,
    listed_key_points,
    rows_that_may_lead,
    theme_finding,
)

_MOST_OTHERS = 3
# A key point stands out if it has so many texts, and such a share of its theme's complaints.
_STANDS_OUT = (20, 0.05), (3, 0.2)


def priority_of(
    results: MapResults,
    shares: pd.DataFrame,
    key_points: pd.DataFrame,
    costs: Effects | None,
) -> Finding | None:
    """Take the theme whose complaints cost most, or else that which has most.

    A key point from outside that theme goes first if it alone outweighs the theme.
    """
    rows = rows_that_may_lead(largest_rows(shares, COMPLAINT))
    problems = leading_key_points(key_points, "problem")
    measures, of_key_points = rows["size"], problems["size"]
    if costs and len(costly := costs.of_clear_themes) + len(costs.of_clear_key_points):
        measures, of_key_points = costly["total"].abs(), costs.of_clear_key_points["total"].abs()
        rows = rows.loc[costly.index.intersection(rows.index, sort=False)]
    else:
        costs = None
    theme = next(rows.itertuples(), None)
    weights = of_key_points.reindex(problems.index).fillna(0)
    if weights.max() > (measures[theme.Index] if theme else 0):
        heaviest = problems.loc[[weights.idxmax()]]
        if not theme or heaviest["theme"].item() != theme.Index:
            return _of_key_points(results, heaviest, "", costs)
    if not theme:
        return None
    whole = theme_finding(results, theme, COMPLAINT, key_points)
    most = "the most complaints" if len(leaders(rows)) == 1 else "as many complaints as any"
    reason = "costs most" if costs else f"draws {most}"
    own = problems[problems["theme"] == theme.Index]
    if any(own["size"].max() >= max(least, share * theme.size) for least, share in _STANDS_OUT):
        # The costliest goes first. Those with no clear cost stay in their order of size.
        own = own.loc[weights[own.index].sort_values(ascending=False, kind="stable").index]
        context = f" It is part of {theme.name}, which {reason}: {whole.detail}"
        return _of_key_points(results, own, context, costs)
    cost = _cost(costs.of_clear_themes, theme.Index, costs.style) if costs else ""
    return whole._replace(detail=f"It {reason}. {whole.detail}{cost}", doubt="")


def _of_key_points(
    results: MapResults,
    rows: pd.DataFrame,
    context: str,
    costs: Effects | None,
) -> Finding:
    """Word the first of some key points, and list the next ones under it."""
    row = next(rows.assign(theme=-1).itertuples())
    first, others = key_point_finding(results, row), rows.iloc[1:]
    cost = _cost(costs.of_clear_key_points, row.Index, costs.style) if costs else ""
    listed = listed_key_points(results, others.nlargest(_MOST_OTHERS, "size"))
    return first._replace(detail=f"{first.detail}{cost}{context}", doubt="", key_points=listed)


def _cost(clear: pd.DataFrame, number: int, style: ScoreStyle) -> str:
    return f" {style.gap(clear.at[number, 'effect'])}" if number in clear.index else ""
