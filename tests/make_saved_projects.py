"""Save projects that a person has worked on, with what they held. Run it once, under dgtext 0.4.0.

One has checks, a merge, a later file, and edits that are still in its journal. The other has two
questions, coded texts, and topics that a codebook has changed. The two coders are saved too.
"""

import contextlib
import shutil
import tempfile
from pathlib import Path

import joblib
import make_saved
import numpy as np
import pandas as pd
from benches import Bench
from corpus import THINGS, feedback

import dgtext as dg
from dgtext.cli import main


def contents(path):
    found = dg.load(path)
    topics = found.topics_[["size", "name", "theme", "aside"]]
    tables = found.themes_, topics, found.mentions().round(3), found.themes_of(), found.columns_
    return "".join(table.to_csv() for table in tables)


def save_reviewed():
    feedback(200).to_csv("june.csv", index=False)
    feedback(60, seed=1).to_csv("july.csv", index=False)
    pd.DataFrame({"name": [*THINGS], "keywords": [*map(",".join, THINGS.values())]}).to_csv("t.csv")
    flags = "--text text --label stars --date day --keep plan -q --save-model reviewed.dgtext"
    assert main(f"map june.csv {flags} --no-pretrained --themes t.csv".split()) == 0
    assert main(f"map july.csv {flags} --model reviewed.dgtext".split()) == 0
    with Bench(Path.cwd(), "reviewed.dgtext") as bench:
        ids = {theme["name"]: theme["ids"][0] for theme in bench.get("coding")["themes"][:-1]}
        for item in bench.get("sample")["items"]:
            check(bench, item, ids)
        for item in bench.get("sample")["items"]:
            check(bench, item, ids)
        for item in bench.get("review")["items"][:3]:
            judged = {"yes": [ids["Food"]], "no": [ids["Staff"]], "opinion": "request"}
            edit(bench, type="judge", sentence=item["sentence"], **judged)
        edit(bench, type="merge", theme=ids["Parking"], into=ids["Wifi"])
        bench.post("close")
    Path("reviewed.csv").write_text(contents("reviewed.dgtext"), "utf-8")
    with Bench(Path.cwd(), "reviewed.dgtext") as bench:  # It is killed, so the journal stays.
        edit(bench, type="change", theme=ids["Staff"], name="People", keywords="staff, waiter")
        edit(bench, type="add", name="Train")
    Path("journal.csv").write_text(contents("reviewed.dgtext"), "utf-8")


def check(bench, item, ids):
    has = {ids[name]: any(f" {w} " in item["text"] for w in THINGS[name]) for name in ids}
    yes, no = ([key for key in has if has[key] == answer] for answer in (True, False))
    edit(bench, type="check", row=item["row"], yes=yes, no=no)


def edit(bench, **fields):
    assert bench.post("edit", edits=[fields])["errors"] == [None]


def save_two_questions():
    liked, other = feedback(120, seed=2), feedback(120, seed=3)
    answers = pd.DataFrame({"liked": liked["text"], "disliked": other["text"]})
    answers.loc[::7, "disliked"] = "N/A"
    answers.index = [f"r{i}" for i in range(120)]
    coded = ((liked[[*THINGS]] != "") | (other[[*THINGS]] != ""))[:30].set_axis(answers.index[:30])
    found = dg.CorpusMap(random_state=0, pretrained=False, themes=THINGS).fit(answers, coded=coded)
    book = found.codebook()
    book.loc[0, "action"], book.loc[1, "theme"] = "split", "Whole topic"
    book.loc[[2, 3], "name"] = "Both"
    found.apply_codebook(book).save("questions.dgtext", columns={"stars": [*liked["stars"]]})
    Path("questions.csv").write_text(contents("questions.dgtext"), "utf-8")
    found.codebook().to_csv("codebook.csv", index=False)


def save_coders(folder):
    outputs = {}
    for name, model in make_saved.coders().items():
        outputs[name] = make_saved.output_of(make_saved.fitted(name, model))
        joblib.dump(model, folder / f"{name}.joblib", compress=3)
    np.savez_compressed(folder / "outputs.npz", **outputs)


def save(folder):
    assert not hasattr(dg.CorpusMap, "passages"), "This is not dgtext 0.4.0."
    folder.mkdir()
    save_coders(folder)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        save_reviewed()
        save_two_questions()
        for name in (
            "reviewed.dgtext*",
            "reviewed.csv",
            "journal.csv",
            "questions.*",
            "codebook.*",
        ):
            for path in Path().glob(name):
                shutil.copy(path, folder)


if __name__ == "__main__":
    save(Path(__file__).resolve().parent / "saved" / "0.4.0-later")
