"""Capacities and evidence where sympy rounds, compares by form, or stalls."""

import math
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy
from sympy import Interval, Max, Piecewise, Rational, Symbol, sqrt

import belief

X, Y = sympy.symbols("x y")
ABC = ["a", "b", "c"]
LONG = 10**5000
TINY = Rational(1, 10**30)


@pytest.mark.parametrize(
    ("p", "function", "expected"),
    [
        ("0.3", lambda p: 1 if p > 0.3 else 0, 0),
        ("0.1", lambda p: 1 if p >= 0.1 else 0, 1),
        ("0.15", lambda p: 1 if 2 * p > 0.3 else 0, 0),
        ("0.5", lambda p: 0.25 if p == 0.5 else p, "1/4"),
        ("0.3", lambda p: Piecewise((0, p <= 0.3), (1, True)), 0),
        ("0.09", lambda p: Piecewise((0, sqrt(p) <= 0.3), (1, True)), 0),
        ("0.09", lambda p: Piecewise((p**2, sqrt(p) <= 0.3), (p, True)), "0.0081"),
        ("0.5", sympy.Poly(X**2), "1/4"),
        ("0.29", lambda p: sympy.floor(p * 100.0) / 100, "0.29"),
        ("0.29", lambda p: Fraction(math.floor(p * 100.0), 100), "0.29"),
        (TINY + Rational(1, 2), lambda p: Max(0, 2.0 * p - 1), 2 * TINY),
        (TINY + Rational(1, 2), lambda p: Max(0, Rational(2) * p - 1.0), 2 * TINY),
        ("0.3", lambda p: 0.1 * p * 3 + 0.7 * p**2, "0.153"),
        ("0.3", lambda p: (0.7 * p) ** 2 + 0.51 * p, "0.1971"),
        ("0.3", lambda p: (p + 0.3 * p**2) / 1.3, "327/1300"),
        ("0.3", lambda p: p / (p + 0.93 * (1 - p)), "100/317"),
        ("0.25", lambda p: sympy.Min(1, 1.1 * (1.1 * sqrt(p))), "0.605"),
        ("0.3", lambda p: Piecewise((0, 0.1 * p * 3 <= 0.09), (1, True)), 0),
        ("0.3", lambda p: 1 if p == 1 else 0.25 if p == 0.3 else 0.9 * p, "1/4"),
        ("0.3", sympy.Poly(0.3 * X + 0.7 * X**2), "0.153"),
        ("1/3", lambda p: sympy.sin(sympy.pi * p / 2.0), "1/2"),
        ("0.5", lambda p: {Rational(1, 2): "1/3"}.get(p, p), "1/3"),
        ("0.5", lambda p: p if p.is_integer else Rational(p.p, p.q + 1), "1/3"),
    ],
)
def test_a_distortion_meets_floats_as_decimals(p, function, expected):
    p = belief.number(p)
    assert belief.distortion([p, 1 - p], function)[0] == belief.number(expected)


def test_a_function_of_a_float_stays_exact_in_a_distortion():
    g = belief.distortion([0.5, 0.5], lambda p: (1 - sympy.exp(-2.0 * p)) / (1 - sympy.exp(-2.0)))
    assert sympy.simplify(g[0] - 1 / (1 + sympy.exp(-1))) == 0


def test_a_jump_that_a_float_may_have_moved_is_refused():
    with pytest.raises(belief.NumberError, match="jumps here"):  # sympy has 28 for the floor of 29
        belief.distortion([0.0841, 0.9159], lambda p: sympy.floor(sqrt(p) * 100.0) / 100)


@pytest.mark.parametrize(
    "gap",
    [
        X**2 - 10**400 * X + 1,
        X**2 - 10**400 - 1,
        X**3 - 1 - Rational(1, 10**400),
        X**3 + 2,
        X**3 - 3 * X + 1,
        X**3 - 300 * X + 1000,
    ],
)
def test_verify_places_algebraic_ends_exactly(gap):
    verdict = belief.check_monotone(belief.SetFunction(["a"], {"a": gap}))
    assert verdict.verify()
    assert not replace(verdict, region=Interval(sqrt(2), sympy.oo)).verify()


@pytest.mark.parametrize(
    "least", [sqrt(10**200 + 1) - 10**100, sum(map(sqrt, (2, 3, 5, 7, 11, 13, 17, 19)))]
)
def test_verify_with_an_awkward_constant_in_the_assumption(least):
    verdict = belief.check_monotone(belief.SetFunction(["a"], {"a": X}), assume=least < X)
    assert verdict.holds and verdict.verify()


def test_total_conflict_has_infinite_weight_whatever_its_form():
    certain = belief.bayesian([0, 0, 1])
    for other in [
        belief.bayesian([1 / (1 + sqrt(2)), 2 - sqrt(2), 0]),
        belief.bayesian([X, Y, 0], assume=sympy.Eq(X + Y, 1)),
    ]:
        assert belief.weight_of_conflict(other, certain) is sympy.oo


def two_supports(first, second):
    return [
        belief.simple_support(ABC, {"a", "b"}, first),
        belief.simple_support(ABC, {"b", "c"}, second),
    ]


