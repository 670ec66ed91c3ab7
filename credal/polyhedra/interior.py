"""The relative interior of a polyhedron: its dimension and hidden equalities, without vertices."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from credal.polyhedra.certificates import Optimal
from credal.polyhedra.integers import Array, fractions, product, row_sizes, to_flint
from credal.polyhedra.linear import homogeneous_points, null_space
from credal.polyhedra.polyhedron import Polyhedron
from credal.polyhedra.program import LinearProgram


@dataclass(frozen=True, eq=False)
class Interior:
    """In the terms of `Polyhedron.homogeneous`: `point` is in the relative interior, `flat` marks
    the constraints that are 0 on the whole polyhedron, and `directions` span it from the point.
    """

    point: Array
    flat: Array
    directions: Array


def relative_interior(polyhedron: Polyhedron) -> Interior | None:
    """The relative interior, or None if the polyhedron is empty.

    A linear program maximises the least slack. If that is 0, its multipliers name constraints that
    are always tight, and the search repeats in a lower dimension.
    """
    rows, flat = polyhedron.homogeneous()
    width, scale = len(polyhedron.free), polyhedron.denominator
    cap = np.append(np.zeros(width, dtype=np.int64), -1)
    sizes = row_sizes(rows[:, 1:])
    while True:
        directions = null_space(rows[flat, 1:])
        varying = product(rows[:, 1:], directions.T).astype(bool).any(axis=1)
        table = np.vstack([np.column_stack([rows[:, 1:], -(sizes * varying)]), cap])
        bounds = [*(-rows[:, 0]).tolist(), -scale]
        widened = Polyhedron(table, bounds, equal=np.append(flat, False), free=range(width))
        best = LinearProgram(widened).minimize(cap)
        if not isinstance(best, Optimal):
            return None
        if best.value:
            numerators, denominator = best.scaled_point
            point = np.concatenate([np.array([denominator], dtype=object), numerators[:-1]])
            return Interior(point, product(rows, point) == 0, directions)
        flat |= best.scaled_multipliers[0][:-1] != 0


def dimension(polyhedron: Polyhedron) -> int:
    """The dimension of the affine hull, or -1 if the polyhedron is empty.

    It costs one linear program, and one more at most for each dimension that inequalities remove.

    >>> from credal.polyhedra import Polyhedron, dimension
    >>> dimension(Polyhedron([[1, 1], [-1, -1]], [1, -1]))
    1
    """
    interior = relative_interior(polyhedron)
    return len(interior.directions) if interior else -1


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
    zero = (interior.point[1:] == 0) & ~interior.directions.astype(bool).any(axis=0)
    return interior.flat[(~polyhedron.free).sum() :], zero


def interior_point(polyhedron: Polyhedron) -> tuple[fmpq, ...] | None:
    """A point that is strictly inside every inequality where any point is; None if there is none.

    The cost is that of `dimension`.

    >>> from credal.polyhedra import Polyhedron, interior_point
    >>> interior_point(Polyhedron([[1, 1]], [1], equal=True))
    (1/2, 1/2)
    """
    interior = relative_interior(polyhedron)
    if interior is None:
        return None
    return fractions(interior.point[1:], interior.point[0] * polyhedron.denominator)


def affine_dimension(numerators: Any, denominators: Any = 1) -> int:
    """The dimension of the hull of the points `numerators[i] / denominators[i]`, by one rank.

    >>> from credal.polyhedra import affine_dimension
    >>> affine_dimension([[2, 0], [0, 2], [1, 1]])
    1
    """
    return to_flint(homogeneous_points(numerators, denominators)).rank() - 1
