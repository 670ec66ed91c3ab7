"""The sign of a constant, and the exact truth of a formula at one point."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, reduce

import flint
import sympy
from flint import arb

from belief.arithmetic.growth import applied
from belief.arithmetic.precision import working_precision
from belief.arithmetic.reading import to_fmpq
from belief.arithmetic.signs.claims import (
    NEGATIVE,
    POSITIVE,
    ZERO,
    Claim,
    Every,
    Formula,
    UnknownError,
    parse,
    sign_bit,
)
from belief.arithmetic.signs.logarithms import split_logarithms
from belief.arithmetic.signs.roots import defining_polynomial, real_balls
from belief.budget import Limit
from belief.errors import LimitError

SIGN_BITS = Limit("sign_bits", 1 << 18, "bits of precision")
_TRANSCENDENTAL_BITS = 1 << 12  # no precision can prove such a constant zero
_ISOLATING_BITS = 1024
_EXPANDED_TERMS = 1000

Point = Mapping[sympy.Symbol, sympy.Expr]

_CONSTANTS = {
    sympy.pi: arb.pi,
    sympy.E: arb.const_e,
    sympy.EulerGamma: arb.const_euler,
    sympy.Catalan: arb.const_catalan,
}
_ROUNDINGS = sympy.floor, sympy.ceiling, sympy.frac, sympy.Mod
_CASES = sympy.Piecewise, sympy.Max, sympy.Min, sympy.Abs, sympy.sign, sympy.Heaviside, *_ROUNDINGS
_WAVES = sympy.sin, sympy.cos
_ARCS = {sympy.asin: _WAVES, sympy.acos: _WAVES, sympy.atan: (sympy.tan,)}
_AT_ANY_SIZE = sympy.log, sympy.Abs, sympy.sign, sympy.Piecewise, sympy.atan
_NAMES = "exp log sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc gamma"
_FUNCTIONS = {getattr(sympy, name): getattr(arb, name) for name in _NAMES.split()} | {
    sympy.loggamma: arb.lgamma,
    sympy.erfinv: arb.erfinv,
    sympy.factorial: lambda x: (x + 1).gamma(),
}


class UndefinedError(Exception):
    """The value is proved not to be a real number."""


def holds_at(formula: Formula, point: Point) -> bool | None:
    """Whether the formula holds at the point; None if the sign of some constant is unknown."""
    if isinstance(formula, Claim):
        try:
            return bool(constant_sign(value_at(formula.value, point)) & formula.signs)
        except UndefinedError:
            return False
        except UnknownError:
            return None
    usual = isinstance(formula, Every)
    answer: bool | None = usual
    for part in formula.parts:
        holds = holds_at(part, point)
        if holds is None:
            answer = None
        elif holds != usual:
            return holds
    return answer


def value_at(value: sympy.Expr, point: Point) -> sympy.Expr:
    """The value at a point, with every case distinction resolved and every power checked."""
    if value.is_Rational:
        return value
    if value.is_Symbol:
        return value_at(point[value], {})
    if isinstance(value, sympy.Piecewise):
        for branch, condition in value.args:
            holds = holds_at(parse(condition), point)
            if holds is None:
                raise UnknownError
            if holds:
                return value_at(branch, point)
        raise UndefinedError
    if value is sympy.GoldenRatio:
        return (1 + sympy.sqrt(5)) / 2
    if value.is_Atom or isinstance(value, sympy.CRootOf):
        if not value.is_real:
            raise UndefinedError
        return value
    if not (
        value.is_Add
        or value.is_Mul
        or value.is_Pow
        or isinstance(value, sympy.core.function.Application)
    ):
        raise UnknownError
    if not all(isinstance(part, sympy.Expr) for part in value.args):
        raise UnknownError
    return _applied(value.func, [value_at(part, point) for part in value.args])


def is_real(constant: sympy.Expr) -> bool | None:
    """Whether a constant is a real number; None if that is proved neither way."""
    try:
        value_at(constant, {})
    except UndefinedError:
        return False
    except UnknownError:
        return None
    return True


def exact_rule(expression: sympy.Basic, values: Point) -> dict[sympy.Basic, sympy.Expr]:
    """What `xreplace` needs to put in `values`, where sympy alone would go wrong.

    It would replace the variable inside a `CRootOf`, and settle cases by a few hundred digits.
    """
    rule = {root: root for root in expression.atoms(sympy.CRootOf)}
    numbers = {symbol for symbol, value in values.items() if value.is_number}
    roots = (power for power in expression.atoms(sympy.Pow) if not power.exp.is_Integer)
    for case in (*expression.atoms(*_CASES, *_ARCS), *(r for r in roots if not r.base.is_Atom)):
        if case.free_symbols <= numbers:
            with suppress(UnknownError, UndefinedError):
                rule[case] = value_at(case, values)
    for test in expression.atoms(sympy.Rel):
        if test.free_symbols <= numbers and (holds := holds_at(parse(test), values)) is not None:
            rule[test] = sympy.true if holds else sympy.false
    return {**values, **rule}


def _applied(function: type, parts: list[sympy.Expr]) -> sympy.Expr:
    first = parts[0]
    if function in (sympy.Max, sympy.Min):
        better = POSITIVE if function is sympy.Max else NEGATIVE
        return reduce(lambda a, b: b if constant_sign(b - a) == better else a, parts)
    if function is sympy.Abs:
        return -first if constant_sign(first) == NEGATIVE else first
    if function is sympy.sign:
        return sympy.Integer(constant_sign(first).bit_length() - 2)
    if function is sympy.Heaviside:
        return {NEGATIVE: sympy.S.Zero, ZERO: parts[1], POSITIVE: sympy.S.One}[constant_sign(first)]
    if function in (sympy.floor, sympy.ceiling):
        return _floor(first) if function is sympy.floor else -_floor(-first)
    if function in (sympy.frac, sympy.Mod):
        step = parts[1] if function is sympy.Mod else sympy.S.One
        if constant_sign(step) == ZERO:
            raise UndefinedError
        return first - step * _floor(first / step)
    if function is sympy.Pow and not (parts[1].is_Integer and parts[1] >= 0):
        base = constant_sign(first)
        if base == ZERO:
            parts = [sympy.S.Zero, sympy.Integer(constant_sign(parts[1]).bit_length() - 2)]
        elif base == NEGATIVE and not parts[1].is_Integer:
            is_whole = constant_sign(parts[1] - _floor(parts[1])) == ZERO
            raise UnknownError if is_whole else UndefinedError
    if function is sympy.log and constant_sign(first) != POSITIVE:
        raise UndefinedError
    try:
        check_arguments(function, parts)
        if first.func in _ARCS.get(function, ()):
            return _arc(function, first)
        if function in _ARCS and (-first).func in _ARCS[function]:
            return (sympy.pi if function is sympy.acos else 0) - _arc(function, -first)
        result = applied(function, parts)
    except LimitError:
        raise UnknownError from None
    if result in (sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        raise UndefinedError
    is_root = function is sympy.Pow and not parts[1].is_Integer
    if is_root and first.has(sympy.Function) and constant_sign(result) == NEGATIVE:
        return -result  # sympy took a square out of it, with the sign that a few digits gave
    if function not in (sympy.Add, sympy.Mul, sympy.Pow) and not result.is_Rational:
        finite_ball(result)  # else a factor 0 could hide that it is not real
    return result


def _arc(function: type, wave: sympy.Expr) -> sympy.Expr:
    """An arc of the matching `wave`. sympy would find the period of its angle from a few digits."""
    angle = wave.args[0] + (sympy.pi / 2 if wave.func is sympy.cos else 0)
    turns = _floor(angle / sympy.pi + sympy.S.Half)
    rest = angle - turns * sympy.pi
    if function is sympy.atan:
        return rest
    arcsine = -rest if turns.is_odd else rest
    return arcsine if function is sympy.asin else sympy.pi / 2 - arcsine


def check_arguments(function: type, parts: Sequence[sympy.Basic]) -> None:
    """Refuse a tower such as exp(exp(exp(99))): one digit of it takes all those of its argument."""
    if function is sympy.Pow:
        parts = parts[1:]
    elif not issubclass(function, sympy.Function) or function in _AT_ANY_SIZE:
        return
    for part in parts:
        if not part.is_Atom:
            SIGN_BITS.check(
                _whole_bits(part), f"{function.__name__} at these values, at the least,"
            )


def _whole_bits(value: sympy.Basic) -> int:
    """About the length of a constant's whole part; where it has no ball, judged by its parts."""
    try:
        mantissa, exponent = finite_ball(value).abs_upper().man_exp()
    except UnknownError:
        inner = max(map(_whole_bits, value.args), default=0)
        overflows = inner > _TRANSCENDENTAL_BITS and value.is_number
        return 2**_TRANSCENDENTAL_BITS if overflows else inner
    return max(0, mantissa.bit_length() + int(exponent))


