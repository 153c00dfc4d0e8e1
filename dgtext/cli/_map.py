"""``dgtext map``."""

import re
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from dgtext.cli._reading import records_of, typed_stop_words
from dgtext.io._drafts import drafts, writing
from dgtext.io._models import load_model, save_model
from dgtext.io._output import batches_of, kept_columns, write_table
from dgtext.io._safe_text import printable
from dgtext.io.reading._columns import find_column
from dgtext.io.reading._input import read_words
from dgtext.maps._corpus_map import CorpusMap, results_of
from dgtext.maps._results import NO_TOPIC, MapResults
from dgtext.maps._tables import free_names, text_table
from dgtext.maps.views._page import page
from dgtext.text.languages._languages import language_code

_FITTING_FLAGS = "topics", "encoder", "seed", "stop_words", "save_model"


def run(args: Namespace) -> None:
    """Map the input, or place it on a saved map; write what was asked for, and list the topics."""
    _check_flags(args)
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
    show_topics(results)
    for kind, path in zip(("Page", "Table", "Model"), outputs, strict=True):
        if path:
            print(f"{kind}: {printable(path)}")


def show_topics(results: MapResults, most: int | None = None) -> None:
    """Print the topics' numbers, sizes and names, and the rest of their phrases."""
    sizes, table = results.sheet.sizes(len(results.topics)), results.topics.iloc[:most]
    print("Topic    Texts  Name")
    for number, name, phrases in table[["name", "phrases"]].itertuples():
        others = [phrase for phrase in phrases if phrase not in name.split(", ")][:3]
        more = f"  ({', '.join(others)})" if others else ""
        print(f"{number:5} {sizes[number]:8,}  {printable(name + more)}")
    if sizes[-1] and most is None:
        print(f"{-1:5} {sizes[-1]:8,}  {NO_TOPIC}: empty, or with no word that the map knows")


def _write_rows(path: Path, results: MapResults, columns: dict[str, list[object]]) -> None:
    """Write a table of the user's ``columns``, and then of what the map says of each text."""
    frame = text_table(results)
    kept = dict(zip(free_names(columns), columns.values(), strict=True))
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
    language_code(language := args.language or "english", "--language")
    if given.lower() == "none":
        language = None
    elif re.search(r"[./\\]", given) or Path(given).is_file():
        extra = read_words(Path(given).expanduser())
    elif given:
        extra = typed_stop_words(given)
    settings = {"n_topics": args.topics, "random_state": args.seed or 0}
    return CorpusMap(args.encoder, language=language, extra_stop_words=extra, **settings)


def _load(name: str) -> CorpusMap:
    model = load_model(name)
    if not isinstance(model, CorpusMap) or not hasattr(model, "topics_"):
        raise ValueError(f"{name} is not a fitted map. Make one with dgtext map --save-model.")
    return model


def _title(args: Namespace) -> str:
    return "Map of texts" if args.input == "-" else Path(args.input).resolve().name


def _check_flags(args: Namespace) -> None:
    if not (args.output or args.table or args.save_model):
        raise ValueError("Name a file to write, as in -o map.html.")
    if args.output and Path(args.output).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The page must end in .html; got {args.output}. For rows, use --table.")
    if args.table and Path(args.table).suffix.lower() not in (".csv", ".parquet"):
        raise ValueError(f"--table must end in .csv or .parquet; got {args.table}.")
    for name in _FITTING_FLAGS if args.model else ():
        if getattr(args, name) is not None:
            flag = "--" + name.replace("_", "-")
            raise ValueError(f"--model applies a fitted map, so {flag} has no effect.")
