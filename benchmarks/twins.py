"""Why two pairs of similar routines stay apart: each is timed on the other's work."""

from _measure import row, timed

# isort: split
import numpy as np
from scipy.spatial.distance import cdist

from dgtext import GraphOfWords, TextCleaner, datasets
from dgtext._core._jit import kernel
from dgtext.geometry._point_sets import farthest_first
from dgtext.geometry.liberti import _quartic
from dgtext.geometry.liberti._graph import Graph, PackedGraphs
from dgtext.geometry.unfolding._stress import Descent, Springs
from dgtext.geometry.unfolding._unfold import settle
from dgtext.topology._distances import _move_farthest_first

RNG = np.random.default_rng(0)


def lbfgs():
    """Realize 500 sentences by the compiled driver, and by the one that steps from Python."""
    tokens = TextCleaner().fit_transform(datasets.load_walden().data[:500])
    graphs = [Graph(len(g.words), g.edges, g.weights) for g in GraphOfWords().transform(tokens)]
    packed = PackedGraphs.pack(graphs)
    starts = RNG.normal(size=(packed.vertex_ends[-1], 10))

    def from_python():
        for (n, edges, lengths), start in zip(graphs, packed.split(starts), strict=True):
            weights, free = np.ones(len(edges)), np.ones(n, bool)
            springs = Springs(edges.astype(np.uint32), lengths, lengths, weights, free)
            settle(springs, start, Descent())

    compiled = timed(lambda: _quartic.minimize(packed, starts, residual=1e-6), 3)[0]
    row("L-BFGS", f"{timed(from_python, 3)[0] / compiled:.1f}")


@kernel
def thin(cloud, count):
    _move_farthest_first(cloud, np.arange(len(cloud)), count)


def farthest_points():
    """Thin 300 clouds of 200 points to the 60 that H3 takes."""
    clouds = RNG.normal(size=(300, 200, 10))

    def from_python():
        for cloud in clouds:
            farthest_first(lambda i, cloud=cloud: cdist(cloud[i : i + 1], cloud)[0], 0, 60)

    compiled = timed(lambda: [thin(cloud.copy(), 60) for cloud in clouds], 3)[0]
    row("Farthest points", f"{timed(from_python, 3)[0] / compiled:.1f}")


if __name__ == "__main__":
    row("Routine", "Times as long from Python")
    lbfgs()
    farthest_points()
