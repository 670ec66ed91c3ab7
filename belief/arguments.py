"""Reading the arguments that many functions share: seeds, switches and levels."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
import sympy

from belief.arithmetic.reading import Number, read_rational
from belief.errors import InputError, InputTypeError, brief

Seed: TypeAlias = int | np.random.Generator | np.random.SeedSequence | None


class SeedError(InputError, InputTypeError):
    """An `rng=` is no seed, by its type or by its value."""


def read_generator(rng: Seed) -> np.random.Generator:
    """A generator from a seed, a generator, or None for fresh entropy."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError, OverflowError):
        raise SeedError(
            f"rng must be a seed of 0 or more, a numpy Generator or None, not {brief(rng)}."
        ) from None


def read_level(value: Number, name: str) -> sympy.Rational:
    """The argument called `name`, which has to be a rational number from 0 to 1."""
    level = read_rational(value, name)
    if not 0 <= level <= 1:
        raise InputError(f"{name} must be from 0 to 1, not {brief(value)}.")
    return level


def require_switch(value: object, name: str) -> None:
    """Refuse anything but True or False, which would otherwise pass for one of them."""
    if not isinstance(value, bool | np.bool_):
        raise InputTypeError(f"Give {name}=True or {name}=False, not {brief(value)}.")
