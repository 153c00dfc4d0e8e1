"""The key phrases of groups of texts: those that set each apart from the others."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from dgtext.graphs._phrases import Phrases, find_phrases
from dgtext.text._corpus import Corpus
from dgtext.text._spelled import read_spelled
from dgtext.text._words import fold
from dgtext.text.languages._word_lists import PARTICLES, VAGUE

_PHRASES, _CANDIDATES, _LONGEST_PHRASE = 8, 40, 40
_NAME_PHRASES, _NAME_CHARACTERS = 3, 30
_SPELLINGS = 15  # Occurrences of a phrase, among which its usual spelling is found.
_BY_LENGTH = np.array([0, 1, 1.6, 1.8])  # The worth of a phrase of 1, 2 and 3 words.
_USUALLY = 0.4  # A longer phrase stands for one within it, if it has this part of its texts.
_NEGATIONS = frozenset(["no", "not", "nor", "never", "cannot"])
_TEXT_CHARACTERS, _CHARACTERS, _TEXTS = 1000, 2_500_000, 30_000  # The most that is read.
_ADDRESS = re.compile(r"(?<!\S)[^\s@]++@[\w-]++\.\w\S*+")


class _Tally(NamedTuple):
    """A group's number of texts, and the sums over them for each phrase that one of them holds."""

    size: float
    phrases: np.ndarray  # Sorted.
    held: np.ndarray  # By how many texts of the corpus.
    seen: np.ndarray  # In how many texts of the sample.
    worth: np.ndarray


