"""Files, tables and plots of credal sets."""

from credal.io import files, plots, tables
from credal.io.files import *
from credal.io.plots import *
from credal.io.tables import *

__all__: list[str] = []
__all__ += files.__all__
__all__ += plots.__all__
__all__ += tables.__all__
