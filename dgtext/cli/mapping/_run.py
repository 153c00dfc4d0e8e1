"""From the flags of ``dgtext map`` to its files and its summary."""

import re
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dgtext._core._optional import require
from dgtext.cli._reading import typed_stop_words
from dgtext.cli.mapping._input import MapInput, flagged_roles, input_respondents, read_input
from dgtext.cli.mapping._streaming import records_to_stream, stream
from dgtext.cli.mapping._summary import (
    advice_lines,
    known_lines,
    preparation_lines,
    report_lines,
    theme_lines,
)
from dgtext.encoders._model_names import ENGLISH
from dgtext.io._drafts import drafts, free_name, writing
from dgtext.io._own_files import holding, is_archive
from dgtext.io._safe_text import printable
from dgtext.io._workbook import check_sheet_rows
from dgtext.io.reading._cells import plain
from dgtext.io.reading._input import read_words
from dgtext.io.reading._spreadsheets import file_and_sheet
from dgtext.llm._model import LanguageModel
from dgtext.llm._reading import later_read_by_model, read_by_model
from dgtext.maps._corpus_map import CorpusMap, project_of, write_map
from dgtext.maps._files import load
from dgtext.passages._settings import AUTO
from dgtext.project._codebook import Codebook
from dgtext.project._project import Project
from dgtext.project._reporting import Reported, Reporter, file_baseline, later_report
from dgtext.project.edits._model import WithdrawModel
from dgtext.project.sheets._checked import checked_sample, checks_edit
from dgtext.project.sheets._codebook_edits import with_codebook_rows
from dgtext.project.sheets._codebook_rows import CodebookRows, codebook_table, read_codebook
from dgtext.project.sheets._coded import TakeCodedSheets
from dgtext.project.sheets._marks import CodedSheet, ThemeLookup, has_marks, read_coded_sheets
from dgtext.reports._columns import KeptColumns, Roles
from dgtext.reports._page import findings_page, page
from dgtext.reports.files._slides import write_slides
from dgtext.reports.files._tables import (
    write_codebook,
    write_findings_workbook,
    write_report_workbook,
    write_rows,
    write_sample,
)
from dgtext.text.languages._languages import language_codes

_FITTING_FLAGS = (
    *("topics", "themes", "encoder", "pretrained", "seed", "stop_words"),
    *("passages", "keep_boilerplate", "question"),
)
# Each output's flag, what the summary calls it, and the endings that it may have.
_OUTPUTS = {
    "output": ("Page", (".html", ".htm")),
    "slides": ("Slides", (".pptx",)),
    "save_sample": ("Sample", (".xlsx",)),
    "table": ("Table", (".csv", ".parquet", ".xlsx")),
    "save_codebook": ("Codebook", (".csv", ".xlsx")),
    "save_model": ("Model", ()),
}
_HOLDS_TEXTS = "The model holds every text that its map has taken in, with all of its columns."
_HOW_TO_CHECK = (
    "Go down the sample in order. Under each theme that a text speaks of, put c for a complaint, p "
    "for praise, r for a request or m for a mere mention; or just x. Then run this command again, "
    "with --checked in the place of --save-sample."
)


class _Outcome(NamedTuple):
    """What the work has found, and the lines that close the summary."""

    project: Project
    reported: Reported
    notes: list[str]


def run(args: Namespace) -> None:
    """Map the input, or place it on a saved map; write what was asked for, and sum it up."""
    is_project = _is_project(args)
    args.model = args.input if is_project else args.model
    _check_flags(args)
    args.llm = _language_model(args)
    with ExitStack() as stack:
        files = _open_outputs(stack, args, is_project)
        codebook = args.codebook and read_codebook(args.codebook)
        checked = args.checked and read_coded_sheets(args.checked, args.text)
        project, saved = None, Roles()
        if args.model:
            project = project_of(load(args.model).set_params(**_running(args)))
            project = with_codebook_rows(project, codebook) if codebook else project
            saved = project.columns.roles
            if coded := _coded(args, saved):
                project = project.apply(coded)
            project = project.apply(WithdrawModel()) if args.withdraw_llm else project
        if project and is_project:
            project = read_by_model(project, args.llm) if args.llm else project
            columns = project.columns.with_cells({}, flagged_roles(args))
            numbers, kept = np.arange(columns.n_texts), columns.kept()
            outcome = _of_own_texts(replace(project, columns=columns), kept, checked, numbers)
            lines = _written(outcome, files, kept.cells, numbers, args)
        else:
            respondents = input_respondents(args, saved)
            records, is_streamed = records_to_stream(iter(respondents), args)
            if project and is_streamed:
                lines = [*stream(project, records, files["table"], args), *respondents.lines, ""]
            else:
                given = read_input(args, records, respondents, saved)
                lines = _of_a_file(project, given, codebook, checked, files, args)
    written = ((kind, getattr(args, flag)) for flag, (kind, _) in _OUTPUTS.items())
    print(*lines, *(f"{kind}: {printable(path)}" for kind, path in written if path), sep="\n")


