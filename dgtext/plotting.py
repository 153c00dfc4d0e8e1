"""Pictures of graphs, realizations, persistence and maps. Each returns matplotlib Axes.

Words are drawn as typed: ``$`` starts no formula.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import dendrogram, linkage

from dgtext._core import _limits
from dgtext._core._validation import check_clouds, check_integer
from dgtext._drawing import AS_TYPED, axes_or_new, label_circle, label_points
from dgtext.geometry._point_sets import main_axes
from dgtext.graphs._word_graph import WordGraph, check_graphs
from dgtext.io._safe_text import printable
from dgtext.io.values._reading import Scale
from dgtext.maps._corpus_map import CorpusMap, map_report, project_of
from dgtext.reports._columns import Roles
from dgtext.reports.charts._charts import cost_chart, opinion_bars
from dgtext.reports.charts._drawn import draw_bars, draw_costs, draw_map, draw_timeline

__all__ = [
    "plot_barcode",
    "plot_costs",
    "plot_diagram",
    "plot_graph",
    "plot_longest_bars",
    "plot_map",
    "plot_merge_tree",
    "plot_opinions",
    "plot_realization",
    "plot_shares",
]

_Diagram = np.ndarray | Sequence[Any]  # Rows (birth, death), or a list of such arrays.
_Dimensions = int | Sequence[int] | None
_FEW = 16  # Words. More get a larger figure, and plainer labels.
_LARGE = 9, 9
_BOX = {"boxstyle": "round,pad=0.25", "facecolor": "white", "edgecolor": "C0"}


def plot_graph(graph: WordGraph, ax: Axes | None = None) -> Axes:
    """Draw a graph-of-words on a circle, in the order of the text. Thick edges weigh more.

    Many words are written outward, and do not overlap at the figure's present size. If some have
    no room, those with the heaviest edges are kept, and a note counts them.
    """
    check_graphs([graph], "plot_graph")
    _check_size(n := len(graph.words))
    angles = 2 * np.pi * np.arange(n) / max(n, 1)
    points = np.column_stack([np.sin(angles), np.cos(angles)])
    ax = axes_or_new(ax, _LARGE if n > _FEW else None)
    shares = graph.weights / (graph.weights.max(initial=0) or 1)
    widths, shades = (3 * shares, "0.6") if n <= _FEW else (0.3 + 1.7 * shares, "#1f77b470")
    ax.add_collection(LineCollection(list(points[graph.edges]), linewidths=widths, colors=shades))
    ax.set(xlim=(-1.25, 1.25), ylim=(-1.15, 1.15), aspect="equal")
    ax.set_axis_off()
    if n > _FEW:
        ax.scatter(points[:, 0], points[:, 1], s=min(12, 1200 / n), color="C0")
        label_circle(ax, angles, graph.words, _by_weight(graph))
        return ax
    if len(graph.edges) <= 40:
        for (x, y), weight in zip(points[graph.edges].mean(axis=1), graph.weights, strict=True):
            ax.text(x, y, f"{weight:g}", ha="center", va="center", color="C3", size="small")
    for (x, y), word in zip(points, graph.words, strict=True):
        ax.text(x, y, word, ha="center", va="center", bbox=_BOX, **AS_TYPED)
    return ax


def plot_realization(
    points: ArrayLike, words: WordGraph | Sequence[str], ax: Axes | None = None
) -> Axes:
    """Draw a cloud, labelled with its words. A graph in place of ``words`` adds its edges.

    A cloud in more than two dimensions is shown along its two main axes. Names never overlap at
    the figure's present size: those with no room are left out, and a note counts the rest.
    """
    cloud, labels = _labelled(points, words, "plot_realization")
    if cloud.shape[1] > 2 and len(cloud):
        cloud = cloud - cloud.mean(axis=0)
        cloud = cloud @ main_axes(cloud.T @ cloud, 2)
    cloud, few = np.pad(cloud, [(0, 0), (0, 1)])[:, :2], len(cloud) <= _FEW
    ax, order = axes_or_new(ax, None if few else _LARGE), np.arange(len(cloud))
    if isinstance(words, WordGraph):
        style = {"colors": "0.75" if few else "0.88", "linewidths": 1.2 if few else 0.6}
        ax.add_collection(LineCollection(list(cloud[words.edges]), zorder=0, **style))
        order = _by_weight(words)
    ax.scatter(cloud[:, 0], cloud[:, 1], s=18 if few else 10)
    if len(cloud):  # Room for the labels. An equal aspect may cut margins, but never data limits.
        room = np.ptp(cloud, axis=0).max() * (0.1 if few else 0.03)
        ax.update_datalim([cloud.min(axis=0) - room, cloud.max(axis=0) + room])
    ax.autoscale_view()
    ax.set_aspect("equal", adjustable="datalim")
    label_points(ax, cloud[order], [labels[i] for i in order], 10 if few else 8)
    return ax


def plot_longest_bars(
    bars: pd.DataFrame, names: Sequence[str], ax: Axes | None = None, *, n: int = 8
) -> Axes:
    """Draw the ``n`` longest bars of each dimension, with the words that start and end them.

    ``bars`` is one cloud's item of :meth:`dgtext.PersistenceDiagrams.bars`, and ``names`` its item
    of the cloud maker's ``point_names``. Long names are cut.
    """
    check_integer(n, "n", 1, 100)
    ends = ["birth_i", "birth_j", "death_i", "death_j"]
    if not {*ends} <= {*getattr(bars, "columns", ())}:
        raise ValueError("Pass one cloud's table, as in PersistenceDiagrams().bars(clouds)[0].")
    if (last := bars[ends].to_numpy().max(initial=-1)) >= len(names):
        raise ValueError(f"A bar has row {last}, but there are only {len(names)} names.")
    bars = bars.iloc[np.lexsort((bars["birth"] - bars["death"], bars["dimension"]))]
    bars = bars.groupby("dimension").head(n).reset_index(drop=True)
    labels = [
        [_pair(names, rows) for rows in bars[columns].to_numpy()]
        for columns in (ends[:2], ends[2:])
    ]
    line = 0.5 if "\n" in "".join(labels[0] + labels[1]) else 0.3
    ax = axes_or_new(ax, (10, 1.5 + line * len(bars)))
    for d, part in bars.groupby("dimension"):
        ax.hlines(part.index, part["birth"], part["death"], f"C{d}", linewidth=5, label=f"H{d}")
    ax.set(xlabel="Scale", xlim=(0, None), ylim=(max(len(bars), 1) - 0.5, -0.5))
    sides = {"Started by": ax, "Ended by": ax.secondary_yaxis("right")}
    for (title, side), side_labels in zip(sides.items(), labels, strict=True):
        side.set_yticks(bars.index, side_labels, **AS_TYPED)
        side.set_ylabel(title)
    if len(bars):
        ax.legend(loc="lower left")
    return ax


def plot_diagram(
    diagram: _Diagram, ax: Axes | None = None, *, dimensions: _Dimensions = None
) -> Axes:
    """Draw a persistence diagram: each bar as the point (birth, death).

    ``diagram`` is one cloud's item from :class:`dgtext.PersistenceDiagrams`, or from its ``bars``.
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
    size = (8, 1 + 0.16 * len(cloud)) if len(cloud) > 24 else None
    ax, leaves = axes_or_new(ax, size), list(range(len(cloud)))
    if len(cloud) > 1:
        tree = dendrogram(linkage(cloud, "single"), no_plot=True)
        branches = np.stack([tree["dcoord"], (np.array(tree["icoord"]) - 5) / 10], axis=-1)
        ax.add_collection(LineCollection(list(branches)))
        ax.autoscale()
        ax.set_ylim(-1, len(cloud))
        leaves = tree["leaves"]
    ax.set_yticks(range(len(leaves)), [labels[i] for i in leaves], **AS_TYPED)
    ax.set(xlabel="Scale", xlim=(0, None))
    return ax


