"""A project's fitted parts, as a tree of JSON whose leaves name arrays.

The tree has the parts' fields by name. Their types come from the annotations, and not the file.
"""

from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Any, NamedTuple, Self, Union, get_args, get_origin, get_type_hints

import numpy as np
import scipy.sparse as sp

from dgtext.clouds._corpus_realizer import points_of
from dgtext.coding._coding import Mentions
from dgtext.embeddings._points import Points
from dgtext.features._vectorizer import DGVectorizer, with_learned_points
from dgtext.passages._digests import Lookup
from dgtext.passages._student import TokenStudent
from dgtext.passages.vectors._corpus_vectors import TOKENIZERS, corpus_vectorizer
from dgtext.passages.vectors._joined import JoinedEncoder
from dgtext.passages.vectors._space import JOINED, OWN, Space
from dgtext.project._coder import Coder
from dgtext.project.storage._zip import ArchiveReader, ArchiveWriter
from dgtext.topics._map import AddedTopics, Split
from dgtext.topics._topic_model import Oddness, TopicModel


class FittedParts(NamedTuple):
    """All that is in the folder "model". The first fields are those of a ``TopicMap``."""

    space: Space
    topic_model: TopicModel
    model_topics: np.ndarray
    vector_rows: np.ndarray
    oddness: Oddness | None
    added_vectors: list[np.ndarray]
    additions: list[AddedTopics]
    splits: list[Split]
    coder: Coder | None
    found: Mentions
    vectors: Lookup
    second_readings: Lookup
    student: TokenStudent | None


OF_TOPICS = FittedParts._fields[: FittedParts._fields.index("coder")]


class GivenVectors(NamedTuple):
    """The vectors that a user gave. They cannot be worked out again, so they are no part of it."""

    space: Space
    blocks: list[np.ndarray]  # The distinct ones of each file. The first has one more column.
    rows: np.ndarray  # Each unit's, or -1.


class _StoredWords(NamedTuple):
    """Stands in for a corpus's own vectorizer."""

    words: list[str]
    points: Points
    stop_words: frozenset[str]
    tokenizer: str | None

    @classmethod
    def of(cls, vectorizer: Any) -> Self:
        names = {tokenizer: name for name, tokenizer in TOKENIZERS.items()}
        points, tokenizer = points_of(vectorizer.realizer_, True), names.get(vectorizer.tokenizer)
        return cls(
            [*vectorizer.vocabulary_], points, frozenset(vectorizer.stop_words or ()), tokenizer
        )

    def restored(self) -> DGVectorizer:
        vectorizer = corpus_vectorizer(0, self.stop_words, None).set_params(
            n_components=self.points.words.shape[1], tokenizer=TOKENIZERS.get(self.tokenizer or "")
        )
        return with_learned_points(vectorizer, self.words, self.points)


class _StoredSpace(NamedTuple):
    """Stands in for a space. An encoder that is an object of the user's is left out."""

    name: str | None
    corpus: DGVectorizer | None
    joined: JoinedEncoder | None
    sketch: sp.csr_array | None
    width: int
    kind: str

    @classmethod
    def of(cls, space: Space) -> Self:
        name = space.encoder if isinstance(space.encoder, str) else None
        corpus, joined = (space.encoder if space.kind == kind else None for kind in (OWN, JOINED))
        return cls(name, corpus, joined, space.sketch, space.width, space.kind)

    def restored(self) -> Space:
        return Space(self.name or self.corpus or self.joined, self.sketch, self.width, self.kind)


class _StoredSparse(NamedTuple):
    """Stands in for a sparse array."""

    arrays: tuple[np.ndarray, np.ndarray, np.ndarray]
    shape: tuple[int, int]

    @classmethod
    def of(cls, table: sp.csr_array) -> Self:
        return cls((table.data, table.indices, table.indptr), table.shape)

    def restored(self) -> sp.csr_array:
        return sp.csr_array(self.arrays, self.shape)


_STAND_INS: dict[type, Any] = {
    DGVectorizer: _StoredWords,
    Space: _StoredSpace,
    sp.csr_array: _StoredSparse,
}


def write_parts(writer: ArchiveWriter, folders: dict[str, object]) -> None:
    """Write each value into its folder. An array that two of them share is written once."""
    written: dict[int, tuple[np.ndarray, object]] = {}  # It keeps each array, and so its id, alive.

    def tree_of(value: Any, path: str) -> object:
        if isinstance(value, np.ndarray):
            if id(value) not in written:
                writer.array(f"{path}.npy", in_fewest_bits(value))
                written[id(value)] = value, {"array": f"{path}.npy", "dtype": value.dtype.name}
            return written[id(value)][1]
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, str | int | float | dict | None):
            return value
        if isinstance(value, frozenset):
            return sorted(value)
        if type(value) in (list, tuple):
            return [tree_of(item, f"{path}/{i}") for i, item in enumerate(value)]
        value = _STAND_INS[type(value)].of(value) if type(value) in _STAND_INS else value
        return {
            name: tree_of(getattr(value, name), f"{path}/{name}")
            for name in get_type_hints(type(value))
        }

    for folder, value in folders.items():
        writer.json(f"{folder}/parts.json", tree_of(value, folder))


def read_parts(reader: ArchiveReader, folder: str, kind: type) -> Any:
    """Read what ``write_parts`` wrote into a folder, as a value of some type."""

    def value_of(tree: Any, kind: Any) -> Any:
        origin, inner = get_origin(kind), get_args(kind)
        if isinstance(tree, str | int | float | None) or origin is dict:
            return tree
        if isinstance(tree, dict) and tree.keys() == {"array", "dtype"}:
            return reader.array(tree["array"]).astype(tree["dtype"], copy=False)
        if origin in (Union, UnionType):
            return value_of(tree, next(one for one in inner if one is not NoneType))
        if isinstance(tree, list):
            return origin(value_of(item, inner[0]) for item in tree)
        if kind in _STAND_INS:
            return value_of(tree, _STAND_INS[kind]).restored()
        hints = get_type_hints(kind)
        return with_fields(kind, {name: value_of(tree[name], hints[name]) for name in hints})

    return value_of(reader.json(f"{folder}/parts.json", dict), kind)


def with_fields(kind: Any, fields: Mapping[str, Any]) -> Any:
    """Make a fitted part from its fields, without fitting it."""
    if issubclass(kind, tuple):
        return kind(**fields)
    vars(part := object.__new__(kind)).update(fields)
    return part


def in_fewest_bits(array: np.ndarray) -> np.ndarray:
    """Return an array in 32 bits, if it has 64 and that changes no number."""
    if array.dtype not in (np.int64, np.float64):
        return array
    with np.errstate(over="ignore"):
        narrow = array.astype(np.int32 if array.dtype == np.int64 else np.float32)
    return narrow if np.array_equal(narrow, array, equal_nan=True) else array
