"""Texts as they are spelled, with the places where a phrase must end."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from dgtext.text._corpus import Corpus, expand, numbering
from dgtext.text._words import CHARACTER, TOKEN, compose, fold, mend, normalize, without_possessive

_PARAGRAPH = re.compile(r"\n[ \t\r]*+\n")
_Term = tuple[str, str, str]  # As it begins a phrase; as it goes on with one; and its word.
_GAP: _Term = ("", "", "")


class Spelled(NamedTuple):
    """Texts of terms. A term is a word or a hyphenated compound; -1 is a stop word or a mark."""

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
    pieces = Corpus.of([*_PARAGRAPH.sub(" . ", mend(text)).split(), "."] for text in texts)
    forms: dict[_Term, int] = numbering()  # type: ignore[assignment]
    new, runs = list[int](), list[int]()
    for piece in pieces.words:
        if piece.isascii() and piece.isalpha():
            new.append(forms[piece, " " + piece, piece.lower()])
        else:
            own = [forms[term] for term in _terms(piece, stop_words)]
            new.append(-2 - len(runs))
            runs += len(own), *own
    tokens, ends = expand(pieces.tokens, pieces.ends, *(np.array(a, np.int32) for a in (new, runs)))
    words = numbering()
    numbers = [
        -1 if not word or (word in stop_words and not _acronym(form, word)) else words[word]
        for form, _, word in forms
    ]
    corpus = Corpus(list(words), np.array(numbers, np.int32)[tokens], ends)
    return Spelled(corpus, tokens, np.array([form[:2] for form in forms], object).reshape(-1, 2))


def _acronym(form: str, word: str) -> bool:
    return word in ("us", "it", "who") and form.isupper()


def _terms(piece: str, stop_words: frozenset[str]) -> Iterator[_Term]:
    typed = compose(piece)
    plain = normalize(typed, lowercase=False)
    typed, end = typed if len(typed) == len(plain) else plain, 0
    for match in TOKEN.finditer(plain):
        if match.start() > end or end or match[1]:
            yield _GAP
        end = match.end()
        if match[3]:
            yield from _pairs(CHARACTER.findall(match[3]), stop_words)
        elif not match[1] and any(map(str.isalpha, match[0])):  # Not a link, a number or an emoji.
            form = typed[match.start() : end]
            yield form, " " + form, fold(without_possessive(match[0]))
        else:
            yield _GAP
    if end < len(plain):
        yield _GAP


def _pairs(characters: list[str], stop_words: frozenset[str]) -> Iterator[_Term]:
    """In a script without spaces, each pair adds one character to a phrase."""
    yield _GAP
    for a, b in zip(characters, characters[1:] or [""], strict=False):
        yield _GAP if a in stop_words or b in stop_words else (a + b, b, a + b)
    yield _GAP
