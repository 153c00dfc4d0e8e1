"""``dgtext embed``."""

import warnings
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
import scipy.sparse as sp
from sklearn.pipeline import make_pipeline
from tqdm import tqdm

import dgtext
from dgtext._validation import as_table
from dgtext.cli._columns import Record
from dgtext.cli._input import labels_of, read_records
from dgtext.cli._output import SUFFIXES, drafts, write_vectors

METHODS = ("vectorizer", "sdp", "qrt", "signature")
_FITTING_FLAGS = ("method", "k", "seed", "supervised", "vectors", "max_words", "save_model")
_BATCH_CHARACTERS, _BATCH_NUMBERS = 2_000_000, 4_000_000


def run(args: Namespace) -> None:
    """Fit a pipeline on the input, or load one; then write one vector per text."""
    _check_flags(args)
    with ExitStack() as stack:
        outputs, inputs = [args.output, args.save_model], [args.input, args.model, args.vectors]
        output, model_file = drafts(stack, outputs, inputs)
        records: Iterable[Record] = read_records(args, args.supervised)
        total = None
        if args.model:
            model = _load(args.model)
        else:
            records = list(records)
            labels, total = labels_of(records) if args.supervised else None, len(records)
            with tqdm(desc=f"Fitting on {total:,} texts", bar_format="{desc}", disable=args.quiet):
                model = _build(args).fit([record.text for record in records], labels)
            if model_file:
                joblib.dump(model, model_file)
        if args.jobs:
            jobs = [name for name in model.get_params() if name.endswith("n_jobs")]
            model.set_params(**dict.fromkeys(jobs, args.jobs))
        bar = stack.enter_context(
            tqdm(total=total, desc="Embedding", unit=" texts", disable=args.quiet, delay=0.01)
        )
        write_vectors(output, _batches(model, records, args.with_text, bar))


def _check_flags(args: Namespace) -> None:
    suffix = Path(args.output).suffix.lower()
    if suffix not in SUFFIXES:
        raise ValueError(f"The output must end in {', '.join(SUFFIXES)}; got {args.output}.")
    if args.with_text and suffix == ".npy":
        raise ValueError("--with-text needs .csv or .parquet output.")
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


def _load(path: str) -> Any:
    try:
        model = joblib.load(path)
    except OSError:
        raise
    except Exception as error:  # Unpickling a damaged file may raise anything.
        raise ValueError(f"{path} is not a saved pipeline, or is damaged ({error!r}).") from None
    if not (hasattr(model, "transform") and hasattr(model, "get_params")):
        raise ValueError(f"{path} holds a {type(model).__name__}, which is not a transformer.")
    return model


def _batches(
    model: Any, records: Iterable[Record], with_text: bool, bar: Any
) -> Iterator[pd.DataFrame]:
    """Embed a bounded amount at a time. The first text goes alone, to learn the width."""
    batch: list[Record] = []
    size, most_rows = 0, 1

    def embed() -> pd.DataFrame:
        texts = [record.text for record in batch]
        table = as_table(model.transform(texts), len(texts), "The model")
        frame = pd.DataFrame(table.toarray() if sp.issparse(table) else table).add_prefix("x")
        if len(frame) > 2 and frame.any(axis=1).mean() < 0.5:
            warnings.warn(
                "Most vectors are zero: their texts have too few known words.", stacklevel=1
            )
        if with_text:
            # JSON can spell half a surrogate pair, which no file can hold.
            frame.insert(0, "text", [text.encode(errors="replace").decode() for text in texts])
        bar.update(len(texts))
        return frame

    for record in records:
        batch.append(record)
        size += len(record.text) + 50
        if size >= _BATCH_CHARACTERS or len(batch) >= most_rows:
            yield (frame := embed())
            batch, size, most_rows = [], 0, _BATCH_NUMBERS // frame.shape[1]
    if batch:
        yield embed()
