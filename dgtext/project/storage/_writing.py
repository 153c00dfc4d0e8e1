"""A project into its file, and its latest edits into a journal beside that."""

import copy
import os
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from dgtext._core._validation import draw_seed
from dgtext.coding.themes._frame import read_frame
from dgtext.encoders._model_names import ModelName
from dgtext.io._drafts import replacing, writing
from dgtext.io._own_files import HEADER, journal_of
from dgtext.passages.vectors._space import JOINED, OWN, Space
from dgtext.project.storage._model import (
    OF_TOPICS,
    FittedParts,
    GivenVectors,
    in_fewest_bits,
    write_parts,
)
from dgtext.project.storage._schema import (
    FORMAT,
    MODEL_VERSION,
    IndexLevel,
    JournalHeader,
    ProjectHeader,
    StoredMap,
    StoredModelName,
    StoredText,
    StoredThemes,
    StoredTopic,
)
from dgtext.project.storage._zip import ArchiveWriter, archive_checksum

if TYPE_CHECKING:
    from dgtext.project._project import Project


def write_project(project: "Project", draft: Path) -> None:
    """Write a project into the draft of its file."""
    with writing(draft):
        write_archive(project, draft, _plain_settings(project.parameters))


def write_archive(project: "Project", file: Path | IO[bytes], settings: dict[str, Any]) -> None:
    """Write the facts, and then the fitted parts."""
    topic_map, columns = project.topic_map, project.columns
    with zipfile.ZipFile(file, "w") as archive:
        writer, header = ArchiveWriter(archive), _header(project, settings)
        writer.json(HEADER, header)
        writer.lines("texts.jsonl", _stored_texts(project))
        if columns.index is not None:
            levels = map(columns.index.get_level_values, range(columns.index.nlevels))
            writer.json("index.json", [*map(_stored_level, levels)])
        _write_edits(writer, project)
        _write_map(writer, project, header.questions or [])

        topic_map.held_out()  # Or each process that opens the project would do this work.
        of_topics = (getattr(topic_map, name) for name in OF_TOPICS)
        cache = project.passages.vectors
        of_cache = cache.known, cache.second_readings, cache.student
        parts = FittedParts._make([*of_topics, project.coder, project.found, *of_cache])
        blocks = [topic_map.topic_model.neighbours.rows, *topic_map.added_vectors]
        given = {"vectors": GivenVectors(topic_map.space, blocks, topic_map.vector_rows)}
        write_parts(writer, {**(given if header.vectors == "given" else {}), "model": parts})


def write_journal(project: "Project", path: Path) -> None:
    """Keep what edits have changed since a project's file at ``path`` was written.

    A large project takes seconds to write, and an edit must be on disk at once.
    """
    with (
        replacing(journal_of(path), keeps_spare=False) as draft,
        zipfile.ZipFile(draft, "w") as archive,
    ):
        writer = ArchiveWriter(archive)
        header = JournalHeader(FORMAT, True, archive_checksum(path), project.columns.roles)
        writer.json(HEADER, header)
        _write_edits(writer, project)


def _header(project: "Project", settings: dict[str, Any]) -> ProjectHeader:
    reader, questions = project.passages.reader, project.topic_map.sheet.questions
    return ProjectHeader(
        format=FORMAT,
        edited=project.is_edited,
        settings=settings,
        languages=reader.languages,
        model=reader.model and _stored_name(reader.model),
        model_version=MODEL_VERSION,
        vectors=_source_of_vectors(project.topic_map.space),
        columns=[*project.columns.cells],
        roles=project.columns.roles,
        files=project.columns.files,
        questions=None if questions is None else [*dict.fromkeys(questions)],
        notes=project.notes,
    )


def _stored_texts(project: "Project") -> Iterator[StoredText]:
    columns = project.columns.cells.items()
    for row, text in enumerate(project.texts):
        yield StoredText(row, text, {name: cells[row] for name, cells in columns if cells[row]})


def _stored_name(model: ModelName) -> StoredModelName:
    identity: Any = model.identity and model.identity._asdict()
    return StoredModelName(model.address, model.revision, model.reads_card, identity)


def _source_of_vectors(space: Space) -> Any:
    of_user = "given" if space.encoder is None else "encoder"
    return {OWN: "corpus", JOINED: "joined"}.get(space.kind, of_user)


