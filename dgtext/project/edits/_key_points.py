"""Edits of the key points and the quotes."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from dgtext.project._codebook import Codebook, KeyPointEntry
from dgtext.project._history import ProjectState
from dgtext.project.edits._edit import LONGEST_NAME, Edit

if TYPE_CHECKING:
    pass


class _OfKeyPoint(Edit, frozen=True):
    """An edit of the key point that has a number."""

    number: int

    def entry_in(self, codebook: Codebook, number: int | None = None) -> KeyPointEntry:
        number = self.number if number is None else number
        if not 0 <= number < len(codebook.key_points):
            raise ValueError("That key point is no longer there. Load the page again.")
        return codebook.key_points[number]

    def with_fields(self, codebook: Codebook, **fields: Any) -> Codebook:
        entries = [*codebook.key_points]
        entries[self.number] = replace(self.entry_in(codebook), **fields)
        return replace(codebook, key_points=tuple(entries))

    def basis(self, state: ProjectState) -> object:
        return self.entry_in(state.codebook)


class RewordKeyPoint(_OfKeyPoint, tag="reword", frozen=True):
    """Give a key point other words. That changes no count."""

    wording: str

    def changed(self, codebook: Codebook) -> Codebook:
        if not 0 < len(wording := " ".join(self.wording.split())) <= LONGEST_NAME:
            raise ValueError(f"A key point needs a wording of up to {LONGEST_NAME} characters.")
        sentence = (entry := self.entry_in(codebook)).sentence or entry.wording
        sentence = "" if wording == sentence else sentence
        return self.with_fields(codebook, wording=wording, sentence=sentence, worded_by="")

    def label(self, codebook: Codebook) -> str:
        return f"rewording “{self.entry_in(codebook).wording}”"


class HideKeyPoint(_OfKeyPoint, tag="hide", frozen=True):
    """Leave a key point out of every report, or else show it again, apart from any other."""

    is_hidden: bool = True

    def changed(self, codebook: Codebook) -> Codebook:
        return self.with_fields(codebook, is_hidden=self.is_hidden, merged_into=None)

    def label(self, codebook: Codebook) -> str:
        return f"{'hiding' if self.is_hidden else 'showing'} “{self.entry_in(codebook).wording}”"


class MergeKeyPoints(_OfKeyPoint, tag="merge key points", frozen=True):
    """Count a key point's passages under another's wording."""

    into: int

    def changed(self, codebook: Codebook) -> Codebook:
        kinds = {self.entry_in(codebook, number).kind for number in (self.number, self.into)}
        is_shown = codebook.key_point_numbers[self.into] == self.into
        if self.into == self.number or len(kinds) > 1 or not is_shown:
            raise ValueError("Choose another key point of the same kind to merge it into.")
        entries = (
            replace(entry, merged_into=self.into)
            if self.number in (i, entry.merged_into)
            else entry
            for i, entry in enumerate(codebook.key_points)
        )
        return replace(codebook, key_points=tuple(entries))

    def label(self, codebook: Codebook) -> str:
        return f"merging “{self.entry_in(codebook).wording}”"


class SwapQuote(Edit, tag="swap", frozen=True):
    """Keep a quote out of every report. The next best takes its place."""

    quote: str

    def changed(self, codebook: Codebook) -> Codebook:
        return replace(codebook, unquoted=tuple(dict.fromkeys([*codebook.unquoted, self.quote])))

    def label(self, codebook: Codebook) -> str:
        return "swapping a quote"
