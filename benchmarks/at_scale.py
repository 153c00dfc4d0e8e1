"""The papers' steps on 100,000 sentences, and in a search, against the release 0.4.0.

That release is taken from this repository's history. The two take turns, each in a new process,
and each one's best time counts. Name jobs to run those alone.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import warnings
from pathlib import Path

from _measure import row, timed

# isort: split
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.random_projection import GaussianRandomProjection

from dgtext import (
    DGRealizer,
    GraphOfWords,
    NgramIncidence,
    StackPad,
    TextCleaner,
    datasets,
    split_sentences,
)

ROOT, RELEASE, ROUNDS = Path(__file__).parents[1], "9b64ec3", 2


def review_sentences():
    reviews = datasets.load_imdb().data[:12_000]
    return [sentence for review in reviews for sentence in split_sentences(review)][:100_000]


def stacked(method):
    """Every number of the table is then read, as a later step would read it."""
    steps = TextCleaner(), GraphOfWords(), DGRealizer(method=method, random_state=0), StackPad()
    return lambda texts: make_pipeline(*steps).fit_transform(texts).sum()


def trigrams(texts):
    return make_pipeline(TextCleaner(), NgramIncidence()).fit_transform(texts)


def search(texts, memory=None):
    steps = make_pipeline(TextCleaner(), GraphOfWords(), DGRealizer(random_state=0), StackPad(30))
    last = [("reduce", "passthrough"), ("cluster", KMeans(8, random_state=0))]
    reducers = [PCA(20, random_state=0), GaussianRandomProjection(20, random_state=0)]
    grid = {"dgrealizer__n_components": [3, 5, 10], "reduce": reducers}
    return GridSearchCV(Pipeline(steps.steps + last, memory=memory), grid, cv=3).fit(texts[:5000])


def search_with_memory(texts):
    with tempfile.TemporaryDirectory() as folder:
        return search(texts, folder)


JOBS = {
    "qrt": stacked("qrt"),
    "sdp": stacked("sdp"),
    "trigrams": trigrams,
    "search": search,
    "search-with-memory": search_with_memory,
}


def walden_seconds():
    graphs = GraphOfWords().transform(TextCleaner().fit_transform(datasets.load_walden().data))
    return timed(lambda: DGRealizer(method="qrt", random_state=0).fit_transform(graphs), 9)[0]


def measure(names, folder):
    warnings.simplefilter("ignore")
    texts = json.loads(Path(folder, "sentences.json").read_text("utf-8"))
    stacked("sdp")(texts[:5000])  # This compiles, or loads what was compiled.
    return [
        walden_seconds() if n == "walden" else timed(lambda n=n: JOBS[n](texts))[0] for n in names
    ]


def seconds_with(package, names, folder):
    command = [sys.executable, __file__, "--measure", folder, *names]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": package}))


def compare(names):
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "dgtext"], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as release:
            release.extractall(folder, filter="data")
        Path(folder, "sentences.json").write_text(json.dumps(review_sentences()), "utf-8")
        runs = [seconds_with(own, names, folder) for own in [folder, str(ROOT)] * ROUNDS]
    row("Job", "0.4.0", "Now", "Times as fast")
    for name, times in zip(names, zip(*runs, strict=True), strict=True):
        before, now = min(times[::2]), min(times[1::2])
        row(name, f"{before:.2f}", f"{now:.2f}", f"{before / now:.1f}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        print(json.dumps(measure(sys.argv[3:], sys.argv[2])))
    else:
        compare(sys.argv[1:] or [*JOBS, "walden"])
