"""The text features that people use now, and how each is tuned on validation data."""

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from dgtext.text.languages._word_lists import ENGLISH_STOP_WORDS

# scikit-learn's own list drops "not", which would handicap the peers on sentiment.
STOP_LISTS = {"function words": sorted(ENGLISH_STOP_WORDS), "none": None}
WORD = r"(?u)\b\w+(?:'\w+)*"


def tfidf(stop="function words", **settings):
    return TfidfVectorizer(token_pattern=WORD, stop_words=STOP_LISTS[stop], **settings)


def lsa(k, seed, **settings):
    return make_pipeline(tfidf(**settings), TruncatedSVD(k, random_state=seed))


class SkipGram(TransformerMixin, BaseEstimator):
    """gensim's skip-gram in one thread. Its vectors are centred, and pooled by TF-IDF."""

    def __init__(self, k, seed, settings):
        self.k = k
        self.seed = seed
        self.settings = settings

    def fit(self, texts, y=None):
        from gensim.models import Word2Vec

        tokens = list(map(tfidf().build_analyzer(), texts))
        model = Word2Vec(
            tokens, vector_size=self.k, sg=1, workers=1, seed=self.seed, **self.settings
        )
        self.weights_ = tfidf(vocabulary=model.wv.index_to_key, sublinear_tf=True).fit(texts)
        self.vectors_ = model.wv.vectors - model.wv.vectors.mean(axis=0)
        return self

    def transform(self, texts):
        return self.weights_.transform(texts) @ self.vectors_


# Each setting's values, in the order in which they are tried. The first is the starting point.
_COUNTING = {"stop": ["function words", "none"], "sublinear_tf": [True, False]}
LADDERS = {
    "LSA": _COUNTING | {"min_df": [2, 5, 20], "max_df": [1.0, 0.1, 0.03], "use_idf": [True, False]},
    "Skip-gram": {
        "alpha": [0.025, 0.05, 0.1],
        "epochs": [5, 10, 20, 40, 80, 160],
        "window": [5, 10, 20, 40],
        "min_count": [5, 2],
        "sample": [1e-3, 1e-4],
    },
    "Full TF-IDF": {"ngram_range": [(1, 1), (1, 2), (1, 3)], "C": [1, 0.3, 0.1, 3, 10]} | _COUNTING,
}


def tune(ladders, score, costly):
    """Set one setting after another to its best value by ``score(settings)``.

    A ``costly`` peer climbs each ladder only while a step gains a fifth of a point. The others
    try every value, in two rounds.
    """
    best = {name: values[0] for name, values in ladders.items()}
    top = score(best)
    for name, values in [*ladders.items()] * (1 if costly else 2):
        for value in values:
            if value == best[name] or (costly and value == values[0]):
                continue
            found = score(best | {name: value})
            if found > top + 0.2 * costly:
                best, top = best | {name: value}, found
            elif costly:
                break
    return best
