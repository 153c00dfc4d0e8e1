"""Wide vectors of texts: a pretrained model's and the corpus's own, drawn to their neighbours."""

import warnings
from typing import NamedTuple

import numpy as np

from dgtext._core._saved import SavedPart
from dgtext.clouds._corpus_realizer import CorpusRealizer, fit_realizer, located, points_of
from dgtext.encoders._model_names import ModelName
from dgtext.encoders._text_model import text_model
from dgtext.geometry._point_sets import unit_rows
from dgtext.geometry._projection import Projection
from dgtext.geometry.neighbours._exact import nearest_rows
from dgtext.text._cleaner import TextCleaner, cleaning_of

_WORD_WIDTH, _WIDTH = 64, 192
# Beside the model's vector, each of the corpus's own weighs the first number if every text has a
# label, and the second if none has.
_WORD_WEIGHTS = 0.2, 0.55
_HALF_AXIS = 8  # The words' axis of this number counts half as much as the first.
_KEPT_TEXTS = 10_000  # The vectors of so many fitted texts are kept, to be neighbours.
_NEIGHBOURS = 10
_OWNER = "DGVectorizer"


class ReadingOptions(NamedTuple):
    """The settings that a user may change after the fit."""

    spelling: bool
    n_jobs: int | None


class WideSpace(SavedPart):
    """Gives each text a wide vector. It is learned from texts alone, and never sees a label.

    The corpus's words are learned once for each of the ``cleaners``. Where labels are few, a text
    is then moved towards the fitted texts that are nearest to it, so that a label reaches the
    texts around it. Of the model, only its name is saved.
    """

    def __init__(
        self, model: ModelName | None, cleaners: list[TextCleaner], unlabelled_share: float
    ) -> None:
        self.model = model and text_model(model, False).name
        self.cleaners = cleaners
        self.word_weight = float(np.interp(unlabelled_share, (0, 1), _WORD_WEIGHTS))
        self.pull = unlabelled_share

    def fit(
        self, texts: list[str], n_components: int, reading: ReadingOptions, rng: np.random.Generator
    ) -> list[str]:
        """Learn from all the ``texts``, and return those whose vectors are kept."""
        width = max(_WORD_WIDTH, 0 if self.model else n_components)
        self.realizers = [_wide_words(cleaner, texts, width) for cleaner in self.cleaners]
        distinct = list(dict.fromkeys(texts))
        kept = [distinct[i] for i in np.sort(rng.permutation(len(distinct))[:_KEPT_TEXTS])]
        parts = self._parts(kept, reading)
        self.centrings = [Projection.of(part) for part in parts]
        joined = self._joined(parts)
        self.narrowing = Projection.of(joined, max(_WIDTH, n_components))
        rows = self.narrowing(joined)
        self.neighbours = rows[rows.any(axis=1) & (self.pull > 0)]
        return kept

    def vectors(self, texts: list[str], reading: ReadingOptions) -> np.ndarray:
        """Return a float32 row of length 1 for each text, or zeros if nothing is known of it."""
        rows = self.narrowing(self._joined(self._parts(texts, reading)))
        if not len(self.neighbours):
            return rows
        count = min(_NEIGHBOURS, 1 + len(self.neighbours) // 100)
        found, _ = nearest_rows(rows, self.neighbours, count)
        around = sum(self.neighbours[column] for column in found.T) / np.float32(count)
        return unit_rows(rows + np.float32(self.pull) * around * rows.any(axis=1, keepdims=True))

    def _parts(self, texts: list[str], reading: ReadingOptions) -> list[np.ndarray]:
        """Return the texts' vectors by each cleaner's words, and last by the model."""
        parts = []
        for cleaner, realizer in zip(self.cleaners, self.realizers, strict=True):
            rows = located(realizer, cleaning_of(cleaner).corpus(texts, _OWNER))
            parts.append(points_of(realizer, reading.spelling).means(rows, unit=True))
        if self.model:
            parts.append(text_model(self.model, False).encode(texts, reading.n_jobs))
        return parts

    def _joined(self, parts: list[np.ndarray]) -> np.ndarray:
        centred = [centring(part) for centring, part in zip(self.centrings, parts, strict=True)]
        by_words, by_model = centred[: len(self.realizers)], centred[len(self.realizers) :]
        weighted = [np.float32(self.word_weight) * _faded(part) for part in by_words]
        return np.hstack([*weighted, *by_model])


def _faded(rows: np.ndarray) -> np.ndarray:
    """Let the first axes of the words count most. A few labels can tell little of the others."""
    return unit_rows(rows / np.sqrt(1 + np.arange(rows.shape[1], dtype=np.float32) / _HALF_AXIS))


def _wide_words(cleaner: TextCleaner, texts: list[str], width: int) -> CorpusRealizer:
    # The realization of the words' graph adds nothing at this width.
    realizer = CorpusRealizer(width, random_state=0, max_iter=0)
    with warnings.catch_warnings():  # Another part of the vector may know the texts.
        warnings.filterwarnings("ignore", "The texts have no word")
        fit_realizer(realizer, cleaning_of(cleaner).corpus(texts, _OWNER), None, None, None)
    return realizer
