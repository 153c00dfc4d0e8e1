"""How texts become a table of passages: their languages, and the model that reads them."""

import functools
import threading
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np
from cachetools import LRUCache, cached
from sklearn.feature_extraction.text import HashingVectorizer

from dgtext._core._validation import encodable
from dgtext.embeddings._counts import count_table
from dgtext.encoders._model_names import ModelName, check_pretrained, chosen_model
from dgtext.encoders._text_model import text_model
from dgtext.geometry._point_sets import unit_rows
from dgtext.io._drafts import FilePath
from dgtext.passages._cutting import spans_by_text
from dgtext.passages._table import PassageTable, SlowReading
from dgtext.passages.preparing._asides import known_languages, languages_of_most
from dgtext.text._cleaning import Cleaning
from dgtext.text.languages._languages import language_codes, stop_list

_KEPT_PASSAGES = 200_000  # The latest tables are kept, up to so many passages in all.
_LEAST_SIZE = 2000  # A smaller table counts as so many, which bounds the number of tables.
_KEPT_EXAMPLES = 16  # Tables.
_SPELLING_WIDTH = 1024


class PassageReader(NamedTuple):
    """The settings ``language`` and ``pretrained``, as a fit has settled them."""

    languages: tuple[str, ...]
    model: ModelName | None
    parts_opinions: bool = True  # A classifier that 0.4.0 fitted cuts its texts as it did.

    @classmethod
    def of(cls, pretrained: bool | FilePath, language: object, texts: Sequence[str] = ()) -> Self:
        """Check the settings, and load the model. Foreign ``texts`` get their own languages."""
        check_pretrained(pretrained)
        languages = language_codes(language)
        if not pretrained:
            return cls(languages, None)
        found = languages_of_most([*texts], languages)
        name = chosen_model(pretrained, is_english=not found and languages == ("en",))
        return cls(known_languages(found) or languages, text_model(name, verbose=False).name)

    @property
    def stop_words(self) -> frozenset[str]:
        """The stop words of all the languages."""
        return frozenset().union(*map(stop_list, self.languages))

    def read(self, texts: list[str], n_jobs: int | None) -> PassageTable:
        """Cut texts into passages. The same texts give the same table, with its vectors."""
        return _table(self, tuple(texts), n_jobs)

    def read_whole(self, passages: list[str], n_jobs: int | None) -> PassageTable:
        """Take each string for a text of one passage."""
        return _table(self, tuple(passages), n_jobs, cuts=False)

    def read_examples(self, sentences: list[str], n_jobs: int | None = None) -> PassageTable:
        """Do the same for sentences that come with dgtext. A model reads those only once."""
        return _table_of_examples(self, tuple(sentences), n_jobs)

    def cut(self, texts: Sequence[str], n_jobs: int | None = 1) -> tuple[list[str], np.ndarray]:
        """Return the passages of some texts, and where each text's passages end."""
        spans = spans_by_text(
            texts, self.languages[0], self.stop_words, self.parts_opinions, n_jobs
        )
        passages = [text[start:end] for text in texts for start, end in spans[text]]
        return passages, np.array([0, *accumulate(len(spans[text]) for text in texts)])

    def encode(
        self, strings: list[str], n_jobs: int | None = None, verbose: bool = False
    ) -> np.ndarray:
        """Return a row of length 1 for each string. One that says nothing gets zeros."""
        if not strings:
            return self.encode([""])[:0]
        if self.model:
            return unit_rows(text_model(self.model, verbose=False).encode(strings, n_jobs, verbose))
        return _spelling_vectors(strings, self.stop_words)


@cached(
    LRUCache(_KEPT_PASSAGES, getsizeof=lambda table: max(len(table.passages), _LEAST_SIZE)),
    key=lambda reader, texts, n_jobs, cuts=True: (reader, texts, cuts),
    lock=threading.Lock(),
)
def _table(
    reader: PassageReader, texts: tuple[str, ...], n_jobs: int | None, cuts: bool = True
) -> PassageTable:
    passages, ends = reader.cut(texts) if cuts else ([*texts], np.arange(len(texts) + 1))
    encode = functools.partial(reader.encode, n_jobs=n_jobs)

    def read_now(read: SlowReading, strings: list[str]) -> np.ndarray:
        return read(strings, n_jobs)

    return PassageTable([*texts], passages, ends, reader.stop_words, encode, read_now)


@cached(LRUCache(_KEPT_EXAMPLES), key=lambda *given: given[:2], lock=threading.Lock())
def _table_of_examples(
    reader: PassageReader, sentences: tuple[str, ...], n_jobs: int | None
) -> PassageTable:
    def encode(strings: list[str]) -> np.ndarray:
        if not (reader.model and strings):
            return reader.encode(strings)
        return unit_rows(text_model(reader.model, verbose=False).encode_examples(strings, n_jobs))

    return replace(reader.read_whole([*sentences], n_jobs), encode=encode, _derived={})


def _spelling_vectors(strings: list[str], stop_words: frozenset[str]) -> np.ndarray:
    """With no model, strings are alike if their words share runs of four or five letters."""
    corpus = Cleaning(stop_words).corpus(strings, "The reader of passages")
    hasher = HashingVectorizer(
        analyzer="char_wb", ngram_range=(4, 5), n_features=_SPELLING_WIDTH, norm=None
    )
    of_words = hasher.transform([*map(encodable, corpus.words), ""]).astype(np.float32)
    counts = count_table(corpus.tokens, corpus.ends, of_words.shape[0])
    return unit_rows((counts @ of_words).toarray())
