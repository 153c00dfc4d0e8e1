"""From the flags of ``dgtext map`` to its files and its summary."""

import re
import warnings
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dgtext.cli._reading import typed_stop_words
from dgtext.cli.mapping._input import MapInput, file_name, input_respondents, read_input
from dgtext.cli.mapping._streaming import records_to_stream, stream
from dgtext.cli.mapping._summary import (
    advice_lines,
    known_lines,
    preparation_lines,
    report_lines,
    theme_lines,
)
from dgtext.encoders._model_names import ENGLISH
from dgtext.findings._baselines import Baseline
from dgtext.findings._results import MapResults
from dgtext.findings.answers._building import report_on
from dgtext.findings.answers._report import Report
from dgtext.io._drafts import drafts, free_name, writing
from dgtext.io._safe_text import printable
from dgtext.io._workbook import check_sheet_rows
from dgtext.io.reading._input import read_words
from dgtext.maps._corpus_map import (
    CorpusMap,
    project_of,
    results_of,
    running_of,
    topic_map_of,
    with_project,
)
from dgtext.maps._loading import load
from dgtext.maps._project_file import write_map
from dgtext.maps._report import checks_of, context_of, file_baseline, own_baselines, retester_of
from dgtext.maps.codebook._entries import read_entries
from dgtext.maps.themes._checked import checked_cells
from dgtext.maps.themes._coded import CodedSheet
from dgtext.passages._settings import AUTO
from dgtext.passages.preparing._answers import Answers
from dgtext.reports._kept import KeptColumns
from dgtext.reports._page import page
from dgtext.reports.files._sample import write_sample
from dgtext.reports.files._slides import write_slides
from dgtext.reports.files._tables import write_codebook, write_report_workbook, write_rows
from dgtext.text.languages._languages import language_codes
from dgtext.topics.growing._known import known_rows

