"""The facts in a project's file. A field's name is its key there, and must never change.

So it is with the fields of the types that these hold. No class is named in the file.
"""

from dataclasses import dataclass
from typing import Any, Literal

from dgtext.project._codebook import KeyPointEntry, ThemeEntry, TopicEntry
from dgtext.project._columns import TakenFile
from dgtext.reports._columns import Roles

FORMAT = 2
# Raise this when a fitted part changes its fields or its meaning. The folder "model" of an earlier
# file is then left unread, and is worked out again.
MODEL_VERSION = 2


@dataclass(frozen=True)
class AnyHeader:
    """What "dgtext.json" has in every format."""

    format: int
    edited: bool = False


@dataclass(frozen=True)
class StoredModelName:
    """A pretrained model, with all that decides its vectors."""

    address: str
    revision: str | None
    reads_card: bool
    identity: dict[Literal["network", "checksum", "pooling", "prefix"], str] | None


@dataclass(frozen=True)
class ProjectHeader:
    """The member "dgtext.json"."""

    format: int
    edited: bool
    settings: dict[str, Any]
    languages: tuple[str, ...]
    model: StoredModelName | None
    model_version: int
    vectors: Literal["corpus", "joined", "encoder", "given"]  # What the topics were found in.
    columns: list[str]
    roles: Roles
    files: tuple[TakenFile, ...]
    questions: list[str] | None
    notes: tuple[str, ...]


@dataclass(frozen=True)
class JournalHeader:
    """The member "dgtext.json" of a journal."""

    format: int
    edited: bool
    project: int  # The checksum of the file that its edits are to.
    roles: Roles


@dataclass(frozen=True)
class StoredText:
    """A line of "texts.jsonl"."""

    id: int
    text: str
    columns: dict[str, str]  # Those of its cells that are not empty.


@dataclass(frozen=True)
class StoredThemes:
    """The member "themes.json"."""

    themes: tuple[ThemeEntry, ...]
    listed: tuple[str, ...]
    topics: tuple[TopicEntry, ...]
    n_learned: int
    key_points: tuple[KeyPointEntry, ...]
    unquoted: tuple[str, ...]
    n_withdrawn: int = 0


@dataclass(frozen=True)
class StoredTopic:
    """What a fit has found of one topic."""

    phrases: list[str]
    persistence: float
    examples: list[str]
    disc: tuple[float, float, float] | None  # Its centre and radius, if it is outside the layout.


@dataclass(frozen=True)
class StoredMap:
    """The member "map.json"."""

    topics: list[StoredTopic]
    n_fitted_topics: int
    details: list[str]
    asides: dict[str, int]
    repeats: dict[str, int]
    function_words: list[str]
    banned_words: list[str]
    # How a text becomes units.
    cuts: bool
    languages: tuple[str, ...]
    stop_words: list[str]
    boilerplate: dict[str, int] | None
    foreign: dict[str, float]
    languages_aside: tuple[str, ...]
    question: str
    # By their positions, the units and passages that are no stretch of their texts.
    other_units: dict[str, str]
    other_passages: dict[str, str]


@dataclass(frozen=True)
class IndexLevel:
    """One level of a pandas index, in "index.json"."""

    name: Any
    dtype: str
    labels: list[Any]
