"""The corpora that people have coded, each cut once into 70% for fitting and 30% for testing.

With `validation` on the command line, the test part is never read, and the rest is cut likewise.
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from _corpora import DATA

VALIDATION = "validation" in sys.argv


class Coded(NamedTuple):
    texts: list
    themes: np.ndarray  # Texts by themes.
    test_texts: list
    test_themes: np.ndarray
    descriptions: dict


def split(n):
    """Return the positions for fitting, and those for testing."""
    order = np.random.default_rng(0).permutation(n)
    order = order[: int(0.7 * n)] if VALIDATION else order
    return np.split(order, [int(0.7 * len(order))])


def table(name):
    return pd.read_csv(DATA / f"{name}.csv.gz", keep_default_na=False)


def hotel_reviews():
    return table("coded-hotels").groupby("review").agg({"text": " ".join, "themes": "|".join})


def coded(name):
    rows = hotel_reviews() if name == "hotels" else table("coded-feedback")
    listed = pd.read_csv(DATA / "coded-themes.csv").query("corpus == @name")
    descriptions = dict(zip(listed["theme"], listed["description"], strict=True))
    themes = rows["themes"].str.get_dummies("|")[[*descriptions]].to_numpy()
    fit, test = split(len(rows))
    texts = rows["text"].to_numpy(object)
    return Coded([*texts[fit]], themes[fit], [*texts[test]], themes[test], descriptions)


def intents(seed):
    """Take 3,000 of Banking77's questions, and ten of its 77 intents as the themes, by name."""
    rows = pd.read_csv(DATA / f"banking77-{'train' if VALIDATION else 'test'}.csv")
    rows = rows.sample(3000, random_state=0)
    names = np.random.default_rng(seed).choice(np.unique(rows["category"]), 10, replace=False)
    texts, themes = [*rows["text"]], (rows["category"].to_numpy()[:, None] == names).astype(int)
    return Coded(texts, themes, texts, themes, {n.replace("_", " ").lower(): "" for n in names})


def macro_f1(truth, predicted):
    return f1_score(truth, np.asarray(predicted, int), average="macro", zero_division=0)


def judged_only(themes, rows):
    """Return a y in which only some rows are judged."""
    y = np.full(themes.shape, np.nan)
    y[rows] = themes[rows]
    return y


def drawn(corpus, n, seed):
    return np.random.default_rng(seed).permutation(len(corpus.texts))[:n]
