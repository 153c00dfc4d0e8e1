"""The labelled column in use: typos, few labels, boosted trees, refits and other targets."""

import re
import tarfile

from _measure import row, vector_file

# isort: split
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer, StandardScaler
from sklearn.svm import LinearSVC

from _corpora import DATA, split, take
from _text_peers import tfidf
from dgtext import DGVectorizer, WordVectors

SEEDS, FOLDS = range(3), KFold(3, shuffle=True, random_state=0)
TRAIN, TEST = split("banking77")


def classifier(seed, **settings):
    vectorizer = DGVectorizer(10, True, seed, **settings)
    return make_pipeline(vectorizer, StandardScaler(), LogisticRegression(max_iter=1000))


def typos(seed):
    """Swap two letters in a fifth of the test words."""
    rng = np.random.default_rng(seed)

    def swap(match):
        word, i = match[0], rng.integers(len(match[0]) - 1)
        return word[:i] + word[i + 1] + word[i] + word[i + 2 :] if rng.random() < 0.2 else word

    model, typed = classifier(seed).fit(*TRAIN), [re.sub(r"\w\w+", swap, t) for t in TEST[0]]
    return {"clean": model.score(*TEST), "with typos": model.score(typed, TEST[1])}


def few_labels(seed):
    """Keep ten texts a class."""
    rng, y = np.random.default_rng(seed), TRAIN[1]
    rows = np.ravel([rng.choice(np.flatnonzero(y == c), 10, False) for c in np.unique(y)])
    return {
        name: classifier(seed, vectors=vectors).fit(*take(TRAIN, rows)).score(*TEST)
        for name, vectors in [("alone", None), ("with vectors", WordVectors(vector_file()))]
    }


def boosted_trees(seed):
    """Predict CSP's labels from the texts and a second column: the label, with noise."""
    train, test = split("csp")
    rng, scores = np.random.default_rng(seed), {}
    other = [y[:, None] + rng.normal(0, 0.5, (len(y), 1)) for _, y in (train, test)]
    for name, cv in [("no text", 0), ("plain", None), ("cross-fitted", 5)]:
        X, vectorizer = other, DGVectorizer(10, True, seed, cv=cv)
        if cv != 0:
            columns = vectorizer.fit_transform(*train), vectorizer.transform(test[0])
            X = [*map(np.hstack, zip(other, columns, strict=True))]
        model = HistGradientBoostingClassifier(random_state=seed).fit(X[0], train[1])
        scores[name] = model.score(X[1], test[1])
    return scores


def refit(seed):
    """Fit on half the texts; then refit the vectorizer alone on the other half."""
    halves = np.array_split(np.random.default_rng(seed).permutation(len(TRAIN[1])), 2)
    scores = {}
    for name, warm in [("cold refit", False), ("warm refit", True)]:
        model = classifier(seed, warm_start=warm).fit(*take(TRAIN, halves[0]))
        scores["before"] = model.score(*TEST)
        model[0].fit(*take(TRAIN, halves[1]))
        scores[name] = model.score(*TEST)
    return scores


def ratings(seed):
    """R² of IMDb's ratings, from 1 to 10."""
    parts = {"train": [], "test": []}
    with tarfile.open(DATA / "aclImdb_v1.tar.gz") as archive:
        for file in archive:
            if name := re.search(r"(train|test)/(?:pos|neg)/\d+_(\d+)", file.name):
                parts[name[1]].append((archive.extractfile(file).read().decode(), int(name[2])))
    train, test = ([*map(list, zip(*own, strict=True))] for own in parts.values())
    ours = DGVectorizer(10, True, seed, target_type="continuous"), StandardScaler(), RidgeCV()
    words = tfidf("none", sublinear_tf=True, min_df=2, ngram_range=(1, 2))
    peer = words, GridSearchCV(Ridge(), {"alpha": [0.5, 1, 2]}, cv=FOLDS)
    models = {"dgtext": make_pipeline(*ours), "TF-IDF": make_pipeline(*peer)}
    return {name: model.fit(*train).score(*test) for name, model in models.items()}


def several_labels(seed):
    """Micro-F1 at K = 64, of questions joined in pairs."""
    rng, classes, parts = np.random.default_rng(seed), MultiLabelBinarizer().fit([TRAIN[1]]), []
    for texts, y in (TRAIN, TEST):
        pairs = rng.permutation(len(y))[: len(y) // 2 * 2].reshape(-1, 2)
        parts.append(([f"{texts[i]} {texts[j]}" for i, j in pairs], classes.transform(y[pairs])))
    logistic = OneVsRestClassifier(LogisticRegression(max_iter=1000))
    search = GridSearchCV(
        OneVsRestClassifier(LinearSVC()), {"estimator__C": [1, 3, 10]}, scoring="f1_micro", cv=FOLDS
    )
    models = {
        "dgtext": make_pipeline(DGVectorizer(64, True, seed), StandardScaler(), logistic),
        "TF-IDF": make_pipeline(tfidf("none", sublinear_tf=True, ngram_range=(1, 2)), search),
    }
    return {
        name: f1_score(parts[1][1], model.fit(*parts[0]).predict(parts[1][0]), average="micro")
        for name, model in models.items()
    }


if __name__ == "__main__":
    for trial in (typos, few_labels, boosted_trees, refit, several_labels, ratings):
        found = [trial(seed) for seed in SEEDS[: 1 if trial is ratings else None]]
        means = (f"{name} {np.mean([own[name] for own in found]):.3f}" for name in found[0])
        row(trial.__name__, *means)
