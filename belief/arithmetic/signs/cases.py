"""The search for a point that satisfies a polynomial formula, by splitting it into cases."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from belief.arithmetic.signs.bernstein import polynomial_point
from belief.arithmetic.signs.claims import (
    FALSE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    ZERO,
    Claim,
    Formula,
    UnknownError,
    conjuncts,
    every,
)
from belief.arithmetic.signs.linear import linear_point
from belief.arithmetic.signs.polynomials import cases_of, claim, composed, true_at
from belief.arithmetic.signs.smt import smt_point
from belief.budget import Limit

SIGN_STEPS = Limit("sign_steps", 100_000, "steps for one question about several parameters")
_FIRST_TRY = 20  # z3 gets its turn after this fraction of the steps
_DEEPEST = 200  # nested cases, which Python's stack has to hold


class Search:
    """Finds points for formulas over one ring. `spent` counts the steps of all its searches."""

    def __init__(self, ring: fmpq_mpoly_ctx, integers: Collection[int]) -> None:
        self.ring, self.integers = ring, integers
        self.spent = 0
        self._stop: float = 0

    def point(self, formula: Formula, thorough: bool = True) -> list[Any] | None:
        """A point where the formula holds, or None if there is none. Raises `UnknownError`."""
        try:
            return self._within(formula, SIGN_STEPS.value / _FIRST_TRY)
        except UnknownError:
            try:
                return smt_point(formula, self.ring.nvars(), self.integers)
            except UnknownError:
                if not thorough:
                    raise
        return self._within(formula, SIGN_STEPS.value)

    def _within(self, formula: Formula, steps: float) -> list[fmpq] | None:
        self._stop = self.spent + steps
        return self._solve(formula, 0)

    def _spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self._stop:
            raise UnknownError

    def _solve(self, formula: Formula, depth: int) -> list[fmpq] | None:
        if formula == FALSE:
            return None
        if depth > _DEEPEST:
            raise UnknownError
        parts = conjuncts(formula)
        self._spend(2 + len(parts) // 2)
        claims = [part for part in parts if isinstance(part, Claim)]
        convex = [c for c in claims if c.value.linear and c.signs != NONZERO]
        point = linear_point(convex, self.ring.nvars(), self._spend)
        if point is None:
            return None
        settled = set(convex)
        others = [part for part in parts if part not in settled]
        failing = [part for part in others if not true_at(part, point)]
        if failing and not any(map(cases_of, failing)):
            if solved := self._solved_equation(claims):
                point = self._solve(composed(formula, *solved), depth + 1)
                if point is not None:
                    point[solved[0]] = solved[1](*point)
                return point
            stop, splittable = self._stop, [part for part in others if cases_of(part)]
            if splittable:  # the proof may need them, so leave most of the steps for their cases
                self._stop = min(stop, self.spent + (stop - self.spent) / 8)
            try:
                point = polynomial_point(claims, point, self._spend)
            except UnknownError:
                if not splittable:
                    raise
                failing = splittable
            else:
                if point is None:
                    return None
                failing = [part for part in others if not true_at(part, point)]
            finally:
                self._stop = stop
        if failing:
            chosen = min(filter(cases_of, failing), key=lambda part: len(cases_of(part)))
            rest = [part for part in parts if part is not chosen]
            return self._first([every([*rest, case]) for case in cases_of(chosen)], depth)
        assert point is not None
        for place in sorted(self.integers):
            if point[place].q != 1:
                gap = self.ring.gen(place) - point[place].floor()
                sides = claim(gap, NONPOSITIVE), claim(gap - 1, NONNEGATIVE)
                return self._first([every([formula, side]) for side in sides], depth)
        return point

    def _first(self, cases: list[Formula], depth: int) -> list[fmpq] | None:
        """A point of any case. A hard case leaves some of the steps to those after it."""
        stop, unknown = self._stop, False
        for place, case in enumerate(cases, 1):
            self._stop = (
                stop if place == len(cases) else min(stop, self.spent + (stop - self.spent) * 0.9)
            )
            try:
                if (point := self._solve(case, depth + 1)) is not None:
                    return point
            except UnknownError:
                unknown = True
            finally:
                self._stop = stop
        if unknown:
            raise UnknownError
        return None

    def _solved_equation(self, claims: list[Claim]) -> tuple[int, Any] | None:
        """A variable that an equation gives as a polynomial in the others, and that polynomial."""
        for equation in (c.value for c in claims if c.signs == ZERO):
            for place in reversed(equation.variables):
                slope = equation.raw.derivative(place)
                if slope.is_constant() and place not in self.integers:
                    return place, self.ring.gen(place) - equation.raw / slope
        return None
