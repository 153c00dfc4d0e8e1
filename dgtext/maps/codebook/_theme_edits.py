"""What a codebook's rows do to the themes: the coder's list, and the topics that are put in one."""

import warnings
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from dgtext.coding.themes._list import Theme
from dgtext.maps._fitted import FittedMap
from dgtext.maps.codebook._entries import NOISE, Entry
from dgtext.maps.themes._coded import Judgements
from dgtext.maps.themes._reviews import theme_id
from dgtext.maps.themes._theming import Pin
from dgtext.passages._settings import Running
from dgtext.topics._discs import text_code
from dgtext.topics.naming._namer import distinct_names


class _Listed(NamedTuple):
    """One theme of the coder's new list."""

    theme: Theme
    shown_as: str
    before: int | None  # Its number in the old list.
    codes: frozenset[int]


class NewNames(NamedTuple):
    """The names under which the coder's themes are now shown."""

    of_coder: list[str]
    of_old: dict[str, str]  # By the names that they had.


def with_theme_rows(
    fitted: FittedMap, entries: list[Entry], kept: set[str], running: Running
) -> tuple[FittedMap, NewNames]:
    """Code by the themes of some rows, and by those that are ``kept``. A new name codes nothing."""
    theming, old_names = fitted.theming, [fitted.theme_names[i] for i in fitted.theming.shown_as]
    listed = _new_list(fitted, entries, kept, old_names)
    names = NewNames(
        [one.shown_as for one in listed],
        {old_names[one.before]: one.shown_as for one in listed if one.before is not None},
    )
    themes, coder = [one.theme for one in listed], theming.coder
    codes = {one.theme.name: one.codes for one in listed if one.codes}
    if (themes, codes) == (coder.themes, coder.judgements.codes):
        return fitted, names
    reviews = coder.reviews.with_ids(_new_ids(coder.themes, listed))
    read, coded = fitted.read_again(running)
    coder = replace(coder, judgements=_judgements(fitted, listed), reviews=reviews)
    coder = coder.with_themes(themes, read)
    coded = coder.code(read, coded)
    for number in np.setdiff1d(range(len(listed)), coded.mentions.themes):
        if listed[number].before is None:
            warnings.warn(f"No text has the theme {listed[number].shown_as!r}.", stacklevel=4)
    theming = theming._replace(coder=coder.remembering(read), coded=coded)
    return fitted._replace(theming=theming), names


def _new_ids(old: list[Theme], listed: list[_Listed]) -> dict[str, str | None]:
    """Return the new id of each of the coder's old themes, or None for one that has gone."""
    new = {one.before: theme_id(one.theme) for one in listed}
    return {theme_id(theme): new.get(number) for number, theme in enumerate(old)}


def _new_list(
    fitted: FittedMap, entries: list[Entry], kept: set[str], old_names: list[str]
) -> list[_Listed]:
    """The old themes keep their order, and new ones follow."""
    old, codes = fitted.theming.coder.themes, fitted.theming.coder.judgements.codes
    by_number, added = dict[int, _Listed | None](), list[_Listed]()
    for entry in entries:
        name = entry.theme or ""
        number = _number_before(
            entry, {i: (old[i], old_names[i]) for i in range(len(old)) if i not in by_number}
        )
        theme = entry.as_theme(Theme("") if number is None else old[number])
        if (
            number is not None
            and theme[1:] == old[number][1:]
            and (any(theme[1:]) or name == old_names[number])
        ):
            theme = old[number]
        chosen = codes.get(theme.name, frozenset()) if entry.codes is None else entry.codes
        row = None if entry.action == NOISE else _Listed(theme, name, number, chosen)
        if number is not None:
            by_number[number] = row
        elif row:
            added.append(row)
    for number, name in enumerate(old_names):
        if name in kept:
            by_number.setdefault(
                number, _Listed(old[number], name, number, codes.get(old[number].name, frozenset()))
            )
    listed = [*filter(None, map(by_number.get, sorted(by_number))), *added]
    own_names = distinct_names([one.theme.name for one in listed], "Theme")
    return [
        one._replace(theme=one.theme._replace(name=name))
        for one, name in zip(listed, own_names, strict=True)
    ]


def _number_before(entry: Entry, free: dict[int, tuple[Theme, str]]) -> int | None:
    """Find a row's old theme among the ``free`` ones: by its stamp, its meaning, or its name."""
    meaning = entry.as_theme(Theme(""))[1:]
    by_stamp = (i for i, (theme, _) in free.items() if entry.has_mark_of(theme.name))
    by_meaning = (i for i, (theme, _) in free.items() if any(meaning) and theme[1:] == meaning)
    by_name = (i for i, (_, name) in free.items() if name == entry.theme)
    return next(chain(by_stamp, by_meaning, by_name), None)


def _judgements(fitted: FittedMap, listed: list[_Listed]) -> Judgements:
    """Keep what people have coded. Texts that were chosen on a page are all of their theme's."""
    coder, topic_map = fitted.theming.coder, fitted.topic_map
    old = coder.judgements
    cells = np.full((len(old.texts) + len(topic_map.texts), len(listed)), np.nan, np.float32)
    for column, (_, _, before, codes) in zip(cells.T, listed, strict=True):
        had = None if before is None else old.codes.get(coder.themes[before].name, frozenset())
        if codes == had:
            column[: len(old.texts)] = old.cells[:, before]
        elif codes and any(
            is_chosen := [text_code(text) in codes for text in topic_map.sheet.texts]
        ):
            column[len(old.texts) :] = np.bincount(topic_map.sheet.rows, is_chosen) > 0
    texts, rows = [*old.texts, *topic_map.texts], np.flatnonzero(~np.isnan(cells).all(axis=1))
    chosen = {one.theme.name: one.codes for one in listed if one.codes}
    return Judgements([texts[i] for i in rows], cells[rows], chosen)


