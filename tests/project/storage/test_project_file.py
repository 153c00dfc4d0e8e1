"""The project file."""

import json
import pickle
import pickletools
import re
import zipfile
from pathlib import Path

import joblib
import make_saved
import numpy as np
import pandas as pd
import pytest
from corpus import THINGS, feedback, feedback_map, labelled, letter_counts, offline_map
from desks import Desk
from numpy.testing import assert_array_equal

import dgtext
from dgtext.encoders._model_names import ENGLISH
from dgtext.encoders._text_model import TextModel
from dgtext.passages._reader import _table

TEXTS, LABELS = labelled(120)
LATER = labelled(20, seed=1)[0]


@pytest.fixture
def path(tmp_path):
    offline_map(random_state=0).fit(TEXTS).save(tmp_path / "p.dgtext")
    return tmp_path / "p.dgtext"


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members.get(name))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return path


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([f"r{i}" for i in range(120)], name="id"),
        pd.date_range("2024-03-30", periods=120, freq="h", tz="Europe/Paris"),
        pd.MultiIndex.from_product([["a", "b"], range(60)], names=["shop", None]),
    ],
    ids=["names", "times", "levels"],
)
def test_a_project_opens_whole_and_never_unpickles(index, tmp_path, monkeypatch):
    themes = pd.DataFrame({"name": ["sea", "stars"], "keywords": ["tide", None]})
    found = offline_map(
        themes=themes, unit="passage", random_state=np.random.RandomState(0), dtype=np.float32
    )
    found.fit(
        pd.Series(TEXTS, index), coded=[label if label != "garden" else [] for label in LABELS]
    )
    found.save(tmp_path / "p.dgtext", columns={"stars": np.arange(120)})
    for name in ("load", "loads", "Unpickler"):
        monkeypatch.setattr(pickle, name, None)
    loaded = dgtext.load(tmp_path / "p.dgtext")
    for table in ("to_frame", "mentions", "themes_of", "codebook"):
        tables = (getattr(one, table)() for one in (loaded, found))
        pd.testing.assert_frame_equal(*tables, check_freq=False)
    assert_array_equal(loaded.transform(LATER), found.transform(LATER))
    assert_array_equal(loaded.themes_of(LATER), found.themes_of(LATER))
    assert loaded.columns_["stars"].tolist() == [*map(str, range(120))]
    assert found.columns_.empty
    assert sorted(loaded.fit(TEXTS).themes_["name"]) == ["sea", "stars"]


def test_new_themes_on_a_project_read_no_text_again(pretrained, tmp_path, monkeypatch):
    pretrained(ENGLISH.address)
    dgtext.CorpusMap(random_state=0).fit(TEXTS).save(tmp_path / "p.dgtext")
    read, encode = [], TextModel.encode
    monkeypatch.setattr(TextModel, "encode", lambda m, t, *a: read.extend(t) or encode(m, t, *a))
    loaded = dgtext.load(tmp_path / "p.dgtext").apply_codebook(pd.DataFrame({"name": ["Ships"]}))
    assert "Ships" in loaded.themes_of()
    assert not {*read} & {*TEXTS, "morning"}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize(
    "saved",
    sorted(Path(__file__).parents[2].glob("saved/*/*map*.joblib")),
    ids=lambda p: f"{p.parent.name}/{p.stem}",
)
def test_a_released_map_becomes_a_project(saved, tmp_path, pretrained):
    pretrained(ENGLISH.address)
    dgtext.load(saved).save(tmp_path / "p.dgtext")
    outputs = (make_saved.output_of(dgtext.load(name)) for name in (saved, tmp_path / "p.dgtext"))
    assert_array_equal(*outputs)


def test_a_pickle_goes_only_by_a_name_that_says_so(tmp_path):
    found = offline_map(letter_counts, n_topics=2).fit(TEXTS)
    with pytest.raises(ValueError, match="cannot hold a function.*joblib"):
        found.save(tmp_path / "p.dgtext")
    assert not [*tmp_path.iterdir()]
    found.save(tmp_path / "p.joblib")
    assert_array_equal(joblib.load(tmp_path / "p.joblib").labels_, found.labels_)
    with pytest.raises(ValueError, match="it is a pickle.*end its name in .joblib"):
        dgtext.load((tmp_path / "p.joblib").rename(tmp_path / "p.model"))


def test_a_damaged_project_is_refused(path):
    whole, expected, rng = path.read_bytes(), dgtext.load(path).to_frame(), np.random.default_rng(0)
    for at in rng.integers(len(whole), size=40):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                outcome = dgtext.load(path).to_frame().equals(expected)  # Some bytes hold no data.
            except ValueError as error:
                outcome = "damaged" in str(error)
            assert outcome


@pytest.mark.parametrize(
    ("member", "content", "cause"),
    [
        ("dgtext.json", '{"format": 99}', "newer dgtext. Upgrade"),
        ("themes.json", json.dumps({"system": ["true"]}), "damaged.*missing required field"),
        ("themes.json", "[" * 10**5, "damaged"),
        ("judgements.jsonl", '{"kind": "passage", "yes": ["none"]}', "damaged.*not there"),
        ("texts.jsonl", '{"id": 0, "text": 5, "columns": {}}', r"damaged.*Expected `str`.*\.text"),
        ("padding", bytes(10**8), "too large"),
    ],
    ids=["newer", "other keys", "nested", "no such theme", "no text", "a bomb"],
)
def test_a_strange_project_gets_its_cause(path, member, content, cause):
    with pytest.raises(ValueError, match=cause):
        dgtext.load(rewritten(path, member, lambda _: content))


