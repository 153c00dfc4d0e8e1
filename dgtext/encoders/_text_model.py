"""A pretrained model that gives a vector for each text, on onnxruntime or else on torch.

Each text goes through the network alone. In a batch, an 8-bit network scales its values by those of
the other texts, and padding changes the rounding of any network.
"""

import functools
import hashlib
import math
import os
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate, chain
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import platformdirs
import scipy.sparse as sp
from tqdm import tqdm

from dgtext._core._optional import require
from dgtext._core._validation import encodable
from dgtext._core.working._interrupts import check_stop
from dgtext._core.working._parallel import map_threads
from dgtext._core.working._progress import tell_count
from dgtext.encoders._bert import bert_network
from dgtext.encoders._calling import loading, turn_off_telemetry
from dgtext.encoders._model_files import SAFETENSORS, ModelFiles, download_anew, find_files
from dgtext.encoders._model_names import ENGLISH, Identity, ModelName
from dgtext.io._drafts import replacing

TOKENS = 128  # The most that are read of a text.
_CHARACTERS = 12 * TOKENS  # No more are given to the tokenizer.
_RECENT = 60_000  # So many vectors are kept, as several steps of a job read the same texts.
_RECENT_WORDS = 2**17  # Whose tokens are kept.
_CHUNK = 32  # Texts that a thread takes at one time.
_POOL: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda tokens: tokens.mean(axis=0),
    "max": lambda tokens: tokens.max(axis=0),
    "cls": lambda tokens: tokens[0],
    "lasttoken": lambda tokens: tokens[-1],
}
# The SHA-256 of the English model's network, which is known to pool by the mean.
_ENGLISH_NETWORK = "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"


class TextModel:
    """Encodes texts. ``name`` finds the same model again, so that is all that a saved map holds."""

    def __init__(self, files: ModelFiles, verbose: bool) -> None:
        if files.missing:
            raise damaged(files, f"it lacks {files.missing[0]}")
        self._recent: dict[str, np.ndarray | None] = {}
        self._files = files
        self._is_onnx, self._prefix = bool(files.network), files.prefix
        self._vector = _onnx_network(files) if self._is_onnx else _torch_network(files, verbose)
        self.name = files.name._replace(identity=_checked_identity(files))

    def encode(self, texts: list[str], n_jobs: int | None, verbose: bool = False) -> np.ndarray:
        """Return a float32 row for each of one or more texts. Copies are encoded once.

        A blank text's row is zero, whatever the model makes of it.
        """
        openings = [*map(_opening, texts)]
        vectors = {opening: self._recent.get(opening) for opening in openings}
        unread = [opening for opening, vector in vectors.items() if vector is None]
        vectors.update(zip(unread, self._read(unread, n_jobs, verbose), strict=True))
        if len(unread) > _CHUNK:
            self._recent = dict([*self._recent.items(), *vectors.items()][-_RECENT:])
        rows = np.array([vectors[opening] for opening in openings])
        rows[[not text.strip() for text in texts]] = 0
        return rows

    def encode_examples(self, texts: list[str], n_jobs: int | None) -> np.ndarray:
        """Encode texts that come with dgtext. Every fit needs those, so they are kept on disk."""
        key = hashlib.sha256(repr((self.name.identity, self.name.n_layers, texts)).encode())
        path = platformdirs.user_cache_path("dgtext") / "examples" / f"{key.hexdigest()}.npz"
        with suppress(OSError, ValueError, EOFError, BadZipFile), path.open("rb") as file:
            return np.load(file)["rows"]
        rows = self.encode(texts, n_jobs)
        with suppress(OSError):  # The cache may be read-only, or full.
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path, keeps_spare=False) as draft:
                np.savez(draft, rows=rows)
        return rows

    def token_counts(self, words: list[str], n_tokens: int) -> sp.csr_array:
        """Count the tokens of each word, given the number of rows of ``token_table``."""
        ids = [*map(self._token_ids, words)]
        flat = np.fromiter(chain.from_iterable(ids), np.int32)
        ends = np.array([0, *accumulate(map(len, ids))], np.int32)
        shape = len(words), n_tokens
        return sp.csr_array((np.ones(len(flat), np.float32), flat, ends), shape)

    @functools.cached_property
    def token_table(self) -> np.ndarray:
        """The network's first vector for each token."""
        return _token_table(self._files.weights[0])

    @functools.cached_property
    def _token_ids(self) -> Callable[[str], list[int]]:
        tokenizer = _tokenizer(self._files)

        @functools.lru_cache(_RECENT_WORDS)
        def token_ids(word: str) -> list[int]:
            return tokenizer.encode(_opening(word), add_special_tokens=False).ids

        return token_ids

    def forget(self, texts: list[str]) -> None:
        """Drop the kept vectors of some texts, so that the time to read them can be measured."""
        for text in texts:
            self._recent.pop(_opening(text), None)

    def _read(self, texts: list[str], n_jobs: int | None, verbose: bool) -> list[np.ndarray]:
        vectors = list[np.ndarray]()
        chunks = (texts[start : start + _CHUNK] for start in range(0, len(texts), _CHUNK))
        with tqdm(total=len(texts), unit=" texts", disable=not verbose, leave=False) as bar:
            # torch has threads of its own.
            for part in map_threads(self._encode_chunk, chunks, n_jobs if self._is_onnx else 1):
                vectors.extend(part)
                bar.update(len(part))
                tell_count(len(vectors), len(texts))
                check_stop()
        return vectors

    def _encode_chunk(self, texts: list[str]) -> np.ndarray:
        return np.array([self._vector(self._prefix + text) for text in texts], np.float32)


