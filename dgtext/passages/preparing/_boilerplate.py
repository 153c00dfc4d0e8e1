"""Signatures, disclaimers, form headings and quoted replies: what recurs in different texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Self

from dgtext.passages.preparing._own_words import (
    OpinionChances,
    plain_sentences,
    repeated_opinions,
    said_freely,
)
from dgtext.passages.preparing._pieces import GAP, MARKUP, piece_keys, pieces_of

_SAMPLE, _SAMPLE_CHARACTERS = 20_000, 4_000_000  # The most that is read to find it.
_LEAST_TEXTS = 5  # It must recur in so many distinct texts.
_COMMON = 0.02  # A short piece must also be in this share of them, or beside another piece.
_LONG = 8  # Words. People seldom write so many alike by chance.
_STEADY = 0.7  # The share of a piece's occurrences that must stand in one place.
_ENDING_WORDS, _COMMON_ENDING, _AGREEING = 4, 0.05, 0.9

_QUOTED_MAIL = re.compile(
    r"^(?:-{2,9} ?Original Message ?-{2,9}|From: .{1,200}\n(?:Sent|Date): )", re.M | re.I
)


@dataclass(eq=False, repr=False)
class Boilerplate:
    """The pieces that recur among otherwise different texts, and how many texts held each."""

    counts: dict[str, int]

    @classmethod
    def of(
        cls, distinct_texts: list[str], stop_words: frozenset[str], opinion_chances: OpinionChances
    ) -> Self:
        """Find the boilerplate of some texts, of which no two are copies."""
        texts = _sample(distinct_texts)
        pieces = [*map(pieces_of, texts)]
        counts = _recurring_pieces(texts, pieces)
        rests = ([piece for piece in of_text if piece not in counts] for of_text in pieces)
        counts |= _common_endings([rest[-1] for rest in rests if rest], len(texts))
        for piece in said_freely(counts, pieces, stop_words):
            del counts[piece]
        for piece in repeated_opinions(counts, texts, pieces, opinion_chances):
            del counts[piece]
        return cls(dict(sorted(counts.items(), key=lambda item: -item[1])))

    def blanked(self, texts: Iterable[str]) -> list[str]:
        """Put blanks in the place of the boilerplate. A text that has nothing else stays whole."""
        endings = defaultdict[str, list[str]](list)  # The pieces, by their last eight characters.
        for piece in self.counts:
            if piece.count(" ") >= 1 and len(piece) >= 8:
                endings[piece[-8:]].append(piece)
        return [self._blanked(text, endings) for text in texts]

    def _blanked(self, text: str, endings: dict[str, list[str]]) -> str:
        fresh = without_quoted_mail(text)
        if self.counts:
            parts = GAP.split(fresh)
            for i, key in enumerate(piece_keys(parts)):
                if key in self.counts or key[-8:] in endings:
                    piece = self._blanked_piece(parts[2 * i], key, endings)
                    if piece != parts[2 * i]:
                        parts[2 * i : 2 * i + 2] = piece, *map(_blank, parts[2 * i + 1 : 2 * i + 2])
            fresh = "".join(parts)
        return text if fresh == text or not any(map(str.isalpha, fresh)) else fresh

    def _blanked_piece(self, part: str, key: str, endings: dict[str, list[str]]) -> str:
        """A signature may follow a sentence that has no full stop, so an ending counts too."""
        if key in self.counts:
            return _blank(part)
        for piece in endings.get(key[-8:], ()):
            if key.endswith(" " + piece) and self.counts[piece] >= 2 * _LEAST_TEXTS:
                start = len(part.rstrip(MARKUP)) - len(piece)
                return part[:start] + _blank(part[start:])
        return part


def without_quoted_mail(text: str) -> str:
    """Drop an earlier message that is quoted below a reply."""
    if "\n" not in text:
        return text
    if (header := _QUOTED_MAIL.search(text)) and header.start():
        return text[: header.start()]
    if not text.rstrip().rpartition("\n")[2].startswith(">"):
        return text
    lines = text.split("\n")
    while lines and (lines[-1].startswith(">") or not lines[-1].strip()):
        lines.pop()
    if lines and lines[-1].rstrip().endswith(":"):  # As in "On Monday, Ann wrote:".
        lines.pop()
    return "\n".join(lines)


def _sample(texts: list[str]) -> list[str]:
    n_characters = sum(map(len, texts))
    return texts[:: max(1 + len(texts) // _SAMPLE, 1 + n_characters // _SAMPLE_CHARACTERS)]


def _blank(part: str) -> str:
    """Keep the length, so that positions hold. The line break parts what stood on either side."""
    return "\n".ljust(len(part))[: len(part)]


def _recurring_pieces(texts: list[str], pieces: list[list[str]]) -> dict[str, int]:
    """Count the texts of each piece that recurs in a steady place, and not by chance."""
    counts = Counter(chain.from_iterable({*of_text} for of_text in pieces if len(of_text) > 1))
    recurring = {piece for piece, count in counts.items() if count >= _LEAST_TEXTS}
    recurring = {piece for piece in recurring if len(piece) > 3 or piece.isalpha()}
    if not recurring:
        return {}
    are_free = ["\n" in text.strip() or text.count(": ") > 1 for text in texts]
    steady, in_blocks = _steady(pieces, are_free, recurring), _in_blocks(pieces, recurring)
    common = {piece for piece in steady if counts[piece] >= _COMMON * len(pieces)}
    common -= {of_text[0] for of_text in pieces if len(of_text) == 1}
    common -= plain_sentences(texts, pieces, common)
    return {
        piece: counts[piece]
        for piece in sorted(steady)
        if piece.count(" ") + 1 >= _LONG or piece in in_blocks or piece in common
    }


def _in_blocks(pieces: list[list[str]], recurring: set[str]) -> set[str]:
    """Return the pieces that mostly stand beside one other, as the lines of a signature do."""
    pairs, singles = Counter[tuple[str, str]](), Counter[str]()
    for of_text in pieces:
        singles.update(recurring.intersection(of_text))
        pairs.update({pair for pair in pairwise(of_text) if recurring.issuperset(pair)})
    return {
        piece
        for pair, count in pairs.items()
        for piece in pair
        if count >= max(_LEAST_TEXTS, _STEADY * singles[piece])
    }


def _steady(pieces: list[list[str]], are_free: list[bool], recurring: set[str]) -> set[str]:
    """Return the pieces that mostly stand equally far from the start, or from the end.

    A piece of a text that has several lines or headings may stand anywhere.
    """
    places, totals, n_free = Counter[tuple[str, int]](), Counter[str](), Counter[str]()
    for of_text, is_free in zip(pieces, are_free, strict=True):
        for i, piece in enumerate(of_text):
            if piece in recurring:
                totals[piece] += 1
                n_free[piece] += is_free
                places.update([] if is_free else [(piece, i), (piece, i - len(of_text))])
    in_usual_place = dict.fromkeys(totals, 0)
    for (piece, _), count in places.items():
        in_usual_place[piece] = max(in_usual_place[piece], count)
    return {
        piece
        for piece in totals
        if in_usual_place[piece] + n_free[piece] >= _STEADY * totals[piece]
    }


def _common_endings(last_pieces: list[str], n_texts: int) -> dict[str, int]:
    """Count the texts of each long run of words that ends many, with no mark before it."""
    groups = defaultdict[str, list[list[str]]](list)
    for piece in last_pieces:
        if len(words := piece.split(" ")) > _ENDING_WORDS:
            groups[" ".join(words[-_ENDING_WORDS:])].append(words)
    least = max(4 * _LEAST_TEXTS, _COMMON_ENDING * n_texts)
    endings = (
        (_shared_ending(group), len(group)) for group in groups.values() if len(group) >= least
    )
    return dict(endings)


def _shared_ending(group: list[list[str]]) -> str:
    """Return the longest run of words that nearly all of the pieces end with."""
    ending, length = "", _ENDING_WORDS
    while True:
        endings = Counter(" ".join(words[-length:]) for words in group if len(words) > length)
        longer, count = (endings.most_common(1) or [("", 0)])[0]
        if count < _AGREEING * len(group):
            return ending
        ending, length = longer, length + 1
