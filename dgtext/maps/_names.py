"""Names for groups of texts: the phrases that set each apart from the others."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from dgtext.graphs._phrases import find_phrases
from dgtext.text._spelled import read_spelled
from dgtext.text._words import fold

_TEXT_CHARACTERS, _CHARACTERS, _TEXTS = 1000, 4_000_000, 30_000  # What is read of a corpus.
_PHRASES, _CANDIDATES, _LONGEST_PHRASE = 8, 60, 40
_NAME_PHRASES, _NAME_CHARACTERS = 3, 30
_ADDRESS = re.compile(r"(?<!\S)[^\s@]++@[\w-]++\.\w\S*+")
_BY_LENGTH = np.array([0, 1, 1.6, 1.8])
_USUALLY = 0.4  # A longer phrase stands for one within it, if it has this part of its texts.
# These end a phrase, as in "top up", but name nothing by themselves.
_PARTICLES = frozenset(["up", "down", "off", "out"])
_NEGATIONS = frozenset(["no", "not", "nor", "never", "cannot"])
# English words that pass the stop list, and say little in a name.
_VAGUE = (
    "able actually again almost already always anyone anything back came come ever even get gets "
    "getting give go going gone got just know let like little long made make many more most much "
    "need never now often once one only please possible really said say see seems something soon "
    "still take tell thing things think too tried two use used using very want wanted way well "
    "went writes wrote yet"
)


class Namer:
    """Reads a sample of the texts, in which each of the ``cells`` has its say."""

    def __init__(
        self, texts: list[str], cells: np.ndarray, stop_words: frozenset[str], seed: int
    ) -> None:
        lengths = np.fromiter(map(len, texts), int, len(texts)).clip(max=_TEXT_CHARACTERS)
        self._rows, self._weights = _sample(cells, lengths, seed)
        english = "the" in stop_words
        seen = set[str]()
        openings = (_opening(texts[i], seen) for i in self._rows)
        self._spelled = read_spelled(openings, stop_words - (_PARTICLES if english else set()))
        corpus = self._spelled.corpus
        found = find_phrases(corpus, np.ones(len(corpus.words)), 4, len(_BY_LENGTH) - 1)

        def among(words: object) -> np.ndarray:
            return np.array([word in words for word in corpus.words], bool)  # type: ignore[operator]

        particle = among(_PARTICLES if english else ())
        negation = among({*_NEGATIONS, *(word for word in corpus.words if word.endswith("n't"))})
        vague = among({*_VAGUE.split()} if english else ())
        vague |= np.array([len(word) == 1 and word.isascii() for word in corpus.words], bool)
        first, last = corpus.tokens[found.starts], corpus.tokens[found.starts + found.lengths - 1]
        sound = ~particle[first] & ~negation[last]
        worth = _BY_LENGTH[found.lengths] * np.where(vague[first] | vague[last], 0.25, 1)
        # A phrase counts for more in a text whose graph-of-words it is central to.
        top = np.zeros(corpus.n_texts)
        np.maximum.at(top, found.texts, found.weights / found.lengths)
        worth *= (found.weights / found.lengths / top[found.texts]) ** 0.25

        shape = corpus.n_texts, found.numbers.max(initial=0) + 1
        where = found.texts[sound], found.numbers[sound]
        self._worth = sp.csr_array((worth[sound], where), shape)
        self._holds = sp.csr_array((np.ones(sound.sum()), where), shape)
        self._starts = sp.csc_array((found.starts[sound] + 1, where), shape)
        self._lengths = np.zeros(shape[1], int)
        self._lengths[found.numbers] = found.lengths

    def phrases(self, groups: np.ndarray, within: np.ndarray | None = None) -> list[list[str]]:
        """Set each group against all other texts, or the others ``within`` its larger group."""
        count, own = groups.max() + 1, groups[self._rows]
        larger = np.zeros_like(own) if within is None else within[self._rows]
        members, wholes = self._members(own, count), self._members(larger, larger.max() + 1)
        held, worth = members @ self._holds, members @ self._worth
        seen, everywhere = (members > 0).astype(float) @ self._holds, wholes @ self._holds
        for table in (held, worth, seen, everywhere):
            table.sort_indices()
        parents = np.zeros(count, int)
        parents[own[own >= 0]] = larger[own >= 0]
        sizes, totals, result = members.sum(axis=1), wholes.sum(axis=1), []
        for g, parent in enumerate(parents):
            part, whole = slice(*held.indptr[g : g + 2]), slice(*everywhere.indptr[parent:][:2])
            numbers, inside = held.indices[part], held.data[part]
            total = everywhere.data[whole][np.searchsorted(everywhere.indices[whole], numbers)]
            share, rest = inside / sizes[g], (total - inside) / max(totals[parent] - sizes[g], 1)
            scores = worth.data[part] * np.log((share + 0.01) / (rest + 0.01))
            scores *= np.where(seen.data[part] > 1, 1, 0.01)
            best = np.argsort(-scores, kind="stable")[:_CANDIDATES]
            best = best[scores[best] > 0]
            result.append([*self._distinct(numbers[best], share[best])][:_PHRASES])
        return result

    def _members(self, groups: np.ndarray, count: int) -> sp.csr_array:
        rows = np.flatnonzero(groups >= 0)
        return sp.csr_array((self._weights[rows], (groups[rows], rows)), (count, len(groups)))

    def _distinct(self, numbers: np.ndarray, shares: np.ndarray) -> Iterator[str]:
        """Yield the phrases that bring a new word, each in its usual spelling."""
        corpus, ends = self._spelled.corpus, self._starts.indptr
        starts = [self._starts.data[ends[p] : ends[p + 1]][:15] - 1 for p in numbers]
        sizes, used = self._lengths[numbers], set[str]()
        words = [
            {_stem(corpus.words[w]) for w in corpus.tokens[own[0] : own[0] + size]}
            for own, size in zip(starts, sizes, strict=True)
        ]
        for i in range(len(numbers)):
            if words[i] <= used:
                continue
            fuller = (j for j, own in enumerate(words) if words[i] < own and not own & used)
            j = next((j for j in fuller if shares[j] >= _USUALLY * shares[i]), i)
            forms = Counter(self._spelled.phrases(starts[j], np.full(len(starts[j]), sizes[j])))
            form = max(forms, key=lambda own: forms[own] * (1 + 3 * own.islower()))
            if len(form) <= _LONGEST_PHRASE:
                used |= words[j]
                yield form


def short_names(phrases: list[list[str]], most: int = _NAME_PHRASES) -> list[str]:
    """Join each group's first phrases, and more where an earlier group has the same."""
    names, taken = list[str](), set[frozenset[str]]()
    for number, own in enumerate(phrases):
        # A phrase that repeats a word reads badly in a name, so those come last.
        stems = [{*map(_stem, fold(phrase).split())} for phrase in own]
        repeats = [any(stem & other for other in stems[:i]) for i, stem in enumerate(stems)]
        own = [own[i] for i in np.argsort(repeats, kind="stable")]
        size = max(1, sum(len(", ".join(own[: i + 1])) <= _NAME_CHARACTERS for i in range(most)))
        while size < len(own) and frozenset(map(fold, own[:size])) in taken:
            size += 1
        key, name = frozenset(map(fold, own[:size])), ", ".join(own[:size])
        names.append(name if own and key not in taken else f"{name or 'Topic'} ({number})")
        taken.add(key)
    return names


