import pickle
import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy import Interval, Rational, Symbol, sqrt

import belief
from belief import Capacity, MassFunction, SetFunction
from tests.belief import capacity_oracles as oracle

ABC = ["a", "b", "c"]
E, X, Y = sympy.symbols("e x y")
PLAIN = (
    "monotone belief_function superadditive subadditive additive symmetric necessity possibility"
)
CHECKS = [(name, ()) for name in PLAIN.split()] + [
    (name, (k,)) for name in ("k_monotone", "k_alternating", "k_additive") for k in (1, 2, 3)
]
every_check = pytest.mark.parametrize(("name", "orders"), CHECKS)


def check(name, subject, orders=(), **options):
    return getattr(belief, f"check_{name}")(subject, *orders, **options)


def table(values, kind=SetFunction, **options):
    return kind.from_array(range(oracle.size_of(values)), values, order="binary", **options)


def by_size(*values, **options):
    return Capacity(ABC, lambda event: values[len(event)], **options)


def shaped_values(rng, size):
    """Set functions that have, or nearly have, each of the properties."""
    masks = range(1 << size)
    levels = [rng.randint(0, 3) for _ in range(size + 1)]
    shape = rng.randrange(5)
    if shape == 0:
        values = [levels[mask.bit_count()] for mask in masks]
    elif shape == 1:
        values = [max([0] + [levels[i] for i in range(size) if mask >> i & 1]) for mask in masks]
    else:
        most = rng.randint(1, size)
        weights = [0, 1, 2, 2, -1][: 2 + shape - 1]
        values = oracle.zeta([rng.choice(weights) * (0 < m.bit_count() <= most) for m in masks])
    if rng.random() < 0.4:
        values = [values[-1] - value for value in values[::-1]]
    if rng.random() < 0.3:
        values[rng.choice(masks)] += rng.choice([-1, 1])
    return [Fraction(value, values[-1] or 1) for value in values]


def shaped_mass(rng, size):
    pools = [
        range(1, 1 << size),
        [1 << i for i in range(size)],
        [(2 << i) - 1 for i in range(size)],
    ]
    pool = rng.choice(pools)
    masks = rng.sample(pool, rng.randint(1, min(len(pool), 4)))
    weights = [rng.choice([1, 1, 2]) for _ in masks]
    return MassFunction.from_masks(range(size), masks, weights, normalize=True)


@every_check
def test_tables_agree_with_the_definition(name, orders, effort):
    rng, seen = random.Random(1), set()
    for _ in range(60 * effort):
        values = shaped_values(rng, rng.randint(1, 4))
        verdict = check(name, table(values), orders)
        assert verdict.holds == getattr(oracle, name)(values, *orders), values
        assert verdict.verify() and str(verdict)
        flipped = replace(verdict, holds=not verdict.holds, condition=None, witness=None)
        assert not flipped.verify()
        seen.add(verdict.holds)
    assert seen == {True, False}


@every_check
def test_masses_agree_with_the_definition(name, orders, effort):
    rng = random.Random(2)
    for _ in range(25 * effort):
        mass = shaped_mass(rng, rng.randint(1, 3))
        verdict = check(name, mass, orders)
        values = mass.to_capacity().to_array(order="binary")
        assert verdict.holds == getattr(oracle, name)(values, *orders), mass
        assert verdict.verify()
        assert not replace(verdict, holds=not verdict.holds, condition=None, witness=None).verify()


@every_check
@pytest.mark.parametrize("scale", [2**29, 2**61, 10**40, sqrt(2)])
def test_every_kind_of_number(name, orders, scale):
    rng = random.Random(3)
    for _ in range(4):
        values = [scale * rng.randint(-3, 3) for _ in range(8)]
        verdict = check(name, table(values), orders)
        assert verdict.holds == getattr(oracle, name)(values, *orders)
        assert verdict.verify()


def test_unrelated_denominators():
    primes = list(sympy.primerange(10**6, 10**6 + 2000))
    values = [Fraction(mask.bit_count() ** 2) + Fraction(1, primes[mask]) for mask in range(64)]
    for name, verdict in belief.properties(table(values)).items():
        assert verdict.holds == (name in ("monotone", "2-monotone")), name
        assert verdict.verify()


