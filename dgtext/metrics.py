"""The measures that the two papers use: of clusterings, of realizations, and between clouds."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, directed_hausdorff
from sklearn.metrics.cluster import contingency_matrix
from sklearn.utils import gen_batches

from dgtext._core import _limits
from dgtext._core._types import Clouds, Labels, Texts
from dgtext._core._validation import as_samples, check_clouds, check_integer, check_texts
from dgtext._core.working._interrupts import interruptibly
from dgtext.geometry.distances import _transport
from dgtext.geometry.distances._gromov_hausdorff import bounds
from dgtext.geometry.unfolding._problem import check_problem
from dgtext.text._corpus import Corpus
from dgtext.text._encoding import chunks, encode
from dgtext.text.languages._word_lists import ENGLISH_STOP_WORDS

__all__ = [
    "bcubed",
    "bcubed_f1",
    "distance_ratio",
    "edge_errors",
    "gromov_hausdorff_bounds",
    "hausdorff",
    "nearest_clouds",
    "word_gain_scorer",
    "word_movers_distance",
]
# How many words of the whole corpus are mixed into each cluster's. The best of these is taken.
_SMOOTHINGS = np.geomspace(1, 1e6, 25)


class _BCubed(NamedTuple):
    precision: float
    recall: float
    f1: float


def bcubed(y_true: ArrayLike, y_pred: ArrayLike) -> _BCubed:
    """Score a clustering against classes by B-cubed (Amigó et al. 2009).

    An item's precision is the share of its cluster that is in its class. Its recall is the
    share of its class that is in its cluster. One single cluster scores well, so show it too.

    Returns
    -------
    precision, recall, f1 : float
        The two means over items, and their harmonic mean, as a named tuple.

    Examples
    --------
    >>> precision, recall, f1 = bcubed(["a", "a", "b", "b"], [0, 0, 0, 0])
    >>> precision, recall
    (0.5, 1.0)
    """
    classes, clusters = _codes(y_true, "y_true"), _codes(y_pred, "y_pred")
    if len(classes) != len(clusters):
        raise ValueError(f"y_true has {len(classes)} labels, but y_pred has {len(clusters)}.")
    table = contingency_matrix(classes, clusters, sparse=True).tocoo()
    shared = table.data.astype(float) ** 2 / len(classes)
    precision = float(np.sum(shared / np.bincount(clusters)[table.col]))
    recall = float(np.sum(shared / np.bincount(classes)[table.row]))
    return _BCubed(precision, recall, 2 * precision * recall / (precision + recall))


def bcubed_f1(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Return the F1 of :func:`bcubed`.

    Do not search over the number of clusters with it: where one class is large, one cluster
    wins. Use ``scoring="adjusted_mutual_info_score"``, or :func:`word_gain_scorer`.
    """
    return bcubed(y_true, y_pred).f1


def word_gain_scorer(estimator: Any, X: Texts, y: Labels = None) -> float:
    """Score a fitted clusterer of texts without labels. Pass it as ``scoring`` to a search.

    The score is the number of bits a text that are saved by naming the text's cluster, and then
    predicting its words from the cluster's other texts. It reads the texts and not the vectors,
    so it compares any dimensions, reducers and numbers of clusters. One cluster scores 0.
    Clusters that have nothing to do with the words score below 0. Texts of three or four
    words tell too little to pay for a cluster's name, and there one cluster wins.

    Parameters
    ----------
    estimator : estimator
        Its ``predict`` takes texts and returns their clusters.
    X : iterable of str
    y : ignored

    Examples
    --------
    >>> from sklearn.cluster import KMeans
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sklearn.pipeline import make_pipeline
    >>> from dgtext import DGVectorizer
    >>> texts = ["Ice, snow and frost.", "Hoe the beans and weeds.", "A deep green pond."] * 10
    >>> model = make_pipeline(DGVectorizer(3, random_state=0), KMeans(random_state=0))
    >>> grid = {"kmeans__n_clusters": [1, 2, 3]}
    >>> GridSearchCV(model, grid, scoring=word_gain_scorer, cv=2).fit(texts).best_params_
    {'kmeans__n_clusters': 3}
    """
    samples = list(X) if hasattr(X, "__next__") else X
    texts = check_texts(samples, "word_gain_scorer")
    clusters = _codes(estimator.predict(samples), "The estimator's prediction")
    corpus = Corpus.join(encode(chunk, ENGLISH_STOP_WORDS) for chunk in chunks(texts))
    return _word_gain(corpus, clusters)


def edge_errors(points: ArrayLike, edges: ArrayLike, distances: ArrayLike) -> np.ndarray:
    """Return each edge's error in distance. Their mean is the MDE, and the largest the LDE.

    ``distances`` may be pairs of bounds, as in :func:`~dgtext.realize`.

    Examples
    --------
    >>> edge_errors([[0, 0], [3, 4]], [(0, 1)], [4.5])
    array([0.5])
    """
    cloud = check_clouds([points], "edge_errors")[0]
    return check_problem(edges, distances, cloud.shape[1], len(cloud)).errors(cloud)


