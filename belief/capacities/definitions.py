"""Each property once more, for `verify()`: by other formulas, and with no code of the search.

A table is a cube with an axis for each label; a mass function is a dict from masks. Each function
yields arrays of numerators that have to be non-negative.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any, TypeAlias

import numpy as np

from belief.masks import check_table

Gaps: TypeAlias = Iterator[np.ndarray]

CHUNK_LABELS = 10


class OnTable:
    """The properties of a set function with these numerators, in which `one` stands for 1."""

    def __init__(self, numerators: np.ndarray, one: Any, rational: bool) -> None:
        self.size, self.one, self.rational = len(numerators).bit_length() - 1, one, rational
        self.numerators = numerators

    def monotone(self) -> Gaps:
        cube = self._cube(2)
        return (np.diff(cube, axis=axis) for axis in range(self.size))

    def belief_function(self) -> Gaps:
        yield from self._normalized()
        yield self._masses()

    def k_monotone(self, k: int) -> Gaps:
        """Every difference along 2 to k labels, unless the masses that it sums are non-negative."""

        def below(cube: np.ndarray, masses: Any, start: int, depth: int) -> Gaps:
            if masses is not None and not masses.any():
                return
            if depth >= 2:
                yield cube
            for axis in range(start, cube.ndim if depth < k else 0):
                rest = None if masses is None else masses.take([1], axis)
                yield from below(np.diff(cube, axis=axis), rest, axis + 1, depth + 1)

        if k == 1:
            return self.monotone()
        negative = None
        if k > 2:
            negative = self._masses() < 0 if self.rational else self._masses() != 0
        return below(self._cube(2 ** min(k, self.size)), negative, 0, 0)

    def k_alternating(self, k: int) -> Gaps:
        return OnTable(-self.numerators[::-1], self.one, self.rational).k_monotone(k)

    def superadditive(self) -> Gaps:
        """The three values of each disjoint pair, unless 2-monotonicity implies them all."""

        def split(union: np.ndarray, first: np.ndarray, second: np.ndarray) -> Gaps:
            if union.ndim > CHUNK_LABELS:
                for u, a, b in (0, 0, 0), (1, 1, 0), (1, 0, 1):
                    yield from split(union[u], first[a], second[b])
                return
            for axis in range(union.ndim)[::-1]:
                union = union.take([0, 1, 1], axis)
                first, second = first.take([0, 1, 0], axis), second.take([0, 0, 1], axis)
            yield union - first - second

        yield -self.numerators[:1]
        if not (self.rational and all(gaps.min() >= 0 for gaps in self.k_monotone(2))):
            yield from split(*[self._cube(3)] * 3)

    def subadditive(self) -> Gaps:
        return OnTable(-self.numerators, self.one, self.rational).superadditive()

    def additive(self) -> Gaps:
        yield from _zero(self.numerators[:1])
        yield from self.k_additive(1)

    def k_additive(self, k: int) -> Gaps:
        masses = self._masses().ravel()
        return _zero(masses[np.bitwise_count(np.arange(len(masses))) > k])

    def symmetric(self) -> Gaps:
        cube = self._cube(2)
        for axis in range(1, self.size):
            yield cube - cube.swapaxes(0, axis)

    def possibility(self) -> Gaps:
        yield from self._normalized()
        yield from self._maxitive()

    def necessity(self) -> Gaps:
        yield from self._normalized()
        yield from OnTable(-self.numerators[::-1], self.one, self.rational)._maxitive()

    def _maxitive(self) -> Gaps:
        """Monotone, and each event has the value of its first label or of the rest."""
        yield from self.monotone()
        values = self._cube(2).ravel()
        masks = np.arange(1, len(values))
        first, rest = values[1:] - values[masks & -masks], values[1:] - values[masks & (masks - 1)]
        yield from _zero(np.minimum(first, rest) if self.rational else first * rest)

    def _normalized(self) -> Gaps:
        empty, whole = self.numerators[[0, -1]].tolist()
        return _zero(_array([empty, whole - self.one]))

    def _cube(self, growth: int) -> np.ndarray:
        values = self.numerators
        if values.dtype != object and int(np.abs(values).max()) * growth >= 2**63:
            check_table(self.size, objects=True)
            values = values.astype(object)
        return values.reshape((2,) * self.size)

    def _masses(self) -> np.ndarray:
        cube = self._cube(2**self.size).copy()
        for axis in range(self.size):
            moved = np.moveaxis(cube, axis, 0)
            moved[1:] -= moved[:1]
        return cube


class OnMasses:
    """The properties of the belief function with these masses, in which `one` stands for 1."""

    def __init__(self, size: int, masses: dict[int, Any], one: Any) -> None:
        self.size, self.masses, self.one = size, masses, one

    def belief_function(self) -> Gaps:
        yield _array(list(self.masses.values()))
        yield from _zero(_array([self.masses.get(0, 0), sum(self.masses.values()) - self.one]))

    monotone = superadditive = belief_function

    def k_monotone(self, k: int) -> Gaps:
        return self.belief_function()

    def k_alternating(self, k: int) -> Gaps:
        return self.belief_function() if k == 1 else self.additive()

    def k_additive(self, k: int) -> Gaps:
        yield from self.belief_function()
        yield _array([-mass for mask, mass in self.masses.items() if mask.bit_count() > k])

    def additive(self) -> Gaps:
        return self.k_additive(1)

    subadditive = additive

    def symmetric(self) -> Gaps:
        yield from self.belief_function()
        by_size = defaultdict(list)
        for mask, mass in self.masses.items():
            by_size[mask.bit_count()].append(mass)
        for size, masses in by_size.items():
            # Past 64 the count is beyond any list already, and slow to work out.
            events = math.comb(self.size, min(size, self.size - size, 64))
            masses += [0] * (len(masses) < events)
            yield from _zero(_array([a - b for a, b in pairwise(masses)]))

    def necessity(self) -> Gaps:
        yield from self.belief_function()
        if any(a & b != a for a, b in pairwise(sorted(self.masses))):
            for (a, first), (b, second) in combinations(self.masses.items(), 2):
                if a & b not in (a, b):
                    yield from _zero(_array([first * second]))

    def possibility(self) -> Gaps:
        yield from self.additive()
        yield from self.necessity()


def _array(values: list[Any]) -> np.ndarray:
    return np.fromiter(values, dtype=object, count=len(values))


def _zero(values: np.ndarray) -> Gaps:
    yield values
    yield -values
