"""What a person has said of single sentences, and of a random sample of the texts.

It is kept by the themes' ids, which a new name or a new order does not change.
"""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from dgtext.coding.themes._list import Theme
from dgtext.passages._digests import digests_of
from dgtext.passages._table import PassageTable
from dgtext.topics._discs import text_code

_MOST_LESSONS = 300  # Sentences with one answer that a theme learns from. All of them stand.
_MOST_PRESUMED = 3000  # Sentences.


def theme_id(theme: Theme) -> str:
    """Return the id of one of a coder's themes. It keeps the name that it was first given."""
    return f"c{text_code(theme.name):08x}"


def topic_id(topic: int) -> str:
    """Return the id of the part of a theme that is a whole topic."""
    return f"t{topic}"


class Reviews(NamedTuple):
    """The coder learns from ``themes`` and ``opinions``. It never sees the ``checks``."""

    themes: Mapping[str, Mapping[str, bool]] = {}  # By id, whether each sentence has the theme.
    opinions: Mapping[str, int] = {}  # By sentence.
    checks: Mapping[str, Mapping[int, bool]] = {}  # By id, whether the text at a position has it.
    chosen: frozenset[str] = frozenset()  # The ids of the themes that were made from some texts.

    def with_ids(self, new: Mapping[str, str | None]) -> Self:
        """Give some themes another id. None forgets a theme."""
        themes = {to: own for key, own in self.themes.items() if (to := new.get(key, key))}
        checks = {to: own for key, own in self.checks.items() if (to := new.get(key, key))}
        chosen = frozenset(filter(None, (new.get(key, key) for key in self.chosen)))
        return self._replace(themes=themes, checks=checks, chosen=chosen)

    def presumed(self, themes: list[Theme], table: PassageTable) -> np.ndarray:
        """Presume that some of the texts which were not chosen for a theme do not have it.

        With only yeses to learn from, a theme would spread far beyond the choice.
        """
        cells = np.full((len(table.texts), len(themes)), np.nan, np.float32)
        for column, key in zip(cells.T, map(theme_id, themes), strict=True):
            if key in self.chosen:
                order, judged = np.argsort(table.text_digests), self.themes.get(key, {})
                column[order[np.diff(table.ends)[order].cumsum() <= _MOST_PRESUMED]] = 0
                column[table.rows[[*(judged.get(s, False) for s in table.passages)]]] = np.nan
        return cells

    def lessons(self, themes: list[Theme]) -> list[tuple[str, int, float]]:
        """List what a coder's themes learn from: a sentence, a theme's position, and 1 or 0."""
        lessons = list[tuple[str, int, float]]()
        for column, theme in enumerate(themes):
            judged = self.themes.get(theme_id(theme), {})
            for answer in (True, False):
                own = [sentence for sentence in judged if judged[sentence] == answer]
                if len(own) > _MOST_LESSONS:
                    own = [own[i] for i in np.argsort(digests_of(own))[:_MOST_LESSONS]]
                lessons += [(sentence, column, float(answer)) for sentence in own]
        return lessons

    def of_sentences(self, ids: list[list[str]], sentences: list[str]) -> np.ndarray:
        """Return rows of a sentence's position, a theme's number, and 1 or 0.

        ``ids`` lists the parts of each theme. A sentence has a theme if it has one of its parts.
        """
        said = dict[str, dict[int, bool]]()
        for number, parts in enumerate(ids):
            for sentence, answer in _of_all_parts(self.themes, parts).items():
                said.setdefault(sentence, {})[number] = answer
        found = [i for i, sentence in enumerate(sentences) if sentence in said] if said else []
        rows = [(i, *pair) for i in found for pair in said[sentences[i]].items()]
        return np.array(rows, int).reshape(-1, 3)

    def of_sample(self, ids: list[list[str]], n_texts: int) -> np.ndarray:
        """Return the checks as a table of texts by themes, with NaN where there is none."""
        cells = np.full((n_texts, len(ids)), np.nan, np.float32)
        for column, parts in zip(cells.T, ids, strict=True):
            checked = _of_all_parts(self.checks, parts)
            column[[*checked]] = [*checked.values()]
        return cells


def _of_all_parts(judged: Mapping[str, Mapping], parts: list[str]) -> dict:
    """Join the judgements of a theme's parts. One yes will do, but a no takes them all."""
    own = [judged.get(part, {}) for part in parts]
    if len(own) == 1:
        return {**own[0]}
    keys = dict.fromkeys(key for answers in own for key in answers)
    said = {key: [answers.get(key) for answers in own] for key in keys}
    return {
        key: any(answers) for key, answers in said.items() if any(answers) or None not in answers
    }
