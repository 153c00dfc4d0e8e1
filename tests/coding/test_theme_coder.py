import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse as sp
from corpus import SUBJECTS, labelled
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from dgtext import OpinionClassifier, ThemeCoder
from dgtext.coding.themes import _learning
from dgtext.coding.themes._list import Theme
from dgtext.coding.themes._model import keyword_hits
from dgtext.encoders._model_names import ENGLISH, MULTILINGUAL
from dgtext.encoders._text_model import TextModel
from dgtext.passages._reader import PassageReader

TEXTS, LABELS = labelled(300)
NAMES = [*SUBJECTS]
TRUTH = pd.get_dummies(LABELS).astype(int)
FEEDBACK = [
    "The waiter was rude to us. Our soup arrived cold.",
    "Far too expensive for what it is.",
    "I could not find anywhere to leave the car.",
    "We came on a Tuesday.",
    "",
]


def plain(themes=NAMES):
    return ThemeCoder(themes, pretrained=False, random_state=0)


def only(rows):
    return TRUTH.where(pd.Series(TRUTH.index.isin(rows)), axis=0)


def names_given(coder, texts):
    return [[*coder.classes_[row == 1]] for row in coder.predict(texts)]


@pytest.fixture
def _english(pretrained):
    pretrained(ENGLISH.address)


@pytest.mark.usefixtures("_english")
def test_names_alone_find_texts_that_use_other_words():
    themes = {"Staff": "waiters, service", "Food": "meals, soup", "Price": "", "Parking": "cars"}
    coder = ThemeCoder(themes).fit(FEEDBACK)
    assert names_given(coder, FEEDBACK) == [["Staff", "Food"], ["Price"], ["Parking"], [], []]
    mentions = coder.mentions(FEEDBACK)
    assert [*mentions] == ["row", "passage", "theme", "probability"]
    assert mentions["passage"][:2].tolist() == [
        "The waiter was rude to us.",
        "Our soup arrived cold.",
    ]


@pytest.mark.usefixtures("_english")
@pytest.mark.parametrize("uses_model", [True, False])
def test_one_passage_has_several_themes(uses_model):
    text = "No hashtags, no DMs, and it crashes"
    coder = ThemeCoder(["Hashtags", "DMs", "Crashes and bugs", "Ads"], pretrained=uses_model)
    assert coder.fit([text, *FEEDBACK]).predict([text]).tolist() == [[1, 1, 1, 0]]


@pytest.mark.usefixtures("_english")
def test_a_model_gives_a_text_the_same_probabilities_in_any_batch():
    coder = ThemeCoder(NAMES).fit(TEXTS[:60], TRUTH[:60])
    texts = FEEDBACK + TEXTS[60:90]
    assert_array_equal([coder.predict_proba([t])[0] for t in texts], coder.predict_proba(texts))


def test_another_language_goes_by_the_multilingual_model(pretrained):
    pretrained(MULTILINGUAL.address)
    texts = [
        "Das Personal war sehr unfreundlich.",
        "Die Preise sind viel zu hoch.",
        "Die Suppe war sehr lecker.",
    ]
    coder = ThemeCoder(["Personal, Bedienung", "Preis", "Essen"], language="german").fit(texts)
    assert_array_equal(coder.predict(texts), np.eye(3))
    opinions = OpinionClassifier(language="german").fit(texts)
    found = opinions.predict([*texts, "Bitte fügen Sie einen Nachtmodus hinzu."])
    assert found.tolist() == ["complaint", "complaint", "praise", "request"]


@pytest.mark.parametrize(
    ("keyword", "language", "has", "lacks"),
    [
        ("crash", "en", ["It crashes", "CRASHING again", "crashed"], ["A crass ad", "cash"]),
        ("billing", "en", ["I was billed", "Two bills"], ["A billion"]),
        ("pay", "en", ["I paid", "paying"], ["A paywall"]),
        ("froze", "en", ["It freezes", "frozen"], ["free"]),
        ("DM", "en", ["No DMs"], ["admin"]),
        ("log in", "en", ["I logged in", "logging-in"], ["in a log", "The log. In May we left."]),
        ("Haus", "de", ["Die Häuser", "des Hauses"], ["Die Maus"]),
        ("цена", "ru", ["с ценами"], ["сцена"]),
        ("价格", "zh", ["这个价格太高"], ["质量很好"]),
    ],
)
def test_a_keyword_counts_in_any_inflection(keyword, language, has, lacks):
    coder = plain([{"name": "Q1", "keywords": [keyword]}]).set_params(language=language)
    assert coder.fit(TEXTS).predict(has).all()
    table = PassageReader((language,), None).read(has + lacks, None)
    hits = table.by_text(keyword_hits(table, [Theme("Q1", "", (keyword,))], (language,)))
    assert hits[:, 0].tolist() == [True] * len(has) + [False] * len(lacks)


