"""The entries of a stop list that are not plain words.

An entry that ends in an apostrophe, such as "l'", is an *elision*: it is cut from the front of a
word. An entry that the word rules would cut apart, such as "acme cloud" or "node.js", is a
*stop phrase*: it is taken out of a text before the words are found.
"""

import functools
from typing import NamedTuple

import regex

from dgtext.text._words import LETTER, compose, find_words


class StopEntries(NamedTuple):
    """What a stop list asks of the search for words."""

    has_hyphens: bool
    has_elisions: bool
    phrases: regex.Pattern[str] | None

    def without_phrases(self, text: str) -> str:
        """Put a full stop in the place of each stop phrase of a mended text."""
        return self.phrases.sub(" . ", compose(text)) if self.phrases else text


@functools.lru_cache(maxsize=8)
def stop_entries(stop_words: frozenset[str]) -> StopEntries:
    """Look through a stop list for entries that are not plain words."""
    # The longest go first, so that "acme cloud" does not hide "acme cloud services".
    phrases = sorted(filter(_is_phrase, stop_words), key=lambda phrase: (-len(phrase), phrase))
    choices = "|".join(map(_phrase_pattern, phrases))
    elisions = [entry for entry in stop_words if entry.endswith("'")]
    elided = "|".join(map(_phrase_pattern, elisions))
    # A phrase is no part of a longer word, number or link.
    before, after = rf"(?<!{LETTER}|www\.|//)", rf"(?!{LETTER}|(?<=\d)[.,]\d)"
    pattern = rf"{before}(?:{elided})?(?:{choices})(?:['\u2019]s)?{after}"
    return StopEntries(
        has_hyphens=any("-" in entry for entry in stop_words),
        has_elisions=bool(elisions),
        phrases=regex.compile(pattern, regex.V1 | regex.IGNORECASE) if phrases else None,
    )


@functools.lru_cache(maxsize=8)
def plain_entries(stop_words: frozenset[str]) -> frozenset[str]:
    """Return a stop list without its elisions and stop phrases."""
    return frozenset(
        entry for entry in stop_words if not (entry.endswith("'") or _is_phrase(entry))
    )


def _is_phrase(entry: str) -> bool:
    if entry.isascii() and entry.isalnum():
        return False
    return len(find_words(entry, stop_words=[entry])) > 1


def _phrase_pattern(phrase: str) -> str:
    words = [regex.escape(word).replace("'", "['\u2019]") for word in phrase.split()]
    return r"\s+".join(words)
