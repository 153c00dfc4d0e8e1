"""A logistic regression that starts from what the themes' own words say, and learns the rest.

People judge whole texts, but the evidence is in passages. So a text's logit is a soft maximum of
its passages' logits, and the passage likeliest to bear a theme takes the credit or the blame.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp
from scipy.optimize import minimize
from scipy.special import expit

from dgtext._core._saved import SavedPart
from dgtext.coding.themes._meanings import ENOUGH, Centre, Evidence
from dgtext.passages._digests import Lookup
from dgtext.passages._table import PassageTable
from dgtext.text._corpus import smoothed_idf

_SLOPE, _KEYWORD_LOGIT = 7.0, 6.0
# The prior standard deviations of the weights, for 200 judgements.
_SIGN_SCALES = np.array([0.7, 1.0, 2.0, 0.6, 1.0], np.float32)  # As in ``Signs.stacked``.
_KEYWORD_SIGN, _CONSTANT_SIGN = 2, 3
_VECTOR_SCALE, _WORD_SCALE = 2.5, 2.0
_USUAL_JUDGEMENTS, _PENALTY_GROWTH = 200, 0.15
_RARE_POWER, _YES_WEIGHT = 0.55, 2.6
_SOFTNESS = 0.15
_MOST_YES_FOR_A_NO = 3  # Any more are balanced by texts that keep their first probabilities.
_STEADYING_TEXTS = 300
_STEPS = 40


class Signs(NamedTuple):
    """What a theme's own words say of each passage. Each part is passages by themes."""

    evidence: Evidence
    has_keyword: np.ndarray

    def first_logits(self) -> np.ndarray:
        """Return the logits that hold before any judgement."""
        logits = _SLOPE * (self.evidence.strength - ENOUGH)
        return np.where(self.has_keyword, logits.clip(_KEYWORD_LOGIT), logits)

    def stacked(self) -> np.ndarray:
        """Return the tables for which each theme learns one weight."""
        strength, match, withheld = self.evidence
        parts = strength - ENOUGH, match - ENOUGH, self.has_keyword, np.ones_like(match), withheld
        return np.array(parts, np.float32)


class Judged(NamedTuple):
    """Some texts, and a row of judgements for each."""

    table: PassageTable
    signs: Signs
    cells: np.ndarray


@dataclass(eq=False, repr=False)
class Corrections(SavedPart):
    """What the judgements add to the first logits. Each table has a column for each theme."""

    sign_weights: np.ndarray
    vector_weights: np.ndarray
    word_weights: Lookup

    @classmethod
    def of(cls, sources: list[Judged], centre: Centre) -> Self:
        """Learn from the judged texts of some sources, of which the first is the corpus."""
        lesson = _Lesson.of(sources, centre)
        signs, vectors, words = lesson.parts(lesson.solved())
        word_weights = Lookup(lesson.known_words, words * lesson.word_scales[:, None])
        return cls(signs * _SIGN_SCALES[:, None], vectors * _VECTOR_SCALE, word_weights)

    def logits(self, table: PassageTable, signs: Signs, centre: Centre) -> np.ndarray:
        """Return a logit for each passage and theme."""
        from_signs = sum(signs.stacked() * self.sign_weights[:, None])
        from_vectors = centre.products(table.vectors, self.vector_weights.T)
        from_words = table.content.weighed(self.word_weights)
        return signs.first_logits() + from_signs + from_vectors + from_words

    def stricter(self, logits: np.ndarray) -> Self:
        """Lower each theme's logits by so much, but for the passages that hold a keyword."""
        change = np.zeros_like(self.sign_weights)
        change[_KEYWORD_SIGN], change[_CONSTANT_SIGN] = logits, -logits
        return replace(self, sign_weights=self.sign_weights + change)


