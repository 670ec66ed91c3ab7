"""Reading one number exactly, and handing one back as a sympy number."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any, TypeAlias

import numpy as np
import sympy
from flint import fmpq, fmpz

from belief.arithmetic.floats import float_ratio
from belief.arithmetic.growth import applied
from belief.budget import Limit
from belief.errors import InputError, InputTypeError, LabelError, LimitError, NumberError, brief

Number: TypeAlias = int | float | str | Fraction | Decimal | np.number | sympy.Expr
Exact: TypeAlias = int | fmpq | sympy.Expr
"""A number once read. It is a sympy expression only if it is not a rational number."""

EXPONENT = Limit("decimal_exponent", 100_000, "digits")
NESTING = Limit("nesting_depth", 100, "levels of nesting")

_LONG_BITS = 2000  # longer fractions go to FLINT, as Python's gcd is quadratic
_LONG = 2**_LONG_BITS
_DECIMAL = re.compile(r"([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d{1,30}))?", re.ASCII)
_NOT_REAL = sympy.nan, sympy.zoo, sympy.oo, -sympy.oo, sympy.I, sympy.AccumBounds
_FORMS = "Write a number as in 3, 0.25, 1e-3 or '1/3', and a parameter as a sympy Symbol."


def number(value: Number) -> sympy.Expr:
    """The exact sympy number or expression that `value` stands for.

    A float means the decimal that it prints as. If it prints with more than 12 significant digits
    and a fraction with a denominator up to a million rounds to it, it means the simplest such one.

    >>> number(0.1), number(1 / 3), number("2.5e-1"), number("7/21")
    (1/10, 1/3, 1/4, 1/3)
    """
    return to_sympy(read_number(value))


def read_number(value: Any) -> Exact:
    """`number`, without the cost of making a sympy number."""
    kind = type(value)
    if kind is int:
        return value
    if isinstance(value, float):
        return fmpq(*float_ratio(float(value)))
    if isinstance(value, str | Decimal):
        return _read_text(str(value))
    if isinstance(value, sympy.Basic):
        return _read_expression(value)
    if kind is fmpq:
        return value
    if kind is np.timedelta64:  # numpy calls it an integer, in a unit that would be lost
        raise InputTypeError(f"{brief(value)} is a duration. Divide it by its unit first.")
    if kind is not Fraction and isinstance(value, Integral | np.bool_ | fmpz):
        return int(value)
    if isinstance(value, Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, np.longdouble) and float(value) == value:  # a double, widened
        return read_number(float(value))
    if isinstance(value, np.floating):
        return _read_text(np.format_float_scientific(value, trim="-"))  # whatever the print options
    raise InputTypeError(f"{brief(value)} is not a number. {_FORMS}")


def read_ratio(value: Any) -> tuple[Any, int]:
    """`read_number` as a numerator and a denominator, perhaps with a common factor.

    An expression comes over 0.
    """
    if isinstance(value, float):
        return float_ratio(float(value))
    if isinstance(value, sympy.Rational):
        return int(value.p), int(value.q)
    exact = value if type(value) is Fraction else read_number(value)
    if isinstance(exact, sympy.Expr):
        return exact, 0
    return int(exact.numerator), int(exact.denominator)


def read_rational(value: Number, name: str) -> sympy.Rational:
    """The argument called `name`, where a symbol or an irrational number will not do."""
    exact = number(value)
    if not exact.is_Rational:
        raise NumberError(f"{name} must be a rational number here, not {brief(value)}.")
    return exact


def read_whole(value: Number, name: str, least: int = 0) -> int:
    """The argument called `name`, which has to be an integer of at least `least`."""
    exact = number(value)
    if not (exact.is_Integer and exact.p >= least):
        raise InputError(f"{name} must be a whole number of {least} or more, not {brief(value)}.")
    return int(exact)


def read_substitution(
    parameters: frozenset[sympy.Symbol], *given: Any
) -> dict[sympy.Symbol, sympy.Expr]:
    """The arguments of `subs`: a symbol and a value, a mapping, or a list of pairs.

    A string, or a symbol with other assumptions, stands for the parameter of that name.
    """
    try:
        (pairs,) = [[given]] if len(given) == 2 else given
        pairs = [(key, value) for key, value in dict(pairs).items()]
    except (TypeError, ValueError):
        raise InputTypeError("subs takes a symbol and a value, or a mapping of them.") from None
    values = {}
    for key, value in pairs:
        if not isinstance(key, str | sympy.Symbol):
            raise InputTypeError(f"Only a symbol can be replaced, not {brief(key)}.")
        named = [key] if key in parameters else [p for p in parameters if p.name == str(key)]
        if isinstance(key, str) and not named:
            known = ", ".join(sorted(map(str, parameters))) or "none"
            raise LabelError(f"There is no parameter {key!r}. The parameters are: {known}.")
        values.update(dict.fromkeys(named, number(value)))
    return values


def replace(expression: sympy.Expr, values: Mapping[sympy.Symbol, sympy.Expr]) -> sympy.Expr:
    """`expression` with all of `values` put in at once; an undefined result is an error."""
    # Late, as `signs` imports this file.
    from belief.arithmetic.signs.constants import check_arguments, exact_rule

    rule = exact_rule(expression, values)

    def put(part: sympy.Basic) -> sympy.Basic:
        if part in rule:
            return rule[part]
        parts = tuple(map(put, part.args))
        if parts == part.args:
            return part
        if part.func in (sympy.Max, sympy.Min, sympy.Abs) and _has_function_value(parts):
            return part.func(*parts, evaluate=False)
        check_arguments(part.func, parts)
        return applied(part.func, parts)

    try:
        return number(put(expression))
    except LimitError:
        raise
    except (ValueError, TypeError) as error:
        raise NumberError(
            f"{brief(expression)} has no real value at {brief(dict(values))}."
        ) from error


def check_nesting(expression: sympy.Basic) -> None:
    """Refuse what sympy, which recurses, could not print or compare on Python's stack."""
    depth, level = 0, expression.args
    while level:
        depth += 1
        level = tuple({id(inner): inner for part in level for inner in part.args}.values())
    NESTING.check(depth, "This expression", "Flatten it, as `sympy.expand` does a polynomial.")


