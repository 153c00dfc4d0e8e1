"""A map in a file: a project, which is safe to open, or a pickle under a name that says so."""

import os
from pathlib import Path
from typing import Any

from dgtext.clouds._corpus_realizer import CorpusRealizer
from dgtext.coding._mentions import Mentions, Sentences
from dgtext.coding.opinions._features import LinearModel
from dgtext.coding.opinions._model import OpinionModel
from dgtext.coding.opinions._moods import Moods
from dgtext.coding.opinions._questions import Questions
from dgtext.coding.themes._learning import Corrections
from dgtext.coding.themes._list import Theme
from dgtext.coding.themes._meanings import Centre, Meanings
from dgtext.coding.themes._model import ThemeModel
from dgtext.encoders._model_names import Identity, ModelName
from dgtext.features._vectorizer import DGVectorizer
from dgtext.geometry._projection import Projection
from dgtext.geometry.neighbours._inverted_file import Cells
from dgtext.geometry.neighbours._search import Neighbours
from dgtext.io._archive import Unsavable, read_archive, write_archive
from dgtext.io._drafts import writing
from dgtext.io._models import load_model, save_model
from dgtext.io._own_files import is_archive
from dgtext.maps.themes._coded import Judgements
from dgtext.maps.themes._coder import Coded, MapCoder
from dgtext.maps.themes._reviews import Reviews
from dgtext.maps.themes._theming import Pin, Theming
from dgtext.passages._digests import Lookup
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import LeftOut
from dgtext.passages.preparing._boilerplate import Boilerplate
from dgtext.passages.preparing._preparer import Preparer
from dgtext.passages.vectors._corpus_vectors import TOKENIZERS
from dgtext.passages.vectors._joined import JoinedEncoder
from dgtext.passages.vectors._space import Space
from dgtext.passages.vectors._student import Student
from dgtext.reports._kept import Roles
from dgtext.text._cleaner import TextCleaner
from dgtext.topics._discs import Disc
from dgtext.topics._records import FoundTopic, Sheet
from dgtext.topics._topic_map import AddedTopics, Claim, Split, TopicMap
from dgtext.topics._topic_model import TopicModel
from dgtext.topics._unusual import Oddness
from dgtext.topics.finding._regions import Region
from dgtext.topics.growing._held_out import HeldOut

PICKLE_ENDINGS = ".joblib", ".pkl", ".pickle"
# A project names its classes without their modules, and can make no object of any other.
PARTS = (
    *(
        TopicMap,
        Sheet,
        FoundTopic,
        TopicModel,
        HeldOut,
        Neighbours,
        Cells,
        AddedTopics,
        Claim,
        Split,
        Region,
        Disc,
    ),
    *(Preparer, Boilerplate, LeftOut, Oddness, Space, JoinedEncoder, Student, Projection),
    *(DGVectorizer, CorpusRealizer, TextCleaner, ModelName, Identity, PassageReader, Lookup),
    *(Theming, Pin, MapCoder, Coded, Mentions, Judgements, Theme, ThemeModel, Meanings, Centre),
    *(Corrections, OpinionModel, Questions, Moods, LinearModel, Sentences, Reviews, Roles),
    *TOKENIZERS,
)


def names_a_pickle(path: Path) -> bool:
    """Tell whether a name says that its file is a pickle, as "map.joblib.gz" does too."""
    suffixes = [
        suffix.lower() for suffix in path.suffixes if suffix.lower() not in (".gz", ".bz2", ".xz")
    ]
    return bool(suffixes) and suffixes[-1] in PICKLE_ENDINGS


def write_map(corpus_map: Any, draft: Path, name: Path, is_edited: bool) -> None:
    """Write a map into the ``draft`` of a file, in the form that the file's ``name`` asks for."""
    if names_a_pickle(name):
        save_model(corpus_map, draft)
        return
    try:
        with writing(draft):
            write_archive(corpus_map, draft, (type(corpus_map), *PARTS), is_edited)
    except Unsavable as error:
        raise ValueError(
            f"Cannot write {name}: {error}. Give the encoder by name, or end the file's name in "
            ".joblib, for a pickle."
        ) from None


def read_map(name: str, kind: type) -> object:
    """Read a file that holds an object of the class ``kind``."""
    path = Path(os.path.expanduser(name))
    if is_archive(path):
        return read_archive(path, (kind, *PARTS))
    if names_a_pickle(path):
        return load_model(name)
    raise ValueError(
        f"{name} is no dgtext project, or is damaged. If dgtext 0.3.0 or an earlier one saved it, "
        "it is a pickle, which runs code as it opens. If you trust it, end its name in .joblib."
    )
