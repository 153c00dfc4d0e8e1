"""
What the anchors do
===================

A stacked row holds two things: where its cloud is, which the anchors decide, and the cloud's shape
about its centre, which the graph decides. ``anchor_length`` sets their shares. The texts are the
openings of Reuters stories. More shape makes a model no better.
"""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, normalize

from dgtext import DGRealizer, GraphOfWords, StackPad, TextCleaner
from dgtext.datasets import load_r8

texts, labels = load_r8(return_X_y=True)
order = np.random.default_rng(0).permutation(len(texts))[:3000]
tokens = TextCleaner().fit_transform([" ".join(texts[i].split()[:20]) for i in order])
graphs, labels = GraphOfWords().transform(tokens), np.asarray(labels)[order]
train, test = slice(2000), slice(2000, None)


def measure(**settings):
    """Return the shape's share of a row, the accuracy, and how alike the two methods' rows are."""
    by_qrt, by_sdp = (
        DGRealizer(method=method, random_state=0, **settings).fit(graphs[train]).transform(graphs)
        for method in ("qrt", "sdp")
    )
    shape = np.mean([cloud.var(axis=0).sum() * len(cloud) / np.sum(cloud**2) for cloud in by_sdp])
    rows, other = StackPad().fit_transform(by_sdp), StackPad().fit_transform(by_qrt)
    model = make_pipeline(Normalizer(), LogisticRegression(C=10, max_iter=1000))
    accuracy = model.fit(rows[train], labels[train]).score(rows[test], labels[test])
    return shape, accuracy, np.mean(np.sum(normalize(rows) * normalize(other), axis=1))


results = {f"{length:g}": measure(anchor_length=length) for length in (0.125, 0.5, 2, 8, 32, 128)}
results["no anchors"] = measure(anchors=None)
figure, ax = plt.subplots(figsize=(6.5, 4), layout="constrained")
for name, (shape, accuracy, cosine) in results.items():
    print(f"{name:>10}: shape {shape:.2%}, accuracy {accuracy:.1%}, cosine {cosine:.4f}")
    ax.annotate(name, (shape, accuracy), (-5, -12), textcoords="offset points", ha="right")
shapes, accuracies, _ = np.array([*results.values()]).T
ax.semilogx(shapes[:-1], accuracies[:-1], "o-", label="anchor_length; the default is 32")
ax.semilogx(shapes[-1], accuracies[-1], "s", label="anchors=None, as in the paper")
commonest = max(np.mean(labels[test] == label) for label in set(labels))
ax.axhline(commonest, color="grey", linestyle=":", label="Always the commonest class")
ax.set(xlabel="Share of a row's squared length that is shape", ylabel="Accuracy")
ax.margins(0.1)
ax.legend(loc="center left")
plt.show()
