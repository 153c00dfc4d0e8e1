"""A saved map runs the very network that it was fitted with, or says why it cannot."""

import hashlib
import json
import os
import pickle
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from corpus import TEXTS
from exported import WORDS, export
from huggingface_hub import constants, hf_hub_download
from numpy.testing import assert_allclose

from dgtext import CorpusMap
from dgtext.encoders import _text_model
from dgtext.encoders._model_names import ENGLISH, ENGLISH_FOR_TORCH, ModelName, chosen_model
from dgtext.encoders._text_model import text_model

MEAN = {"1_Pooling/config.json": {"pooling_mode_mean_tokens": True}}
FIRST = {"1_Pooling/config.json": {"pooling_mode_cls_token": True}}
NEW = ["A comet over the harbour."]


@pytest.fixture(autouse=True)
def _no_loaded_model(monkeypatch):
    monkeypatch.setattr(_text_model, "_loaded", {})


def in_another_process(found):
    saved = pickle.dumps(found)
    _text_model._loaded.clear()
    return pickle.loads(saved)


@pytest.fixture
def own_cache(pretrained, tmp_path, monkeypatch):
    """Return the English model's folder, in a copy of the cache."""
    pretrained(ENGLISH.address)
    text_model(ENGLISH, False)
    _text_model._loaded.clear()
    name = "models--" + ENGLISH.address.replace("/", "--")
    shutil.copytree(Path(constants.HF_HUB_CACHE, name), tmp_path / name, symlinks=True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    return tmp_path / name / "snapshots" / ENGLISH.revision


def test_other_weights_in_the_cache_are_not_taken(own_cache):
    expected = text_model(ENGLISH, False).encode(NEW, 1)
    _text_model._loaded.clear()
    (own_cache / "onnx/model_quantized.onnx").unlink()
    hf_hub_download(ENGLISH.address, "onnx/model.onnx", revision=ENGLISH.revision)
    assert np.array_equal(text_model(ENGLISH, False).encode(NEW, 1), expected)


def test_a_damaged_cache_is_mended(own_cache, caplog):
    expected = text_model(ENGLISH, False).encode(NEW, 1)
    _text_model._loaded.clear()
    with (own_cache / "onnx/model_quantized.onnx").open("r+b") as file:
        file.seek(6_000_000)
        file.write(bytes(4_000_000))
    assert np.array_equal(text_model(ENGLISH, False).encode(NEW, 1), expected)
    assert "is damaged. Downloading" in caplog.text


@pytest.fixture
def flaky_hub(own_cache):
    """Serve the English model on this machine. The first request for its network is refused."""
    asked = set()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            path = own_cache / self.path.partition(f"{ENGLISH.revision}/")[2]
            is_first = self.path not in asked and ("/api/" in self.path or "onnx" in self.path)
            content = path.read_bytes() if path.is_file() and not is_first else b""
            asked.add(self.path)
            self.send_response(429 if is_first else 200 if content else 404)
            self.send_header("X-Repo-Commit", ENGLISH.revision)
            self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
            self.send_header("Content-Length", str(len(content)))
            if not (content or is_first):
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_rate_limited_request_does_not_lose_the_model(flaky_hub, tmp_path):
    environment = {"HF_ENDPOINT": flaky_hub, "HF_HUB_CACHE": str(tmp_path / "new")}
    program = "import dgtext; dgtext.ThemeCoder(['Comets']).fit(['A comet fell.'])"
    subprocess.run([sys.executable, "-c", program], env=os.environ | environment, check=True)
    assert [*tmp_path.glob("new/*/snapshots/*/onnx/model_quantized.onnx")]


def test_a_saved_map_keeps_its_network_and_refuses_a_changed_one(tmp_path):
    folder = export(tmp_path / "model", FIRST)
    found = CorpusMap(pretrained=folder).fit(TEXTS)
    expected = found.transform(NEW)
    (folder / "onnx/model_quantized.onnx").write_bytes(b"Another network")
    assert np.array_equal(in_another_process(found).transform(NEW), expected)

    shutil.rmtree(folder / "1_Pooling")
    with pytest.raises(ValueError, match="other pooling than at the fit"):
        in_another_process(found).transform(NEW)
    network = folder / "onnx/model.onnx"
    network.write_bytes(network.read_bytes().replace(np.float32(50).tobytes(), bytes(4)))
    with pytest.raises(ValueError, match="other weights or tokenizer than at the fit"):
        in_another_process(found).transform(NEW)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("README.md", 'Every input should start with "query: ", as this model was trained so.'),
        ("config.json", json.dumps({"_name_or_path": "somebody/e5-tiny"})),
    ],
)
def test_a_copy_of_an_e5_model_keeps_its_prefix(file, content, tmp_path):
    folder = export(tmp_path / "copy", MEAN)
    (folder / file).write_text(content)
    found = text_model(chosen_model(folder, True), False).encode(["tide"], 1)[0]
    assert_allclose(found, (WORDS["query"] + WORDS["tide"]) / 3, rtol=1e-5)
    # A map that 0.3.0 fitted on this copy had no prefix, and its later texts must have none.
    as_saved = ModelName(str(folder))
    assert_allclose(text_model(as_saved, False).encode(["tide"], 1)[0], WORDS["tide"], rtol=1e-5)


def test_a_missing_pooling_file_is_never_silent(tmp_path):
    with pytest.warns(UserWarning, match="no 1_Pooling/config.json"):
        CorpusMap(pretrained=export(tmp_path / "bare")).fit(TEXTS)
    modules = {"modules.json": [{"type": "sentence_transformers.models.Pooling"}]}
    with pytest.raises(ValueError, match="lacks 1_Pooling/config.json"):
        CorpusMap(pretrained=export(tmp_path / "broken", modules)).fit(TEXTS)


def test_without_onnxruntime_torch_runs_the_original_model(pretrained, monkeypatch):
    pretrained(ENGLISH_FOR_TORCH.address)
    fitted_with_it = in_another_process(CorpusMap(pretrained=True).fit(TEXTS))
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ImportError, match="needs onnxruntime"):
        fitted_with_it.predict(NEW)
    found = CorpusMap(pretrained=True, n_topics=3).fit(TEXTS)
    assert found.encoder_.model_name.address == ENGLISH_FOR_TORCH.address
    assert in_another_process(found).predict(["Plant tomatoes."]) == found.labels_[0]


@pytest.mark.parametrize(("given", "expected"), [(None, "1"), ("true", "true")])
def test_telemetry_is_off_before_onnxruntime_starts(given, expected, tmp_path):
    program = (
        "import os, sys\n"
        "def tell(event, details):\n"
        "    if event == 'import' and details[0].startswith('onnxruntime'):\n"
        "        print(os.environ.get('ORT_DISABLE_TELEMETRY'), flush=True)\n"
        "        os._exit(0)\n"
        "sys.addaudithook(tell)\n"
        "import dgtext\n"
        "dgtext.CorpusMap(pretrained=sys.argv[1]).fit(['tide', 'moon'])"
    )
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    environment |= {"ORT_DISABLE_TELEMETRY": given} if given else {}
    command = [sys.executable, "-c", program, str(export(tmp_path / "model", MEAN))]
    assert subprocess.check_output(command, env=environment, text=True).strip() == expected