class _Lesson(NamedTuple):
    """The passages of the texts that are learned from, scaled so that each weight's prior is 1."""

    first_logits: np.ndarray
    signs: np.ndarray
    vectors: np.ndarray
    words: sp.csr_array
    known_words: np.ndarray
    word_scales: np.ndarray
    lengths: np.ndarray  # Each text's number of passages.
    targets: np.ndarray  # Texts by themes.
    weights: np.ndarray

    @classmethod
    def of(cls, sources: list[Judged], centre: Centre) -> Self:
        targets, weights = _weighted_targets(sources)
        is_taught = weights.any(axis=1)
        texts = np.split(
            is_taught, np.cumsum([len(source.cells) for source in sources[:-1]], dtype=int)
        )
        chosen = [(s, np.flatnonzero(t[s.table.rows])) for s, t in zip(sources, texts, strict=True)]
        known = np.unique(
            np.concatenate([source.table.content.held_by(at) for source, at in chosen])
        )
        scales = _WORD_SCALE * _rarities(sources[0].table, known)
        words = sp.vstack([source.table.content.features(at, known) for source, at in chosen])
        signs = np.hstack([source.signs.stacked()[:, at] for source, at in chosen])
        vectors = np.vstack([source.table.vectors[at] for source, at in chosen])
        return cls(
            first_logits=np.vstack([source.signs.first_logits()[at] for source, at in chosen]),
            signs=signs * _SIGN_SCALES[:, None, None],
            vectors=_VECTOR_SCALE * centre.centred(vectors),
            words=sp.csr_array(words * scales),
            known_words=known,
            word_scales=scales,
            lengths=np.hstack([np.diff(source.table.ends) for source in sources])[is_taught],
            targets=targets[is_taught],
            weights=weights[is_taught],
        )

    def solved(self) -> np.ndarray:
        """Return the weights of all the themes, as one flat array."""
        n_weights = len(self.signs) + self.vectors.shape[1] + self.words.shape[1]
        start = np.zeros(n_weights * self.targets.shape[1])
        if not len(self.targets):
            return start
        options = {"maxiter": _STEPS, "maxcor": 5, "ftol": 1e-4}
        return minimize(self._loss, start, jac=True, method="L-BFGS-B", options=options).x

    def parts(self, flat: np.ndarray) -> list[np.ndarray]:
        """Return the weights of the signs, of the vectors and of the words."""
        table = flat.reshape(-1, self.targets.shape[1]).astype(np.float32)
        return np.split(table, np.cumsum([len(self.signs), self.vectors.shape[1]]))

    def _loss(self, flat: np.ndarray) -> tuple[float, np.ndarray]:
        signs, vectors, words = self.parts(flat)
        logits = self.first_logits + np.einsum("spt,st->pt", self.signs, signs)
        logits += self.vectors @ vectors + self.words @ words
        text_logits, credits = _soft_maxima(logits, self.lengths)
        losses = self.weights * (np.logaddexp(0, text_logits) - self.targets * text_logits)
        errors = self.weights * (expit(text_logits) - self.targets)
        blame = credits * errors.repeat(self.lengths, axis=0)
        slopes = np.einsum("spt,pt->st", self.signs, blame)
        gradient = np.vstack([slopes, self.vectors.T @ blame, self.words.T @ blame]).ravel()
        penalty = (max(len(self.targets), 50) / _USUAL_JUDGEMENTS) ** _PENALTY_GROWTH
        return losses.sum(dtype=float) + penalty * (flat @ flat) / 2, gradient + penalty * flat


def _soft_maxima(logits: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each text's logits, and each passage's share in them."""
    starts = lengths.cumsum() - lengths
    highest = np.maximum.reduceat(logits, starts)
    powers = np.exp(((logits - highest.repeat(lengths, axis=0)) / _SOFTNESS).clip(-30))
    sums = np.add.reduceat(powers, starts)
    return highest + _SOFTNESS * np.log(sums), powers / sums.repeat(lengths, axis=0)


def _weighted_targets(sources: list[Judged]) -> tuple[np.ndarray, np.ndarray]:
    """Return each cell's target and weight, for the texts of each source in turn.

    A yes weighs more, the rarer its theme is, or a rare theme would never be given.
    """
    corpus, cells = sources[0], np.vstack([source.cells for source in sources])
    n_yes, n_no = (cells == 1).sum(axis=0), (cells == 0).sum(axis=0)
    yes_weights = _YES_WEIGHT * ((n_no + 1) / (n_yes + 1)).clip(1) ** _RARE_POWER
    targets, weights = np.nan_to_num(cells), (cells == 1) * yes_weights + (cells == 0)
    if (surplus := (n_yes - _MOST_YES_FOR_A_NO * n_no).clip(0)).any():
        rows = _steadying_texts(corpus)
        first = expit(corpus.table.by_text(corpus.signs.first_logits())[rows])
        is_open = np.isnan(cells[rows])
        targets[rows] += is_open * first
        weights[rows] += is_open * surplus / max(len(rows), 1)
    return targets, weights.astype(np.float32)


def _steadying_texts(corpus: Judged) -> np.ndarray:
    """Draw texts that are not wholly judged. A theme with only examples would else take all."""
    rows = np.flatnonzero(np.isnan(corpus.cells).any(axis=1) & corpus.table.is_written)
    return rows[np.argsort(corpus.table.text_digests[rows])[:_STEADYING_TEXTS]]


def _rarities(table: PassageTable, known: np.ndarray) -> np.ndarray:
    """Return the idf of some words in the corpus, as a share of the usual one."""
    content, order = table.content, np.argsort(table.content.digests)
    spread = np.bincount(content.presence.indices, minlength=len(order))
    spreads = Lookup(content.digests[order], spread[order, None]).rows_of(known, 0)[:, 0]
    n_passages = int(table.has_words.sum())
    usual = smoothed_idf(n_passages, np.array(n_passages / 100))
    return (smoothed_idf(n_passages, spreads) / usual).astype(np.float32)
