"""The steps before the topics, each alone, and then in a map."""

from functools import partial
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from corpus import labelled, offline_map
from sklearn.metrics import adjusted_rand_score

from dgtext.coding._notices import opinion_chances
from dgtext.encoders._model_names import ENGLISH as MODEL
from dgtext.passages._cutting import passage_spans
from dgtext.passages._reader import PassageReader
from dgtext.passages.preparing._asides import (
    COMPLAINT,
    NO_ANSWER,
    PRAISE,
    foreign_languages,
    foreign_shares,
    non_answer,
)
from dgtext.passages.preparing._boilerplate import Boilerplate
from dgtext.passages.preparing._copies import originals_of
from dgtext.text.languages._languages import stop_list

TEXTS, LABELS = labelled(150)
ENGLISH = stop_list("en")
SPANISH = [
    f"No sé por qué {thing} no {verb} desde que la compré."
    for thing in ("la tarjeta", "la lámpara", "la nevera", "la radio", "la puerta")
    for verb in ("funciona", "se enciende", "responde")
]


def contents(texts, pretrained=False):
    chances = partial(opinion_chances, reader=PassageReader.of(pretrained, "english"))
    blanked = Boilerplate.of(texts, ENGLISH, chances).blanked(texts)
    return [" ".join(text.split()) for text in blanked]


@pytest.mark.parametrize(
    "frame",
    [
        "{} Best, Ida Marsh. This note is meant for its recipient and for nobody else.",
        "{}\n\nBest wishes,\nOmar Reyes\nTel. 555 0100",
        "{}\nDr Lena Voss | Institute of Soil Science | Room 12",
        "### What happened\n{}\n### Version",
        "Your message: {}",
        "[Sent through the web form. Do not reply to it.] {}",
        "(This came by post. A clerk typed it.) {}",
        "[External] {}",
        "Dear support team. {}",
        "{} Sent from my phone.",
        "{} If this reached you by mistake, please tell us and erase it at once.",
        "{}\n\nOn Monday, Help Desk wrote:\n> We have your ticket.\n> Tell us more.",
        "{}\n-----Original Message-----\nFrom: Ida\nAn old note.",
    ],
)
@pytest.mark.parametrize("has_model", [False, True])
def test_boilerplate_is_taken_out(frame, has_model, pretrained):
    pretrained(MODEL.address)
    assert contents([frame.format(text) for text in TEXTS], has_model) == TEXTS


def test_a_signature_with_no_mark_before_it_is_taken_out():
    bare = [text.removesuffix(".") for text in TEXTS]
    assert contents([f"{text} sent from my old phone" for text in bare]) == bare


def test_a_short_answer_that_recurs_is_no_boilerplate():
    texts = ["Too expensive.", *(f"Too expensive. {text}" for text in TEXTS[:20]), *TEXTS[20:]]
    assert contents(texts) == texts


@pytest.mark.parametrize("frame", ["The app keeps crashing. {}", "{} The app keeps crashing."])
def test_a_common_complaint_is_no_boilerplate(frame):
    texts = [frame.format(text) if i % 4 == 0 else text for i, text in enumerate(TEXTS)]
    assert contents(texts) == texts


@pytest.mark.parametrize("has_model", [False, True])
@pytest.mark.parametrize("copies", [6, 90])
@pytest.mark.parametrize(
    "frame",
    [
        "{} My parcel was left outside in the rain again today.",
        "{}\nPlease keep the swimming pool open on Sunday evenings.",
        "The nurses on the second floor were wonderfully kind. {}",
        "{} Parking costs far too much. The ticket machines are always broken.",
    ],
)
def test_an_opinion_counts_however_often_it_is_repeated(frame, copies, has_model, pretrained):
    pretrained(MODEL.address)
    texts = [frame.format(text) for text in TEXTS[:copies]] + TEXTS[copies:]
    signed = [f"{text} Sent from my phone." for text in texts]
    assert contents(signed, has_model) == [" ".join(text.split()) for text in texts]


def test_nor_is_a_remark_lost_that_others_make_in_their_own_words():
    remark = "I have written to the head office about this by email."
    others = [f"{who} written an email to your head office." for who in ("He has", "We had", "Is")]
    texts = [f"{text} {remark}" for text in TEXTS[:20]] + TEXTS[20:]
    assert contents(texts) == TEXTS
    assert contents(texts + others) == texts + others


