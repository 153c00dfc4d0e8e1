"""
The words behind a prediction
=============================

A text's vector is the sum of what its words and its word pairs contribute. A linear model's
score is therefore such a sum too. A pair's bar shows what it adds to its two words.
"""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from dgtext import DGVectorizer
from dgtext.datasets import load_csp

corpus = load_csp()
vectorizer, classifier = DGVectorizer(supervised=True, random_state=0), LogisticRegression()
model = make_pipeline(vectorizer, classifier).fit(corpus.data, corpus.target)

text = "The plot is not good, but the acting is wonderfull."
shares = vectorizer.contributions(text) @ classifier.coef_[0]
print(f"{shares.sum() + classifier.intercept_[0]:.3f} = {model.decision_function([text])[0]:.3f}")

figure, ax = plt.subplots(figsize=(6, 4.5), layout="constrained")
rows = -np.arange(len(shares))
ax.barh(rows, shares, color=np.where(shares > 0, "tab:blue", "tab:orange"))
ax.set_yticks(rows, shares.index)
ax.set(xlabel=f"Log-odds of {corpus.target_names[1]}", title="What each word and each pair adds")
plt.show()
