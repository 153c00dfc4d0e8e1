"""What comes before a fit: the choice of its model, and a quick draft to look at meanwhile."""

import warnings

import numpy as np

from dgtext.coding._seeds import seed_sentences
from dgtext.coding.drafting._draft import draft_themes
from dgtext.coding.themes._model import keyword_hits
from dgtext.encoders._model_names import chosen_model, knows_only_english
from dgtext.encoders._text_model import text_model
from dgtext.io._drafts import FilePath
from dgtext.passages._passages import Passages
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import AUTO, MapSettings, Running
from dgtext.passages.preparing._asides import known_languages, language_name, languages_of_most
from dgtext.passages.vectors._corpus_vectors import are_short
from dgtext.topics._fitting import Prepared

_MOST_CHARACTERS = 10_000_000  # The model would read more for over three minutes, on one core.
_NO_MODEL = "The pretrained model was not used, so the themes are rougher. It could not be had."
_BY_STUDENT = (
    "These texts are many, so the pretrained models read a sample, and taught a quicker one the "
    "rest. That is a little rougher. If you ask for the model, it reads them all."
)
_CHARACTERS, _LEAST_TEXTS = 40_000, 30


def with_usable_model(
    settings: MapSettings, texts: list[str], pretrained: bool | FilePath
) -> tuple[MapSettings, list[str]]:
    """Settle the languages, and load the model. Notes say what was not as the user had asked."""
    notes = []
    if found := languages_of_most(texts, settings.languages):
        settings = _in_languages(settings, found, pretrained)
        names = " and ".join(dict.fromkeys(map(language_name, found)))
        notes.append(f"Most texts are in {names}, and are read so.")
    if not settings.coding_model:
        return settings, notes
    try:
        loaded = text_model(settings.coding_model, verbose=False).name
    except (ValueError, ImportError) as error:
        if pretrained != AUTO:
            raise
        warnings.warn(f"The map goes on without a pretrained model. {error}", stacklevel=3)
        return settings._replace(model=None, coding_model=None), [*notes, _NO_MODEL]
    return settings._replace(model=settings.model and loaded, coding_model=loaded), notes


def _in_languages(
    settings: MapSettings, found: tuple[str, ...], pretrained: bool | FilePath
) -> MapSettings:
    languages, model = known_languages(found) or settings.languages, settings.coding_model
    if model and pretrained in (True, AUTO):
        model = chosen_model(True, is_english=found == ("en",))
    return settings._replace(
        languages=languages,
        left_out=settings.left_out.with_languages(languages),
        model=settings.model and model,
        coding_model=model,
    )


def spare_the_model(passages: Passages) -> list[str]:
    """Let a student stand in for the model in a very large corpus. Return a note, if it does."""
    if not passages.reader.model or sum(map(len, {*passages.texts})) <= _MOST_CHARACTERS:
        return []
    passages.vectors.teach_student(passages.sample)
    return [_BY_STUDENT]


def for_topics(prepared: Prepared, passages: Passages) -> Prepared:
    """Spare the English model the topics of many long texts, which their own words tell as well."""
    model, is_spared = prepared.settings.model, passages.vectors.student is not None
    if model and knows_only_english(model) and is_spared and not are_short(prepared.texts):
        return prepared._replace(settings=prepared.settings._replace(model=None))
    return prepared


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
    _ = (
        table.vectors,
        reader.read_examples(seed_sentences()[0], running.n_jobs).vectors,
    )  # In threads.
    themes = draft_themes(table, reader)
    named = [theme._replace(keywords=tuple(theme.description.split(", "))) for theme in themes]
    shares = table.by_text(keyword_hits(table, named, reader.languages)).mean(axis=0)
    return size, {themes[i].name: shares[i] for i in np.argsort(-shares, kind="stable")}
