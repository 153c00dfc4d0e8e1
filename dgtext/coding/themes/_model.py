"""What a coder has learned: from passages to the probability of each theme."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from dgtext._core._saved import SavedPart
from dgtext.coding._base import overruled, standing_judgements
from dgtext.coding._word_forms import roots_of
from dgtext.coding.themes._learning import Corrections, Judged, Signs
from dgtext.coding.themes._list import Theme
from dgtext.coding.themes._meanings import Meanings
from dgtext.passages._digests import Lookup
from dgtext.passages._reader import PassageReader
from dgtext.passages._table import PassageTable
from dgtext.text._corpus import Corpus
from dgtext.text._words import find_words, normalize

_STRAYS = 0.2  # For each text that was chosen for a theme, it may take so many others.
_MOST_PRESUMED = 3000  # Passages that are learned from for being presumed to lack a theme.


class CodedTexts(NamedTuple):
    """Some texts, and a row for each with 1, 0 or NaN for each theme."""

    table: PassageTable
    cells: np.ndarray
    presumed: np.ndarray | None = None  # Which texts were chosen for a theme. That does not stand.

    @property
    def lessons(self) -> np.ndarray:
        """The cells, with some of the presumed noes where nobody has judged."""
        if self.presumed is None:
            return self.cells
        order, is_learned = np.argsort(self.table.text_digests), np.zeros(len(self.cells), bool)
        is_learned[order] = np.diff(self.table.ends)[order].cumsum() <= _MOST_PRESUMED
        return overruled(
            np.where(is_learned[:, None] & (self.presumed == 0), 0, np.nan), self.cells
        )


@dataclass(eq=False, repr=False)
class ThemeModel(SavedPart):
    """The themes, what they mean in the corpus, and what people's judgements have added."""

    themes: list[Theme]
    languages: tuple[str, ...]
    meanings: Meanings
    corrections: Corrections
    standing: Lookup

    def of_passages(self, table: PassageTable) -> np.ndarray:
        """Return each passage's probabilities. Its judgement stands, and over that its text's."""
        signs = table.derived(_signs, self.meanings, self.themes, self.languages)
        learned = expit(self.corrections.logits(table, signs, self.meanings.centre), dtype=float)
        learned *= table.has_words[:, None]
        is_general = np.array([theme.is_general for theme in self.themes])
        room = 1 - learned[:, ~is_general].max(axis=1, initial=0, keepdims=True)
        learned[:, is_general] = np.minimum(learned[:, is_general], room)

        probabilities = overruled(learned, self.standing.rows_of(table.passage_digests, np.nan))
        of_text = self.judged(table)[table.rows]
        is_likeliest = probabilities == table.by_text(probabilities)[table.rows]
        return np.where(of_text == 0, 0, np.where((of_text == 1) & is_likeliest, 1, probabilities))

    def at_first(self, table: PassageTable) -> np.ndarray:
        """Return each passage's probabilities before any judgement."""
        signs = table.derived(_signs, self.meanings, self.themes, self.languages)
        return expit(signs.first_logits())

    def judged(self, table: PassageTable) -> np.ndarray:
        """Return the judgements that stand for each text, with NaN where there is none."""
        return self.standing.rows_of(table.text_digests, np.nan)

    def untold(
        self, withheld: np.ndarray, table: PassageTable, reader: PassageReader
    ) -> "ThemeModel":
        """Learn again, without the judgements of the texts and passages of some digests.

        A model knows what was judged only by its digest. So the other judgements are those that it
        finds again: in the ``table``, and among the themes' examples.
        """
        is_kept = ~np.isin(self.standing.digests, withheld)
        kept = Lookup(self.standing.digests[is_kept], self.standing.rows[is_kept])
        is_judged = np.isin(table.passage_digests, kept.digests)
        is_judged &= ~np.isin(table.passage_digests, table.text_digests)
        passages = [table.passages[i] for i in np.flatnonzero(is_judged)]
        examples = [e for theme in self.themes for e in (*theme.examples, *theme.counter_examples)]
        singles = reader.read_whole([*dict.fromkeys(examples + passages)], None)
        corpus, others = (
            CodedTexts(own, kept.rows_of(own.text_digests, np.nan)) for own in (table, singles)
        )
        return fit_themes(self.themes, corpus, [others], reader, self.meanings)


def fit_themes(
    themes: list[Theme],
    corpus: CodedTexts,
    others: list[CodedTexts],
    reader: PassageReader,
    meanings: Meanings | None = None,
) -> ThemeModel:
    """Learn from a corpus and from other judged texts. The themes' ``meanings`` may be known."""
    meanings = meanings or Meanings.of(themes, corpus.table, reader)
    sources, known = [corpus, *others], (meanings, themes, reader.languages)
    lessons = [Judged(s.table, s.table.derived(_signs, *known), s.lessons) for s in sources]
    corrections = Corrections.of(lessons, meanings.centre)
    if corpus.presumed is not None:
        corrections = _held_to_presumed(corrections, lessons[0], corpus.presumed, meanings)
    digests = np.concatenate([source.table.text_digests for source in sources])
    standing = standing_judgements(digests, np.vstack([source.cells for source in sources]))
    return ThemeModel(themes, reader.languages, meanings, corrections, standing)


def _held_to_presumed(
    corrections: Corrections, corpus: Judged, presumed: np.ndarray, meanings: Meanings
) -> Corrections:
    """Let a theme take only a few of the texts that are presumed to lack it."""
    logits = corrections.logits(corpus.table, corpus.signs, meanings.centre)
    of_texts = corpus.table.by_text(np.where(corpus.signs.has_keyword, -np.inf, logits))
    excess = np.zeros(presumed.shape[1], np.float32)
    for theme, cells in enumerate(presumed.T):
        strays = np.sort(of_texts[cells == 0, theme])[::-1]
        excess[theme] = strays[int(_STRAYS * np.sum(cells == 1)) :].max(initial=-1e-3) + 1e-3
    return corrections.stricter(excess)


def _signs(
    table: PassageTable, meanings: Meanings, themes: list[Theme], languages: tuple[str, ...]
) -> Signs:
    return Signs(meanings.evidence(table), keyword_hits(table, themes, languages))


def keyword_hits(
    table: PassageTable, themes: list[Theme], languages: tuple[str, ...]
) -> np.ndarray:
    """Return a table of passages by themes, which is true where a keyword occurs."""
    hits = np.zeros((len(table.passages), len(themes)), bool)
    if not any(theme.keywords for theme in themes):
        return hits
    words_by_root = dict[str, list[int]]()
    for number, word in enumerate(table.words.words):
        for root in roots_of(word, languages):
            words_by_root.setdefault(root, []).append(number)
    for column, theme in enumerate(themes):
        for keyword in theme.keywords:
            choices = [
                [
                    number
                    for root in roots_of(word, languages)
                    for number in words_by_root.get(root, [])
                ]
                for word in find_words(normalize(keyword))
            ]
            hits[_passages_with_run(table.words, choices), column] = True
    return hits


def _passages_with_run(words: Corpus, choices: list[list[int]]) -> np.ndarray:
    """Find the passages in which one of each of the ``choices`` of words follows the one before."""
    starts = np.flatnonzero(np.isin(words.tokens, choices[0]))
    passages = np.searchsorted(words.ends, starts, side="right") - 1
    has_room = starts + len(choices) <= words.ends[passages + 1]
    starts, passages = starts[has_room], passages[has_room]
    is_run = [np.isin(words.tokens[starts + i], choice) for i, choice in enumerate(choices)]
    return passages[np.all(is_run, axis=0)]
