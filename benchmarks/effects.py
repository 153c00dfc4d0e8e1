"""How much of the lounge reviews' ratings the effects explain, in ten-fold cross-validation.

The map is fitted with its defaults, and never sees a rating.
"""

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict

from _corpora import DATA
from _measure import row
from dgtext import CorpusMap
from dgtext.findings._results import ANY, Subjects, counted_opinions, scoring_opinions
from dgtext.maps._corpus_map import project_of


def explained(results, opinions, ratings):
    rated = np.isfinite(ratings)
    marks = Subjects.of_themes(results, opinions).mentions.toarray().T[rated]
    folds = KFold(10, shuffle=True, random_state=0)
    predicted = cross_val_predict(LinearRegression(), marks, ratings[rated], cv=folds)
    return f"{r2_score(ratings[rated], predicted):.1%}"


if __name__ == "__main__":
    reviews = pd.read_csv(DATA / "lounge-reviews.csv.gz")
    ratings = reviews["overall_rating"].to_numpy(float)
    row("Model", "Complaints and praise", "Mentions alone")
    for pretrained in ("auto", False):
        results = project_of(
            CorpusMap(pretrained=pretrained, random_state=0).fit(reviews["content"])
        ).results
        kinds = scoring_opinions(counted_opinions(results)), [ANY]
        row(pretrained, *(explained(results, opinions, ratings) for opinions in kinds))
