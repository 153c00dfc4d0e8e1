"""From an encoded corpus to the points of its words, grams and pairs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dgtext._core import _limits
from dgtext._core._targets import Target
from dgtext.embeddings._counts import Passages, document_frequency, read_passages
from dgtext.embeddings._features import gram_table
from dgtext.embeddings._keys import keyed
from dgtext.embeddings._labelled import LabelledProblem
from dgtext.embeddings._points import Points
from dgtext.embeddings._slips import slip_table
from dgtext.embeddings._transfer import ROWS, Earlier, Pretrained, linear_map, on_earlier_axes
from dgtext.embeddings._unlabelled import Realized, add_spelling, gram_points, realize_words
from dgtext.embeddings._vertices import Classes, axes_needed, first_vertices
from dgtext.text._corpus import Corpus

_PROFILE_WIDTH = 96  # Many more than the usual K, and whole vector instructions.
# Rarer words get no profile and no vertex, each of which takes a kilobyte. They are placed after.
_REALIZED_WORDS = 100_000
_SPARE_WORDS, _SPARE_WIDTH = 2000, 48  # The same two, for axes that labels leave over.
_SPARE_LENGTH = 0.5  # Those axes make this much of a text's vector, beside the labelled ones.
# With no more recurring words than this, even a word seen once is needed. Labels can place one.
_FEW_WORDS, _FEW_LABELLED_WORDS = 2000, 30_000
_LABELLED_WORDS = 200_000  # At most, unless min_df is set.
_STEPS = 2  # Of the labelled problem, for each of max_iter.


class Settings(NamedTuple):
    """The estimator's parameters, and what the fit starts from."""

    n_components: int
    min_df: int | None
    max_iter: int
    cv: int | None
    earlier: Earlier | None
    pretrained: Pretrained | None


class Learned(NamedTuple):
    """The kept words, the most widespread first, and what goes with them."""

    words: list[str]
    points: Points
    classes: Classes | None = None
    held_out: tuple[np.ndarray, np.ndarray] | None = None  # Labelled texts, and their means.


def learn(
    corpus: Corpus, target: Target | None, settings: Settings, rng: np.random.Generator
) -> Learned:
    """Choose the words, and learn their points from co-occurrence or from ``target``."""
    passages = read_passages(corpus, settings.min_df, _FEW_LABELLED_WORDS if target else _FEW_WORDS)
    if target and settings.min_df is None and len(passages.corpus.words) > _LABELLED_WORDS:
        passages = passages.first_words(_LABELLED_WORDS)
    words, k = passages.corpus.words, settings.n_components
    if not words:
        return Learned(words, Points(np.empty((0, k))))
    way_out = "Raise min_df, or lower n_components."
    _limits.check_dense(len(words), (k + 1) * (2 if target else 1), way_out)
    _limits.check_dense(min(len(words), _REALIZED_WORDS), max(_PROFILE_WIDTH, k), way_out)
    prior = np.empty((len(words), 0), np.float32)
    if settings.pretrained:
        prior = settings.pretrained.vectors(words)
    if target is None:
        return _without_labels(passages, prior, settings, rng)
    return _with_labels(passages, prior, target, settings, rng)


def _without_labels(
    passages: Passages, prior: np.ndarray, settings: Settings, rng: np.random.Generator
) -> Learned:
    words, k = passages.corpus.words, settings.n_components
    shape = _REALIZED_WORDS, max(_PROFILE_WIDTH, k)
    realized = realize_words(passages, prior, shape, k, settings.max_iter, rng)
    vectors, spread = realized.vectors, document_frequency(passages.counts())
    grams, keys = gram_table(words[:_REALIZED_WORDS], k)
    spelling = grams, spread, float(passages.corpus.lengths.mean())
    add_spelling(vectors, grams, points := gram_points(vectors, *spelling))
    if settings.earlier:
        vectors = on_earlier_axes(realized, words, spread, settings.earlier)
        points = gram_points(vectors, *spelling)
    learned = Learned(words, Points(vectors, keyed(keys, points), None, slip_table(words, spread)))
    if not settings.pretrained:
        return learned
    turn = linear_map(prior, vectors, spread)
    return _with_pretrained_words(learned, settings.pretrained, lambda own: own @ turn)


def _with_labels(
    passages: Passages,
    prior: np.ndarray,
    target: Target,
    settings: Settings,
    rng: np.random.Generator,
) -> Learned:
    corpus, k = passages.corpus, settings.n_components
    spread, partly = document_frequency(passages.counts()), not target.weights.all()
    unlabelled = Realized(*[np.empty((len(spread), 0), np.float32)] * 2)
    if partly or axes_needed(target.kind, len(target.classes)) < k:
        n_words = _REALIZED_WORDS if partly or prior.size else _SPARE_WORDS
        shape = n_words, max(_PROFILE_WIDTH if partly else _SPARE_WIDTH, k)
        unlabelled = realize_words(passages, prior, shape, k, settings.max_iter, rng)
    profiles = unlabelled.profiles[:, : _PROFILE_WIDTH * partly]
    problem = LabelledProblem(corpus, k, prior, profiles, float(np.mean(target.weights == 0)))

    classes = settings.earlier.classes if settings.earlier else None
    vertices = first_vertices(target, problem.tfidf, k, classes, rng)
    n_steps, n_axes = max(_STEPS * settings.max_iter, 1), vertices.points.shape[1]
    solution = problem.solve(target, vertices, n_steps, rng)

    spare = unlabelled.vectors[:, : k - n_axes]
    if n_axes < k:
        if settings.earlier:
            new = unlabelled._replace(vectors=spare)
            spare = on_earlier_axes(new, corpus.words, spread, settings.earlier)
        own, other = (_length(sums, corpus) for sums in (solution.texts, problem.words @ spare))
        spare = spare * (_SPARE_LENGTH * own / other)
    grams, pairs = problem.tables(solution)
    vectors = np.hstack([solution.words, spare], dtype=float)
    points = Points(vectors, grams, pairs, slip_table(corpus.words, spread))
    learned = Learned(corpus.words, points, (vertices.classes, vertices.points))

    if settings.cv:
        rows, sums = problem.held_out(target, vertices, settings.cv, n_steps, rng)
        means = np.hstack([sums, problem.words[rows] @ spare]) / corpus.lengths[rows, None].clip(1)
        learned = learned._replace(held_out=(rows, means))
    if not settings.pretrained:
        return learned
    turn = linear_map(prior, spare, spread)
    return _with_pretrained_words(
        learned, settings.pretrained, lambda own: np.c_[problem.place(own, solution), own @ turn]
    )


def _length(sums: np.ndarray, corpus: Corpus) -> float:
    """Return the typical length of the texts' sums, for which long texts count no more."""
    return float(np.mean(np.linalg.norm(sums, axis=1) / np.sqrt(corpus.lengths.clip(1)))) or 1.0


def _with_pretrained_words(
    learned: Learned, pretrained: Pretrained, place: Callable[[np.ndarray], np.ndarray]
) -> Learned:
    """Add the words that only the pretrained vectors know. ``place`` maps those to points."""
    known = set(learned.words)
    more = [word for word in pretrained.words if word not in known]
    blocks = (more[start : start + ROWS] for start in range(0, len(more), ROWS))
    rows = (place(pretrained.vectors(own)) + learned.points.spelled(own)[0] for own in blocks)
    points = learned.points._replace(words=np.vstack([learned.points.words, *rows]))
    return learned._replace(words=learned.words + more, points=points)