def exact_floats(expression: sympy.Basic) -> sympy.Basic:
    """`expression` with each float in it read as an exact number."""
    floats = expression.atoms(sympy.Float)
    return expression.xreplace({value: to_sympy(_read_sympy_float(value)) for value in floats})


def to_sympy(value: Exact | fmpz | np.integer) -> sympy.Expr:
    """An exact value as the sympy object that users get."""
    if isinstance(value, sympy.Expr):
        return value
    if isinstance(value, fmpq):
        numerator, denominator = int(value.p), int(value.q)
    else:
        numerator, denominator = int(value), 1
    return sympy.Rational.from_coprime_ints(numerator, denominator)


def ratio(numerator: int | fmpz, denominator: int | fmpz) -> sympy.Rational:
    """The quotient of two integers, as a sympy number."""
    are_plain = type(numerator) is int is type(denominator)
    if are_plain and 0 < denominator < _LONG and numerator.bit_length() < _LONG_BITS:
        common = math.gcd(numerator, denominator)
        return sympy.Rational.from_coprime_ints(numerator // common, denominator // common)
    return to_sympy(fmpq(numerator, denominator))


def _has_function_value(parts: tuple[sympy.Basic, ...]) -> bool:
    """Whether they hold a constant such as acos(1 - 1e-30), whose digits sympy can get wrong."""
    return any(call.is_number for part in parts for call in part.atoms(sympy.Function))


def _read_text(text: str) -> fmpq:
    top, slash, bottom = text.replace("−", "-").partition("/")
    value = _read_decimal(top.strip(), text)
    if not slash:
        return value
    divisor = _read_decimal(bottom.strip(), text)
    if not divisor:
        raise NumberError(f"{brief(text)} divides by zero.")
    return value / divisor


def _read_decimal(text: str, whole_text: str) -> fmpq:
    match = _DECIMAL.fullmatch(text)
    if not match:
        raise NumberError(f"{brief(whole_text)} is not a finite number. {_FORMS}")
    sign, before, after, exponent = match.groups("")
    if len(exponent) > 1:
        EXPONENT.check(abs(int(exponent)), f"The number {brief(whole_text)}")
    digits, shift = fmpz(before + after), int(exponent or 0) - len(after)
    if sign == "-":
        digits = -digits
    return fmpq(digits * fmpz(10) ** shift) if shift >= 0 else fmpq(digits, fmpz(10) ** -shift)


def _read_sympy_float(value: sympy.Float) -> fmpq:
    is_double = sympy.Float(float(value)) == value  # equal ones have the same precision too
    return fmpq(*float_ratio(float(value))) if is_double else _read_text(str(value))


def _read_expression(value: sympy.Basic) -> Exact:
    if not value.is_Rational:
        check_nesting(value)
        if not isinstance(value, sympy.Expr) or value.is_Matrix or not value.is_commutative:
            raise InputTypeError(f"{brief(value)} is not a number. {_FORMS}")
        value = exact_floats(value)
    if value.is_Rational:
        return to_fmpq(value)
    if value.has(*_NOT_REAL) or (value.is_number and _is_not_real(value)):
        raise NumberError(f"{brief(value)} is not a finite real number.")
    return value


def _is_not_real(constant: sympy.Expr) -> bool:
    """sympy says no by a few digits, so its no counts only where nothing is proved."""
    from belief.arithmetic.signs.constants import is_real  # late, as `signs` imports this file

    try:
        guess = constant.is_extended_real
    except sympy.PrecisionExhausted:
        guess = None
    if guess:
        return False
    proved = is_real(constant)
    return (guess if proved is None else proved) is False


def to_fmpq(value: sympy.Rational) -> fmpq:
    """A sympy rational as a FLINT one."""
    return fmpq(int(value.p), int(value.q))
