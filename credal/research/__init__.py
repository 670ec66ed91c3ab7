"""Classes of lower probabilities, their extreme members, and tests of conjectures about them."""

from credal.research.conjectures import Search, find_counterexample
from credal.research.extremes import extreme_capacities, extreme_intervals
from credal.research.hierarchy import Classification, classify

__all__ = [
    "Classification",
    "Search",
    "classify",
    "extreme_capacities",
    "extreme_intervals",
    "find_counterexample",
]
