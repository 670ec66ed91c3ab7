"""The three inclusions against their definitions, and their proofs against tampering."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
import sympy
from hypothesis import given

import belief
from tests.belief import evidence_oracles as oracle
from tests.belief.evidence_oracles import mass, plain, sources

CHECKS = [belief.check_pl_inclusion, belief.check_q_inclusion, belief.check_specialization]
x, y = sympy.symbols("x y")


def expected(first, second):
    one, other, every = plain(first), plain(second), oracle.events(first.frame.labels)
    hall = (
        sum(map(one.get, family)) <= sum(v for b, v in other.items() if any(a <= b for a in family))
        for family in oracle.events(list(one))
    )
    orders = (oracle.plausibility, oracle.commonality)
    return [*(all(f(one, a) <= f(other, a) for a in every) for f in orders), all(hall)]


@given(sources(least=2, most=2, sizes=(2, 3, 4)))
def test_verdicts_follow_the_definitions(given):
    for pair in (given, [given[0], belief.discount(given[1], rate=0.7)]):
        for check, holds in zip(CHECKS, expected(*pair), strict=True):
            verdict = check(*pair)
            assert verdict.holds is holds and pickle.loads(pickle.dumps(verdict)).verify()
            opposite = {"holds": not holds, "condition": None, "witness": None, "certificate": None}
            assert not replace(verdict, **opposite).verify()


@pytest.mark.parametrize("check", CHECKS)
@given(sources(least=2, most=2))
def test_a_conjunction_is_included_in_its_source(check, given):
    verdict = check(belief.conjunctive(given), given[0])
    assert verdict.holds and verdict.verify()


def test_the_orders_differ():
    pairs = [
        (mass("abc", ab=0.5, ac=0.5), mass("abc", a=0.5, abc=0.5)),
        (mass("abc", a=0.5, abc=0.5), mass("abc", ab=0.5, ac=0.5)),
    ]
    found = [[check(*pair).holds for check in CHECKS] for pair in pairs]
    assert (
        found == [expected(*pair) for pair in pairs] == [[False, True, False], [True, False, False]]
    )


@pytest.mark.parametrize("check", CHECKS)
def test_a_changed_witness_is_rejected(check):
    verdict = check(mass("abc", a=0.2, abc=0.8), mass("abc", a=0.5, abc=0.5))
    witness, other = verdict.witness, frozenset("a")
    place = {"events": (other,)} if check is belief.check_specialization else {"event": other}
    assert verdict.verify()
    for change in (place, {"first": sympy.S.One}, {"second": sympy.S.Zero}, {"at": {x: 1}}):
        assert not replace(verdict, witness=replace(witness, **change)).verify()
    assert not replace(verdict, witness="a").verify()
    assert not replace(verdict, subject=verdict.subject[::-1]).verify()


def test_a_changed_claim_or_subject_is_rejected():
    pair = mass("abc", a=0.5, abc=0.5), mass("abc", ab=0.5, ac=0.5)
    verdict = belief.check_pl_inclusion(*pair)
    assert verdict.holds and verdict.verify()
    for claim in [*(check(*pair).claim for check in CHECKS[1:]), "2-monotone"]:
        assert not replace(verdict, claim=claim).verify()
    same_masks = mass("cba", cb=0.5, ca=0.5)
    assert not belief.check_pl_inclusion(pair[0], same_masks)
    for subject in [(pair[0], same_masks), pair[:1], pair[0], None]:
        assert not replace(verdict, subject=subject).verify()
    assert not replace(verdict, undecided=True).verify()


def test_a_changed_flow_is_rejected():
    verdict = belief.check_specialization(mass("abc", a=0.5, b=0.5), mass("abc", ac=0.5, bc=0.5))
    one, two = verdict.certificate
    crossed = (one._replace(target=two.target), two._replace(target=one.target))
    negative = (one, two, one._replace(mass=1), one._replace(mass=-1))
    assert verdict.verify()
    for flow in (None, (one,), (one, two, two), crossed, negative, "flow"):
        assert not replace(verdict, certificate=flow).verify()


@pytest.mark.parametrize("check", CHECKS)
def test_symbols(check):
    family, fixed = mass("abc", a=x, abc=1 - x), mass("abc", ab=0.25, abc=0.75)
    verdict = check(family, fixed)
    assert (verdict.holds, verdict.region) == (None, sympy.Interval(sympy.Rational(1, 4), 1))
    assert verdict.verify() and verdict.witness.at[x] < 0.25
    assert not replace(verdict, condition=x >= sympy.S.Half).verify()
    assert not replace(verdict, region=sympy.Interval(0, 1)).verify()
    assert not replace(verdict, holds=False, condition=None, region=None).verify()
    assert not replace(verdict, holds=True, condition=None, witness=None).verify()
    assumed = check(family, fixed, assume=x >= sympy.S.Half)
    assert assumed.holds and assumed.verify()
    assert not replace(assumed, assume=sympy.true).verify()
    always = check(family, belief.discount(family, rate=y))
    assert always.holds and always.verify()
    root = check(family.subs(x, sympy.sqrt(2) / 6), fixed)
    assert root.holds is False and root.witness is not None and root.verify()


@pytest.mark.parametrize("check", CHECKS)
def test_too_many_events_to_try(check):
    rng = np.random.default_rng(0)
    m = belief.MassFunction.from_masks(
        range(60), rng.integers(1, 2**60, 80), [1] * 80, denominator=80
    )
    wider = belief.discount(m, rate=0.5)
    with belief.limits(lattice_steps=10_000):
        verdicts = check(m, wider), check(wider, m)
    assert [(v.holds, v.verify()) for v in verdicts] == [(True, True), (False, True)]
