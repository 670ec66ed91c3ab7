"""The simplex method in exact arithmetic, from any basis.

Each method takes the greedy pivot until it meets a basis for the second time, and then follows
Bland's rule, which cannot cycle, until the objective moves.
"""

from __future__ import annotations

import itertools

import numpy as np

from belief.progress import progress
from credal.polyhedra.basis import Basis
from credal.polyhedra.certificates import Infeasible, Scaled, Unbounded
from credal.polyhedra.integers import Array, fractions, least_ratio, primitive, row_sizes
from credal.polyhedra.polyhedron import Polyhedron


def make_feasible(basis: Basis, cost: Array) -> Basis | Infeasible:
    """A basis that breaks no constraint, by the dual method. `cost` only steers the search."""
    if not len(basis.violated):
        return basis
    free, fixed, units = _kinds(basis.polyhedron)
    # Any prices of the right signs belong to some objective, and positive ones seldom tie.
    prices = np.maximum(basis.prices(cost)[0] * units << 20, 1 + np.arange(len(free)) % 97)
    prices = -(-prices * units.max() // units)
    prices[basis.basic | free] = 0
    guard = _CycleGuard()
    for _ in progress(itertools.count(), "Exact pivots"):
        broken = basis.violated
        if not len(broken):
            break
        leaving = broken[0] if guard.cycling(basis) else _largest(broken, basis.values, 1, units)
        sign = 1 if basis.values[leaving] < 0 else -1
        rates, denominator = basis.dependence(leaving)
        rates *= sign
        helpful = (((rates > 0) & ~fixed) | ((rates != 0) & free)).nonzero()[0]
        if not len(helpful):
            rates[leaving] = -sign * denominator
            return Infeasible(fractions(primitive(-rates[None, basis.width :])[0], 1))
        entering = least_ratio(helpful, prices, rates)
        if prices[entering]:
            guard.moved()
            rates[leaving] = -sign * denominator
            prices = prices * rates[entering] - rates * prices[entering]
            prices = primitive(prices[None])[0].astype(object)
        basis = basis.exchanged(entering, leaving)
    return basis


def make_optimal(basis: Basis, cost: Array) -> tuple[Basis, Scaled | Unbounded]:
    """From a feasible basis to an optimal one and its prices, by the primal method."""
    prices, denominator = basis.prices(cost)
    if not len(improving(basis, prices)):
        return basis, (prices, denominator)
    free, fixed, units = _kinds(basis.polyhedron)
    guard = _CycleGuard()
    for _ in progress(itertools.count(), "Exact pivots"):
        better = improving(basis, prices)
        if not len(better):
            break
        entering = better[0] if guard.cycling(basis) else _largest(better, prices, units, 1)
        step = basis.direction(entering) * (1 if prices[entering] < 0 else -1)
        blocking = (((step < 0) & ~free) | ((step != 0) & fixed)).nonzero()[0]
        if not len(blocking):
            ray = primitive(step[None, : basis.width])[0]
            return basis, Unbounded(fractions(*basis.point), fractions(ray, 1))
        leaving = least_ratio(blocking, basis.values, step)
        if basis.values[leaving]:
            guard.moved()
        basis = basis.exchanged(entering, leaving)
        prices, denominator = basis.prices(cost)
    return basis, (prices, denominator)


def improving(basis: Basis, prices: Array) -> Array:
    """The indices of the quantities whose prices show that the basis is not optimal."""
    wrong = prices < 0
    wrong[basis.width :] &= ~basis.polyhedron.equal
    free = basis.polyhedron.free.nonzero()[0]
    wrong[free] = prices[free] != 0
    return wrong.nonzero()[0]


class _CycleGuard:
    def __init__(self) -> None:
        self.moved()

    def moved(self) -> None:
        self._seen: set[bytes] = set()
        self._repeated = False

    def cycling(self, basis: Basis) -> bool:
        key = np.packbits(basis.basic).tobytes()
        self._repeated |= key in self._seen
        self._seen.add(key)
        return self._repeated


def _kinds(polyhedron: Polyhedron) -> tuple[Array, Array, Array]:
    """For each quantity: whether it is free, whether it must be 0, and the size of its row."""
    height, width = polyhedron.rows.shape
    sizes = row_sizes(polyhedron.rows)
    return (
        np.concatenate([polyhedron.free, np.zeros(height, dtype=bool)]),
        np.concatenate([np.zeros(width, dtype=bool), polyhedron.equal]),
        np.concatenate([np.ones(width, dtype=object), sizes]),
    )


def _largest(indices: Array, values: Array, times: Array | int, over: Array | int) -> int:
    return least_ratio(indices, np.broadcast_to(over, len(values)).astype(object), values * times)
