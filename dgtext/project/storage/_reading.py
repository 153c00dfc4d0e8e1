"""A project from its file, and from the journal beside that."""

from dataclasses import replace
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd

from dgtext._core._saved import NewerRelease
from dgtext.coding._coding import Coding, Mentions
from dgtext.encoders._model_names import Identity, ModelName
from dgtext.io._own_files import HEADER, journal_of
from dgtext.passages._passages import NO_READINGS, NO_VECTORS, Passages, VectorCache
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import LeftOut, MapSettings, Running
from dgtext.passages.preparing._boilerplate import Boilerplate
from dgtext.passages.preparing._preparer import Preparer
from dgtext.project._codebook import Codebook, Judgement
from dgtext.project._columns import UserColumns
from dgtext.project._history import History
from dgtext.project._project import Project, running_by
from dgtext.project.storage._model import OF_TOPICS, FittedParts, GivenVectors, read_parts
from dgtext.project.storage._schema import (
    FORMAT,
    MODEL_VERSION,
    AnyHeader,
    IndexLevel,
    JournalHeader,
    ProjectHeader,
    StoredMap,
    StoredText,
    StoredThemes,
)
from dgtext.project.storage._zip import ArchiveReader, archive_checksum, reading_archive
from dgtext.topics._discs import Disc
from dgtext.topics._fitting import relearn_topics
from dgtext.topics._map import TopicMap
from dgtext.topics._sheet import FoundTopic, Sheet


class _Facts(NamedTuple):
    """What a file holds outside the folder "model"."""

    header: ProjectHeader
    stored: StoredMap
    passages: Passages
    sheet: Sheet
    columns: UserColumns
    codebook: Codebook
    history: History
    coding: Coding
    given: GivenVectors | None


def format_of_archive(path: Path, name: object) -> int:
    """Return the format of a project or of a journal. One of a newer release is refused."""
    with reading_archive(path, name) as reader:
        return _checked_format(reader)


def read_archive(
    file: Path | IO[bytes], name: object, parameters: dict[str, Any] | None = None
) -> Project:
    """Read a project. A pickle brings its ``parameters``, which may hold the user's own objects."""
    with reading_archive(file, name) as reader:
        _checked_format(reader)
        header = reader.json(HEADER, ProjectHeader)
        parameters = (parameters or header.settings) | {"llm": None}
        facts, parts = _read_facts(reader, header, running_by(parameters)), None
        if header.model_version == MODEL_VERSION and reader.has("model/parts.json"):
            parts = read_parts(reader, "model", FittedParts)
    parts = parts or _worked_out_again(facts, parameters["encoder"])
    cache = facts.passages.vectors
    cache.known, cache.second_readings, cache.student = parts[-3:]
    return Project(
        parameters,
        facts.passages,
        _topic_map(facts, parts),
        facts.columns,
        facts.codebook,
        facts.coding,
        parts.coder,
        parts.found,
        header.notes,
        facts.history,
        header.edited,
    )


def journal_draft(project: Project, path: Path) -> Project | None:
    """Return a draft of a project with its journal's edits, unless those are to another file."""
    with reading_archive(journal_of(path), journal_of(path)) as reader:
        header = reader.json(HEADER, JournalHeader)
        codebook, history = _read_edits(reader, len(project.texts))
    if header.project != archive_checksum(path):
        return None
    columns = replace(project.columns, roles=header.roles)
    return replace(project, codebook=codebook, history=history, columns=columns, is_edited=True)


def _checked_format(reader: ArchiveReader) -> int:
    if (version := reader.json(HEADER, AnyHeader).format) > FORMAT:
        raise NewerRelease(f"It has format {version}, of a newer dgtext. Upgrade dgtext.")
    return version


def _read_facts(reader: ArchiveReader, header: ProjectHeader, running: Running) -> _Facts:
    lines, stored = reader.lines("texts.jsonl", StoredText), reader.json("map.json", StoredMap)
    texts = [line.text for line in lines]
    cells = {name: [line.columns.get(name, "") for line in lines] for name in header.columns}
    index = _index(reader) if reader.has("index.json") else None
    columns = UserColumns(len(texts), cells, header.roles, header.files, index)

    units, of_passages = _table(reader, "units"), _table(reader, "passages")
    mentions = _table(reader, "mentions")
    sheet = Sheet(
        texts=_stretches(texts, units, stored.other_units),
        points=np.column_stack([units["x"], units["y"]]).astype(float),
        topics=units["topic"],
        details=units["detail"],
        typical=units["typical"],
        unusual=units["unusual"].astype(float),
        near=reader.array("similar.npy"),
        duplicates=units["duplicate_group"],
        confidence=units["confidence"].astype(float),
        rows=units["text"],
        questions=np.array(header.questions, object)[units["question"]]
        if header.questions
        else None,
    )
    cache = VectorCache(PassageReader(header.languages, _model_name(header)), running)
    wordings = _stretches(texts, of_passages, stored.other_passages)
    asked = _preparation(stored)[0].asked(sheet.questions, len(sheet.rows))
    passages = Passages(texts, wordings, of_passages["unit"], of_passages["text"], cache, asked)
    at = mentions["passage"]
    found = Mentions(at, passages.units[at], mentions["theme"], mentions["strength"])
    opinions = of_passages["opinion"], of_passages["sureness"], units["opinion"]
    coding = Coding(*opinions, found, of_passages["key_point"], of_passages["closeness"])

    codebook, history = _read_edits(reader, len(texts))
    if found.themes.max(initial=-1) >= len(codebook.listed) or len(stored.topics) != len(
        codebook.topics
    ):
        raise ValueError("its themes or its topics do not fit its passages")
    if coding.key_points.max(initial=-1) >= len(codebook.key_points):
        raise ValueError("its key points do not fit its passages")
    given = read_parts(reader, "vectors", GivenVectors) if header.vectors == "given" else None
    return _Facts(header, stored, passages, sheet, columns, codebook, history, coding, given)


