"""From a codebook's rows to an edit. To apply a codebook again changes nothing."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from dgtext.coding.themes._list import Theme
from dgtext.io.reading._cells import plain
from dgtext.project._codebook import Codebook, Groups, Judgement, ThemeEntry, TopicEntry
from dgtext.project.edits._edit import Edit, SeveralEdits
from dgtext.project.edits._judgements import AddJudgements
from dgtext.project.edits._themes import SetEntries, SplitTopic
from dgtext.project.sheets._codebook_rows import (
    CHOSEN,
    NOISE,
    SPLIT,
    WAS_SPLIT,
    CodebookRows,
    Entry,
    map_identity,
)
from dgtext.topics._discs import text_code

if TYPE_CHECKING:
    from dgtext.project._project import Project


def with_codebook_rows(project: "Project", rows: CodebookRows) -> "Project":
    """Apply a codebook, and tell of each new theme that has taken no text."""
    changed = project.apply(_codebook_edit(project, rows))
    for theme, size in zip(changed.codebook.shown, changed.results.themes["size"], strict=True):
        if not size and theme.id not in project.codebook.by_id:
            warnings.warn(f"No text has the theme {theme.name!r}.", stacklevel=3)
    return changed


def _codebook_edit(project: "Project", rows: CodebookRows) -> Edit:
    """Translate a codebook. Its topics' rows count only on the map that wrote them."""
    entries = _spelled_alike(rows.entries, project.codebook)
    topic_rows = [entry for entry in entries if entry.topic is not None]
    theme_rows = [entry for entry in entries if entry.topic is None]
    if not (is_own := _is_of_this_map(entries, project)):
        warnings.warn(
            "The codebook is from another map. Its themes replace this map's, and its topics' "
            "names and actions are not used.",
            stacklevel=4,
        )
        topic_rows, theme_rows = [], theme_rows + _themes_from_topics(topic_rows, theme_rows)
    splits, draft = _splits(project, topic_rows)
    listing = _Listing(draft)
    ids = [*map(listing.enter_theme, theme_rows)]
    if is_own:
        listing.keep(_unlisted_themes_that_stay(project.codebook, topic_rows, theme_rows))
    topics = listing.enter_topics(_rows_by_topic(draft, topic_rows), keeps_their_themes=is_own)
    entered = SetEntries(listing.codebook.themes, listing.groups_in_order(), topics)
    themes = {key: row for key, row in zip(ids, theme_rows, strict=True) if key}
    judgements = (*_chosen_texts(draft, themes), *_new_answers(draft.codebook, rows.review, themes))
    return SeveralEdits((*splits, entered, AddJudgements(judgements)), "the codebook")


