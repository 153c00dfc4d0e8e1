"""The two jobs that read a file's texts: to make a project of it, or to add it to one."""

from dataclasses import replace

from dgtext._core.working._progress import tell_stage
from dgtext.findings.answers._wording import percent
from dgtext.maps._corpus_map import CorpusMap, project_of
from dgtext.passages._settings import AUTO, MapSettings
from dgtext.passages.preparing._answers import Answers
from dgtext.project._columns import TakenFile, UserColumns
from dgtext.project._project import Project, running_by
from dgtext.project._starting import first_draft, with_usable_model
from dgtext.reports._columns import Roles
from dgtext.topics.growing._known import warn_of_known_rows
from dgtext.workbench._job import Job
from dgtext.workbench._requests import Choices
from dgtext.workbench._upload import Upload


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
    settings, _ = with_usable_model(MapSettings.of(parameters, False), answers.parts, True)
    tell_stage("Drafting themes from a sample")
    size, shares = first_draft(answers.texts, settings, running_by(parameters))
    rows = [[{"value": share, "label": percent(share)}] for share in shares.values()]
    job.draft = {"size": size, "names": [*shares], "rows": rows} if shares else None
    return replace(project_of(found.fit(texts)), columns=columns)


def with_upload(upload: Upload, choices: Choices, project: Project) -> Project:
    """Add a later file. Its score and its date go into the project's, whatever it calls them."""
    later = project.place(Answers.of(upload.texts(choices.texts)))
    later.check_comparable(len(choices.texts))
    if not len(later.new_rows):
        raise ValueError(f"{upload.path.name}: the project has all of these texts already.")
    warn_of_known_rows(len(later.is_known), len(later.new_rows))
    tell_stage("Coding the new texts, and looking for new subjects")
    return project.add(later, _columns(upload, choices, project.columns.roles))


def _columns(upload: Upload, choices: Choices, saved: Roles) -> UserColumns:
    """Return all of a file's other columns. A score or a date goes by its ``saved`` name."""
    cells = {name: cells for name, cells in upload.columns.items() if name not in choices.texts}
    label = choices.score and (saved.label or choices.score)
    date = choices.date and (saved.date or choices.date)
    for name, chosen in ((label, choices.score), (date, choices.date)):
        cells |= {name: upload.column(chosen)} if name else {}
    roles = Roles(
        title=upload.path.name,
        label=label or None,
        date=date or None,
        scale=choices.scale or None,
        date_format=choices.date_format or None,
        texts=choices.texts,
        shown=(*dict.fromkeys(filter(None, [*choices.keep, label, date])),),
    )
    return UserColumns(
        len(upload.column(choices.texts[0])), cells, roles, (TakenFile(upload.path.name, 0),)
    )
