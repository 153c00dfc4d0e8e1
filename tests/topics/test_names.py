"""The phrases that name a group of texts."""

import numpy as np
import pytest
from corpus import offline_map

from dgtext.text.languages._languages import stop_list
from dgtext.topics.naming._key_phrases import KeyPhrases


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


def names(*groups, **settings):
    """Name each group of texts, which get vectors that keep the groups apart."""
    texts = [text for group in groups for text in group]
    labels = np.repeat(range(len(groups)), [*map(len, groups)])
    vectors = np.eye(9)[labels] + np.random.default_rng(0).normal(0, 0.01, (len(texts), 9))
    found = offline_map(n_topics=len(groups), **settings).fit(texts, vectors=vectors)
    return found.topics_.loc[found.labels_[np.cumsum([*map(len, groups)]) - 1]]


def test_a_name_is_a_phrase_with_its_negation_and_no_greeting():
    late = ["Hi, my card has not arrived yet. Thanks!", "The card has not arrived yet, Ann."] * 4
    fee = ["Hello [NAME] I was charged twice", "Why was I charged twice? Regards, XXXX"] * 4
    assert names(late, fee)["name"].tolist() == ["card has not arrived yet", "charged twice"]


def test_a_name_has_the_texts_usual_spelling():
    one = ["My iPhone battery died.", "A hot iPhone battery.", "IPHONE BATTERY!"]
    two = ["I need an ATM receipt.", "No ATM receipt came.", "Where is my ATM receipt?"]
    assert names(one, two)["name"].tolist() == ["iPhone battery", "ATM receipt"]


def test_a_name_keeps_a_number_that_matters():
    subjects = ["Pump 21", "Pump 35", "Fault 404"]
    groups = [[f"{subject} {end}" for end in ("leaks", "hums", "is loud")] for subject in subjects]
    assert names(*groups)["name"].tolist() == subjects


@pytest.mark.parametrize(
    ("language", "frames", "words"),
    [
        (
            "ja",
            ["{}が心配です。", "昨日{}を見ました。", "{}はどこですか。"],
            ["インフルエンザ", "パスワード"],
        ),
        ("zh", ["我的{}坏了。", "请问{}在哪里", "这个{}很好"], ["打印机", "信用卡"]),
        ("th", ["ฉันมี{}ใหม่", "{}เสียแล้ว", "ขอดู{}หน่อย"], ["โทรศัพท์", "รถยนต์"]),
    ],
)
def test_names_and_phrases_are_whole_words_without_spaces(language, frames, words):
    groups = [[frame.format(word) for frame in frames] for word in words]
    topics = names(*groups, language=language)
    assert topics["name"].tolist() == words
    assert [phrases[0] for phrases in topics["phrases"]] == words