class _Listing:
    """Gathers the new list of themes, row by row."""

    def __init__(self, project: "Project") -> None:
        self.codebook = self._before = project.codebook
        self._groups, self._met = Groups(), set[str]()
        self._usual = project.coding.mentions.of_topics(
            project.unit_topics, len(self._before.topics)
        )

    def enter_theme(self, row: Entry) -> str:
        """Enter a theme's row, and return its id. A new name alone changes no definition."""
        name, old = row.theme or "", self._old_theme(row)
        theme = old or self.codebook.new_theme(name, revives=False)
        self._met.add(theme.id)
        if row.action == NOISE:
            return ""
        definition = row.as_theme(theme.definition)
        is_same = bool(theme.coded_as) and definition[1:] == theme.definition[1:]
        if not (is_same and (any(definition[1:]) or name == self._listed_name(theme.id))):
            theme = theme.defined_as(definition)
        is_chosen = theme.is_chosen if row.action is None else row.action == CHOSEN
        parent = theme.parent if row.parent is None else row.parent
        code = theme.code if row.code is None else row.code
        self._add(name, replace(theme, is_chosen=is_chosen, parent=parent, code=code))
        return theme.id

    def keep(self, names: Iterable[str]) -> None:
        """Keep those coded parts of some listed themes that have no row."""
        for name in names:
            for part in map(self._before.by_id.__getitem__, self._before.groups.get(name, ())):
                if part.coded_as and part.id not in self._met:
                    self._add(name, part)

    def enter_topics(
        self, rows: dict[int, Entry], keeps_their_themes: bool
    ) -> tuple[TopicEntry, ...]:
        """Return the entry of every topic. Those of one name get the same."""
        old, by_name = self._before.topics, dict[str, TopicEntry]()
        for name, row in _leading_rows(rows, old).items():
            by_name[name] = self._entered_topic(row.topic or 0, row)
        names = (rows[i].name if i in rows else topic.name for i, topic in enumerate(old))
        topics = [
            replace(by_name.get(n, t), split_from=t.split_from)
            for n, t in zip(names, old, strict=True)
        ]
        for key in (topic.theme or "" for topic in topics if keeps_their_themes):
            if self._is_loose(key):
                self._add(self._listed_name(key), self._before.by_id[key])
        return tuple(topics)

    def groups_in_order(self) -> Groups:
        """Keep the themes in their order. New ones follow."""
        numbers, last = self._before.numbers, len(self._before.listed)
        ranks = {
            name: min(numbers.get(key, last) for key in ids) for name, ids in self._groups.items()
        }
        return {name: self._groups[name] for name in sorted(ranks, key=ranks.__getitem__)}

    def _old_theme(self, row: Entry) -> ThemeEntry | None:
        """Find a row's theme by its stamp, by its meaning, or by its name."""
        free = [t for t in self._before.themes if t.id not in self._met and not t.merged_from]
        in_use = [t for t in free if t.id in self._before.numbers]
        meaning = row.as_theme(Theme(""))[1:]
        by_stamp = (theme for theme in free if row.stamp and row.stamp.mark == theme.id)
        by_meaning = (theme for theme in in_use if any(meaning) and theme.definition[1:] == meaning)
        by_name = (theme for theme in in_use if self._listed_name(theme.id) == row.theme)
        return next(chain(by_stamp, by_meaning, by_name), None)

    def _entered_topic(self, number: int, row: Entry) -> TopicEntry:
        old = self._before.topics[number]
        topic = replace(old, name=row.name, is_aside=row.action == NOISE)
        if topic.is_aside:
            return topic if old.is_aside else replace(topic, theme="", instead_of=())
        if row.theme is None and not old.is_aside:
            return topic
        is_put = old.theme == "" or old.theme in self._before.numbers
        usual = self._usual[self._before.topic_numbers[number]]
        followed = () if is_put or usual < 0 else self._before.shown[usual].parts
        if not row.theme or row.has_mark_of(row.theme) or self._is_called(followed, row):
            return replace(topic, theme=None, instead_of=())
        theme = self._theme_for_topic(row.theme, old.theme or "")
        return replace(topic, theme=theme, instead_of=old.instead_of if is_put else followed)

    def _is_called(self, parts: tuple[str, ...], row: Entry) -> bool:
        """Tell whether a topic's row names the theme of some parts, as it was or will be."""
        names = {self._listed_name(key) for key in parts}
        names |= {name for name, ids in self._groups.items() if {*ids} & {*parts}}
        names |= {self._before.by_id[key].coded_as for key in parts if not row.stamp}
        return row.theme in names

    def _theme_for_topic(self, name: str, old: str) -> str:
        """Return the id by which a topic is put in the theme of a name. That may be a new one."""
        is_kept = name not in self._groups or name == self._listed_name(old)
        if self._is_loose(old) and is_kept:
            self._add(name, self._before.by_id[old])
        elif name not in self._groups:
            loose = [key for key in self._before.groups.get(name, ()) if self._is_loose(key)]
            new = self.codebook.new_theme(name, revives=False)
            self._add(name, self._before.by_id[loose[0]] if loose else new)
        return old if old in self._groups[name] else self._groups[name][0]

    def _is_loose(self, key: str) -> bool:
        """Tell whether an id is of a listed theme that is only topics, and is not yet entered."""
        is_listed = key in self._before.numbers
        return is_listed and key not in self._met and not self._before.by_id[key].coded_as

    def _listed_name(self, key: str) -> str:
        return self._before.listed_theme(key).name if key in self._before.numbers else ""

    def _add(self, name: str, theme: ThemeEntry) -> None:
        self.codebook = self.codebook.with_entries(theme)
        self._groups[name] = (*self._groups.get(name, ()), theme.id)
        self._met.add(theme.id)


def _spelled_alike(entries: list[Entry], codebook: Codebook) -> list[Entry]:
    """Let names that differ only in letter case or spaces be one name."""
    name_of = _usual_spelling((e.name for e in entries), {topic.name for topic in codebook.topics})
    theme_of = _usual_spelling((e.theme or "" for e in entries), {*codebook.groups})
    return [e._replace(name=name_of(e.name), theme=e.theme and theme_of(e.theme)) for e in entries]


def _usual_spelling(typed: Iterable[str], known: set[str]) -> Callable[[str], str]:
    """The spelling that the map has comes first, and then the first that is typed."""
    spellings: dict[str, str] = {}
    for name in sorted(typed, key=lambda name: name not in known):
        spellings.setdefault(plain(name), name)
    stripped = {name.strip(): name for name in known}
    return lambda name: stripped.get(name) or spellings[plain(name)]


def _is_of_this_map(entries: list[Entry], project: "Project") -> bool:
    """Go by the column ``map``. Without it, most topics' examples must be this map's own."""
    if identities := {entry.stamp.identity for entry in entries if entry.stamp}:
        return identities == {map_identity(project)}
    examples = dict(enumerate(topic.examples for topic in project.topic_map.found_topics))
    agree = [
        not {*examples.get(entry.topic, ())}.isdisjoint(entry.examples)
        for entry in entries
        if entry.topic is not None and entry.examples
    ]
    return 2 * sum(agree) >= len(agree)


def _themes_from_topics(topic_rows: list[Entry], theme_rows: list[Entry]) -> list[Entry]:
    """Carry a theme that is only some topics of another map by those topics' examples."""
    listed, made = {row.theme for row in theme_rows}, dict[str, Entry]()
    for row in topic_rows:
        if not row.theme or row.theme in listed or row.has_mark_of(row.theme):
            continue
        if row.action not in (NOISE, WAS_SPLIT):
            earlier = made[row.theme].examples if row.theme in made else []
            examples = [*earlier, *row.examples]
            made[row.theme] = row._replace(
                topic=None, examples=examples, meaning={"examples": ""}, stamp=None
            )
    return [*made.values()]