def _plain_settings(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Spell the parameters of a map as JSON can."""
    settings = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in parameters.items()
        if name != "llm"  # Whoever opens the project must name it anew.
    }
    if not isinstance(settings["encoder"], str | None):
        raise ValueError(
            f"A project file cannot hold a {type(settings['encoder']).__name__}. Give the encoder "
            "by name, or end the file's name in .joblib, for a pickle."
        )
    spellings = {
        "themes": lambda themes: [entry.as_row() for entry in read_frame(themes)],
        "random_state": lambda state: draw_seed(copy.deepcopy(state)),
        "language": list,
        "extra_stop_words": sorted,
        "dtype": lambda dtype: np.dtype(dtype).name,
    }
    for name, value in settings.items():
        if isinstance(value, np.generic):
            settings[name] = value.item()
        elif not isinstance(value, str | int | float | None):
            settings[name] = spellings[name](value)  # type: ignore[operator]
    return settings


def _write_edits(writer: ArchiveWriter, project: "Project") -> None:
    book = project.codebook
    stored = {field.name: getattr(book, field.name) for field in fields(StoredThemes)}
    writer.json("themes.json", StoredThemes(**stored))
    writer.lines("judgements.jsonl", book.judgements)
    writer.json("history.json", project.history)


def _write_map(writer: ArchiveWriter, project: "Project", questions: list[str]) -> None:
    """Write the units and the passages as stretches of their texts, with what is known of each."""
    sheet, passages, coding = project.topic_map.sheet, project.passages, project.coding
    of_units, other_units = _spans(project.texts, sheet.rows, sheet.texts)
    of_passages, other_passages = _spans(project.texts, passages.rows, passages.wordings)
    asked = [0] * len(sheet.rows)
    if sheet.questions is not None:
        asked = [*map(questions.index, sheet.questions)]
    units = {
        "x": sheet.points[:, 0],
        "y": sheet.points[:, 1],
        "topic": sheet.topics,
        "detail": sheet.details,
        "typical": sheet.typical,
        "unusual": sheet.unusual,
        "confidence": sheet.confidence,
        "duplicate_group": sheet.duplicates,
        "question": np.array(asked),
        "opinion": coding.unit_opinions,
    }
    opinions = {"unit": passages.units, "opinion": coding.opinions, "sureness": coding.sureness}
    key_points = {"key_point": coding.key_points, "closeness": coding.closeness}
    at, _, themes, strengths = coding.mentions
    tables = {
        "units.npz": of_units | units,
        "passages.npz": of_passages | opinions | key_points,
        "mentions.npz": {"passage": at, "theme": themes, "strength": strengths},
    }
    for name, table in tables.items():
        writer.table(name, {title: in_fewest_bits(column) for title, column in table.items()})
    writer.array("similar.npy", in_fewest_bits(sheet.near))
    writer.json("map.json", _stored_map(project, other_units, other_passages))


def _spans(
    texts: list[str], rows: np.ndarray, parts: list[str]
) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    """Find where each part stands in its text. Return those that stand nowhere too."""
    starts, others, last_row, done = [], {}, -1, 0
    for position, (row, part) in enumerate(zip(rows.tolist(), parts, strict=True)):
        done, last_row = done * (row == last_row), row
        starts.append(start := texts[row].find(part, done))
        if start < 0:
            others[str(position)] = part
        else:
            done = start + len(part)
    first = np.array(starts, int)
    ends = np.where(first < 0, -1, first + np.array([*map(len, parts)]))
    return {"text": rows, "start": first, "end": ends}, others


def _stored_map(
    project: "Project", other_units: dict[str, str], other_passages: dict[str, str]
) -> StoredMap:
    topic_map, preparer = project.topic_map, project.topic_map.preparer
    discs = {topic: (disc.x, disc.y, disc.radius) for topic, disc in topic_map.discs.items()}
    return StoredMap(
        topics=[
            StoredTopic(*topic, discs.get(i)) for i, topic in enumerate(topic_map.found_topics)
        ],
        n_fitted_topics=topic_map.n_fitted_topics,
        details=topic_map.detail_names,
        asides=topic_map.asides,
        repeats=topic_map.repeats,
        function_words=sorted(topic_map.left_out.function_words),
        banned_words=sorted(topic_map.left_out.banned),
        cuts=preparer.cuts,
        languages=preparer.languages,
        stop_words=sorted(preparer.stop_words),
        boilerplate=preparer.boilerplate.counts if preparer.boilerplate else None,
        foreign=preparer.foreign,
        languages_aside=preparer.languages_aside,
        question=preparer.question,
        other_units=other_units,
        other_passages=other_passages,
    )


def _stored_level(level: pd.Index) -> IndexLevel:
    """Times, periods and the like are saved as text, with the name of their type."""
    if isinstance(level.dtype, pd.CategoricalDtype):
        level = level.astype(level.dtype.categories.dtype)
    return IndexLevel(level.name, str(level.dtype), [*map(_stored_label, level)])


def _stored_label(label: object) -> object:
    if isinstance(label, np.number):
        return label.item()
    if label is None or label is pd.NA:
        return None
    return label if isinstance(label, str | int | float) else str(label)
