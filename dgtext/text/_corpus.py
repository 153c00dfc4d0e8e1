"""The encoded corpus, on which every step after the reading of texts works."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, islice, pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from dgtext._core._jit import late_kernel


class Located(NamedTuple):
    """Texts as the rows of a table of n words. A token from n on is a word of ``unknown``."""

    tokens: np.ndarray
    ends: np.ndarray
    unknown: list[str]


class Corpus(NamedTuple):
    """Text ``i`` is ``tokens[ends[i]:ends[i + 1]]``; a token is an int32 position in ``words``.

    The words are distinct. Some may have no token, as after stop words are dropped. Which those
    are, and the order of the words, depend on how the texts were read, so no result may use them.
    """

    words: list[str]
    tokens: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, samples: Iterable[Sequence[str]]) -> Self:
        """Encode token lists, in one pass."""
        numbers, ends = numbering(), [0]

        def measured(tokens: Sequence[str]) -> Sequence[str]:
            ends.append(ends[-1] + len(tokens))
            return tokens

        flat = map(numbers.__getitem__, chain.from_iterable(map(measured, samples)))
        tokens = np.fromiter(flat, np.int32)
        return cls([*map(str, numbers)], tokens, np.array(ends, np.int64))

    @classmethod
    def join(cls, parts: Iterable[Self]) -> Self:
        """Lay corpora end to end."""
        rest = iter(parts)
        if len(head := list(islice(rest, 2))) == 1:
            return head[0]
        numbers, tokens, lengths = numbering(), [np.empty(0, np.int32)], [np.zeros(1, np.int64)]
        for part in chain(head, rest):
            new = np.fromiter(map(numbers.__getitem__, part.words), np.int32, len(part.words))
            tokens.append(new[part.tokens])
            lengths.append(part.lengths)
        return cls(list(numbers), np.concatenate(tokens), np.concatenate(lengths).cumsum())

    @property
    def n_texts(self) -> int:
        """The number of texts."""
        return len(self.ends) - 1

    @property
    def lengths(self) -> np.ndarray:
        """Each text's number of tokens."""
        return np.diff(self.ends)

    def text_numbers(self) -> np.ndarray:
        """Return the number of the text that each token is in."""
        return span_numbers(self.ends)

    def distinct_words(self) -> tuple[np.ndarray, np.ndarray]:
        """Return a text's number and a word's, for each distinct word of each text."""
        n_words = max(len(self.words), 1)
        codes = np.sort((self.text_numbers() * n_words + self.tokens)[self.tokens >= 0])
        return np.divmod(codes[np.diff(codes, prepend=-1) > 0], n_words)  # np.unique is slower.

    def part(self, start: int, stop: int) -> Self:
        """Return the texts from ``start`` to ``stop``, with the same list of words."""
        ends = self.ends[start : stop + 1]
        return self._replace(tokens=self.tokens[ends[0] : ends[-1]], ends=ends - ends[0])

    def counts(self) -> np.ndarray:
        """Count each word's tokens."""
        return np.bincount(self.tokens, minlength=len(self.words))

    def lists(self) -> list[list[str]]:
        """Return each text's words. There is one string a word, so a token takes 8 bytes."""
        flat = self._spelled()
        return [flat[start:stop] for start, stop in pairwise(self.ends.tolist())]

    def tuples(self) -> list[tuple[str, ...]]:
        """Return each text's words, immutably."""
        flat = tuple(self._spelled())
        return [flat[start:stop] for start, stop in pairwise(self.ends.tolist())]

    def _spelled(self) -> list[str]:
        if len(self.tokens) < len(self.words):
            return [*map(self.words.__getitem__, self.tokens.tolist())]
        return np.fromiter(self.words, object, len(self.words))[self.tokens].tolist()

    def renumbered(self, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return ``tokens`` and ``ends``, with word ``i`` as ``new[i]``. -1 drops it."""
        return expand(self.tokens, self.ends, new.astype(np.int32, copy=False), NO_RUNS)

    def located(self, rows: np.ndarray, n_rows: int) -> Located:
        """Give word ``i`` the row ``rows[i]`` of a table of ``n_rows``. -1 is an unknown word."""
        unknown = list[str]()
        return Located(*self.renumbered(number_unknown(rows, self.words, n_rows, unknown)), unknown)

    def rewritten(self, change: Callable[[str], str | None]) -> Self:
        """Change each word in use once. None drops it."""
        numbers, new = numbering(), np.full(len(self.words), -1, np.int32)
        used = np.flatnonzero(self.counts())
        changed = map(change, map(self.words.__getitem__, used.tolist()))
        new[used] = [-1 if word is None else numbers[word] for word in changed]
        return type(self)(list(numbers), *self.renumbered(new))


def numbering() -> defaultdict[Any, int]:
    """Return a dict that gives each new key the next number."""
    return defaultdict(count().__next__)


def span_numbers(ends: np.ndarray) -> np.ndarray:
    """Return, for each item, the number of the span between two ``ends`` that it is in."""
    return np.repeat(np.arange(len(ends) - 1), np.diff(ends))


def number_unknown(
    rows: np.ndarray, words: list[str], n_rows: int, unknown: list[str]
) -> np.ndarray:
    """Add the words whose row is -1 to ``unknown``, and number them as ``Located`` does."""
    absent, first = (rows < 0).nonzero()[0], n_rows + len(unknown)
    rows[absent] = np.arange(first, first + len(absent))
    unknown += map(words.__getitem__, absent.tolist())
    return rows


NO_RUNS = np.empty(0, np.int32)


def _expand_by_numpy(
    codes: np.ndarray, ends: np.ndarray, new: np.ndarray, runs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    targets = new[codes[ends[0] : ends[-1]]]
    is_run, sizes = targets < -1, (targets >= 0).astype(np.int64)
    sizes[is_run] = runs[-2 - targets[is_run]]
    starts = np.r_[0, sizes.cumsum()]
    tokens = targets.repeat(sizes).astype(np.int32)
    in_run = np.flatnonzero(is_run.repeat(sizes))
    tokens[in_run] = runs[-1 - tokens[in_run] + in_run - starts[:-1].repeat(sizes)[in_run]]
    return tokens, starts[ends - ends[0]].astype(ends.dtype)


@late_kernel(5_000_000, stand_in=_expand_by_numpy)
def expand(
    codes: np.ndarray, ends: np.ndarray, new: np.ndarray, runs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Replace each code ``c`` by the token ``new[c]``. Return the tokens and their ends.

    -1 gives no token. ``-2 - r`` gives several: ``runs[r]`` is their count, and they follow it.
    """
    size = len(codes) + 1
    for c in codes[: len(codes) * (len(runs) > 0)]:
        if new[np.uint32(c)] < -1:
            size += runs[-2 - new[c]]
    tokens, new_ends, at = np.empty(size, np.int32), np.zeros_like(ends), np.uint64(0)
    for t in range(1, len(ends)):
        for c in codes[ends[t - 1] : ends[t]]:
            token = tokens[at] = new[np.uint32(c)]
            at += np.uint64(token >= 0)
            if token < -1:
                for word in runs[-1 - token : -1 - token + runs[-2 - token]]:
                    tokens[at] = word
                    at += np.uint64(1)
        new_ends[t] = at
    return tokens[:at], new_ends


def smoothed_idf(n_texts: int, frequencies: np.ndarray) -> np.ndarray:
    """Return scikit-learn's idf for features that are in so many of ``n_texts`` texts."""
    return np.log((1 + n_texts) / (1 + frequencies)) + 1
