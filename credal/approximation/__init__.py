"""Approximations of a model by a simpler one, from outside and from inside."""

from credal.approximation.belief_functions import inner_belief, outer_belief
from credal.approximation.rescaling import iterative_rescaling
from credal.approximation.simple_models import outer_intervals, outer_possibility
from credal.approximation.two_monotone import outer_2_monotone

__all__ = [
    "inner_belief",
    "iterative_rescaling",
    "outer_2_monotone",
    "outer_belief",
    "outer_intervals",
    "outer_possibility",
]
