"""KeywordExtractor: each text's key phrases, from its graph-of-words."""

from collections import Counter
from itertools import chain, pairwise, repeat
from typing import Self

import numpy as np

from dgtext._core._base import RaggedStep
from dgtext._core._types import Labels, Ragged, StopWords, Texts
from dgtext._core._validation import check_integer
from dgtext.graphs._phrases import Phrases, document_counts, find_phrases
from dgtext.text._cleaning import numbered_chunks
from dgtext.text._corpus import smoothed_idf
from dgtext.text._spelled import read_spelled
from dgtext.text.languages._languages import stop_list
from dgtext.text.languages._stop_entries import plain_entries

# Chosen on half of Inspec and of WWW. Indexers name whole runs; authors, short phrases that recur.
_PART_OF_A_RUN = 0.12  # What an occurrence inside a longer run counts for.
_BY_LENGTH = np.array([0, 0.7, 1, 1, 0.3])
_RECURRING = 2.0


class KeywordExtractor(RaggedStep):
    """Find each text's key phrases, spelled as in the text.

    A word weighs its PageRank in the text's graph-of-words times its idf in the training texts. A
    phrase is up to four words with no stop word, number or punctuation between them, within one
    cell or item of a list. Its score grows with its words' weights, and with how often it stands
    whole. A name such as Node.js, AT&T or TCP/IP is one word.

    Parameters
    ----------
    n_keywords : int, default=10
        The most phrases a text.
    stop_words : str, collection of str or None, default="english"
        As in :class:`TextCleaner`.
    window : int, default=4
        As in :class:`GraphOfWords`.

    Attributes
    ----------
    idf_ : dict
        Each training word's inverse document frequency. An unseen word counts as the rarest.

    Examples
    --------
    >>> text = "Pond ice melts in March. The pond ice is cut by a hundred men."
    >>> [phrase for phrase, score in KeywordExtractor(2).fit_transform([text])[0]]
    ['Pond ice', 'Pond ice melts']
    """

    _takes_text = True
    _gives = "keywords"
    _released_lists = False

    def __init__(
        self, n_keywords: int = 10, *, stop_words: StopWords = "english", window: int = 4
    ) -> None:
        self.n_keywords = n_keywords
        self.stop_words = stop_words
        self.window = window

    def fit(self, X: Texts, y: Labels = None) -> Self:
        """Learn how rare each word is in the texts ``X``. ``y`` is ignored."""
        self._check_settings()
        stop_words, counts, n_texts = stop_list(self.stop_words), Counter[str](), 0
        for _, texts in numbered_chunks(X, self._name):
            corpus = read_spelled(texts, stop_words).corpus
            counts.update(dict(zip(corpus.words, document_counts(corpus).tolist(), strict=True)))
            n_texts += len(texts)
        self._check_not_empty(n_texts)
        idf = smoothed_idf(n_texts, np.array([*counts.values(), 1]))
        self.idf_ = dict(zip(counts, idf.tolist(), strict=False))
        self._stop_words, self._rarest = stop_words, float(idf[-1])
        self._released_lists = False
        return self

    def transform(self, X: Texts) -> Ragged:
        """Return an object array with a list of ``(phrase, score)`` for each text, best first."""
        self._check_fitted("idf_")
        self._check_settings()
        chunks = (self._keywords(texts) for _, texts in numbered_chunks(X, self._name))
        return self._wrap([*chain.from_iterable(chunks)], X)

    def _check_settings(self) -> None:
        check_integer(self.n_keywords, "n_keywords", 1)
        check_integer(self.window, "window", 2, 20)

    def _keywords(self, texts: list[str]) -> list[list[tuple[str, float]]]:
        stop_words = plain_entries(self._stop_words) if self._released_lists else self._stop_words
        spelled = read_spelled(texts, stop_words)
        idf = np.fromiter(map(self.idf_.get, spelled.corpus.words, repeat(self._rarest)), float)
        phrases = find_phrases(spelled.corpus, idf, self.window, len(_BY_LENGTH) - 1)
        scores = _scores(phrases)
        order = np.lexsort((phrases.lengths, phrases.starts, -scores, phrases.texts))
        owners = phrases.texts[order]
        best = order[np.arange(len(order)) - np.searchsorted(owners, owners) < self.n_keywords]
        found = spelled.phrases(phrases.starts[best], phrases.lengths[best])
        pairs = [*zip(found, scores[best].tolist(), strict=True)]
        ends = np.searchsorted(phrases.texts[best], np.arange(len(texts) + 1))
        return [pairs[start:stop] for start, stop in pairwise(ends.tolist())]


def _scores(phrases: Phrases) -> np.ndarray:
    stands = phrases.runs + _PART_OF_A_RUN * (phrases.counts - phrases.runs)
    # A single word's weight has counted its occurrences already.
    several = phrases.lengths > 1
    stands = np.where(several, stands, stands.clip(max=1))
    stands *= np.where(several & (phrases.counts > 1), _RECURRING, 1)
    return np.sqrt(phrases.weights) * stands * _BY_LENGTH[phrases.lengths]
