"""``CorpusMap``, in ``_corpus_map``: the estimator through which Python users work on a project.

``_files`` opens and writes either kind of file that holds a map: a project's own, or a pickle.
"""

from dgtext._core._moved import keep_old_modules

keep_old_modules(__name__)
