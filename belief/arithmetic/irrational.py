"""Exact logarithms and roots. Long arguments are kept from sympy, which tries to factor them."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import sympy
from flint import fmpq, fmpz

from belief.arithmetic import signs
from belief.arithmetic.growth import height_bits
from belief.arithmetic.reading import Number, number, read_number, to_sympy
from belief.arithmetic.scaled import ScaledArray
from belief.errors import InputError, brief

SHORT_BITS = 256
FACTORED_BITS = 40
BASE_BITS = 64  # the base is always factored


def read_base(base: Number) -> sympy.Expr:
    """The base of a logarithm."""
    exact = number(base)
    if signs.sign(exact - 1) != 1:
        raise InputError(f"The base must be above 1, as 2, 10 and sympy.E are, not {brief(base)}.")
    if any(height_bits(part) > BASE_BITS for part in exact.atoms(sympy.Rational)):
        raise InputError(f"The base must be a short number, as 2 and 10 are, not {brief(base)}.")
    return exact


def logarithm(value: sympy.Expr, base: sympy.Expr = sympy.E) -> sympy.Expr:
    """The logarithm of a positive value."""
    if _bits(value) > SHORT_BITS:
        return sympy.log(value, evaluate=False) / sympy.log(base)
    return sympy.log(value) if base == sympy.E else sympy.log(value, base)


def square_root(value: sympy.Expr) -> sympy.Expr:
    """The square root of a non-negative value."""
    if _bits(value) <= SHORT_BITS:
        return sympy.sqrt(value)
    top, bottom = fmpz(int(value.p)), fmpz(int(value.q))
    if top.is_square() and bottom.is_square():
        return to_sympy(fmpq(top.isqrt(), bottom.isqrt()))
    return sympy.Pow(value, sympy.S.Half, evaluate=False)


def log_sum(weights: ScaledArray, arguments: ScaledArray, validity: sympy.Basic) -> sympy.Expr:
    """`Σ weight log(argument)`, where an argument is 0 only together with its weight.

    Short rational arguments are split into primes, so that equal sums look alike.
    """
    if not (weights.is_rational and arguments.is_rational):
        pairs = zip(weights.values(), arguments.values(), strict=True)
        return sympy.Add(*(_term(weight, argument, validity) for weight, argument in pairs))
    totals: dict[Any, Any] = defaultdict(int)
    for weight, top in zip(weights.numerators.tolist(), arguments.numerators.tolist(), strict=True):
        totals[top] += weight
    factors: dict[sympy.Expr, Any] = defaultdict(int)
    primes: dict[int, Any] = defaultdict(int)
    for top, weight in totals.items():
        argument = fmpq(top) / arguments.denominator
        if argument.height_bits() > FACTORED_BITS:
            factors[to_sympy(argument)] += weight
            continue
        for part, signed in ((argument.p, weight), (argument.q, -weight)):
            for prime, times in part.factor():
                primes[int(prime)] += signed * times
    factors.update({sympy.Integer(prime): weight for prime, weight in primes.items()})
    scale = fmpq(1) / read_number(weights.denominator)
    terms = (
        to_sympy(scale * weight) * sympy.log(x, evaluate=False) for x, weight in factors.items()
    )
    return sympy.Add(*terms)


def in_base(nats: sympy.Expr, base: sympy.Expr) -> sympy.Expr:
    """A sum of natural logarithms, in another base."""
    unit = sympy.expand_log(sympy.log(base), factor=True)
    whole, rest = sympy.S.Zero, nats
    times, core = unit.as_coeff_Mul()
    own = [term for term in sympy.Add.make_args(nats) if term.as_coeff_Mul()[1] == core]
    if own:
        whole, rest = own[0].as_coeff_Mul()[0] / times, nats - own[0]
    return whole + rest / unit


def _term(weight: sympy.Expr, argument: sympy.Expr, validity: sympy.Basic) -> sympy.Expr:
    if argument == 0:
        return sympy.S.Zero
    term = weight * logarithm(argument)
    if signs.sign(argument, validity) == 1:
        return term
    return sympy.Piecewise((0, sympy.Eq(argument, 0)), (term, True))


def _bits(value: sympy.Expr) -> int:
    return height_bits(value) if value.is_Rational else 0
