"""Irrational constants to so many digits, whatever cancels in them."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

import sympy
from flint import arb, fmpq

from belief.arithmetic.growth import POWER_BITS
from belief.arithmetic.reading import to_sympy
from belief.arithmetic.signs.claims import UnknownError
from belief.arithmetic.signs.constants import exact_rule, finite_ball

_SPARE_BITS = (32, 1 << 9, 1 << 12, 1 << 15)  # for the digits that cancel


def approximate(constant: sympy.Expr, digits: int) -> fmpq | None:
    """A real constant to that many significant digits.

    None if it may be 0 in disguise, is not real, or is too large or too small to write out.
    """
    bits = digits * 10 // 3 + 1
    try:
        ball = _enclosure(constant.xreplace(exact_rule(constant, {})), bits)
    except IndexError:  # a CRootOf that is not among the real roots
        return None
    except UnknownError:
        ball = _by_sympy(constant, digits)
    if ball is None:
        return None
    mantissa, exponent = ball.mid().man_exp()
    if abs(int(exponent)) > POWER_BITS.value:
        return None
    return mantissa * fmpq(2) ** int(exponent)


@lru_cache(maxsize=1024)
def as_float(constant: sympy.Expr) -> float:
    """`float`, which on its own can lose every digit to cancellation."""
    near = None if constant.is_Atom else approximate(constant, 20)
    return float(constant if near is None else to_sympy(near))


def _enclosure(constant: sympy.Expr, bits: int) -> arb | None:
    """Balls come first, as `evalf` gives 0 for acos(1 - 1e-100), even when it is strict."""
    is_finite = False
    for spare in _SPARE_BITS[: -1 if constant.has(sympy.CRootOf) else None]:  # roots are slow
        with suppress(UnknownError):  # near a pole, more digits may help
            ball, is_finite = finite_ball(constant, bits + spare), True
            if ball.rel_accuracy_bits() >= bits:
                return ball
    if not is_finite:
        raise UnknownError
    return None


def _by_sympy(constant: sympy.Expr, digits: int) -> arb | None:
    """For a function that has no ball."""
    try:
        value = constant.evalf(digits, maxn=digits + 1000, strict=True)
    except (ArithmeticError, ValueError):
        return None
    return arb(value) if value.is_Float and value else None
