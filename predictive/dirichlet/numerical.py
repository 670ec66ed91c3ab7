"""Searching the priors in floats, where the exact extremes have too high a degree."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence

import numpy as np
import sympy

from belief.errors import InputError, UndecidedError, brief

LARGEST = 10**15
SMALLEST = 1e-300
_GRID_POINTS = {0: 1, 1: 65, 2: 25}


def floats(values: Sequence[sympy.Expr], wanted: str) -> list[float]:
    """The values, where finding `wanted` takes floats."""
    for value in values:
        if not value.is_number:
            raise UndecidedError(
                f"Finding {wanted} here takes numbers, not {brief(value)}. "
                "Put in values with subs first."
            )
        if abs(value) > LARGEST:
            raise InputError(
                f"Finding {wanted} here takes floats, which cannot resolve {brief(value)}. "
                "Keep the counts and s below 1e15, or use mean and variance, which are exact."
            )
        if value != 0 and abs(float(value)) < SMALLEST:
            raise InputError(
                f"Finding {wanted} here takes floats, which cannot tell {brief(value)} from 0. "
                "Keep x at least 1e-300 from 0 and 1, and s and t at least that far from 0."
            )
    return [float(value) for value in values]


def root(function: Callable[[float], float], low: float, high: float) -> float:
    """Where a function changes its sign, to double precision."""
    from scipy.optimize import brentq

    return float(brentq(function, low, high, xtol=1e-300, maxiter=2000))


def search(
    function: Callable[..., float], ranges: Sequence[tuple[float, float]]
) -> list[list[float]]:
    """The points of a box where a smooth function is least and greatest.

    Local searches start from the best points of a grid, which is densest near the borders.
    """
    from scipy.optimize import minimize

    low, high = np.array(ranges).T
    free = np.flatnonzero(low < high)

    def point(way: Sequence[float]) -> list[float]:
        place = low.copy()
        place[free] += (high - low)[free] * way
        return list(np.minimum(place, high).tolist())

    def scaled(way: Sequence[float], scale: float) -> float:
        return function(*point(way)) / scale

    steps = np.sin(np.linspace(0, np.pi / 2, _GRID_POINTS[len(free)])) ** 2
    grid = list(itertools.product(steps, repeat=len(free)))
    values = np.array([scaled(way, 1) for way in grid])
    spread = np.ptp(values)
    if spread == 0:
        return [point(grid[0])] * 2
    found = []
    for sign in (1, -1):
        results = [
            minimize(scaled, grid[start], (sign * spread,), bounds=[(0, 1)] * len(free), tol=1e-13)
            for start in np.argsort(sign * values)[:3]
        ]
        found.append(point(min(results, key=lambda result: result.fun).x))
    return found


def log_rising(start: float, length: int) -> np.ndarray:
    """The logarithms of the rising factorials of lengths 0 to `length`, each over its length's
    factorial. That keeps them small, and with them their rounding errors."""
    steps = np.arange(length)
    with np.errstate(divide="ignore"):
        return np.concatenate([[0], np.log((start + steps) / (1 + steps)).cumsum()])


def levelled(counts: Sequence[float], lengths: Sequence[int], s: float) -> list[float]:
    """The counts, with `s` shared out so that the product of rising factorials is greatest."""

    def slope(start: float, length: int) -> float:
        return float((1 / (start + np.arange(length))).sum())

    def share(count: float, length: int, level: float) -> float:
        """What brings the slope down to `level`, but 2s at most."""
        least = min(max(1 / level - count, 0), 2 * s)
        if slope(count + least, length) <= level:
            return least
        if slope(count + 2 * s, length) >= level:
            return 2 * s
        return root(lambda added: slope(count + added, length) - level, least, 2 * s)

    def shares(level: float) -> list[float]:
        return [share(count, length, level) for count, length in zip(counts, lengths, strict=True)]

    if s == 0:
        return list(counts)
    level = root(lambda at: sum(shares(at)) - s, 0.5 / (max(counts) + 2 * s), 2 * sum(lengths) / s)
    added = shares(level)
    return [count + s * part / (sum(added) or 1) for count, part in zip(counts, added, strict=True)]
