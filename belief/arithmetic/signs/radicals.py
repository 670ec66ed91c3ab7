"""Where a value with radicals in one parameter can change its sign."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import sympy
from flint import fmpq_poly

from belief.arithmetic.signs.claims import REAL, Claim, UnknownError, claims_in, parse, symbols_of
from belief.arithmetic.signs.encoding import Encoding
from belief.arithmetic.signs.roots import real_roots
from belief.budget import Limit

RADICAL_DEGREE = Limit("radical_degree", 32, "conjugates of a value with radicals")


def critical_points(value: sympy.Expr, symbol: sympy.Symbol) -> list[Any]:
    """Points between which the value has one sign or is nowhere defined. Raises `UnknownError`.

    Between the zeros of the radicands, denominators and case tests, it is continuous or nowhere
    defined. Between its own zeros too, its sign cannot change.
    """
    critical = dict.fromkeys([value, *_critical_values(value)])
    return [
        root for part in critical for root, _ in real_roots(_zeros(part, symbol), for_sympy=True)
    ]


def _critical_values(value: sympy.Expr) -> Iterator[sympy.Expr]:
    """The values at whose zeros `value` may jump, or begin to be defined."""
    if not symbols_of(value):
        return
    parts = value.args
    if isinstance(value, sympy.Piecewise):
        tested = [leaf.value for _, test in value.args for leaf in claims_in(parse(test))]
        yield from tested
        parts = [branch for branch, _ in value.args] + tested
    elif isinstance(value, sympy.sign) or (
        value.is_Pow and not (value.exp.is_Integer and value.exp > 0)
    ):
        yield value.args[0]
    for part in parts:
        yield from _critical_values(part)


def _zeros(value: sympy.Expr, symbol: sympy.Symbol) -> fmpq_poly:
    """A nonzero polynomial that vanishes at each end of a stretch on which the value is zero.

    Resultants give `v^k S(x, v) = 0` for `v = value(x)`, where `S(x, 0)` is not the zero
    polynomial. Away from its roots, `v` is zero or is bounded away from zero.
    """
    encoding = Encoding([symbol], [Claim(value, REAL)])
    above, below, _ = encoding.quotient(value)
    spare = encoding.ring.nvars() - 1
    equation = encoding.ring.gen(spare) * below - above
    if set(encoding.terms) != set(encoding.relations):
        raise UnknownError
    conjugates = math.prod(int(r.degrees()[place]) for place, r in encoding.relations.items())
    if conjugates > RADICAL_DEGREE.value:
        raise UnknownError
    for place in sorted(encoding.relations, reverse=True):
        if equation.degrees()[place] > 0:
            equation = equation.resultant(encoding.relations[place], place)
    if equation.is_zero():
        raise UnknownError
    least = min(powers[spare] for powers in equation.monoms())
    terms = {int(powers[0]): c for powers, c in equation.terms() if powers[spare] == least}
    return fmpq_poly([terms.get(power, 0) for power in range(max(terms) + 1)])
