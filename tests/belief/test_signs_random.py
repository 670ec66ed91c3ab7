"""Decisions on random expressions, against plain evaluation at rational points."""

import math
import operator
import random
from fractions import Fraction
from itertools import product

import pytest
import sympy
from sympy import Rational

from belief.arithmetic.signs import (
    decide_all,
    maximum,
    minimum,
    ordering,
    require,
    sign,
    substitute,
)
from belief.budget import limits
from belief.errors import InputError

x, y, z = sympy.symbols("x y z")
TESTS = {">=": operator.ge, ">": operator.gt, "==": operator.eq, "!=": operator.ne}
GRID = sorted({Fraction(n, d) for d in (1, 2, 3, 4) for n in range(-3 * d, 3 * d + 1)})


class Irrational(Exception):
    pass


def evaluate(value, point):
    """The value in fractions. Raises ArithmeticError where it is undefined."""
    if value.is_Rational:
        return Fraction(value.p, value.q)
    if value.is_Symbol:
        return point[value]
    if isinstance(value, sympy.Piecewise):
        for branch, test in value.args:
            if test is sympy.true or test.subs({s: Rational(v) for s, v in point.items()}):
                return evaluate(branch, point)
    parts = [evaluate(part, point) for part in value.args]
    if value.is_Pow:
        base, exponent = parts
        if exponent.denominator == 2:
            if base < 0:
                raise ArithmeticError
            root = Fraction(math.isqrt(base.numerator), math.isqrt(base.denominator))
            if root**2 != base:
                raise Irrational
            base = root
        return base**exponent.numerator
    if isinstance(value, sympy.Abs):
        return abs(parts[0])
    return {sympy.Add: sum, sympy.Mul: math.prod, sympy.Max: max, sympy.Min: min}[value.func](parts)


def truth(values, relation, point):
    """Whether every value is related to 0; None if that takes an irrational number."""
    try:
        return all(TESTS[relation](evaluate(value, point), 0) for value in values)
    except ArithmeticError:
        return False
    except Irrational:
        return None


def linear(rng, symbols):
    terms = [
        rng.choice([-2, -1, 1, 1, 2, 3]) * s
        for s in rng.sample(symbols, rng.randint(1, len(symbols)))
    ]
    return sympy.Add(*terms, Rational(rng.randint(-2, 4), rng.choice([1, 2])))


def expression(rng, symbols, kinds, depth=2):
    if depth == 0 or rng.random() < 0.2:
        return linear(rng, symbols)
    a, b = (expression(rng, symbols, kinds, depth - 1) for _ in range(2))
    kind = rng.choice(kinds)
    if kind == "piecewise":
        return sympy.Piecewise((a, linear(rng, symbols) > 0), (b, True))
    if kind in ("max", "min"):
        return (sympy.Max if kind == "max" else sympy.Min)(a, b, evaluate=False)
    if kind == "abs":
        return sympy.Abs(a, evaluate=False) - b
    if kind == "root":
        return sympy.sqrt(a) - b if not a.is_number else b
    if kind == "over":
        return a / b if b != 0 else a
    return a * b if kind == "times" else a + b


CASES = ["plus", "max", "min", "abs", "piecewise"]
RATIONAL = ["plus", "times", "times", "over"]


def check(values, relation, symbols, points):
    """Compare every field of a decision on a box with evaluation, and return it."""
    box = sympy.And(*(s >= -2 for s in symbols), *(s < 3 for s in symbols))
    decision = decide_all(values, relation, box, symbols)
    points = [dict(zip(symbols, point, strict=True)) for point in points]
    if decision.region is not None and not decision.region.has(sympy.ConditionSet):
        ends = decision.region.atoms(Rational)
        points += [{x: Fraction(end.p, end.q)} for end in ends]
    for point in points:
        expected = truth(values, relation, point)
        if expected is None or not all(-2 <= v < 3 for v in point.values()):
            continue
        exact = {s: Rational(v) for s, v in point.items()}
        assert decision.holds in (None, expected), (values, point)
        assert decision.condition.subs(exact) == expected, (values, point)
        if decision.region is not None:
            assert decision.region.contains(exact[x]) == expected, (values, point)
    for found, expected in ((decision.example, True), (decision.counterexample, False)):
        if found is None:
            assert decision.undecided or decision.holds is (not expected)
        elif all(v.is_Rational for v in found.values()):
            assert box.subs(found) is sympy.true
            point = {s: Fraction(found[s].p, found[s].q) for s in symbols}
            assert truth(values, relation, point) in (None, expected), (values, point)
    return decision


@pytest.mark.parametrize(
    "kinds", [CASES, RATIONAL, CASES + RATIONAL, ["root", "root", "times", "max", "over"]]
)
def test_one_parameter_agrees_with_evaluation(kinds, effort):
    for seed in range(10 * effort):
        rng = random.Random(seed)
        values = [expression(rng, [x], kinds) for _ in range(rng.randint(1, 2))]
        points = [(v,) for v in rng.sample(GRID, 12)]
        decision = check(values, rng.choice([">=", ">=", ">", "=="]), [x], points)
        assert "root" in kinds or not decision.undecided


