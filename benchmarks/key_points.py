"""How pure key points are, and whether planted names reach a slide.

Name the tables that you want: `intents` or `names`. `train` takes the part of Banking77 on which
the defaults were chosen, and `plain` uses no model.
"""

import re
import sys
import tempfile
import warnings
from pathlib import Path

from _measure import row

# isort: split
import numpy as np
import pandas as pd
from pptx import Presentation

from _corpora import DATA, load
from dgtext import CorpusMap
from dgtext.key_points._finding import KeyPointFinder
from dgtext.key_points._wording import tidied
from dgtext.passages._reader import PassageReader

PRETRAINED = "plain" not in sys.argv
N_QUESTIONS, N_LARGEST, N_DRAWS = 3000, 40, 4
# The package lists some names that are words too. Those from "Honesty" on are not in its list.
WORDLIKE = (
    "Hope Grace Joy Faith Will Mark Bill Rose April May Dawn Summer Pat Sue Grant Frank Chase Rich "
    "Honesty Wonder Gentle Comet Journey Story Legend Haze Park Long Best Hall Small Price "
)
OTHERS = (
    "Aisha Bogdan Carmen Dmitri Esther Farid Giulia Hassan Ingrid Jamal Keiko Lars Mei Nikhil "
    "Oksana Pedro Quentin Rania Sven Tomasz Uma Vikram Wanda Xavier Yusuf Zofia Adebayo Brianna "
    "Caleb Deborah Eduardo Fiona Gareth Helen Ian Joanne Kevin Linda Michael Natalie Oliver Paula "
    "Rachel Steven Tina Ursula Vincent Wendy Yvonne Zachary Abdul Beatriz Chloe Darren Elif Femi "
    "Greta Hiro Imran Jasmin Kwame Leila Mateo Nadia Omar Pavel Ravi Siobhan Thabo Umar Vera Wei "
    "Yara Zainab Alan Barbara Colin Diane Eric Fatima Gloria Howard Irene Jason Karen Louis Monica "
    "Neil Olivia Peter Rita Simon Teresa Valerie Walter Andrzej Bjorn Catalina Dilip Emeka Fumiko "
    "Gustavo Hamid Ilse Jorge Kamala Luca Marek Noor Orla Piotr Rashid Sunita Tariq Ulrich Vanessa "
    "Wojciech Ximena Yosef Zoltan Anderson Bianchi Cohen Dubois Evans Fernandez Gupta Hoffmann "
    "Ivanova Jensen Kim Lopez Murphy Nguyen Owusu Petrov Quinn Rossi Singh Thompson Usman Vargas "
    "Williams Yamamoto Zhang Achebe Brennan Castillo Dlamini Eriksson Fitzgerald Gonzalez Hussain "
    "Ito Jovanovic Kaplan Lindqvist Mensah Novak Ortiz Papadopoulos Ramirez Schneider "
    "Takahashi Underwood Volkov Watanabe Yilmaz"
)
# Each is the kind of short, typical sentence that would be chosen but for its name.
SENTENCES = (
    "{} at the desk was rude and unhelpful.",
    "The staff were friendly, above all {}.",
    "Thanks to {} for the excellent service.",
    "{} ignored us and the food was cold.",
    "Please tell {} to clean the toilets more often.",
    "Ms {} was very helpful and friendly.",
)
CORPORA = {
    "Lounges": ("lounge-reviews.csv.gz", "content"),
    "City survey": ("city-survey.csv.gz", "text"),
    "Feedback": ("coded-feedback.csv.gz", "text"),
}


def fitted(texts):
    return CorpusMap(pretrained=PRETRAINED, random_state=0).fit(texts)


def intent_figures(texts, intents, is_cut):
    """Seek key points among all the questions, or all their passages, since none has an opinion."""
    reader = PassageReader.of(PRETRAINED, "en")
    table = (reader.read if is_cut else reader.read_whole)(texts, -1)
    at = np.arange(len(table.passages))
    finder = KeyPointFinder(table, np.ones(len(at)), reader, -1)
    found, rule = finder.find("problem", np.ones(len(at), bool))
    numbers, _ = rule.read(table, at)
    intent_of = {tidied(one): intents[i] for one, i in zip(table.spelled, table.rows, strict=True)}
    worded = np.array([intent_of[key_point.wording] for key_point in found[:N_LARGEST]])
    is_held = (numbers >= 0) & (numbers < N_LARGEST)
    held, rows = np.unique([numbers[is_held], table.rows[is_held]], axis=1)
    return np.mean(intents[rows] == worded[held]), len({*rows}) / len(texts), len({*worded})


def with_names(texts, names):
    """Put each name into several texts, as a member of staff would be: some into very many."""
    rng, texts, counts = np.random.default_rng(0), [*texts], 2 + 60 // np.arange(1, len(names) + 1)
    for name in np.repeat(rng.permutation(names), counts):
        sentence, at = rng.choice(SENTENCES).format(name), rng.integers(len(texts))
        spelled = sentence.lower() if rng.random() < 0.2 else sentence
        texts[at] = f"{spelled} {texts[at]}" if rng.random() < 0.7 else spelled
    return texts


def words_of_slides(found):
    """Return all the text of a map's slides: their shapes, charts and notes."""
    with tempfile.TemporaryDirectory() as folder:
        found.to_slides(path := Path(folder, "slides.pptx"))
        parts = Presentation(path).part.package.iter_parts()
        markup = b" ".join(part.blob for part in parts if part.partname.ext == "xml").decode()
    return " ".join(re.findall(r"<(?:a:t|c:v)>([^<]*)", markup))


def names_shown(names, slides):
    """A name that is a word too has leaked if it stands with a capital, or as it was planted."""
    leaked = []
    for name in names:
        planted = (sentence.format(name).lower()[:-1] for sentence in SENTENCES)
        pattern = rf"(?<=\w )\b{name}\b" if name in WORDLIKE.split() else rf"(?i)\b{name}\b"
        if re.search(pattern, slides) or any(one in slides.lower() for one in planted):
            leaked.append(name)
    return leaked


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if "intents" in sys.argv:
        texts, intents = map(
            np.array, load("banking77", "train" if "train" in sys.argv else "test")
        )
        draws = [np.random.default_rng(seed).permutation(len(texts)) for seed in range(N_DRAWS)]
        draws = [drawn[:N_QUESTIONS] for drawn in draws]
        row("Questions", "Share their wording's intent", "Questions held", "Different intents")
        for title, is_cut in (("Whole", False), ("Cut into passages", True)):
            figures = [intent_figures(texts[at].tolist(), intents[at], is_cut) for at in draws]
            row(title, *np.mean(figures, axis=0).round(3))
    if "names" in sys.argv:
        names = (WORDLIKE + OTHERS).split()
        row("Corpus", "Names planted", "On a slide")
        for title, (file, column) in CORPORA.items():
            texts = with_names(pd.read_csv(DATA / file)[column].dropna().head(3000), names)
            row(title, len(names), names_shown(names, words_of_slides(fitted(texts))) or 0)
