"""The flags that say how to read INPUT and its words, as calls."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from dgtext._core._types import StopWords
from dgtext.io._input import read_records, read_words
from dgtext.io._source import Record, Source
from dgtext.text._languages import LANGUAGES, language_code
from dgtext.text._sentences import split_as_released, split_sentences


def source_of(args: Namespace) -> Source:
    """Gather the flags that a reader takes."""
    return Source(**{name: value for name, value in vars(args).items() if name in Source._fields})


def records_of(
    args: Namespace, needs_labels: bool = False, old_rules: bool = False
) -> Iterator[Record]:
    """Yield the texts of ``args.input``. With ``old_rules``, prose is split as 0.1.0 did."""
    split = partial(split_sentences, language=language_code(args.language or "en", "--language"))
    old = old_rules and not args.language
    return read_records(
        source_of(args)._replace(needs_labels=needs_labels), split_as_released if old else split
    )


def cleaning_of(args: Namespace, keep_all: bool = False) -> dict[str, Any]:
    """Return ``stop_words`` and ``stemmer``. With ``keep_all``, the default is no stop words."""
    language_code(language := args.language or "english", "--language")
    stop_words: StopWords = None if keep_all else language
    if args.stop_words:
        name, path = args.stop_words.lower(), Path(args.stop_words).expanduser()
        if name == "none":
            stop_words = None
        else:
            stop_words = name if name in LANGUAGES and not path.is_file() else read_words(path)
    return {"stop_words": stop_words, "stemmer": args.stemmer and args.stemmer.lower()}
