"""How often a map reports what is not there, and how often it finds a change that is.

Name the tables that you want: `shuffles`, `splits` or `planted`. `plain` uses no model.
`text` or `passage` gives only those rows.
"""

import sys
import warnings
from itertools import repeat

from _measure import row

# isort: split
import numpy as np
import pandas as pd

from _corpora import DATA, load
from dgtext import CorpusMap
from dgtext.findings._changes import Baseline
from dgtext.findings.answers._building import Context, report_on
from dgtext.findings.answers._report import CATEGORY, CHANGES, COSTS
from dgtext.io.values._given_columns import given_column
from dgtext.key_points._privacy import Privacy
from dgtext.maps._corpus_map import project_of

PRETRAINED = "plain" not in sys.argv
UNITS = "text", "passage"
N_SPLITS, N_PLANTED, N_SHUFFLES = 40, 20, 200
CORPORA = {
    "Lounges": lambda: pd.read_csv(DATA / "lounge-reviews.csv.gz")["content"],
    "Hotels": lambda: (
        pd.read_csv(DATA / "coded-hotels.csv.gz").groupby("review")["text"].agg(" ".join)
    ),
    "Banking77": lambda: load("banking77", "test")[0],
}
SCORES = {
    "Stars, evenly": lambda rng, n: rng.integers(1, 6, n),
    "Nine in ten are five stars": lambda rng, n: rng.choice(5, n, p=[0.04, *[0.02] * 3, 0.9]) + 1,
    "98 in 100 are five stars": lambda rng, n: rng.choice(5, n, p=[*[0.005] * 4, 0.98]) + 1,
    "Counts, mostly zero": lambda rng, n: rng.poisson(0.1, n),
    "Amounts, mostly zero": lambda rng, n: (rng.random(n) < 0.05) * rng.lognormal(3, 1, n),
    "Amounts with a long tail": lambda rng, n: rng.lognormal(0, 2, n),
    "A rare yes": lambda rng, n: (rng.random(n) < 0.04).astype(int),
    "Six categories": lambda rng, n: rng.choice([*"abcdef"], n),
}


def shuffled(name, seed):
    return np.random.default_rng(seed).permutation(np.array(CORPORA[name](), object)).tolist()


def fitted(texts, unit):
    return CorpusMap(unit=unit, pretrained=PRETRAINED, random_state=0).fit(texts)


def changes(found, batch):
    """Return the rows that `dgtext map --model` would give as changes of a share."""
    return found.changes(batch).query("significant and kind != 'new'")


def edited(found):
    """Split the largest topic, and make a theme from the typical passages of two others."""
    book, examples = found.codebook(), found.topics_["typical"].iloc[1:3]
    book.loc[0, "action"] = "split"
    book.loc[len(book), ["theme", "examples"]] = (
        "Mine",
        "\n".join(" ".join(text.split()) for text in examples.sum()),
    )
    return found.apply_codebook(book)


def false_changes(name, unit):
    """Fit on one random half, and give the map the other."""
    counts = np.zeros(4, int)
    for seed in range(N_SPLITS):
        texts = shuffled(name, seed)
        found, batch = fitted(texts[: len(texts) // 2], unit), texts[len(texts) // 2 :]
        has_change, has_new = len(changes(found, batch)) > 0, not found.emerging(batch).empty
        counts += has_change, has_new, has_change or has_new, len(changes(edited(found), batch)) > 0
    return counts


def finds_a_doubling(name, unit, seed):
    """Fit on 1,000 texts. Draw 1,000 from the rest, with twice as many on a theme of a tenth."""
    texts, rng = shuffled(name, seed), np.random.default_rng(seed)
    found, rest = fitted(texts[:1000], unit), texts[1000:]
    size, theme = found.themes_.loc[(found.themes_["size"] - 100).abs().idxmin(), ["size", "name"]]
    has_theme = found.themes_of(rest)[theme].to_numpy()
    inside, outside = np.flatnonzero(has_theme), np.flatnonzero(~has_theme)
    rows = np.r_[rng.choice(inside, 2 * size), rng.choice(outside, 1000 - 2 * size)]
    return theme in {*changes(found, [rest[i] for i in rows]).query("change > 0")["name"]}


def false_findings(results, keys, contexts):
    """Return the share of the contexts in which one of some answers has a finding."""
    privacy = Privacy(results.texts, results.passages.reader)
    reports = (report_on(results, context, privacy) for context in contexts)
    alarms = [
        any(
            not finding.heading.startswith(("No clear change", "Perhaps"))
            for answer in report.answers
            if answer.key in keys
            for finding in answer.findings
        )
        for report in reports
    ]
    return f"{np.mean(alarms):.1%}"


def random_scores(n_texts, draw):
    rng = np.random.default_rng(0)
    return (Context(given_column(draw(rng, n_texts), n_texts, "score")) for _ in range(N_SHUFFLES))


def random_groups(n_texts, share):
    rng = np.random.default_rng(0)
    for _ in range(N_SHUFFLES):
        is_after, stars = rng.random(n_texts) < share, rng.integers(1, 6, n_texts)
        baseline = Baseline("groups", "in one", "in the other", ~is_after, is_after)
        yield Context(given_column(stars, n_texts, "score"), baselines=[baseline])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    units = [unit for unit in UNITS if unit in sys.argv] or UNITS
    settings = [(name, unit) for unit in units for name in CORPORA]
    if "planted" in sys.argv:
        row("Corpus", "By", f"Doublings found, of {N_PLANTED}")
        for name, unit in settings:
            row(name, unit, sum(finds_a_doubling(name, unit, seed) for seed in range(N_PLANTED)))
    if "splits" in sys.argv:
        row("Corpus", "By", "A change", "A new subject", "Either", "A change, with a codebook")
        for name, unit in settings:
            row(name, unit, *false_changes(name, unit))
    if "shuffles" in sys.argv:
        sizes = ("Banking77", 300), ("Hotels", 1000), ("Lounges", 1000)
        maps = [
            project_of(fitted(shuffled(name, 0)[:size], "text")).results for name, size in sizes
        ]
        row("Random", *(f"{name}, {size:,} texts" for name, size in sizes))
        for shape, draw in SCORES.items():
            scores = [random_scores(size, draw) for _, size in sizes]
            row(shape, *map(false_findings, maps, repeat((COSTS, CATEGORY)), scores))
        for share in (0.5, 0.1):
            groups = [random_groups(size, share) for _, size in sizes]
            row(f"A group of {share:.0%}", *map(false_findings, maps, repeat((CHANGES,)), groups))
