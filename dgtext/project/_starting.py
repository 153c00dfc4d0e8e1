"""What comes before a fit: the choice of its model, and a quick draft to look at meanwhile."""

import warnings

import numpy as np

from dgtext.coding._seeds import seed_sentences
from dgtext.coding.drafting._draft import draft_themes
from dgtext.coding.themes._model import keyword_hits
from dgtext.encoders._model_names import knows_only_english
from dgtext.encoders._text_model import text_model
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import MapSettings, Running
from dgtext.passages.preparing._asides import foreign_shares

_MOST_CHARACTERS = 10_000_000  # The model would read more for over three minutes, on one core.
_CHARACTERS, _LEAST_TEXTS = 40_000, 30


def with_usable_model(
    settings: MapSettings, texts: list[str], is_optional: bool
) -> tuple[MapSettings, list[str]]:
    """Load the model. One that ``is_optional`` may be done without, and then a note says why."""
    if not (name := settings.coding_model):
        return settings, []
    distinct = [*dict.fromkeys(texts)]
    if is_optional and sum(map(len, distinct)) > _MOST_CHARACTERS:
        return _without_model(
            settings, "It would take long on so many texts, unless you ask for it."
        )
    if (
        is_optional
        and knows_only_english(name)
        and sum(foreign_shares(distinct, settings.languages).values()) > 0.5
    ):
        return _without_model(settings, "It knows only English. Name the texts' language.")
    try:
        loaded = text_model(name, verbose=False).name
    except (ValueError, ImportError) as error:
        if not is_optional:
            raise
        warnings.warn(f"The map goes on without a pretrained model. {error}", stacklevel=3)
        return _without_model(settings, "It could not be had.")
    return settings._replace(model=settings.model and loaded, coding_model=loaded), []


def _without_model(settings: MapSettings, reason: str) -> tuple[MapSettings, list[str]]:
    note = f"The pretrained model was not used, so the themes are rougher. {reason}"
    return settings._replace(model=None, coding_model=None), [note]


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
    reader = PassageReader(settings.languages or ("en",), settings.coding_model)
    table = reader.read(written[:size], running.n_jobs)
    _ = table.vectors, reader.read_whole(seed_sentences()[0], running.n_jobs).vectors  # In threads.
    themes = draft_themes(table, reader)
    named = [theme._replace(keywords=tuple(theme.description.split(", "))) for theme in themes]
    shares = table.by_text(keyword_hits(table, named, reader.languages)).mean(axis=0)
    return size, {themes[i].name: shares[i] for i in np.argsort(-shares, kind="stable")}
