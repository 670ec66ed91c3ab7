"""Printed numbers are true, or say that they are rounded, and hide no gap."""

import decimal
import itertools
import sys
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

import belief
from belief import Table, table

HUGE = 7**6000  # 5,071 digits
X = sympy.Symbol("x")
FRACTIONS = st.fractions(-3, 3, max_denominator=10**9)


def cells(*row, **options):
    line = table(Table(None, ["h"] * len(row), [row]), "markdown", **options).split("\n")[2]
    return [cell.strip() for cell in line.strip("|").split("|")]


def read(text):
    """The number that a cell spells, of which a gap may be a second term."""
    terms = text.replace("≈", "").replace(" − ", " + -").split(" + ")
    return sum(map(Fraction, terms))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Rational(4, 11), "4/11"),
        (Rational(-319, 512), "-319/512"),
        (12, "12"),
        (Rational(174, 625), "0.2784"),
        (0.25, "1/4"),
        (Rational(1234, 10000), "0.1234"),
        (Rational(1000, 3001), "≈0.3332"),
        (Rational(-2000, 3001), "≈-0.6664"),
        (sympy.sqrt(2) / 2, "≈0.7071"),
        (sympy.Float(0.5), "≈0.5000"),
        (Rational(1, 3 * 10**7), "≈3.333e-8"),
        (Rational(99999, 10**12), "≈1.000e-7"),
        (1 - Rational(1, 10**7), "0.9999999"),
        (1 - Rational(1, 10**40), "1 − 1.000e-40"),
        (1 - sympy.exp(-200), "1 − ≈1.384e-87"),
        (sympy.Integer(HUGE), "≈3.875e5070"),
        (float("inf"), "∞"),
        (sympy.Interval.Lopen(0, sympy.sqrt(2) - 1), "(0, -1 + sqrt(2)]"),
        (sympy.Interval(2, sympy.oo) | sympy.FiniteSet(0), "{0} ∪ [2, ∞)"),
        (2 * X**2 / (X + 1), "2·x^2/(x + 1)"),
        ((X >= 0) & sympy.Ne(X, 1), "x ≥ 0 and x ≠ 1"),
        (sympy.Piecewise((X, X <= 1), (1, True)), "x if x ≤ 1; 1 otherwise"),
    ],
)
def test_default_forms(value, text):
    assert cells(value) == [text]


def test_a_zero_in_disguise_is_not_given_digits():
    assert "≈" not in cells(sympy.log(6) - sympy.log(2) - sympy.log(3))[0]


@given(st.fractions(Fraction(1, 10), Fraction(9, 10), max_denominator=10**6), st.integers(1, 30))
def test_digits_agree_with_the_decimal_module(value, digits):
    with decimal.localcontext(prec=80, rounding=decimal.ROUND_HALF_UP):
        quotient = decimal.Decimal(value.numerator) / value.denominator
        expected = str(quotient.quantize(decimal.Decimal(10) ** -digits))
    assert cells(value, digits=digits) == ["≈" * (Fraction(expected) != value) + expected]


@given(FRACTIONS, st.integers(-40, 20), st.sampled_from([None, 0, 1, 2, 6]))
def test_a_number_is_marked_exactly_when_it_is_not_the_true_one(value, power, digits):
    value *= Fraction(10) ** power
    (text,) = cells(value, digits=digits)
    assert ("≈" in text) == (read(text) != value)
    assert (read(text) == 0) == (value == 0)
    assert abs(read(text) - value) <= abs(value) / 2


@given(FRACTIONS, st.integers(0, 60), st.sampled_from([None, 1, 3]), st.sampled_from([1, 10**9]))
def test_neighbours_that_differ_print_in_their_order(lower, power, digits, scale):
    upper = lower + Fraction(1, 3 * 10**power)
    low, high = cells(lower / scale, upper / scale, digits=digits)
    assert low != high
    if " + " not in high and " − " not in low:
        assert read(low) < read(high)


