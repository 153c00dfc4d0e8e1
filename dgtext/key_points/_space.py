"""The vectors in which key points are sought.

A corpus's own setting, such as its city or "the hotel", would gather passages that share nothing
else. So its directions are taken out. One number is added, which tells "no showers" from "dirty
showers".
"""

import re
from collections import Counter
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from dgtext.geometry._point_sets import unit_rows
from dgtext.key_points._demands import tells_of_absence
from dgtext.passages._table import PassageTable, inner_products
from dgtext.text._words import fold

_ABSENCE_WEIGHT = 0.4
# A word is of the setting if it is in this share of the passages, if it has this cosine with their
# mean, and if the other words of its passages have less in common than this.
_LEAST_SHARE, _LEAST_TYPICAL, _MOST_COHERENT = 0.12, 0.4, 0.185
_LEAST_NAMED = 0.1  # If this share of the passages has a name, names are a setting too.
_LEAST_PASSAGES = 200  # Fewer show no setting.
_WORD_WITHIN = re.compile(r"(?<=[\w,] )\w+")
_NAME_LEAD = 1.5  # A name has a capital so many times as often as it has none.


class SettingWords(NamedTuple):
    """Marks on the terms of a table's ``content``."""

    is_setting: np.ndarray
    is_name: np.ndarray

    @classmethod
    def of(cls, table: PassageTable, languages: tuple[str, ...]) -> Self:
        """Find the words for what all the texts are about, and the names."""
        terms = table.content.terms
        spellings = Counter(word for one in table.spelled for word in _WORD_WITHIN.findall(one))
        capitals = Counter[tuple[str, bool]]()
        for spelling, count in spellings.items():
            capitals[fold(spelling), spelling[0].isupper()] += count
        is_name = [capitals[term, True] > _NAME_LEAD * capitals[term, False] for term in terms]
        has_names = languages[0] != "de"  # There, every noun has a capital.
        return cls(_setting_words(table), np.array(is_name, bool) & has_names)


def _setting_words(table: PassageTable) -> np.ndarray:
    presence, vectors = table.content.presence, table.word_vectors
    spread, is_setting = presence.sum(axis=0), np.zeros(presence.shape[1], bool)
    if len(table.passages) < _LEAST_PASSAGES:
        return is_setting
    typical = inner_products(vectors, unit_rows(table.vectors.mean(axis=0, dtype=float)[None]))[
        :, 0
    ]
    centred = vectors - np.average(vectors, axis=0, weights=spread + 1e-9).astype(np.float32)
    is_frequent = spread > _LEAST_SHARE * len(table.passages)
    for term in np.flatnonzero(is_frequent & (typical > _LEAST_TYPICAL)):
        others = unit_rows(presence[presence[:, [term]].nonzero()[0]] @ centred - centred[term])
        is_setting[term] = np.linalg.norm(others.mean(axis=0)) < _MOST_COHERENT
    return is_setting


class KeyPointSpace(NamedTuple):
    """The mean of some passages' vectors, and the directions of their setting."""

    mean: np.ndarray
    axes: np.ndarray

    @classmethod
    def of(cls, table: PassageTable, at: np.ndarray, setting: SettingWords) -> Self:
        """Learn from the passages at some positions."""
        vectors, presence = table.vectors[at], table.content.presence[at]
        # The mean of a few passages is mostly their own subjects, and so it is shrunk.
        mean = vectors.sum(axis=0, dtype=float) / (len(at) + _LEAST_PASSAGES / 4)
        groups = [*(presence[:, setting.is_setting].toarray().T > 0)]
        if (has_name := presence @ setting.is_name > 0).mean() > _LEAST_NAMED:
            groups += [has_name] * (len(at) >= _LEAST_PASSAGES)
        offsets = [vectors[own].mean(axis=0, dtype=float) - mean for own in groups if own.any()]
        axes = np.linalg.qr(np.reshape(offsets, (-1, len(mean))).T)[0].T
        return cls(mean.astype(np.float32), axes.astype(np.float32))

    def rows(self, table: PassageTable, at: np.ndarray) -> np.ndarray:
        """Return a row of length 1 for each passage at some positions."""
        vectors = table.vectors[at]
        centred = (sp.csr_array(vectors).toarray() if sp.issparse(vectors) else vectors) - self.mean
        centred -= inner_products(inner_products(centred, self.axes), self.axes.T)
        lacks = [tells_of_absence(table.spelled[i]) for i in at]
        extra = _ABSENCE_WEIGHT * np.array(lacks, np.float32)
        return unit_rows(np.column_stack([unit_rows(centred), extra]))
