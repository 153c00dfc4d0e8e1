"""DGReducer against its peers. It needs `pip install umap-learn openTSNE pacmap`.

Each is fitted on the training rows, warm, and places the test rows. Accuracy is of a 10-NN vote
on the map. The share is of a training row's 10 nearest that are among its 10 nearest on the map.
A peer with several settings takes the one with the best sum of the two on validation data.
"""

import sys
import warnings

from _measure import row, timed

# isort: split
import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.preprocessing import normalize

from _corpora import split, validation
from dgtext import DGReducer, DGVectorizer

CORPORA = "newsgroups", "banking77", "r8", "digits"


def ours(X):
    reducer = DGReducer(random_state=0).fit(X)
    return reducer.embedding_, reducer.transform


def umap(X, **settings):
    from umap import UMAP

    # Its exact search, which it takes below 4,096 rows, is far slower than its index.
    reducer = UMAP(random_state=0, n_jobs=1, force_approximation_algorithm=True, **settings).fit(X)
    return reducer.embedding_, reducer.transform


def tsne(X, **settings):
    from openTSNE import TSNE

    points = TSNE(random_state=0, **settings).fit(X)
    # Its transform recentres the fitted points in place, so they must not be copied before it.
    return np.asarray(points), lambda new: np.array(points.transform(new))


def pacmap(X, **settings):
    from pacmap import PaCMAP

    reducer = PaCMAP(random_state=0, save_tree=True, **settings)
    return reducer.fit_transform(X), lambda new: reducer.transform(new, basis=X)


METHODS = {
    "dgtext": [(ours, {})],
    "umap-learn": [(umap, {})],
    "umap-learn, tuned": [
        (umap, {"n_neighbors": n, "min_dist": d}) for n in (10, 5) for d in (0.01, 0.1)
    ],
    "openTSNE": [(tsne, {"perplexity": p}) for p in (10, 30)],
    "PaCMAP": [(pacmap, {"n_neighbors": n}) for n in (5, 10)],
}


def vectors(corpus, tuning=False):
    """Return training and test rows, and their labels."""
    if corpus == "digits":
        X, y = load_digits(return_X_y=True)
        parts = train_test_split(X.astype("f"), y, test_size=0.2, stratify=y, random_state=0)
        return train_test_split(*parts[::2], test_size=0.2, random_state=0) if tuning else parts
    (train, y), (test, truth) = validation(corpus) if tuning else split(corpus)
    encoder = DGVectorizer(48, max_iter=0, random_state=0).fit(train)
    return *(normalize(encoder.transform(own)).astype("f") for own in (train, test)), y, truth


def scores(fit, settings, train, test, y, truth):
    fit(train[:500], **settings)[1](test[:9])
    seconds, (points, place) = timed(lambda: fit(train, **settings))
    placed = place(test)
    accuracy = KNeighborsClassifier(10).fit(points, y).score(placed, truth)
    before, after = (
        NearestNeighbors(n_neighbors=10).fit(own).kneighbors()[1] for own in (train, points)
    )
    share = (before[:, :, None] == after[:, None]).any(axis=2).mean()
    return 100 * accuracy, share, seconds, timed(lambda: place(test[:1]), 3)[0]


def measure(corpus):
    data, held, base = vectors(corpus), vectors(corpus, tuning=True), None
    for name, tries in METHODS.items():
        tuned = [scores(*own, *held) if len(tries) > 1 else (0, 0) for own in tries]
        fit, settings = tries[np.argmax([own[0] / 100 + own[1] for own in tuned])]
        accuracy, share, *times = scores(fit, settings, *data)
        base = base or times
        ratios = (f"{a / b:.1f}" for a, b in zip(times, base, strict=True))
        cells = f"{accuracy:.1f}", f"{share:.3f}", f"{times[0]:.2f}", f"{1000 * times[1]:.1f}"
        row(corpus, name, *cells, *ratios, settings or "")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    times = "Fit, s", "One row, ms", "Fit, ratio", "One row, ratio"
    row("Corpus", "Method", "Accuracy", "Share", *times, "Settings")
    for corpus in sys.argv[1:] or CORPORA:
        measure(corpus)
