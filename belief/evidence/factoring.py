"""Rational functions in factors, by FLINT: `sympy.factor` stalls from about ten symbols on."""

from __future__ import annotations

import sympy
from flint import fmpq, fmpq_mpoly_ctx
from sympy.polys.rings import PolyElement

from belief.arithmetic import polynomials
from belief.arithmetic.reading import to_sympy


def factored(value: sympy.Expr) -> sympy.Expr:
    """A rational function of a fair size as a product; anything else as it is."""
    packed = polynomials.over_one_denominator([value])
    return value if packed is None else factored_quotient(packed[0][0], packed[1])


def factored_quotient(top: PolyElement | int, bottom: PolyElement) -> sympy.Expr:
    """`top / bottom` as a product, in which equal factors look alike and so cancel."""
    (above, factors), (below, divisors) = _factors(bottom.ring(top)), _factors(bottom)
    scale, rest = to_sympy(above / below), factors / divisors
    # sympy would multiply a number into a lone sum.
    return sympy.Mul(scale, rest, evaluate=False) if rest.is_Add and scale != 1 else scale * rest


def _factors(polynomial: PolyElement) -> tuple[fmpq, sympy.Expr]:
    ring = polynomial.ring
    terms = {m: fmpq(int(c.numerator), int(c.denominator)) for m, c in polynomial.items()}
    content, factors = fmpq_mpoly_ctx.get(("x", ring.ngens), "lex").from_dict(terms).factor()
    powers = []
    for factor, times in factors:
        own = {tuple(map(int, m)): sympy.QQ(int(c.p), int(c.q)) for m, c in factor.terms()}
        powers.append(polynomials.expression(ring.from_dict(own)) ** int(times))
    return content, sympy.Mul(*powers)
