"""How soon the workbench answers an edit, on 10,000 and on 100,000 texts. Linux only.

The texts are runs of sentences from the lounge reviews, each with its review's rating and date.
A time runs from sending the edit until the new counts and findings have been received.
"""

import os
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))
from benches import Bench  # noqa: E402

from dgtext import split_sentences  # noqa: E402

N_TURNS = 3


def lounge_reviews():
    return pd.read_csv(Path(os.environ["DGTEXT_DATA"], "lounge-reviews.csv.gz"))


def made_reviews(count):
    """Pair each sentence with one of another review of the same rating, so that few are alike."""
    table = lounge_reviews()[["content", "overall_rating", "date"]].dropna()
    table = table.assign(text=table["content"].map(split_sentences)).explode("text").dropna()
    drawn = table.sample(count + 1, replace=True, random_state=0).sort_values("overall_rating")
    texts = [" ".join(pair) for pair in pairwise(drawn["text"])]
    return drawn.iloc[1:].drop(columns="content").assign(text=texts).sample(frac=1, random_state=0)


def seconds_of(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def edits(bench, turn):
    """Yield an edit of each kind. Each is made once the one before has been carried out."""
    ids = [theme["id"] for theme in bench.get("coding")["themes"][:-1]]
    sentence = bench.get("review")["items"][0]["passage"]
    yield {
        "type": "judge",
        "passage": sentence,
        "yes": ids[:1],
        "no": ids[1:],
        "opinion": "praise",
    }
    yield {"type": "add", "name": ["Lifts", "Plants", "Prayer"][turn]}
    yield {"type": "change", "theme": ids[0], "name": f"Theme {turn}"}
    yield {"type": "delete", "theme": ids[-1]}


def edit_and_count(bench, edit):
    assert bench.post("edit", edits=[edit])["errors"] == [None]
    bench.get("coding")


def made_project(folder, count):
    """Let the workbench map so many texts, and return its project's name."""
    made_reviews(count).to_csv(folder / f"{count}.csv", index=False)
    with Bench(folder, f"{count}.csv", pretrained=True) as bench:
        bench.post("start", texts=["text"], score="overall_rating", date="date")
        return bench.finish()["project"]["name"]


def first_edit(folder, name):
    """Return the seconds until a project's texts arrive, and those of an edit that is sent then."""
    start = time.perf_counter()
    with Bench(folder, name, pretrained=True) as bench:
        bench.get("texts")
        opening = time.perf_counter() - start
        return opening, seconds_of(lambda: edit_and_count(bench, {"type": "add", "name": "Pets"}))


def measure(folder, count):
    name = made_project(folder, count)
    _, first = first_edit(folder, name)
    with Bench(folder, name, pretrained=True) as bench:
        edit_and_count(bench, {"type": "add", "name": "Children"})
        times, nexts = [], []
        for turn in range(N_TURNS):
            for edit in edits(bench, turn):
                times.append(seconds_of(lambda edit=edit: edit_and_count(bench, edit)))
                nexts.append(seconds_of(lambda: bench.get("review")))
        status = Path(f"/proc/{bench.process.pid}/status").read_text()
    peak = int(status.split("VmHWM:")[1].split()[0]) / 1024
    return first, np.median(times), max(times), 1000 * np.median(nexts), peak


if __name__ == "__main__":
    print("| Texts | The first edit, s | Later, median | Slowest | Next passages, ms | Peak MB |")
    with tempfile.TemporaryDirectory() as scratch:
        for count in [*map(int, sys.argv[1:])] or (10_000, 100_000):
            cells = (f"{figure:.2f}" for figure in measure(Path(scratch), count))
            print(f"| {count:,} | {' | '.join(cells)} |", flush=True)
