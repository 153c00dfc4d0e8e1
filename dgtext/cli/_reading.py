"""The flags that say how to read INPUT, as a call."""

from argparse import Namespace
from collections.abc import Iterator

from dgtext.io._input import read_records
from dgtext.io._source import Record, Source
from dgtext.text._sentences import split_sentences


def records_of(args: Namespace, needs_labels: bool = False) -> Iterator[Record]:
    """Yield the texts of ``args.input``."""
    given = {name: value for name, value in vars(args).items() if name in Source._fields}
    return read_records(Source(**given, needs_labels=needs_labels), split_sentences)
