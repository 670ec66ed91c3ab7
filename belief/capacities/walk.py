"""A proof of a verdict on one parameter that does not use the sign module.

The walk goes along the real line. Each answer lasts until a polynomial whose sign it needed has its
next root, since until then the same steps would give it again; the first answer to run out sets
the next stop. It covers rational functions, `Max`, `Min`, `Abs` and `Piecewise`.
"""

from __future__ import annotations

import heapq
import operator
from collections.abc import Callable, Collection
from functools import cmp_to_key, partial
from typing import Any, TypeAlias, TypeVar

import sympy
from flint import fmpq, fmpq_poly

from belief.capacities.places import END, START, OutOfScopeError, Place, place_of, sign_at

Quotient: TypeAlias = tuple[fmpq_poly, fmpq_poly]
Answer = TypeVar("Answer")

MOST_DEGREE = 64  # finding all roots of a longer polynomial takes too long

_ONE, _X = fmpq_poly([1]), fmpq_poly([0, 1])
_RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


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
        s.is_integer is not None or s.is_rational is not None for s in parameters
    ):
        raise OutOfScopeError
    walker, outcomes = _Walker(*parameters), set()
    due = [(START, index) for index in range(len(gaps))]
    while walker.here is not END:
        valid = walker.is_declared() and walker.holds(validity)
        holds = valid and walker.none_negative(gaps, due)
        if walker.lies_in(region) != holds or (valid and walker.holds(condition) != holds):
            return None
        if valid:
            outcomes.add(holds)
        walker.here, walker.until = walker.until, END
    return outcomes


class _Walker:
    """Answers questions at the place `here`. All answers so far last to just before `until`."""

    def __init__(self, symbol: sympy.Symbol) -> None:
        self.symbol, self.here, self.until = symbol, START, END
        self.values: dict[sympy.Expr, tuple[Quotient | None, Place]] = {symbol: ((_X, _ONE), END)}

    def lasting(self, question: Callable[[], Answer]) -> tuple[Answer, Place]:
        """An answer and where it runs out, which is not counted in `until`."""
        outer, self.until = self.until, END
        answer = question()
        self.until, until = outer, self.until
        return answer, until

    def none_negative(self, gaps: list[sympy.Expr], due: list[tuple[Place, int]]) -> bool:
        """`due` is a heap that says up to where each gap is known not to be negative."""
        while due and not self.here < due[0][0]:
            index = due[0][1]
            fine, until = self.lasting(partial(self.relates, gaps[index], ">=", sympy.S.Zero))
            if not fine:  # no other gap matters until this one recovers
                self.until = min(self.until, until)
                return False
            heapq.heapreplace(due, (until, index))
        self.until = min(self.until, due[0][0] if due else END)
        return True

    def is_declared(self) -> bool:
        side = self.side_of(sympy.S.Zero)
        return getattr(self.symbol, ("is_zero", "is_positive", "is_negative")[side]) is not False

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
            join = all if isinstance(condition, sympy.And) else any
            return join(map(self.holds, condition.args))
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
        first, second = self.value(left), self.value(right)
        return bool(first and second and _RELATIONS[relation](self.order(first, second), 0))

    def side_of(self, number: sympy.Expr) -> int:
        """The sign of the parameter less a constant."""
        if number.is_infinite:
            return -1 if number.is_extended_positive else 1
        there = place_of(number)
        if there < self.here:
            return 1
        before = self.here < there
        self.until = min(self.until, there if before else there.beyond())
        return -before

    def value(self, expression: sympy.Expr) -> Quotient | None:
        """The rational function that the expression is here; None if it is undefined."""
        quotient, until = self.values.get(expression, (None, START))
        if not self.here < until:
            quotient, until = self.lasting(partial(self._evaluate, expression))
            self.values[expression] = quotient, until
        self.until = min(self.until, until)
        return quotient

    def _evaluate(self, expression: sympy.Expr) -> Quotient | None:
        if expression.is_Rational:
            return fmpq_poly([fmpq(int(expression.p), int(expression.q))]), _ONE
        if isinstance(expression, sympy.Piecewise):
            return next((self.value(v) for v, test in expression.args if self.holds(test)), None)
        if expression.is_Pow and expression.exp.is_Integer and abs(expression.exp) <= MOST_DEGREE:
            power, base = int(expression.exp), self.value(expression.base)
            if base is None or (power < 0 and not self.sign(base)):
                return None
            top, bottom = base if power >= 0 else base[::-1]
            return top ** abs(power), bottom ** abs(power)
        if not isinstance(expression, sympy.Add | sympy.Mul | sympy.Max | sympy.Min | sympy.Abs):
            raise OutOfScopeError
        parts = [part for part in map(self.value, expression.args) if part]
        if len(parts) < len(expression.args):
            return None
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
            if max(top.degree(), bottom.degree()) > MOST_DEGREE:
                raise OutOfScopeError
        return top, bottom

    def order(self, first: Quotient, second: Quotient) -> int:
        return self.sign((first[0] * second[1] - second[0] * first[1], first[1] * second[1]))

    def sign(self, quotient: Quotient) -> int:
        (above, first), (below, second) = (sign_at(part, self.here) for part in quotient)
        self.until = min(self.until, first, second)
        return above * below
