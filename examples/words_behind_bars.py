"""
The words behind a text's bars
==============================

The longest bars of a passage of *Walden*, and the words that start and end them. Then Zhu's time
skeleton, in which a text that comes back to a theme makes a loop.
"""

import os
from pathlib import Path

import matplotlib.pyplot as plt
from sklearn.pipeline import make_pipeline

from dgtext import (
    MeanPool,
    PersistenceDiagrams,
    SentenceVectors,
    TextCleaner,
    WordVectors,
    datasets,
    plotting,
)

sentences = datasets.load_walden().data
first = next(i for i, own in enumerate(sentences) if "A lake is the landscape" in own)
passage = " ".join(sentences[first : first + 20])
vectors = WordVectors(Path(os.environ["DGTEXT_DATA"], "word2vec-googlenews-44k.bin.gz"))

# %%
# In H0, a long bar is a word, or a group, far from all the others. In H1, a loop is closed by the
# edge on the left, and filled when the edge on the right appears. All these loops are short-lived.

tokens = TextCleaner().fit_transform([passage])
bars = PersistenceDiagrams(metric="cosine").bars(vectors.fit_transform(tokens))
plotting.plot_longest_bars(bars[0], vectors.point_names(tokens)[0]).set_title("Words")

# %%
# With ``sequence=True``, each sentence is joined to the next from the start. A loop is born where
# a sentence comes near an earlier one.

maker = SentenceVectors(make_pipeline(TextCleaner(), vectors, MeanPool()))
bars = PersistenceDiagrams(1, metric="cosine", sequence=True).bars(maker.fit_transform([passage]))
plotting.plot_longest_bars(bars[0], maker.point_names([passage])[0]).set_title("Sentences in order")
plt.show()
