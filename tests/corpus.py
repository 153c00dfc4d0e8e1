"""Text of our own, on three subjects that share a few words."""

import atexit
import functools
import shutil
import tempfile

import numpy as np

SUBJECTS = {
    "garden": "bean hoe weed soil seed root leaf spade compost harvest sprout furrow",
    "sea": "wave tide sail mast harbour anchor gull reef keel storm deck current",
    "stars": "comet orbit planet moon lens nebula eclipse crater dusk galaxy meteor dome",
}
SHARED = "morning small slowly found old near people café"


def labelled(n=90, seed=0):
    rng = np.random.RandomState(seed)
    labels = [list(SUBJECTS)[i % 3] for i in range(n)]
    texts = []
    for label in labels:
        words = [*rng.choice(SUBJECTS[label].split(), rng.randint(3, 8))]
        words += [*rng.choice(SHARED.split(), 2)]
        texts.append("The " + " ".join(rng.permutation(words)) + ".")
    return texts, labels


def offline_map(*args, **params):
    """Return a map that reads texts with no model, for tests of what does not depend on one."""
    from dgtext import CorpusMap

    return CorpusMap(*args, **{"pretrained": False} | params)


def offline_flags(flags):
    """Add --no-pretrained to the flags of ``dgtext map``, unless they settle the model."""
    settles = any(str(flag).startswith(("--model", "--pretrained")) for flag in flags)
    return [*map(str, flags), *["--no-pretrained"] * (not settles)]


def word_vectors(width=6):
    rng = np.random.RandomState(0)
    centres = {name: 3 * rng.randn(width) for name in SUBJECTS}
    table = {w: centres[s] + rng.randn(width) for s in SUBJECTS for w in SUBJECTS[s].split()}
    return table | {word: rng.randn(width) for word in SHARED.split()}


