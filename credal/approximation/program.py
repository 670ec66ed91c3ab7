"""The linear program of an approximation by a belief function, with rows and columns on demand.

It has a row and a column for each class of events, but few of either matter. Floats find those and
propose a basis; the basis is then solved exactly and checked against every row and column.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import numpy as np

from belief.progress import progress
from credal.approximation.classes import EventClasses, kronecker_times, merged
from credal.polyhedra import Infeasible, Polyhedron, Unbounded
from credal.polyhedra.basis import Basis
from credal.polyhedra.integers import Array, magnitude
from credal.polyhedra.pivoting import make_feasible, make_optimal

WHOLE_UP_TO = 256  # classes; a program this small is cheapest to solve with all its rows
ADDED_AT_ONCE = 150
DEGENERATE = 3  # rows a column in use; the simplex method would stall among more tight rows
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Program:
    """Minimise `cost @ x` over `x >= 0` with `signs * (zeta @ x - bounds) >= 0`."""

    classes: EventClasses
    signs: Array
    bounds: Array
    cost: Array

    def slacks(self, point: Array, denominator: int) -> Array:
        """The left sides of all constraints, times the point's denominator."""
        return self.signs * (self.classes.zeta(point) - self.bounds * denominator)

    def restricted(self, rows: Array, columns: Array) -> Polyhedron:
        """Some of the constraints, with the variables outside `columns` at zero."""
        block = self.classes.block(rows, columns) * self.signs[rows, None]
        return Polyhedron(block, self.signs[rows] * self.bounds[rows])


@dataclass(frozen=True)
class Face:
    """All optimal points: they are 0 outside `columns`, and meet the `binding` rows exactly."""

    columns: Array
    binding: Array
    vertex: tuple[Array, int]


def optimal_face(program: Program) -> Face | None:
    """The exact set of optimal points, or None if there is no feasible point."""
    size = len(program.classes)
    rows, columns, basic = _Search(program).run()
    while True:
        polyhedron, cost = program.restricted(rows, columns), program.cost[columns]
        start = Basis(polyhedron, basic[np.concatenate([columns, size + rows])])
        if start.basic.sum() != len(rows) or not start.is_regular():
            start = Basis.at_origin(polyhedron)
        feasible = make_feasible(start, cost)
        if isinstance(feasible, Infeasible):
            # Every singleton is a column, and any belief function lies below a distribution.
            return None
        basis, proof = make_optimal(feasible, cost)
        assert not isinstance(proof, Unbounded)
        point, multipliers = np.zeros((2, size), dtype=object)
        point[columns], denominator = basis.point
        multipliers[rows] = proof[0][len(columns) :]
        used = program.classes.zeta_transposed(program.signs * multipliers)
        reduced = program.cost.astype(object) * proof[1] - used
        broken = np.flatnonzero(program.slacks(point, denominator) < 0)
        improving = np.flatnonzero(reduced < 0)
        if not len(broken) and not len(improving):
            free = np.flatnonzero(reduced == 0)
            return Face(free, multipliers != 0, (point[free], denominator))
        basic = np.arange(2 * size) >= size
        basic[np.concatenate([columns, size + rows])] = basis.basic
        rows, columns = np.union1d(rows, broken), np.union1d(columns, improving)


