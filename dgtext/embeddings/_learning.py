"""From an encoded corpus to the points of its words, grams and pairs."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dgtext._core import _limits
from dgtext._core._targets import Target
from dgtext.embeddings._counts import Passages, count_table, document_frequency, read_passages
from dgtext.embeddings._descent import P
from dgtext.embeddings._features import gram_table
from dgtext.embeddings._keys import keyed
from dgtext.embeddings._labelled import LabelledProblem
from dgtext.embeddings._points import Points
from dgtext.embeddings._products import product
from dgtext.embeddings._unlabelled import linear_map, realized_words, with_spelling
from dgtext.embeddings._vertices import first_vertices
from dgtext.geometry._axes import unit
from dgtext.text._corpus import Corpus, Located

_PROFILE_WIDTH = 96  # Many more than the usual K, and whole vector instructions.
# Rarer words get no profile and no vertex, each of which takes a kilobyte. They are placed after.
_REALIZED_WORDS = 100_000
_FEW_WORDS, _FEW_LABELLED_WORDS = 2000, 30_000
_LABELLED_WORDS = 200_000


class Pretrained(NamedTuple):
    words: list[str]
    vectors: Callable[[list[str]], np.ndarray]


class Earlier(NamedTuple):
    rows: Callable[[list[str]], np.ndarray]
    vectors: np.ndarray
    vertices: tuple[list[Any], np.ndarray] | None


class Settings(NamedTuple):
    n_components: int
    min_df: int | None
    max_iter: int
    cv: int | None
    earlier: Earlier | None
    pretrained: Pretrained | None


class Learned(NamedTuple):
    words: list[str]
    points: Points
    vertices: tuple[list[Any], np.ndarray] | None = None
    held_out: tuple[np.ndarray, np.ndarray] | None = None


def learn(
    corpus: Corpus, target: Target | None, settings: Settings, rng: np.random.Generator
) -> Learned:
    n_components = settings.n_components
    passages = read_passages(corpus, settings.min_df, _FEW_LABELLED_WORDS if target else _FEW_WORDS)
    if target and settings.min_df is None and len(passages.corpus.words) > _LABELLED_WORDS:
        passages = passages.first_words(_LABELLED_WORDS)
    words = passages.corpus.words
    if not words:
        return Learned(words, Points(np.empty((0, n_components)), None, None))
    way_out = "Raise min_df, or lower n_components."
    _limits.check_dense(len(words), n_components + 1, way_out)
    _limits.check_dense(min(len(words), _REALIZED_WORDS), max(_PROFILE_WIDTH, n_components), way_out)
    prior = np.empty((len(words), 0), np.float32)
    spread = document_frequency(passages.counts())
    if settings.pretrained:
        prior = settings.pretrained.vectors(words)
    if target is None:
        return _without_labels(passages, spread, prior, settings, rng)
    return _with_labels(passages, spread, prior, target, settings, rng)


def _without_labels(passages, spread, prior, settings, rng) -> Learned:
    words, k = passages.corpus.words, settings.n_components
    width = max(_PROFILE_WIDTH, k)
    vectors, wide = realized_words(passages, k, width, _REALIZED_WORDS, prior, settings.max_iter, rng)
    grams, keys = gram_table(words[:_REALIZED_WORDS], k)
    if settings.earlier:
        vectors = _on_earlier_axes(vectors, wide, words, spread, settings.earlier, 0)
    vectors, gram_points = with_spelling(vectors, grams, spread)
    learned = Learned(words, Points(vectors, keyed(keys, gram_points), None))
    if settings.pretrained:
        turn = linear_map(prior, vectors, spread ** P("XS", .5))
        learned = _extended(learned, settings.pretrained, turn, 0)
    return learned


def _with_labels(passages, spread, prior, target, settings, rng) -> Learned:
    corpus, k = passages.corpus, settings.n_components
    n_spare = k - (1 if target.kind == "continuous" else len(target.classes) - (target.kind == "multiclass"))
    partly = not target.weights.all()
    priors = P("LP", 1) * prior
    if partly or n_spare > 0:
        width = max(_PROFILE_WIDTH if partly else int(P("SW", 48)), k)
        n_realized = _REALIZED_WORDS if partly or prior.size else int(P("SR", 2000))
        spare, wide = realized_words(passages, k, width, n_realized, prior, settings.max_iter * (n_spare > 0), rng)
    if partly:
        wide = wide[:, :width]
        wide = np.pad(wide, [(0, len(prior) - len(wide)), (0, 0)])
        wide /= np.sqrt(spread @ np.sum(wide**2, axis=1) / spread.sum())
        priors = np.hstack([priors, P("CP", 1) * np.mean(target.weights == 0) * wide])
    problem = LabelledProblem(corpus, priors, k)
    earlier = settings.earlier and settings.earlier.vertices
    vertices = first_vertices(target, problem.tfidf, k, earlier, rng)
    n_steps = max(int(P("ST", 2) * settings.max_iter), 1)
    solution, sizes = problem.solve(target, vertices, n_steps, rng)
    n_axes, n_words, n_grams = vertices.points.shape[1], len(corpus.words), len(problem.gram_keys)
    vectors, grams = solution.words.astype(float), solution.parts[n_words : n_words + n_grams]
    if n_axes < k:
        spare = spare[:, : k - n_axes]
        if settings.earlier:
            spare = _on_earlier_axes(spare, wide, corpus.words, spread, settings.earlier, n_axes)
        own, other = (np.linalg.norm(x, axis=1).mean() for x in (solution.texts / sizes.clip(1e-9)[:, None], product(problem.words, spare) / sizes.clip(1e-9)[:, None]))
        spare = spare * (P("SP", .5) * (own or 1) / (other or 1))
        vectors = np.hstack([vectors, spare])
    points = Points(vectors, keyed(problem.gram_keys, grams), keyed(problem.pair_keys, solution.pairs))
    learned = Learned(corpus.words, points, (vertices.classes, vertices.points))
    if settings.cv:
        means = points._replace(pairs=None).means(Located(corpus.tokens, corpus.ends, []), False)
        sums = problem.held_out(target, vertices, settings.cv, n_steps, rng)
        means[:, :n_axes] = sums / corpus.lengths.clip(1)[:, None]
        rows = np.flatnonzero(target.weights)
        learned = learned._replace(held_out=(rows, means[rows]))
    if settings.pretrained:
        turn = solution.parts[n_words + n_grams :][: prior.shape[1]] * P("LP", 1) * problem.idf[0].max() * P("XW", 1)
        turn = np.hstack([turn, linear_map(prior, vectors[:, n_axes:], spread ** .5)])
        learned = _extended(learned, settings.pretrained, turn, 1)
    return learned


def _on_earlier_axes(vectors, wide, words, spread, earlier, first):
    rows = earlier.rows(words)[: len(wide)]
    shared = np.flatnonzero(rows >= 0)
    old = earlier.vectors[rows[shared], first:]
    n = len(wide)
    both = np.hstack([vectors[:n] / np.linalg.norm(vectors[:n]), P("WW", 1) * wide / np.linalg.norm(wide)])
    new = both @ linear_map(both[shared], old, spread[shared] ** P("WS", 1))
    new[shared] += P("WO", .5) * (old - new[shared])
    return np.vstack([new, vectors[n:] @ linear_map(vectors[:n], new, spread[:n])])


def _extended(learned, pretrained, turn, spelled):
    known = set(learned.words)
    more = [word for word in pretrained.words if word not in known]
    vectors = pretrained.vectors(more) @ turn + P("XG", 1) * learned.points.spelled(more)[0]
    points = learned.points._replace(words=np.vstack([learned.points.words, vectors]))
    return learned._replace(words=learned.words + more, points=points)
