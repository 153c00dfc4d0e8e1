"""What people complain of, ask for and praise, and the quote that stands under each finding."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.coding.themes._list import is_general
from dgtext.findings._points import Point
from dgtext.findings._results import ANY, OPINION_NAMES, MapResults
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
    in_texts,
    percent,
    share_with_interval,
)

_LEAST_TEXTS = 3
# For each opinion: the answer's key and title, the most findings, and what it says with none.
_QUESTIONS = {
    COMPLAINT: (COMPLAINTS, "What people complain of", 5, "No theme has three complaints."),
    REQUEST: (REQUESTS, "What people ask for", 3, "No theme has three requests."),
    PRAISE: (PRAISES, "What people praise", 3, "No theme is praised three times."),
    ANY: (THEMES, "What the texts speak of", 5, "No theme has three texts."),
}
_SHORTEST, _BEST_LONGEST, _LONGEST = 30, 140, 220  # Characters. A quote is never cut.
_CANDIDATES = 300


def largest_rows(shares: pd.DataFrame, opinion: int) -> pd.DataFrame:
    """Return one opinion's shares, largest first. The general remarks are left out."""
    rows = shares[(shares["opinion"] == OPINION_NAMES[opinion]) & (shares["size"] > 0)]
    rows = rows.loc[[not is_general(name) for name in rows["name"]]]
    return rows.sort_values("share", ascending=False, kind="stable")


class Quoter:
    """Chooses the quotes of one report, and never the same words twice."""

    def __init__(self, results: MapResults) -> None:
        self._results, self._used = results, set[str]()
        n_passages = len(results.passages.wordings)
        self._n_themes = np.bincount(results.coding.mentions.passages, minlength=n_passages)

    def quote(self, selection: Selection, favoured: np.ndarray | None = None) -> str:
        """Return a whole passage that clearly has the theme and the opinion, or else nothing."""
        at = selected_passages(self._results, selection)
        merits = self._clearness(selection)[at]
        if favoured is not None:
            merits += 0.3 * np.isin(at, favoured)
        best = np.argsort(-merits, kind="stable")[:_CANDIDATES]
        quotes = [" ".join(self._results.passages.wordings[i].split()) for i in at[best]]
        ranked = [
            (merit + _readability(quote), quote)
            for merit, quote in zip(merits[best], quotes, strict=True)
            if 0 < len(quote) <= _LONGEST and quote.casefold() not in self._used
        ]
        _, quote = max(ranked, default=(0, ""))
        self._used.add(quote.casefold())
        return quote

    def _clearness(self, selection: Selection) -> np.ndarray:
        """Rate every passage. One that speaks of nothing else is best."""
        results = self._results
        merits = np.nan_to_num(results.sheet.typical[results.passages.units]).astype(float)
        if selection.theme >= 0:
            own = results.coding.mentions.where(results.coding.mentions.themes == selection.theme)
            merits *= 0.1
            merits[own.passages] += own.strengths.clip(max=1) + 0.2 / self._n_themes[own.passages]
        return merits + results.coding.sureness * (selection.opinion != ANY)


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


def selected_passages(results: MapResults, selection: Selection) -> np.ndarray:
    """Return the positions of the passages that a selection has."""
    passages, (theme, opinion, topic, subset) = results.passages, selection
    is_in = np.ones(len(passages.wordings), bool)
    if theme >= 0:
        is_in[:] = False
        is_in[results.coding.mentions.passages[results.coding.mentions.themes == theme]] = True
    if opinion != ANY:
        is_in &= results.coding.opinions == opinion
    if topic >= 0:
        is_in &= results.sheet.topics[passages.units] == topic
    if subset:
        own = np.arange(len(is_in)) if subset.is_of_passages else results.passages.rows
        is_in &= np.isin(own, subset.positions)
    return np.flatnonzero(is_in)


def _readability(quote: str) -> float:
    """Favour a passage of a good length that begins and ends as a sentence does."""
    has_good_length = _SHORTEST <= len(quote) <= _BEST_LONGEST
    return 0.4 * has_good_length + 0.1 * (not quote[0].islower()) + 0.05 * (quote[-1] in ".!?")
