"""Dependencies that are left out on the platforms for which they have no wheel."""

import importlib
from typing import Any


def require(module: str, needed_for: str) -> Any:
    """Import a module, or say what needs it and where else to get it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        top = module.partition(".")[0]
        package = {"ot": "pot"}.get(top, top)
        raise ImportError(
            f"{needed_for} needs {package}: `pip install {package}`, or where it has no wheel, "
            f"`conda install -c conda-forge {package}`."
        ) from error
