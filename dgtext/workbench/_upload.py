"""A file of texts that the user has given, and the jobs that map it or add it to a project."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec

from dgtext._core._types import Texts
from dgtext._core.working._progress import tell_stage
from dgtext.findings.answers._report import percent
from dgtext.io._output import cell_as_text, kept_columns
from dgtext.io.reading._input import read_records
from dgtext.io.reading._source import FORMATS, Source
from dgtext.io.values._respondents import Respondents
from dgtext.maps._corpus_map import CorpusMap, project_of
from dgtext.passages._settings import AUTO, MapSettings
from dgtext.passages.preparing._preparer import Answers
from dgtext.project._columns import TakenFile, UserColumns
from dgtext.project._project import Project, running_by
from dgtext.project._starting import first_draft, with_usable_model
from dgtext.reports._columns import Roles
from dgtext.topics.growing._known import warn_of_known_rows
from dgtext.workbench._job import Job, noticing
from dgtext.workbench._proposals import has_words, proposed_roles
from dgtext.workbench._requests import Choices, FileOptions

_SHOWN_VALUES, _SHOWN_CHARACTERS, _LOOKED_AT = 4, 160, 100
_LONGEST_NAME = 100


def safe_name(given: str) -> str:
    """Return a name for an uploaded file, which can lead to no other folder."""
    name = re.sub(r"[^\w .()+-]", "_", re.split(r"[/\\]", given)[-1])[-_LONGEST_NAME:]
    return name.strip(" .") or "texts"


class Upload(NamedTuple):
    """A table as it was typed. One that could not be read has no columns, and an ``error``."""

    path: Path
    options: FileOptions  # How it was read.
    columns: dict[str, list[str]]
    notices: list[str]
    error: BaseException | None = None

    @classmethod
    def read(cls, path: Path, options: FileOptions) -> Self:
        """Read a file as the command line does. Plain text has a text on each line."""
        separator: str | None = options.separator or None
        if separator and len(separator) > 1:
            separator = "\t" if separator.lower() == "tab" else ""
        is_plain, notices = path.suffix.lower() in FORMATS["txt"] and separator is None, list[str]()
        source = Source(
            str(path),
            ["1"] * options.has_no_header,
            lines=is_plain,
            sheet=options.sheet or None,
            encoding=options.encoding or None,
            separator=separator,
            keeps_all=not is_plain,
            needs_text=False,
            gives_cells=True,
        )
        try:
            with noticing(notices):
                respondents = Respondents(read_records(source, str.splitlines))
                records = [*respondents]
        except (ValueError, OSError, ImportError) as error:
            return cls(path, options, {}, notices, error)
        columns = {
            name: [*map(cell_as_text, cells)] for name, cells in kept_columns(records).items()
        }
        columns = columns or {"text": [record.text for record in records]}
        return cls(path, options, columns, notices + respondents.lines)

    def preview(self) -> dict[str, Any]:
        """Describe each column by its first values, and propose a role for it."""
        roles = proposed_roles(self.columns)
        return {
            "name": self.path.name,
            "options": msgspec.to_builtins(self.options),
            "nRows": max(map(len, self.columns.values()), default=0),
            "columns": [
                {"name": name, "role": roles.get(name, ""), "values": _first_values(cells)}
                for name, cells in self.columns.items()
            ],
        }

    def column(self, name: str) -> list[str]:
        """Return the column that the user has chosen."""
        if name not in self.columns:
            raise ValueError(f"{self.path.name} has no column {name!r}.")
        return self.columns[name]

    def texts(self, names: tuple[str, ...]) -> Texts:
        """Return the texts: one column, or a table of several questions."""
        import pandas as pd

        if not names:
            raise ValueError("Choose the column that holds the texts.")
        columns = {name: self.column(name) for name in names}
        if wordless := [n for n, cells in columns.items() if any(cells) and not has_words(cells)]:
            raise ValueError(f"{wordless[0]!r} holds numbers or ids, and no texts to report on.")
        return pd.DataFrame(columns, dtype=object)


def _first_values(cells: list[str]) -> list[str]:
    distinct = dict.fromkeys(islice(filter(str.strip, cells), _LOOKED_AT))
    return [cell[:_SHOWN_CHARACTERS] for cell in islice(distinct, _SHOWN_VALUES)]


def map_upload(upload: Upload, choices: Choices, may_download: bool, job: Job) -> Project:
    """Map a file. The job gets a first draft of the themes as soon as there is one."""
    texts, columns = upload.texts(choices.texts), _columns(upload, choices, Roles())
    columns.kept()  # It refuses a column that does not suit.
    found = CorpusMap(
        random_state=0,
        language=choices.language or "english",
        unit="passage" if choices.passages else "text",
        pretrained=may_download and AUTO,
        n_jobs=-1,
    )
    tell_stage("Loading the language model")
    answers, parameters = Answers.of(texts), found.get_params()
    settings, _ = with_usable_model(
        MapSettings.of(parameters, False), answers.parts, found.pretrained
    )
    tell_stage("Drafting themes from a sample")
    size, shares = first_draft(answers.texts, settings, running_by(parameters))
    rows = [[{"value": share, "label": percent(share)}] for share in shares.values()]
    job.draft = {"size": size, "names": [*shares], "rows": rows} if shares else None
    return replace(project_of(found.fit(texts)), columns=columns)


def with_upload(upload: Upload, choices: Choices, project: Project) -> Project:
    """Add a later file. Its score and its date go into the project's, whatever it calls them."""
    later = project.place(Answers.of(upload.texts(choices.texts)))
    later.check_comparable()
    if not len(later.new_rows):
        raise ValueError(f"{upload.path.name}: the project has all of these texts already.")
    warn_of_known_rows(len(later.is_known), len(later.new_rows))
    tell_stage("Coding the new texts, and looking for new subjects")
    return project.add(later, _columns(upload, choices, project.columns.roles))


def _columns(upload: Upload, choices: Choices, saved: Roles) -> UserColumns:
    """Return all of a file's other columns. One with a role goes by its ``saved`` name."""
    cells = {name: cells for name, cells in upload.columns.items() if name not in choices.texts}
    label = choices.score and (saved.label or choices.score)
    date = choices.date and (saved.date or choices.date)
    by = choices.by and (saved.by or choices.by)
    for name, chosen in ((label, choices.score), (date, choices.date), (by, choices.by)):
        cells |= {name: upload.column(chosen)} if name else {}
    roles = Roles(
        title=upload.path.name,
        label=label or None,
        date=date or None,
        scale=choices.scale or None,
        date_format=choices.date_format or None,
        missing=choices.missing or None,
        texts=choices.texts,
        by=by or None,
        shown=(*dict.fromkeys(filter(None, [*choices.keep, label, date, by])),),
    )
    n_texts = len(upload.column(choices.texts[0]))
    return UserColumns(n_texts, cells, roles, (TakenFile(upload.path.name, 0),))
