"""Similar texts, duplicates and unusual texts."""

import numpy as np
import pandas as pd
from corpus import offline_map
from sklearn.metrics import roc_auc_score

from dgtext.geometry.neighbours._search import NeighbourGraph
from dgtext.topics._sheet import duplicate_groups, similar_units


def test_a_texts_copies_come_before_its_neighbours():
    graph = NeighbourGraph.of(np.array([[0.0], [5], [0], [7], [0]]), "euclidean", 2, 0, None)
    similar = similar_units(graph.found, np.array([0, 1, -1, 0, 2, 0]))  # Text 2 has no vector.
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


def everyone(count):
    return np.array([np.delete(np.arange(count), i) for i in range(count)])


def test_duplicates_are_no_chain():
    words = [f"w{i}" for i in range(16)]
    texts = [" ".join(words[i : i + 10]) for i in range(6)]  # Neighbours share 9 words of 11.
    assert duplicate_groups(texts, everyone(6), 0.8).tolist() == [0, 0, 1, 1, 2, 2]


def test_a_negation_parts_duplicates():
    texts = [
        f"I {verb} here in the old town by the wide river"
        for verb in ("live", "don't live", "do live")
    ]
    assert duplicate_groups(texts, everyone(3), 0.8).tolist() == [0, -1, 0]


def test_texts_off_the_subject_are_unusual_and_grunts_are_not(banking77, data_dir):
    planted = [
        *pd.read_csv(data_dir / "trec-test.tsv.gz", sep="\t", header=None, quoting=3)[1][:15]
    ]
    texts = [*planted, "Mm", "Yay", *banking77[1][0]]
    unusual = offline_map(random_state=0).fit(texts).to_frame()["unusual"].fillna(0)
    assert roc_auc_score(np.arange(len(texts)) < 15, unusual) > 0.95
    assert unusual[15:17].max() < unusual[:15].median()
