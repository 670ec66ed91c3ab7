"""Mass functions and capacities, exact and symbolic."""

from belief import capacities, evidence, sympy_repairs, variables  # noqa: F401
from belief.arithmetic.reading import number
from belief.budget import limits
from belief.capacities import *
from belief.capacity import Capacity
from belief.errors import (
    CredalkitError,
    FrameMismatchError,
    InputError,
    InputTypeError,
    LabelError,
    LimitError,
    NumberError,
    PropertyError,
    UndecidedError,
)
from belief.evidence import *
from belief.frame import Frame
from belief.io import files, plots, tables
from belief.io.files import *
from belief.io.plots import *
from belief.io.tables import *
from belief.mass import MassFunction
from belief.model import Model
from belief.set_function import SetFunction
from belief.variables import *
from belief.verdict import Verdict

__all__ = [
    "Capacity",
    "CredalkitError",
    "Frame",
    "FrameMismatchError",
    "InputError",
    "InputTypeError",
    "LabelError",
    "LimitError",
    "MassFunction",
    "Model",
    "NumberError",
    "PropertyError",
    "SetFunction",
    "UndecidedError",
    "Verdict",
    "limits",
    "number",
]
__all__ += capacities.__all__
__all__ += evidence.__all__
__all__ += variables.__all__
__all__ += files.__all__
__all__ += plots.__all__
__all__ += tables.__all__