class KeyPhrases:
    """Finds the phrases of a corpus once, and then those that suit any grouping of its texts.

    The phrases are read from a sample, in which each of the ``strata`` is heard. The tables have a
    row for each sampled text, and a column for each distinct phrase.
    """

    def __init__(
        self, texts: list[str], strata: np.ndarray, stop_words: frozenset[str], seed: int
    ) -> None:
        openings, self._rows, self._weights = excerpts(texts, strata, seed)
        is_english = "the" in stop_words
        self._spelled = read_spelled(openings, stop_words - PARTICLES if is_english else stop_words)
        corpus = self._spelled.corpus
        found = find_phrases(corpus, np.ones(len(corpus.words)), 4, len(_BY_LENGTH) - 1)
        can_name, worth = _judged(found, corpus, is_english)

        shape = corpus.n_texts, found.numbers.max(initial=0) + 1
        cells = found.texts[can_name], found.numbers[can_name]
        self._worth = sp.csr_array((worth[can_name], cells), shape)
        self._holds = sp.csr_array((np.ones(can_name.sum()), cells), shape)
        self._starts = sp.csc_array((found.starts[can_name] + 1, cells), shape)  # 0 is no entry.
        self._lengths = np.zeros(shape[1], int)
        self._lengths[found.numbers] = found.lengths

    def phrases(self, groups: np.ndarray, within: np.ndarray | None = None) -> list[list[str]]:
        """Return the best phrases of each group of texts. A text in no group has -1.

        A group is set against all other texts, or against the others ``within`` its larger group.
        """
        n_groups, sampled = groups.max() + 1, groups[self._rows]
        larger = np.zeros_like(sampled) if within is None else within[self._rows]
        parents = np.zeros(n_groups, int)
        parents[sampled[sampled >= 0]] = larger[sampled >= 0]
        wholes = self._tallies(larger, larger.max() + 1)
        return [
            self._best_phrases(tally, wholes[parent])
            for tally, parent in zip(self._tallies(sampled, n_groups), parents, strict=True)
        ]

    def _tallies(self, groups: np.ndarray, n_groups: int) -> list[_Tally]:
        """Add up the phrases of each group of the sampled texts."""
        rows = np.flatnonzero(groups >= 0)
        members = sp.csr_array((self._weights[rows], (groups[rows], rows)), (n_groups, len(groups)))
        held, worth = members @ self._holds, members @ self._worth
        seen = (members > 0).astype(float) @ self._holds
        for table in (held, worth, seen):
            table.sort_indices()
        spans = [slice(start, stop) for start, stop in pairwise(held.indptr)]
        return [
            _Tally(size, held.indices[span], held.data[span], seen.data[span], worth.data[span])
            for size, span in zip(members.sum(axis=1), spans, strict=True)
        ]

    def _best_phrases(self, group: _Tally, whole: _Tally) -> list[str]:
        """Rank a group's phrases by their worth, and by how much rarer they are outside it."""
        held_outside = whole.held[np.searchsorted(whole.phrases, group.phrases)] - group.held
        shares = group.held / group.size
        outside_shares = held_outside / max(whole.size - group.size, 1)
        scores = group.worth * np.log((shares + 0.01) / (outside_shares + 0.01))
        scores *= np.where(group.seen > 1, 1, 0.01)  # One text's phrase is a last resort.
        best = np.argsort(-scores, kind="stable")[:_CANDIDATES]
        best = best[scores[best] > 0]
        return [*self._distinct(group.phrases[best], shares[best])][:_PHRASES]

    def _distinct(self, phrases: np.ndarray, shares: np.ndarray) -> Iterator[str]:
        """Yield the ``phrases`` that bring a new word, each in its usual spelling."""
        stems, used = [*map(self._stems, phrases)], set[str]()
        for i in range(len(phrases)):
            if stems[i] <= used:
                continue
            fuller = (
                j
                for j, longer in enumerate(stems)
                if stems[i] < longer and not longer & used and shares[j] >= _USUALLY * shares[i]
            )
            chosen = next(fuller, i)
            spelling = self._usual_spelling(phrases[chosen])
            if len(spelling) <= _LONGEST_PHRASE:
                used |= stems[chosen]
                yield spelling

    def _occurrences(self, phrase: int) -> np.ndarray:
        """Return the first tokens of a few of a phrase's occurrences."""
        start, stop = self._starts.indptr[phrase : phrase + 2]
        return self._starts.data[start:stop][:_SPELLINGS] - 1

    def _stems(self, phrase: int) -> set[str]:
        corpus, start = self._spelled.corpus, self._occurrences(phrase)[0]
        tokens = corpus.tokens[start : start + self._lengths[phrase]]
        return {stem_of(corpus.words[token]) for token in tokens}

    def _usual_spelling(self, phrase: int) -> str:
        """Lower case counts four times, because a capital may just begin a sentence."""
        starts = self._occurrences(phrase)
        counts = Counter(self._spelled.phrases(starts, np.full(len(starts), self._lengths[phrase])))
        return max(counts, key=lambda form: counts[form] * (4 if form.islower() else 1))


def short_names(phrases: list[list[str]], most: int = _NAME_PHRASES) -> list[str]:
    """Name each group by up to ``most`` of its phrases, or more if that makes the name its own."""
    names, taken = list[str](), set[frozenset[str]]()
    for number, ranked in enumerate(map(_repeats_last, phrases)):
        size = max(1, sum(_fits(ranked[:count]) for count in range(1, most + 1)))
        while size < len(ranked) and _key(ranked[:size]) in taken:
            size += 1
        name, key = ", ".join(ranked[:size]), _key(ranked[:size])
        names.append(name if ranked and key not in taken else f"{name or 'Topic'} ({number})")
        taken.add(key)
    return names


def _judged(found: Phrases, corpus: Corpus, is_english: bool) -> tuple[np.ndarray, np.ndarray]:
    """Tell which of the texts' phrases can be a name, and how much each is worth in its text."""
    vague_words = VAGUE if is_english else frozenset()
    is_particle = np.array([is_english and word in PARTICLES for word in corpus.words], bool)
    is_negation = np.array(
        [word in _NEGATIONS or word.endswith("n't") for word in corpus.words], bool
    )
    is_vague = np.array([word in vague_words or _is_letter(word) for word in corpus.words], bool)
    first, last = corpus.tokens[found.starts], corpus.tokens[found.starts + found.lengths - 1]
    worth = _BY_LENGTH[found.lengths] * np.where(is_vague[first] | is_vague[last], 0.25, 1)

    # A phrase counts for more in a text whose graph-of-words it is central to.
    centrality, highest = found.weights / found.lengths, np.zeros(corpus.n_texts)
    np.maximum.at(highest, found.texts, centrality)
    worth *= (centrality / highest[found.texts]) ** 0.25
    return ~is_particle[first] & ~is_negation[last], worth


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isascii()


