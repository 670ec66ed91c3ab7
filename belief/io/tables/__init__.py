"""Tables of models and results: as text, Markdown, HTML, LaTeX, CSV or a DataFrame."""

from belief.io.tables import comparisons, models, verdicts  # noqa: F401 (they register tables)
from belief.io.tables.cells import Table
from belief.io.tables.entry import table

__all__ = ["Table", "table"]
