"""The topics of texts. These steps need their words as well as their vectors."""

import numpy as np

from dgtext.geometry.neighbours._graph import NeighbourGraph
from dgtext.passages._settings import MapSettings
from dgtext.passages.vectors._corpus_vectors import FEW_TEXTS, are_short, with_function_words
from dgtext.passages.vectors._space import JOINED, OWN, USERS
from dgtext.text._cleaning import Cleaning
from dgtext.topics._topic_model import neighbour_graph
from dgtext.topics.finding._coherence import are_alike, share_a_word
from dgtext.topics.finding._finding import Topics, find_topics
from dgtext.topics.finding._grouping import Grouping, topic_sample, topics_of_all

_OPENING = 600  # Characters of a text, in which a topic's texts must share a word.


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
    sample = topic_sample(len(graph.neighbours))
    sampled_texts = [texts[i] for i in graph.neighbours.first[sample]]
    sampled = _sampled_topics(sampled_texts, sample, graph, copies, settings, kind, n_jobs)
    topics = topics_of_all(sampled, sample, graph, copies, settings.n_topics)

    # A user's count, or vectors, are taken on trust.
    is_coherent = np.ones(len(topics.persistence), bool)
    if not settings.n_topics and kind != USERS:
        openings, labels = [text[:_OPENING] for text in sampled_texts], topics.labels[sample]
        corpus = Cleaning(settings.left_out.stop_words).corpus(openings, "CorpusMap")
        is_coherent[: labels.max() + 1] = share_a_word(corpus, labels, copies[sample])
        if kind == JOINED:
            is_coherent |= are_alike(graph.neighbours.rows, topics.labels)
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
