"""Nothing that points to a person reaches what is sent."""

import base64
import gzip
import re
import zipfile

import pandas as pd
import pytest
from corpus import offline_map, results_of

from dgtext.cli import main
from dgtext.key_points._privacy import Privacy
from dgtext.key_points._wording import breaks_off, tidied

NAMES = "Hope", "Will", "Okonkwo", "Priya", "Wonder", "Grace"
PRIVATE = (*NAMES, "07700", "jo@example", "zopiclone", "Larch")
PLAIN = [
    f"{sentence}{ending}"
    for sentence in (
        "The nurses were rude",
        "The nurses were very rude and unhelpful",
        "The wait was far too long",
        "The doctors were kind and helpful",
    )
    for ending in (".", " today.", " again.", " on the ward.")
]
TEXTS = [
    *PLAIN * 2,
    *(f"Nurse {name} was very rude and unhelpful to us{end}" for name in NAMES for end in ".!"),
    *(f"The nurses were rude, above all {name}." for name in NAMES),
    "The nurses were rude when I rang 07700 900123 for help.",
    "The nurses were rude, so write to jo@example.org about it.",
    "The wait for the zopiclone was far too long on the ward.",
    "The wait was far too long at Larch Close on the day.",
]


@pytest.fixture(scope="module")
def privacy():
    return Privacy(TEXTS, results_of(offline_map().fit(TEXTS)).passages.reader)


@pytest.mark.parametrize(
    "passage",
    [
        *("Hope was rude.", "hope was rude", "The nurses were kind, above all will."),
        *("Wonder was rude.", "PRIYA WAS RUDE", "Okonkwo's ward was far too loud."),
        *("Dr Long was rude.", "The wait in bed twelve was long.", "The wait was 3 days."),
        *("The zopiclone was late.", "See www.example.org for more.", "Rude nurses @ward"),
    ],
)
def test_a_passage_that_could_point_to_someone_is_refused(privacy, passage):
    assert not privacy.allows(passage)


@pytest.mark.parametrize("passage", [*PLAIN[::3], "It will not be long.", "THE NURSES WERE RUDE"])
def test_common_words_pass(privacy, passage):
    assert privacy.allows(passage)


def test_a_name_that_is_a_common_word_is_told_by_its_place_and_by_its_peers(privacy):
    assert privacy.allows("The Wait was far too long.")
    assert not privacy.allows("The nurses were rude, above all Wait.")
    rude = [text for text in PLAIN if "rude" in text]
    peers = privacy.peers([*rude, *["Long was rude."] * 5])
    assert [*map(peers.know_opening, ("Long was rude.", "Nurses were rude."))] == [False, True]
    assert peers.count_unknown("The nurses were rude, and so was long.") == 1


def test_a_large_corpus_shows_a_name_in_lower_case_by_the_word_before_it():
    texts = [f"{text} It was far too small. Case {i}." for i, text in enumerate(PLAIN * 150)]
    privacy = Privacy(texts, results_of(offline_map().fit(TEXTS)).passages.reader)
    peers = privacy.peers(PLAIN)
    assert privacy.is_worded_as_usual("The ward was too small.", peers)
    assert not privacy.is_worded_as_usual("The nurses and small were rude.", peers)


def test_a_name_in_a_topics_name_is_hidden(privacy):
    assert privacy.masked("Priya, rude, 07700") == "[…], rude, […]"


def test_a_wording_is_a_whole_tidy_sentence():
    cut = ["The wait was long and", "It was (far too long", "Too long...", "The wait was long."]
    assert [*map(breaks_off, cut)] == [True, True, True, False]
    assert tidied("- THE WAIT WAS LONG!! 😡") == "The wait was long"


def unpacked(path):
    """Return all that a file holds: the members of an archive, or a page with its packed data."""
    if path.suffix == ".html":
        [packed] = re.findall(r'id="data"[^>]*>([^<]*)', path.read_text("utf-8"))
        content = base64.b64decode(packed)
        return (content if content.startswith(b"{") else gzip.decompress(content)).decode()
    with zipfile.ZipFile(path) as archive:
        markup = " ".join(
            archive.read(name).decode(errors="replace") for name in archive.namelist()
        )
    return " ".join(re.findall(r"<(?:a:t|c:v|t)(?: [^>]*)?>([^<]*)", markup))


@pytest.mark.parametrize("has_texts", [False, True])
def test_what_is_sent_has_the_findings_and_nobody_in_it(tmp_path, monkeypatch, has_texts):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": TEXTS}).to_csv("in.csv", index=False)
    flags = ["-o", "a.html", "--table=a.xlsx", "--slides=a.pptx", *["--no-texts"] * (not has_texts)]
    assert main(["map", "in.csv", "-q", "--no-pretrained", *flags]) == 0
    for suffix in (".pptx", ".html", ".xlsx"):
        content = unpacked(tmp_path / f"a{suffix}")
        shown = {detail for detail in PRIVATE if detail in content}
        assert shown == ({*PRIVATE} if has_texts and suffix != ".pptx" else set())
        assert "nurses were" in content


def test_a_table_of_texts_is_refused_with_no_texts(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": TEXTS}).to_csv("in.csv", index=False)
    assert main(["map", "in.csv", "--no-texts", "--table=a.csv"]) == 1
    assert "would hold the texts" in capsys.readouterr().err
