"""Applying a sympy function to numbers, which sympy works out in full however long that takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy
from flint import fmpz
from sympy.functions.combinatorial.factorials import CombinatorialFunction

from belief.budget import Limit

POWER_BITS = Limit("power_bits", 10**7, "bits")
ROOT_BITS = Limit("root_bits", 10_000, "bits under a root")

_LONG_TERMS = 100  # a polynomial may take the memory of so many of the longest powers
_SHORT_ROOT_BITS = 2000
_TRIAL_BITS = 15  # sympy looks for factors of up to this length


def applied(function: Any, parts: Sequence[sympy.Basic]) -> sympy.Basic:
    """`function(*parts)`, or a `LimitError` if that is a number too long to work out."""
    if function is sympy.Pow:
        check_power(*parts)
        return power(*parts)
    if function is sympy.exp:  # exp(n log(b)) becomes b^n
        for term in sympy.Add.make_args(parts[0]):
            times, rest = term.as_coeff_Mul()
            if isinstance(rest, sympy.log):
                check_power(rest.args[0], times)
    elif all(part.is_Rational for part in parts):
        sizes = [abs(part.p) // part.q for part in parts]
        bits = _factor_count(function, parts, sizes) * max(map(height_bits, parts))
        POWER_BITS.check(bits, f"{function.__name__} at these values")
    return function(*parts)


def check_power(base: sympy.Basic, exponent: sympy.Basic) -> None:
    """Refuse a power that sympy would work out to a number too long to hold, or to factor."""
    if not exponent.is_Rational:
        return
    for factor in sympy.Mul.make_args(base):
        inner, times = factor.args if factor.is_Pow else (factor, 1)
        if inner.is_Rational and (total := exponent * times).is_Rational:
            bits = height_bits(inner)
            POWER_BITS.check((bits - 1) * abs(total.p) // total.q, "A power at these values")
            if total.q > 1:
                ROOT_BITS.check(bits, "A root at these values")


def can_hold(terms: int, bits: int) -> bool:
    """Whether to multiply out so many terms of this length. Out of memory, FLINT aborts."""
    return bits * max(terms, _LONG_TERMS) <= _LONG_TERMS * POWER_BITS.value


def height_bits(value: sympy.Rational) -> int:
    """The length of the numerator or of the denominator, whichever is longer."""
    return max(value.p.bit_length(), value.q.bit_length())


def power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """`Pow`, prime by prime if sympy's own form is long: 24^(p/q) would be a root of q digits."""
    factor, rest = base.as_coeff_Mul()
    is_root = exponent.is_Rational and exponent.q > 2 and factor.is_Rational and factor != 0
    if not is_root or exponent.q * height_bits(factor) <= _SHORT_ROOT_BITS:
        return sympy.Pow(base, exponent)
    powers = (
        sympy.Pow(int(prime), way * times * exponent)
        for whole, way in ((abs(factor.p), 1), (factor.q, -1))
        for prime, times in fmpz(whole).factor_smooth(_TRIAL_BITS, 0)
    )
    return sympy.Mul(*powers, sympy.Pow(rest if factor.p > 0 else -rest, exponent))


def _factor_count(function: Any, parts: Sequence[sympy.Rational], sizes: list[int]) -> int:
    """About how many factors sympy multiplies for a factorial or the like; else 0."""
    if function is sympy.binomial and parts[0].is_Integer:
        return min(sizes[1], int(abs(parts[0] - parts[1])))
    if function in (sympy.gamma, sympy.loggamma):
        return sizes[0] * (parts[0].q <= 2)
    return sizes[-1] * (isinstance(function, type) and issubclass(function, CombinatorialFunction))
