"""Liberti's cross-evaluation, and a fair comparison of representations on your own labels.

The two networks and ``cross_evaluate`` need the ``nn`` extra. ``compare`` does not.
"""

from dgtext.evaluation._choices import LibertiReducer, SilhouetteKMeans
from dgtext.evaluation._compare import compare
from dgtext.evaluation._comparison import Comparison
from dgtext.evaluation._cross_evaluate import cross_evaluate
from dgtext.evaluation._cross_result import CrossEvaluation
from dgtext.evaluation._mlp import IntervalMLP, SoftmaxMLP

__all__ = [
    "Comparison",
    "CrossEvaluation",
    "IntervalMLP",
    "LibertiReducer",
    "SilhouetteKMeans",
    "SoftmaxMLP",
    "compare",
    "cross_evaluate",
]
