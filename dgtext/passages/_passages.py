"""The one table of a project's passages, and the one cache of their vectors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self, TypeVar

import numpy as np
import scipy.sparse as sp

from dgtext._core.working._parallel import map_processes
from dgtext.geometry._point_sets import unit_rows
from dgtext.passages._digests import Lookup, digests_of, places_among
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import Running
from dgtext.passages._student import TokenStudent
from dgtext.passages._table import PassageTable, SlowReading, respelled
from dgtext.passages.preparing._asides import NO_ANSWER, non_answer
from dgtext.passages.preparing._preparer import PreparedUnits, Preparer
from dgtext.passages.vectors._joined import passage_means
from dgtext.text._corpus import span_numbers

R = TypeVar("R")
NO_VECTORS = Lookup(np.empty(0, np.uint64), np.empty((0, 0), np.int8))
NO_READINGS = Lookup(np.empty(0, np.uint64), np.empty((0, 0), np.float32))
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
    second_readings: Lookup = NO_READINGS  # What the second reader of opinions has said.
    student: TokenStudent | None = None  # If there is one, it stands in for the model.

    def __call__(self, strings: list[str]) -> np.ndarray:
        """Return a row for each string."""
        if not self.reader.model or not strings:  # Spelling is quicker to read than to keep.
            return self.reader.encode(strings) if strings else self._no_rows()
        if not self.student:
            return self._by_model(strings)
        vectors, common_words = self.student(strings), self.student.common_words
        if words := [i for i, string in enumerate(strings) if string in common_words]:
            vectors[words] = self._by_model([strings[i] for i in words])
        return vectors

    def _by_model(self, strings: list[str]) -> np.ndarray:
        self.known, rows = _recalled(self.known, strings, self._read)
        return unit_rows(rows.astype(np.float32))

    def remembered(self, read: SlowReading, strings: list[str]) -> np.ndarray:
        """Return the rows of a second reader, which also reads each string once."""
        self.second_readings, rows = _recalled(
            self.second_readings, strings, lambda unread: read(unread, self.running.n_jobs)
        )
        return rows

    def teach_student(self, table: PassageTable) -> None:
        """From now on, let a student of a table's passages stand in for the model."""
        assert self.reader.model
        self.student = TokenStudent.of(self.reader.model, table, self._by_model)

    def _read(self, strings: list[str]) -> np.ndarray:
        verbose = self.running.verbose and len(strings) > _QUICK
        return in_6_bits(self.reader.encode(strings, self.running.n_jobs, verbose))

    def _no_rows(self) -> np.ndarray:
        width = self.known.rows.shape[1]
        return np.empty((0, width), np.float32) if width else self.reader.encode([])


def _recalled(
    known: Lookup, strings: list[str], read: Callable[[list[str]], np.ndarray]
) -> tuple[Lookup, np.ndarray]:
    """Read the strings that are not ``known``. Return all that is known, and a row for each."""
    digests = digests_of(strings)
    unread = np.flatnonzero(places_among(known.digests, digests) < 0)
    new, firsts = np.unique(digests[unread], return_index=True)
    if len(new):
        added, at = read([strings[i] for i in unread[firsts]]), np.searchsorted(known.digests, new)
        rows = np.insert(known.rows.reshape(-1, added.shape[1]), at, added, axis=0)
        known = Lookup(np.insert(known.digests, at, new), rows)
    return known, known.rows_of(digests, 0)


def in_6_bits(vectors: np.ndarray) -> np.ndarray:
    """Round each row to whole numbers of up to 31. Its direction stays, to a cosine of 0.999."""
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-30)
    return np.rint(vectors / largest * 31).astype(np.int8)


class Block(NamedTuple):
    """Some of the texts, the positions of their passages among all, and each one's question."""

    table: PassageTable
    positions: np.ndarray
    questions: np.ndarray


