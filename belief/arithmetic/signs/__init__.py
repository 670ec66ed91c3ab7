"""The one place that decides signs of, and conditions on, symbolic values."""

from belief.arithmetic.signs.decisions import Decision, decide, decide_all, entails
from belief.arithmetic.signs.order import maximum, minimum, ordering, sign
from belief.arithmetic.signs.validity import conjoin, read_condition, require, substitute

__all__ = [
    "Decision",
    "conjoin",
    "decide",
    "decide_all",
    "entails",
    "maximum",
    "minimum",
    "ordering",
    "read_condition",
    "require",
    "sign",
    "substitute",
]
