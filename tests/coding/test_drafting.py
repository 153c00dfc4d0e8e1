import itertools
import re

import pandas as pd
import pytest
from corpus import labelled
from sklearn.metrics import adjusted_rand_score

from dgtext import ThemeCoder
from dgtext.encoders._model_names import ENGLISH

THINGS = "coffee", "tea", "showers", "toilets", "parking", "exchange rate"
FRAMES = "The {} was really good", "We hated the {}", "Marisela said that the {} was poor"
ENDS = "last week.", "in Paris.", "every time.", "at the hotel."
REVIEWS = [
    f"{frame.format(thing)} {end}" for thing, frame, end in itertools.product(THINGS, FRAMES, ENDS)
]


def test_a_draft_names_things_and_no_people_times_or_feelings(pretrained):
    pretrained(ENGLISH.address)
    themes = ThemeCoder().fit(REVIEWS).themes_
    words = " ".join(themes["name"] + " " + themes["description"]).lower()
    assert all(thing in words for thing in THINGS)
    assert not any(word in words for word in ("marisela", "paris", "week", "good", "hated"))
    assert "Exchange rate" in {*themes["name"]}


def test_a_name_passes_no_verdict(pretrained):
    pretrained(ENGLISH.address)
    texts = REVIEWS + [f"{start} a good value {end}" for start in ("It is", "Not") for end in ENDS]
    assert "Value" in {*ThemeCoder().fit(texts).themes_["name"]}


def test_a_draft_can_be_given_back_as_a_list():
    coder = ThemeCoder(pretrained=False).fit(REVIEWS)
    again = ThemeCoder(coder.themes_, pretrained=False).fit(REVIEWS)
    pd.testing.assert_frame_equal(again.mentions(REVIEWS), coder.mentions(REVIEWS))


def test_texts_with_no_grammar_still_get_their_subjects():
    texts, labels = labelled(300)
    found = ThemeCoder(pretrained=False).fit(texts).predict_proba(texts)
    assert adjusted_rand_score(labels, found.argmax(axis=1)) > 0.9


def test_general_remarks_are_passages_with_no_other_theme():
    coder = ThemeCoder({"General remarks": "hotel", "Coffee": ""}, pretrained=False).fit(REVIEWS)
    assert coder.predict(["A fine hotel", "Fine hotel coffee"]).tolist() == [[1, 0], [0, 1]]


def test_texts_with_no_recurring_subject_need_a_list():
    with pytest.raises(ValueError, match="Give a list of themes"):
        ThemeCoder(pretrained=False).fit(["One text", "And another"])


def test_most_texts_of_a_drafted_theme_use_a_word_of_its_definition(pretrained, data_dir):
    pretrained(ENGLISH.address)
    texts = pd.read_csv(data_dir / "city-survey.csv.gz")["text"][:1000]
    coder = ThemeCoder().fit(texts)
    assert len(coder.themes_) > 7
    assert not (coder.themes_["name"] + coder.themes_["description"]).str.contains("Austin").any()
    for theme, marks in zip(coder.themes_.itertuples(), coder.predict(texts).T, strict=True):
        words = re.findall(r"\w+", f"{theme.name} {theme.description}")
        stems = "|".join(rf"\b{word[:4]}" for word in words if word != "and")
        assert texts[marks == 1].str.contains(stems, case=False).mean() > 0.5, theme.name
