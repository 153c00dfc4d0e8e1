"""Every change that a person can make to a project, from a browser, a spreadsheet or Python.

The workbench's page sends these as JSON, with the class's ``tag`` in the field "type".
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import msgspec
import numpy as np
import pandas as pd

from dgtext.coding.themes._list import theme_in
from dgtext.findings._results import NO_THEME
from dgtext.io.reading._cells import plain
from dgtext.passages._passages import Passages
from dgtext.project._codebook import (
    Codebook,
    Groups,
    Judgement,
    KeyPointEntry,
    Opinion,
    ProjectState,
    ThemeEntry,
    TopicEntry,
)
from dgtext.topics._map import split_topic
from dgtext.topics.naming._namer import distinct_names

if TYPE_CHECKING:
    from dgtext.project._project import Project

_LONGEST_NAME, _EXAMPLES = 200, 3
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_NAME_END = re.compile(r"\t|:\s")


class Edit(msgspec.Struct, frozen=True, kw_only=True):
    """One change. ``seen`` names the state that its maker was shown, if that may be out of date."""

    seen: str = ""

    def made(self, project: "Project") -> "Project":
        """Return a draft of the changed project."""
        return project.with_codebook(self.changed(project.codebook))

    def changed(self, codebook: Codebook) -> Codebook:
        """Return the changed codebook."""
        raise NotImplementedError

    def label(self, codebook: Codebook) -> str:
        """Say what it is, to follow the word "Undo"."""
        raise NotImplementedError

    def basis(self, state: ProjectState) -> object:
        """Return what it would overwrite. If that has changed since it was seen, it is refused."""
        return None


class AddTheme(Edit, tag="add", frozen=True):
    """Add a theme. If some ``passages`` have it, it keeps close to those and to its keywords."""

    name: str
    keywords: str = ""
    passages: tuple[int, ...] = ()

    def made(self, project: "Project") -> "Project":
        name = _free_name(project.codebook, self.name)
        definition = theme_in("this theme", {"name": name, "keywords": self.keywords})
        wordings = _telling_passages(project.passages, np.array(self.passages, int))
        examples = tuple(" ".join(wording.split()) for wording in wordings[:_EXAMPLES])
        theme = project.codebook.new_theme(name).defined_as(definition._replace(examples=examples))
        theme = replace(theme, is_chosen=bool(wordings), chosen_among=len(project.texts))
        judgements = (Judgement("passage", wording, yes=(theme.id,)) for wording in wordings)
        return project.with_codebook(project.codebook.with_theme(theme).with_judgements(judgements))

    def label(self, codebook: Codebook) -> str:
        return f"adding {self.name}"

    def basis(self, state: ProjectState) -> object:
        return self.passages and state.n_texts


class PasteThemes(Edit, tag="paste", frozen=True):
    """Add a theme for each line. A colon or a tab begins its description. Known names stay."""

    lines: str
    replaces: bool = False

    def changed(self, codebook: Codebook) -> Codebook:
        lines = (_BULLET.sub("", line).strip() for line in self.lines.splitlines())
        cells = ([*_NAME_END.split(line, 1), ""] for line in lines if line)
        themes = [
            theme_in("the list", {"name": name, "description": rest[0]}) for name, *rest in cells
        ]
        if not (listed := {plain(theme.name): theme for theme in themes}):
            raise ValueError("Write one theme on each line.")
        groups = codebook.groups.items()
        kept = {name: ids for name, ids in groups if plain(name) in listed or not self.replaces}
        codebook, known = codebook.with_groups(kept), {*map(plain, kept)}
        new = [theme for key, theme in listed.items() if key not in known]
        return codebook.with_definitions(t._replace(name=_free_name(codebook, t.name)) for t in new)

    def label(self, codebook: Codebook) -> str:
        return "the pasted list"

    def basis(self, state: ProjectState) -> object:
        return self.replaces and state.codebook.listed


class _OfTheme(Edit, frozen=True):
    """An edit of the listed theme that has an id."""

    theme: str

    def name_in(self, codebook: Codebook) -> str:
        return codebook.listed_theme(self.theme).name

    def replaced_by(self, codebook: Codebook, groups: Groups) -> Codebook:
        """Put some themes in its place in the list."""
        name, listed = self.name_in(codebook), Groups()
        for other, parts in codebook.groups.items():
            listed |= groups if other == name else {other: parts}
        return codebook.with_groups(listed)

    def basis(self, state: ProjectState) -> object:
        theme = state.codebook.listed_theme(self.theme)
        return theme, state.codebook.parts_of(theme)


class ChangeTheme(_OfTheme, tag="change", frozen=True):
    """Rename a theme, and replace its keywords. Its first part takes the new ones."""

    name: str
    keywords: str = ""

    def changed(self, codebook: Codebook) -> Codebook:
        theme = codebook.listed_theme(self.theme)
        name, parts = _free_name(codebook, self.name, theme), codebook.parts_of(theme)
        keywords = theme_in("this theme", {"name": name, "keywords": self.keywords}).keywords
        had = {keyword for part in parts for keyword in part.keywords}
        for part in parts:
            kept = [
                k for k in keywords if k in part.keywords or (part is parts[0] and k not in had)
            ]
            coded_as = part.coded_as or name * bool(kept)
            codebook = codebook.with_entries(replace(part, coded_as=coded_as, keywords=tuple(kept)))
        return self.replaced_by(codebook, {name: theme.parts})

    def label(self, codebook: Codebook) -> str:
        return f"the change to {self.name_in(codebook)}"


class DeleteTheme(_OfTheme, tag="delete", frozen=True):
    """Take a theme off the list."""

    def changed(self, codebook: Codebook) -> Codebook:
        return self.replaced_by(codebook, {})

    def label(self, codebook: Codebook) -> str:
        return f"deleting {self.name_in(codebook)}"


class MergeThemes(_OfTheme, tag="merge", frozen=True):
    """Count a theme's texts under another's name, beside that one's own."""

    into: str

    def changed(self, codebook: Codebook) -> Codebook:
        theme, other = codebook.listed_theme(self.theme), codebook.listed_theme(self.into)
        if theme == other:
            raise ValueError("Choose another theme to merge it into.")
        groups = codebook.groups | {other.name: other.parts + theme.parts}
        return codebook.with_groups({name: groups[name] for name in groups if name != theme.name})

    def label(self, codebook: Codebook) -> str:
        return f"merging {self.name_in(codebook)}"


