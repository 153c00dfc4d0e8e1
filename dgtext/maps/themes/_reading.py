"""A map's passages as a coder reads them: in sentences, and a block of texts at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from dgtext.coding._mentions import Sentences
from dgtext.passages._reader import PassageReader
from dgtext.passages._remembering import RememberingEncoder
from dgtext.passages._table import PassageTable
from dgtext.passages.preparing._non_answers import NO_ANSWER, non_answer
from dgtext.text._corpus import span_numbers

_BLOCK = 50_000  # Sentences that are learned from, and that are coded at one time.
_DENSE = 10_000  # Vectors that are made at one time, to be kept as sparse ones.


class MapPassages(NamedTuple):
    """Some texts, and their passages without boilerplate."""

    texts: list[str]
    contents: list[str]
    rows: np.ndarray
    is_cut: bool  # Otherwise each is a whole answer, which the coder cuts into sentences.

    def sentences(self, reader: PassageReader) -> Sentences:
        """Cut the passages into sentences, unless they are. An "N/A" is read as a blank."""
        contents = ["" if non_answer(part) == NO_ANSWER else part for part in self.contents]
        if self.is_cut:
            return Sentences.with_no_opinion(contents, np.arange(len(contents)))
        texts, ends = reader.cut(contents)
        return Sentences.with_no_opinion(texts, span_numbers(ends))


class Block(NamedTuple):
    """Some of the texts, and the positions of their sentences among all."""

    table: PassageTable
    positions: np.ndarray


@dataclass(eq=False, repr=False)
class ReadTexts:
    """Some texts, with all that has been worked out about their sentences."""

    table: PassageTable
    passages: np.ndarray  # The map's passage that each sentence is, or is a part of.
    encoder: RememberingEncoder
    keeps_blocks: bool = False  # That takes memory, and makes it quick to code the texts again.
    _kept: dict[int, Block] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        texts: list[str],
        rows: np.ndarray,
        sentences: Sentences,
        encoder: RememberingEncoder,
    ) -> Self:
        """Take texts, the text of each of their passages, and those passages' sentences."""
        ends = np.searchsorted(rows[sentences.passages], np.arange(len(texts) + 1))
        table = PassageTable(texts, sentences.texts, ends, encoder.reader.stop_words, encoder)
        return cls(table, sentences.passages, encoder)

    @property
    def sample(self) -> PassageTable:
        """The texts to learn from. They are the first block."""
        return self._block(0).table

    def blocks(self) -> Iterator[Block]:
        """Yield all the texts, a few at a time."""
        return map(self._block, np.unique(self._block_of_text).tolist())

    def whole(self, strings: list[str]) -> PassageTable:
        """Take each string for a text of one sentence."""
        ends = np.arange(len(strings) + 1)
        return PassageTable(strings, strings, ends, self.table.stop_words, self.encoder)

    @cached_property
    def _block_of_text(self) -> np.ndarray:
        """Deal the texts out by their digests, so that their order makes no difference."""
        order = np.argsort(self.table.text_digests, kind="stable")
        blocks = np.empty(len(order), int)
        blocks[order] = (np.diff(self.table.ends)[order].cumsum() - 1) // _BLOCK
        blocks[order[:1]] = 0
        return blocks

    def _block(self, number: int) -> Block:
        if block := self._kept.get(number):
            return block
        is_in = self._block_of_text == number
        table = self.table.some(np.flatnonzero(is_in))
        if number and self.keeps_blocks and not self.encoder.reader.model:
            table = replace(table, encode=self._sparse_vectors)
        block = Block(table, np.flatnonzero(is_in[self.table.rows]))
        if self.keeps_blocks or number == 0:
            self._kept[number] = block
        return block

    def _sparse_vectors(self, strings: list[str]) -> sp.csr_array:
        """Vectors of spelling are mostly zeros, and those of a later block are only multiplied."""
        parts = (strings[i : i + _DENSE] for i in range(0, max(len(strings), 1), _DENSE))
        return sp.vstack([sp.csr_array(self.encoder(part)) for part in parts], "csr")
