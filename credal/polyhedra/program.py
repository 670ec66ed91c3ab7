"""Linear programs with exact, certified answers: floats propose, integers decide."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import Any

import numpy as np
from flint import fmpq

from belief.progress import progress
from credal.polyhedra.basis import Basis
from credal.polyhedra.certificates import Infeasible, Optimal, Outcome, Unbounded
from credal.polyhedra.integers import Array
from credal.polyhedra.pivoting import make_feasible, make_optimal
from credal.polyhedra.polyhedron import Polyhedron, positive
from credal.polyhedra.proposal import Proposer


class LinearProgram:
    """Minimises any number of linear objectives over one polyhedron.

    HiGHS proposes a basis, FLINT solves it and checks that it is feasible and optimal, and exact
    pivots go on from there if it is not. Each objective starts from the last basis, so where
    several points are optimal, which one comes back may depend on the earlier calls. A program
    can be pickled, and shared between threads. No symbols are accepted.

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
        self._feasible: Basis | Infeasible | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return LinearProgram, (self.polyhedron,)

    def find_point(self) -> Optimal | Infeasible:
        """Some point of the polyhedron, or the proof that there is none."""
        outcome = self._minimize(np.zeros(len(self.polyhedron.free), dtype=object), 1)
        assert not isinstance(outcome, Unbounded)
        return outcome

    def minimize(self, objective: Iterable[Any], denominator: int = 1) -> Outcome:
        """The minimum of `objective @ x / denominator`, for integers or fractions."""
        cost, common = self.polyhedron.vector(objective, "objective")
        return self._minimize(cost, common * positive(denominator))

    def minimize_each(self, objectives: Any, denominator: int = 1) -> list[Outcome]:
        """`minimize` for each row of a table of integers, with the work shared between them."""
        return [self.minimize(row, denominator) for row in progress(objectives, "Linear programs")]

    def _minimize(self, cost: Array, denominator: int) -> Outcome:
        with self._lock:
            if isinstance(self._feasible, Infeasible):
                return self._feasible
            self._feasible = start = make_feasible(self._start(cost), cost)
            if isinstance(start, Infeasible):
                return start
            self._feasible, proof = basis, _ = make_optimal(start, cost)
        if isinstance(proof, Unbounded):
            return proof
        point, scale = basis.point
        prices, divisor = proof[0], proof[1] * denominator
        return Optimal(
            fmpq(cost @ point, scale * denominator),
            (point.copy(), scale),
            (prices[basis.width :], divisor),
            (prices[: basis.width], divisor),
            basis.values[basis.width :] == 0,
        )

    def _start(self, cost: Array) -> Basis:
        """HiGHS's basis if it really is one, else the last one."""
        known = self._feasible if isinstance(self._feasible, Basis) else None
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