def _repeats_last(phrases: list[str]) -> list[str]:
    """Move back each phrase that repeats an earlier one's word, as that reads badly in a name."""
    fresh, repeating, seen = list[str](), list[str](), set[str]()
    for phrase in phrases:
        stems = {*map(stem_of, fold(phrase).split())}
        (repeating if stems & seen else fresh).append(phrase)
        seen |= stems
    return fresh + repeating


def _fits(phrases: list[str]) -> bool:
    return len(", ".join(phrases)) <= _NAME_CHARACTERS


def _key(phrases: list[str]) -> frozenset[str]:
    """Two names are the same if they have the same phrases, in any order and case."""
    return frozenset(map(fold, phrases))


def stem_of(word: str) -> str:
    """Cut a word enough to keep "card" and "cards", or "decline" and "declined", from one list."""
    return word.removesuffix("ing").removesuffix("ed").rstrip("se")[:6] or word


class Excerpts(NamedTuple):
    """The openings of a sample of texts."""

    texts: list[str]
    rows: np.ndarray  # Their positions in the corpus.
    weights: np.ndarray  # How many texts each stands for.


def excerpts(texts: list[str], strata: np.ndarray, seed: int) -> Excerpts:
    """Sample the texts so that each of their ``strata`` is heard, and cut them short."""
    lengths = np.fromiter(map(len, texts), int, len(texts)).clip(max=_TEXT_CHARACTERS)
    _, strata, sizes = np.unique(strata, return_inverse=True, return_counts=True)
    order = _in_turns(strata, sizes, seed)[:_TEXTS]
    rows = np.sort(order[lengths[order].cumsum() <= _CHARACTERS])
    n_sampled = np.bincount(strata[rows], minlength=len(sizes))
    seen_lines = set[str]()
    openings = [opening(texts[i], seen_lines) for i in rows]
    return Excerpts(openings, rows, (sizes / n_sampled.clip(1))[strata[rows]])


def _in_turns(strata: np.ndarray, sizes: np.ndarray, seed: int) -> np.ndarray:
    """Shuffle the texts so that each stratum's turn comes by the square root of its size."""
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    grouped = shuffled[np.argsort(strata[shuffled], kind="stable")]
    stratum_starts = sizes.cumsum() - sizes
    turns = np.arange(len(grouped)) - stratum_starts[strata[grouped]]
    return grouped[np.argsort(turns / np.sqrt(sizes[strata[grouped]]), kind="stable")]


def opening(text: str, seen_lines: set[str]) -> str:
    """Return the start of a text, without addresses, signatures and quoted lines."""
    lines = text[: 4 * _TEXT_CHARACTERS].splitlines()
    kept = _fresh_lines(lines, seen_lines) if len(lines) > 1 else lines
    text = _ADDRESS.sub(".", "\n".join(kept if any(kept) else lines))
    return text if len(text) <= _TEXT_CHARACTERS else text[:_TEXT_CHARACTERS].rsplit(" ", 1)[0]


def _fresh_lines(lines: list[str], seen_lines: set[str]) -> list[str]:
    """Empty each line that has an address or was seen before, and add all to ``seen_lines``."""
    kept = []
    for line in lines:
        bare = line.strip(" \t>|:")
        has_address = "@" in line and _ADDRESS.search(line)
        kept.append("" if bare in seen_lines or has_address else line)
        seen_lines.add(bare)
    return kept
