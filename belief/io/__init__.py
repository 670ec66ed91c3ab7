"""Files, tables and plots of masses and set functions."""

from belief.io import plots, tables
from belief.io.plots import *
from belief.io.tables import *

__all__: list[str] = []
__all__ += plots.__all__
__all__ += tables.__all__
