"""``CorpusMap``, in ``_corpus_map``: it joins a corpus's topics and themes, and keeps them.

A ``_fitted`` map is a topic map with its ``themes/``. ``_model_choice`` says whether a model reads
it, and ``_later`` puts other texts on it. ``codebook/`` and ``editing/`` change it. ``_answering``
has the methods that report on it, with the context from ``_report``. A ``_project`` adds the user's
columns. ``_project_file`` and ``_loading`` store it, and ``_upgrading`` opens older maps.
"""

from dgtext._core._moved import keep_old_modules

keep_old_modules(__name__)
