"""
Searching over K and reducers
=============================

One pipeline, searched twice on 1,000 Reuters stories. It ends once in k-means, scored by
B-cubed F1, and once in the network, which needs the ``nn`` extra.
"""

import matplotlib.pyplot as plt
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.random_projection import GaussianRandomProjection

from dgtext import DGRealizer, DGReducer, GraphOfWords, StackPad, TextCleaner
from dgtext.datasets import load_r8
from dgtext.evaluation import SoftmaxMLP
from dgtext.metrics import bcubed_f1

texts, labels = load_r8(return_X_y=True)
openings, labels = [" ".join(text.split()[:20]) for text in texts[:1000]], labels[:1000]
steps = [
    ("clean", TextCleaner()),
    ("graph", GraphOfWords()),
    ("realize", DGRealizer(random_state=0)),
    ("stack", StackPad(20)),
    ("reduce", "passthrough"),
]
reducers = {
    "PCA": PCA(16, random_state=0),
    "Random": GaussianRandomProjection(16, random_state=0),
    "DGReducer": DGReducer(16, random_state=0),
}
grid = {"realize__n_components": [2, 5, 10], "reduce": list(reducers.values())}
endings = {
    "k-means: B-cubed F1": (KMeans(8, random_state=0), make_scorer(bcubed_f1)),
    "Network: accuracy": (SoftmaxMLP(random_state=0), "accuracy"),
}

figure, axes = plt.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
for ax, (title, (last, scoring)) in zip(axes, endings.items(), strict=True):
    search = GridSearchCV(Pipeline([*steps, ("last", last)]), grid, scoring=scoring, cv=2)
    search.fit(openings, labels)
    print(f"{title} {search.best_score_:.3f} with {search.best_params_}")
    scores = search.cv_results_["mean_test_score"].reshape(3, len(reducers))
    ax.plot(grid["realize__n_components"], scores, "o-", label=list(reducers))
    ax.set(title=title, xlabel="K")
    ax.legend()
plt.show()
