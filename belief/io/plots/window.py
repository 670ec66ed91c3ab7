"""A region of parameters, and the part of an axis that shows it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import sympy

from belief.errors import InputError

Range: TypeAlias = tuple[float, float]


class Region(NamedTuple):
    """The values that are `valid` and meet the `condition`."""

    name: str
    valid: sympy.Basic
    condition: sympy.Basic


def window(landmarks: Iterable[float], goes_on: Iterable[bool]) -> Range:
    """A range around the landmarks, with more room on each side where the region `goes_on`."""
    values = list(landmarks) or [0.0]
    low, high = min(values), max(values)
    span = high - low if high - low > 1e-9 * abs(high) else max(abs(high), 1.0)
    if not span < 1e300:
        raise InputError("This region is too wide for floats. Choose a part of it with ranges=.")
    below, above = (span * (0.4 if more else 0.06) for more in goes_on)
    return low - below, high + above