def _unlisted_themes_that_stay(
    codebook: Codebook, topic_rows: list[Entry], theme_rows: list[Entry]
) -> list[str]:
    """A theme goes with its row. A codebook that lacks all such rows deletes no theme.

    But one with no stamps that names a theme for every topic has just those themes.
    """
    if any(row.stamp for row in theme_rows):
        return []
    themes = {row.topic: row.theme for row in topic_rows if row.theme is not None and not row.stamp}
    is_whole = all(i in themes for i, topic in enumerate(codebook.topics) if topic.name)
    return [name for name in codebook.groups if not is_whole or name in themes.values()]


def _splits(project: "Project", rows: list[Entry]) -> tuple[list[Edit], "Project"]:
    """Return the splits, and a draft with them. Earlier ones go first, for their numbers."""
    splits = list[Edit]()
    for row in (row for action in (WAS_SPLIT, SPLIT) for row in rows if row.action == action):
        topic, topics = row.topic or 0, project.codebook.topics
        if topic < len(topics) and topics[topic].name:
            splits.append(SplitTopic(topic, tuple(row.name for row in rows)))
            try:
                project = splits[-1].made(project)
            except ValueError as error:
                raise row.error(str(error)) from None
    return splits, project


def _rows_by_topic(project: "Project", rows: list[Entry]) -> dict[int, Entry]:
    """Return the row of each topic that is in use. A split topic's row stands for its parts."""
    topics = project.codebook.topics
    by_topic = {row.topic or 0: row for row in rows if _has_its_topic(row, project)}
    for number, topic in enumerate(topics):
        whole = None if topic.split_from is None else by_topic.get(topic.split_from)
        if whole and whole.action != WAS_SPLIT:
            # A row that does not ask for the split is older than it, and names the whole.
            name = "" if whole.action == SPLIT else whole.name
            by_topic.setdefault(number, whole._replace(topic=number, name=name))
    return {
        number: row._replace(
            name=row.name or topics[number].name,
            action=NOISE * topics[number].is_aside if row.action is None else row.action,
        )
        for number, row in by_topic.items()
        if topics[number].name
    }


def _has_its_topic(row: Entry, project: "Project") -> bool:
    """An update or a split may have given the number to a topic that this map lacks."""
    found, topic = project.topic_map.found_topics, row.topic or 0
    if topic < project.topic_map.n_fitted_topics:
        return True
    if topic < len(found):
        if not row.examples or {*row.examples} & {*found[topic].examples}:
            return True
    elif not row.stamp:
        advice = "Leave the number out to make a theme from the row's examples"
        raise row.error(f"there is no topic {topic}; the last is {len(found) - 1}. {advice}")
    warnings.warn(str(row.error(f"this map lacks the topic {row.name!r}")), stacklevel=1)
    return False


def _leading_rows(rows: dict[int, Entry], topics: tuple[TopicEntry, ...]) -> dict[str, Entry]:
    """Return the row that speaks for each name. The topic that had the name before comes first."""
    leading: dict[str, Entry] = {}
    for i in sorted(rows, key=lambda i: (not rows[i].theme, topics[i].name != rows[i].name)):
        row, leader = rows[i], leading.setdefault(rows[i].name, rows[i])
        if row.theme and row.theme != leader.theme and not row.has_mark_of(row.theme):
            merging = f"topic {row.topic} is merged with topic {leader.topic} as {row.name!r}"
            problem = f"{merging}, and so joins the theme {leader.theme!r}"
            warnings.warn(str(row.error(problem)), stacklevel=1)
    return leading


def _chosen_texts(project: "Project", themes: Mapping[str, Entry]) -> Iterator[Judgement]:
    """The column ``texts`` lists the units that were chosen for a theme. No other text has it."""
    sheet, known = project.topic_map.sheet, {*project.codebook.judgements}
    for key, row in themes.items():
        if row.codes and any(is_chosen := [text_code(unit) in row.codes for unit in sheet.texts]):
            for text, count in zip(project.texts, np.bincount(sheet.rows, is_chosen), strict=True):
                judgement = Judgement("text", text, -1, (key,) * bool(count), (key,) * (not count))
                yield from [judgement] * (judgement not in known)


def _new_answers(
    codebook: Codebook, review: list[Judgement], themes: Mapping[str, Entry]
) -> Iterator[Judgement]:
    """Yield what a codebook's review adds. An answer that the project has already stands."""
    ids = {row.stamp.mark: key for key, row in themes.items() if row.stamp}
    answered = codebook.lessons
    for one in review:
        yes, no = (
            tuple(ids[m] for m in marks if m in ids and one.wording not in answered.get(ids[m], ()))
            for marks in (one.yes, one.no)
        )
        opinion = None if one.wording in codebook.opinions else one.opinion
        if yes or no or opinion:
            yield replace(one, yes=yes, no=no, opinion=opinion)
