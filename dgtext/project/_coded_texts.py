"""What stands of the texts that were coded whole, who has coded them, and how far they agree."""

from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
from sklearn.metrics import cohen_kappa_score

from dgtext.coding._base import standing_judgements
from dgtext.coding._coding import Coding
from dgtext.coding._seeds import NEUTRAL, OPINIONS
from dgtext.findings.answers._report import in_texts
from dgtext.io.reading._spreadsheets import file_and_sheet
from dgtext.passages._digests import Lookup, digests_of
from dgtext.passages._passages import Passages
from dgtext.project._codebook import MODEL, Codebook, Judgement, ThemeEntry

_MOST_PAIRS = 3


class CodedTextCells(NamedTuple):
    """The judgements of whole texts, with a row of 1, 0 or NaN for each, by some themes."""

    judgements: list[Judgement]
    digests: np.ndarray
    cells: np.ndarray

    @classmethod
    def of(cls, codebook: Codebook, themes: list[ThemeEntry]) -> Self:
        """Take the latest word on a text of each coder, and of the models. Any others all count."""
        judged = [judgement for judgement in codebook.valid if judgement.kind == "text"]
        digests = digests_of(judgement.wording for judgement in judged)
        keys = (
            (MODEL if one.model else one.coder or i, digests[i]) for i, one in enumerate(judged)
        )
        latest = sorted({key: i for i, key in enumerate(keys)}.values())
        judged = [judged[i] for i in latest]
        return cls(
            judged, digests[latest], codebook.cells(map(codebook.implied_by, judged), themes)
        )

    @property
    def agreed(self) -> np.ndarray:
        """The cells, without those on which two coders differ, or a model's that a person has."""
        rows = np.flatnonzero([bool(judgement.coder) for judgement in self.judgements])
        texts, cells = np.unique(self.digests[rows], return_inverse=True)[1], self.cells.copy()
        has_answer = np.zeros((2, len(rows), cells.shape[1]), bool)
        for answer in (0, 1):
            np.logical_or.at(has_answer[answer], texts, cells[rows] == answer)
        cells[rows] = np.where((has_answer[0] & has_answer[1])[texts], np.nan, cells[rows])
        is_models = np.array([bool(judgement.model) for judgement in self.judgements], bool)
        is_answered = np.where(np.isnan(self.cells), np.nan, 1)[~is_models]
        of_people = standing_judgements(self.digests[~is_models], is_answered)
        cells[is_models[:, None] & (of_people.rows_of(self.digests, np.nan) == 1)] = np.nan
        return cells

    def of_texts(self, texts: list[str]) -> np.ndarray:
        """Return the cells that stand for each of some texts."""
        if not self.judgements:
            return np.full((len(texts), self.cells.shape[1]), np.nan, np.float32)
        return standing_judgements(self.digests, self.agreed).rows_of(digests_of(texts), np.nan)


def mention_opinions(coding: Coding, codebook: Codebook, passages: Passages) -> np.ndarray:
    """Return a row for each mention, which marks its opinions. That is mostly its passage's.

    Where people have said what a text does with a theme, its mentions have just those opinions.
    """
    mentions = coding.mentions
    opinions = coding.opinions[mentions.passages, None] == np.arange(len(OPINIONS))
    if not len((lookup := _said_opinions(codebook)).digests) or not coding.has_opinions:
        return opinions
    rows = passages.rows[mentions.passages]
    said = lookup.rows_of(digests_of(passages.texts), False)
    said = said.reshape(len(said), -1, len(OPINIONS))[rows, mentions.themes]
    # A person's word on one passage comes first.
    is_corrected = [passages.wordings[i] in codebook.opinions for i in mentions.passages]
    is_said = said.any(axis=1) & ~np.array(is_corrected, bool)
    kept, pairs = (
        opinions & said,
        np.unique([rows, mentions.themes], axis=1, return_inverse=True)[1],
    )
    is_given = np.zeros_like(kept)
    np.logical_or.at(is_given, pairs.ravel(), kept)
    settled = kept | (said & ~is_given[pairs.ravel()])
    settled[~settled.any(axis=1), NEUTRAL] = True
    return np.where(is_said[:, None], settled, opinions)


