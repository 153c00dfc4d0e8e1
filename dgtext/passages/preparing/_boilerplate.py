"""Signatures, disclaimers, form headings and quoted replies: what recurs in different texts.

A text is compared by its pieces: its sentences, lines, headings and notices. A piece that recurs
is kept if it is the writers' own words, as a common complaint is.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Self

import numpy as np
import scipy.sparse as sp

from dgtext.text._cleaning import Cleaning
from dgtext.text.languages._word_lists import GREETINGS

_SAMPLE, _SAMPLE_CHARACTERS = 20_000, 4_000_000  # The most that is read to find it.
_LEAST_TEXTS = 5  # It must recur in so many distinct texts.
_COMMON = 0.02  # A short piece must also be in this share of them, or beside another piece.
_LONG = 8  # Words. People seldom write so many alike by chance.
_STEADY = 0.7  # The share of a piece's occurrences that must stand in one place.
_ENDING_WORDS, _COMMON_ENDING, _AGREEING = 4, 0.05, 0.9
_QUOTED_MAIL = re.compile(
    r"^(?:-{2,9} ?Original Message ?-{2,9}|From: .{1,200}\n(?:Sent|Date): )", re.M | re.I
)
_USUAL_START = 0.02  # A word is a usual one to begin with if this share of the other pieces do.
_SAME_WORDS = 0.6  # Another piece says the same if it has this share of the content words.
_LEAST_OTHERS, _OTHERS_FOR_EACH = 3, 0.1  # So many must do that: in all, and for each copy.
# The least chance of being an opinion: for any piece, and for one that goes with a notice.
_LIKELY, _VERY_LIKELY = 0.35, 0.8
_MOSTLY = 0.7
_BRACKETED = re.compile(r"\[[^][]{1,300}\]|\([^()]{1,300}\)")
OpinionChances = Callable[[list[str]], dict[str, float]]  # A piece that it leaves out is none.
# What stands between two pieces: the marks that end the first, and the spaces after them.
_GAP = re.compile(r"""([.!?:][])"\u201d*]*+(?:\s++|$)|\](?:\s++|$)|[\n。\uff01\uff1f]\s*+)""")
_MARKUP = ' \t\r>|#*_-.!?[("\u201c'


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
        for piece in _said_freely(counts, pieces, stop_words):
            del counts[piece]
        for piece in _repeated_opinions(counts, texts, pieces, opinion_chances):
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
        fresh = _without_quoted_mail(text)
        if self.counts:
            parts = _GAP.split(fresh)
            for i, key in enumerate(_piece_keys(parts)):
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
                start = len(part.rstrip(_MARKUP)) - len(piece)
                return part[:start] + _blank(part[start:])
        return part


def _without_quoted_mail(text: str) -> str:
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
    common -= _plain_sentences(texts, pieces, common)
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


def _repeated_opinions(
    counts: dict[str, int], texts: list[str], pieces: list[list[str]], chances_of: OpinionChances
) -> list[str]:
    """Return the recurring pieces that are opinions on a subject. ``counts`` has their copies."""
    if not counts:
        return []
    chances = chances_of([*counts])
    is_notice = {piece: chances.get(piece, 0) < _LIKELY for piece in counts}
    pairs = Counter(pair for own in pieces for pair in {*pairwise(own)} if {*pair} <= counts.keys())
    with_notice = {
        piece
        for pair, count in pairs.items()
        for piece in pair
        if count >= _MOSTLY * max(map(counts.__getitem__, pair)) and any(map(is_notice.get, pair))
    }
    formal = Counter(piece for text in texts for piece in _formal_pieces(text, counts))
    return [
        piece
        for piece, chance in chances.items()
        if chance >= (_VERY_LIKELY if piece in with_notice else _LIKELY)
        and formal[piece] < _MOSTLY * counts[piece]
    ]


def _formal_pieces(text: str, candidates: Collection[str]) -> set[str]:
    """Return the candidates that a text has in brackets, as a heading, or spelled as names are."""
    formal = {piece for span in _BRACKETED.findall(text) for piece in pieces_of(span[1:-1])}
    parts = _GAP.split(text)
    for piece, typed, gap in zip(_piece_keys(parts), parts[::2], [*parts[1::2], ""], strict=True):
        if piece in candidates:
            is_heading = typed.lstrip().startswith("#") or gap.startswith(":")
            words = [word for word in typed.split() if any(map(str.isalpha, word))]
            is_name = len(words) > 1 and np.mean([*map(str.istitle, words)]) > _MOSTLY
            formal |= {piece} if is_heading or is_name else set()
    return formal


def _plain_sentences(texts: list[str], pieces: list[list[str]], candidates: set[str]) -> set[str]:
    """Return the short pieces that mostly read as any sentence does.

    Such a piece opens its text, or begins as other sentences do. It is no greeting, heading or
    notice, and does not begin or end a line.
    """
    starts = Counter(piece.partition(" ")[0] for piece in chain(*pieces) if piece not in candidates)
    least, votes = _USUAL_START * starts.total(), Counter[str]()
    for text, of_text in zip(texts, pieces, strict=True):
        if candidates.isdisjoint(of_text):
            continue
        parts = _GAP.split(text.strip())
        gaps = ["", *parts[1::2], ""]
        for i, piece in enumerate(_piece_keys(parts)):
            if piece in candidates:
                is_set_off = "\n" in gaps[i] or not {*"\n:]"}.isdisjoint(gaps[i + 1])
                start = piece.partition(" ")[0]
                is_usual = (i == 0 or starts[start] > least) and start.rstrip(",") not in GREETINGS
                votes[piece] += 1 if is_usual and not is_set_off else -1
    return {*+votes}


def _said_freely(
    counts: dict[str, int], pieces: list[list[str]], stop_words: frozenset[str]
) -> list[str]:
    """Return the recurring pieces that others say in other words. ``counts`` has their copies."""
    if not counts:
        return []
    others = [*{*chain(*pieces)} - {*counts}]
    _, holds = word_marks([*counts, *others], stop_words)
    sizes, holders, said = holds.sum(axis=1), holds[len(counts) :].T.tocsr(), []
    for i, (piece, count) in enumerate(counts.items()):
        shared = (holds[[i]] @ holders).tocoo()
        alike = shared.col[shared.data >= max(_SAME_WORDS * sizes[i], 2)]
        n_others = sum(piece not in others[j] for j in alike)
        if n_others >= max(_OTHERS_FOR_EACH * count, _LEAST_OTHERS):
            said.append(piece)
    return said


def word_marks(texts: list[str], stop_words: frozenset[str]) -> tuple[list[str], sp.csr_array]:
    """List the texts' content words, and mark those of each text. One more column stays empty."""
    corpus = Cleaning(stop_words).corpus(texts, "CorpusMap")
    rows, words = corpus.distinct_words()
    shape = corpus.n_texts, len(corpus.words) + 1
    return corpus.words, sp.csr_array((np.ones(len(rows)), (rows, words)), shape)


def pieces_of(text: str) -> list[str]:
    """Return a text's pieces, as they are compared."""
    return [*filter(None, _piece_keys(_GAP.split(text)))]


def _piece_keys(parts: list[str]) -> list[str]:
    """Return the pieces among some pieces and gaps, as they are compared."""
    return [part.strip(_MARKUP).lower() for part in parts[::2]]
