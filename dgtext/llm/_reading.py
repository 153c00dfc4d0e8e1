"""What a language model is given to read, and the edit that its answers make."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

import numpy as np
from tqdm import tqdm

from dgtext._core.working._parallel import map_threads
from dgtext._core.working._progress import tell_count, tell_stage
from dgtext.coding.themes._list import is_general
from dgtext.findings._key_points import key_point_table, leading_key_points
from dgtext.findings.answers._quotes import selected_passages
from dgtext.findings.answers._report import Selection, in_texts
from dgtext.key_points._privacy import Privacy
from dgtext.llm._chat import BadAnswer, Chat, Prompt, ServerFailure
from dgtext.llm._model import LanguageModel
from dgtext.llm._prompts import TextJudge, wording_prompt
from dgtext.passages._digests import digests_of
from dgtext.passages._passages import Passages
from dgtext.project._asking import texts_to_review
from dgtext.project._codebook import MODEL, Judgement
from dgtext.project._later import LaterTexts
from dgtext.project._project import Project
from dgtext.project.edits._judgements import AddJudgements
from dgtext.project.edits._model import TakeModelsAnswers

_AT_ONCE = 4  # Requests.
_ROUNDS = 3  # The coder learns after each, and then knows better what it is unsure of.
_LONGEST_TEXT = 6000  # Characters. A server may cut a longer one without a word.
_MOST_IN_A_ROW = 10  # Bad answers, after which the model is given up.
_MOST_WORDED = {"problem": 15, "praise": 5}  # Key points.
_PASSAGES, _LEAST_PASSAGES, _LOOKED_AT = 8, 2, 200  # From which one thing is worded.
_NO_WORDING = re.compile(r"[\d@<>{}]|://|\w\.[a-z]{2}")


def read_by_model(project: Project, model: LanguageModel, later: Passages | None = None) -> Project:
    """Let a model judge a project's texts, or some ``later`` ones, and word what is drafted.

    If it stops halfway, its answers so far stand, and a warning says so. If it gives none, that is
    an error.
    """
    project = project.recoded()
    passages, judge = later or project.passages, TextJudge(project.codebook)
    is_open, n_left = _open_texts(project, passages, judge, model)
    to_word = _passages_to_word(project)
    notice = (
        f"Sending up to {in_texts(n_left)} with their questions, the themes, and "
        f"{sum(map(len, to_word.values())):,} passages to word, to {model.name} at {model.url}."
    )
    tell_stage(f"Asking {model.name}")
    n_prompts, verbose = n_left + len(to_word), project.running.verbose
    with closing(Chat(model, notice)) as chat, closing(_Asker(chat, n_prompts, verbose)) as asker:
        judgements = _judgements(project, passages, judge, is_open, n_left, asker, model.name)
        prompts = [
            wording_prompt(own, model.language, isinstance(key, str))
            for key, own in to_word.items()
        ]
        answers = zip(to_word, asker.answers(prompts), strict=False)
        wordings = {key: _tidied(answer.wording) for key, answer in answers if answer}
    asker.tell_of_failures(model.name)
    wordings = {key: wording for key, wording in wordings.items() if wording}
    edit = TakeModelsAnswers(model.name, tuple(judgements), wordings)
    return project.apply(edit) if judgements or wordings else project


def later_read_by_model(later: LaterTexts, model: LanguageModel) -> LaterTexts:
    """Let a model judge the new rows of a later file, and put the file on the project so taught."""
    if not len(later.new_rows):
        return later
    return later.on(read_by_model(later.project, model, later.new_part.passages), is_coded=False)


class _Asker:
    """Asks several things at once, and keeps count of what goes wrong."""

    def __init__(self, chat: Chat, n_prompts: int, verbose: bool) -> None:
        self._chat, self._n_prompts, self._n_good = chat, n_prompts, 0
        self._bad, self._n_in_a_row = list[BadAnswer](), 0
        self._bar = tqdm(desc="Asking", total=n_prompts, disable=not verbose, leave=False)
        self.failure, self._is_closed = "", False

    def close(self) -> None:
        """Stop asking. A thread that has not begun its request will not."""
        self._bar.close()
        self._is_closed = True

    def answers(self, prompts: list[Prompt]) -> Iterator[Any]:
        """Yield an answer, or None, for each prompt."""
        for answer in map_threads(self._answer, iter(prompts), _AT_ONCE):
            if isinstance(answer, BadAnswer):
                self._bad.append(answer)
                self._n_in_a_row += 1
                if self._n_in_a_row == _MOST_IN_A_ROW:
                    self.failure = self.failure or f"Again and again, {answer}."
            elif answer is not None:
                self._n_good, self._n_in_a_row = self._n_good + 1, 0
            self._bar.update()
            tell_count(self._n_good + len(self._bad), self._n_prompts)
            yield None if isinstance(answer, BadAnswer) else answer

    def _answer(self, prompt: Prompt) -> Any:
        try:
            return None if self.failure or self._is_closed else self._chat.answer(prompt)
        except BadAnswer as error:
            return error
        except ServerFailure as error:
            self.failure = self.failure or str(error)
            return None

    def tell_of_failures(self, name: str) -> None:
        """Raise an error if there was no good answer at all, and else warn of the bad ones."""
        cause = self.failure or "".join(f"For the first, {error}." for error in self._bad[:1])
        if cause and not self._n_good:
            raise ValueError(f"The language model {name} gave no answer that can be used. {cause}")
        if cause:
            warnings.warn(
                f"The language model {name} gave only {self._n_good:,} of {self._n_prompts:,} "
                f"answers. {cause} The coder has done the rest. A rerun asks for what is missing.",
                stacklevel=1,
            )


def _open_texts(
    project: Project, passages: Passages, judge: TextJudge, model: LanguageModel
) -> tuple[np.ndarray, int]:
    """Mark the first copy of each text that may be sent, and count how many are to be.

    Those that it has judged before count against its budget. People's coded texts are not sent.
    """
    ids, digests = {*judge.theme_ids}, digests_of(passages.texts)
    whole = [j for j in project.codebook.valid if j.kind == "text" and ids <= {*j.yes, *j.no}]
    is_done = np.isin(digests, digests_of(j.wording for j in whole if j.model == model.name))
    is_open = ~is_done & ~np.isin(digests, digests_of(j.wording for j in whole if not j.model))
    is_open &= np.isin(np.arange(len(digests)), np.unique(digests, return_index=True)[1])
    lengths = np.bincount(passages.rows, [len(one.strip()) for one in passages.wordings])
    if n_long := int(np.sum(is_open & (lengths > _LONGEST_TEXT))):
        message = f"The language model gets no text of over {_LONGEST_TEXT:,} characters"
        warnings.warn(f"{message}. That leaves {in_texts(n_long)} to the coder.", stacklevel=1)
    is_open &= (lengths > 0) & (lengths <= _LONGEST_TEXT) & bool(ids)
    return is_open, int(np.clip(model.budget - len({*digests[is_done]}), 0, is_open.sum()))


def _judgements(
    project: Project,
    passages: Passages,
    judge: TextJudge,
    is_open: np.ndarray,
    count: int,
    asker: _Asker,
    name: str,
) -> list[Judgement]:
    """Ask about all open texts if the budget allows, and else about the most doubtful."""
    judgements, is_open = list[Judgement](), is_open.copy()
    is_whole = count == is_open.sum()
    sizes = [count] if is_whole else np.diff(np.linspace(0, count, _ROUNDS + 1).astype(int))
    for size in filter(None, sizes):
        if asker.failure:
            break
        rows = np.flatnonzero(is_open)
        if not is_whole:
            taught = project.apply(AddJudgements(tuple(judgements)))
            rows = texts_to_review(taught, passages, is_open, size)
        is_open[rows] = False
        prompts = [judge.prompt(passages.words_by_question(row)) for row in rows.tolist()]
        judgements += [
            judge.judgement(passages.texts[row], answer, MODEL + name)
            for row, answer in zip(rows, asker.answers(prompts), strict=True)
            if answer
        ]
    return judgements


def _passages_to_word(project: Project) -> dict[str | int, list[str]]:
    """Choose passages for each drafted theme, by its id, and for each leading key point.

    They are such as may be quoted, so that no person's name can reach a wording.
    """
    results, codebook, mentions = project.results, project.codebook, project.coding.mentions
    privacy, ranked = Privacy(results.texts, results.passages.reader), dict[str | int, np.ndarray]()
    for number, theme in enumerate(codebook.shown):
        if theme.is_drafted and theme.name == theme.coded_as and not is_general(theme.name):
            own = mentions.where(mentions.themes == number)
            digests = digests_of(results.passages.wordings[i] for i in own.passages)
            # The surer half shows the theme's breadth, where its surest would all be alike.
            is_sure = own.strengths >= np.median(np.r_[own.strengths, 0])
            ranked[theme.id] = own.passages[np.lexsort((digests, ~is_sure))]
    table = key_point_table(results)
    for kind, most in _MOST_WORDED.items():
        for number in leading_key_points(table, kind).index[:most].tolist():
            if not codebook.key_points[number].sentence:
                at = selected_passages(results, Selection(key_point=number))
                ranked[number] = at[np.argsort(-project.coding.closeness[at], kind="stable")]
    chosen = {}
    for key, at in ranked.items():
        distinct = dict.fromkeys(
            results.passages.wordings[i].strip()[:300] for i in at[:_LOOKED_AT]
        )
        chosen[key] = [*islice(filter(privacy.allows, distinct), _PASSAGES)]
    return {key: own for key, own in chosen.items() if len(own) >= _LEAST_PASSAGES}


def _tidied(wording: str) -> str:
    """Return a wording as one line, or nothing. Its passages had no number, address or markup."""
    wording = " ".join(wording.split()).strip(" .\"“”'")
    is_usable = wording.isprintable() and not _NO_WORDING.search(wording)
    return wording[:1].upper() + wording[1:] if is_usable else ""
