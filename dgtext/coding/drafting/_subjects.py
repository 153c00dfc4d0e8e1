"""The things that a corpus speaks of most: nouns, and the pairs of words that stand for one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from dgtext.coding._word_forms import singular
from dgtext.passages._table import PassageTable, word_leanings
from dgtext.passages.preparing._asides import non_answer
from dgtext.text._words import UNSPACED, find_words, fold
from dgtext.text.languages._feelings import vader
from dgtext.text.languages._word_lists import (
    DETERMINERS,
    GREETINGS,
    NEGATIONS,
    PARTICLES,
    VAGUE,
    word_set,
)

_CLAUSE_GAP = re.compile(r"(?<!\S)\S*?(?:@|://)\S*|[,.;:!?()/\n]")  # An address has no subject.
# In English, German, French, Spanish, Portuguese, Italian and Dutch.
_COPULAS = word_set("is are was were ist sind war waren est sont était es son era é è zijn")
# Between these lies the direction in which a word's vector tells whether it names a thing.
_THINGS = (
    "price delivery teacher kitchen battery doctor contract parking music website luggage salary "
    "vegetables government storage noise customers machine security payment football religion"
)
_NO_THINGS = (
    "good small slow friendly available again really going tried works arrived bought recommend "
    "better second several perhaps seems wrong easily said loved quick always expensive clean"
)
# A word that means nearly the same as one of these is a noun, but no subject.
_EMPTY_NOUNS = (
    "time hour day week month year morning evening night thing problem issue experience place area "
    "option selection choice range variety quality standard information part way number people "
    "outside inside visit weekend lot level rest work everything anything kind type item process "
    "life living stars"
)
_NEARLY_THE_SAME = 0.8
_NO_SUBJECTS = VAGUE | GREETINGS | NEGATIONS
_CANDIDATES, _SUBJECTS = 600, 200
_LEAST_TEXTS = 3
_LONG_TEXT = 12  # Passages.
_LEAST_COVERED = 0.2
_LONGEST_PHRASE = 3  # Words after a determiner.
_HEAD_WEIGHT, _PLURAL_WEIGHT, _LEAST_NOUN = 3.0, 0.5, 0.65
_LEAST_LAST = 0.25  # A word that seldom ends a phrase describes another, as "business" may.
_PLURAL_SHARE = 0.2  # A word that is so often in the plural is called by that.
_IN_PAIR = 0.4  # A word that is so often in one pair of words is called by that pair.
_MOSTLY_IN_PAIRS = 0.8  # A word that so seldom stands alone, as "class" may, says little alone.
_CAPITALISED = 0.6


class Subject(NamedTuple):
    """One thing that texts speak of."""

    wording: str  # As the texts most often spell it.
    passages: np.ndarray
    n_texts: int
    is_noun: bool  # Otherwise the texts had too little grammar to tell.


class _Use(NamedTuple):
    """One occurrence of a word."""

    passage: int
    spelling: str
    is_first: bool  # In its clause, where any word may have a capital.
    is_last: bool  # Whether no other content word follows it.
    is_head: bool  # Whether it ends a short phrase that a determiner begins, or stands before "is".
    pairs: tuple[str, ...]  # With the word before, and with a particle after.


def find_subjects(
    table: PassageTable, languages: tuple[str, ...], banned: frozenset[str], least: int
) -> list[Subject]:
    """List the commonest subjects, and ``least`` if it can. The texts' order does not matter."""
    uses = table.derived(uses_by_word, languages)
    n_texts = {word: len({table.rows[use.passage] for use in own}) for word, own in uses.items()}
    common = sorted(
        (
            word
            for word in uses.keys() - {singular(w, languages) for w in banned}
            if n_texts[word] >= _LEAST_TEXTS
        ),
        key=lambda w: (-n_texts[w], w),
    )[:_CANDIDATES]
    vectors = table.encode(common)
    is_empty = (vectors @ table.encode(_EMPTY_NOUNS.split()).T).max(axis=1) > _NEARLY_THE_SAME
    is_noun = _noun_likeness(common, uses, table) > _LEAST_NOUN
    is_noun &= np.array([not _describes(word, uses[word], languages) for word in common], bool)
    has_capital = np.array([_is_capitalised(uses[word]) for word in common], bool)
    if languages[0] == "de":  # Every noun has a capital. Elsewhere, only people and places do.
        is_noun, has_capital = has_capital, np.zeros_like(has_capital)
    nouns = [*compress(common, is_noun & ~is_empty & ~has_capital)]
    # Terse texts, and some languages, lack determiners. Then any word with no feeling will do.
    if (
        _share_of_uses(nouns, {word: uses[word] for word in common}) < _LEAST_COVERED
        or len(nouns) < least
    ):
        feelings = vader().lexicon
        is_plain = np.array([word not in feelings for word in common], bool)
        nouns = [*compress(common, (is_noun | is_plain) & ~has_capital)]
    if len(table.passages) > _LONG_TEXT * len(table.texts):
        nouns = _dwelt_on(nouns, uses, n_texts)
    subjects, sure = dict[str, Subject](), {*compress(common, is_noun)}
    for word in nouns[:_SUBJECTS]:
        wording, passages = _wording(uses[word]), np.unique([use.passage for use in uses[word]])
        subjects.setdefault(fold(wording), Subject(wording, passages, n_texts[word], word in sure))
    return [*subjects.values()]


