"""Which of the pieces that recur in a corpus are people's opinions, and no notice or signature.

"Please add a dark mode" and "Please do not reply to this email" both ask for something. So a model
learns to tell the seed sentences from the model-written ``notices.txt``.
"""

import functools
from importlib import resources

import numpy as np
import scipy.sparse as sp
from sklearn.linear_model import LogisticRegression

from dgtext.coding._seeds import NEUTRAL, seed_sentences
from dgtext.coding.opinions._features import Scales, described_passages
from dgtext.coding.opinions._model import knows_opinions
from dgtext.passages._reader import PassageReader
from dgtext.passages.preparing._asides import non_answer

_SCALES = Scales(vector=2.0, terms=2.0, tone=0.5, asking=0.5, reversals=1.0)
_VECTOR_ALONE = Scales(vector=3.0, terms=0.0)
_NEUTRAL_WEIGHT = 0.2  # A neutral remark is no opinion, and yet it is a person's own.


def opinion_chances(pieces: list[str], reader: PassageReader) -> dict[str, float]:
    """Say how likely each piece is to complain of something, to praise it or to ask for it.

    One that has no subject, such as "Thanks", is left out. So are all, in a language for which
    nothing can tell.
    """
    pieces = [piece for piece in pieces if not non_answer(piece)]
    if not (pieces and knows_opinions(reader)):
        return {}
    (seeds, opinions), notices = seed_sentences(), _notices()
    tables = *map(reader.read_examples, (seeds, notices)), reader.read_whole(pieces, None)
    described = [*map(described_passages, tables)]
    known = np.union1d(*(own.terms.digests for own in described[:2]))
    scales = _SCALES if reader.languages == ("en",) else _VECTOR_ALONE
    *examples, features = (
        own.features(np.arange(len(own.tone)), known, scales) for own in described
    )

    is_opinion = np.r_[opinions != NEUTRAL, np.zeros(len(notices), bool)]
    of_notices = np.full(len(notices), np.count_nonzero(is_opinion) / len(notices))
    weights = np.r_[np.where(opinions == NEUTRAL, _NEUTRAL_WEIGHT, 1), of_notices]
    model = LogisticRegression(max_iter=300).fit(sp.vstack(examples), is_opinion, weights)
    return dict(zip(pieces, model.predict_proba(features)[:, 1].tolist(), strict=True))


@functools.cache
def _notices() -> list[str]:
    text = resources.files("dgtext.coding").joinpath("notices.txt").read_text("utf-8")
    lines = (line for line in text.splitlines() if line and not line.startswith("#"))
    return [notice.strip() for line in lines for notice in line.split("|")]