def _floor(value: sympy.Expr) -> sympy.Expr:
    if value.is_Rational:
        return sympy.Integer(value.p // value.q)
    bits = 128 + _whole_bits(value)
    while bits <= SIGN_BITS.value and (ball := finite_ball(value, bits)).rad() > 0.25:
        bits *= 2  # digits have cancelled
    if bits > SIGN_BITS.value:
        raise UnknownError
    with working_precision(bits):
        nearest = (ball.mid() + arb(0.5)).floor().unique_fmpz()
    if nearest is None or constant_sign(value - int(nearest) + 1) != POSITIVE:
        raise UnknownError
    if constant_sign(value - int(nearest) - 1) != NEGATIVE:
        raise UnknownError
    return sympy.Integer(int(nearest) - (constant_sign(value - int(nearest)) == NEGATIVE))


def constant_sign(value: sympy.Expr) -> int:
    """The sign, as a bit, of a constant that `value_at` gave. Raises `UnknownError`."""
    if value.is_Rational:
        return sign_bit(value.p)
    return _irrational_sign(value, SIGN_BITS.value)


@lru_cache(maxsize=4096)
def _irrational_sign(value: sympy.Expr, most_bits: float) -> int:
    bits, gap = 64, None
    while bits <= most_bits:
        with working_precision(bits):
            ball = _ball(value)
            if ball > 0 or ball < 0:
                return sign_bit(ball)
            if bits == 64:
                gap = _separation(value)
            if gap is not None and abs(ball) < arb((1, -gap)):
                return ZERO
        is_far = gap is None or gap > _TRANSCENDENTAL_BITS
        if bits == 256 and is_far and _is_quick_to_expand(value):
            plain = sympy.expand(split_logarithms(value))
            if plain.is_Rational:
                return sign_bit(plain.p)
        if gap is None and bits >= _TRANSCENDENTAL_BITS:
            break
        bits *= 4
    raise UnknownError


def _is_quick_to_expand(value: sympy.Expr) -> bool:
    return all(_expanded_terms(term) <= _EXPANDED_TERMS for term in sympy.Add.make_args(value))


def _expanded_terms(value: sympy.Basic) -> int:
    """How many terms `expand` makes at most, or some number above `_EXPANDED_TERMS`."""
    if isinstance(value, sympy.CRootOf):
        return 1
    sizes = [_expanded_terms(part) for part in value.args]
    if value.is_Pow and sizes[0] > 1:
        power = min(int(abs(value.exp.as_coeff_Add(rational=True)[0])), _EXPANDED_TERMS)
        return min(max(math.comb(power + sizes[0] - 1, power), *sizes), _EXPANDED_TERMS + 1)
    size = sum(sizes) if value.is_Add else math.prod(sizes)
    return min(size, _EXPANDED_TERMS + 1)


def finite_ball(value: sympy.Expr, bits: int = 128) -> arb:
    """A ball around a constant that `value_at` gave. Raises `UnknownError`."""
    while True:
        with working_precision(bits):
            ball = _ball(value)
        if ball.is_finite():
            return ball
        if bits >= _TRANSCENDENTAL_BITS:
            raise UnknownError
        bits *= 4  # the ball of a divisor or a radicand may only have been too wide


def _ball(value: sympy.Expr) -> arb:
    if value.is_Rational or value.is_Float:
        return arb(to_fmpq(sympy.Rational(value)))
    if value in _CONSTANTS:
        return _CONSTANTS[value]()
    if isinstance(value, sympy.CRootOf):
        return _root_ball(value, flint.ctx.prec)
    if value.is_Add:
        return sum(map(_ball, value.args), arb(0))
    if value.is_Mul:
        return math.prod(map(_ball, value.args), start=arb(1))
    if value.is_Pow:
        return _ball(value.base) ** (value.exp.p if value.exp.is_Integer else _ball(value.exp))
    if value.func in _FUNCTIONS and len(value.args) == 1:
        return _FUNCTIONS[value.func](_ball(value.args[0]))
    raise UnknownError


@lru_cache(maxsize=256)
def _root_ball(root: sympy.CRootOf, bits: int) -> arb:
    polynomial = defining_polynomial(root).numer()
    if bits > _ISOLATING_BITS:
        # An interval Newton step doubles the digits of one root; FLINT would refine all of them.
        ball = _root_ball(root, bits // 2 + _ISOLATING_BITS // 4)
        with working_precision(bits + _ISOLATING_BITS):
            closer = ball.mid() - polynomial(ball.mid()) / polynomial.derivative()(ball)
        if closer.rel_accuracy_bits() >= bits:
            return closer
    return _root_balls(tuple(polynomial.coeffs()), bits)[root.index]


@lru_cache(maxsize=64)
def _root_balls(coefficients: tuple[flint.fmpz, ...], bits: int) -> list[arb]:
    with working_precision(bits):
        return real_balls(flint.fmpz_poly(list(coefficients)))


def _separation(value: sympy.Expr) -> int | None:
    """For an algebraic constant, an `n` such that it is zero or at least `2^-n` in size.

    The value is `U/L` for algebraic integers of a field of degree at most `D`, whose conjugates
    are at most `2^u` and `2^l` in size. The norm of a nonzero `U` is at least 1, so that
    `n = (D - 1) u + l` will do.
    """
    degrees: dict[object, int] = {}

    def sizes(part: sympy.Expr) -> tuple[int, int]:
        if part.is_Rational:
            return part.p.bit_length(), (part.q - 1).bit_length()
        if isinstance(part, sympy.CRootOf):
            polynomial = defining_polynomial(part).numer()
            degrees[part] = polynomial.degree()
            return polynomial.height_bits() + 1, polynomial.height_bits()
        if part.is_Add or part.is_Mul:
            pairs = [sizes(term) for term in part.args]
            below = sum(low for _, low in pairs)
            if part.is_Mul:
                return sum(up for up, _ in pairs), below
            return max(up - low for up, low in pairs) + below + len(pairs).bit_length(), below
        if part.is_Pow and part.exp.is_Rational:
            (up, low), p, q = sizes(part.base), part.exp.p, part.exp.q
            degrees[part.base, q] = q
            up = -(-(up + (q - 1) * low) // q)
            return (up * p, low * p) if p > 0 else (-low * p, -up * p)
        raise UnknownError

    try:
        up, low = sizes(value)
    except UnknownError:
        return None
    return (math.prod(degrees.values()) - 1) * up + low
