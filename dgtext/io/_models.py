"""Model files: joblib's own format, compressed so that it carries a checksum."""

import os
from pathlib import Path

import joblib
from sklearn.base import BaseEstimator

from dgtext._core._saved import NewerRelease
from dgtext.io._decoding import open_bytes
from dgtext.io._drafts import writing


def names_a_pickle(path: Path) -> bool:
    """Tell whether a name says that its file is a pickle, as "map.joblib.gz" does too."""
    endings = [end for end in map(str.lower, path.suffixes) if end not in (".gz", ".bz2", ".xz")]
    return bool(endings) and endings[-1] in (".joblib", ".pkl", ".pickle")


def save_model(model: object, path: Path) -> None:
    """Write a file that ``joblib.load`` opens."""
    method = {".bz2": "bz2", ".xz": "xz"}.get(path.suffix, "gzip")
    with writing(path), path.open("wb") as file:
        joblib.dump(model, file, compress=(method, 1))


def load_model(name: str) -> BaseEstimator:
    """Load a transformer. Its checksum, if it has one, is checked before any of it runs."""
    path = Path(os.path.expanduser(name))
    try:
        with open_bytes(path) as file:
            while file.read(2**22):
                pass
        model = joblib.load(path)
    except NewerRelease as error:
        raise ValueError(f"{name}: {error}") from None
    except Exception as error:  # Unpickling a damaged file may raise anything.
        if isinstance(error, OSError) and error.filename:
            raise
        causes = "is not a saved pipeline, or is damaged"
        if isinstance(error, ImportError | AttributeError):
            causes += ", or needs a newer dgtext or another package"
        raise ValueError(f"{name} {causes}: {error}") from None
    if not (hasattr(model, "transform") and hasattr(model, "get_params")):
        raise ValueError(f"{name} holds a {type(model).__name__}, which is not a transformer.")
    return model
