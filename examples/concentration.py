"""
Concentration of distances
==========================

Liberti's reason for small vectors (section 3.5): as K grows, the farthest point comes to be
hardly farther than the nearest. Word vectors concentrate almost as fast as noise.
"""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.preprocessing import normalize

from dgtext import DGVectorizer
from dgtext.datasets import load_walden
from dgtext.metrics import distance_ratio

sentences, rng = load_walden().data, np.random.default_rng(0)
dimensions, ratios = [3, 5, 10, 30, 100, 300], []
for k in dimensions:
    words = DGVectorizer(k, random_state=0).fit(sentences).embedding_[:1000]
    ratios.append([distance_ratio(normalize(x)) for x in (words, rng.normal(size=words.shape))])
    print("K = {:3}: words {:.2f}, noise {:.2f}".format(k, *ratios[-1]))

figure, ax = plt.subplots(layout="constrained")
ax.loglog(dimensions, ratios, "o-", label=["Directions of Walden's words", "Random directions"])
ax.set(xlabel="K", ylabel="Largest distance / smallest distance")
ax.legend()
plt.show()
