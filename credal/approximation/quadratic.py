"""Strictly convex quadratic programs, solved exactly.

Floats propose the constraints that are active. Their optimality conditions are solved in integers
and checked; if they fail, Goldfarb and Idnani's dual method goes on from there, exactly.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from flint import fmpq

from belief.progress import progress
from credal.polyhedra.certificates import Scaled
from credal.polyhedra.integers import Array, magnitude, product, solve, to_flint

NEGLIGIBLE = 1e-10
LEEWAY = 1e-9
ROWS_AT_ONCE = 2048
UNAIDED_UP_TO = 16  # variables; a proposal would save less time than importing its solver takes


@dataclass(frozen=True)
class QuadraticProgram:
    """Minimise `x @ hessian @ x / 2 - linear @ x` over `x >= 0` with `rows @ x >= bounds`.

    All are integers, and `hessian` is positive definite. The rows marked `binding` are linearly
    independent and hold with equality. `slacks(x, d)` is `rows @ x - d * bounds`, by whatever way
    is fastest. A *constraint* is numbered as a variable, or as a row after the variables.
    """

    hessian: Array
    linear: Array
    rows: Array
    bounds: Array
    binding: Array
    slacks: Callable[[Array, int], Array]

    def minimizer(self, feasible: Scaled) -> Scaled:
        """The one optimal point, given any feasible point."""
        if self.binding.sum() == len(self.linear):
            return feasible
        fixed = np.concatenate([np.zeros(len(self.linear), dtype=bool), self.binding])
        active = fixed.copy()
        if len(self.linear) > UNAIDED_UP_TO:
            with contextlib.suppress(np.linalg.LinAlgError, RuntimeError):  # floats gave up
                active[self._proposal(*feasible)] = True
        entering = None
        for _ in progress(itertools.count(), "Quadratic program"):
            try:
                point, multipliers, scale = self._stationary(active, self.linear, 1)
            except ZeroDivisionError:  # the proposed constraints were not independent
                active = fixed.copy()
                continue
            if entering is None and (wrong := (multipliers < 0) & ~fixed).any():
                active &= ~wrong
                continue
            slacks = np.concatenate([point, self.slacks(point, scale)])
            if entering is None:
                entering = int(slacks.argmin())
                if slacks[entering] >= 0:
                    break
            # Raise the entering constraint's multiplier until it holds or another falls to 0.
            normal = self._normal(entering)
            direction, rates, _ = self._stationary(active, normal, 0)
            falling = np.flatnonzero((rates < 0) & ~fixed).tolist()
            stops = [(fmpq(multipliers[i], -rates[i]), i) for i in falling]
            if gain := normal @ direction:
                stops.append((fmpq(-slacks[entering], gain), entering))
            changed = min(stops)[1]
            active[changed] ^= True
            entering = None if changed == entering else entering
        return point, scale

    def _normal(self, constraint: int) -> Array:
        width = len(self.linear)
        row = (
            self.rows[constraint - width] if constraint >= width else np.arange(width) == constraint
        )
        return row.astype(np.int64).astype(object)

    def _stationary(self, active: Array, linear: Array, weight: int) -> tuple[Array, Array, int]:
        """The minimum where the `active` constraints are tight, with bounds times `weight`.

        It comes with the multiplier of every constraint, and the denominator of both.
        """
        width = len(linear)
        free, zero, tight = map(np.flatnonzero, (~active[:width], active[:width], active[width:]))
        rows = self.rows[tight]
        solution, scale = _solve_conditions(
            self.hessian[free][:, free], linear[free], rows[:, free], weight * self.bounds[tight]
        )
        point, multipliers = np.zeros(width, dtype=object), np.zeros(len(active), dtype=object)
        point[free], multipliers[width + tight] = np.split(solution, [len(free)])
        others = np.hstack([self.hessian[zero][:, free], -rows[:, zero].T])
        multipliers[zero] = product(others, solution) - scale * linear[zero]
        return point, multipliers, scale

    @np.errstate(under="ignore")
    def _proposal(self, point: Array, denominator: int) -> Array:
        """The constraints that are active in floating point, measured from a feasible point."""
        from scipy.optimize import nnls

        pull = self.linear * denominator - product(self.hessian, point)
        unit = magnitude(pull) // magnitude(self.hessian) + 1
        room = np.concatenate([point, self.slacks(point, denominator)])
        room = (np.minimum(room, unit << 40) / unit).astype(float)
        # In these coordinates the binding rows hold, and the objective is a squared distance.
        equations = self.rows[self.binding].astype(float)
        axes = np.linalg.qr(equations.T, mode="complete")[0][:, len(equations) :]
        root = np.linalg.cholesky(axes.T @ self.hessian.astype(float) @ axes)
        axes = np.linalg.solve(root, axes.T).T
        parts = np.array_split(self.rows, len(self.rows) // ROWS_AT_ONCE + 1)
        normals = np.vstack([axes, *(part @ axes for part in parts)])
        lengths = np.linalg.norm(normals, axis=1)
        centre = (pull / unit).astype(float) @ axes
        reach = np.linalg.norm(centre)
        # The feasible point is `reach` from the centre, so the minimum is within twice that of it.
        near = np.flatnonzero((lengths > NEGLIGIBLE * lengths.max()) & (room < 2 * reach * lengths))
        if not len(near):
            return near
        # Lawson and Hanson's least-distance program: its multipliers solve this least squares.
        normals, room = normals[near] / lengths[near, None], room[near] / lengths[near]
        # Without leeway, rounding could empty a feasible set that has no interior.
        system = np.vstack([normals.T, -(room + normals @ centre) / reach - LEEWAY])
        multipliers, _ = nnls(system, np.arange(len(system)) == len(centre))
        return near[multipliers > NEGLIGIBLE * multipliers.max()]


def _solve_conditions(hessian: Array, linear: Array, rows: Array, bounds: Array) -> Scaled:
    """x, then y, with `rows @ x = bounds` and `hessian @ x - y @ rows = linear`."""
    if len(rows) == len(linear):  # the rows alone settle x, and two half-size systems are faster
        point, scale = solve(to_flint(rows), bounds)
        multipliers, factor = solve(to_flint(rows.T), product(hessian, point) - scale * linear)
        return np.concatenate([point * factor, multipliers]), scale * factor
    corner = np.zeros((len(rows), len(rows)), dtype=np.int64)
    square = np.block([[hessian, -rows.T], [rows, corner]])
    return solve(to_flint(square), np.concatenate([linear, bounds]))