def text_model(name: ModelName, verbose: bool) -> TextModel:
    """Load a model, or return it if it is one of the last two to be loaded."""
    if name not in _loaded:
        if name.identity.network if name.identity else name.address == ENGLISH.address:
            _onnxruntime(name)  # torch would give other vectors than those of the fit.
        model = _sound_model(find_files(name, verbose), verbose)
        last = next(reversed(_loaded.values()), None)
        for other in [key for key, loaded in _loaded.items() if loaded is not last]:
            del _loaded[other]
        _loaded.update({name: model, model.name: model})
    return _loaded[name]


def _sound_model(files: ModelFiles, verbose: bool) -> TextModel:
    """Load a model. If the cache's copy is damaged, download it again."""
    try:
        return TextModel(files, verbose)
    except DamagedModel as damage:
        if os.path.isdir(files.name.address):
            raise
        try:
            download_anew(files, verbose)
        except Exception:  # The hub's client raises its HTTP library's own errors too.
            raise damage from None
    return TextModel(files, verbose)


def forget_vectors(texts: list[str]) -> None:
    """Make the loaded model, if there is one, read these texts anew when it next meets them."""
    for model in _loaded.values():
        model.forget(texts)


def _opening(text: str) -> str:
    return encodable(text[:_CHARACTERS]) if text.strip() else "."  # A blank may stop a model.


def _onnxruntime(name: ModelName) -> Any:
    turn_off_telemetry()
    return require("onnxruntime", f"The ONNX network of {name.address!r}")


def _onnx_network(files: ModelFiles) -> Callable[[str], np.ndarray]:
    onnxruntime = _onnxruntime(files.name)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3  # Errors only.

    def start_session(network: Path | bytes) -> Any:
        # That fusion's kernel is slower than the two that it replaces.
        unwanted = ["SkipLayerNormFusion"] * isinstance(network, bytes)
        providers = ["CPUExecutionProvider"]
        return onnxruntime.InferenceSession(
            network, options, providers, disabled_optimizers=unwanted
        )

    try:
        tokenizer = _tokenizer(files)
        if files.network == SAFETENSORS:
            network = bert_network(files.weights[0], files.config, start_session)
        else:
            network = _exported_network(start_session(files.weights[0]))
    except Exception as error:  # These libraries have no common class of errors.
        raise damaged(files, error) from None
    pool = _POOL[files.pooling or "mean"]

    def vector(text: str) -> np.ndarray:
        found = network(tokenizer.encode(text).ids or [0])
        return found if found.ndim == 1 else pool(found)  # Some exports pool by themselves.

    return vector


