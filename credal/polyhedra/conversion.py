"""From constraints to vertices, and from points to facets."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from belief.errors import InputError
from credal.polyhedra.cones import check_size, extreme_rays, foresee
from credal.polyhedra.integers import Array, fractions, integer_matrix, narrowed, primitive, product
from credal.polyhedra.linear import homogeneous_points
from credal.polyhedra.polyhedron import Polyhedron

_HULL = "Listing the facets", "Work with the points instead."


@dataclass(frozen=True, eq=False)
class Generators:
    """A polyhedron as the hull of points, plus non-negative multiples of rays, plus lines.

    Point i is `numerators[i] / denominators[i]`, and the integers of that row have no common
    divisor. Without lines the points are the vertices. An empty polyhedron has no generators.
    """

    numerators: Array
    denominators: Array
    rays: Array
    lines: Array

    def points(self) -> list[tuple[fmpq, ...]]:
        """The points as tuples of FLINT rationals."""
        return list(map(fractions, self.numerators, self.denominators.tolist()))


def generators(polyhedron: Polyhedron) -> Generators:
    """The vertices, extreme rays and lines of a polyhedron, by double description.

    The cost can grow exponentially with the dimension; the limits are `enumeration` and
    `enumeration_pairs`.

    >>> from credal.polyhedra import Polyhedron, generators
    >>> sorted(generators(Polyhedron([[1, 1], [3, 0]], [1, 1], equal=[0])).points())
    [(1/3, 2/3), (1, 0)]
    """
    job, remedy = "Listing the vertices", "`iterate_vertices` gives them one at a time."
    check_size(len(polyhedron.free), len(polyhedron.free), job, remedy)
    rows, equal = polyhedron.homogeneous()
    cone = extreme_rays(
        np.vstack([np.eye(1, rows.shape[1], dtype=np.int64), rows[~equal]]),
        rows[equal],
        job,
        remedy,
    )
    finite = cone.rays[:, 0] > 0
    points = cone.rays[finite].astype(object)
    points[:, 0] *= polyhedron.denominator
    points = primitive(points)
    rays, lines = narrowed(cone.rays[~finite, 1:]), narrowed(cone.lines[:, 1:])
    if not len(points):
        rays, lines = rays[:0], lines[:0]
    return Generators(points[:, 1:], points[:, 0], rays, lines)


def convex_hull(
    numerators: Any, denominators: Any = 1, *, rays: Any = (), lines: Any = ()
) -> Polyhedron:
    """The facets and equalities of the hull of the points `numerators[i] / denominators[i]`.

    One denominator may serve all points. Integer `rays` and `lines` are added if given. In the
    result the equalities come first, no row is redundant, and every variable is free. The cost can
    grow exponentially with the dimension; the limits are `enumeration` and
    `enumeration_pairs`.

    >>> from credal.polyhedra import convex_hull
    >>> hull = convex_hull([[0], [1], [3]], 2)
    >>> sorted(zip(hull.rows.tolist(), hull.bounds))
    [([-2], -3), ([1], 0)]
    """
    points = homogeneous_points(numerators, denominators)
    width = points.shape[1] - 1
    cone = extreme_rays(
        np.vstack([points, _directions(rays, width, "rays")]),
        _directions(lines, width, "lines"),
        *_HULL,
    )
    # The inequality 1 >= 0 is extreme for some hulls. It alone touches none of the points.
    facets = (
        cone.rays[_touching(cone.rays, points)] if len(rays) or len(cone.rays) < 2 else cone.rays
    )
    rows = np.vstack([cone.lines, facets])
    return Polyhedron(rows[:, 1:], -rows[:, 0], equal=range(len(cone.lines)), free=True)


def foresee_hull(numerators: Any, denominators: Any) -> None:
    """Refuse a `convex_hull` whose facets are, by an estimate, past the limit."""
    points = homogeneous_points(numerators, denominators)
    foresee(points, points[:0], *_HULL)


def _directions(vectors: Any, width: int, name: str) -> Array:
    if not len(vectors):
        return np.zeros((0, width + 1), dtype=np.int64)
    table = integer_matrix(vectors, name)
    if table.shape[1] != width:
        raise InputError(f"The {name} need {width} coordinates, not {table.shape[1]}.")
    return np.column_stack([np.zeros(len(table), dtype=np.int64), table])


def _touching(rows: Array, points: Array) -> Array:
    return np.array([not product(points, row).all() for row in rows], dtype=bool)