def _stem(word: str) -> str:
    """Enough to keep "card" and "cards", or "decline" and "declined", from one list."""
    return word.removesuffix("ing").removesuffix("ed").rstrip("se")[:6] or word


def _opening(text: str, seen: set[str]) -> str:
    """Leave out addresses; and of several lines, those that sign, quote or head a message.

    Such a line has an address, or was ``seen`` before.
    """
    lines, kept = text[: 4 * _TEXT_CHARACTERS].splitlines(), []
    for line in lines if len(lines) > 1 else ():
        bare = line.strip(" \t>|:")
        kept.append("" if bare in seen or ("@" in line and _ADDRESS.search(line)) else line)
        seen.add(bare)
    text = _ADDRESS.sub(".", "\n".join(kept if any(kept) else lines))
    return text if len(text) <= _TEXT_CHARACTERS else text[:_TEXT_CHARACTERS].rsplit(" ", 1)[0]


def _sample(cells: np.ndarray, lengths: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Take texts from each cell in turn. Return them, and how many texts each stands for."""
    _, cells, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    order = np.random.default_rng(seed).permutation(len(cells))
    order = order[np.argsort(cells[order], kind="stable")]
    turns = np.arange(len(order)) - (sizes.cumsum() - sizes)[cells[order]]
    order = order[np.argsort(turns / np.sqrt(sizes[cells[order]]), kind="stable")][:_TEXTS]
    rows = np.sort(order[lengths[order].cumsum() <= _CHARACTERS])
    return rows, (sizes / np.bincount(cells[rows], minlength=len(sizes)).clip(1))[cells[rows]]
