"""Texts as one table of passages, with their words and vectors. It has no estimator.

``_cutting`` cuts a text into passages. A ``_reader`` does so for many texts, and gives the
``_table`` that a coder reads. ``_passages`` holds all of a project's, with one cache of their
vectors, which in a very large corpus are a ``_student``'s. ``_digests`` lets a fitted estimator
know a text or a word again without keeping it. For a map, whose ``_settings`` are here,
``preparing/`` takes out what is no answer, and ``vectors/`` gives the vectors of its topics.
"""
