"""How well OpinionClassifier agrees with people, beside VADER.

`languages` prints the table of languages instead. `validation` leaves the test texts alone.
"""

import sys

from _measure import row

# isort: split
import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from _coded import VALIDATION, hotel_reviews, split, table
from _corpora import DATA, load
from dgtext import OpinionClassifier, ThemeCoder

ASPECTS = {
    "comfort": "Comfort: seats, space, quiet",
    "cleanliness": "Cleanliness",
    "bar_beverages": "Bar and drinks",
    "catering": "Food",
    "washrooms": "Toilets and showers",
    "wifi_connectivity": "Wifi and internet",
    "staff_service": "Staff and service",
}
SIGNS = {"praise": 1, "complaint": -1}


class Vader:
    """Its authors' thresholds. It knows no requests."""

    def fit(self, texts, scores=None):
        self.analyzer = SentimentIntensityAnalyzer()
        return self

    def moods(self, texts):
        return np.array([self.analyzer.polarity_scores(text)["compound"] for text in texts])

    def predict(self, texts):
        moods = self.moods(texts)
        return np.select([moods >= 0.05, moods <= -0.05], ["praise", "complaint"], "neutral")


def simulated_stars(opinions, seed=0):
    """Give 1 to 5 stars by the mean opinion that people marked, with noise of one star."""
    noise = np.random.default_rng(seed).normal(size=len(opinions))
    return np.round(3 + 2 * np.nan_to_num(opinions) + noise).clip(1, 5)


def polarity_f1(model, rows):
    """Take the mean F1 of praise and complaint, among the rows that have only one of them."""
    rows = rows[rows["opinion"].isin(SIGNS)]
    return f1_score(rows["opinion"], model.predict(rows["text"]), labels=[*SIGNS], average="macro")


def on_hotels(model, by_review=True, has_scores=False):
    sentences, reviews = table("coded-hotels"), hotel_reviews()
    fit, test = (reviews.index[part] for part in split(len(reviews)))
    moods = sentences["opinion"].map(SIGNS).groupby(sentences["review"]).mean()
    if by_review:
        model.fit(
            reviews["text"][fit],
            scores=simulated_stars(moods[fit].to_numpy()) if has_scores else None,
        )
    else:
        model.fit(sentences["text"][sentences["review"].isin(fit)])
    return polarity_f1(model, sentences[sentences["review"].isin(test)])


def on_feedback(model, has_scores=False):
    rows = table("coded-feedback")
    fit, test = (rows.iloc[part] for part in split(len(rows)))
    stars = simulated_stars(fit["opinion"].map(SIGNS).to_numpy()) if has_scores else None
    passages = OpinionClassifier(pretrained=False).fit([""]).mentions(test["text"])
    is_single = np.bincount(passages["row"], minlength=len(test)) == 1
    return polarity_f1(model.fit(fit["text"], scores=stars), test[is_single])


def on_requests(model):
    rows = table("requests")
    fit, test = (rows.iloc[part] for part in split(len(rows)))
    return f1_score(test["request"], model.fit(fit["text"]).predict(test["text"]) == "request")


def on_questions(model):
    texts = load("trec", "train")[0][:1500] if VALIDATION else load("trec", "test")[0]
    return 1 - np.isin(model.fit(texts).predict(texts), [*SIGNS]).mean()


def on_lounges(model, has_scores):
    """Correlate each aspect's rating with the mean opinion of the review's passages on it."""
    reviews = pd.read_csv(DATA / "lounge-reviews.csv.gz")
    fit, test = split(len(reviews))
    reviews = reviews.iloc[np.r_[test, fit]].reset_index()
    texts = reviews["content"]
    mentions = ThemeCoder(ASPECTS).fit(texts).mentions(texts).query(f"row < {len(test)}")
    model.fit(texts, scores=reviews["overall_rating"] if has_scores else None)
    if isinstance(model, Vader):
        mentions["mood"] = model.moods(mentions["passage"])
    else:
        opinions = model.mentions(texts).drop_duplicates(["row", "passage"])
        opinions["mood"] = opinions["opinion"].map(SIGNS).fillna(0) * opinions["probability"]
        mentions = mentions.merge(opinions, on=["row", "passage"])
    moods = mentions.pivot_table("mood", "row", "theme")
    ratings = {aspect: reviews[f"{aspect}_rating"].replace(0, np.nan) for aspect in ASPECTS}
    return np.mean([moods[aspect].corr(ratings[aspect], "spearman") for aspect in ASPECTS])


def in_language(model, language):
    """Fit on all the sentences of a language, with no labels, and test on them."""
    rows = table("opinions-by-language").query("language == @language")
    return polarity_f1(model.fit(rows["text"]), rows)


MEASURES = {
    "Hotels": on_hotels,
    "Hotels, fitted on loose sentences": lambda model: on_hotels(model, by_review=False),
    "Hotels, with a score": lambda model: on_hotels(model, has_scores=True),
    "Feedback": on_feedback,
    "Feedback, with a score": lambda model: on_feedback(model, has_scores=True),
    "Requests": on_requests,
    "TREC's questions": on_questions,
    "Lounges": lambda model: on_lounges(model, has_scores=False),
    "Lounges, with the score": lambda model: on_lounges(model, has_scores=True),
}

if __name__ == "__main__" and "languages" in sys.argv:
    row("Language", "Named", "Not named")
    for language in table("opinions-by-language")["language"].unique():
        models = OpinionClassifier(language=language), OpinionClassifier()
        row(language, *(f"{in_language(model, language):.3f}" for model in models))
elif __name__ == "__main__":
    row("Measure", "dgtext", "With no model", "VADER")
    for name, measure in MEASURES.items():
        models = OpinionClassifier(), OpinionClassifier(pretrained=False), Vader()
        row(name, *(f"{measure(model):.3f}" for model in models))
