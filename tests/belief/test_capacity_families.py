import math
import random
from fractions import Fraction
from itertools import accumulate, combinations_with_replacement, product

import numpy as np
import pytest
import sympy
from sympy import Interval, Rational, Symbol

import belief
from belief import Capacity, MassFunction, SetFunction
from tests.belief import capacity_oracles as oracle

D, X, Y = sympy.symbols("d x y")
P = [Rational(1, 10), Rational(0), Rational(2, 5), Rational(1, 2)]
SUMS = [sum(p for i, p in enumerate(P) if mask >> i & 1) for mask in range(16)]
BENDS = {
    belief.linear_vacuous: lambda p, d: (1 - d) * p,
    belief.pari_mutuel: lambda p, d: max((1 + d) * p - d, 0),
    belief.total_variation: lambda p, d: max(p - d, 0),
    belief.constant_odds_ratio: lambda p, d: (1 - d) * p / (1 - d * p),
}


def values(model):
    return belief.capacity.as_set_function(model).to_array(order="binary")


@pytest.mark.parametrize("family", BENDS)
def test_neighbourhoods_follow_their_formulas(family):
    symbolic = family(P, D)
    for delta in Rational(0), Rational(1, 5), Rational(3, 4), Rational(1, 10**30):
        expected = [BENDS[family](p, delta) for p in SUMS[:-1]] + [1]
        assert values(family(P, delta)) == values(symbolic.subs(D, delta)) == expected
        assert oracle.k_monotone(expected, 2)
    verdict = belief.check_2_monotone(symbolic)
    assert verdict.holds and verdict.verify()
    assert family(belief.precise(P), "1/5") == family(dict(enumerate(P)), 0.2)
    assert family([X, 1 - X], D).subs({X: 0.3, D: 0.1}) == family([0.3, 0.7], 0.1)
    for arguments in (P, -0.1), ([0.5, 0.6], 0.1), (P, -1 - D**2), (belief.vacuous([0, 1]), 0.1):
        with pytest.raises(belief.InputError):
            family(*arguments)


def test_ranges_of_parameters():
    ranges = {
        belief.linear_vacuous: Interval(0, 1),
        belief.pari_mutuel: Interval(0, sympy.oo),
        belief.constant_odds_ratio: Interval.Ropen(0, 1),
    }
    for family, valid in ranges.items():
        assert belief.check_monotone(family(P, D)).region == valid


def test_linear_vacuous_published():
    # improb, improb/lowprev/linvac.py
    model = belief.linear_vacuous([0.2, 0.3, 0.5], 0.1)
    bounds = model.lower_expectation([3, 2, 1]), model.upper_expectation([3, 2, 1])
    assert bounds == (Rational(163, 100), Rational(183, 100))


def test_pari_mutuel_region():
    verdict = belief.check_belief_function(belief.pari_mutuel(["1/4"] * 4, D))
    assert verdict.region == sympy.FiniteSet(0) | Interval(2, sympy.oo) and verdict.verify()


def test_distortion():
    assert values(belief.distortion(P, lambda p: p**2)) == [p**2 for p in SUMS]
    concave = belief.distortion(P, sympy.sqrt)
    assert belief.check_k_alternating(concave, 2) and not concave.two_monotone
    with pytest.raises(belief.PropertyError):
        belief.distortion(P, lambda p: 1 - p)
    with pytest.raises(belief.InputTypeError):
        belief.distortion(P, "p**2")


