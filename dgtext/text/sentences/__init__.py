"""Prose to sentences. This offers ``split_sentences``.

``_split`` calls the sentencex library, after ``_stray_marks`` has hidden the brackets and quotes
that would mislead it.
"""
