"""Polynomials in several variables, and formulas whose claims are about them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_poly

from belief.arithmetic.signs.claims import (
    FALSE,
    NEGATIVE,
    NONZERO,
    POSITIVE,
    REAL,
    TRUE,
    ZERO,
    Claim,
    Either,
    Every,
    Formula,
    claims_in,
    either,
    every,
    mapped,
    mirrored,
    sign_bit,
)


class Polynomial:
    """A monic FLINT polynomial that can be hashed and remembers its structure."""

    def __init__(self, raw: fmpq_mpoly) -> None:
        self.raw, self._text = raw, str(raw)

    def __hash__(self) -> int:
        return hash(self._text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self._text == other._text

    @cached_property
    def variables(self) -> tuple[int, ...]:
        """The positions of the variables that occur."""
        return tuple(place for place, degree in enumerate(self.raw.degrees()) if degree > 0)

    @cached_property
    def linear(self) -> tuple[dict[int, fmpq], fmpq] | None:
        """The coefficients and the constant, if the degree is 1."""
        if self.raw.total_degree() > 1:
            return None
        # In lexicographic order the terms come as the variables do, and the constant is last.
        coefficients = [*self.raw.coeffs(), fmpq(0)]
        return dict(zip(self.variables, coefficients, strict=False)), coefficients[
            len(self.variables)
        ]

    @cached_property
    def factors(self) -> list[tuple[Polynomial, int]]:
        """The monic irreducible factors with their multiplicities."""
        found = [] if self.linear else self.raw.factor()[1]
        if sum(power for _, power in found) < 2:
            return [(self, 1)]
        return [(Polynomial(f / f.leading_coefficient()), int(power)) for f, power in found]

    def at(self, point: Sequence[fmpq]) -> fmpq:
        """The value at a point."""
        if self.linear:
            coefficients, constant = self.linear
            return sum((c * point[place] for place, c in coefficients.items()), constant)
        return self.raw(*point)


def claim(raw: fmpq_mpoly, signs: int) -> Formula:
    """The claim that a polynomial has one of the signs, in its one normal form."""
    if raw.is_constant() or signs in (0, REAL):
        return (
            TRUE if sign_bit(0 if raw.is_zero() else raw.leading_coefficient()) & signs else FALSE
        )
    lead = raw.leading_coefficient()
    return Claim(Polynomial(raw / lead), signs if lead > 0 else mirrored(signs))


def negated(formula: Formula) -> Formula:
    """The negation, which is this plain because a polynomial is defined everywhere."""
    if isinstance(formula, Claim):
        return Claim(formula.value, REAL ^ formula.signs)
    return (either if isinstance(formula, Every) else every)(map(negated, formula.parts))


def true_at(formula: Formula, point: Sequence[fmpq]) -> bool:
    """Whether the formula holds at a rational point."""
    if isinstance(formula, Claim):
        return bool(sign_bit(formula.value.at(point)) & formula.signs)
    return (all if isinstance(formula, Every) else any)(true_at(p, point) for p in formula.parts)


def variables_in(formula: Formula) -> set[int]:
    """The positions of the variables that occur."""
    return {place for leaf in claims_in(formula) for place in leaf.value.variables}


def substituted(raw: fmpq_mpoly, place: int, above: Any, below: Any = 1) -> fmpq_mpoly:
    """The numerator after `above / below` is put in for one variable, by Horner's rule.

    FLINT's own composition is much slower in a ring of many variables.
    """
    variable, coefficients = raw.context().gen(place), []
    while not raw.is_zero():
        raw, coefficient = divmod(raw, variable)
        coefficients.append(coefficient)
    result, scale = raw, 1
    for coefficient in reversed(coefficients):
        result, scale = result * above + coefficient * scale, scale * below
    return result


def composed(formula: Formula, place: int, image: fmpq_mpoly) -> Formula:
    """The formula with one variable replaced by a polynomial."""
    if not isinstance(formula, Claim):
        return mapped(formula, lambda part: composed(part, place, image))
    if place not in formula.value.variables:
        return formula
    return claim(substituted(formula.value.raw, place, image), formula.signs)


def cases_of(formula: Formula) -> tuple[Formula, ...]:
    """Simpler formulas of which one has to hold; none for a convex or irreducible claim."""
    if not isinstance(formula, Claim):
        return formula.parts if isinstance(formula, Either) else ()
    polynomial, signs = formula.value, formula.signs
    factor, power = min(polynomial.factors, key=lambda pair: pair[0].raw.total_degree())
    if factor is polynomial:
        return (Claim(factor, POSITIVE), Claim(factor, NEGATIVE)) if signs == NONZERO else ()
    rest = polynomial.raw / factor.raw**power
    if power % 2 and signs not in (ZERO, NONZERO):
        cases = [
            every([Claim(factor, POSITIVE), claim(rest, signs)]),
            every([Claim(factor, NEGATIVE), claim(-rest, signs)]),
        ]
    else:
        cases = [every([Claim(factor, NONZERO), claim(rest, signs)])]
    return (*cases, Claim(factor, ZERO)) if signs & ZERO else tuple(cases)


def one_variable(polynomial: fmpq_mpoly) -> fmpq_poly:
    """A polynomial in which only one of the variables occurs."""
    terms = {int(sum(powers)): value for powers, value in polynomial.terms()}
    return fmpq_poly([terms.get(power, 0) for power in range(max(terms, default=0) + 1)])
