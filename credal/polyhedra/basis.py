"""One basis of a linear program, solved exactly.

A program with n variables and m rows has n + m *quantities*: the variables, then the slacks
`rows @ x - bounds`. A basis sets n of them to zero, and these determine the other m.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from flint import fmpz_mat

from credal.polyhedra.integers import Array, cross, product, solve, to_flint
from credal.polyhedra.polyhedron import Polyhedron


class Basis:
    """`basic` marks the quantities that are solved for."""

    def __init__(self, polyhedron: Polyhedron, basic: Array) -> None:
        self.polyhedron, self.basic = polyhedron, basic
        self.width = len(polyhedron.free)
        self.columns = basic[: self.width].nonzero()[0]
        self.tight = (~basic[self.width :]).nonzero()[0]

    @classmethod
    def at_origin(cls, polyhedron: Polyhedron) -> Basis:
        """The basis in which every variable is zero."""
        height, width = polyhedron.rows.shape
        return cls(polyhedron, np.arange(width + height) >= width)

    def exchanged(self, entering: int, leaving: int) -> Basis:
        """The neighbour in which `entering` is basic and `leaving` is not."""
        basic = self.basic.copy()
        basic[entering], basic[leaving] = True, False
        return Basis(self.polyhedron, basic)

    def is_regular(self) -> bool:
        """Whether the quantities that are set to zero determine the others."""
        try:
            return self.point is not None
        except ZeroDivisionError:
            return False

    @cached_property
    def _square(self) -> fmpz_mat:
        return to_flint(self.polyhedron.rows[self.tight[:, None], self.columns])

    def _sums(self, coordinates: Array) -> Array:
        return product(self.polyhedron.rows[:, self.columns], coordinates, self.polyhedron.largest)

    @cached_property
    def point(self) -> tuple[Array, int]:
        """The variables, as numerators and a positive denominator."""
        right = self.polyhedron.numerators[self.tight]
        point = np.zeros(self.width, dtype=object)
        point[self.columns], denominator = solve(self._square, right, self.polyhedron.denominator)
        return point, denominator

    @cached_property
    def values(self) -> Array:
        """All quantities, times the denominators of the point and of the polyhedron."""
        point, denominator = self.point
        scale = self.polyhedron.denominator
        sums = self._sums(point[self.columns])
        return np.concatenate(
            [point * scale, cross(scale, sums, denominator, self.polyhedron.numerators)]
        )

    @cached_property
    def violated(self) -> Array:
        """The indices of the quantities that break their constraint."""
        broken = self.values < 0
        broken[: self.width] &= ~self.polyhedron.free
        equal = self.width + self.polyhedron.equal.nonzero()[0]
        broken[equal] = self.values[equal] != 0
        return broken.nonzero()[0]

    @cached_property
    def on_rows(self) -> Array:
        """The mask of the rows that the point meets with equality."""
        return self.values[self.width :] == 0

    def prices(self, cost: Array) -> tuple[Array, int]:
        """How `cost @ x` grows with each quantity that is not basic, and a positive denominator.

        For variables these are the reduced costs, and for slacks the multipliers.
        """
        prices = np.zeros(len(self.basic), dtype=object)
        if not cost.any():
            return prices, 1
        multipliers, denominator = solve(self._square.transpose(), cost[self.columns])
        prices[self.width + self.tight] = multipliers
        others = (~self.basic[: self.width]).nonzero()[0]
        block = self.polyhedron.rows[self.tight][:, others].T
        used = product(block, multipliers, self.polyhedron.largest)
        prices[others] = cost[others].astype(object) * denominator - used
        return prices, denominator

    def dependence(self, quantity: int) -> tuple[Array, int]:
        """How a basic quantity grows with each one that is not basic."""
        if quantity >= self.width:
            return self.prices(self.polyhedron.rows[quantity - self.width])
        return self.prices((np.arange(self.width) == quantity).astype(np.int64))

    def direction(self, quantity: int) -> Array:
        """How all quantities move, up to a positive factor, as one that is not basic grows."""
        rows = self.polyhedron.rows
        step = np.zeros(self.width, dtype=object)
        if quantity >= self.width:
            unit = (self.tight == quantity - self.width).astype(np.int64)
            step[self.columns], _ = solve(self._square, unit)
            return np.concatenate([step, self._sums(step[self.columns])])
        column = rows[:, quantity].astype(object)
        step[self.columns], step[quantity] = solve(self._square, -column[self.tight])
        return np.concatenate([step, column * step[quantity] + self._sums(step[self.columns])])
