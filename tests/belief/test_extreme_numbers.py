"""Numbers so long, or so close, that sympy, FLINT or Python alone would fail or be wrong."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Interval, Rational, acos, log, sqrt

import belief
from belief.arithmetic import signs
from belief.arithmetic.approximate import as_float
from belief.arithmetic.growth import applied
from belief.arithmetic.signs.constants import finite_ball
from belief.arithmetic.signs.roots import ends_of
from belief.errors import InputError, InputTypeError, LimitError, NumberError, brief

x, y = sympy.symbols("x y")
p = sympy.Symbol("p", positive=True)
HUGE = 10**5000
TINY = Rational(1, 10**300)
BELOW_ROOT_2 = Rational(math.isqrt(2 * 10**600), 10**300)


def value_after(expression, *values):
    return belief.SetFunction(["a"], {"a": expression}).subs(*values)["a"]


def coin(chance, **options):
    return belief.MassFunction(["h", "t"], {"h": chance, "t": 1 - chance}, **options)


def pairs_worth(value):
    return belief.Capacity(range(3), lambda event: [0, 0, value, 1][len(event)])


@pytest.mark.parametrize("digits", [9, 15, 20, 30, 200])
@pytest.mark.parametrize("way", [1, -1])
def test_a_logarithm_next_to_1_keeps_its_value(digits, way):
    gap = Rational(way, 10**digits)
    assert math.isclose(float(log(1 + gap)), math.log1p(gap), rel_tol=1e-14)


def test_other_logarithms_are_left_as_they_are():
    bits = log(1 + Rational(1, 10**50), 2, evaluate=False)
    assert math.isclose(bits.evalf(), 1e-50 / math.log(2))
    assert log(x).evalf(subs={x: 0}) == log(0, evaluate=False).evalf() == -sympy.oo
    assert log(x).evalf(subs={x: 1}) == 0
    assert complex(log(-1 - TINY).evalf()) == pytest.approx(math.pi * 1j)
    assert math.isclose(log(HUGE + 1).evalf(), 5000 * math.log(10))


@pytest.mark.parametrize("digits", [10, 20, 200])
@pytest.mark.parametrize(("function", "at_one"), [(sympy.atan, math.pi / 4), (log, 0)])
def test_a_root_of_a_small_difference_makes_no_sum_zero(digits, function, at_one):
    small = sqrt(10 ** (2 * digits) + 1) - 10**digits  # about 10^-digits / 2
    value = value_after(function(1 + sqrt(x)), x, small)
    assert signs.sign(value - function(1)) == 1
    assert math.isclose(as_float(value), at_one, abs_tol=1e-5)


def test_whole_parts_and_periods_of_numbers_in_which_digits_cancel():
    small, angle = sympy.exp(Rational(1, 10**30)) - 1, acos(1 - Rational(1, 10**40))
    assert value_after(sympy.floor(y / x), {x: small, y: angle}) == 14142135623  # √2 × 10^10
    expected = math.acos(math.sin(math.log(1e-30)))
    assert math.isclose(as_float(value_after(acos(sympy.sin(log(x))), x, small)), expected)


def test_signs_that_no_ball_decides_are_left_to_sympy():
    assert (sympy.CRootOf(x**3 + x + 1, 1) + 1).is_positive is False
    assert (1 + (-2) ** Rational(1, 3)).is_positive is False
    assert (sympy.zeta(3) - 1).is_positive


def test_a_root_of_a_long_square_times_a_small_number():
    assert value_after(sqrt(x), x, 7 * (10**400 + 3) ** 2) == sqrt(7) * (10**400 + 3)


def test_the_entropy_of_a_nearly_sure_outcome():
    chance = Rational(1, 10**30)
    nats = belief.entropy(coin(chance), "deng", base=sympy.E)
    assert math.isclose(float(nats), 1e-30 * (1 + 30 * math.log(10)), rel_tol=1e-14)
    near = belief.entropy(coin(Rational(1, 2)), "deng", base=1 + Rational(1, 2**62))
    assert math.isclose(float(near), 2**62 * math.log(2), rel_tol=1e-14)


@pytest.mark.parametrize("end", [log(1 + TINY), acos(1 - TINY)])
def test_a_narrow_region_is_not_taken_for_empty(end):
    region = signs.decide(x <= end, x >= TINY / 2).region
    assert isinstance(region, Interval) and (region.start, region.end) == (TINY / 2, end)
    assert not region.left_open and not region.right_open


def test_a_region_whose_end_loses_digits():
    slope = sqrt(2) - BELOW_ROOT_2
    assert signs.sign(signs.decide(x * slope <= 1, x >= 1).region.end * slope - 1) == 0


def test_single_points_are_tested_one_by_one():
    points = sympy.Eq(x, -1) | sympy.Eq(x, 0) | sympy.Eq(x, 1)
    assert signs.decide(sympy.sin(1 / x) + sqrt(x) > 0, points).region == sympy.FiniteSet(1)
    open_question = signs.decide(sympy.asin(x) > 0, points | sympy.Eq(x, 2)).region
    assert open_question.base_set == sympy.FiniteSet(-1, 0, 1, 2)


@pytest.mark.parametrize(
    ("expression", "at", "expected"),
    [
        (sympy.Piecewise((y, x < sqrt(2)), (0, True)), BELOW_ROOT_2, y),
        (sympy.Heaviside(x - sqrt(2)), BELOW_ROOT_2, 0),
        (sympy.frac(x - sqrt(2)), BELOW_ROOT_2, BELOW_ROOT_2 - sqrt(2) + 1),
        (sympy.Mod(x, sqrt(2)), BELOW_ROOT_2, BELOW_ROOT_2),
        (sympy.floor(x * sqrt(2)), 10**200, math.isqrt(2 * 10**400)),
        (sqrt(x**2), acos(1 - TINY) - TINY, acos(1 - TINY) - TINY),
    ],
    ids=["piecewise", "step", "frac", "mod", "floor", "root"],
)
def test_subs_decides_close_cases(expression, at, expected):
    assert value_after(expression, x, at) == expected


@pytest.mark.parametrize("constant", [log(1 + TINY), acos(1 - TINY)])
def test_subs_of_one_symbol_keeps_the_right_case(constant):
    for expression, expected in [
        (sympy.Max(x, y, constant), constant),
        (sympy.Abs(y * (x - constant), evaluate=False), constant - TINY / 2),
    ]:
        partly = belief.SetFunction(["a"], {"a": expression}).subs(x, TINY / 2)
        assert signs.sign(partly.subs(y, -1)["a"] - expected) == 0


def test_a_small_positive_value_suits_a_positive_symbol():
    small = acos(1 - TINY) - TINY  # about 1.4e-150
    assert value_after(p, p, small) == small
    with pytest.raises(InputError, match="not valid"):
        value_after(p, p, -small)


def test_a_constant_is_refused_only_if_it_is_not_real():
    for real in sympy.erfinv(1 - TINY), sympy.floor(sqrt(2) * 10**200) / 10**201:
        assert belief.number(real) == real
    for other in sqrt(BELOW_ROOT_2 - sqrt(2)), (-1) ** sympy.pi, sympy.asin(2), sympy.sin(sympy.oo):
        with pytest.raises(NumberError, match="not a finite real"):
            belief.number(other)
    with pytest.raises(NumberError, match="divides by zero"):
        coin(1 / ((x + 1) ** 2 - x**2 - 2 * x - 1))


def test_a_root_of_a_product_of_close_numbers():
    value = x + x**2 / 10**100
    end = belief.check_2_monotone(pairs_worth(value)).region.sup
    assert signs.sign(value.subs(x, end) - Rational(1, 2)) == 0


@pytest.mark.parametrize("value", [x * HUGE, p**2 * (10**600 + 7)], ids=["linear", "square"])
def test_a_region_with_a_very_long_end(value):
    end = belief.check_2_monotone(pairs_worth(value)).region.end
    assert signs.sign(value.xreplace({x: end, p: end}) - Rational(1, 2)) == 0


def test_an_end_too_long_for_a_root_sign_stays_a_condition():
    condition = p**2 * (10**600 + 7) <= 1
    with belief.limits(root_bits=1000):
        assert isinstance(signs.decide(condition).region, sympy.ConditionSet)
    assert isinstance(signs.decide(condition).region, Interval)


@given(st.fractions(Fraction(1, 999), 999, max_denominator=999), st.integers(-(10**10), 10**10))
def test_a_power_with_a_long_decimal_exponent(base, digits):
    power = applied(sympy.Pow, [Rational(base), Rational(digits, 10**9)])
    assert math.isclose(float(power), float(base) ** (digits / 10**9), rel_tol=1e-12)


def test_subs_of_a_long_decimal_exponent():
    assert math.isclose(float(value_after(24**p, p, 0.876543211)), 24**0.876543211)


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        (p**x, {p: sqrt(2), x: 1000}),
        (sympy.exp(x * y), {x: 1000, y: log(2)}),
        (sympy.factorial(p), {p: 1000}),
        (sympy.gamma(p), {p: 1000}),
        (sympy.binomial(2 * p, p), {p: 1000}),
        (sqrt(p), {p: 2**1000 + 1}),
    ],
)
def test_what_subs_works_out_has_a_limit(expression, values):
    with belief.limits(power_bits=400, root_bits=400), pytest.raises(LimitError):
        value_after(expression, values)
    assert value_after(expression, values) == expression.subs(values)


@pytest.mark.parametrize(
    "power",
    [sympy.Max(2, x) ** 10**12, (HUGE * x + 1) ** 5000, (HUGE * x + y + 1) ** 190],
    ids=["constant piece", "one symbol", "two symbols"],
)
def test_a_power_too_long_to_hold_is_not_multiplied_out(power):
    assert signs.entails(sympy.true, power >= 0)


def test_one_root_is_refined_to_many_digits():
    low, high = ends_of(finite_ball(sympy.CRootOf(x**7 - 3 * x + 1, 1), 20_000))
    assert low**7 - 3 * low + 1 > 0 > high**7 - 3 * high + 1 and (high - low) * 2**20_000 < 1


def test_long_integers_in_labels_and_messages():
    shown = "100000000000...000000000007 (5,001 digits)"
    assert brief({1: Fraction(1, HUGE + 7)}) == f"{{1: Fraction(1, {shown})}}"
    assert repr(belief.vacuous([HUGE + 7, (HUGE + 7,)])).count(shown) == 2
    frame = belief.Frame.product({"a": [HUGE + 7, 1]})
    assert shown in repr(frame) and shown in repr(frame.where(a=HUGE + 7))
    assert sympy.latex(Rational(-1, HUGE)) == rf"- \frac{{1}}{{1{'0' * 5000}}}"


def test_a_root_of_a_long_polynomial_shows_without_being_evaluated():
    assert "CRootOf(" in repr(belief.sugeno_lambda([Rational(1, HUGE), "1/2", "1/3", "1/7"]))


def test_any_number_serves_as_a_limit():
    with belief.limits(sign_steps=HUGE, smt_seconds=Fraction(1, 2)):
        assert signs.sign(x**2 - x * y + y**2 + 1) == 1
    with belief.limits(table_labels=sympy.Integer(1)), pytest.raises(LimitError, match="is 1"):
        belief.Capacity(range(2), len)


def test_a_raised_limit_is_not_hidden_by_a_cache():
    never = (x**2 + y**2 < 1) & (x * y > 7)
    with belief.limits(sign_steps=0, smt_steps=0):
        signs.conjoin(never)
    with pytest.raises(InputError, match="No value"):
        signs.conjoin(never)


def test_long_text_that_is_no_number():
    with pytest.raises(NumberError):
        belief.number("1" * 10**6 + "x")


def test_conditions_that_cannot_be_used():
    with pytest.raises(InputError, match="No value"):
        coin(Rational(1, 2), assume=[x > 1, x < 0])
    evens = sympy.ImageSet(sympy.Lambda(y, 2 * y), sympy.S.Integers)
    with pytest.raises(InputTypeError, match="not a condition"):
        coin(x, assume=sympy.Contains(x, Interval(0, 1) | evens))


def test_the_callers_numpy_settings_do_not_matter():
    with np.errstate(all="raise"):
        assert len(belief.precise([1e-60 / 7, 1 / 7 + 1e-16, 6 / 7])) == 3


@pytest.mark.parametrize("kind", ["datetime64[ns]", "timedelta64[ns]"])
def test_a_fine_time_stays_a_time(kind):
    times = np.array([5, 6], kind)
    assert belief.Frame(times).index(times[1]) == 1
    assert [label.dtype for label in belief.Frame(times)] == [kind, kind]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("names", ["asin sin", "asin cos", "acos sin", "acos cos", "atan tan"])
def test_an_arc_of_an_angle_whose_digits_cancel(names, sign):
    (arc, float_arc), (wave, float_wave) = (
        (getattr(sympy, n), getattr(math, n)) for n in names.split()
    )
    angle = log(sympy.exp(Rational(1, 10**60)) - 1)
    found = value_after(sqrt(arc(sign * wave(x)) ** 2), x, angle)
    assert math.isclose(as_float(found), abs(float_arc(sign * float_wave(math.log(1e-60)))))
