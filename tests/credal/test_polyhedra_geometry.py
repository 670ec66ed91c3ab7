"""Vertices, facets, dimension and redundancy, against brute force and cddlib."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from belief.budget import limits
from belief.errors import InputError, LimitError
from credal.polyhedra import (
    Polyhedron,
    adjacency,
    affine_dimension,
    convex_hull,
    dimension,
    essential_rows,
    extreme_points,
    generators,
    implicit_equalities,
    iterate_vertices,
)
from credal.polyhedra.interior import relative_interior
from tests.credal.polyhedra_oracles import (
    brute_vertices,
    cdd_matrix,
    dot,
    echelon,
    exact,
    random_polyhedron,
    satisfies,
)


def listed(points):
    return sorted(tuple(exact(point)) for point in points)


def restricted(polyhedron, kept):
    kept = list(kept)
    bounds = [polyhedron.bounds[i] for i in kept]
    rows, equal = polyhedron.rows[kept], polyhedron.equal[kept]
    return Polyhedron(rows, bounds, equal=equal, free=polyhedron.free)


def normal_form(rays, lines):
    """A cone's rays, reduced by its lines and scaled, so that equal cones compare equal."""
    lines, reduced = echelon(lines), []
    for ray in rays:
        ray = [Fraction(v) for v in ray]
        for line in lines:
            factor = ray[next(j for j, v in enumerate(line) if v)]
            ray = [v - factor * u for v, u in zip(ray, line, strict=True)]
        reduced.append([v / max(map(abs, ray)) for v in ray])
    return sorted(reduced), lines


def cone_of(polyhedron):
    found = generators(polyhedron)
    rays = [[1, *exact(point)] for point in found.points()]
    rays += [[0, *ray] for ray in found.rays.tolist()]
    return normal_form(rays, [[0, *line] for line in found.lines.tolist()])


@pytest.mark.parametrize("hard", [False, True])
def test_listing_and_walking_find_the_vertices_of_the_definition(hard, effort):
    rng = random.Random(1)
    for _ in range(40 * effort):
        polyhedron = random_polyhedron(rng, width=3, height=6, hard=hard)
        expected = sorted(brute_vertices(polyhedron))
        found = generators(polyhedron)
        assert ([] if len(found.lines) else listed(found.points())) == expected
        assert listed(iterate_vertices(polyhedron)) == expected


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("block", [2, 1 << 16])
def test_generators_agree_with_cddlib(hard, block, effort, monkeypatch):
    monkeypatch.setattr(adjacency, "_BLOCK", block)
    gmp = pytest.importorskip("cdd.gmp")
    rng = random.Random(block)
    for _ in range(60 * effort):
        polyhedron = random_polyhedron(rng, 4 if hard else 6, 12, rng.random() < 0.5, hard)
        theirs = gmp.copy_generators(gmp.polyhedron_from_matrix(cdd_matrix(polyhedron)))
        rays = [row for i, row in enumerate(theirs.array) if i not in theirs.lin_set]
        lines = [theirs.array[i] for i in theirs.lin_set]
        assert cone_of(polyhedron) == normal_form(rays, lines)
        if not lines and not hard:
            assert listed(iterate_vertices(polyhedron)) == listed(r[1:] for r in rays if r[0])


def test_large_degenerate_polytopes_agree_with_cddlib(effort):
    gmp = pytest.importorskip("cdd.gmp")
    rng = np.random.default_rng(7)
    events = np.array(list(itertools.product([0, 1], repeat=5)))
    for _ in range(3 * effort):
        points = rng.multinomial(30, [0.2] * 5, size=8)
        rows = np.vstack([rng.integers(-1, 2, (50, 5)), events])
        polyhedron = Polyhedron(rows, (rows @ points.T).min(axis=1), equal=[-1])
        theirs = gmp.copy_generators(gmp.polyhedron_from_matrix(cdd_matrix(polyhedron)))
        assert cone_of(polyhedron) == normal_form(theirs.array, [])


def random_points(rng):
    """Points of a small grid, often in a subspace, with repeats."""
    inner, width = rng.randint(1, 4), rng.randint(1, 5)
    embedding = np.array([[rng.randint(-1, 2) for _ in range(width)] for _ in range(inner)])
    grid = [[rng.randint(0, 2) for _ in range(inner)] for _ in range(rng.randint(1, 14))]
    denominators = [rng.choice([1, 1, 1, 2]) for _ in grid]
    return (grid @ embedding).astype(object) * rng.choice([1, 1, 2**61, 10**40]), denominators


def test_facets_and_extreme_points_agree_with_cddlib(effort):
    cdd, gmp = pytest.importorskip("cdd"), pytest.importorskip("cdd.gmp")
    rng = random.Random(3)
    for _ in range(50 * effort):
        numerators, denominators = random_points(rng)
        rows = [
            [1, *(Fraction(v, d) for v in p)] for p, d in zip(numerators, denominators, strict=True)
        ]
        matrix = gmp.matrix_from_array(rows, rep_type=cdd.RepType.GENERATOR)
        theirs = gmp.copy_inequalities(gmp.polyhedron_from_matrix(matrix))
        lines = [theirs.array[i] for i in theirs.lin_set]
        touching = [row for row in theirs.array if any(dot(row, p) == 0 for p in rows)]
        hull = convex_hull(numerators, denominators)
        ours, equal = hull.homogeneous()
        assert normal_form(ours[~equal].tolist(), ours[equal].tolist()) == normal_form(
            [row for row in touching if row not in lines], lines
        )
        assert equal.sum() == len(lines)
        assert affine_dimension(numerators, denominators) == len(rows[0]) - 1 - len(lines)
        gmp.matrix_canonicalize(matrix)
        assert extreme_points(numerators, denominators) == sorted(map(rows.index, matrix.array))


