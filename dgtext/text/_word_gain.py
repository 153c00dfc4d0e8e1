"""How much a clustering of texts tells about their words."""

import numpy as np

from dgtext.text._corpus import Corpus

# How many words of the whole corpus are mixed into each cluster's. The best of these is taken.
_SMOOTHINGS = np.geomspace(1, 1e6, 25)


def word_gain(corpus: Corpus, clusters: np.ndarray) -> float:
    """Return the bits a text that are saved by naming its cluster before its words.

    ``clusters`` numbers each text's cluster from 0. A text's distinct words are predicted from
    the *other* texts of its cluster, and from all other texts. The gain is the log of the ratio
    of those two likelihoods, less the bits that it takes to name the cluster.
    """
    texts, words = corpus.distinct_words()
    shares = np.bincount(clusters) / len(clusters)
    naming_cost = -np.log2(shares[clusters]).sum()

    # A word that only one text holds cannot be predicted, so it says nothing.
    recurs = np.bincount(words)[words] > 1
    texts, words = texts[recurs], words[recurs]
    lengths = np.bincount(texts, minlength=corpus.n_texts)
    in_corpus = (np.bincount(words)[words] - 1) / (lengths.sum() - lengths[texts])
    cells = np.unique(clusters[texts] * len(corpus.words) + words, return_inverse=True)[1]
    cluster_counts = np.bincount(cells)[cells] - 1
    cluster_lengths = np.bincount(clusters, lengths)[clusters[texts]] - lengths[texts]

    def bits_saved(smoothing: float) -> float:
        in_cluster = (cluster_counts + smoothing * in_corpus) / (cluster_lengths + smoothing)
        return float(np.log2(in_cluster / in_corpus).sum())

    return float(max(map(bits_saved, _SMOOTHINGS)) - naming_cost) / corpus.n_texts
