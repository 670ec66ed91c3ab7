"""Which arithmetic is small enough to be multiplied out into polynomials."""

from __future__ import annotations

import math
import operator
from collections import Counter
from functools import lru_cache, reduce
from typing import NamedTuple

import sympy

from belief.budget import Limit

SIGN_TERMS = Limit("sign_terms", 20_000, "terms of an expanded polynomial")
LARGEST_POWER = 200  # a higher power or root is not worth expanding
_LARGEST_DEGREE = 1000


class _Size(NamedTuple):
    """Upper bounds for an expanded polynomial."""

    terms: int
    degree: int

    def times(self, other: _Size) -> _Size:
        return _Size(self.terms * other.terms, self.degree + other.degree)

    def plus(self, other: _Size) -> _Size:
        return _Size(self.terms + other.terms, max(self.degree, other.degree))

    def power(self, exponent: int) -> _Size:
        return _Size(math.comb(self.terms + exponent - 1, exponent), self.degree * exponent)

    def within(self, variables: int) -> _Size:
        return _Size(min(self.terms, math.comb(self.degree + variables, variables)), self.degree)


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
    return _expansion(value, SIGN_TERMS.value) is not None


@lru_cache(maxsize=1 << 14)
def _expansion(value: sympy.Expr, most_terms: float) -> _Expansion | None:
    if value.is_Rational:
        return _Expansion(_CONSTANT, Counter(), frozenset())
    if value.is_Symbol:
        return _unknown(value)
    is_power = value.is_Pow and value.exp.is_Integer and abs(value.exp.p) <= LARGEST_POWER
    if not (is_power or value.is_Add or value.is_Mul):
        return None
    parts = [_expansion(part, most_terms) or _unknown(part) for part in value.args]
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
    if any(size.terms > most_terms or size.degree > _LARGEST_DEGREE for size in sizes):
        return None
    return _Expansion(sizes[0], below, variables)


def _unknown(value: sympy.Expr) -> _Expansion:
    return _Expansion(_Size(1, 1), Counter(), frozenset([value]))


def _product(factors: Counter[tuple[sympy.Expr, _Size]]) -> _Size:
    return reduce(_Size.times, (size.power(n) for (_, size), n in factors.items()), _CONSTANT)
