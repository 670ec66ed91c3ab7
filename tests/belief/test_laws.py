"""Laws of the user's own, against the built-in checks and values worked by hand."""

import pickle
from dataclasses import replace

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Interval, Rational, sqrt

import belief

ABC = ["a", "b", "c"]
x, y = sympy.symbols("x y")


def modular(a, b):
    return [a | b, a & b], [a, b]


def disjoint(a, b):
    return None if a & b else ([a | b], [a, b])


def three_way(a, b, c):
    return [a | b | c, a & b, a & c, b & c], [a, b, c, a & b & c]


def pairs(value):
    return belief.Capacity(ABC, lambda event: [0, 0, value, 1][len(event)])


@given(
    st.lists(st.integers(-1, 1), min_size=8, max_size=8),
    st.sampled_from([1, 2**62, Rational(1, 10**30), sqrt(2), x]),
)
def test_laws_agree_with_the_built_in_checks(masses, scale):
    values = [scale * sum(m for b, m in enumerate(masses) if b & a == b) for a in range(8)]
    f = belief.SetFunction.from_array(ABC, values, order="binary")
    for own, built_in in [
        (belief.check_law(f, modular), belief.check_2_monotone(f)),
        (belief.check_law(f, disjoint), belief.check_superadditive(f)),
        (belief.check_law(f, disjoint, equal=True), belief.check_additive(f)),
    ]:
        assert (own.holds, own.region) == (built_in.holds, built_in.region)
        assert own.verify()


def test_regions_and_witnesses():
    verdict = belief.check_law(pairs(x), three_way, "3-monotone")
    assert verdict.region == Interval(0, Rational(1, 3)) and verdict.verify()
    assert verdict.witness.at[x] > Rational(1, 3)
    assert not replace(verdict, region=Interval(0, Rational(1, 2))).verify()
    assert not replace(verdict, holds=True, condition=None, witness=None).verify()
    assert belief.check_law(pairs(x), three_way, assume=x < Rational(1, 4)).holds
    assert pickle.loads(pickle.dumps(verdict)).verify()
    assert "3-monotone" in str(belief.table(verdict))


def test_two_parameters():
    family = belief.Capacity(["a", "b"], {"a": x, "b": y})
    verdict = belief.check_law(family, modular)
    assert verdict.verify()
    for second, holds in (Rational(1, 2), True), (Rational(2, 3), False):
        assert verdict.condition.subs({x: Rational(1, 2), y: second}) == holds


def test_a_failure_past_the_first_batch_and_events_written_by_hand():
    def last(a, b):
        return ([], [{0}, 0]) if len(a) == 6 and b == {4} else None

    verdict = belief.check_law(belief.bayesian(["1/6"] * 6), last)
    assert verdict.witness.events == (frozenset(range(6)), frozenset({4})) and verdict.verify()
    assert repr(verdict.witness) == "0 ≥ f({0}) + f({0}) fails: 0 < 1/3."


@pytest.mark.parametrize(
    ("law", "message"),
    [
        (lambda a, b: (a, b), "two lists"),
        (lambda a: True, "two lists"),
        (lambda a: ([a], [{"z"}]), "z"),
        (lambda *events: None, "one argument for each"),
        ("a <= b", "one argument for each"),
        (lambda a, b, c, d, e, f, g, h, i: None, "law_cases"),
    ],
)
def test_a_bad_law_is_refused(law, message):
    with pytest.raises(belief.CredalkitError, match=message):
        belief.check_law(pairs(0), law)