@pytest.mark.parametrize("unit", ["text", "passage"])
def test_a_common_complaint_is_the_top_driver(banking77, unit):
    questions = enumerate(banking77[1][0][::7][:400])
    texts = [f"The app keeps crashing. {text}" if i % 4 == 0 else text for i, text in questions]
    top = offline_map(unit=unit, random_state=0).fit(texts).drivers([1, 4, 5, 4] * 100).iloc[0]
    assert ("crashing" in top["name"], top["significant"], top["mean"] < 2.5) == (True,) * 3


def test_two_notices_do_not_split_the_topics():
    notices = "[Machine translated. Errors may occur.]", "[Posted from abroad. Not yet verified.]"
    found = offline_map(random_state=0).fit([f"{notices[i % 2]} {t}" for i, t in enumerate(TEXTS)])
    assert adjusted_rand_score(LABELS, found.labels_) == 1


@pytest.mark.parametrize("placeholder", ["[deleted]", "<no text>", "Redacted by moderator"])
def test_a_placeholder_joins_no_real_topic(placeholder):
    found = offline_map(random_state=0).fit([*TEXTS, *[placeholder] * 15])
    assert found.topics_["size"].tolist() == [50, 50, 50, 15]


@pytest.mark.parametrize(
    "frame",
    [
        "இந்த {} மிகவும் மெதுவாக வேலை செய்கிறது, எனக்கு பிடிக்கவில்லை",
        "ეს {} ძალიან ნელა მუშაობს და არ მომწონს",
        "Ова апликација {} је веома спора и не могу да се пријавим већ недељу дана",
    ],
    ids=["Tamil", "Georgian", "Serbian"],
)
def test_a_language_that_we_lack_is_not_given_anothers_name(frame):
    texts = [frame.format(i) for i in range(15)]
    topics = offline_map(random_state=0).fit([*TEXTS, *texts]).topics_
    assert topics["name"][topics["aside"]].tolist() == ["Texts in another language"]
    assert foreign_languages(texts[:1], ("en",), ("es",)) == [""]


def test_copies_and_filled_forms_have_one_original():
    forms = [f"Order {1000 + i} has left our warehouse." for i in range(12)]
    texts = [
        "Windows 10 is slow",
        "Windows 11 is slow",
        "windows 10 is SLOW!",
        "slow is Windows 10",
        *forms,
    ]
    assert originals_of(texts, ENGLISH).tolist() == [0, 1, 0, 3, *[4] * 12]


@pytest.mark.parametrize(
    ("group", "texts"),
    [
        (NO_ANSWER, "N/A|n.a.|none|No comment given|did not answer|I don't know|-|...|NULL|k.A."),
        (PRAISE, "good|Nice app!|very goooood|I love it|not bad|no complaints|👍👍|muy bueno"),
        (PRAISE, "No, all good|No it was perfect|no all good|Nothing, all good|No problems, great"),
        (NO_ANSWER, "[deleted]|[ removed ]|<blank>|No, thanks|No, nothing|nothing at all"),
        (COMPLAINT, "no good|No, not good|not all good|nothing good|No, terrible|no me gusta"),
        (COMPLAINT, "not good|Worst app ever|I don't like it|terrible|nicht gut"),
        ("", "too expensive|good food|bad wifi|does not work|no parking|| |It is my app"),
    ],
)
def test_non_answers(group, texts):
    assert {text: non_answer(text) for text in texts.split("|")} == dict.fromkeys(
        texts.split("|"), group
    )


@pytest.mark.parametrize(
    "passages",
    [
        ["Great food", " but ", "slow wifi"],
        ["great food", ", ", "slow wifi", " and ", "rude staff"],
        ["The showers were clean.", " ", "Dr. Lee sat by the window."],
        ["I paid by card but it failed. It was a debit card.", " ", "Can you help?"],
        ["Cheese, ham and bread were laid out."],
        ["Cold coffee", "\n", "Long queue"],
        [""],
    ],
)
def test_cutting(passages):
    text = "".join(passages)
    spans = passage_spans(text, "en", ENGLISH, parts_opinions=True)
    assert [text[start:end] for start, end in spans] == passages[::2]


