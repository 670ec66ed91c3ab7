"""Deep JSON, long integers and close roots: each is read, or is refused by a limit."""

import json
import math
from fractions import Fraction
from functools import reduce

import pytest
import sympy
from flint import fmpz_poly
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

import belief
import predictive
from belief import Frame, LimitError, MassFunction, parse_expression
from belief.arithmetic.signs.root_count import count_real_roots
from belief.io.files.json_values import parse_json
from belief.io.files.text import Text
from tests.files.specimens import text, written

HUGE, DIGITS = 10**5000, "1" + "0" * 5000
X = fmpz_poly([0, 1])
a = sympy.Symbol("a")
BRACKETS = st.text('[]{}"\\é\ud800', max_size=5)
VALUES = st.recursive(BRACKETS, lambda v: st.lists(v) | st.dictionaries(BRACKETS, v), max_leaves=9)


def document(fields):
    return '{"format": "credalkit", "version": 1, ' + fields.replace("HUGE", DIGITS) + "}"


def depth(value):
    if isinstance(value, str):
        return 0
    return 1 + max(map(depth, value.values() if isinstance(value, dict) else value), default=0)


@given(st.lists(VALUES), st.booleans())
def test_depth_counts_no_bracket_in_quotes(value, is_ascii):
    content = Text("", json.dumps(value, ensure_ascii=is_ascii))
    with belief.limits(json_depth=depth(value)):
        assert parse_json(content) == value
    with belief.limits(json_depth=depth(value) - 1), pytest.raises(LimitError):
        parse_json(content)


@pytest.mark.parametrize("opening", ["[", '{"a":'])
def test_deep_json_is_refused_with_its_depth(opening):
    with pytest.raises(LimitError, match=r"needs 100,000 levels.*json_depth"):
        belief.loads(opening * 10**5)


def test_the_limit_on_depth_can_be_raised():
    nested = Frame(["a"])
    for _ in range(110):
        nested = [nested]
    with pytest.raises(LimitError, match="222 levels"):
        belief.dumps(nested)
    with belief.limits(json_depth=222):
        saved = belief.dumps(nested)
        assert belief.loads(saved) == nested
    with pytest.raises(LimitError, match="222 levels"):
        belief.loads(saved)


def test_past_what_python_can_follow_the_error_is_still_ours():
    nested = Frame(["a"])
    with belief.limits(json_depth=math.inf), pytest.raises(belief.FileError, match="recursion"):
        belief.loads("[" * 10**5)
    for _ in range(12):
        for _ in range(50):
            nested = [nested]
        try:
            with belief.limits(json_depth=math.inf):
                assert belief.dumps(nested)
        except belief.InputTypeError as error:
            assert "too deeply" in str(error)


def test_bare_integers_of_any_length():
    fields = '"kind": "set function", "frame": [-HUGE], "values": [-HUGE, ["Mul", HUGE, "a"]]'
    loaded = belief.loads(document(fields))
    assert loaded.frame == Frame([-HUGE])
    assert loaded.to_array(order="binary") == [-HUGE, HUGE * a]
    assert belief.loads(document('"kind": "number", "value": ["Float", HUGE, 53]')) == HUGE
    counts = predictive.read_counts(text(f'{{"a": {DIGITS}, "b": 1}}'))
    assert counts == predictive.Counts.from_pairs([("a", HUGE), ("b", 1)])


@pytest.mark.parametrize(
    "fields",
    [
        '"kind": "number", "value": ["CRootOf", [1, 0, -2], HUGE]',
        '"kind": "number", "value": "a", "symbols": {"a": {"dummy": HUGE}}',
        '"kind": "mass function", "frame": [0], "sets": [HUGE], "masses": [1]',
        '"kind": "number", "value": HUGE, "value": 1',
        '"kind": "number", "value": HUGE,',
    ],
)
def test_a_long_integer_does_not_hide_a_fault(fields):
    with pytest.raises(belief.InputError):
        belief.loads(document(fields))


