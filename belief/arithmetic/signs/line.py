"""Formulas in one parameter, solved through piecewise rational functions over FLINT."""

from __future__ import annotations

from functools import reduce
from itertools import groupby
from operator import itemgetter
from typing import Any

import sympy
from flint import fmpq_poly

from belief.arithmetic.growth import can_hold
from belief.arithmetic.reading import to_fmpq
from belief.arithmetic.signs.claims import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Claim,
    Every,
    Formula,
    UnknownError,
    parse,
)
from belief.arithmetic.signs.intervals import Cut, Region, merged, overlaps, solve, without
from belief.arithmetic.signs.irrational import solve_irrational
from belief.budget import Limit

SIGN_DEGREE = Limit("sign_degree", 5000, "as the degree of a power")

_ONE = fmpq_poly([1])


class Ratio:
    """A quotient of polynomials. The denominator has no zero on the piece where it is used."""

    __slots__ = ("above", "below")

    def __init__(self, above: fmpq_poly, below: fmpq_poly = _ONE) -> None:
        self.above, self.below = above, below

    def __add__(self, other: Ratio) -> Ratio:
        if self.below is other.below:
            return Ratio(self.above + other.above, self.below)
        common = self.below.gcd(other.below)
        mine, theirs = self.below // common, other.below // common
        above = self.above * theirs + other.above * mine
        # A sweep subtracts the terms whose pieces end, and their poles have to go with them.
        cancelled = above.gcd(common)
        below = mine * (other.below // cancelled)
        if below.degree() == 0:
            return Ratio(above // cancelled / below[0])
        return Ratio(above // cancelled, below)

    def __neg__(self) -> Ratio:
        return Ratio(-self.above, self.below)

    def __mul__(self, other: Ratio) -> Ratio:
        if self.below is _ONE and other.below is _ONE:
            return Ratio(self.above * other.above)
        above, below = self.above * other.above, self.below * other.below
        common = above.gcd(below)
        return Ratio(above // common, below // common)

    def __pow__(self, exponent: int) -> Ratio:
        if exponent < 0:
            return Ratio(self.below**-exponent, self.above**-exponent)
        return Ratio(self.above**exponent, _ONE if self.below is _ONE else self.below**exponent)

    def where(self, signs: int, within: Region) -> Region:
        """The part of a region where the quotient has one of the signs."""
        if self.below is _ONE or signs in (ZERO, NONZERO):
            return solve(self.above, signs, within)
        positive = solve(self.below, POSITIVE, within)
        parts = solve(self.above, signs, positive) + solve(
            -self.above, signs, without(within, positive)
        )
        return merged(sorted(parts))


# A function is a sorted list of pieces, and is undefined outside them.
Pieces = list[tuple[Cut, Cut, Ratio]]


class _NotRationalError(Exception):
    """The value is not a piecewise rational function with rational coefficients."""


class Line:
    """Solves formulas in `symbol` inside `region`, sharing the work on common terms."""

    def __init__(self, symbol: sympy.Symbol, region: Region) -> None:
        self.symbol, self.region = symbol, region
        self._known: dict[sympy.Expr, Pieces] = {}

    def restrict(self, formula: Formula) -> None:
        """Shrink the region to where the formula holds. Raises `UnknownError`."""
        self.region = self.where(formula, self.region)

    def where(self, formula: Formula, within: Region) -> Region:
        """The part of `within`, a part of the region, where the formula holds."""
        if not within:
            return []
        if isinstance(formula, Every):
            return reduce(lambda rest, part: self.where(part, rest), formula.parts, within)
        if not isinstance(formula, Claim):
            return merged(sorted(i for part in formula.parts for i in self.where(part, within)))
        try:
            pieces = self._pieces(formula.value)
        except _NotRationalError:
            return solve_irrational(formula, self.symbol, within)
        return merged(
            interval
            for low, high, piece, _ in overlaps(pieces, within)
            for interval in piece[2].where(formula.signs, [(low, high)])
        )

    def _pieces(self, value: sympy.Expr) -> Pieces:
        if value not in self._known:
            self._known[value] = self._build(value)
        return self._known[value]

    def _build(self, value: sympy.Expr) -> Pieces:
        window = [(self.region[0][0], self.region[-1][1])]
        if value.is_Rational:
            return _on(window, Ratio(fmpq_poly([to_fmpq(value)])))
        if value == self.symbol:
            return _on(window, Ratio(fmpq_poly([0, 1])))
        if value.is_Add:
            return _sum([self._pieces(term) for term in value.args], window)
        if value.is_Mul:
            return reduce(_product, map(self._pieces, value.args))
        if value.is_Pow and value.exp.is_Integer:
            return _power(self._pieces(value.base), value.exp.p)
        if isinstance(value, sympy.Max | sympy.Min):
            signs = NONNEGATIVE if isinstance(value, sympy.Max) else NONPOSITIVE
            return reduce(lambda a, b: _extreme(a, b, signs), map(self._pieces, value.args))
        if isinstance(value, sympy.Abs):
            inner = self._pieces(value.args[0])
            return _extreme(inner, [(low, high, -ratio) for low, high, ratio in inner], NONNEGATIVE)
        if isinstance(value, sympy.sign):
            steps = [
                (*interval, Ratio(fmpq_poly([step])))
                for low, high, ratio in self._pieces(value.args[0])
                for step, signs in ((-1, NEGATIVE), (0, ZERO), (1, POSITIVE))
                for interval in ratio.where(signs, [(low, high)])
            ]
            return sorted(steps, key=itemgetter(0))
        if isinstance(value, sympy.Piecewise):
            pieces: Pieces = []
            for branch, condition in value.args:
                taken = self.where(parse(condition), window)
                if taken and branch is not sympy.nan:
                    pieces += [(a, b, p[2]) for a, b, p, _ in overlaps(self._pieces(branch), taken)]
                window = without(window, taken)
            return sorted(pieces, key=itemgetter(0))
        raise _NotRationalError


def _on(region: Region, ratio: Ratio) -> Pieces:
    return [(low, high, ratio) for low, high in region]


def _product(first: Pieces, second: Pieces) -> Pieces:
    return [(low, high, a[2] * b[2]) for low, high, a, b in overlaps(first, second)]


def _power(base: Pieces, exponent: int) -> Pieces:
    pieces: Pieces = []
    for low, high, ratio in base:
        parts = ratio.above, ratio.below
        degree = abs(exponent) * max(part.degree() for part in parts)
        height = max(max(p.numer().height_bits(), p.denom().bit_length()) for p in parts)
        if degree > SIGN_DEGREE.value or not can_hold(degree + 1, abs(exponent) * (height - 1)):
            raise UnknownError
        defined = [(low, high)] if exponent >= 0 else ratio.where(NONZERO, [(low, high)])
        pieces += _on(defined, ratio**exponent)
    return pieces


def _extreme(first: Pieces, second: Pieces, signs: int) -> Pieces:
    """The first function where its lead over the second has one of the signs, else the second."""
    pieces: Pieces = []
    for low, high, a, b in overlaps(first, second):
        ahead = (a[2] + -b[2]).where(signs, [(low, high)])
        pieces += _on(ahead, a[2]) + _on(without([(low, high)], ahead), b[2])
    return sorted(pieces, key=itemgetter(0))


def _sum(terms: list[Pieces], window: Region) -> Pieces:
    """One sweep over the ends of all pieces, so that break points cost no more than sorting."""
    start, end = window[0]
    opening: list[Ratio] = []
    events: list[tuple[Cut, Ratio, int]] = []
    for term in terms:
        for low, high, ratio in term:
            if high > start and low < end:
                if low > start:
                    events.append((low, ratio, 1))
                else:
                    opening.append(ratio)
                if high < end:
                    events.append((high, -ratio, -1))
    events.sort(key=itemgetter(0))
    total, defined, pieces = _total(opening), len(opening), []
    for cut, group in groupby(events, key=itemgetter(0)):
        if defined == len(terms):
            pieces.append((start, cut, total))
        changes: list[Any] = list(group)
        total += _total([ratio for _, ratio, _ in changes])
        start, defined = cut, defined + sum(count for _, _, count in changes)
    return [*pieces, (start, end, total)] if defined == len(terms) else pieces


def _total(ratios: list[Ratio]) -> Ratio:
    """The sum, by halves, which keeps the denominators small for as long as possible."""
    if len(ratios) < 2:
        return ratios[0] if ratios else Ratio(fmpq_poly())
    middle = len(ratios) // 2
    return _total(ratios[:middle]) + _total(ratios[middle:])
