"""Save a small fitted pipeline of each kind, with its output, for later releases to open.

Run `python tests/make_saved.py` at each release. It never replaces a release's files.
"""

import contextlib
import tempfile
from pathlib import Path

import joblib
import numpy as np
from corpus import LABELS, TEXTS
from sklearn.pipeline import make_pipeline

import dgtext as dg
from dgtext.evaluation import IntervalMLP, SoftmaxMLP

PROBES = [*TEXTS[:6], "", "An unseen zebra found the tide."]


def pipelines():
    def realized(**settings):
        realizer = dg.DGRealizer(3, random_state=0, **settings)
        return make_pipeline(dg.TextCleaner(), dg.GraphOfWords(), realizer, dg.StackPad(10))

    def read(maker, reader):
        return make_pipeline(dg.TextCleaner(), maker, reader)

    vectorizer = dg.DGVectorizer(3, random_state=0)
    signature = dg.PersistenceSignature(n_components=3)
    return {
        "vectorizer": vectorizer,
        "supervised": dg.DGVectorizer(3, supervised=True, random_state=0, stemmer="english"),
        "sdp": realized(),
        "qrt": realized(method="qrt", anchors=None),
        "pretrained_anchors": realized(anchors=dg.WordVectors("words.txt")),
        "mean": read(dg.WordVectors("words.txt"), dg.MeanPool()),
        "signature": read(dg.CorpusRealizer(3, random_state=0), signature),
        "sentences": make_pipeline(dg.SentenceVectors(vectorizer), dg.MeanPool()),
        "incidence": make_pipeline(dg.TextCleaner(), dg.NgramIncidence(1)),
        "interval_mlp": make_pipeline(vectorizer, IntervalMLP(random_state=0)),
        "softmax_mlp": make_pipeline(vectorizer, SoftmaxMLP(random_state=0)),
    }


def output_of(model):
    if hasattr(model, "predict"):
        return model.predict(PROBES)
    table = model.transform(PROBES)
    return table.toarray() if hasattr(table, "toarray") else table


def save(folder):
    """The vector file is gone by the time that anything is loaded."""
    folder.mkdir(parents=True)
    outputs = {}
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        dg.DGVectorizer(5, random_state=0).fit(TEXTS).realizer_.save_word2vec("words.txt")
        for name, model in pipelines().items():
            outputs[name] = output_of(model.fit(TEXTS, LABELS))
            joblib.dump(model, folder / f"{name}.joblib", compress=3)
    np.savez_compressed(folder / "outputs.npz", **outputs)


if __name__ == "__main__":
    save(Path(__file__).resolve().parent / "saved" / dg.__version__)
