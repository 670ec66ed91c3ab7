"""The estimates that refuse an enumeration early, against counts that are known in closed form."""

import math
from fractions import Fraction

import numpy as np
import pytest

import belief
import credal
from credal.polyhedra import Polyhedron, cones, convex_hull, generators
from credal.polyhedra.forecast import least_rays


def cube(size, heights=None):
    rows = np.diag(np.array(heights or [1] * size, dtype=object))
    return Polyhedron(-rows, [-1] * size).homogeneous()[0]


def cyclic(count, size):
    angles = 2 * np.pi * np.arange(count)[:, None] / count * np.arange(1, size // 2 + 1)
    points = np.hstack([np.ones((count, 1)), np.cos(angles), np.sin(angles)])
    return np.rint(points * 2**50).astype(np.int64)


def cross_polytope(size):
    signs = 1 - 2 * (np.arange(1 << size)[:, None] >> np.arange(size) & 1)
    return np.column_stack([np.ones(len(signs), dtype=int), signs])


def birkhoff(size):
    eye, ones = np.eye(size, dtype=int), np.ones((1, size), dtype=int)
    sums = np.vstack([np.kron(eye, ones), np.kron(ones, eye)])
    rows, equal = Polyhedron(sums, [1] * len(sums), equal=True).homogeneous()
    return rows[~equal], rows[equal]


def estimate(inequalities, equalities=None, enough=0):
    return least_rays(inequalities, inequalities[:0] if equalities is None else equalities, enough)


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ((cube(8),), 2**8),
        ((cube(17),), 2**17),
        ((cube(14, [2**i for i in range(14)]),), 2**14),
        ((cyclic(30, 8),), 30 * math.comb(26, 4) // 26),
        ((cross_polytope(7),), 14),
        (birkhoff(6), math.factorial(6)),
    ],
)
def test_the_estimate_is_low_but_not_far_out(rows, count):
    assert count / 8 < estimate(*rows) <= count
    assert count / 2 < estimate(*rows, enough=count) <= 1.05 * count


def test_a_polytope_of_many_dimensions_is_judged_by_a_face():
    assert estimate(cube(100)) > 10**6
    assert estimate(np.eye(100, dtype=int)) <= 100


@pytest.mark.parametrize("power", [5, 12, 16, 30, 400])
def test_what_floats_cannot_draw_is_not_overestimated(power):
    rng = np.random.default_rng(power)
    shear = np.eye(9, dtype=int) + np.triu(rng.integers(-3, 4, (9, 9)), 1)
    with np.errstate(all="raise"):
        assert estimate(cube(8, [10**power] * 3 + [1] * 5) @ shear) <= 2**8


def test_a_point_has_no_estimate():
    rows = np.array([[1, 0], [0, 1], [0, -1]])
    assert estimate(rows) <= 1


def test_a_job_within_the_limit_is_done_and_one_past_it_is_refused_by_the_estimate():
    box = Polyhedron(-np.eye(16, dtype=int), [-1] * 16)
    with credal.limits(enumeration=17 << 16):
        assert len(generators(box).numerators) == 2**16
    with credal.limits(enumeration=17 << 14), pytest.raises(belief.LimitError, match="estimate"):
        generators(box)


def test_a_job_that_the_estimate_misses_is_still_stopped(monkeypatch):
    monkeypatch.setattr(cones, "least_rays", lambda *_: 0)
    box = Polyhedron(-np.eye(16, dtype=int), [-1] * 16)
    with credal.limits(enumeration=17 << 15):
        assert len(generators(box).numerators) == 2**16
    with credal.limits(enumeration=17 << 13), pytest.raises(belief.LimitError, match="one step"):
        generators(box)


def test_the_lines_of_a_flat_hull_do_not_count():
    points = cyclic(24, 8)[:, 1:]
    flat = np.column_stack([points, points[:, 0] - points[:, 1]])
    count = 24 * math.comb(20, 4) // 20
    with credal.limits(enumeration=11 * count):
        assert len(convex_hull(flat).rows) == count + 1


@pytest.mark.parametrize("limit", [9 * math.factorial(9), 10**5000, math.inf], ids="abc")
def test_a_core_within_the_limit_is_listed(limit):
    squares = belief.Capacity(range(9), lambda event: Fraction(len(event), 9) ** 2)
    with credal.limits(vertex_cells=limit):
        assert len(credal.core(squares).vertices()) == math.factorial(9)


def test_a_core_past_the_limit_is_refused_by_the_estimate():
    squares = belief.Capacity(range(12), lambda event: Fraction(len(event), 12) ** 2)
    with pytest.raises(belief.LimitError, match="candidates on 12 labels by an estimate"):
        credal.core(squares).vertices()


def awkward_cone(rng):
    """Degenerate rows, some of them nudged, paired into thin slabs, or on another scale."""
    size, reach = int(rng.integers(3, 9)), int(rng.choice([1, 2, 50]))
    rows = rng.integers(-reach, reach + 1, (int(rng.integers(size, 30)), size)).astype(object)
    rows[:, 0] = reach
    scale = 10 ** int(rng.choice([0, 3, 5, 6, 7, 9, 16, 40]))
    rows = rows * scale + rng.integers(-1, 2, rows.shape) * (rng.random((len(rows), 1)) < 0.3)
    slabs = rng.integers(-2, 3, (int(rng.integers(3)), size)).astype(object) * scale
    slabs[:, 0] = 0
    others = -slabs
    others[:, 0] = rng.integers(2, size=len(slabs))
    return np.vstack([rows, slabs, others]) * 10 ** (rng.integers(12, size=size) * rng.integers(2))


@pytest.mark.parametrize("seed", range(40))
def test_the_estimate_is_never_far_above_the_count(seed):
    rows = awkward_cone(np.random.default_rng(seed))
    assert estimate(rows) <= 1.3 * len(cones.extreme_rays(rows, rows[:0], "", "").rays)
