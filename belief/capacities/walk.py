"""A proof of a verdict on one parameter that does not use the sign module.

The walk goes along the real line. At each stop it evaluates everything, noting each polynomial
whose sign it needed. Up to the next root of those, the same steps would give the same answers, so
that root is the next stop. It covers rational functions, `Max`, `Min`, `Abs` and `Piecewise`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection
from functools import cmp_to_key, lru_cache
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import flint
import sympy
from flint import fmpq, fmpq_poly

Quotient: TypeAlias = tuple[fmpq_poly, fmpq_poly]

_ONE, _X = fmpq_poly([1]), fmpq_poly([0, 1])
_RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_DECLARED = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}


class OutOfScopeError(Exception):
    """The walk does not cover these parameters or functions."""


class _Root(NamedTuple):
    """The real root of an irreducible polynomial that has `index` smaller ones."""

    coefficients: tuple[int, ...]
    index: int  # type: ignore[assignment]

    def ball(self, bits: int) -> flint.arb:
        return _balls(self.coefficients, bits)[self.index]


def walk(
    parameters: Collection[sympy.Symbol],
    validity: sympy.Basic,
    gaps: list[sympy.Expr],
    condition: sympy.Basic,
    region: sympy.Set | None,
) -> set[bool] | None:
    """Which truth values "no gap is negative" takes on the valid values of the parameter.

    None if, anywhere, `condition` or `region` says otherwise.
    """
    if len(parameters) != 1 or any(
        symbol.is_rational or symbol.is_irrational for symbol in parameters
    ):
        raise OutOfScopeError
    (symbol,) = parameters
    gaps, outcomes = list(gaps), set()
    stop = _Stop(symbol, None, beyond=True)
    while True:
        valid = stop.is_declared() and stop.holds(validity)
        holds = valid and stop.none_negative(gaps)
        if stop.lies_in(region) != holds or (valid and stop.holds(condition) != holds):
            return None
        if valid:
            outcomes.add(holds)
        if not stop.beyond:
            stop = _Stop(symbol, stop.root, beyond=True)
        elif ahead := stop.roots_ahead():
            stop = _Stop(symbol, min(ahead, key=cmp_to_key(_compare)), beyond=False)
        else:
            return outcomes


class _Stop:
    """The point `root` (None for -oo), or if `beyond` the values just above it."""

    def __init__(self, symbol: sympy.Symbol, root: _Root | None, beyond: bool) -> None:
        self.symbol, self.root, self.beyond = symbol, root, beyond
        self.asked: set[tuple[int, ...]] = set()
        self.values: dict[sympy.Expr, Quotient] = {symbol: (_X, _ONE)}

    def roots_ahead(self) -> list[_Root]:
        roots = {root for coefficients in self.asked for root in _roots(coefficients)}
        return [root for root in roots if self.root is None or _compare(root, self.root) > 0]

    def is_declared(self) -> bool:
        side = self.sign((_X, _ONE))
        declared = [rel for name, rel in _DECLARED.items() if getattr(self.symbol, f"is_{name}")]
        declared += {True: ["=="], False: ["!="], None: []}[self.symbol.is_zero]
        return all(_RELATIONS[relation](side, 0) for relation in declared)

    def none_negative(self, gaps: list[sympy.Expr]) -> bool:
        before = set(self.asked)
        for place, gap in enumerate(gaps):
            if not self.relates(gap, ">=", sympy.S.Zero):
                # Only this gap matters until it recovers, and it is the first to try next time.
                gaps.insert(0, gaps.pop(place))
                self.asked, self.values = before, {self.symbol: (_X, _ONE)}
                return self.relates(gap, ">=", sympy.S.Zero)
        return True

    def lies_in(self, region: Any) -> bool:
        if isinstance(region, sympy.Union):
            return any(map(self.lies_in, region.args))
        if isinstance(region, sympy.FiniteSet) or region is sympy.S.EmptySet:
            return any(self.side_of(point) == 0 for point in region)
        if not isinstance(region, sympy.Interval):
            raise OutOfScopeError
        above, below = self.side_of(region.start), -self.side_of(region.end)
        return above >= bool(region.left_open) and below >= bool(region.right_open)

    def holds(self, condition: Any) -> bool:
        if condition is sympy.true or condition is sympy.false:
            return bool(condition)
        if isinstance(condition, sympy.And | sympy.Or):
            return (all if isinstance(condition, sympy.And) else any)(
                map(self.holds, condition.args)
            )
        if isinstance(condition, sympy.Not):
            return not self.holds(condition.args[0])
        if not isinstance(condition, sympy.Rel):
            raise OutOfScopeError
        if condition.rhs == self.symbol:
            condition = condition.reversed
        return self.relates(condition.lhs, condition.rel_op, condition.rhs)

    def relates(self, left: sympy.Expr, relation: str, right: sympy.Expr) -> bool:
        """False where a side is undefined."""
        if left == self.symbol and right.is_number:
            return _RELATIONS[relation](self.side_of(right), 0)
        try:
            return _RELATIONS[relation](self.order(self.value(left), self.value(right)), 0)
        except ZeroDivisionError:
            return False

    def side_of(self, number: sympy.Expr) -> int:
        """The sign of the parameter less a constant."""
        if number.is_infinite:
            return -1 if number.is_extended_positive else 1
        root = _as_root(number)
        self.asked.add(root.coefficients)
        return -1 if self.root is None else _compare(self.root, root) or int(self.beyond)

    def value(self, expression: sympy.Expr) -> Quotient:
        """The rational function that the expression is here."""
        if expression not in self.values:
            self.values[expression] = self._evaluate(expression)
        return self.values[expression]

    def _evaluate(self, expression: sympy.Expr) -> Quotient:
        if expression.is_Rational:
            return fmpq_poly([fmpq(int(expression.p), int(expression.q))]), _ONE
        if isinstance(expression, sympy.Piecewise):
            for branch, condition in expression.args:
                if self.holds(condition):
                    return self.value(branch)
            raise ZeroDivisionError
        if expression.is_Pow and expression.exp.is_Integer:
            power, base = int(expression.exp), self.value(expression.base)
            if power < 0 and not self.sign(base):
                raise ZeroDivisionError
            top, bottom = base if power >= 0 else base[::-1]
            return top ** abs(power), bottom ** abs(power)
        if not isinstance(expression, sympy.Add | sympy.Mul | sympy.Max | sympy.Min | sympy.Abs):
            raise OutOfScopeError
        parts = [self.value(part) for part in expression.args]
        if isinstance(expression, sympy.Max | sympy.Min):
            pick = max if isinstance(expression, sympy.Max) else min
            return pick(parts, key=cmp_to_key(self.order))
        top, bottom = parts[0]
        if isinstance(expression, sympy.Abs):
            return top * self.sign(parts[0]), bottom
        for above, below in parts[1:]:
            if expression.is_Mul:
                top, bottom = top * above, bottom * below
            elif below == bottom:
                top = top + above
            else:
                common = bottom.gcd(below)
                top, bottom = (top * below + above * bottom) // common, bottom * below // common
        return top, bottom

    def order(self, first: Quotient, second: Quotient) -> int:
        return self.sign((first[0] * second[1] - second[0] * first[1], first[1] * second[1]))

    def sign(self, quotient: Quotient) -> int:
        polynomial = (quotient[0] * quotient[1]).numer()
        coefficients = tuple(map(int, polynomial.coeffs()))
        if len(coefficients) < 2:
            return _sign(sum(coefficients))
        self.asked.add(coefficients)
        if self.root is None:
            return _sign(coefficients[-1]) * (-1) ** polynomial.degree()
        defining = fmpq_poly(list(self.root.coefficients))
        while (rest := fmpq_poly(polynomial) % defining) == 0:
            if not self.beyond:
                return 0
            polynomial = polynomial.derivative()
        if rest.degree() == 0:
            return _sign(rest[0])
        root = self.root
        return _refined(lambda bits: flint.arb_poly(rest.numer().coeffs())(root.ball(bits)))


def _sign(number: Any) -> int:
    return int(number > 0) - int(number < 0)


def _refined(ball: Callable[[int], flint.arb]) -> int:
    """The sign of a number that is known not to be zero."""
    for doublings in count(6):
        with flint.ctx.workprec(1 << doublings):
            if found := _sign(ball(1 << doublings)):
                break
    return found


def _compare(first: _Root, second: _Root) -> int:
    if first.coefficients == second.coefficients:
        return _sign(first.index - second.index)
    return _refined(lambda bits: first.ball(bits) - second.ball(bits))


@lru_cache(maxsize=1 << 14)
def _balls(coefficients: tuple[int, ...], bits: int) -> list[flint.arb]:
    with flint.ctx.workprec(bits):
        roots = flint.fmpz_poly(list(coefficients)).complex_roots()
        return sorted(root.real for root, _ in roots if root.imag.is_zero())


@lru_cache(maxsize=1 << 14)
def _roots(coefficients: tuple[int, ...]) -> list[_Root]:
    factors = flint.fmpz_poly(list(coefficients)).factor()[1]
    keys = [tuple(map(int, factor.coeffs())) for factor, _ in factors]
    return [_Root(key, index) for key in keys for index in range(len(_balls(key, 64)))]


@lru_cache(maxsize=1024)
def _as_root(number: sympy.Expr) -> _Root:
    if number.is_Rational:
        return _Root((-int(number.p), int(number.q)), 0)
    if not number.is_algebraic:
        raise OutOfScopeError
    polynomial = sympy.minimal_polynomial(number, polys=True)
    roots = _roots(tuple(map(int, polynomial.clear_denoms()[1].all_coeffs()[::-1])))
    for root, (low, high) in zip(roots, polynomial.intervals(sqf=True), strict=True):
        if low <= number <= high:
            return root
    raise OutOfScopeError