class _Search:
    """The program in floats, measured from the additive part of the bounds.

    A narrow credal set would otherwise vanish in the solver's tolerances.
    """

    def __init__(self, program: Program) -> None:
        import highspy

        self.program, self.classes = program, program.classes
        self.singles = np.bitwise_count(self.classes.examples) == 1
        origin = program.bounds * self.singles
        rest = program.bounds - self.classes.zeta(origin)
        unit = magnitude(rest) or 1
        self.bounds = (rest / unit).astype(float)
        self.floor = (-np.minimum(origin, unit << 20) / unit).astype(float)
        # Small factors keep each product in one thread, which is faster at this size.
        self.factors = merged([factor.astype(float) for factor in self.classes.factors], 16)
        self.transposed = [factor.T for factor in self.factors]
        self.rows = self.columns = np.zeros(0, dtype=np.int64)
        self.highs = highspy.Highs()
        self.highs.setOptionValue("output_flag", False)
        self.highs.setOptionValue("presolve", "off")
        self.highs.setOptionValue("primal_feasibility_tolerance", TOLERANCE)
        self.highs.setOptionValue("simplex_iteration_limit", 1000 + 100 * len(self.classes))

    @np.errstate(under="ignore")
    def run(self) -> tuple[Array, Array, Array]:
        """The rows and columns that seem to matter, and the mask of all basic quantities."""
        size, program, highs = len(self.classes), self.program, self.highs
        wanted = np.ones((2, size), dtype=bool) if size <= WHOLE_UP_TO else self._supports()
        if wanted[0].sum() > DEGENERATE * wanted[1].sum():
            wanted[0] = False
        wanted[:, self.singles] = wanted[:, [0, -1]] = True
        self._add_rows(np.flatnonzero(wanted[0]))
        self._add_columns(np.flatnonzero(wanted[1]))
        for _ in progress(itertools.count(), "Linear program"):
            highs.run()
            solution = highs.getSolution()
            if size <= WHOLE_UP_TO or not (solution.value_valid and solution.dual_valid):
                break
            point, multipliers = np.zeros((2, size))
            point[self.columns], multipliers[self.rows] = solution.col_value, solution.row_dual
            slacks = program.signs * (kronecker_times(self.factors, point) - self.bounds)
            reduced = program.cost - kronecker_times(self.transposed, program.signs * multipliers)
            if len(new := _most_negative(slacks, self.rows)):
                self._add_rows(new)
            elif len(new := _most_negative(reduced / abs(program.cost).clip(1), self.columns)):
                self._add_columns(new)
            else:
                break
        basic = np.arange(2 * size) >= size
        if highs.getBasis().valid:
            status, chosen = highs.getBasicVariables()
            if status.value >= 0:
                basic[size + self.rows] = False
                basic[size + self.rows[-1 - chosen[chosen < 0]]] = True
                basic[self.columns[chosen[chosen >= 0]]] = True
        return self.rows, self.columns, basic

    def _supports(self) -> Array:
        """The rows and columns in use after some restarted primal-dual steps (Halpern's PDHG)."""
        signs, cost, sizes = self.program.signs, self.program.cost, self.classes.sizes
        held = np.bitwise_count(self.classes.examples).astype(float)
        primal_rate, dual_rate = 2 ** (held - self.classes.labels) / sizes, sizes / 2**held
        balance = 2.0**self.classes.labels
        start = np.zeros((2, len(sizes)))
        length, left = 50, min(2 * len(sizes) // 3, 8000)
        while left > 0:
            dual, primal = start
            down, up = primal_rate / balance, dual_rate * balance
            for step in range(1, length + 1):
                reduced = cost - kronecker_times(self.transposed, signs * dual)
                next_primal = np.maximum(self.floor, primal - down * reduced)
                mirrored = 2 * next_primal - primal
                slacks = signs * (kronecker_times(self.factors, mirrored) - self.bounds)
                next_dual = np.maximum(0, dual - up * slacks)
                primal = (step * mirrored + start[1]) / (step + 1)
                dual = (step * (2 * next_dual - dual) + start[0]) / (step + 1)
            end = np.array([next_dual, next_primal])
            moved = ((end - start) ** 2 / [dual_rate, primal_rate]).sum(axis=1) ** 0.5
            if moved.min() > TOLERANCE:
                balance = (balance * moved[0] / moved[1]) ** 0.5
            start, left, length = end, left - length, int(1.3 * length)
        return start > 0

    def _add_rows(self, new: Array) -> None:
        signs = self.program.signs[new]
        entries = _sparse(self.classes.block(new, self.columns) * signs[:, None])
        self.highs.addRows(len(new), signs * self.bounds[new], np.full(len(new), np.inf), *entries)
        self.highs.setOptionValue("simplex_strategy", 1)  # dual
        self.rows = np.concatenate([self.rows, new])

    def _add_columns(self, new: Array) -> None:
        entries = _sparse(self.classes.block(self.rows, new).T * self.program.signs[self.rows])
        cost, ceiling = self.program.cost[new].astype(float), np.full(len(new), np.inf)
        self.highs.addCols(len(new), cost, self.floor[new], ceiling, *entries)
        if len(self.columns):
            self.highs.setOptionValue("simplex_strategy", 4)  # primal
        self.columns = np.concatenate([self.columns, new])


def _most_negative(values: Array, present: Array) -> Array:
    found = np.setdiff1d(np.flatnonzero(values < -TOLERANCE), present)
    return found[np.argsort(values[found])[:ADDED_AT_ONCE]]


def _sparse(matrix: Array) -> tuple[int, Array, Array, Array]:
    lines, places = matrix.nonzero()
    starts = np.searchsorted(lines, np.arange(len(matrix))).astype(np.int32)
    return len(lines), starts, places.astype(np.int32), matrix[lines, places].astype(float)
