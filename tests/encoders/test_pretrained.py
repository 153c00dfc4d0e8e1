"""``pretrained``: the real English model, and small exports of our own."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from corpus import TEXTS, labelled, tiny_model
from exported import WORDS, export
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score
from sklearn.metrics.pairwise import cosine_similarity

from dgtext import CorpusMap
from dgtext.encoders import _model_names
from dgtext.encoders._model_files import SAFETENSORS
from dgtext.encoders._model_names import ENGLISH, MULTILINGUAL, OF_OPINIONS, ModelName
from dgtext.encoders._text_model import text_model
from dgtext.passages.vectors import _joined


@pytest.fixture
def english(pretrained):
    pretrained(ENGLISH.address)


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("plain", {}, (WORDS["tide"] + WORDS["moon"]) / 2),
        ("first", {"1_Pooling/config.json": {"pooling_mode_cls_token": True}}, WORDS["tide"]),
        ("tiny-e5-base", {}, (WORDS["query"] + WORDS["tide"] + WORDS["moon"]) / 4),
        (
            "prompted",
            {"config_sentence_transformers.json": {"prompts": {"Clustering": "query "}}},
            (WORDS["query"] + WORDS["tide"] + WORDS["moon"]) / 3,
        ),
    ],
)
def test_a_models_pooling_and_prefix_are_honoured(name, settings, expected, tmp_path):
    model = text_model(ModelName(str(export(tmp_path / name, settings))), False)
    assert_allclose(model.encode(["tide moon"], 1)[0], expected, rtol=1e-5)


def test_another_language_takes_the_multilingual_model(tmp_path, monkeypatch):
    folder = export(tmp_path / "many")
    monkeypatch.setattr(_model_names, "MULTILINGUAL", ModelName(str(folder)))
    texts, labels = labelled(150)
    found = CorpusMap(pretrained=True, language="en,de").fit(texts)
    assert found.encoder_.model_name.address == str(folder)
    assert adjusted_rand_score(labels, found.labels_) == 1


def test_a_model_without_an_onnx_file_runs_on_torch_or_names_the_extra(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text("{}")
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "sentence_transformers", None)
        with pytest.raises(ImportError, match=r"\[encoder\]"):
            CorpusMap(pretrained=tmp_path).fit(TEXTS)
    assert CorpusMap(pretrained=tiny_model()).fit(TEXTS).labels_.min() == 0


def test_a_large_corpus_is_read_in_part(tmp_path, monkeypatch):
    monkeypatch.setattr(_joined, "CUT_CHARACTERS", 0)
    monkeypatch.setattr(_joined, "WHOLE_TOKENS", 2000)
    monkeypatch.setattr(_joined, "SAMPLE_TOKENS", 1500)
    texts, labels = labelled(600)
    found = CorpusMap(pretrained=export(tmp_path / "model")).fit(texts)
    assert found.encoder_.student
    assert adjusted_rand_score(labels, found.labels_) == 1
    new, new_labels = labelled(30, seed=1)
    assert adjusted_rand_score(new_labels, found.predict(new)) == 1


def test_pretrained_and_encoder_together_are_an_error():
    with pytest.raises(ValueError, match="only one of the two"):
        CorpusMap("any", pretrained=True).fit(TEXTS)


def test_the_english_model_agrees_with_its_torch_original(english, pretrained):
    pretrained(name := "sentence-transformers/all-MiniLM-L6-v2")
    from sentence_transformers import SentenceTransformer

    texts = ["My card has not arrived.", "Why was I charged twice for one café bill?"]
    found = text_model(ENGLISH, False).encode(texts, 1)
    cosines = (found * SentenceTransformer(name).encode(texts)).sum(axis=1)
    assert (cosines / np.linalg.norm(found, axis=1)).min() > 0.98


@pytest.mark.parametrize("name", [OF_OPINIONS, MULTILINGUAL], ids=["opinions", "multilingual"])
def test_a_network_built_from_safetensors_agrees_with_torch(name, pretrained):
    pretrained(name.address)
    from sentence_transformers import SentenceTransformer

    texts = ["My card has not arrived.", "Das Frühstück war kalt.", "电池很耐用"]
    model = text_model(name, False)
    assert model.name.identity.network == SAFETENSORS
    depth = {"num_hidden_layers": name.n_layers or 12}
    original = SentenceTransformer(name.address, revision=name.revision, config_kwargs=depth)
    expected = original.encode([model.name.identity.prefix + text for text in texts])
    assert cosine_similarity(model.encode(texts, 1), expected).diagonal().min() > 0.98


def test_four_hundred_questions(english, banking77):
    texts, y = banking77[1]
    rows = np.flatnonzero(np.isin(y, np.unique(y)[::8]))
    chosen = [texts[i] for i in rows]
    found = CorpusMap(pretrained=True, random_state=0, n_jobs=2).fit(chosen)
    assert adjusted_mutual_info_score(y[rows], found.labels_) > 0.85
    loaded = pickle.loads(pickle.dumps(found))
    assert len(pickle.dumps(found)) < 3e6
    alone = np.vstack([loaded.encoder_.encode([text]) for text in texts[:20]])
    assert_array_equal(alone, found.encoder_.encode(texts[:50])[:20])


def offline(folder, flags, **variables):
    (folder / "in.txt").write_text("\n".join(TEXTS), "utf-8")
    program = "import sys, dgtext.cli; sys.exit(dgtext.cli.main() or 'torch' in sys.modules)"
    command = [sys.executable, "-c", program, "map", "in.txt", "--lines", "-q", *flags]
    environment = os.environ | {"HF_HUB_OFFLINE": "1"} | variables
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_offline_the_cache_serves_and_torch_is_not_loaded(english, tmp_path):
    text_model(ENGLISH, False)
    result = offline(tmp_path, ["--pretrained"])
    assert (result.returncode, result.stderr) == (0, "")


def test_offline_with_no_cache_one_line_says_what_to_do(tmp_path):
    result = offline(tmp_path, ["--pretrained"], HF_HUB_CACHE=str(tmp_path / "empty"))
    [line] = result.stderr.splitlines()
    assert "run once with a connection" in line
    assert not (tmp_path / "in.html").exists()
