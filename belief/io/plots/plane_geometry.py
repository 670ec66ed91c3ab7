"""A condition on two parameters in floats: its truth on a grid, its curves and its corners."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from typing import Any

import numpy as np
import sympy
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from belief.arithmetic import signs
from belief.arithmetic.approximate import as_float
from belief.arithmetic.reading import to_fmpq, to_sympy
from belief.arithmetic.signs.claims import Claim, Every, Formula, claims_in, sign_bit
from belief.arithmetic.signs.polynomials import one_variable
from belief.arithmetic.signs.roots import real_balls
from belief.budget import Limit
from belief.errors import InputError, UndecidedError, brief

PLOT_CURVES = Limit("plot_curve_degrees", 150, "degrees of curves in all")
PLOT_CROSSINGS = Limit("plot_crossings", 700, "possible crossings of two curves")
NEARLY_ZERO, ROUNDING = 1e-9, 1e-13


class Plane:
    """Formulas on two symbols, with each claim split into factors, whose zeros are the curves.

    A point on a curve is never exactly on it in floats, so its factor's sign is given, not
    computed. That is how borders, and regions without area, are told apart from their sides.
    """

    def __init__(self, formulas: Sequence[Formula], symbols: Sequence[sympy.Symbol]) -> None:
        self.symbols = symbols
        claims = {claim.value for formula in formulas for claim in claims_in(formula)}
        self._parts = {value: _factored(value, symbols) for value in claims}
        found = {factor for parts in self._parts.values() for factor, _ in parts}
        self._functions = {factor: _in_floats(factor, symbols) for factor in found}
        self.curves = sorted((f for f in found if f.free_symbols), key=sympy.default_sort_key)
        polynomials = {curve: _polynomial(curve, symbols) for curve in self.curves}
        self._polynomials = {curve: p for curve, p in polynomials.items() if p is not None}
        degrees = sum(int(p.total_degree()) - 1 for p in self._polynomials.values()) + len(
            self.curves
        )
        PLOT_CURVES.check(degrees, "This region", "Plot fewer verdicts, or fix a parameter.")

    def value(self, factor: sympy.Expr, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """The factor at each point; NaN where it is not real."""
        with np.errstate(all="ignore"):
            terms = self._functions[factor](x, y)
            total = np.broadcast_to(sum(terms), np.shape(x))
            total = np.where(total.imag == 0, total.real, np.nan)
            if factor in self._polynomials:
                return total
            # With Max and the like, terms can cancel over a whole area, and leave only rounding.
            return np.where(abs(total) < ROUNDING * sum(map(abs, terms)), 0, total)

    def truth(
        self,
        formula: Formula,
        x: np.ndarray,
        y: np.ndarray,
        given: Mapping[sympy.Expr, int] | None = None,
        closed: bool = False,
    ) -> np.ndarray:
        """Where a formula holds, if some factors have `given` signs. `closed` admits borders."""

        @cache
        def sign(factor: sympy.Expr) -> np.ndarray:
            found = np.sign(self.value(factor, x, y))
            return np.full_like(found, given[factor]) if given and factor in given else found

        def holds(part: Formula) -> np.ndarray:
            if not isinstance(part, Claim):
                join = np.logical_and if isinstance(part, Every) else np.logical_or
                return reduce(join, map(holds, part.parts), np.full(np.shape(x), join.identity))
            with np.errstate(all="ignore"):
                product = np.prod([sign(f) ** power for f, power in self._parts[part.value]], 0)
            allowed = part.signs | sign_bit(0) * closed
            return np.isin(product, [value for value in (-1, 0, 1) if sign_bit(value) & allowed])

        return holds(formula)

    def holds_at_corner(self, formula: Formula, corner: np.ndarray, closed: bool = False) -> bool:
        """`truth` at a point where curves meet."""
        x, y = corner[:1], corner[1:]
        through = {curve: 0 for curve, p in self._polynomials.items() if _vanishes(p, corner)}
        return bool(self.truth(formula, x, y, through, closed)[0])

    def is_rational(self, formula: Formula) -> bool:
        """Whether all of a formula's curves are polynomial, so that none can be overlooked."""
        factors = {f for claim in claims_in(formula) for f, _ in self._parts[claim.value]}
        return all(f in self._polynomials or not f.free_symbols for f in factors)

    def corners(self) -> list[np.ndarray]:
        """The points where rational curves cross, turn back, or stand alone."""
        curves = list(self._polynomials.values())
        pairs = [(p, p.derivative(axis)) for p in curves for axis in (0, 1)]
        pairs = [p for p in [*pairs, *itertools.combinations(curves, 2)] if not p[1].is_constant()]
        crossings = max(itertools.starmap(_most_crossings, pairs), default=0)
        PLOT_CROSSINGS.check(crossings, "This region", "Fix a parameter.")
        points = {
            point
            for first, second in pairs
            for point in itertools.product(*(_meetings(first, second, axis) for axis in (0, 1)))
            if _vanishes(first, point) and _vanishes(second, point)
        }
        return [np.array(point) for point in sorted(points)]


