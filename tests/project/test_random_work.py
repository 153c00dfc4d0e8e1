"""Random edits, later files, undos, saves and loads, through each interface."""

import base64
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from corpus import THINGS, feedback
from desks import Desk

import dgtext
from dgtext.cli import main
from dgtext.maps._corpus_map import project_of
from dgtext.workbench._requests import FileOptions

COLUMNS = ["text", "stars", "day", "plan"]
WORDS = ["Train", "Soup", "Bread", "Garage", "Router", "Waiter", "Salad"]


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    feedback(200)[COLUMNS].rename(columns={"text": "Said"}).to_csv("june.csv", index=False)
    pd.DataFrame({"name": [*THINGS], "keywords": [*map(",".join, THINGS.values())]}).to_csv("t.csv")
    run(
        "june.csv --text Said --label stars --date day --no-pretrained --themes t.csv "
        "--save-model p.dgtext"
    )


def run(command):
    assert main(["map", "-q", *command.split()]) == 0


def page_data(html):
    return json.loads(base64.b64decode(re.search(r'type="text/plain">(.*?)<', html)[1]))


def pages(name):
    """Return what the page of a project holds, as each of the three writes it."""
    desk = Desk(Path(name))
    of_workbench = desk.view.download("page")[1].decode()
    desk.opened.close()
    dgtext.load(name).to_html("python.html")
    run(f"{name} -o command.html")
    written = [Path(f"{way}.html").read_text("utf-8") for way in ("python", "command")]
    return [*map(page_data, [of_workbench, *written])]


def take_in(way, table, name):
    table.to_csv("the latest batch", index=False, float_format="%g")
    if way == "python":
        dgtext.load(name).update(table["Said"].tolist(), columns=table[["stars", "day"]]).save(name)
    elif way == "command":
        assert (
            main(
                [
                    "map",
                    "the latest batch",
                    "--format=csv",
                    "-q",
                    f"--model={name}",
                    f"--save-model={name}",
                ]
            )
            == 0
        )
    else:
        desk = Desk(Path(name))
        desk.add_file(
            Path("the latest batch"),
            FileOptions(separator=","),
            texts=("Said",),
            score="stars",
            date="day",
        )
        desk.opened.close()


def later_file(seed):
    table = feedback(60, seed=seed, complaining={"Staff": 0.7})[COLUMNS]
    return table.rename(columns={"text": "Said"}).assign(day=f"2024-{9 + seed % 4:02}-15")


