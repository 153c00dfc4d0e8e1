"""Edits that record what a person has said of some texts."""

from typing import TYPE_CHECKING, Literal

from dgtext.project._codebook import Codebook, Judgement, Opinion
from dgtext.project._history import ProjectState
from dgtext.project.edits._edit import Edit

if TYPE_CHECKING:
    from dgtext.project._project import Project


class JudgePassage(Edit, tag="judge", frozen=True):
    """Say which themes a passage has and lacks, and which opinion it has."""

    passage: str
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    opinion: Opinion | Literal[""] = ""

    def made(self, project: "Project") -> "Project":
        is_there = self.passage in project.passages.wordings  # An old project has whole answers.
        if not (
            self.passage.strip() and (is_there or any(self.passage in t for t in project.texts))
        ):
            raise ValueError("The project has no such passage.")
        judgement = Judgement("passage", self.passage, -1, self.yes, self.no, self.opinion or None)
        return AddJudgements((judgement,)).made(project)

    def label(self, codebook: Codebook) -> str:
        return "the last passage"

    def basis(self, state: ProjectState) -> object:
        codebook = state.codebook
        return codebook.said_of_passages.get(self.passage), codebook.opinions.get(self.passage)


class CheckText(Edit, tag="check", frozen=True):
    """Say which themes a text of the random sample has and lacks, and what it says of each."""

    row: int
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    opinions: tuple[tuple[str, Opinion], ...] = ()

    def made(self, project: "Project") -> "Project":
        if not 0 <= self.row < len(project.texts):
            raise ValueError("The project no longer has that text. Load the page again.")
        opinions = tuple(pair for pair in self.opinions if pair[0] in self.yes)
        check = Judgement("check", "", self.row, self.yes, self.no, opinions=opinions)
        return AddJudgements((check,)).made(project)

    def label(self, codebook: Codebook) -> str:
        return "the last check"

    def basis(self, state: ProjectState) -> object:
        said = state.codebook.said_in_checks.get(self.row, {})
        return state.n_texts, [said.get(key) for key in (*self.yes, *self.no)]


class AddJudgements(Edit, frozen=True):
    """Record some judgements or checks."""

    judgements: tuple[Judgement, ...]

    def changed(self, codebook: Codebook) -> Codebook:
        if not all(key in codebook.by_id for one in self.judgements for key in one.yes + one.no):
            raise ValueError("That theme is no longer there. It may have gone in another tab.")
        return codebook.with_judgements(self.judgements)

    def label(self, codebook: Codebook) -> str:
        return "the checked sample"