def plot_map(corpus_map: CorpusMap, ax: Axes | None = None) -> Axes:
    """Draw a fitted :class:`dgtext.CorpusMap`, with its themes' names.

    If you zoom in, or narrow the limits of the Axes, the topics are named instead. Names never
    overlap at the figure's present size: a small group's is left out if it has no room.
    Texts in no topic are not drawn.
    """
    return draw_map(project_of(_checked_map(corpus_map, "plot_map")).results, ax)


def plot_opinions(corpus_map: CorpusMap, ax: Axes | None = None) -> Axes:
    """Draw the shares of a map's texts that complain of each theme, and that praise it.

    The ten themes with most complaints are shown. Texts with few opinions get their themes alone.
    """
    return draw_bars(
        opinion_bars(map_report(_checked_map(corpus_map, "plot_opinions"), {}, Roles())), ax
    )


def plot_costs(
    corpus_map: CorpusMap,
    scores: ArrayLike,
    dates: ArrayLike | None = None,
    ax: Axes | None = None,
    *,
    scale: Scale = None,
    date_format: str | None = None,
) -> Axes:
    """Draw how many complain of each theme, against what one complaint goes with in the scores.

    The arguments and the figures are those of :meth:`dgtext.CorpusMap.effects`.
    """
    label = str(getattr(scores, "name", None) or "score")
    columns = {label: scores} if dates is None else {label: scores, "dates": dates}
    roles = Roles("", label, None if dates is None else "dates", None, scale, date_format)
    if not (
        chart := cost_chart(map_report(_checked_map(corpus_map, "plot_costs"), columns, roles))
    ):
        raise ValueError(
            "No effect can be told: that takes numbers, and five complaints of a theme."
        )
    return draw_costs(chart, ax)


