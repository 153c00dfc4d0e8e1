"""``dgtext cross-eval`` and ``dgtext compare``."""

import re
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from dgtext import evaluation
from dgtext.cli._reading import cleaner_settings, pretrained_setting, records_of
from dgtext.evaluation._report import ScoreReport
from dgtext.io._drafts import drafts
from dgtext.io.values._labels import labels_of

_REGRESSION = re.compile("r2|error|variance|deviance")  # In the names of such scorers.


def cross_eval(args: Namespace) -> None:
    """Rerun Liberti's experiment on the input."""

    def experiment(**shared: Any) -> ScoreReport:
        return evaluation.cross_evaluate(
            [record.text for record in records_of(args)],
            anchors="corpus" if args.anchored else None,
            n_clusters="silhouette" if args.silhouette else "paper",
            n_seeds=args.seeds,
            **cleaner_settings(args),
            **shared,
        )

    _report(args, experiment)


def compare(args: Namespace) -> None:
    """Score each representation on the input's labels."""

    def experiment(**shared: Any) -> ScoreReport:
        records = list(records_of(args, needs_labels=True))
        kind = args.target_type or "auto"
        lists = any(isinstance(record.label, tuple) for record in records)
        if kind == "auto" and args.scoring and not lists and not _REGRESSION.search(args.scoring):
            kind = "multiclass"
        labels, kind = labels_of(records, kind)
        return evaluation.compare(
            [record.text for record in records],
            labels,
            cv=args.folds,
            scoring=args.scoring,
            target_type=kind,
            pretrained=pretrained_setting(args),
            **cleaner_settings(args, keep_all=True),
            **shared,
        )

    _report(args, experiment)


def _report(args: Namespace, experiment: Callable[..., ScoreReport]) -> None:
    with ExitStack() as stack:
        page, table = drafts(stack, [args.html, args.csv], [args.input, args.stop_words])
        result = experiment(
            n_components=args.k or 10,
            random_state=args.seed or 0,
            n_jobs=args.jobs,
            verbose=not args.quiet,
        )
        if page:
            result.to_html(page)
        if table:
            result.to_csv(table)
    print(result)
