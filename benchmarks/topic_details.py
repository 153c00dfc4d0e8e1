"""Small corpora, names, confidence, and what a sample costs against encoding every text."""

import warnings

from _measure import row

# isort: split
import numpy as np
from sklearn.metrics import adjusted_mutual_info_score as ami
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize

from _corpora import load, whole
from _topic_peers import minilm_vectors
from dgtext import CorpusMap
from dgtext.passages.vectors import _joined


def fitted(texts, pretrained):
    return CorpusMap(random_state=0, pretrained=pretrained, n_jobs=-1).fit(texts)


def small_corpora(pretrained):
    """Return the mean AMI on the 400 test questions of ten classes, drawn ten times."""
    texts, y = load("banking77", "test")
    scores = []
    for seed in range(10):
        classes = np.random.default_rng(seed).choice(np.unique(y), 10, replace=False)
        rows = np.flatnonzero(np.isin(y, classes))
        scores.append(ami(y[rows], fitted([texts[i] for i in rows], pretrained).labels_))
    return np.mean(scores)


def names_and_confidence(texts, y, pretrained):
    found = fitted(texts, pretrained)
    topics, vectors = found.topics_.query("not aside"), normalize(minilm_vectors(texts))
    centres = normalize([vectors[found.labels_ == topic].mean(axis=0) for topic in topics.index])
    picked = (minilm_vectors([*topics["name"]]) @ centres.T).argmax(axis=1)
    frame = found.to_frame().assign(label=y).query("topic >= 0")
    commonest = frame.groupby("topic")["label"].transform(lambda labels: labels.mode()[0])
    is_right, confidence = frame["label"] == commonest, frame["confidence"]
    ends = (
        is_right[confidence <= confidence.quantile(0.1)],
        is_right[confidence >= confidence.quantile(0.9)],
    )
    return [
        f"{np.mean(picked == np.arange(len(topics))):.0%}",
        topics["name"].str.split().str.len().median(),
        f"{roc_auc_score(is_right, confidence):.2f}",
        *(f"{1 - end.mean():.0%}" for end in ends),
    ]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    texts, y = whole("banking77")
    row(
        "Pretrained",
        "400 texts, AMI",
        "Names picked",
        "Words",
        "Confidence AUC",
        "Wrong: least sure tenth",
        "surest",
    )
    for pretrained in (False, True):
        row(
            pretrained,
            f"{small_corpora(pretrained):.3f}",
            *names_and_confidence(texts, y, pretrained),
        )
    row("Tokens that the model reads, of 220,000", "AMI")
    for tokens in (10**9, 50_000, 20_000):
        _joined.WHOLE_TOKENS = _joined.SAMPLE_TOKENS = tokens
        _joined.CUT_CHARACTERS = 0
        row(f"{tokens:,}", f"{ami(y, fitted(texts, True).labels_):.3f}")