def _open_outputs(stack: ExitStack, args: Namespace, is_project: bool) -> dict[str, Any]:
    """Open a draft for each output. A project that is saved over itself is locked meanwhile."""
    if not any(getattr(args, flag) for flag in _OUTPUTS):
        args.output = str(stack.enter_context(free_name(_page_beside(args.input))))
    if updated := args.save_model if _updates_in_place(args) else None:
        stack.enter_context(holding(Path(updated).expanduser().resolve(strict=True)))
    sheets = [args.codebook, *(args.coded or ()), args.checked, _themes_file(args)]
    inputs = [args.stop_words, *(file_and_sheet(name)[0] for name in sheets if name)]
    inputs += [None if is_project else args.input, None if updated else args.model]
    outputs = [getattr(args, flag) for flag in _OUTPUTS]
    return dict(zip(_OUTPUTS, drafts(stack, outputs, inputs, updated), strict=True))


def _of_a_file(
    project: Project | None,
    given: MapInput,
    codebook: CodebookRows | None,
    checked: list[CodedSheet] | None,
    files: dict[str, Any],
    args: Namespace,
) -> list[str]:
    """Do the work on all the texts at once, write the files, and return the lines to print."""
    if args.table and args.table.lower().endswith(".xlsx") and not args.no_texts:
        check_sheet_rows(len(given.numbers))
    if project:
        outcome = _of_later_texts(project, given, checked, args.llm, takes_in=bool(args.save_model))
    else:
        fitted = _build(args).fit(given.answers, coded=_coded(args, given.kept.roles))  # type: ignore[arg-type]
        project = replace(project_of(fitted), columns=given.columns)
        project = with_codebook_rows(project, codebook) if codebook else project
        project = read_by_model(project, args.llm) if args.llm else project
        notes = preparation_lines(project.topic_map.preparer)
        notes += advice_lines(project.results, args.pretrained is False)
        outcome = _of_own_texts(project, given.kept, checked, given.numbers)._replace(notes=notes)
    if args.where:
        outcome.notes.insert(0, f"--where kept {len(given.numbers):,} of {given.n_read:,} texts.")
    return _written(outcome, files, given.stored, given.numbers, args)


def _coded(args: Namespace, roles: Roles) -> TakeCodedSheets | None:
    """Read each --coded. Of the input's own workbook, --sheet alone is meant if it is coded."""
    sheets = []
    for name in args.coded or ():
        found = read_coded_sheets(name, args.text or roles.texts, roles.shown)
        if args.sheet and Path(name).resolve() == Path(args.input).resolve():
            named = (
                one for one in found if plain(file_and_sheet(one.name)[1]) == plain(args.sheet)
            )
            found = [one for one in named if has_marks(one, ThemeLookup(Codebook(), True))] or found
        sheets += found
    return TakeCodedSheets(sheets) if sheets else None


def _of_own_texts(
    project: Project, kept: KeptColumns, checked: list[CodedSheet] | None, numbers: np.ndarray
) -> _Outcome:
    if checked:
        sample = checked_sample(checked, project.codebook, project.results, None, numbers)
        rows = np.arange(len(numbers))
        project = project.apply(checks_edit(project.codebook, sample, rows, len(rows)))
    return _Outcome(project, Reporter(project, kept).report(project), [])


def _of_later_texts(
    project: Project,
    given: MapInput,
    checked: list[CodedSheet] | None,
    llm: LanguageModel | None,
    takes_in: bool,
) -> _Outcome:
    """Compare the input with a project's texts. One that is saved again takes the input in."""
    later = project.place(given.answers)
    later.check_comparable()
    later = later_read_by_model(later, llm) if llm else later
    project = later.project
    baseline, kept = file_baseline(later, given.kept, project.columns)
    notes, rows = known_lines(later.is_known, takes_in), later.rows_once_added()
    if takes_in:
        project = project.add(later, given.columns)
        later = later.on(project)
    results, sample = later.results(), None
    if checked:
        sample = checked_sample(checked, project.codebook, results, None, given.numbers)
    if sample and takes_in:
        project = project.apply(checks_edit(project.codebook, sample, rows, len(project.texts)))
    return _Outcome(project, later_report(later, results, kept, baseline, sample), notes)


