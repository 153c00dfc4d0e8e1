"""From the attributes of an old ``CorpusMap`` to a project.

It keeps its texts, columns, themes, names, judgements, checks, places and counts. It keeps the
vectors of its topics too, so that later texts get the points that they would have got. Its coder
is not carried over.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, get_type_hints

import numpy as np

from dgtext._core._saved import State
from dgtext._legacy._classes import OLD_CLASSES
from dgtext.coding._coding import Coding, Mentions
from dgtext.coding._seeds import OPINIONS
from dgtext.passages._digests import Lookup
from dgtext.passages._passages import Passages, VectorCache, in_6_bits
from dgtext.passages._reader import PassageReader
from dgtext.passages._settings import MapSettings
from dgtext.passages.preparing._boilerplate import pieces_of
from dgtext.passages.preparing._preparer import Preparer
from dgtext.passages.vectors._space import JOINED, OWN, USERS, Space
from dgtext.project._codebook import Codebook, Judgement, TopicEntry, judgement_of
from dgtext.project._coder import shown_mentions
from dgtext.project._columns import TakenFile, UserColumns
from dgtext.project._project import Project, running_by
from dgtext.project.storage._model import with_fields
from dgtext.reports._columns import Roles
from dgtext.topics._discs import text_code
from dgtext.topics._map import TopicMap
from dgtext.topics._sheet import FoundTopic, Sheet, examples_of
from dgtext.topics._topic_model import TopicModel
from dgtext.topics.finding._membership import confidence_of

# The parameters of a map, with the values that they have if its release lacked them.
_PARAMETERS = {
    **dict.fromkeys(["encoder", "n_topics", "random_state", "language", "extra_stop_words"]),
    **dict.fromkeys(["duplicate_threshold", "n_jobs", "verbose", "dtype", "n_themes", "themes"]),
    "question": None,
    **{"pretrained": False, "unit": "text", "keep_boilerplate": False},
}
_NAMES_IN_0_3 = {
    "atlas": "topic_model",
    "atlas_topics": "model_topics",
    "homes": "discs",
    "annexes": "additions",
}


def migrated_map(state: State) -> Project:
    """Turn the attributes of a fitted map into a project."""
    parameters = {name: state.get(name, default) for name, default in _PARAMETERS.items()}
    parameters["output"] = state.get("_output")
    if "_atlas" in state:
        state = state | _as_in_0_3(state, parameters)
    old = state.get("_topic_map") or state["_survey"]
    old = {_NAMES_IN_0_3.get(name, name): value for name, value in vars(old).items()}
    topic_map, texts, plan = _topic_map(old), old["texts"], _plan(state)
    codebook = _codebook(plan, _topic_entries(state["topics_"], old), len(texts))
    passages, found = _coded_passages(state.get("_theming"), texts, topic_map, parameters)
    topics = codebook.topic_numbers[topic_map.sheet.topics]
    coding = found._replace(mentions=shown_mentions(found.mentions, codebook, passages, topics))
    cells = state.get("_columns", {})
    files = [("", 0), *filter(None, [plan.roles.latest_file])]
    taken = tuple(TakenFile(*file) for file in files)
    columns = UserColumns(len(texts), cells, _roles(plan, cells), taken, state["_index"])
    parts = passages, topic_map, columns, codebook, coding, None, Mentions.none()
    return Project(
        parameters, *parts, old.get("notes", ()), is_edited=state.get("_is_edited", False)
    )


def with_plan(project: Project, plan: Any) -> Project:
    """Return a draft of a project with the edits that a journal of 0.4.0 holds."""
    topics = [replace(topic, theme=None, instead_of=()) for topic in project.codebook.topics]
    columns = replace(project.columns, roles=_roles(plan, project.columns.cells))
    codebook = _codebook(plan, topics, len(project.texts))
    return replace(project, codebook=codebook, columns=columns, is_edited=True)


def _as_in_0_3(state: State, parameters: State) -> State:
    """Give a map of 0.2.0 the parts that came with 0.3.0. Each of its topics becomes a theme."""
    atlas, table, encoder = state["_atlas"], state["topics_"], state["encoder_"]
    reducer, n_topics = vars(atlas.reducer), len(table["name"])
    atlas.neighbours, atlas.points, atlas.surroundings = map(
        reducer.get, ("_neighbours", "_points", "_around")
    )
    sheet = _with_confidence(state["_fields"], atlas)
    vector_rows = np.full(len(sheet.rows), -1)
    vector_rows[sheet.topics >= 0] = atlas.neighbours.owner
    of_topics = table["phrases"], table["persistence"], examples_of(sheet, sheet.topics, n_topics)
    kind = OWN if state["encoder"] is None and encoder is not None else USERS
    survey = {
        "preparer": Preparer(),
        "left_out": MapSettings.of(parameters, False).left_out,
        "space": Space(encoder, state["_sketch"], state["_width"], kind),
        "atlas": atlas,
        "atlas_topics": np.arange(n_topics),
        "texts": sheet.texts,
        "sheet": sheet,
        "vector_rows": vector_rows,
        "found_topics": [*map(OLD_CLASSES["FoundTopic"], *of_topics, range(n_topics))],
        "detail_names": state["_details"],
    }
    numbers = range(n_topics)
    topics = table | {"topic": numbers, "theme": numbers, "aside": [False] * n_topics}
    old_survey = with_fields(OLD_CLASSES["Survey"], survey)
    return {"_survey": old_survey, "topics_": topics, "themes_": table}


def _with_confidence(fields: tuple, atlas: Any) -> Sheet:
    """Complete the ``fields`` of a sheet of 0.2.0, and give its atlas the confidences too."""
    n_texts, neighbours = len(fields[0]), atlas.neighbours
    sheet = Sheet._make([*fields, np.full(n_texts, np.nan), np.arange(n_texts), None])
    known = np.flatnonzero(sheet.topics >= 0)
    voters = sheet.topics[sheet.near[known[neighbours.first], : len(neighbours) - 1]]
    atlas.confidence = confidence_of(neighbours.rows, atlas.topics, voters, atlas.centres)
    sheet.confidence[known] = atlas.confidence[neighbours.owner]
    return sheet


def _topic_map(old: State) -> TopicMap:
    """A topic that 0.3.0 made from examples claimed its texts. It becomes one like others."""
    fields = {name: old[name] for name in get_type_hints(TopicMap) if name in old}
    for claim in old.get("claims", ()):
        fields["sheet"].topics[claim.units] = claim.topic
    if boilerplate := old["preparer"].boilerplate:  # Its pieces may have been cut in other places.
        boilerplate.counts = {
            part: n for piece, n in boilerplate.counts.items() for part in pieces_of(piece)
        }
    for space in (old["space"], *(added.space for added in old.get("additions", ()))):
        if space and space.kind == JOINED and space.encoder.cutter:
            space.encoder.cutter = space.encoder.cutter._replace(parts_opinions=False)
    model = {name: getattr(old["topic_model"], name, None) for name in get_type_hints(TopicModel)}
    fields["topic_model"] = with_fields(TopicModel, model)
    fields["found_topics"] = [FoundTopic(*topic[:3]) for topic in old["found_topics"]]
    n_outside = len(old.get("asides", ())) + len(old.get("repeats", ()))
    return TopicMap(**fields, n_fitted_topics=len(old["model_topics"]) + n_outside)


def _topic_entries(table: State, old: State) -> list[TopicEntry]:
    shown = {
        n: TopicEntry(str(name), bool(aside))
        for n, name, aside in zip(table["topic"], table["name"], table["aside"], strict=True)
    }
    wholes = {part: split.topic for split in old.get("splits", ()) for part in split.parts}
    return [
        replace(shown.get(topic.merged_into, TopicEntry("")), split_from=wholes.get(number))
        for number, topic in enumerate(old["found_topics"])
    ]


def _plan(state: State) -> Any:
    """Gather a person's word as a journal holds it. Before 0.4.0, a theme was some topics."""
    plan, names = OLD_CLASSES["Plan"], [*map(str, state["themes_"]["name"])]
    roles = state.get("_roles", OLD_CLASSES["Roles"]())
    if not (theming := state.get("_theming")):
        themes = zip(state["topics_"]["topic"], state["topics_"]["theme"], strict=True)
        pins = {topic: OLD_CLASSES["Pin"](theme) for topic, theme in themes}
        return plan(names, [], [], pins, ([], [], {}), OLD_CLASSES["Reviews"](), roles)
    coder = theming.coder
    parts = coder.theme_model.themes if coder.theme_model else []
    return plan(
        names, parts, theming.shown_as, theming.pins, coder.judgements, coder.reviews, roles
    )


