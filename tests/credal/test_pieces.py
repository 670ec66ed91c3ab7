"""Answers in many pieces agree with those for numbers, and jobs with too many are refused."""

import itertools
import random

import numpy as np
import pytest
import sympy
from flint import fmpq_mat
from sympy import Rational

import belief
import credal
from belief.arithmetic import signs
from credal import CredalSet, expectation, probability
from credal.polyhedra import ParametricProgram, Polyhedron, generators, linear, pieces
from credal.polyhedra.terms import Terms

x, y = sympy.symbols("x y")
CYCLE = CredalSet(range(10), [probability([i, (i + 1) % 10], upper="3/10") for i in range(10)])


def gambles(size, count, seed, top):
    return np.random.default_rng(seed).integers(0, top, (count, size)).tolist()


def rules(size, bounds, seed=0, top=9, assume=()):
    pairs = zip(gambles(size, len(bounds), seed, top), bounds, strict=True)
    stated = [expectation(gamble, lower=bound) for gamble, bound in pairs]
    return CredalSet(range(size), stated, assume=assume)


def vertices_by_definition(size, bounds, at, seed=0, top=9):
    """The points of `rules` that some of its constraints fix. They may be irrational."""
    rows = [*gambles(size, len(bounds), seed, top), *np.eye(size, dtype=int).tolist()]
    levels = [*(sympy.sympify(bound).subs(at) for bound in bounds), *[0] * size]
    found = []
    for tight in itertools.combinations(range(len(rows)), size - 1):
        square = fmpq_mat([[1] * size, *(rows[i] for i in tight)])
        if square.det():
            inverse = np.array([[Rational(str(v)) for v in row] for row in square.inv().tolist()])
            point = inverse @ [1, *(levels[i] for i in tight)]
            if all(gap >= 0 for gap in rows @ point - levels):
                found.append(point)
    return found


def is_least(value, candidates):
    top, _ = sympy.together(value - min(candidates)).as_numer_denom()
    return top.expand() == 0


def valid_points(model, symbols, count):
    """Points of a coarse grid, so that many lie where pieces meet."""
    rng = random.Random(0)
    points = ({s: Rational(rng.randint(-2, 8), 2) for s in symbols} for _ in range(50 * count))
    points = list(itertools.islice(filter(model.validity.xreplace, points), count))
    assert points
    return points


@pytest.mark.parametrize("term", [lambda i: x**i, lambda i: abs(x - i), lambda i: (i + 1) ** x])
def test_a_gamble_with_many_terms_in_one_symbol(term):
    gamble = list(map(term, range(10)))
    answer = CYCLE.lower_expectation(gamble)
    for value in map(sympy.Integer, (-2, 0, 1, 4)):
        numbers = [entry.subs(x, value) for entry in gamble]
        assert answer.xreplace({x: value}) == CYCLE.lower_expectation(numbers)


def test_powers_of_one_symbol_need_no_vertices():
    with credal.limits(enumeration=0):
        answer = CredalSet(range(10), CYCLE.assessments).lower_expectation(
            [x**i for i in range(10)]
        )
    for value in Rational(-1, 2), Rational(9, 10), Rational(-11, 10):
        assert answer.subs(x, value) == CYCLE.lower_expectation([value**i for i in range(10)])


def test_a_walk_that_meets_no_point_or_no_least_value():
    powers = [x, x**2, x**3]
    never = ParametricProgram(-np.eye(3, dtype=int), powers)
    assert never.feasibility(x > 0) is sympy.false
    assert never.minimum([1, 1, 1], x > 0) is sympy.oo
    open_ended = ParametricProgram([[1, 1, 1]], [1]).minimum(powers)
    assert [open_ended.subs(x, value) for value in (-1, 0, 2)] == [-sympy.oo, 0, 2]


