"""A codebook as a table: a row for each topic, each coded theme, and each judged passage."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from dgtext.project._codebook import Codebook
from dgtext.project.sheets._codebook_rows import CHOSEN, NOISE, WAS_SPLIT, Stamp
from dgtext.topics._discs import text_code

if TYPE_CHECKING:
    from dgtext.project._project import Project

_COLUMNS = (
    *("topic", "name", "theme", "examples", "action", "size", "phrases", "texts"),
    *("description", "keywords", "counter_examples", "map"),
)
_Row = dict[str, Any]


def codebook_table(project: "Project") -> pd.DataFrame:
    """Return a project's codebook. Merged topics have one name, as merged themes do."""
    identity, review = map_identity(project), _review_rows(project.codebook)
    rows = [*_topic_rows(project, identity), *_theme_rows(project, identity), *review]
    blank = dict.fromkeys([*_COLUMNS, *(review[0] if review else ())], "") | {
        "topic": None,
        "size": 0,
    }
    table = pd.DataFrame([blank | row for row in rows], dtype=object)
    return table.astype({"topic": int if table["topic"].notna().all() else "Int64", "size": int})


def map_identity(project: "Project") -> str:
    """Return a code that two fits share if they have found the same topics in the same texts."""
    fitted = project.topic_map.found_topics[: project.topic_map.n_fitted_topics]
    examples = "\n".join("\t".join(topic.examples) for topic in fitted)
    return f"{text_code(examples):08x}"


def _topic_rows(project: "Project", identity: str) -> list[_Row]:
    """The rows of split topics come last, in the order in which those were split."""
    topic_map, codebook, results, rows = project.topic_map, project.codebook, project.results, []
    sizes = topic_map.sheet.sizes(topic_map.sheet.topics, len(codebook.topics))
    for number, (found, topic) in enumerate(
        zip(topic_map.found_topics, codebook.topics, strict=True)
    ):
        theme = [*codebook.groups, ""][results.theme_of_topic[codebook.topic_numbers[number]]]
        is_put = topic.theme == "" or topic.theme in codebook.numbers
        row = {
            "topic": number,
            "name": topic.name,
            "theme": theme,
            "examples": "\n".join(found.examples),
            "action": NOISE if topic.is_aside else "",
            "size": sizes[number],
            "phrases": ", ".join(found.phrases),
            "map": str(Stamp(identity, None if is_put else Stamp.mark_of(theme))),
        }
        rows += [row] if topic.name else []
    wholes = dict.fromkeys(t.split_from for t in codebook.topics if t.split_from is not None)
    split = {"action": WAS_SPLIT, "map": str(Stamp(identity))}
    return rows + [{"topic": whole, "name": f"Topic {whole}", **split} for whole in wholes]


def _theme_rows(project: "Project", identity: str) -> list[_Row]:
    codebook, sizes = project.codebook, project.results.themes["size"]
    return [
        {
            "theme": theme.name,
            "examples": "\n".join(part.examples),
            "action": CHOSEN if part.is_chosen else "",
            "size": size,
            "description": part.description,
            "keywords": ", ".join(part.keywords),
            "counter_examples": "\n".join(part.counter_examples),
            "map": str(Stamp(identity, part.id)),
        }
        for theme, size in zip(codebook.shown, sizes, strict=True)
        for part in codebook.parts_of(theme)
        if part.coded_as
    ]


def _review_rows(codebook: Codebook) -> list[_Row]:
    """A letter before each id keeps a spreadsheet from reading a number."""
    lessons = [*zip(codebook.coded, codebook.lessons, strict=True)]

    def ids(wording: str, answer: bool) -> str:
        return " ".join(f"t{theme.id}" for theme, own in lessons if own.get(wording) is answer)

    return [
        {
            "passage": wording,
            "yes": ids(wording, True),
            "no": ids(wording, False),
            "opinion": codebook.opinions.get(wording, ""),
        }
        for wording in codebook.said_of_passages
    ]
