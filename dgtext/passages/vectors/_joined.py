"""A pretrained model's vectors, joined with the corpus's own."""

import copy
import warnings
from itertools import compress, repeat

import numpy as np
import scipy.sparse as sp
from sklearn.base import clone
from sklearn.preprocessing import normalize

from dgtext._core._saved import SavedPart
from dgtext.embeddings._counts import count_table, document_frequency
from dgtext.encoders._model_names import ModelName
from dgtext.encoders._text_model import TOKENS, text_model
from dgtext.features._vectorizer import DGVectorizer
from dgtext.geometry._point_sets import unit_rows
from dgtext.geometry._projection import Projection
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import LeftOut
from dgtext.passages._table import respelled
from dgtext.passages.vectors._corpus_vectors import FEW_TEXTS, are_short, corpus_vectorizer
from dgtext.text._cleaning import Cleaning
from dgtext.text._corpus import Corpus, smoothed_idf

_MODEL_WIDTH, _WIDTH = 128, 96
# Beside the model's vector: the corpus's own, without and with the function words.
_WEIGHTS_IF_SHORT, _WEIGHTS_IF_FEW, _WEIGHTS_IF_LONG = (0.5, 0.4), (0.8,), (1.0,)
# A corpus of up to the first number of tokens is read whole. Of a larger one, the second is read.
WHOLE_TOKENS, SAMPLE_TOKENS = 500_000, 300_000
CUT_CHARACTERS = 2_500_000  # The model still has the passages of so many, from the coder.
_BLOCK = 20_000  # Texts at one time, and enough to find the main axes.
_QUICK = 100  # So few texts need no progress bar.
_RIDGE = 0.3
_STEPS = 25  # Of conjugate gradients.


class Student(SavedPart):
    """Learns from the model's vectors of a sample, by ridge regression.

    It reads a text's words, by TF-IDF. It also reads the corpus's own vector of the text, which
    knows the words that the sample lacks.
    """

    vocabulary: dict[str, int]
    idf: np.ndarray
    weights: np.ndarray

    def __init__(self, texts: list[str], corpus_rows: np.ndarray, goals: np.ndarray) -> None:
        corpus = Cleaning().corpus(texts, "CorpusMap")
        # The corpus's own order of words is not the same in every run, and would change rounding.
        words = sorted(compress(corpus.words, corpus.counts()))
        self.vocabulary = {word: column for column, word in enumerate(words)}
        self.idf = smoothed_idf(len(texts), document_frequency(self._counts(corpus))[:-1])
        self.weights = _ridge(self._features(texts, corpus_rows), goals)

    def __call__(self, texts: list[str], corpus_rows: np.ndarray) -> np.ndarray:
        """Return the vectors that the model would give, as nearly as the words tell."""
        return self._features(texts, corpus_rows) @ self.weights

    def _features(self, texts: list[str], corpus_rows: np.ndarray) -> sp.csr_array:
        words = self._counts(Cleaning().corpus(texts, "CorpusMap"))
        words.data = np.sqrt(words.data) * self.idf[words.indices]
        return sp.hstack([normalize(words), sp.csr_array(corpus_rows)], "csr", np.float32)

    def _counts(self, corpus: Corpus) -> sp.csr_array:
        """Count the known words of each text. One more column stays empty, so there is one."""
        columns = np.fromiter(map(self.vocabulary.get, corpus.words, repeat(-1)), np.int32)
        return count_table(*corpus.renumbered(columns), len(self.vocabulary) + 1)