def test_floats_in_a_distortion_are_not_rounded():
    thirds = [Rational(1, 7), Rational(1, 3), Rational(11, 21)]
    for floats, fractions in [
        (lambda p: 0.3 * p + 0.7 * p**2, lambda p: (3 * p + 7 * p**2) / 10),
        (lambda p: p**0.5, sympy.sqrt),
        (lambda p: sympy.Max(0, 1.1 * p - 0.1), lambda p: max(0, (11 * p - 1) / 10)),
        (lambda p: max(0, 1.1 * p - 0.1), lambda p: max(0, (11 * p - 1) / 10)),
        (lambda p: 0.9 * p if p == thirds[0] else p, lambda p: 9 * p / 10 if p == thirds[0] else p),
        (lambda p: 1 if p == 1 else 0.9 * D * p, lambda p: 1 if p == 1 else 9 * D * p / 10),
    ]:
        assert values(belief.distortion(thirds, floats)) == values(
            belief.distortion(thirds, fractions)
        )
    for cases in [
        lambda p: max(0, 1.1 * sympy.sqrt(p) - 0.1),
        lambda p: 0.9 * sympy.sqrt(p) if p == thirds[0] else p,
        lambda p: p * math.sqrt(p),
    ]:
        with pytest.raises(belief.NumberError, match="is rounded"):
            belief.distortion(thirds, cases)
    with pytest.raises(belief.NumberError, match="at p = 0"):
        belief.distortion(thirds, lambda p: 1 / p)


@pytest.mark.parametrize(
    ("first", "normalize"), [(1, False), (Rational(1, 2), True), (1 - X, False)]
)
def test_a_possibility_distribution_without_a_fixed_order(first, normalize):
    family = belief.possibility([first, X, Y], normalize=normalize)
    for x, y in product([0, Rational(1, 3), Rational(3, 4), 1], repeat=2):
        levels = [sympy.S(first).subs(X, x), x, y]
        if not normalize and max(levels) != 1:
            with pytest.raises(belief.InputError):
                family.subs({X: x, Y: y})
            continue
        outside = [
            max([0] + [v for i, v in enumerate(levels) if not mask >> i & 1]) for mask in range(8)
        ]
        assert values(family.subs({X: x, Y: y})) == [1 - sympy.S(v) / max(levels) for v in outside]
    assert belief.check_necessity(family).holds


@pytest.mark.parametrize(
    "densities", [[0.2, 0.3], [0.4, 0.3, 0.2], [0.5, 0.6, 0.3, 0.1], [0.5, 0.5, 0], [1, 0.5, 0.5]]
)
def test_sugeno_lambda_solves_its_equation(densities):
    g = [float(value) for value in values(belief.sugeno_lambda(densities))]
    assert [g[1 << i] for i in range(len(densities))] == densities and g[-1] == 1
    lam = (g[3] - g[1] - g[2]) / (g[1] * g[2])
    assert lam >= -1 and oracle.monotone(g)
    for a, b in oracle.pairs(g):
        assert a & b or g[a | b] == pytest.approx(g[a] + g[b] + lam * g[a] * g[b])
    verdict = belief.check_belief_function(belief.sugeno_lambda(densities))
    assert verdict.holds == (lam >= 0) and verdict.verify()


def test_sugeno_lambda_with_symbols():
    assert belief.sugeno_lambda([X, X, X]).subs(X, "1/7") == belief.sugeno_lambda(["1/7"] * 3)
    family = belief.sugeno_lambda(["1/7"] * 3, D)
    assert family.subs(D, 7) == belief.sugeno_lambda(["1/7"] * 3, 7)
    assert family.subs(D, 7) == belief.sugeno_lambda(["1/7"] * 3)
    assert belief.check_k_alternating(family, 3).region == Interval(-1, 0)
    for arguments in ([0.5, 0],), ([0, 0], 1), ([0.5, 0.5], -2), ([2, 0.5],), ([X] * 4,):
        with pytest.raises(belief.InputError):
            belief.sugeno_lambda(*arguments)


def test_p_box_is_the_envelope_of_its_cumulative_sums(effort):
    rng, grid = random.Random(0), [Fraction(n, 4) for n in range(5)]
    cumulative = [[*sums, 1] for sums in combinations_with_replacement(grid, 3)]
    for _ in range(15 * effort):
        pair = rng.choices(cumulative, k=2)
        low, high = list(map(min, *pair)), list(map(max, *pair))
        inside = [
            np.diff([0, *sums])
            for sums in cumulative
            if all(a <= s <= b for a, s, b in zip(low, sums, high, strict=True))
        ]
        envelope = [
            min(sum(p[i] for i in range(4) if mask >> i & 1) for p in inside) for mask in range(16)
        ]
        assert values(belief.p_box(range(4), low, high)) == envelope


