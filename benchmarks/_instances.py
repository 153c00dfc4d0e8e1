"""Distance geometry instances: proteins, sensor networks, and random graphs in a cube."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial import KDTree


def protein(name):
    table = pd.read_csv(Path(os.environ["DGTEXT_DATA"], "proteins", f"{name}.csv"))
    vertices = np.unique(table[["u", "v"]], return_inverse=True)[1]
    return vertices.reshape(-1, 2), table["distance"].to_numpy()


def geometric(n, k, neighbours, seed):
    """Return random points in the unit cube, the pairs in range, their distances, and the range."""
    points = np.random.default_rng(seed).random((n, k))
    tree = KDTree(points)
    reach = np.median(tree.query(points[:2000], [neighbours + 1])[0]) * 1.01
    edges = tree.query_pairs(reach, output_type="ndarray")
    return points, edges, np.linalg.norm(np.subtract(*points[edges.T]), axis=1), reach
