"""What people complain of, ask for and praise; or, where they give few opinions, speak of."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.coding.themes._list import is_general
from dgtext.findings._groups import ANY, OPINION_NAMES
from dgtext.findings._points import Point
from dgtext.findings._results import MapResults
from dgtext.findings.answers._quotes import Quoter
from dgtext.findings.answers._report import (
    COMPLAINTS,
    PRAISES,
    REQUESTS,
    THEMES,
    Answer,
    Finding,
    Remark,
    Selection,
    Subset,
)
from dgtext.findings.answers._wording import in_texts, percent, share_with_interval

_LEAST_TEXTS = 3
# For each opinion: the answer's key and title, the most findings, and what it says with none.
_QUESTIONS = {
    COMPLAINT: (COMPLAINTS, "What people complain of", 5, "No theme has three complaints."),
    REQUEST: (REQUESTS, "What people ask for", 3, "No theme has three requests."),
    PRAISE: (PRAISES, "What people praise", 3, "No theme is praised three times."),
    ANY: (THEMES, "What the texts speak of", 5, "No theme has three texts."),
}


def largest_rows(shares: pd.DataFrame, opinion: int) -> pd.DataFrame:
    """Return one opinion's shares, largest first. The general remarks are left out."""
    rows = shares[(shares["opinion"] == OPINION_NAMES[opinion]) & (shares["size"] > 0)]
    rows = rows.loc[[not is_general(name) for name in rows["name"]]]
    return rows.sort_values("share", ascending=False, kind="stable")


def said_answer(
    results: MapResults,
    shares: pd.DataFrame,
    opinion: int,
    points: Sequence[list[Point]],
    quoter: Quoter,
) -> Answer:
    """List the themes in which an opinion is commonest. ``points`` has each theme's, if any."""
    key, title, most, if_none = _QUESTIONS[opinion]
    rows = largest_rows(shares, opinion)
    findings = []
    for row in rows[rows["size"] >= _LEAST_TEXTS].head(most).itertuples():
        own = points[row.Index] if points else []
        selection = Selection(row.Index, opinion)
        quote = quoter.quote(selection, own[0].passages if own else None)
        remarks = remarks_of(results, selection, own)
        brief = f"{row.name}: {percent(row.share)}"
        findings.append(
            Finding("", row.name, _count(row), brief, selection, row.size, quote, remarks)
        )
    return Answer(key, title, findings, "" if findings else if_none)


def remarks_of(
    results: MapResults, selection: Selection, points: list[Point]
) -> tuple[Remark, ...]:
    """Give each of a theme's points the selection that shows it."""
    prefix = f"{results.theme_ids[selection.theme]} {selection.opinion}"
    subsets = (Subset(f"{prefix} {p.wording}", f"“{p.wording}”", p.passages, True) for p in points)
    return tuple(
        Remark(point.wording, point.size, selection._replace(subset=subset))
        for point, subset in zip(points, subsets, strict=True)
    )


def _count(row: Any) -> str:
    share = share_with_interval(row.share, row.low, row.high)
    if row.corrected:
        return f"{share} once corrected; {in_texts(row.size)} as coded"
    return f"{in_texts(row.size)}, {share}"
