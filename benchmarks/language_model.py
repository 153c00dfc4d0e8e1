"""A simulation: F1 against a language model's budget, with people's codes replayed as its answers.

The codes are replayed as they are, and with 15% of the answers made wrong: such a text gets the
codes of another that was coded otherwise. F1 is that of all the file's texts, read or not, and of
the unread ones alone. `plain` uses no pretrained model.
"""

import sys
import tempfile
import warnings
from pathlib import Path

from _measure import row

# isort: split
import numpy as np
import platformdirs

from _coded import coded, macro_f1
from dgtext import CorpusMap, LanguageModel
from dgtext.llm._reading import read_by_model
from dgtext.maps._corpus_map import map_of, project_of

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import chats

BUDGETS, WRONG, MOST_TEXTS = (100, 300, 1000), (0, 0.15), 3000


def with_mistakes(themes, share):
    rng, answers = np.random.default_rng(0), themes.copy()
    for i in np.flatnonzero(rng.random(len(themes)) < share):
        answers[i] = themes[rng.choice(np.flatnonzero((themes != themes[i]).any(axis=1)))]
    return answers


def replaying(project, answers, names):
    """Return a judge that knows each text by the words that are sent of it."""
    wordings = np.split(
        np.array(project.passages.wordings, object),
        np.flatnonzero(np.diff(project.passages.rows)) + 1,
    )
    rows = {"".join("".join(own).split()): i for i, own in enumerate(wordings)}

    def judge(request):
        read.append(i := rows["".join(request.material["text"].split())])
        return chats.coded(
            request, {name: "neutral" * own for name, own in zip(names, answers[i], strict=True)}
        )

    return judge, (read := [])


def figures(project, truth, names, share, budget):
    judge, read = replaying(project, with_mistakes(truth, share), names)
    with tempfile.TemporaryDirectory() as cache, chats.ChatServer(judge) as server:
        platformdirs.user_cache_path = lambda _: Path(cache)  # No answer is kept for another run.
        taught = read_by_model(
            project, LanguageModel(f"{share} {budget}", server.url, budget=budget)
        )
    given, is_unread = (
        map_of(taught).themes_of()[names].to_numpy(),
        ~np.isin(range(len(truth)), read),
    )
    return f"{macro_f1(truth, given):.3f} ({macro_f1(truth[is_unread], given[is_unread]):.3f})"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    row("Corpus", "Texts", "Wrong answers", "No model", *BUDGETS)
    for name in ("hotels", "feedback"):
        corpus = coded(name)
        texts, truth, names = (
            corpus.texts[:MOST_TEXTS],
            corpus.themes[:MOST_TEXTS],
            [*corpus.descriptions],
        )
        found = CorpusMap(themes=corpus.descriptions, pretrained="plain" not in sys.argv, n_jobs=-1)
        without = macro_f1(truth, found.fit(texts).themes_of()[names])
        for share in WRONG:
            cells = (figures(project_of(found), truth, names, share, budget) for budget in BUDGETS)
            row(name, len(texts), f"{share:.0%}", f"{without:.3f}", *cells)