@pytest.mark.parametrize("few", [0, 32], ids=["as found", "shortened"])
@pytest.mark.parametrize(
    "bounds",
    [[x, y, 2 - x], [x, y, x * y], [x, x**2 - 1, 1 - x**3], [x, sympy.sqrt(2) / 2]],
    ids=str,
)
def test_values_can_be_put_in_before_or_after(bounds, few, effort, monkeypatch):
    monkeypatch.setattr(pieces, "_FEW_PIECES", few)
    for seed in range(effort):
        model = rules(5, bounds, seed + few, top=4)
        gamble = [x, 1, -x, bounds[1], 2]
        mean = model.lower_expectation(gamble)
        given = credal.condition_regular(model, [0, 1, 2])
        chance = given.lower_expectation([0, 1, 3, 0, 0])
        for at in valid_points(model, [x, y], 6):
            prior = model.subs({symbol: at[symbol] for symbol in model.parameters})
            numbers = [sympy.sympify(value).subs(at) for value in gamble]
            assert sympy.simplify(mean.subs(at) - prior.lower_expectation(numbers)) == 0
            corners = vertices_by_definition(5, bounds, at, seed + few, top=4)
            assert is_least(mean.subs(at), [np.dot(numbers, p) for p in corners])
            ratios = [(p[1] + 3 * p[2]) / sum(p[:3]) for p in corners if sum(p[:3])]
            assert not ratios or is_least(chance.subs(at), ratios)


def test_a_conditional_bound_in_several_symbols():
    symbols = sympy.symbols("t:4")
    model = rules(8, symbols)
    chance = credal.condition_regular(model, range(4)).lower_probability([0, 1])
    for at in valid_points(model, symbols, 20):
        updated = credal.condition_regular(model.subs(at), range(4))
        assert chance.xreplace(at) == updated.lower_probability([0, 1])


def test_a_gamble_with_a_pole():
    gamble = [x, 1 / x, x**2, 0, 1, 2]
    answer = rules(6, [3, 3, 2]).lower_expectation(gamble)
    corners = vertices_by_definition(6, [3, 3, 2], {})
    for value in Rational(-3), Rational(-1, 2), Rational(1, 5), Rational(2):
        assert is_least(answer.subs(x, value), [np.dot(gamble, p).subs(x, value) for p in corners])


@pytest.mark.parametrize(
    ("bounds", "assume"),
    [
        ([2 + term for term in (x, y, x * y, x**2, y**2)], [x >= 0, x <= 1, y >= 0, y <= 1]),
        ([3 + x, 3 + y, 3 - x], [x**2 + y**2 <= Rational(1, 4)]),
        ([2 + sympy.sqrt(n) for n in (2, 3, 5)], []),
    ],
    ids=["polynomials", "a disc", "roots"],
)
def test_a_conditional_bound_seeks_no_pieces_that_cannot_be_reached(bounds, assume, monkeypatch):
    monkeypatch.delattr(pieces, "_Tiling")
    given = credal.condition_regular(rules(6, bounds, assume=assume), range(3))
    chance = given.lower_probability([0, 1])
    for at in {x: 0, y: 0}, {x: Rational(1, 2), y: 0}, {x: Rational(1, 4), y: Rational(1, 3)}:
        corners = vertices_by_definition(6, bounds, at)
        assert is_least(chance.subs(at), [sum(p[:2]) / sum(p[:3]) for p in corners if sum(p[:3])])


def test_many_means_in_several_symbols_cost_no_proof_for_each_pair(monkeypatch):
    counts = np.random.default_rng(0).multinomial(100, [0.25] * 4, 300)
    cloud = CredalSet.from_vertices(range(4), counts / 100)
    symbols, sizes, sift = sympy.symbols("g:4"), [], signs.minimum
    monkeypatch.setattr(signs, "minimum", lambda v, assume: sizes.append(len(v)) or sift(v, assume))
    answer = cloud.lower_expectation(symbols)
    assert 0 < sum(sizes) < 50
    for values in [1, 0, 0, 0], [3, -1, 4, 1], [0, 2, -7, 2]:
        at = dict(zip(symbols, map(Rational, values), strict=True))
        assert answer.xreplace(at) == Rational(min(counts @ values), 100)
    assert cloud.lower_expectation([sympy.pi, 0, 0, 0]) == sympy.pi * min(counts[:, 0]) / 100