def _polynomial(value: sympy.Expr, symbols: Sequence[sympy.Symbol]) -> fmpq_mpoly | None:
    """With rational coefficients, if it is one. FLINT, unlike sympy, is quick on long integers."""
    found = value.as_poly(*symbols)
    if found is None or not (found.domain.is_ZZ or found.domain.is_QQ):
        return None
    terms = {powers: to_fmpq(c) for powers, c in found.terms()}
    return fmpq_mpoly_ctx.get(("x", "y")).from_dict(terms)


def _factored(value: sympy.Expr, symbols: Sequence[sympy.Symbol]) -> list[tuple[sympy.Expr, float]]:
    """Factors and powers whose product has the sign of `value`."""
    top, bottom = sympy.fraction(sympy.together(value.doit()))
    (x, y), parts = symbols, []
    for part, sense in [
        (part, sense)
        for whole, sense in ((top, 1), (bottom, -1))
        for part in sympy.Mul.make_args(whole)
    ]:
        side, times = part.args if part.is_Pow and part.exp.is_Integer else (part, 1)
        direction = float(sense * times)
        if side.is_number:  # as a float, a very small one would be 0
            if (sign := signs.sign(side)) is None:
                raise UndecidedError(f"The sign of {brief(side)} cannot be decided; round it.")
            parts.append((sympy.Integer(sign), direction))
            continue
        if (polynomial := _polynomial(side, symbols)) is None:
            largest = max(abs(term.as_coeff_Mul()[0]) for term in sympy.Add.make_args(side))
            parts.append((side / largest, direction))
            continue
        constant, factors = polynomial.factor()
        parts.append((sympy.sign(to_sympy(constant)), direction))
        for factor, power in factors:
            terms = [to_sympy(c) * x ** int(i) * y ** int(j) for (i, j), c in _scaled(factor)]
            parts.append((sympy.Add(*terms), direction * int(power)))
    return parts


def _scaled(polynomial: fmpq_mpoly) -> list[tuple[tuple[int, int], fmpq]]:
    """The terms over the largest coefficient's size, so that none overflows a float."""
    return list((polynomial / max(map(abs, polynomial.coeffs()))).terms())


def _in_floats(value: sympy.Expr, symbols: Sequence[sympy.Symbol]) -> Callable[..., Any]:
    """A function that gives the terms of a sum."""
    # The users' names stay out of the code that lambdify writes.
    safe = [sympy.Dummy() for _ in symbols]
    if value.atoms(sympy.core.function.AppliedUndef):
        raise InputError(f"{brief(value)} holds an unknown function, so it cannot be drawn.")
    changed = value.xreplace({**_float_constants(value), **dict(zip(symbols, safe, strict=True))})
    try:
        function = sympy.lambdify(safe, list(sympy.Add.make_args(changed)), ["scipy", "numpy"])
        with np.errstate(all="ignore"):
            function(np.ones(2), np.ones(2))  # a function that scipy lacks fails only when called
    except (NameError, NotImplementedError, TypeError, ValueError) as error:
        raise InputError(
            f"{brief(value)} cannot be worked out on a grid, so it cannot be drawn. "
            "Put in a value for one parameter with subs."
        ) from error
    return function


def _float_constants(value: sympy.Expr) -> dict[sympy.Expr, sympy.Float]:
    """A float for each constant but the short fractions: numpy takes no integer past 64 bits."""
    floats, parts = {}, sympy.preorder_traversal(value)
    for part in parts:
        if not (isinstance(part, sympy.Expr) and part.is_number):
            continue
        parts.skip()
        if part.is_infinite or (part.is_Rational and max(abs(part.p), part.q) < 2**53):
            continue
        if math.isinf(near := as_float(part)):
            raise InputError(f"{brief(part)} is too large for floats. Rescale the parameters.")
        floats[part] = sympy.Float(near, 17)
    return floats


def _most_crossings(first: fmpq_mpoly, second: fmpq_mpoly) -> int:
    """A bound on the degree of either resultant of two curves."""
    (a, b), (c, d) = first.degrees(), second.degrees()
    return int(min(a * d + b * c, first.total_degree() * second.total_degree()))


def _meetings(first: fmpq_mpoly, second: fmpq_mpoly, axis: int) -> list[float]:
    """The values along one axis at which two curves can meet."""
    resultant = first.resultant(second, 1 - axis)
    if resultant.is_constant():
        return []
    return list(map(float, real_balls(one_variable(resultant))))


def _vanishes(curve: fmpq_mpoly, point: Any) -> bool:
    """Whether the terms cancel at a point, as nearly as floats can tell."""
    with np.errstate(all="ignore"):
        x, y = np.array(point)
        terms = [float(c) * x ** int(i) * y ** int(j) for (i, j), c in _scaled(curve)]
        return bool(abs(sum(terms)) <= NEARLY_ZERO * sum(map(abs, terms)))
