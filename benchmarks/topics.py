"""CorpusMap's topics against its peers'. It needs umap-learn, and the `encoder` extra.

The score is adjusted mutual information with the labels, on all texts. The texts that HDBSCAN
leaves out count as one topic; or, where "all placed", each joins its nearest clustered text.
HDBSCAN gets the best of four least sizes, chosen with the labels. `--minilm` adds the slow rows.
"""

import sys
import warnings

from _measure import row, timed

# isort: split
import numpy as np
import pandas as pd
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize
from umap import UMAP

from _corpora import DATA, split
from dgtext import CorpusMap

CORPORA = "newsgroups", "banking77", "r8", "sib200"


def show(corpus, name, y, labels, seconds):
    score, count = adjusted_mutual_info_score(y, labels), labels.max() + 1
    row(corpus, name, f"{score:.3f}", count, f"{np.mean(labels < 0):.0%}", f"{seconds:.1f}")


def bertopic(corpus, name, texts, y, X, encoding):
    """BERTopic's steps: UMAP to 5 dimensions, HDBSCAN, and word counts for the names."""
    umap = UMAP(n_components=5, min_dist=0, metric="cosine", random_state=0, n_jobs=1)
    reducing, points = timed(lambda: umap.fit_transform(X))
    counting = timed(lambda: CountVectorizer(stop_words="english").fit_transform(texts))[0]
    runs = [timed(lambda n=n: HDBSCAN(n, copy=True).fit_predict(points)) for n in (10, 25, 60, 150)]

    def placed(labels):
        if labels.max() < 0:
            return labels
        vote = KNeighborsClassifier(1).fit(points[labels >= 0], labels[labels >= 0])
        return np.where(labels >= 0, labels, vote.predict(points))

    for suffix, own in [("", runs), (", all placed", [(t, placed(own)) for t, own in runs])]:
        seconds, labels = max(own, key=lambda run: adjusted_mutual_info_score(y, run[1]))
        show(corpus, name + suffix, y, labels, encoding + reducing + counting + seconds)


def all_texts(corpus):
    """The defaults were chosen on the training parts of all these corpora but SIB-200."""
    if corpus == "sib200":
        table = pd.read_csv(DATA / "sib200.csv.gz").query("language == 'eng_Latn'")
        return list(table["text"]), table["category"].to_numpy(str)
    (train, y), (test, truth) = split(corpus)
    return [*train, *test], np.r_[y, truth]


def measure(corpus, minilm):
    texts, y = all_texts(corpus)
    CorpusMap(random_state=0).fit(texts[:300])
    seconds, found = timed(lambda: CorpusMap(random_state=0).fit(texts))
    show(corpus, "dgtext", y, found.labels_, seconds)
    encoding, X = timed(lambda: normalize(found.encoder_.fit_transform(texts)))
    seconds, labels = timed(lambda: KMeans(len({*y}), n_init=10, random_state=0).fit_predict(X))
    show(corpus, "k-means, told the count", y, labels, encoding + seconds)
    count = len(found.topics_)
    seconds, labels = timed(lambda: KMeans(count, n_init=10, random_state=0).fit_predict(X))
    show(corpus, "k-means, with dgtext's count", y, labels, encoding + seconds)
    bertopic(corpus, "UMAP and HDBSCAN", texts, y, X, encoding)
    if minilm:
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
        encoding, X = timed(lambda: model.encode(texts))
        bertopic(corpus, "BERTopic's recipe with MiniLM", texts, y, X, encoding)
        seconds, found = timed(lambda: CorpusMap(random_state=0).fit(texts, vectors=X))
        show(corpus, "dgtext with MiniLM", y, found.labels_, encoding + seconds)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    UMAP(metric="cosine", random_state=0).fit(np.random.default_rng(0).random((4200, 8)))
    row("Corpus", "Method", "AMI", "Topics", "Left out", "Seconds")
    for corpus in [own for own in sys.argv[1:] if own in CORPORA] or CORPORA:
        measure(corpus, "--minilm" in sys.argv)
