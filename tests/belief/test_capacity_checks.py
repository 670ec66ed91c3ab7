import pickle
import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import sympy
from sympy import Rational, sqrt

import belief
from belief import Capacity, MassFunction, SetFunction
from tests.belief import capacity_oracles as oracle
from tests.belief.capacity_samples import (
    ABC,
    E,
    by_size,
    check,
    every_check,
    shaped_mass,
    shaped_values,
    table,
)
from tests.benchmarks.harness import Side, peak_memory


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


@pytest.mark.parametrize(
    "job", [belief.moebius, belief.zeta, belief.check_belief_function, belief.check_2_monotone]
)
def test_a_job_and_its_table_fit_in_four_tables(job):
    capacity = belief.random_mass(range(18), rng=0).to_capacity()
    given = SetFunction.unchecked(capacity.frame, capacity.table)
    assert peak_memory(Side(job, lambda: given)) <= 3 * capacity.table.numerators.nbytes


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


def test_hall_and_lawry():
    # Hall and Lawry (2004), Example 2, as quoted in improb, improb/lowprev/lowprob.py
    events = ["".join(event) for size in range(1, 5) for event in combinations("ABCD", size)]
    lower = [895, 2743, 2668, 1063, 3947, 4506, 2959, 5837, 4835, 4079]
    lower += [7248, 6224, 6072, 7502, 10000]
    masses = [895, 2743, 2668, 1063, 309, 943, 1001, 426, 1029, 348, -736, -816, -846, -775, 1748]
    given = Capacity(
        list("ABCD"), {tuple(e): Rational(v, 10000) for e, v in zip(events, lower, strict=True)}
    )
    assert [belief.moebius(given)[set(event)] * 10000 for event in events] == masses
    verdict = belief.check_belief_function(given)
    assert verdict.holds is False and verdict.verify()


def test_a_published_violation_of_2_monotonicity():
    # improb, examples/twomonotone.txt, has these four values of an independent natural extension.
    stated = {(1,): "1/5", (0, 1): "2/5", (1, 2): "2/5", (0, 1, 2): "29/50"}
    witness = belief.check_2_monotone(SetFunction(range(3), stated, default=0)).witness
    assert (set(witness.events), witness.gap) == (
        {frozenset({0, 1}), frozenset({1, 2})},
        Rational(-1, 50),
    )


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
