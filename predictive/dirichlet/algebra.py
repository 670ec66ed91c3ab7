"""Rising factorials, and where a rational function of one or two variables is flat."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from belief.arithmetic import signs
from belief.arithmetic.growth import height_bits
from belief.arithmetic.reading import read_number, to_fmpq, to_sympy
from belief.arithmetic.signs.intervals import sign_between
from belief.arithmetic.signs.polynomials import one_variable
from belief.budget import Limit
from belief.errors import UndecidedError, brief
from predictive.dirichlet.roots import solutions, to_number
from predictive.prediction import Bounds

DRAWS = Limit("future_draws", 20_000, "draws", "predictive")
EXACT_BITS = Limit("likelihood_bits", 10**7, "bits for an exact value", "predictive")
X = fmpq_poly([0, 1])
Range = tuple[fmpq, fmpq]


def rising(start: Any, length: int) -> Any:
    """`start (start + 1) ... (start + length - 1)`, for a number, polynomial or expression."""
    if isinstance(start, sympy.Expr):
        if not start.is_Rational:
            return sympy.Mul(*(start + step for step in range(length)))
        return to_sympy(rising(read_number(start), length))
    if length <= 8:
        return math.prod((start + step for step in range(length)), start=start * 0 + 1)
    return rising(start, length // 2) * rising(start + length // 2, length - length // 2)


def check_length(values: Iterable[sympy.Expr], draws: int, remedy: str) -> None:
    """Refuse a chance with a factor for each draw, if factors like `values` make it too long."""
    sizes = (height_bits(value) for value in values if value.is_Rational)
    EXACT_BITS.check(draws * max(sizes, default=0), "The chance of these draws", remedy)


def rationals(values: Iterable[sympy.Expr], wanted: str) -> list[fmpq]:
    """The values, where finding `wanted` means solving an equation in them."""
    listed = list(values)
    for value in listed:
        if not value.is_Rational:
            raise UndecidedError(
                f"Where {wanted} is extreme depends on {brief(value)}, and is found for rational "
                "numbers only. Put in values with subs first."
            )
    return [to_fmpq(value) for value in listed]


def extremes(values: Iterable[sympy.Expr], validity: sympy.Basic) -> Bounds:
    """The least and the greatest of some values. One that rests on a `Float` is a `Float`."""
    listed = list(dict.fromkeys(map(_tidied, values)))
    if len(listed) == 1:
        return Bounds(listed[0], listed[0])
    if sympy.oo in listed:
        return Bounds(extremes((v for v in listed if v != sympy.oo), validity).lower, sympy.oo)
    if any(value.has(sympy.Float) for value in listed):
        return Bounds(min(listed, key=sympy.N), max(listed, key=sympy.N))
    return Bounds(signs.minimum(listed, validity), signs.maximum(listed, validity))


def roots_between(polynomial: fmpq_poly, low: fmpq, high: fmpq) -> list[Any]:
    """The real roots strictly between two rationals, as points that compare exactly."""
    if low >= high or polynomial.degree() < 1:
        return []
    if sign_between(polynomial, low, high):  # mostly, this shows at once that there are none
        return []
    return [root for root in solutions(polynomial) if low < root < high]


def flat_points(top: fmpq_poly, bottom: fmpq_poly, low: fmpq, high: fmpq) -> list[sympy.Expr]:
    """Where `top / bottom` has slope 0 strictly between two rationals, unless it is constant."""
    slope = top.derivative() * bottom - top * bottom.derivative()
    return [to_number(root) for root in roots_between(slope, low, high)]


def flat_points_in_box(
    fraction: Callable[[fmpq_mpoly, fmpq_mpoly], tuple[fmpq_mpoly, fmpq_mpoly]],
    across: Range,
    up: Range,
) -> list[tuple[sympy.Expr, sympy.Expr]]:
    """Points of a box at which a fraction takes every extreme value that the border does not.

    They pair the roots of two resultants. A pair that is no solution still lies in the box.
    """
    top, bottom = fraction(*fmpq_mpoly_ctx.get(("x", "y")).gens())
    slopes = [top.derivative(v) * bottom - top * bottom.derivative(v) for v in "xy"]
    if any(slope.is_zero() for slope in slopes):
        return []
    # Factors of the denominator are never 0 in the box, and would only raise the degrees.
    slopes = [slope / slope.gcd(bottom) for slope in slopes]
    common = slopes[0].gcd(slopes[1])
    # On a whole curve of flat points the value is constant, so one point of each loop will do.
    systems = [(slopes[0] / common, slopes[1] / common)] + [
        (curve, curve.derivative("x")) for curve, _ in common.factor()[1] if curve.degrees()[0]
    ]
    points: list[tuple[sympy.Expr, sympy.Expr]] = []
    for first, second in systems:
        if ys := roots_between(one_variable(first.resultant(second, "x")), *up):
            xs = roots_between(one_variable(first.resultant(second, "y")), *across)
            points += itertools.product(map(to_number, xs), map(to_number, ys))
    return points


def _tidied(value: sympy.Expr) -> sympy.Expr:
    """A number in one square root, multiplied out; anything else as it is."""
    roots = {power for power in value.atoms(sympy.Pow) if not power.exp.is_Integer}
    parts = sympy.preorder_traversal(value)
    if len(roots) != 1 or not all(p.is_Rational or p.is_Add or p.is_Mul or p.is_Pow for p in parts):
        return value
    (root,) = roots
    if root.exp != sympy.S.Half or not root.base.is_Integer:
        return value
    field = sympy.QQ.algebraic_field(root)

    def element(part: sympy.Expr) -> Any:
        if part.is_Rational or part == root:
            return field.convert(part) if part.is_Rational else field.unit
        if part.is_Pow:
            return element(part.base) ** int(part.exp)
        terms = map(element, part.args)
        return sum(terms, field.zero) if part.is_Add else math.prod(terms, start=field.one)

    return field.to_sympy(element(value))
