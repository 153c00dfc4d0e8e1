"""What ``dgtext map`` prints: the themes with their topics, and advice on the next run."""

import numpy as np

from dgtext.io._safe_text import printable
from dgtext.maps._results import NO_TOPIC, MapResults
from dgtext.maps.naming._namer import UNRELATED
from dgtext.maps.vectors._corpus_vectors import are_short

_TOO_FEW, _SMALL = 100, 2000  # Distinct texts.


def theme_lines(results: MapResults) -> list[str]:
    """List each theme with its size, and under it its topics with their numbers."""
    sizes, names = results.sheet.sizes(len(results.topics)), results.topic_names
    lines = ["Topic    Texts  Name"]
    for name, topics in results.themes[["name", "topics"]].itertuples(index=False):
        is_alone = [names[topic] for topic in topics] == [name]
        if not is_alone:
            lines.append(_line("", sizes[topics].sum(), name))
        indent = "" if is_alone else "  "
        lines.extend(_line(topic, sizes[topic], indent + names[topic]) for topic in topics)
    if sizes[-1]:
        why = "empty, or with no word that the map knows"
        lines.append(_line(-1, sizes[-1], f"{NO_TOPIC}: {why}"))
    return lines


def largest_topic_lines(results: MapResults, count: int) -> list[str]:
    """List the ``count`` largest topics."""
    topics = results.topics[["size", "name"]].iloc[:count]
    return ["Topic    Texts  Name", *(_line(*row) for row in topics.itertuples())]


def advice_lines(results: MapResults, has_model: bool) -> list[str]:
    """Say what would give better topics. ``has_model`` tells whether a model read the texts."""
    texts, lines = results.sheet.texts, []
    n_distinct = len({text for text in texts if text.strip()})
    is_unrelated = np.array(results.topic_names)[results.sheet.topics] == UNRELATED
    if n_distinct < _TOO_FEW:
        lines.append(
            f"With fewer than {_TOO_FEW} distinct texts, there is too little to go on. "
            "Read the topics as hints."
        )
    elif is_unrelated.mean() > 0.5:
        lines.append("Most texts share nothing with the others, so there is too little to go on.")
    if not has_model and (n_distinct < _SMALL or are_short(texts)):
        why = "short" if are_short(texts) else "few"
        lines.append(f"For texts so {why}, --pretrained finds better topics. It downloads a model.")
    return lines


def _line(number: object, size: int, name: str) -> str:
    return f"{number:>5} {size:8,}  {printable(name)}"
