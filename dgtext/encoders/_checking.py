"""Whether a model's files are sound, and are those that a saved estimator was fitted with."""

import hashlib
import os
import re
import warnings
from pathlib import Path

from dgtext.encoders._model_files import ModelFiles
from dgtext.encoders._model_names import ENGLISH, Identity

# The SHA-256 of the English model's network, which is known to pool by the mean.
_ENGLISH_NETWORK = "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"


class DamagedModel(ValueError):
    """A model's files are not as they should be."""


def checked_identity(files: ModelFiles) -> Identity:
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
