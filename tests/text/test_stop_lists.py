"""The languages' stop lists, and entries that are not plain words."""

import random

import pytest
from corpus import TEXTS
from numpy.testing import assert_array_equal

from dgtext import DGVectorizer, KeywordExtractor, TextCleaner
from dgtext.cli._reading import typed_stop_words
from dgtext.text._words import find_words, fold
from dgtext.text.languages._languages import LANGUAGES, stop_list


def clean(text, stop_words):
    return " ".join(TextCleaner(stop_words).fit_transform([text])[0])


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("es", "El estado de mi cuenta en el trabajo", "estado cuenta trabajo"),
        ("ru", "Где мои деньги и работа? Это хорошо", "деньги работа хорошо"),
        ("pt", "O sistema e o valor da conta", "sistema valor conta"),
        ("de", "Die Zeit war gut, aber das Recht ist weg", "zeit gut recht weg"),
        ("it", "Il lavoro e la casa del governo", "lavoro casa governo"),
        ("cs", "Ten email a ty zprávy", "email zprávy"),
        ("ms", "Harga saham dan bank itu", "harga saham bank"),
        ("id", "Masalah dengan waktu yang lama", "masalah waktu lama"),
        ("fi", "Se on hyvä apu", "hyvä apu"),
    ],
)
def test_content_words_stay(language, text, words):
    assert clean(text, language) == words


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("fr", "L'écran refuse le retour d’argent", "écran refuse retour argent"),
        ("fr", "Jusqu'à l'arc-en-ciel, c'est qu'aujourd'hui", "arc ciel aujourd'hui"),
        ("it", "Un'amica dell'ufficio e l'USB", "amica ufficio usb"),
        ("ca", "L'aigua d'estiu", "aigua estiu"),
        ("en", "O'Neill and d'Artagnan", "o'neill d'artagnan"),
    ],
)
def test_elisions_are_cut_off(language, text, words):
    assert clean(text, language) == words


def test_the_compiled_pass_cuts_elisions_as_the_rules_do():
    rng, stop_words = random.Random(0), stop_list("fr")
    parts = ["l", "L", "qu", "'", "'", "’", "`", "eau", "s", "é", " ", "-", "7", "."]
    texts = ["x " + "".join(rng.choices(parts, k=rng.randrange(9))) for _ in range(5000)]
    for text, words in zip(texts, TextCleaner("fr").fit_transform(texts), strict=True):
        expected = [fold(word) for word in find_words(text, stop_words)]
        assert [w for w in words if w not in stop_words] == [
            w for w in expected if w not in stop_words
        ], text


def test_a_large_batch_is_read_as_a_small_one():
    texts = [text.replace("The ", "L'") + " aujourd'hui Acme Cloud" for text in TEXTS]
    model = DGVectorizer(2, random_state=0, stop_words=[*stop_list("fr"), "acme cloud"]).fit(texts)
    assert {"tide", "aujourd'hui"} <= model.vocabulary_.keys()
    assert not {"acme", "l'tide"} & model.vocabulary_.keys()
    assert_array_equal(model.transform(texts * 800)[:90], model.transform(texts))


def test_every_language_has_a_list():
    assert min(len(stop_list(name)) for name in LANGUAGES) > 20


def test_a_stop_entry_of_several_words_is_left_out_whole():
    stop_words = ["acme cloud", "Acme Cloud Services", "node.js", "有限公司"]
    text = "ACME  cloud\nservices lost Acme's cloud, and Node.js; acme clouds 东京有限公司"
    assert clean(text, stop_words) == "lost acme cloud and acme clouds 东京"
    text = "Acme Cloud Services failed. Acme cloud services failed. Cloud backup."
    found = KeywordExtractor(stop_words=stop_words).fit_transform([text])[0]
    assert {phrase for phrase, _ in found} == {"failed", "Cloud backup", "Cloud", "backup"}


def test_the_flag_says_whether_it_read_languages_or_words():
    with pytest.warns(UserWarning, match="stop lists of Spanish and Russian"):
        assert {"el", "это"} <= {*typed_stop_words("Spanish,russian")}
    for typed in ("french,fries", "es,ru"):
        with pytest.warns(UserWarning, match="read as single words"):
            assert typed_stop_words(typed) == typed.split(",")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("see https://www.acme.com/x", "see"),
        ("Windows 10.5 and Windows 10.", "windows 10.5 and"),
        ("l'Acme Cloud marche", "marche"),
        ("Acme&nbsp;Cloud or Acme <b>Cloud</b>", "or"),
    ],
)
def test_a_stop_phrase_leaves_nothing_of_itself_and_takes_nothing_else(text, words):
    assert clean(text, ["acme.com", "windows 10", "l'", "acme cloud"]) == words


def test_double_quotes_keep_an_entry_of_the_flag_whole():
    assert typed_stop_words('"acme cloud",card snow') == ["acme cloud", "card", "snow"]
