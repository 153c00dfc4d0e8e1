"""A map of a corpus: its points, its topics and their names. This offers ``CorpusMap``.

``_corpus_map`` runs the steps of ``_fitting``. ``vectors`` encodes the texts, ``topics`` groups
them, ``naming`` names the groups, and the ``_atlas`` places new texts. What a map knows is gathered
in ``_results``, which the ``_tables`` and the ``views`` read. ``findings`` has what else a map
tells.
"""

from dgtext._core._moved import keep_old_modules

keep_old_modules(__name__)
