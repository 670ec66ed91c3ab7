"""Approximations of a model by a simpler one, from outside and from inside."""

from credal.approximation.belief_functions import inner_belief, outer_belief

__all__ = ["inner_belief", "outer_belief"]
