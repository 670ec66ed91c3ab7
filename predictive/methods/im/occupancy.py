"""The chance of an extreme outcome at θ = (p, q, ..., q, 0, ..., 0), in floats.

With r q's it is a Bernstein polynomial in p of degree n + 1. Coefficient i is the chance given
that i of the n + 1 draws fall in the first category and the rest fall evenly on r cells. All of
it rests on the table `within[m, s]`: the chance that s balls in r cells put at most m in each.

The tables are built by sums and products of non-negative numbers alone, so relative rounding
errors only add up, and `coefficient_error` bounds them beforehand.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from belief.progress import progress

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
_Split = tuple[Floats, NDArray[np.int32]]

ROUNDOFF = 2.0**-53
_NEGLECTED = 1e-14
_BLOCK_ENTRIES = 2**16
# A step by `_sum_overflows` can multiply the loss to underflow (1e-323 an entry) by r. That is
# harmless up to 100! < 1e158; past it we convolve, which is slower and multiplies nothing.
_MOST_CELLS_SUMMED = 100


def family_coefficients(caps: Integers, most_cells: int) -> Floats:
    """Bernstein coefficients, indexed by the row of `caps`, then r - 1, then i.

    The caps are those of `rival_caps`: they never fall along a row.
    """
    n = caps.shape[1] - 1
    seen = np.arange(n + 1)
    # Both are indexed by the first category's count in the sample, and differ in where the
    # next observation falls.
    first = np.zeros((len(caps), most_cells, n + 1))
    other = np.zeros_like(first)
    first[:, 0] = n - seen > caps
    other[:, 0] = seen > caps[:, ::-1]
    if most_cells > 1:
        _add_occupancy(caps, first, other)
    return bernstein(first, other)


def bernstein(first: Floats, other: Floats) -> Floats:
    """The coefficients, from the chances given where the next observation falls. It spoils both."""
    n = first.shape[-1] - 1
    seen, coefficients = np.arange(n + 1), np.zeros((*first.shape[:-1], n + 2))
    first *= (seen + 1) / (n + 1)
    other *= (n + 1 - seen) / (n + 1)
    coefficients[..., 1:] = first
    coefficients[..., :-1] += other
    return np.clip(coefficients, 0, 1, out=coefficients)


def coefficient_error(n: int, most_cells: int) -> float:
    """A bound on the absolute error of every entry of `family_coefficients`."""
    if most_cells == 1:
        return 4 * ROUNDOFF
    # A step rounds a binomial chance 6 times and a product once, then adds up n + 1 terms at
    # most (one for each row, if it convolves). Reading the tables is two more such steps.
    steps = (min(most_cells, _MOST_CELLS_SUMMED) + 1) * (n + 10)
    steps += int((table_rows(n, most_cells)[_MOST_CELLS_SUMMED + 1 :] + 10).sum())
    return 1.01 * steps * ROUNDOFF + 3 * _NEGLECTED


def coefficient_steps(n: int, most_cells: int, events: int) -> int:
    """The work of `family_coefficients` for so many rows of caps, in table entries."""
    rows = table_rows(n, most_cells)[2:].astype(float)
    convolved = rows[_MOST_CELLS_SUMMED - 1 :]
    tables = (n + 1) * (rows + 2 * events + 20) + events * rows**2 / 2 + 6000
    return int(tables.sum() + (convolved * ((n + 1) * convolved / 40 + 200)).sum())


def table_rows(n: int, most_cells: int) -> Integers:
    """For r = 0..most_cells, a count that any of r cells reaches with negligible chance.

    This is Bernstein's inequality with a union bound; it does not grow with r.
    """
    mean = n / np.maximum(np.arange(most_cells + 1), 1)
    surprise = math.log(most_cells / _NEGLECTED)
    reach = mean + surprise / 3 + np.sqrt(surprise**2 / 9 + 2 * surprise * mean)
    return np.minimum(reach + 2, n + 1).astype(np.int64)


def row_blocks(n: int, most_cells: int) -> list[tuple[int, int]]:
    """The tables' rows are independent, so they go a block at a time: each start and stop."""
    rows, height = table_rows(n, most_cells).tolist(), max(_BLOCK_ENTRIES // (n + 1), 4)
    convolved = rows[_MOST_CELLS_SUMMED + 1] if most_cells > _MOST_CELLS_SUMMED else 0
    starts = [0, *range(max(height, convolved), rows[2], height)]
    return list(zip(starts, [*starts[1:], rows[2]], strict=True))


def with_one_more_cell(
    within: Floats, most: Integers, chances: Floats, binomial: Binomial
) -> Floats:
    """The rows `most` of the next table. `chances` are those of the new cell holding `most`."""
    if binomial.cells <= _MOST_CELLS_SUMMED:
        return _sum_overflows(within, most, chances, binomial)
    return _convolve(within, chances)


def factorial_tables(n: int) -> Callable[[int], _Split]:
    """What a `Binomial` needs, kept from block to block."""
    return lru_cache(_MOST_CELLS_SUMMED + 2)(partial(_factorials, n))


def _add_occupancy(caps: Integers, first: Floats, other: Floats) -> None:
    """Fill in r >= 2."""
    _, most_cells, size = first.shape
    n = size - 1
    balls = np.arange(size)
    rows = table_rows(n, most_cells).tolist()
    # The largest count that is extreme against i observations of the first category, or -1.
    beaten = np.array([np.searchsorted(row, balls) - 1 for row in caps])

    factorials, blocks = factorial_tables(n), row_blocks(n, most_cells)
    steps = [(a, b, r) for a, b in blocks for r in range(2, most_cells + 1) if a < rows[r]]
    for start, stop, cells in progress(steps, "Prediction IM"):
        most = np.arange(start, min(stop, rows[cells]))
        if cells == 2:
            within = (balls <= most[:, None]).astype(float)
            row, seen = np.nonzero((start <= caps) & (caps < stop))
        within = within[: len(most)]
        passable = caps[row, seen] <= most[-1]
        row, seen = row[passable], seen[passable]
        cap = caps[row, seen]

        binomial = Binomial(n, cells, factorials)
        chances = binomial(most[:, None], balls)
        below = np.vstack([np.zeros(size), chances.cumsum(axis=0)])
        other[:, cells - 1] += below[np.clip(beaten + 1 - start, 0, len(most)), n - balls]
        _add_rivals(other[:, cells - 1], within[cap - start], row, seen, cap, binomial)
        within = with_one_more_cell(within, most, chances, binomial)
        first[row, cells - 1, seen] = 1 - within[cap - start, n - seen]


def _add_rivals(
    out: Floats, within: Floats, row: Integers, seen: Integers, cap: Integers, binomial: Binomial
) -> None:
    """Add the chance that the next observation's cell holds `seen` balls, and that another cell
    passes `cap` while the first category does not."""
    if not len(row):
        return
    first_count = np.arange(cap.max() + 1)
    balls = binomial.n - first_count
    passes = 1 - np.take_along_axis(within, balls - seen[:, None], axis=1)
    passes *= binomial(seen[:, None], balls)
    passes *= first_count <= cap[:, None]
    changes = np.flatnonzero(np.diff(row, prepend=-1))
    out[row[changes], : len(balls)] += np.add.reduceat(passes, changes)


def _sum_overflows(within: Floats, most: Integers, chances: Floats, binomial: Binomial) -> Floats:
    """The table for one more cell, in constant time an entry.

    If s balls fit, then either all n do, or some later ball is the first to overflow: its cell
    then holds exactly m, and the other cells fit.
    """
    n = binomial.n
    terms = chances * np.take_along_axis(within, np.arange(n + 1) - most[:, None], axis=1)
    held = np.arange(most[-1] + 1)
    fits = within[:, ::-1][:, : len(held)] * (held <= most[:, None])
    terms[:, n] = (fits * binomial(held, np.array(n))).sum(axis=1)
    return terms[:, ::-1].cumsum(axis=1)[:, ::-1]


def _convolve(within: Floats, chances: Floats) -> Floats:
    """The table for one more cell, by the number of balls in that cell. Rows start at m = 0."""
    size = within.shape[1]
    wider = np.zeros(within.shape)
    for held in range(len(within)):
        wider[held:, held:] += chances[held, held:] * within[held:, : size - held]
    return wider


class Binomial:
    """The chance that one of `cells` cells gets `held` of `balls` balls, in six roundings."""

    def __init__(self, n: int, cells: int, factorials: Callable[[int], _Split]) -> None:
        self.n, self.cells = n, cells
        self._all, self._one, self._rest = map(factorials, (cells, 1, cells - 1))

    def __call__(self, held: Integers, balls: Integers) -> Floats:
        rest = balls - held
        mantissa = self._all[0][balls] / self._one[0][held] / self._rest[0][rest]
        return np.ldexp(mantissa, self._all[1][balls] - self._one[1][held] - self._rest[1][rest])


def _factorials(n: int, cells: int) -> _Split:
    """Mantissas and binary exponents of s! / cells^s. A negative s indexes infinity."""
    value, exponent = 1 << 128, -128
    values, exponents = [float(value)], [exponent]
    for s in range(1, n + 1):
        value = (value * s << 64) // cells
        excess = value.bit_length() - 128
        value >>= excess
        exponent += excess - 64
        values.append(float(value))
        exponents.append(exponent)
    return np.array(values + [math.inf] * n), np.array(exponents + [0] * n, dtype=np.int32)
