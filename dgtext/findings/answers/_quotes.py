"""The passage that stands under a finding. It is one of those that the finding counts."""

import numpy as np

from dgtext.findings._groups import ANY
from dgtext.findings._results import MapResults
from dgtext.findings.answers._report import Selection

_SHORTEST, _BEST_LONGEST, _LONGEST = 30, 140, 220  # Characters. A quote is never cut.
_CANDIDATES = 300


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


def _readability(quote: str) -> float:
    """Favour a passage of a good length that begins and ends as a sentence does."""
    has_good_length = _SHORTEST <= len(quote) <= _BEST_LONGEST
    return 0.4 * has_good_length + 0.1 * (not quote[0].islower()) + 0.05 * (quote[-1] in ".!?")
