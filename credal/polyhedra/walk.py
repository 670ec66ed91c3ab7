"""The vertices one at a time, by a walk along the edges."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from flint import fmpq

from credal.polyhedra.certificates import Infeasible
from credal.polyhedra.cones import extreme_rays
from credal.polyhedra.integers import Array, cross, fractions, least_ratio, primitive, product
from credal.polyhedra.linear import null_space
from credal.polyhedra.polyhedron import Polyhedron
from credal.polyhedra.program import LinearProgram


def iterate_vertices(polyhedron: Polyhedron) -> Iterator[tuple[fmpq, ...]]:
    """Each vertex once, found when it is asked for.

    This suits polyhedra with too many vertices to list; `generators` is much faster for the rest.
    Memory grows only with the vertices already given. The limit `enumeration` applies to the edges
    at one vertex. A polyhedron that is empty or holds a whole line has no vertex.

    >>> import numpy as np
    >>> from credal.polyhedra import Polyhedron, iterate_vertices
    >>> cube = Polyhedron(-np.eye(60, dtype=int), [-1] * 60)
    >>> corners = iterate_vertices(cube)
    >>> len({next(corners) for _ in range(5)})
    5
    """
    rows, equal = polyhedron.homogeneous()
    start = _first_vertex(polyhedron, rows)
    if start is None:
        return
    seen = set()
    path = [(start, 0)]  # each vertex, with the number of its edges that were tried
    while path:
        vertex, tried = path.pop()
        slacks = product(rows, vertex)
        if not tried:
            seen.add(_key(slacks))
            yield fractions(vertex[1:], int(vertex[0]) * polyhedron.denominator)
        edges = extreme_rays(
            rows[(slacks == 0) & ~equal, 1:], rows[equal, 1:], "Listing the edges at a vertex", ""
        ).rays
        for index in range(tried, len(edges)):
            end = _end(rows, vertex, slacks, edges[index])
            if end is not None and _key(product(rows, end)) not in seen:
                path += [(vertex, index + 1), (end, 0)]
                break


def _key(slacks: Array) -> bytes:
    return np.packbits(slacks == 0).tobytes()


def _first_vertex(polyhedron: Polyhedron, rows: Array) -> Array | None:
    outcome = LinearProgram(polyhedron).find_point()
    if isinstance(outcome, Infeasible):
        return None
    numerators, denominator = outcome.scaled_point
    point: Array | None = np.array(
        [denominator, *numerators * polyhedron.denominator], dtype=object
    )
    while point is not None:
        slacks = product(rows, point)
        lines = null_space(rows[slacks == 0, 1:])
        if not len(lines):
            break
        ahead = _end(rows, point, slacks, lines[0])
        point = _end(rows, point, slacks, -lines[0]) if ahead is None else ahead
    return point


def _end(rows: Array, point: Array, slacks: Array, direction: Array) -> Array | None:
    """Where a move from the point meets the boundary, if it does."""
    step = np.append(0, direction)
    rates = product(rows, step)
    falling = (rates < 0).nonzero()[0]
    if not len(falling):
        return None
    first = least_ratio(falling, slacks, rates)
    return primitive(cross(slacks[first], step, rates[first], point)[None])[0]
