"""The modules of earlier releases that have moved. A pickle names its classes by their modules."""

import importlib
import sys
from types import ModuleType

# For each package, its old modules: where each is now, and the names that a pickle may ask of it.
MOVED = {
    "dgtext.geometry": {
        "_any_graph": ("dgtext.geometry.unfolding._solution", ["Solution"]),
        "_cells": ("dgtext.geometry.neighbours._inverted_file", ["Cells"]),
        "_neighbours": ("dgtext.geometry.neighbours._search", ["Neighbours"]),
        "_realize": ("dgtext.geometry.unfolding._realize", ["realize"]),
        "_solve": ("dgtext.geometry.liberti._solve", ["Realization"]),
    },
    "dgtext.maps": {
        "_clusterer": ("dgtext.manifold._clusterer", ["PersistenceClusterer"]),
        "_picture": ("dgtext.plotting", ["plot_map"]),
        "_reducer": ("dgtext.manifold._reducer", ["DGReducer"]),
    },
    "dgtext.text": {"_sentences": ("dgtext.text.sentences._split", ["split_sentences"])},
}


def keep_old_modules(package: str) -> None:
    """Make the old modules of ``package`` importable. Each loads the new one when it is used."""
    for old_name, (new_name, names) in MOVED[package].items():
        module = _OldModule(f"{package}.{old_name}", new_name, names)
        sys.modules[module.__name__] = module


class _OldModule(ModuleType):
    def __init__(self, old_name: str, new_name: str, names: list[str]) -> None:
        super().__init__(old_name)
        self._new_name, self._names = new_name, names

    def __getattr__(self, name: str) -> object:
        if name not in self._names:
            raise AttributeError(f"{self.__name__} has moved to {self._new_name}.")
        return getattr(importlib.import_module(self._new_name), name)
