"""The themes of a small sample, to look at while a whole file is mapped."""

import numpy as np

from dgtext.findings._tables import theme_counts
from dgtext.maps.themes._coded import Judgements
from dgtext.maps.themes._reading import MapPassages
from dgtext.maps.themes._theming import Theming
from dgtext.passages._settings import MapSettings, Running

_CHARACTERS, _LEAST_TEXTS = 60_000, 30


def first_draft(
    texts: list[str], settings: MapSettings, running: Running
) -> tuple[int, dict[str, float]]:
    """Return the size of the sample, and each theme's share of it. A small file gets no draft."""
    written = [text for text in texts if text.strip()]
    written = [written[i] for i in np.random.default_rng(0).permutation(len(written))]
    size = int(np.searchsorted(np.cumsum([*map(len, written)]), _CHARACTERS))
    if not _LEAST_TEXTS <= size <= len(written) // 3:
        return 0, {}
    sample, rows = written[:size], np.arange(size)
    passages = MapPassages(sample, sample, rows, is_cut=False)
    coder, coded, _, _ = Theming.fitted(passages, ([], Judgements.none(0)), settings, running)
    sizes = theme_counts(coded.mentions, coded.sentences, rows, len(coder.themes))["size"]
    return size, {coder.themes[i].name: sizes[i] / size for i in np.argsort(-sizes, kind="stable")}
