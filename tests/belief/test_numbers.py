"""Reading numbers, and packed arrays of every kind against plain sympy arithmetic."""

import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Max, Rational, sqrt

from belief import InputTypeError, LimitError, NumberError, number
from belief.arithmetic.arrays import read_array
from belief.arithmetic.polynomials import expression, ring_of
from belief.arithmetic.scaled import Kind, ScaledArray, concatenate
from belief.transforms import subset_differences, subset_sums, superset_differences, superset_sums

x, y = sympy.symbols("x y")

KINDS = {
    "int64": (Kind.INT64, [1, "1/2", -3, 0]),
    "edge of int64": (Kind.INT64, [2**63 - 1, 1 - 2**63, 2**62, 0]),
    "integer": (Kind.INTEGER, [2**63, 1, -(2**80), 0]),
    "tiny": (Kind.INT64, [Fraction(1, 10**30), Fraction(3, 10**30), 0, 0]),
    "fraction": (
        Kind.FRACTION,
        [Fraction(1, p**n) for p, n in [(2, 600), (3, 400), (5, 270), (7, 220)]],
    ),
    "polynomial": (Kind.POLYNOMIAL, [x, 1 - x / 2, x * x, 0]),
    "rational function": (Kind.POLYNOMIAL, [1 / (y + 1), y / (y - 2), 3, 0]),
    "expression": (Kind.EXPRESSION, [sqrt(2), Max(x, 0), "1/3", 0]),
}
POINT = {x: Rational(2, 7), y: Rational(5, 3)}


def same(packed, expected):
    pairs = zip(packed.values(), expected, strict=True)
    return all(sympy.expand((a - b).xreplace(POINT)) == 0 for a, b in pairs)


@pytest.mark.parametrize(
    ("given_value", "meant"),
    [
        (0.1, "1/10"),
        (1 / 3, "1/3"),
        (-22 / 7, "-22/7"),
        (0.333333333333, "333333333333/1000000000000"),
        (0.1 + 0.2, "30000000000000004/100000000000000000"),
        (1e22, str(10**22)),
        (np.float32(0.1), "1/10"),
        (np.float16(0.3), "3/10"),
        (np.float64(2 / 3), "2/3"),
        (np.uint64(2**64 - 1), str(2**64 - 1)),
        (Fraction(np.int64(2**62), np.int64(3)), f"{2**62}/3"),
        (Decimal("1.50E+2"), "150"),
        (" −1 / 4 ", "-1/4"),
        (".5e1", "5"),
        ("+2.", "2"),
        (sympy.Float(0.1), "1/10"),
        (sympy.Float("0.10000000000000000001", 20), "10000000000000000001/100000000000000000000"),
        (True, "1"),
    ],
)
def test_a_number_means_what_it_prints_as(given_value, meant):
    assert number(given_value) == Rational(*Fraction(meant).as_integer_ratio())


def test_floats_inside_expressions_are_read_exactly():
    assert number(0.1 * x + 1 / 3) == x / 10 + Rational(1, 3)


def test_a_long_float_means_the_small_fraction_that_rounds_to_it(effort):
    pairs = np.random.default_rng(0).integers(
        1, 10 ** np.arange(1, 7).repeat(2), (1000 * effort, 12)
    )
    for top, bottom in [*pairs.reshape(-1, 2).tolist(), (1, 999_999), (-999_998, 999_999)]:
        printed = Decimal(repr(top / bottom)).normalize()
        meant = Fraction(top, bottom) if len(printed.as_tuple().digits) > 12 else Fraction(printed)
        assert number(top / bottom) == meant


@given(
    st.lists(
        st.floats(allow_nan=False, allow_infinity=False) | st.decimals(0, 9, places=3).map(float),
        min_size=1,
    )
)
def test_floats_read_alike_alone_and_in_bulk(floats):
    floats *= 40
    read = read_array(np.array(floats)).values()
    assert read == [number(value) for value in floats]
    assert [float(Fraction(value.p, value.q)) for value in read] == floats


