"""The contour on the family (p, q, ..., q, 0, ..., 0), enclosed in floats, and what it costs."""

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

COEFFICIENTS = Limit("im_coefficients", 3 * 10**7, "Bernstein coefficients", "predictive")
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


@lru_cache(maxsize=4096)  # an audit meets the same counts in many orders
def enclose_on_family(
    n: int, size: int, counts: tuple[int, ...], largest: int
) -> tuple[tuple[float, float], ...]:
    """Bounds on the maximum over the family, for each of `counts`, all below `largest`."""
    coefficients = family_coefficients(rival_caps(n, counts, largest), size - 1)
    lower, upper = enclose_maxima(coefficients)
    error = coefficient_error(n, size - 1)
    lower, upper = np.maximum(lower - error, 0), np.minimum(upper + error, 1)
    return tuple(zip(lower.tolist(), upper.tolist(), strict=True))


def family_steps(n: int, size: int, events: int) -> int:
    """The work of `enclose_on_family` for so many counts. It refuses a job past the limits."""
    job = f"The prediction IM for {brief(n)} observations in {size:,} categories"
    remedy = "Conformal prediction is valid too, and takes any counts."
    coefficients = events * (size - 1) * (n + 64)
    COEFFICIENTS.check(coefficients, job, remedy)
    steps = coefficient_steps(n, size - 1, events) + 3 * coefficients + 50 * n
    STEPS.check(steps, job, remedy)
    ROUNDINGS.check(int(coefficient_error(n, size - 1) / ROUNDOFF), job, remedy)
    return steps
