"""``dgtext embed``."""

import warnings
from argparse import Namespace
from collections.abc import Iterable
from contextlib import ExitStack, closing
from itertools import compress
from pathlib import Path

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline
from tqdm import tqdm

import dgtext
from dgtext._core._saved import follows_old_rules
from dgtext.cli._reading import cleaner_settings, pretrained_setting, records_of
from dgtext.clouds._table import WordTable
from dgtext.features.whole_text._column import are_few
from dgtext.io._drafts import drafts
from dgtext.io._models import load_model, save_model
from dgtext.io._output import WRITERS, batch_of, write_table
from dgtext.io.reading._source import Record
from dgtext.io.values._labels import labels_of
from dgtext.streaming import embedded

_FITTING_FLAGS = (
    "method",
    "k",
    "seed",
    "supervised",
    "target_type",
    "vectors",
    "pretrained",
    "max_words",
    "save_model",
    "stop_words",
    "stemmer",
)


def run(args: Namespace) -> None:
    """Fit a pipeline on the input, or load one; then write one vector per text."""
    _check_flags(args)
    with ExitStack() as stack:
        outputs = [args.output, args.save_model]
        inputs = [args.input, args.model, args.vectors, args.stop_words]
        output, model_file = drafts(stack, outputs, inputs)
        records: Iterable[Record]
        if args.model:
            model, total = load_model(args.model), None
            records = records_of(args, old_rules=follows_old_rules(model))
        else:
            records = list(records_of(args, args.supervised))
            model, table = _fit(args, records)
            total = len(records)
            if model_file:
                save_model(model, model_file)
            if table is not None:
                write_table(output, iter([batch_of(records, table, args.with_text)]))
                return
        _set_threads(model, args)
        bar = stack.enter_context(
            tqdm(total=total, desc="Embedding", unit=" texts", disable=args.quiet, delay=0.01)
        )
        batches = embedded(model, records, args.with_text, args.scheduler, bar.update)
        write_table(output, stack.enter_context(closing(batches)))


def _fit(args: Namespace, records: list[Record]) -> tuple[BaseEstimator, np.ndarray | None]:
    """Return the model, and its rows if they are cross-fitted, which ``transform``'s are not."""
    texts, labels, kind = [record.text for record in records], None, "auto"
    if args.supervised:
        labels, kind = labels_of(records, args.target_type or kind)
    model = _build(args, kind)
    with tqdm(desc=f"Fitting on {len(texts):,} texts", bar_format="{desc}", disable=args.quiet):
        if args.supervised and isinstance(model, dgtext.DGVectorizer):
            return model, _labelled_rows(model, texts, labels or [])
        return model.fit(texts, labels), None


def _labelled_rows(
    model: "dgtext.DGVectorizer", texts: list[str], labels: list[object]
) -> np.ndarray:
    """Fit, and return every text's row. Where labels are few, the rest go in as ``unlabelled``."""
    has_label = np.array([label is not None for label in labels])
    if not (has_label.any() and are_few(has_label.sum(), len(texts))):
        return np.asarray(model.fit_transform(texts, labels))
    others, table = [*compress(texts, ~has_label)], np.empty((len(texts), model.n_components))
    model.set_params(unlabelled=others)
    table[has_label] = model.fit_transform(
        [*compress(texts, has_label)], [*compress(labels, has_label)]
    )
    table[~has_label] = model.transform(others)
    model.set_params(unlabelled=None)  # A saved model need not hold them.
    return table


def _set_threads(model: BaseEstimator, args: Namespace) -> None:
    """Give each step the threads of ``--jobs``. A cluster's worker has one for each batch."""
    if args.jobs or args.scheduler:
        jobs = [name for name in model.get_params() if name.endswith("n_jobs")]
        model.set_params(**dict.fromkeys(jobs, args.jobs or 1))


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
    if args.scheduler and args.jobs:
        raise ValueError("With --scheduler the cluster's workers are used, so drop --jobs.")
    if args.label and not args.supervised:
        warnings.warn("The labels are not used without --supervised.", stacklevel=1)
    if args.max_words and args.method not in ("sdp", "qrt"):
        raise ValueError("--max-words needs --method sdp or qrt.")
    if args.target_type and not args.supervised:
        raise ValueError("--target-type needs --supervised.")
    if args.vectors and args.supervised and args.method not in (None, "vectorizer"):
        raise ValueError("--vectors with --supervised needs the default method.")
    if args.pretrained and args.method not in (None, "vectorizer"):
        raise ValueError("--pretrained needs the default method.")


def _build(args: Namespace, target_type: str) -> BaseEstimator:
    k, seed, default = args.k or 10, args.seed or 0, args.method in (None, "vectorizer")
    cleaning = cleaner_settings(args, keep_all=default and args.supervised)
    if default:
        settings = {"n_jobs": args.jobs, "vectors": args.vectors, "target_type": target_type}
        settings["pretrained"] = pretrained_setting(args)
        if args.supervised and not (args.stop_words or args.language):
            cleaning["stop_words"] = "auto"
        return dgtext.DGVectorizer(k, args.supervised, seed, **settings, **cleaning)
    words: WordTable = dgtext.CorpusRealizer(k, args.supervised, seed, target_type=target_type)
    if args.vectors:
        words = dgtext.WordVectors(args.vectors)
    if args.method == "signature":
        return make_pipeline(dgtext.TextCleaner(**cleaning), words, dgtext.PersistenceSignature())
    realizer = dgtext.DGRealizer(k, args.method, anchors=words, random_state=seed, n_jobs=args.jobs)
    stack = dgtext.StackPad(args.max_words)
    return make_pipeline(dgtext.TextCleaner(**cleaning), dgtext.GraphOfWords(), realizer, stack)