@pytest.mark.parametrize("size", [11, 14])
def test_one_fault_is_found_wherever_it_lies(size, effort):
    rng = np.random.default_rng(4)
    sizes = np.bitwise_count(np.arange(1 << size)).astype(np.int64)
    for first in range(size):
        second = int(rng.choice([i for i in range(size) if i != first]))
        pair = 1 << first | 1 << second
        values = sizes * (sizes - 1) // 2 - 2 * (np.arange(1 << size) & pair == pair)
        verdict = belief.check_2_monotone(table(values))
        a, b = verdict.witness.events
        assert a ^ b == {first, second} and verdict.verify()
    for _ in range(5 * effort):
        values = 2 * sizes**3
        values[int(rng.integers(1, (1 << size) - 1))] += 10**4
        for name, orders in ("monotone", ()), ("k_monotone", (2,)), ("k_monotone", (3,)):
            verdict = check(name, table(values), orders)
            assert verdict.holds is False and verdict.verify()


def test_superadditivity_beyond_one_batch():
    size = 11
    sizes = np.bitwise_count(np.arange(1 << size)).astype(np.int64)
    values = sizes // 2 * 2
    verdict = belief.check_superadditive(table(values))
    assert verdict.holds and verdict.verify() and not belief.check_2_monotone(table(values))
    values[0b11000000011] -= 1
    verdict = belief.check_superadditive(table(values))
    assert verdict.witness.gap == -1 and verdict.verify()
    assert not replace(verdict, holds=True, condition=None, witness=None).verify()


def test_masses_that_would_wrap_around():
    values = [0] + [2**60 * (mask.bit_count() >= 4) for mask in range(1, 256)]
    masses = oracle.moebius(values)
    assert max(masses) > 2**63
    assert belief.moebius(table(values)).to_array(order="binary") == masses
    for top in 2**27, 2**59:
        verdict = belief.check_belief_function(
            table([top * (v > 0) for v in values], denominator=top)
        )
        assert (len(verdict.witness.event), verdict.witness.mass) == (5, -4) and verdict.verify()


def test_transforms_and_order(effort):
    rng = random.Random(5)
    for _ in range(30 * effort):
        values = shaped_values(rng, rng.randint(1, 4))
        function = table(values)
        assert belief.moebius(function).to_array(order="binary") == oracle.moebius(values)
        assert belief.zeta(belief.moebius(function)) == function
        assert belief.conjugate(function) == table([values[-1] - v for v in values[::-1]])
        order = max(k for k in range(5) if k == 0 or oracle.k_monotone(values, k))
        assert belief.monotonicity_order(function) == (sympy.oo if order == 4 else order)


def test_published_masses():
    # improb, improb/lowprev/lowprob.py
    pairs = by_size(0, 0, "1/2", 1)
    witness = belief.check_belief_function(pairs).witness
    assert (witness.event, witness.mass) == (set(ABC), Rational(-1, 2))
    assert belief.monotonicity_order(pairs) == 2
    # improb, examples/mobius.txt
    envelope = table([0, 0, 0, 0, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 2], Capacity, denominator=2)
    doubled = [0, 0, 0, 0, 0, 1, 1, -1, 0, 1, 1, -1, 0, -1, -1, 2]
    assert belief.moebius(envelope) == table(doubled, denominator=2)
    assert belief.choquet(envelope, [2, 0, 1, 1]) == Rational(1, 2)
    assert [belief.check_k_monotone(envelope, k).holds for k in (2, 3, 4, 99)] == [False] * 4


def test_masses_on_a_large_frame_need_no_table():
    frame = range(3000)
    mass = MassFunction(frame, {7: 0.5, (7, 2999): 0.25, tuple(frame): 0.25})
    report = belief.properties(mass)
    true = {"monotone", "superadditive", "2-monotone", "belief function", "necessity measure"}
    assert {name for name, verdict in report.items() if verdict} == true
    assert all(verdict.verify() for verdict in report.values()) and report.order == sympy.oo