def test_the_hull_of_the_generators_is_the_polyhedron_with_no_spare_row(effort):
    rng = random.Random(4)
    for _ in range(40 * effort):
        polyhedron = random_polyhedron(rng, hard=rng.random() < 0.2)
        found = generators(polyhedron)
        if len(found.numerators):
            hull = convex_hull(
                found.numerators, found.denominators, rays=found.rays, lines=found.lines
            )
            assert cone_of(hull) == cone_of(polyhedron)
            assert essential_rows(hull) == list(range(len(hull.rows)))


def test_the_interior_matches_the_generators(effort):
    rng = random.Random(5)
    for _ in range(50 * effort):
        polyhedron = random_polyhedron(rng, hard=rng.random() < 0.2)
        rays, lines = cone_of(polyhedron)
        assert dimension(polyhedron) == len(echelon(rays + lines)) - 1
        pairs = zip(polyhedron.rows.tolist(), exact(polyhedron.bounds), strict=True)
        rows = [[-bound, *row] for row, bound in pairs]
        flat, zero = implicit_equalities(polyhedron)
        assert flat.tolist() == [all(dot(row, z) == 0 for z in rays + lines) for row in rows]
        assert zero.tolist() == [all(z[j + 1] == 0 for z in rays + lines) for j in range(len(zero))]
        interior = relative_interior(polyhedron)
        assert (interior is None) == (not rays)
        if interior:
            assert len(interior.directions) == interior.dimension
            unit = interior.point[0] * polyhedron.denominator
            point = [Fraction(x, unit) for x in interior.point[1:]]
            assert satisfies(polyhedron, exact(point)) and polyhedron.contains(point)
            assert [dot(row, [1, *exact(point)]) == 0 for row in rows] == flat.tolist()
            assert all(
                x > 0 for x, skip in zip(point, zero | polyhedron.free, strict=True) if not skip
            )


def test_essential_rows_are_enough_and_each_is_needed(effort):
    rng = random.Random(6)
    for _ in range(40 * effort):
        polyhedron = random_polyhedron(rng, hard=rng.random() < 0.2)
        whole = cone_of(polyhedron)
        if not whole[0]:
            with pytest.raises(InputError, match="empty"):
                essential_rows(polyhedron)
            continue
        kept = essential_rows(polyhedron)
        assert cone_of(restricted(polyhedron, kept)) == whole
        for row in kept:
            assert cone_of(restricted(polyhedron, set(kept) - {row})) != whole


def test_the_permutohedron_has_every_order_as_a_vertex():
    rows = [row for row in itertools.product([0, 1], repeat=7) if any(row)]
    bounds = [math.comb(sum(row) + 1, 2) for row in rows]
    found = generators(Polyhedron(rows, bounds, equal=[-1]))
    assert sorted(map(tuple, found.numerators.tolist())) == list(
        itertools.permutations(range(1, 8))
    )


def test_the_cross_polytope_and_the_cube_are_dual():
    signs = list(itertools.product([-1, 1], repeat=9))
    tips = sorted(np.vstack([np.eye(9, dtype=int), -np.eye(9, dtype=int)]).tolist())
    assert sorted(generators(Polyhedron(signs, [-1] * 512, free=True)).numerators.tolist()) == tips
    assert sorted(convex_hull(signs).rows.tolist()) == tips
    assert sorted(map(tuple, convex_hull(tips).rows.tolist())) == signs


def test_doubly_stochastic_matrices_are_mixtures_of_permutations():
    ones, unit = np.ones(5, dtype=int), np.eye(5, dtype=int)
    birkhoff = Polyhedron(
        np.vstack([np.kron(ones, unit), np.kron(unit, ones)]), [1] * 10, equal=True
    )
    expected = sorted(unit[list(p)].ravel().tolist() for p in itertools.permutations(range(5)))
    assert sorted(generators(birkhoff).numerators.tolist()) == expected
    assert dimension(birkhoff) == 16


def test_a_cyclic_polytope_has_the_facets_of_the_upper_bound_theorem():
    points = [[t**power for power in range(1, 7)] for t in range(30)]
    assert len(convex_hull(points).rows) == 30 * math.comb(27, 3) // 27


def test_too_many_vertices_are_refused_but_can_be_walked():
    cube = Polyhedron(-np.eye(40, dtype=int), [-1] * 40)
    with limits(enumeration=1000), pytest.raises(LimitError, match="iterate_vertices"):
        generators(cube)
    with limits(enumeration_pairs=100), pytest.raises(LimitError, match="comparisons"):
        generators(cube)
    with pytest.raises(LimitError, match="100,000"):
        generators(Polyhedron(np.ones((1, 100_000), dtype=int), [1], equal=True))
    corners = set(itertools.islice(iterate_vertices(cube), 20))
    assert len(corners) == 20
    assert all(x in (0, 1) for corner in corners for x in corner)


@pytest.mark.parametrize(
    "arguments", [(np.zeros((0, 2), dtype=int),), ([[1], [2]], [1]), ([[1]], 0), ([[1], [1, 2]],)]
)
def test_bad_points_are_refused(arguments):
    with pytest.raises(InputError):
        convex_hull(*arguments)