def test_a_weight_of_1_in_disguise_is_no_weight():
    parts = two_supports(sqrt(2) / 2, sqrt(3) / 2)
    both = belief.conjunctive(parts)
    assert set(belief.conjunctive_weights(both)) == {frozenset("ab"), frozenset("bc")}
    assert belief.lns(both) == belief.conjunctive(two_supports(sqrt(2) / 4, sqrt(3) / 4))
    assert len(belief.Weights(ABC, {"a": 1 / (1 + sqrt(2)) + 2 - sqrt(2)})) == 0
    symbolic = belief.lns(belief.conjunctive(two_supports(sqrt(X), X)))
    assert symbolic.subs(X, "1/4") == belief.conjunctive(two_supports("1/4", "1/8"))


def test_an_inclusion_refuses_an_assumption_on_a_namesake():
    with pytest.raises(belief.InputError, match="different assumptions"):
        belief.check_pl_inclusion(*two_supports(X, 0.5), assume=Symbol("x", positive=True) > 1)


def free_masses(name):
    masses = sympy.symbols(f"{name}:7", positive=True)
    return belief.MassFunction.from_masks(ABC, range(1, 8), masses, normalize=True)


def test_many_symbols_are_factored():
    first, second = free_masses("s"), free_masses("t")
    symbols = sorted(first.parameters | second.parameters, key=str)
    point = {symbol: 1 + place**2 for place, symbol in enumerate(symbols)}
    at_point = belief.jousselme_distance(first.subs(point), second.subs(point))
    assert belief.jousselme_distance(first, second).xreplace(point) ** 2 == at_point**2
    back = belief.decombine_conjunctive(belief.conjunctive(first, second), second)
    assert back["a"] == first["a"]


def test_a_symbolic_distance_with_a_long_coefficient():
    # The gaps are s and -s on sets whose Jaccard index is 1/3, so the square is 2 s² / 3.
    support = belief.simple_support(ABC, "a", X / (LONG + 1))
    distance = belief.jousselme_distance(support, belief.vacuous(ABC))
    assert distance**2 == 2 * (X / (LONG + 1)) ** 2 / 3


def test_lambda_needs_no_factors_of_the_densities():
    hard = sympy.nextprime(10**30) * sympy.nextprime(10**31)
    g = belief.sugeno_lambda([Rational(n, hard) for n in (1, 2, 3, 5)])
    lam = ((g[{0, 1}] - g[0] - g[1]) / (g[0] * g[1])).evalf(50)
    assert abs(math.prod(1 + lam * g[i] for i in range(4)) / (1 + lam) - 1) < 1e-40


def test_lambda_with_repeated_densities():
    densities, lam = [Rational(n, 10) for n in (1, 2, 1, 0, 2, 1, 3)], Rational(3, 2)
    g = belief.sugeno_lambda(densities, lam)
    whole = math.prod(1 + lam * value for value in densities) - 1
    for event, value in g.items():
        assert value * whole == math.prod(1 + lam * densities[i] for i in event) - 1


def test_orders_and_labels_of_any_length():
    m = belief.vacuous(ABC)
    for subject in m, m.to_capacity():
        for check in belief.check_k_monotone, belief.check_k_additive:
            verdict = check(subject, LONG)
            assert verdict.holds and verdict.verify() and len(repr(verdict)) < 500
        verdict = belief.check_k_alternating(subject, LONG)
        assert verdict.holds is False and verdict.verify()
    fine = belief.refine(m, {"a": {LONG, LONG + 1}, "b": "b", "c": "c"})
    assert belief.coarsen(fine, {"a": {LONG, LONG + 1}, "b": "b", "c": "c"}) == m
    with pytest.raises(belief.LimitError):
        belief.dempster(range(LONG))


def test_a_lifted_limit_on_tables_leaves_wide_frames_alone():
    sources = [belief.simple_support(range(2000), {0, label}, 0.5) for label in (1, 2, 3)]
    with belief.limits(table_labels=math.inf, large_number_table_labels=math.inf):
        assert belief.conjunctive(sources)[0] == Rational(1, 2)


def test_few_focal_sets_on_a_very_wide_frame():
    size = 100_000
    half = belief.categorical(range(size), range(size // 2))
    verdict = belief.check_symmetric(half)
    assert verdict.holds is False and verdict.verify()
    assert belief.generalized_bayes([1] * (size // 2) + [0] * (size // 2)) == half
    assert belief.consonant([1] * (size // 2) + [0] * (size // 2)) == half
    assert len(belief.linear_vacuous([1] + [0] * (size - 1), 0.1)) == 2
    assert belief.sugeno_integral(half, [1] * (size // 2) + [0] * (size // 2)) == 1


def dense(seed):
    return belief.discount(belief.random_mass(range(8), rng=seed), rate=0.1)


@pytest.mark.parametrize(
    ("limit", "call"),
    [
        ("lambda_terms", lambda: belief.sugeno_lambda([0.1, 0.2, 0.3, 0.15])),
        ("lambda_terms", lambda: belief.sugeno_lambda([X, Y, 0.5], 1)),
        ("root_bits", lambda: belief.sugeno_lambda([TINY, 0.5, 0.25])),
        ("random_steps", lambda: belief.random_2_monotone(ABC)),
        ("focal_words", lambda: belief.transition(belief.bayesian([0.5] * 2), [dense(0)] * 2)),
        ("weight_bits", lambda: belief.decombine_conjunctive(dense(0), dense(1))),
    ],
)
def test_a_lowered_limit_refuses(limit, call):
    with belief.limits(**{limit: 10}), pytest.raises(belief.LimitError, match=limit):
        call()
