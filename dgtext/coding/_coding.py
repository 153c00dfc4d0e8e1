"""The passages of a map: which opinion each has, and which themes."""

from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.passages._passages import Passages

COUNTED = {"complaints": COMPLAINT, "praise": PRAISE, "requests": REQUEST}
_NEARLY_ONE = 1 - 1e-9  # So that a theme wins a tie with none.


class Mentions(NamedTuple):
    """An entry for each theme of each passage."""

    passages: np.ndarray
    units: np.ndarray
    themes: np.ndarray
    strengths: np.ndarray  # The coder's probability.

    @classmethod
    def none(cls) -> Self:
        """Return a table with no entry."""
        return cls(*(np.empty(0, kind) for kind in (int, int, int, np.float32)))

    @classmethod
    def joined(cls, parts: list["Mentions"]) -> Self:
        """Put tables together. Of one passage's entries for a theme, the strongest stays."""
        whole = cls(*map(np.concatenate, zip(cls.none(), *parts, strict=True)))
        whole = whole.where(np.lexsort((-whole.strengths, whole.themes, whole.passages)))
        steps = np.diff(whole.passages, prepend=-1) | np.diff(whole.themes, prepend=-1)
        return whole.where(steps != 0)

    def where(self, chosen: np.ndarray) -> Self:
        """Return some of the entries."""
        return type(self)(*(values[chosen] for values in self))

    def of_texts(self, rows: np.ndarray, n_themes: int) -> sp.csr_array:
        """Mark the texts that have each theme, given the text of each unit."""
        marks, shape = np.ones(len(self.themes), bool), (n_themes, rows.max(initial=-1) + 1)
        return sp.csr_array((marks, (self.themes, rows[self.units])), shape).astype(np.int32)

    def strongest(self, groups: np.ndarray, favoured: np.ndarray | None = None) -> np.ndarray:
        """Return the strongest theme, or -1, of each group of units, given each one's group.

        A unit whose position is among the ``favoured`` wins a tie.
        """
        is_favoured = np.isin(self.units, () if favoured is None else favoured)
        owners = groups[self.units]
        order = np.lexsort((self.themes, ~is_favoured, -self.strengths, owners))
        firsts = order[np.diff(owners[order], prepend=-1) > 0]
        strongest = np.full(groups.max(initial=-1) + 1, -1)
        strongest[owners[firsts]] = self.themes[firsts]
        return strongest

    def of_topics(self, topics: np.ndarray, n_topics: int) -> np.ndarray:
        """Return the theme that most of each topic's units have, or -1 if more have none."""
        marks = self.of_texts(np.arange(len(topics)), self.themes.max(initial=-1) + 1).tocoo()
        bare = np.flatnonzero(np.bincount(self.units, minlength=len(topics)) == 0)
        columns = np.r_[marks.row + 1, np.zeros(len(bare), int)]
        counted = topics[np.r_[marks.col, bare]] % (n_topics + 1)
        votes = np.zeros((n_topics + 1, columns.max(initial=0) + 1))
        np.add.at(votes, (counted, columns), np.where(columns > 0, 1, _NEARLY_ONE))
        return votes.argmax(axis=1)[:-1] - 1


class Coding(NamedTuple):
    """The opinions, themes and key points of some passages. -1 stands for none, or not known."""

    opinions: np.ndarray
    sureness: np.ndarray  # The probability of each passage's opinion.
    unit_opinions: np.ndarray
    mentions: Mentions
    key_points: np.ndarray  # Each passage's, before any is merged or hidden.
    closeness: np.ndarray  # The cosine of each passage with its key point.

    @classmethod
    def blank(cls, passages: Passages) -> Self:
        """Give some passages no opinion and no theme."""
        count = len(passages.units)
        opinions, unit_opinions = (np.full(n, -1, np.int8) for n in (count, passages.n_units))
        sureness, closeness = np.zeros((2, count), np.float32)
        return cls(
            opinions, sureness, unit_opinions, Mentions.none(), np.full(count, -1), closeness
        )

    @property
    def has_opinions(self) -> bool:
        """Whether any opinion is known."""
        return bool((self.opinions >= 0).any())

    def followed_by(self, later: "Coding") -> "Coding":
        """Return the coding of these passages, and then of some more."""
        mentions = later.mentions._replace(
            passages=later.mentions.passages + len(self.opinions),
            units=later.mentions.units + len(self.unit_opinions),
        )
        arrays = {name: np.r_[getattr(self, name), getattr(later, name)] for name in _ARRAYS}
        return Coding(mentions=Mentions.joined([self.mentions, mentions]), **arrays)

    def of_first(self, passages: Passages) -> "Coding":
        """Return the coding of the first passages alone."""
        count = len(passages.units)
        mentions = self.mentions.where(self.mentions.passages < count)
        arrays = {name: getattr(self, name)[:count] for name in _ARRAYS}
        arrays["unit_opinions"] = self.unit_opinions[: passages.n_units]
        return Coding(mentions=mentions, **arrays)


_ARRAYS = [name for name in Coding._fields if name != "mentions"]
