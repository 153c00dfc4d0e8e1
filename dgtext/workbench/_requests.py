"""The fields of a request, and the edit that they ask for."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dgtext.coding._seeds import OPINIONS
from dgtext.coding.themes._list import theme_in
from dgtext.maps.editing import _edits as edits
from dgtext.maps.editing._choosing import telling_sentences
from dgtext.maps.editing._plan import Plan
from dgtext.maps.editing._recoding import Recoder

_EXAMPLES = 3


class Fields:
    """An object of JSON. A missing field is empty, and one of the wrong type is an error."""

    def __init__(self, given: object) -> None:
        if not isinstance(given, dict):
            raise ValueError("The request is no object.")
        self._given = given

    def text(self, name: str) -> str:
        """Return a string."""
        return self._of_type(name, self._given.get(name), str) or ""

    def flag(self, name: str) -> bool:
        """Return yes or no."""
        return bool(self._of_type(name, self._given.get(name), bool))

    def position(self, name: str, count: int) -> int:
        """Return a position among so many things."""
        position = self._of_type(name, self._given.get(name), int)
        if position is None or not 0 <= position < count:
            raise ValueError(f"The request's {name!r} is out of range. Load the page again.")
        return position

    def items(self, name: str, kind: type) -> list[Any]:
        """Return a list of one type."""
        items = self._of_type(name, self._given.get(name), list) or []
        if any(type(item) is not kind for item in items):
            raise ValueError(f"The request's {name!r} is not a list of {kind.__name__}.")
        return items

    def _of_type(self, name: str, value: Any, kind: type) -> Any:
        if value is not None and type(value) is not kind:
            raise ValueError(f"The request's {name!r} is not of type {kind.__name__}.")
        return value


class Editing(NamedTuple):
    """What an edit is made to."""

    plan: Plan
    recoder: Recoder
    on_page: np.ndarray  # The position among all sentences of each that the page holds.

    @property
    def is_aside(self) -> np.ndarray:
        """Whether each topic is set aside."""
        return self.recoder.project.fitted.is_aside

    def theme(self, fields: Fields, name: str = "theme") -> tuple[int, str]:
        """Return the number and the name of the theme whose id is in a field."""
        number = self.plan.number_of(fields.text(name))
        return number, self.plan.names[number]

    def answers(self, fields: Fields) -> dict[int, bool]:
        """Read the ids in ``yes`` and ``no`` as an answer for each theme."""
        noes = {self.plan.number_of(key): False for key in fields.items("no", str)}
        return noes | {self.plan.number_of(key): True for key in fields.items("yes", str)}


Edited = tuple[Plan, str]  # The new plan, and what the button that undoes the edit calls it.


def edited(editing: Editing, fields: Fields) -> Edited:
    """Make the edit that some fields ask for."""
    if (edit := _EDITS.get(fields.text("type"))) is None:
        raise ValueError(f"There is no edit {fields.text('type')!r:.40}.")
    return edit(editing, fields)


def _add(editing: Editing, fields: Fields) -> Edited:
    """Add a theme by its name, and by the keywords and the page's sentences that are given."""
    name, chosen = editing.plan.checked_name(fields.text("name")), fields.items("sentences", int)
    theme = theme_in("this theme", {"name": name, "keywords": fields.text("keywords")})
    if not all(0 <= sentence < len(editing.on_page) for sentence in chosen):
        raise ValueError("The project no longer has those texts. Load the page again.")
    sentences = telling_sentences(editing.recoder.read, editing.on_page[chosen]) if chosen else []
    theme = theme._replace(examples=tuple(" ".join(s.split()) for s in sentences[:_EXAMPLES]))
    return edits.with_chosen(editing.plan, theme, sentences), f"adding {name}"


def _paste(editing: Editing, fields: Fields) -> Edited:
    typed, replaces = fields.text("list"), fields.flag("replaces")
    return edits.with_list(editing.plan, typed, replaces, editing.is_aside), "the pasted list"


def _change(editing: Editing, fields: Fields) -> Edited:
    theme, name = editing.theme(fields)
    plan = edits.with_new_name(editing.plan, theme, fields.text("name"))
    return edits.with_keywords(plan, theme, fields.text("keywords")), f"the change to {name}"


def _delete(editing: Editing, fields: Fields) -> Edited:
    theme, name = editing.theme(fields)
    return edits.without_theme(editing.plan, theme, editing.is_aside), f"deleting {name}"


def _merge(editing: Editing, fields: Fields) -> Edited:
    (theme, name), (into, _) = editing.theme(fields), editing.theme(fields, "into")
    return edits.with_merge(editing.plan, theme, into, editing.is_aside), f"merging {name}"


def _split(editing: Editing, fields: Fields) -> Edited:
    theme, name = editing.theme(fields)
    names = [line for line in fields.text("names").splitlines() if line.strip()]
    return edits.with_split(editing.plan, theme, names, editing.is_aside), f"splitting {name}"


def _judge(editing: Editing, fields: Fields) -> Edited:
    plan, sentence, opinion = editing.plan, fields.text("sentence"), fields.text("opinion")
    if not sentence.strip() or sentence not in editing.recoder.read.table.passages:
        raise ValueError("The project has no such passage.")
    for theme, answer in editing.answers(fields).items():
        plan = edits.with_judgements(plan, theme, {sentence: answer})
    if opinion not in ("", *OPINIONS):
        raise ValueError(f"An opinion is one of {', '.join(OPINIONS)}.")
    plan = edits.with_opinion(plan, sentence, OPINIONS.index(opinion)) if opinion else plan
    return plan, "the last passage"


def _check(editing: Editing, fields: Fields) -> Edited:
    plan, row = editing.plan, fields.position("row", len(editing.recoder.read.table.texts))
    for theme, answer in editing.answers(fields).items():
        plan = edits.with_check(plan, theme, row, answer)
    return plan, "the last check"


def _set_roles(editing: Editing, fields: Fields) -> Edited:
    named = {role: fields.text(role) or None for role in ("label", "date", "compare")}
    roles = editing.plan.roles
    roles = roles._replace(
        title=fields.text("title").strip() or roles.title,
        scale=roles.scale if named["label"] == roles.label else None,
        **named,  # type: ignore[arg-type]
    )
    editing.recoder.project._replace(roles=roles).kept()  # It refuses a column that does not suit.
    return editing.plan._replace(roles=roles), "the report's settings"


_EDITS: dict[str, Callable[[Editing, Fields], Edited]] = {
    "add": _add,
    "paste": _paste,
    "change": _change,
    "delete": _delete,
    "merge": _merge,
    "split": _split,
    "judge": _judge,
    "check": _check,
    "roles": _set_roles,
}