def _written(
    outcome: _Outcome, files: dict[str, Any], stored: Any, numbers: np.ndarray, args: Namespace
) -> list[str]:
    """Write the files, and return the lines to print."""
    project, (results, kept, report), notes = outcome
    if draft := files["save_model"]:
        saved = project.with_parameters(n_jobs=args.jobs, verbose=False)
        write_map(saved, draft, Path(args.save_model))
        notes = [*notes, _HOLDS_TEXTS]
    if draft := files["save_codebook"]:
        write_codebook(draft, codebook_table(project))
    if draft := files["output"]:
        reported = outcome.reported
        content = findings_page(*reported) if args.no_texts else page(*reported, numbers)
        with writing(draft):
            draft.write_bytes(content.encode())
    if draft := files["slides"]:
        write_slides(draft, report, kept.roles.title)
    if (draft := files["table"]) and args.no_texts:
        write_findings_workbook(draft, results, kept, report)
    elif draft and draft.suffix.lower() == ".xlsx":
        write_report_workbook(draft, results, kept, report, numbers)
    elif draft:
        write_rows(draft, results, stored, numbers)
    if draft := files["save_sample"]:
        write_sample(draft, results, numbers)
        notes = [*notes, _HOW_TO_CHECK]
    elif not len(report.audit):
        notes = [*notes, "To check the coding, write a sample with --save-sample FILE.xlsx."]
    return [*report_lines(report), "", *theme_lines(results, report), "", *notes]


def _is_project(args: Namespace) -> bool:
    """Tell whether the input is a project, which is then reported on as it is."""
    path = Path(args.input).expanduser()
    if not (path.is_file() and is_archive(path)):
        return False
    if args.model or args.where or args.text or args.scheduler:
        raise ValueError(
            f"{args.input} is a project, so it takes no --model, --text, --where or --scheduler."
        )
    return True


def _running(args: Namespace) -> dict[str, Any]:
    return {"n_jobs": args.jobs or -1, "verbose": not args.quiet}


def _build(args: Namespace) -> CorpusMap:
    given, extra = args.stop_words or "", None
    language = args.language or "english"
    pretrained = AUTO if args.pretrained is None else args.pretrained
    is_english = language_codes(language, "--language") == ("en",)
    if given.lower() == "none":
        language = None
        if is_english and pretrained is True:  # The map has no language left to pick a model by.
            pretrained = ENGLISH.address
    elif re.search(r"[./\\]", given) or Path(given).is_file():
        extra = read_words(Path(given).expanduser())
    elif given:
        extra = typed_stop_words(given)
    return CorpusMap(
        args.encoder,
        n_topics=args.topics,
        random_state=args.seed or 0,
        language=language,
        extra_stop_words=extra,
        pretrained=pretrained,
        n_themes=None if _themes_file(args) else args.themes,
        themes=_themes_file(args),
        unit="passage" if args.passages else "text",
        keep_boilerplate=bool(args.keep_boilerplate),
        question=args.question,
        **_running(args),
    )


def _language_model(args: Namespace) -> LanguageModel | None:
    if args.withdraw_llm and not args.model:
        raise ValueError("--withdraw-llm is for a project: as the input, or as --model.")
    if not args.llm:
        if args.llm_url or args.llm_budget is not None or args.llm_language:
            raise ValueError("Name the language model with --llm.")
        return None
    if not args.llm_url:
        raise ValueError("--llm needs --llm-url, such as http://localhost:11434/v1 for Ollama.")
    require("openai", "--llm")
    budget = LanguageModel.budget if args.llm_budget is None else args.llm_budget
    return LanguageModel(args.llm, args.llm_url, budget=budget, language=args.llm_language)


def _themes_file(args: Namespace) -> str | None:
    return args.themes if isinstance(args.themes, str) else None


def _updates_in_place(args: Namespace) -> bool:
    """A map may be saved over the one that it has grown from, since it holds all of that."""
    names = args.model, args.save_model
    return all(names) and len({Path(name).expanduser().resolve() for name in names}) == 1


def _page_beside(name: str) -> Path:
    """Return the name that the page would like, beside the input."""
    path = Path("map" if name == "-" else name).expanduser()
    if path.is_dir():
        path = path.resolve()
        stem = path.name
    else:
        stem = Path(re.sub(r"\.(gz|bz2|xz|zst|zip)$", "", path.name, flags=re.I)).stem
    return path.parent / f"{stem}.html"


def _check_flags(args: Namespace) -> None:
    if args.pretrained and args.encoder:
        raise ValueError("--pretrained and --encoder each name a model. Give only one of them.")
    for flag, (_, endings) in _OUTPUTS.items():
        path = getattr(args, flag)
        if path and endings and Path(path).suffix.lower() not in endings:
            if flag == "output":
                raise ValueError(f"The page must end in .html; got {path}. For rows, use --table.")
            raise ValueError(
                f"--{flag.replace('_', '-')} must end in {' or '.join(endings)}; got {path}."
            )
    if args.no_texts and args.table and not args.table.lower().endswith(".xlsx"):
        raise ValueError(f"{args.table} would hold the texts. With --no-texts, end it in .xlsx.")
    for name in _FITTING_FLAGS if args.model else ():
        if getattr(args, name) is not None:
            flag = "--" + name.replace("_", "-")
            raise ValueError(f"--model applies a fitted map, so {flag} has no effect.")
