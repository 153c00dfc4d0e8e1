"""The two jobs that read a file's texts: to make a project of it, or to add it to one."""

from dgtext._core.working._progress import tell_stage
from dgtext.findings.answers._wording import percent
from dgtext.maps._corpus_map import CorpusMap, project_of, running_of, with_project
from dgtext.maps._model_choice import with_usable_model
from dgtext.maps._project import Project
from dgtext.maps.editing._first_draft import first_draft
from dgtext.passages._settings import AUTO, MapSettings
from dgtext.passages.preparing._answers import Answers
from dgtext.reports._kept import KeptColumns, Roles
from dgtext.workbench._job import Job
from dgtext.workbench._open_project import OpenProject
from dgtext.workbench._requests import Fields
from dgtext.workbench._upload import Upload


def map_upload(upload: Upload, choices: Fields, may_download: bool, job: Job) -> CorpusMap:
    """Map a file. The job gets a first draft of the themes as soon as there is one."""
    texts, roles = (
        upload.texts(choices.items("texts", str)),
        _roles(choices)._replace(title=upload.path.name),
    )
    kept = [*choices.items("keep", str), *filter(None, [roles.label, roles.date])]
    cells, answers = {name: upload.column(name) for name in kept}, Answers.of(texts)
    KeptColumns.of(cells, len(answers.texts), roles)  # It refuses a column that does not suit.
    language, unit = (
        choices.text("language") or "english",
        "passage" if choices.flag("passages") else "text",
    )
    found = CorpusMap(
        random_state=0, language=language, unit=unit, pretrained=may_download and AUTO, n_jobs=-1
    )

    tell_stage("Loading the language model")
    settings, _ = with_usable_model(MapSettings.of(found.get_params(), False), answers.parts, True)
    tell_stage("Drafting themes from a sample")
    size, shares = first_draft(answers.texts, settings, running_of(found))
    rows = [[{"value": share, "label": percent(share)}] for share in shares.values()]
    job.draft = {"size": size, "names": [*shares], "rows": rows} if shares else None
    found.fit(texts).set_params(n_jobs=None)
    return with_project(found, project_of(found).with_cells(cells).with_roles(roles))


def add_upload(upload: Upload, choices: Fields, opened: OpenProject, job: Job) -> None:
    """Add a later file. Its score and its date go into the project's, whatever it calls them."""
    names, given = choices.items("texts", str), _roles(choices)
    answers = Answers.of(upload.texts(names))

    def grow(project: Project) -> Project:
        project.check_comparable(answers, len(names))
        own, cells = (
            project.roles,
            {n: c for n, c in upload.columns.items() if project.cells(n) is not None},
        )
        label, date = (
            given.label and (own.label or given.label),
            given.date and (own.date or given.date),
        )
        for name, theirs in ((label, given.label), (date, given.date)):
            cells |= {name: upload.column(theirs)} if name and theirs else {}
        project = project.with_roles(given._replace(label=label, date=date))
        tell_stage("Coding the new texts, and looking for new subjects")
        return project.with_file(upload.path.name, answers, cells, opened.running)

    opened.add_file(upload.path.name, grow, lambda: job.hear_stage("Saving the project"))


def _roles(choices: Fields) -> Roles:
    label, date, scale, date_format = (
        choices.text(name) or None for name in ("score", "date", "scale", "dateFormat")
    )
    return Roles("", label, date, None, scale, date_format)
