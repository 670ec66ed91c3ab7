"""Signs, regions and validity, on cases that can be worked out by hand."""

import pickle
import sys
from itertools import combinations

import pytest
import sympy
from sympy import (
    Abs,
    CRootOf,
    Eq,
    FiniteSet,
    Interval,
    Max,
    Min,
    Ne,
    Piecewise,
    Range,
    Rational,
    Symbol,
    Union,
    exp,
    false,
    log,
    oo,
    pi,
    sqrt,
    true,
)

from belief.arithmetic.signs import (
    conjoin,
    decide,
    decide_all,
    entails,
    maximum,
    minimum,
    ordering,
    read_condition,
    require,
    sign,
    substitute,
)
from belief.budget import limits
from belief.errors import InputError, InputTypeError

x, y, z = sympy.symbols("x y z")
s = Symbol("s", positive=True)
d = Symbol("d", nonnegative=True)
n = Symbol("n", integer=True, positive=True)
HALF = Rational(1, 2)
SQUARE = (x >= 0) & (x <= 1) & (y >= 0) & (y <= 1)
TRIANGLE = (x >= 0) & (y >= 0) & (x + y <= 1)
PLASTIC = CRootOf(z**3 - z - 1, 0)


@pytest.fixture(params=["with z3", "without z3"])
def either_solver(request, monkeypatch):
    if request.param == "with z3":
        pytest.importorskip("z3")
        yield
    else:
        monkeypatch.setitem(sys.modules, "z3", None)
        with limits(smt_steps=1):  # another value, so that no cached proof is used
            yield


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Rational(-1, 10**50), -1),
        (0, 0),
        (sqrt(2) + sqrt(3) - sqrt(5 + 2 * sqrt(6)), 0),
        (sqrt(2) + sqrt(3) - sqrt(5 + 2 * sqrt(6)) + Rational(1, 10**300), 1),
        (sympy.cbrt(20 + 14 * sqrt(2)) - 2 - sqrt(2), 0),
        (PLASTIC**3 - PLASTIC - 1, 0),
        (sympy.GoldenRatio**2 - sympy.GoldenRatio - 1, 0),
        (sqrt(10**60 + 1) - 10**30, 1),
        (exp(pi * sqrt(163)) - 640320**3 - 744, -1),  # Ramanujan's constant is just below it
        (log(12) - 2 * log(2) - log(3), 0),
        (1 / (PLASTIC**3 - PLASTIC - 1), None),
        (sqrt(1 - sqrt(2)), None),
        (sympy.I, None),
        (sympy.nan, None),
        (oo, None),
        (x**2 + 1, 1),
        (x**2, None),
        (1 / x**2, None),
        (s - 1, None),
        (-s / (s + n), -1),
        ((x + y) ** 2 - x**2 - 2 * x * y - y**2, 0),
        (Max(x, y) + Min(x, y) - x - y, 0),
        (sqrt(x) + 1, None),
        (sqrt(d + 1) - sqrt(d), 1),
        (exp(x), 1),
        (sympy.Function("f")(x) ** 2 + 1, None),
        (sympy.tan(x) ** 2 + 1, None),
    ],
)
def test_sign(value, expected):
    assert sign(value) == expected


