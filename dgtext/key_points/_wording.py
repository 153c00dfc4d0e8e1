"""Which of a key point's passages words it, and whether that says anything but a verdict."""

import re
from itertools import islice, pairwise

import numpy as np

from dgtext.geometry._point_sets import unit_rows
from dgtext.key_points._demands import demands_in
from dgtext.key_points._privacy import Peers, Privacy
from dgtext.key_points._space import SettingWords
from dgtext.passages._table import PassageTable, inner_products
from dgtext.passages.preparing._asides import FILLERS, VERDICTS
from dgtext.text._words import find_words
from dgtext.text.languages._feelings import ORDERS
from dgtext.text.languages._word_lists import GREETINGS, VAGUE, is_negation, word_set

# These say which way a wish goes, or how strong it is, and not what it is about.
_DEGREES = word_set(
    f"{ORDERS} less fewer enough lower high higher better needs needed address care solve control "
    "help keep somewhat bit rather fairly incredibly stay avoid expect expected place"
)
# A corpus shows its own setting only if it is large. These are the usual ones.
_SETTINGS = word_set("company business city town hotel restaurant airline shop store hospital")
_EMPTY = FILLERS | VAGUE | GREETINGS | _DEGREES | _SETTINGS
_SUPERLATIVE = re.compile(r"\b(?:worst|best) \w+ (?:\w+ )?ever\b", re.I)
# A passage with one of these tells one person's story, or leans on what stands around it.
_LEANS_ON_OTHERS = re.compile(
    r"\b(?:i|my|we|me|but|it|they|he|she|them|either|as well|also|however|though|except|if|how"
    r"|know)\b|^(?:and|or|so|was|is|were|a|an|with|only|even|plus|then|now)\b|[(?\"]|\btoo\W*$",
    re.I,
)
_TWO_SENTENCES = re.compile(r"[.!?;:]\s+\w|\.\.\w")
_BREAKS_OFF = re.compile(
    r"(?:\b(?:a|an|the|and|or|but|is|are|was|of|that|because)|[,:(-])\s*$", re.I
)
_LONGEST = 90  # Characters.
_BEST_LENGTHS = 3, 7  # Words.
_SHORT_COST, _LONG_COST = 0.08, 0.02  # For each word beyond those, as a cosine.
_LEANING_COST, _NAME_COST, _DOUBT_COST, _UNSHARED_COST = 0.08, 0.05, 0.4, 0.12
_UNKNOWN_COST = 0.05  # For each word that hardly another passage of the group has.
_CANDIDATES, _MOST_TRIED = 20, 200
_READ = 200  # Passages that stand for a larger group.
_SHARED = 0.5  # A word is shared if this part of the passages has it, or one like it.
_LEAST_SHARED = 0.2  # Of each word. A group with no such wording says no one thing.
_LIKE, _LIKE_VERDICT, _SAME = 0.6, 0.72, 0.8  # Cosines between two words.


