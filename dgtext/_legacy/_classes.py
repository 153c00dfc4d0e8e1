"""The classes that old maps name, and the modules in which their pickles look for them."""

import sys
from collections import namedtuple
from types import ModuleType
from typing import Any

from dgtext.clouds._corpus_realizer import CorpusRealizer
from dgtext.coding._coding import Mentions
from dgtext.coding.themes._list import Theme
from dgtext.encoders._model_names import Identity, ModelName
from dgtext.features._vectorizer import DGVectorizer
from dgtext.geometry._projection import Projection
from dgtext.geometry.neighbours._inverted_file import Cells
from dgtext.geometry.neighbours._search import Neighbours
from dgtext.passages._digests import Lookup
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import LeftOut
from dgtext.passages.preparing._boilerplate import Boilerplate
from dgtext.passages.preparing._preparer import Preparer
from dgtext.passages.vectors._corpus_vectors import TOKENIZERS
from dgtext.passages.vectors._joined import JoinedEncoder, Student
from dgtext.passages.vectors._space import Space
from dgtext.text._cleaner import TextCleaner
from dgtext.topics._discs import Disc
from dgtext.topics._map import AddedTopics, Split
from dgtext.topics._sheet import Sheet
from dgtext.topics._topic_model import Oddness
from dgtext.topics.finding._membership import Region
from dgtext.topics.growing._voting import HeldOut


class OldObject:
    """Holds the attributes of an object whose class is gone, or is not needed."""


class _Unread(tuple):
    """A named tuple of a coder's. No old coder is carried over."""

    def __new__(cls, *fields: object) -> "_Unread":
        return super().__new__(cls, fields)


def _old_tuple(fields: str, *defaults: object) -> type:
    return namedtuple("OldTuple", fields, defaults=defaults)


OLD_CLASSES: dict[str, Any] = {
    # These have the fields that they had.
    "AddedTopics": AddedTopics,
    "Annex": AddedTopics,
    "Boilerplate": Boilerplate,
    "Cells": Cells,
    "CorpusRealizer": CorpusRealizer,
    "DGVectorizer": DGVectorizer,
    "Disc": Disc,
    "HeldOut": HeldOut,
    "Home": Disc,
    "Identity": Identity,
    "JoinedEncoder": JoinedEncoder,
    "LeftOut": LeftOut,
    "Lookup": Lookup,
    "Mentions": Mentions,
    "ModelName": ModelName,
    "Neighbours": Neighbours,
    "Oddness": Oddness,
    "PassageReader": PassageReader,
    "Preparer": Preparer,
    "Projection": Projection,
    "Region": Region,
    "Sheet": Sheet,
    "Space": Space,
    "Split": Split,
    "Student": Student,
    "TextCleaner": TextCleaner,
    "Theme": Theme,
    "words_and_numbered_names": TOKENIZERS["numbered names"],
    "japanese_words": TOKENIZERS["japanese"],
    # These are only read.
    "Claim": _old_tuple("topic units region"),
    "Coded": _old_tuple("passages mentions opinions"),
    "FoundTopic": _old_tuple("phrases persistence examples merged_into codes is_made", (), False),
    "Judgements": _old_tuple("texts cells codes"),
    "Pin": _old_tuple("theme instead_of", -1),
    "Plan": _old_tuple("names parts shown_as pins judgements reviews roles"),
    "Reviews": _old_tuple("themes opinions checks chosen", {}, {}, {}, ()),
    "Roles": _old_tuple(
        "title label date compare scale date_format latest_file missing", "", *[None] * 7
    ),
    "Sentences": _old_tuple("wordings units opinions sureness"),
    "Theming": _old_tuple("coder coded shown_as pins"),
    **dict.fromkeys(["Centre", "LinearModel", "Moods", "Questions"], _Unread),
    **dict.fromkeys(["Atlas", "CorpusMap", "Corrections", "MapCoder", "Meanings"], OldObject),
    **dict.fromkeys(["OpinionModel", "Survey", "ThemeModel", "TopicMap", "TopicModel"], OldObject),
}

_OLD_MODULES = """
    coding._mentions
    maps._atlas maps._homes maps._results maps._settings maps._survey maps.findings._unusual
    maps.preparing._boilerplate maps.preparing._preparer maps.topics._regions maps.vectors._joined
    maps.vectors._space maps.vectors._student
    maps.themes._coded maps.themes._coder maps.themes._reviews maps.themes._theming
    passages.vectors._student reports._kept topics._records topics._topic_map topics._unusual
    topics.finding._regions topics.growing._held_out
"""


def provide_old_modules() -> None:
    """Let a pickle find each old class in any of the modules that are gone."""
    for name in _OLD_MODULES.split():
        sys.modules[f"dgtext.{name}"] = module = ModuleType(f"dgtext.{name}")
        vars(module).update(OLD_CLASSES)
