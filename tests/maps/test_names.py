"""The phrases that name a group of texts."""

import numpy as np

from dgtext.maps.naming._key_phrases import KeyPhrases
from dgtext.text.languages._languages import stop_list


def phrases(*groups):
    texts = [text for group in groups for text in group]
    labels = np.repeat(range(len(groups)), [*map(len, groups)])
    return KeyPhrases(texts, labels, stop_list("en"), 0).phrases(labels)


def test_a_word_of_every_group_names_none():
    assert phrases(["bank, refund"] * 5, ["bank, card"] * 5) == [["refund"], ["card"]]


def test_a_phrase_neither_ends_in_a_negation_nor_begins_with_a_particle():
    assert phrases(["card not"] * 5, ["up fee"] * 5, ["top up"] * 5) == [
        ["card"],
        ["fee"],
        ["top up"],
    ]
