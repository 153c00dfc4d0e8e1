import gzip
import os
import pickle
import re
import subprocess
import sys
import zlib
from pathlib import Path

import joblib
import make_saved
import make_saved_later
import numpy as np
import pytest
from corpus import LABELS, TEXTS
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import dgtext
from dgtext._core import _saved
from dgtext.cli import main
from dgtext.encoders._model_names import ENGLISH
from dgtext.geometry.neighbours._search import Neighbours
from dgtext.io._models import load_model, save_model
from dgtext.maps._corpus_map import project_of

HERE = Path(__file__).parents[1]
SAVED = sorted(HERE.glob("saved/*/*.joblib"))
ROUGH = {"map": 1e-4, "reducer": 1e-4, "tokens": 1e-4, "unfolded": 1e-3}
ROUGH |= {"unlabelled": 1e-4, "pretrained_vectorizer": 0.1}
ROUGH |= {"theme_coder": 1e-4, "opinions": 1e-4}
ROUGH |= {"pretrained_theme_coder": 0.2, "pretrained_opinions": 0.2}


@pytest.fixture(autouse=True)
def _model(request, pretrained):
    if "tokens" in request.node.name or "new_process" in request.node.name:
        pretrained(make_saved.MODEL)
    if re.search("pretrained_(map|vec|theme|opin)|new_process", request.node.name):
        pretrained(ENGLISH.address)


def test_this_release_has_its_saved_pipelines():
    assert {p.stem for p in SAVED if p.parent.name == dgtext.__version__} == {
        *make_saved.pipelines()
    }


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_pipeline_gives_its_output(path):
    expected = np.load(path.parent / "outputs.npz")[path.stem]
    found = make_saved.output_of(joblib.load(path))
    if expected.dtype.kind == "U":
        assert_array_equal(found, expected)
    else:  # LAPACK rounds otherwise on another CPU.
        assert_allclose(found, expected, atol=ROUGH.get(path.stem, 1e-7))


@pytest.mark.parametrize("release", sorted({"0.4.0", dgtext.__version__}))
def test_a_released_project_gives_its_output(release):
    folder = HERE / "saved" / release
    expected = (folder / "project.csv").read_text("utf-8")
    assert "First" in expected
    lines = make_saved.project_output(folder / "project.dgtext").splitlines()
    # The last 20 lines are of later texts, which may be coded by a better rule.
    assert lines[:-20] == expected.splitlines()[:-20]
    now, then = (",".join(own[-20:]).split(",") for own in (lines, expected.splitlines()))
    assert sum(a != b for a, b in zip(now, then, strict=True)) < 5


def test_a_new_process_gives_the_same_bits(tmp_path):
    pytest.importorskip("skorch")
    make_saved.save(tmp_path / "saved")
    program = (
        "import joblib, make_saved, numpy as np\n"
        "for name, expected in np.load('outputs.npz').items():\n"
        "    print(np.array_equal(make_saved.output_of(joblib.load(name + '.joblib')), expected))"
    )
    environment = os.environ | {"PYTHONPATH": str(HERE), "PYTHONHASHSEED": "7"}
    command = [sys.executable, "-c", program]
    printed = subprocess.check_output(command, cwd=tmp_path / "saved", env=environment, text=True)
    assert printed.split() == ["True"] * len(make_saved.pipelines())


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.filterwarnings("ignore:.* is gone")
@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_pipeline_is_a_whole_estimator(path, tmp_path):
    model = joblib.load(path)
    expected, params = make_saved.output_of(model), model.get_params()
    assert repr(model) == repr(clone(model))
    assert params.keys() == make_saved.pipelines()[path.stem].get_params().keys()
    joblib.dump(model.set_params(**params), tmp_path / "again.joblib")
    assert_array_equal(make_saved.output_of(joblib.load(tmp_path / "again.joblib")), expected)
    labels = None if make_saved.is_coder(model) else LABELS
    assert make_saved.output_of(model.fit(TEXTS, labels)).shape == expected.shape


def test_a_parameter_that_is_added_later_takes_its_default(monkeypatch):
    saved = pickle.dumps(dgtext.StackPad(3))

    def later(self, max_words=None, *, fill=0.5):
        self.max_words, self.fill = max_words, fill

    monkeypatch.setattr(dgtext.StackPad, "__init__", later)
    assert clone(pickle.loads(saved)).get_params() == {"max_words": 3, "fill": 0.5}


