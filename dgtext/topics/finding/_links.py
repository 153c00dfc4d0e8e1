"""The layout of a map. It keeps a topic in one piece of a fitting size, and a theme together.

Forces alone draw a tight topic into a dot, and let a small one drift away from its theme.
"""

import numpy as np

from dgtext.geometry.layout._forces import Effort, lay_out
from dgtext.geometry.layout._layout import Layout, principal_components, surroundings
from dgtext.geometry.neighbours._search import NeighbourGraph
from dgtext.topics.finding._membership import group_sums, without_gaps

_NEAR, _IN_TOPIC, _IN_THEME = 9, 2, 1  # Links to neighbours, and to rows that are drawn by lot.
_CORE = 0.8  # This share of a topic's points keeps its shape. The rest are drawn in.
_THEME_ROOM = 1.35  # A theme's radius, over that of one disc with all its topics' area.
_STEPS, _PULL = 150, 0.06


def map_layout(
    graph: NeighbourGraph,
    topics: np.ndarray,
    of_topics: np.ndarray,
    seed: int,
    n_jobs: int | None,
    verbose: bool,
) -> Layout:
    """Realize the graph in two dimensions, with links that hold each topic and theme together.

    ``topics`` has each row's topic, and ``of_topics`` each topic's theme or -1.
    """
    of_topics = without_gaps(
        np.where(of_topics < 0, of_topics.max() + 1 + np.arange(len(of_topics)), of_topics)
    )
    neighbours, themes = graph.neighbours, of_topics[topics]
    links = _map_links(graph, topics, themes, np.random.default_rng(seed))
    start = _map_start(neighbours.rows, topics, themes)
    points = lay_out(links, start, neighbours.order(), seed, n_jobs, verbose, Effort())
    points = _in_own_areas(points, topics, of_topics)
    return Layout(neighbours, points, surroundings(points, n_jobs))


def _map_links(
    graph: NeighbourGraph, topics: np.ndarray, themes: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """List the rows that pull each row, strongest first. Each row has a topic and a theme."""
    found = graph.found
    remoteness = (topics[found] != topics[:, None]).astype(np.int8)
    remoteness += themes[found] != themes[:, None]
    order = np.argsort(remoteness, axis=1, kind="stable")[:, :_NEAR]
    near = np.take_along_axis(found, order, axis=1)
    # A row with few neighbours in its topic would be pulled out of it.
    is_outside = np.take_along_axis(remoteness, order, axis=1) > 0
    near = np.where(is_outside, _fellows(topics, near.shape[1], rng), near)
    return np.hstack([near, _fellows(topics, _IN_TOPIC, rng), _fellows(themes, _IN_THEME, rng)])


def _map_start(rows: np.ndarray, topics: np.ndarray, themes: np.ndarray) -> np.ndarray:
    """Start each row near its topic, and each topic near its theme."""
    points = principal_components(rows, 2)
    by_topic, by_theme = (_group_means(points, labels) for labels in (topics, themes))
    return by_theme + 0.4 * (by_topic - by_theme) + 0.1 * (points - by_topic)


def _fellows(labels: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Draw, for each row, ``count`` rows of the same group."""
    order, sizes = np.argsort(labels, kind="stable").astype(np.int32), np.bincount(labels)
    starts = sizes.cumsum() - sizes
    return order[
        starts[labels, None] + rng.integers(sizes[labels, None], size=(len(labels), count))
    ]


def _group_means(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return (group_sums(points, labels) / np.bincount(labels)[:, None])[labels]


def _in_own_areas(points: np.ndarray, topics: np.ndarray, themes: np.ndarray) -> np.ndarray:
    """Return new points for rows that have these ``topics``. ``themes`` has each topic's theme.

    A topic keeps its shape, and its direction from the others.
    """
    sizes = np.bincount(topics)
    radii, centres = np.sqrt(sizes), group_sums(points, topics) / sizes[:, None]
    offsets = _in_unit_discs(points - centres[topics], topics)

    theme_sizes = np.bincount(themes, sizes)
    theme_centres = group_sums(centres * sizes[:, None], themes) / theme_sizes[:, None]
    stretch = 2 * np.sqrt(sizes.sum()) / max(np.ptp(centres, axis=0).max(), 1e-9)
    middle = np.zeros_like(theme_centres)
    homes = _packed(stretch * theme_centres, _THEME_ROOM * np.sqrt(theme_sizes), middle)[themes]
    start = homes + 0.5 * stretch * (centres - theme_centres[themes])
    new_points = _packed(start, radii, homes)[topics] + radii[topics, None] * offsets
    return (0.1 * new_points).astype(points.dtype)


def _in_unit_discs(offsets: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """Scale the offsets of each topic's points from its centre, so that none is longer than 1."""
    lengths = np.hypot(*offsets.T).clip(1e-12)
    sizes = np.bincount(topics)
    by_length = lengths[np.lexsort((lengths, topics))]
    core_radii = by_length[sizes.cumsum() - sizes + (_CORE * sizes).astype(int)]
    return offsets * (np.tanh(lengths / core_radii[topics]) / lengths)[:, None]


def _packed(centres: np.ndarray, radii: np.ndarray, homes: np.ndarray) -> np.ndarray:
    """Draw discs towards their ``homes``, ever more gently, and push overlapping ones apart."""
    turns = np.arange(len(radii))  # Discs that begin at one place must part somehow.
    centres = centres + 1e-3 * np.column_stack([np.cos(turns), np.sin(turns)])
    areas = radii**2
    yielding = areas / (areas[:, None] + areas)  # The smaller of two discs moves more.
    for step in range(_STEPS):
        centres += _PULL * (1 - step / _STEPS) * (homes - centres)
        gaps = centres[:, None] - centres
        distances = np.hypot(gaps[..., 0], gaps[..., 1]).clip(1e-9)
        overlaps = (radii[:, None] + radii - distances).clip(0)
        centres += 0.7 * np.einsum("ij,ijk->ik", yielding * overlaps / distances, gaps)
    return centres
