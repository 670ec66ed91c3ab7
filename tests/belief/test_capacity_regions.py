"""Verdicts on models with parameters."""

import random
from dataclasses import replace

import pytest
import sympy
from sympy import Interval, Rational, Symbol, sqrt

import belief
from belief import MassFunction, SetFunction
from tests.belief import capacity_oracles as oracle
from tests.belief.capacity_samples import (
    E,
    X,
    Y,
    by_size,
    check,
    every_check,
    shaped_values,
    table,
)

SHAPES = [
    lambda a, b: a + b * E,
    lambda a, b: a + b * E**2,
    lambda a, b: a + b / (1 + E),
    lambda a, b: a + b / (2 - E),
    lambda a, b: sympy.Max(a, b * E),
    lambda a, b: a + abs(E - b),
    lambda a, b: sympy.Piecewise((a, b > E), (E, True)),
]


def assert_agrees_with_numbers(name, orders, subject, verdict):
    ends = [end for end in verdict.region.boundary if end.is_Rational]
    for value in {*ends, *(Rational(n, 2) for n in range(-3, 4))}:
        if subject.validity.subs(E, value):
            point = belief.capacity.as_set_function(subject.subs(E, value))
            expected = getattr(oracle, name)(point.to_array(order="binary"), *orders)
            assert (value in verdict.region) == bool(verdict.condition.subs(E, value)) == expected
        else:
            assert value not in verdict.region


@every_check
def test_regions_agree_with_numbers(name, orders, effort):
    rng = random.Random(name + str(orders))
    for shape in SHAPES * effort:
        values = [Rational(value) for value in shaped_values(rng, 3)]
        for mask in rng.sample(range(1, 8), 2):
            values[mask] = shape(values[mask], Rational(rng.choice([-2, -1, 1, 2]), 2))
        subject = table(values)
        if subject.parameters:
            verdict = check(name, subject, orders)
            assert not verdict.undecided and verdict.verify(), values
            assert (verdict.witness is None) == (verdict.holds is True)
            assert_agrees_with_numbers(name, orders, subject, verdict)


@every_check
def test_regions_of_masses_agree_with_numbers(name, orders, effort):
    rng = random.Random(6)
    for _ in range(4 * effort):
        masks = rng.sample(range(1, 8), 3)
        mass = MassFunction.from_masks(range(3), masks, [E / 2, E / 2, 1 - E])
        verdict = check(name, mass, orders)
        assert verdict.verify() and verdict.region == check(name, mass.to_capacity(), orders).region
        assert_agrees_with_numbers(name, orders, mass, verdict)


def test_algebraic_end_points():
    verdict = belief.check_2_monotone(by_size(0, 0, E**2, 1))
    assert verdict.region == Interval(-sqrt(2) / 2, sqrt(2) / 2) and verdict.verify()
    assert not replace(verdict, region=Interval.Ropen(-sqrt(2) / 2, sqrt(2) / 2)).verify()
    quintic = belief.check_2_monotone(by_size(0, 0, E**5 + E, 1))
    assert sympy.minimal_polynomial(quintic.region.sup, X) == 2 * X**5 + 2 * X - 1
    assert quintic.verify()


def test_wrong_symbolic_verdicts_are_refused():
    verdict = belief.check_2_monotone(by_size(0, 0, E, 1))
    half, hair = Rational(1, 2), Rational(1, 10**30)
    regions = [
        Interval(0, half + hair),
        Interval.Ropen(0, half),
        Interval(-1, half),
        Interval(0, half) - sympy.FiniteSet(Rational(1, 7)),
        Interval(0, half) | sympy.FiniteSet(sqrt(2) / 2),
        sympy.EmptySet,
        None,
    ]
    changes = [{"region": region} for region in regions] + [
        {"condition": half > E},
        {"condition": half + hair >= E, "region": regions[0]},
        {"holds": True, "condition": None, "witness": None, "region": Interval(0, 1)},
        {"holds": False, "condition": None, "region": sympy.EmptySet},
        {"witness": replace(verdict.witness, at={E: Rational(1, 4)})},
        {"witness": replace(verdict.witness, at={E: Rational(2)})},
    ]
    assert verdict.verify() and not any(replace(verdict, **c).verify() for c in changes)
    always = belief.check_2_monotone(verdict.subject, assume=half >= E)
    assert always.holds and always.verify() and not replace(always, holds=None).verify()


def test_several_parameters():
    two = by_size(0, X, Y, 1)
    verdict = belief.check_belief_function(two)
    assert verdict.holds is None and verdict.region is None and verdict.verify()
    for x, y in [(Rational(i, 6), Rational(j, 6)) for j in range(7) for i in range(j + 1)]:
        values = two.subs({X: x, Y: y}).to_array(order="binary")
        assert bool(verdict.condition.subs({X: x, Y: y})) == oracle.belief_function(values)
    witness = verdict.witness
    assert belief.moebius(two.subs(witness.at))[witness.event] == witness.mass < 0
    for condition in Y >= 2 * X, verdict.condition & (X > 0):
        assert not replace(verdict, condition=condition).verify()