def test_judgements_teach_themes_whose_names_say_nothing():
    coder, y = plain(["T1", "T2", "T3"]), TRUTH.to_numpy(float)
    assert not coder.fit(TEXTS).predict(TEXTS).any()
    scores = []
    for n in (6, 20, 100):
        known = np.where(np.arange(300)[:, None] < n, y, np.nan)
        scores.append(
            f1_score(y[100:], coder.fit(TEXTS, known).predict(TEXTS[100:]), average="macro")
        )
    assert scores[0] < scores[1] <= scores[2]
    assert scores[2] > 0.98


def test_an_empty_cell_is_not_a_no():
    cells = TRUTH[:150].astype(float).mask(np.random.default_rng(0).random((150, 3)) < 0.7)
    assert plain().fit(TEXTS[:150], cells).score(TEXTS[150:], TRUTH[150:]) > 0.95
    assert plain().fit(TEXTS[:150], cells.fillna(0)).score(TEXTS[150:], TRUTH[150:]) < 0.8


def test_a_theme_that_has_only_yeses_does_not_take_every_text():
    y = TRUTH[["sea"]].replace(0, np.nan)
    y[200:] = np.nan
    found = plain({"sea": "tide"}).fit(TEXTS, y).predict(TEXTS[200:])[:, 0]
    assert f1_score(TRUTH["sea"][200:], found) > 0.9


def test_the_passage_that_bears_a_theme_is_found_from_whole_texts():
    order = np.random.default_rng(0).permutation(300).reshape(-1, 2)
    texts = [f"{TEXTS[a]} {TEXTS[b]}" for a, b in order]
    coder = plain().fit(texts[:100], [[LABELS[a], LABELS[b]] for a, b in order[:100]])
    mentions, subject = coder.mentions(texts[100:]), dict(zip(TEXTS, LABELS, strict=True))
    assert (mentions["passage"].map(subject) == mentions["theme"]).mean() > 0.95
    pairs = np.argwhere(coder.predict(texts[100:]))
    assert {*zip(mentions["row"], mentions["theme"], strict=True)} == {
        (r, NAMES[t]) for r, t in pairs
    }


def test_the_gradient_is_the_derivative_of_the_loss(monkeypatch):
    lessons, solved = [], _learning._Lesson.solved
    monkeypatch.setattr(_learning._Lesson, "solved", lambda s: lessons.append(s) or solved(s))
    texts = [f"{a} {b}" for a, b in zip(TEXTS[:8], TEXTS[10:18], strict=True)]
    plain().fit(texts, TRUTH[:8])
    [lesson], rng = lessons, np.random.default_rng(0)
    point = rng.normal(0, 0.1, len(solved(lesson)))
    direction = lesson._loss(point)[1] - point
    slope = approx_fprime([0.0], lambda t: lesson._loss(point + t * direction)[0], 1e-5)
    assert_allclose(slope, lesson._loss(point)[1] @ direction, rtol=0.01)


def test_a_judgement_stands_even_against_all_the_rest():
    y = TRUTH.copy()
    y.loc[0] = [0, 1, 0]
    coder = pickle.loads(pickle.dumps(plain().fit(TEXTS, y)))
    assert coder.predict_proba([TEXTS[0]]).tolist() == [[0, 1, 0]]
    assert coder.mentions([TEXTS[0]])["theme"].tolist() == ["sea"]
    assert TEXTS[0].encode() not in pickle.dumps(coder)


def test_a_passages_judgement_stands_within_any_text_and_teaches():
    text, themes = "The moon bar served cocktails. Bright comet tonight.", {"Sky": "moon", "Q2": ""}
    coder = plain(themes).fit([text, *TEXTS])
    checked = coder.mentions([text])[:1].assign(judgement="No")
    assert checked["passage"].tolist() == ["The moon bar served cocktails."]
    before = coder.predict_proba(["A moon bar with cocktails"])[0, 0]
    checked.loc[1] = [0, "Bright comet tonight.", "q2", 0, "yes"]
    coder.fit([text, *TEXTS], passages=checked)
    found = coder.mentions([text]).query("theme == 'Q2' or passage.str.contains('bar')")
    assert found[["passage", "theme"]].to_numpy().tolist() == [["Bright comet tonight.", "Q2"]]
    assert coder.predict_proba(["A moon bar with cocktails"])[0, 0] < before


