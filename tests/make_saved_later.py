"""Save what 0.2.0's own set of pipelines lacks. Run it once, with that release on the path.

The map has an index of cells, as one of over 20,000 texts does. The other models hold the stop
lists and the rule for slips that 0.2.0 had.
"""

from pathlib import Path

import joblib
import make_saved
import numpy as np
from corpus import labelled

import dgtext as dg

FRENCH = ["L'application refuse le retour. Le retour. C'est l'argent d'hier.", "L'argent arrive."]


def french_outputs(models):
    return {
        "words": [" ".join(words) for words in models["cleaner"].transform(FRENCH)],
        "sentences": ["|".join(names) for names in models["sentences"].point_names(FRENCH)],
        "phrases": [repr([*dict(found)]) for found in models["keywords"].transform(FRENCH)],
    }


def save(folder):
    from dgtext.geometry import _cells, _neighbours

    assert not hasattr(dg.DGVectorizer(), "spelling"), "This is not dgtext 0.2.0."
    folder.mkdir()
    _neighbours.EXACT_ROWS, _cells._CELL_ROWS, _cells._TRAINING_ROWS = 100, 8, 8
    fitted_map = dg.CorpusMap(random_state=0).fit(labelled(400, seed=1)[0])
    joblib.dump(fitted_map, folder / "map.joblib", compress=3)
    np.savez_compressed(folder / "outputs.npz", map=make_saved.output_of(fitted_map))

    vectorizer = dg.DGVectorizer(2, random_state=0, stop_words=None)
    models = {
        "cleaner": dg.TextCleaner("french").fit(FRENCH),
        "sentences": dg.SentenceVectors(vectorizer, language="french").fit(FRENCH),
        "keywords": dg.KeywordExtractor(stop_words="french").fit(FRENCH),
    }
    joblib.dump((models, french_outputs(models)), folder / "french.pickle", compress=3)


if __name__ == "__main__":
    save(Path(__file__).resolve().parent / "saved" / "0.2.0-later")
