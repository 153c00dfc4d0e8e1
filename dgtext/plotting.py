"""Pictures of graphs, realizations, persistence and maps. Each returns matplotlib Axes.

Words are drawn as typed: ``$`` starts no formula.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import dendrogram, linkage

from dgtext._core import _limits
from dgtext._core._drawing import AS_TYPED, axes_or_new
from dgtext._core._validation import check_clouds
from dgtext.geometry._axes import main_axes
from dgtext.graphs._word_graph import WordGraph, check_graphs
from dgtext.maps._picture import plot_map

__all__ = [
    "plot_barcode",
    "plot_diagram",
    "plot_graph",
    "plot_map",
    "plot_merge_tree",
    "plot_realization",
]

_Diagram = np.ndarray | Sequence[Any]  # Rows (birth, death), or a list of such arrays.
_Dimensions = int | Sequence[int] | None
_BOX = {"boxstyle": "round,pad=0.25", "facecolor": "white", "edgecolor": "C0"}


def plot_graph(graph: WordGraph, ax: Axes | None = None) -> Axes:
    """Draw a graph-of-words on a circle, in the order of the text. Thick edges weigh more."""
    check_graphs([graph], "plot_graph")
    _check_size(len(graph.words))
    angles = 2 * np.pi * np.arange(len(graph.words)) / max(len(graph.words), 1)
    places = np.column_stack([np.sin(angles), np.cos(angles)])
    ax = axes_or_new(ax)
    widths = 3 * graph.weights / (graph.weights.max(initial=0) or 1)
    ax.add_collection(LineCollection(list(places[graph.edges]), linewidths=widths, colors="0.6"))
    if len(graph.edges) <= 40:
        for (x, y), weight in zip(places[graph.edges].mean(axis=1), graph.weights, strict=True):
            ax.text(x, y, f"{weight:g}", ha="center", va="center", color="C3", size="small")
    for (x, y), word in zip(places, graph.words, strict=True):
        ax.text(x, y, word, ha="center", va="center", bbox=_BOX, **AS_TYPED)
    ax.set(xlim=(-1.25, 1.25), ylim=(-1.15, 1.15), aspect="equal")
    ax.set_axis_off()
    return ax


def plot_realization(
    points: ArrayLike, words: WordGraph | Sequence[str], ax: Axes | None = None
) -> Axes:
    """Draw a cloud, labelled with its words. A graph in place of ``words`` adds its edges.

    A cloud in more than two dimensions is shown along its two main axes.
    """
    cloud, labels = _labelled(points, words, "plot_realization")
    if cloud.shape[1] > 2 and len(cloud):
        cloud = cloud - cloud.mean(axis=0)
        cloud = cloud @ main_axes(cloud.T @ cloud, 2)
    cloud = np.pad(cloud, [(0, 0), (0, 1)])[:, :2]
    ax = axes_or_new(ax)
    if isinstance(words, WordGraph):
        ax.add_collection(LineCollection(list(cloud[words.edges]), colors="0.75", zorder=0))
    ax.scatter(cloud[:, 0], cloud[:, 1], s=18)
    spots = _label_spots(cloud, labels)
    ax.add_collection(LineCollection(list(np.stack([cloud, spots], 1)), colors="0.8", zorder=0))
    for (x, y), word in zip(spots, labels, strict=True):
        ax.text(x, y, word, ha="center", va="bottom", **AS_TYPED)
    if len(cloud):  # Room for the labels. An equal aspect may cut margins, but never data limits.
        room = np.ptp(spots, axis=0).max() * np.array([0.15, 0.1])
        ax.update_datalim([cloud.min(axis=0) - room / [1, 2], spots.max(axis=0) + room])
    ax.autoscale_view()
    ax.set_aspect("equal", adjustable="datalim")
    return ax


def plot_diagram(
    diagram: _Diagram, ax: Axes | None = None, *, dimensions: _Dimensions = None
) -> Axes:
    """Draw a persistence diagram: each bar as the point (birth, death).

    ``diagram`` is one cloud's item of :meth:`dgtext.PersistenceSignature.diagrams`.
    ``dimensions`` names its parts in the legend; a list's are 0, 1, ... by default.
    """
    parts, ax = _named_bars(diagram, dimensions), axes_or_new(ax)
    for name, bars in parts:
        ax.scatter(bars[:, 0], bars[:, 1], s=18, label=name)
    top = 1.05 * max(bars.max(initial=0) for _, bars in parts) or 1
    ax.plot([0, top], [0, top], color="0.6", linewidth=1, zorder=0)
    ax.set(xlabel="Birth", ylabel="Death", aspect="equal")
    ax.legend(loc="lower right")
    return ax


def plot_barcode(
    diagram: _Diagram, ax: Axes | None = None, *, dimensions: _Dimensions = None
) -> Axes:
    """Draw each bar from its birth to its death. The arguments are those of the diagram's plot."""
    parts, ax, row = _named_bars(diagram, dimensions), axes_or_new(ax), 0
    for i, (name, bars) in enumerate(parts):
        births, deaths = bars[np.lexsort(bars.T[::-1])].T
        ax.hlines(row + np.arange(len(bars)), births, deaths, colors=f"C{i}", label=name)
        row += len(bars)
    ax.set(xlabel="Scale", yticks=[])
    ax.legend(loc="upper left")
    return ax


