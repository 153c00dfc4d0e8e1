"""The labelled corpora, as pairs of training and test data."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, train_test_split

from dgtext import datasets

DATA = Path(os.environ["DGTEXT_DATA"])
CORPORA = ("banking77", "trec", "csp", "r8", "newsgroups")


def load(corpus, part):
    """Return the texts and the labels of the publisher's "train" or "test" part."""
    if corpus == "banking77":
        table = pd.read_csv(DATA / f"banking77-{part}.csv")
        return list(table["text"]), table["category"].to_numpy(str)
    if corpus == "trec":
        table = pd.read_csv(DATA / f"trec-{part}.tsv.gz", sep="\t", header=None, quoting=3)
        return list(table[1]), table[0].to_numpy(str)
    loader = {"r8": datasets.load_r8, "newsgroups": datasets.load_20newsgroups}[corpus]
    return loader(part, return_X_y=True)


def split(corpus):
    """Return the training and the test data: the publisher's, or for CSP a fixed fifth to test.

    Further folds of CSP would test on texts that tuning has seen.
    """
    if corpus != "csp":
        return [load(corpus, part) for part in ("train", "test")]
    texts, y = datasets.load_csp(return_X_y=True)
    fold = next(StratifiedKFold(5, shuffle=True, random_state=0).split(y, y))
    return [take((texts, y), rows) for rows in fold]


def whole(corpus):
    """Return all texts of a corpus, and their labels."""
    (train, train_labels), (test, test_labels) = split(corpus)
    return [*train, *test], np.r_[train_labels, test_labels]


def validation(corpus):
    """Split a fifth off the training data."""
    data = split(corpus)[0]
    rows = np.arange(len(data[1]))
    return [
        take(data, own)
        for own in train_test_split(rows, test_size=0.2, stratify=data[1], random_state=0)
    ]


def take(data, rows):
    return [data[0][i] for i in rows], data[1][rows]
