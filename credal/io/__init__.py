"""Files, tables and plots of credal sets."""

from credal.io import plots, tables
from credal.io.plots import *
from credal.io.tables import *

__all__: list[str] = []
__all__ += plots.__all__
__all__ += tables.__all__