def plot_shares(
    corpus_map: CorpusMap,
    dates: ArrayLike,
    ax: Axes | None = None,
    *,
    date_format: str | None = None,
) -> Axes:
    """Draw shares over time, of the themes that have changed and of the commonest complaints.

    ``dates`` and ``date_format`` are as in :meth:`dgtext.CorpusMap.trends`.
    """
    roles = Roles(date="dates", date_format=date_format)
    if not (
        timeline := map_report(
            _checked_map(corpus_map, "plot_shares"), {"dates": dates}, roles
        ).timeline
    ):
        raise ValueError(
            "There are no shares over time: that takes two periods of 15 texts or more."
        )
    return draw_timeline(timeline, ax)


def _checked_map(corpus_map: object, owner: str) -> CorpusMap:
    if not isinstance(corpus_map, CorpusMap):
        raise ValueError(f"{owner} takes a fitted CorpusMap; got {type(corpus_map).__name__}.")
    return corpus_map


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


def _pair(names: Sequence[str], rows: np.ndarray) -> str:
    whole = (printable(" ".join(str(names[i]).split())) for i in dict.fromkeys(rows))
    cut = [name if len(name) <= 34 else name[:33] + "…" for name in whole]
    return (" – " if sum(map(len, cut)) <= 34 else "\n").join(cut)


def _by_weight(graph: WordGraph) -> np.ndarray:
    weights = np.bincount(graph.edges.ravel(), graph.weights.repeat(2), len(graph.words))
    return np.argsort(-weights, kind="stable")


def _check_size(n_words: int) -> None:
    _limits.check_limit(n_words, _limits.DRAWN_WORDS, "The picture has {} words", "Select some.")


def _named_bars(diagram: _Diagram, dimensions: _Dimensions) -> list[tuple[str, np.ndarray]]:
    if hasattr(diagram, "groupby") and "dimension" in diagram:
        tables = diagram.groupby("dimension")[["birth", "death"]]
        return [(f"H{d}", table.to_numpy()) for d, table in tables] or [("Bars", np.empty((0, 2)))]
    try:
        alone = not len(diagram) or (len(diagram[0]) > 0 and np.ndim(diagram[0]) == 1)
        parts = [np.asarray(bars, float) for bars in ([diagram] if alone else diagram)]
        valid = all(not bars.size or bars.shape[1:] == (2,) for bars in parts)
        valid &= getattr(diagram, "dtype", float) != np.dtype(object)  # Many clouds' output.
    except (TypeError, ValueError, KeyError):
        valid = False
    if not valid:
        raise ValueError(
            "A diagram is an array of rows (birth, death), or a list with one such array per "
            "dimension. Pass one cloud's item, as in step.transform(clouds)[0]."
        )
    if dimensions is None:
        names = ["Bars"] if alone else [f"H{i}" for i in range(len(parts))]
    else:
        names = [f"H{int(i)}" for i in np.atleast_1d(dimensions)]
    if len(names) != len(parts):
        raise ValueError(f"Got {len(parts)} diagrams and {len(names)} dimensions.")
    parts = [bars.reshape(-1, 2) for bars in parts]
    return [(name, b[np.isfinite(b).all(axis=1)]) for name, b in zip(names, parts, strict=True)]
