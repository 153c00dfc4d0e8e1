"""Similar texts and duplicates."""

import numpy as np

from dgtext.geometry.neighbours._graph import NeighbourGraph
from dgtext.maps.findings._duplicates import duplicate_groups
from dgtext.maps.findings._similar import similar_texts


def test_a_texts_copies_come_before_its_neighbours():
    graph = NeighbourGraph.of(np.array([[0.0], [5], [0], [7], [0]]), "euclidean", 2, 0, None)
    similar = similar_texts(graph, np.array([0, 1, 3, 4, 5]), 6)  # Text 2 has no vector.
    assert [[i for i in row if i >= 0] for row in similar.tolist()] == [
        [3, 1, 4],
        [4, 0],
        [],
        [5, 1, 4],
        [1, 0],
        [0, 1, 4],
    ]


def test_the_largest_group_of_duplicates_is_the_first():
    texts = ["ice pond", "Pond ice!", "alone", "beans", "beans", "BEANS"]
    assert duplicate_groups(texts, np.full((6, 1), -1), 0.8).tolist() == [1, 1, -1, 0, 0, 0]
