"""CorpusMap's topics against its peers'. It needs bertopic and evoc.

The score is adjusted mutual information (AMI) with the labels, on all texts, as the mean of three
seeds. A seed also shuffles the rows. The peers get MiniLM's vectors of the first 128 tokens, and
each text that they leave out joins a topic. Name corpora, or `peers` or `dgtext`, to run a part.
"""

import sys
import warnings
from unittest.mock import patch

from _measure import row

# isort: split
import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.preprocessing import normalize

from _corpora import whole
from _topic_peers import bertopic_labels, evoc_labels, minilm_vectors, reduced
from dgtext import CorpusMap
from dgtext.coding._coding import Coding
from dgtext.project._coder import Coder

CORPORA = "banking77", "newsgroups", "r8", "trec"
SEEDS = 0, 1, 2


def peers(texts, n_classes):
    """Each method takes the order of the rows and a seed, and returns labels in that order."""
    vectors, points = normalize(minilm_vectors(texts)), {}

    def k_means(order, seed):
        return KMeans(n_classes, n_init=10, random_state=seed).fit_predict(vectors[order])

    def bertopic(least_size):
        def method(order, seed):
            if seed not in points:
                points[seed] = reduced(vectors[order], seed)
            shuffled = [texts[i] for i in order]
            return bertopic_labels(shuffled, vectors[order], points[seed], least_size)

        return method

    return {
        **{f"BERTopic, least size {size}": bertopic(size) for size in (10, 30, 60)},
        "EVoC": lambda order, seed: evoc_labels(vectors[order], seed),
        "k-means, told the count": k_means,
    }


def topics_of(texts, **settings):
    """Skip the coding, which follows the topics and takes the models long on 20 Newsgroups."""
    with patch.object(Coder, "code", lambda _, passages: Coding.blank(passages)):
        return CorpusMap(n_jobs=-1, **settings).fit_predict(texts)


def ours(texts, n_classes):
    def method(**settings):
        return lambda order, seed: topics_of(
            [texts[i] for i in order], random_state=seed, **settings
        )

    return {
        "dgtext": method(pretrained=False),
        "dgtext, pretrained": method(pretrained=True),
        "dgtext, told the count": method(pretrained=False, n_topics=n_classes),
        "dgtext, pretrained, told the count": method(pretrained=True, n_topics=n_classes),
    }


def measure(corpus, name, method, y):
    runs = []
    for seed in SEEDS:
        order = np.random.default_rng(seed).permutation(len(y))
        runs.append(np.asarray(method(order, seed))[np.argsort(order)])
    scores = [adjusted_mutual_info_score(y, labels) for labels in runs]
    count = np.mean([len({*labels}) for labels in runs])
    agreement = adjusted_mutual_info_score(runs[0], runs[1])
    row(
        corpus,
        name,
        f"{np.mean(scores):.3f}",
        f"{np.ptp(scores):.3f}",
        f"{count:.0f}",
        f"{agreement:.2f}",
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sides = {"peers": peers, "dgtext": ours}
    row("Corpus", "Method", "AMI", "Range", "Topics", "AMI of two runs")
    for corpus in [word for word in sys.argv if word in CORPORA] or CORPORA:
        texts, y = whole(corpus)
        for side in [word for word in sys.argv if word in sides] or sides:
            for name, method in sides[side](texts, len({*y})).items():
                measure(corpus, name, method, y)
