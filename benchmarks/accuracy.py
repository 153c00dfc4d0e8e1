"""Test accuracy, time and peak memory at K = 2, 10 and 32, beside tuned peers.

Usage: accuracy.py [CORPUS ...] [ROW ...]. All of it takes some hours.
"""

import sys
import time
import warnings

from _measure import forget, isolated, peak_mb, reset_peak, row

# isort: split
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import LinearSVC

from _corpora import CORPORA, split, validation
from _text_peers import LADDERS, SkipGram, lsa, tfidf, tune
from dgtext import DGRealizer, DGVectorizer, GraphOfWords, StackPad, TextCleaner


def realized(k, seed, anchors):
    realizer = DGRealizer(k, anchors=anchors, random_state=seed)
    return make_pipeline(TextCleaner(), GraphOfWords(), realizer, StackPad(40))


METHODS = {
    "Unsupervised": lambda k, seed: DGVectorizer(k, False, seed),
    "Unsupervised start": lambda k, seed: DGVectorizer(k, False, seed, max_iter=0),
    "LSA": lsa,
    "Skip-gram": lambda k, seed, **settings: SkipGram(k, seed, settings),
    "Supervised": lambda k, seed: DGVectorizer(k, True, seed),
    "Anchored": lambda k, seed: realized(k, seed, "corpus"),
    "As published": lambda k, seed: realized(k, seed, None),
    "Full TF-IDF": lambda k, seed, C, **settings: tfidf(**settings),
}
STACKED = ("Anchored", "As published")
ONE_SEED = ("Skip-gram", *STACKED)  # These take minutes a fit.


def run(name, k, seed, settings, train, test):
    """Return the accuracy, and the seconds and peak memory of making the training features."""
    features = METHODS[name](k, seed, **settings)
    forget()
    reset_peak()
    start = time.perf_counter()
    X = features.fit_transform(*train)
    cost = time.perf_counter() - start, peak_mb()
    if name == "Full TF-IDF":
        model = LinearSVC(C=settings["C"], random_state=seed)
    else:
        scaling = "passthrough" if name in STACKED else Normalizer()
        model = make_pipeline(scaling, StandardScaler(), LogisticRegression(max_iter=1000))
    return 100 * model.fit(X, train[1]).score(features.transform(test[0]), test[1]), *cost


def tuned_settings(corpus, name, k=10):
    """Tune a peer on a fifth of the training data."""
    warnings.filterwarnings("ignore", ".*converge")
    parts = validation(corpus)

    def score(settings):
        return run(name, k, 0, settings, *parts)[0]

    return tune(LADDERS[name], score, costly=name == "Skip-gram")


def measure(corpus, name, settings):
    """Return accuracy at each K; and at K = 10 the first run's seconds and peak memory."""
    warnings.filterwarnings("ignore", "StackPad cut|.*converge")
    pairs = [split(corpus)]
    if name not in LADDERS:  # Load the kernels.
        METHODS[name](2, 0).fit_transform(*(part[:300] for part in pairs[0][0]))
    if name not in ONE_SEED:
        pairs *= 3
    cells = {}
    for k in (10,) if name in ("Full TF-IDF", *ONE_SEED) else (10, 2, 32):
        if name in LADDERS and k != 10:
            settings = tuned_settings(corpus, name, k)
        runs = np.array([run(name, k, seed, settings, *pair) for seed, pair in enumerate(pairs)])
        spread = f" ± {runs[:, 0].std(ddof=1):.1f}" if len(runs) > 1 else ""
        cells[k] = f"{runs[:, 0].mean():.1f}{spread}"
        cells.setdefault("cost", (f"{runs[0, 1]:.1f}", f"{runs[0, 2]:.0f}"))
    return cells.get(2, ""), cells[10], cells.get(32, ""), *cells["cost"]


if __name__ == "__main__":
    for corpus in [name for name in sys.argv if name in CORPORA] or CORPORA:
        row(corpus, "K = 2", "K = 10", "K = 32", "Seconds", "Peak MB", "Settings")
        for name in [name for name in sys.argv if name in METHODS] or METHODS:
            settings = isolated(tuned_settings, corpus, name) if name in LADDERS else {}
            row(name, *isolated(measure, corpus, name, settings), settings or "")
