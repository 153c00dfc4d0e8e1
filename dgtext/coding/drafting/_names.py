"""A drafted theme's name. It is true of most of the theme's texts, or the theme is dropped."""

from typing import NamedTuple

import numpy as np

from dgtext.coding.themes._list import Theme
from dgtext.coding.themes._meanings import ENOUGH, Meanings
from dgtext.passages._reader import PassageReader
from dgtext.passages._table import PassageTable
from dgtext.text._words import find_words, fold
from dgtext.text.languages._feelings import vader
from dgtext.text.languages._word_lists import VAGUE

_AKIN = 0.45  # A passage bears a name out if one of its words has this cosine with the name's.
_MOST_TEXTS, _ENOUGH_TEXTS = 0.55, 0.75  # A name must be borne out by the one, and seeks the other.
_LEAST_GAIN, _MOST_PARTS = 0.12, 3
_ROOT = 5  # Letters.
_BETTER = 1.25  # Another word replaces the first subject if it covers so many times as much.
_OWN_USES, _OTHER_WORDS = 0.7, 5  # Such a word is mostly used within the theme.


class _Part(NamedTuple):
    """A possible part of a name, and which of the theme's texts bear it out."""

    wording: str
    covers: np.ndarray


def with_true_names(
    themes: list[Theme], table: PassageTable, reader: PassageReader, keeps_all: bool
) -> list[Theme]:
    """Code a corpus by some themes, and name each for what it takes.

    A theme's description lists its subjects, the commonest first.
    """
    meanings = Meanings.of(themes, table, reader)
    is_taken, named = meanings.evidence(table).strength > ENOUGH, dict[str, Theme]()
    for theme, passages in zip(themes, map(np.flatnonzero, is_taken.T), strict=True):
        if len(passages) and not theme.is_general:
            parts = _parts_of_name(theme.description.split(", "), passages, table, meanings)
            if _share(parts) < _MOST_TEXTS and not keeps_all:
                continue
            wordings = _without_repeats([part.wording for part in parts])
            name = _joined(wordings, reader.languages[0] == "en")
            theme = theme if name.casefold() in named else theme._replace(name=name)
        named.setdefault(theme.name.casefold(), theme)
    return [*named.values()]


def _parts_of_name(
    subjects: list[str], passages: np.ndarray, table: PassageTable, meanings: Meanings
) -> list[_Part]:
    """Begin with the commonest subject, and add those that cover most of the other texts."""
    wordings = [*subjects, *_telling_words(passages, table)]
    possible = [*map(_Part, wordings, _bearing_out(wordings, passages, table, meanings))]
    own = possible[: len(subjects)]
    best = max(possible, key=lambda part: part.covers.mean())
    parts = [best if _share([best]) > _BETTER * _share(own[:1]) else own[0]]
    while len(parts) < _MOST_PARTS and _share(parts) < _ENOUGH_TEXTS:
        addition = max(own, key=lambda part: _share([*parts, part]))
        if _share([*parts, addition]) - _share(parts) < _LEAST_GAIN:
            break
        parts.append(addition)
    return parts


def _share(parts: list[_Part]) -> float:
    return float(np.any([part.covers for part in parts], axis=0).mean())


def _bearing_out(
    wordings: list[str], passages: np.ndarray, table: PassageTable, meanings: Meanings
) -> list[np.ndarray]:
    """Mark, for each wording, the texts in which some passages have its last word or its like."""
    heads = [_last_word(wording, table.stop_words) for wording in wordings]
    vectors = meanings.word_centre.centred(table.encode(heads))
    is_akin = meanings.word_centre.products(table.word_vectors, vectors) > _AKIN
    holds = table.content.presence[passages] @ is_akin > 0
    _, texts = np.unique(table.rows[passages], return_inverse=True)
    return [np.bincount(texts, column) > 0 for column in holds.T]


def _last_word(wording: str, stop_words: frozenset[str]) -> str:
    words = [word for word in find_words(fold(wording)) if word not in stop_words]
    return words[-1] if words else wording


def _telling_words(passages: np.ndarray, table: PassageTable) -> list[str]:
    """List the commonest words of some passages that are rare elsewhere, as "crashes" may be."""
    terms, presence = table.content.terms, table.content.presence
    inside, everywhere = presence[passages].sum(axis=0), presence.sum(axis=0)
    own = np.flatnonzero(inside >= _OWN_USES * everywhere)
    ranked = sorted(own, key=lambda word: (-inside[word], terms[word]))
    plain = (terms[i] for i in ranked if terms[i] not in vader().lexicon or terms[i].endswith("s"))
    return [word for word in plain if word.isalpha() and word not in VAGUE][:_OTHER_WORDS]


def _without_repeats(wordings: list[str]) -> list[str]:
    """Drop each wording that repeats a root of an earlier one, as "iPhone" does after "phone"."""
    kept = list[str]()
    for wording in wordings:
        if not any(_share_a_root(wording, one) or _share_a_root(one, wording) for one in kept):
            kept.append(wording)
    return kept


def _share_a_root(wording: str, other: str) -> bool:
    roots = (word[:_ROOT] for word in find_words(fold(wording)) if len(word) >= _ROOT)
    return any(root in fold(other) for root in roots)


def _joined(parts: list[str], is_english: bool) -> str:
    *first, last = parts
    name = (" and " if is_english else " & ").join(filter(None, [", ".join(first), last]))
    return name[0].upper() + name[1:]