def _codebook(plan: Any, topics: list[TopicEntry], n_texts: int) -> Codebook:
    """An old review named a coder's theme by the code of its first name, and a topic by number."""
    codebook, ids = Codebook(), dict[str, str]()
    groups: list[list[str]] = [[] for _ in plan.names]
    for part, number in zip(plan.parts, plan.shown_as, strict=True):
        old_id, theme = f"c{text_code(part.name):08x}", codebook.new_theme(part.name, revives=False)
        is_chosen = old_id in plan.reviews.chosen
        codebook = codebook.with_entries(replace(theme.defined_as(part), is_chosen=is_chosen))
        ids[old_id] = theme.id
        groups[number].append(theme.id)
    coded_ids = [*ids.values()]
    for name, group in zip(plan.names, groups, strict=True):
        if not group:
            codebook = codebook.with_entries(theme := codebook.new_theme(name, revives=False))
            group.append(theme.id)
    parts = [*map(tuple, groups), ("",)]
    for number, (theme_number, instead_of) in plan.pins.items():
        ids[f"t{number}"], name = parts[theme_number][0], topics[number].name
        pin = {"theme": parts[theme_number][0], "instead_of": parts[instead_of] * (instead_of >= 0)}
        topics = [replace(topic, **pin) if topic.name == name else topic for topic in topics]
    codebook = codebook.with_groups(dict(zip(plan.names, parts, strict=False)))
    judgements = (*_judgements(plan, coded_ids, ids),)
    return replace(codebook, topics=(*topics,), n_learned=n_texts, judgements=judgements)


