"""Which arithmetic is small enough to be multiplied out into polynomials."""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Hashable
from functools import lru_cache, reduce
from typing import NamedTuple

import sympy

from belief.arithmetic.growth import can_hold, height_bits
from belief.budget import Limit, changed_limits

SIGN_TERMS = Limit("sign_terms", 20_000, "terms of an expanded polynomial")
LARGEST_POWER = 200  # a higher power or root is not worth expanding
_LARGEST_DEGREE = 1000


class _Size(NamedTuple):
    """Upper bounds for an expanded polynomial."""

    terms: int
    degree: int
    bits: int = 0  # of a coefficient, roughly

    def times(self, other: _Size) -> _Size:
        return _Size(self.terms * other.terms, self.degree + other.degree, self.bits + other.bits)

    def plus(self, other: _Size) -> _Size:
        degree, bits = max(self.degree, other.degree), max(self.bits, other.bits)
        return _Size(self.terms + other.terms, degree, bits)

    def power(self, exponent: int) -> _Size:
        terms = math.comb(self.terms + exponent - 1, exponent)
        return _Size(terms, self.degree * exponent, self.bits * exponent)

    def within(self, variables: int) -> _Size:
        return self._replace(terms=min(self.terms, math.comb(self.degree + variables, variables)))


_CONSTANT = _Size(1, 0)


class _Expansion(NamedTuple):
    """A quotient. `below` counts the factors of its denominator, each a value with its size."""

    above: _Size
    below: Counter[tuple[sympy.Expr, _Size]]
    variables: frozenset[sympy.Expr]


def is_expanded(value: sympy.Expr) -> bool:
    """Whether the value is a rational, a symbol, or a sum, product or power of bounded size.

    Any other value is one unknown of its own, in the values that it is part of.
    """
    return _expansion(value, changed_limits()) is not None


@lru_cache(maxsize=1 << 14)
def _expansion(value: sympy.Expr, limits: Hashable) -> _Expansion | None:
    if value.is_Rational:
        return _Expansion(_Size(1, 0, height_bits(value)), Counter(), frozenset())
    if value.is_Symbol:
        return _unknown(value)
    is_power = value.is_Pow and value.exp.is_Integer and abs(value.exp.p) <= LARGEST_POWER
    if not (is_power or value.is_Add or value.is_Mul):
        return None
    parts = [_expansion(part, limits) or _unknown(part) for part in value.args]
    if is_power:
        (above, below, _), exponent = parts[0], value.exp.p
        if exponent < 0:
            above, below = _product(below), Counter([(value.base, above)])
        above = above.power(abs(exponent))
        below = Counter({factor: count * abs(exponent) for factor, count in below.items()})
    elif value.is_Mul:
        above = reduce(_Size.times, (part.above for part in parts))
        below = reduce(operator.add, (part.below for part in parts))
    else:
        below = reduce(operator.or_, (part.below for part in parts))
        whole = _product(below)
        above = reduce(
            _Size.plus, (p.above if p.below == below else p.above.times(whole) for p in parts)
        )
    variables = frozenset().union(*(part.variables for part in parts))
    sizes = [size.within(len(variables)) for size in (above, _product(below))]
    for terms, degree, bits in sizes:
        if terms > SIGN_TERMS.value or degree > _LARGEST_DEGREE or not can_hold(terms, bits):
            return None
    return _Expansion(sizes[0], below, variables)


def _unknown(value: sympy.Expr) -> _Expansion:
    return _Expansion(_Size(1, 1), Counter(), frozenset([value]))


def _product(factors: Counter[tuple[sympy.Expr, _Size]]) -> _Size:
    return reduce(_Size.times, (size.power(n) for (_, size), n in factors.items()), _CONSTANT)