def test_examples_and_counter_examples_are_judgements():
    themes = {f"T{i}": {"examples": TEXTS[i:24:3]} for i in range(3)}
    assert plain(themes).fit(TEXTS).score(TEXTS[24:], TRUTH[24:].to_numpy()) > 0.9
    coder = plain({"Q1": {"keywords": "moon", "counter_examples": "Over the moon"}}).fit(TEXTS)
    assert coder.predict(["Over the moon", "A full moon"]).tolist() == [[0], [1]]


def test_every_form_of_y_gives_the_same_coder():
    y = only(range(10, 70))
    words, some = y.map({1: " Yes", 0: "no"}.get), y.dropna().sample(frac=1, random_state=0)
    names = [label if 10 <= i < 70 else None for i, label in enumerate(LABELS)]
    forms = [
        *(y.to_numpy(), y.to_numpy().tolist(), y[NAMES[::-1]], y.rename(columns=str.upper)),
        *(y.astype("boolean"), words, words.fillna(""), pl.from_pandas(y), y.to_dict("list"), some),
        *(names, pd.Series(names), [name and [name] for name in names]),
    ]
    expected = plain().fit(TEXTS, y).predict_proba(TEXTS)
    for form in forms:
        assert_array_equal(plain().fit(pd.Series(TEXTS), form).predict_proba(TEXTS), expected)
    for form in (y, names):
        assert plain(None).fit(TEXTS, form).classes_.tolist() == NAMES
    assert_array_equal(plain().fit(TEXTS, sp.csr_array(TRUTH)).predict(TEXTS), TRUTH)
    assert plain().fit(TEXTS[:2], ["sea | stars", []]).predict(TEXTS[:2]).tolist() == [
        [0, 1, 1],
        [0] * 3,
    ]


def test_every_form_of_themes_gives_the_same_coder(tmp_path):
    rows = [
        {"name": "garden", "description": "soil, seed", "keywords": "hoe, spade", "examples": ""},
        {"name": "sea", "description": "", "keywords": "", "examples": "\n".join(TEXTS[1:7:3])},
    ]
    table = pd.DataFrame(rows)
    typed = table.rename(columns={"name": "Theme", "keywords": "Key words"}).assign(owner="us")
    typed.to_csv(tmp_path / "a.csv", sep=";", encoding="utf-16", index=False)
    typed.to_excel(tmp_path / "a.xlsx", index=False, startrow=2)
    forms = table, table.set_index("name"), pl.from_pandas(table), *sorted(tmp_path.iterdir())
    expected = plain(rows).fit(TEXTS).predict_proba(TEXTS)
    for form in forms:
        assert_array_equal(plain(form).fit(TEXTS).predict_proba(TEXTS), expected)
    (tmp_path / "names.txt").write_text("Price, value\n\nStaff\n")
    assert plain(tmp_path / "names.txt").fit(TEXTS).classes_.tolist() == ["Price, value", "Staff"]


