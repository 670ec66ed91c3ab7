"""Estimates of the size of a job, from seeded samples. They decide refusals, never results."""

from __future__ import annotations

import math

import numpy as np


def least_kinds(times: np.ndarray) -> int:
    """A low estimate of how many kinds there are, from how many samples hold each that was seen.

    If f1 kinds come once and f2 twice, at least about f1² / 2 f2 are unseen (Chao's bound), however
    unequal their chances. Here f2 is raised well past its noise.
    """
    once, twice = (int(np.count_nonzero(times == n)) for n in (1, 2))
    return len(times) + int(once**2 / (2 * (twice + 4 * math.sqrt(twice) + 8)))
