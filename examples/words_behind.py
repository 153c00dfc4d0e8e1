"""
The words behind a prediction
=============================

A text's vector is the sum of its tokens' contributions. A linear model's score is therefore a sum
over the tokens too. A token's bar includes its spelling, and the word pair that it ends.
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

text = "The plot is slow at times, but the acting is wonderfull and the music moving."
shares = vectorizer.contributions(text) @ classifier.coef_[0]
print(f"{shares.sum() + classifier.intercept_[0]:.3f} = {model.decision_function([text])[0]:.3f}")

figure, ax = plt.subplots(figsize=(6, 4.5), layout="constrained")
rows = -np.arange(len(shares))
ax.barh(rows, shares, color=np.where(shares > 0, "tab:blue", "tab:orange"))
ax.set_yticks(rows, shares.index)
ax.set(xlabel=f"Log-odds of {corpus.target_names[1]}", title="What each word adds")
plt.show()
