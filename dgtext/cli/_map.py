"""``dgtext map``."""

import os
import re
from argparse import Namespace
from contextlib import ExitStack
from itertools import chain, count
from pathlib import Path

from dgtext.cli._reading import records_of, typed_stop_words
from dgtext.cli._summary import advice_lines, theme_lines
from dgtext.encoders._model_files import ENGLISH
from dgtext.io._drafts import drafts, writing
from dgtext.io._models import load_model, save_model
from dgtext.io._output import batches_of, kept_columns, write_table
from dgtext.io._safe_text import printable
from dgtext.io.reading._columns import find_column
from dgtext.io.reading._input import read_words
from dgtext.maps._corpus_map import CorpusMap, results_of
from dgtext.maps._results import MapResults
from dgtext.maps._tables import free_names, later_headings, text_table
from dgtext.maps.views._page import page
from dgtext.text.languages._languages import language_code

_FITTING_FLAGS = "topics", "themes", "encoder", "pretrained", "seed", "stop_words", "save_model"


def run(args: Namespace) -> None:
    """Map the input, or place it on a saved map; write what was asked for, and list the themes."""
    _check_flags(args)
    if not (args.output or args.table or args.save_model):
        args.output = _page_beside(args.input)
    with ExitStack() as stack:
        outputs = [args.output, args.table, args.save_model]
        inputs = [args.input, args.model, args.stop_words]
        page_file, table, saved = drafts(stack, outputs, inputs)
        model = _load(args.model) if args.model else _build(args)
        texts, columns, label = _read(args)
        model.set_params(n_jobs=args.jobs or -1, verbose=not args.quiet)
        results = results_of(model, texts) if args.model else results_of(model.fit(texts))
        if saved:
            save_model(model.set_params(n_jobs=args.jobs, verbose=False), saved)
        if table:
            _write_rows(table, results, columns)
        if page_file:
            content = page(results, args.title or _title(args), columns, label)
            with writing(page_file):
                page_file.write_bytes(content.encode())
    print(*theme_lines(results), sep="\n")
    if not args.model:
        for line in advice_lines(results, bool(args.pretrained or args.encoder)):
            print(line)
    for kind, path in zip(("Page", "Table", "Model"), outputs, strict=True):
        if path:
            print(f"{kind}: {printable(path)}")


def _write_rows(path: Path, results: MapResults, columns: dict[str, list[object]]) -> None:
    """Write a table of the user's ``columns``, and then of what the map says of each text."""
    kept = dict(zip(free_names(columns), columns.values(), strict=True))
    frame = text_table(results).rename(columns=later_headings(kept))
    write_table(path, batches_of(kept | {name: frame[name].to_numpy() for name in frame}))


def _read(args: Namespace) -> tuple[list[str], dict[str, list[object]], str | None]:
    """Return the texts, the kept columns, and the label's column as the file spells it."""
    keep = [*args.keep, *([args.label] if args.label else [])]
    records = list(records_of(Namespace(**vars(args) | {"keep": keep, "label": None})))
    columns = kept_columns(records)
    label = args.label and [*columns][find_column([*columns], args.label, "label")]
    return [record.text for record in records], columns, label


def _build(args: Namespace) -> CorpusMap:
    given, extra = args.stop_words or "", None
    language, pretrained = args.language or "english", args.pretrained or False
    is_english = language_code(language, "--language") == "en"
    if given.lower() == "none":  # The map then has no language to pick a model by.
        language, pretrained = (
            None,
            ENGLISH.address if is_english and pretrained is True else pretrained,
        )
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
        n_themes=args.themes,
    )


def _load(name: str) -> CorpusMap:
    model = load_model(name)
    if not isinstance(model, CorpusMap) or not hasattr(model, "topics_"):
        raise ValueError(f"{name} is not a fitted map. Make one with dgtext map --save-model.")
    return model


def _page_beside(name: str) -> str:
    """Return a name for the page that is beside the input, and that no file has."""
    path = Path("map" if name == "-" else name).expanduser()
    if path.is_dir():
        path = path.resolve()
        stem = path.name
    else:
        stem = Path(re.sub(r"\.(gz|bz2|xz|zst|zip)$", "", path.name, flags=re.I)).stem
    endings = chain([".html"], (f"-{number}.html" for number in count(2)))
    pages = (path.parent / (stem + ending) for ending in endings)
    return str(next(page for page in pages if not os.path.lexists(page)))


def _title(args: Namespace) -> str:
    return "Map of texts" if args.input == "-" else Path(args.input).resolve().name


def _check_flags(args: Namespace) -> None:
    if args.pretrained and args.encoder:
        raise ValueError("--pretrained and --encoder each name a model. Give only one of them.")
    if args.output and Path(args.output).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The page must end in .html; got {args.output}. For rows, use --table.")
    if args.table and Path(args.table).suffix.lower() not in (".csv", ".parquet"):
        raise ValueError(f"--table must end in .csv or .parquet; got {args.table}.")
    for name in _FITTING_FLAGS if args.model else ():
        if getattr(args, name) is not None:
            flag = "--" + name.replace("_", "-")
            raise ValueError(f"--model applies a fitted map, so {flag} has no effect.")
