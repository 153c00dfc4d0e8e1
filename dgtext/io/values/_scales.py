"""The order of the English labels of a survey's scale. docs/files.md states the rules.

A label is a quality, such as "satisfied", with a degree, such as "very". Together they give it a
place on a line from 1 to 5. A column's places are then numbered. Cells are in lower case.
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple


class _Degree(NamedTuple):
    """How much of a quality a degree gives, on each of the two kinds of scale."""

    amount: float  # From 1 to 5, on a scale of one quality: "not at all" to "extremely".
    reach: float  # From the middle, on a scale between a quality and its opposite.


class _Label(NamedTuple):
    degree: _Degree
    quality: str


_PLAIN = _Degree(3.8, 1.0)
_DEGREES = {
    "not at all|definitely not": _Degree(1.0, -2.2),
    "not (?:very|so|too|that|really)|probably not": _Degree(2.1, -0.8),
    "not|(?:do|does|did|would)(?: not|n'?t)": _Degree(1.9, -1.0),
    "slightly|a little|a bit": _Degree(2.2, 0.6),
    "somewhat|partly|tend to": _Degree(2.9, 0.7),
    "moderately|fairly": _Degree(3.0, 0.8),
    "quite|mostly|probably": _Degree(3.6, 0.9),
    "would": _PLAIN,
    "very(?: much)?|strongly|highly|much|far|a lot": _Degree(4.2, 1.8),
    "extremely|completely|totally|definitely": _Degree(5.0, 2.2),
}
_MIDDLE = re.compile(
    r"neutral|neither(?: [\w ]+,? n?or [\w ]+)?|undecided|passives?|mixed|might or might not"
    r"|maybe|possibly|(?:about )?the same|(?:meets?|met) expectations"
)
_LIKED = re.compile(
    r"agree|satisfied|likely|good|easy|happy|support|in favou?r|positive|better|promoters?|yes"
    r"|recommend(?:s|ed)?|helpful|useful|(?:above|exceed(?:s|ed)) (?:average|expectations)"
)
_DISLIKED = re.compile(
    r"bad|poor|difficult|hard|opposed?|against|negative|worse|detractors?"
    r"|below (?:average|expectations)"
)
_NEGATING_PREFIXES = "dis", "un", "in", "im", "ir"
_OPPOSITE = re.compile(rf"(?:{'|'.join(_NEGATING_PREFIXES)})(.+)")
# These labels have no degree. Each has its place.
_WHOLE_LABELS = {
    "terrible|awful|dreadful|horrible|unacceptable": 0.7,
    "never": 1.0,
    "rarely|seldom|hardly ever": 2.0,
    "fair|sometimes|occasionally": 2.9,
    "ok|okay|average|about half the time": 3.0,
    "acceptable|adequate|satisfactory": 3.1,
    "often|frequently": 4.0,
    "usually|most of the time": 4.1,
    "great": 4.9,
    "always": 5.0,
    "excellent": 5.3,
    "outstanding|exceptional|amazing": 5.4,
}
_CENTRE = 3.0
_BELOW_AVERAGE = 0.1  # "Below average" is so much milder than "poor".
_USUAL_TOPS = 5, 7, 10


def levels_of(cells: Collection[str]) -> dict[str, float]:
    """Number the cells from worst to best. There is none unless all are levels of one scale."""
    labels = {cell: _label(cell) for cell in cells}
    is_of_one_quality = _is_of_one_quality(labels.values())
    if is_of_one_quality:
        places = {cell: label.degree.amount for cell, label in labels.items()}
    else:
        places = places_of(cells)
    if len(places) < len(cells) or len({*places.values()}) < 2:
        return {}
    numbers = _numbers(places, labels, is_of_one_quality)
    return {cell: float(numbers[place]) for cell, place in places.items()}


def places_of(cells: Collection[str]) -> dict[str, float]:
    """Return the place, from about 1 to about 5, of each cell that is known as a label."""
    labels = {cell: _label(cell) for cell in cells}
    has_degrees = any(label.degree != _PLAIN for label in labels.values())
    # With degrees, "safe" and "unsafe" are a scale. "Paid" and "unpaid" alone are categories.
    qualities = {label.quality for label in labels.values()} if has_degrees else set()
    places = {cell: _place(cell, label, qualities) for cell, label in labels.items()}
    return {cell: place for cell, place in places.items() if place is not None}


def levels_beside(words: Collection[str], numbers: Collection[float]) -> dict[str, float]:
    """Number the labels of a scale whose other levels are whole ``numbers``.

    Many exports spell out only the ends of a scale, and its middle. There is no number for labels
    that do not fit.
    """
    places = places_of(words)
    if not (places and are_ratings(numbers)):
        return {}
    lows, highs = ([w for w in places if side * (places[w] - _CENTRE) > 0.5] for side in (-1, 1))
    if len(lows) > 1 or len(highs) > 1:
        levels = levels_of(places)
        return levels if 1 <= min(numbers) <= max(numbers) <= max([5, *levels.values()]) else {}
    bottom, top = _ends(numbers, lows, highs)
    levels = dict.fromkeys(places, (bottom + top) / 2)
    levels |= dict.fromkeys(lows, bottom) | dict.fromkeys(highs, top)
    # Beside all the numbers from 1 to 5, "Good" is not the end of the scale.
    mild = [w for w in (*lows, *highs) if levels[w] in numbers and abs(places[w] - _CENTRE) < 1.5]
    if mild and (bottom, top) != (1, 5):
        return {}
    return levels | {word: float(round(places[word])) for word in mild}


def are_ratings(numbers: Collection[float]) -> bool:
    """Tell whether some distinct numbers are whole, and from 0 to 10."""
    return len(numbers) > 1 and {*numbers} <= {*range(max(_USUAL_TOPS) + 1)}


def has_both_ends(numbers: Collection[float]) -> bool:
    """Tell whether ratings reach both ends of a usual scale, so that no label can be beyond."""
    return min(numbers) <= 1 and max(numbers) in _USUAL_TOPS


def _label(cell: str) -> _Label:
    """Part a cell into its degree and its quality. The degree may come first or last."""
    cell = re.sub(r"^not (.+) at all$", r"not at all \1", cell.replace("\u2019", "'"))
    for pattern, degree in _DEGREES.items():
        if match := re.fullmatch(rf"(?:{pattern})(?: (.+))?|(.+) (?:{pattern})", cell):
            return _Label(degree, match[1] or match[2] or "")
    return _Label(_PLAIN, cell)


def _is_of_one_quality(labels: Collection[_Label]) -> bool:
    """Tell a scale such as "Not at all safe" to "Very safe" from one that has two poles."""
    qualities = {label.quality for label in labels}
    is_known = any(map(_LIKED.fullmatch, qualities))
    is_denied = any(label.degree.reach < 0 for label in labels)
    return len(qualities) == 1 and (len(labels) > 2 or (is_known and is_denied))


def _place(cell: str, label: _Label, qualities: Collection[str]) -> float | None:
    if _MIDDLE.fullmatch(cell):
        return _CENTRE
    for pattern, place in _WHOLE_LABELS.items():
        if re.fullmatch(pattern, cell):
            return place
    if not (side := _side(label, qualities)):
        return None
    reach = label.degree.reach - _BELOW_AVERAGE * label.quality.endswith(" average")
    return round(_CENTRE + side * reach, 2)


def _side(label: _Label, qualities: Collection[str]) -> int:
    """Return 1 for a quality that is liked, -1 for its opposite, and 0 for an unknown one."""
    quality, opposite = label.quality, _OPPOSITE.fullmatch(label.quality)
    if _DISLIKED.fullmatch(quality):
        return -1
    if opposite and (_LIKED.fullmatch(opposite[1]) or opposite[1] in qualities):
        return -1
    has_opposite = any(prefix + quality in qualities for prefix in _NEGATING_PREFIXES)
    is_bare_degree = not quality  # As are "Definitely not" and "Probably".
    return int(bool(_LIKED.fullmatch(quality)) or has_opposite or is_bare_degree)


def _numbers(
    places: Mapping[str, float], labels: Mapping[str, _Label], is_of_one_quality: bool
) -> dict[float, int]:
    """Give each place its number. A level that nobody chose keeps its own, where that shows."""
    ordered = sorted({*places.values()})
    counted = {place: i for i, place in enumerate(ordered, start=1)}
    of_five = {place: round(place) for place in ordered}
    has_middle = any(map(_MIDDLE.fullmatch, places))
    if len({*of_five.values()}) < len(ordered):  # The scale has more levels than five, or others.
        is_symmetric = not is_of_one_quality and _is_between_two_qualities(labels)
        return _mirrored(ordered) if is_symmetric else counted
    has_four = len(ordered) == 4 and not has_middle
    has_no_extreme = {*of_five.values()} <= {2, 3, 4}
    return counted if has_four or has_no_extreme else of_five


def _is_between_two_qualities(labels: Mapping[str, _Label]) -> bool:
    """Tell whether the labels, but for a middle one, are degrees of a quality and its opposite."""
    sided = [label for cell, label in labels.items() if not _MIDDLE.fullmatch(cell)]
    has_opposites = len({label.quality for label in sided}) == 2
    return has_opposites and all(label.degree.reach > 0 for label in sided)


def _mirrored(ordered: list[float]) -> dict[float, int]:
    """Number a long scale, whose two sides have the same degrees even if a level was not chosen."""
    n_low, n_high = (sum(side * (p - _CENTRE) > 0 for p in ordered) for side in (-1, 1))
    whole = {*ordered}
    if n_low != n_high:
        whole |= {_CENTRE, *(round(2 * _CENTRE - place, 2) for place in ordered)}
    return {place: i for i, place in enumerate(sorted(whole), start=1)}


def _ends(numbers: Collection[float], lows: list[str], highs: list[str]) -> tuple[float, float]:
    """Return the ends of a scale, given its numbers and any label below or above its middle."""
    least, most = min(numbers), max(numbers)
    top = most + 1 if highs and not has_both_ends(numbers) else most
    # Whether one is likely to recommend is asked from 0 to 10.
    begins_at_zero = top == 10 and bool(lows) and (least == 1 or "likely" in lows[0])
    return float(0 if begins_at_zero else min(least, 1)), float(top)
