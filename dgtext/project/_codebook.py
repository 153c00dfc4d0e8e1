"""All that a person has said of some texts: themes, names and judgements.

A theme keeps its id and its entry for good, even once it is merged, split or deleted. Judgements
are only ever added, and name themes by id. So no edit can lose or change a person's answer.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from operator import attrgetter
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from dgtext._core import _limits
from dgtext.coding.themes._frame import FrameEntry
from dgtext.coding.themes._list import Theme
from dgtext.coding.themes._parents import ThemePath
from dgtext.io.reading._cells import plain
from dgtext.io.values._typed_columns import cell_key
from dgtext.topics._discs import text_code
from dgtext.topics._sheet import shown_numbers

Kind = Literal["text", "passage", "check"]
Opinion = Literal["complaint", "neutral", "praise", "request"]
Said = dict[str, bool]  # What has been answered of one text or passage, by the themes' ids.
Groups = dict[str, tuple[str, ...]]  # The name of each listed theme, and the ids of its parts.
MODEL = "model "  # With its name after it, that is who made a language model's judgement.


@dataclass(frozen=True)
class ThemeEntry:
    """A subject that is counted, or once was."""

    id: str
    name: str
    # The name that the coder goes by, so that a new name changes no count. A merged theme has
    # none, and neither has a theme that is only some whole topics.
    coded_as: str = ""
    description: str = ""
    keywords: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    counter_examples: tuple[str, ...] = ()
    is_chosen: bool = False  # It was made from some texts, and keeps close to those.
    merged_from: tuple[str, ...] = ()
    split_from: str | None = None
    chosen_among: int = 0  # The texts that there were when it was made, if that is known.
    parent: ThemePath = ()  # A merged theme has that of its first part.
    code: str = ""  # Its number in the user's frame.
    is_drafted: bool = False
    named_by: str = ""  # The language model that has given it its name, if one has.

    @property
    def own_name(self) -> str:
        """Its name, or the one that it had before a language model named it."""
        return self.coded_as if self.named_by else self.name

    @property
    def parts(self) -> tuple[str, ...]:
        """The ids of the themes that were merged in it, or else its own."""
        return self.merged_from or (self.id,)

    @property
    def definition(self) -> Theme:
        """The theme as the coder knows it."""
        meaning = self.description, self.keywords, self.examples, self.counter_examples
        return Theme(self.coded_as, *meaning)

    def defined_as(self, theme: Theme) -> Self:
        """Give it another definition."""
        fields = theme._asdict()
        return replace(self, coded_as=fields.pop("name"), **fields)


@dataclass(frozen=True)
class TopicEntry:
    """What a found topic is called. Topics of one name are merged, and a split one has no name."""

    name: str
    is_aside: bool = False  # The findings leave it out.
    # The id of a theme that all of its passages have, or "" for none. None leaves it to the coder.
    theme: str | None = None
    instead_of: tuple[str, ...] = ()  # Themes that its passages lose. An aside loses all.
    split_from: int | None = None


@dataclass(frozen=True)
class KeyPointEntry:
    """What a found key point is called. Its number is its position, and never changes."""

    kind: Literal["problem", "praise"]
    wording: str
    is_verdict: bool = False  # It says only how good the whole is, and so it never leads.
    is_hidden: bool = False
    merged_into: int | None = None
    sentence: str = ""  # Somebody's own words, if those are no longer its wording.
    worded_by: str = ""  # The language model that has reworded it, if one has.


@dataclass(frozen=True)
class Judgement:
    """The answers that were given at one time, about one text or passage.

    The coder learns from a "text" or a "passage", wherever its ``wording`` stands. It never sees a
    "check", which is of the project's text at ``row``.
    """

    kind: Kind
    wording: str = ""
    row: int = -1
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    opinion: Opinion | None = None
    drawn_from: int = 0  # If a check is of a sample of all the texts, how many those were.
    by: str = "person"
    opinions: tuple[tuple[str, Opinion], ...] = ()  # What a text says of each theme's id.
    coder: str = ""  # Who coded a sheet's text, or else the name of that sheet.

    @property
    def model(self) -> str:
        """The name of the language model that has made it, or nothing if a person has."""
        return self.by.removeprefix(MODEL) if self.by.startswith(MODEL) else ""


class Family(NamedTuple):
    """Some themes that are learned together, and the ids of those whose passages they divide."""

    themes: list[ThemeEntry]
    wholes: list[str]


@dataclass(frozen=True)
class Codebook:
    """A change makes a new one. A theme's number is its position among the ``listed``."""

    themes: tuple[ThemeEntry, ...] = ()  # All that there have been, the oldest first.
    listed: tuple[str, ...] = ()  # The ids of those that are shown.
    topics: tuple[TopicEntry, ...] = ()
    n_learned: int = 0  # The coder learns what the themes mean from so many of the first texts.
    judgements: tuple[Judgement, ...] = ()
    key_points: tuple[KeyPointEntry, ...] = ()
    unquoted: tuple[str, ...] = ()  # Passages that the user does not want in a report.
    n_withdrawn: int = 0  # Among so many of the first judgements, those of models no longer count.

    @cached_property
    def valid(self) -> list[Judgement]:
        """The judgements that have not been withdrawn."""
        return [j for i, j in enumerate(self.judgements) if i >= self.n_withdrawn or not j.model]

    @cached_property
    def by_id(self) -> dict[str, ThemeEntry]:
        """Every theme, by its id."""
        return {theme.id: theme for theme in self.themes}

    @cached_property
    def shown(self) -> list[ThemeEntry]:
        """The listed themes."""
        return [self.by_id[key] for key in self.listed]

    @property
    def parents(self) -> list[ThemePath]:
        """The parents of each listed theme."""
        return [self.parts_of(theme)[0].parent for theme in self.shown]

    @property
    def groups(self) -> Groups:
        """The listed themes, as ``with_groups`` takes them."""
        return {theme.name: theme.parts for theme in self.shown}

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of each listed theme, by its id and by the id of each of its parts."""
        return {key: i for i, theme in enumerate(self.shown) for key in (theme.id, *theme.parts)}

    @cached_property
    def coded(self) -> list[ThemeEntry]:
        """The listed themes and parts that the coder finds, in the order of its columns."""
        return [theme for theme in self.themes if theme.coded_as and theme.id in self.numbers]

    @cached_property
    def families(self) -> list[Family]:
        """The lists of themes that the coder learns. A list comes after that of its wholes.

        A theme that was split is still learned, so no other theme moves. Its parts divide it.
        """
        learned, members = {theme.id for theme in self.coded}, dict[str | None, list[ThemeEntry]]()
        for theme in reversed(self.themes):  # Each comes after those that it was made from.
            if theme.id in learned and (wholes := self._divided_by(theme)):
                learned |= {whole.id for whole in wholes}
                learned |= {one.id for one in self.themes if one.split_from == theme.split_from}
        for theme in self.themes:
            if theme.id in learned and theme.coded_as:
                members.setdefault(
                    theme.split_from if self._divided_by(theme) else None, []
                ).append(theme)
        return [
            Family(own, [whole.id for whole in self._divided_by(own[0])])
            for own in members.values()
        ]

    def _divided_by(self, part: ThemeEntry) -> list[ThemeEntry]:
        """Return what a part was split from: those of a theme's own parts that are not listed."""
        wholes = self.parts_of(self.by_id[part.split_from]) if part.split_from else []
        return [whole for whole in wholes if whole.coded_as and whole.id not in self.numbers]

    @cached_property
    def topic_numbers(self) -> np.ndarray:
        """The number under which each found topic is shown. The last entry is for no topic."""
        return shown_numbers([topic.name for topic in self.topics])

    @cached_property
    def key_point_numbers(self) -> np.ndarray:
        """The number under which each key point is counted, or -1. The last entry is for none."""
        wholes = (
            i if entry.merged_into is None else entry.merged_into
            for i, entry in enumerate(self.key_points)
        )
        return np.array([*(-1 if self.key_points[i].is_hidden else i for i in wholes), -1])

    def listed_theme(self, key: str) -> ThemeEntry:
        """Return the listed theme that has an id, or that has a part with that id."""
        if key not in self.numbers:
            raise ValueError("That theme is no longer there. It may have gone in another tab.")
        return self.shown[self.numbers[key]]

    def parts_of(self, theme: ThemeEntry) -> list[ThemeEntry]:
        """Return the themes that were merged in one, or else itself."""
        return [self.by_id[key] for key in theme.parts]

    def meaning_of(self, theme: ThemeEntry) -> str:
        """Join a theme's descriptions and keywords. Its examples may be texts, and are left out."""
        words = (
            word for part in self.parts_of(theme) for word in (part.description, *part.keywords)
        )
        return ", ".join(filter(None, dict.fromkeys(words)))

    def new_theme(self, name: str, revives: bool = True) -> ThemeEntry:
        """Return an entry with no definition. A deleted theme of that name gives it its id."""
        for theme in reversed(self.themes) if revives else ():
            is_deleted = theme.id not in self.numbers and not theme.merged_from
            if is_deleted and plain(theme.name) == plain(name):
                return ThemeEntry(theme.id, name, split_from=theme.split_from)
        code = text_code(plain(name))
        while f"{code:08x}" in self.by_id:
            code = (code + 1) % 2**32
        return ThemeEntry(f"{code:08x}", name)

    def with_entries(self, *themes: ThemeEntry) -> Self:
        """Add some entries, or replace those that have their ids."""
        changed = self.by_id | {theme.id: theme for theme in themes}
        return replace(self, themes=tuple(changed.values()))

    def with_theme(self, theme: ThemeEntry) -> Self:
        """Add a theme at the end of the list."""
        return self.with_entries(theme).with_groups(self.groups | {theme.name: (theme.id,)})

    def with_frame(self, frame: Iterable[FrameEntry], is_drafted: bool = False) -> Self:
        """Add a theme for each entry."""
        codebook = self
        for definition, parent, code in frame:
            theme = codebook.new_theme(definition.name).defined_as(definition)
            codebook = codebook.with_theme(
                replace(theme, parent=parent, code=code, is_drafted=is_drafted)
            )
        return codebook

    def with_parent(self, theme: ThemeEntry, parent: ThemePath) -> Self:
        """Put a listed theme under a parent, which is spelled as any other theme has it."""
        spellings = {cell_key(name): name for path in self.parents for name in path}
        parent = tuple(spellings.get(cell_key(name), name) for name in parent)
        return self.with_entries(*(replace(part, parent=parent) for part in self.parts_of(theme)))

    def with_groups(self, groups: Groups) -> Self:
        """List just these themes. This is how any is renamed, merged, split or deleted."""
        _limits.check_limit(len(groups), _limits.THEMES, "There would be {} themes", "Merge some.")
        codebook, listed = self, []
        known = {frozenset(theme.parts): theme for theme in self.themes}
        for name, parts in groups.items():
            theme = known.get(frozenset(parts)) or codebook.new_theme(name, revives=False)
            theme = theme if name == theme.name else replace(theme, named_by="", is_drafted=False)
            theme = replace(theme, name=name, merged_from=parts if len(parts) > 1 else ())
            codebook = codebook.with_entries(theme)
            listed.append(theme.id)
        return replace(codebook, listed=tuple(listed))

    def with_a_theme_for_each(self, topics: Iterable[int]) -> Self:
        """Make each of some topics a theme of its own name."""
        codebook, entries = self, [*self.topics]
        for topic in topics:
            theme = codebook.new_theme(entries[topic].name, revives=False)
            codebook = codebook.with_theme(theme)
            entries[topic] = replace(entries[topic], theme=theme.id)
        return replace(codebook, topics=tuple(entries))

    def with_judgements(self, judgements: Iterable[Judgement]) -> Self:
        """Record some more judgements."""
        return replace(self, judgements=(*self.judgements, *judgements))

    @cached_property
    def said_of_passages(self) -> dict[str, Said]:
        """The answers about each judged passage, by its wording."""
        return self._said("passage", attrgetter("wording"))

    @cached_property
    def said_in_checks(self) -> dict[int, Said]:
        """The answers about each checked text, by its row."""
        return self._said("check", attrgetter("row"))

    @cached_property
    def opinions_in_checks(self) -> dict[tuple[int, str], set[Opinion]]:
        """The opinions in each checked row, by a theme's id. A later check replaces them."""
        said = dict[tuple[int, str], set[Opinion]]()
        for check in (one for one in self.judgements if one.kind == "check"):
            for key in check.yes + check.no:
                said[check.row, key] = {opinion for own, opinion in check.opinions if own == key}
        return said

    @cached_property
    def opinions(self) -> dict[str, Opinion]:
        """The latest opinion that a person has given each passage."""
        return {one.wording: one.opinion for one in self.judgements if one.opinion}

    @cached_property
    def lessons(self) -> dict[str, dict[str, bool]]:
        """For each theme of the ``families``, by its id, whether each judged passage has it.

        A yes for a merged theme teaches its first part, unless a part has a yes of its own.
        """
        learned = [theme for family in self.families for theme in family.themes]
        lessons: dict[str, dict[str, bool]] = {theme.id: {} for theme in learned}
        split = dict.fromkeys(one.themes[0].split_from or "" for one in self.families if one.wholes)
        for theme in (*map(self.by_id.__getitem__, split), *self.shown):
            parts = [part for part in self.parts_of(theme) if part.id in lessons]
            for wording, said in self.said_of_passages.items() if parts else ():
                answers = [self.answer(said, part) for part in parts]
                if self.answer(said, theme) and not any(answers):
                    answers[0] = True
                for part, answer in zip(parts, answers, strict=True):
                    if answer is not None:
                        lessons[part.id][wording] = answer
        return lessons

    def implied_by(self, judgement: Judgement) -> Said:
        """Return a judgement's answers. A no holds for every theme within the one that it names."""
        noes = {inner: False for key in judgement.no for inner in self.within[key]}
        return noes | dict.fromkeys(judgement.yes, True)

    def answer(self, said: Said, theme: ThemeEntry) -> bool | None:
        """Tell whether a theme is there, or return None if the answers leave that open."""
        if any(map(said.get, self.within[theme.id])):
            return True
        return False if all(said.get(part) is False for part in theme.parts) else None

    def cells(self, answers: Iterable[Said], themes: Sequence[ThemeEntry]) -> np.ndarray:
        """Return a row for each of some subjects, with 1, 0 or NaN for each of some themes."""
        rows = [[self.answer(said, theme) for theme in themes] for said in answers]
        return np.array(rows, np.float32).reshape(len(rows), len(themes))

    @cached_property
    def within(self) -> Mapping[str, list[str]]:
        """For each theme, the ids of itself, of its parts, and of all that came from those."""
        within = {}
        for whole in self.themes:
            inner = dict.fromkeys(whole.parts)
            for theme in self.themes:  # Each comes after those that it was made from.
                if theme.split_from in inner or all(part in inner for part in theme.parts):
                    inner[theme.id] = None
            within[whole.id] = [*inner]
        return within

    def _said(self, kind: Kind, subject_of: Callable[[Judgement], Any]) -> dict[Any, Said]:
        """Gather the answers about each subject. A later one about the same theme wins."""
        said = dict[Any, Said]()
        for judgement in self.judgements:
            if judgement.kind == kind:
                said.setdefault(subject_of(judgement), {}).update(self.implied_by(judgement))
        return said


def judgement_of(kind: Kind, ids: Sequence[str], cells: np.ndarray, **about: Any) -> Judgement:
    """Turn a row with 1, 0 or NaN for each theme into a judgement."""
    yes, no = (tuple(compress(ids, cells == answer)) for answer in (1, 0))
    return Judgement(kind, yes=yes, no=no, **about)