class JoinedEncoder(SavedPart):
    """Gives each text one vector, from a pretrained model and from the corpus's own words.

    The model knows the language, and the corpus knows its jargon and the whole of a long text.
    Of the model, only its name is saved.
    """

    model_name: ModelName
    weights: tuple[float, ...]  # Of the vectorizers' parts. The model's part weighs 1.
    vectorizers: list[DGVectorizer]
    centrings: list[Projection]
    narrowing: Projection
    joining: Projection
    student: Student | None = None
    cutter: PassageReader | None = None  # If there is one, a text is the mean of its passages.

    def __init__(self, name: ModelName) -> None:
        self.model_name = name

    def fit_encode(
        self,
        texts: list[str],
        left_out: LeftOut | None,
        n_jobs: int | None,
        verbose: bool,
        languages: tuple[str, ...],
        means: np.ndarray | None = None,
    ) -> np.ndarray:
        """Learn from the texts, and return their vectors.

        Without ``left_out`` the model is used alone. That is for texts in several languages, which
        their own words would keep apart. If the ``means`` of the model's vectors of each text's
        passages are known, the model reads nothing.
        """
        corpus_rows = self._learn_corpus_rows(texts, left_out, n_jobs)
        if (left_out and sum(map(len, texts)) <= CUT_CHARACTERS) or means is not None:
            self.cutter = PassageReader(languages or ("en",), None)
        sample = _sample(texts) if left_out and not self.cutter else np.arange(len(texts))
        read = self._read([texts[i] for i in sample], n_jobs, verbose) if means is None else means
        self.narrowing = Projection.of(read, _MODEL_WIDTH)
        model_rows = self.narrowing(read)
        if len(sample) == len(texts):
            joined = np.hstack([model_rows, corpus_rows])
            self.joining = Projection.of(joined, _WIDTH)
            return self.joining(joined)

        # The sample gets the student's vectors too, or it would form topics of its own.
        self.student = Student([texts[i] for i in sample], corpus_rows[sample], model_rows)
        some = slice(None, None, 1 + len(texts) // _BLOCK)
        self.joining = Projection.of(self._joined(texts[some], corpus_rows[some]), _WIDTH)
        return self._in_blocks(texts, corpus_rows)

    def encode(
        self, texts: list[str], n_jobs: int | None = None, verbose: bool = False
    ) -> np.ndarray:
        """Return a float32 row of length 1 for each text, or zeros for a blank one."""
        return self._in_blocks(texts, self._corpus_rows(texts), n_jobs, verbose)

    def encode_with(self, texts: list[str], means: np.ndarray) -> np.ndarray:
        """Encode texts for which the mean of the model's vectors of their passages is known."""
        return self.joining(np.hstack([self.narrowing(means), self._corpus_rows(texts)]))

    def model_rows(self, texts: list[str], n_jobs: int | None, verbose: bool) -> np.ndarray:
        """Return the model's part of the texts' vectors."""
        return self._model_rows(texts, self._corpus_rows(texts), n_jobs, verbose)

    def relearned(
        self, texts: list[str], model_rows: np.ndarray, is_seen: np.ndarray
    ) -> np.ndarray:
        """Return the texts' vectors, had the corpus's part been learned from some of them only."""
        twin = copy.copy(self)
        twin.vectorizers = clone(self.vectorizers)
        twin._fit_vectorizers([*compress(texts, is_seen)])
        joined = np.hstack([model_rows, twin._corpus_rows(texts)])
        return Projection.of(joined[is_seen][:: 1 + len(texts) // _BLOCK], _WIDTH)(joined)

    def _corpus_rows(self, texts: list[str]) -> np.ndarray:
        learned = [np.asarray(step.transform(texts)) for step in self.vectorizers]
        return self._weighted(learned, len(texts))

    def _learn_corpus_rows(
        self, texts: list[str], left_out: LeftOut | None, n_jobs: int | None
    ) -> np.ndarray:
        weights = _weights(texts)
        stop_lists = [left_out.stop_words, left_out.banned][: len(weights)] if left_out else []
        self.weights = weights[: len(stop_lists)]
        self.vectorizers = [corpus_vectorizer(len(texts), words, n_jobs) for words in stop_lists]
        return self._fit_vectorizers(texts)

    def _fit_vectorizers(self, texts: list[str]) -> np.ndarray:
        with warnings.catch_warnings():  # The model can read texts that have no word for us.
            warnings.filterwarnings("ignore", "The texts have no word")
            learned = [np.asarray(step.fit_transform(texts)) for step in self.vectorizers]
        for step in self.vectorizers:
            step.set_params(n_jobs=None)  # A later run may be given fewer cores.
        self.centrings = [Projection.of(vectors) for vectors in learned]
        return self._weighted(learned, len(texts))

    def _in_blocks(
        self,
        texts: list[str],
        corpus_rows: np.ndarray,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> np.ndarray:
        blocks = (slice(start, start + _BLOCK) for start in range(0, len(texts), _BLOCK))
        joined = (self._joined(texts[b], corpus_rows[b], n_jobs, verbose) for b in blocks)
        return np.concatenate([self.joining(block) for block in joined])

    def _joined(
        self,
        texts: list[str],
        corpus_rows: np.ndarray,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> np.ndarray:
        return np.hstack([self._model_rows(texts, corpus_rows, n_jobs, verbose), corpus_rows])

    def _model_rows(
        self, texts: list[str], corpus_rows: np.ndarray, n_jobs: int | None, verbose: bool
    ) -> np.ndarray:
        if self.student:
            return unit_rows(self.student(texts, corpus_rows))
        return self.narrowing(self._read(texts, n_jobs, verbose))

    def _read(self, texts: list[str], n_jobs: int | None, verbose: bool) -> np.ndarray:
        model = text_model(self.model_name, verbose)
        parts, ends = self.cutter.cut(texts) if self.cutter else (texts, None)
        # Spelled as the coder spells them, the model has many of these parts already.
        stop_words = self.cutter.stop_words if self.cutter else frozenset()
        parts = [respelled(part, stop_words) for part in parts]
        vectors = model.encode(parts, n_jobs, verbose and len(texts) > _QUICK)
        return vectors if ends is None else passage_means(parts, vectors, ends[:-1])

    def _weighted(self, learned: list[np.ndarray], n_texts: int) -> np.ndarray:
        parts = zip(self.weights, self.centrings, learned, strict=True)
        weighted = (np.float32(weight) * centred(part) for weight, centred, part in parts)
        return np.hstack([np.empty((n_texts, 0), np.float32), *weighted])


def passage_means(passages: list[str], vectors: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return the direction of each run of passages that begins at one of the ``starts``."""
    weights = np.sqrt([*map(len, passages)], dtype=np.float32)[:, None]
    return unit_rows(np.add.reduceat(weights * unit_rows(vectors), starts))


def _weights(texts: list[str]) -> tuple[float, ...]:
    if not are_short(texts):
        return _WEIGHTS_IF_LONG
    return _WEIGHTS_IF_SHORT if len(texts) >= FEW_TEXTS else _WEIGHTS_IF_FEW


def _sample(texts: list[str]) -> np.ndarray:
    """Return the positions of the texts that the model reads: all, if that is quick enough."""
    first = np.array([*{text: i for i, text in enumerate(texts)}.values()])
    # A token is about four characters, and each call of the model costs as much as a few more.
    tokens = np.minimum([len(texts[i]) // 4 + 2 for i in first], TOKENS)
    if tokens.sum() <= WHOLE_TOKENS:
        return np.arange(len(texts))
    order = np.random.default_rng(0).permutation(len(first))
    return np.sort(first[order[tokens[order].cumsum() <= SAMPLE_TOKENS]])


def _ridge(features: sp.csr_array, goals: np.ndarray) -> np.ndarray:
    """Solve for all columns of ``goals`` at once. scikit-learn takes one at a time."""
    transposed = features.T.tocsr()
    residual = transposed @ goals
    weights, direction = np.zeros_like(residual), residual.copy()
    squares = np.einsum("ij,ij->j", residual, residual)
    for _ in range(_STEPS):
        image = transposed @ (features @ direction) + np.float32(_RIDGE) * direction
        lengths = squares / np.einsum("ij,ij->j", direction, image).clip(1e-30)
        weights += lengths * direction
        residual -= lengths * image
        earlier, squares = squares, np.einsum("ij,ij->j", residual, residual)
        direction = residual + squares / earlier.clip(1e-30) * direction
    return weights
