"""The geometry of a polytope that is known only by where gambles are least on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from belief.arithmetic.reading import to_sympy
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.estimates import least_kinds
from belief.progress import progress
from credal.polyhedra import Infeasible, LinearProgram, Polyhedron, convex_hull
from credal.polyhedra.integers import narrowed
from credal.polyhedra.linear import null_space
from credal.vertices import Vertices, check_vertex_count, integers

Minimizer: TypeAlias = Callable[[ScaledArray], ScaledArray]

PROBED_FACETS = Limit("probed_facets", 100_000, "facets", "credal")
FEW_LABELS = 6  # up to here, probing beats sifting the candidates
MOST_DIMENSIONS = 7  # past this, the hulls on the way have too many facets
_FEW_FACETS, _SAMPLES = 2000, 256  # fewer are probed sooner than they are estimated


def spanning_points(minimizer: Minimizer, size: int) -> list[ScaledArray]:
    """Affinely independent points that span the polytope, in at most 2K calls."""
    points = [minimizer(ScaledArray(np.zeros(size, dtype=np.int64)))]
    flat: list[np.ndarray] = []  # gambles whose expectation is 0 on the whole polytope
    while len(points) + len(flat) < size:
        normal = null_space(np.vstack([Vertices.of(points).numerators, *flat]))[0]
        gamble = ScaledArray(narrowed(normal))
        ends = map(minimizer, (gamble, -gamble))
        beyond = next((end for end in ends if end.dot(gamble) != 0), None)
        if beyond is None:
            flat.append(normal)
        else:
            points.append(beyond)
    return points


def contains(minimizer: Minimizer, point: ScaledArray) -> bool:
    """Gather points until `point` is a mixture of them, or a gamble sets it apart from all."""
    known, target = [minimizer(-point)], integers(point)[0]
    while True:
        mixtures = Polyhedron(Vertices.of(known).numerators.T, target, equal=True)
        outcome = LinearProgram(mixtures).find_point()
        if not isinstance(outcome, Infeasible):
            return True
        gamble = -ScaledArray.of(outcome.multipliers)
        known.append(minimizer(gamble))
        if known[-1].dot(gamble) > point.dot(gamble):
            return False


def vertices(minimizer: Minimizer, size: int) -> Vertices:
    """Push out each facet of the hull of the known points, until none moves.

    The cost depends on the polytope alone, not on how it is held. It suits low dimensions.
    """
    points = spanning_points(minimizer, size)
    each = 3 ** max(len(points) - 3, 0)  # about the facets for each point, in the hulls on the way
    confirmed, estimated = set(), False
    while True:
        known = Vertices.of(points).distinct()
        check_vertex_count(len(known), size)
        if not estimated and len(known) * each > _FEW_FACETS:
            estimated, least = True, _least_vertices(minimizer, size)
            job = f"Probing for the vertices ({least:,} or more, by an estimate)"
            PROBED_FACETS.check(least * each, job, "Bounds need no vertices.")
        hull, before = convex_hull(known.numerators, known.denominators), len(points)
        for row in progress(np.flatnonzero(~hull.equal), "Probing the facets"):
            facet = (*hull.rows[row].tolist(), hull.bounds[row])
            if facet not in confirmed:
                gamble = ScaledArray.over(facet[:-1])
                point = minimizer(gamble)
                if point.dot(gamble) == to_sympy(facet[-1]):
                    confirmed.add(facet)
                else:
                    points.append(point)
        if len(points) == before:
            return known.extreme()


def _least_vertices(minimizer: Minimizer, size: int) -> int:
    gambles = np.random.default_rng(0).normal(0, 1000, (_SAMPLES, size)).astype(np.int64)
    times = Counter(tuple(minimizer(ScaledArray(gamble)).values()) for gamble in gambles)
    return least_kinds(np.array(list(times.values())))
