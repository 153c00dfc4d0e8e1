"""The files of a pretrained model: in a folder, in the cache, or downloaded once."""

import json
import logging
import os
import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from dgtext._core._optional import require
from dgtext.encoders._bert import is_plain_bert
from dgtext.encoders._model_names import (
    ENGLISH,
    MULTILINGUAL,
    OF_OPINIONS,
    ModelName,
    has_onnxruntime,
)

# The first of these that a model has is used. Eight bits are twice as fast, and as good for topics.
SAFETENSORS = "model.safetensors"
_NETWORKS = (
    *("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx"),
    *("model_quantized.onnx", "model.onnx", SAFETENSORS),
)
_POOLING = "1_Pooling/config.json"
_MODULES = "modules.json"
_PROMPTS = "config_sentence_transformers.json"
_CONFIG, _CARD, _TOKENIZER = "config.json", "README.md", "tokenizer.json"
_POOLINGS = {"cls_token": "cls", "max_tokens": "max", "lasttoken": "lasttoken"}
_ONNX_POOLINGS = "mean", *_POOLINGS.values()
_E5 = re.compile(r"(?<![^-_/])e5(?![^-_/])", re.I)


class ModelFiles(NamedTuple):
    """The folder of a model, and the name that will always find the same files."""

    name: ModelName
    folder: Path

    @property
    def network(self) -> str:
        """The file that onnxruntime is to run, or "" if torch must run the model."""
        if self.name.identity:
            return self.name.identity.network
        is_plain = self._modules <= {"Transformer", "Pooling", "Normalize"}
        can_run = is_plain and (self.pooling or "mean") in _ONNX_POOLINGS and has_onnxruntime()
        if not (can_run and self.tokenizer.is_file()):
            return ""
        return next((file for file in self.runnable if (self.folder / file).is_file()), "")

    @property
    def runnable(self) -> list[str]:
        """The files that onnxruntime could run, whether they are here or not, the best first."""
        is_bert = is_plain_bert(self.config)
        return [file for file in _networks(self.name) if is_bert or file != SAFETENSORS]

    @property
    def config(self) -> dict[str, Any]:
        """The description of the network, as it is to be run."""
        return self._json(_CONFIG, {}) | self.changed_config

    @property
    def changed_config(self) -> dict[str, Any]:
        """Where the network is to differ from its own description."""
        return {"num_hidden_layers": self.name.n_layers} if self.name.n_layers else {}

    @property
    def weights(self) -> list[Path]:
        """The files that hold the numbers of the network."""
        if self.network:
            return [self.folder / self.network, self.folder / f"{self.network}_data"]
        return sorted(self.folder.glob("*.safetensors")) or sorted(self.folder.glob("*model*.bin"))

    @property
    def tokenizer(self) -> Path:
        """The tokenizer's file."""
        return self.folder / _TOKENIZER

    @property
    def missing(self) -> list[str]:
        """The files that the model is known to have, and the folder lacks."""
        needed = [self.network, _TOKENIZER] if self.network else []
        needed += [_CONFIG] * (self.network == SAFETENSORS)
        needed += [_POOLING] if "Pooling" in self._modules else []
        return [file for file in needed if not (self.folder / file).is_file()]

    @property
    def pooling(self) -> str | None:
        """How the tokens' vectors become the text's, such as "cls". It is None if no file says."""
        if (settings := self._json(_POOLING, None)) is None:
            return None
        flagged = (mode for flag, mode in _POOLINGS.items() if settings.get(f"pooling_mode_{flag}"))
        return str(settings.get("pooling_mode") or next(flagged, "mean"))

    @property
    def prefix(self) -> str:
        """What the model wants before each text."""
        if self.name.identity:
            return self.name.identity.prefix
        if self.name.n_layers:
            return ""
        settings = self._json(_PROMPTS, {})
        prompts = {name.lower(): text for name, text in (settings.get("prompts") or {}).items()}
        default = (settings.get("default_prompt_name") or "").lower()
        return prompts.get("clustering") or prompts.get(default) or "query: " * self._is_e5()

    @property
    def _modules(self) -> set[str]:
        return {module["type"].rpartition(".")[2] for module in self._json(_MODULES, [])}

    def _is_e5(self) -> bool:
        """The E5 models name their prefix only in their README. A copy's folder has any name."""
        if _E5.search(Path(self.name.address).name):
            return True
        if not self.name.reads_card:
            return False
        card = self.folder / _CARD
        is_in_card = card.is_file() and b'start with "query: "' in card.read_bytes()
        return is_in_card or bool(_E5.search(self.config.get("_name_or_path", "")))

    def _json(self, name: str, absent: Any) -> Any:
        path = self.folder / name
        return json.loads(path.read_text("utf-8")) if path.is_file() else absent


