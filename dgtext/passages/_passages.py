"""The one table of a project's passages, and the one cache of their vectors."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from dgtext.geometry._point_sets import unit_rows
from dgtext.passages._digests import Lookup, digests_of, places_among
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import Running
from dgtext.passages._table import PassageTable, respelled
from dgtext.passages.preparing._asides import NO_ANSWER, non_answer
from dgtext.passages.vectors._joined import passage_means
from dgtext.text._corpus import span_numbers

NO_VECTORS = Lookup(np.empty(0, np.uint64), np.empty((0, 0), np.int8))
_QUICK = 500  # So few strings need no progress bar.
_BLOCK = 50_000  # Passages that are learned from, and that are coded at one time.
_DENSE = 10_000  # Vectors that are made at one time, to be kept as sparse ones.


@dataclass(eq=False, repr=False)
class VectorCache:
    """Encodes as a reader does. ``known`` grows by what the model has read, so it reads that once.

    A vector is rounded to 6 bits a number before its first use. A project therefore codes alike
    before and after it is saved.
    """

    reader: PassageReader
    running: Running
    known: Lookup = NO_VECTORS

    def __call__(self, strings: list[str]) -> np.ndarray:
        """Return a row for each string."""
        if not self.reader.model or not strings:  # Spelling is quicker to read than to keep.
            return self.reader.encode(strings) if strings else self._no_rows()
        digests = digests_of(strings)
        unread = np.flatnonzero(places_among(self.known.digests, digests) < 0)
        new, firsts = np.unique(digests[unread], return_index=True)
        if len(new):
            n_jobs, verbose = self.running.n_jobs, self.running.verbose and len(new) > _QUICK
            self._add(
                new, self.reader.encode([strings[i] for i in unread[firsts]], n_jobs, verbose)
            )
        return unit_rows(self.known.rows_of(digests, 0).astype(np.float32))

    def _no_rows(self) -> np.ndarray:
        width = self.known.rows.shape[1]
        return np.empty((0, width), np.float32) if width else self.reader.encode([])

    def _add(self, digests: np.ndarray, vectors: np.ndarray) -> None:
        known_digests, rows = self.known
        at = np.searchsorted(known_digests, digests)
        rows = np.insert(rows.reshape(-1, vectors.shape[1]), at, in_6_bits(vectors), axis=0)
        self.known = Lookup(np.insert(known_digests, at, digests), rows)


def in_6_bits(vectors: np.ndarray) -> np.ndarray:
    """Round each row to whole numbers of up to 31. Its direction stays, to a cosine of 0.999."""
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-30)
    return np.rint(vectors / largest * 31).astype(np.int8)


class Block(NamedTuple):
    """Some of the texts, and the positions of their passages among all."""

    table: PassageTable
    positions: np.ndarray


@dataclass(eq=False, repr=False)
class Passages:
    """Some texts, and their sentences and clauses. Each unit of the map has at least one."""

    texts: list[str]
    wordings: list[str]  # Each passage's words, without boilerplate.
    units: np.ndarray  # The unit that each is, or is a part of.
    rows: np.ndarray  # The position of each one's text.
    vectors: VectorCache
    keeps_blocks: bool = False  # That takes memory, and makes it quick to code the texts again.
    _blocks: dict[int, Block] = field(default_factory=dict, init=False)
    _openings: dict[int, Self] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        texts: list[str],
        contents: list[str],
        rows: np.ndarray,
        are_cut: bool,
        vectors: VectorCache,
    ) -> Self:
        """Cut the ``contents`` of some units, unless they ``are_cut``. "N/A" is read as a blank."""
        wordings = ["" if non_answer(content) == NO_ANSWER else content for content in contents]
        units = np.arange(len(wordings))
        if not are_cut:
            wordings, ends = vectors.reader.cut(wordings)
            units = span_numbers(ends)
        return cls(texts, wordings, units, rows[units], vectors)

    @property
    def reader(self) -> PassageReader:
        """The languages of the texts, and the model that reads them."""
        return self.vectors.reader

    @property
    def n_units(self) -> int:
        """The number of units."""
        return int(self.units.max(initial=-1)) + 1

    @property
    def sample(self) -> PassageTable:
        """The texts to learn from. They are the first block."""
        return self._block(0).table

    def blocks(self) -> Iterator[Block]:
        """Yield all the texts, a few at a time."""
        return map(self._block, np.unique(self._block_of_text).tolist())

    def table_of(self, strings: list[str], cuts: bool = False) -> PassageTable:
        """Read other texts in the same way. Unless it ``cuts`` them, each is one passage."""
        wordings, ends = (
            self.reader.cut(strings) if cuts else (strings, np.arange(len(strings) + 1))
        )
        return PassageTable(strings, wordings, ends, self.reader.stop_words, self.vectors)

    def unit_means(self, units: np.ndarray) -> np.ndarray:
        """Return the mean of the vectors of the passages of each of some units."""
        positions, stop_words = np.flatnonzero(np.isin(self.units, units)), self.reader.stop_words
        spelled = [respelled(self.wordings[i], stop_words) for i in positions]
        found, starts = np.unique(self.units[positions], return_index=True)
        return passage_means(spelled, self.vectors(spelled), starts)[np.searchsorted(found, units)]

    def first(self, n_texts: int) -> Self:
        """Return the passages of the first texts."""
        if n_texts == len(self.texts):
            return self
        if n_texts not in self._openings:
            count = np.searchsorted(self.rows, n_texts)
            self._openings[n_texts] = replace(
                self,
                texts=self.texts[:n_texts],
                wordings=self.wordings[:count],
                units=self.units[:count],
                rows=self.rows[:count],
            )
        return self._openings[n_texts]

    def followed_by(self, later: Self) -> Self:
        """Return these passages and then some more, whose cache has grown from this one's."""
        return replace(
            self,
            texts=[*self.texts, *later.texts],
            wordings=[*self.wordings, *later.wordings],
            units=np.r_[self.units, later.units + self.n_units],
            rows=np.r_[self.rows, later.rows + len(self.texts)],
            vectors=later.vectors,
        )

    @cached_property
    def _table(self) -> PassageTable:
        ends = np.searchsorted(self.rows, np.arange(len(self.texts) + 1))
        return PassageTable(self.texts, self.wordings, ends, self.reader.stop_words, self.vectors)

    @cached_property
    def _block_of_text(self) -> np.ndarray:
        """Deal the texts out by their digests, so that their order makes no difference."""
        order = np.argsort(self._table.text_digests, kind="stable")
        blocks = np.empty(len(order), int)
        blocks[order] = (np.diff(self._table.ends)[order].cumsum() - 1) // _BLOCK
        blocks[order[:1]] = 0
        return blocks

    def _block(self, number: int) -> Block:
        if block := self._blocks.get(number):
            return block
        is_in = self._block_of_text == number
        table = self._table.some(np.flatnonzero(is_in))
        if number and self.keeps_blocks and not self.reader.model:
            table = replace(table, encode=self._sparse_vectors)
        block = Block(table, np.flatnonzero(is_in[self.rows]))
        if self.keeps_blocks or number == 0:
            self._blocks[number] = block
        return block

    def _sparse_vectors(self, strings: list[str]) -> sp.csr_array:
        """Vectors of spelling are mostly zeros, and those of a later block are only multiplied."""
        parts = (strings[i : i + _DENSE] for i in range(0, max(len(strings), 1), _DENSE))
        return sp.vstack([sp.csr_array(self.vectors(part)) for part in parts], "csr")