def _judgements(plan: Any, coded_ids: list[str], ids: dict[str, str]) -> Iterator[Judgement]:
    texts, cells, _ = plan.judgements
    for text, row in zip(texts, cells, strict=True):
        yield judgement_of("text", coded_ids, row, wording=text)
    for wording, (yes, no) in _by_subject(plan.reviews.themes, ids).items():
        yield Judgement("passage", wording, yes=(*yes,), no=(*no,))
    for wording, opinion in plan.reviews.opinions.items():
        yield Judgement("passage", wording, opinion=OPINIONS[opinion])  # type: ignore[arg-type]
    for row, (yes, no) in _by_subject(plan.reviews.checks, ids).items():
        yield Judgement("check", row=int(row), yes=(*yes,), no=(*no,))


def _by_subject(by_old_id: State, ids: dict[str, str]) -> dict[Any, tuple[list[str], list[str]]]:
    """List the yeses and the noes about each passage or row."""
    answers = dict[Any, tuple[list[str], list[str]]]()
    for old_id, said in by_old_id.items():
        for subject, answer in said.items() if ids.get(old_id) else ():
            answers.setdefault(subject, ([], []))[not answer].append(ids[old_id])
    return answers


def _coded_passages(
    theming: Any, texts: list[str], topic_map: TopicMap, parameters: State
) -> tuple[Passages, Coding]:
    """Before 0.4.0, each unit was one passage, with no opinion."""
    sheet, space, running = topic_map.sheet, topic_map.space, running_by(parameters)
    asked = topic_map.preparer.asked(sheet.questions, len(sheet.rows))
    if not theming:
        model = space.encoder.model_name if space.kind == JOINED else None
        cache = VectorCache(PassageReader(topic_map.preparer.languages or ("en",), model), running)
        passages = Passages(
            texts, sheet.texts, np.arange(len(sheet.rows)), sheet.rows, cache, asked
        )
        return passages, Coding.blank(passages)
    (wordings, units, opinions, sureness), mentions, unit_opinions = theming.coded
    digests, vectors = theming.coder.vectors
    cache = VectorCache(theming.coder.reader, running, Lookup(digests, in_6_bits(vectors)))
    passages = Passages(texts, wordings, units, sheet.rows[units], cache, asked)
    return passages, Coding.blank(passages)._replace(
        opinions=opinions, sureness=sureness, unit_opinions=unit_opinions, mentions=mentions
    )


def _roles(plan: Any, columns: Any) -> Roles:
    """An old project held only the columns that the user had chosen to show."""
    fields = plan.roles._asdict()
    del fields["latest_file"]
    return Roles(**fields, shown=(*columns,))
