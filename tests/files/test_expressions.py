import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, Symbol

import belief
from belief import parse_condition, parse_event, parse_expression, parse_label
from belief.io.files.expressions import Printer

a, b = sympy.symbols("a b")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1 + 0.2", Rational(3, 10)),
        ("007", 7),
        ("1e-400", Rational(1, 10**400)),
        ("2^3^2", 512),
        ("-a^2 + 1", 1 - a**2),
        ("1 - 2 - 3", -4),
        ("8/4/2*3", 3),
        ("2**-1", Rational(1, 2)),
        ("−a × b", -a * b),
        ("sqrt(8)", 2 * sympy.sqrt(2)),
        ("max(a, 1/2) + min(1, 2)", sympy.Max(a, Rational(1, 2)) + 1),
        ("pi() * exp(1)", sympy.pi * sympy.E),
        ("Piecewise((a, a < 1), (1, True))", sympy.Piecewise((a, a < 1), (1, True))),
        ("CRootOf(a^3 - a - 1, 0)", sympy.CRootOf(b**3 - b - 1, 0)),
        ("+".join(["a"] * 1500), 1500 * a),
        *((name, Symbol(name)) for name in ["E", "I", "N", "S", "pi", "beta", "lambda", "µ"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_values(text, value):
    assert parse_expression(text) == value


def test_long_integers():
    assert parse_expression("1" + "0" * 6000 + " + 1") - 1 == 10**6000


def test_names_are_those_of_the_symbols_given():
    positive = Symbol("a", positive=True)
    assert parse_expression("a + b", [positive]) == positive + b
    assert parse_condition("a < 1", {positive}).free_symbols == {positive}


@pytest.mark.parametrize(
    ("text", "region"),
    [
        ("0 < a <= 0.25", sympy.Interval.Lopen(0, Rational(1, 4))),
        ("a ≥ 0, a ≤ 1", sympy.Interval(0, 1)),
        ("a > 0 & a < 1 | a = 2", sympy.Interval.open(0, 1) | sympy.FiniteSet(2)),
        ("not (a < 0 or a > 1) and a != 1", sympy.Interval.Ropen(0, 1)),
    ],
)
def test_conditions(text, region):
    assert parse_condition(text).as_set() == region


@pytest.mark.parametrize(
    "text",
    [
        *("", "1 2", "2a", "2(a)", "a(2)", "1/0", "1/(1/0)", "0^-1", "sqrt(-1)", "log(0)", "oo()"),
        *("a.b", "a[0]", "'a'", "a if a else a", "lambda: 1", "a < 1", "(1, 2)", "1j", "0x10"),
        *("1_0", "a // 2", "a % 2", "print(1)", "__import__('os')", "sqrt(a=1)", "sqrt(*a)"),
        *(
            "(-8)^(1/3)",
            "CRootOf(a^2 + 1, 0)",
            "True + 1",
            "a; b",
            "a\0",
            "Max()",
            "1/erfinv(9)",
            "a²",
        ),
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(belief.InputError):
        parse_expression(text)


@pytest.mark.parametrize("text", ["a", "a and b", "a < (b < 1)", "a < 1, 2", "a in b"])
def test_what_is_no_condition(text):
    with pytest.raises(belief.InputError):
        parse_condition(text)


@pytest.mark.parametrize(
    "text",
    [
        *("9^9^9^9", "1e999999999", "(2^9999)^9999", "a^(10^9)", "((a^99)^99)^99", "2^(a + 10^9)"),
        *("exp(exp(exp(9)))", "factorial(10^9)", "gamma(gamma(99))", "binomial(10^9, 10^8)"),
        *("12^(999999999/1000000000)", "sqrt(10^99999 + 1)", "2^(sqrt(2)*10^9)", "sin(1e99999)"),
        *("CRootOf(a^9999 - 2, 0)", "*".join(["9^200000"] * 900), "(" * 10**5 + "1" + ")" * 10**5),
        "+".join(f"sqrt(2^3900 + {i})" for i in range(300)),
        *("binomial(1/3, 30000)", "CRootOf(a^200 - 2^3000*a^2 + 2^1501*a - 1, 1)"),
        *("-" * 4000 + "1", "a^" * 2000 + "a", "1+" * 10**6 + "1", "not " * 4000 + "a"),
    ],
    ids=lambda text: text[:20],
)
def test_what_would_explode_is_refused(text):
    with pytest.raises((belief.LimitError, belief.NumberError), match=r"limit|too long"):
        parse_expression(text)


def test_a_limit_can_be_raised():
    with belief.limits(expression_bits=10**7):
        assert parse_expression("a^20000") == a**20000


def _combined(parts):
    pairs = st.tuples(parts, parts)
    return st.one_of(
        pairs.map(sum),
        pairs.map(lambda pair: pair[0] * pair[1]),
        pairs.map(lambda pair: pair[0] / (1 + pair[1] ** 2)),
        pairs.map(lambda pair: sympy.Piecewise((pair[0], (a < 1) & (b > 0)), (pair[1], True))),
        parts.map(lambda part: sympy.sqrt(1 + part**2)),
        parts.map(lambda part: -part),
    )


LEAVES = st.sampled_from([a, b, sympy.pi, sympy.E]) | st.fractions(-9, 9).map(Rational)


@given(st.recursive(LEAVES, _combined, max_leaves=5))
def test_what_is_printed_reads_back(value):
    read = parse_expression(Printer({a: "a", b: "b"}).doprint(value))
    for at in ({a: Rational(1, 3), b: 2}, {a: 5, b: -1}):
        assert sympy.expand(read.subs(at) - value.subs(at)).equals(0)


def test_events_and_labels_by_their_text():
    frame = [1, "a|b", (2, "x"), "all"]
    assert parse_event('{1, "(2, x)"}', frame) == {1, (2, "x")}
    assert parse_event("a|b", frame) == parse_event('"a|b"', frame) == {"a|b"}
    assert (parse_event("all", frame), parse_event("∅", frame)) == ({"all"}, set())
    assert parse_label("(2, x)", frame) == (2, "x")
    with pytest.raises(belief.LabelError, match="Unknown label 'z'"):
        parse_event("1|z", frame)


def test_erfinv_is_read_right_up_to_one():
    near = 1 - sympy.sqrt(2) / 20000
    assert parse_expression("erfinv(1 - sqrt(2)/20000)") == sympy.erfinv(near)


def test_a_caller_who_turns_evaluation_off():
    with sympy.evaluate(False):
        read = parse_expression("1/3 + 2/7")
    assert read == Rational(13, 21)
