"""The passages behind a finding, and the one that is quoted under it."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from dgtext.findings._results import ANY, MapResults
from dgtext.findings.answers._report import Finding, Selection
from dgtext.key_points._privacy import Peers, Privacy
from dgtext.key_points._wording import breaks_off, tidied

_SHORTEST, _BEST_LONGEST, _LONGEST = 40, 120, 200  # Characters. A quote is never cut.
_CANDIDATES, _SPARES, _OPENING = 500, 2, 4
_SENTENCE_ENDS = ".!?\u3002\uff01\uff1f"
# A quote with one of these is about one person, or needs the sentence before it.
_PERSONAL = re.compile(r"\b(?:my|he|she|his|her|him)\b|^(?:but|and|also|however|it|they)\b", re.I)


class Quoter:
    """Chooses the quotes of one report: whole sentences that point to nobody, and none twice."""

    def __init__(self, results: MapResults, privacy: Privacy) -> None:
        self._results, self._privacy = results, privacy
        self._used = {*map(_key, (*results.unquoted, *results.key_point_entries["wording"]))}
        n_passages = len(results.passages.wordings)
        self._n_themes = np.bincount(results.coding.mentions.passages, minlength=n_passages)

    def quoted(self, finding: Finding) -> Finding:
        """Give a finding its best quote, if any will do, and some that could take its place."""
        assert finding.selection
        first, *spares = [*islice(self._quotes(finding.selection), 1 + _SPARES)] or [""]
        self._used.add(_key(first))
        return finding._replace(quote=first, spare_quotes=tuple(spares))

    def _quotes(self, selection: Selection) -> Iterator[str]:
        passages, at = self._results.passages, selected_passages(self._results, selection)
        merits = self._clearness(selection)[at]
        best = np.argsort(-merits, kind="stable")[:_CANDIDATES]
        wording = self._results.key_point_entries["wording"].get(selection.key_point, "")
        peers = self._privacy.peers(passages.wordings[i] for i in at[best])
        ranked = [
            (-merits[i] - _readability(quote, peers) - _echo(wording, quote), quote, at[i])
            for i in best
            if 0 < len(quote := " ".join(passages.wordings[at[i]].split())) <= _LONGEST
        ]
        seen = {*self._used}
        for _, quote, i in sorted(ranked):
            is_whole = _is_whole(passages.wordings[i].strip(), passages.texts[passages.rows[i]])
            is_fit = is_whole and _key(quote) not in seen and self._privacy.allows(quote)
            if is_fit and self._privacy.is_worded_as_usual(quote, peers):
                seen.add(_key(quote))
                yield quote

    def _clearness(self, selection: Selection) -> np.ndarray:
        """Rate every passage. One that many others are like, and that has one theme, is best."""
        results, coding = self._results, self._results.coding
        merits = np.nan_to_num(results.sheet.typical[results.passages.units]).astype(float)
        if selection.key_point >= 0:
            return 3 * coding.closeness + coding.sureness
        if selection.theme >= 0:
            own = coding.mentions.where(coding.mentions.themes == selection.theme)
            merits = 0.1 * merits + 0.4 * coding.closeness * (results.passage_key_points >= 0)
            merits[own.passages] += own.strengths.clip(max=1) + 0.2 / self._n_themes[own.passages]
        return merits + coding.sureness * (selection.opinion != ANY)


def selected_passages(results: MapResults, selection: Selection) -> np.ndarray:
    """Return the positions of the passages that a selection has."""
    passages, (theme, opinion, topic, subset, key_point) = results.passages, selection
    is_in = np.ones(len(passages.wordings), bool)
    if theme >= 0:
        is_in[:] = False
        mentions = results.mentions_with(opinion)
        is_in[mentions.passages[mentions.themes == theme]] = True
    elif opinion != ANY:
        is_in &= results.coding.opinions == opinion
    if topic >= 0:
        is_in &= results.sheet.topics[passages.units] == topic
    if key_point >= 0:
        is_in &= results.passage_key_points == key_point
    if subset:
        own = np.arange(len(is_in)) if subset.is_of_passages else results.passages.rows
        is_in &= np.isin(own, subset.positions)
    return np.flatnonzero(is_in)


def _key(quote: str) -> str:
    return tidied(quote).casefold()


def _is_whole(passage: str, text: str) -> bool:
    """Tell whether a passage begins and ends where a sentence of its text does."""
    before, found, after = text.partition(passage)
    begins = before.rstrip(" ")[-1:] in f"\n\r{_SENTENCE_ENDS}"
    ends = passage[-1] in _SENTENCE_ENDS or after.lstrip(" ")[:1] in "\n\r"
    return bool(found) and begins and ends and not breaks_off(passage)


def _echo(wording: str, quote: str) -> float:
    """Favour a quote that has the longer words of its key point, by their first letters."""
    openings = [word[:_OPENING] for word in wording.lower().split() if len(word) >= _OPENING]
    return 0.6 * sum(opening in quote.lower() for opening in openings) / max(len(openings), 1)


def _readability(quote: str, peers: Peers) -> float:
    """Favour a passage of a good length that is spelled as a sentence, and could be anyone's."""
    has_good_length = _SHORTEST <= len(quote) <= _BEST_LONGEST
    is_tidy = not quote[0].islower() and not quote.isupper()
    spelling = 0.15 * is_tidy + 0.05 * (quote[-1] in _SENTENCE_ENDS)
    peculiarity = 0.3 * bool(_PERSONAL.search(quote)) + 0.1 * peers.count_unknown(quote)
    return 0.4 * has_good_length + spelling - peculiarity
