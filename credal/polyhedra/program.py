"""Linear programs with exact, certified answers: floats propose, integers decide."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from flint import fmpq

from belief.progress import progress
from credal.polyhedra.basis import Basis
from credal.polyhedra.certificates import Infeasible, Optimal, Outcome, Scaled, Unbounded
from credal.polyhedra.integers import Array, approximate, integer_matrix
from credal.polyhedra.pivoting import improving, make_feasible, make_optimal
from credal.polyhedra.polyhedron import Polyhedron, positive
from credal.polyhedra.proposal import Proposer, seems_optimal

Repeatable = Literal["value", "point", "proof"]
_AHEAD = 512  # how many of the following objectives each vertex is tried on


class LinearProgram:
    """Minimises any number of linear objectives over one polyhedron.

    HiGHS proposes a basis, FLINT solves it and checks that it is feasible and optimal, and exact
    pivots go on from there if it is not. Each objective starts from the last basis, so where
    several points are optimal, which one comes back may depend on the earlier calls, unless you
    ask for it to be `repeatable`. A program can be pickled, and shared between threads. No symbols
    are accepted.

    >>> from credal.polyhedra import LinearProgram, Polyhedron
    >>> program = LinearProgram(Polyhedron([[1, 1], [3, 0]], [1, 1], equal=[0]))
    >>> best = program.minimize([2, 1])
    >>> best.value, best.point, best.multipliers
    (4/3, (1/3, 2/3), (1, 1/3))
    """

    def __init__(self, polyhedron: Polyhedron) -> None:
        self.polyhedron = polyhedron
        self._lock = threading.Lock()
        self._proposer: Proposer | None = None
        self._last: Basis | Infeasible | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return LinearProgram, (self.polyhedron,)

    def find_point(self) -> Optimal | Infeasible:
        """Some point of the polyhedron, or the proof that there is none."""
        _, outcome = self.solve_with_basis(np.zeros(len(self.polyhedron.free), dtype=object), 1)
        assert not isinstance(outcome, Unbounded)
        return outcome

    def minimize(
        self, objective: Iterable[Any], denominator: int = 1, repeatable: Repeatable = "value"
    ) -> Outcome:
        """The minimum of `objective @ x / denominator`, for integers or fractions.

        `repeatable` says what earlier calls must not change: the value, also the point, or also
        the multipliers. Where that is not proved unique, a new program solves it again.
        """
        cost, common = self.polyhedron.vector(objective, "objective")
        common *= positive(denominator)
        is_first = self._last is None
        basis, outcome = self.solve_with_basis(cost, common)
        if is_first or repeatable == "value" or _is_unique(basis, outcome, repeatable):
            return outcome
        return LinearProgram(self.polyhedron).solve_with_basis(cost, common)[1]

    def minimize_each(self, objectives: Any, denominator: int = 1) -> list[Outcome]:
        """`minimize` for each row of a table of integers, with the work shared between them.

        Each optimal vertex is tried on the objectives that follow. An objective that is one of the
        polyhedron's rows needs no solve once any vertex found meets that row with equality.
        """
        if not len(objectives):
            return []
        costs, denominator = integer_matrix(objectives, "objectives"), positive(denominator)
        self.polyhedron.vector(costs[0], "objective")
        rough, own_rows = approximate(costs), self._own_rows(costs)
        outcomes: list[Any] = [None] * len(costs)
        waiting = np.ones(len(costs), dtype=bool)
        order = np.arange(len(costs))
        own = np.zeros(len(costs), dtype=bool)
        own[[index for indices in own_rows.values() for index in indices]] = True
        # Vertices that lie far apart have few tight rows in common, so fewer of them cover all.
        order[own] = np.random.default_rng(0).permutation(order[own])
        for index in progress(order.tolist(), "Linear programs"):
            if not waiting[index]:
                continue
            waiting[index] = False
            basis, outcomes[index] = self.solve_with_basis(costs[index].astype(object), denominator)
            if basis is None:
                continue
            for row in basis.on_rows.nonzero()[0].tolist():
                for other in own_rows.pop(row, ()):
                    waiting[other], outcomes[other] = False, _on_row(basis, row, denominator)
            window = slice(index, index + _AHEAD)
            ahead = index + (waiting[window] & ~own[window]).nonzero()[0]
            if not len(ahead):
                continue
            for other in ahead[seems_optimal(basis, rough[ahead])].tolist():
                cost = costs[other].astype(object)
                prices = basis.prices(cost)
                if not len(improving(basis, prices[0])):
                    waiting[other] = False
                    outcomes[other] = _optimal(basis, cost, prices, denominator)
        return outcomes

    def _own_rows(self, costs: Array) -> dict[int, list[int]]:
        """For rows of the polyhedron, the indices of the costs that equal them."""
        indices = defaultdict(list)
        for index, cost in enumerate(costs.tolist()):
            indices[tuple(cost)].append(index)
        rows = enumerate(map(tuple, self.polyhedron.rows.tolist()))
        return {index: indices[row] for index, row in rows if row in indices}

    def solve_with_basis(self, cost: Array, denominator: int) -> tuple[Basis | None, Outcome]:
        """The feasible basis at which the search ends, and the outcome, for an object array."""
        with self._lock:
            if not isinstance(self._last, Infeasible):
                self._last = make_feasible(self._start(cost), cost)
            if isinstance(self._last, Infeasible):
                return None, self._last
            basis, proof = make_optimal(self._last, cost)
            self._last = basis
        if isinstance(proof, Unbounded):
            return basis, proof
        return basis, _optimal(basis, cost, proof, denominator)

    def _start(self, cost: Array) -> Basis:
        """HiGHS's basis if it really is one, else the last one."""
        known = self._last if isinstance(self._last, Basis) else None
        if known and not cost.any():
            return known
        if self.polyhedron.largest:
            self._proposer = self._proposer or Proposer(self.polyhedron)
            basic = self._proposer.propose(cost)
            if basic is not None and basic.sum() == len(self.polyhedron.rows):
                if known and (basic == known.basic).all():
                    return known
                basis = Basis(self.polyhedron, basic)
                if basis.is_regular():
                    return basis
        return known or Basis.at_origin(self.polyhedron)


def _is_unique(basis: Basis | None, outcome: Outcome, what: Repeatable) -> bool:
    """The point is if every move costs something; the multipliers, if no basic quantity is 0."""
    if basis is None or not isinstance(outcome, Optimal):
        return False
    prices = np.append(outcome.scaled_reduced_costs[0], outcome.scaled_multipliers[0])
    movable = ~basis.basic
    movable[basis.width :] &= ~basis.polyhedron.equal
    return all(prices[movable]) and (what == "point" or all(basis.values[basis.basic]))


def _optimal(basis: Basis, cost: Array, prices: Scaled, denominator: int) -> Optimal:
    point, scale = basis.point
    divisor = prices[1] * denominator
    return Optimal(
        fmpq(cost @ point, scale * denominator),
        basis.point,
        (prices[0][basis.width :], divisor),
        (prices[0][: basis.width], divisor),
        basis.on_rows,
    )


def _on_row(basis: Basis, row: int, denominator: int) -> Optimal:
    """The minimum of a row that is tight at a feasible basis: the row itself is the proof."""
    prices = np.zeros(len(basis.basic), dtype=object)
    prices[basis.width + row] = 1
    return _optimal(basis, basis.polyhedron.rows[row].astype(object), (prices, 1), denominator)