def _tokenizer(files: ModelFiles) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(files.tokenizer))
    tokenizer.no_padding()
    tokenizer.enable_truncation(min(TOKENS, files.config.get("max_position_embeddings", TOKENS)))
    return tokenizer


def _exported_network(session: Any) -> Callable[[list[int]], np.ndarray]:
    wanted, output = [given.name for given in session.get_inputs()], session.get_outputs()[0].name

    def run(token_ids: list[int]) -> np.ndarray:
        ids = np.array([token_ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64)[None],
        }
        return session.run([output], {name: inputs[name] for name in wanted})[0][0]

    return run


def _token_table(path: Path) -> np.ndarray:
    """Return a network's first vector for each token. That is its largest table."""
    if path.suffix == ".onnx":
        import onnx

        tables = onnx.load(path).graph.initializer
        table = onnx.numpy_helper.to_array(max(tables, key=lambda one: math.prod(one.dims)))
    else:
        from safetensors.numpy import load_file

        table = max(load_file(path).values(), key=np.size)
    table = table.astype(np.float32)
    return (table - table.mean(axis=0)) / table.std()


def _torch_network(files: ModelFiles, verbose: bool) -> Callable[[str], np.ndarray]:
    address, revision = files.name[:2]
    if not files.weights and any(files.folder.rglob("*.onnx")):
        _onnxruntime(files.name)
    with loading(address, "sentence-transformers, as it has no ONNX file that runs here", verbose):
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(
            address,
            revision=revision,
            model_kwargs={"dtype": "float32"},
            config_kwargs=files.changed_config,
        )
    model.max_seq_length = min(model.max_seq_length or TOKENS, TOKENS)
    return functools.partial(model.encode, prompt="", show_progress_bar=False)


class DamagedModel(ValueError):
    """A model's files are not as they should be."""


def _checked_identity(files: ModelFiles) -> Identity:
    """Return the identity of a model. Refuse one that is damaged, or is not the one in its name."""
    sums = {path: _sha256(path) for path in [*files.weights, files.tokenizer] if path.is_file()}
    for path, found in sums.items():
        if _published_sum(files, path) not in (None, found):
            raise damaged(files, f"{path.name} has the wrong checksum")
    checksum = hashlib.sha256("".join(sums.values()).encode()).hexdigest()
    identity = Identity(files.network, checksum, files.pooling or "mean", files.prefix)
    if files.name.identity:
        _check_same(files, identity, files.name.identity)
    elif not files.pooling and _ENGLISH_NETWORK not in sums.values():
        warnings.warn(
            f"The model {files.name.address!r} has no 1_Pooling/config.json, so its tokens' "
            "vectors are averaged. If it pools in another way, give a copy that has that file.",
            stacklevel=1,
        )
    return identity


def damaged(files: ModelFiles, cause: object) -> DamagedModel:
    """Return the error for a model that cannot be used, with the way to mend it."""
    return DamagedModel(f"The model in {files.folder} is damaged: {cause}. {_way_to_mend(files)}")


def _check_same(files: ModelFiles, found: Identity, saved: Identity) -> None:
    if found != saved:
        what = "pooling" if found.checksum == saved.checksum else "weights or tokenizer"
        raise DamagedModel(
            f"The model in {files.folder} has other {what} than at the fit, and would give other "
            f"vectors. {_way_to_mend(files)} Or fit again."
        )


def _way_to_mend(files: ModelFiles) -> str:
    if os.path.isdir(files.name.address):
        return "Put a sound copy of the model in that folder."
    return "Run this with a connection to huggingface.co, and it is downloaded again."


def _published_sum(files: ModelFiles, path: Path) -> str | None:
    """The hub's cache links each large file to one that is named by its SHA-256."""
    if files.name[:2] == ENGLISH[:2] and path.name == "model_quantized.onnx":
        return _ENGLISH_NETWORK  # Windows has no such links.
    target = path.readlink() if path.is_symlink() else path
    is_blob = target.parent.name == "blobs" and re.fullmatch("[0-9a-f]{64}", target.name)
    return target.name if is_blob else None


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


_loaded: dict[ModelName, TextModel] = {}  # The latest two models, by each name that has found one.
