"""Real roots of polynomials in one variable, as numbers that compare exactly with rationals."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from functools import lru_cache, total_ordering
from typing import Any

import flint
import sympy
from flint import fmpq, fmpq_poly, fmpz_poly

from belief.arithmetic.floats import simplest_fraction
from belief.arithmetic.growth import ROOT_BITS, power
from belief.arithmetic.reading import to_fmpq, to_sympy
from belief.arithmetic.signs.claims import UnknownError
from belief.arithmetic.signs.root_count import can_tell_apart
from belief.budget import Limit

ROOT_DEGREE = Limit("root_degree", 150, "as the degree of an algebraic end point")
_MOST_FACTORS = 8  # a polynomial longer than so many of that degree takes too long to factor
_CENTRED_BITS = 128
_FACTORED_BITS = 64
_VARIABLE = sympy.Dummy("x")  # a parameter of the same name must not be found inside a CRootOf


def ends_of(ball: flint.arb) -> tuple[fmpq, fmpq]:
    """The exact ends of a finite ball."""
    middle, radius = (
        fmpq(m) * fmpq(2) ** int(e) for m, e in (ball.mid().man_exp(), ball.rad().man_exp())
    )
    return middle - radius, middle + radius


@total_ordering
class Infinity:
    """An end of the real line."""

    def __init__(self, positive: bool) -> None:
        self.positive = positive

    def __lt__(self, other: object) -> bool:
        return not self.positive and other is not self


BOTTOM, TOP = Infinity(False), Infinity(True)


@total_ordering
class Irrational(ABC):
    """A point strictly between `low` and `high`, which close in when a comparison needs it."""

    low: fmpq
    high: fmpq

    @abstractmethod
    def refine(self) -> None:
        """Narrow the enclosure."""

    @abstractmethod
    def number(self) -> sympy.Expr:
        """The point as a sympy number."""

    def __lt__(self, other: Any) -> bool:
        if isinstance(other, Infinity):
            return other.positive
        if self == other:
            return False
        while True:
            low, high = enclosure(other)
            if self.high <= low or high <= self.low:
                return bool(self.high <= low)
            wider = isinstance(other, Irrational) and high - low > self.high - self.low
            (other if wider else self).refine()


class Root(Irrational):
    """The `index`-th real root of an irreducible polynomial of degree 2 or more."""

    def __init__(self, polynomial: fmpz_poly, index: int, low: fmpq, high: fmpq) -> None:
        self.polynomial, self.index, self.low, self.high = polynomial, index, low, high

    def refine(self) -> None:
        """Halve the isolating interval."""
        low, high = self.low, self.high
        middle = (low + high) / 2
        if (self.polynomial(middle) > 0) == (self.polynomial(low) > 0):
            self.low = middle
        else:
            self.high = middle

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Root):
            return NotImplemented if isinstance(other, Irrational) else False
        return self.index == other.index and self.polynomial == other.polynomial

    def number(self) -> sympy.Expr:
        """The root in radicals for a quadratic or a pure power, else as a `CRootOf`."""
        centre, moved = _centred(self.polynomial)
        if centre:
            return centre + Root(moved, self.index, self.low - centre, self.high - centre).number()
        lead, *middle, last = coefficients = [int(c) for c in reversed(self.polynomial.coeffs())]
        if len(middle) == 1:
            width = sympy.sqrt(middle[0] ** 2 - 4 * lead * last) / abs(2 * lead)
            return sympy.Rational(-middle[0], 2 * lead) + (width if self.index else -width)
        if not any(middle):
            size = power(abs(sympy.Rational(last, lead)), sympy.Rational(1, len(middle) + 1))
            return size if self > 0 else -size
        return root_of(sympy.Poly(coefficients, _VARIABLE), self.index)


def root_of(polynomial: sympy.Poly, index: int) -> sympy.Expr:
    """`CRootOf`, moved by 1 if sympy would factor a long divisor of the lower coefficients."""
    lower = polynomial.all_coeffs()[1:]
    if sum(map(bool, lower)) > 1 and math.gcd(*lower).bit_length() > _FACTORED_BITS:
        return 1 + root_of(polynomial.shift(1), index)
    return sympy.CRootOf(polynomial, index)


def enclosure(point: Any) -> tuple[Any, Any]:
    """Rationals (or infinities) on either side of a point, or the point itself twice."""
    return (point.low, point.high) if isinstance(point, Irrational) else (point, point)


def real_balls(polynomial: fmpq_poly | fmpz_poly) -> list[flint.arb]:
    """A ball around each distinct real root, at the working precision, in increasing order."""
    # FLINT certifies that the balls are disjoint, and that those on the real axis hold real roots.
    balls = (root.real for root, _ in polynomial.complex_roots() if root.imag.is_zero())
    return sorted(balls, key=flint.arb.mid)


def real_roots(polynomial: fmpq_poly, *, for_sympy: bool = False) -> list[tuple[Any, int]]:
    """The distinct real roots in increasing order, with multiplicities. Raises `UnknownError`.

    If they are `for_sympy` to compare, which parts them all over again, `root_steps` applies.
    """
    if polynomial.degree() == 1:
        return [(-polynomial[0] / polynomial[1], 1)]
    if polynomial.degree() > _MOST_FACTORS * ROOT_DEGREE.value:
        raise UnknownError
    found: list[tuple[Any, int]] = []
    for factor, multiplicity in polynomial.numer().factor()[1]:
        if factor.degree() == 1:
            found.append((fmpq(-factor[0], factor[1]), multiplicity))
        elif (
            factor.degree() > ROOT_DEGREE.value
            or (radicand := _radicand_bits(factor)) > ROOT_BITS.value
            or (for_sympy and not radicand and not can_tell_apart(_centred(factor)[1]))
        ):
            raise UnknownError
        else:
            found += [(root, multiplicity) for root in _irrational_roots(tuple(factor.coeffs()))]
    return sorted(found)


def _radicand_bits(polynomial: fmpz_poly) -> int:
    """The length of what `Root.number` would put under a root sign."""
    last, *middle, lead = polynomial.coeffs()
    if len(middle) == 1:
        return (middle[0] ** 2 - 4 * lead * last).bit_length()
    return 0 if any(middle) else polynomial.height_bits()


@lru_cache(maxsize=1024)
def _irrational_roots(coefficients: tuple[Any, ...]) -> list[Root]:
    polynomial = fmpz_poly(list(coefficients))
    centre, moved = _centred(polynomial)
    ends = map(ends_of, real_balls(moved))
    return [Root(polynomial, i, low + centre, high + centre) for i, (low, high) in enumerate(ends)]


def _centred(polynomial: fmpz_poly) -> tuple[int, fmpz_poly]:
    """An integer `c` and `p(x + c)`. Roots that cluster far from 0 are slow to tell apart there."""
    degree, bits = polynomial.degree(), polynomial.height_bits()
    if degree < 3 or bits < _CENTRED_BITS:
        return 0, polynomial
    centre = int(fmpq(-polynomial[degree - 1], degree * polynomial[degree]).round())
    if not centre or centre.bit_length() * degree > 2 * bits:
        return 0, polynomial
    moved = polynomial(fmpz_poly([centre, 1]))
    return (centre, moved) if 2 * moved.height_bits() < bits else (0, polynomial)


def to_number(point: Any) -> sympy.Expr:
    """A point of the line as a sympy number."""
    if isinstance(point, Infinity):
        return sympy.oo if point.positive else -sympy.oo
    return point.number() if isinstance(point, Irrational) else to_sympy(point)


def defining_polynomial(root: sympy.CRootOf) -> fmpq_poly:
    """The polynomial of a sympy root."""
    return fmpq_poly([to_fmpq(c) for c in reversed(root.poly.all_coeffs())])


def simplest_between(low: Any, high: Any) -> fmpq:
    """The rational with the least denominator, then the least size, strictly between two points.

    If an end is irrational, one that is nearer to it than its enclosure tells may be passed over.
    """
    outer = _simplest(enclosure(low)[0], enclosure(high)[1])
    if low < outer < high:
        return outer
    while not enclosure(low)[1] < enclosure(high)[0]:
        for end in (low, high):
            if isinstance(end, Irrational):
                end.refine()
    return _simplest(enclosure(low)[1], enclosure(high)[0])


def _simplest(low: Any, high: Any) -> fmpq:
    if low < 0 < high:
        return fmpq(0)
    flip, near, far = (-1, high, low) if high <= 0 else (1, low, high)
    upper = (1, 0) if isinstance(far, Infinity) else (abs(far.p), far.q)
    return flip * fmpq(*simplest_fraction(abs(near.p), near.q, *upper))
