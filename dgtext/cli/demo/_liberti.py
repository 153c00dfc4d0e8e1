"""Liberti's pipeline on some texts: how well it fits, the nearest words, and a picture."""

import time
from pathlib import Path
from typing import cast

import numpy as np
from sklearn.pipeline import make_pipeline

import dgtext
from dgtext.clouds._table import WordTable
from dgtext.geometry._axes import unit_rows
from dgtext.io._drafts import writing


def show_pipeline(texts: list[str], cleaner: dgtext.TextCleaner, picture: Path) -> None:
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
