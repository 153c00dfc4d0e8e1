"""The dimension, the nearest-texts search and TW-IDF against peers; and whether WordNet helps.

Name the parts to run: dimension, search, tw_idf, wordnet.
"""

import sys
from functools import partial

from _measure import row, timed, vector_file

# isort: split
import numpy as np
from gensim.models import KeyedVectors
from scipy.sparse.csgraph import minimum_spanning_tree
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import euclidean_distances
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import dgtext as dg
from _corpora import load, split
from dgtext import datasets
from dgtext.metrics import nearest_clouds
from dgtext.topology._dimension import from_growth, subsamples


def race(name, ours, peer, repeats=3, agree=np.testing.assert_allclose):
    """The two take turns, and the best time of each counts."""
    ours()
    times = []
    for _ in range(repeats):
        (a, found), (b, expected) = timed(ours), timed(peer)
        times.append((a, b))
    agree(found, expected)
    a, b = np.min(times, axis=0)
    row(name, f"{a:.3f} s", f"{b:.3f} s", f"{b / a:.1f}")


def with_scipy(clouds, seed):
    """The same draws. The distances are found once, by BLAS, and SciPy gets one triangle."""
    for cloud in clouds:
        matrix = np.triu(euclidean_distances(cloud), 1)
        draws = [*subsamples(len(cloud), np.random.default_rng(seed))]
        trees = [[minimum_spanning_tree(matrix[np.ix_(s, s)]).sum() for s in own] for own in draws]
        yield [from_growth([own.shape[1] for own in draws], [*map(np.mean, trees)])]


def dimension():
    for n in (200, 500):
        clouds = np.random.default_rng(0).random((5, n, 9)) @ np.eye(9, 768)
        step = dg.PersistenceDimension(random_state=0).fit(clouds)
        peer = partial(lambda *given: [*with_scipy(*given)], clouds, step.seed_)
        race(f"Dimension, 5 clouds of {n} x 768", partial(step.transform, clouds), peer)


def search():
    keyed = KeyedVectors.load_word2vec_format(vector_file(), binary=True)
    for corpus in ("banking77", "newsgroups"):
        texts = dg.TextCleaner().fit_transform(load(corpus, "train")[0][:1100])
        texts = [known for own in texts if (known := [word for word in own if word in keyed])]
        queries, texts = texts[:10], texts[10:1010]

        def ours(queries=queries, texts=texts, step=dg.WordVectors(keyed).fit()):  # noqa: B008
            return nearest_clouds(step.transform(queries), step.transform(texts), 5)[0]

        def peer(queries=queries, texts=texts):
            return np.sort([[keyed.wmdistance(a, b) for b in texts] for a in queries])[:, :5]

        agree = partial(np.testing.assert_allclose, atol=1e-5)
        race(f"Search, {corpus}: 10 queries, 5 of 1,000", ours, peer, 1, agree)


def tw_idf():
    tokens = dg.TextCleaner().fit_transform(load("newsgroups", "train")[0])
    steps = dg.TwIdf(), TfidfVectorizer(analyzer=lambda own: own)
    for method in ("fit_transform", "transform"):
        calls = (partial(getattr(step, method), tokens) for step in steps)
        race(
            f"TwIdf.{method}", *calls, agree=lambda a, b: np.testing.assert_equal(a.shape, b.shape)
        )


def wordnet():
    row("Corpus", "Related", "Edges", "Mean error", "Anchored", "As published")
    for corpus in ("banking77", "trec", "csp"):
        (train, y), (test, truth) = split(corpus)
        for related in (None, datasets.load_wordnet()):
            maker, scores = make_pipeline(dg.TextCleaner(), dg.GraphOfWords(related=related)), []
            graphs, unseen = maker.fit_transform(train), maker.transform(test)
            for anchors in ("corpus", None):
                realizer = dg.DGRealizer(anchors=anchors, random_state=0)
                steps = dg.StackPad(40), StandardScaler(), LogisticRegression(max_iter=300)
                scores.append(make_pipeline(realizer, *steps).fit(graphs, y).score(unseen, truth))
            edges, error = realizer.report(unseen)[["n_edges", "mde"]].mean()
            cells = (f"{100 * own:.1f}" for own in scores)
            row(corpus, bool(related), f"{edges:.2f}", f"{error:.4f}", *cells)


if __name__ == "__main__":
    for part in (dimension, search, tw_idf, wordnet):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
