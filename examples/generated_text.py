"""
Does dimension tell generated text from human text?
===================================================

Tulchinskii et al. 2023 find that people's texts have the higher dimension. This tries that on the
pairs of Bao et al. 2024, each cut to one length, beside three simple rivals. By default it takes 20
pairs of each kind, and a small model. The manual's figures come from
``--full --model FacebookAI/roberta-base``.

The two distributions overlap widely. **Never judge one person's text by this number.**
"""

import argparse
import os
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

from dgtext import PersistenceDimension, TextCleaner, TokenVectors

parser = argparse.ArgumentParser()
parser.add_argument("--full", action="store_true")
parser.add_argument("--model", default="distilbert/distilbert-base-uncased")
args = parser.parse_args()
pairs = pd.read_json(Path(os.environ["DGTEXT_DATA"], "generated-text.jsonl.gz"), lines=True)
pairs = pairs if args.full else pairs.groupby(["domain", "model"]).head(20)

# %%
# The estimate moves with the number of points. So a pair's texts are cut to as many words, and
# then their clouds to as many tokens. What is left of length is the number of characters.

maker, cleaner = TokenVectors(args.model).fit(["a"]), TextCleaner(stop_words=None).fit(["a"])
reader, rows = PersistenceDimension(random_state=0).fit([[]]), []
for pair in pairs.itertuples():
    words = pair.human.split(), pair.generated.split()
    texts = [" ".join(own[: min(map(len, words))]) for own in words]
    clouds = maker.transform(texts)
    found = reader.transform([cloud[: min(map(len, clouds))] for cloud in clouds])[:, 0]
    kind = {"domain": pair.domain, "model": pair.model, "prompt": pair.human[:60]}
    for human, text, dimension, tokens in zip(
        (True, False), texts, found, cleaner.transform(texts), strict=True
    ):
        scores = {"Dimension": dimension, "Length": len(text)}
        scores["Type-token ratio"] = len(set(tokens)) / len(tokens)
        rows.append(kind | {"human": human, "text": text} | scores)
table = pd.DataFrame(rows)

# %%
# The area under the ROC curve, where a higher score says "human", and 0.5 is chance. TF-IDF learns
# from the other domain, or from the other generator, and never from a prompt that it is tested on.

results, groups = {}, table.groupby(["domain", "model"])
_, axes = plt.subplots(2, 2, figsize=(9, 6), sharex=True, layout="constrained")
for ((domain, model), test), ax in zip(groups, axes.flat, strict=True):
    scores = {name: test[name] for name in ("Dimension", "Length", "Type-token ratio")}
    unseen = table[~table["prompt"].isin(test["prompt"])]
    for name, train in {
        "TF-IDF, other domain": unseen[(unseen["domain"] != domain) & (unseen["model"] == model)],
        "TF-IDF, other generator": unseen[unseen["model"] != model],
    }.items():
        tfidf = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10))
        scores[name] = tfidf.fit(train["text"], train["human"]).decision_function(test["text"])
    results[domain, model] = {k: roc_auc_score(test["human"], v) for k, v in scores.items()}
    bins = np.linspace(*table["Dimension"].quantile([0, 0.995]), 30)
    for human, name in ((True, "Human"), (False, "Generated")):
        ax.hist(test["Dimension"][test["human"] == human], bins, alpha=0.6, label=name)
    ax.set(title=f"{domain}, {model}", xlabel="Dimension", ylabel="Texts")
axes[0, 0].legend()
print(pd.DataFrame(results).round(2))
plt.show()
