"""A map's parameters, checked and in the form in which its steps take them."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, Self

from dgtext._core import _limits
from dgtext._core._validation import (
    check_dtype,
    check_integer,
    check_n_jobs,
    check_option,
    check_positive,
)
from dgtext.encoders._model_names import ModelName, check_pretrained, chosen_model
from dgtext.text.languages._languages import language_codes, stop_list

AUTO = "auto"  # As a value of ``pretrained``.


class LeftOut(NamedTuple):
    """The languages' function words, and the words that the user has banned.

    A function word may stand within a name, but not at its ends. A banned word stands nowhere.
    """

    function_words: frozenset[str]
    banned: frozenset[str]

    @property
    def stop_words(self) -> frozenset[str]:
        """Both kinds together."""
        return self.function_words | self.banned

    def with_languages(self, codes: Collection[str]) -> "LeftOut":
        """Add the function words of some languages."""
        return self._replace(function_words=self.function_words.union(*map(stop_list, codes)))


class Running(NamedTuple):
    """The settings that a user may change after the fit."""

    n_jobs: int | None
    verbose: bool
    duplicate_threshold: float


QUIET = Running(None, False, 1.0)  # For work that no call of the user's has asked for.


class MapSettings(NamedTuple):
    """What the user has asked of a fit. Most fields are parameters of ``CorpusMap``."""

    encoder: Any
    model: ModelName | None  # The pretrained one.
    n_topics: int | None
    n_themes: int | None
    languages: tuple[str, ...]  # Their codes.
    left_out: LeftOut
    unit: str
    keep_boilerplate: bool
    coding_model: ModelName | None = None  # It reads the themes, even if an encoder has the topics.
    question: str = ""

    @classmethod
    def of(cls, params: Mapping[str, Any], has_vectors: bool) -> Self:
        """Check the parameters. ``has_vectors`` tells whether the user gives the texts' vectors."""
        _check_numbers(params)
        _check_kinds(params, has_vectors)
        language, pretrained = params["language"], params["pretrained"]
        languages = () if language is None else language_codes(language)
        model: ModelName | None
        if pretrained == AUTO:
            model = chosen_model(True, languages in ((), ("en",)))
        else:
            model = chosen_model(pretrained, languages == ("en",)) if pretrained else None
        return cls(
            params["encoder"],
            None if has_vectors or params["encoder"] is not None else model,
            params["n_topics"],
            params["n_themes"],
            languages,
            LeftOut(frozenset(), stop_list(params["extra_stop_words"])).with_languages(languages),
            params["unit"],
            bool(params["keep_boilerplate"]),
            model,
            checked_question(params.get("question")),
        )


def checked_question(question: object) -> str:
    """Check the parameter ``question``. None is an empty one."""
    if not isinstance(question, str | None):
        raise ValueError(f"question must be the wording of what was asked; got {question!r:.60}.")
    return question or ""


def _check_numbers(params: Mapping[str, Any]) -> None:
    for name in ("n_topics", "n_themes"):
        if params[name] is not None:
            check_integer(params[name], name, 1, _limits.TOPICS)
    check_positive(params["duplicate_threshold"], "duplicate_threshold")
    if params["duplicate_threshold"] > 1:
        raise ValueError("duplicate_threshold is a share, so it must be at most 1.")
    check_dtype(params["dtype"])
    check_n_jobs(params["n_jobs"])


def _check_kinds(params: Mapping[str, Any], has_vectors: bool) -> None:
    extra, pretrained = params["extra_stop_words"], params["pretrained"]
    if isinstance(extra, str) or not isinstance(extra, Collection | None):
        raise ValueError(f"extra_stop_words must be a list of words; got {extra!r:.60}.")
    check_option(params["unit"], "unit", ("text", "passage"))
    check_option(params["keep_boilerplate"], "keep_boilerplate", (False, True))
    if has_vectors and params["unit"] == "passage":
        raise ValueError('vectors belong to whole texts. With unit="passage", pass an encoder.')
    check_pretrained(pretrained)
    if params["themes"] is not None and params["n_themes"] is not None:
        raise ValueError("themes is the list to code by, and n_themes asks for a draft. Pass one.")
    if pretrained and pretrained != AUTO and (params["encoder"] is not None or has_vectors):
        other = "vectors replace" if has_vectors else "encoder replaces"
        raise ValueError(
            f"pretrained joins a model's vectors to the corpus's own, and {other} those. "
            "Pass only one of the two."
        )
