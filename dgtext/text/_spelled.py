"""Texts as they are spelled, with the places where a phrase must end."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import regex

from dgtext.text._corpus import Corpus, expand, numbering
from dgtext.text._words import (
    CHARACTER,
    TOKEN,
    compose,
    elided_length,
    fold,
    mend,
    normalize,
    without_possessive,
)
from dgtext.text.languages._stop_entries import stop_entries

_BREAKING_TAG = re.compile(r"</?(?:br|d[dt]|div|h[1-6r]|li|p|t[dhr])[\s/>]", re.IGNORECASE)
_BETWEEN_CELLS = re.compile(r"\t| {4,}")
_SHORTEST_WRAPPED_LINE = 40  # A shorter line is a heading, an item of a list or a paragraph's end.
_Term = tuple[str, str, str]  # As it begins a phrase; as it goes on with one; and its word.
_GAP: _Term = ("", "", "")


class Spelled(NamedTuple):
    """Texts of terms. A term is a word, a compound or a name; -1 is a stop word or a mark."""

    corpus: Corpus  # The terms in lower case, with -1 among its tokens.
    forms: np.ndarray  # Each token's row of ``spellings``.
    spellings: np.ndarray  # Strings: as a term begins a phrase, and as it goes on with one.

    def phrases(self, starts: np.ndarray, lengths: np.ndarray) -> list[str]:
        """Spell the phrases that begin at these tokens."""
        opening, going_on = self.spellings.T
        phrases = opening[self.forms[starts]]
        for step in range(1, lengths.max(initial=0)):
            phrases[lengths > step] += going_on[self.forms[starts[lengths > step] + step]]
        return phrases.tolist()


def read_spelled(texts: Iterable[str], stop_words: frozenset[str]) -> Spelled:
    """Cut at white space, and apply the word rules once to each distinct piece."""
    pieces = Corpus.of(with_breaks(text, stop_words).split() for text in texts)
    forms: dict[_Term, int] = numbering()
    new, runs = list[int](), list[int]()
    for piece in pieces.words:
        if piece.isascii() and piece.isalpha():
            new.append(forms[piece, " " + piece, piece.lower()])
        else:
            run = [forms[term] for term in _terms(piece, stop_words)]
            new.append(-2 - len(runs))
            runs += len(run), *run
    tokens, ends = expand(pieces.tokens, pieces.ends, *(np.array(a, np.int32) for a in (new, runs)))
    words = numbering()
    numbers = [
        -1 if not word or (word in stop_words and not _acronym(form, word)) else words[word]
        for form, _, word in forms
    ]
    corpus = Corpus(list(words), np.array(numbers, np.int32)[tokens], ends)
    return Spelled(corpus, tokens, np.array([form[:2] for form in forms], object).reshape(-1, 2))


def with_breaks(text: str, stop_words: frozenset[str]) -> str:
    """Mend a text, and put a full stop for each stop phrase and wherever a phrase must end."""
    mended = mend(_BREAKING_TAG.sub(r"\t.\g<0>", text))
    return _lines_ended(stop_entries(stop_words).without_phrases(mended))


def _acronym(form: str, word: str) -> bool:
    return word in ("us", "it", "who") and form.isupper()


def _lines_ended(text: str) -> str:
    """Put a full stop between cells, and between lines unless they are those of wrapped prose."""
    lines = [line.strip() for line in text.splitlines()]
    parts = list[str]()
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        is_wrapped = len(line) >= _SHORTEST_WRAPPED_LINE and _goes_on(line, following)
        parts += _BETWEEN_CELLS.sub(" . ", line), "" if is_wrapped else "."
    return " ".join(parts) or "."


def _goes_on(line: str, following: str) -> bool:
    """Tell whether a line goes on in the next. A capital begins a new item, but within a name."""
    if following[:1].isupper():
        return line.rsplit(maxsplit=1)[-1][0].isupper()
    return following[:1].isalpha()


def _terms(piece: str, stop_words: frozenset[str]) -> Iterator[_Term]:
    """Yield the terms of what stands between two spaces, with a gap for each mark."""
    typed = compose(piece)
    plain = normalize(typed, lowercase=False)
    typed, end = typed if len(typed) == len(plain) else plain, 0
    while match := TOKEN.search(plain, end):
        host, _, unspaced, compound = match.groups()
        start = match.start() + (elided_length(compound, stop_words) if compound else 0)
        if start > 0 or host:
            yield _GAP
        end = _end_of_name(plain, match, stop_words) if compound else match.end()
        if unspaced:
            yield from _pairs(CHARACTER.findall(unspaced), stop_words)
        elif not host and any(map(str.isalpha, plain[start:end])):  # Not a number or an emoji.
            form = typed[start:end]
            yield form, " " + form, fold(without_possessive(plain[start:end]))
        else:
            yield _GAP
    if end < len(plain):
        yield _GAP


def _end_of_name(piece: str, word: regex.Match[str], stop_words: frozenset[str]) -> int:
    """Return where the name ends that begins with ``word``, as Node.js begins with Node."""
    while (following := TOKEN.match(piece, word.end() + 1)) and following[4]:
        if not _joins(word[0], piece[word.end()], without_possessive(following[0]), stop_words):
            break
        word = following
    return word.end()


def _joins(before: str, mark: str, after: str, stop_words: frozenset[str]) -> bool:
    """Tell a mark within a name from one between two words whose space is missing."""
    if mark == "/":
        return before.isupper() and after.isupper()
    if mark == ".":
        is_ending = len(after) <= 3 and not after.istitle() and fold(after) not in stop_words
        return after.isalpha() and (is_ending or len(before) == len(after) == 1)
    return mark in "&_"


def _pairs(characters: list[str], stop_words: frozenset[str]) -> Iterator[_Term]:
    """In a script without spaces, each pair adds one character to a phrase."""
    yield _GAP
    for a, b in zip(characters, characters[1:] or [""], strict=False):
        yield _GAP if a in stop_words or b in stop_words else (a + b, b, a + b)
    yield _GAP
