"""A text as passages: its sentences, and the clauses of one that lists or contrasts."""

import functools
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from dgtext._core.working._parallel import map_processes, spans
from dgtext._core.working._progress import tell_count
from dgtext.passages._table import plainly_typed
from dgtext.text._words import by_pieces, find_words, fold, mend
from dgtext.text.languages._feelings import WAYS_TO_ASK, vader
from dgtext.text.languages._word_lists import GREETINGS, NEGATIONS, VAGUE, is_negation, word_set
from dgtext.text.sentences._split import sentence_spans

Span = tuple[int, int]
_LEAST_IN_CLAUSE = 2  # Content words. A part of a sentence with fewer has no subject of its own.
_REMEMBERED = 2**13  # Texts. A map cuts each for its themes, and again for its topics.
_WORTH_PROCESSES, _CHUNK = 5_000_000, 500_000  # Characters.
_LONGEST_ITEM = 6  # Words in an item of a list.
_CONTRASTS = (
    "but|however|although|though|whereas|aber|jedoch|mais|cependant|pero|sin embargo|mas|porém"
    "|però|maar|но|однако"
)
_SEMICOLON = r"(?<!&#\d\d)(?<!&#\d{4})(?<!&amp)(?<!&(?:apos|quot|nbsp|#x2\d));"  # Of no entity.
_AT_A_GAP = r"(?=[\s,;])"  # Most places fail this one test, which halves a search's time.
_CONTRAST = re.compile(
    rf"{_AT_A_GAP}(?:\s*+{_SEMICOLON}\s*+|\s++[-\u2013\u2014]++\s++"
    rf"|,?\s++(?:{_CONTRASTS})\b,?\s*+)",
    re.I,
)
_LIST_GAP = re.compile(
    rf"{_AT_A_GAP}(?:,\s++(?:(?:and|und|et|y|e|en|и)\s++)?|\s++(?:and|und|et|y|и)\s++)", re.I
)
_OPINION_GAP = re.compile(
    rf"{_AT_A_GAP}(?:,?\s++(?P<contrast>but|however|although|though|whereas|while|yet)\b,?\s*+"
    r"|,?\s++(?:and|so)\s++|[,;]\s++|\s++(?=please\b))",
    re.I,
)
_WISH = re.compile(
    r"(?:please|pls|(?:i|we) (?:wish|hope)|it(?: would|['\u2019]d) be|(?:can|could) you) \w", re.I
)
_OWN_SUBJECT = re.compile(r"(?:the|my|our|their|your) (?:\w+ ){1,2}(?:is|are|was|were)\b", re.I)
_PLAIN_WORD = re.compile(r"[a-z']+")
_MOST_GAPS, _OPENING, _CLEAR_FEELING = 6, 1000, 1.0
_NARRATING = frozenset(
    ["i", "i'm", "i've", "i'd", "my", "me", "it", "it's", "its", "them", "they", "this", "that"]
)
_REFERRING = frozenset(["it", "it's", "its", "them", "they", "this", "that"])
_CONTINUING = frozenset(
    ["it", "it's", "its", "they", "he", "she", "that", "that's", "so", "because", "then"]
)
# These ask for something, and name no subject.
_ASKING = word_set(
    "help happened happen happening wrong fix explain check look sort assist advise problem issue "
    "reason understand find idea wondering mean next correct right resolve resolved done"
)
_EMPTY = VAGUE | GREETINGS | NEGATIONS | _ASKING


def spans_by_text(
    texts: Iterable[str],
    language: str,
    stop_words: frozenset[str],
    parts_opinions: bool,
    n_jobs: int | None = 1,
) -> dict[str, list[Span]]:
    """Return the ``passage_spans`` of each distinct text. Several processes cut a large corpus."""
    distinct, rules = [*dict.fromkeys(texts)], (language, stop_words, parts_opinions)
    lengths = np.array([*map(len, distinct)])
    if lengths.sum() < _WORTH_PROCESSES:
        return _spans_of_each(distinct, *rules)
    chunks = (distinct[start:stop] for start, stop in spans(lengths, _CHUNK))
    found = dict[str, list[Span]]()
    for part in map_processes(_spans_of_each, chunks, *rules, n_jobs=n_jobs):
        found.update(part)
        tell_count(0, 0)
    return found


def _spans_of_each(
    texts: list[str], language: str, stop_words: frozenset[str], parts_opinions: bool
) -> dict[str, list[Span]]:
    return {text: passage_spans(text, language, stop_words, parts_opinions) for text in texts}


