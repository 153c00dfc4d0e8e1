"""The evidence that a passage speaks of a theme, from the theme's own words and the corpus.

docs/coding-methods.md describes the three kinds of evidence.
"""

import re
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from dgtext._core._saved import SavedPart
from dgtext.coding._seeds import seed_sentences
from dgtext.coding.themes._list import Theme
from dgtext.coding.themes._narrowing import ASPECTS, Narrowing, TermScores, anchor_passages
from dgtext.geometry._point_sets import unit_rows
from dgtext.passages._digests import Lookup
from dgtext.passages._reader import PassageReader
from dgtext.passages._table import PassageTable, inner_products

_TERM_GAP = re.compile(r"[,:;/()&|]|\.\s|\s(?:and|or)\s", re.I)
_LETTERS = re.compile(r"[^\W\d_]{2}|[^\x00-\x7f]")  # A name such as "Q7" means nothing.
_BACKGROUND_STEP = 25  # One in so many of the seed sentences steadies a small corpus's centre.
_MATCH_WEIGHT, _LEANING_WEIGHT = 0.5, 2.0  # A passage's cosine with the theme weighs 1.
_WORD_RIVALRY, _PASSAGE_RIVALRY = 2.0, 0.2
_UNSEEN_PASSAGES = 3  # A word's leaning counts so many more, which lean nowhere.
_BEST_SHARE, _LEAST_BEST = 0.01, 5  # A theme's best passages.
_CLEAR = 0.75  # A best passage with less evidence does not move its theme.
_NAME_SHARE, _NAME_PASSAGES = 0.2, 3  # The name weighs that share of the best, and so many more.
_LEAST_LEVEL = 1.1  # The evidence for a theme that no text speaks of is not scaled up.
_TRUSTED_MATCHES = 0.35, 0.6
_ROUNDS = 2
ENOUGH = 0.4  # Before any judgement, so much evidence gives even odds.
_WORTH_NARROWING, _MARGIN_WEIGHT, _LIKE_AN_ASPECT = 0.15, 3.3, 0.5
# A theme such as "Overall satisfaction" names no subject. It is that of the bare verdicts.
_IN_GENERAL = re.compile(
    r"\bin general\b|\b(?:general|overall)(?:$|[ _-](?:satisf|remark|comment|feedback|impress"
    r"|experience|opinion|sentiment|praise))",
    re.I,
)
_VERDICTS = "excellent, good, great, love, recommend, happy, terrible"


class Evidence(NamedTuple):
    """Each part is a table of passages by themes."""

    strength: np.ndarray  # It is about 1 for a theme's best passages.
    match: np.ndarray  # How nearly the passage holds all the words of one of the theme's terms.
    withheld: np.ndarray  # What narrowing has taken from the strength.


class Centre(NamedTuple):
    """What some vectors have in common. That is taken from each before they are compared."""

    point: np.ndarray

    @classmethod
    def of(cls, *tables: np.ndarray) -> Self:
        """Take the mean of all the rows."""
        total = sum(table.sum(axis=0, dtype=float) for table in tables)
        return cls(np.asarray(total / max(sum(map(len, tables)), 1), np.float32))

    def centred(self, vectors: np.ndarray) -> np.ndarray:
        """Return the direction from the centre to each vector."""
        return unit_rows(vectors - self.point)

    def products(self, vectors: np.ndarray, directions: np.ndarray) -> np.ndarray:
        """Multiply the ``centred`` vectors, which had length 1, without making a copy of them."""
        directions = np.vstack([self.point, directions])
        shifted = inner_products(vectors, directions) - inner_products(self.point[None], directions)
        squares = 1 - np.square(self.point).sum() - 2 * shifted[:, :1]
        return shifted[:, 1:] / np.sqrt(squares.clip(1e-6))


class NarrowTerms(NamedTuple):
    """The terms of the themes that have no term of a single word."""

    themes: np.ndarray  # The position of each one's theme.
    directions: np.ndarray
    words: list[np.ndarray]  # Each one's rows of ``Meanings.term_words``.


