"""How a label prints, which is the same in tables and in files."""

from fractions import Fraction
from typing import Any

import sympy

from belief.display import SourcePrinter, rational_text
from belief.errors import brief_name


def label_text(label: Any) -> str:
    if isinstance(label, tuple):
        return f"({', '.join(map(label_text, label))})"
    if isinstance(label, frozenset):
        return "{" + ", ".join(sorted(map(label_text, label))) + "}"
    if isinstance(label, sympy.Basic):
        return SourcePrinter().doprint(label)
    if type(label) in (int, Fraction):
        return rational_text(label.numerator, label.denominator)
    return brief_name(label)
