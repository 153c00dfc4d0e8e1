"""The topics of texts. These steps need their words as well as their vectors.

Topics are sought in a sample, and extended to all rows. Any vectors have peaks, so a topic whose
texts share nothing is set aside. A text with many copies may get a topic of its own.
"""

from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from dgtext.geometry.neighbours._search import EXACT_ROWS, NeighbourGraph
from dgtext.passages._settings import MapSettings
from dgtext.passages.vectors._corpus_vectors import FEW_TEXTS, are_short, with_function_words
from dgtext.passages.vectors._space import JOINED, OWN, USERS
from dgtext.text._cleaning import Cleaning
from dgtext.text._corpus import Corpus
from dgtext.topics._topic_model import neighbour_graph
from dgtext.topics.finding._finding import Topics, after_votes, find_topics, without_tiny_topics
from dgtext.topics.finding._membership import assign, centres_of, group_sums, smoothed

_OPENING = 600  # Characters of a text, in which a topic's texts must share a word.
_LEAST_TEXTS, _LEAST_SHARE = 3, 0.1  # Of a topic's texts that must share some word.
_ALIKE = 0.2  # The mean cosine between texts that a model finds to be about one thing.
_LEAST_COPIES, _MOST_REPEATS, _MOST_TRIED = 10, 20, 200
_SWAMPING = 0.4  # Of its topic's texts.
_SHARING = 0.25  # A text that swamps its topic belongs if this share of the rest has a word of it.
_OPENING_OF_REPEAT, _MOST_READ = 1000, 1000


class Grouping(NamedTuple):
    """Each distinct row's topic, and each topic's persistence.

    Topics are numbered by size. With ``has_unrelated``, the last topic instead holds the rows whose
    peaks were about nothing.
    """

    topics: np.ndarray
    persistence: np.ndarray
    has_unrelated: bool

    @classmethod
    def of(cls, topics: Topics, is_coherent: np.ndarray, graph: NeighbourGraph) -> Self:
        """Number the topics of the graph's rows."""
        sizes = np.bincount(topics.labels, graph.copies)
        by_size = np.argsort(-sizes, kind="stable")
        kept = by_size[is_coherent[by_size]]
        numbers = np.full(len(sizes), len(kept))
        numbers[kept] = np.arange(len(kept))
        labels, persistence = numbers[topics.labels], topics.persistence[kept]
        has_unrelated = not is_coherent.all()
        return cls(labels, np.r_[persistence, [0] * has_unrelated], has_unrelated)


def group_texts(
    texts: list[str],
    graph: NeighbourGraph,
    copies: np.ndarray,
    settings: MapSettings,
    kind: str,
    n_jobs: int | None,
) -> Grouping:
    """Find the topics of the texts whose vectors the ``graph`` was made of.

    ``copies`` counts the units of each distinct vector, and ``kind`` says whose they are.
    """
    sample = _topic_sample(len(graph.neighbours))
    sampled_texts = [texts[i] for i in graph.neighbours.first[sample]]
    sampled = _sampled_topics(sampled_texts, sample, graph, copies, settings, kind, n_jobs)
    topics = _topics_of_all(sampled, sample, graph, copies, settings.n_topics)

    # A user's count, or vectors, are taken on trust.
    is_coherent = np.ones(len(topics.persistence), bool)
    if not settings.n_topics and kind != USERS:
        openings, labels = [text[:_OPENING] for text in sampled_texts], topics.labels[sample]
        corpus = Cleaning(settings.left_out.stop_words).corpus(openings, "CorpusMap")
        is_coherent[: labels.max() + 1] = _share_a_word(corpus, labels, copies[sample])
        if kind == JOINED:
            is_coherent |= _are_alike(graph.neighbours.rows, topics.labels)
    return Grouping.of(topics, is_coherent, graph)