class SplitTheme(_OfTheme, tag="split", frozen=True):
    """Replace a theme by one for each line. A merged theme's name brings that back."""

    names: str

    def changed(self, codebook: Codebook) -> Codebook:
        whole, names = codebook.listed_theme(self.theme), self.names.splitlines()
        if len(names := [name for name in names if name.strip()]) < 2:
            raise ValueError("Give two names or more.")
        merged = {plain(codebook.by_id[key].name): codebook.by_id[key] for key in whole.merged_from}
        codebook = self.replaced_by(codebook, {})
        for name in names:
            name = _free_name(codebook, name)
            part = codebook.new_theme(name, revives=False)
            new = replace(part, coded_as=name, split_from=whole.id)
            codebook = codebook.with_theme(replace(merged.get(plain(name), new), name=name))
        return codebook

    def label(self, codebook: Codebook) -> str:
        return f"splitting {self.name_in(codebook)}"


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
        if not 0 < len(wording := " ".join(self.wording.split())) <= _LONGEST_NAME:
            raise ValueError(f"A key point needs a wording of up to {_LONGEST_NAME} characters.")
        return self.with_fields(codebook, wording=wording)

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


class SetRoles(Edit, tag="roles", frozen=True):
    """Choose the report's title, and the columns of its score, its date and its groups."""

    title: str = ""
    score: str = ""
    date: str = ""
    compare: str = ""

    def made(self, project: "Project") -> "Project":
        roles, label, date = project.columns.roles, self.score or None, self.date or None
        roles = replace(
            roles if label == roles.label else replace(roles, scale=None, missing=None),
            title=self.title.strip() or roles.title,
            label=label,
            date=date,
            compare=self.compare or None,
        )
        columns = replace(project.columns, roles=roles)
        columns.kept()  # It refuses a column that does not suit.
        return replace(project, columns=columns)

    def label(self, codebook: Codebook) -> str:
        return "the report's settings"

    def basis(self, state: ProjectState) -> object:
        return state.roles


class AddJudgements(Edit, frozen=True):
    """Record some judgements or checks."""

    judgements: tuple[Judgement, ...]

    def changed(self, codebook: Codebook) -> Codebook:
        if not all(key in codebook.by_id for one in self.judgements for key in one.yes + one.no):
            raise ValueError("That theme is no longer there. It may have gone in another tab.")
        return codebook.with_judgements(self.judgements)

    def label(self, codebook: Codebook) -> str:
        return "the checked sample"


