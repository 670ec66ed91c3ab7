"""Files, tables and plots of masses and set functions."""

from belief.io import files, plots, tables
from belief.io.files import *
from belief.io.plots import *
from belief.io.tables import *

__all__: list[str] = []
__all__ += files.__all__
__all__ += plots.__all__
__all__ += tables.__all__
