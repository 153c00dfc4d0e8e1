"""``dgtext realize``."""

import warnings
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from dgtext.cli._reading import source_of
from dgtext.geometry.liberti._graph import EdgeError
from dgtext.geometry.unfolding._realize import realize
from dgtext.geometry.unfolding._solution import Solution
from dgtext.io._drafts import drafts
from dgtext.io._output import batches_of, write_table
from dgtext.io._safe_text import printable
from dgtext.io.reading._edges import Edges, axis_names, read_edges, read_points
from dgtext.io.reading._source import Source

_WORST = 5


def run(args: Namespace) -> None:
    """Write a point for each vertex, and say how well the points fit."""
    if Path(args.output).suffix.lower() not in (".csv", ".parquet"):
        raise ValueError(f"The output must end in .csv or .parquet; got {args.output}.")
    with ExitStack() as stack:
        [draft] = drafts(stack, [args.output], [args.input, args.fixed])
        edges = read_edges(source_of(args))
        points = read_points(Source(args.fixed), args.k) if args.fixed else {}
        numbers = {name: i for i, name in enumerate(edges.names)}
        if alone := [name for name in points if name not in numbers]:
            if len(alone) == len(points):
                raise ValueError(f"No vertex of {args.fixed}, such as {alone[0]!r}, has an edge.")
            warnings.warn(f"Fixed vertices have no edge: {', '.join(alone[:5])}.", stacklevel=1)
        fixed = {numbers.setdefault(name, len(numbers)): point for name, point in points.items()}
        settings = args.k, args.method, args.starts, args.seed or 0
        try:
            result = realize(
                edges.pairs,
                edges.distances,
                *settings,
                weights=edges.weights,
                fixed=fixed,
                n_jobs=args.jobs or -1,
            )
        except EdgeError as error:
            place, name = edges.places[error.edge], _name(edges, error.edge)
            raise ValueError(f"{args.input}: {place}: the edge {name} {error.cause}.") from None
        axes = dict(zip(axis_names(args.k), result.points.T, strict=True))
        write_table(draft, batches_of({"vertex": [*numbers], **axes}))
    _show(edges, result)
    print(f"Points: {printable(args.output)}")


def _show(edges: Edges, result: Solution) -> None:
    print(f"{len(result.points):,} vertices, {len(edges.pairs):,} edges")
    print(f"Mean error {result.mde:.3g}, largest {result.lde:.3g}")
    if result.exact:
        print("Exact: every edge is met. Other points may meet them too.")
    else:
        print("Not exact: the distances disagree in this dimension, or a better fit was missed.")
    print(f"{'Error':>10} {'Length':>10} {'Wanted':>20}  Worst edges")
    for e in np.argsort(-result.errors, kind="stable")[:_WORST]:
        length = np.hypot.reduce(np.subtract(*result.points[edges.pairs[e]]), initial=0)
        wanted = " to ".join(f"{bound:.6g}" for bound in np.atleast_1d(edges.distances[e]))
        where = f"{printable(_name(edges, e))}, {printable(edges.places[e])}"
        print(f"{result.errors[e]:10.3g} {length:10.6g} {wanted:>20}  {where}")


def _name(edges: Edges, e: int) -> str:
    return "({:.40}, {:.40})".format(*(edges.names[vertex] for vertex in edges.pairs[e]))
