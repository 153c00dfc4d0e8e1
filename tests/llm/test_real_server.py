"""The whole job against llama.cpp's server. That shows the protocol, and not a model's quality."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest
from corpus import feedback

from dgtext import load
from dgtext.cli import main

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


def write_gguf(folder, path):
    """Convert a Llama network to llama.cpp's format, in 8 bits."""
    import gguf
    from safetensors.torch import load_file

    config = json.loads((folder / "config.json").read_text())
    writer, n_layers = gguf.GGUFWriter(path, "llama"), config["num_hidden_layers"]
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_block_count(n_layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    numbers, special = tokenizer["model"]["vocab"], {one["id"] for one in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(numbers, key=numbers.get))
    kinds = gguf.TokenType.NORMAL, gguf.TokenType.CONTROL
    writer.add_token_types([kinds[i in special] for i in range(len(numbers))])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

    names, in_8_bits = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, n_layers),
        gguf.GGMLQuantizationType.Q8_0,
    )
    for name, tensor in load_file(folder / "model.safetensors").items():
        weights, own_name = tensor.float().numpy(), names.get_name(name, try_suffixes=[".weight"])
        if n_heads := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbouring pairs.
            halves = weights.reshape(n_heads, 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        if weights.ndim == 1:
            writer.add_tensor(own_name, weights)
        else:
            writer.add_tensor(own_name, gguf.quantize(weights, in_8_bits), raw_dtype=in_8_bits)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture
def url(tmp_path, pretrained):
    from huggingface_hub import snapshot_download

    if not (program := os.environ.get("LLAMA_SERVER") or shutil.which("llama-server")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("llama-server is not on PATH.")
    pretrained(MODEL)
    folder = snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"])
    write_gguf(Path(folder), tmp_path / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = (
        f"--host 127.0.0.1 --port {port} --ctx-size 2048 --parallel 1 --threads 1 --api-key right"
    )
    command = [program, "--model", tmp_path / "model.gguf", *flags.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        while server.poll() is None and not is_ready(port):
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
        server.kill()
    (tmp_path / "model.gguf").unlink()


def is_ready(port):
    with suppress(OSError):
        (connection := HTTPConnection("127.0.0.1", port)).request("GET", "/health")
        return connection.getresponse().status == 200
    return False


def test_a_file_is_judged_and_worded_by_a_real_server(url, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    texts = [f"The soup was {how}cold." for how in ("", "very ", "too ", "so ")]
    Path("in.txt").write_text("\n".join([*texts, *feedback(3)["text"]]))
    Path("themes.txt").write_text("Food\nStaff")
    flags = f"in.txt --lines --themes themes.txt --no-pretrained -q --llm smol --llm-url {url}"
    command = ["map", *flags.split(), "--llm-budget", "3", "--save-model", "p.dgtext"]
    monkeypatch.setenv("DGTEXT_LLM_KEY", "wrong")
    assert main(command) == 1
    assert "status 401" in capsys.readouterr().err

    monkeypatch.setenv("DGTEXT_LLM_KEY", "right")
    assert main(command) == 0
    printed, warned = capsys.readouterr()
    assert "gave only" not in warned
    assert "The language model smol judged 3 of these 7 texts" in printed
    assert "worded the key points" in printed
    assert "soup" in " ".join(load("p.dgtext").key_points()["wording"]).lower()
