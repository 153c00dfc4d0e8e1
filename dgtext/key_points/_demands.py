"""What an English passage wants more or less of.

To a model, "more bike lanes" and "stop the bike lanes" are nearly one sentence. So a few cues tell
the two sides apart, and a key point never holds both.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from dgtext.coding._word_forms import singular
from dgtext.text.languages._word_lists import ENGLISH_STOP_WORDS, GREETINGS, VAGUE, is_negation

# Each of these is a pair of opposite cues. Their subject follows the first pair, and precedes the
# second. The other pairs need none.
_BEFORE_SUBJECT = (
    r"more|add|adding|build|building|increase|expand|raise|bring back|not enough|too few"
    r"|too little|lack of",
    r"less|fewer|no more|stop|quit|remove|rid of|ban|eliminate|reduce|lower|cut"
    r"|against|too many|too much",
)
_AFTER_SUBJECT = "too low", "too high"
_QUALITIES = (
    ("too (?:cold|cool)|freezing|chilly", "too (?:hot|warm)|boiling|sweltering"),
    ("too (?:small|tight)|runs? small", "too (?:big|large|loose)|runs? (?:big|large)"),
    ("too (?:short|brief)", "too long"),
    ("too (?:quiet|faint)", "too (?:loud|noisy)"),
    ("too slow(?:ly)?", "too (?:fast|quick(?:ly)?)|rushed"),
    ("too (?:easy|basic|soft)", "too (?:hard|difficult|advanced|firm)"),
    ("too early", "too late"),
    ("too (?:dark|dim)", "too bright"),
    ("too weak", "too strong"),
)
_CUES = [
    re.compile(rf"\b(?:(?P<more>{more})|{less})\b")
    for more, less in (_BEFORE_SUBJECT, _AFTER_SUBJECT, *_QUALITIES)
]
_ABSENCE = re.compile(
    r"\b(?:no(?! (?:more|one|longer|way))|without|lacks?|lacking|missing|non-?existent)\b", re.I
)
# "Stop being a sanctuary city" is opposed by "Be a sanctuary city", which has no cue of its own.
_REFUSAL = re.compile(
    r"^\W*(?:please\W+)?(?:stop|quit|end|ban|repeal|abolish|no more|do not|don'?t)\b"
    r"|\bshould(?: not|n'?t)\b",
    re.I,
)
_TOKEN = re.compile(r"[a-z']+|[,.;:!?]")
_NO_SUBJECTS = ENGLISH_STOP_WORDS | VAGUE | GREETINGS | {*",.;:!?", "far", "way"}
_NEGATION_REACH = 3  # Words.
_LEAST_PASSAGES = 3
# Of a group's passages, the share that must take a side; and of those, the smaller side's share.
_LEAST_SIDED, _LEAST_MINORITY = 0.25, 0.2


class Side(NamedTuple):
    """One side of a question. A key point refuses the other side, and may insist on its own."""

    subject: str  # A word, the number of one of the ``_QUALITIES``, or that of a side below.
    wants_more: bool
    is_insisted_on: bool

    def admits(self, passage: str) -> bool:
        """Tell whether a passage may count on this side."""
        if self == ABSENT:
            return _denies(passage)
        if self in (FOR, AGAINST):
            return _is_against(passage) != self.wants_more
        wants_more = demands_in(passage).get(self.subject)
        return not self.is_insisted_on if wants_more is None else wants_more == self.wants_more


ABSENT = Side("", True, True)  # "No showers" holds only the passages that deny something.
FOR, AGAINST = Side("*", True, True), Side("*", False, True)  # Whatever the subject is.


def tells_of_absence(passage: str) -> bool:
    """Tell whether a passage says that something is not there."""
    return bool(_ABSENCE.search(passage))


def _denies(passage: str) -> bool:
    return tells_of_absence(passage) or any(map(is_negation, _TOKEN.findall(passage.lower())))


def _is_against(passage: str) -> bool:
    wants_less = False in demands_in(passage).values()
    return wants_less or _denies(passage) or bool(_REFUSAL.search(passage))


def sides_among(passages: list[str]) -> list[Side]:
    """Return two sides if some passages are divided, one if most agree, and else none."""
    sides, least = _sides_by_cues(passages), max(_LEAST_PASSAGES, _LEAST_MINORITY * len(passages))
    n_refusals = sum(bool(_REFUSAL.search(passage)) for passage in passages)
    if len(sides) == 2 or n_refusals < least:
        return sides
    n_against = sum(map(_is_against, passages))
    if n_refusals < n_against / 2:  # Most want less of the thing, and do not refuse it.
        return sides
    return [FOR, AGAINST] if len(passages) - n_against >= least else [AGAINST]


def _sides_by_cues(passages: list[str]) -> list[Side]:
    counts = Counter(demand for passage in passages for demand in demands_in(passage).items())
    totals = {subject: counts[subject, True] + counts[subject, False] for subject, _ in counts}
    subject = max(sorted(totals), key=totals.__getitem__, default="")
    if not subject or totals[subject] < _LEAST_PASSAGES:
        return []
    more, less, total = counts[subject, True], counts[subject, False], totals[subject]
    is_divided = min(more, less) >= max(_LEAST_PASSAGES, _LEAST_MINORITY * total)
    if is_divided and total >= _LEAST_SIDED * len(passages):
        return [Side(subject, True, True), Side(subject, False, True)]
    return [Side(subject, more > less, False)]


def demands_in(passage: str) -> dict[str, bool]:
    """Tell, for each subject, whether more of it is wanted. The first cue about it decides."""
    demands = dict[str, bool]()
    for _, subject, wants_more in sorted(_cues_in(passage.lower())):
        demands.setdefault(subject, wants_more)
    return demands


def _cues_in(passage: str) -> Iterator[tuple[int, str, bool]]:
    for number, cue in enumerate(_CUES):
        for match in cue.finditer(passage):
            before, after = map(_TOKEN.findall, (passage[: match.start()], passage[match.end() :]))
            subjects = _first_phrase(after)[-1:], _first_phrase(before[::-1])[:1]
            is_negated = any(map(is_negation, before[-_NEGATION_REACH:]))
            for subject in subjects[number] if number < len(subjects) else [str(number)]:
                yield match.start(), singular(subject, ("en",)), bool(match["more"]) != is_negated


def _first_phrase(words: list[str]) -> list[str]:
    """Return the first run of words that could name a thing, if it begins within three words."""
    start = next((i for i, word in enumerate(words[:4]) if word not in _NO_SUBJECTS), len(words))
    return [*takewhile(lambda word: word not in _NO_SUBJECTS, words[start:])]