def hausdorff(a: ArrayLike, b: ArrayLike) -> float:
    """Return the largest distance from a point of either cloud to the other cloud.

    Examples
    --------
    >>> hausdorff([[0], [1]], [[0], [4]])
    3.0
    """
    a, b = _filled([a, b], "hausdorff")
    return float(max(directed_hausdorff(a, b)[0], directed_hausdorff(b, a)[0]))


def gromov_hausdorff_bounds(a: ArrayLike, b: ArrayLike) -> tuple[float, float]:
    """Bound how far two clouds are from being isometric. Their widths may differ.

    The lower bound compares their sets of distances and of eccentricities. The upper bound is
    the Hausdorff distance after the best rigid motion found. Both hold for the distance of
    Michel et al., an infimum over rigid motions, and for Gromov's, over all isometric
    embeddings.

    Returns
    -------
    lower, upper : float

    Examples
    --------
    >>> np.round(gromov_hausdorff_bounds([[0], [2]], [[0, 0], [0, 6]]), 6)
    array([2., 2.])
    """
    owner = "gromov_hausdorff_bounds"
    clouds = [np.unique(_filled([cloud], owner)[0], axis=0) for cloud in (a, b)]
    size, width = np.max([cloud.shape for cloud in clouds], axis=0)
    _limits.check_limit(size, _limits.ALIGNED_POINTS, "A cloud has {} points", "Take a sample.")
    _limits.check_limit(width, _limits.COMPONENTS, "A cloud has {} dimensions", "Reduce them.")
    return bounds(*(np.pad(cloud, [(0, 0), (0, width - cloud.shape[1])]) for cloud in clouds))


def word_movers_distance(a: ArrayLike, b: ArrayLike) -> float:
    """Return the least mean distance over which one cloud's points can be moved onto the other's.

    This is Kusner et al.'s (2015) distance, where each row has an equal share of its cloud. It is
    infinite if a cloud is empty. gensim first scales each vector to length 1; dgtext does not.

    Examples
    --------
    >>> word_movers_distance([[0], [0], [4], [4]], [[1]])
    2.0
    """
    clouds = check_clouds([a, b], "word_movers_distance")
    return interruptibly(_transport.distance, *clouds)


def nearest_clouds(queries: Clouds, clouds: Clouds, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Find each query's ``n`` nearest ``clouds``, by :func:`word_movers_distance`.

    The answers are exact. Lower bounds spare most pairs their transport problem.

    Returns
    -------
    distances, indices : ndarray of shape (n_queries, n)
        Nearest first. Of equal distances, the earlier cloud comes first.

    Examples
    --------
    >>> nearest_clouds([[[0], [2]]], [[[9]], [[1]], [[0], [3]]], 2)
    (array([[0.5, 1. ]]), array([[2, 1]]))
    """
    owner = "nearest_clouds"
    asked, searched = as_samples(queries, owner), check_clouds(clouds, f"{owner}'s clouds")
    check_integer(n, "n", 1, len(searched))
    width = next((cloud.shape[1] for cloud in searched if len(cloud)), None)
    _limits.check_dense(len(asked), 2 * n, "Search in batches.")
    return interruptibly(
        _transport.nearest_by_transport, check_clouds(asked, owner, width), searched, int(n)
    )


def distance_ratio(points: ArrayLike, queries: ArrayLike | None = None) -> float:
    """Return the largest distance over the smallest, from a query to ``points``.

    This is the ratio of Liberti 2020, Eq. 7. Near 1, distances have concentrated, and a nearest
    neighbour means little. The result is the median over the queries, which by default are the
    points themselves. A point that coincides with the query is left out.

    Examples
    --------
    >>> distance_ratio([[1], [2], [4]], queries=[[0]])
    4.0
    """
    cloud, asked = _filled([points, points if queries is None else queries], "distance_ratio")
    ratios = []
    for rows in gen_batches(len(asked), max(1, 2**22 // len(cloud))):
        distances = cdist(asked[rows], cloud)
        ratios.append(distances.max(axis=1) / distances.min(1, initial=np.inf, where=distances > 0))
    if not (found := np.concatenate(ratios)).all():
        raise ValueError("distance_ratio needs a point that differs from the query.")
    return float(np.median(found))


def _filled(samples: list[ArrayLike], owner: str) -> list[np.ndarray]:
    clouds = check_clouds(samples, owner)
    if not all(map(len, clouds)):
        raise ValueError(f"{owner} is not defined for an empty cloud.")
    return [cloud.astype(float) for cloud in clouds]


def _codes(labels: ArrayLike, name: str) -> np.ndarray:
    values = np.asarray(labels, dtype=object)
    if values.ndim != 1 or not len(values):
        raise ValueError(f"{name} must be a list of labels; got shape {values.shape}.")
    codes = pd.factorize(values)[0]
    if codes.min() < 0:
        raise ValueError(f"{name} has no label for sample {codes.argmin()}.")
    return codes


def _word_gain(corpus: Corpus, clusters: np.ndarray) -> float:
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