@pytest.mark.parametrize(
    ("themes", "y", "cause"),
    [
        (["Staff", " staff"], None, "Two themes are named 'staff', in item 0 and item 1"),
        ([], None, "no theme"),
        ("Staff", None, "there is none. Write one name"),
        ([{"description": "a", "name": None}, {"name": "b"}], None, "item 0 needs one name"),
        ([{"name": "a", "keywrds": "b"}], None, "meant to be 'keywords'"),
        ([{"name": "a", "keywords": "$$"}], None, "has no word"),
        ([{"name": "a", "examples": "b", "counter-examples": "b"}], None, "example and counter"),
        ([f"a{i}" for i in range(10**5)], None, "the limit is 500"),
        (NAMES, TRUTH.assign(see=1), "column 'see', which is no theme"),
        (NAMES, TRUTH.assign(Sea=1), "two columns for the theme 'sea'"),
        (NAMES, TRUTH.replace({"sea": {1: "maybe"}}), "'sea' has 'maybe' in row 1"),
        (NAMES, TRUTH * 2, "'2' in row 0. A cell is yes, no or empty"),
        (NAMES, TRUTH * 0.5, "'0.5' in row 0"),
        (NAMES, TRUTH.to_numpy()[:, :2], "each of 3 themes; it has 2"),
        (NAMES, TRUTH.to_numpy()[:9], "9 rows for 300 texts"),
        (NAMES, TRUTH[5:9].reset_index(drop=True), "as if their index had been lost"),
        (NAMES, TRUTH.set_axis(TRUTH.index + 1), "no text has the label 300"),
        (NAMES, [["sea", "land"]] * 300, "item 0 names 'land', which is no theme"),
        (NAMES, "sea", "y must be a table"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_bad_input_gets_its_cause(themes, y, cause):
    with pytest.raises(ValueError, match=cause):
        plain(themes).fit(pd.Series(TEXTS), y)


def test_to_review_gives_open_and_distinct_texts_that_are_in_doubt():
    texts = [*TEXTS, *TEXTS, "", "..."]
    coder = plain().fit(texts, only(range(30)).reindex(range(len(texts))))
    assert sorted(coder.to_review(10**6)) == [*range(30, 300)]
    assert_array_equal(coder.to_review(5), coder.to_review(20)[:5])
    sureness = np.abs(coder.predict_proba(TEXTS) - 0.5).min(axis=1)
    assert sureness[coder.to_review(20)].mean() < 0.8 * sureness[30:].mean()
    assert len(plain().fit(TEXTS, TRUTH).to_review(3)) == 0


def test_it_works_in_pipelines_and_searches():
    lowered = make_pipeline(FunctionTransformer(lambda texts: [t.lower() for t in texts]), plain())
    assert cross_val_score(lowered, TEXTS, TRUTH, cv=3, scoring="f1_macro").min() > 0.95
    assert cross_val_score(plain(), TEXTS, only(range(0, 300, 3)), cv=KFold(3)).min() > 0.9
    lists = [NAMES, {name: SUBJECTS[name].replace(" ", ", ") for name in NAMES}]
    y = only(range(0, 300, 50))
    search = GridSearchCV(plain(), {"themes": lists}, cv=KFold(2)).fit(TEXTS, y)
    assert search.best_params_["themes"] == lists[1]
    stars = [5 if label == "sea" else 1 for label in LABELS]
    assert (
        make_pipeline(plain(lists[1]), LogisticRegression()).fit(TEXTS, stars).score(TEXTS, stars)
        == 1
    )


@pytest.mark.usefixtures("_english")
def test_a_new_fit_and_the_opinions_read_no_passage_again(monkeypatch):
    texts = labelled(40, seed=7)[0]
    ThemeCoder(NAMES).fit(texts)
    read, encode = [], TextModel.encode

    def noted(model, strings, *others):
        read.extend(strings if model.name.address == ENGLISH.address else [])
        return encode(model, strings, *others)

    monkeypatch.setattr(TextModel, "encode", noted)
    ThemeCoder([*NAMES, "volcanoes"]).fit(pd.Series(texts), TRUTH[:40]).predict(texts)
    OpinionClassifier().fit(texts).predict(texts)
    assert "volcanoes" in read
    assert not {*read} & {*texts}


@pytest.mark.usefixtures("_english")
def test_names_and_judgements_reach_their_floors_on_real_feedback(data_dir):
    rows = pd.read_csv(data_dir / "coded-feedback.csv.gz").sample(2000, random_state=0)
    listed = pd.read_csv(data_dir / "coded-themes.csv").query("corpus == 'feedback'")
    coder, texts, y = ThemeCoder(listed), rows["text"], rows["themes"]
    from_names = coder.fit(texts).score(texts[200:], y[200:])
    assert from_names > 0.47
    assert coder.fit(texts, y[:200]).score(texts[200:], y[200:]) > from_names + 0.07
    absent = ThemeCoder(["Delivery", "Swimming pool", "Exam results"]).fit(texts).predict(texts)
    assert absent[:, 1:].mean() < 0.01 < absent[:, 0].mean()


@pytest.mark.usefixtures("_english")
def test_a_theme_that_nobody_speaks_of_does_not_drift_to_another_subject(data_dir):
    texts = pd.read_csv(data_dir / "lounge-reviews.csv.gz")["content"][:800]
    themes = ["Staff", "Food", "Drinks", "Wifi", "Showers", "Seating", "Refunds", "Teachers"]
    shares = ThemeCoder(themes).fit(texts).predict(texts).mean(axis=0)
    assert shares[-2:].max() < 0.04 < 0.2 < shares[:-2].min()


@pytest.mark.parametrize(
    ("language", "keyword", "text"),
    [("norwegian", "bok", "Mange bøker"), ("croatian", "pas", "Vidim psa")],
)
def test_a_keyword_finds_its_forms_in_norwegian_and_croatian(language, keyword, text):
    themes = [{"name": "Xx", "keywords": keyword}]
    coder = ThemeCoder(themes, pretrained=False, language=language).fit([text, "Ja"])
    assert coder.predict([text]).tolist() == [[1]]