def _sampled_topics(
    texts: list[str],
    sample: np.ndarray,
    graph: NeighbourGraph,
    copies: np.ndarray,
    settings: MapSettings,
    kind: str,
    n_jobs: int | None,
) -> Topics:
    """Find the topics among the rows ``sample`` of the graph, whose ``texts`` are given."""
    is_short, rows = are_short(texts), graph.neighbours.rows[sample, :-1]
    function_words, banned = settings.left_out
    n_texts = int(copies.sum())
    if is_short and len(sample) >= FEW_TEXTS and function_words and kind == OWN:
        rows = with_function_words(texts, rows, banned, n_jobs)
    elif len(sample) == len(graph.neighbours):
        return find_topics(graph, settings.n_topics, is_short, n_texts, n_jobs)
    sampled_graph = neighbour_graph(rows, n_jobs)
    labels, persistence = find_topics(sampled_graph, settings.n_topics, is_short, n_texts, n_jobs)
    return Topics(labels[sampled_graph.neighbours.owner], persistence)


def _topic_sample(n_rows: int) -> np.ndarray:
    """Choose the rows in which topics are sought. More rows then make fuller topics, not more."""
    return np.sort(np.random.default_rng(0).permutation(n_rows)[:EXACT_ROWS])


def _topics_of_all(
    sampled: Topics,
    sample: np.ndarray,
    graph: NeighbourGraph,
    copies: np.ndarray,
    n_topics: int | None,
) -> Topics:
    """Give a topic to each row of the graph, given the topics of the rows ``sample``."""
    rows, topics = graph.neighbours.rows, sampled
    if len(sample) < len(rows):
        centres = centres_of(rows[sample], sampled.labels)
        labels = assign(smoothed(rows, graph.found, rows), centres)
        labels[sample] = sampled.labels
        topics = after_votes(Topics(labels, sampled.persistence), graph, n_topics or 1)
    return topics if n_topics else without_tiny_topics(topics, graph, copies)


def _share_a_word(corpus: Corpus, labels: np.ndarray, copies: np.ndarray) -> np.ndarray:
    """Tell, for each group of the texts, whether some word is in enough of them."""
    texts, words = corpus.distinct_words()
    sizes = np.bincount(labels, copies)
    shape = len(sizes), len(corpus.words) + 1
    holders = sp.csr_array((copies[texts], (labels[texts], words)), shape)
    most = holders.max(axis=1).toarray().ravel()
    return most >= np.maximum(np.minimum(_LEAST_TEXTS, sizes), _LEAST_SHARE * sizes)


def _are_alike(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Tell, for each group of centred unit rows, whether its pairs have a high mean cosine."""
    sums, sizes = group_sums(rows, labels), np.bincount(labels)
    cosine_sums = np.einsum("ij,ij->i", sums, sums) - sizes
    return cosine_sums >= _ALIKE * sizes * (sizes - 1)


def texts_apart(
    texts: list[str],
    topics: np.ndarray,
    copies: np.ndarray,
    has_like: np.ndarray,
    stop_words: frozenset[str],
) -> np.ndarray:
    """Return the positions of the distinct texts that need a topic of their own.

    Each has a topic, which is -1 if it has no vector, and a number of ``copies``. ``has_like``
    tells whether a model finds another text to be like it. A text stands apart if it has no like
    and shares no word with its topic, or if it shares few and its copies would swamp the topic.
    """
    sizes = np.bincount(topics + 1, copies)[topics + 1]
    frequent, apart = np.flatnonzero(copies >= _LEAST_COPIES), []
    for row in frequent[np.argsort(-copies[frequent], kind="stable")][:_MOST_TRIED]:
        others = np.setdiff1d(np.flatnonzero(topics == topics[row]), [row])[:_MOST_READ]
        openings = [texts[i][:_OPENING_OF_REPEAT] for i in (row, *others)]
        words, *others_words = map(set, Cleaning(stop_words).corpus(openings, "CorpusMap").lists())
        n_sharing = max((sum(word in other for other in others_words) for word in words), default=0)
        swamps = copies[row] >= _SWAMPING * sizes[row] and n_sharing < _SHARING * len(others)
        is_stranger = len(others) and not n_sharing and not has_like[row]
        if words and (topics[row] < 0 or swamps or is_stranger):
            apart.append(row)
    return np.array(apart[:_MOST_REPEATS], int)