@pytest.mark.parametrize(
    ("condition", "assume", "region"),
    [
        (d * (d - 2) >= 0, true, Union(FiniteSet(0), Interval(2, oo))),
        (1 / (x - 1) >= 0, true, Interval.open(1, oo)),
        ((x**2 - 1) / (x - 1) > 0, x <= 2, Union(Interval.open(-1, 1), Interval.Lopen(1, 2))),
        (1 / x + 1 > 1 / x, x >= 0, Interval.open(0, oo)),
        (x**2 <= 2, true, Interval(-sqrt(2), sqrt(2))),
        ((x**2 - 2) ** 2 <= 0, true, FiniteSet(-sqrt(2), sqrt(2))),
        (x**3 >= x + 1, true, Interval(PLASTIC, oo)),
        (x**5 < 3, x > 1, Interval.open(1, sympy.root(3, 5))),
        (Abs(x - 1) + Abs(x + 1) <= 2, true, Interval(-1, 1)),
        (Piecewise((1 / x, x > 0), (x + 1, x > -3)) >= 1, true, Interval(0, 1)),
        (sympy.sign(x) + x > HALF, true, Interval.open(0, oo)),
        (sqrt(x) >= x, true, Interval(0, 1)),
        (sqrt(x + 2) >= x, true, Interval(-2, 2)),
        (Eq(sqrt(x**2), x), true, Interval(0, oo)),
        (sqrt(-(x**2)) >= 0, true, FiniteSet(0)),
        (pi * x <= 1, x >= 0, Interval(0, 1 / pi)),
        (x * log(4) <= log(2), true, Interval(-oo, HALF)),
        ((x**2 >= 2) & (x <= sqrt(2)), x > 0, FiniteSet(sqrt(2))),
        (x >= PLASTIC, x**3 <= x + 1, FiniteSet(PLASTIC)),
        (2**x >= 3, true, Interval(log(3) / log(2), oo)),
        (3**x + 4**x >= 5**x, true, Interval(-oo, 2)),
        (n**2 <= 30, true, Range(1, 6)),
        (2 * n > 5, true, Range(3, oo)),
        (Eq(2 * n, 5 - n), true, sympy.S.EmptySet),
        (Symbol("k", odd=True) ** 2 < 20, true, Range(-3, 5, 2)),
        (sympy.Xor(x > 0, x > 1), true, Interval.Lopen(0, 1)),
        (sympy.Contains(x, Interval(0, oo)), x < 1, Interval.Ropen(0, 1)),
    ],
)
def test_region(condition, assume, region):
    decision = decide(condition, assume)
    assert decision.region == region
    assert not decision.undecided
    assert pickle.loads(pickle.dumps(decision)) == decision
    (symbol,) = condition.free_symbols
    assert decide(decision.condition, assume, [symbol]).region == region


def moebius(distortion, size):
    """The masses of a distorted uniform probability, one for each size of event."""
    return [
        sum(
            (-1) ** (k - j) * sympy.binomial(k, j) * distortion(Rational(j, size))
            for j in range(k + 1)
        )
        for k in range(1, size + 1)
    ]


def test_pari_mutuel_masses():
    decision = decide_all(moebius(lambda p: Max(0, (1 + d) * p - d), 4), ">=")
    assert decision.region == Union(FiniteSet(0), Interval(2, oo))
    assert decision.condition == Eq(d, 0) | (d >= 2)
    assert (decision.example, decision.counterexample) == ({d: 0}, {d: 1})


def test_power_distortion_masses():
    # The k-th difference of t^s at 0 has the sign of (s - 1)(s - 2)...(s - k + 1).
    region = decide_all(moebius(lambda p: p**s, 5), ">=").region
    assert region == Union(FiniteSet(1, 2, 3), Interval(4, oo))


def test_a_region_that_cannot_be_computed_is_still_right():
    decision = decide(x * exp(x) >= 1, x >= 0)
    assert decision.holds is None and not decision.undecided
    assert [decision.region.contains(v) for v in (-1, HALF, 1)] == [False, False, True]


def test_points_cover_every_parameter_and_honour_its_assumptions():
    decision = decide(3 * n * x >= 2, (x > 0) & (x < 1) & (y > 5), [s])
    assert decision.region is None
    for point, expected in ((decision.example, True), (decision.counterexample, False)):
        assert set(point) == {n, x, y, s}
        assert point[n].is_Integer and point[n] > 0 and point[s] > 0 and point[y] > 5
        assert (3 * point[n] * point[x] >= 2) == expected