@pytest.mark.parametrize(
    "change", [(dgtext, "__version__", "9.0"), (_saved, "_MIGRATIONS", [{}] * 99)]
)
def test_a_file_from_a_newer_release_says_so(monkeypatch, change):
    with monkeypatch.context() as patch:
        patch.setattr(*change)
        saved = pickle.dumps(dgtext.MeanPool())
    with pytest.raises(ValueError, match="saved by a newer dgtext.* Upgrade"):
        pickle.loads(saved)


def is_same_data(damaged, whole):
    """A few bits of a compressed file are padding."""
    try:
        return gzip.decompress(damaged) == gzip.decompress(whole)
    except (OSError, EOFError, zlib.error):
        return False


def test_a_damaged_model_file_is_refused(tmp_path):
    path, rng = tmp_path / "model.joblib", np.random.default_rng(0)
    model = dgtext.DGVectorizer(random_state=0).fit(TEXTS)
    save_model(model, path)
    assert_array_equal(joblib.load(path).embedding_, model.embedding_)
    whole = path.read_bytes()
    for at in rng.integers(10, len(whole), 100):  # gzip's first ten bytes hold no data.
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            if not is_same_data(damaged, whole):
                with pytest.raises(ValueError, match="damaged"):
                    load_model(str(path))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_the_first_releases_rules_last_until_a_refit():
    def load(name):
        return pickle.loads(pickle.dumps(joblib.load(HERE / f"saved/0.1.0/{name}.joblib")))

    text = "The gull's<br>US 3.14 ılık 👍"
    for cleaner in (load("vectorizer").cleaner_, load("sdp")[0]):
        assert cleaner.transform([text])[0] == ["gull's", "br", "3", "14", "ılık"]
        assert cleaner.fit_transform([text])[0] == ["gull", "us", "3.14", "ilik", "👍"]
    assert not load("vectorizer").transform(["gull's"] * 70_000).any()
    step, text = load("sentences")[0], "Take bus no. 5 to the harbour."
    assert len(step.transform([text])[0]) == 2
    assert len(step.fit(TEXTS).transform([text])[0]) == 1


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_the_command_line_splits_prose_as_the_models_release_did(tmp_path):
    (tmp_path / "in.txt").write_text("Gulls sail past reef no. 5 comets orbit planets.")
    model, output = HERE / "saved/0.1.0/vectorizer.joblib", tmp_path / "out.npy"
    assert main(["embed", str(tmp_path / "in.txt"), f"--model={model}", f"--output={output}"]) == 0
    assert len(np.load(output)) == 2


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_the_saved_map_of_many_texts_holds_cells():
    cells = project_of(
        joblib.load(HERE / "saved/0.2.0-later/map.joblib")
    ).topic_map.topic_model.neighbours.cells
    assert (len(cells.centres), cells.n_tried) == (50, 12)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_the_second_releases_stop_lists_last_until_a_refit():
    saved = joblib.load(HERE / "saved/0.2.0-later/french.pickle")
    models, expected = pickle.loads(pickle.dumps(saved))
    assert make_saved_later.french_outputs(models) == expected
    refitted = {name: model.fit(make_saved_later.FRENCH) for name, model in models.items()}
    for name, found in make_saved_later.french_outputs(refitted).items():
        assert found != expected[name]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_the_second_releases_slips_last_until_they_are_turned_off():
    model = joblib.load(HERE / "saved/0.2.0/vectorizer.joblib")
    assert_array_equal(*model.transform(["story", "storm"]))
    assert not np.allclose(*model.set_params(spelling=False).transform(["story", "storm"]))


def test_a_pickle_of_the_second_release_finds_every_public_name():
    """A pickle names a function or a class by the module that defined it then."""
    released = {
        "geometry._any_graph": "Solution",
        "geometry._realize": "realize",
        "geometry._solve": "Realization",
        "maps._clusterer": "PersistenceClusterer",
        "maps._picture": "plot_map",
        "maps._reducer": "DGReducer",
        "text._sentences": "split_sentences",
        "text._wordnet": "WordNet",
        "graphs._word_graph": "unchecked_graph",
    }
    for module, name in released.items():
        assert pickle.loads(f"cdgtext.{module}\n{name}\n.".encode()).__name__ == name


def test_a_part_of_an_estimator_from_a_newer_release_says_so(monkeypatch):
    neighbours = Neighbours(np.eye(3), "cosine", 0)
    with monkeypatch.context() as patch:
        patch.setattr(_saved, "_MIGRATIONS", [{}] * 99)
        saved = pickle.dumps(neighbours)
    with pytest.raises(ValueError, match="saved by a newer dgtext"):
        pickle.loads(saved)