def find_files(name: ModelName, verbose: bool) -> ModelFiles:
    """Return a model's files. The hub is asked only if the cache lacks one."""
    if os.path.isdir(name.address):
        return ModelFiles(name, Path(name.address))
    if os.path.isabs(name.address) or name.address.startswith("."):
        raise ValueError(f"There is no folder {name.address}, in which the model should be.")
    cached = _cached(name)
    is_whole = cached and not cached.missing and any(map(Path.is_file, cached.weights))
    # Another program may have put only some of the files there.
    if cached and is_whole and (name.identity or _has_first_choices(cached)):
        return cached
    try:
        return _downloaded(name, verbose, is_new=not is_whole)
    except Exception as error:  # The hub's client raises its HTTP library's own errors too.
        if cached and is_whole:
            return cached
        cause = textwrap.shorten(str(error), 120)
        raise ValueError(
            f"The model {name.address!r} is not in the cache, and could not be downloaded "
            f"({cause}). Check its name and run once with a connection to huggingface.co, or give "
            "the folder of a copy, or do without a pretrained model."
        ) from None


def _networks(name: ModelName) -> tuple[str, ...]:
    """List the files that a name may stand for, the first choice first."""
    if name.identity:
        return (name.identity.network,)
    if name[:2] in (MULTILINGUAL[:2], OF_OPINIONS[:2]):
        return (SAFETENSORS,)
    return _NETWORKS[:1] if name[:2] == ENGLISH[:2] else _NETWORKS


def _has_first_choices(files: ModelFiles) -> bool:
    """Tell whether the hub can have neither a better network nor a pooling that we lack."""
    is_best = "quant" in files.network or "int8" in files.network
    is_best |= (files.network,) == _networks(files.name)
    return is_best and bool(files.pooling or files.name[:2] == ENGLISH[:2])


def _cached(name: ModelName) -> ModelFiles | None:
    hub = require("huggingface_hub", "A pretrained model")
    try:
        tokenizer = hub.try_to_load_from_cache(name.address, _TOKENIZER, revision=name.revision)
    except ValueError:  # It is no name that the hub could have.
        return None
    return _in_snapshot(name, Path(tokenizer).parent) if isinstance(tokenizer, str) else None


def download_anew(files: ModelFiles, verbose: bool) -> None:
    """Replace the cache's copy of a model.

    Deleting its folder would not do, since the cache may link the same bytes again from elsewhere.
    """
    hub, (address, revision) = require("huggingface_hub", "A pretrained model"), files.name[:2]
    notice = "dgtext: the model %s is damaged. Downloading it from huggingface.co again."
    logging.getLogger("dgtext").warning(notice, address)
    held = [path for path in (files.tokenizer, *files.weights) if path.is_file()]
    with _progress_bars(verbose):
        for file in [*(path.relative_to(files.folder).as_posix() for path in held), *files.missing]:
            hub.hf_hub_download(address, file, revision=revision, force_download=True)


def _downloaded(name: ModelName, verbose: bool, is_new: bool) -> ModelFiles:
    """Fetch the settings, and last the network, so that a broken download is never used."""
    if is_new:
        notice = "dgtext: downloading the model %s from huggingface.co, once. No text is sent."
        logging.getLogger("dgtext").warning(notice, name.address)
    settings = [_CONFIG, _POOLING, _PROMPTS, _MODULES, _TOKENIZER, *[_CARD] * name.reads_card]
    with _progress_bars(verbose):
        fetched = {file: path for file in settings if (path := _fetched(name, file))}
        if not fetched:
            raise ValueError(f"it has no {_CONFIG}")
        file, path = next(iter(fetched.items()))
        files = _in_snapshot(name, path.parents[file.count("/")])
        for network in files.runnable if has_onnxruntime() else ():
            if network != SAFETENSORS:
                _fetched(files.name, f"{network}_data")
            if _fetched(files.name, network):
                break
    return files


def _fetched(name: ModelName, file: str) -> Path | None:
    """Return a file of a model, or None if it has no such file.

    Only a download has the hub's own time-outs and retries. A listing of the files has neither.
    """
    hub = require("huggingface_hub", "A pretrained model")
    known = hub.try_to_load_from_cache(name.address, file, revision=name.revision)
    if known is not None and not isinstance(known, str):  # The cache knows that there is none.
        return None
    try:
        return Path(hub.hf_hub_download(name.address, file, revision=name.revision))
    except hub.errors.LocalEntryNotFoundError as error:
        # Either the hub could not be reached, or a mirror has answered with a bare "not found".
        if getattr(getattr(error.__cause__, "response", None), "status_code", None) != 404:
            raise
    except hub.errors.EntryNotFoundError:
        pass
    return None


def _in_snapshot(name: ModelName, folder: Path) -> ModelFiles:
    """The cache names each snapshot's folder after its commit."""
    return ModelFiles(name._replace(revision=folder.name), folder)


@contextmanager
def _progress_bars(shown: bool) -> Iterator[None]:
    from huggingface_hub import utils

    must_hide = not shown and not utils.are_progress_bars_disabled()
    if must_hide:
        utils.disable_progress_bars()
    try:
        yield
    finally:
        if must_hide:
            utils.enable_progress_bars()
