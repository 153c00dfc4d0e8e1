"""A text as its graph-of-words, and what is read straight from that graph.

``GraphOfWords`` makes a ``WordGraph`` of each token list, from the counts of ``_edges``. ``TwIdf``
weighs words by their degree. ``KeywordExtractor`` ranks the ``_phrases`` of a text by PageRank. Two
other graphs have a folder each: ``speech`` measures the directed graph of successive words, and
``syntax`` makes a ``WordGraph`` of a parse.
"""
