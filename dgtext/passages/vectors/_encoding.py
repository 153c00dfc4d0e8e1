"""The vectors under a map: from an encoder or from the user, as dense rows of length 1."""

import os
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.base import clone
from sklearn.preprocessing import normalize
from tqdm import tqdm

from dgtext._core._types import Matrix
from dgtext._core._validation import as_table, encodable
from dgtext.encoders._calling import Encoder, encode_rows, is_transformer
from dgtext.encoders._loading import model_address
from dgtext.encoders._sentence_model import sentence_model
from dgtext.geometry.neighbours._search import SAMPLE, sketch_of
from dgtext.io._drafts import FilePath
from dgtext.passages.vectors._joined import JoinedEncoder

_BATCH = 512


def fit_encoder(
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


def choose_sketch(vectors: Matrix) -> sp.csr_array | None:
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
