"""From the answers that a map is given to its units, by the steps that a fit has settled."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from dgtext._core._validation import check_texts
from dgtext.io.reading._source import joined_answers
from dgtext.passages._cutting import spans_by_text
from dgtext.passages._settings import MapSettings
from dgtext.passages.preparing._asides import (
    foreign_languages,
    foreign_shares,
    language_name,
    non_answer,
)
from dgtext.passages.preparing._boilerplate import Boilerplate, OpinionChances

_BLANKS = re.compile(r"\n\s+")
QUESTION = "question"  # The name of the column that says which of them a passage answers.


class PreparedUnits(NamedTuple):
    """What is put on a map. With ``unit="text"``, each answer is one unit."""

    rows: np.ndarray  # The position of each unit's text.
    shown: list[str]  # As typed.
    contents: list[str]  # Without boilerplate.
    asides: list[str]  # The name of the group that it may be set aside in, or "".
    questions: np.ndarray | None  # The question that it answers, if there are several.

    def some(self, positions: np.ndarray) -> "PreparedUnits":
        """Return the units at some positions."""
        if len(positions) == len(self.rows):
            return self
        shown, contents, asides = (
            [values[i] for i in positions] for values in (self.shown, self.contents, self.asides)
        )
        questions = None if self.questions is None else self.questions[positions]
        return PreparedUnits(self.rows[positions], shown, contents, asides, questions)


class Answers(NamedTuple):
    """Each row's whole text, and its answers. A row has at least one, which may be blank."""

    texts: list[str]
    parts: list[str]  # The answers, row by row.
    rows: np.ndarray  # The row of each.
    questions: np.ndarray | None  # The name of each one's question, if there are several.
    title: str = ""  # Of the column, if there is only one.

    @classmethod
    def of(cls, X: Any) -> Self:
        """Take a list of texts, or a table with a column for each question."""
        if isinstance(X, cls):
            return X
        if len(names := getattr(X, "column_names", getattr(X, "columns", ()))) < 2:
            texts = check_texts(X, "CorpusMap")
            return cls(texts, texts, np.arange(len(texts)), None, title_of(X))
        if len({*map(str, names)}) < len(names):
            raise ValueError("Two columns of texts have one name. Give each question its own.")
        return cls._of_columns(
            {str(name): check_texts(X[name], f"Column {name!r}") for name in names}
        )

    @classmethod
    def _of_columns(cls, columns: Mapping[str, list[str]]) -> Self:
        """Gather the answers to several questions, given by their names."""
        table = np.array([*columns.values()], object).T
        is_given = np.array([[bool(cell.strip()) for cell in row] for row in table], bool)
        is_given = is_given.reshape(table.shape)
        is_silent = np.asarray(~is_given.any(axis=1))
        is_given[is_silent, 0] = True
        rows, places = np.nonzero(is_given)
        questions = np.where(is_silent[rows], "", np.array([*columns], object)[places])
        return cls([*map(joined_answers, table)], table[is_given].tolist(), rows, questions)

    def of_rows(self, kept: np.ndarray) -> "Answers":
        """Return the rows at some positions, which are in order."""
        at = np.flatnonzero(np.isin(self.rows, kept))
        texts, parts = [self.texts[row] for row in kept], [self.parts[i] for i in at]
        questions = None if self.questions is None else self.questions[at]
        return Answers(texts, parts, np.searchsorted(kept, self.rows[at]), questions, self.title)


@dataclass(eq=False, repr=False)
class Preparer:
    """Turns texts into the units of a map. By default it changes nothing."""

    cuts: bool = False
    languages: tuple[str, ...] = ()
    stop_words: frozenset[str] = frozenset()
    boilerplate: Boilerplate | None = None
    foreign: dict[str, float] = field(default_factory=dict)  # Other languages, and their shares.
    languages_aside: tuple[str, ...] = ()
    question: str = ""  # What people were asked, if they were asked only one thing.

    @classmethod
    def of(
        cls,
        answers: Answers,
        settings: MapSettings,
        reads_any_language: bool,
        opinion_chances: OpinionChances,
    ) -> Self:
        """Find the boilerplate and the languages of a corpus."""
        distinct, question = [*dict.fromkeys(answers.parts)], settings.question or answers.title
        cuts, stop_words = settings.unit == "passage", settings.left_out.stop_words
        boilerplate = (
            None
            if settings.keep_boilerplate
            else Boilerplate.of(distinct, stop_words, opinion_chances)
        )
        foreign = foreign_shares(distinct, settings.languages)
        # The largest language is mapped even if it is not the map's, or little would be left.
        most = max([1 - sum(foreign.values()), *foreign.values()])
        minor = tuple(code for code, share in foreign.items() if share < most)
        aside = () if reads_any_language else minor
        return cls(cuts, settings.languages, stop_words, boilerplate, foreign, aside, question)

    def units(self, answers: Answers) -> PreparedUnits:
        """Return the units of the answers, in order. Each answer has at least one."""
        texts = answers.parts
        blanked = self.boilerplate.blanked(texts) if self.boilerplate else texts
        rows, shown, contents = np.arange(len(texts)), texts, blanked
        if self.cuts:
            rows, shown, contents = self._cut(texts, blanked)
        contents = [*map(_tidied, contents, shown)]
        kinds = {content: non_answer(content) for content in dict.fromkeys(contents)}
        languages = self._language_groups(blanked)
        pairs = zip(contents, rows.tolist(), strict=True)
        asides = [kinds[content] or languages[row] for content, row in pairs]
        questions = None if answers.questions is None else answers.questions[rows]
        return PreparedUnits(answers.rows[rows], shown, contents, asides, questions)

    def asked(self, questions: np.ndarray | None, count: int) -> np.ndarray:
        """Return the wording of each of some units' questions. Those may be given."""
        return np.full(count, self.question, object) if questions is None else questions

    def contents(self, shown: list[str]) -> list[str]:
        """Return some units without their boilerplate."""
        return (
            [*map(_tidied, self.boilerplate.blanked(shown), shown)] if self.boilerplate else shown
        )

    def _cut(self, texts: list[str], blanked: list[str]) -> tuple[np.ndarray, list[str], list[str]]:
        language = (self.languages or ("en",))[0]
        spans = spans_by_text(blanked, language, self.stop_words, parts_opinions=True)
        places = [(row, slice(*span)) for row, text in enumerate(blanked) for span in spans[text]]
        rows = np.array([row for row, _ in places], int)
        return (
            rows,
            [texts[row][at] for row, at in places],
            [blanked[row][at] for row, at in places],
        )

    def _language_groups(self, texts: list[str]) -> list[str]:
        """Name the group of each text whose language is set aside. The others get ""."""
        if not self.languages_aside:
            return [""] * len(texts)
        codes = foreign_languages(texts, self.languages, tuple(self.foreign))
        return [_language_group(code) if code in self.languages_aside else "" for code in codes]


def _language_group(code: str) -> str:
    """Return the name of the topic that holds the texts of a language."""
    return f"Texts in {language_name(code)}"


def _tidied(content: str, shown: str) -> str:
    """Close the gaps that boilerplate has left."""
    return shown if content == shown else _BLANKS.sub("\n", content).strip()


def title_of(X: Any) -> str:
    """Return the title of a Series, or of a table's only column. A list has none."""
    [title] = [*getattr(X, "column_names", getattr(X, "columns", ()))][:1] or [
        getattr(X, "name", "")
    ]
    return title if isinstance(title, str) else ""
