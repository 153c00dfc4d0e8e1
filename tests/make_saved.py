"""Save a small fitted pipeline of each kind, with its output, for later releases to open.

Run `python tests/make_saved.py` at each release. It never replaces a release's files.
"""

import contextlib
import shutil
import tempfile
from itertools import combinations
from pathlib import Path
from unittest import mock

import joblib
import numpy as np
from benches import Bench
from corpus import LABELS, TEXTS, THINGS, chain_parser, feedback, labelled
from sklearn.pipeline import make_pipeline

import dgtext as dg
from dgtext.cli import main
from dgtext.evaluation import IntervalMLP, SoftmaxMLP

PROBES = [*TEXTS[:6], "", "An unseen zebra found the tide."]
MODEL = "distilbert/distilbert-base-uncased"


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
        "map": dg.CorpusMap(random_state=0, pretrained=False),
        "reducer": make_pipeline(vectorizer, dg.DGReducer(random_state=0)),
        "clusterer": make_pipeline(vectorizer, dg.PersistenceClusterer()),
        "keywords": dg.KeywordExtractor(3),
        "unfolded": realized(unfold=True)[:-1].set_params(graphofwords__related={"tide": ["old"]}),
        "diagrams": read(dg.WordVectors("words.txt"), dg.PersistenceDiagrams(1, sequence=True)),
        "dimension": read(dg.WordVectors("words.txt"), dg.PersistenceDimension(random_state=0)),
        "arora": read(dg.WordVectors("words.txt", weighting="sif"), dg.MeanPool(1)),
        "tw_idf": make_pipeline(dg.TextCleaner(), dg.TwIdf()),
        "tokens": make_pipeline(dg.TokenVectors(MODEL, layer=1), dg.MeanPool()),
        "unlabelled": dg.DGVectorizer(4, True, 0, unlabelled=labelled(300, seed=1)[0]),
        "pretrained_vectorizer": dg.DGVectorizer(3, True, 0, pretrained=True),
        "pretrained_map": dg.CorpusMap(n_topics=3, random_state=0, pretrained=True),
        "pretrained_map_of_many": dg.CorpusMap(n_topics=3, random_state=0, pretrained=True),
        "edited_map": dg.CorpusMap(random_state=0, unit="passage", pretrained=False),
        "speech": read(dg.GraphStatistics(4, n_shuffles=3, random_state=0), "passthrough"),
        "syntax": make_pipeline(dg.SyntaxGraph(chain_parser), *realized(method="qrt")[2:]),
        "sparse": realized(method="qrt").set_params(stackpad__sparse_output=True),
        **coders(),
    }


def coders():
    return {
        "theme_coder": dg.ThemeCoder(THINGS, pretrained=False),
        "opinions": dg.OpinionClassifier(pretrained=False),
        "pretrained_theme_coder": dg.ThemeCoder(THINGS),
        "pretrained_opinions": dg.OpinionClassifier(),
    }


def is_coder(model):
    return isinstance(model, dg.ThemeCoder | dg.OpinionClassifier)


def edit(fitted_map):
    """Rename a topic, make a theme from examples, and add a batch that has a new subject."""
    book = fitted_map.codebook()
    book.loc[0, "name"] = "First"
    book.loc[len(book), ["name", "examples"]] = "Storms", "The storm wave.\nA storm tide."
    kitchen = combinations(["oven", "flour", "knead", "yeast", "crust", "loaf", "dough"], 4)
    fitted_map.apply_codebook(book).update([*map(" ".join, kitchen), *labelled(30, seed=2)[0]])


def fitted(name, model):
    if name == "pretrained_map_of_many":  # The model reads only a sample, as of a large corpus.
        with mock.patch.multiple(
            "dgtext.passages.vectors._joined", CUT_CHARACTERS=0, WHOLE_TOKENS=0, SAMPLE_TOKENS=800
        ):
            return model.fit(TEXTS)
    if is_coder(model):
        return model.fit(feedback(200)["text"])
    model.fit(TEXTS, LABELS)
    if name == "edited_map":
        edit(model)
    return model


def output_of(model):
    if is_coder(model):
        return np.asarray(model.predict_proba(feedback(30, seed=1)["text"]), float)
    if isinstance(model, dg.CorpusMap) and model.pretrained:  # Its rounding follows the CPU.
        return np.c_[model.predict(PROBES[:7]), model.predict_themes(PROBES[:7])]
    if isinstance(model, dg.CorpusMap) and model.unit == "passage":
        probes = [*PROBES, "The storm wave.", "Knead the dough, oven and loaf."]
        tables = model.codebook().loc[:, :"texts"], model.themes_, model.mentions().round(3)
        cells = [table.to_numpy().tolist() for table in tables]
        return np.array([repr(cells), repr(model.predict_themes(probes).tolist())])
    if isinstance(model, dg.CorpusMap):
        return np.c_[model.transform(PROBES), model.predict(PROBES)]
    if isinstance(model, dg.KeywordExtractor):
        return np.array([f"{a} {b:.5f}" for own in model.transform(PROBES) for a, b in own])
    if hasattr(model, "predict"):
        return model.predict(PROBES)
    last = model[-1] if hasattr(model, "steps") else model
    if getattr(last, "unfold", False):  # Rounding may choose another fit, but one as good.
        return last.report(model[:-1].transform(PROBES))["mde"].to_numpy()
    if isinstance(last, dg.PersistenceDiagrams | dg.PersistenceDimension):  # These need length.
        return np.sort(np.vstack(model.transform([" ".join(TEXTS[:9]), *PROBES])), axis=0)
    table = model.transform(PROBES)
    return table.toarray() if hasattr(table, "toarray") else table


def save_project(path):
    """Map some rated reviews, and edit the project as the workbench does."""
    table = feedback(200)
    table.to_csv("in.csv", index=False)
    command = f"map in.csv --text text --label stars --date day -q --save-model {path.name}"
    assert main([*command.split(), "--no-pretrained"]) == 0
    with Bench(path.parent, path.name) as bench:
        first = bench.get("coding")["themes"][0]["id"]
        sentence = bench.get("review")["items"][0]["passage"]
        edits = [
            {"type": "add", "name": "Train"},
            {"type": "change", "theme": first, "name": "First"},
            {"type": "judge", "passage": sentence, "yes": [first], "opinion": "request"},
        ]
        assert bench.post("edit", edits=edits)["errors"] == [None] * 3
        bench.post("close")


def project_output(path):
    found = dg.load(path)
    later = feedback(20, seed=1)["text"]
    effects = found.effects(found.columns_["stars"]).round(3)
    tables = found.themes_, found.mentions().round(3), effects, found.themes_of(later)
    return "".join(table.to_csv() for table in tables)


def save(folder):
    """The vector file is gone by the time that anything is loaded."""
    folder.mkdir(parents=True)
    outputs = {}
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        dg.DGVectorizer(5, random_state=0).fit(TEXTS).realizer_.save_word2vec("words.txt")
        for name, model in pipelines().items():
            outputs[name] = output_of(fitted(name, model))
            joblib.dump(model, folder / f"{name}.joblib", compress=3)
    np.savez_compressed(folder / "outputs.npz", **outputs)


def save_release(folder):
    save(folder)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        save_project(Path(scratch, "project.dgtext"))
        shutil.copy("project.dgtext", folder)
    (folder / "project.csv").write_text(project_output(folder / "project.dgtext"), "utf-8")


if __name__ == "__main__":
    save_release(Path(__file__).resolve().parent / "saved" / dg.__version__)
