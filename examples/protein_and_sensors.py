"""
A protein, and a sensor network
===============================

``realize`` on exact distances between atoms, and on noisy ranges between radios.
The protein is read from ``DGTEXT_DATA``.
"""

import os
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from scipy.spatial import KDTree

from dgtext import realize

# %%
# HIV-1 protease has an edge for each pair of atoms within 5 Å. The paper's method meets its
# stopping rules in a folded shape. Unfolding meets every distance.

table = pd.read_csv(Path(os.environ["DGTEXT_DATA"], "proteins", "1hpv.csv"))
edges = table[["u", "v"]].to_numpy() - 1
figure, axes = plt.subplots(1, 2, figsize=(10, 4.5), sharex=True, sharey=True, layout="constrained")
for ax, unfold in zip(axes, (False, True), strict=True):
    result = realize(edges, table["distance"], 3, "qrt", random_state=0, unfold=unfold)
    print(f"{unfold=}: {result.converged=}, {result.exact=}, {result.mde=:.1g}")
    atoms = np.unique(edges)
    worst = np.zeros(len(result.points))
    np.maximum.at(worst, edges.ravel(), result.errors.repeat(2))
    points = result.points[atoms] - result.points[atoms].mean(axis=0)
    flat = points @ np.linalg.svd(points, full_matrices=False).Vh[:2].T
    dots = ax.scatter(*flat.T, s=9, c=worst[atoms], vmin=0, vmax=2)
    ax.set(title=f"{unfold=}: mean error {result.mde:.1g} Å", xlabel="Å", aspect="equal")
figure.colorbar(dots, label="The atom's worst edge, Å", shrink=0.7)

# %%
# Each of 2,000 radios measures its range to about 15 others, with 5% noise, and 20 know where they
# are. The noise grows with the range, so longer edges get less weight. No points fit exactly.

rng, reach = np.random.default_rng(0), 0.05
truth = rng.random((2000, 2))
edges = KDTree(truth).query_pairs(reach, output_type="ndarray")
ranges = np.linalg.norm(np.subtract(*truth[edges.T]), axis=1) * rng.normal(1, 0.05, len(edges))
known = dict(enumerate(truth[:20]))
result = realize(edges, ranges, 2, weights=1 / ranges**2, fixed=known, random_state=0)
miss = np.sqrt(np.mean(np.sum((result.points - truth) ** 2, axis=1))) / reach

_, ax = plt.subplots(figsize=(7, 7), layout="constrained")
ax.add_collection(LineCollection(np.stack([truth, result.points], 1), color="C3", label="Error"))
ax.scatter(*result.points.T, s=3, label="Found")
ax.scatter(*truth[:20].T, marker="^", color="black", label="Fixed")
ax.set(title=f"Located within {miss:.0%} of the radio range (root mean square)", aspect="equal")
ax.legend(ncols=3, loc="upper center", bbox_to_anchor=(0.5, -0.04))
plt.show()
