"""The evidence calculus: building, combining, correcting and summarising mass functions."""

from belief.evidence.combination import conjunctive, dempster
from belief.evidence.constructors import (
    bayesian,
    categorical,
    consonant,
    least_committed,
    simple_support,
)
from belief.evidence.normalization import TotalConflictError, normalize

__all__ = [
    "TotalConflictError",
    "bayesian",
    "categorical",
    "conjunctive",
    "consonant",
    "dempster",
    "least_committed",
    "normalize",
    "simple_support",
]