def uses_by_word(table: PassageTable, languages: tuple[str, ...]) -> dict[str, list[_Use]]:
    """List each use of each word that could be a subject, by its plain form."""
    uses = defaultdict[str, list[_Use]](list)
    for number, passage in enumerate(table.spelled):
        for clause in _CLAUSE_GAP.split(passage):
            for use in _uses_in(find_words(clause), number, table.stop_words):
                uses[singular(fold(use.spelling), languages)].append(use)
    return uses


def _uses_in(spellings: list[str], passage: int, stop_words: frozenset[str]) -> Iterator[_Use]:
    words = [*map(fold, spellings), ""]
    is_content = [w not in stop_words and w not in DETERMINERS and len(w) > 1 for w in words]
    since_determiner = _LONGEST_PHRASE
    for i, spelling in enumerate(spellings):
        if not is_content[i]:
            since_determiner = 0 if words[i] in DETERMINERS else _LONGEST_PHRASE
            continue
        since_determiner += 1
        if spelling.isalpha() and words[i] not in _NO_SUBJECTS and not UNSPACED.match(spelling):
            is_head = since_determiner <= _LONGEST_PHRASE and not is_content[i + 1]
            is_head |= words[i + 1] in _COPULAS
            before = [f"{spellings[i - 1]} {spelling}"] if is_content[i - 1] else []
            after = [f"{spelling} {words[i + 1]}"] if words[i + 1] in PARTICLES else []
            yield _Use(passage, spelling, i == 0, not is_content[i + 1], is_head, (*before, *after))


def _dwelt_on(words: list[str], uses: dict[str, list[_Use]], n_texts: dict[str, int]) -> list[str]:
    """A long text comes back to its subject, and uses a word such as "fact" in passing."""
    repeats = np.array([len(uses[word]) / n_texts[word] for word in words])
    return [*compress(words, repeats >= np.median(repeats))] if words else []


def _noun_likeness(
    words: list[str], uses: dict[str, list[_Use]], table: PassageTable
) -> np.ndarray:
    heads = np.array([np.mean([use.is_head for use in uses[word]]) for word in words])
    plurals = np.array([_is_counted(word, uses[word]) for word in words])
    thingness = word_leanings(words, _THINGS, _NO_THINGS, table)
    return thingness + _HEAD_WEIGHT * heads + _PLURAL_WEIGHT * plurals


def _share_of_uses(words: list[str], uses: dict[str, list[_Use]]) -> float:
    """Return the share of the content words' uses that some words account for."""
    return sum(len(uses[word]) for word in words) / max(sum(map(len, uses.values())), 1)


def _is_counted(word: str, uses: list[_Use]) -> bool:
    """Tell whether a word is mostly in the plural, as "drinks" is, which needs no determiner."""
    return 2 * sum(fold(use.spelling) == f"{word}s" for use in uses) > len(uses)


def _describes(word: str, uses: list[_Use], languages: tuple[str, ...]) -> bool:
    """Tell whether an English word is a participle, or mostly stands before another."""
    is_participle = len(word) > 5 and word.endswith("ed")
    lasts = sum(use.is_last for use in uses)
    return languages[0] == "en" and (is_participle or lasts < _LEAST_LAST * len(uses))


def _is_capitalised(uses: list[_Use]) -> bool:
    within = [use.spelling.istitle() for use in uses if not use.is_first]
    return sum(within) > _CAPITALISED * len(within)


def _wording(uses: list[_Use]) -> str:
    pairs = [pair for use in uses for pair in use.pairs]
    pair, count = _commonest([*map(fold, pairs)])
    is_seldom_alone = len(pairs) > _MOSTLY_IN_PAIRS * len(uses)
    if count > (_IN_PAIR / 2 if is_seldom_alone else _IN_PAIR) * len(uses):
        spelled, _ = _commonest([spelled for spelled in pairs if fold(spelled) == pair])
        # "Leeds Water" would draw in all that is said of Leeds, and "good value" is a verdict.
        if not (spelled.istitle() or non_answer(pair.split()[0])):
            return spelled
    within = [use.spelling for use in uses if not use.is_first] or [use.spelling for use in uses]
    plurals = [spelling for spelling in within if spelling.endswith("s")]
    return _commonest(plurals if len(plurals) > _PLURAL_SHARE * len(within) else within)[0]


def _commonest(strings: list[str]) -> tuple[str, int]:
    return max(sorted(Counter(strings).items()), key=lambda item: item[1], default=("", 0))
