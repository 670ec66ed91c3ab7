"""Claims in one parameter that are not about rational functions: find the cells, test each."""

from __future__ import annotations

from itertools import groupby
from typing import Any

import sympy
from flint import fmpq

from belief.arithmetic.signs.claims import REAL, ZERO, Claim, UnknownError, symbols_of
from belief.arithmetic.signs.constants import (
    UndefinedError,
    constant_sign,
    finite_ball,
    holds_at,
    value_at,
)
from belief.arithmetic.signs.exponentials import exponential_terms, exponential_zeros
from belief.arithmetic.signs.intervals import Region, cells, meet, merged, simple_points
from belief.arithmetic.signs.radicals import critical_points
from belief.arithmetic.signs.roots import (
    Irrational,
    enclosure,
    ends_of,
    simplest_between,
    to_number,
)

_FIRST_BITS, _MOST_BITS = 256, 1 << 14


class Constant(Irrational):
    """The point `above / below`, for sympy constants that `value_at` gave."""

    def __init__(self, above: sympy.Expr, below: sympy.Expr) -> None:
        self.above, self.below, self._bits = above, below, _FIRST_BITS // 2
        self.refine()

    def refine(self) -> None:
        """Double the precision."""
        if self._bits >= _MOST_BITS:
            raise UnknownError
        self._bits *= 2
        low, high = ends_of(finite_ball(self.number(), self._bits))
        margin = fmpq(1, 2**self._bits)
        self.low, self.high = low - margin, high + margin

    def number(self) -> sympy.Expr:
        """The point as a sympy number."""
        return self.above / self.below

    def __eq__(self, other: Any) -> bool:
        low, high = enclosure(other)
        if self is other or self.high <= low or high <= self.low:
            return self is other
        above, below = (
            (other.above, other.below) if isinstance(other, Constant) else (to_number(other), 1)
        )
        return constant_sign(self.above * below - above * self.below) == ZERO


def _quotient(above: sympy.Expr, below: sympy.Expr) -> Any:
    """The point `above / below`, as a rational if it is a simple one in disguise."""
    point = Constant(above, below)
    simplest = simplest_between(point.low, point.high)
    return simplest if simplest.q < 2**64 and point == simplest else point


def solve_irrational(claim: Claim, symbol: sympy.Symbol, within: Region) -> Region:
    """The part of a region where the claim holds. Raises `UnknownError`.

    Each method finds points between which the value is nowhere defined or has one sign, so one
    exact evaluation decides a whole cell.
    """
    zeros: list[Any] = []
    if (line := _linear(claim.value, symbol)) is not None:
        constant, slope = line
        points = zeros = [] if constant_sign(slope) == ZERO else [_quotient(-constant, slope)]
    elif (terms := exponential_terms(claim.value, symbol)) is not None:
        if len(terms) == 2 and (ratio := -terms[1][1] / terms[0][1]) > 0:
            logs = (sympy.log(to_number(number)) for number in (ratio, terms[0][0] / terms[1][0]))
            found = [_quotient(*logs)]
        else:
            found = exponential_zeros(terms, within[0][0][0], within[-1][1][0])
        points = sorted([fmpq(0), *found])  # where a term 0^x jumps
        everywhere = holds_at(Claim(claim.value, REAL), {symbol: sympy.S.NegativeOne})
        zeros = [point for point in found if everywhere or point > 0]
    elif all(low == high for (low, _), (high, _) in within):
        points = [point for (point, _), _ in within]
    else:
        points = sorted(critical_points(claim.value, symbol))
    kept = []
    for cell in meet(cells(point for point, _ in groupby(points)), within):
        point = simple_points([cell])[0]
        holds = (
            bool(claim.signs & ZERO)
            if point in zeros
            else holds_at(claim, {symbol: to_number(point)})
        )
        if holds is None:
            raise UnknownError
        if holds:
            kept.append(cell)
    return merged(kept)


def _linear(value: sympy.Expr, symbol: sympy.Symbol) -> tuple[sympy.Expr, sympy.Expr] | None:
    """The real constants `a` and `b`, if the value is written as `a + b x`."""

    def degree(part: sympy.Expr) -> int:
        if part == symbol or not symbols_of(part):
            return int(part == symbol)
        return (
            (max if part.is_Add else sum)(map(degree, part.args))
            if part.is_Add or part.is_Mul
            else 2
        )

    if degree(value) > 1:
        return None
    try:
        at_zero, at_one = (value_at(value, {symbol: sympy.Integer(n)}) for n in (0, 1))
    except UndefinedError:
        return None
    return at_zero, at_one - at_zero
