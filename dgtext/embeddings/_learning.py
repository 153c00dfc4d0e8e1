"""From an encoded corpus to the points of its words, grams and pairs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dgtext._core import _limits
from dgtext._core._targets import Target
from dgtext.embeddings._counts import Stretches, document_frequency, read_stretches
from dgtext.embeddings._keys import gram_table, keyed
from dgtext.embeddings._points import Points
from dgtext.embeddings._slips import slip_table
from dgtext.embeddings._transfer import ROWS, Earlier, Pretrained, linear_map, on_earlier_axes
from dgtext.embeddings.labelled._problem import LabelledProblem
from dgtext.embeddings.labelled._vertices import Classes, axes_needed, first_vertices
from dgtext.embeddings.unlabelled._realize import Realized, add_spelling, gram_points, realize_words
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


class LearningPlan(NamedTuple):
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
    corpus: Corpus, target: Target | None, plan: LearningPlan, rng: np.random.Generator
) -> Learned:
    """Choose the words, and learn their points from co-occurrence or from ``target``."""
    stretches = read_stretches(corpus, plan.min_df, _FEW_LABELLED_WORDS if target else _FEW_WORDS)
    if target and plan.min_df is None and len(stretches.corpus.words) > _LABELLED_WORDS:
        stretches = stretches.first_words(_LABELLED_WORDS)
    words, k = stretches.corpus.words, plan.n_components
    if not words:
        return Learned(words, Points(np.empty((0, k))))
    way_out = "Raise min_df, or lower n_components."
    _limits.check_dense(len(words), (k + 1) * (2 if target else 1), way_out)
    _limits.check_dense(min(len(words), _REALIZED_WORDS), max(_PROFILE_WIDTH, k), way_out)
    prior = np.empty((len(words), 0), np.float32)
    if plan.pretrained:
        prior = plan.pretrained.vectors(words)
    if target is None:
        return _without_labels(stretches, prior, plan, rng)
    return _with_labels(stretches, prior, target, plan, rng)


def _without_labels(
    stretches: Stretches, prior: np.ndarray, plan: LearningPlan, rng: np.random.Generator
) -> Learned:
    words, k = stretches.corpus.words, plan.n_components
    shape = _REALIZED_WORDS, max(_PROFILE_WIDTH, k)
    realized = realize_words(stretches, prior, shape, k, plan.max_iter, rng)
    vectors, spread = realized.vectors, document_frequency(stretches.counts())
    grams, keys = gram_table(words[:_REALIZED_WORDS], k)
    spelling = grams, spread, float(stretches.corpus.lengths.mean())
    add_spelling(vectors, grams, points := gram_points(vectors, *spelling))
    if plan.earlier:
        vectors = on_earlier_axes(realized, words, spread, plan.earlier)
        points = gram_points(vectors, *spelling)
    learned = Learned(words, Points(vectors, keyed(keys, points), None, slip_table(words, spread)))
    if not plan.pretrained:
        return learned
    turn = linear_map(prior, vectors, spread)
    return _with_pretrained_words(learned, plan.pretrained, lambda unseen: unseen @ turn)


def _with_labels(
    stretches: Stretches,
    prior: np.ndarray,
    target: Target,
    plan: LearningPlan,
    rng: np.random.Generator,
) -> Learned:
    corpus, k = stretches.corpus, plan.n_components
    spread = document_frequency(stretches.counts())
    unlabelled_share = float(np.mean(target.weights == 0))
    unlabelled = _unlabelled_part(stretches, prior, target, plan, rng)
    profiles = unlabelled.profiles[:, : _PROFILE_WIDTH if unlabelled_share else 0]
    problem = LabelledProblem(corpus, k, prior, profiles, unlabelled_share)

    classes = plan.earlier.classes if plan.earlier else None
    vertices = first_vertices(target, problem.tfidf, k, classes, rng)
    n_steps, n_axes = max(_STEPS * plan.max_iter, 1), vertices.points.shape[1]
    solution = problem.solve(target, vertices, n_steps, rng)

    spare = unlabelled.vectors[:, : k - n_axes]
    if n_axes < k:
        if plan.earlier:
            new = unlabelled._replace(vectors=spare)
            spare = on_earlier_axes(new, corpus.words, spread, plan.earlier)
        labelled, other = (
            _length(sums, corpus) for sums in (solution.texts, problem.words @ spare)
        )
        spare = spare * (_SPARE_LENGTH * labelled / other)
    grams, pairs = problem.tables(solution)
    vectors = np.hstack([solution.words, spare], dtype=float)
    points = Points(vectors, grams, pairs, slip_table(corpus.words, spread))
    learned = Learned(corpus.words, points, (vertices.classes, vertices.points))

    if plan.cv:
        rows, sums = problem.held_out(target, vertices, plan.cv, n_steps, rng)
        means = np.hstack([sums, problem.words[rows] @ spare]) / corpus.lengths[rows, None].clip(1)
        learned = learned._replace(held_out=(rows, means))
    if not plan.pretrained:
        return learned
    turn = linear_map(prior, spare, spread)
    return _with_pretrained_words(
        learned,
        plan.pretrained,
        lambda unseen: np.c_[problem.unseen_word_points(unseen, solution), unseen @ turn],
    )


def _unlabelled_part(
    stretches: Stretches,
    prior: np.ndarray,
    target: Target,
    plan: LearningPlan,
    rng: np.random.Generator,
) -> Realized:
    """Learn from co-occurrence too, if some texts have no label, or the labels leave axes over."""
    k = plan.n_components
    if not target.weights.all():
        shape = _REALIZED_WORDS, max(_PROFILE_WIDTH, k)
    elif axes_needed(target.kind, len(target.classes)) < k:
        shape = _REALIZED_WORDS if prior.size else _SPARE_WORDS, max(_SPARE_WIDTH, k)
    else:
        nothing = np.empty((len(prior), 0), np.float32)
        return Realized(nothing, nothing)
    return realize_words(stretches, prior, shape, k, plan.max_iter, rng)


def _length(sums: np.ndarray, corpus: Corpus) -> float:
    """Return the typical length of the texts' sums, for which long texts count no more."""
    return float(np.mean(np.linalg.norm(sums, axis=1) / np.sqrt(corpus.lengths.clip(1)))) or 1.0


def _with_pretrained_words(
    learned: Learned, pretrained: Pretrained, project: Callable[[np.ndarray], np.ndarray]
) -> Learned:
    """Add the words that only the pretrained vectors know. ``project`` maps those to points."""
    known = set(learned.words)
    more = [word for word in pretrained.words if word not in known]
    blocks = (more[start : start + ROWS] for start in range(0, len(more), ROWS))
    rows = (
        project(pretrained.vectors(block)) + learned.points.spelled(block)[0] for block in blocks
    )
    points = learned.points._replace(words=np.vstack([learned.points.words, *rows]))
    return learned._replace(words=learned.words + more, points=points)
