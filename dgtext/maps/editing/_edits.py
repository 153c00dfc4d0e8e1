"""What each of a person's edits does to a plan. The old plan stays, so an edit can be undone."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from dgtext.coding.themes._list import Theme, theme_in
from dgtext.io.reading._cells import plain
from dgtext.maps.editing._plan import Plan
from dgtext.maps.themes._reviews import theme_id

_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_NAME_END = re.compile(r"\t|:\s")


def with_theme(plan: Plan, theme: Theme) -> Plan:
    """Add a theme."""
    return plan.with_name(theme.name).with_part(theme, len(plan.names))


def with_list(plan: Plan, typed: str, replaces: bool, is_aside: np.ndarray) -> Plan:
    """Add a theme for each line. A colon or a tab begins its description. Known names stay."""
    lines = (_NAME_END.split(_BULLET.sub("", line).strip(), 1) for line in typed.splitlines())
    themes = [
        theme_in("the list", {"name": name, "description": " ".join(rest)})
        for name, *rest in lines
        if name
    ]
    if not (listed := {plain(theme.name): theme for theme in themes}):
        raise ValueError("Write one theme on each line.")
    if replaces:
        is_kept = np.array([plain(name) in listed for name in plan.names], bool)
        plan = plan.with_numbers(np.where(is_kept, is_kept.cumsum() - 1, -1).tolist(), is_aside)
    known = {*map(plain, plan.names)}
    for theme in (theme for key, theme in listed.items() if key not in known):
        plan = with_theme(plan, theme)
    return plan


def with_new_name(plan: Plan, theme: int, name: str) -> Plan:
    """Rename a theme. Its texts stay the same."""
    names = [*plan.names]
    names[theme] = plan.checked_name(name, theme)
    return plan._replace(names=names)


def with_keywords(plan: Plan, theme: int, typed: str) -> Plan:
    """Replace a theme's keywords. A part keeps those that it has, and the first takes new ones."""
    keywords = theme_in("this theme", {"name": plan.names[theme], "keywords": typed}).keywords
    if not (own := plan.parts_of(theme)):
        return (
            plan.with_part(Theme(plan.names[theme], keywords=keywords), theme) if keywords else plan
        )
    parts, had = [*plan.parts], {word for i in own for word in plan.parts[i].keywords}
    for i in own:
        kept = [
            word
            for word in keywords
            if word in parts[i].keywords or (i == own[0] and word not in had)
        ]
        parts[i] = parts[i]._replace(keywords=tuple(kept))
    return plan._replace(parts=parts)


def without_theme(plan: Plan, theme: int, is_aside: np.ndarray) -> Plan:
    """Delete a theme."""
    new = [-1 if i == theme else i - (i > theme) for i in range(len(plan.names))]
    return plan.with_numbers(new, is_aside)


def with_merge(plan: Plan, theme: int, into: int, is_aside: np.ndarray) -> Plan:
    """Show one theme's texts under another's name, beside that one's own."""
    if theme == into:
        raise ValueError("Choose another theme to merge it into.")
    new = [i - (i > theme) for i in range(len(plan.names))]
    new[theme] = new[into]
    return with_new_name(plan.with_numbers(new, is_aside), new[into], plan.names[into])


def with_split(plan: Plan, theme: int, names: list[str], is_aside: np.ndarray) -> Plan:
    """Replace a theme by several. A sentence that was not of the whole is of none of them.

    A name of one of the themes that were merged in it brings that theme back.
    """
    if len(names) < 2:
        raise ValueError("Give two names or more.")
    ids, parts = (
        plan.ids[theme],
        {plain(plan.parts[i].name): plan.parts[i] for i in plan.parts_of(theme)},
    )
    judged = plan.reviews.themes
    noes = {
        s: False
        for s in judged.get(ids[0], {})
        if all(judged.get(key, {}).get(s) is False for key in ids)
    }
    plan = without_theme(plan, theme, is_aside)
    for name in names:
        part = parts.get(plain(name), Theme("")) if len(parts) > 1 else Theme("")
        plan = with_theme(plan, part._replace(name=plan.checked_name(name)))
        plan = with_judgements(plan, len(plan.names) - 1, noes)
    return plan


def with_chosen(plan: Plan, theme: Theme, sentences: list[str]) -> Plan:
    """Add a theme that some sentences have. Unless it has keywords, it keeps close to those."""
    plan = with_judgements(with_theme(plan, theme), len(plan.names), dict.fromkeys(sentences, True))
    if theme.keywords or not sentences:
        return plan
    chosen = plan.reviews.chosen | {theme_id(plan.parts[-1])}
    return plan._replace(reviews=plan.reviews._replace(chosen=chosen))


def with_judgements(plan: Plan, theme: int, answers: Mapping[str, bool]) -> Plan:
    """Record whether each of some sentences has a theme."""
    judged = _with_answers(plan.reviews.themes, plan.ids[theme], answers)
    return plan._replace(reviews=plan.reviews._replace(themes=judged))


def with_opinion(plan: Plan, sentence: str, opinion: int) -> Plan:
    """Record a sentence's opinion."""
    opinions = {**plan.reviews.opinions, sentence: opinion}
    return plan._replace(reviews=plan.reviews._replace(opinions=opinions))


def with_check(plan: Plan, theme: int, row: int, answer: bool) -> Plan:
    """Record whether a text of the sample has a theme."""
    checks = _with_answers(plan.reviews.checks, plan.ids[theme], {row: answer})
    return plan._replace(reviews=plan.reviews._replace(checks=checks))


def _with_answers(
    by_id: Mapping[str, Any], ids: list[str], answers: Mapping[Any, bool]
) -> dict[str, Any]:
    """A no holds for all of a theme's parts. A yes goes to the first, and leaves the rest open."""
    changed = {**by_id, ids[0]: {**by_id.get(ids[0], {}), **answers}}
    for key in ids[1:]:
        others = {
            item: answer for item, answer in by_id.get(key, {}).items() if item not in answers
        }
        changed[key] = others | {item: False for item, answer in answers.items() if not answer}
    return changed
