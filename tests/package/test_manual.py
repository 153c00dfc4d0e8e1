"""The manual's code runs, and does what the text beside it says."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from corpus import THINGS, feedback
from pptx import Presentation
from sklearn.metrics import roc_auc_score

import dgtext
from dgtext.cli import main
from dgtext.encoders._model_names import ENGLISH

ROOT = Path(__file__).parents[2]
# A block of Python, and the output that the page shows after it. A block marked "py" is not run.
EXAMPLE = re.compile(r"```python\n((?:(?!```).)*)```(?:\n\n```text\n(.*?)\n```)?", re.S)


@pytest.fixture
def run_page(tmp_path, monkeypatch, capsys):
    def run_page(page, exact=False):
        """Yield the names in use after each block. ``exact`` also checks what the page shows."""
        monkeypatch.chdir(tmp_path)
        names = {}
        for block, shown in EXAMPLE.findall((ROOT / page).read_text("utf-8")):
            exec(block, names)
            if exact:
                printed = capsys.readouterr().out.splitlines()
                assert [line.rstrip() for line in printed] == shown.splitlines()
            yield names

    return run_page


@pytest.fixture
def files(data_dir, tmp_path):
    """Put the corpora where the pages look for them. A quarter of the reviews is far quicker."""
    for part in ("train", "test"):
        shutil.copy(data_dir / f"banking77-{part}.csv", tmp_path)
    table = pd.read_csv(data_dir / "lounge-reviews.csv.gz")
    table[::4].to_csv(tmp_path / "lounge.csv", index=False)


@pytest.fixture
def all_reviews(data_dir, tmp_path):
    """Put the whole file there, for a test of what a page finds in it."""
    pd.read_csv(data_dir / "lounge-reviews.csv.gz").to_csv(tmp_path / "lounge.csv", index=False)


@pytest.mark.parametrize("page", ["words", "graphs", "conformance"])
def test_a_page_prints_what_it_shows(run_page, page):
    assert list(run_page(f"docs/{page}.md", exact=True))


def test_the_readme(run_page, files, capsys):
    *_, names = run_page("README.md")
    assert len(names["found"].themes_) >= 10
    assert capsys.readouterr().out.splitlines()[-1] == "[False  True]"
    assert np.isfinite(names["search"].cv_results_["mean_test_score"]).all()
    assert Path("themes.html").stat().st_size > 500_000


def test_the_page_on_maps(run_page, files):
    *_, names = run_page("docs/maps.md")
    renamed = names["found"].to_frame().query("topic_name == 'Exchange rates'")
    assert renamed["text"].str.contains("rate").mean() > 0.6
    assert Path("map.html").is_file()


def test_a_survey_from_export_to_report(run_page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/files.md").read_text("utf-8")
    table, command, first_lines = re.search(
        r"```text\n(.*?)```.*?```console\n\$ dgtext (.*?)\n(.*?)```", page, re.S
    ).groups()
    Path("survey.csv").write_text(table)
    assert main(shlex.split(command)) == 0
    assert capsys.readouterr().out.startswith(first_lines)
    assert list(run_page("docs/files.md", exact=True))


def test_a_frame_and_a_coded_sheet_go_to_a_monthly_deck(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/code-frames.md").read_text("utf-8").partition("\n## ")[0]
    for name, table in zip(
        ("frame", "coded"), re.findall(r"```text\n(.*?)```", page, re.S), strict=True
    ):
        Path(f"{name}.csv").write_text(table)
    rows = feedback(320).rename(columns={"text": "comment", "plan": "site"})[
        ["comment", "day", "site"]
    ]
    rows[:280].to_csv("comments.csv", index=False)
    rows[280:].to_csv("later.csv", index=False)
    for command in re.findall(r"^dgtext (.*)", page.replace("\\\n", ""), re.M):
        offline = ["--no-pretrained"] * ("--themes" in command)
        assert main([*shlex.split(command), "-q", *offline]) == 0
    titles = " ".join(slide.shapes.title.text for slide in Presentation("board.pptx").slides)
    assert "People complain most of Visit" in titles
    assert re.search(r"paid: Complaints about \w+ lead in 2024-08", titles)
    assert capsys.readouterr().out.count("The texts in 2024-08 are set against those before") == 1


def test_the_guide_to_features(run_page, files, pretrained):
    pretrained(ENGLISH.address)
    blocks = run_page("docs/features.md", exact=True)
    names = next(blocks)
    next(blocks)
    assert names["model"].score(names["sentences"], names["is_about_errors"]) > 0.95

    next(blocks)
    score = names["result"].table["score"]
    assert score["DGVectorizer supervised"] > score["majority class"] + 0.2
    assert "DGVectorizer supervised" in Path("comparison.html").read_text("utf-8")

    assert len(list(blocks)) == 2
    assert roc_auc_score(names["others"]["recommended"], names["chances"]) > 0.7
    assert names["scores"].mean() > 0.6


def test_the_guide_to_coding(run_page, all_reviews, pretrained):
    pretrained(ENGLISH.address)

    def has_wifi(texts):
        return texts.str.contains("wi-?fi|internet|wireless", case=False)

    names = {}
    for found in run_page("docs/coding.md"):
        names |= found
        for path in Path().glob("*.xlsx"):  # The reader judges one theme.
            sheet = pd.read_excel(path, index_col="row")
            sheet.assign(Wifi=np.where(has_wifi(sheet["content"]), "yes", "no")).to_excel(path)
    wifi = names["audit"].loc["Wifi"]
    assert wifi["low"] < has_wifi(names["texts"]).mean() < wifi["high"] < wifi["low"] + 0.08
    assert min(wifi["precision"], wifi["recall"]) > 0.85
    assert names["both"]["opinion"].nunique() == 4


def test_the_guide_to_libertis_pipeline(run_page):
    *_, names = run_page("docs/liberti-pipeline.md", exact=True)
    count = len(names["sentences"])
    assert names["vectors"].shape == (count, 100)
    assert names["errors"]["lde"].median() < 0.01
    assert np.isfinite(names["search"].cv_results_["mean_test_score"]).all()
    assert names["losses"].shape == (7, 7)
    assert names["losses"].notna().all(axis=None)
    assert names["weights"].shape[0] == count
    assert names["means"].shape == (count, 10)
    assert names["distances"][:, 0].max() < 1e-9 < names["distances"].max()


def test_the_guide_to_other_graphs(run_page, spacy_pipeline):
    assert len(list(run_page("docs/other-graphs.md", exact=True))) == 2


def test_each_call_for_bertopics_users_exists(run_page, files, pretrained):
    pretrained(ENGLISH.address)
    [names] = run_page("docs/from-bertopic.md")
    model, page = names["model"], (ROOT / "docs/from-bertopic.md").read_text("utf-8")
    assert len(names["topics"]) == 400
    ours = " ".join(re.findall(r"^\| `.*?` \| (.*) \|$", page, re.M))
    named = set(re.findall(r"`([a-z_]+)(?=[(=]|_\b)", ours)) - {"vectors"}
    assert len(named) > 15
    assert named <= {name.rstrip("_") for name in dir(model)} | {*dir(model)}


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


def test_the_tutorial(run_page, all_reviews):
    blocks = run_page("docs/tutorial.md")
    names = next(blocks)
    found = names["found"]
    assert any("internet" in name.lower() for name in found.themes_["name"])

    next(blocks)
    passages = found.mentions().groupby("theme_name")["passage"].agg(list)
    assert np.mean(["dirt" in passage.lower() for passage in passages["Dirt"]]) > 0.3
    assert found.themes_.set_index("name").loc["Washrooms", "size"] > 300

    next(blocks)
    dirt = names["effects"].set_index(["name", "opinion"]).loc["Dirt", "complaint"]
    assert dirt["high"] < 0

    next(blocks)
    changes = names["changes"]
    means = [names[part]["overall_rating"].mean() for part in ("earlier", "later")]
    assert [*changes.loc[0, ["before", "after"]]] == pytest.approx(means, abs=0.01)
    assert (
        changes.query("significant and change < 0")["name"].str.contains("(?i)wifi|internet").any()
    )

    before = found.mentions()
    next(blocks)
    assert found.mentions().iloc[: len(before)].equals(before)
    assert len(found.labels_) == 2264
    assert Path("lounges.pptx").is_file()
    assert dgtext.load("lounges.dgtext").themes_.equals(found.themes_)


def test_the_tutorial_of_0_3_0_still_runs(run_page, files):
    *_, names = run_page("tests/released/0.3.0-tutorial.md")
    assert {"Washrooms", "Dirt"} <= {*names["found"].themes_["name"]}
    assert Path("lounges.joblib").is_file()


def test_the_tutorial_of_0_4_0_still_runs(run_page, files):
    """It renames a theme "Shower", which a new draft may call otherwise."""
    *_, names = run_page("tests/released/0.4.0-tutorial.md")
    assert "Dirt" in {*names["effects"]["name"]}
    assert len(dgtext.load("lounges.dgtext").labels_) == len(names["reviews"])
    assert Presentation("lounges.pptx").slides


def test_a_project_is_read_with_pandas_as_its_page_says(run_page, tmp_path):
    table = feedback(200)
    found = dgtext.CorpusMap(themes={**THINGS}, pretrained=False).fit(table["text"])
    found.save(tmp_path / "feedback.dgtext")
    [names] = run_page("docs/project-file.md")
    assert names["texts"]["text"].tolist() == table["text"].tolist()
    assert names["counts"].to_dict() == found.themes_.set_index("name")["complaints"].to_dict()
    texts, spans = names["texts"]["text"], names["passages"][["text", "start", "end"]].to_numpy()
    assert [texts[i][a:b] for i, a, b in spans] == found.passages()["passage"].tolist()