_FITTING_FLAGS = (
    *("topics", "themes", "coded", "encoder", "pretrained", "seed", "stop_words"),
    *("passages", "keep_boilerplate"),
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
_HOW_TO_CHECK = (
    "Go down the sample in order, and put an x under each theme that a text speaks of. Then run "
    "this command again, with --checked in the place of --save-sample."
)


class _Outcome(NamedTuple):
    """What the work has found, and the lines that close the summary."""

    model: CorpusMap
    results: MapResults
    kept: KeptColumns
    baselines: list[Baseline]
    notes: list[str]


def run(args: Namespace) -> None:
    """Map the input, or place it on a saved map; write what was asked for, and sum it up."""
    _check_flags(args)
    with ExitStack() as stack:
        if not any(getattr(args, flag) for flag in _OUTPUTS):
            args.output = str(stack.enter_context(free_name(_page_beside(args.input))))
        outputs = [getattr(args, flag) for flag in _OUTPUTS]
        inputs = [args.input, args.stop_words, args.codebook, args.coded, args.checked]
        updated = args.save_model if _updates_in_place(args) else None
        inputs += [_themes_file(args), None if updated else args.model]
        files = dict(zip(_OUTPUTS, drafts(stack, outputs, inputs, updated), strict=True))
        model = load(args.model) if args.model else _build(args)
        model.set_params(n_jobs=args.jobs or -1, verbose=not args.quiet)
        if args.codebook and args.model:
            model.apply_codebook(args.codebook)
        respondents = input_respondents(args)
        records, is_streamed = records_to_stream(iter(respondents), args)
        if is_streamed:
            lines = [*stream(model, records, files["table"], args), *respondents.lines, ""]
        else:
            lines = _report(model, read_input(args, records, respondents), files, args)
    written = ((kind, getattr(args, flag)) for flag, (kind, _) in _OUTPUTS.items())
    print(*lines, *(f"{kind}: {printable(path)}" for kind, path in written if path), sep="\n")


def _report(
    model: CorpusMap, given: MapInput, files: dict[str, Path | None], args: Namespace
) -> list[str]:
    """Do the work on all the texts at once, write the files, and return the lines to print."""
    checked = args.checked and CodedSheet.read(args.checked)
    _check_before_the_work(args, given)
    work = _place_batch if args.model else _fit
    model, results, kept, baselines, notes = work(model, given, args)
    given = given._replace(kept=kept)
    cells = checked_cells(checked, results, None, given.numbers) if checked else None
    fitted = project_of(model).fitted
    checks = checks_of(fitted, results, cells, retester_of(fitted, running_of(model)))
    report = report_on(results, context_of(given.kept, baselines, checks))
    _write_model(files, model, args)
    _write_report(files, results, report, given)
    closing = _closing_lines(notes, given, report, args)
    return [*report_lines(report), "", *theme_lines(results, report), "", *closing]


def _write_model(files: dict[str, Path | None], model: CorpusMap, args: Namespace) -> None:
    if draft := files["save_model"]:
        model.set_params(n_jobs=args.jobs, verbose=False)
        write_map(model, draft, Path(args.save_model), project_of(model).is_edited)
    if draft := files["save_codebook"]:
        write_codebook(draft, model.codebook())


def _write_report(
    files: dict[str, Path | None], results: MapResults, report: Report, given: MapInput
) -> None:
    if draft := files["output"]:
        content = page(results, given.kept, report, given.numbers)
        with writing(draft):
            draft.write_bytes(content.encode())
    if draft := files["slides"]:
        write_slides(draft, report, given.kept.roles.title)
    if draft := files["save_sample"]:
        write_sample(draft, results, given.numbers)
    if (draft := files["table"]) and draft.suffix.lower() == ".xlsx":
        write_report_workbook(draft, results, given.kept, report, given.numbers)
    elif draft:
        write_rows(draft, results, given.stored, given.numbers)


def _fit(model: CorpusMap, given: MapInput, args: Namespace) -> _Outcome:
    coded = args.coded and CodedSheet.read(args.coded, args.text, given.kept.cells)
    model.fit(given.texts, coded=coded or None)
    if args.codebook:
        model.apply_codebook(args.codebook)
    project = project_of(model).with_cells(given.kept.cells).with_roles(given.kept.roles)
    results, notes = results_of(model), preparation_lines(topic_map_of(model).preparer)
    notes += advice_lines(results, args.pretrained is False)
    baselines = own_baselines(project.fitted, results, given.kept, running_of(model))
    model = with_project(model, project) if args.save_model else model
    return _Outcome(model, results, given.kept, baselines, notes)


def _place_batch(model: CorpusMap, given: MapInput, args: Namespace) -> _Outcome:
    """Compare the input with a saved map's texts. A map that is saved again takes the input in."""
    earlier, answers, kept = results_of(model), Answers.of(given.texts), given.kept
    project_of(model).check_comparable(answers, given.n_questions)
    new_groups, is_known = model.emerging(given.texts), known_rows(earlier.texts, answers.texts)
    baseline, kept = file_baseline(project_of(model), earlier, kept, is_known, new_groups)
    baselines = [baseline]
    if args.save_model and not is_known.all():
        model = _taken_in(model, given, np.flatnonzero(~is_known), file_name(args))
    results = results_of(model, given.texts)
    if kept.compared or (is_known.all() and kept.periods):
        baselines = kept.baselines(results.has_answer)
    return _Outcome(model, results, kept, baselines, known_lines(is_known, bool(args.save_model)))


def _taken_in(model: CorpusMap, given: MapInput, new: np.ndarray, name: str) -> CorpusMap:
    """Add the ``new`` rows of a file to a map, with their columns."""
    roles = given.kept.roles._replace(
        title="", compare=None, latest_file=(name, len(model.labels_))
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* on the map already")  # The summary says so.
        model.update(given.texts)
    return with_project(
        model, project_of(model).with_cells(given.kept.cells, new).with_roles(roles)
    )


def _closing_lines(notes: list[str], given: MapInput, report: Report, args: Namespace) -> list[str]:
    lines = (
        [f"--where kept {len(given.numbers):,} of {given.n_read:,} texts."] if args.where else []
    )
    if args.save_model:
        notes = [*notes, "The model holds every text that its map has taken in."]
    if args.save_sample:
        notes = [*notes, _HOW_TO_CHECK]
    elif not len(report.audit):
        notes = [*notes, "To check the coding, write a sample with --save-sample FILE.xlsx."]
    return lines + notes


def _build(args: Namespace) -> CorpusMap:
    given, extra = args.stop_words or "", None
    language, pretrained = (
        args.language or "english",
        AUTO if args.pretrained is None else args.pretrained,
    )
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
    )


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
    for name in _FITTING_FLAGS if args.model else ():
        if getattr(args, name) is not None:
            flag = "--" + name.replace("_", "-")
            raise ValueError(f"--model applies a fitted map, so {flag} has no effect.")


def _check_before_the_work(args: Namespace, given: MapInput) -> None:
    if args.codebook:
        read_entries(args.codebook)
    if args.table and args.table.lower().endswith(".xlsx"):
        check_sheet_rows(len(given.numbers))
