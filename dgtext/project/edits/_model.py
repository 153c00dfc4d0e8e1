"""The edits by which a language model's answers are taken, and withdrawn."""

from dataclasses import replace

from dgtext.findings._results import NO_THEME
from dgtext.io.reading._cells import plain
from dgtext.project._codebook import Codebook, Judgement
from dgtext.project.edits._edit import Edit


class TakeModelsAnswers(Edit, frozen=True):
    """Record a model's judgements, and its wordings by a theme's id or a key point's number."""

    model: str
    judgements: tuple[Judgement, ...]
    wordings: dict[str | int, str]

    def changed(self, codebook: Codebook) -> Codebook:
        key_points = [*codebook.key_points]
        for key, wording in self.wordings.items():
            if isinstance(key, int):
                own, sentence = key_points[key], key_points[key].wording
                key_points[key] = replace(
                    own, wording=wording, sentence=sentence, worded_by=self.model
                )
            elif _is_free(codebook, wording, key):
                named = replace(codebook.by_id[key], name=wording, named_by=self.model)
                codebook = codebook.with_entries(named)
        return replace(codebook, key_points=tuple(key_points)).with_judgements(self.judgements)

    def label(self, codebook: Codebook) -> str:
        return f"the answers of {self.model}"


class WithdrawModel(Edit, tag="withdraw", frozen=True):
    """Take back all that any language model has judged and worded. People's work stays."""

    def changed(self, codebook: Codebook) -> Codebook:
        for theme in codebook.themes:
            if theme.named_by:
                name = (
                    theme.coded_as if _is_free(codebook, theme.coded_as, theme.id) else theme.name
                )
                codebook = codebook.with_entries(replace(theme, name=name, named_by=""))
        key_points = (
            replace(one, wording=one.sentence, sentence="", worded_by="") if one.worded_by else one
            for one in codebook.key_points
        )
        return replace(codebook, key_points=tuple(key_points), n_withdrawn=len(codebook.judgements))

    def label(self, codebook: Codebook) -> str:
        return "withdrawing the language model"


def _is_free(codebook: Codebook, name: str, key: str) -> bool:
    others = (theme.name for theme in codebook.shown if theme.id != key)
    return plain(name) not in map(plain, (*others, NO_THEME))