@functools.cache
def tiny_model():
    """Return the folder of an untrained language model that knows these words."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    folder, words = tempfile.mkdtemp(), ["?", *word_vectors()]
    atexit.register(shutil.rmtree, folder)
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="?").save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 4, "num_attention_heads": 1, "intermediate_size": 4}
    config = BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder


@functools.cache
def _vocabulary():
    from spacy.vocab import Vocab

    return Vocab()


def chain_parser(text):
    """A parser by which each word depends on the one before."""
    from spacy.tokens import Doc

    words = text.replace(".", " .").split()
    heads = [max(i - 1, 0) for i in range(len(words))]
    return Doc(_vocabulary(), words, heads=heads, deps=["dep"] * len(words))


def letter_counts(sentences):
    """An encoder of sentences."""
    return [[sentence.count(letter) for letter in "aeo"] for sentence in sentences]


@functools.cache
def rated_map():
    """Return a map of 300 texts in three topics, and their columns. The sea is rated worst."""
    from dgtext import CorpusMap

    texts, labels = labelled(300)
    stars = [
        1 if (i % 2 if label == "sea" else i % 10 == 0) else 5 for i, label in enumerate(labels)
    ]
    months = [
        4 if label == "stars" and i > 90 else [1, 2, 4][i // 3 % 3]
        for i, label in enumerate(labels)
    ]
    days = [f"2024-0{2 * month}-15" for month in months]
    columns = {"id": [f"T-{i:04}" for i in range(300)], "stars": stars, "day": days}
    words = {name: SUBJECTS[name].split() for name in SUBJECTS}
    themes = {"Both": words["garden"] + words["stars"], "sea": words["sea"]}
    found = CorpusMap(n_topics=3, random_state=0, pretrained=False, themes=themes).fit(texts)
    found.rename({topic: labels[found.labels_.tolist().index(topic)] for topic in range(3)})
    return found, columns


TEXTS, LABELS = labelled()


THINGS = {
    "Food": ["food", "soup", "salad", "bread"],
    "Staff": ["staff", "waiter", "manager", "receptionist"],
    "Wifi": ["wifi", "internet", "network", "router"],
    "Parking": ["parking", "garage", "carpark", "driveway"],
}
FEELINGS = {
    "complaint": ["terrible", "awful", "horrible", "dreadful"],
    "praise": ["excellent", "wonderful", "great", "lovely", "fantastic"],
}
TOWNS = [
    f"{a}{b}{c}"
    for a in "BDKLMNPRT"
    for b in ("ol", "un", "ir", "av")
    for c in ("by", "ton", "ham", "wick", "stead")
]
COSTS = {"Food": -0.4, "Staff": -1.5, "Wifi": 0.0, "Parking": -0.8}  # Of a complaint, in stars.


def feedback(n=600, seed=0, complaining=None):
    """Return reviews with stars, dates and plans, and a column of the truth for each theme."""
    import pandas as pd

    rng, rows = np.random.default_rng(seed), []
    chances = {"Food": 0.4, "Staff": 0.25, "Wifi": 0.15, "Parking": 0.1} | (complaining or {})
    degrees = ["", "really ", "very ", "simply ", "just ", "quite ", "so "]
    whens = [f"in {town}" for town in TOWNS]
    for i in range(n):
        odds = {theme: [chance, 0.2, 0.8 - chance] for theme, chance in chances.items()}
        said = {theme: rng.choice([*FEELINGS, ""], p=own) for theme, own in odds.items()}
        sentences = [
            f"The {rng.choice(THINGS[theme])} was {rng.choice(degrees)}"
            f"{rng.choice(FEELINGS[opinion])} {rng.choice(whens)}."
            for theme, opinion in said.items()
            if opinion
        ]
        stars = 4 + sum(COSTS[theme] * (opinion == "complaint") for theme, opinion in said.items())
        row = {
            "text": " ".join(sentences) or f"We arrived by train {rng.choice(whens)}.",
            "stars": round(stars + rng.normal(0, 0.5), 1),
            "day": f"2024-{1 + 8 * i // n:02}-15",
            "plan": rng.choice(["free", "paid"]),
        }
        rows.append(row | said)
    return pd.DataFrame(rows)


@functools.cache
def feedback_map():
    """Return a map of such reviews, and their table."""
    table = feedback()
    return offline_map(themes=THINGS, random_state=0).fit(table["text"]), table


def results_of(corpus_map, later=None):
    """Return what a map knows of its own texts, or of later ones."""
    from dgtext.maps._corpus_map import project_of
    from dgtext.passages.preparing._preparer import Answers

    project = project_of(corpus_map)
    return project.results if later is None else project.place(Answers.of(later)).results()


# What the people of a made-up town say, and how many say it. Each thing has several wordings.
ISSUES = {
    "taxes": (
        40,
        "Property taxes are too high|The property tax is far too high|Lower the property taxes"
        "|Property taxes are much too expensive",
    ),
    "more lanes": (24, "Build more bike lanes|We need more bike lanes|Please add more bike lanes"),
    "fewer lanes": (16, "Stop building bike lanes|Remove the bike lanes|Too many bike lanes"),
    "potholes": (
        20,
        "Fix the potholes in the roads|The roads are full of potholes|Please repair the potholes",
    ),
    "verdict": (45, "Worst city ever|This city is terrible|Awful city|A horrible city"),
    "library": (
        30,
        "The library is wonderful|We have a great library|The public library is excellent",
    ),
}
BUSES = {"buses": (25, "The buses are always late|Buses never come on time|The bus is often late")}


def town_survey(issues=ISSUES, seed=0):
    """Return answers with the issue of each. Those who speak of potholes give two stars fewer."""
    import pandas as pd

    rng, rows = np.random.default_rng(seed), []
    endings = [".", "!", " now.", " here.", " these days.", " this year.", " in town.", " again."]
    for issue, (count, wordings) in issues.items():
        for _ in range(count):
            ending = rng.choice(endings[:2] if issue == "verdict" else endings)
            stars = 4 - 2 * (issue == "potholes") + rng.normal(0, 0.3)
            rows.append((rng.choice(wordings.split("|")) + ending, issue, stars))
    table = pd.DataFrame(rows, columns=["text", "issue", "stars"])
    return table.sample(frac=1, random_state=seed, ignore_index=True)


@functools.cache
def town_map():
    """Return a map of such answers, by the default model, and their table. No theme has taxes."""
    from dgtext import CorpusMap

    themes = {"Streets": "roads, potholes, bike lanes", "Library": "library"}
    return CorpusMap(themes=themes, random_state=0).fit((table := town_survey())["text"]), table