@dataclass(eq=False, repr=False)
class Meanings(SavedPart):
    """What each theme means in a corpus."""

    centre: Centre
    word_centre: Centre
    term_words: np.ndarray  # The centred vector of each word of the themes' terms.
    terms: list[list[np.ndarray]]  # For each term of each theme, its rows of ``term_words``.
    leanings: Lookup  # How much the passages that hold a word speak of each theme.
    directions: np.ndarray
    levels: np.ndarray  # The evidence in each theme's best passages.
    narrow_terms: NarrowTerms | None = None
    narrowing: Narrowing | None = None

    @classmethod
    def of(cls, themes: list[Theme], table: PassageTable, reader: PassageReader) -> Self:
        """Begin with the themes' own words, and move each theme towards its best passages."""
        background = reader.read_examples(seed_sentences()[0][::_BACKGROUND_STEP])
        centre = Centre.of(table.vectors[table.has_words], background.vectors)
        word_centre = Centre.of(table.word_vectors, background.word_vectors)
        term_words, terms = _term_words(themes, reader)
        named = _named_directions(themes, reader, centre)
        leanings = _leanings(table, centre.products(table.vectors, named))
        levels = np.ones(len(themes), np.float32)
        meanings = cls(
            centre, word_centre, word_centre.centred(term_words), terms, leanings, named, levels
        )
        meanings._adapt(table, np.array([bool(theme.examples) for theme in themes]))
        if reader.model:
            meanings._narrow(themes, table, reader)
        return meanings

    def evidence(self, table: PassageTable) -> Evidence:
        """Weigh every passage for every theme."""
        match = self._match(table)
        free = self._total(table, self._from_words(table, match)) / self.levels
        strength = np.minimum(free, ENOUGH + _MARGIN_WEIGHT * self._margins(table, free))
        return Evidence(strength, match, free - strength)

    def _narrow(self, themes: list[Theme], table: PassageTable, reader: PassageReader) -> None:
        """A theme's examples are one more term. Its keywords take what they find in any case."""
        owners, vectors, words = list[int](), list[np.ndarray](), list[np.ndarray]()
        for number, theme in enumerate(themes):
            items = reader.read_whole(_items(theme), None)
            lengths = np.diff(items.content.presence.indptr)
            if not lengths.any() or (lengths == 1).any():
                continue
            own = [*items.vectors[lengths > 0]]
            words += self.terms[number][: len(own)]
            if theme.examples:
                own.append(reader.read_whole([*theme.examples], None).vectors.mean(axis=0))
                words.append(self.terms[number][0])
            owners, vectors = owners + [number] * len(own), vectors + own
        if owners and len(at := anchor_passages(table)):
            directions = self.centre.centred(unit_rows(np.array(vectors)))
            self.narrow_terms = NarrowTerms(np.array(owners), directions, words)
            scores = self._term_scores(table, at, self.narrow_terms)
            aspects = self.word_centre.centred(reader.read_examples(ASPECTS.split()).vectors)
            is_thing = (self.term_words @ aspects.T).max(axis=1) < _LIKE_AN_ASPECT
            has_one_thing = np.array([is_thing[own].sum() < 2 for own in words])
            anchors = self.centre.centred(table.vectors[at])
            self.narrowing = Narrowing.of(anchors, scores, has_one_thing)

    def _margins(self, table: PassageTable, strength: np.ndarray) -> np.ndarray:
        """Tell how far each passage is within each theme's reach. A broad theme's has no end."""
        margins = np.full(strength.shape, np.inf, np.float32)
        if not (self.narrowing and (terms := self.narrow_terms)):
            return margins
        is_near = strength[:, terms.themes] > _WORTH_NARROWING
        at = np.flatnonzero(is_near.any(axis=1))
        vectors, scores = (
            self.centre.centred(table.vectors[at]),
            self._term_scores(table, at, terms),
        )
        of_terms = np.where(is_near[at], self.narrowing.margins(vectors, scores), np.inf)
        for theme in np.unique(terms.themes):
            margins[at, theme] = of_terms[:, terms.themes == theme].max(axis=1)
        return margins

    def _term_scores(self, table: PassageTable, at: np.ndarray, terms: NarrowTerms) -> TermScores:
        cosines = self.word_centre.products(table.word_vectors, self.term_words)
        nearest = [table.content.highest(cosines[:, words])[at] for words in terms.words]
        return TermScores(
            self.centre.products(table.vectors[at], terms.directions),
            np.column_stack([sum(one.T) / one.shape[1] for one in nearest]),
            np.column_stack([one.min(axis=1) for one in nearest]),
        )

    def _adapt(self, table: PassageTable, has_examples: np.ndarray) -> None:
        match, named = self._match(table), self.directions
        trust = np.maximum(self._trust(table, match), has_examples)
        self.leanings = self.leanings._replace(rows=self.leanings.rows * trust)
        from_words = self._from_words(table, match)
        for _ in range(_ROUNDS):
            best, totals = _best_passages(self._total(table, from_words))
            pulls = [
                self.centre.centred(table.vectors[passages[is_clear]]).sum(axis=0)
                for passages, is_clear in zip(best, totals > _CLEAR, strict=True)
            ]
            name_weight = _NAME_SHARE * best.shape[1] + _NAME_PASSAGES
            self.directions = unit_rows(name_weight * named + trust[:, None] * np.array(pulls))
        _, totals = _best_passages(self._total(table, from_words))
        self.levels = totals.mean(axis=1).clip(_LEAST_LEVEL)

    def _trust(self, table: PassageTable, match: np.ndarray) -> np.ndarray:
        """Tell, from 0 to 1, whether each theme's best passages use words like its own.

        If they do not, the corpus may not speak of the theme, and would lead it to another subject.
        """
        best, _ = _best_passages(self._total(table, self._from_words(table, match)))
        matches = np.take_along_axis(match.T, best, axis=1).mean(axis=1)
        return np.interp(matches, _TRUSTED_MATCHES, [0, 1]).astype(np.float32)

    def _total(self, table: PassageTable, from_words: np.ndarray) -> np.ndarray:
        cosines = self.centre.products(table.vectors, self.directions)
        return _against_rivals(cosines + from_words, _PASSAGE_RIVALRY) * table.has_words[:, None]

    def _from_words(self, table: PassageTable, match: np.ndarray) -> np.ndarray:
        leaning = table.content.highest(self.leanings.rows_of(table.content.digests, 0))
        return _MATCH_WEIGHT * match + _LEANING_WEIGHT * leaning

    def _match(self, table: PassageTable) -> np.ndarray:
        """Give each word of a term its nearest in the passage. Take the theme's best term."""
        match = np.zeros((len(self.terms), len(table.passages)), np.float32)
        cosines = self.word_centre.products(table.word_vectors, self.term_words)
        for best, terms in zip(match, self.terms, strict=True):
            for words in terms:
                nearest = table.content.highest(cosines[:, words])
                np.maximum(best, sum(nearest.T) / len(words), out=best)
        return match.T