@every_check
def test_tampered_witnesses_are_refused(name, orders):
    verdict = check(
        name, table([0, 5, 2, 3, 1, 9, 1, 4, 2, 0, 7, 3, 9, 1, 0, 8], denominator=8), orders
    )
    witness = verdict.witness
    if hasattr(witness, "mass"):
        changes = [{"mass": witness.mass - 1}, {"event": frozenset()}, {"event": {"unknown"}}]
    else:
        changes = [{field: getattr(witness, field) - 1} for field in ("gap", "left", "right")]
        changes += [{"events": (frozenset(),) * n} for n in range(3)] + [{"events": None}]
    forged = [replace(witness, **change) for change in [*changes, {"at": {E: 1}}, {"law": "x"}]]
    assert pickle.loads(pickle.dumps(verdict)).verify()
    assert not any(replace(verdict, witness=w).verify() for w in [*forged, None, "text"])
    assert not replace(verdict, holds=True).verify()


def test_a_witness_of_another_property_is_refused():
    pairs = by_size(0, 0, "1/2", 1)
    for other in belief.check_k_monotone(pairs, 3), belief.check_belief_function(pairs):
        forged = replace(belief.check_2_monotone(pairs), holds=False, condition=None)
        assert not replace(forged, witness=other.witness).verify()


def test_a_fault_in_a_recheck_is_not_hidden():
    with pytest.raises(ZeroDivisionError):
        belief.Verdict("anything", True, None, lambda _: 1 / 0).verify()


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


def test_capacities_are_validated():
    with pytest.raises(belief.PropertyError, match=r"f\(\{a, b\}\) ≥ f\(\{a\}\)") as raised:
        Capacity(ABC, {"a": 0.5}, default=0)
    assert raised.value.witness.events == ({"a"}, {"a", "b"})
    for values in (0, 0, 0, 2), (1, 1, 1, 1), (0, sqrt(2), 1, 1), (0, 2 + E**2, 1, 1):
        with pytest.raises(belief.PropertyError) as raised:
            by_size(*values)
        assert raised.value.witness.gap != 0
    with pytest.raises(belief.InputError, match=r"Interval\(0, 1\)"):
        by_size(0, 0, E, 1).subs(E, 2)
    with pytest.raises(belief.InputError):
        by_size(0, 0, E, 1, assume=E > 1)


@pytest.mark.parametrize("value", ["3/4", E])
def test_bounds_and_masses_need_their_premise(value):
    steep = by_size(0, 0, value, 1)
    assert not steep.two_monotone
    for ask in steep.lower_probability, steep.upper_probability:
        with pytest.raises(belief.PropertyError, match=r"credal\.core") as raised:
            ask("a")
        assert raised.value.witness.gap < 0
    with pytest.raises(belief.PropertyError, match=r"credal\.core"):
        steep.lower_expectation([1, 2, 3])
    with pytest.raises(belief.PropertyError) as raised:
        steep.to_mass()
    assert raised.value.witness.mass < 0
    assert pickle.loads(pickle.dumps(steep)) == steep


def test_bounds_and_masses_with_their_premise():
    mild = by_size(0, 0, E, 1, assume=Rational(1, 3) >= E)
    assert mild.lower_expectation([0, 1, 2]) == E and mild.to_mass()[ABC] == 1 - 3 * E


def test_bad_arguments_and_limits():
    pairs = by_size(0, 0, "1/2", 1)
    for k in 0, -1, 1.5:
        with pytest.raises(belief.InputError, match="k must be"):
            belief.check_k_monotone(pairs, k)
    with pytest.raises(belief.InputTypeError):
        belief.check_monotone([0, 1])
    with pytest.raises(belief.InputError, match="empty set"):
        belief.check_monotone(MassFunction(ABC, {(): 0.5, "a": 0.5}))
    with belief.limits(inequalities=3), pytest.raises(belief.LimitError):
        belief.check_2_monotone(pairs)
