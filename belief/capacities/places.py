"""Places on the real line for `walk`, ordered exactly, and the signs of polynomials there."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import flint
import sympy
from flint import fmpq, fmpq_poly

from belief.arithmetic.precision import working_precision
from belief.arithmetic.reading import to_fmpq

MOST_ROOT_DEGREE = 150


class OutOfScopeError(Exception):
    """The walk does not cover these parameters or functions."""


@dataclass(frozen=True, slots=True)
class Place:
    """A real root of an irreducible polynomial, or the values just above it; or an infinity."""

    coefficients: tuple[int, ...] = ()
    index: int = 0
    """How many smaller real roots the polynomial has."""
    is_beyond: bool = False
    infinity: int = 0

    def beyond(self) -> Place:
        return replace(self, is_beyond=True)

    def ball(self, bits: int) -> flint.arb:
        return _balls(self.coefficients, bits)[self.index]

    def __lt__(self, other: Place) -> bool:
        if self.infinity or other.infinity:
            return self.infinity < other.infinity
        ours, theirs = self.coefficients, other.coefficients
        if ours == theirs:
            return (self.index, self.is_beyond) < (other.index, other.is_beyond)
        if len(ours) == len(theirs) == 2:
            return ours[0] * theirs[1] > theirs[0] * ours[1]
        return _refined(lambda bits: self.ball(bits) - other.ball(bits)) < 0


START, END = Place(infinity=-1), Place(infinity=1)


def sign_at(polynomial: fmpq_poly, here: Place) -> tuple[int, Place]:
    """The sign of a polynomial at a place, and the first later place where it may differ."""
    if polynomial.degree() < 1:
        return _sign(polynomial[0]), END
    sign, until = _sign(polynomial.leading_coefficient()), END
    for root, multiplicity in _roots(tuple(map(int, polynomial.numer().coeffs()))):
        if root == here:
            return 0, here.beyond()
        if here < root:
            sign, until = sign * (-1) ** multiplicity, min(until, root)
    return sign, until


@lru_cache(maxsize=1024)
def place_of(number: sympy.Expr) -> Place:
    """Where `shift + scale * root` lies, for a `CRootOf` or a product of roots of rationals.

    The ends of regions have this form. It is read off, as sympy's `minimal_polynomial` and its
    comparisons rest on floats that fail for long numbers.
    """
    if number.is_Rational:
        return Place((-int(number.p), int(number.q)))
    shift, rest = number.as_coeff_Add(rational=True)
    scale, core = rest.as_coeff_Mul(rational=True)
    if isinstance(core, sympy.CRootOf) and core.is_real:
        polynomial, index = fmpq_poly(list(map(to_fmpq, core.poly.all_coeffs()[::-1]))), core.index
    else:
        polynomial, index = _binomial(core), -1
    moved = polynomial(fmpq_poly([-to_fmpq(shift), 1]) / to_fmpq(scale))
    places = sorted(place for place, _ in _roots(tuple(map(int, moved.numer().coeffs()))))
    return places[index if scale.p > 0 else ~index]


def _binomial(radical: sympy.Expr) -> fmpq_poly:
    """`x^n - c`, whose largest root is this product of powers of positive rationals."""
    powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(radical)]
    if not all(base.is_Rational and base.p > 0 and power.is_Rational for base, power in powers):
        raise OutOfScopeError
    degree = math.lcm(*(exponent.q for _, exponent in powers))
    if degree > MOST_ROOT_DEGREE:
        raise OutOfScopeError
    constant = math.prod(to_fmpq(base) ** int(exponent * degree) for base, exponent in powers)
    return fmpq_poly([-constant, *[0] * (degree - 1), 1])


def _sign(number: Any) -> int:
    return int(number > 0) - int(number < 0)


def _refined(ball: Callable[[int], flint.arb]) -> int:
    """The sign of a number that is known not to be zero."""
    bits, found = 64, 0
    while not found:
        with working_precision(bits):
            bits, found = 2 * bits, _sign(ball(bits))
    return found


@lru_cache(maxsize=1 << 14)
def _balls(coefficients: tuple[int, ...], bits: int) -> list[flint.arb]:
    with working_precision(bits):
        if len(coefficients) == 2:
            return [flint.arb(fmpq(-coefficients[0], coefficients[1]))]
        roots = flint.fmpz_poly(list(coefficients)).complex_roots()
        return sorted(root.real for root, _ in roots if root.imag.is_zero())


@lru_cache(maxsize=1 << 14)
def _roots(coefficients: tuple[int, ...]) -> list[tuple[Place, int]]:
    """The real roots, with their multiplicities. FLINT's factors are primitive and end positive."""
    found = []
    for factor, multiplicity in flint.fmpz_poly(list(coefficients)).factor()[1]:
        key = tuple(map(int, factor.coeffs()))
        found += [(Place(key, index), multiplicity) for index in range(len(_balls(key, 64)))]
    return found
