"""Texts as one table of passages, with their words and vectors. It has no estimator.

``_cutting`` cuts a text into passages. A ``_reader`` does so for many texts, and gives the
``_table``, which estimators that read the same texts share. ``_spelling`` makes the ways to
type a passage one. ``_digests`` lets a fitted estimator
know a text or a word again without keeping it, and ``_bags`` holds each passage's words so.
``_remembering`` keeps a model's vectors with a fit. For a map, whose ``_settings`` are here,
``preparing/`` takes out what is no answer, and ``vectors/`` gives the vectors of its topics.
"""
