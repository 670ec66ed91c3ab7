"""Jobs that used to stall or to fill the memory: each is answered, or refused by a named limit."""

import itertools
from functools import reduce

import numpy as np
import pytest
import sympy
from flint import fmpz_poly
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, cosh, exp, log
from sympy.polys import rootisolation

import belief
import credal
from belief import LimitError, SetFunction
from belief.arithmetic import signs
from belief.arithmetic.signs import cases
from belief.arithmetic.signs.root_count import below_positive_roots

x = sympy.Symbol("x")
LONG = 10**300 + 7
LABELS = range(12)
SHORT_SHARES = [Rational(2**place, 4095) for place in LABELS]
LONG_SHARES = [Rational(LONG // 13 + place, LONG) for place in range(11)]
LONG_SHARES.append(1 - sum(LONG_SHARES))


def pairs(value, assume=None):
    """2-monotone exactly where the value is at most 1/2."""
    return belief.Capacity(range(3), lambda event: [0, 0, value, 1][len(event)], assume=assume)


def mignotte(degree, scale):
    return pairs(Rational(1, 2) + x**degree - 2 * (scale * x - 1) ** 2)


def nested(function, depth):
    return reduce(lambda inner, _: function(inner), range(depth), x)


def counted(monkeypatch, owner, name, most):
    """Fail at the call after the `most`-th."""
    usual, calls = getattr(owner, name), itertools.count()

    def call(*arguments, **options):
        assert next(calls) < most
        return usual(*arguments, **options)

    monkeypatch.setattr(owner, name, call)


def test_close_roots_are_parted_in_few_steps(monkeypatch):
    counted(monkeypatch, rootisolation, "dup_step_refine_real_root", 3000)
    region = belief.check_2_monotone(mignotte(12, 10)).region
    # x^6 = ±√2 (10x - 1) at 1/10 ± 7.07e-8, to first order.
    offsets = [Rational(step, 10**9) for step in (-71, -70, 0, 70, 71)]
    inside = [Rational(1, 10) + offset in region for offset in offsets]
    assert inside == [True, False, False, False, True]


def test_closer_roots_leave_a_condition(monkeypatch):
    counted(monkeypatch, cases, "polynomial_point", 0)
    verdict = belief.check_2_monotone(mignotte(140, 10**10))
    assert verdict.holds is None
    assert isinstance(verdict.region, sympy.ConditionSet)


def test_the_limit_on_close_roots_can_be_changed():
    with belief.limits(root_steps=1000):
        assert isinstance(belief.check_2_monotone(mignotte(6, 10)).region, sympy.ConditionSet)
    assert isinstance(belief.check_2_monotone(mignotte(6, 10)).region, sympy.Union)


@given(st.lists(st.integers(-(10**6), 10**6).filter(bool), min_size=1, max_size=6))
def test_the_bound_is_below_every_positive_root(roots):
    polynomial = reduce(lambda p, root: p * fmpz_poly([-root, 1]), roots, fmpz_poly([1]))
    bound = below_positive_roots(polynomial.coeffs())
    assert all(bound < root for root in roots if root > 0)


@pytest.mark.parametrize(
    "function, value", [(exp, 2), (exp, 10**100), (cosh, 2), (lambda e: 2**e, sympy.pi)]
)
def test_a_tower_is_refused(function, value):
    with pytest.raises(LimitError, match="sign_bits"):
        pairs(1 / (1 + nested(function, 6))).subs(x, value)


def test_a_low_tower_is_worked_out():
    assert pairs(1 / (1 + nested(exp, 3))).subs(x, 5)[{0, 1}] == 1 / (1 + exp(exp(exp(5))))


def test_conditions_have_to_end():
    with pytest.raises(LimitError, match="listed_conditions"):
        pairs(x, assume=itertools.repeat(x > 0))
    assert pairs(x, assume=iter([x > 0] * 5000)).validity == (x > 0) & (x <= 1)
    circle = []
    circle.append(circle)
    with pytest.raises(LimitError, match="nesting_depth"):
        pairs(x, assume=circle)


def test_deep_expressions_are_refused():
    deep = nested(lambda inner: sympy.sin(inner, evaluate=False), 400)
    with pytest.raises(LimitError, match="400 levels"):
        pairs(deep)
    with pytest.raises(LimitError, match="401 levels"):
        pairs(x, assume=sympy.Gt(deep, 0, evaluate=False))
    with belief.limits(nesting_depth=120):
        horner = SetFunction([1], {1: nested(lambda inner: (inner + 1) * x, 60)})
    assert horner[1] == sum(x**power for power in range(1, 62))


def test_the_logarithm_of_a_long_number_needs_no_test_for_primes(monkeypatch):
    counted(monkeypatch, sympy.ntheory.primetest, "isprime", 0)
    model = SetFunction([1], {1: log(x)})
    for whole in range(10**5000 + 1, 10**5000 + 41, 2):  # sympy takes its way at random
        assert model.subs(x, Rational(1, whole))[1] == -log(whole)


def test_plainly_needed_inequalities_take_no_search(monkeypatch):
    counted(monkeypatch, cases, "linear_point", 5)
    chain = sympy.symbols("s:60")
    rises = [high - low for low, high in itertools.pairwise(chain)]
    assert len(signs.require(sympy.true, rises, ">=", "").args) == 59


def test_implied_inequalities_still_go():
    a, b, c = sympy.symbols("a b c")
    short = signs.require(sympy.true, [b - a, c - b, c - a], ">=", "")
    assert short == signs.require(sympy.true, [b - a, c - b], ">=", "")


def shared():
    return SetFunction(LABELS, {}, default=LONG)


LONG_TABLES = {
    "sums of masses": lambda: belief.precise(LONG_SHARES).to_capacity(),
    "a distribution": lambda: belief.distortion(LONG_SHARES, lambda p: p),
    "a distortion": lambda: belief.distortion(SHORT_SHARES, lambda p: p + p * (1 - p) / LONG),
    "a formula": lambda: SetFunction(LABELS, lambda event: LONG + sum(event)),
    "one denominator": lambda: SetFunction.from_array(
        LABELS, [*range(4095), Rational(1, LONG)], order="binary"
    ),
    "a factor": lambda: SetFunction.from_array(
        LABELS, np.arange(4096), denominator=Rational(1, LONG), order="binary"
    ),
    "one shared number": lambda: belief.moebius(shared()),
    "one number that spreads": lambda: belief.zeta(SetFunction(LABELS, {0: LONG}, default=0)),
    "the frame's value": lambda: belief.conjugate(
        SetFunction(LABELS, {(*LABELS,): LONG}, default=0)
    ),
    "a λ-measure": lambda: belief.sugeno_lambda(SHORT_SHARES, 10**50),
    "points": lambda: credal.lower_envelope(
        credal.CredalSet.from_vertices(LABELS, [LONG_SHARES, SHORT_SHARES])
    ),
    "intervals": lambda: credal.lower_envelope(
        credal.CredalSet.from_intervals(LABELS, [share / 2 for share in LONG_SHARES])
    ),
}


@pytest.mark.parametrize("name", LONG_TABLES)
def test_the_length_of_a_table_is_limited(name):
    with belief.limits(table_bits=10**6), pytest.raises(LimitError, match="table_bits"):
        LONG_TABLES[name]()
    assert len(LONG_TABLES[name]()) == 4096
