"""The cloud makers: steps that turn each sample into a cloud of points.

They are ``DGRealizer``, ``CorpusRealizer``, ``WordVectors``, ``SentenceVectors`` and
``TokenVectors``. The two that look words up share ``_table.WordTable``. Such a table also serves as
the anchors of a realization, or as the prior of a fit.
"""
