"""The main job on a file that comes with dgtext, or on the user's texts. It needs no network.

The comments of ``meal-kits.csv`` are made up. Each joins some model-written sentences at random,
and has a made-up rating. From April on, more of them complain of the delivery.
"""

import shlex
import sys
import time
from argparse import Namespace
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

import dgtext
from dgtext.cli._reading import cleaner_settings, records_of
from dgtext.cli.mapping._summary import report_lines
from dgtext.clouds._table import WordTable
from dgtext.findings.answers._report import Report
from dgtext.geometry._point_sets import unit_rows
from dgtext.io._drafts import drafts, writing
from dgtext.io._safe_text import printable
from dgtext.maps._corpus_map import map_report
from dgtext.reports._columns import Roles
from dgtext.text.languages._languages import stop_list

_TITLE = "Made-up, model-written reviews of a meal kit"
_THEMES = {
    "Delivery": "delivery, driver, courier, late, tracking, arrived",
    "Recipes": "recipes, meals, dinners, taste, portions, vegetarian",
    "Ingredients": "ingredients, fresh, missing, vegetables, herbs, meat",
    "Packaging": "packaging, plastic, cardboard, ice pack, recycle",
    "Price": "price, expensive, value, cost, discount, overpriced",
    "App": "app, website, crash",
}


def run(args: Namespace) -> None:
    """Run Liberti's pipeline, print the findings, and say what to do next."""
    page_name = args.page or str(Path(args.picture).with_suffix(".html"))
    table_name = None if args.input else str(Path(args.picture).with_suffix(".csv"))
    cleaner = dgtext.TextCleaner(**cleaner_settings(args))
    with ExitStack() as stack:
        outputs, inputs = [args.picture, page_name, table_name], [args.input, args.stop_words]
        picture, page, table = drafts(stack, outputs, inputs)
        print("Working.", file=sys.stderr)
        if table:
            texts, report = _map_the_reviews(table, page)
        else:
            texts, report = _map_a_file(args, cleaner, page)
        print(f"{len(texts):,} texts: {printable(args.input or _TITLE)}.")
        _show_pipeline(texts, cleaner, picture)
        print("\nThe application for feedback, on the same texts\n")
        print(*report_lines(report), sep="\n")
    print(f"\nPicture: {printable(args.picture)}")
    print(f"Page, to open in a browser: {printable(page_name)}")
    print("To shape the themes, check the counts and make slides, open the workbench:")
    print(f"  dgtext open {printable(shlex.quote(table_name or args.input))}")


def _map_the_reviews(table: Path, page: Path) -> tuple[list[str], Report]:
    with writing(table):
        table.write_bytes((files("dgtext.cli.demo") / "meal-kits.csv").read_bytes())
    reviews = pd.read_csv(table)
    found = dgtext.CorpusMap(random_state=0, pretrained=False, themes=_THEMES)
    found.fit(texts := reviews.pop("comment").tolist())
    found.to_html(page, columns=reviews, title=_TITLE, label="stars", date="date")
    return texts, map_report(found, reviews, Roles(_TITLE, "stars", "date"))


def _map_a_file(
    args: Namespace, cleaner: dgtext.TextCleaner, page: Path
) -> tuple[list[str], Report]:
    texts, stop_words = [record.text for record in records_of(args)], stop_list(cleaner.stop_words)
    found = dgtext.CorpusMap(random_state=0, extra_stop_words=stop_words, pretrained=False)
    found.fit(texts).to_html(page, title=args.input)
    return texts, map_report(found, None, Roles(args.input))


def _show_pipeline(texts: list[str], cleaner: dgtext.TextCleaner, picture: Path) -> None:
    """Run the pipeline on the distinct texts, say what it has made, and draw that."""
    start = time.perf_counter()
    graphs = make_pipeline(cleaner, dgtext.GraphOfWords()).fit_transform([*dict.fromkeys(texts)])
    if not any(graph.words for graph in graphs):
        raise ValueError("The texts hold no words but stop words.")
    realizer = dgtext.DGRealizer(random_state=0)
    clouds = realizer.fit_transform(graphs)
    vectors = dgtext.StackPad().fit_transform(clouds)
    seconds, errors = time.perf_counter() - start, realizer.report(graphs)["lde"]

    print(f"\nLiberti's pipeline took {seconds:.1f} s on these texts.")
    print("  Its steps are TextCleaner, GraphOfWords, DGRealizer and StackPad.")
    print("  Each became a graph of its words, and then points in 10 dimensions.")
    print(f"  In {np.mean(errors < 0.01):.0%} of them, every distance is right to within 0.01.")
    print(f"  Stacked, the points give each text {vectors.shape[1]:,} numbers.")
    table = cast(WordTable, realizer.anchors_)
    _draw(picture, graphs, clouds, table, _show_words(table))


def _show_words(table: WordTable) -> list[list[str]]:
    """Print the neighbours of a few weighty words, each unlike those before it."""
    words = list(table.vocabulary_)[:200]
    vectors = table.embedding_[: len(words)]
    weights = np.linalg.norm(vectors, axis=1) * [word.isalpha() and len(word) > 2 for word in words]
    chosen: list[int] = []
    for i in np.argsort(-weights, kind="stable"):
        if len(chosen) < 3 and np.all(
            unit_rows(vectors[chosen]) @ unit_rows(vectors[[i]])[0] < 0.4
        ):
            chosen.append(i)
    groups = [[words[i], *(word for word, _ in table.nearest_words(words[i], 6))] for i in chosen]
    print("\nNearest words")
    for word, *near in groups:
        print(f"  {word}: {', '.join(near)}")
    return groups


def _draw(
    path: Path, graphs: np.ndarray, clouds: np.ndarray, table: WordTable, groups: list[list[str]]
) -> None:
    from matplotlib.figure import Figure

    from dgtext.plotting import plot_graph, plot_realization

    figure = Figure((13, 4.4), layout="constrained")
    left, middle, right = figure.subplots(1, 3)
    i = np.argmin([abs(len(graph.words) - 7) for graph in graphs])
    plot_graph(graphs[i], left).set_title("A text's graph-of-words")
    plot_realization(clouds[i], graphs[i], middle).set_title("Its realization, in two main axes")
    words = list(dict.fromkeys(word for group in groups for word in group[:5]))
    points = table.transform([words])[0]
    plot_realization(points, words, right).set_title("Word vectors, in two main axes")
    with writing(path):
        figure.savefig(path, dpi=100, format=path.suffix[1:].lower() or "png")
