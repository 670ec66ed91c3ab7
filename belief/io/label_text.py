"""How a label prints, which is the same in tables and in files."""

from typing import Any

import sympy

from belief.display import SourcePrinter, digits_of


def label_text(label: Any) -> str:
    if isinstance(label, tuple):
        return f"({', '.join(map(label_text, label))})"
    if isinstance(label, frozenset):
        return "{" + ", ".join(sorted(map(label_text, label))) + "}"
    if isinstance(label, sympy.Basic):
        return SourcePrinter().doprint(label)
    return digits_of(label) if type(label) is int else str(label)
