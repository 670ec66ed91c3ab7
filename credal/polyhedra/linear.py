"""Points as vectors, and the subspaces that rows of integers leave."""

from __future__ import annotations

from typing import Any

import numpy as np

from belief.errors import InputError, brief
from credal.polyhedra.integers import (
    Array,
    from_flint,
    integer_matrix,
    narrowed,
    primitive,
    to_flint,
)


def homogeneous_points(numerators: Any, denominators: Any) -> Array:
    """One or more points, each as the least integer multiple of `(1, point)`."""
    table = integer_matrix(numerators, "points")
    if not len(table):
        raise InputError("There are no points. Give at least one.")
    given = [denominators] * len(table) if np.ndim(denominators) == 0 else denominators
    scales = integer_matrix([given], "denominators")[0]
    if len(scales) != len(table) or (scales <= 0).any():
        raise InputError(
            f"Give one positive denominator, or one for each point, not {brief(denominators)}."
        )
    return primitive(np.column_stack([scales, table]))


def null_space(rows: Array) -> Array:
    """A basis, as rows of integers, of the z with `rows @ z == 0`."""
    return first_cone(rows[:0], rows)[1]


def first_cone(inequalities: Array, equalities: Array) -> tuple[Array, Array, Array]:
    """The rays and lines under the first independent constraints, and the other inequalities.

    Ray i meets all of those constraints with equality but the i-th inequality.
    """
    rows = np.vstack([equalities, inequalities])
    count, size = rows.shape
    if np.array_equal(inequalities[:size], np.eye(size, dtype=np.int8)):
        return _first_in_orthant(inequalities, equalities)
    echelon, scale, _ = to_flint(np.hstack([rows.T, np.eye(size, dtype=np.int8)])).rref()
    pivots, column = np.empty(size, dtype=np.intp), 0
    for i in range(size):
        while not echelon[i, column]:
            column += 1
        pivots[i] = column
    sign = 1 if scale > 0 else -1
    inverse = [sign * int(echelon[i, count + j]) for i in range(size) for j in range(size)]
    vectors = primitive(narrowed(np.array(inverse, dtype=object).reshape(size, size)))
    is_ray = (pivots >= len(equalities)) & (pivots < count)
    later = np.delete(inequalities, pivots[is_ray] - len(equalities), axis=0)
    return vectors[is_ray], vectors[pivots >= count], later


def _first_in_orthant(inequalities: Array, equalities: Array) -> tuple[Array, Array, Array]:
    """`first_cone` if the signs of all variables come first: only the equalities need solving."""
    echelon, scale, rank = to_flint(equalities[:, ::-1]).rref()
    reduced = from_flint(echelon)[:rank, ::-1] * (1 if scale > 0 else -1)
    solved = [np.flatnonzero(row)[-1] for row in reduced]
    others = np.delete(np.arange(equalities.shape[1]), solved)
    rays = np.zeros((len(others), equalities.shape[1]), dtype=object)
    rays[np.arange(len(others)), others], rays[:, solved] = abs(int(scale)), -reduced.T[others]
    rays = primitive(narrowed(rays))
    return rays, rays[:0], np.delete(inequalities, others, axis=0)
