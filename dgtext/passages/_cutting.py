"""A text as passages: its sentences, and the clauses of one that lists or contrasts."""

import functools
import re
from collections.abc import Iterator

from dgtext.passages._table import respelled
from dgtext.text._words import find_words, fold
from dgtext.text.languages._word_lists import GREETINGS, NEGATIONS, VAGUE
from dgtext.text.sentences._split import sentence_spans

Span = tuple[int, int]
_LEAST_IN_CLAUSE = 2  # Content words. A part of a sentence with fewer has no subject of its own.
_REMEMBERED = 2**13  # Texts. A map cuts each for its themes, and again for its topics.
_LONGEST_ITEM = 6  # Words in an item of a list.
_CONTRASTS = (
    "but|however|although|though|whereas|aber|jedoch|mais|cependant|pero|sin embargo|mas|porém"
    "|però|maar|но|однако"
)
_SEMICOLON = r"(?<!&#\d\d)(?<!&#\d{4})(?<!&amp)(?<!&(?:apos|quot|nbsp|#x2\d));"  # Of no entity.
_CONTRAST = re.compile(
    rf"\s*+{_SEMICOLON}\s*+|\s++[-\u2013\u2014]++\s++|,?\s++(?:{_CONTRASTS})\b,?\s*+", re.I
)
_LIST_GAP = re.compile(r",\s++(?:(?:and|und|et|y|e|en|и)\s++)?|\s++(?:and|und|et|y|и)\s++", re.I)
_NARRATING = frozenset(
    ["i", "i'm", "i've", "i'd", "my", "me", "it", "it's", "its", "them", "they", "this", "that"]
)
_REFERRING = frozenset(["it", "it's", "its", "them", "they", "this", "that"])
_CONTINUING = frozenset(
    ["it", "it's", "its", "they", "he", "she", "that", "that's", "so", "because", "then"]
)
# These ask for something, and name no subject.
_EMPTY = (
    VAGUE
    | GREETINGS
    | NEGATIONS
    | frozenset(
        [
            "help",
            "happened",
            "happen",
            "happening",
            "wrong",
            "fix",
            "explain",
            "check",
            "look",
            "sort",
            "assist",
            "advise",
            "problem",
            "issue",
            "reason",
            "understand",
            "find",
            "idea",
            "wondering",
            "mean",
            "next",
            "correct",
            "right",
            "resolve",
            "resolved",
            "done",
        ]
    )
)


@functools.lru_cache(_REMEMBERED)
def passage_spans(text: str, language: str, stop_words: frozenset[str]) -> list[Span]:
    """Return where each passage begins and ends. A text has at least one."""
    sentences = _joined(text, [*sentence_spans(text, language)], stop_words)
    passages = [
        item
        for sentence in sentences
        for clause in _clauses(text, sentence, stop_words)
        for item in _items(text, clause, stop_words)
    ]
    return passages or [(0, len(text))]


def _cut(text: str, span: Span, gap: re.Pattern[str]) -> Iterator[Span]:
    start, end = span
    for match in gap.finditer(text, start, end):
        if match.start() > start:
            yield start, match.start()
        start = match.end()
    if start < end:
        yield start, end


def _clauses(text: str, sentence: Span, stop_words: frozenset[str]) -> list[Span]:
    """Cut "great food but slow wifi" in two. "I paid but it failed" is one story, and stays."""
    clauses, parts = list[Span](), [*_cut(text, sentence, _CONTRAST)]
    if len(parts) < 2:
        return parts or [sentence]
    for start, end in parts:
        words = _words(text, (start, end), stop_words)
        is_new = _n_content(words, stop_words) >= _LEAST_IN_CLAUSE and _NARRATING.isdisjoint(words)
        if not clauses or (
            is_new and _n_content(_words(text, clauses[-1], stop_words), stop_words)
        ):
            clauses.append((start, end))
        else:
            clauses[-1] = clauses[-1][0], end
    return clauses


def _items(text: str, clause: Span, stop_words: frozenset[str]) -> list[Span]:
    """Cut "great food, slow wifi and rude staff" in three. Any other clause stays whole."""
    items = [*_cut(text, clause, _LIST_GAP)]
    is_list = len(items) > 1 and all(
        len(words) <= _LONGEST_ITEM
        and _n_content(words, stop_words) >= _LEAST_IN_CLAUSE
        and _NARRATING.isdisjoint(words)
        for words in (_words(text, item, stop_words) for item in items)
    )
    return items if is_list else [clause]


def _joined(text: str, sentences: list[Span], stop_words: frozenset[str]) -> list[Span]:
    """Join each sentence that has no subject of its own to the one before, or else to the next."""
    if len(sentences) < 2:
        return sentences
    joined, lacks_subject = list[Span](), False
    for start, end in sentences:
        words = _words(text, (start, end), stop_words)
        n_content = _n_content(words, stop_words)
        if joined and (lacks_subject or not n_content or _refers_back(words, n_content)):
            joined[-1] = joined[-1][0], end
            lacks_subject &= not n_content
        else:
            joined.append((start, end))
            lacks_subject = not n_content
    return joined


def _refers_back(words: list[str], n_content: int) -> bool:
    """Tell whether a sentence goes on about the subject before it, as "Please send it" does."""
    is_formal_it = "possible" in words or {"long", "take"} <= {*words}  # "Is it possible to ..."
    has_pronoun = not _REFERRING.isdisjoint(words) and not is_formal_it
    return words[0] in _CONTINUING or (has_pronoun and n_content == 1)


def _words(text: str, span: Span, stop_words: frozenset[str]) -> list[str]:
    return find_words(fold(respelled(text[slice(*span)], stop_words)))


def _n_content(words: list[str], stop_words: frozenset[str]) -> int:
    return sum(word not in stop_words and word not in _EMPTY for word in words)