JAPANESE = [
    f"{thing}の{part}が{verdict}。"
    for thing in ("ホテル", "レストラン", "アプリ", "電車", "病院")
    for part in ("料金", "スタッフ", "予約", "設備")
    for verdict in ("とても悪かった", "最高でした", "これでは困る")
]


@pytest.mark.parametrize("has_model", [False, True])
@pytest.mark.parametrize(
    ("texts", "language"),
    [
        *((labelled(n)[0], "english") for n in (1, 3, 40, 60, 600)),
        *((JAPANESE[:n], "japanese") for n in (20, 60)),
        (TEXTS[:40] + JAPANESE[:40], "en,ja"),
        (TEXTS[:40], None),
    ],
    ids=lambda value: str(len(value) if isinstance(value, list) else value),
)
def test_a_map_of_any_size_and_language_is_saved(texts, language, has_model, tmp_path, pretrained):
    pretrained(ENGLISH.address)
    model = has_model and ENGLISH.address
    found = dgtext.CorpusMap(language=language, pretrained=model, random_state=0).fit(texts)
    found.save(tmp_path / "p.dgtext")
    loaded, later = dgtext.load(tmp_path / "p.dgtext"), [text[3:] for text in texts[:9]]
    pd.testing.assert_frame_equal(loaded.to_frame(), found.to_frame())
    assert_array_equal(loaded.transform(later), found.transform(later))


def without_model(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name in (name for name in members if not name.startswith("model/")):
            archive.writestr(name, members[name])
    return path


@pytest.mark.parametrize("way", ["corpus", "model", "vectors"])
def test_the_model_can_be_deleted_and_is_worked_out_again(way, tmp_path, pretrained):
    pretrained(ENGLISH.address)
    texts, later = [*TEXTS, *["N/A"] * 5], labelled(60, seed=1)[0]
    given, new = (
        {"vectors": letter_counts(own)} if way == "vectors" else {} for own in (texts, later)
    )
    found = dgtext.CorpusMap(random_state=0, pretrained=way == "model").fit(texts, **given)
    found.save(tmp_path / "p.dgtext")
    loaded = dgtext.load(without_model(tmp_path / "p.dgtext"))
    pd.testing.assert_frame_equal(loaded.mentions(), found.mentions())
    pd.testing.assert_frame_equal(loaded.themes_of(later, **new), found.themes_of(later, **new))
    assert (loaded.predict(later, **new) == found.predict(later, **new)).mean() > 0.9
    with pytest.warns(UserWarning, match="coded anew"):
        loaded.update(later, **new)
    assert_array_equal(loaded.points_[:125], found.points_)


def test_a_project_is_read_without_its_pretrained_model(pretrained, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise ValueError("The model cannot be had.")

    pretrained(ENGLISH.address)
    table = feedback(300)
    dgtext.CorpusMap(random_state=0).fit(table["text"]).save(
        tmp_path / "p.dgtext", columns=table[["stars", "day"]], label="stars", date="day"
    )
    monkeypatch.setattr(TextModel, "encode", refuse)
    _table.cache_clear()
    desk = Desk(tmp_path / "p.dgtext")
    assert desk.report.baseline.new is not None
    assert len(desk.view.to_review("", 0)) == 20
    with pytest.raises(ValueError, match="cannot be had"):
        desk.edit("add", name="Something new")
    desk.opened.close()


def test_no_class_is_named_in_a_project_or_in_its_pickle(pretrained, tmp_path):
    pretrained(ENGLISH.address)
    found = dgtext.CorpusMap(random_state=0).fit(TEXTS).update(LATER)
    found.save(tmp_path / "p.dgtext")
    source = "".join(path.read_text("utf-8") for path in Path(dgtext.__file__).parent.rglob("*.py"))
    classes = {*re.findall(r"^class (\w+)", source, re.M)}
    with zipfile.ZipFile(tmp_path / "p.dgtext") as archive:
        names = [name for name in archive.namelist() if ".json" in name]
        content = " ".join([*archive.namelist(), *(archive.read(name).decode() for name in names)])
    assert len(classes) > 200
    assert not classes & {*re.findall(r"\w+", content)}
    named = {argument for _, argument, _ in pickletools.genops(pickle.dumps(found))}
    assert {name for name in named if str(name).startswith("dgtext")} == {"dgtext.maps._corpus_map"}


def test_a_map_codes_as_a_theme_coder_does(pretrained):
    pretrained(ENGLISH.address)
    texts, names = feedback(300)["text"], ["Food", "Staff", "Internet"]
    marks = dgtext.CorpusMap(themes=names, random_state=0).fit(texts).themes_of()[names]
    assert (marks == dgtext.ThemeCoder(names).fit(texts).predict(texts)).mean(axis=None) > 0.995


def test_passages_have_all_of_their_themes():
    found, table = feedback_map()
    passages = found.passages()
    assert all(
        passage in table["text"][row] for row, passage in passages[["row", "passage"]].to_numpy()
    )
    themes = passages.explode("themes").dropna(subset="themes")
    assert_array_equal(
        pd.crosstab(themes["row"], themes["themes"]).sum().sort_index(),
        (table[[*THINGS]] != "").sum().sort_index(),
    )
    assert {*passages["opinion"][passages["passage"].str.contains("terrible")]} == {"complaint"}
