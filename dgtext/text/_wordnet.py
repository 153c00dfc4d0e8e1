"""WordNet's related words, through NLTK's reader."""

import functools
import os
import threading
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_lock = threading.Lock()  # The reader seeks in shared files.


@dataclass(frozen=True)
class WordNet:
    """A function from a word to its synonyms and direct hypernyms, as base forms."""

    path: str

    def __call__(self, word: str) -> set[str]:
        with _lock:
            senses = _reader(self.path).synsets(word)
            senses += [general for sense in senses for general in sense.hypernyms()]
            return {name.lower() for sense in senses for name in sense.lemma_names()}

    def forms(self, word: str) -> set[str]:
        """Return a word, and its base form as each part of speech."""
        with _lock:
            return {_reader(self.path).morphy(word.lower(), pos) or word for pos in "nvar"} | {word}


@functools.lru_cache(maxsize=1)
def _reader(saved: str) -> Any:
    import nltk.data
    from nltk.corpus.reader import WordNetCorpusReader

    class English(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Only other languages need this map, which would look for a second WordNet."""

    path = Path(saved)
    if not path.exists():
        path = Path(os.environ.get("DGTEXT_DATA", ""), "wordnet.zip").expanduser().resolve()
    if not path.exists():
        raise FileNotFoundError(f"{saved} is gone. Set DGTEXT_DATA to a folder with wordnet.zip.")
    if str(path.parent) not in nltk.data.path:
        nltk.data.path.append(str(path.parent))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return English(nltk.data.ZipFilePathPointer(str(path), "wordnet/"), None)
