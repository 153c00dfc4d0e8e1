"""How well ThemeCoder agrees with people, how often its audit is right, and how fast it learns.

Name the tables that you want: `accuracy`, `peers`, `setfit`, `narrow`, `audit` or `speed`. `plain`
uses no model. `validation` leaves the test texts alone. `setfit` needs the library of that name.
"""

import sys
import time

from _measure import row

# isort: split
import numpy as np
from sklearn.base import clone

import _coding_peers as peers
from _coded import coded, drawn, intents, judged_only, macro_f1
from dgtext import ThemeCoder

NAMES = "hotels", "feedback"
SIZES, N_DRAWS, ROUND = (0, 50, 200, 1000), 5, 20
N_AUDITS, AUDITED = 400, 200


def fitted(corpus, rows, seed=0):
    coder = ThemeCoder(corpus.descriptions, pretrained="plain" not in sys.argv, random_state=seed)
    return coder.fit(corpus.texts, judged_only(corpus.themes, rows))


def reviewed(corpus, n, seed):
    """Judge what the coder asks for, in rounds. The first round is drawn at random."""
    rows = [*drawn(corpus, ROUND, seed)]
    while len(rows) < n:
        rows += [*fitted(corpus, rows, seed).to_review(ROUND)]
    return rows


def accuracy(corpus):
    choices = [(drawn, n) for n in SIZES] + [(reviewed, 200)]
    return [
        np.mean(
            [
                macro_f1(corpus.test_themes, coder.predict(corpus.test_texts))
                for seed in range(N_DRAWS if n else 1)
                for coder in [fitted(corpus, choose(corpus, n, seed))]
            ]
        )
        for choose, n in choices
    ]


def narrow(corpus, n_rounds):
    """Judge one text for each theme in each round. Return the F1, and the counts over the truth."""
    rows = []
    for _ in range(n_rounds):
        rows += [*fitted(corpus, rows).to_review(len(corpus.descriptions))]
    given = np.asarray(fitted(corpus, rows).predict(corpus.texts))
    return macro_f1(corpus.themes, given), np.median(given.sum(axis=0) / corpus.themes.sum(axis=0))


def peer_accuracy(peer, name, n, n_draws):
    corpus = coded(name)
    draws = [peer(name, drawn(corpus, n, seed)) for seed in range(n_draws if n else 1)]
    return peers.best_f1(corpus.test_themes, draws)


def audits(corpus, n_learned, corrects):
    """Audit random samples of the whole corpus. Each sample may overlap what was learned from.

    If the person ``corrects``, the coder then learns each of its errors in the sample.
    """
    texts, themes = corpus.texts + corpus.test_texts, np.r_[corpus.themes, corpus.test_themes]
    coder, truth = fitted(corpus, drawn(corpus, n_learned, 0)), themes.mean(axis=0)
    rng, found, given = np.random.default_rng(1), [], coder.predict(texts)
    for _ in range(N_AUDITS):
        sample = rng.choice(len(texts), AUDITED, replace=False)
        checked, taught = judged_only(themes, sample), coder
        if corrects:
            errors = np.where(checked != given, checked, np.nan)[: len(corpus.texts)]
            taught = clone(coder).fit(corpus.texts, errors)
        audit = taught.audit(texts, checked)
        holds = (audit["low"] <= truth) & (truth <= audit["high"])
        shares = audit["predicted"], themes[sample].mean(axis=0), audit["share"]
        found.append([holds, audit["high"] - audit["low"], *(abs(s - truth) for s in shares)])
    holds, *points = np.mean(found, axis=0)
    return f"{holds.min():.1%}", f"{holds.mean():.1%}", *(f"{100 * p.mean():.1f}" for p in points)


def seconds_to_learn(corpus, n_judged):
    """Time a fit with 20 more judgements and the next `to_review`, and the peer's same work."""
    texts = (corpus.texts + corpus.test_texts)[:10_000]
    themes = np.r_[corpus.themes, corpus.test_themes][:10_000]
    coder, vectors = ThemeCoder(corpus.descriptions).fit(texts), peers.encoded(texts)
    model, times = peers.LogisticRegression(C=3, class_weight="balanced"), []
    for n in range(n_judged, n_judged + 5 * ROUND, ROUND):
        y, start = judged_only(themes, np.arange(n)), time.perf_counter()
        coder.fit(texts, y).to_review(ROUND)
        middle = time.perf_counter()
        np.abs(peers.one_for_each_theme(model, vectors[:n], themes[:n], vectors)).argsort(axis=0)
        times.append([middle - start, time.perf_counter() - middle])
    return np.median(times, axis=0)


if __name__ == "__main__":
    if "accuracy" in sys.argv:
        row("Coded texts", *SIZES, "200, chosen")
        found = [accuracy(coded(name)) for name in NAMES]
        for name, scores in zip([*NAMES, "mean"], [*found, np.mean(found, axis=0)], strict=True):
            row(name, *(f"{score:.3f}" for score in scores))
    chosen = [(peers.svm, SIZES[1:], N_DRAWS), (peers.logistic, SIZES, N_DRAWS)] * (
        "peers" in sys.argv
    )
    for peer, sizes, n_draws in chosen + [(peers.setfit, [200], 1)] * ("setfit" in sys.argv):
        row(peer.__name__, *sizes)
        for name in NAMES:
            row(name, *(f"{peer_accuracy(peer, name, n, n_draws):.3f}" for n in sizes))
    if "narrow" in sys.argv:
        row("Answers a theme", "F1", "Count")
        for n_rounds in (0, 6):
            found = np.mean([narrow(intents(seed), n_rounds) for seed in range(N_DRAWS)], axis=0)
            row(n_rounds, *(f"{figure:.3f}" for figure in found))
    if "audit" in sys.argv:
        row("Corpus", "Learned", "Worst", "Mean", "Width", "Error: coder", "sample", "audit")
        for name in NAMES:
            for n_learned, corrects in ((0, False), (200, False), (0, True)):
                learned = "Its errors" if corrects else n_learned
                row(name, learned, *audits(coded(name), n_learned, corrects))
    if "speed" in sys.argv:
        row("Judged before", "Seconds", "Logistic regression")
        for n in (20, 200, 1000):
            row(n, *(f"{seconds:.2f}" for seconds in seconds_to_learn(coded("feedback"), n)))
