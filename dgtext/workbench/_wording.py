"""Messages for the screens, which have fields where the command has flags."""

import re

_FIELDS = {
    "text": "Texts",
    "label": "Score",
    "date": "Date",
    "by": "Breakdown",
    "scale": "Scale",
    "missing": "No answer",
    "date_format": "Date format",
    "compare": "Compare",
    "period": "Period",
    "since": "Since",
    "sheet": "Sheet",
    "encoding": "Encoding",
    "separator": "Separator",
    "language": "Language",
}
_SETTING = re.compile(r"`([a-z_]+)`|(?<![\w'\"-])--([a-z]+(?:-[a-z]+)*)")
_PASSED = re.compile(r"\b([Pp])ass (“[\w ]+”)( (?=[\d%\"']))?")
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")
_TYPED = re.compile(r"((?<!\w)'[^']*'(?!\w))")  # The user's own words stand in single quotes.


def for_screens(problem: BaseException | str) -> str:
    """Word an error or a note. Advice about a setting that no screen has is left out."""
    if isinstance(problem, OSError) and problem.filename:
        return f"{problem.filename}: {problem.strerror}"
    first, *others = _SENTENCE_END.split(str(problem) or "Out of memory.")
    usable = (one for one in others if _settings_in(one) <= _FIELDS.keys())
    parts = _TYPED.split(" ".join([first, *usable]))
    parts[::2] = [_PASSED.sub(_as_set, _SETTING.sub(_as_field, part)) for part in parts[::2]]
    return "".join(parts)


def _settings_in(sentence: str) -> set[str]:
    return {*map(_setting, _SETTING.finditer(_TYPED.sub("", sentence)))}


def _setting(match: re.Match[str]) -> str:
    return (match[1] or match[2]).replace("-", "_")


def _as_field(match: re.Match[str]) -> str:
    return f"“{_FIELDS[name]}”" if (name := _setting(match)) in _FIELDS else name.replace("_", " ")


def _as_set(match: re.Match[str]) -> str:
    return f"{'S' if match[1] == 'P' else 's'}et {match[2]}{' to ' * bool(match[3])}"
