"""A map's coder as it was before it learned from the texts that check it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from cachetools import LRUCache

from dgtext.coding.themes._audit import Retest
from dgtext.findings._results import MapResults
from dgtext.maps.themes._coder import Coded, MapCoder
from dgtext.maps.themes._reading import ReadTexts
from dgtext.maps.themes._theming import Theming
from dgtext.passages._digests import digests_of

_KEPT_CODINGS = 4


class Retester:
    """Codes a report's texts again, by a coder that is told less.

    Each answer of a check asks for the same codings again, so the latest are kept.
    """

    def __init__(self, read_own: Callable[[], ReadTexts]) -> None:
        """``read_own`` prepares the map's own texts, from which a coder learns."""
        self._read_own, self._codings = read_own, LRUCache[object, Coded](_KEPT_CODINGS)

    def retest(
        self, theming: Theming, results: MapResults, is_sampled: np.ndarray
    ) -> Retest | None:
        """Return None if the coder has learned nothing from the sampled texts."""
        before = _untold(theming.coder, results, is_sampled)
        if _lessons(before) == _lessons(theming.coder):
            return None
        untaught = _untold(theming.coder, results, np.ones_like(is_sampled))
        return Retest(*(self._marks(theming, coder, results) for coder in (before, untaught)))

    @cached_property
    def _own(self) -> ReadTexts:
        return self._read_own()

    def _marks(self, theming: Theming, coder: MapCoder, results: MapResults) -> np.ndarray:
        """Return a table of texts by themes, with 1 where this coder finds the theme."""
        key = _lessons(coder), results.are_the_maps_own
        if key not in self._codings:
            self._codings[key] = self._coded(coder, results)
        sheet = results.sheet
        coded = self._codings[key]
        mentions = theming._replace(coder=coder).mentions(coded, sheet.topics, results.is_aside)
        return mentions.of_texts(sheet.rows, len(results.themes)).T.toarray().astype(np.float32)

    def _coded(self, coder: MapCoder, results: MapResults) -> Coded:
        read = self._own
        model = coder.theme_model
        coder = coder.with_themes(coder.themes, read, model.meanings if model else None)
        if not results.are_the_maps_own:
            read = ReadTexts.of(results.texts, results.sheet.rows, results.sentences, read.encoder)
        return coder.code(read, Coded(results.sentences, results.mentions, results.opinions))


def _untold(coder: MapCoder, results: MapResults, is_withheld: np.ndarray) -> MapCoder:
    """Take from a coder all that it was told of some texts, and of their sentences."""
    texts = [results.texts[i] for i in np.flatnonzero(is_withheld)]
    at = np.flatnonzero(is_withheld[results.sentence_rows])
    sentences, judged = {results.sentences.texts[i] for i in at}, coder.judgements
    kept = np.flatnonzero(
        ~np.isin(digests_of(judged.texts), digests_of(texts * bool(judged.texts)))
    )
    judged = judged._replace(texts=[judged.texts[i] for i in kept], cells=judged.cells[kept])
    reviewed = {
        theme: {sentence: own[sentence] for sentence in own if sentence not in sentences}
        for theme, own in coder.reviews.themes.items()
    }
    return replace(coder, judgements=judged, reviews=coder.reviews._replace(themes=reviewed))


def _lessons(coder: MapCoder) -> object:
    """Return all that decides a coder's themes, as a value that can be a key."""
    judged, reviews = coder.judgements, coder.reviews
    reviewed = frozenset(
        (key, *pair) for key, own in reviews.themes.items() for pair in own.items()
    )
    return (*coder.themes,), (*judged.texts,), judged.cells.tobytes(), reviewed, reviews.chosen