class SetEntries(Edit, frozen=True):
    """Enter some ``themes``, list just the ``groups``, and replace the ``topics``."""

    themes: tuple[ThemeEntry, ...]
    groups: Groups
    topics: tuple[TopicEntry, ...]

    def changed(self, codebook: Codebook) -> Codebook:
        codebook = codebook.with_entries(*self.themes).with_groups(self.groups)
        return replace(codebook, topics=self.topics)

    def label(self, codebook: Codebook) -> str:
        return "the new names"


class SplitTopic(Edit, frozen=True):
    """Replace a topic by finer ones, with names that are not ``taken``."""

    topic: int
    taken: tuple[str, ...] = ()

    def made(self, project: "Project") -> "Project":
        topic_map, names = split_topic(project.topic_map, self.topic, project.running)
        if not names:
            raise ValueError(f"topic {self.topic} has too few distinct texts to be split")
        topics = [*project.codebook.topics]
        names = distinct_names(names, "Topic", [*(topic.name for topic in topics), *self.taken])
        whole, topics[self.topic] = topics[self.topic], TopicEntry("")
        topics += [replace(whole, name=name, split_from=self.topic) for name in names]
        codebook = replace(project.codebook, topics=tuple(topics))
        return replace(project, topic_map=topic_map, codebook=codebook)


class SeveralEdits(Edit, frozen=True):
    """Some edits that are undone together."""

    edits: tuple[Edit, ...]
    name: str

    def made(self, project: "Project") -> "Project":
        for edit in self.edits:
            project = edit.made(project)
        return project

    def label(self, codebook: Codebook) -> str:
        return self.name


PageEdit = (
    AddTheme
    | PasteThemes
    | ChangeTheme
    | DeleteTheme
    | MergeThemes
    | SplitTheme
    | RewordKeyPoint
    | HideKeyPoint
    | MergeKeyPoints
    | SwapQuote
    | JudgePassage
    | CheckText
    | SetRoles
)


def renaming(project: "Project", topics: Any, themes: Any) -> Edit:
    """Translate the arguments of ``CorpusMap.rename``."""
    results, codebook = project.results, project.codebook
    of_topics, of_themes = _new_names(results.topics, topics), _new_names(results.themes, themes)
    for name, own in zip(results.themes["name"], results.themes["topics"], strict=True):
        follows = len(own) == 1 and name == of_themes[name] == results.topic_names[own[0]]
        if follows and of_topics[name] not in of_themes.values():
            of_themes[name] = of_topics[name]
    groups = {of_themes[name]: parts for name, parts in codebook.groups.items()}
    entries = (replace(topic, name=of_topics.get(topic.name, "")) for topic in codebook.topics)
    return SetEntries((), groups, tuple(entries))


def _new_names(table: pd.DataFrame, changes: Any) -> dict[str, str]:
    """Return the new name of each of a table's topics or themes, by its old one."""
    kind, old = table.index.name, table["name"].to_dict()
    if not isinstance(changes, Mapping):
        raise ValueError(f"rename takes a dict from a {kind}'s number or name to its new name.")
    names = {name: name for name in old.values()}
    for key, name in changes.items():
        if old.get(key, key) not in names:
            raise ValueError(f"There is no {kind} {key!r}. Give a number or a name from {kind}s_.")
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"A {kind}'s name must be some text; got {name!r}.")
        names[old.get(key, key)] = name
    if repeated := [name for name, count in Counter(names.values()).items() if count > 1]:
        raise ValueError(f"Two {kind}s would be named {repeated[0]!r}.")
    return names


def _free_name(codebook: Codebook, name: str, theme: ThemeEntry | None = None) -> str:
    """Return a name for a theme, if no other has it."""
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME or plain(name) == plain(NO_THEME):
        raise ValueError(
            f"A theme needs a name of up to {_LONGEST_NAME} characters, but not {NO_THEME!r}."
        )
    if any(plain(other.name) == plain(name) and other != theme for other in codebook.shown):
        raise ValueError(f"There is a theme called {name!r} already. You can merge two themes.")
    return name


def _telling_passages(passages: Passages, chosen: np.ndarray) -> list[str]:
    """Take from each unit the ``chosen`` passage that fits the rest best, in that order."""
    if not len(chosen):
        return []
    wordings = [passages.wordings[i] for i in chosen]
    vectors = passages.table_of(wordings).vectors
    fits = vectors @ (vectors.mean(axis=0) - passages.sample.vectors.mean(axis=0))
    order = np.argsort(-fits, kind="stable")
    _, firsts = np.unique(passages.units[chosen[order]], return_index=True)
    return [*dict.fromkeys(wordings[i] for i in order[np.sort(firsts)] if wordings[i].strip())]