def _said_opinions(codebook: Codebook) -> Lookup:
    """Mark each coded text's opinions, theme after theme. They are those that all coders gave."""
    if not any(one.opinions and one.kind == "text" for one in codebook.valid):
        return Lookup(np.empty(0, "u8"), np.empty((0, 0), bool))
    judgements, digests, _ = CodedTextCells.of(codebook, [])
    known, texts = np.unique(digests, return_inverse=True)
    said = np.zeros((len(digests), len(codebook.listed), len(OPINIONS)), bool)
    for row, judgement in enumerate(judgements):
        for key, opinion in judgement.opinions:
            if key in codebook.numbers:
                said[row, codebook.numbers[key], OPINIONS.index(opinion)] = True
    is_models = np.array([bool(judgement.model) for judgement in judgements], bool)
    by_people = np.zeros((len(known), len(codebook.listed)), bool)
    np.logical_or.at(by_people, texts[~is_models], said[~is_models].any(axis=2))
    said[is_models] &= ~by_people[texts[is_models], :, None]
    by_any, by_all = np.zeros((2, len(known), *said.shape[1:]), bool)
    by_all[:] = True
    np.logical_or.at(by_any, texts, said)
    np.logical_and.at(by_all, texts, said | ~said.any(axis=2, keepdims=True))
    return Lookup(known, (by_any & by_all).reshape(len(known), -1))


def model_lines(codebook: Codebook, texts: list[str]) -> list[str]:
    """Say how many of some texts a language model has judged, and what it has worded."""
    judged = {one.wording: one.model for one in codebook.valid if one.model}
    named = [theme.named_by for theme in codebook.shown if theme.named_by]
    worded = [one.worded_by for one in codebook.key_points if one.worded_by]
    if not (models := " and ".join(dict.fromkeys([*judged.values(), *named, *worded]))):
        return []
    count = np.isin(digests_of(texts), digests_of(judged)).sum()
    deeds = [
        f"judged {count:,} of these {in_texts(len(texts))}" * bool(count),
        "taught the coder" * bool(judged),
        f"named {len(named)} of the themes" * bool(named),
        "worded the key points that have no quotation marks" * bool(worded),
    ]
    *first, last = filter(None, deeds)
    listed = ", ".join([*first, f"and {last}"]) if first else last
    return [f"The language model {models} {listed}. That is no check by a person."]


def agreement_lines(codebook: Codebook) -> list[str]:
    """Say how far the coders agree who have coded the same texts. The largest overlap is first."""
    if len({judgement.coder for judgement in codebook.judgements} - {""}) < 2:
        return []
    judgements, digests, cells = CodedTextCells.of(codebook, codebook.shown)
    coders, pairs = np.array([judgement.coder for judgement in judgements]), []
    for pair in combinations(filter(None, dict.fromkeys(coders.tolist())), 2):
        first, second = (np.flatnonzero(coders == coder) for coder in pair)
        _, at_first, at_second = np.intersect1d(
            digests[first], digests[second], return_indices=True
        )
        pairs += [(pair, cells[first[at_first]], cells[second[at_second]])] * bool(len(at_first))
    pairs.sort(key=lambda pair: -len(pair[1]))
    lines = [_agreement_line(*pair, [*codebook.groups]) for pair in pairs[:_MOST_PAIRS]]
    return [" ".join([*lines, "Only what they agree on is taught."])] if lines else []


def _agreement_line(
    coders: tuple[str, str], first: np.ndarray, second: np.ndarray, themes: list[str]
) -> str:
    sheets = [file_and_sheet(coder)[1] for coder in coders]
    names = sheets if all(sheets) and sheets[0] != sheets[1] else coders
    differ = np.abs(first - second) == 1
    line = (
        f"{names[0]} and {names[1]} both coded {in_texts(len(first))}, and gave "
        f"{np.sum(~differ.any(axis=1)):,} of them the same codes"
    )
    if not differ.any():
        return f"{line}."
    worst = int(differ.sum(axis=0).argmax())
    of_worst = _kappa(first[:, worst], second[:, worst])
    return (
        f"{line} (Cohen's kappa {_kappa(first, second):.2f}). They differ most on {themes[worst]}, "
        f"in {in_texts(differ[:, worst].sum())} (kappa {of_worst:.2f})."
    )


def _kappa(first: np.ndarray, second: np.ndarray) -> float:
    is_answered = ~np.isnan(first + second)
    return float(cohen_kappa_score(first[is_answered], second[is_answered]))
