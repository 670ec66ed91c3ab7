"""Dropping the points and rows that add nothing, by linear programs: no facets are listed."""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import fmpq

from belief.errors import InputError
from belief.progress import progress
from credal.polyhedra.certificates import Optimal
from credal.polyhedra.conversion import homogeneous_points
from credal.polyhedra.integers import Array, product
from credal.polyhedra.interior import relative_interior
from credal.polyhedra.polyhedron import Polyhedron
from credal.polyhedra.program import LinearProgram


def extreme_points(numerators: Any, denominators: Any = 1) -> list[int]:
    """The indices, in order, of the vertices among the points `numerators[i] / denominators[i]`.

    Of equal points the first counts. By Clarkson's method, each point costs at most about two
    linear programs over the vertices alone.

    >>> from credal.polyhedra import extreme_points
    >>> extreme_points([[1, 1], [2, 0], [0, 2], [2, 0]])
    [1, 2]
    """
    points = homogeneous_points(numerators, denominators)
    first = {tuple(point): index for index, point in reversed(list(enumerate(points.tolist())))}
    indices = np.array(sorted(first.values()))
    points = points[indices]
    found = {_lowest(points, np.zeros(points.shape[1], dtype=np.int64))}
    for index in progress(range(len(points)), "Finding the extreme points"):
        while index not in found:
            hull = Polyhedron(points[sorted(found)].T, points[index], equal=True)
            outcome = LinearProgram(hull).find_point()
            if isinstance(outcome, Optimal):
                break
            separator = np.array([-int(value) for value in outcome.multipliers], dtype=object)
            found.add(_lowest(points, separator))
    return indices[sorted(found)].tolist()


def essential_rows(polyhedron: Polyhedron) -> list[int]:
    """The indices of rows that give the same non-empty polyhedron, and of which none is spare.

    The variables keep their signs. It costs about one linear program for each row.

    >>> from credal.polyhedra import Polyhedron, essential_rows
    >>> essential_rows(Polyhedron([[1, 0], [1, 1], [2, 2], [0, 1]], [0, 1, 1, -1]))
    [1]
    """
    interior = relative_interior(polyhedron)
    if interior is None:
        raise InputError(
            "The polyhedron is empty. `LinearProgram.find_point` shows which rows clash."
        )
    rows, equal = polyhedron.homogeneous()
    signs = len(rows) - len(polyhedron.rows)
    # Seen from the interior point, the facets are the vertices of the polar, but for its origin.
    loose = (~interior.flat).nonzero()[0]
    normals = product(rows[loose, 1:], interior.directions.T)
    slacks = product(rows[loose], interior.point).tolist()
    origin = np.zeros((1, normals.shape[1]), dtype=np.int64)
    polar = extreme_points(np.vstack([origin, normals]), [1, *slacks])
    kept = interior.flat.copy()
    for index in kept.nonzero()[0][::-1]:
        if index >= signs:
            kept[index] = False
            kept[index] = not _implied(rows[kept, 1:], equal[kept], rows[index, 1:], equal[index])
    kept[[loose[index - 1] for index in polar if index]] = True
    return kept[signs:].nonzero()[0].tolist()


def _implied(rows: Array, equal: Array, row: Array, both_ways: bool) -> bool:
    program = LinearProgram(Polyhedron(rows, [0] * len(rows), equal=equal, free=True))
    objectives = [row, -row] if both_ways else [row]
    return all(isinstance(program.minimize(objective), Optimal) for objective in objectives)


def _lowest(points: Array, direction: Array) -> int:
    """The lexicographically first of the points that are lowest in a direction: a vertex."""
    candidates, heights = np.arange(len(points)), product(points, direction)
    for column in range(1, points.shape[1] + 1):
        values = list(map(fmpq, heights.tolist(), points[candidates, 0].tolist()))
        least = min(values)
        candidates = candidates[[value == least for value in values]]
        if len(candidates) == 1:
            break
        heights = points[candidates, column]
    return int(candidates[0])
