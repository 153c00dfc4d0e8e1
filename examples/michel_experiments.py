"""
Michel et al.'s experiments
===========================

Figure 3 (clustering three newsgroups), Table 1 (CSP) and Table 2 (IMDb), with controls that the
paper lacks, and the two baselines that it cites. By default this takes 600 texts of each corpus;
the manual's figures come from ``--full``.
``--vectors`` names another file of word vectors.
"""

import argparse
import os

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize

from dgtext import (
    MeanPool,
    PersistenceSignature,
    SentenceVectors,
    TextCleaner,
    WordVectors,
    datasets,
)
from dgtext.metrics import bcubed, nearest_clouds

parser = argparse.ArgumentParser()
parser.add_argument("--full", action="store_true")
default = os.path.join(os.environ.get("DGTEXT_DATA", ""), "word2vec-googlenews-44k.bin.gz")
parser.add_argument("--vectors", default=default)
args = parser.parse_args()
size = None if args.full else 600
words = make_pipeline(TextCleaner(stop_words=None), WordVectors(args.vectors, max_words=500_000))


def arora(texts, n_train):
    """Words are counted, and the common direction is found, on the training texts."""
    maker = clone(words).set_params(wordvectors__weighting="sif").fit(texts[:n_train])
    pooled = make_pipeline(maker, MeanPool().fit(maker.transform(texts[:1])))
    means = np.vstack([pooled.transform(texts[i : i + 500]) for i in range(0, len(texts), 500)])
    return MeanPool(remove_components=1).fit(means[:n_train, None]).transform(means[:, None])


def word_movers_vote(train, y, test):
    """Let the 15 nearest texts vote. As Kusner et al. do, drop stop words."""
    maker = clone(words).set_params(textcleaner__stop_words="english").fit(train)
    return y[nearest_clouds(maker.transform(test), maker.transform(train), 15)[1]].mean(1) > 0.5


def features(texts, cloud_maker, n_train=None):
    """Batches keep the clouds' memory small."""
    signature, mean = PersistenceSignature(max_points=None, n_jobs=-1), MeanPool()
    batches = (cloud_maker.fit_transform(texts[i : i + 500]) for i in range(0, len(texts), 500))
    parts = [(signature.fit_transform(batch), mean.fit_transform(batch)) for batch in batches]
    ph, means = map(np.vstack, zip(*parts, strict=True))
    length = np.log1p([[len(text.split())] for text in texts])
    paper = {"Signature": ph, "Mean": means, "Both": np.hstack([means, ph])}
    return paper | {"Arora": arora(texts, n_train), "Length": length}


# %%
# Figure 3: B-cubed scores, with 95% intervals over five seeds. A Gaussian mixture needs dense
# rows, so TF-IDF is reduced to 100 dimensions for it.
groups = ["alt.atheism", "sci.space", "talk.religion.misc"]
texts, y = (v[:size] for v in datasets.load_20newsgroups("all", categories=groups, return_X_y=True))
tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2).fit_transform(texts)
dense, rows = features(texts, words), []
reduced = normalize(TruncatedSVD(100, random_state=0).fit_transform(tfidf))
for seed in range(5):
    found = {"Random clusters": np.random.default_rng(seed).integers(3, size=len(y))}
    found["One cluster"] = np.zeros(len(y))
    for name, X in (dense | {"TF-IDF": tfidf}).items():
        found[f"{name}, k-means"] = KMeans(3, n_init=3, random_state=seed).fit_predict(X)
        mixture = GaussianMixture(3, random_state=seed)
        found[f"{name}, mixture"] = mixture.fit_predict(reduced if X is tfidf else X)
    rows += [{"method": name, **bcubed(y, own)._asdict()} for name, own in found.items()]
scores = pd.DataFrame(rows).groupby("method", sort=False)
margins = stats.t.ppf(0.975, 4) * scores.sem()
print(scores.mean().map("{:.3f}".format) + margins.map(" ± {:.3f}".format))
ax = plt.subplots(figsize=(8, 6), layout="constrained")[1]
scores.mean().plot.barh(xerr=margins, xlabel="B-cubed", ylabel="", ax=ax).invert_yaxis()


# %%
# Tables 1 and 2: logistic regression, with Wilson's 95% interval. As in the paper, CSP's test
# set is a random tenth, and an IMDb review is the cloud of its sentences' mean vectors.
# Word Mover's Distance is slow on long texts, so it gets only some of IMDb's.
def report(name, right):
    low, high = stats.binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    print(f"  {name:10} {right.mean():.2%}  ({low:.1%} to {high:.1%})")


def classify(title, texts, y, n_train, cloud_maker, voters=None, voted=None):
    tfidf = TfidfVectorizer(sublinear_tf=True).fit(texts[:n_train]).transform(texts)
    print(f"\n{title}: accuracy on {len(y) - n_train:,} texts")
    for name, X in (features(texts, cloud_maker, n_train) | {"TF-IDF": tfidf}).items():
        model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000))
        model = LogisticRegression(C=10, max_iter=2000) if X is tfidf else model
        report(name, model.fit(X[:n_train], y[:n_train]).predict(X[n_train:]) == y[n_train:])
    votes = word_movers_vote(texts[:n_train][:voters], y, texts[n_train:][:voted])
    report("WMD", votes == y[n_train:][:voted])


texts, y = (v[:size] for v in datasets.load_csp(return_X_y=True))
classify("CSP", texts, y, round(0.9 * len(y)), words)

train, test = datasets.load_imdb("train"), datasets.load_imdb("test")
half = size and size // 2
texts, y = train.data[:half] + test.data[:half], np.r_[train.target[:half], test.target[:half]]
sentences = SentenceVectors(make_pipeline(words, MeanPool()))
classify("IMDb", texts, y, len(y) // 2, sentences, 2000, 500 if args.full else 30)
plt.show()
