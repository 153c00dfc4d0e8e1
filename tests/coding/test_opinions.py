import unicodedata

import numpy as np
import pandas as pd
import pytest
from corpus import feedback, labelled
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import cross_val_score

from dgtext import OpinionClassifier
from dgtext.coding._seeds import seed_sentences
from dgtext.encoders._model_names import ENGLISH

TEXTS, LABELS = labelled(300)
HARD = {
    "Not crowded": "praise",
    "could be better": "complaint",
    "no problems at all": "praise",
    "Twitter is better than this": "complaint",
}
# None of these is a seed sentence.
UNSEEN = {
    "The terminal was not crowded": "praise",
    "The signage could be better": "complaint",
    "We had no problems at all with the ferry": "praise",
    "Honestly, Telegram is better than this app": "complaint",
    "Nothing to complain about": "praise",
    "Food 👎": "complaint",
    "😭": "complaint",
    "Food 👍": "praise",
    "The vet was wonderful with our cat": "praise",
    "The plumber never turned up": "complaint",
    "It would be nice to have a bike rack": "request",
    "Add a night bus": "request",
    "Who discovered oxygen?": "neutral",
    "I collected the keys on Thursday": "neutral",
    "": "neutral",
}


def plain():
    return OpinionClassifier(pretrained=False)


def approval(model, texts):
    probabilities = model.predict_proba(texts)
    return probabilities[:, 2] / (probabilities[:, 0] + probabilities[:, 2])


def test_it_needs_no_labels(pretrained):
    pretrained(ENGLISH.address)
    assert not {*UNSEEN} & {*seed_sentences()[0]}
    cases = HARD | UNSEEN
    model = OpinionClassifier().fit([*cases])
    assert dict(zip(cases, model.predict([*cases]), strict=True)) == cases
    assert_allclose(model.predict_proba([*cases]).sum(axis=1), 1)
    assert_array_equal([model.predict_proba([c])[0] for c in cases], model.predict_proba([*cases]))


@pytest.mark.parametrize("ratings", [(0, 2), (4, 10), (0, 10)], ids=["low", "high", "all"])
def test_a_corpus_of_any_mood_leaves_the_hard_cases_right(pretrained, data_dir, ratings):
    pretrained(ENGLISH.address)
    reviews = pd.read_csv(data_dir / "lounge-reviews.csv.gz")[:800]
    reviews = reviews[reviews["overall_rating"].between(*ratings)][:200]
    model = OpinionClassifier().fit(reviews["content"], scores=reviews["overall_rating"])
    assert dict(zip(HARD, model.predict([*HARD]), strict=True)) == HARD


def test_each_passage_has_its_own_opinion():
    texts = ["", "The nurses were lovely. The food was awful. Please add a lift."]
    mentions = plain().fit(texts).mentions(texts)
    assert mentions["opinion"].tolist() == ["praise", "complaint", "request"]
    assert mentions["row"].tolist() == [1, 1, 1]


def test_a_subject_takes_the_mood_of_its_company():
    bad = "Awful rude service. Horrible dirty rooms."
    good = "Great lovely service. Wonderful clean rooms."
    endings = [bad if label == "sea" else good for label in LABELS]
    model = plain().fit([f"{text} {end}" for text, end in zip(TEXTS, endings, strict=True)])
    assert_array_equal(
        approval(model, ["tide wave sail mast", "bean soil seed root"]) > 0.5, [0, 1]
    )


@pytest.mark.parametrize("spelled", [lambda s: s, lambda s: 6 - s, lambda s: f"{s} stars"])
def test_scores_teach_whichever_way_they_run(spelled):
    texts = [*TEXTS, *(f"{word} number {i}" for word in ("Awful", "Excellent") for i in range(100))]
    stars = [1 if label == "sea" else 5 for label in LABELS] + [1] * 100 + [5] * 100
    probes = ["tide wave sail mast", "bean soil seed root"]
    before = np.diff(approval(plain().fit(texts), probes))
    after = np.diff(approval(plain().fit(texts, scores=[*map(spelled, stars)]), probes))
    assert after > before + 0.4


def test_no_opinion_has_seen_its_own_score():
    rng = np.random.default_rng(0)
    noise = [" ".join("".join(rng.choice([*"bcdfgh"], 7)) for _ in range(3)) for _ in range(400)]
    texts = noise + [f"{word} number {i}" for word in ("Awful", "Excellent") for i in range(200)]
    stars = np.r_[rng.choice([1, 5], 400), [1] * 200, [5] * 200]
    moods = approval(plain().fit(texts, scores=stars), noise)
    assert abs(np.corrcoef(moods, stars[:400])[0, 1]) < 0.15


def test_corrections_stand_and_teach():
    y = pd.Series(LABELS).map({"sea": "Complaint", "garden": "praise", "stars": "request"})
    assert cross_val_score(plain(), TEXTS, y.str.lower(), cv=3).min() > 0.95
    y[0] = "neutral"
    model = plain().fit(pd.Series(TEXTS), y[::2])
    assert model.predict(TEXTS[:1]).tolist() == ["neutral"]
    assert model.mentions([f"Great lovely service. {TEXTS[0]}"])["opinion"].tolist() == [
        "praise",
        "neutral",
    ]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"y": [5, 1]}, "y has '5'.* as scores"),
        ({"y": ["praise"]}, "1 rows for 2 texts"),
        ({"scores": [1]}, "one value for each of the 2 texts"),
        ({"scores": ["red", "blue"]}, "scores must be numbers"),
    ],
)
def test_bad_input_gets_its_cause(given, cause):
    with pytest.raises(ValueError, match=cause):
        plain().fit(TEXTS[:2], **given)


def test_words_alone_know_only_english():
    with pytest.raises(ValueError, match="only English"):
        plain().set_params(language="german").fit(["Sehr gut"])


def test_where_texts_mix_their_moods_company_teaches_nothing():
    table = feedback()
    said = OpinionClassifier(pretrained=False).fit(table["text"]).mentions(table["text"])
    complaints = said[said["passage"].str.contains("terrible|awful|horrible|dreadful")]
    assert (complaints["opinion"] == "praise").mean() < 0.01


TYPED = [
    "I don't think it's worth the money - \"premium\" indeed...",
    "The staff couldn't have been kinder, and they're not slow.",
    "I'd like a café that doesn't close at four.",
    "That's not bad at all, but the queue wasn't short.",
]


@pytest.mark.parametrize("has_model", [False, True])
@pytest.mark.parametrize(
    "typing",
    [
        lambda text: text.replace("'", "\u2019"),
        lambda text: text.replace("'", "\u00b4"),
        lambda text: text.replace("n't", "nt").replace("y're", "yre"),
        lambda text: text.replace("'", "&#39;").replace('"', "&quot;"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", "  "),
        lambda text: text.replace("...", "\u2026").replace("-", "\u2013").replace('"', "\u201d"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("bad", "BAD").replace("worth", "WORTH"),
        str.upper,
        str.lower,
    ],
)
def test_any_way_of_typing_a_sentence_gives_one_result(typing, has_model, pretrained):
    pretrained(ENGLISH.address)
    model = OpinionClassifier(pretrained=has_model).fit(TYPED)
    assert_allclose(model.predict_proba([*map(typing, TYPED)]), model.predict_proba(TYPED), 1e-5)