@pytest.mark.parametrize("assume", [None, Rational(1, 2) >= Y])
def test_p_box_with_symbols(assume):
    box = belief.p_box(range(3), [X, 0.5, 1], [Y, 1, 1], assume=assume)
    for x, y in [(0, 0), (0.1, 0.3), (0.5, 0.5)] + [(0.2, 0.9)] * (assume is None):
        assert box.subs({X: x, Y: y}) == belief.p_box(range(3), [x, 0.5, 1], [y, 1, 1])


@pytest.mark.parametrize(
    ("low", "high"),
    [([0.5, 0.2, 1], [1, 1, 1]), ([0.5, 0.5, 1], [0.2, 1, 1]), ([0, 0, 0.9], [1, 1, 1])],
)
def test_p_box_refuses_bad_bounds(low, high):
    with pytest.raises(belief.InputError, match="bound"):
        belief.p_box(["a", "b", "c"], low, high)


def test_mixture():
    first, second = belief.random_capacity(range(3), rng=0), belief.random_mass([2, 0, 1], rng=1)
    mixed = belief.mixture([first, second], [X, 1 - X]).subs(X, "1/3")
    assert all(3 * value == first[e] + 2 * second.belief(e) for e, value in mixed.items())
    contaminated = belief.mixture([belief.precise(P), belief.vacuous(range(4))], [1 - D, D])
    assert contaminated == belief.linear_vacuous(P, D)
    for arguments in ([first], [0.5]), ([first, second], [1]), ([], []), ([first] * 2, [2, -1]):
        with pytest.raises(belief.InputError):
            belief.mixture(*arguments)


def test_families_of_masses_on_many_labels():
    size = 2000
    uniform = [Fraction(1, size)] * size
    sums = list(accumulate(uniform))
    assert belief.linear_vacuous(uniform, "1/2").lower_probability(range(1000)) == Rational(1, 4)
    assert belief.p_box(range(size), sums, [*sums[1:], 1]).upper_probability(5) == Rational(2, size)
    assert belief.possibility(sums).upper_probability([0, 9]) == Rational(10, size)
    assert belief.shapley(belief.unanimity(range(size), range(8)))[3] == Rational(1, 8)
    assert belief.choquet(belief.vacuous(range(size)), range(-5, size - 5)) == -5
    assert belief.sugeno_integral(belief.precise(uniform), sums) == Rational(1, 2)
    with pytest.raises(belief.InputError):
        belief.unanimity(range(3), [])
    with pytest.raises(belief.LimitError):
        belief.pari_mutuel(uniform, 0.1)


def test_integrals_and_indices_follow_their_definitions(effort):
    rng = np.random.default_rng(0)
    for _ in range(6 * effort):
        frame = range(int(rng.integers(1, 5)))
        game = rng.integers(-(2**62), 2**62, 1 << len(frame))
        for subject in (
            belief.random_capacity(frame, rng=rng),
            belief.random_mass(frame, len(frame), rng=rng),
            SetFunction.from_array(frame, game, order="binary"),
        ):
            f, gamble = values(subject), rng.integers(-3, 4, len(frame)).tolist()
            assert belief.choquet(subject, gamble) == oracle.choquet(f, gamble)
            assert list(belief.shapley(subject).values()) == oracle.shapley(f)
            assert belief.banzhaf(subject) == {
                i: oracle.interaction(f, 1 << i, True) for i in frame
            }
            for mask in range(len(f)):
                event = subject.frame.event(mask)
                assert belief.shapley_interaction(subject, event) == oracle.interaction(f, mask)
                assert belief.banzhaf_interaction(subject, event) == oracle.interaction(
                    f, mask, True
                )
            if isinstance(subject, belief.Model):
                scores = [Rational(x + 3, 6) for x in gamble]
                assert belief.sugeno_integral(subject, scores) == oracle.sugeno(f, scores)


