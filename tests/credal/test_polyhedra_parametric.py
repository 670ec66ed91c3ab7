"""Parametric programs: putting values into the answer gives the answer for those values."""

import itertools
import pickle
import random

import numpy as np
import pytest
import sympy
from sympy import Max, Min, Rational, log, oo, pi, sqrt

from belief.budget import limits
from belief.errors import InputError, InputTypeError, LimitError
from credal.polyhedra import Infeasible, LinearProgram, Optimal, ParametricProgram, Polyhedron
from tests.credal.polyhedra_oracles import assert_proved, exact, random_polyhedron

s, t = sympy.symbols("s t")
GRID = [Rational(v, 2) for v in (-6, -2, -1, 0, 1, 2, 3, 7)]


def proved_minimum(shape, bounds, costs):
    polyhedron = Polyhedron(shape.rows, bounds, equal=shape.equal, free=shape.free)
    outcome = LinearProgram(polyhedron).minimize(costs)
    assert_proved(polyhedron, exact(costs), outcome)
    if isinstance(outcome, Optimal):
        return Rational(*exact([outcome.value])[0].as_integer_ratio())
    return oo if isinstance(outcome, Infeasible) else -oo


def varied(rng, values, terms):
    return [
        Rational(value) + sum(rng.choice([0, 0, 0, 1, -1, Rational(1, 2)]) * term for term in terms)
        for value in values
    ]


@pytest.mark.parametrize(
    ("in_bounds", "in_costs", "assume"),
    [
        ([t], [], sympy.true),
        ([], [t], sympy.true),
        ([t], [t], sympy.true),
        ([s, t], [], (s >= 0) & (s + t <= 1)),
        ([], [s, t], sympy.Eq(s, t) | (t > 1)),
        ([s], [t], s > -1),
        ([s, t], [t], sympy.Eq(s + t, 1)),
        ([t, t**2], [], t < 2),
        ([1 / (t + 5)], [t], t > -4),
    ],
    ids=str,
)
def test_values_can_be_put_in_before_or_after_solving(in_bounds, in_costs, assume, effort):
    rng = random.Random(1)
    points = [{s: a, t: b} for a, b in itertools.product(GRID, GRID)]
    points = [point for point in points if assume.subs(point)]
    for _ in range(8 * effort):
        shape = random_polyhedron(rng, 3, 5, bounded=rng.random() < 0.6)
        bounds = varied(rng, exact(shape.bounds), in_bounds)
        costs = varied(rng, [rng.randint(-2, 2) for _ in shape.free], in_costs)
        program = ParametricProgram(shape.rows, bounds, equal=shape.equal, free=shape.free)
        feasible, minimum = program.feasibility(assume), program.minimum(costs, assume)
        for point in rng.sample(points, min(len(points), 8)):
            numbers = ([value.xreplace(point) for value in values] for values in (bounds, costs))
            expected = proved_minimum(shape, *numbers)
            assert bool(feasible.subs(point)) == (expected != oo)
            assert expected == oo or minimum.subs(point) == expected


def conjunction(first, second):
    """Distributions on AB, Ab, aB, ab with lower bounds for A and for B."""
    return ParametricProgram([[1, 1, 0, 0], [1, 0, 1, 0], [1] * 4], [first, second, 1], equal=[2])


def test_the_frechet_bound():
    program = pickle.loads(pickle.dumps(conjunction(s, t)))
    assert program.feasibility() == (s <= 1) & (t <= 1)
    assert program.minimum([1, 0, 0, 0]) == Max(0, s + t - 1)
    assert program.minimum([1, 0, 0, 0], s + t >= 1) == s + t - 1
    assert program.minimum([1, 0, 0, 0], s**2 + t**2 <= Rational(1, 2)) == 0
    assert program.minimum([1, 0, 0, 0], s > 1) == oo


def test_a_symbolic_objective_on_the_simplex_is_least_at_a_corner():
    simplex = ParametricProgram([[1] * 4], [1], equal=True)
    assert simplex.minimum([s, t, 1, (s + t) / 2]) == Min(s, t, 1)


def test_irrational_constants():
    assert conjunction(sqrt(2) / 2, pi / 4).minimum([1, 0, 0, 0]) == sqrt(2) / 2 + pi / 4 - 1
    assert conjunction(sqrt(2) / 2, 1 - sqrt(2) / 2).minimum([1, 0, 0, 0]) == 0
    assert conjunction(sqrt(2) / 2, 0).minimum([sqrt(3), 2, 0, 0]) == sqrt(6) / 2
    assert conjunction(sqrt(2), 0).feasibility() is sympy.false
    assert conjunction(sqrt(2) / 2, t).minimum([1, 0, 0, 0]) == Max(0, t + sqrt(2) / 2 - 1)
    assert ParametricProgram([[1]], [sqrt(2)]).minimum([1 - sqrt(2)]) == -oo


@pytest.mark.parametrize(
    "zero", [sqrt(2) + sqrt(3) - sqrt(5 + 2 * sqrt(6)), log(6) - log(2) - log(3)]
)
@pytest.mark.parametrize(
    "gap", [0, Rational(1, 10**60), Rational(1, 10**600)], ids=["0", "60", "600"]
)
def test_constants_that_cancel_out_of_sight(zero, gap):
    for hidden in zero, -zero:
        assert conjunction(1 + hidden - gap, 0).feasibility() is sympy.true
        assert conjunction(1 + hidden + gap, 0).feasibility() == (gap == 0)


def test_many_constants_need_no_search():
    roots = [1 / sqrt(prime) / 40 for prime in sympy.primerange(200)]
    rows = np.vstack([np.eye(len(roots), dtype=int), np.ones(len(roots), dtype=int)])
    program = ParametricProgram(rows, [*roots, 1], equal=[-1])
    with limits(parametric_programs=0):
        assert program.minimum([0] + [1] * (len(roots) - 1)) == sum(roots[1:])


def test_the_limit_refuses():
    with limits(parametric_programs=2), pytest.raises(LimitError, match="parametric_programs"):
        conjunction(s, t).minimum([1, 0, 0, 0])


def test_bad_input_is_refused():
    for value in "t", 0.5, t + 0.5, oo:
        with pytest.raises(InputTypeError):
            conjunction(value, 0)
    with pytest.raises(InputError, match="4 numbers"):
        conjunction(t, 0).minimum([1])