@functools.lru_cache(_REMEMBERED)
def passage_spans(
    text: str, language: str, stop_words: frozenset[str], parts_opinions: bool
) -> list[Span]:
    """Return where each passage begins and ends. A text has at least one.

    If it ``parts_opinions``, a wish or an opposite verdict in English is a passage of its own.
    """
    parts_opinions &= language == "en"
    sentences = _joined(text, [*sentence_spans(text, language)], stop_words, parts_opinions)
    passages = [
        item
        for sentence in sentences
        for clause in _clauses(text, sentence, stop_words)
        for item in _items(text, clause, stop_words)
    ]
    if parts_opinions:
        passages = [part for passage in passages for part in _opinions(text, passage, stop_words)]
    return passages or [(0, len(text))]


def _opinions(text: str, passage: Span, stop_words: frozenset[str]) -> list[Span]:
    """Cut "I loved the food but I hated the queue" in two, and "It is slow, please add a till"."""
    (start, end), parts = passage, []
    for gap in islice(_OPINION_GAP.finditer(text, start, end), _MOST_GAPS):
        before, after = (start, gap.start()), (gap.end(), end)
        is_clause = bool(gap["contrast"] or _OWN_SUBJECT.match(text, *after))
        is_wish = _is_a_wish_after(text, before, after, stop_words)
        if is_wish or _are_opposed(text, before, after, is_clause, stop_words):
            parts.append(before)
            start = gap.end()
    return [*parts, (start, end)]


def _is_a_wish_after(text: str, before: Span, after: Span, stop_words: frozenset[str]) -> bool:
    if not _WISH.match(text, *after) or _asks(text, before):
        return False
    return _n_content(_words(text, before, stop_words), stop_words) >= _LEAST_IN_CLAUSE


def _are_opposed(
    text: str, before: Span, after: Span, is_clause: bool, stop_words: frozenset[str]
) -> bool:
    """Tell whether two parts judge a thing each, in different ways.

    The lexicon lacks many faults. So between two whole clauses, praise in only one is enough.
    """
    first, second = (_feeling(text[slice(*part)]) for part in (before, after))
    if not (first * second < 0 or (is_clause and max(first, second) > 0 and first != second)):
        return False
    words = [_words(text, part, stop_words) for part in (before, after)]
    have_subjects = all(_n_content(own, stop_words) >= _LEAST_IN_CLAUSE for own in words)
    return have_subjects and _REFERRING.isdisjoint(words[1][:2])


def _feeling(part: str) -> int:
    """Return 1, -1 or 0 by the words of VADER's lexicon. A negation just before one turns it."""
    words, valences = _PLAIN_WORD.findall(part.lower().replace("\u2019", "'")), vader().lexicon
    total = sum(
        -valences[word] if any(map(is_negation, words[max(i - 3, 0) : i])) else valences[word]
        for i, word in enumerate(words)
        if word in valences and not is_negation(word)
    )
    return (total >= _CLEAR_FEELING) - (total <= -_CLEAR_FEELING)


def _asks(text: str, span: Span) -> bool:
    part = text[slice(*span)][:_OPENING].lower().replace("\u2019", "'")
    return any(way.search(part) for way in WAYS_TO_ASK)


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


def _joined(
    text: str, sentences: list[Span], stop_words: frozenset[str], parts_wishes: bool
) -> list[Span]:
    """Join each sentence that has no subject of its own to the one before, or else to the next."""
    if len(sentences) < 2:
        return sentences
    joined, lacks_subject = list[Span](), False
    for start, end in sentences:
        words = _words(text, (start, end), stop_words)
        n_content = _n_content(words, stop_words)
        goes_on = bool(joined) and (not n_content or _refers_back(words, n_content))
        if goes_on and parts_wishes:
            goes_on = not _asks(text, (start, end)) or _asks(text, joined[-1])
        if joined and (lacks_subject or goes_on):
            joined[-1] = joined[-1][0], end
            lacks_subject &= not n_content
        else:
            joined.append((start, end))
            lacks_subject = not n_content and len(joined) == 1
    return joined


def _refers_back(words: list[str], n_content: int) -> bool:
    """Tell whether a sentence goes on about the subject before it, as "Please send it" does."""
    is_formal_it = "possible" in words or {"long", "take"} <= {*words}  # "Is it possible to ..."
    has_pronoun = not _REFERRING.isdisjoint(words) and not is_formal_it
    return words[0] in _CONTINUING or (has_pronoun and n_content == 1)


def _words(text: str, span: Span, stop_words: frozenset[str]) -> list[str]:
    return _word_finder("the" in stop_words)(mend(text[slice(*span)]))


@functools.cache
def _word_finder(is_english: bool) -> Callable[[str], list[str]]:
    return by_pieces(lambda piece: find_words(fold(plainly_typed(piece, False, is_english))))


def _n_content(words: list[str], stop_words: frozenset[str]) -> int:
    return len(words) - sum(map(_contentless(stop_words).__contains__, words))


@functools.lru_cache(16)
def _contentless(stop_words: frozenset[str]) -> frozenset[str]:
    return stop_words | _EMPTY