def test_linear_conditions_are_short():
    values = [y - 2 * x, 2 * y - 4 * x, y - x, 1 + 3 * x - 3 * y, 2 + 3 * x - 3 * y, x]
    assert decide_all(values, ">=", SQUARE).condition == (2 * x - y <= 0) & (3 * x - 3 * y >= -1)
    assert decide_all([x - y, y - x], ">=").condition == Eq(x - y, 0)
    assert decide_all([x - y, y - z, z - x], ">").holds is False
    assert decide_all([(x - y) / (s + 1), s * (x - y) ** 3], ">=").condition == (x - y >= 0)
    assert decide(x * (y - 1) ** 2 <= 0, x > 0).condition == Eq(y, 1)


@pytest.mark.parametrize(
    ("assume", "condition", "holds"),
    [
        (SQUARE, x**2 + y**2 - x * y >= 0, True),
        (SQUARE, (1 - x) ** 2 + y**2 >= (1 - x) * y, True),
        (SQUARE, x**2 + y**2 - x * y > 0, None),
        (TRIANGLE, x**2 + y**2 < 1, None),
        (SQUARE, x**1001 * y <= 1, True),
        (SQUARE, x + y - x * y <= 1, True),
        (SQUARE, x + y - x * y < 1, None),
        (SQUARE, x**2 * y + x * y**2 > 2, False),
        (TRIANGLE, x * y <= Rational(1, 3), True),
        (TRIANGLE, x**2 + y**2 <= 1, True),
        (TRIANGLE, x**2 + y**2 + x * y * (1 + x) <= x + y, True),
        (SQUARE, Max(0, x + y - 1) <= x * y, True),
        (SQUARE, sqrt(x) >= x * y, True),
        (true, s**2 * d + 1 > s * d - d, True),
        (true, x**2 + y**2 + 1 > x * y**0 + y, True),
        (true, x**2 + y**2 <= 0, None),
        (true, s / (s + n) < s / (s + HALF), True),
        (true, Eq(2 * n, 2 * Symbol("m", integer=True) + 1) & (n < 9), False),
        (SQUARE, x**s <= 1, True),
        (x < y, exp(x) < exp(y), True),
        (true, log(s) <= s - 1, True),
    ],
)
def test_several_parameters(assume, condition, holds, either_solver):
    decision = decide(condition, assume)
    assert (decision.holds, decision.undecided) == (holds, False)
    assert entails(assume, condition) == (holds is True)


def test_z3_finds_an_irrational_point():
    pytest.importorskip("z3")
    point = decide(Eq(x**2 + y**2, 3) & Eq(x, y) & (x > 0)).example
    assert point == {x: sqrt(6) / 2, y: sqrt(6) / 2}


def test_what_the_limits_leave_open_is_undecided():
    motzkin = (
        x**4 * y**2 + x**2 * y**4 - 3 * x**2 * y**2 + 1
    )  # nonnegative, by the AM-GM inequality
    with limits(smt_steps=0, sign_steps=1000):
        decision = decide(motzkin >= 0)
        assert (decision.holds, decision.undecided, decision.counterexample) == (None, True, None)
        assert not entails(true, motzkin >= 0)
    pytest.importorskip("z3")
    assert entails(true, motzkin >= 0)


@pytest.mark.parametrize(
    "value",
    [(x + 1) ** 10**9 - x, (sum(sympy.symbols("a:j")) + 1) ** 150 - x, x**10**9 - y * x + 1],
)
def test_huge_powers_are_not_expanded(value):
    assert decide_all([value], ">=").holds is None


def test_roots_of_huge_degree_are_left_as_a_condition():
    decision = decide(x**3000 + x <= 1, x >= 0)
    assert decision.holds is None and not decision.undecided
    assert [decision.region.contains(v) for v in (HALF, 1)] == [True, False]


def test_subdivision_ends_at_a_zero_that_it_cannot_settle():
    touching = (x - y) ** 2 + (x**2 + y**2 - 1) ** 2  # zero at one irrational point of the square
    with limits(smt_steps=0, sign_steps=10**9):
        assert decide(touching > 0, SQUARE).undecided


def test_a_rational_parameter_misses_irrational_points():
    assert decide(Eq(Symbol("q", rational=True) ** 2, 2, evaluate=False)).holds is False


