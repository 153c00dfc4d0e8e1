"""Which sentences a person should review next, which texts to check, and what makes a theme."""

import numpy as np

from dgtext.coding.themes._review import Doubts
from dgtext.findings._results import MapResults
from dgtext.findings._shares import sample_order
from dgtext.maps.themes._reading import ReadTexts
from dgtext.maps.themes._theming import Theming

_MOST_CANDIDATES = 10_000


def sentences_to_review(
    theming: Theming, read: ReadTexts, theme: int | None, count: int
) -> np.ndarray:
    """Return the positions of the sentences that are nearest to a theme's boundary, or to any's.

    Those of the checked texts are left out, since a person has read those already.
    """
    model, reviews, (table, positions) = (
        theming.coder.theme_model,
        theming.coder.reviews,
        next(read.blocks()),
    )
    is_asked = np.ones(len(theming.shown_as), bool) if theme is None else theming.shown_as == theme
    if not (model and is_asked.any()):
        return np.empty(0, int)
    probabilities = model.of_passages(table)[:, is_asked]
    at, themes, _ = reviews.of_sentences(theming.ids, table.passages).T
    is_judged = np.zeros((len(table.passages), len(theming.ids)), bool)
    is_judged[at, themes] = True
    is_settled = np.isin(probabilities, (0, 1)) | is_judged[:, theming.shown_as[is_asked]]
    probabilities[is_settled] = np.nan
    checked = [row for rows in reviews.checks.values() for row in rows]
    is_open = table.has_words & ~np.isin(read.table.rows[positions], checked)
    doubt = np.nan_to_num(np.abs(probabilities - 0.5), nan=1).min(axis=1)
    some = np.sort(np.argsort(doubt, kind="stable")[:_MOST_CANDIDATES])
    doubts = Doubts.of(table.passage_digests[some], is_open[some], probabilities[some], 0)
    return positions[some[doubts.most_doubtful(count)]]


def texts_to_check(theming: Theming, results: MapResults) -> tuple[int, np.ndarray]:
    """Return how many texts of the random order are checked without a gap, and those still open."""
    order, themes = sample_order(results.has_answer), np.flatnonzero(~results.theme_is_aside)
    cells = theming.coder.reviews.of_sample(theming.ids, len(results.texts))
    is_open = np.isnan(cells[np.ix_(order, themes)]).any(axis=1)
    return int(np.sum(is_open.cumsum() == 0)) if len(themes) else 0, order[is_open]


def telling_sentences(read: ReadTexts, chosen: np.ndarray) -> list[str]:
    """Take from each passage the ``chosen`` sentence that fits the rest best, in that order."""
    sentences = [read.table.passages[i] for i in chosen]
    vectors = read.encoder(sentences)
    fits = vectors @ (vectors.mean(axis=0) - read.sample.vectors.mean(axis=0))
    order = np.argsort(-fits, kind="stable")
    _, firsts = np.unique(read.passages[chosen[order]], return_index=True)
    return [*dict.fromkeys(sentences[i] for i in order[np.sort(firsts)] if sentences[i].strip())]
