"""Edits of the themes and the topics."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from dgtext.coding.themes._frame import FrameEntry, pasted_frame
from dgtext.coding.themes._list import theme_in
from dgtext.coding.themes._parents import path_in
from dgtext.findings._results import NO_THEME
from dgtext.io.reading._cells import plain
from dgtext.passages._passages import Passages
from dgtext.project._codebook import Codebook, Groups, Judgement, ThemeEntry, TopicEntry
from dgtext.project._history import ProjectState
from dgtext.project.edits._edit import LONGEST_NAME, Edit
from dgtext.topics._map import split_topic
from dgtext.topics.naming._namer import distinct_names

if TYPE_CHECKING:
    from dgtext.project._project import Project

_EXAMPLES = 3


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


class TakeFrame(Edit, frozen=True):
    """Add a frame's themes. One that is listed already takes all that the frame says of it."""

    frame: tuple[FrameEntry, ...]
    replaces: bool = False  # Whether the other themes are deleted.

    def changed(self, codebook: Codebook) -> Codebook:
        names = {plain(entry.theme.name) for entry in self.frame}
        groups = codebook.groups.items()
        kept = {name: ids for name, ids in groups if plain(name) in names or not self.replaces}
        codebook = codebook.with_groups(kept)
        known = {plain(theme.name): theme for theme in codebook.shown}
        for entry in self.frame:
            if theme := known.get(plain(entry.theme.name)):
                codebook = _as_in_frame(codebook, theme, entry)
            else:
                _free_name(codebook, entry.theme.name)
                codebook = codebook.with_frame([entry])
        return codebook

    def label(self, codebook: Codebook) -> str:
        return "the frame"


class PasteThemes(Edit, tag="paste", frozen=True):
    """Take a frame from some lines. A colon or a tab begins a description."""

    lines: str
    replaces: bool = False

    def changed(self, codebook: Codebook) -> Codebook:
        return TakeFrame(tuple(pasted_frame(self.lines)), self.replaces).changed(codebook)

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
    """Rename a theme, and say anew what it is. Its first part takes the new words."""

    name: str
    keywords: str = ""
    description: str | None = None  # None leaves it as it is, and so does no parent.
    parent: str | None = None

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
        if self.description is not None:
            first = codebook.parts_of(theme)[0]
            description = " ".join(self.description.split())
            coded_as = first.coded_as or name * bool(description)
            codebook = codebook.with_entries(
                replace(first, coded_as=coded_as, description=description)
            )
        if self.parent is not None:
            codebook = codebook.with_parent(theme, path_in(self.parent))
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
        parent, codebook = codebook.parts_of(whole)[0].parent, self.replaced_by(codebook, {})
        for name in names:
            name = _free_name(codebook, name)
            part = codebook.new_theme(name, revives=False)
            new = replace(part, coded_as=name, split_from=whole.id, parent=parent)
            codebook = codebook.with_theme(replace(merged.get(plain(name), new), name=name))
        return codebook

    def label(self, codebook: Codebook) -> str:
        return f"splitting {self.name_in(codebook)}"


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


def _as_in_frame(codebook: Codebook, theme: ThemeEntry, entry: FrameEntry) -> Codebook:
    """Give a listed theme each field that a frame's entry has. The others stay as they are."""
    first = codebook.parts_of(theme)[0]
    meaning = {
        field: own for field, own in entry.theme._asdict().items() if own and field != "name"
    }
    coded_as = first.coded_as or theme.name * bool(meaning)
    first = replace(first, coded_as=coded_as, code=entry.code or first.code, **meaning)
    codebook = codebook.with_entries(first)
    return codebook.with_parent(theme, entry.parent) if entry.parent else codebook


def _free_name(codebook: Codebook, name: str, theme: ThemeEntry | None = None) -> str:
    """Return a name for a theme, if no other has it."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or plain(name) == plain(NO_THEME):
        raise ValueError(
            f"A theme needs a name of up to {LONGEST_NAME} characters, but not {NO_THEME!r}."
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
