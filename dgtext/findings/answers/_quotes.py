"""The sentence that stands under a finding. It is one of those that the finding counts."""

import numpy as np

from dgtext.findings._groups import ANY
from dgtext.findings._results import MapResults
from dgtext.findings.answers._report import Selection

_SHORTEST, _BEST_LONGEST, _LONGEST = 30, 140, 220  # Characters. A quote is never cut.
_CANDIDATES = 300


def selected_sentences(results: MapResults, selection: Selection) -> np.ndarray:
    """Return the positions of the sentences that a selection has."""
    sentences, (theme, opinion, topic, subset) = results.sentences, selection
    is_in = np.ones(len(sentences.texts), bool)
    if theme >= 0:
        is_in[:] = False
        is_in[results.mentions.sentences[results.mentions.themes == theme]] = True
    if opinion != ANY:
        is_in &= sentences.opinions == opinion
    if topic >= 0:
        is_in &= results.sheet.topics[sentences.passages] == topic
    if subset:
        own = np.arange(len(is_in)) if subset.is_of_sentences else results.sentence_rows
        is_in &= np.isin(own, subset.positions)
    return np.flatnonzero(is_in)


class Quoter:
    """Chooses the quotes of one report, and never the same words twice."""

    def __init__(self, results: MapResults) -> None:
        self._results, self._used = results, set[str]()
        n_sentences = len(results.sentences.texts)
        self._n_themes = np.bincount(results.mentions.sentences, minlength=n_sentences)

    def quote(self, selection: Selection, favoured: np.ndarray | None = None) -> str:
        """Return a whole sentence that clearly has the theme and the opinion, or else nothing."""
        at = selected_sentences(self._results, selection)
        merits = self._clearness(selection)[at]
        if favoured is not None:
            merits += 0.3 * np.isin(at, favoured)
        best = np.argsort(-merits, kind="stable")[:_CANDIDATES]
        quotes = [" ".join(self._results.sentences.texts[i].split()) for i in at[best]]
        ranked = [
            (merit + _readability(quote), quote)
            for merit, quote in zip(merits[best], quotes, strict=True)
            if 0 < len(quote) <= _LONGEST and quote.casefold() not in self._used
        ]
        _, quote = max(ranked, default=(0, ""))
        self._used.add(quote.casefold())
        return quote

    def _clearness(self, selection: Selection) -> np.ndarray:
        """Rate every sentence. One that speaks of nothing else is best."""
        results = self._results
        merits = np.nan_to_num(results.sheet.typical[results.sentences.passages]).astype(float)
        if selection.theme >= 0:
            own = results.mentions.where(results.mentions.themes == selection.theme)
            merits *= 0.1
            merits[own.sentences] += own.strengths.clip(max=1) + 0.2 / self._n_themes[own.sentences]
        return merits + results.sentences.sureness * (selection.opinion != ANY)


def _readability(quote: str) -> float:
    """Favour a sentence of a good length that begins and ends as one."""
    has_good_length = _SHORTEST <= len(quote) <= _BEST_LONGEST
    return 0.4 * has_good_length + 0.1 * (not quote[0].islower()) + 0.05 * (quote[-1] in ".!?")
