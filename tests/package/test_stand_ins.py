"""A small job compiles little, and what stands in for a kernel gives the kernel's results."""

import gc
import os
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from corpus import LABELS, TEXTS
from numpy.testing import assert_allclose, assert_array_equal

from dgtext import CorpusMap, DGVectorizer, TextCleaner
from dgtext._core._jit import LateKernel, late_kernel
from dgtext.embeddings import _counts
from dgtext.embeddings.unlabelled import _profiles
from dgtext.geometry.neighbours._exact import nearest_rows
from dgtext.passages.vectors._joined import Student

PARTS = [
    *"aSDIA7''`.,-+#:/<>&;\n\t\x1c\xa0\xadéİ\u0301东👍\ud800      ",
    *["it", "IT", "the", "'s", "www.", "http://", "<br>", "&amp;", "-\n", "e-mail", "c++"],
]


@pytest.fixture
def both_ways(monkeypatch):
    """Run a job compiled, and then with every stand-in. Also name the stand-ins that ran."""

    def run(job):
        compiled, used = job(), set()

        def stand_in(kernel, *args):
            if kernel._work(*args) == np.inf:
                return kernel.run_compiled(*args)
            used.add(kernel._function.__name__)
            with np.errstate(all="ignore"):
                return kernel._stand_in(*args)

        monkeypatch.setattr(LateKernel, "__call__", stand_in)
        return compiled, job(), used

    return run


def test_a_map_of_real_texts_is_the_same_to_the_bit(both_ways, banking77, data_dir):
    reviews = pd.read_csv(data_dir / "lounge-reviews.csv.gz")["content"][:60]
    texts = [*banking77[0][0][::20], *reviews]

    def job():
        fitted = CorpusMap(random_state=0, pretrained=False).fit(texts)
        new = fitted.transform(["My crad has not arrivved", "A tranfer to the USA", ""])
        return fitted.to_frame().to_csv(), fitted.topics_.to_csv(), new.tolist()

    compiled, stood_in, used = both_ways(job)
    assert compiled == stood_in
    late = (found for found in gc.get_objects() if type(found) is LateKernel)
    assert used == {k._function.__name__ for k in late if k._function.__module__ != __name__}


def test_the_student_of_a_model_is_the_same_to_the_bit(both_ways, banking77):
    texts, rng = banking77[0][0][::50], np.random.default_rng(0)
    rows, goals = rng.random((2, len(texts), 4), np.float32)
    compiled, stood_in, _ = both_ways(lambda: Student(texts, rows, goals)(texts, rows))
    assert_array_equal(compiled, stood_in)


@pytest.mark.parametrize("norm", ["l2", None])
def test_labelled_vectors_are_the_same_to_the_bit(both_ways, norm):
    new = [*TEXTS, "harbuor compots", "zzz", "", "constelation eclipses"]
    step = DGVectorizer(5, True, 0, norm=norm).fit(TEXTS, LABELS)
    compiled, stood_in, _ = both_ways(lambda: step.transform(new))
    assert_array_equal(compiled, stood_in)
    step.vocabulary_["bean"] = 10**6
    with pytest.raises(ValueError, match="names a row"):
        step.transform(["bean"])


@pytest.mark.parametrize("stop_words", ["english", "french", ["e-mail", "a", "c++"]])
@pytest.mark.parametrize("lowercase", [True, False])
def test_tricky_text_has_the_same_words(both_ways, stop_words, lowercase):
    rng = random.Random(0)
    texts = ["".join(rng.choices(rng.sample(PARTS, 7), k=rng.randrange(14))) for _ in range(5000)]
    cleaner = TextCleaner(stop_words, lowercase=lowercase)
    compiled, stood_in, _ = both_ways(lambda: list(cleaner.fit_transform(texts)))
    assert compiled == stood_in


def test_equally_near_rows_come_in_the_same_order(both_ways):
    rows = np.random.default_rng(0).integers(3, size=(200, 4)).astype(np.float32)
    compiled, stood_in, _ = both_ways(lambda: nearest_rows(rows[:50], rows, 20))
    assert_array_equal(compiled, stood_in)


def test_scipy_and_the_kernels_find_the_same_word_vectors(monkeypatch):
    counts = sp.csr_array(np.random.default_rng(0).poisson(0.05, (300, 120)).astype("f"))
    monkeypatch.setattr(_profiles, "_CONTEXTS", 100)
    small = _profiles.cooccurrence_vectors(counts, 50)
    monkeypatch.setattr(_profiles, "_FEW_PAIRS", 0)
    monkeypatch.setattr(_counts, "_SMALL", 0)
    large = _profiles.cooccurrence_vectors(counts, 50)
    assert_allclose(small @ small.T, large @ large.T, atol=1e-3)


def test_a_kernel_is_compiled_when_its_allowance_is_spent(monkeypatch, tmp_path):
    monkeypatch.setattr(LateKernel, "allows_stand_ins", True)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    kernel = late_kernel(1000, stand_in=lambda values: -1)(lambda values: len(values))
    assert [kernel(np.ones(size)) for size in (400, 400, 400, 1)] == [-1, -1, 400, 1]


def test_a_first_small_map_compiles_only_its_layout(tmp_path, banking77):
    pd.DataFrame({"text": banking77[0][0][::10]}).to_csv(tmp_path / "in.csv", index=False)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = [sys.executable, "-m", "dgtext", "map", "in.csv", "--no-pretrained"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("compiling") == 1
    compiled = [path.parent.name.split("-")[0] for path in tmp_path.glob("cache/*/sha256")]
    assert compiled == ["_move"]