def plot_merge_tree(
    points: ArrayLike, words: WordGraph | Sequence[str], ax: Axes | None = None
) -> Axes:
    """Draw which words merge at which scale. The merges are the deaths of the H0 bars."""
    cloud, labels = _labelled(points, words, "plot_merge_tree")
    ax, leaves = axes_or_new(ax), list(range(len(cloud)))
    if len(cloud) > 1:
        tree = dendrogram(linkage(cloud, "single"), no_plot=True)
        branches = np.stack([tree["dcoord"], (np.array(tree["icoord"]) - 5) / 10], axis=-1)
        ax.add_collection(LineCollection(list(branches)))
        ax.autoscale()
        leaves = tree["leaves"]
    ax.set_yticks(range(len(leaves)), [labels[i] for i in leaves], **AS_TYPED)
    ax.set(xlabel="Scale", xlim=(0, None))
    return ax


def _labelled(
    points: ArrayLike, words: WordGraph | Sequence[str], owner: str
) -> tuple[np.ndarray, list[str]]:
    """Pair points with words, and drop the pairs that repeat."""
    cloud = check_clouds([points], owner)[0]
    labels = [str(word) for word in (words.words if isinstance(words, WordGraph) else words)]
    if len(labels) != len(cloud):
        raise ValueError(
            f"{owner} got {len(cloud)} points and {len(labels)} words. "
            "Leave out the words that have no vector."
        )
    rows = list({(word, cloud[i].tobytes()): i for i, word in enumerate(labels)}.values())
    _check_size(len(rows))
    return cloud[rows], [labels[i] for i in rows]


def _label_spots(cloud: np.ndarray, labels: list[str]) -> np.ndarray:
    """Put each label above its point. In a small cloud, raise it until it covers no other."""
    line = 0.06 * (np.ptp(cloud, axis=0).max() or 1) if len(cloud) else 0
    spots, reach = cloud + np.array([0, line / 4]), 0.3 * line * np.array([*map(len, labels)])
    order = np.argsort(cloud[:, 1]) if len(cloud) <= 40 else np.array([], int)
    for rank, i in enumerate(order):
        for j in sorted(order[:rank], key=lambda j: spots[j, 1]):
            gap = np.abs(spots[i] - spots[j])
            if gap[0] < reach[i] + reach[j] and gap[1] < line:
                spots[i, 1] = spots[j, 1] + line
    return spots


def _check_size(n_words: int) -> None:
    _limits.check_limit(n_words, _limits.DRAWN_WORDS, "The picture has {} words", "Select some.")


def _named_bars(diagram: _Diagram, dimensions: _Dimensions) -> list[tuple[str, np.ndarray]]:
    try:
        alone = not len(diagram) or (len(diagram[0]) > 0 and np.ndim(diagram[0]) == 1)
        parts = [np.asarray(bars, float) for bars in ([diagram] if alone else diagram)]
        valid = all(not bars.size or bars.shape[1:] == (2,) for bars in parts)
    except (TypeError, ValueError):
        valid = False
    if not valid:
        raise ValueError(
            "A diagram is an array of rows (birth, death), or a list with one such array per "
            "dimension. Pass one cloud's item, as in signature.diagrams(clouds)[0]."
        )
    if dimensions is None:
        names = ["Bars"] if alone else [f"H{i}" for i in range(len(parts))]
    else:
        names = [f"H{int(i)}" for i in np.atleast_1d(dimensions)]
    if len(names) != len(parts):
        raise ValueError(f"Got {len(parts)} diagrams and {len(names)} dimensions.")
    parts = [bars.reshape(-1, 2) for bars in parts]
    return [(name, b[np.isfinite(b).all(axis=1)]) for name, b in zip(names, parts, strict=True)]
