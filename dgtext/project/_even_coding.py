"""One rule for both sides of a comparison, where people or a model have coded more of one side.

A coded text has exactly its codes, and any other has the coder's, which err in their own way. Set
against each other, those two would show changes that are not there.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from dgtext.coding._coding import Mentions
from dgtext.coding._seeds import OPINIONS
from dgtext.findings._changes import Baseline
from dgtext.findings._results import MapResults
from dgtext.passages._digests import digests_of
from dgtext.project._coder import shown_mentions

if TYPE_CHECKING:
    from dgtext.project._project import Project

_MOST_GAP = 0.05  # Between the shares of each side's texts that were coded whole.
_NOTE = (
    "More of one side's texts were judged one by one. So here the coder alone has coded both "
    "sides, by one rule, and these shares may differ from the others."
)


def evened(baselines: list[Baseline], project: "Project", results: MapResults) -> list[Baseline]:
    """Give each baseline whose sides are coded unevenly its texts as one rule codes them."""
    judged = digests_of(one.wording for one in project.codebook.valid if one.kind == "text")
    is_uneven = [len(judged) > 0 and _is_uneven(one, results, judged) for one in baselines]
    if not any(is_uneven):
        return baselines
    earlier = baselines[0].earlier
    own, *others = _cross_coded(
        project.with_coder, [results, *([earlier.results] if earlier else [])]
    )
    even = {"recoded": own, "earlier": earlier and earlier._replace(results=others[0])}
    return [
        one._replace(note=f"{one.note} {_NOTE}".strip(), **even) if is_one else one  # type: ignore[arg-type]
        for one, is_one in zip(baselines, is_uneven, strict=True)
    ]


def _is_uneven(baseline: Baseline, results: MapResults, judged: np.ndarray) -> bool:
    def on_side(own: MapResults, is_on_it: np.ndarray | bool) -> np.ndarray:
        return np.isin(digests_of(own.texts), judged)[own.has_answer & is_on_it]

    after, earlier = on_side(results, baseline.is_after), baseline.earlier
    before = on_side(earlier.results, True) if earlier else on_side(results, baseline.is_before)
    return bool(len(before) and len(after) and abs(before.mean() - after.mean()) > _MOST_GAP)


def _cross_coded(project: "Project", parts: list[MapResults]) -> list[MapResults]:
    """Deal all texts into two halves, and code each half by what was judged of the other."""
    assert project.coder
    codebook, found = project.codebook, [list[Mentions]() for _ in parts]
    halves = digests_of(one.wording for one in codebook.valid) % 2
    for half in (0, 1):
        kept = (
            j
            for j, own in zip(codebook.valid, halves, strict=True)
            if j.kind != "text" or own != half
        )
        untold = replace(codebook, judgements=tuple(kept), n_withdrawn=0)
        coder = project.coder.with_themes(untold, project.passages, keeps_meanings=True)
        for part, own in zip(parts, found, strict=True):
            mentions = coder.code(part.passages, part.coding).mentions
            mentions = shown_mentions(mentions, untold, part.passages, part.sheet.topics)
            is_in_half = digests_of(part.texts) % 2 == half
            own.append(mentions.where(is_in_half[part.passages.rows[mentions.passages]]))
    return [
        _with_mentions(part, Mentions.joined(own)) for part, own in zip(parts, found, strict=True)
    ]


def _with_mentions(results: MapResults, mentions: Mentions) -> MapResults:
    opinions = results.coding.opinions[mentions.passages, None] == np.arange(len(OPINIONS))
    coding = results.coding._replace(mentions=mentions)
    return replace(results, coding=coding, mention_opinions=opinions)
