"""The relative interior of a polyhedron: its dimension and hidden equalities, without vertices."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from credal.polyhedra.certificates import Optimal
from credal.polyhedra.integers import (
    Array,
    cross,
    from_flint,
    narrowed,
    product,
    row_sizes,
    to_flint,
)
from credal.polyhedra.linear import homogeneous_points, null_space
from credal.polyhedra.polyhedron import Polyhedron
from credal.polyhedra.program import LinearProgram


@dataclass(frozen=True, eq=False)
class Interior:
    """In the terms of `Polyhedron.homogeneous`: `point` is in the relative interior, and `flat`
    marks the constraints that are 0 on the whole polyhedron. `moving` marks the variables that take
    more than one value on it.
    """

    polyhedron: Polyhedron
    point: Array
    flat: Array
    moving: Array
    dimension: int

    @cached_property
    def directions(self) -> Array:
        """Rows that span the polyhedron from the point. Only these need a square table."""
        return null_space(self.polyhedron.homogeneous()[0][self.flat, 1:])


def relative_interior(polyhedron: Polyhedron) -> Interior | None:
    """The relative interior, or None if the polyhedron is empty.

    A linear program maximises the least slack t. If that is 0, its prices name constraints that are
    always tight, and the search repeats in a lower dimension.
    """
    flat, kept = polyhedron.equal.copy(), np.arange(len(polyhedron.free))
    bounds = [*polyhedron.numerators.tolist(), -polyhedron.denominator]
    while True:
        rows, free = polyhedron.rows[:, kept], polyhedron.free[kept]
        varying, moving, rank = _varying(rows, flat)
        # Writing a variable as t plus a new one keeps it above t without a row of its own.
        lifted = (moving & ~free).astype(np.int64)
        column = cross(1, product(rows, lifted), 1, row_sizes(rows) * varying)
        cap = np.append(np.zeros(len(kept), dtype=np.int64), -1)
        table = np.vstack([np.column_stack([rows, column]), cap])
        widened = Polyhedron(
            table, bounds, equal=np.append(flat, False), free=np.append(free, False)
        )
        best = LinearProgram(widened).minimize(cap)
        if not isinstance(best, Optimal):
            return None
        if best.value:
            break
        flat |= best.scaled_multipliers[0][:-1] != 0
        kept = kept[best.scaled_reduced_costs[0][:-1] == 0]
    numerators, denominator = best.scaled_point
    point = np.zeros(len(polyhedron.free), dtype=object)
    point[kept] = numerators[:-1] + lifted.astype(object) * numerators[-1]
    return Interior(
        polyhedron,
        np.concatenate([np.array([denominator], dtype=object), point]),
        np.concatenate([point[~polyhedron.free] == 0, best.tight[:-1] & ~varying]),
        np.isin(np.arange(len(point)), kept[moving]),
        len(kept) - rank,
    )


def _varying(rows: Array, flat: Array) -> tuple[Array, Array, int]:
    """Which rows, and which variables, the `flat` rows leave unsettled; and the rank of those."""
    moving = np.ones(rows.shape[1], dtype=bool)
    echelon, scale, rank = to_flint(rows[flat]).rref()
    echelon = narrowed(from_flint(echelon)[:rank])
    pivots = [row.nonzero()[0][0] for row in echelon]
    moving[pivots] = np.count_nonzero(echelon, axis=1) > 1
    rest = cross(int(scale) or 1, rows, 1, product(rows[:, pivots], echelon))
    return np.count_nonzero(rest, axis=1) > 0, moving, rank


def dimension(polyhedron: Polyhedron) -> int:
    """The dimension of the affine hull, or -1 if the polyhedron is empty.

    It costs one linear program, and one more at most for each dimension that inequalities remove.

    >>> from credal.polyhedra import Polyhedron, dimension
    >>> dimension(Polyhedron([[1, 1], [-1, -1]], [1, -1]))
    1
    """
    interior = relative_interior(polyhedron)
    return interior.dimension if interior else -1


def implicit_equalities(polyhedron: Polyhedron) -> tuple[Array, Array]:
    """Masks of the rows that are tight, and of the variables that are 0, at every point.

    In an empty polyhedron all are. The cost is that of `dimension`.

    >>> from credal.polyhedra import Polyhedron, implicit_equalities
    >>> rows, variables = implicit_equalities(Polyhedron([[-1, 0], [0, -1]], [0, -1]))
    >>> rows.tolist(), variables.tolist()
    ([True, False], [True, False])
    """
    interior = relative_interior(polyhedron)
    if interior is None:
        return np.ones_like(polyhedron.equal), np.ones_like(polyhedron.free)
    zero = (interior.point[1:] == 0) & ~interior.moving
    return interior.flat[(~polyhedron.free).sum() :], zero


def affine_dimension(numerators: Any, denominators: Any = 1) -> int:
    """The dimension of the hull of the points `numerators[i] / denominators[i]`, by one rank.

    >>> from credal.polyhedra import affine_dimension
    >>> affine_dimension([[2, 0], [0, 2], [1, 1]])
    1
    """
    return to_flint(homogeneous_points(numerators, denominators)).rank() - 1