class Worder:
    """Words the groups of one table's passages."""

    def __init__(
        self, table: PassageTable, sureness: np.ndarray, setting: SettingWords, privacy: Privacy
    ) -> None:
        self._table, self._sureness, self._privacy = table, sureness, privacy
        terms, vectors = table.content.terms, table.word_vectors
        self._is_name = setting.is_name
        self._is_negation = np.array([*map(is_negation, terms)], bool)
        listed = np.array([term in VERDICTS for term in terms], bool)
        self._is_verdict = _highest_cosines(vectors, vectors[listed]) > _LIKE_VERDICT
        is_empty = np.array([term in _EMPTY for term in terms], bool) | self._is_verdict
        is_empty |= _highest_cosines(vectors, vectors[setting.is_setting]) > _SAME
        self._is_telling = ~is_empty | self._is_negation

    def best(self, members: np.ndarray, rows: np.ndarray) -> int | None:
        """Choose the position in ``members`` of a short, typical passage that is safe to show.

        ``rows`` are their vectors. A word that few of the others have counts against a passage.
        """
        merits = rows @ unit_rows(rows.mean(axis=0)[None])[0] - [*map(self._cost, members)]
        tried = np.argsort(-merits, kind="stable")[:_MOST_TRIED]
        distinct = {self._table.spelled[members[i]]: i for i in tried}
        peers = self._privacy.peers(distinct)
        usable = (i for one, i in distinct.items() if self._is_usable(one, peers))
        shares = {i: self._shares(members[i], members) for i in islice(usable, _CANDIDATES)}
        final = {
            i: merits[i]
            - _UNSHARED_COST * (1 - own / _SHARED).clip(-0.1).sum()
            - _UNKNOWN_COST * peers.count_unknown(self._table.spelled[members[i]])
            for i, own in shares.items()
            if own.min(initial=1) >= _LEAST_SHARED
        }
        return max(final, key=final.__getitem__, default=None)

    def is_said_by(self, passage: int, members: np.ndarray) -> bool:
        """Tell whether most of some passages have each telling word of another, or one like it."""
        return bool((self._shares(passage, members) > _SHARED).all())

    def are_nested(self, first: int, second: int) -> bool:
        """Tell whether one passage has two or more telling words, and the other has them all."""
        fewer, more = self._telling_terms(first, second)
        return len(fewer) > 1 and fewer <= more

    def make_one_demand(self, first: int, second: int) -> bool:
        """Tell whether two passages want the same, as "Lower taxes" and "Taxes are too high" do."""
        own, other = (demands_in(self._table.spelled[i]) for i in (first, second))
        fewer, more = self._telling_terms(first, second)
        return bool(own) and own == other and fewer <= more

    def negates(self, passage: int) -> bool:
        """Tell whether a passage has a negation."""
        return bool(self._is_negation[self._terms(passage)].any())

    def is_verdict(self, passage: int) -> bool:
        """Tell whether a passage only says how good the whole is, as "Worst app ever" does."""
        terms = self._terms(passage)
        subjects = terms[self._is_telling[terms] & ~self._is_negation[terms]]
        is_of_a_name = self._is_name[subjects].all() and self._is_verdict[terms].any()
        is_superlative = len(subjects) == 1 and _SUPERLATIVE.search(self._table.spelled[passage])
        return not len(subjects) or bool(is_of_a_name or is_superlative)

    def _telling_terms(self, *passages: int) -> list[set[int]]:
        """Return those of each passage, the fewest first."""
        terms = ({*own[self._is_telling[own]]} for own in map(self._terms, passages))
        return sorted(terms, key=len)

    def _terms(self, passage: int) -> np.ndarray:
        presence = self._table.content.presence
        return presence.indices[presence.indptr[passage] : presence.indptr[passage + 1]]

    def _cost(self, passage: int) -> float:
        spelled, (fewest, most) = self._table.spelled[passage], _BEST_LENGTHS
        n_words = self._table.words.ends[passage + 1] - self._table.words.ends[passage]
        return float(
            _SHORT_COST * max(fewest - n_words, 0)
            + _LONG_COST * max(n_words - most, 0)
            + _LEANING_COST * bool(_LEANS_ON_OTHERS.search(spelled))
            + _NAME_COST * self._is_name[self._terms(passage)].any()
            + _DOUBT_COST * (1 - self._sureness[passage])
        )

    def _is_usable(self, passage: str, peers: Peers) -> bool:
        words = passage.lower().split()
        repeats_itself = len({*pairwise(words)}) < len(words) - 1  # As a title and its text may.
        is_one_sentence = not (_TWO_SENTENCES.search(passage) or repeats_itself)
        is_one_sentence &= not breaks_off(passage)
        is_fit = len(passage) <= _LONGEST and is_one_sentence
        return is_fit and peers.know_opening(passage) and self._privacy.allows(passage)

    def _shares(self, passage: int, members: np.ndarray) -> np.ndarray:
        """Return the share of the members that have each telling word of a passage."""
        own, vectors = self._terms(passage), self._table.word_vectors
        own, presence = own[self._is_telling[own]], self._table.content.presence[members[:_READ]]
        held = np.unique(presence.indices)
        is_like = inner_products(vectors[held], vectors[own]) > _LIKE
        is_like = np.where(self._is_negation[own], self._is_negation[held, None], is_like)
        return (presence[:, held] @ is_like > 0).mean(axis=0)


def _highest_cosines(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    return inner_products(vectors, others).max(axis=1, initial=0)


def breaks_off(passage: str) -> bool:
    """Tell whether a passage ends before its sentence does, or leaves a bracket or a quote open."""
    is_open = passage.count("(") != passage.count(")") or passage.count('"') % 2 == 1
    return is_open or passage.endswith(("...", "…")) or bool(_BREAKS_OFF.search(passage))


def tidied(passage: str) -> str:
    """Spell a passage as a heading: with a capital, and with no bullet, last stop or emoji."""
    words = find_words(passage)
    is_shouted = sum(word.isupper() and len(word) > 3 for word in words) * 3 >= len(words)
    bare = re.sub(r"^\W+|[^\w)?\"]+$", "", passage.lower() if is_shouted else passage)
    return bare[:1].upper() + bare[1:]
