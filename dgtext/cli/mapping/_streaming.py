"""A later file of any size through a saved map, into a table. Memory does not grow with it."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from dgtext._core import _limits
from dgtext.cli.mapping._input import answers_in
from dgtext.io._output import OutputRows, batches_of, kept_columns, write_table
from dgtext.io._safe_text import printable
from dgtext.io.reading._source import Record
from dgtext.maps._corpus_map import CorpusMap, map_of, project_of
from dgtext.passages.preparing._preparer import Answers
from dgtext.project._project import Project
from dgtext.reports.files._tables import Columns, beside_kept, coded_rows
from dgtext.streaming import record_batches, worked_on

_BATCH = 10_000
# What these flags ask for takes all the texts at once.
_OF_A_REPORT = (
    *("output", "slides", "save_sample", "save_model", "save_codebook", "checked"),
    *("label", "date", "compare", "where", "by", "period", "since", "llm"),
)
_Counts = dict[str, np.ndarray]


class _CodedBatch(NamedTuple):
    rows: Columns
    owners: np.ndarray | None  # The text of each row, if the rows are of units.
    counts: _Counts


def records_to_stream(records: Iterator[Record], args: Namespace) -> tuple[Iterator[Record], bool]:
    """Return the input's records, and whether they are to be streamed."""
    is_for_a_table = args.model and args.table and not args.table.lower().endswith(".xlsx")
    may_stream = is_for_a_table and not any(getattr(args, flag) for flag in _OF_A_REPORT)
    if args.scheduler and not may_stream:
        raise ValueError(
            "--scheduler codes a file by --model into a --table of .csv or .parquet. It writes no "
            "report, so it takes no other output, and no flag such as --label, --date or --where."
        )
    head = [*islice(records, _limits.REPORTED_TEXTS + 1)] if may_stream else []
    is_streamed = bool(args.scheduler) or len(head) > _limits.REPORTED_TEXTS
    return _joined(head, records), is_streamed


def _joined(head: list[Record], rest: Iterator[Record]) -> Iterator[Record]:
    """Yield both, and let go of each record of the head as it goes."""
    head.reverse()
    while head:
        yield head.pop()
    yield from rest


def stream(project: Project, records: Iterator[Record], draft: Path, args: Namespace) -> list[str]:
    """Write the table, and return the lines that sum it up."""
    model = map_of(project.recoded())  # That is what goes to the workers of a cluster.
    model.set_params(n_jobs=1 if args.scheduler else args.jobs or -1, verbose=False)
    totals, n_done = Counter[tuple[str, int]](), 0

    def tables() -> Iterator[OutputRows]:
        nonlocal n_done
        for batch, (rows, owners, counts) in coded:
            numbers = np.array([record.number for record in batch])
            yield from batches_of(beside_kept(rows, owners, kept_columns(batch), numbers))
            totals.update(
                {(title, i): int(n) for title in counts for i, n in enumerate(counts[title])}
            )
            n_done += len(batch)
            bar.update(len(batch))

    question_column = args.question_column or project.columns.roles.question
    answers_of = partial(answers_in, question_column=question_column)
    batches, work = record_batches(records, _BATCH), partial(_coded, model)
    with (
        closing(worked_on(batches, answers_of, work, args.scheduler)) as coded,
        tqdm(desc="Coding", unit=" texts", disable=args.quiet) as bar,
    ):
        write_table(draft, tables())
    return _summary(n_done, totals, project.results.theme_names)


def _coded(model: CorpusMap, answers: Answers) -> _CodedBatch:
    later = project_of(model).place(answers)
    later.check_questions()
    results = later.lone_results()
    rows, owners = coded_rows(results), results.sheet.rows
    rows["duplicate_group"] = np.full(len(rows["text"]), np.nan)  # That takes all the texts.
    return _CodedBatch(rows, owners if results.is_cut else None, results.theme_counts)


def _summary(n_texts: int, totals: Counter[tuple[str, int]], names: list[str]) -> list[str]:
    titles = [*dict.fromkeys(title for title, _ in totals)]
    lines = [
        f"{n_texts:,} texts were coded in batches. For findings and duplicates, add -o PAGE.html.",
        "",
        "".join(f"{title.replace('size', 'texts').title():>12}" for title in titles) + "  Theme",
    ]
    for theme in sorted(range(len(names) - 1), key=lambda theme: -totals["size", theme]):
        counts = "".join(f"{totals[title, theme]:12,}" for title in titles)
        lines.append(f"{counts}  {printable(names[theme])}")
    return lines