def test_radicals_and_whole_parameters():
    verdict = belief.check_2_monotone(by_size(0, 0, sqrt(E), 1))
    assert verdict.region == Interval(0, Rational(1, 4)) and verdict.verify()
    assert not replace(verdict, region=Interval(0, Rational(1, 5))).verify()
    n = Symbol("n", integer=True, positive=True)
    verdict = belief.check_belief_function(by_size(0, 0, 1 / n, 1))
    assert [v in verdict.region for v in (2, 3, Rational(7, 2))] == [False, True, False]
    assert verdict.verify()


def test_a_denominator_that_is_negative_where_valid():
    share = 1 / (2 - E)
    mass = MassFunction(["a", "b"], {"a": share, "b": 1 - share})
    for subject in mass, mass.to_capacity():
        for name in "necessity", "possibility":
            verdict = check(name, subject)
            assert verdict.region == sympy.FiniteSet(1) and verdict.verify()


@belief.limits(sign_steps=2000)
def test_what_is_not_settled_is_undecided():
    # The two values are equal throughout, but no method here can prove that.
    values = {"a": sympy.gamma(X + 1), "b": X * sympy.gamma(X)}
    verdict = belief.check_symmetric(SetFunction(["a", "b"], values, default=0), assume=X > 1)
    assert verdict.holds is None and verdict.undecided and verdict.witness is None
    assert str(verdict).startswith("Undecided")
    with pytest.raises(belief.UndecidedError):
        bool(verdict)
    everywhere = belief.check_monotone(table([0, 0]), assume=[X > 1, verdict.subject.validity])
    assert verdict.verify()
    with pytest.raises(belief.UndecidedError):
        replace(
            verdict, holds=True, condition=None, region=everywhere.region, undecided=False
        ).verify()


def test_poles_are_not_valid():
    for pole in 1 / E, sympy.Max(1 / E, 0):
        verdict = belief.check_symmetric(SetFunction(["a", "b"], {"a": pole, "b": pole}, default=0))
        assert verdict.holds and 0 not in verdict.region and verdict.verify()


def test_assuming_about_a_numeric_subject():
    for value, holds in ("1/2", True), ("3/4", False):
        verdict = belief.check_2_monotone(by_size(0, 0, value, 1), assume=E > 0)
        assert verdict.holds is holds and verdict.verify()


@every_check
def test_conditions_on_two_parameters_agree_with_numbers(name, orders, effort):
    rng = random.Random(name + str(orders))
    for term in rng.sample([X, X * Y, sympy.Max(X, Y), X / (1 + Y)] * effort, 2 * effort):
        values = [Rational(value) for value in shaped_values(rng, 3)]
        first, second = rng.sample(range(1, 7), 2)
        values[first] += term
        values[second] -= Y
        subject = table(values, assume=Y > -1)
        verdict = check(name, subject, orders)
        assert not verdict.undecided and verdict.verify(), values
        points = [
            {X: Rational(rng.randint(-4, 4), 4), Y: Rational(rng.randint(-3, 4), 4)}
            for _ in range(4)
        ]
        for point in [{X: sympy.S.Zero, Y: sympy.S.Zero}, *points]:
            expected = getattr(oracle, name)([value.subs(point) for value in values], *orders)
            assert verdict.condition.subs(point) == expected, (values, point)


@every_check
@pytest.mark.parametrize("other", [0, X], ids=["one parameter", "two"])
def test_tampered_symbolic_verdicts_are_refused(name, orders, other):
    # At 0 this is certainty of the first label, which has every property but symmetry.
    base = [Rational(mask.bit_count(), 3) if name == "symmetric" else mask & 1 for mask in range(8)]
    base[6] += E + other
    verdict = check(name, table(base), orders)
    if (name, orders) == ("k_additive", (3,)):  # true of everything on three labels
        assert verdict.verify() and not replace(verdict, holds=False, condition=None).verify()
        return
    witness = verdict.witness
    number = "mass" if hasattr(witness, "mass") else "gap"
    forged = [
        {"at": dict.fromkeys(witness.at, sympy.S.Zero)},
        {"at": {}},
        {number: getattr(witness, number) - 1},
    ]
    changes = [{"witness": replace(witness, **change)} for change in forged] + [
        {"holds": True, "condition": None, "witness": None},
        {"holds": False, "condition": None},
        {"condition": verdict.condition | (E > 7) | (E < -7)},
        {"condition": verdict.condition & sympy.Ne(E, 0)},
        {"region": Interval(5, 6)},
        {"claim": "something else"},
    ]
    assert verdict.holds is None and verdict.verify()
    assert not any(replace(verdict, **change).verify() for change in changes)


@pytest.mark.parametrize(
    ("declared", "inside", "outside"),
    [
        ({"extended_positive": True}, 3, 0),
        ({"nonzero": True}, 3, 0),
        ({"integer": False}, Rational(5, 2), 2),
        ({"rational": True}, 2, sqrt(2)),
        ({"even": True}, 2, 1),
    ],
)
def test_regions_honour_what_a_symbol_declares(declared, inside, outside):
    verdict = belief.check_2_monotone(by_size(0, 0, Symbol("t", **declared) / 6, 1))
    found = [verdict.region.contains(value) for value in (inside, outside, 4)]
    assert [sympy.ask(answer) for answer in found] == [True, False, False]
    assert verdict.verify()


def test_an_assumption_on_a_namesake_is_refused():
    with pytest.raises(belief.InputError, match="not the model's e"):
        belief.check_2_monotone(by_size(0, 0, E, 1), assume=Symbol("e", positive=True) < 1)
