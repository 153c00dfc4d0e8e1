"""The first run of Liberti's pipeline against release 0.4.0's, and two threads against one.

Name parts to run only those: `first` or `threads`. A first run is in a new process with an empty
cache of kernels, as after installing; Python's own bytecode is already compiled.
"""

import os
import sys
import tempfile

from _measure import row, two_threads

# isort: split
from _corpora import load, whole
from dgtext import DGVectorizer
from dgtext.encoders._text_model import forget_vectors
from map_speed import ROOT, seconds, show, unpack_release

PIPELINE = """
from sklearn.pipeline import make_pipeline
from dgtext import DGRealizer, GraphOfWords, StackPad, TextCleaner, datasets
steps = TextCleaner(), GraphOfWords(), DGRealizer(random_state=0), StackPad()
make_pipeline(*steps).fit_transform(datasets.load_walden().data)
"""


def first_and_second(package):
    with tempfile.TemporaryDirectory() as cache:
        environment = {"NUMBA_CACHE_DIR": cache, "PYTHONDONTWRITEBYTECODE": ""}
        return [seconds(["-c", PIPELINE], package, environment=environment) for _ in range(2)]


def first():
    row("Job", "dgtext, seconds", "0.4.0, seconds", "Times as fast")
    turns = [[first_and_second(package) for package in (ROOT, "release")] for _ in range(2)]
    for run, name in enumerate(["The first run", "The second run"]):
        show(name, *(min(turn[side][run] for turn in turns) for side in (0, 1)))


def threads():
    row("Job", "Times as fast in two threads")
    questions = whole("banking77")[0]
    posts = load("newsgroups", "train")[0]
    for name, step, texts, repeats in [
        ("transform, 11,314 posts", DGVectorizer().fit(posts), posts, 15),
        ("transform, 130,830 questions", DGVectorizer().fit(questions), 10 * questions, 15),
    ]:
        row(name, f"{transform_ratio(step, texts, repeats):.2f}")
    step = DGVectorizer(32, pretrained=True).fit(questions[:1000])
    ratio = transform_ratio(step, questions[-1000:], 3)
    row("transform, 1,000 questions, pretrained", f"{ratio:.2f}")


def transform_ratio(step, texts, repeats):
    def job(n_jobs):
        forget_vectors(texts if step.pretrained else [])
        return lambda: step.set_params(n_jobs=n_jobs).transform(texts)

    return two_threads(job, repeats)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        unpack_release()
        for part in (first, threads):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()
