"""Between sympy expressions and polynomials over one denominator."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cmp_to_key, lru_cache, reduce
from itertools import compress
from operator import mul
from typing import Any

import sympy
from flint import fmpz_mpoly_ctx
from sympy.polys.rings import PolyElement, PolyRing

from belief.arithmetic.growth import height_bits
from belief.arithmetic.reading import ratio
from belief.errors import NumberError, brief

# Past these sizes, multiplying out costs more than polynomial arithmetic saves.
MOST_TERMS = 5000
MOST_DEGREE = 500
MOST_BITS = 100_000
MOST_EXTRA_DEGREE = 16


def ring_of(symbols: Iterable[sympy.Symbol]) -> PolyRing:
    """The polynomials in `symbols` with rational coefficients."""
    return PolyRing(sorted(set(symbols), key=sympy.default_sort_key), sympy.QQ)


def over_one_denominator(
    values: Sequence[sympy.Expr],
) -> tuple[list[PolyElement], PolyElement] | None:
    """Numerators and their denominator; None unless all are rational functions of a fair size."""
    distinct = dict.fromkeys(values)
    symbols = set().union(*(value.free_symbols for value in distinct))
    if not symbols or any(_expanded_size(value) is None for value in distinct):
        return None
    ring = ring_of(symbols)
    known = dict(zip(ring.symbols, ring.gens, strict=True))
    parts = {v: [_polynomial(part, ring, known) for part in v.as_numer_denom()] for v in distinct}
    for value, (_, bottom) in parts.items():
        if not bottom:
            raise NumberError(f"{brief(value)} divides by zero, whatever its parameters are.")
    bottoms = {bottom for _, bottom in parts.values()}
    denominators = {bottom.monic() for bottom in bottoms}
    most_degree = max(map(_degree, denominators)) + MOST_EXTRA_DEGREE
    common = ring.one
    for denominator in denominators - {common}:
        common = common.lcm(denominator)
        if _degree(common) > most_degree or len(common) > MOST_TERMS:
            return None
    factors = {bottom: common.exquo(bottom) for bottom in bottoms - {common}}
    numerators = {
        value: top * factors[bottom] if bottom in factors else top
        for value, (top, bottom) in parts.items()
    }
    return [numerators[value] for value in values], common


def _polynomial(value: sympy.Expr, ring: PolyRing, known: dict[Any, PolyElement]) -> PolyElement:
    """`ring.from_expr`, which lists all the symbols at each call and copies a sum at each term."""
    if value not in known:
        if value.is_Rational:
            known[value] = ring.ground_new(sympy.QQ.from_sympy(value))
        elif value.is_Add:
            terms: dict[tuple[int, ...], Any] = {}
            for part in value.args:
                for powers, coefficient in _polynomial(part, ring, known).items():
                    terms[powers] = terms.get(powers, 0) + coefficient
            known[value] = ring.from_dict(terms)
        elif value.is_Mul:
            known[value] = reduce(mul, (_polynomial(part, ring, known) for part in value.args))
        else:
            known[value] = _polynomial(value.base, ring, known) ** int(value.exp)
    return known[value]


def quotient(numerator: PolyElement | int, denominator: PolyElement) -> sympy.Expr:
    """`numerator / denominator` in lowest terms, as an expression."""
    numerator = denominator.ring(numerator)
    if denominator.is_ground:
        return expression(numerator.quo_ground(denominator.LC))
    top, bottom = _cancel(numerator, denominator)
    return expression(top) / expression(bottom)


def evaluated(polynomial: PolyElement, values: Mapping[sympy.Symbol, sympy.Rational]) -> Any:
    """`polynomial` with rational values for some of its symbols, in the same ring."""
    ring = polynomial.ring
    for symbol, generator in zip(ring.symbols, ring.gens, strict=True):
        if symbol in values:
            polynomial = polynomial.subs(generator, sympy.QQ.from_sympy(values[symbol]))
    return polynomial


def expression(polynomial: PolyElement) -> sympy.Expr:
    """`polynomial.as_expr()`, put straight into sympy's order: there is nothing to evaluate."""
    constant, terms = [], []
    for powers, coefficient in polynomial.items():
        number = ratio(int(coefficient.numerator), int(coefficient.denominator))
        if not any(powers):
            constant.append(number)
        else:
            factors = _factors(polynomial.ring.symbols, powers)
            terms.append(sympy.Mul(*[number] * (coefficient != 1), *factors, evaluate=False))
    return sympy.Add(*constant, *sorted(terms, key=cmp_to_key(sympy.Basic.compare)), evaluate=False)


@lru_cache(maxsize=4096)
def _factors(symbols: tuple[sympy.Symbol, ...], powers: tuple[int, ...]) -> tuple[sympy.Expr, ...]:
    return sympy.Mul.make_args(
        sympy.Mul(*map(pow, compress(symbols, powers), filter(None, powers)))
    )


def _cancel(numerator: PolyElement, denominator: PolyElement) -> list[PolyElement]:
    """`PolyElement.cancel`, through FLINT, which is quicker."""
    ring, parts = denominator.ring, (numerator, denominator)
    context = fmpz_mpoly_ctx.get(("x", ring.ngens), "lex")
    scale = math.lcm(*(int(c.denominator) for part in parts for c in part.values()))
    top, bottom = (context.from_dict({m: int(c * scale) for m, c in p.items()}) for p in parts)
    divisor = top.gcd(bottom) * (1 if denominator.LC > 0 else -1)
    reduced = ((part / divisor).to_dict().items() for part in (top, bottom))
    return [ring.from_dict({tuple(map(int, m)): int(c) for m, c in terms}) for terms in reduced]


def _degree(polynomial: PolyElement) -> int:
    return max(map(sum, polynomial), default=0)


def _height_bits(value: sympy.Expr) -> int:
    return max(map(height_bits, value.atoms(sympy.Rational)), default=0)


def _expanded_size(value: sympy.Expr) -> tuple[int, int] | None:
    """About how many terms `value` has multiplied out, and its degree; None if out of reach."""
    if value.is_Rational or value.is_Symbol:
        return 1, int(value.is_Symbol)
    is_power = value.is_Pow and value.exp.is_Integer and abs(value.exp.p) <= MOST_DEGREE
    if not (value.is_Add or value.is_Mul or is_power):
        return None
    sizes = [size for part in value.args if (size := _expanded_size(part))]
    if len(sizes) < len(value.args):
        return None
    counts, degrees = zip(*sizes, strict=True)
    if is_power:
        power = abs(value.exp.p)
        if counts[0] > 1 and power * _height_bits(value.base) > MOST_BITS:
            return None
        terms, degree = math.comb(counts[0] + power - 1, power), degrees[0] * power
    elif value.is_Add:
        terms, degree = sum(counts), max(degrees)
    else:
        terms, degree = math.prod(counts), sum(degrees)
    if terms > MOST_TERMS:
        terms = math.comb(degree + len(value.free_symbols), degree)
    return (terms, degree) if terms <= MOST_TERMS and degree <= MOST_DEGREE else None
