"""Builds the manual: `sphinx-build -W docs docs/_build`."""

from importlib.metadata import version

project = "credalkit"
release = version(project)
copyright = "the credalkit authors"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
exclude_patterns = ["_build"]
html_theme = "furo"
default_role = "literal"
myst_heading_anchors = 3
autodoc_typehints = "none"
