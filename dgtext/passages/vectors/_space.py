"""The space that a map's vectors lie in, and the way into it for new passages."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.preprocessing import normalize
from tqdm import tqdm

from dgtext._core._types import Matrix
from dgtext._core._validation import as_table, encodable
from dgtext.encoders._calling import (
    Encoder,
    encode_rows,
    is_transformer,
    model_address,
    sentence_model,
)
from dgtext.geometry.neighbours._search import SAMPLE, sketch_of
from dgtext.io._drafts import FilePath
from dgtext.passages._settings import MapSettings, Running
from dgtext.passages.vectors._corpus_vectors import corpus_vectorizer
from dgtext.passages.vectors._joined import JoinedEncoder

OWN, JOINED, USERS = "the corpus's own", "joined with a model's", "the user's"
_BATCH = 512


@dataclass(eq=False, repr=False)
class Space:
    """An encoder, and what makes its vectors dense rows of length 1."""

    encoder: Any  # None if the user gives the vectors.
    sketch: sp.csr_array | None
    width: int  # Of the encoder's vectors.
    kind: str  # Whose the vectors are: OWN, JOINED or USERS.

    @classmethod
    def fitted(
        cls,
        texts: list[str],
        vectors: "Matrix | None",
        settings: MapSettings,
        running: Running,
        is_mixed: bool = False,
    ) -> tuple[Self, np.ndarray]:
        """Learn from the texts, and return their rows too. ``is_mixed`` tells of many languages."""
        encoder, kind, (n_jobs, verbose, _) = settings.encoder, USERS, running
        if settings.model:
            encoder, kind = JoinedEncoder(settings.model), JOINED
            left_out = None if is_mixed else settings.left_out
            vectors = encoder.fit_encode(texts, left_out, n_jobs, verbose, settings.languages)
        else:
            if encoder is None and vectors is None:
                encoder = corpus_vectorizer(len(texts), settings.left_out.stop_words, n_jobs)
                kind = OWN
            encoder, learned = _fit_encoder(encoder, texts)
            if vectors is None:
                vectors = encoded(encoder, texts, n_jobs, verbose) if learned is None else learned
            if kind == OWN and isinstance(encoder, BaseEstimator):
                encoder.set_params(n_jobs=None)  # A later run may be given fewer cores.
        sketch = _choose_sketch(vectors)
        return cls(encoder, sketch, vectors.shape[1], kind), directions(vectors, sketch)

    def rows(self, texts: list[str], vectors: ArrayLike | None, running: Running) -> np.ndarray:
        """Return float32 rows of length 1, or of zeros, for texts or for their ``vectors``."""
        if not texts:
            width = self.width if self.sketch is None else self.sketch.shape[1]
            return np.empty((0, width), np.float32)
        if vectors is None and self.encoder is None:
            raise ValueError("This map was fitted on your own vectors, so pass the new texts' too.")
        if vectors is None:
            given = encoded(self.encoder, texts, running.n_jobs, running.verbose)
        else:
            given = as_table(vectors, len(texts), "vectors", single=True)
        if given.shape[1] != self.width:
            raise ValueError(
                f"The vectors have {given.shape[1]} columns; the map's had {self.width}."
            )
        return directions(given, self.sketch)

    def relearner(
        self, texts: list[str], rows: np.ndarray, running: Running
    ) -> Callable[[np.ndarray], np.ndarray]:
        """Return a function that gives all texts' rows, as learned from those that a mask marks.

        ``rows`` are those that they have now. They stay so if the encoder learns nothing.
        """
        if isinstance(self.encoder, JoinedEncoder) and self.encoder.vectorizers:
            model_rows = self.encoder.model_rows(texts, running.n_jobs, running.verbose)
            return partial(self.encoder.relearned, texts, model_rows)
        if is_transformer(self.encoder):
            return partial(_relearned, self.encoder, texts, rows)
        return lambda _: rows


def _relearned(encoder: Any, texts: list[str], rows: np.ndarray, is_seen: np.ndarray) -> np.ndarray:
    try:
        with warnings.catch_warnings(action="ignore"):  # The fit itself has given them.
            fitted = clone(encoder).fit([*compress(texts, is_seen)])
    except (ValueError, OSError):  # A user's transformer may need every text, or a file of its own.
        return rows
    vectors = encoded(fitted, texts, None, False)
    return directions(vectors, _choose_sketch(vectors))


def _fit_encoder(
    encoder: Encoder | FilePath, texts: list[str]
) -> "tuple[Encoder | str, Matrix | None]":
    """Return the encoder to keep, and the texts' vectors if fitting it has made them."""
    if isinstance(encoder, str | os.PathLike):
        return model_address(encoder), None
    if not is_transformer(encoder):
        return encoder, None
    fitted = clone(encoder)
    if not hasattr(fitted, "fit_transform"):
        return fitted.fit(texts), None
    return fitted, as_table(fitted.fit_transform(texts), len(texts), "encoder", single=True)


def encoded(encoder: Any, texts: list[str], n_jobs: int | None, verbose: bool) -> Matrix:
    """Return the texts' vectors. A blank text's is zero, whatever a model makes of it."""
    if isinstance(encoder, JoinedEncoder):
        return encoder.encode(texts, n_jobs, verbose)
    if is_transformer(encoder):
        return as_table(encoder.transform(texts), len(texts), "encoder", single=True)
    encoder = sentence_model(encoder, verbose) if isinstance(encoder, str) else encoder
    distinct = sorted(dict.fromkeys(texts), key=len)  # A model pads each batch to its longest.
    parts = []
    is_quiet = not verbose or len(texts) == 1
    with tqdm(total=len(distinct), unit=" texts", disable=is_quiet, leave=False) as bar:
        for i in range(0, len(distinct), _BATCH):
            batch = [*map(encodable, distinct[i : i + _BATCH])]
            parts.append(encode_rows(batch, encoder))
            bar.update(len(parts[-1]))
    rows = np.concatenate(parts)
    rows[[not text.strip() for text in distinct]] = 0
    row_of = {text: i for i, text in enumerate(distinct)}
    return as_table(rows[[row_of[text] for text in texts]], len(texts), "encoder", single=True)


def _choose_sketch(vectors: Matrix) -> sp.csr_array | None:
    """Return the projection that makes sparse vectors, such as TF-IDF's, dense and narrow."""
    if isinstance(vectors, np.ndarray):
        return None
    return sketch_of(sp.csr_array(normalize(vectors[:: -(-vectors.shape[0] // SAMPLE)])))


def directions(vectors: Matrix, sketch: sp.csr_array | None) -> np.ndarray:
    """Return float32 rows of length 1, or of zeros."""
    rows = np.empty(
        (vectors.shape[0], (vectors if sketch is None else sketch).shape[1]), np.float32
    )
    for i in range(0, len(rows), SAMPLE):
        block = vectors[i : i + SAMPLE]
        block = block if sketch is None else sp.csr_array(block) @ sketch
        block = np.array(block if isinstance(block, np.ndarray) else block.toarray(), float)
        block /= np.abs(block).max(axis=1, keepdims=True).clip(1e-300)
        rows[i : i + SAMPLE] = block / np.sqrt((block**2).sum(axis=1, keepdims=True)).clip(1)
    return rows
