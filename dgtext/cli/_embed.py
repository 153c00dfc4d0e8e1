"""``dgtext embed``."""

import warnings
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import scipy.sparse as sp
from sklearn.pipeline import make_pipeline
from tqdm import tqdm

import dgtext
from dgtext._core._validation import as_table
from dgtext.cli._reading import records_of
from dgtext.io._drafts import drafts
from dgtext.io._input import labels_of
from dgtext.io._models import load_model, save_model
from dgtext.io._output import WRITERS, Batch, batch_of, write_table
from dgtext.io._source import Record

_FITTING_FLAGS = ("method", "k", "seed", "supervised", "vectors", "max_words", "save_model")
_BATCH_CHARACTERS, _BATCH_NUMBERS = 2_000_000, 4_000_000


def run(args: Namespace) -> None:
    """Fit a pipeline on the input, or load one; then write one vector per text."""
    _check_flags(args)
    with ExitStack() as stack:
        outputs, inputs = [args.output, args.save_model], [args.input, args.model, args.vectors]
        output, model_file = drafts(stack, outputs, inputs)
        records: Iterable[Record] = records_of(args, args.supervised)
        total = None
        if args.model:
            model = load_model(args.model)
        else:
            records = list(records)
            labels, total = labels_of(records) if args.supervised else None, len(records)
            with tqdm(desc=f"Fitting on {total:,} texts", bar_format="{desc}", disable=args.quiet):
                model = _build(args).fit([record.text for record in records], labels)
            if model_file:
                save_model(model, model_file)
        if args.jobs:
            jobs = [name for name in model.get_params() if name.endswith("n_jobs")]
            model.set_params(**dict.fromkeys(jobs, args.jobs))
        bar = stack.enter_context(
            tqdm(total=total, desc="Embedding", unit=" texts", disable=args.quiet, delay=0.01)
        )
        write_table(output, _batches(model, records, args.with_text, bar))


def _check_flags(args: Namespace) -> None:
    suffix = Path(args.output).suffix.lower()
    if suffix not in WRITERS:
        raise ValueError(f"The output must end in {', '.join(WRITERS)}; got {args.output}.")
    if (args.with_text or args.keep) and suffix == ".npy":
        raise ValueError(
            f"{'--keep' if args.keep else '--with-text'} needs .csv or .parquet output."
        )
    for name in _FITTING_FLAGS if args.model else ():
        if getattr(args, name) is not None and getattr(args, name) is not False:
            flag = "-k" if name == "k" else "--" + name.replace("_", "-")
            raise ValueError(f"--model applies a fitted pipeline, so {flag} has no effect.")
    if args.label and not args.supervised:
        warnings.warn("The labels are not used without --supervised.", stacklevel=1)
    if args.max_words and args.method not in ("sdp", "qrt"):
        raise ValueError("--max-words needs --method sdp or qrt.")
    if args.vectors and (args.method in (None, "vectorizer") or args.supervised):
        raise ValueError("--vectors needs --method sdp, qrt or signature, and no --supervised.")


def _build(args: Namespace) -> Any:
    k, seed = args.k or 10, args.seed or 0
    if args.method in (None, "vectorizer"):
        return dgtext.DGVectorizer(k, args.supervised, seed)
    words: Any = dgtext.CorpusRealizer(k, args.supervised, seed)
    if args.vectors:
        words = dgtext.WordVectors(args.vectors)
    if args.method == "signature":
        return make_pipeline(dgtext.TextCleaner(), words, dgtext.PersistenceSignature())
    realizer = dgtext.DGRealizer(k, args.method, anchors=words, random_state=seed, n_jobs=args.jobs)
    stack = dgtext.StackPad(args.max_words)
    return make_pipeline(dgtext.TextCleaner(), dgtext.GraphOfWords(), realizer, stack)


def _batches(model: Any, records: Iterable[Record], with_text: bool, bar: Any) -> Iterator[Batch]:
    """Embed a bounded amount at a time. The first text goes alone, to learn the width."""
    batch: list[Record] = []
    size, most_rows = 0, 1

    def embed() -> Batch:
        texts = [record.text for record in batch]
        table = as_table(model.transform(texts), len(texts), "The model")
        table = table.toarray() if sp.issparse(table) else table
        if len(table) > 2 and table.any(axis=1).mean() < 0.5:
            warnings.warn(
                "Most vectors are zero: their texts have too few known words.", stacklevel=1
            )
        bar.update(len(texts))
        return batch_of(batch, table, with_text)

    for record in records:
        batch.append(record)
        size += len(record.text) + 50
        if size >= _BATCH_CHARACTERS or len(batch) >= most_rows:
            yield (done := embed())
            batch, size, most_rows = [], 0, _BATCH_NUMBERS // done.vectors.shape[1]
    if batch:
        yield embed()
