"""Build with: sphinx-build -W docs docs/_build"""

import os

import dgtext

project = "dgtext"
release = dgtext.__version__
html_title = f"dgtext {release}"
html_theme = "furo"
html_show_copyright = False
extensions = [
    "myst_parser",
    "numpydoc",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.mathjax",
    "sphinx_gallery.gen_gallery",
]
exclude_patterns = ["_build"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
autodoc_typehints = "none"
numpydoc_show_class_members = False
autodoc_default_options = {
    "members": True,
    "inherited-members": "BaseEstimator,TransformerMixin,ClassifierMixin,RegressorMixin",
}
sphinx_gallery_conf = {
    "examples_dirs": "../examples",
    "gallery_dirs": "gallery",
    # Without the corpora, only the example that needs none is run.
    "filename_pattern": r"\.py" if "DGTEXT_DATA" in os.environ else "one_sentence",
    "within_subsection_order": "NumberOfCodeLinesSortKey",
    "download_all_examples": False,
    "write_computation_times": False,
}


def skip_borrowed(app, what, name, member, *_):
    """Leave out the methods of scikit-learn whose docstrings link into its own manual."""
    borrowed = name == "set_output" and member.__module__.startswith("sklearn")
    return borrowed or name.endswith("_request") or name == "get_metadata_routing" or None


def setup(app):
    app.connect("autodoc-skip-member", skip_borrowed)
