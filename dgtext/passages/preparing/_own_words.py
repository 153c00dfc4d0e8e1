"""The recurring pieces that are the writers' own words, as a common complaint is."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from itertools import chain, pairwise

import numpy as np
import scipy.sparse as sp

from dgtext.passages.preparing._pieces import GAP, piece_keys, pieces_of
from dgtext.text._cleaning import Cleaning
from dgtext.text.languages._word_lists import GREETINGS

_USUAL_START = 0.02  # A word is a usual one to begin with if this share of the other pieces do.
_SAME_WORDS = 0.6  # Another piece says the same if it has this share of the content words.
_LEAST_OTHERS, _OTHERS_FOR_EACH = 3, 0.1  # So many must do that: in all, and for each copy.
# The least chance of being an opinion: for any piece, and for one that goes with a notice.
_LIKELY, _VERY_LIKELY = 0.35, 0.8
_MOSTLY = 0.7
_BRACKETED = re.compile(r"\[[^][]{1,300}\]|\([^()]{1,300}\)")
OpinionChances = Callable[[list[str]], dict[str, float]]  # A piece that it leaves out is none.


def repeated_opinions(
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
    parts = GAP.split(text)
    for piece, typed, gap in zip(piece_keys(parts), parts[::2], [*parts[1::2], ""], strict=True):
        if piece in candidates:
            is_heading = typed.lstrip().startswith("#") or gap.startswith(":")
            is_name = " " in piece and np.mean([*map(str.istitle, typed.split())]) > _MOSTLY
            formal |= {piece} if is_heading or is_name else set()
    return formal


def plain_sentences(texts: list[str], pieces: list[list[str]], candidates: set[str]) -> set[str]:
    """Return the short pieces that mostly read as any sentence does.

    Such a piece opens its text, or begins as other sentences do. It is no greeting, heading or
    notice, and does not begin or end a line.
    """
    starts = Counter(piece.partition(" ")[0] for piece in chain(*pieces) if piece not in candidates)
    least, votes = _USUAL_START * starts.total(), Counter[str]()
    for text, of_text in zip(texts, pieces, strict=True):
        if candidates.isdisjoint(of_text):
            continue
        parts = GAP.split(text.strip())
        gaps = ["", *parts[1::2], ""]
        for i, piece in enumerate(piece_keys(parts)):
            if piece in candidates:
                is_set_off = "\n" in gaps[i] or not {*"\n:]"}.isdisjoint(gaps[i + 1])
                start = piece.partition(" ")[0]
                is_usual = (i == 0 or starts[start] > least) and start.rstrip(",") not in GREETINGS
                votes[piece] += 1 if is_usual and not is_set_off else -1
    return {*+votes}


def said_freely(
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