def _wordings(theme: Theme) -> list[str]:
    name = "" if theme.is_general and theme.description else theme.name
    verdicts = _VERDICTS * any(map(_IN_GENERAL.search, (theme.name, theme.description)))
    description = ", ".join(filter(None, [theme.description, verdicts]))
    return [wording for wording in (name, description) if _LETTERS.search(wording)]


def _spaced(wording: str) -> str:
    """A name that was a column's title may have other marks than spaces between its words."""
    return wording if " " in wording else re.sub("[-_]", " ", wording)


def _items(theme: Theme) -> list[str]:
    """List the items of a theme's name and description, as of "pool, gym and sauna"."""
    return [item for wording in _wordings(theme) for item in _TERM_GAP.split(_spaced(wording))]


def _term_words(
    themes: list[Theme], reader: PassageReader
) -> tuple[np.ndarray, list[list[np.ndarray]]]:
    terms = [[*_items(theme), *theme.keywords] for theme in themes]
    table = reader.read_whole([term for own in terms for term in own], None)
    presence = table.content.presence
    words = iter(np.split(presence.indices, presence.indptr[1:-1]))
    return table.word_vectors, [[w for w in islice(words, len(own)) if len(w)] for own in terms]


def _named_directions(themes: list[Theme], reader: PassageReader, centre: Centre) -> np.ndarray:
    """Return the direction in which each theme's words set it apart from the other themes."""
    named = np.array([_named_vector(theme, reader) for theme in themes])
    has_meaning = np.abs(named).sum(axis=1) > 0
    n_themes = max(int(has_meaning.sum()), 1)
    share = (n_themes - 1) / (n_themes + 1)  # Few themes tell little of what all names share.
    common = share * named.sum(axis=0) / n_themes + (1 - share) * centre.point
    return unit_rows(named - common) * has_meaning[:, None]


def _named_vector(theme: Theme, reader: PassageReader) -> np.ndarray:
    """The name and the description weigh as much as the keywords, and as the examples."""
    groups = [*map(_spaced, _wordings(theme))], [*theme.keywords], [*theme.examples]
    sums = np.array([reader.read_whole(group, None).vectors.sum(axis=0) for group in groups])
    return unit_rows(unit_rows(sums).sum(axis=0, keepdims=True))[0]


def _leanings(table: PassageTable, cosines: np.ndarray) -> Lookup:
    presence = table.content.presence
    spread = np.bincount(presence.indices, minlength=presence.shape[1])
    means = presence.T @ cosines.astype(float) / (spread[:, None] + _UNSEEN_PASSAGES)
    leanings = _against_rivals(means, _WORD_RIVALRY).astype(np.float32)
    order = np.argsort(table.content.digests)
    return Lookup(table.content.digests[order], leanings[order])


def _against_rivals(values: np.ndarray, rivalry: float) -> np.ndarray:
    """Lower each theme's value by a multiple of how far it is behind the highest in its row."""
    return values - rivalry * (values.max(axis=1, keepdims=True) - values)


def _best_passages(totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a row of passages for each theme, and their evidence."""
    count = min(len(totals), max(_LEAST_BEST, int(_BEST_SHARE * totals.any(axis=1).sum())))
    best = np.argpartition(-totals.T, count - 1, axis=1)[:, :count]
    return best, np.take_along_axis(totals.T, best, axis=1)
