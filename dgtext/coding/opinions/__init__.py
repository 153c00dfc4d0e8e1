"""``OpinionClassifier``, which is in ``_classifier``, and the ``_model`` that it fits.

``_features`` describes a passage, and has a linear model of that description. ``_questions`` learns
from the seed sentences and from corrections whether a passage asks, judges and approves. ``_moods``
learns from the corpus which passages keep company with praise, and with high scores. ``_survey``
then corrects that first reading: by a ``_second_reader``, by what was
``_asked``, and by whether the passage speaks of ``_rivals``.
"""
