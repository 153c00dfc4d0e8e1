"""Test accuracy, time and peak memory at K = 2, 10 and 32, over three seeds.

Usage: accuracy.py [newsgroups] [r8] [csp] [fit]. `fit` times fitting alone.
"""

import sys
import time
import warnings

from _measure import forget, isolated, peak_mb, reset_peak, row, timed

# isort: split
import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import LinearSVC

from dgtext import DGRealizer, DGVectorizer, GraphOfWords, StackPad, TextCleaner, datasets

LOADERS = {
    "newsgroups": datasets.load_20newsgroups,
    "r8": datasets.load_r8,
    "csp": datasets.load_csp,
}


class SkipGram(TransformerMixin, BaseEstimator):
    """Five epochs of gensim's skip-gram in one thread, pooled with TF-IDF weights."""

    def __init__(self, k, seed):
        self.k = k
        self.seed = seed

    def fit(self, tokens, y=None):
        from gensim.models import Word2Vec

        model = Word2Vec(list(tokens), vector_size=self.k, sg=1, workers=1, seed=self.seed)
        self.weights_ = tfidf(vocabulary=model.wv.index_to_key).fit(tokens)
        self.vectors_ = model.wv.vectors - model.wv.vectors.mean(axis=0)
        return self

    def transform(self, tokens):
        return self.weights_.transform(tokens) @ self.vectors_


def tfidf(**settings):
    return TfidfVectorizer(analyzer=list, sublinear_tf=True, **settings)


def realized(k, seed, anchors):
    return (
        TextCleaner(),
        GraphOfWords(),
        DGRealizer(k, anchors=anchors, random_state=seed),
        StackPad(40),
    )


METHODS = {
    "DGVectorizer": lambda k, seed: [DGVectorizer(k, False, seed)],
    "  its start": lambda k, seed: [DGVectorizer(k, False, seed, max_iter=0)],
    "LSA": lambda k, seed: [TextCleaner(), tfidf(min_df=2), TruncatedSVD(k, random_state=seed)],
    "Skip-gram": lambda k, seed: [TextCleaner(), SkipGram(k, seed)],
    "Supervised": lambda k, seed: [DGVectorizer(k, True, seed)],
    "  its start ": lambda k, seed: [DGVectorizer(k, True, seed, max_iter=0)],
    "Anchored": lambda k, seed: realized(k, seed, "corpus"),
    "anchors=None": lambda k, seed: realized(k, seed, None),
    "Full TF-IDF": lambda k, seed: [TextCleaner(), tfidf()],
}


def measure(corpus, name):
    """Return accuracy at each K; and at K = 10 the first seed's seconds and peak memory."""
    warnings.filterwarnings("ignore", "StackPad cut|.*converge")
    train, test = (LOADERS[corpus](part, return_X_y=True) for part in ("train", "test"))
    make_pipeline(*METHODS[name](2, 0)).fit_transform(train[0][:300], train[1][:300])
    forget()
    reset_peak()
    cells, cost = {}, None
    for k in (10, 2, 32):
        scores = []
        for seed in range(3):
            start, features = time.perf_counter(), make_pipeline(*METHODS[name](k, seed))
            X = features.fit_transform(*train)
            cost = cost or (f"{time.perf_counter() - start:.1f}", f"{peak_mb():.0f}")
            stacked = isinstance(features[-1], StackPad)
            scaling = ["passthrough" if stacked else Normalizer(), StandardScaler()]
            model = make_pipeline(*scaling, LogisticRegression(max_iter=1000))
            model = LinearSVC(random_state=seed) if name == "Full TF-IDF" else model
            scores.append(100 * model.fit(X, train[1]).score(features.transform(test[0]), test[1]))
        cells[k] = f"{np.mean(scores):.1f} ± {np.std(scores, ddof=1):.1f}"
    return cells[2], cells[10], cells[32], *cost


def fit_against_skip_gram():
    """The peer gets its tokens for free, and is timed without its pooling weights."""
    from gensim.models import Word2Vec

    texts = datasets.load_20newsgroups().data
    tokens = list(TextCleaner().fit_transform(texts))
    ours = timed(lambda: DGVectorizer(random_state=0).fit(texts), 2)[0]
    peer = timed(lambda: Word2Vec(tokens, vector_size=10, sg=1, workers=1))[0]
    return f"{ours:.1f} s", f"skip-gram {peer:.1f} s", f"{peer / ours:.1f} times faster"


def imdb_memory():
    texts = datasets.load_imdb().data
    start = time.perf_counter()
    DGVectorizer(random_state=0).fit(texts)
    return f"{time.perf_counter() - start:.1f} s", f"{peak_mb():.0f} MB"


if __name__ == "__main__":
    for corpus in sys.argv[1:] or [*LOADERS, "fit"]:
        if corpus == "fit":
            row("Fit on 20 Newsgroups", *isolated(fit_against_skip_gram))
            row("DGVectorizer.fit on IMDb", *isolated(imdb_memory))
            continue
        row(corpus, "K = 2", "K = 10", "K = 32", "Seconds", "Peak MB")
        for name in METHODS:
            row(name, *isolated(measure, corpus, name))
