"""Dependencies that come with an extra, or are left out where they have no wheel."""

import importlib
from typing import Any

# The extra of dgtext that brings each module.
_EXTRAS = {
    **dict.fromkeys(["conllu", "spacy"], "syntax"),
    **dict.fromkeys(["cloudpickle", "distributed"], "dask"),
    "openai": "llm",
    "ot": "transport",
}


def require(module: str, needed_for: str) -> Any:
    """Import a module, or say what needs it and how to get it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        package = module.partition(".")[0]
        if extra := _EXTRAS.get(package):
            raise ImportError(f"{needed_for} needs {install_hint(extra)}") from error
        raise ImportError(
            f"{needed_for} needs {package}: `pip install {package}`, or where it has no wheel, "
            f"`conda install -c conda-forge {package}`."
        ) from error


def install_hint(extra: str) -> str:
    """Name an extra and its command. dgtext is not on PyPI, so the command gives a path."""
    return f"the extra {extra!r}. In dgtext's checkout, run: pip install '.[{extra}]'"
