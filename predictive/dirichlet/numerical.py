"""Searching the priors in floats, where the exact extremes have too high a degree."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence

import numpy as np
import sympy

from belief.arithmetic.approximate import as_float
from belief.errors import InputError, UndecidedError, brief

LARGEST = 10**15
SMALLEST = 1e-300
GRID_POINTS, _SQUARE_POINTS, _STARTS = 65, 25, 3


def floats(values: Sequence[sympy.Expr], wanted: str) -> list[float]:
    """The values, where finding `wanted` takes floats."""
    for value in values:
        if not value.is_number:
            raise UndecidedError(
                f"Finding {wanted} here takes numbers, not {brief(value)}. "
                "Put in values with subs first."
            )
        if abs(as_float(value)) > LARGEST:
            raise InputError(
                f"Finding {wanted} here takes floats, which cannot resolve {brief(value)}. "
                "Keep the counts and s below 1e15, or use mean and variance, which are exact."
            )
        if value != 0 and abs(as_float(value)) < SMALLEST:
            raise InputError(
                f"Finding {wanted} here takes floats, which cannot tell {brief(value)} from 0. "
                "Keep x at least 1e-300 from 0 and 1, and s and t at least that far from 0."
            )
    return list(map(as_float, values))


def root(function: Callable[[float], float], low: float, high: float) -> float:
    """Where a function changes its sign, to double precision."""
    from scipy.optimize import brentq

    return float(brentq(function, low, high, xtol=1e-300, maxiter=2000))


def search(function: Callable[[float], float], points: int = GRID_POINTS) -> list[float]:
    """Where on [0, 1] a smooth function is least, and where it is greatest.

    Brent's method searches around the best peaks of a grid, which is densest near the ends.
    """
    from scipy.optimize import minimize_scalar

    def signed(way: float, sign: int) -> float:
        return sign * function(way)

    grid = _grid(points)
    values, found = np.array([function(way) for way in grid]), []
    for sign in (1, -1):
        own = sign * values
        beside = np.pad(own, 1, mode="edge")
        peaks = np.flatnonzero(own <= np.minimum(beside[:-2], beside[2:]))
        tried = list(zip(own.tolist(), grid, strict=True))  # Brent's method never tries an end
        for peak in peaks[np.argsort(own[peaks])[:_STARTS]]:
            around = grid[max(peak - 1, 0)], grid[min(peak + 1, points - 1)]
            best = minimize_scalar(signed, bounds=around, args=(sign,), options={"xatol": 1e-12})
            tried.append((float(best.fun), float(best.x)))
        found.append(min(tried)[1])
    return found


def search_square(function: Callable[[float, float], float]) -> list[tuple[float, float]]:
    """Points of the unit square that local searches reach from the best points of a grid."""
    from scipy.optimize import minimize

    def scaled(way: Sequence[float], scale: float) -> float:
        return function(*way) / scale

    grid = list(itertools.product(_grid(_SQUARE_POINTS), repeat=2))
    values = np.array([function(*way) for way in grid])
    spread = float(np.ptp(values))
    return [
        tuple(minimize(scaled, grid[start], (sign * spread,), bounds=[(0, 1)] * 2, tol=1e-13).x)
        for sign in (1, -1) * (spread > 0)
        for start in np.argsort(sign * values)[:_STARTS]
    ]


def strength_at(way: float, low: float, high: float) -> float:
    """The s that lies this part of the way along its range, by ratios: it can span many scales."""
    span = math.log1p((high - low) / (1 + low))
    return high if way == 1 else min(low + (1 + low) * math.expm1(way * span), high)


def _grid(points: int) -> list[float]:
    return list((np.sin(np.linspace(0, np.pi / 2, points)) ** 2).tolist())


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