def test_shapley_published():
    # CoopGame, tests/testthat/test_15_shapleyValue.R
    game = SetFunction.from_array([1, 2, 3], [0, 2, 4, 5, 18, 14, 9, 24], order="size")
    assert belief.shapley(game) == {1: Rational(19, 2), 2: 8, 3: Rational(13, 2)}
    gloves = SetFunction.from_array([1, 2, 3], [0, 0, 0, 0, 0, 1, 1, 1], order="size")
    assert list(belief.shapley(gloves).values()) == [Rational(n, 6) for n in (1, 1, 4)]


@pytest.mark.parametrize(("order", "shares"), [("binary", (8, 11, 17)), ("size", (9, 12, 15))])
def test_shapley_depends_on_the_stated_order(order, shares):
    model = Capacity.from_array(range(3), [0, 1, 2, 3, 4, 5, 6, 12], denominator=12, order=order)
    assert list(belief.shapley(model).values()) == [Rational(n, 36) for n in shares]


def test_integrals_and_indices_with_symbols():
    model, t = Capacity(["a", "b"], {"a": X, "b": "1/2"}), Symbol("t", positive=True)
    assert sympy.expand(belief.choquet(model, [t, -t]) - (2 * X - 1) * t) == 0
    assert belief.choquet(model, [Y, 0], assume=Y >= 0) == X * Y
    assert belief.shapley(model)["a"] == X / 2 + Rational(1, 4)
    sugeno = belief.sugeno_integral(model, [0.8, 0.3])
    assert [sugeno.subs(X, Rational(n, 10)) * 10 for n in (1, 5, 9)] == [3, 5, 8]
    assert belief.shapley(MassFunction(["a", "b"], {"a": X, ("a", "b"): 1 - X}))["b"] == (1 - X) / 2
    for integral in belief.choquet, belief.sugeno_integral:
        with pytest.raises(belief.UndecidedError):
            integral(model, [Y, 0.5])
    with pytest.raises(belief.InputError, match="from 0 to 1"):
        belief.sugeno_integral(model, [2, 0])


def test_choquet_of_a_model_without_a_table():
    class Wrapped(belief.Model):
        frame, validity = belief.Frame(range(40)), sympy.true
        _symbols, _substituted = frozenset, None
        _lower_expectation = belief.random_mass(frame, 9, rng=0)._lower_expectation

    gamble = [(7 * i) % 11 - 5 for i in range(40)]
    assert belief.choquet(Wrapped(), gamble) == Wrapped().lower_expectation(gamble)


GENERATORS = {
    belief.random_mass: oracle.belief_function,
    belief.random_bayesian: oracle.additive,
    belief.random_consonant: oracle.necessity,
    belief.random_capacity: oracle.monotone,
    belief.random_2_monotone: lambda f: oracle.k_monotone(f, 2) and oracle.monotone(f),
}


@pytest.mark.parametrize("generator", GENERATORS)
def test_generators(generator, effort):
    for seed in range(8 * effort):
        f = values(generator(range(1 + seed % 4), rng=seed))
        assert oracle.normalized(f) and GENERATORS[generator](f)
    assert generator(range(4), rng=1) == generator(range(4), rng=np.random.default_rng(1))
    assert generator(range(4), rng=1) != generator(range(4), rng=2)
    with pytest.raises(belief.InputTypeError, match="rng"):
        generator(range(4), rng="seed")


def test_what_the_generators_draw():
    rng = np.random.default_rng(0)
    kinds = {
        bool(belief.check_belief_function(belief.random_2_monotone(range(3), rng=rng)))
        for _ in range(40)
    }
    assert kinds == {True, False}
    firsts = [belief.random_bayesian(range(3), denominator=4, rng=rng)[0] for _ in range(300)]
    assert 70 < firsts.count(Rational(1, 2)) < 130  # one of the three ways to split 4
    assert [len(belief.random_mass(range(k), 7, rng=0)) for k in (3, 62, 63, 64, 500)] == [7] * 5
    for options in {"focal_sets": 8}, {"denominator": 6}, {"denominator": 10**19}:
        with pytest.raises(belief.InputError):
            belief.random_mass(range(3), **options)
