"""A corpus's subjects, grouped into themes and named."""

from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage

from dgtext.coding._seeds import OPINIONS, seed_sentences
from dgtext.coding.drafting._names import with_true_names
from dgtext.coding.drafting._subjects import Subject, find_subjects
from dgtext.coding.themes._list import GENERAL, Theme
from dgtext.geometry._point_sets import unit_rows
from dgtext.passages._reader import PassageReader
from dgtext.passages._table import PassageTable

_OWN_WEIGHT = 0.8  # Of a subject's own vector, beside the mean of its passages.
_LEAST_COHERENCE = 0.35
_SHARE_OF_HIGH = 0.55  # By spelling, the least coherence is this share of the upper quartile.
_LEAST_COSINE, _LEAST_BY_SPELLING = 0.25, 0.15  # Groups that are less alike stay apart.
MOST_THEMES, _LEAST_SHARE = 15, 0.01
_MOST_WORDS, _LEAST_WORD_SHARE = 8, 0.05  # Of a description.
_SPARE = 3  # So many more are tried, since some will have no true name.
_GENERAL_LEAD, _GENERAL_SHARE, _RIVALS = 1.15, 0.2, 10


class _Described(NamedTuple):
    """A subject, with its own vector and with the mean of its passages'."""

    subject: Subject
    vector: np.ndarray
    context: np.ndarray
    typicality: float  # The cosine of its own vector with the corpus's mean.

    def coherence(self, has_model: bool) -> float:
        """Return the length that ``context`` would have, were the passages many.

        By spelling, the passages share the subject's own letters anyway, so those do not count.
        """
        count, own = len(self.subject.passages), 0 if has_model else self.context @ self.vector
        square = self.context @ self.context - own**2
        return float(np.sqrt(max(count * square - 1, 0) / (count - 1)))


def draft_themes(
    table: PassageTable,
    reader: PassageReader,
    count: int | None = None,
    banned: frozenset[str] = frozenset(),
) -> list[Theme]:
    """Return the largest groups of subjects: ``count`` of them, if there are so many subjects."""
    described = _described(
        find_subjects(table, reader.languages, banned, count or 1), table, reader
    )
    themes = []
    if count != 1 and _is_the_corpus_own(described, table):
        themes.append(Theme(GENERAL, described.pop(0).subject.wording))
    subjects = _coherent(described, bool(reader.model), count or 0)
    cosine = _LEAST_COSINE if reader.model else _LEAST_BY_SPELLING
    groups = _groups(subjects, cosine, count - len(themes) if count else 1)
    sizes = [_size(group, table) for group in groups]
    least = 0 if count else _LEAST_SHARE * table.by_text(table.has_words).sum()
    largest = [i for i in np.argsort(-np.array(sizes), kind="stable") if sizes[i] >= least]
    themes = [*themes, *(_theme(groups[i]) for i in largest)][: count or MOST_THEMES + _SPARE]
    named = with_true_names(themes, table, reader, keeps_all=bool(count)) if themes else []
    return named[: count or MOST_THEMES]


def _described(
    subjects: list[Subject], table: PassageTable, reader: PassageReader
) -> list[_Described]:
    if not subjects:
        return []
    vectors = _without_opinions(table.vectors, reader)
    centre = vectors[table.has_words].mean(axis=0, dtype=float)
    vectors = unit_rows(vectors - centre.astype(np.float32))
    own = table.encode([subject.wording for subject in subjects])
    contexts = [vectors[subject.passages].mean(axis=0, dtype=float) for subject in subjects]
    return [*map(_Described, subjects, own, contexts, own @ unit_rows(centre[None])[0])]


def _without_opinions(vectors: np.ndarray, reader: PassageReader) -> np.ndarray:
    """Take out the directions in which the seed sentences' opinions differ."""
    if not reader.model:
        return vectors
    sentences, opinions = seed_sentences()
    seeds = reader.read_examples(sentences).vectors
    means = np.array([seeds[opinions == opinion].mean(axis=0) for opinion in range(len(OPINIONS))])
    axes = np.linalg.svd(means - means.mean(axis=0), full_matrices=False)[2][:-1]
    return vectors - vectors @ axes.T @ axes


def _is_the_corpus_own(subjects: list[_Described], table: PassageTable) -> bool:
    """Tell whether the commonest subject is what all the texts are about, as "hotel" may be."""
    if len(subjects) < 2:
        return False
    first, *others = subjects[:_RIVALS]
    leads = first.typicality > _GENERAL_LEAD * max(other.typicality for other in others)
    return leads and first.subject.n_texts > _GENERAL_SHARE * table.by_text(table.has_words).sum()


def _coherent(subjects: list[_Described], has_model: bool, least: int) -> list[_Described]:
    """Drop the subjects whose passages share nothing else, but keep ``least``."""
    coherences = np.array([subject.coherence(has_model) for subject in subjects])
    is_kept = coherences >= _LEAST_COHERENCE
    if subjects and not has_model:  # Spelling tells little, so it is not held against a noun.
        is_kept = coherences >= _SHARE_OF_HIGH * np.quantile(coherences, 0.75)
        is_kept |= [one.subject.is_noun for one in subjects]
    return [*compress(subjects, is_kept | (np.argsort(np.argsort(-coherences)) < least))]


def _groups(subjects: list[_Described], cosine: float, least: int) -> list[list[_Described]]:
    """Join subjects by average linkage while they are alike, but leave ``least`` groups."""
    if len(subjects) <= max(least, 2):
        return [[subject] for subject in subjects]
    own = np.array([subject.vector for subject in subjects])
    contexts = np.array([subject.context for subject in subjects])
    points = unit_rows(contexts) + _OWN_WEIGHT * unit_rows(own - own.mean(axis=0))
    tree = linkage(points, "average", "cosine")
    labels = cut_tree(tree, max(1 + np.sum(tree[:, 2] > 1 - cosine), least))[:, 0]
    return [[subjects[i] for i in np.flatnonzero(labels == group)] for group in np.unique(labels)]


def _size(group: list[_Described], table: PassageTable) -> int:
    return len(np.unique(table.rows[np.concatenate([one.subject.passages for one in group])]))


def _theme(group: list[_Described]) -> Theme:
    """Describe a group by its commonest subjects. The first is its name for now."""
    first, *_ = words = [one.subject for one in group[:_MOST_WORDS]]
    described = (w.wording for w in words if w.n_texts > _LEAST_WORD_SHARE * first.n_texts)
    return Theme(first.wording[0].upper() + first.wording[1:], ", ".join(dict.fromkeys(described)))