def with_pins(
    before: FittedMap, fitted: FittedMap, names: NewNames, rows: dict[int, Entry], is_own: bool
) -> FittedMap:
    """Put each topic in the theme that its row names, and number the themes that are in use."""
    theming, distinct = fitted.theming, [*dict.fromkeys(names.of_coder)]
    theming = theming._replace(shown_as=np.array([*map(distinct.index, names.of_coder)], int))
    found = theming.by_coder(theming.coded).of_topics(
        fitted.topic_map.shown_topics, len(fitted.headings)
    )
    by_coder = [[*distinct, ""][theme] for theme in found]
    old = {
        topic: [*before.theme_names, ""][pin.theme] for topic, pin in before.theming.pins.items()
    }
    kept = _pins_that_stay(before, fitted, old, names, is_own)
    pinned = _pinned(before, kept, rows, by_coder)
    shown = {topic.merged_into for topic in fitted.topic_map.found_topics}
    pinned = {topic: name for topic, name in sorted(pinned.items()) if topic in shown}

    successors = {
        old[topic]: name for topic, name in reversed(pinned.items()) if topic in old
    } | names.of_old
    order = _theme_order(
        [*dict.fromkeys([*distinct, *filter(None, pinned.values())])],
        before.theme_names,
        successors,
    )
    numbers = {name: number for number, name in enumerate(order)} | {"": -1}
    pins = {topic: Pin(numbers[name], numbers[by_coder[topic]]) for topic, name in pinned.items()}
    pins |= {
        topic: pin._replace(instead_of=-1)
        for topic, pin in pins.items()
        if _took_nothing(before, topic, kept, pinned)
    }
    shown_as = np.array([numbers[name] for name in names.of_coder], int)
    return fitted._replace(
        theming=theming._replace(shown_as=shown_as, pins=pins), theme_names=order
    )


def _took_nothing(
    before: FittedMap, topic: int, kept: dict[int, str], pinned: dict[int, str]
) -> bool:
    """A new subject's own theme stands beside the coder's, and stays so while it is not moved."""
    return (
        kept.get(topic) == pinned[topic]
        and before.theming.pins.get(topic, Pin(0, 0)).instead_of < 0
    )


def _pins_that_stay(
    before: FittedMap, fitted: FittedMap, old: dict[int, str], names: NewNames, is_own: bool
) -> dict[int, str]:
    """Return the old pins under their themes' new names. A split topic's go to its parts."""
    gone = {before.theme_names[theme] for theme in before.theming.shown_as} - names.of_old.keys()
    kept = {}
    for topic, name in old.items():
        stays = name not in gone and (is_own or name in names.of_old)
        if stays or before.is_aside[topic]:
            kept[topic] = names.of_old.get(name, name) if stays else ""
    for split in fitted.topic_map.splits:
        if split.topic in kept:
            kept |= dict.fromkeys(split.parts, kept[split.topic])
    return kept


def _pinned(
    before: FittedMap, kept: dict[int, str], rows: dict[int, Entry], by_coder: list[str]
) -> dict[int, str]:
    """Return the theme, or "", of each topic that does not simply follow the coder."""
    pinned, (topics, _) = dict(kept), before.tables()
    themes = topics["theme"].drop([*before.theming.pins], errors="ignore")
    followed = {topic: before.theme_names[theme] for topic, theme in themes[themes >= 0].items()}
    for topic, entry in rows.items():
        was_aside = topic < len(before.headings) and before.is_aside[topic]
        if entry.action == NOISE:
            pinned |= {} if was_aside else {topic: ""}
        elif entry.theme is None:
            if was_aside:
                pinned.pop(topic, None)
        elif not entry.theme or _is_unedited(entry, followed.get(topic), before):
            pinned.pop(topic, None)
        elif entry.theme != by_coder[topic] or topic in kept:
            pinned[topic] = entry.theme
    return pinned


def _is_unedited(entry: Entry, followed: str | None, before: FittedMap) -> bool:
    """Tell whether a topic's row still names the theme in which the coder has put the topic."""
    if entry.theme == followed or entry.has_mark_of(entry.theme or ""):
        return True
    shown = (before.theme_names[number] for number in before.theming.shown_as)
    first_names = (theme.name for theme in before.theming.coder.themes)
    return not entry.stamp and (entry.theme, followed) in [*zip(first_names, shown, strict=True)]


def _theme_order(in_use: list[str], old_names: list[str], successors: dict[str, str]) -> list[str]:
    """Keep the themes in their order. One with a new name stands where it came from."""
    ranks = {name: rank for rank, name in enumerate(old_names)}
    for old in old_names:
        if old not in in_use and old in successors:
            ranks.setdefault(successors[old], ranks[old])
    return sorted(in_use, key=lambda name: ranks.get(name, len(old_names)))
