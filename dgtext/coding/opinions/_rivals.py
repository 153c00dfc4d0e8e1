"""Whom a passage is about. That a rival is better is a complaint. The rules are for English."""

import re
from collections import Counter

import numpy as np

from dgtext.coding._seeds import COMPLAINT, NEUTRAL, PRAISE
from dgtext.passages._table import PassageTable, word_leanings

_NAME = r"(?P<name>[^\W\d_][\w&]*)"
_DOES = (
    r"(?:'s| is| was| are| has| does| works)"
    r"(?: (?:still|much|way|far|so|a lot|just|definitely|\d+x|\d+ times))*"
)
_WINS = re.compile(
    rf"\b{_NAME}(?: app)?{_DOES}? (?:the )?(?:better|best|cheaper|faster|easier|superior)\b"
    r"(?P<than> than)?",
    re.I,
)
_LOSES = re.compile(rf"\bthan {_NAME}", re.I)
_WITHIN = re.compile(rf"(?<=[a-z,] )(?P<determiner>(?:the|a|an|my|our|your|this) )?{_NAME}")
# Between these lies the direction in which a word's vector tells whether it is a brand's name.
_BRANDS = "google amazon uber netflix tesco spotify ryanair samsung paypal hilton facebook ikea"
_THINGS = "food service price delivery quality staff design version coffee battery app everything"
_LEAST_COMPARISONS, _MOSTLY_CAPITAL, _SELDOM_DETERMINED = 2, 0.5, 0.3
_LEAST_SHARE = 0.003  # Of the passages. Reviews of many places each compare a few with each other.
_MOOD_WEIGHT = 3.0  # The mood of a text counts as much as so many comparisons.
_OWN_SUBJECT = 20  # A name that is used so many times for each comparison is likely ours.


def find_rivals(table: PassageTable, moods: np.ndarray) -> list[str]:
    """Return the names that the texts compare us with.

    ``moods`` has, for each passage, that of the rest of its text or of its score, from -1 to 1.
    """
    against, n_compared = Counter[str](), Counter[str]()
    for passage, mood in zip(table.spelled, np.nan_to_num(moods), strict=True):
        for match in _LOSES.finditer(passage):
            n_compared[name := match["name"].lower()] += 1
            against[name] += 1
        for match in _WINS.finditer(passage):
            n_compared[name := match["name"].lower()] += 1
            # Whoever says that ours is better is happy, and mostly says than what.
            against[name] += (-1 if match["than"] else 1) - _MOOD_WEIGHT * mood
    least = max(_LEAST_COMPARISONS, _LEAST_SHARE * len(moods))
    compared = [name for name, count in n_compared.items() if count >= least]
    names = _names_among([name for name in compared if name not in table.stop_words], table)
    uses = dict(zip(table.words.words, table.words.counts().tolist(), strict=True))
    return sorted(name for name in names if against[name] > uses.get(name, 0) / _OWN_SUBJECT - 1)


def about_us(probabilities: np.ndarray, passages: list[str], rivals: list[str]) -> np.ndarray:
    """Where a passage judges a rival, its praise is a complaint, and its complaint is none."""
    if not rivals:
        return probabilities
    names = "|".join(map(re.escape, rivals))
    judges = re.compile(
        rf"(?<!than )(?<!like )(?<!from )(?<!with )(?<! [ai][tn] )(?<! o[nf] )"
        rf"\b(?:{names})(?: app)?(?:{_DOES}\b| better\b| best\b)"
        rf"|\b(?:prefer|back to|stick (?:to|with)) (?:{names})\b",
        re.I,
    )
    at = np.flatnonzero([bool(judges.search(passage)) for passage in passages])
    turned = probabilities.copy()
    turned[at, NEUTRAL] += probabilities[at, COMPLAINT]
    turned[at, COMPLAINT], turned[at, PRAISE] = probabilities[at, PRAISE], 0
    return turned


def _names_among(words: list[str], table: PassageTable) -> list[str]:
    """A name has a capital within a sentence or sounds like a brand, and has no "the" before it."""
    if not words:
        return []
    uses, capitals, determined = Counter[str](), Counter[str](), Counter[str]()
    for match in _WITHIN.finditer("\n".join(table.spelled)):
        uses[word := match["name"].lower()] += 1
        capitals[word] += match["name"][0].isupper()
        determined[word] += bool(match["determiner"])
    sound_like_brands = word_leanings(words, _BRANDS, _THINGS, table) > 0
    return [
        word
        for word, is_brand in zip(words, sound_like_brands, strict=True)
        if (is_brand or capitals[word] > _MOSTLY_CAPITAL * uses[word])
        and determined[word] <= _SELDOM_DETERMINED * uses[word]
    ]
