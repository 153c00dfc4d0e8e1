"""
Does Barvinok's bound hold?
===========================

Eq. 5 of Liberti 2020 bounds how far the projected points are from meeting any one edge. Here the
graphs are those of ever longer passages of *Walden*. The paper leaves the constant c open, so the
bound is drawn with c = 1. Section 3.4 also argues that the norm of Y is at most half the longest
edge, which the right panel tests.
"""

import matplotlib.pyplot as plt
import numpy as np

from dgtext import DGRealizer, GraphOfWords, TextCleaner
from dgtext.datasets import load_walden

tokens = [word for words in TextCleaner().fit_transform(load_walden().data) for word in words]
rng = np.random.default_rng(0)
lengths = np.repeat([5, 10, 20, 40, 80, 160, 320], 20)
starts = rng.integers(len(tokens) - lengths)
graphs = GraphOfWords().transform([tokens[i : i + n] for i, n in zip(starts, lengths, strict=True)])
sizes = [len(graph.words) for graph in graphs]

figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
for k in (1, 10, 100):
    found = DGRealizer(k, anchors=None, random_state=0).fit(graphs).barvinok(graphs)
    gaps, bounds = np.array([(own.gaps.max(), own.bound) for own in found]).T
    left.loglog(sizes, gaps, ".", label=f"Largest distance, K = {k}")
    shares = (gaps / bounds).reshape(-1, 20)
    print(f"K = {k}: the distance is at most {shares.max():.2f} of the bound.", end=" ")
    print(f"Its median share falls from {np.median(shares[0]):.2f} to {np.median(shares[-1]):.2f}.")
left.loglog(sizes, bounds, "k_", label="The bound, with c = 1")
left.set(title="Eq. 5", xlabel="Vertices", ylabel="Distance from meeting an edge")
left.legend(fontsize="small")

norms = np.sqrt([np.linalg.norm(own.gram, 2) for own in found])
halves = np.array([graph.weights.max() / 2 for graph in graphs])
print(f"The norm of Y is {min(norms / halves):.1f} to {max(norms / halves):.0f} times that half.")
right.loglog(sizes, norms, ".", label="The norm of Y")
right.loglog(sizes, halves, "k_", label="Half the longest edge")
right.set(title="The paper's bound on Y", xlabel="Vertices", ylabel="Length")
right.legend(fontsize="small")
plt.show()
