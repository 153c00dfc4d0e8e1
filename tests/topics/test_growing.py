"""What is new in a batch, and a map that takes batches in."""

import pickle

import numpy as np
import pandas as pd
import pytest
from corpus import SHARED, labelled, offline_map
from numpy.testing import assert_array_equal

from dgtext.topics.growing._crowds import new_crowds

TEXTS, _ = labelled(600)


def on_a_new_subject(subject, count, seed):
    rng, words = (
        np.random.default_rng(seed),
        [f"{subject}{end}" for end in ["ab", "ed", "if", "og", "um", "yl"]],
    )
    return [" ".join([*rng.choice(words, 4), *rng.choice(SHARED.split(), 2)]) for _ in range(count)]


def test_a_crowd_is_found_and_chance_makes_none():
    rng = np.random.default_rng(0)
    draws = [rng.normal(size=(800, 12)).astype(np.float32) for _ in range(40)]
    assert sum(new_crowds(rows[:600], rows[600:], 1).max() >= 0 for rows in draws) <= 2
    rows = draws[0]
    rows[-25:] = 0.2 * rows[-25:] + 3 * np.eye(12, dtype=np.float32)[0]
    crowds = new_crowds(rows[:600], rows[600:], 1)
    assert (crowds[-25:] == 0).all()
    assert (crowds[:-25] >= 0).sum() < 8


def test_emerging_names_a_new_subject_and_changes_nothing():
    found, usual = offline_map(random_state=0).fit(TEXTS), labelled(120, seed=1)[0]
    before = pickle.dumps(found)
    [group] = found.emerging([*usual, *on_a_new_subject("kiln", 30, 0)]).itertuples()
    assert (group.size, group.members) == (30, [*range(120, 150)])
    assert "kiln" in group.name
    assert "kiln" in group.typical[0]
    assert found.emerging(usual).empty
    assert found.emerging([]).empty
    assert pickle.dumps(found) == before


def test_twelve_updates_move_nothing_and_lose_no_edit():
    found = offline_map(random_state=0).fit(TEXTS)
    book = found.codebook()[:3].assign(name=["Merged", "Merged", "Kept"], theme="Mine")
    found.apply_codebook(book)
    for month in range(12):
        before, topics = found.to_frame(), found.topics_
        subject = ["kiln", "judo", "quartz"][month // 4]
        batch = labelled(90, seed=month + 1)[0] + on_a_new_subject(
            subject, 30 * (month % 4 == 0), month
        )
        found = pickle.loads(pickle.dumps(found.update(batch)))
        pd.testing.assert_frame_equal(found.to_frame().iloc[: len(before)], before)
        kept = ["name", "theme"]
        pd.testing.assert_frame_equal(found.topics_.loc[topics.index, kept], topics[kept])
        assert_array_equal(found.predict(batch), found.labels_[len(before) :])
    assert found.topics_.index.tolist() == [0, 2, 3, 4, 5]
    assert found.topics_["size"].iloc[2:].between(30, 33).all()
    later = on_a_new_subject("kiln", 30, 99)
    assert (found.predict(later) == 3).mean() > 0.9
    assert found.emerging([*labelled(90, seed=50)[0], *later]).empty
    assert found.apply_codebook(book).topics_["name"].tolist()[:2] == ["Merged", "Kept"]


def test_with_the_users_vectors():
    rng = np.random.default_rng(0)
    vectors = np.eye(12)[np.r_[np.arange(400) % 3, [7] * 30]] + rng.normal(0, 0.1, (430, 12))
    texts = [f"note {i}" for i in range(430)]
    found = offline_map(random_state=0).fit(texts[:300], vectors=vectors[:300])
    assert found.update(texts[300:], vectors=vectors[300:]).topics_["size"].tolist()[3:] == [30]
    with pytest.raises(ValueError, match="your own vectors"):
        found.update(["one more"])


def test_a_few_texts_of_many_passages_are_no_crowd():
    rows = np.random.default_rng(0).normal(size=(800, 12)).astype(np.float32)
    rows[-24:] = 0.2 * rows[-24:] + 3 * np.eye(12, dtype=np.float32)[0]
    assert new_crowds(rows[:600], rows[600:], 1, np.arange(800)).max() == 0
    three_texts = np.r_[np.arange(776), 776 + np.arange(24) % 3]
    assert new_crowds(rows[:600], rows[600:], 1, three_texts).max() == -1
