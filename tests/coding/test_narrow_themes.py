"""A theme takes what its whole definition says, and a few answers fix its count."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from dgtext import ThemeCoder
from dgtext.coding.themes._review import Doubts
from dgtext.encoders._model_names import ENGLISH

INTENTS = ["card_swallowed", "top_up_limits", "pending_transfer", "change_pin"]
ABSENT = ["Card payment at the zoo", "Transfer of a football player", "Breakfast"]


@pytest.fixture(scope="module")
def bank(banking77, pretrained):
    pretrained(ENGLISH.address)
    texts, y = banking77[0]
    rows = np.random.default_rng(0).permutation(len(texts))[:2000]
    return [texts[i] for i in rows], y[rows, None] == INTENTS


def test_narrow_themes_keep_their_size_and_absent_ones_get_next_to_nothing(bank):
    texts, truth = bank
    names = [name.replace("_", " ") for name in INTENTS]
    given = ThemeCoder(names + ABSENT).fit(texts).predict(texts)
    ratios = given[:, :4].sum(axis=0) / truth.sum(axis=0)
    assert 0.6 < np.median(ratios) < 1.7
    assert f1_score(truth, given[:, :4], average="macro") > 0.55
    assert given[:, 4:].mean(axis=0).max() < 0.01


def test_a_theme_of_one_word_stays_broad(bank):
    texts = pd.Series(bank[0])
    given = ThemeCoder(["Card", "card arrival"]).fit(texts).predict(texts)
    assert given[texts.str.contains("card"), 0].mean() > 0.6


def test_a_new_themes_boundary_is_asked_for_first():
    probabilities = np.full((40, 2), 0.01)
    probabilities[:10, 0] = probabilities[10:30, 1] = 0.5
    digests, has_words = np.arange(40), np.ones(40, bool)
    doubts = Doubts.of(digests, has_words, probabilities, 0, n_answers=np.array([6, 0]))
    assert {*doubts.most_doubtful(6)} <= {*range(10, 30)}
    assert {*doubts.most_doubtful(12)} & {*range(10)}
