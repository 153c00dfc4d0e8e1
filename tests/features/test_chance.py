"""The permutation test of a signature."""

import numpy as np
import pytest

from dgtext import PersistenceSignature

WORDS = np.random.default_rng(0).normal(size=(400, 5))
WORDS[:20] *= 4  # The frequent words lie far out, so a draw that ignored frequency would be wrong.
SHARES = 1 / np.arange(1, 401) / np.sum(1 / np.arange(1, 401))


def random_texts(count):
    rng = np.random.default_rng(1)
    return [WORDS[rng.choice(400, rng.integers(8, 40), p=SHARES)] for _ in range(count)]


def test_random_texts_raise_few_alarms():
    found = PersistenceSignature().permutation_test(random_texts(600), random_state=0)
    assert 0.02 < np.mean(found["p_value"] <= 0.05) < 0.08
    assert 0.43 < found["p_value"].mean() < 0.57


def test_a_text_on_one_subject_is_found():
    close = WORDS[np.argsort(np.linalg.norm(WORDS - WORDS[50], axis=1))[:15]]
    texts = [np.r_[close, close], close[:1], close[:0]]
    found = PersistenceSignature().permutation_test(texts, random_texts(300), random_state=0)
    assert found["n_points"].tolist() == [15, 1, 0]
    assert found["p_value"][0] <= 0.1
    assert found["p_value"][1:].tolist() == [1, 1]


def test_bad_arguments():
    texts = random_texts(10)
    with pytest.raises(ValueError, match="pass corpus"):
        PersistenceSignature().permutation_test(texts[:1])
    with pytest.raises(ValueError, match="corpus has only"):
        PersistenceSignature().permutation_test([WORDS], texts)
    with pytest.raises(ValueError, match="neither a sequence"):
        PersistenceSignature(sequence=True).permutation_test(texts)


def test_clouds_that_share_no_words_are_refused():
    own_points = list(np.random.default_rng(0).normal(size=(30, 8, 3)))
    with pytest.raises(ValueError, match="not DGRealizer"):
        PersistenceSignature().permutation_test(own_points * 2)