def test_a_piece_that_meets_only_slivers_of_facets_is_found():
    """Four quadrants in a pinwheel leave a tiny square, which no random point would hit."""
    n = 10**9
    tiles = [
        [[0, 1, 0], [0, 0, -1]],
        [[-1, n, 0], [0, 0, 1]],
        [[1, -n, 0], [-1, 0, n]],
        [[0, -1, 0], [1, 0, -n]],
        [[0, 1, 0], [0, 0, 1], [1, -n, 0], [1, 0, -n]],
    ]

    def solve(point):
        forms = [np.array(tile, dtype=object) for tile in tiles]
        place = next(i for i, tile in enumerate(forms) if (tile @ point >= 0).all())
        return pieces.Piece(lambda: place, forms[place], forms[place][:0])

    box = np.array([[1, 0, 0], [1, 1, 0], [1, -1, 0], [1, 0, 1], [1, 0, -1]], dtype=object)
    found = pieces.cover(solve, Terms([x, y]), box, sympy.true)
    assert sorted(piece.value for piece in found) == [0, 1, 2, 3, 4]


def test_too_many_pieces_are_refused():
    model = rules(6, sympy.symbols("t:3"))
    with credal.limits(parametric_programs=60), pytest.raises(belief.LimitError, match="needs 64"):
        model.lower_expectation(sympy.symbols("g:6"))


def test_too_many_vertices_to_probe_are_foreseen():
    parts = [rules(8, [3] * 20, seed) for seed in (0, 1)]
    mixed = credal.mixture(parts, ["1/2", "1/2"])
    with credal.limits(sifted_points=0), pytest.raises(belief.LimitError, match="probed_facets"):
        mixed.vertices()


@pytest.mark.parametrize("seed", range(20))
def test_the_vertices_of_a_mixture_are_the_extreme_sums(seed):
    """Coarse points, so that the parts are often flat or have parallel faces."""
    rng, size = np.random.default_rng(seed), 2 + seed % 5
    tables = [rng.multinomial(3, [1 / size] * size, rng.integers(1, 6)) for _ in range(3)]
    weights = rng.multinomial(5, [1 / 3] * 3)
    sums = np.array([weights @ choice for choice in itertools.product(*tables)])
    parts = [CredalSet.from_vertices(range(size), t * Rational(1, 3)) for t in tables]
    found = credal.mixture(parts, weights * Rational(1, 5)).vertices()
    wanted = CredalSet.from_vertices(range(size), sums * Rational(1, 15)).vertices()
    assert sorted(found) == sorted(wanted)


def test_inner_points_do_not_count_against_the_facets_of_a_hull():
    counts = np.random.default_rng(0).multinomial(40, [1 / 14] * 14, 100) + 1
    points = np.vstack([counts * Rational(1, 54), np.eye(14, dtype=int)])
    with credal.limits(enumeration=1000):
        facets = CredalSet.from_vertices(range(14), points).facets()
    assert len(facets) == 14 and CredalSet(range(14), facets) == CredalSet(range(14), [])


def test_a_wide_polytope_is_refused_without_a_square_elimination(monkeypatch):
    convert = linear.to_flint

    def short(matrix):
        assert len(matrix) == 1
        return convert(matrix)

    monkeypatch.setattr(linear, "to_flint", short)
    rows = np.vstack([np.random.default_rng(0).integers(-9, 10, (3, 1200)), np.ones(1200, int)])
    with pytest.raises(belief.LimitError, match="enumeration"):
        generators(Polyhedron(rows, [0, 0, 0, 1], equal=[-1]))
