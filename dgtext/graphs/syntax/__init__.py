"""Graphs of dependency parses, which ``DGRealizer`` realizes as it does graphs-of-words.

``SyntaxGraph`` gets a parse from spaCy or from CoNLL-U, drops words from it, and joins those that
are near each other in it.
"""
