"""Proofs that polynomial claims have no solution, from products of the linear ones.

Boxes never fit a slanted side such as `x + y <= 1`, so subdivision cannot settle a polynomial that
vanishes on it. Products of the linear claims are claims too. With each monomial read as a variable
of its own, all are linear; if these have no solution, the given claims have none (Handelman).
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from belief.arithmetic.signs.claims import NEGATIVE, NONZERO, POSITIVE, ZERO, Claim
from belief.arithmetic.signs.linear import linear_point
from belief.arithmetic.signs.polynomials import claim

_MOST_PRODUCTS = 130


def refuted_by_products(claims: Sequence[Claim], spend: Callable[[int], None]) -> bool:
    """Whether the products prove that no point satisfies the claims."""
    convex = [c for c in claims if c.signs != NONZERO]
    linear = [c for c in convex if c.value.linear]
    degree = max((int(c.value.raw.total_degree()) for c in convex), default=0)
    if not linear or math.comb(len(linear) + degree, degree) > _MOST_PRODUCTS:
        return False
    known = [(c.value.raw, c.signs) for c in convex]
    for count in range(2, degree + 1):
        known += map(_product, combinations_with_replacement(linear, count))
    monomials = {powers for raw, _ in known for powers in raw.monoms() if any(powers)}
    if len(monomials) > _MOST_PRODUCTS:
        return False
    ring = fmpq_mpoly_ctx.get(("v", len(monomials)), "lex")
    names = dict(zip(sorted(monomials), ring.gens(), strict=True))
    spend(sum(len(raw) for raw, _ in known) // 4)
    relaxed = [
        claim(sum(c * names.get(powers, 1) for powers, c in raw.terms()), signs)
        for raw, signs in known
    ]
    return linear_point([c for c in relaxed if isinstance(c, Claim)], len(names), spend) is None


def _product(factors: Sequence[Claim]) -> tuple[fmpq_mpoly, int]:
    """A polynomial, and the signs that it can have where the factors hold."""
    raw = math.prod(-f.value.raw if f.signs & NEGATIVE else f.value.raw for f in factors)
    if any(f.signs == ZERO for f in factors):
        return raw, ZERO
    return raw, POSITIVE | (ZERO if any(f.signs & ZERO for f in factors) else 0)
