"""The themes of a small sample, to look at while a whole file is mapped."""

import numpy as np

from dgtext.coding._seeds import seed_sentences
from dgtext.coding.drafting._draft import draft_themes
from dgtext.coding.themes._keywords import keyword_hits
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import MapSettings, Running

_CHARACTERS, _LEAST_TEXTS = 40_000, 30


def first_draft(
    texts: list[str], settings: MapSettings, running: Running
) -> tuple[int, dict[str, float]]:
    """Return the size of the sample, and the share of it with each theme's words.

    A small file gets no draft.
    """
    written = [text for text in texts if text.strip()]
    written = [written[i] for i in np.random.default_rng(0).permutation(len(written))]
    size = int(np.searchsorted(np.cumsum([*map(len, written)]), _CHARACTERS))
    if not _LEAST_TEXTS <= size <= len(written) // 3:
        return 0, {}
    reader, sample = (
        PassageReader(settings.languages or ("en",), settings.coding_model),
        written[:size],
    )
    table = reader.read(sample, running.n_jobs)
    _ = table.vectors, reader.read_whole(seed_sentences()[0], running.n_jobs).vectors  # In threads.
    themes = draft_themes(table, reader)
    named = [theme._replace(keywords=tuple(theme.description.split(", "))) for theme in themes]
    shares = table.by_text(keyword_hits(table, named, reader.languages)).mean(axis=0)
    return size, {themes[i].name: shares[i] for i in np.argsort(-shares, kind="stable")}
