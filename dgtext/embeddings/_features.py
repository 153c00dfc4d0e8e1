"""The pairs and the character n-grams of a corpus, as sparse tables of bounded size."""

import numpy as np
import scipy.sparse as sp

from dgtext.embeddings._counts import count_table, document_frequency
from dgtext.embeddings._keys import gram_keys, pair_keys
from dgtext.text._corpus import NO_RUNS, Corpus, expand

_PAIRS, _GRAMS = 2**18, 2**17  # At most.
_NUMBERS = 2**24  # In either table, so that wide vectors go to fewer of them.


def pair_table(corpus: Corpus, width: int) -> tuple[sp.csr_array, np.ndarray]:
    """Count each text's pairs of neighbouring words. Return the table, and its columns' keys."""
    keys = pair_keys(corpus.tokens, corpus.ends, len(corpus.words))
    return _widespread(keys, corpus.ends, 1, min(_PAIRS, _NUMBERS // width))


def gram_table(words: list[str], width: int) -> tuple[sp.csr_array, np.ndarray]:
    """Return each word's share of the grams that two words hold, and the columns' keys."""
    keys, ends, scales = gram_keys(words)
    table, keys = _widespread(keys, ends, 2, min(_GRAMS, _NUMBERS // width))
    table.data *= scales.astype(np.float32).repeat(np.diff(table.indptr))
    return table, keys


def _widespread(
    keys: np.ndarray, ends: np.ndarray, least: int, most: int
) -> tuple[sp.csr_array, np.ndarray]:
    """Count the keys that ``least`` rows hold, or more if over ``most`` keys would be left."""
    import pandas as pd

    codes, keys = pd.factorize(keys)
    codes = codes.astype(np.int32)
    spread = document_frequency(count_table(codes, ends, len(keys))) * (keys != 0)
    if len(keys) > most:
        least = max(least, np.partition(spread, -most - 1)[-most - 1] + 1)
    kept = np.flatnonzero(spread >= least)
    # In falling order, the solver's loops have lengths that a processor foresees.
    kept = kept[np.argsort(-spread[kept].clip(max=2**15 - 1).astype(np.int16), kind="stable")]
    new = np.full(len(keys), -1, np.int32)
    new[kept] = np.arange(len(kept))
    return count_table(*expand(codes, ends, new, NO_RUNS), len(kept)), keys[kept]