def test_languages_are_found_only_where_they_are(banking77):
    assert foreign_shares(banking77[1][0], ("en",)) == {}
    assert foreign_shares([*TEXTS[:45], *SPANISH], ("en",)) == {"es": 0.25}
    assert foreign_languages([TEXTS[0], SPANISH[0], "no"], ("en",), ("es",)) == ["", "es", ""]


def test_signatures_make_no_topics_and_no_names_unless_they_are_kept():
    signers = [
        "Ida Marsh, Accounts Payable, Northern Branch Office",
        "Omar Reyes, Field Sales, Western Export Division",
    ]
    signed = [f"{text} {signers[i % 2]}." for i, text in enumerate(TEXTS)]
    found = offline_map(random_state=0).fit(signed)
    assert adjusted_rand_score(LABELS, found.labels_) == 1
    assert found.to_frame()["text"].tolist() == signed
    assert not any(word in " ".join(found.topics_["phrases"].sum()) for word in ("Marsh", "Sales"))
    assert adjusted_rand_score(LABELS, offline_map(keep_boilerplate=True).fit_predict(signed)) < 0.9


@pytest.mark.parametrize("n_topics", [None, 7])
def test_a_messy_file(n_topics):
    replies = [f"Out of office until {1 + i % 28} May." for i in range(900)]
    messy = [*TEXTS, *replies, *["N/A", "none", "good", "nice app"] * 60, *SPANISH]
    found = offline_map(n_topics=n_topics, random_state=0).fit(messy)
    topics = found.topics_
    assert adjusted_rand_score(LABELS, found.labels_[:150]) == 1
    assert topics["size"].tolist() == [900, 50, 50, 50, 120, 120, 15]
    assert topics["name"][topics["aside"]].tolist() == [NO_ANSWER, PRAISE, "Texts in Spanish"]
    new = ["out of office until 30 May", "No idea", "Great!", "Creo que la nevera no enfría nada."]
    assert found.predict(new).tolist() == [0, 4, 5, 6]
    assert len(found.drivers(np.arange(len(messy)), by="topic")) == 4


def test_two_languages_get_content_words_in_both():
    found = offline_map(language="en, es", random_state=0).fit([*TEXTS, *SPANISH])
    assert not found.topics_["aside"].any()
    assert not {*found.topics_["phrases"].sum()} & (ENGLISH | stop_list("es"))


def test_passages_count_the_texts_that_mention_a_topic():
    texts = pd.Series([" ".join(TEXTS[i : i + 4]) for i in range(0, 148, 4)], index=range(100, 137))
    found = offline_map(unit="passage", n_topics=3, random_state=0).fit(texts)
    mentions = found.mentions()
    assert mentions["passage"].tolist() == TEXTS[:148]
    assert (mentions.index == 100 + mentions["row"]).all()
    assert adjusted_rand_score(LABELS[:148], mentions["topic"]) == 1
    assert found.topics_["size"].tolist() == [37] * 3
    assert found.to_frame()["text"].tolist() == texts.tolist()
    assert found.predict(texts).tolist() == found.labels_.tolist()
    assert found.transform(texts).shape == found.points_.shape == (37, 2)


def test_the_lounges_wifi_is_one_subject(data_dir):
    reviews = pd.read_csv(data_dir / "lounge-reviews.csv.gz")["content"]
    mentions = offline_map(unit="passage", random_state=0).fit(reviews).mentions()
    truth = {*reviews.index[reviews.str.contains("wi-?fi|internet|wireless", case=False)]}
    groups = ({*rows} for _, rows in mentions.groupby("topic")["row"])
    assert max(2 * len(rows & truth) / (len(rows) + len(truth)) for rows in groups) > 0.7


def test_two_answers_that_many_give_are_two_topics():
    found = offline_map(random_state=0).fit(["price"] * 30 + ["delivery"] * 20)
    assert found.topics_[["name", "size"]].to_numpy().tolist() == [["price", 30], ["delivery", 20]]


def test_the_demos_file_loses_no_sentence():
    texts = pd.read_csv(files("dgtext.cli.demo") / "meal-kits.csv")["comment"].unique().tolist()
    assert contents(texts) == texts