def _read_edits(reader: ArchiveReader, n_texts: int) -> tuple[Codebook, History]:
    stored = reader.json("themes.json", StoredThemes)
    judgements = reader.lines("judgements.jsonl", Judgement)
    codebook = Codebook(**vars(stored), judgements=tuple(judgements))
    named = {key for one in judgements for key in one.yes + one.no} | {*codebook.numbers}
    if not named <= codebook.by_id.keys() or any(one.row >= n_texts for one in judgements):
        raise ValueError("a judgement names a theme or a text that is not there")
    if any(not 0 <= (one.merged_into or 0) < len(stored.key_points) for one in stored.key_points):
        raise ValueError("a key point is merged into one that is not there")
    return codebook, reader.json("history.json", History)


def _table(reader: ArchiveReader, name: str) -> dict[str, np.ndarray]:
    columns = reader.array(f"{name}.npz").items()
    return {
        title: column.astype(int) if column.dtype == np.int32 else column
        for title, column in columns
    }


def _stretches(texts: list[str], table: dict[str, np.ndarray], others: dict[str, str]) -> list[str]:
    spans = zip(*(table[title].tolist() for title in ("text", "start", "end")), strict=True)
    return [
        others[str(i)] if start < 0 else texts[row][start:end]
        for i, (row, start, end) in enumerate(spans)
    ]


def _model_name(header: ProjectHeader) -> ModelName | None:
    if not (model := header.model):
        return None
    identity = Identity(**model.identity) if model.identity else None
    return ModelName(model.address, model.revision, identity, model.reads_card)


def _index(reader: ArchiveReader) -> pd.Index:
    levels = reader.json("index.json", list[IndexLevel])
    indexes = [pd.Index(level.labels, level.dtype, name=level.name) for level in levels]
    return pd.MultiIndex.from_arrays(indexes) if indexes[1:] else indexes[0]


def _preparation(stored: StoredMap) -> tuple[Preparer, LeftOut]:
    boilerplate = None if stored.boilerplate is None else Boilerplate(stored.boilerplate)
    words, languages = frozenset(stored.stop_words), (stored.foreign, stored.languages_aside)
    preparer = Preparer(
        stored.cuts, stored.languages, words, boilerplate, *languages, stored.question
    )
    return preparer, LeftOut(frozenset(stored.function_words), frozenset(stored.banned_words))


def _topic_map(facts: _Facts, parts: FittedParts) -> TopicMap:
    stored = facts.stored
    return TopicMap(
        *_preparation(stored),
        facts.sheet,
        [FoundTopic(topic.phrases, topic.persistence, topic.examples) for topic in stored.topics],
        stored.n_fitted_topics,
        stored.details,
        asides=stored.asides,
        repeats=stored.repeats,
        discs={i: Disc(*topic.disc) for i, topic in enumerate(stored.topics) if topic.disc},
        **{name: getattr(parts, name) for name in OF_TOPICS},
    )


def _worked_out_again(facts: _Facts, encoder: Any) -> FittedParts:
    """Learn how later texts join the stored topics. A coder is learned when one is needed."""
    (preparer, left_out) = _preparation(facts.stored)
    reader = facts.passages.reader
    given = facts.given
    model = reader.model if facts.header.vectors == "joined" else None
    encoder = encoder if facts.header.vectors == "encoder" else None
    settings = MapSettings(encoder, model, None, None, preparer.languages, left_out, "text", True)
    vectors = None
    if given:
        distinct = np.vstack([given.blocks[0][:, :-1], *given.blocks[1:]])
        vectors = distinct[given.rows] * (given.rows >= 0)[:, None]
    is_aside = np.isin(facts.sheet.topics, [*facts.stored.asides.values()])
    running = facts.passages.vectors.running
    space, *of_topics = relearn_topics(facts.sheet, is_aside, preparer, vectors, settings, running)
    of_coder = None, Mentions.none(), NO_VECTORS, NO_READINGS, None
    return FittedParts._make([given.space if given else space, *of_topics, [], [], [], *of_coder])