@pytest.mark.parametrize("smt_steps", [0, 200_000])
@pytest.mark.parametrize("kinds", [["plus"], CASES, RATIONAL, [*CASES, *RATIONAL, "root"]])
def test_several_parameters_agree_with_evaluation(kinds, smt_steps, effort):
    for seed in range(5 * effort):
        rng = random.Random(seed + smt_steps)
        symbols = [x, y, z][: rng.randint(2, 3)]
        count = rng.randint(2, 8) if kinds == ["plus"] else rng.randint(1, 2)
        values = [expression(rng, symbols, kinds, rng.randint(1, 2)) for _ in range(count)]
        points = [[rng.choice(GRID[::3]) for _ in symbols] for _ in range(12)]
        with limits(smt_steps=smt_steps, sign_steps=20_000):
            decision = check(values, rng.choice([">=", ">=", ">", "=="]), symbols, points)
        assert "times" in kinds or not decision.undecided


def test_bernstein_and_z3_never_disagree(effort):
    pytest.importorskip("z3")
    box = (x >= 0) & (x <= 1) & (y > -1)
    settled = 0
    for seed in range(12 * effort):
        rng = random.Random(seed)
        terms = [rng.randint(-1, 3) * x**i * y**j for i, j in product(range(3), range(3))]
        question = [sympy.Add(*terms)], rng.choice([">=", ">"]), box
        with limits(smt_steps=0, sign_steps=10_000):
            own = decide_all(*question)
        with limits(sign_steps=0):
            other = decide_all(*question)
        if not (own.undecided or other.undecided):
            settled += 1
            assert own.holds == other.holds, question
    assert settled >= 9 * effort


@pytest.mark.parametrize("side", [y <= 1, x + y <= 1], ids=["square", "triangle"])
def test_polynomials_that_touch_zero_at_a_corner_or_side(side, effort):
    pytest.importorskip("z3")
    valid = (x >= 0) & (x <= 1) & (y >= 0) & side
    answers = set()
    for seed in range(10 * effort):
        rng = random.Random(seed)
        a, b = rng.sample([x, y, 1 - x, 1 - y, 1 - x - y], 2)
        value = a**2 + rng.randint(1, 3) * b**2 - rng.randint(0, 4) * a * b * rng.choice([1, x, y])
        question = [sympy.expand(value)], rng.choice([">=", ">=", ">"]), valid
        with limits(smt_steps=0, sign_steps=3000):
            own = decide_all(*question)
        with limits(sign_steps=0):
            assert own.undecided or own.holds == decide_all(*question).holds, question
        answers.add((own.holds, own.undecided))
    assert {(True, False), (None, False)} <= answers


def test_values_too_large_to_expand_get_no_wrong_answer(effort):
    for seed in range(8 * effort):
        rng = random.Random(seed)
        power = linear(rng, [x, y]) ** rng.choice([-202, -201, 201, 202])
        values = [power - rng.choice([-1, 0, 1]), expression(rng, [x, y], RATIONAL)]
        points = [[rng.choice(GRID[::3]) for _ in range(2)] for _ in range(8)]
        with limits(sign_terms=rng.choice([3, 6, 20_000]), smt_steps=0, sign_steps=2000):
            check(values[: rng.randint(1, 2)], rng.choice([">=", ">", "=="]), [x, y], points)


@pytest.mark.parametrize("symbols", [[x], [x, y]])
def test_validity_describes_the_whole_valid_set(symbols, effort):
    for seed in range(10 * effort):
        rng = random.Random(seed)
        values = [expression(rng, symbols, RATIONAL + CASES, 1) for _ in range(3)]
        relation = rng.choice([">=", ">", "!="])
        try:
            validity = require(
                require(sympy.true, values[:1], relation, "No."), values[1:], relation, "No."
            )
        except InputError:
            validity = sympy.false
        for _ in range(10):
            point = {s: rng.choice(GRID[::3]) for s in symbols}
            exact = {s: Rational(v) for s, v in point.items()}
            expected = truth(values, relation, point)
            assert validity.subs(exact) == expected, (values, point)
            if expected:
                assert substitute(validity, exact) is sympy.true
            else:
                with pytest.raises(InputError):
                    substitute(validity, exact)


def test_signs_extremes_and_orders_agree_with_evaluation(effort):
    unit = (x >= 0) & (x <= 1)
    for seed in range(15 * effort):
        rng = random.Random(seed)
        values = [expression(rng, [x], ["plus", "times", "abs"], 1) for _ in range(3)]
        least, most, order = minimum(values, unit), maximum(values, unit), ordering(values, unit)
        for v in (v for v in GRID if 0 <= v <= 1):
            numbers = [evaluate(value, {x: v}) for value in values]
            assert (evaluate(least, {x: v}), evaluate(most, {x: v})) == (min(numbers), max(numbers))
            assert order is None or [numbers[i] for i in order] == sorted(numbers)
            assert sign(values[0], unit) in (None, (numbers[0] > 0) - (numbers[0] < 0))
