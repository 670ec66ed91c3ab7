"""The contour on the family (p, ..., p, q, ..., q, 0, ..., 0), in floats, and what it costs."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from belief.budget import Limit
from belief.errors import brief
from predictive.methods.im.maximum import enclose_maxima
from predictive.methods.im.occupancy import (
    ROUNDOFF,
    coefficient_error,
    coefficient_steps,
    family_coefficients,
)
from predictive.methods.im.ranking import rival_caps
from predictive.methods.im.two_levels import pair_count, two_level_coefficients, two_level_steps

COEFFICIENTS = Limit("im_coefficients", 4 * 10**7, "Bernstein coefficients", "predictive")
STEPS = Limit("im_steps", 8 * 10**9, "steps", "predictive")
# Within this limit the bounds are less than 1e-9 apart.
ROUNDINGS = Limit("im_roundings", 3_500_000, "roundings in a row", "predictive")


def family_is_proved(n: int, size: int, largest: int) -> bool:
    """Whether a theorem says that no distribution beats the family.

    With two categories the family is the whole simplex. If all observations are of one kind, the
    chance is `Σ θ_k^n (1 - θ_k)`, whose terms are strictly convex below (n-1)/(n+1) and strictly
    concave above. At a maximum, then, one positive θ_k at most lies below, and the rest are equal.
    """
    return size <= 2 or largest == n


def needs_two_levels(n: int, size: int, largest: int) -> bool:
    """Whether members with several p's and several q's have to be tried."""
    return size >= 4 and not family_is_proved(n, size, largest)


def member_count(n: int, size: int, largest: int) -> int:
    """The number of polynomials that are maximised for each count."""
    return size - 1 + pair_count(size) * needs_two_levels(n, size, largest)


def _error(n: int, size: int, largest: int) -> float:
    return coefficient_error(n, size - 1) * (1 + needs_two_levels(n, size, largest))


@lru_cache(maxsize=4096)  # an audit meets the same counts in many orders
@np.errstate(under="ignore")  # the bounds on the error allow for it
def enclose_on_family(
    n: int, size: int, counts: tuple[int, ...], largest: int
) -> tuple[tuple[float, float], ...]:
    """Bounds on the maximum over the family, for each of `counts`, all below `largest`."""
    caps = rival_caps(n, counts, largest)
    coefficients = family_coefficients(caps, size - 1)
    if needs_two_levels(n, size, largest):
        coefficients = np.concatenate([coefficients, two_level_coefficients(caps, size)], axis=1)
    lower, upper = enclose_maxima(coefficients)
    error = _error(n, size, largest)
    lower, upper = np.maximum(lower - error, 0), np.minimum(upper + error, 1)
    return tuple(zip(lower.tolist(), upper.tolist(), strict=True))


def family_steps(n: int, size: int, events: int, largest: int) -> int:
    """The work of `enclose_on_family` for so many counts. It refuses a job past the limits."""
    job = f"The prediction IM for {brief(n)} observations in {size:,} categories"
    remedy = "Conformal prediction is valid too, and takes any counts."
    coefficients = events * member_count(n, size, largest) * (n + 64)
    COEFFICIENTS.check(coefficients, job, remedy)
    steps = coefficient_steps(n, size - 1, events) + 3 * coefficients + 100 * n
    if needs_two_levels(n, size, largest):
        steps += coefficient_steps(n, size - 2, 0) + two_level_steps(n, size, events)
    STEPS.check(steps, job, remedy)
    ROUNDINGS.check(int(_error(n, size, largest) / ROUNDOFF), job, remedy)
    return steps
