"""The sentences of a map: which opinion each has, and which themes."""

from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

_NEARLY_ONE = 1 - 1e-9  # So that a theme wins a tie with none.


class Sentences(NamedTuple):
    """The sentences and clauses that a map's passages were coded in. A passage has at least one."""

    texts: list[str]
    passages: np.ndarray  # The passage that each is, or is a part of.
    opinions: np.ndarray  # The number of its opinion, or -1 if the map knows none.
    sureness: np.ndarray  # The probability of that opinion.

    @classmethod
    def with_no_opinion(cls, texts: list[str], passages: np.ndarray) -> Self:
        """Return sentences whose opinions are not known."""
        return cls(texts, passages, np.full(len(texts), -1, np.int8), np.zeros(len(texts), "f4"))


class Mentions(NamedTuple):
    """An entry for each theme of each sentence."""

    sentences: np.ndarray
    passages: np.ndarray
    themes: np.ndarray
    strengths: np.ndarray  # The coder's probability.

    @classmethod
    def none(cls) -> Self:
        """Return a table with no entry."""
        return cls(*(np.empty(0, kind) for kind in (int, int, int, np.float32)))

    @classmethod
    def joined(cls, parts: list["Mentions"]) -> Self:
        """Put tables together. Of one sentence's entries for a theme, the strongest stays."""
        whole = cls(*map(np.concatenate, zip(cls.none(), *parts, strict=True)))
        whole = whole.where(np.lexsort((-whole.strengths, whole.themes, whole.sentences)))
        steps = np.diff(whole.sentences, prepend=-1) | np.diff(whole.themes, prepend=-1)
        return whole.where(steps != 0)

    def where(self, chosen: np.ndarray) -> Self:
        """Return some of the entries."""
        return type(self)(*(values[chosen] for values in self))

    def of_texts(self, rows: np.ndarray, n_themes: int) -> sp.csr_array:
        """Mark the texts that have each theme, given the text of each passage."""
        marks, shape = np.ones(len(self.themes), bool), (n_themes, rows.max(initial=-1) + 1)
        return sp.csr_array((marks, (self.themes, rows[self.passages])), shape).astype(np.int32)

    def with_opinion(self, opinion: int, sentences: Sentences) -> Self:
        """Return the entries whose sentence has an opinion."""
        return self.where(sentences.opinions[self.sentences] == opinion)

    def strongest(self, groups: np.ndarray, favoured: np.ndarray | None = None) -> np.ndarray:
        """Return the strongest theme, or -1, of each group of passages, given each one's group.

        A passage whose position is among the ``favoured`` wins a tie.
        """
        is_favoured = np.isin(self.passages, () if favoured is None else favoured)
        owners = groups[self.passages]
        order = np.lexsort((self.themes, ~is_favoured, -self.strengths, owners))
        firsts = order[np.diff(owners[order], prepend=-1) > 0]
        strongest = np.full(groups.max(initial=-1) + 1, -1)
        strongest[owners[firsts]] = self.themes[firsts]
        return strongest

    def of_topics(self, topics: np.ndarray, n_topics: int) -> np.ndarray:
        """Return the theme that most of each topic's passages have, or -1 if more have none."""
        marks = self.of_texts(np.arange(len(topics)), self.themes.max(initial=-1) + 1).tocoo()
        bare = np.flatnonzero(np.bincount(self.passages, minlength=len(topics)) == 0)
        columns = np.r_[marks.row + 1, np.zeros(len(bare), int)]
        counted = topics[np.r_[marks.col, bare]] % (n_topics + 1)
        votes = np.zeros((n_topics + 1, columns.max(initial=0) + 1))
        np.add.at(votes, (counted, columns), np.where(columns > 0, 1, _NEARLY_ONE))
        return votes.argmax(axis=1)[:-1] - 1
