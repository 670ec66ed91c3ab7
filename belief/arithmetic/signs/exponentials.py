"""The zeros of sums `c_1 b_1^x + ... + c_n b_n^x` with rational coefficients and bases.

Such sums come from power distortions. Their zeros are found when they are simple and lie at
integers or binary fractions; ball arithmetic proves that there are no others.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import accumulate, pairwise
from typing import Any

import sympy
from flint import arb, arb_poly, fmpq

from belief.arithmetic.precision import working_precision
from belief.arithmetic.reading import to_fmpq, to_sympy
from belief.arithmetic.signs.claims import ZERO, UnknownError, sign_bit, symbols_of
from belief.arithmetic.signs.constants import constant_sign
from belief.arithmetic.signs.roots import Infinity, enclosure

# Pairs of a base and its coefficient, by decreasing base.
Terms = list[tuple[fmpq, fmpq]]

_FARTHEST = 1024  # the last zero is looked for up to here
_NARROWEST = fmpq(1, 64)
_ORDER = 24  # of the Taylor polynomials, which have to outweigh the cancellation in the sum
_BITS = 192


def exponential_terms(value: sympy.Expr, symbol: sympy.Symbol) -> Terms | None:
    """The terms with a positive base, if the value is such a sum; `0^x` may occur too."""
    terms = _terms(value, symbol)
    if terms is None:
        return None
    return sorted(((base, c) for base, c in terms.items() if base and c), reverse=True)


def _terms(value: sympy.Expr, symbol: sympy.Symbol) -> dict[fmpq, fmpq] | None:
    if value.is_Rational:
        return {fmpq(1): to_fmpq(value)}
    if value.is_Pow and value.base.is_Rational and value.base >= 0 and symbols_of(value.exp):
        shift, rest = value.exp.as_coeff_Add()
        scale, rest = rest.as_coeff_Mul()
        if rest != symbol or not all(n.is_Integer and abs(n) <= _FARTHEST for n in (shift, scale)):
            return None
        if value.base == 0:
            return {fmpq(0): fmpq(1)} if value.exp == symbol else None
        return {to_fmpq(value.base**scale): to_fmpq(value.base**shift)}
    if not (value.is_Add or value.is_Mul):
        return None
    total: dict[fmpq, fmpq] = defaultdict(fmpq, {} if value.is_Add else {fmpq(1): fmpq(1)})
    for part in value.args:
        terms = _terms(part, symbol)
        if terms is None or (value.is_Mul and len(total) * len(terms) > _FARTHEST**2):
            return None
        pairs = list(terms.items())
        if value.is_Mul:
            pairs = [(a * b, c * d) for a, c in total.items() for b, d in pairs]
            total.clear()
        for base, coefficient in pairs:
            total[base] += coefficient
    return total


def exponential_zeros(terms: Terms, low: Any, high: Any) -> list[fmpq]:
    """A list that has every zero from `low` to `high`, and only zeros. Raises `UnknownError`."""
    if not terms:
        return []
    first = -_last_zero([(1 / base, c) for base, c in reversed(terms)]) if low < 0 else 0
    last = _last_zero(terms) if high > 0 else 0
    if not isinstance(low, Infinity):
        first = max(first, int(enclosure(low)[0].floor()))
    if not isinstance(high, Infinity):
        last = min(last, int(enclosure(high)[1].ceil()))
    signs = {fmpq(n): _sign_at(terms, fmpq(n)) for n in range(first, last + 1)}
    waiting = list(pairwise(signs))
    with working_precision(_BITS):
        logs = [(arb(base / terms[0][0]).log(), arb(c)) for base, c in terms]
        while waiting:
            a, b = waiting.pop()
            if b <= low or a >= high:
                continue
            crossing = signs[a] != signs[b] and ZERO not in (signs[a], signs[b])
            if crossing or not _one_zero_at_most(logs, a, b):
                if b - a <= _NARROWEST:
                    raise UnknownError
                middle = (a + b) / 2
                signs[middle] = _sign_at(terms, middle)
                waiting += [(a, middle), (middle, b)]
    return [point for point, sign in signs.items() if sign == ZERO]


def _last_zero(terms: Terms) -> int:
    """An integer beyond which there is no zero.

    Past `n` the sum is a positive combination of the partial sums of its terms at `n` (Abel's
    summation), so it has no zero there if those have one sign.
    """
    n = 0
    while n <= _FARTHEST:
        partial = list(accumulate(c * base**n for base, c in terms))
        if min(partial) >= 0 or max(partial) <= 0:
            return n
        n += 1 + n // 2
    raise UnknownError


def _sign_at(terms: Terms, point: fmpq) -> int:
    with working_precision(_BITS):
        ball = sum((arb(base) ** arb(point) * c for base, c in terms), arb(0))
    if ball > 0 or ball < 0:
        return sign_bit(ball)
    powers = (to_sympy(c) * to_sympy(base) ** to_sympy(point) for base, c in terms)
    return constant_sign(sympy.Add(*powers))


def _one_zero_at_most(logs: list[tuple[arb, arb]], low: fmpq, high: fmpq) -> bool:
    """Whether the sum of `c exp(l x)`, or else its derivative, has no zero on an interval."""
    middle, offset = arb((low + high) / 2), arb(0, arb((high - low) / 2).upper())
    coefficients, last = [arb(0)] * _ORDER, arb(0)
    for log, c in logs:
        term = c * (log * middle).exp()
        for k in range(_ORDER):
            coefficients[k] += term
            term *= log / (k + 1)
        last += term * (log * offset).exp()
    # The last coefficient covers Lagrange's remainder, for the sum and for its derivative.
    taylor = arb_poly([*coefficients, last])
    return any(ball > 0 or ball < 0 for ball in (taylor(offset), taylor.derivative()(offset)))
