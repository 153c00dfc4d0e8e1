"""What the correction of slips gains on texts as people typed them, and what it rewrites."""

from _measure import row

# isort: split
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from _corpora import DATA, split, take
from dgtext import DGVectorizer


def gain(corpus):
    """Cross-validate on the training data. Only the texts that have a correction are counted."""
    data, right = split(corpus)[0], {True: [], False: []}
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(*data):
        steps = DGVectorizer(10, True, 0), StandardScaler(), LogisticRegression(max_iter=1000)
        model, (texts, y) = make_pipeline(*steps).fit(*take(data, train)), take(data, test)
        vectors = {on: model[0].set_params(spelling=on).transform(texts) for on in right}
        changed = (vectors[True] != vectors[False]).any(axis=1)
        for on in right:
            right[on] += [*(model[1:].predict(vectors[on]) == y)[changed]]
    row(corpus, len(right[True]), *(f"{100 * np.mean(right[on]):.1f}" for on in (False, True)))


def false_corrections(language, texts):
    """Count the unseen words of edited prose that are rewritten. None of them is a slip."""
    model = DGVectorizer(4, random_state=0, stop_words=None).fit(texts[::2])
    words = {word for words in model.cleaner_.transform(texts[1::2]) for word in words}
    unseen = sorted(words - model.vocabulary_.keys())
    vectors = [model.set_params(spelling=on).transform(unseen) for on in (True, False)]
    row(language, len(unseen), np.not_equal(*vectors).any(axis=1).sum())


if __name__ == "__main__":
    row("Corpus", "Texts with a correction", "Accuracy without", "With")
    for corpus in ("banking77", "csp", "trec"):
        gain(corpus)
    row("Language", "Unseen words", "Rewritten")
    for language, table in pd.read_csv(DATA / "sib200.csv.gz").groupby("language"):
        false_corrections(language, list(table["text"]))
