"""Vectors that are kept with a fit, so that a model reads no string twice."""

import numpy as np

from dgtext.passages._digests import Lookup, digests_of, places_among
from dgtext.passages._reader import PassageReader

NO_VECTORS = Lookup(np.empty(0, np.uint64), np.empty((0, 0), np.float32))
_QUICK = 500  # So few strings need no progress bar.


class RememberingEncoder:
    """Encodes as a reader does. ``known`` grows by what the reader's model has read."""

    def __init__(
        self, reader: PassageReader, known: Lookup, n_jobs: int | None, verbose: bool
    ) -> None:
        self.known, self.reader, self._n_jobs, self._verbose = known, reader, n_jobs, verbose

    def __call__(self, strings: list[str]) -> np.ndarray:
        """Return a row for each string."""
        if not self.reader.model or not strings:  # Spelling is quicker to read than to keep.
            return self.reader.encode(strings)
        digests = digests_of(strings)
        unread = np.flatnonzero(places_among(self.known.digests, digests) < 0)
        new, firsts = np.unique(digests[unread], return_index=True)
        if len(new):
            shows_progress = self._verbose and len(new) > _QUICK
            self._add(
                new,
                self.reader.encode(
                    [strings[i] for i in unread[firsts]], self._n_jobs, shows_progress
                ),
            )
        return self.known.rows_of(digests, 0)

    def _add(self, digests: np.ndarray, vectors: np.ndarray) -> None:
        at = np.searchsorted(self.known.digests, digests)
        rows = np.insert(self.known.rows.reshape(-1, vectors.shape[1]), at, vectors, axis=0)
        self.known = Lookup(np.insert(self.known.digests, at, digests), rows)