def test_long_fractions_as_labels():
    mass = MassFunction([Fraction(HUGE, 3), 1], {Fraction(HUGE, 3): 1})
    assert belief.read_masses(text(written(belief.write_masses, mass))) == {"m": mass}
    with belief.limits(file_number_bits=10**5), pytest.raises(LimitError):
        belief.loads(document('"kind": "frame", "frame": [{"fraction": "1e99999"}]'))


def test_floats_as_labels():
    frame = Frame([sympy.Float(0), sympy.Float(0.1), sympy.Float("-0.3", 40), sympy.Float(3)])
    assert belief.loads(belief.dumps(frame)).labels == frame.labels


def test_nanoseconds_are_not_dropped():
    moment = pytest.importorskip("pandas").Timestamp("2020-01-01 00:00:00.000000001")
    with pytest.raises(belief.InputTypeError, match="cannot be written"):
        belief.dumps(Frame([moment]))


FACTORS = st.tuples(st.lists(st.integers(-40, 40), min_size=2, max_size=6), st.integers(1, 2))


@given(st.lists(FACTORS.filter(lambda pair: pair[0][-1]), min_size=1, max_size=3))
def test_real_roots_are_counted_as_flint_counts_them(factors):
    polynomial = math.prod(fmpz_poly(coefficients) ** times for coefficients, times in factors)
    real = sum(times for root, times in polynomial.complex_roots() if root.imag.is_zero())
    assert count_real_roots(tuple(map(int, polynomial.coeffs()))) == real


@pytest.mark.parametrize(
    "root",
    [
        "CRootOf(a^200 - 200*a^2 + 40*a - 2, 0)",  # a^200 = 2 (10 a - 1)^2, twice near 1/10
        "CRootOf(a^199 + 200*a^2 - 40*a + 2, 0)",  # there the two are not real
        "CRootOf(a^40 - 2*10^20*a^2 + 4*10^10*a - 2, 0)",
    ],
)
def test_roots_that_nearly_coincide_are_refused(root):
    with pytest.raises(LimitError, match="root_steps"):
        parse_expression(root)


def test_close_roots_of_low_degree_are_read():
    close = "CRootOf(a^5 - 2^60*a^2 + 2^31*a - 1, 1)"  # a^5 = (2^30 a - 1)^2
    assert parse_expression(close) == sympy.CRootOf(a**5 - (2**30 * a - 1) ** 2, 1)
    with belief.limits(root_steps=1000), pytest.raises(LimitError):
        parse_expression(close)


def test_close_roots_of_middling_degree_are_evaluated():
    root = parse_expression("CRootOf(a^20 - 2000000*a^2 + 4000*a - 2, 2)")
    # a^10 = √2 (1000 a - 1), and a^10 is nearly 1e-30.
    gap = float((1000 * root.evalf(50) - 1) * 10**30)
    assert gap == pytest.approx(0.5**0.5)


def test_a_root_that_is_not_real_is_not_sought():
    with pytest.raises(belief.NumberError, match="no real root number 50"):
        parse_expression("CRootOf(a^62 + a^60 - a^3 - a^2 - a - 1, 50)")


def test_the_high_powers_of_a_root_that_exact_predictions_hold():
    power = sympy.CRootOf(a**120 - a - 1, 1) ** 119 * Rational(1, 3)
    assert belief.loads(belief.dumps(power)) == power


@pytest.mark.parametrize(
    ("limit", "value"),
    [
        ("nesting_depth", reduce(lambda inner, _: 1 + a * inner, range(30), sympy.sqrt(2))),
        ("root_bits", sympy.Pow(2 * (10**700 + 7) ** 2, Rational(1, 2), evaluate=False)),
        ("expression_bits", a**2000),
        ("expression_root_degree", sympy.CRootOf(a**7 - a - 1, 0)),
        ("root_steps", sympy.CRootOf(a**7 - a - 1, 0)),
    ],
)
def test_nothing_is_saved_that_would_not_load(limit, value):
    function = belief.SetFunction(["x"], {"x": value})
    assert belief.loads(belief.dumps(function))["x"].subs(a, 2) == value.doit().subs(a, 2)
    with belief.limits(**{limit: 5}), pytest.raises(LimitError, match=limit):
        belief.dumps(function)
