"""Long arrays of rationals past int64, in the forms on which linear kernels are quickest."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from belief.arithmetic import limbs
from belief.arithmetic.lengths import check_bits
from belief.arithmetic.limbs import Limbs
from belief.arithmetic.scaled import INT64_MAX, Kind, ScaledArray
from belief.masks import check_table
from belief.transforms import subset_sums

# With fewer values or more limbs, Python's integers are as quick.
LEAST_VALUES = 1 << 12
MOST_LIMBS = 12
# Integers of up to this length add faster than short fractions, though they multiply slower.
MOST_COMMON_BITS = 8192
MOST_TABLE_BITS = 2**30
FEW_FRACTIONS = 128


class WideArray(ScaledArray):
    """An array of the kind `INTEGER`, held as carried limbs until `numerators` is asked for."""

    def __init__(self, parts: Limbs, denominator: int) -> None:
        self.limbs, self.denominator = parts, denominator

    @cached_property
    def numerators(self) -> np.ndarray:  # type: ignore[override]
        integers = limbs.joined(self.limbs)
        integers.flags.writeable = False
        return integers

    @property
    def kind(self) -> Kind:
        return Kind.INTEGER

    def __len__(self) -> int:
        return len(self.limbs[0])

    def numerator(self, index: Any) -> int:
        return limbs.integer([limb[index] for limb in self.limbs])

    def rearranged(self, move: Callable[[np.ndarray], np.ndarray]) -> ScaledArray:
        return WideArray([move(limb) for limb in self.limbs], self.denominator)

    def with_denominator(self, denominator: int) -> ScaledArray:
        return WideArray(self.limbs, denominator)

    def nonzero(self) -> np.ndarray:
        return np.logical_or.reduce([limb != 0 for limb in self.limbs])

    def negative(self) -> np.ndarray:
        return self.limbs[-1] < 0

    def linear(self, kernel: Callable[[np.ndarray], np.ndarray], growth: int) -> ScaledArray:
        if growth > limbs.MOST_GROWTH:
            return super().linear(kernel, growth)
        return WideArray(limbs.carried(map(kernel, self.limbs)), self.denominator)

    def total_numerator(self, where: Any = ...) -> int:
        return limbs.integer([limb[where].sum() for limb in self.limbs])

    def __neg__(self) -> ScaledArray:
        return self.linear(np.negative, 1)


def widened(table: ScaledArray, growth: int) -> ScaledArray:
    """A flat array in the form that is quickest for many passes of a kernel with this `growth`."""
    if isinstance(table, WideArray) or table.kind > Kind.INTEGER or len(table) < LEAST_VALUES:
        return table
    fits = table.kind is Kind.INT64 and table.bound * growth <= INT64_MAX
    if fits or limbs.limb_count(table.bound) > MOST_LIMBS:
        return table
    check_bits(len(table) * table.bound.bit_length())
    return WideArray(limbs.split(table.numerators, table.bound), table.denominator)


def without_fractions(table: ScaledArray) -> ScaledArray:
    """A table that is to be added and compared, over a common denominator if that is quicker."""
    if table.kind is not Kind.FRACTION or len(table) <= FEW_FRACTIONS:
        return table
    fractions = [table.denominator, *table.numerators.tolist()]
    common, bottoms = 1, []
    for fraction in fractions:
        bottoms.append(bottom := int(fraction.denominator))
        if common % bottom:
            common = math.lcm(common, bottom)
            if common.bit_length() > min(MOST_COMMON_BITS, MOST_TABLE_BITS // len(table)):
                return table
    pairs = zip(fractions, bottoms, strict=True)
    whole, *tops = (int(fraction.numerator) * (common // bottom) for fraction, bottom in pairs)
    return ScaledArray.over(tops, whole)


def subset_totals(masses: ScaledArray) -> ScaledArray:
    """The zeta transform of a table of masses. No sum of them is above their denominator."""
    masses = without_fractions(masses)
    if masses.kind is Kind.INT64:
        if masses.denominator <= INT64_MAX:
            return ScaledArray(subset_sums(masses.numerators), masses.denominator)
        check_table(len(masses).bit_length() - 1, objects=True)
    return widened(masses, len(masses)).linear(subset_sums, len(masses))


def multiples(counts: np.ndarray, units: ScaledArray, index: np.ndarray) -> ScaledArray:
    """`counts * units[index]`, for int64 counts and a few rational units that are not negative."""
    if units.kind <= Kind.INTEGER:
        most = np.ones(len(units), np.int64)
        np.maximum.at(most, index, np.abs(counts))
        bound = int((units.numerators * most.astype(object)).max())
        if bound <= INT64_MAX:
            return ScaledArray(counts * units.numerators.astype(np.int64)[index], units.denominator)
        if len(counts) >= LEAST_VALUES and limbs.limb_count(bound) <= MOST_LIMBS:
            parts = [limb[index] for limb in limbs.split(units.numerators.astype(object), bound)]
            return WideArray(limbs.products(counts, parts), units.denominator)
    return ScaledArray(counts.astype(object) * units.numerators[index], units.denominator)
