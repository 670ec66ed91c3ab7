"""Exact real roots of high degree, as sympy numbers that are quick to evaluate."""

from __future__ import annotations

import itertools
import math
from functools import lru_cache
from typing import Any

import sympy
from flint import arb, ctx, fmpq_poly

from belief.arithmetic import signs
from belief.arithmetic.growth import ROOT_BITS
from belief.arithmetic.precision import working_precision
from belief.arithmetic.reading import to_sympy
from belief.arithmetic.signs import roots
from belief.arithmetic.signs.constants import finite_ball
from belief.budget import Limit, limits

DEGREE = Limit("extreme_degree", 200, "as the degree of a polynomial to solve", "predictive")
USE_FLOATS = "Pass exact=False for floats."
_SURD_BITS = 1000  # sympy tries to factor what is under a root sign
_VARIABLE = sympy.Dummy("x")


class RealRoot(sympy.CRootOf):
    """A real `CRootOf` that keeps the digits it has found.

    sympy solves anew for every occurrence of a root, and a rising factorial has hundreds.
    """

    def _eval_is_real(self) -> bool:
        return True

    def _eval_is_imaginary(self) -> bool:
        return False

    def _eval_evalf(self, prec: int, **_: Any) -> sympy.Float:
        return sympy.Float(to_sympy(_narrowed(self, prec + 8).low), precision=prec)


@lru_cache(maxsize=256)
def _isolated(root: RealRoot) -> roots.Root:
    return _real_roots(roots.defining_polynomial(root))[root.index]


def _narrowed(root: RealRoot, bits: int) -> roots.Root:
    point = _isolated(root)
    while (point.high - point.low) * 2**bits > abs(point.low):
        point.refine()
    return point


def ball(value: sympy.Expr) -> arb:
    """A ball, at the working precision, around sums and products of the `solutions`."""
    if isinstance(value, RealRoot):
        point = _narrowed(value, ctx.prec)
        return arb(point.low).union(arb(point.high))
    if value.is_Add or value.is_Mul:
        parts = map(ball, value.args)
        return sum(parts, arb(0)) if value.is_Add else math.prod(parts, start=arb(1))
    return finite_ball(value, ctx.prec)


def floor(value: sympy.Expr) -> sympy.Integer:
    """The floor of what `ball` takes. sympy's own gives up after a hundred digits."""
    if value.is_Rational:
        return sympy.Integer(value.p // value.q)
    for doublings in itertools.count():
        with working_precision(64 << doublings):
            if (around := ball(value)).rad() < 0.25:
                nearest = sympy.Integer(int((around.mid() + 0.5).floor().unique_fmpz()))
                break
    return nearest - 1 if signs.sign(value - nearest) == -1 else nearest


def check_degree(degree: int) -> None:
    DEGREE.check(degree, "An exact extreme inside the range of the prior", USE_FLOATS)


def solutions(polynomial: fmpq_poly) -> list[Any]:
    """The distinct real roots in rising order, as points that compare exactly."""
    check_degree(polynomial.degree())
    return _real_roots(polynomial)


def _real_roots(polynomial: fmpq_poly) -> list[Any]:
    with limits(**{roots.ROOT_DEGREE.name: math.inf, ROOT_BITS.name: math.inf}):
        return [root for root, _ in roots.real_roots(polynomial)]


def to_number(point: Any) -> sympy.Expr:
    """One of the `solutions` as a sympy number."""
    if not isinstance(point, roots.Root):
        return roots.to_number(point)
    if point.polynomial.degree() == 2 and point.polynomial.height_bits() <= _SURD_BITS:
        return roots.to_number(point)
    coefficients = [int(value) for value in reversed(point.polynomial.coeffs())]
    return RealRoot._new(sympy.PurePoly(coefficients, _VARIABLE), point.index)
