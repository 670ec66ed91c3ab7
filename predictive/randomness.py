"""Reading the `rng=` of a simulation."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np

from belief.errors import InputError, brief

Seed: TypeAlias = int | np.random.Generator | np.random.SeedSequence | None


def generator(rng: Seed) -> np.random.Generator:
    """A generator from a seed, a generator, or None for fresh entropy."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(
            f"rng must be a seed of 0 or more, a numpy Generator or None, not {brief(rng)}."
        ) from None
