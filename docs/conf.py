"""Builds the manual: `sphinx-build -W docs docs/_build`."""

from importlib import metadata

project = "credalkit"
release = metadata.version(project)
copyright = "the credalkit authors"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
exclude_patterns = ["_build"]
html_theme = "furo"
default_role = "literal"
myst_heading_anchors = 3
autodoc_typehints = "none"
