"""An imprecise beta model as a fine grid of its members."""

import math

import numpy as np
from scipy import special
from sympy import Rational as R

from predictive import ImpreciseDirichlet

# Observations in the event, outside it, and open; s; t.
FAMILIES = [
    (4, 6, 0, 1, None),
    (5, 5, 0, 6, None),
    (0, 3, 0, "3/2", None),
    (0, 0, 0, 2, None),
    (2, 3, 2, 2, None),
    (2, 3, 3, "1/3", None),
    (2, 2, 3, 2, "1/4"),
    (3, 1, 0, "5/2", "1/3"),
    (2, 3, 0, (1, 7), None),
    (1, 1, 1, ("1/2", 4), None),
    (6, 1, 0, (1, 30), "1/5"),
    (1, 0, 0, ("1/10", 9), "1/2"),
]


def built(hits, misses, unknown, strength, t):
    mean = None if t is None else [t, 1 - R(t)]
    return ImpreciseDirichlet({0: hits, 1: misses, None: unknown}, strength, mean)


def members(hits, misses, unknown, strength, t):
    """The beta parameters of a fine grid of posteriors."""
    ends = strength if isinstance(strength, tuple) else [strength]
    strengths = np.geomspace(float(R(ends[0])), float(R(ends[-1])), 1)
    if len(ends) == 2:
        strengths = np.geomspace(*(float(R(end)) for end in ends), 2001 if t else 41)
    shares = [float(R(t))] if t else np.linspace(1e-12, 1 - 1e-12, 201 if len(ends) == 2 else 2001)
    j, weight, share = (axis.ravel() for axis in np.meshgrid(range(unknown + 1), strengths, shares))
    return hits + j + weight * share, misses + unknown - j + weight * (1 - share)


def assert_range(bounds, values, slack=2e-4):
    lower, upper = map(float, bounds)
    assert -1e-9 <= values.min() - lower <= slack
    assert -1e-9 <= upper - values.max() <= slack


def beta_binomial(draws, hits, a, b):
    terms = (math.comb(draws, h) * special.poch(a, h) * special.poch(b, draws - h) for h in hits)
    return sum(terms, 0 * a) / special.poch(a + b, draws)