def test_an_empty_assumption():
    assert entails((x > 1) & (x**2 < 1), y > 0)
    with pytest.raises(InputError, match="No value"):
        decide(y > 0, (x > 1) & (x**2 < 1))
    with pytest.raises(InputError, match="No value"):
        conjoin(x + y > 1, x < 0, y < 0)
    with pytest.raises(InputError, match=r"sympy\.Eq"):
        decide(x > 0, read_condition(x == 1))
    with pytest.raises(InputError, match="i is not real"):
        decide_all([Symbol("i", imaginary=True)], ">=")


def test_require():
    assert require(x > 0, [1, HALF], ">", "No.") == (x > 0)
    assert require(true, [s / (s + 4), 1 - s], ">=", "No.") == (s <= 1)
    assert require(true, [1 / (1 - x)], ">=", "No.") == (x < 1)
    assert require(true, [x - 1], "!=", "No.") == Ne(x, 1)
    assert require(true, [x, y, 1 - x - y, x * y, 1 - x], ">=", "No.") == TRIANGLE
    for values in ([-1], [1 - sqrt(2)], [-s], [x - y - 1, y - x], [3 * n - 4, 5 - 3 * n]):
        with pytest.raises(InputError, match=r"^A mass is negative\."):
            require(true, values, ">=", "A mass is negative.")


def test_conditions_can_be_evaluated_where_values_are_undefined():
    for value in (sqrt(x) - y, Max(y, 1 / x) - 2, log(x) - y, Piecewise((1 / x, y > 0), (y, True))):
        condition = decide_all([value], ">").condition
        assert condition.subs({x: 0, y: 1}) is false
    assert decide(sqrt(x) > y).condition.subs({x: -1, y: -1}) is false


def test_substitute():
    assert substitute(TRIANGLE, {x: HALF}) == (y >= 0) & (y <= HALF)
    assert substitute(x < y, {x: y, y: x}) == (x - y > 0)
    assert substitute(true, {s: 1 - x}) == (x < 1)
    assert substitute(true, {x: 1 / y}) == Ne(y, 0)
    assert substitute(x >= PLASTIC, {x: 2, z: 0}) is true
    whole = substitute(true, {n: x / 2})
    assert [whole.subs(x, v) for v in (0, 1, 2)] == [False, False, True]
    outside = [(true, {s: 0}), (true, {n: HALF}), (true, {x: sympy.I}), (x / y >= 0, {x: 0, y: 0})]
    for validity, values in [*outside, (TRIANGLE, {x: 2}), (x / y >= 0, {y: 0})]:
        with pytest.raises(InputError, match="not valid"):
            substitute(validity, values)
    with pytest.raises(InputError, match=r"Interval\(0, 1/3\)"):
        substitute(3 * d <= 1, {d: 1})


def test_read_condition():
    assert [read_condition(given) for given in (None, True, False, [])] == [true, true, false, true]
    assert read_condition([x >= 0, x <= 0.1]) == (x >= 0) & (x <= Rational(1, 10))
    for bad in ("x > 0", ["x > 0"], 1, x, x + 1, {x: 1}, Interval(0, 1), sympy.Q.prime(x), x & y):
        with pytest.raises(InputTypeError):
            read_condition(bad)


def test_extremes_and_orders():
    assert minimum([x, 1, x * y, y], SQUARE) == x * y
    assert set(maximum([x, 0, x * y, y], SQUARE).args) == {x, y}
    assert minimum([sqrt(2), Rational(3, 2), pi]) == sqrt(2)
    assert ordering([s + 1, 0, s, 0, -d]) == [4, 1, 3, 2, 0]
    assert ordering([x, y], SQUARE) is None
    with pytest.raises(InputError):
        minimum([])


def test_many_parameters():
    masses = sympy.symbols("m:12")
    validity = require(true, [*masses, 1 - sum(masses)], ">=", "No.")
    assert len(validity.args) == 13
    assert decide_all([1 - a - b for a, b in combinations(masses, 2)], ">=", validity).holds
