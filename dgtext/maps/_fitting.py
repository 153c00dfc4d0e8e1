"""The steps of a fit that need both the texts and their vectors."""

from typing import NamedTuple

import numpy as np

from dgtext.geometry.neighbours._graph import NeighbourGraph
from dgtext.maps._atlas import N_NEIGHBOURS, Atlas, Reading
from dgtext.maps._left_out import LeftOut
from dgtext.maps._results import Sheet
from dgtext.maps.findings._duplicates import duplicate_groups
from dgtext.maps.findings._similar import similar_texts
from dgtext.maps.naming._topic_names import Judge
from dgtext.maps.topics._coherence import are_alike, share_a_word
from dgtext.maps.topics._finding import Topics, find_topics
from dgtext.maps.topics._grouping import Grouping, topic_sample, topics_of_all
from dgtext.maps.topics._membership import cosines_and_leads
from dgtext.maps.vectors._corpus_vectors import are_short, with_function_words
from dgtext.maps.vectors._joined import JoinedEncoder
from dgtext.text._cleaning import Cleaning

OWN, JOINED, USERS = "the corpus's own", "joined with a model's", "the user's"
_FEW = 100  # In fewer texts, the function words that they share are chance.
_OPENING = 1000  # Characters of a text, in which a topic's texts must share a word.


class Wishes(NamedTuple):
    """What the user has asked of the groups."""

    n_topics: int | None
    n_themes: int | None
    left_out: LeftOut
    vectors: str  # Whose they are: OWN, JOINED or USERS.
    n_jobs: int | None


def neighbour_graph(rows: np.ndarray, n_jobs: int | None) -> NeighbourGraph:
    """Return the graph of a map's rows. No user's seed takes part, so none changes the topics."""
    return NeighbourGraph.of(rows, "cosine", N_NEIGHBOURS, 0, n_jobs)


def group_texts(texts: list[str], graph: NeighbourGraph, wishes: Wishes) -> Grouping:
    """Find the topics and the themes of the texts whose vectors the ``graph`` was made of."""
    sample = topic_sample(len(graph.neighbours))
    sampled_texts = [texts[i] for i in graph.neighbours.first[sample]]
    sampled = _sampled_topics(sampled_texts, sample, graph, wishes)
    topics = topics_of_all(sampled, sample, graph, wishes.n_topics)
    is_coherent = _coherent(topics, sampled_texts, sample, graph, wishes)
    return Grouping.of(topics, is_coherent, graph, wishes.n_themes)


def sheet_of(
    texts: list[str], reading: Reading, graph: NeighbourGraph, known: np.ndarray, threshold: float
) -> Sheet:
    """Add each text's similar texts and near-duplicates to its reading."""
    near = similar_texts(graph, known, len(texts))
    duplicates = duplicate_groups(texts, near, threshold)
    return Sheet(texts=texts, near=near, duplicates=duplicates, **reading._asdict())


def name_judge(encoder: JoinedEncoder, atlas: Atlas, n_jobs: int | None) -> Judge:
    """Return a function that says how much nearer each name is to its topic than to any other."""

    def leads(names: list[str], topics: np.ndarray) -> np.ndarray:
        centres = np.ascontiguousarray(atlas.centres[:, :-1])
        return cosines_and_leads(encoder.encode(names, n_jobs), topics, centres)[1]

    return leads


def _sampled_topics(
    texts: list[str], sample: np.ndarray, graph: NeighbourGraph, wishes: Wishes
) -> Topics:
    """Find the topics among the rows ``sample`` of the graph, whose ``texts`` are given."""
    is_short, rows = are_short(texts), graph.neighbours.rows[sample, :-1]
    reads_function_words = is_short and len(sample) >= _FEW and wishes.left_out.function_words
    if reads_function_words and wishes.vectors == OWN:
        rows = with_function_words(texts, rows, wishes.left_out.banned, wishes.n_jobs)
    elif len(sample) == len(graph.neighbours):
        return find_topics(graph, wishes.n_topics, is_short, wishes.n_jobs)
    sampled_graph = neighbour_graph(rows, wishes.n_jobs)
    labels, persistence = find_topics(sampled_graph, wishes.n_topics, is_short, wishes.n_jobs)
    return Topics(labels[sampled_graph.neighbours.owner], persistence)


def _coherent(
    topics: Topics, texts: list[str], sample: np.ndarray, graph: NeighbourGraph, wishes: Wishes
) -> np.ndarray:
    """Tell which topics are about something. A user's count, or vectors, are taken on trust."""
    is_coherent = np.ones(len(topics.persistence), bool)
    if wishes.n_topics or wishes.vectors == USERS:
        return is_coherent
    openings, labels = [text[:_OPENING] for text in texts], topics.labels[sample]
    corpus = Cleaning(stop_words=wishes.left_out.stop_words).corpus(openings, "CorpusMap")
    is_coherent[: labels.max() + 1] = share_a_word(corpus, labels, graph.copies[sample])
    if wishes.vectors == JOINED:
        is_coherent |= are_alike(graph.neighbours.rows, topics.labels)
    return is_coherent
