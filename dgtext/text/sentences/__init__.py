"""Prose to sentences. This offers ``split_sentences``.

``_split`` calls the sentencex library, after hiding the brackets and quotes that would mislead it.
"""
