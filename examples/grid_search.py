"""
Searching over K, reducers and clusters
=======================================

Three ways to make a text's points, searched on the openings of 1,000 Reuters stories. Two are
controls. With ``anchors=None``, the realization is the paper's own, and knows nothing of the
words' meanings. ``CorpusRealizer`` gives the word vectors alone, with no realization of a text.
The ``method`` is searched only without anchors, because anchored rows hardly depend on it.

Each search ends in k-means. Adjusted mutual information needs labels, and ``word_gain_scorer``
does not. Neither favours one cluster, as B-cubed F1 does, or the smallest K, as k-means' own
score does. Where no clustering says anything of the words, the word gain is 0, for one cluster.
The last search ends in the network, which needs the ``nn`` extra.
"""

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.random_projection import GaussianRandomProjection

from dgtext import CorpusRealizer, DGRealizer, DGReducer, GraphOfWords, StackPad, TextCleaner
from dgtext.datasets import load_r8
from dgtext.evaluation import SoftmaxMLP
from dgtext.metrics import word_gain_scorer

texts, labels = load_r8(return_X_y=True)
openings, labels = [" ".join(text.split()[:20]) for text in texts[:1000]], labels[:1000]


def realized(**settings):
    return Pipeline([("graph", GraphOfWords()), ("make", DGRealizer(random_state=0, **settings))])


makers = {
    "Anchored": realized(),
    "anchors=None": realized(anchors=None),
    "CorpusRealizer": Pipeline([("make", CorpusRealizer(random_state=0))]),
}
kmeans, clusters = KMeans(random_state=0), {"last__n_clusters": [1, 8]}
endings = {
    "k-means: adjusted mutual information": (kmeans, "adjusted_mutual_info_score", clusters),
    "k-means: word gain, bits a text": (kmeans, word_gain_scorer, clusters),
    "Network: accuracy": (SoftmaxMLP(random_state=0), "accuracy", {}),
}
reducers = [PCA(16, random_state=0), GaussianRandomProjection(16, random_state=0)]
grid = {
    "points__make__n_components": [2, 5, 10],
    "reduce": [*reducers, DGReducer(16, random_state=0)],
}

figure, axes = plt.subplots(1, 3, figsize=(11, 3.5), layout="constrained")
for ax, (title, (last, scoring, more)) in zip(axes, endings.items(), strict=True):
    print(title)
    for name, maker in makers.items():
        steps = [("clean", TextCleaner()), ("points", maker), ("stack", StackPad(20))]
        pipeline = Pipeline([*steps, ("reduce", "passthrough"), ("last", last)])
        methods = {"points__make__method": ["qrt", "sdp"]} if name == "anchors=None" else {}
        search = GridSearchCV(pipeline, grid | more | methods, scoring=scoring, cv=2, refit=False)
        results = pd.DataFrame(search.fit(openings, labels).cv_results_)
        print(f"  {name}: {search.best_score_:.3f} with {search.best_params_}")
        best = results.groupby("param_points__make__n_components")["mean_test_score"].max()
        ax.plot(best, "o-", label=name)
    ax.set(title=title, xlabel="K", xticks=best.index)
axes[0].legend()
plt.show()
