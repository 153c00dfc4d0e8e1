"""The word rules, and that the compiled pass finds the same words as plain Python."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.base import clone

from dgtext import DGVectorizer, TextCleaner
from dgtext.text import _encoding
from dgtext.text._words import find_words, fold, in_capitals, mend

FAMILY, THUMB, WALES = "👩\u200d👩\u200d👧", "👍🏽", "🏴\U000e0067\U000e0062\U000e0077\U000e007f"
RULES = {
    'Thin ice<BR />by <a href="x y" hidden>old</a> dams &amp; mills': "thin ice old dams mills",
    "won&#39;t caf&eacute; &lt;br&gt; R&D &notes;": "won't café br r d notes",
    "x < y, List<String>, 1 <b and c> 2": "x y list string 1 b c 2",
    f"cold😡😡 {THUMB}{FAMILY} Acme™": f"cold 😡 😡 {THUMB} {FAMILY} acme",
    f"🇳🇴🇸🇪 ❤️ 1️⃣ {WALES}": f"🇳🇴 🇸🇪 ❤️ 1️⃣ {WALES}",
    "har-\nvest, cé-\r\n  lèbre, soft\xad\nly": "harvest célèbre softly",
    "Anglo-\nSaxon, x-\n\nray": "anglo saxon x ray",
    "can´t won`t isn’t `quoted' ‘word’": "can't won't isn't quoted word",
    "Anna's geese's dogs' neighbourhood's JOHN'S it's let's": "anna geese dogs neighbourhood john",
    "A WHO team says I need vitamin D in the US's north": "who team says need vitamin d us north",
    "THE WHO IS IN TOWN": "town",
    "C++, F# and Visual-C++11 but a+b": "c++ f# visual c++ 11 b",
    "3.14 1,000 v2.1. end.Next": "3.14 1,000 v2.1 end next",
    "@bo (https://www.Example.org/a?id=7) www.x-y.no, #SnowDay": "bo example.org x-y.no snowday",
    "IRMAK ırmak İZMİR izmir": "irmak irmak izmir izmir",
    "东京大学 iPhone手机 水": "东京 京大 大学 iphone 手机 水",
    "コーヒー น้ำดี": "コー ーヒ ヒー น้ำ ำดี",
}


def clean(text, *arguments, **settings):
    return TextCleaner(*arguments, **settings).fit_transform([text])[0]


@pytest.mark.parametrize("text", RULES, ids=range(len(RULES)))
def test_each_rule(text):
    expected = RULES[text].split()
    assert clean(text) == expected


def test_a_stop_word_may_hold_a_hyphen():
    assert clean("an E-mail, by mail, on x-ray", ["e-mail"]) == [
        "an",
        "by",
        "mail",
        "on",
        "x",
        "ray",
    ]


def test_a_long_run_of_marks_is_cut():
    [word] = clean("q" + "\u0301\u0323" * 100_000)
    assert len(word) == 31


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("German", "Der Hund und die Katze", "hund katze"),
        ("fr", "Le chien, peut-être", "chien"),
        ("russian", "В лесу и на реке", "лесу реке"),
        ("turkish", "NASIL BİR KIŞ", "kiş"),
    ],
)
def test_stop_words_of_other_languages(language, text, words):
    assert clean(text, language) == words.split()


def reference(text, stop_words, lowercase):
    """The rules on the whole text, with no piece and no table."""
    text = mend(text)
    return [
        fold(word) if lowercase else word
        for word in find_words(text, stop_words)
        if fold(word) not in stop_words or (in_capitals(word) and not text.isupper())
    ]


def assert_as_the_reference(texts, stop_words, lowercase):
    cleaner = TextCleaner(stop_words, lowercase=lowercase)
    for text, words in zip(texts, cleaner.fit_transform(texts), strict=True):
        assert words == reference(text, cleaner.stop_words_, lowercase), text


PARTS = [
    *"aasSDIAx7700''`.,-+#:/<>&;\n\r\t\0\x1c\x85\xa0\xad´’éİıΣ\u0301\u200d\ufe0f\u20e3东ก👍\ud800ﬁſK",
    *[" "] * 9,
    *["it", "IT", "the", "there", "'s", "'S", "++", "www.", "WWW.", "http://", "<br>", "&amp;"],
    *["<p x=1>", "&#32;", "-\n", "e-mail", "neighbourhood", "12345678", "-c#", "x++"],
]


@pytest.mark.parametrize("stop_words", ["english", None, ["e-mail", "a", "x-a", "7", "c++"]])
@pytest.mark.parametrize("lowercase", [True, False])
def test_the_compiled_pass_on_tricky_text(stop_words, lowercase):
    rng = random.Random(0)
    texts = ["".join(rng.choices(rng.sample(PARTS, 7), k=rng.randrange(14))) for _ in range(20_000)]
    assert_as_the_reference(texts, stop_words, lowercase)


@given(
    st.lists(st.lists(st.characters() | st.sampled_from(PARTS)).map("".join), min_size=1),
    st.booleans(),
)
def test_the_compiled_pass_on_any_unicode(texts, lowercase):
    assert_as_the_reference(texts, "english", lowercase)


def test_the_compiled_pass_on_real_text_and_on_ids(data_dir):
    from dgtext.datasets import load_20newsgroups

    ids = " ".join(f"{i:x}" for i in range(100_000))
    assert_as_the_reference([*load_20newsgroups().data[:1500], ids], "english", True)


def test_many_chunks_give_the_rows_of_single_texts(monkeypatch):
    rng = random.Random(1)
    texts = ["".join(rng.choices(rng.sample(PARTS, 7), k=rng.randrange(20))) for _ in range(4000)]
    model = DGVectorizer(3, random_state=0, min_df=1).fit(texts[:2000])
    alone = [model.transform([text])[0] for text in texts]
    monkeypatch.setattr(_encoding, "_CHUNK_CHARACTERS", 5000)
    for n_jobs in (1, 2):
        assert_array_equal(model.set_params(n_jobs=n_jobs).transform(texts), alone)
    assert_array_equal(clone(model).fit(iter(texts[:2000])).embedding_, model.embedding_)
    model.vocabulary_.clear()  # No stale table is used.
    assert_array_equal(model.transform(texts)[:50], [model.transform([t])[0] for t in texts[:50]])