def test_gaps():
    third, near = Rational(1, 3), Rational(1000, 3001)
    assert cells(third, third + Rational(1, 10**6)) == ["1/3", "≈0.333334"]
    assert cells(near, near + Rational(1, 10**30)) == ["≈0.3332", "≈0.3332 + 1.000e-30"]
    assert cells(near, near) == ["≈0.3332"] * 2
    root = sympy.sqrt(2)
    assert cells(root, root + Rational(1, 10**90))[1] == "≈1.4142 + ≈1.000e-90"


def test_a_note_replaces_the_marks():
    assert table({"a": Rational(1, 3)}, digits=2, marks=False).endswith(
        "0.33\nDecimals are rounded."
    )
    assert "rounded" not in table({"a": Rational(1, 4)}, digits=2, marks=False)


def test_data_formats_are_exact_unless_asked():
    values = {"a": Rational(1000, 3001), "b": Rational(1, HUGE)}
    assert table(values, "csv").startswith("label,value\na,1000/3001\nb,1/38747")
    assert table(values, "csv", digits=3) == "label,value\na,0.333\nb,2.58e-5071\n"
    assert table(values, "dataframe")["value"].tolist() == list(values.values())
    rounded = table(values, "dataframe", exact=False)["value"]
    assert rounded["a"] == 0.3332 and rounded["b"] > 0


@pytest.mark.parametrize("format", ["text", "markdown", "html", "latex", "csv"])
@pytest.mark.parametrize(
    "value", [sympy.Integer(HUGE), X / HUGE + 1, Rational(1, HUGE) > X], ids="ipc"
)
def test_long_integers_print_in_full(format, value):
    limit = sys.get_int_max_str_digits()
    text = table({"a": value}, format, exact=True).replace(r"\allowbreak ", "")
    assert f"{decimal.Decimal(HUGE):f}" in text
    assert sys.get_int_max_str_digits() == limit


@pytest.mark.parametrize(
    "options",
    [
        {"format": "pdf"},
        {"format": None},
        {"digits": -1},
        {"digits": 10**9},
        {"digits": 2, "exact": True},
        {"max_rows": 1.5},
        {"show": "vertices"},
        {"show": ["labels"]},
        {"events": "a"},
        {"events": ["z"]},
        {"events": ["a"], "show": "labels"},
    ],
)
def test_bad_options(options):
    with pytest.raises(belief.CredalkitError):
        table(belief.vacuous(["a", "b"]), **options)


def test_digits_survive_cancellation_inside_a_function():
    tiny = Rational(1, 10**100)  # log(1 + t) ~ t, acos(1 - t) ~ sqrt(2 t), gamma(t - 1) ~ -1/t
    row = sympy.log(1 + tiny), sympy.acos(1 - tiny), sympy.gamma(tiny - 1)
    assert cells(*row) == ["≈1.000e-100", "≈1.414e-50", "≈-1.000e100"]


def test_constants_without_balls_or_without_digits():
    row = sympy.zeta(3), sympy.CRootOf(X**2 + 1, 0), sympy.exp(-(10**10))
    assert cells(*row) == ["≈1.2021", "CRootOf(x^2 + 1, 0)", "exp(-10000000000)"]


def test_long_fractions_as_labels_and_exponents():
    assert table({Fraction(1, 10**5000): 1}, "csv").endswith("1/1" + "0" * 5000 + ",1\n")
    assert r"\left(x\right)^{1/" in table({"a": X ** Rational(1, HUGE)}, "latex")


@pytest.mark.parametrize("switch", ["exact", "marks", "notes"])
def test_text_is_no_switch(switch):
    with pytest.raises(belief.InputTypeError, match=switch):
        table({"a": 1}, **{switch: "no"})


def test_endless_events():
    with belief.limits(printed_cells=99), pytest.raises(belief.LimitError):
        table(belief.vacuous(["a"]), events=itertools.repeat("a"))