@dataclass(eq=False, repr=False)
class Passages:
    """Some texts, and their sentences and clauses. Each unit of the map has at least one."""

    texts: list[str]
    wordings: list[str]  # Each passage's words, without boilerplate.
    units: np.ndarray  # The unit that each is, or is a part of.
    rows: np.ndarray  # The position of each one's text.
    vectors: VectorCache
    questions: np.ndarray  # The wording of the question that each unit answers, or "".
    keeps_blocks: bool = False  # That takes memory, and makes it quick to code the texts again.
    _blocks: dict[int, Block] = field(default_factory=dict, init=False)
    _openings: dict[int, Self] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls, texts: list[str], units: PreparedUnits, preparer: Preparer, vectors: VectorCache
    ) -> Self:
        """Cut some units, unless each is a passage already. "N/A" is read as a blank."""
        wordings = ["" if non_answer(own) == NO_ANSWER else own for own in units.contents]
        owners, questions = np.arange(len(wordings)), preparer.asked(units.questions, len(wordings))
        if not preparer.cuts:
            wordings, ends = vectors.reader.cut(wordings, vectors.running.n_jobs)
            owners = span_numbers(ends)
        return cls(texts, wordings, owners, units.rows[owners], vectors, questions)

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

    @property
    def sample_questions(self) -> np.ndarray:
        """The question that each passage of the ``sample`` answers."""
        return self._block(0).questions

    @property
    def sample_rows(self) -> np.ndarray:
        """The position of each text of the ``sample``."""
        return np.flatnonzero(self._block_of_text == 0)

    def blocks(self) -> Iterator[Block]:
        """Yield all the texts, a few at a time."""
        return map(self._block, np.unique(self._block_of_text).tolist())

    def map_blocks(self, function: Callable[..., R], *shared: object) -> Iterator[R]:
        """Yield ``function(block, *shared)`` for each block. Many go to other processes.

        They stay here if they are to be kept, or if the cache is to keep what a model reads.
        """
        blocks, n_jobs = self.blocks(), self.vectors.running.n_jobs
        is_read_by_model = self.reader.model and not self.vectors.student
        stay = self.keeps_blocks or is_read_by_model or len(self.units) < 2 * _BLOCK
        # The first block has had its words and vectors worked out here.
        yield from (function(block, *shared) for block in islice(blocks, None if stay else 1))
        if not stay:
            yield from map_processes(function, blocks, *shared, n_jobs=n_jobs)

    def table_of(self, strings: list[str], cuts: bool = False) -> PassageTable:
        """Read other texts in the same way. Unless it ``cuts`` them, each is one passage."""
        wordings, ends = (
            self.reader.cut(strings) if cuts else (strings, np.arange(len(strings) + 1))
        )
        return self._new_table(strings, wordings, ends)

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
                questions=self.questions[: self.units[:count].max(initial=-1) + 1],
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
            questions=np.r_[self.questions, later.questions],
        )

    @cached_property
    def has_several_questions(self) -> bool:
        """Whether the texts answer more than one question."""
        return len({*self.questions} - {""}) > 1

    def words_by_question(self, row: int) -> dict[str, str]:
        """Return a text's words for each of its questions, without boilerplate."""
        answers = dict[str, list[str]]()
        for at in range(*np.searchsorted(self.rows, [row, row + 1])):
            if wording := self.wordings[at].strip():
                answers.setdefault(self.questions[self.units[at]], []).append(wording)
        return {question: " ".join(wordings) for question, wordings in answers.items()}

    @cached_property
    def _table(self) -> PassageTable:
        ends = np.searchsorted(self.rows, np.arange(len(self.texts) + 1))
        return self._new_table(self.texts, self.wordings, ends)

    def _new_table(self, texts: list[str], wordings: list[str], ends: np.ndarray) -> PassageTable:
        cache = self.vectors
        return PassageTable(texts, wordings, ends, self.reader.stop_words, cache, cache.remembered)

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
        positions = np.flatnonzero(is_in[self.rows])
        block = Block(table, positions, self.questions[self.units[positions]])
        if self.keeps_blocks or number == 0:
            self._blocks[number] = block
        return block

    def _sparse_vectors(self, strings: list[str]) -> sp.csr_array:
        """Vectors of spelling are mostly zeros, and those of a later block are only multiplied."""
        parts = (strings[i : i + _DENSE] for i in range(0, max(len(strings), 1), _DENSE))
        return sp.vstack([sp.csr_array(self.vectors(part)) for part in parts], "csr")
