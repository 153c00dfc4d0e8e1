"""The manual's code runs, and does what the text beside it says."""

import re
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run_page(tmp_path, monkeypatch):
    def run_page(page):
        """Yield the names in use after each block."""
        monkeypatch.chdir(tmp_path)
        names = {}
        for block in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S):
            exec(block, names)
            yield names

    return run_page


def test_the_readme_prints_what_its_comments_say(run_page, capsys):
    assert len(list(run_page("README.md"))) == 1
    promised = re.findall(r"print\(.*\)  # (.*)", (ROOT / "README.md").read_text("utf-8"))
    assert capsys.readouterr().out.splitlines() == promised != []


def test_the_page_on_maps(run_page):
    *_, names = run_page("docs/maps.md")
    assert "Exceptions" in {*names["found"].to_frame()["topic_name"]}
    assert "Exceptions" in Path("map.html").read_text("utf-8")


def test_the_guide_to_features(run_page):
    blocks = run_page("docs/features.md")
    names = next(blocks)
    count = len(names["sentences"])
    assert names["vectors"].shape == (count, 10)
    near = dict(names["vectorizer"].realizer_.nearest_words("exception", 20))
    assert near.keys() & {"raised", "raise", "except", "exceptions", "handler", "traceback"}

    next(blocks)
    assert names["vectors"].shape == (count, 100)
    assert names["pipeline"]["realize"].report(names["graphs"])["lde"].median() < 0.01

    next(blocks)
    assert names["model"].score(names["sentences"], names["is_about_errors"]) > 0.95

    next(blocks)
    assert [*names["search"].best_params_.values()] == [10, 8]

    next(blocks)
    assert names["weights"].shape[0] == count
    assert names["means"].shape == (count, 10)
    assert names["distances"][:, 0].max() < 1e-9 < names["distances"].max()

    next(blocks)
    score = names["result"].table["score"]
    assert score["DGVectorizer supervised"] > score["majority class"] + 0.2
    assert "DGVectorizer supervised" in Path("comparison.html").read_text("utf-8")
    assert next(blocks, None) is None


def test_the_guide_to_graphs(run_page):
    [names] = run_page("docs/graphs.md")
    assert names["result"].exact
    assert np.abs(names["located"].points - names["truth"]).mean() < 0.005


def test_the_guide_to_shape(run_page, pretrained, capsys):
    pretrained("distilbert/distilbert-base-uncased")
    *_, names = run_page("docs/shape.md")
    assert len(names["names"]) == len(names["clouds"][0])
    assert names["landscapes"].any()
    assert len(names["returns"]) > 3
    assert "[[1. 2.]]" in capsys.readouterr().out


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_page_on_messy_texts_prints_what_its_comments_say(run_page, capsys):
    assert len(list(run_page("docs/messy-texts.md"))) == 1
    promised = re.findall(r"print\(.*\)  # (.*)", (ROOT / "docs/messy-texts.md").read_text("utf-8"))
    assert capsys.readouterr().out.splitlines() == promised != []


def test_the_tutorial(run_page, data_dir):
    blocks = run_page("docs/tutorial.md")
    names = next(blocks)
    found = names["found"]
    assert any("internet" in name.lower() for name in found.themes_["name"])

    next(blocks)
    passages = found.mentions().groupby("theme_name")["passage"].agg(list)
    assert np.mean(["dirt" in passage.lower() for passage in passages["Dirt"]]) > 0.3
    assert len(passages["Washrooms"]) > 300

    next(blocks)
    dirt = names["drivers"].set_index("name").loc["Dirt"]
    assert dirt["significant"]
    assert dirt["impact"] > 0

    before = found.mentions()
    next(blocks)
    assert found.mentions().iloc[: len(before)].equals(before)
    assert len(found.labels_) == 2264
    assert (names["trends"]["trend"] != "").any()
    assert Path("lounges.html").stat().st_size > 500_000