class Person:
    """Keeps a record of each answer, beside the project's. ``steps`` has those of each edit."""

    def __init__(self, seed):
        self.rng, self.steps = np.random.default_rng(seed), []

    def pick(self, items):
        return items[self.rng.integers(len(items))]

    def edit_in_workbench(self):
        desk = Desk(Path("p.dgtext"))
        for _ in range(4):
            ids, new = desk.results.theme_ids, [w for w in WORDS if w not in desk.texts()]
            kind = self.pick(
                ["judge", "judge", "check", "add", "merge", "split", "delete", "undo", "redo"]
            )
            theme, answers = self.pick(ids), []
            if kind in ("judge", "check"):
                answers = self.answer(desk, kind, ids)
            elif kind == "add" and new:
                desk.edit("add", name=self.pick(new))
            elif kind == "merge" and len(ids) > 2:
                desk.edit(
                    "merge", theme=theme, into=self.pick([key for key in ids if key != theme])
                )
            elif kind == "split" and len(new) > 1:
                parts = desk.view.coding()["bench"]["parts"][ids.index(theme)]
                others = {*desk.texts()} - {desk.results.theme_names[ids.index(theme)]}
                is_free = len({*parts} - others) == len(parts) > 1
                desk.edit("split", theme=theme, names="\n".join(parts if is_free else new[:2]))
            elif kind == "delete" and len(ids) > 2:
                desk.edit("delete", theme=theme)
            else:
                self.undo(desk, redoes=kind == "redo")
                continue
            self.steps.append(answers)
        desk.opened.close()

    def answer(self, desk, kind, ids):
        yes = [key for key in ids if self.rng.random() < 0.3]
        given = {"yes": yes, "no": [key for key in ids if key not in yes]}
        if kind == "check":
            desk.edit("check", row=(row := int(self.rng.integers(200))), **given)
            return [("check", "", row, given)]
        desk.edit("judge", passage=(passage := self.pick(desk.results.passages.wordings)), **given)
        assert desk.coding_of(passage)[0] == {desk.results.theme_names[ids.index(k)] for k in yes}
        return [("passage", passage, -1, given)]

    def undo(self, desk, redoes):
        if self.steps:
            before = desk.texts()
            desk.undo()
            if redoes:
                desk.redo()
                assert desk.texts() == before
            else:
                self.steps.pop()

    def edit_the_codebook(self):
        found = dgtext.load("p.dgtext")
        book, name = found.codebook(), self.pick(found.themes_["name"].tolist())
        book["theme"] = book["theme"].replace(name, f"Theme {len(self.steps)}")
        book.loc[self.rng.integers(3), "theme"] = self.pick(["Topics", *found.themes_["name"][:1]])
        if self.rng.random() < 0.5:
            found.apply_codebook(book).save("p.dgtext")
        else:
            book.to_csv("book.csv", index=False)
            run("p.dgtext --codebook book.csv --save-model p.dgtext")
        self.steps.append([])

    def add_a_file(self):
        way = self.pick(["python", "command", "workbench"])
        take_in(way, later_file(int(self.rng.integers(1, 1000))), "p.dgtext")
        self.steps.append([])


@pytest.mark.filterwarnings("ignore:No text has", "ignore:.* on the map already")
@pytest.mark.parametrize("seed", range(4))
def test_no_answer_is_lost_and_every_interface_reports_alike(seed):
    person = Person(seed)
    for _ in range(8):
        person.pick(
            [*[person.edit_in_workbench] * 3, person.edit_the_codebook, person.add_a_file]
        )()
        with zipfile.ZipFile("p.dgtext") as archive:
            lines = [*map(json.loads, archive.read("judgements.jsonl").splitlines())]
        stored = [
            (j["kind"], j["wording"], j["row"], {"yes": j["yes"], "no": j["no"]}) for j in lines
        ]
        assert stored == [answer for step in person.steps for answer in step]
    of_workbench, *others = pages("p.dgtext")
    assert others == [of_workbench] * 2

    project = project_of(dgtext.load("p.dgtext"))
    from_the_facts = replace(project, coder=None).with_coder
    assert np.array_equal(from_the_facts.coding.mentions[:3], project.coding.mentions[:3])


def test_a_later_file_gives_one_project_through_each_interface():
    kilns = [
        f"The kiln {a} {b} {c}."
        for a in ("glaze", "clay", "firing")
        for b in ("cracked", "melted", "fused")
        for c in ("pots", "vases", "jugs")
    ]
    table = later_file(1)
    table = pd.concat([table, table[: len(kilns)].assign(Said=kilns)], ignore_index=True)
    table["Notes"] = "A much longer remark, of the kind that could be taken for the text. " * 3
    reports = []
    for way in ("python", "command", "workbench"):
        Path(f"{way}.dgtext").write_bytes(Path("p.dgtext").read_bytes())
        take_in(way, table, f"{way}.dgtext")
        reports.append(pages(f"{way}.dgtext")[0])
    assert reports[0] == reports[1] == reports[2]
    assert "kiln" in reports[0]["coding"]["themes"][len(THINGS)]["name"].lower()
    columns = dgtext.load("command.dgtext").columns_
    assert columns["stars"][200:].astype(float).tolist() == table["stars"].tolist()
    assert columns["plan"].tolist() == [*feedback(200)["plan"], *table["plan"]]
