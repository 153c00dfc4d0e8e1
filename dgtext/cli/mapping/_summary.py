"""What ``dgtext map`` prints: the findings, the themes with their counts, and some advice."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from dgtext.findings._parents import parent_id
from dgtext.findings._results import NO_THEME, MapResults
from dgtext.findings._shares import with_failures_marked
from dgtext.findings.answers._groups import leading_lines
from dgtext.findings.answers._report import BREAKDOWN, Finding, Report, percent
from dgtext.findings.answers._trust import audit_figures
from dgtext.io._safe_text import printable
from dgtext.passages.preparing._asides import known_languages, language_name
from dgtext.passages.preparing._preparer import Preparer
from dgtext.passages.vectors._corpus_vectors import are_short
from dgtext.topics._sheet import UNRELATED
from dgtext.topics.naming._namer import MIXED

_TOO_FEW, _SMALL = 100, 2000  # Distinct texts.
_PIECE, _PIECES = 50, 3
_OFFERED = 5
_KEY = "A text counts in each theme that it speaks of."
_ONCE = " A parent counts each text of the themes under it once."
_CORRECTED = " The counts are the model's, and the shares are corrected by the check."
_OFFER = "No theme holds these topics. To add one, give it a theme in the codebook."
_HEADER = "Topic    Texts  Name"


def report_lines(report: Report) -> list[str]:
    """Say what to fix first, and then give each answer under its title."""
    blocks = [report.notes]
    if first := report.priority:
        blocks.append([f"Fix first: {first.line}", *_below(first)])
    for answer in report.answers:
        lines = [line for finding in answer.findings for line in (finding.line, *_below(finding))]
        if answer.key == BREAKDOWN and report.breakdown:
            lines += [
                "Each one's leading shares:",
                *(f"    {line}" for line in leading_lines(report.breakdown)),
            ]
        blocks.append([answer.title, "-" * len(answer.title), *lines, *filter(None, [answer.note])])
    return [printable(line) for block in filter(None, blocks) for line in ("", *block)][1:]


def _below(finding: Finding) -> list[str]:
    quote = finding.quote and f'"{finding.quote}"'
    return [f"    {line}" for line in (finding.key_points_line, quote) if line]


class _ThemeRow(NamedTuple):
    """A theme or a parent in the table."""

    id: str
    parent: str  # Its id.
    name: str
    rank: tuple[bool, int]
    cells: dict[str, str]


def theme_lines(results: MapResults, report: Report) -> list[str]:
    """List the themes under their parents, and then the largest topics that none holds."""
    rows = _theme_rows(results, report) + (_theme_rows(*report.parents) if report.parents else [])
    titles = [*dict.fromkeys(title for row in rows for title in row.cells)] or ["Texts", "Share"]
    if n_bare := results.has_no_theme.sum():
        cells = {"Texts": f"{n_bare:,}", "Share": percent(n_bare / report.n_texts)}
        rows.append(_ThemeRow(NO_THEME, "", NO_THEME, (True, 1), cells))
    widths = {t: max([12, *(2 + len(row.cells.get(t, "")) for row in rows)]) for t in titles}
    widths |= {"Texts": 8, "Share": 7}

    def line(cells: Mapping[str, str], name: str) -> str:
        return "".join(cells.get(title, "").rjust(widths[title]) for title in titles) + f"  {name}"

    def lines_under(parent: str, indent: str) -> Iterator[str]:
        for row in sorted((row for row in rows if row.parent == parent), key=lambda row: row.rank):
            yield line(row.cells, indent + printable(row.name))
            yield from lines_under(row.id, indent + "  ")

    key = _KEY + _ONCE * bool(report.parents) + _CORRECTED * any(report.shares["corrected"])
    header = line({title: title for title in titles}, "Theme")
    return [key, header, *lines_under("", ""), *_offered_lines(results)]


def _theme_rows(results: MapResults, report: Report) -> list[_ThemeRow]:
    counts, shares = dict(results.theme_counts), report.shares.query("opinion == 'any'")["share"]
    sizes, names = counts.pop("size"), with_failures_marked(results, report.audit).theme_names
    audited, rows = {row.Index: audit_figures(row) for row in report.audit.itertuples()}, []
    for theme, (key, path) in enumerate(zip(results.theme_ids, results.theme_parents, strict=True)):
        cells = {"texts": f"{sizes[theme]:,}", "share": percent(shares.get(theme, np.nan))}
        cells |= {title: f"{own[theme]:,}" for title, own in counts.items() if report.opinions}
        cells = {title.title(): cell for title, cell in (cells | audited.get(theme, {})).items()}
        rank = bool(results.theme_is_aside[theme]), -int(sizes[theme])
        rows.append(_ThemeRow(key, parent_id(path), names[theme], rank, cells))
    return rows


def _offered_lines(results: MapResults) -> list[str]:
    sheet, names = results.sheet, results.topic_names
    sizes = sheet.sizes(sheet.topics, len(names) - 1)
    is_free = (results.theme_of_topic < 0) & ~results.is_aside & (sizes > 0)
    is_free &= np.array([not name.startswith(MIXED) for name in names])
    largest = sorted(np.flatnonzero(is_free), key=lambda topic: -sizes[topic])[:_OFFERED]
    lines = [_line(topic, sizes[topic], names[topic]) for topic in largest]
    return ["", _OFFER, _HEADER, *lines] if lines else []


def preparation_lines(preparer: Preparer) -> list[str]:
    """Say what was set aside before the topics were sought, and which languages were met."""
    lines, pieces = [], preparer.boilerplate.counts if preparer.boilerplate else {}
    if pieces:
        shown = [
            f"{_quoted(piece, _PIECE)} ({count:,})" for piece, count in [*pieces.items()][:_PIECES]
        ]
        more = f" and {len(pieces) - _PIECES:,} more" if len(pieces) > _PIECES else ""
        lines.append(
            f"Set aside as boilerplate: {', '.join(shown)}{more}. --keep-boilerplate keeps it."
        )
    if preparer.foreign:
        lines.append(_language_line(preparer))
    return lines


def _language_line(preparer: Preparer) -> str:
    shares = defaultdict[str, float](float)
    for code, share in preparer.foreign.items():
        shares[language_name(code)] += share
    listed = ", ".join(f"{share:.0%} in {name}" for name, share in shares.items())
    line = f"Texts are not in the map's language: {listed}."
    if not (known := known_languages(preparer.foreign)):
        return f"{line} dgtext has no stop words for that, but --stop-words takes yours."
    codes = (*(preparer.languages if sum(shares.values()) < 0.9 else ()), *known)
    return f"{line} Pass --language {','.join(codes)}."


def known_lines(is_known: np.ndarray, takes_in: bool) -> list[str]:
    """Say how many rows of a batch the map had already, if it had any."""
    if not (n_known := int(is_known.sum())):
        return []
    if is_known.all():
        return [f"{n_known:,} of {n_known:,} texts were on the map already, so none is new."]
    use = "compared with it and taken in" if takes_in else "compared with it"
    return [
        f"{n_known:,} of {len(is_known):,} texts were on the map already. "
        f"Only the other {len(is_known) - n_known:,} are {use}."
    ]


def advice_lines(results: MapResults, refuses_model: bool) -> list[str]:
    """Say what would give better topics. ``refuses_model`` tells of --no-pretrained."""
    units, lines = results.sheet.texts, []
    n_distinct = len({unit for unit in units if unit.strip()})
    is_unrelated = np.array(results.topic_names)[results.sheet.topics] == UNRELATED
    if n_distinct < _TOO_FEW:
        lines.append(
            f"With fewer than {_TOO_FEW} distinct texts, there is too little to go on. "
            "Read the topics as hints."
        )
    elif is_unrelated.mean() > 0.5:
        lines.append("Most texts share nothing with the others, so there is too little to go on.")
    is_short = are_short(units)
    if refuses_model and (n_distinct < _SMALL or is_short):
        why = "short" if is_short else "few"
        lines.append(f"For texts so {why}, --pretrained finds better topics. It downloads a model.")
    if not is_short and not results.is_cut:
        lines.append("Texts so long may have several topics each. --passages finds them all.")
    return lines


def _line(number: object, size: int, name: str) -> str:
    return f"{number:>5} {size:8,}  {printable(name)}"


def _quoted(text: str, width: int) -> str:
    first, *rest = textwrap.wrap(" ".join(text[: 9 * width].split()), width) or [""]
    return f'"{printable(first)}{"..." * bool(rest)}"'
