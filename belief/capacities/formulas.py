"""A user's function of one probability, evaluated as if its floats were the decimals written.

sympy takes 0.3 for the binary number just below 3/10, in sums and in comparisons alike. So the
function gets a probability that reads the floats that it meets. What passes through sympy's own
functions escapes that, and is put right from the function's formula in an unknown, which is taken
down unevaluated so that no two floats meet.
"""

from __future__ import annotations

import cmath
import math
import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from belief.arithmetic.floats import LARGEST_GUESSED_DENOMINATOR, is_short
from belief.arithmetic.growth import applied
from belief.arithmetic.reading import Number, exact_floats, number, replace
from belief.arithmetic.signs.constants import exact_rule
from belief.errors import NumberError, brief
from belief.set_function import called

_UNKNOWN = sympy.Dummy("p", nonnegative=True)
_BELOW_ROUNDING = sympy.Rational(1, 10**40)
_REMEDY = (
    "Write its constants as fractions, such as `sympy.Rational(1, 2)`, or its cases with "
    "`sympy.Max` or `sympy.Piecewise`."
)


class ExactFunction:
    """`function`, with exact values or none."""

    def __init__(self, function: Callable[[Any], Number]) -> None:
        self.function, self.has_floats = function, False
        self.formula: Any = None
        with suppress(Exception):  # one that compares p, or looks it up, has no formula
            formula = sympy.sympify(function(_UNKNOWN), strict=True)
            if formula.has(sympy.Float):
                formula, self.has_floats = _as_written(function, formula), True
            self.formula = formula

    def __call__(self, p: sympy.Expr) -> sympy.Expr:
        value = called(self.function, _reading_floats(p))
        try:
            if isinstance(value, sympy.Expr) and value.has(sympy.Float):
                return self._unrounded(p, value)
            if _is_rounded(value):
                raise NumberError(
                    f"Its value {value} is rounded. Use sympy's functions, not those of math or "
                    "numpy, or return `belief.number(value)` to take the decimals as exact."
                )
            return self._confirmed(p, number(value))
        except NumberError as error:
            raise NumberError(f"The distortion fails at p = {brief(p)}. {error}") from None

    def _confirmed(self, p: sympy.Expr, value: sympy.Expr) -> sympy.Expr:
        """A float can round and leave no trace, as in a comparison or under `floor`.

        The formula is then right if the function has about this value on both sides of p. If not,
        it may as well be testing for equality with p, which the formula misses.
        """
        if not self.has_floats or not p.is_number or p.is_Integer:
            return value
        try:
            meant = self._by_formula(p)
        except NumberError:  # the function guards a point where its formula is undefined
            return value
        if meant == value:
            return value
        step = p * (1 - p) * _BELOW_ROUNDING
        near = (number(called(self.function, _reading_floats(p + move))) for move in (step, -step))
        if all(_is_rounding(value, other) for other in near):
            return meant
        if self.formula.has(sympy.Function):  # without one, only such a test can make a jump
            raise NumberError(f"It jumps here, so a float's rounding may decide. {_REMEDY}")
        return value

    def _by_formula(self, p: sympy.Expr) -> sympy.Expr:
        return replace(self.formula, {_UNKNOWN: p})

    def _unrounded(self, p: sympy.Expr, rounded: sympy.Expr) -> sympy.Expr:
        if self.formula is not None:
            with suppress(TypeError, ValueError):
                # The formula misses the cases of a function that tests p for equality.
                if _is_rounding(exact := self._by_formula(p), rounded):
                    return exact
        raise NumberError(f"Its value {brief(rounded)} is rounded. {_REMEDY}")


def _as_written(function: Callable[[Any], Number], rounded: sympy.Expr) -> sympy.Expr:
    """The exact formula. In the `rounded` one, 0.1*p*3 has become 0.30000000000000004*p."""
    with suppress(Exception):  # `Poly` and the like fail, and a test may take another branch
        with sympy.evaluate(False):
            written = sympy.sympify(function(_UNKNOWN), strict=True)
        if _is_rounding(formula := _worked_out(exact_floats(written)), rounded):
            return formula
    if any(_is_rounded(float(value)) for value in rounded.atoms(sympy.Float)):
        raise NumberError("Its formula is rounded.")
    return exact_floats(rounded)


def _worked_out(part: sympy.Basic) -> sympy.Basic:
    if not part.args or isinstance(part, sympy.CRootOf):
        return part
    return applied(part.func, [*map(_worked_out, part.args)])


def _reading_floats(value: Any) -> Any:
    return _Probability(value.p, value.q) if isinstance(value, sympy.Rational) else value


def _operation(apply: Callable[..., Any], reflected: bool = False) -> Any:
    def method(*operands: Any) -> Any:
        read = [
            number(value) if isinstance(value, Fraction) or _is_finite_float(value) else value
            for value in operands
        ]
        if any(map(_is_rounded, operands)) and apply not in _COMPARISONS:
            read[1] = operands[1]  # it may be a result of `math`, and has to show as a float
        return _reading_floats(apply(*(read[::-1] if reflected else read)))

    return method


def _both_ways(apply: Callable[..., Any]) -> tuple[Any, Any]:
    return _operation(apply), _operation(apply, reflected=True)


_COMPARISONS = operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge


class _Probability(Fraction):
    """Acts as the sympy number, but reads the floats that it meets as `number` does.

    It is no sympy object, so it cannot get into an expression or into sympy's caches.
    """

    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(_operation, _COMPARISONS)
    __pos__, __neg__, __abs__ = _operation(operator.pos), _operation(operator.neg), _operation(abs)
    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __truediv__, __rtruediv__ = _both_ways(operator.truediv)
    __floordiv__, __rfloordiv__ = _both_ways(operator.floordiv)
    __mod__, __rmod__ = _both_ways(operator.mod)
    __pow__, __rpow__ = _both_ways(operator.pow)

    @property
    def is_integer(self) -> bool:
        """From Python 3.12 a `Fraction` has a method of this name, which would read as True."""
        return self.denominator == 1

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(number(self), name)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(number(self))

    def __repr__(self) -> str:
        return repr(number(self))


def _is_finite_float(value: Any) -> bool:
    return isinstance(value, float | np.floating) and math.isfinite(value)


def _is_rounded(value: Any) -> bool:
    """Whether this is a float that is neither a short decimal nor a simple fraction."""
    is_long = _is_finite_float(value) and not is_short(float(value))
    return is_long and number(value).q > LARGEST_GUESSED_DENOMINATOR


def _is_rounding(exact: sympy.Expr, rounded: sympy.Expr) -> bool:
    """Whether two values agree to a float's accuracy, with any symbols at an arbitrary point."""
    symbols = sorted(exact.free_symbols | rounded.free_symbols, key=str)
    point = {symbol: sympy.Rational(7, 17 + place) for place, symbol in enumerate(symbols)}
    first, second = (
        complex(value.xreplace(exact_rule(value, point))) for value in (exact, rounded)
    )
    return cmath.isclose(first, second, abs_tol=1e-12)
