"""The labelled vectors against fastText at 10 dimensions, tuned, and a linear SVM on every feature.

Usage: against_fasttext.py [CORPUS ...] [fastText] [SVM]. It needs `pip install fasttext`, and
takes an hour.
"""

import functools
import os
import sys
import tempfile

from _measure import isolated, row, timed

# isort: split
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from _corpora import CORPORA, split, validation
from _text_peers import tune
from dgtext import DGVectorizer, TextCleaner
from dgtext.evaluation._candidates import STRONG, controls

LADDERS = {
    "lr": [0.5, 0.2, 1.0],
    "epoch": [25, 10, 50, 100],
    "wordNgrams": [2, 1, 3],
    "minCount": [1, 2],
}
SVM_LADDERS = {"C": [1, 0.3, 0.1, 3], "class_weight": [None, "balanced"]}


def fasttext(settings, seed, train, test):
    """Return the accuracy, and the seconds of training alone. It reads our cleaner's words."""
    import fasttext

    cleaner = TextCleaner(None).fit(train[0])
    lines, questions = ([*map(" ".join, cleaner.transform(own[0]))] for own in (train, test))
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        for i in np.random.default_rng(seed).permutation(len(lines)):  # It does not shuffle.
            print(f"__label__{train[1][i]}", lines[i], file=file, flush=True)
        fixed = {
            "dim": 10,
            "thread": 1,
            "seed": seed,
            "verbose": 0,
            "minn": min(settings["maxn"], 3),
        }
        seconds, model = timed(lambda: fasttext.train_supervised(file.name, **settings, **fixed))
    found = np.ravel(model.predict(questions)[0])
    return 100 * np.mean(found == [f"__label__{label}" for label in test[1]]), seconds


def ours(seed, train, test):
    """Return the accuracy in a pipeline, and the seconds of ``fit`` and of ``fit_transform``."""
    vectorizer = DGVectorizer(10, True, seed)
    model = make_pipeline(vectorizer, StandardScaler(), LogisticRegression(max_iter=1000))
    accuracy = 100 * model.fit(*train).score(*test)
    return accuracy, *(
        timed(lambda f=f: f(*train))[0] for f in (vectorizer.fit, vectorizer.fit_transform)
    )


def svm(corpus):
    """Return the test accuracy of the SVM, and the settings that were best on validation data."""

    def scorer(train, test):
        features = controls(10, TextCleaner(None))[STRONG]
        X, queries = features.fit_transform(train[0]), features.transform(test[0])

        @functools.cache
        def score(**settings):
            model = LinearSVC(random_state=0, **settings).fit(X, train[1])
            return 100 * model.score(queries, test[1])

        return lambda settings: score(**settings)

    settings = tune(SVM_LADDERS, scorer(*validation(corpus)), False)
    return f"{scorer(*split(corpus))(settings):.1f}", settings


def measure(corpus):
    parts = validation(corpus)
    cached = functools.cache(lambda items: fasttext(dict(items), 0, *parts)[0])

    def score(settings):
        return cached(tuple(settings.items()))

    # Character n-grams want other rates and epochs, so they get a climb of their own.
    settings = max((tune(LADDERS | {"maxn": [n]}, score, False) for n in (0, 4)), key=score)
    cases = [(seed, *split(corpus)) for seed in range(3)]
    found = np.array([(*ours(*case), *fasttext(settings, *case)) for case in cases])
    own, fit, cross, peer, training = found.mean(axis=0)
    spreads = found.std(axis=0, ddof=1)
    scores = f"{own:.1f} ± {spreads[0]:.1f}", f"{peer:.1f} ± {spreads[3]:.1f}"
    return *scores, *(f"{x:.2f}" for x in (fit, cross, training, training / fit)), settings


if __name__ == "__main__":
    os.environ["MALLOC_PERTURB_"] = (
        "255"  # In one thread, fastText leaves rows unset; this zeroes them.
    )
    corpora = [name for name in sys.argv if name in CORPORA] or CORPORA
    peers = [name for name in sys.argv if name in ("fastText", "SVM")] or ["fastText", "SVM"]
    if "fastText" in peers:
        row("", "dgtext", "fastText", "fit", "fit_transform", "fastText", "Ratio", "Settings")
        for corpus in corpora:
            row(corpus, *isolated(measure, corpus))
    if "SVM" in peers:
        for corpus in corpora:
            row(corpus, "SVM", *svm(corpus))