@pytest.mark.parametrize(
    "bad",
    [
        float("nan"),
        float("inf"),
        np.float32("nan"),
        Decimal("NaN"),
        "1 2",
        "1/0",
        "",
        ".",
        "x",
        "1/2/3",
        "__import__('os')",
        sympy.oo,
        sympy.nan,
        sympy.I,
        x / 0,
        sqrt(-2),
    ],
)
def test_what_is_no_finite_real_number_is_refused(bad):
    with pytest.raises(NumberError):
        number(bad)


@pytest.mark.parametrize("bad", [None, [1], 1j, x > 0, sympy.eye(2)])
def test_other_objects_are_refused(bad):
    with pytest.raises(InputTypeError):
        number(bad)


def test_a_huge_exponent_is_refused():
    with pytest.raises(LimitError, match="999,999,999"):
        number("1e999999999")


def test_very_long_numbers_are_read_and_printed():
    digits = "7" * 5000
    for text in (digits, f"1/{digits}"):
        assert str(number(text)) == text
        assert pickle.loads(pickle.dumps(number(text))) == number(text)


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_holds_its_values(name):
    kind, values = KINDS[name]
    packed, plain = ScaledArray.of(values), [number(value) for value in values]
    assert packed.kind is kind
    for copy in (packed, packed.reduced(), pickle.loads(pickle.dumps(packed))):
        assert same(copy, plain)
    assert packed.subs(POINT).values() == [value.xreplace(POINT) for value in plain]
    assert packed.nonzero().tolist() == [value != 0 for value in plain]
    sums = [plain[0], plain[0] + plain[1], plain[0] + plain[2], sum(plain)]
    assert same(packed.linear(subset_sums, 4), sums)
    assert same(packed.normalized(), [value / sum(plain) for value in plain])
    assert same(1 - packed / "2/3", [1 - value * 3 / 2 for value in plain])


@pytest.mark.parametrize("first", KINDS)
@pytest.mark.parametrize("second", KINDS)
def test_any_two_kinds_mix(first, second):
    a, b = (ScaledArray.of(KINDS[name][1]) for name in (first, second))
    pairs = list(zip(a.values(), b.values(), strict=True))
    assert same(a + b, [p + q for p, q in pairs])
    assert same(a - b, [p - q for p, q in pairs])
    assert same(a * b, [p * q for p, q in pairs])
    assert same(concatenate([a, b]), a.values() + b.values())
    assert same(ScaledArray.of([a.dot(b)]), [sum(p * q for p, q in pairs)])
    assert a.equals(b) == (first == second)


@pytest.mark.parametrize("size", [0, 1, 3, 8, 9, 13, 17])
def test_transforms_match_their_definitions(size):
    rng = np.random.default_rng(size)
    table, masks = rng.integers(-99, 99, 1 << size), np.arange(1 << size)
    below, above = subset_sums(table), superset_sums(table)
    for mask in rng.integers(0, 1 << size, 20):
        assert below[mask] == table[masks & mask == masks].sum()
        assert above[mask] == table[masks & mask == mask].sum()
    assert (subset_differences(below) == table).all()
    assert (superset_differences(above) == table).all()


@given(
    st.dictionaries(
        st.tuples(*[st.integers(0, 3)] * 4),
        st.sampled_from([1, -1, Fraction(1, 2), 10**700]) | st.fractions(),
        max_size=6,
    )
)
def test_a_polynomial_becomes_the_expression_that_sympy_would_build(terms):
    ring = ring_of([x, y, sympy.Symbol("x", positive=True), sympy.Dummy("a")])
    polynomial = ring({powers: sympy.QQ(*c.as_integer_ratio()) for powers, c in terms.items()})
    assert expression(polynomial) == polynomial.as_expr()


def test_irrational_values_come_multiplied_out():
    root = sympy.CRootOf(x**3 - x - 1, 0)
    parts = [1, 3 * root**2, sqrt(2) + root, 1 / (1 + sqrt(3)), sqrt(sqrt(2) * (1 + sqrt(5)))]
    products = ScaledArray.of(parts).bilinear(ScaledArray.of(parts), np.multiply.outer)
    assert products.values() == [sympy.expand_mul(a * b) for a in parts for b in parts]


@pytest.mark.parametrize("unit", ["s", "ns"])
def test_a_duration_is_not_a_number(unit):
    with pytest.raises(InputTypeError, match="duration"):
        read_array(np.array([0, 1], dtype=f"timedelta64[{unit}]"))
