"""Dropping the points and rows that add nothing, mostly by linear programs."""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import fmpq

from belief.errors import InputError, LimitError
from belief.progress import progress
from credal.polyhedra.certificates import Optimal
from credal.polyhedra.cones import extreme_rays
from credal.polyhedra.integers import Array, narrowed, product, to_flint
from credal.polyhedra.interior import relative_interior
from credal.polyhedra.linear import homogeneous_points
from credal.polyhedra.polyhedron import Polyhedron
from credal.polyhedra.program import LinearProgram

_FEW_POINTS, _LOW_DIMENSION = 200, 4  # for more points in so few dimensions, facets sift quicker
_SETTLED_TOGETHER = 5000  # past this, programs over the vertices alone are quicker


def extreme_points(numerators: Any, denominators: Any = 1) -> list[int]:
    """The indices, in order, of the vertices among the points `numerators[i] / denominators[i]`.

    Of equal points the first counts. Most are settled together, by one program whose rows are the
    points. By Clarkson's method, each of the others costs about two over the vertices alone.

    >>> from credal.polyhedra import extreme_points
    >>> extreme_points([[1, 1], [2, 0], [0, 2], [2, 0]])
    [1, 2]
    """
    points = homogeneous_points(numerators, denominators)
    first = {tuple(point): index for index, point in reversed(list(enumerate(points.tolist())))}
    indices = np.array(sorted(first.values()))
    if len(indices) > _FEW_POINTS and to_flint(points[indices]).rank() <= _LOW_DIMENSION + 1:
        indices = indices[_on_the_boundary(points[indices])]
    points = points[indices]
    found = {_lowest(points, np.zeros(points.shape[1], dtype=np.int64))}
    spare = np.zeros(len(points), dtype=bool)
    if points.shape[1] < len(points) <= _SETTLED_TOGETHER:
        spare, needed = _settled(_supporting_planes(points), np.arange(len(points)), points)
        found.update(needed.nonzero()[0].tolist())
    for index in progress((~spare).nonzero()[0].tolist(), "Finding the extreme points"):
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
    loose = (~interior.flat).nonzero()[0]
    normals = product(rows[loose, 1:], interior.directions.T)
    whole = Polyhedron(rows[:, 1:], -rows[:, 0], equal=interior.flat, free=True)
    spare, needed = _settled(whole, loose, normals)
    facets = loose[needed]
    if not (spare | needed).all():
        # Seen from the interior point, the facets are the polar's vertices, but for its origin.
        loose, normals = loose[~spare], normals[~spare].astype(object)
        slacks = product(rows[loose], interior.point).tolist()
        unit = 1 << (interior.point[0] * polyhedron.denominator).bit_length()  # suits the floats
        origin = np.zeros((1, normals.shape[1]), dtype=np.int64)
        polar = extreme_points(np.vstack([origin, normals * unit]), [1, *slacks])
        facets = loose[[index - 1 for index in polar if index]]
    kept = interior.flat.copy()
    for index in kept.nonzero()[0][::-1]:
        if index >= signs:
            kept[index] = False
            kept[index] = not _implied(rows[kept, 1:], equal[kept], rows[index, 1:], equal[index])
    kept[facets] = True
    return kept[signs:].nonzero()[0].tolist()


def _on_the_boundary(points: Array) -> Array:
    """The mask of the points that lie on a facet of their hull; all, if that has too many."""
    try:
        facets = extreme_rays(points, points[:0], "Finding the extreme points", "").rays
    except LimitError:
        return np.ones(len(points), dtype=bool)
    touching = np.zeros(len(points), dtype=bool)
    for facet in progress(facets, "Finding the extreme points"):
        touching |= product(points, facet) == 0
    return touching


def _settled(polyhedron: Polyhedron, loose: Array, normals: Array) -> tuple[Array, Array]:
    """Masks of the `loose` rows that are proved spare, and proved needed. Some may be neither.

    A row is spare if it is never tight. The rows that are tight at one point are all needed if
    their `normals` within the affine hull are independent.
    """
    spare, needed = np.zeros((2, len(loose)), dtype=bool)
    seen = set()
    for index, best in enumerate(LinearProgram(polyhedron).minimize_each(polyhedron.rows[loose])):
        assert isinstance(best, Optimal)
        spare[index] = not best.tight[loose[index]]
        if id(best.tight) not in seen:
            seen.add(id(best.tight))
            tight = best.tight[loose].nonzero()[0]
            if len(tight) <= normals.shape[1] and to_flint(normals[tight]).rank() == len(tight):
                needed[tight] = True
    return spare, needed


def _supporting_planes(points: Array) -> Polyhedron:
    """The affine functions that are negative at no point, scaled alike at one inside them."""
    lengths = [int(total).bit_length() for total in points[:, 0]]
    longest = max(lengths)
    inside = np.array([1 << longest - length for length in lengths], dtype=object) @ points
    rows = np.vstack([points, narrowed(inside)])
    return Polyhedron(rows, [0] * len(points) + [1 << longest], equal=[-1], free=True)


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
