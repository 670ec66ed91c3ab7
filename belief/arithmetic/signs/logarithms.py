"""Logarithms of integers over common factors, found without factoring, which can take years."""

from __future__ import annotations

import math
from collections.abc import Iterable

import sympy


def split_logarithms(value: sympy.Expr) -> sympy.Expr:
    """`value` with its logarithms of rationals written in those of coprime integers.

    These are linearly independent, so a rational combination that is 0 comes out as 0.
    """
    value = sympy.expand(value)  # `expand_log` factors, whatever its options
    wholes = {log: log.args[0].p for log in value.atoms(sympy.log) if log.args[0].is_Integer}
    factors = _coprime_factors(wholes.values())
    split = {
        log: sympy.Add(*(sympy.multiplicity(f, n) * sympy.log(f) for f in factors if n % f == 0))
        for log, n in wholes.items()
    }
    return value.xreplace(split)


def _coprime_factors(numbers: Iterable[int]) -> set[int]:
    """Pairwise coprime integers above 1, of whose powers each of `numbers` is a product."""
    factors: set[int] = set()
    waiting = list(numbers)
    while waiting:
        number = waiting.pop()
        if number == 1:
            continue
        other = next((factor for factor in factors if math.gcd(factor, number) > 1), None)
        if other is None:
            factors.add(number)
        else:
            factors.remove(other)
            common = math.gcd(other, number)
            waiting += [other // common, number // common, common]
    return factors
